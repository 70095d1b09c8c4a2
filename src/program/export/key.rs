//! The keys that `--sort` compares.

use std::cmp::Ordering;

use crate::program::report::{FIELDS, FieldValue, FieldVisitor, Record};

/// The value of a record's field in a form that can be ordered.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum SortKey {
    Number(u64),
    Text(Box<[u8]>),
}

impl SortKey {
    /// Returns a record's key, or `None` if it has no value in the field. `field` is an index into
    /// the record's fields. Without one, the key is the level's position in the run.
    pub fn of(record: &Record, field: Option<usize>) -> Option<Self> {
        match field {
            None => Some(Self::Number(record.ordinal as u64)),
            Some(field) if FIELDS[field] == "grade" => record
                .rating()
                .map(|rating| Self::Number(rating.grade as u64)),
            Some(fields_to_skip) => {
                let mut picker = FieldPicker {
                    fields_to_skip,
                    key: None,
                };
                record.visit(&mut picker);
                picker.key
            }
        }
    }

    /// Returns bytes that sort as the key does. They are never empty.
    pub fn into_bytes(self) -> Vec<u8> {
        match self {
            // The count of significant bytes comes first, so that shorter numbers sort before
            // longer ones.
            Self::Number(number) => {
                let zeros = number.leading_zeros() as usize / 8;
                [&[8 - zeros as u8], &number.to_be_bytes()[zeros..]].concat()
            }
            Self::Text(text) => [&[0], &text[..]].concat(),
        }
    }
}

/// Orders two keys, greatest first if `reverse` is set. Absent keys come last either way.
pub(super) fn compare<K: Ord>(a: Option<K>, b: Option<K>, reverse: bool) -> Ordering {
    match (a, b) {
        (Some(a), Some(b)) if reverse => b.cmp(&a),
        (Some(a), Some(b)) => a.cmp(&b),
        (a, b) => a.is_none().cmp(&b.is_none()),
    }
}

/// A visitor that takes the sort key from one field of a record.
struct FieldPicker {
    /// The number of fields still to come before the wanted one.
    fields_to_skip: usize,
    key: Option<SortKey>,
}

impl FieldVisitor for FieldPicker {
    #[inline(always)]
    fn field(&mut self, _: &'static str, value: FieldValue) {
        if self.fields_to_skip == 0 {
            self.key = key_of(value);
        }
        self.fields_to_skip = self.fields_to_skip.wrapping_sub(1);
    }
}

/// Returns the sort key of a field's value, or `None` if the value is absent.
fn key_of(value: FieldValue) -> Option<SortKey> {
    Some(match value {
        FieldValue::Absent => return None,
        FieldValue::Count(number)
        | FieldValue::Tenths(number)
        | FieldValue::Hundredths(number)
        | FieldValue::Nanoseconds(number) => SortKey::Number(number),
        FieldValue::Flag(flag) => SortKey::Number(flag.into()),
        FieldValue::Text(text) => SortKey::Text(text.as_bytes().into()),
        FieldValue::Plain(text) => SortKey::Text(text.into()),
        FieldValue::Place(file, level) => SortKey::Text(
            [file.as_bytes(), &[0], &level.to_be_bytes()]
                .concat()
                .into(),
        ),
    })
}
