//! Where findings go.

use std::io::{self, ErrorKind, Write};

/// Drops what is written once the reader has gone, as `head` does. The exit code still has to speak
/// of every level.
pub(super) struct Output<'a> {
    out: &'a mut dyn Write,
    pub is_closed: bool,
}

impl<'a> Output<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self {
            out,
            is_closed: false,
        }
    }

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

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unless_closed(|out| out.write_all(bytes))
            .map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.unless_closed(|out| out.flush())
    }
}
