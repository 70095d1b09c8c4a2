//! Writes `levels.jsonl`. A record is mostly numbers and codes, so only text that needs escaping
//! goes through serde.

use puzzlemill_core::game::Game;
use puzzlemill_core::model::Fingerprint;

use super::Record;
use super::scalar::{write_count, write_scalar};
use crate::library::record::{FieldValue, FieldVisitor};

/// The fields that [`write_with_board`] adds to a record, in order.
pub(crate) const EXPORT_FIELDS: &[&str] = &["board", "rules", "room"];

/// Appends the record as one line of JSON.
pub(crate) fn write(record: &Record, into: &mut Vec<u8>) {
    let start = into.len();
    record.visit(&mut JsonMembers(into));
    into[start] = b'{';
    into.extend_from_slice(b"}\n");
}

/// Appends the record as one line of JSON with the [`EXPORT_FIELDS`], as `export` writes it.
pub(crate) fn write_with_board(
    record: &Record,
    board: Option<&str>,
    room: Option<Fingerprint>,
    into: &mut Vec<u8>,
) {
    write(record, into);
    into.truncate(into.len() - 2);
    JsonMembers(into).field(
        ",\"board\":",
        board.map_or(FieldValue::Absent, FieldValue::Text),
    );
    into.extend_from_slice(b",\"rules\":");
    // The rules of push have no options, and its objective has a field of its own.
    let rules = match record.level.game {
        Game::Curling => Some(record.rules.curling),
        Game::Push => None,
    };
    serde_json::to_writer(&mut *into, &rules).expect("writing to memory does not fail");
    let room = room.map(|room| room.hex());
    let room = room.as_ref().map(|hex| FieldValue::Plain(hex));
    JsonMembers(into).field(",\"room\":", room.unwrap_or(FieldValue::Absent));
    into.extend_from_slice(b"}\n");
}

/// A visitor that appends each field as a member of a JSON object, after a comma.
struct JsonMembers<'a>(&'a mut Vec<u8>);

impl FieldVisitor for JsonMembers<'_> {
    #[inline(always)]
    fn field(&mut self, key: &'static str, value: FieldValue) {
        self.0.extend_from_slice(key.as_bytes());
        match value {
            FieldValue::Absent => self.0.extend_from_slice(b"null"),
            FieldValue::Plain(text) => write_quoted(text, self.0),
            FieldValue::Text(text) => write_text(text, self.0),
            FieldValue::Place(file, level) => {
                write_text(file, self.0);
                self.0.pop();
                self.0.push(b':');
                write_count(level, self.0);
                self.0.push(b'"');
            }
            scalar => write_scalar(scalar, self.0),
        }
    }
}

/// Appends `text` between quotes. The text must need no escaping.
#[inline(always)]
fn write_quoted(text: &[u8], into: &mut Vec<u8>) {
    into.push(b'"');
    into.extend_from_slice(text);
    into.push(b'"');
}

/// Appends user text as a JSON string, escaped as needed.
fn write_text(text: &str, into: &mut Vec<u8>) {
    if text.bytes().fold(false, |found, byte| {
        found | (byte < b' ') | (byte == b'\\') | (byte == b'"')
    }) {
        serde_json::to_writer(into, text).expect("writing to memory does not fail");
    } else {
        write_quoted(text.as_bytes(), into);
    }
}
