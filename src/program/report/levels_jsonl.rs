//! `levels.jsonl`. A record is mostly numbers and codes, so only text that needs escaping goes
//! through serde.

use super::record::{Record, Value, Visitor, write_count};

pub(super) fn write(record: &Record, into: &mut Vec<u8>) {
    let start = into.len();
    record.visit(&mut Members(into));
    into[start] = b'{';
    into.extend_from_slice(b"}\n");
}

/// The record with its `author` and `board`, as `export` has it.
pub(crate) fn write_with_board(record: &Record, board: Option<&str>, into: &mut Vec<u8>) {
    write(record, into);
    into.truncate(into.len() - 2);
    let author = Some(record.level.author).filter(|author| !author.is_empty());
    for (key, text) in [(",\"author\":", author), (",\"board\":", board)] {
        Members(into).field(key, text.map_or(Value::Absent, Value::Text));
    }
    into.extend_from_slice(b"}\n");
}

struct Members<'a>(&'a mut Vec<u8>);

impl Visitor for Members<'_> {
    #[inline(always)]
    fn field(&mut self, key: &'static str, value: Value) {
        self.0.extend_from_slice(key.as_bytes());
        match value {
            Value::Absent => self.0.extend_from_slice(b"null"),
            Value::Plain(text) => write_quoted(text, self.0),
            Value::Text(text) => write_text(text, self.0),
            Value::Place(file, level) => {
                write_text(file, self.0);
                self.0.pop();
                self.0.push(b':');
                write_count(level, self.0);
                self.0.push(b'"');
            }
            scalar => scalar.write_scalar(self.0),
        }
    }
}

#[inline(always)]
fn write_quoted(text: &[u8], into: &mut Vec<u8>) {
    into.push(b'"');
    into.extend_from_slice(text);
    into.push(b'"');
}

fn write_text(text: &str, into: &mut Vec<u8>) {
    if text.bytes().fold(false, |found, byte| {
        found | (byte < b' ') | (byte == b'\\') | (byte == b'"')
    }) {
        serde_json::to_writer(into, text).expect("writing to memory does not fail");
    } else {
        write_quoted(text.as_bytes(), into);
    }
}
