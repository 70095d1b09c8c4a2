//! Reads the rows of a Parquet file, one row group at a time.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Once};

use parquet::basic::Compression;
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Row;
use parquet::record::reader::{ReaderIter, TreeBuilder};
use parquet::schema::types::{SchemaDescriptor, Type, TypePtr};

use super::checked::CheckedGroup;
use super::{headers, json_text};

/// The most characters of a library error that are shown, since its messages may quote a whole
/// value.
const MAX_CAUSE_CHARS: usize = 120;
/// The number of rows that are unpacked at once. If a column that is read holds lists, rows are
/// unpacked one at a time instead, since each list may be large.
const BATCH_ROWS: usize = 64;

/// An open Parquet file whose footer has been checked and parsed.
pub(super) struct ParquetTable {
    reader: SerializedFileReader<File>,
    file: Arc<File>,
}

impl ParquetTable {
    pub fn open(file: File) -> io::Result<Self> {
        let opened = catch_panics(|| {
            headers::check_footer(&file)?;
            Ok(Self {
                reader: SerializedFileReader::new(file.try_clone()?)?,
                file: Arc::new(file),
            })
        });
        opened.map_err(|error| {
            let cause = cause(&error);
            io::Error::other(format!("a damaged or incomplete Parquet file: {cause}"))
        })
    }

    fn columns(&self) -> &[TypePtr] {
        self.reader.metadata().file_metadata().schema().get_fields()
    }

    pub fn column_names(&self) -> Vec<String> {
        let columns = self.columns().iter();
        columns.map(|column| column.name().to_owned()).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.reader.metadata().file_metadata().num_rows() == 0
    }

    /// Returns a reader of the table as JSON Lines, with one object for each row. Columns that are
    /// not wanted are never unpacked.
    pub fn json_lines(&self, is_wanted: impl Fn(&str) -> bool) -> JsonLines<'_> {
        let columns = self.columns().iter().cloned();
        JsonLines {
            table: self,
            columns: columns.filter(|column| is_wanted(column.name())).collect(),
            next_group: 0,
            rows: None,
            rows_read: 0,
            line: Cursor::default(),
        }
    }
}

/// A reader that yields the rows of a Parquet table as lines of JSON.
pub(super) struct JsonLines<'a> {
    table: &'a ParquetTable,
    columns: Vec<TypePtr>,
    next_group: usize,
    /// The remaining rows of the open row group.
    rows: Option<ReaderIter>,
    rows_read: u64,
    /// The JSON of the current row, and how much of it has been read.
    line: Cursor<Vec<u8>>,
}

impl JsonLines<'_> {
    fn next_row(&mut self) -> Result<Option<Row>> {
        loop {
            match self.rows.as_mut().and_then(Iterator::next) {
                Some(row) => return row.map(Some),
                None if self.next_group == self.table.reader.num_row_groups() => return Ok(None),
                None => self.open_next_group()?,
            }
        }
    }

    fn open_next_group(&mut self) -> Result<()> {
        let group = self.table.reader.get_row_group(self.next_group)?;
        self.next_group += 1;
        for chunk in group.metadata().columns() {
            let top = chunk.column_path().parts().first();
            let is_top = |column: &TypePtr| top.is_some_and(|top| top == column.name());
            if self.columns.iter().any(is_top) {
                ensure_supported(chunk.compression())?;
            }
        }
        let projection = Type::group_type_builder("row").with_fields(self.columns.clone());
        let schema = SchemaDescriptor::new(Arc::new(projection.build()?));
        // Without values, nothing could show a forged count of rows to be wrong.
        if schema.num_columns() == 0 {
            return Err(ParquetError::General("its columns hold no values".into()));
        }
        let mut leaves = schema.columns().iter();
        let has_lists = leaves.any(|leaf| leaf.max_rep_level() > 0);
        let builder = TreeBuilder::new().with_batch_size(if has_lists { 1 } else { BATCH_ROWS });
        let checked = CheckedGroup {
            group: &*group,
            file: &self.table.file,
        };
        self.rows = Some(builder.as_iter(Arc::new(schema), &checked)?);
        Ok(())
    }
}

impl Read for JsonLines<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.line.position() == self.line.get_ref().len() as u64 {
            let row = catch_panics(|| self.next_row()).map_err(|error| {
                let (row, cause) = (self.rows_read + 1, cause(&error));
                io::Error::other(format!("Parquet row {row} cannot be read: {cause}"))
            })?;
            self.line.set_position(0);
            let text = self.line.get_mut();
            text.clear();
            if let Some(row) = row {
                self.rows_read += 1;
                json_text::write_row(&row, text)?;
                text.push(b'\n');
            }
        }
        self.line.read(into)
    }
}

/// Fails with advice for the user if this build cannot decompress the codec.
fn ensure_supported(compression: Compression) -> Result<()> {
    let name = match compression {
        Compression::BROTLI(_) => "Brotli",
        Compression::LZ4 | Compression::LZ4_RAW => "LZ4",
        Compression::LZO => "LZO",
        _ => return Ok(()),
    };
    Err(ParquetError::General(format!(
        "it is compressed with {name}; save it with Snappy, Zstandard or gzip"
    )))
}

/// Returns a library error's message, shortened and without its prefix.
fn cause(error: &ParquetError) -> String {
    let text = error.to_string();
    let text = text.trim_start_matches("Parquet error: ");
    text.chars().take(MAX_CAUSE_CHARS).collect()
}

/// Runs `decode`, and turns a panic in it into an error without printing it. The library asserts
/// things that a damaged file need not satisfy.
fn catch_panics<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    thread_local!(static IS_DECODING: Cell<bool> = const { Cell::new(false) });
    static HOOKED: Once = Once::new();
    HOOKED.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_DECODING.get() {
                usual(panic);
            }
        }));
    });
    IS_DECODING.set(true);
    let decoded = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_DECODING.set(false);
    decoded.unwrap_or_else(|_| {
        let message = "the data is damaged, or of a type that is not supported";
        Err(ParquetError::General(message.to_owned()))
    })
}
