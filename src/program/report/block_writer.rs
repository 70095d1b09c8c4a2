//! Writes a large report in whole, aligned blocks. For those, Linux allocates its page cache in
//! large pieces, which takes a third less time than for writes of odd sizes.

use anyhow::Result;

use crate::program::store::Staged;

/// Larger blocks gain little more, and on virtual machines they often need memory from the host.
const BLOCK_BYTES: usize = 64 << 10;

/// A buffered writer whose every write to the file, but the last, is of whole blocks.
pub(super) struct BlockWriter {
    file: Staged,
    /// The start of the next block.
    pending: Vec<u8>,
}

impl BlockWriter {
    pub fn new(file: Staged) -> Self {
        Self {
            file,
            pending: Vec::new(),
        }
    }

    pub fn write(&mut self, mut bytes: &[u8]) -> Result<()> {
        while let Some((filling, rest)) = bytes.split_at_checked(BLOCK_BYTES - self.pending.len()) {
            self.pending.extend_from_slice(filling);
            self.file.write(&self.pending)?;
            self.pending.clear();
            bytes = rest;
        }
        self.pending.extend_from_slice(bytes);
        Ok(())
    }

    /// Writes the last, partial block, and returns the complete file.
    pub fn finish(mut self) -> Result<Staged> {
        self.file.write(&self.pending)?;
        Ok(self.file)
    }
}
