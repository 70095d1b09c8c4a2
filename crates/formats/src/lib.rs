//! From paths to levels. Nothing here searches.
//!
//! `walk` finds the files, and `file` unpacks each and chooses its format: `slc`, a `dataset`, or
//! plain `text`. Those share the notations of boards (`xsb`, `digits`, `maze` and `legend`), which
//! know nothing of each other.

mod action_set;
mod actions;
mod answers;
mod dataset;
mod digits;
mod encoding;
mod entry;
mod event;
mod file;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod headed;
mod legend;
mod lines;
mod lurd;
mod maze;
mod options;
mod row_number;
mod run_length;
mod sink;
mod slc;
mod source;
mod stored;
#[cfg(test)]
mod tests;
mod text;
#[cfg(feature = "cli")]
mod walk;
mod xsb;

pub use action_set::{Actions, BadActions, Blocked};
pub(crate) use answers::Answers;
pub(crate) use dataset::read_board;
pub use encoding::BadEncoding;
pub(crate) use encoding::encoding_named;
pub(crate) use entry::{Entry, Notation};
pub(crate) use event::{Ending, Event, Listener, Trouble, Warning, WarningCode};
pub(crate) use file::{Companion, read_source, read_stream};
pub(crate) use legend::ChosenRules;
pub use legend::{BadLegend, Legend};
pub(crate) use lurd::parse_moves;
pub(crate) use options::{Manner, ReadOptions};
pub(crate) use source::{Source, name_of};
pub(crate) use stored::StoredSolution;
pub(crate) use text::{
    copyright_holder, is_ordering_rule, key_and_value, name_ordering_rules, uncommented,
};
#[cfg(feature = "cli")]
pub(crate) use walk::{Globs, walk};
