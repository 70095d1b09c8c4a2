//! Formats and prints text for people. Text from files is escaped, and a closed standard error
//! causes no panic.

pub(crate) mod progress;
pub(crate) mod viewer;

use std::borrow::Cow;
use std::fmt::Display;
use std::io::Write;
use std::time::Duration;

/// Returns `text` with every character that could control a terminal replaced by its escape. Use it
/// on any text from a user's file.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |sign: char| {
        sign.is_control()
            || matches!(sign, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
            || matches!(sign, '\u{FFFE}' | '\u{FFFF}')
    };
    if !text.contains(is_unsafe) {
        return text.into();
    }
    text.chars()
        .map(|sign| {
            if is_unsafe(sign) {
                sign.escape_default().to_string()
            } else {
                sign.to_string()
            }
        })
        .collect()
}

/// Writes a line to standard error. A failure is ignored, because a long run must not end when its
/// terminal is closed.
pub(crate) fn say(message: impl Display) {
    let _ = writeln!(std::io::stderr(), "{}", printable(&message.to_string()));
}

/// Writes `warning: message` to standard error.
pub(crate) fn warn(message: impl Display) {
    labelled(console::style("warning").yellow(), message);
}

/// Writes `error: message` to standard error.
pub(crate) fn print_error(message: impl Display) {
    labelled(console::style("error").red(), message);
}

/// Writes `label: message` to standard error, and ignores a failure.
fn labelled(label: console::StyledObject<&str>, message: impl Display) {
    let _ = writeln!(
        std::io::stderr(),
        "{}: {}",
        label.bold().for_stderr(),
        printable(&message.to_string())
    );
}

/// Formats a duration in few characters, such as `340 µs`, `1.2 s` or `3h 05m`.
pub(crate) fn brief_duration(time: Duration) -> String {
    match (time.as_secs(), time.as_millis()) {
        (3600.., _) => format!(
            "{}h {:02}m",
            time.as_secs() / 3600,
            time.as_secs() / 60 % 60
        ),
        (60.., _) => format!("{}m {:02}s", time.as_secs() / 60, time.as_secs() % 60),
        (seconds @ 1.., _) if time.subsec_millis() == 0 => format!("{seconds} s"),
        (1.., _) => format!("{:.1} s", time.as_secs_f64()),
        (_, millis @ 1..) => format!("{millis} ms"),
        _ => format!("{} µs", time.as_micros()),
    }
}

/// Formats a count with a singular noun, which gets an `s` if needed: `1 level` or `1,200 levels`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        indicatif::HumanCount(count),
        if count == 1 { "" } else { "s" }
    )
}

/// Formats a count with its unit, as in `8 moves`. `unit` must be a plural, and is made singular
/// for a count of 1, as in `1 push`.
pub(crate) fn in_units(count: u32, unit: &str) -> String {
    let ending = if unit.ends_with("shes") { "es" } else { "s" };
    let singular = unit.strip_suffix(ending).filter(|_| count == 1);
    format!("{count} {}", singular.unwrap_or(unit))
}
