//! Progress on standard error: a bar on a terminal, and elsewhere a line about once a minute.

use std::io::IsTerminal;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use console::Term;
use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};
use puzzlemill_core::search::lock;

use crate::program::terminal::{brief_duration, printable, say};

const LOG_EVERY: Duration = Duration::from_secs(60);

pub(crate) struct Progress {
    /// Hidden unless there is a terminal. It keeps the counts either way.
    bar: ProgressBar,
    is_quiet: bool,
    budget_ends: Option<Instant>,
    state: Mutex<State>,
}

struct State {
    last_log: Instant,
    columns: u16,
}

impl Progress {
    pub fn new(is_quiet: bool) -> Self {
        let is_drawn = !is_quiet && std::io::stderr().is_terminal();
        let target = if is_drawn {
            ProgressDrawTarget::stderr_with_hz(10)
        } else {
            ProgressDrawTarget::hidden()
        };
        let state = Mutex::new(State {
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

    /// Shows what is left of a budget, in place of a guess at the phase's end.
    pub fn with_budget(mut self, ends: Option<Instant>) -> Self {
        self.budget_ends = ends;
        self
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// Starts a phase of `total` levels, if that is known.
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

    /// `notes` gives the lines under the bar. It is called only when they are shown.
    pub fn update(&self, done: u64, notes: impl FnOnce() -> Vec<String>) {
        let mut state = self.state();
        self.bar.set_position(done);
        if !self.bar.is_hidden() {
            let columns = Term::stderr().size().1;
            if std::mem::replace(&mut state.columns, columns) != columns {
                self.bar.set_style(style(
                    columns,
                    self.bar.length().is_some(),
                    self.budget_ends,
                ));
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
        } else if !self.is_quiet && state.last_log.elapsed() >= LOG_EVERY {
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

    /// Prints something without tearing the bar.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }

    pub fn finish(&self) {
        self.bar.finish_and_clear();
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.finish();
    }
}

fn time_until(end: Instant) -> String {
    let left = end.saturating_duration_since(Instant::now());
    brief_duration(Duration::from_secs(left.as_secs().max(1)))
}

/// A line that wraps cannot be redrawn, so narrow terminals get less.
fn style(columns: u16, has_total: bool, budget_ends: Option<Instant>) -> ProgressStyle {
    let template = match (has_total, columns) {
        (false, _) => "{prefix:.bold} {human_pos}\n{msg}",
        (true, 76..) => {
            "{prefix:.bold} {wide_bar:.cyan/dim} {human_pos}/{human_len}  {rate}  {left} \
             left\n{msg}"
        }
        (true, 44..) => {
            "{prefix:.bold} {wide_bar:.cyan/dim} {percent:>3}%\n{human_pos}/{human_len}  \
             {rate}  {left} left\n{msg}"
        }
        (true, _) => "{wide_bar:.cyan/dim} {percent:>3}%\n{pos}/{len}\n{rate}  {left} left\n{msg}",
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
