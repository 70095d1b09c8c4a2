//! Writes Parquet values as JSON.

use std::io::{self, Write};

use parquet::record::{Field, Row};

/// Appends a Parquet row or group as a JSON object.
pub(super) fn write_row(row: &Row, into: &mut Vec<u8>) -> io::Result<()> {
    write_all(
        *b"{}",
        row.get_column_iter(),
        into,
        |(name, value), into| write_member(name, value, into),
    )
}

/// Appends one `"name":value` member of a JSON object.
fn write_member(name: &str, value: &Field, into: &mut Vec<u8>) -> io::Result<()> {
    write_text(name, into)?;
    into.push(b':');
    write_value(value, into)
}

/// Appends a Parquet value as JSON.
fn write_value(value: &Field, into: &mut Vec<u8>) -> io::Result<()> {
    match value {
        Field::Null => write!(into, "null"),
        Field::Group(row) => write_row(row, into),
        Field::ListInternal(list) => write_all(*b"[]", list.elements(), into, write_value),
        Field::MapInternal(map) => write_all(*b"{}", map.entries(), into, |(key, value), into| {
            write_member(&as_text(key), value, into)
        }),
        Field::Str(text) => write_text(text, into),
        // A whole float is written without a fraction, since a grid of floats is a grid of digits.
        Field::Float16(number) => write!(into, "{number}"),
        Field::Float(number) => write!(into, "{number}"),
        Field::Double(number) => write!(into, "{number}"),
        Field::Byte(_)
        | Field::Short(_)
        | Field::Int(_)
        | Field::Long(_)
        | Field::UByte(_)
        | Field::UShort(_)
        | Field::UInt(_)
        | Field::ULong(_) => write!(into, "{value}"),
        other => write_text(&as_text(other), into),
    }
}

/// Returns a value as unquoted text. Bytes that are not UTF-8, such as a UUID's, are spelled in
/// hexadecimal.
fn as_text(value: &Field) -> String {
    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    match value {
        Field::Str(text) => text.clone(),
        Field::Bytes(bytes) => bytes
            .as_utf8()
            .map_or_else(|_| hex(bytes.data()), str::to_owned),
        other => other.to_string(),
    }
}

/// Appends a text as a JSON string.
fn write_text(text: &str, into: &mut Vec<u8>) -> io::Result<()> {
    Ok(serde_json::to_writer(into, text)?)
}

/// Appends `opening`, then the items separated by commas, and then `closing`. `write_item` writes
/// each item.
fn write_all<Item>(
    [opening, closing]: [u8; 2],
    items: impl IntoIterator<Item = Item>,
    into: &mut Vec<u8>,
    write_item: impl Fn(Item, &mut Vec<u8>) -> io::Result<()>,
) -> io::Result<()> {
    into.push(opening);
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            into.push(b',');
        }
        write_item(item, into)?;
    }
    into.push(closing);
    Ok(())
}
