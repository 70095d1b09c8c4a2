//! Checks of a file's footer and its page headers, made before the library reads them.

use std::fs::File;
use std::io::{self, Read};

use parquet::basic::Compression;
use parquet::errors::{ParquetError, Result};
use parquet::file::FOOTER_SIZE;
use parquet::file::metadata::FooterTail;
use parquet::file::reader::{ChunkReader, Length};

use super::thrift::{self, ThriftItem};

/// The library recurses once for each level of a schema, and a full stack cannot be recovered from.
const MAX_SCHEMA_DEPTH: usize = 128;

/// Places in the footer, as the ids of the fields that lead there.
const SCHEMA_ELEMENT: &[i64] = &[2];
const CHILD_COUNT: &[i64] = &[2, 5];
/// Places in a page header.
const PAGE_TYPE: &[i64] = &[1];
const UNPACKED_SIZE: &[i64] = &[2];
const PACKED_SIZE: &[i64] = &[3];

const INDEX_PAGE: i64 = 1;

/// Fails if the schema nests too deep. Other damage to the footer is left for the library to name.
pub(super) fn check_footer(file: &File) -> Result<()> {
    let Some(footer) = footer(file) else {
        return Ok(());
    };
    // The schema is a tree in preorder. Each open group has a count of the children still to come.
    let mut open_groups: Vec<i64> = Vec::new();
    let mut children = 0;
    let mut depth = 0;
    let _ = thrift::scan(footer, |path, found| match (path, found) {
        (CHILD_COUNT, ThriftItem::Integer(count)) => children = count,
        (SCHEMA_ELEMENT, ThriftItem::EndOfStruct) => {
            while open_groups.pop_if(|to_come| *to_come <= 0).is_some() {}
            if let Some(to_come) = open_groups.last_mut() {
                *to_come -= 1;
            }
            open_groups.push(std::mem::take(&mut children));
            depth = depth.max(open_groups.len());
        }
        _ => {}
    });
    if depth > MAX_SCHEMA_DEPTH {
        let message = format!("its columns nest more than {MAX_SCHEMA_DEPTH} deep");
        return Err(ParquetError::General(message));
    }
    Ok(())
}

fn footer(file: &File) -> Option<impl Read> {
    let end = file.len().checked_sub(FOOTER_SIZE as u64)?;
    let tail = file.get_bytes(end, FOOTER_SIZE).ok()?;
    let length = FooterTail::try_from(&tail[..]).ok()?.metadata_length() as u64;
    Some(file.get_read(end.checked_sub(length)?).ok()?.take(length))
}

/// The headers of one column chunk's pages, in order.
pub(super) struct PageHeaders {
    pub offset: u64,
    pub end: u64,
    pub compression: Compression,
}

impl PageHeaders {
    /// Steps over the next page that the library will read. Fails if that claims to unpack to more
    /// than it can, since the library would allocate as much.
    pub fn check_next(&mut self, file: &File) -> Result<()> {
        while self.offset < self.end {
            let mut page_type = 0;
            let mut unpacked = 0;
            let mut packed = 0;
            let mut rest = file.get_read(self.offset)?.take(self.end - self.offset);
            thrift::scan(&mut rest, |path, found| match (path, found) {
                (PAGE_TYPE, ThriftItem::Integer(number)) => page_type = number,
                (UNPACKED_SIZE, ThriftItem::Integer(size)) => unpacked = size as u64,
                (PACKED_SIZE, ThriftItem::Integer(size)) => packed = size as u64,
                _ => {}
            })
            .map_err(|_: io::Error| ParquetError::General("a page header is damaged".into()))?;
            if packed > rest.limit() || unpacked > self.max_unpacked_size(packed) {
                let message = format!("a page claims {unpacked} bytes, packed into {packed}");
                return Err(ParquetError::General(message));
            }
            self.offset = self.end - rest.limit() + packed;
            if page_type != INDEX_PAGE {
                break;
            }
        }
        Ok(())
    }

    fn max_unpacked_size(&self, packed: u64) -> u64 {
        let best_ratio = match self.compression {
            // Such a page is used as it is, whatever size it claims.
            Compression::UNCOMPRESSED => return u64::MAX,
            // Three bytes copy at most 64.
            Compression::SNAPPY => 22,
            // Two bits copy at most 258 bytes.
            Compression::GZIP(_) => 1032,
            // In Zstandard, four bytes fill a block of at most 128 KiB.
            _ => 32 << 10,
        };
        packed.saturating_mul(best_ratio)
    }
}
