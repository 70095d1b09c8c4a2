//! Writes `levels.parquet`, one row group at a time.

use std::sync::Arc;

use anyhow::Result;
use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::data_type::{BoolType, ByteArray, ByteArrayType, DoubleType, Int64Type};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;

use super::Record;
use crate::library::record::{FIELDS, FieldKind, FieldValue, FieldVisitor, KINDS};
use crate::program::store::{PARQUET_WRITER, Staged};

/// A row group is held in memory until it has this many rows.
const GROUP_ROWS: usize = 1 << 16;
/// A row group is written early if it holds this many bytes of text.
const GROUP_TEXT_BYTES: usize = 16 << 20;

/// The writer of `levels.parquet`.
pub(super) struct LevelsParquet {
    file: Staged,
    /// Encodes into memory. Its bytes are moved to `file` after each row group.
    writer: SerializedFileWriter<Vec<u8>>,
    /// The values of the current row group, one buffer per field.
    columns: Vec<ColumnBuffer>,
}

impl LevelsParquet {
    pub fn new(file: Staged) -> Result<Self> {
        let fields = FIELDS.iter().zip(KINDS);
        let fields = fields.map(|(name, &kind)| column_type(name, kind).map(Arc::new));
        let schema = Type::group_type_builder("levels").with_fields(fields.collect::<Result<_>>()?);
        let properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_created_by(format!("{PARQUET_WRITER}{}", env!("CARGO_PKG_VERSION")));
        let (schema, properties) = (Arc::new(schema.build()?), Arc::new(properties.build()));
        Ok(Self {
            file,
            writer: SerializedFileWriter::new(Vec::new(), schema, properties)?,
            columns: KINDS.iter().map(|_| ColumnBuffer::default()).collect(),
        })
    }

    /// Adds the record as a row, and writes the row group if it is then full.
    pub fn add(&mut self, record: &Record) -> Result<()> {
        record.visit(&mut ParquetCells(self.columns.iter_mut()));
        let text_bytes: usize = self.columns.iter().map(|column| column.text.len()).sum();
        if self.rows() >= GROUP_ROWS || text_bytes >= GROUP_TEXT_BYTES {
            self.write_group()?;
        }
        Ok(())
    }

    /// Writes the last row group and the footer, and returns the finished temporary file.
    pub fn finish(mut self) -> Result<Staged> {
        if self.rows() > 0 {
            self.write_group()?;
        }
        self.file.write(&self.writer.into_inner()?)?;
        Ok(self.file)
    }

    /// Returns the number of rows in the current row group.
    fn rows(&self) -> usize {
        self.columns[0].presence.len()
    }

    /// Writes the buffered rows to the file as one row group, and empties the buffers.
    fn write_group(&mut self) -> Result<()> {
        let mut group = self.writer.next_row_group()?;
        for (column, &kind) in self.columns.iter_mut().zip(KINDS) {
            let writer = group.next_column()?.expect("the schema has every field");
            std::mem::take(column).write(kind, writer)?;
        }
        group.close()?;
        self.file.write(&std::mem::take(self.writer.inner_mut()))
    }
}

/// Returns the Parquet schema of an optional column for one field.
fn column_type(name: &str, kind: FieldKind) -> Result<Type> {
    let (physical, logical) = match kind {
        FieldKind::Text => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
        FieldKind::Count => (Physical::INT64, None),
        FieldKind::Decimal => (Physical::DOUBLE, None),
        FieldKind::Flag => (Physical::BOOLEAN, None),
    };
    let column = Type::primitive_type_builder(name, physical)
        .with_repetition(Repetition::OPTIONAL)
        .with_logical_type(logical);
    Ok(column.build()?)
}

/// One column's values in the current row group. Only the lists for the column's [`FieldKind`] are
/// used.
#[derive(Default)]
struct ColumnBuffer {
    /// Parquet's definition levels: 1 for a row that has a value, and 0 for a null.
    presence: Vec<i16>,
    /// All the column's strings, with nothing between them.
    text: Vec<u8>,
    /// The length in bytes of each string in `text`.
    text_lengths: Vec<usize>,
    counts: Vec<i64>,
    decimals: Vec<f64>,
    flags: Vec<bool>,
}

impl ColumnBuffer {
    fn add(&mut self, value: FieldValue) {
        self.presence
            .push((!matches!(value, FieldValue::Absent)).into());
        match value {
            FieldValue::Absent => {}
            FieldValue::Text(text) => self.add_text(text.as_bytes()),
            FieldValue::Plain(text) => self.add_text(text),
            FieldValue::Place(file, level) => self.add_text(format!("{file}:{level}").as_bytes()),
            FieldValue::Count(count) => self.counts.push(count.cast_signed()),
            FieldValue::Tenths(_) | FieldValue::Hundredths(_) | FieldValue::Nanoseconds(_) => {
                self.decimals.extend(value.as_decimal())
            }
            FieldValue::Flag(flag) => self.flags.push(flag),
        }
    }

    fn add_text(&mut self, text: &[u8]) {
        self.text.extend_from_slice(text);
        self.text_lengths.push(text.len());
    }

    fn write(self, kind: FieldKind, mut writer: SerializedColumnWriter) -> Result<()> {
        let presence = Some(&self.presence[..]);
        match kind {
            FieldKind::Text => {
                let all = ByteArray::from(self.text);
                let texts = self.text_lengths.iter().scan(0, |end, &length| {
                    *end += length;
                    Some(all.slice(*end - length, length))
                });
                let column = writer.typed::<ByteArrayType>();
                column.write_batch(&Vec::from_iter(texts), presence, None)
            }
            FieldKind::Count => {
                (writer.typed::<Int64Type>()).write_batch(&self.counts, presence, None)
            }
            FieldKind::Decimal => {
                (writer.typed::<DoubleType>()).write_batch(&self.decimals, presence, None)
            }
            FieldKind::Flag => {
                (writer.typed::<BoolType>()).write_batch(&self.flags, presence, None)
            }
        }?;
        Ok(writer.close()?)
    }
}

/// A visitor that adds each field to the next column's buffer.
struct ParquetCells<'a>(std::slice::IterMut<'a, ColumnBuffer>);

impl FieldVisitor for ParquetCells<'_> {
    fn field(&mut self, _: &'static str, value: FieldValue) {
        self.0.next().expect("every field has a column").add(value);
    }
}
