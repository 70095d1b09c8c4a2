//! A writer for findings that outlives a closed pipe.

use std::io::{self, ErrorKind, Write};

/// A writer that discards its data once the pipe is closed, as it is by `head`. This lets `check`
/// go on, because its exit code must cover every level.
pub(super) struct ClosableOutput<'a> {
    out: &'a mut dyn Write,
    /// Whether a write has failed with a broken pipe.
    pub is_closed: bool,
}

impl<'a> ClosableOutput<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self {
            out,
            is_closed: false,
        }
    }

    /// Runs `job` on the inner writer unless the pipe is closed. A broken pipe is recorded in
    /// `is_closed`, and is not returned as an error.
    fn unless_closed(
        &mut self,
        job: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        if self.is_closed {
            return Ok(());
        }
        let done = job(self.out);
        self.is_closed = done
            .as_ref()
            .is_err_and(|error| error.kind() == ErrorKind::BrokenPipe);
        if self.is_closed { Ok(()) } else { done }
    }
}

impl Write for ClosableOutput<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unless_closed(|out| out.write_all(bytes))
            .map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.unless_closed(|out| out.flush())
    }
}
