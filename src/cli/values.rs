//! Parsers for the values of options.

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantArray;

use crate::store::Shard;
use crate::terminal::warn;

/// A bare number below this was hardly meant as bytes.
const LEAST_LIKELY_BYTES: u64 = 1 << 20;

/// A limit that can be switched off with `none`.
#[derive(Clone, Copy, Debug)]
pub(super) struct OrNone<T>(pub Option<T>);

/// Parses one of `values` by its name, and lists the names in help and completions.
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

/// Parses any variant of an enum.
pub(super) fn variant<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + Into<&'static str> + Copy + Send + Sync,
{
    among(T::VARIANTS)
}

/// Parses one of some variants of an enum.
pub(super) fn among<T>(variants: &'static [T]) -> impl TypedValueParser<Value = T>
where
    T: Into<&'static str> + Copy + Send + Sync,
{
    one_of(variants.iter().map(|&variant| (variant.into(), variant)))
}

pub(super) fn duration(text: &str) -> Result<Duration, String> {
    let time = humantime::parse_duration(text)
        .ok()
        .filter(|time| !time.is_zero())
        .ok_or("expected a time above 0 with a unit, such as 250ms, 10s, 2m or 8h")?;
    let mut units = text.split(|sign: char| !sign.is_alphabetic());
    if units.any(|unit| unit == "M") {
        let minutes = text.replace('M', "m");
        warn(format_args!(
            "in {text}, M means months; for minutes, write {minutes}"
        ));
    }
    Ok(time)
}

pub(super) fn time_limit(text: &str) -> Result<OrNone<Duration>, String> {
    if text == "none" {
        Ok(OrNone(None))
    } else {
        duration(text)
            .map(Some)
            .map(OrNone)
            .map_err(|error| error + ", or none")
    }
}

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

pub(super) fn size(text: &str) -> Result<u64, &'static str> {
    if let Ok(bytes @ 1..LEAST_LIKELY_BYTES) = text.parse() {
        warn(format_args!(
            "a size of {bytes} is in bytes; did you mean {bytes}MiB?"
        ));
    }
    text.parse::<bytesize::ByteSize>()
        .ok()
        .map(|size| size.as_u64())
        .filter(|&bytes| bytes > 0)
        .ok_or("expected a size, such as 512MiB or 8GB")
}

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

/// Parses `A..B` with both ends included, or one value. An end that is left out is that of
/// `bounds`.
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
