//! Writes numbers and flags, which look the same in CSV and JSON.

use crate::library::record::FieldValue;

/// Appends a number or a flag as text. Any other value appends nothing.
#[inline(always)]
pub(super) fn write_scalar(value: FieldValue, into: &mut Vec<u8>) {
    match value {
        FieldValue::Count(count) => write_count(count, into),
        FieldValue::Tenths(tenths) => {
            write_count(tenths / 10, into);
            into.extend_from_slice(&[b'.', b'0' + (tenths % 10) as u8]);
        }
        FieldValue::Hundredths(hundredths) => {
            write_count(hundredths / 100, into);
            let fraction = (hundredths % 100) as u8;
            into.extend_from_slice(&[b'.', b'0' + fraction / 10, b'0' + fraction % 10]);
        }
        FieldValue::Nanoseconds(nanos) => {
            write_count(nanos / 1_000_000_000, into);
            // A leading 1 keeps the fraction's leading zeros, and is then replaced by the point.
            let point = into.len();
            into.extend_from_slice(
                &itoa::Buffer::new()
                    .format(1_000_000_000 + (nanos % 1_000_000_000) as u32)
                    .as_bytes()[..10],
            );
            into[point] = b'.';
        }
        FieldValue::Flag(flag) => into.extend_from_slice(if flag { b"true" } else { b"false" }),
        FieldValue::Absent | FieldValue::Text(_) | FieldValue::Plain(_) | FieldValue::Place(..) => {
        }
    }
}

/// Appends `count` in decimal, with a fast path for one or two digits.
#[inline(always)]
pub(super) fn write_count(count: u64, into: &mut Vec<u8>) {
    match count {
        0..10 => into.push(b'0' + count as u8),
        10..100 => into.extend_from_slice(&[b'0' + count as u8 / 10, b'0' + count as u8 % 10]),
        _ => write_long_count(count, into),
    }
}

fn write_long_count(count: u64, into: &mut Vec<u8>) {
    into.extend_from_slice(itoa::Buffer::new().format(count).as_bytes());
}
