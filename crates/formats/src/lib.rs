//! Reads levels from files and streams, and writes them back. Nothing here searches.
//!
//! `walk` finds the files, and `file` unpacks each and chooses its reader: `slc`, a `dataset`, or
//! plain `text`, in which `sok` collections and contest lists may follow each other. The readers
//! share the notations of boards (`xsb`, `digits`, `maze` and `legend`), which know nothing of each
//! other.
//!
//! A format that can be written has its writer in its own module: [`SokWriter`], [`SlcWriter`] and
//! [`ContestWriter`]. [`draw`] turns a single board into text, and [`SvgSheet`] many into a picture.

mod action_set;
mod actions;
mod answers;
mod dataset;
mod digits;
pub mod draw;
mod encoding;
mod entry;
mod event;
mod extractor;
mod field_watch;
mod file;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod globs;
mod headed;
mod legend;
mod lines;
mod lurd;
mod maze;
mod options;
mod pack;
mod route;
mod row_number;
mod rules;
mod run_length;
mod sink;
mod slc;
mod sok;
mod source;
mod stored;
mod svg;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod text;
mod unwritable;
mod walk;
mod xsb;

pub use action_set::{Actions, BadActions, default_blocked};
pub use answers::{Answer, AnswerProblem, Answers, RouteAnswer};
pub use dataset::{BadPick, Pick, read_board};
pub use digits::write::ContestWriter;
pub use encoding::{BadEncoding, encoding_named};
pub use entry::{Entry, Notation};
pub use event::{Ending, Event, LevelOrigin, Listener, Trouble, Warning, WarningCode};
pub use extractor::{BadExtractor, Extractor};
pub use field_watch::FieldWatch;
pub use file::{Companion, decoded_stream, read_source, read_stream};
pub use globs::Globs;
pub use legend::{BadLegend, GridReader, Legend};
pub use lurd::parse_moves;
pub use options::{ReadMode, ReadOptions};
pub use pack::{LevelText, PackLevel};
pub use route::{Route, write_maze_answer};
pub use rules::{BadRules, ChosenRules, RuleOptions, rules_line};
pub use slc::SlcWriter;
pub use sok::{SokWriter, name_ordering_rules};
pub use source::{Source, name_of};
pub use stored::StoredSolution;
pub use svg::SvgSheet;
pub use unwritable::Unwritable;
pub use walk::walk;
