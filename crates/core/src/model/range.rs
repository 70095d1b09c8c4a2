//! Filtering by an optional range of values.

use std::ops::RangeInclusive;

/// Returns true if `range` is `None`, or if `value` is present and lies in the range.
pub fn admits<T: PartialOrd>(range: &Option<RangeInclusive<T>>, value: Option<T>) -> bool {
    range
        .as_ref()
        .is_none_or(|range| value.is_some_and(|value| range.contains(&value)))
}
