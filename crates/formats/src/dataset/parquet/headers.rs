//! Checks a Parquet file's footer and page headers before the library reads them.

use std::fs::File;
use std::io::{self, Read};

use parquet::basic::Compression;
use parquet::errors::{ParquetError, Result};
use parquet::file::FOOTER_SIZE;
use parquet::file::metadata::FooterTail;
use parquet::file::reader::{ChunkReader, Length};

use super::thrift::{self, ThriftItem};

/// The deepest that a schema may nest. The library recurses once for each level, and a stack
/// overflow cannot be recovered from.
const MAX_SCHEMA_DEPTH: usize = 128;

/// The Thrift field ids that lead to an element of the schema in the footer.
const SCHEMA_ELEMENT: &[i64] = &[2];
/// The Thrift field ids that lead to a schema element's number of children.
const CHILD_COUNT: &[i64] = &[2, 5];
/// The Thrift field id of the page's type in a page header.
const PAGE_TYPE: &[i64] = &[1];
/// The Thrift field id of the uncompressed size in a page header.
const UNPACKED_SIZE: &[i64] = &[2];
/// The Thrift field id of the compressed size in a page header.
const PACKED_SIZE: &[i64] = &[3];

/// The page type of an index page, which the library skips.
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

/// Returns a reader of the file's Thrift metadata, or `None` if the file's end does not locate it.
fn footer(file: &File) -> Option<impl Read> {
    let end = file.len().checked_sub(FOOTER_SIZE as u64)?;
    let tail = file.get_bytes(end, FOOTER_SIZE).ok()?;
    let length = FooterTail::try_from(&tail[..]).ok()?.metadata_length() as u64;
    Some(file.get_read(end.checked_sub(length)?).ok()?.take(length))
}

/// A cursor over the page headers of one column chunk.
pub(super) struct PageHeaders {
    /// The file offset of the next page header.
    pub offset: u64,
    /// The file offset at which the chunk ends.
    pub end: u64,
    pub compression: Compression,
}

impl PageHeaders {
    /// Checks the header of the next page that the `parquet` crate will read, and moves past that
    /// page. Fails if the header is damaged, if the page overruns the chunk, or if it claims an
    /// uncompressed size that its compressed bytes cannot yield. The crate would allocate that size
    /// unchecked.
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

    /// Returns the most bytes that `packed` bytes can decompress to under the chunk's compression.
    /// Without compression it sets no limit, since a page's stated size is then not used.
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
