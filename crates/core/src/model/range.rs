use std::ops::RangeInclusive;

/// Whether a value is in the range, if one is asked for.
pub fn admits<T: PartialOrd>(range: &Option<RangeInclusive<T>>, value: Option<T>) -> bool {
    range
        .as_ref()
        .is_none_or(|range| value.is_some_and(|value| range.contains(&value)))
}
