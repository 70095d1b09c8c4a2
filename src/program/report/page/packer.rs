//! Fits lists of JSON values into the room that the page has.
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

const BLOCK_BYTES: usize = 128 << 10;
/// For the brackets and commas around blocks.
const SLACK_BYTES: usize = 1 << 10;

pub(super) struct Packer {
    deflates: bool,
    written: usize,
}

impl Packer {
    pub fn new<'a>(room: usize, all_values: impl Iterator<Item = &'a [u8]>) -> Self {
        let bytes: usize = all_values.map(|value| value.len() + 1).sum();
        Self {
            deflates: bytes + SLACK_BYTES > room,
            written: 0,
        }
    }

    /// Leaves out the last values if deflated blocks would take more than `room`, together with
    /// those of earlier lists.
    pub fn write(&mut self, values: &[&[u8]], room: usize, file: &mut Staged) -> Result<()> {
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
                if self.written + block.len() + SLACK_BYTES > room {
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

fn deflated(block: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(3));
    encoder.write_all(block)?;
    Ok(format!("\"{}\"", BASE64_STANDARD.encode(encoder.finish()?)).into_bytes())
}
