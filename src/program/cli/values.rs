//! Parsers for the values of options.

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantArray;

use crate::program::store::Shard;

/// A size without a unit is refused below this number, because it is unlikely to mean bytes.
const MIN_PLAUSIBLE_BYTES: f64 = (1 << 20) as f64;
/// If a size is refused for lacking a unit and is below this number, the error message suggests GiB
/// as well as MiB. For a larger number it suggests only MiB.
const MIN_PLAUSIBLE_MEBIBYTES: f64 = 100.0;

/// The error message for a value that is not a positive duration.
const EXPECTED_TIME: &str = "expected a time above 0 with a unit, such as 250ms, 10s, 2m or 8h";

/// The value of a limit that the user can switch off by writing `none`.
#[derive(Clone, Copy, Debug)]
pub(super) struct OrNone<T>(pub Option<T>);

/// Returns a parser that accepts one of the names in `values`, and gives the value paired with it.
/// The names are listed in help and completions.
pub(super) fn one_of<T: Copy + Send + Sync + 'static>(
    values: impl IntoIterator<Item = (&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    let values: Vec<_> = values.into_iter().collect();
    let names = PossibleValuesParser::new(values.iter().map(|&(name, _)| name));
    names.map(move |name| {
        values
            .iter()
            .find(|(known, _)| *known == name)
            .expect("only these names pass")
            .1
    })
}

/// Returns a parser that accepts the name of any variant of the enum `T`.
pub(super) fn variant<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + Into<&'static str> + Copy + Send + Sync,
{
    among(T::VARIANTS)
}

/// Returns a parser that accepts the name of one of `variants`.
pub(super) fn among<T>(variants: &'static [T]) -> impl TypedValueParser<Value = T>
where
    T: Into<&'static str> + Copy + Send + Sync,
{
    one_of(variants.iter().map(|&variant| (variant.into(), variant)))
}

/// Parses a positive duration with a unit, such as `10s`.
pub(super) fn duration(text: &str) -> Result<Duration, String> {
    positive_time(text)?.ok_or_else(|| EXPECTED_TIME.to_owned())
}

/// Parses a positive duration with a unit, or `none`.
pub(super) fn time_limit(text: &str) -> Result<OrNone<Duration>, String> {
    if text == "none" {
        return Ok(OrNone(None));
    }
    let time = positive_time(text)?.ok_or_else(|| format!("{EXPECTED_TIME}, or none"))?;
    Ok(OrNone(Some(time)))
}

/// Parses a duration, and returns `None` if `text` is not a positive one. The unit `M` is an error,
/// because it stands for months and is nearly always meant as minutes.
fn positive_time(text: &str) -> Result<Option<Duration>, String> {
    let time = humantime::parse_duration(text).ok();
    let time = time.filter(|time| !time.is_zero());
    let mut units = text.split(|sign: char| !sign.is_alphabetic());
    if time.is_some() && units.any(|unit| unit == "M") {
        let [minutes, months] = ["m", "months"].map(|unit| text.replace('M', unit));
        return Err(format!(
            "write {minutes} for minutes, or {months} if months are meant"
        ));
    }
    Ok(time)
}

/// Parses a number of throws, or `none`.
pub(super) fn max_throws(text: &str) -> Result<OrNone<u32>, &'static str> {
    if text == "none" {
        Ok(OrNone(None))
    } else {
        text.parse()
            .map(Some)
            .map(OrNone)
            .or(Err("expected a whole number, or none"))
    }
}

/// Parses a positive size, such as `512MiB`, and returns it in bytes. A number without a unit means
/// bytes, but is refused if it is below 1 MiB; the error message then suggests a unit.
pub(super) fn size(text: &str) -> Result<u64, String> {
    let text = text.trim();
    if let Ok(number) = text.parse::<f64>()
        && 0.0 < number
        && number < MIN_PLAUSIBLE_BYTES
    {
        let likely = if number < MIN_PLAUSIBLE_MEBIBYTES {
            format!("{text}GiB or {text}MiB")
        } else {
            format!("{text}MiB")
        };
        return Err(format!(
            "the unit is missing: write {likely}, or {text}B if bytes are meant"
        ));
    }
    text.parse::<bytesize::ByteSize>()
        .ok()
        .map(|size| size.as_u64())
        .filter(|&bytes| bytes > 0)
        .ok_or_else(|| "expected a size, such as 512MiB or 8GB".to_owned())
}

/// Parses `I/N`, which names the I-th of N shards, counted from 1.
pub(super) fn shard(text: &str) -> Result<Shard, &'static str> {
    let shard = text.split_once('/').and_then(|(index, count)| {
        Some(Shard {
            index: index.parse().ok()?,
            count: count.parse().ok()?,
        })
    });
    shard
        .filter(|shard| (1..=shard.count).contains(&shard.index))
        .ok_or("expected I/N with I from 1 to N, such as 2/8")
}

/// Returns a parser for a range `A..B` with both ends included, or for a single value. Both ends
/// must lie within `bounds`, and an omitted end is that of `bounds`.
pub(super) fn range<T>(
    bounds: RangeInclusive<T>,
) -> impl Fn(&str) -> Result<RangeInclusive<T>, String> + Clone
where
    T: FromStr + PartialOrd + Copy + std::fmt::Display,
{
    move |text| {
        let (low, high) = text.split_once("..").unwrap_or((text, text));
        let end = |written: &str, open: T| {
            if written.is_empty() && !text.is_empty() {
                Some(open)
            } else {
                written.parse().ok().filter(|value| bounds.contains(value))
            }
        };
        let range = end(low, *bounds.start())
            .zip(end(high, *bounds.end()))
            .filter(|(low, high)| low <= high);
        range.map(|(low, high)| low..=high).ok_or_else(|| {
            format!(
                "expected a value or a rising range A..B, from {} to {}",
                bounds.start(),
                bounds.end()
            )
        })
    }
}
