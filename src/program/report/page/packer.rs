//! Fits lists of JSON values into the page's size limit.
//!
//! A list is written as an array of blocks. A block is an array of values or, where not all would
//! fit as they are, that array deflated and in Base64. Deflating every page would slow down a short
//! run by a tenth.

use std::io::Write;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;

use crate::program::store::Staged;

/// The size in bytes, before deflating, at which a block of values is closed.
const BLOCK_BYTES: usize = 128 << 10;
/// The bytes reserved for the brackets and commas around blocks.
const SLACK_BYTES: usize = 1 << 10;

/// Writes lists of JSON values into `report.html`, in blocks, within the page's size limit. If the
/// values would not all fit as they are, every block is deflated. If they still do not fit, the
/// last values of a list are dropped.
pub(super) struct Packer {
    /// Whether all blocks are deflated.
    deflates: bool,
    /// The bytes of all blocks written so far, over all lists.
    written: usize,
}

impl Packer {
    /// Returns a packer for `all_values`, which are the values of all lists to be written. If they
    /// fit into `max_bytes` uncompressed, the packer deflates no block. Otherwise it deflates every
    /// block.
    pub fn new<'a>(max_bytes: usize, all_values: impl Iterator<Item = &'a [u8]>) -> Self {
        let bytes: usize = all_values.map(|value| value.len() + 1).sum();
        Self {
            deflates: bytes + SLACK_BYTES > max_bytes,
            written: 0,
        }
    }

    /// Writes `values` to `file` as one JSON array of blocks. If the packer deflates, it stops
    /// before the first block that would take its total output, earlier lists included, past
    /// `max_bytes`. The remaining values are then left out.
    pub fn write(&mut self, values: &[&[u8]], max_bytes: usize, file: &mut Staged) -> Result<()> {
        let mut values = values.iter().peekable();
        let mut block = Vec::new();
        let mut separator: &[u8] = b"";
        file.write(b"[")?;
        while values.peek().is_some() {
            block.clear();
            while let Some(value) = values.next_if(|_| block.len() < BLOCK_BYTES) {
                block.push(if block.is_empty() { b'[' } else { b',' });
                block.extend_from_slice(value);
            }
            block.push(b']');
            if self.deflates {
                block = deflated(&block)?;
                if self.written + block.len() + SLACK_BYTES > max_bytes {
                    break;
                }
            }
            self.written += block.len() + 1;
            file.write(std::mem::replace(&mut separator, b","))?;
            file.write(&block)?;
        }
        file.write(b"]")
    }
}

/// Returns the block compressed with zlib and encoded in Base64, as a JSON string.
fn deflated(block: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(3));
    encoder.write_all(block)?;
    Ok(format!("\"{}\"", BASE64_STANDARD.encode(encoder.finish()?)).into_bytes())
}
