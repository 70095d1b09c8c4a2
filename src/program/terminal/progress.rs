//! Shows progress on standard error: as a bar on a terminal, and otherwise as a log line about once
//! a minute.

use std::io::IsTerminal;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use console::Term;
use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};
use puzzlemill_core::search::lock;

use crate::program::terminal::{brief_duration, printable, say};

/// The time between progress lines when standard error is not a terminal.
const LOG_INTERVAL: Duration = Duration::from_secs(60);

/// The progress display of a command. It can be updated from any thread.
pub(crate) struct Progress {
    /// The bar, which is hidden unless standard error is a terminal. It keeps the counts either
    /// way.
    bar: ProgressBar,
    is_quiet: bool,
    /// When the run's `--budget` ends, if it has one.
    budget_ends: Option<Instant>,
    state: Mutex<DisplayState>,
}

/// What the progress display remembers between updates.
struct DisplayState {
    /// When the last progress line was logged.
    last_log: Instant,
    /// The terminal width that the bar's style was chosen for, or 0 if none has been chosen.
    columns: u16,
}

impl Progress {
    /// Creates a progress display, which shows nothing if `is_quiet` is true.
    pub fn new(is_quiet: bool) -> Self {
        let is_drawn = !is_quiet && std::io::stderr().is_terminal();
        let target = if is_drawn {
            ProgressDrawTarget::stderr_with_hz(10)
        } else {
            ProgressDrawTarget::hidden()
        };
        let state = Mutex::new(DisplayState {
            last_log: Instant::now(),
            columns: 0,
        });
        Self {
            bar: ProgressBar::with_draw_target(None, target),
            is_quiet,
            budget_ends: None,
            state,
        }
    }

    /// Makes the display show the time until `ends`, in place of an estimate of the phase's
    /// remaining time.
    pub fn with_budget(mut self, ends: Option<Instant>) -> Self {
        self.budget_ends = ends;
        self
    }

    fn state(&self) -> MutexGuard<'_, DisplayState> {
        lock(&self.state)
    }

    /// Starts a new phase with the given name. `total` is its number of levels, if that is known.
    pub fn begin(&self, phase: impl Into<String>, total: Option<u64>) {
        self.state().columns = 0;
        self.bar
            .set_style(ProgressStyle::with_template("").expect("the template is empty"));
        total.map_or_else(
            || self.bar.unset_length(),
            |total| self.bar.set_length(total),
        );
        self.bar.reset();
        self.bar.set_prefix(phase.into());
    }

    /// Sets the number of levels that are done. `notes` returns the lines to show under the bar,
    /// and is called only when they are shown.
    pub fn update(&self, done: u64, notes: impl FnOnce() -> Vec<String>) {
        let mut state = self.state();
        self.bar.set_position(done);
        if !self.bar.is_hidden() {
            let columns = Term::stderr().size().1;
            if std::mem::replace(&mut state.columns, columns) != columns {
                self.bar
                    .set_style(bar_style(columns, self.bar.length(), self.budget_ends));
            }
            let fit = |note: &String| {
                console::truncate_str(
                    &printable(note),
                    columns.saturating_sub(1).max(2).into(),
                    "…",
                )
                .into_owned()
            };
            self.bar
                .set_message(notes().iter().map(fit).collect::<Vec<_>>().join("\n"));
        } else if !self.is_quiet && state.last_log.elapsed() >= LOG_INTERVAL {
            state.last_log = Instant::now();
            let total = self
                .bar
                .length()
                .map(|total| format!(" of {}", HumanCount(total)))
                .unwrap_or_default();
            let notes: String = notes()
                .iter()
                .map(|note| format!("; {}", note.trim()))
                .collect();
            let left = self.budget_ends.map(time_until);
            let left = left.map_or_else(String::new, |left| format!(", {left} left"));
            let now = humantime::format_rfc3339_seconds(std::time::SystemTime::now());
            say(format_args!(
                "{now} {}: {}{total} levels{left}{notes}",
                self.bar.prefix(),
                HumanCount(done)
            ));
        }
    }

    /// Hides the bar while `print` runs, so that its output does not mix with the bar.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }

    /// Removes the bar from the terminal.
    pub fn finish(&self) {
        self.bar.finish_and_clear();
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.finish();
    }
}

/// Formats the time until `end`, in whole seconds and as at least one.
fn time_until(end: Instant) -> String {
    let left = end.saturating_duration_since(Instant::now());
    brief_duration(Duration::from_secs(left.as_secs().max(1)))
}

/// Returns the bar's style for a terminal of this width. A narrow terminal gets a shorter layout,
/// because a line that wraps cannot be redrawn.
fn bar_style(columns: u16, total: Option<u64>, budget_ends: Option<Instant>) -> ProgressStyle {
    let template = match (total, columns) {
        (None, _) => "{prefix:.bold} {human_pos}\n{msg}",
        (Some(_), 76..) => {
            "{prefix:.bold} {wide_bar:.cyan/dim} {human_pos}/{human_len}  {rate}  {left} \
             left\n{msg}"
        }
        (Some(_), 44..) => {
            "{prefix:.bold} {wide_bar:.cyan/dim} {percent:>3}%\n{human_pos}/{human_len}  \
             {rate}  {left} left\n{msg}"
        }
        (Some(_), _) => {
            "{wide_bar:.cyan/dim} {percent:>3}%\n{pos}/{len}\n{rate}  {left} left\n{msg}"
        }
    };
    let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let rate = state.per_sec();
        let _ = if rate < 10.0 {
            write!(out, "{rate:.1}/s")
        } else {
            write!(out, "{}/s", HumanCount(rate as u64))
        };
    };
    let left = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let _ = out.write_str(&match budget_ends {
            Some(end) => time_until(end),
            None if state.pos() == 0 => "?".to_owned(),
            None => brief_duration(Duration::from_secs(state.eta().as_secs().max(1))),
        });
    };
    ProgressStyle::with_template(template)
        .expect("the template is fixed")
        .with_key("rate", rate)
        .with_key("left", left)
        .progress_chars("━╸─")
}
