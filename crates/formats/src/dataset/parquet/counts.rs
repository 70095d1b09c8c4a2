//! Checks the counts in a column's pages against the bytes that are there, and against each other.
//!
//! The library allocates as much as a count says, and a failed allocation ends the process. So no
//! page reaches its decoders before it has passed here.

use parquet::basic::{Encoding, Type};
use parquet::column::page::Page;
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::schema::types::ColumnDescPtr;

use super::encoded::{Deltas, PageLevels, longest_string};

/// The most values that one row may have in a column. A few bytes can repeat a value any number of
/// times, so a row needs limits of its own. This leaves room for the largest board as a list of
/// cells.
const MAX_ROW_VALUES: u64 = 5_000_000;
/// The most bytes that one row of a dictionary-encoded column may take once it is decoded, if each
/// of its values is as long as the longest dictionary entry. This leaves room for the largest board
/// as a list of strings.
const MAX_ROW_BYTES: u64 = 1 << 30;
/// The most strings that a delta-encoded page may have, since all their lengths are unpacked at
/// once.
const MAX_DELTA_STRINGS: u64 = 1 << 25;

/// The numbers of values and rows that a column chunk has left, against which each page is checked.
pub(super) struct ChunkCounts {
    column: ColumnDescPtr,
    values_left: u64,
    rows_left: u64,
    /// The number of values so far in the latest row, which may go on in the next page.
    row_values: u64,
    /// The length in bytes of the dictionary's longest entry.
    longest_dictionary_entry: u64,
}

/// The parts of a data page of either version.
struct DataPage<'a> {
    /// The number of values in the page, including nulls.
    count: u64,
    repetitions: PageLevels<'a>,
    definitions: PageLevels<'a>,
    encoding: Encoding,
    values: &'a [u8],
}

impl ChunkCounts {
    pub fn new(chunk: &ColumnChunkMetaData, rows: i64) -> Result<Self> {
        Ok(Self {
            column: chunk.column_descr_ptr(),
            values_left: chunk.num_values().try_into()?,
            rows_left: rows.try_into()?,
            row_values: 0,
            longest_dictionary_entry: 0,
        })
    }

    /// Checks the next page of the column chunk, and subtracts its values and rows from those that
    /// are left. Fails if the page claims more than its bytes can hold or than the chunk has left,
    /// or if one of its rows is too large.
    pub fn check(&mut self, page: &Page) -> Result<()> {
        let count = u64::from(page.num_values());
        let forged = |kind| {
            ParquetError::General(format!(
                "the counts in a {kind} page do not fit its content"
            ))
        };
        if page.is_dictionary_page() {
            let longest = self.longest_entry(page.buffer(), count);
            self.longest_dictionary_entry = longest.ok_or_else(|| forged("dictionary"))?;
            return Ok(());
        }
        let data = self.parts(page).filter(|data| self.holds_its_values(data));
        let longest_row = data.and_then(|data| self.count_rows(&data));
        let longest_row = longest_row.ok_or_else(|| forged("data"))?;
        if longest_row > MAX_ROW_VALUES
            || longest_row * self.longest_dictionary_entry > MAX_ROW_BYTES
        {
            let message = format!("a list of {longest_row} values is too large");
            return Err(ParquetError::General(message));
        }
        Ok(())
    }

    /// Fails if the pages that were checked held fewer values than the column chunk declares, which
    /// means that its last row may be cut short. Call this after the last page.
    pub fn check_end(&self) -> Result<()> {
        match self.values_left {
            0 => Ok(()),
            left => Err(ParquetError::General(format!(
                "a column lacks {left} of its values"
            ))),
        }
    }

    /// Returns the length in bytes of a dictionary's longest entry, or `None` if it does not have
    /// `count` entries.
    fn longest_entry(&self, bytes: &[u8], count: u64) -> Option<u64> {
        if self.column.physical_type() == Type::BYTE_ARRAY {
            return longest_string(bytes, count);
        }
        self.has_room_for(count, bytes)
            .then(|| self.value_bits() / 8)
    }

    /// Returns the fewest bits that one value of this column takes in the encoding `PLAIN`. For a
    /// string, that is the size of its length prefix.
    fn value_bits(&self) -> u64 {
        match self.column.physical_type() {
            Type::BOOLEAN => 1,
            Type::INT32 | Type::FLOAT | Type::BYTE_ARRAY => 32,
            Type::INT64 | Type::DOUBLE => 64,
            Type::INT96 => 96,
            Type::FIXED_LEN_BYTE_ARRAY => 8 * self.column.type_length().max(1) as u64,
        }
    }

    /// Returns true if `bytes` is long enough for `count` values of this column, each at its
    /// smallest size in the encoding `PLAIN`.
    fn has_room_for(&self, count: u64, bytes: &[u8]) -> bool {
        count.saturating_mul(self.value_bits()) <= 8 * bytes.len() as u64
    }

    /// Splits a data page into its values and Parquet's repetition and definition levels. Returns
    /// `None` if it is too short, or is a dictionary page.
    fn parts<'a>(&self, page: &'a Page) -> Option<DataPage<'a>> {
        let count = u64::from(page.num_values());
        let highest_repetition = self.column.max_rep_level();
        let highest_definition = self.column.max_def_level();
        let mut body = &page.buffer()[..];
        let (repetitions, definitions) = match *page {
            Page::DataPage {
                rep_level_encoding,
                def_level_encoding,
                ..
            } => (
                PageLevels::of_v1(&mut body, rep_level_encoding, highest_repetition, count)?,
                PageLevels::of_v1(&mut body, def_level_encoding, highest_definition, count)?,
            ),
            Page::DataPageV2 {
                rep_levels_byte_len,
                def_levels_byte_len,
                ..
            } => (
                PageLevels::of_v2(&mut body, rep_levels_byte_len.into(), highest_repetition)?,
                PageLevels::of_v2(&mut body, def_levels_byte_len.into(), highest_definition)?,
            ),
            Page::DictionaryPage { .. } => return None,
        };
        Some(DataPage {
            count,
            repetitions,
            definitions,
            encoding: page.encoding(),
            values: body,
        })
    }

    /// Returns false if a delta-encoded or byte-stream-split page claims a number of values that it
    /// cannot have, or more than [`MAX_DELTA_STRINGS`] strings. Returns true for every other
    /// encoding, for which the Parquet library safely detects missing values by itself.
    fn holds_its_values(&self, page: &DataPage) -> bool {
        let present = || page.definitions.count_present(page.count);
        // A count that includes the nulls does no harm.
        let deltas = |bytes| {
            let fits = |deltas: &Deltas| {
                present().is_some_and(|present| (present..=page.count).contains(&deltas.count))
            };
            Deltas::at(bytes).filter(fits)
        };
        let lengths = |bytes| deltas(bytes).filter(|lengths| lengths.count <= MAX_DELTA_STRINGS);
        match page.encoding {
            Encoding::DELTA_BINARY_PACKED => deltas(page.values).is_some(),
            Encoding::DELTA_LENGTH_BYTE_ARRAY => lengths(page.values).is_some(),
            Encoding::DELTA_BYTE_ARRAY => lengths(page.values)
                .and_then(|prefixes| lengths(prefixes.rest()?))
                .is_some(),
            Encoding::BYTE_STREAM_SPLIT => {
                present().is_some_and(|present| self.has_room_for(present, page.values))
            }
            _ => true,
        }
    }

    /// Subtracts the page's rows and values from those that the column chunk has left, and returns
    /// the number of values in the longest row that the page starts or continues. Returns `None` if
    /// the page has more rows or values than are left, or if its repetition levels are cut short.
    fn count_rows(&mut self, page: &DataPage) -> Option<u64> {
        self.values_left = self.values_left.checked_sub(page.count)?;
        let mut rows = 0;
        let mut longest = 0;
        page.repetitions
            .for_each_run(page.count, |level, repeats| {
                // The level 0 begins a row.
                if level == 0 && repeats > 0 {
                    rows += repeats;
                    self.row_values = 1;
                } else {
                    self.row_values += repeats;
                }
                longest = longest.max(self.row_values);
            })?;
        self.rows_left = self.rows_left.checked_sub(rows)?;
        Some(longest)
    }
}
