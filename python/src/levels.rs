//! Converts boards from Python into levels, and levels from files into Python tuples.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use puzzlemill::{Level, binding};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;

use crate::Fields;
use crate::options::{PyOptions, bad_argument, reader};
use crate::wording::for_python;

/// A board as Python passes it: its content, and the curling rules that its level came with.
#[derive(FromPyObject)]
pub(crate) struct BoardArgument(BoardContent, Option<String>);

/// The two forms in which Python passes a board.
#[derive(FromPyObject)]
enum BoardContent {
    /// A board as a data set's field may hold it.
    Text(String),
    /// The file name and the snapshot of a level that [`PyLevels`] gave.
    Snapshot(String, PyBackedBytes),
}

impl BoardArgument {
    /// Converts the argument into a level. A board given as text gets `number` as its level number.
    pub fn read(self, number: u64, options: &PyOptions) -> PyResult<Level> {
        let Self(content, rules) = self;
        let mut level = match content {
            BoardContent::Text(text) => {
                binding::with_number(options.reader.read_board(&text), number)
            }
            BoardContent::Snapshot(file, bytes) => binding::from_snapshot(&file, &bytes)
                .ok_or("expected a level from read")
                .map_err(bad_argument("board"))?,
        };
        binding::state_rules(&mut level, rules.as_deref(), &options.reader)
            .map_err(bad_argument("rules"))?;
        Ok(level)
    }

    /// Converts all the arguments into levels. Boards given as text are numbered by their place in
    /// the list, from 1.
    pub fn read_all(boards: Vec<Self>, options: &PyOptions) -> PyResult<Vec<Level>> {
        let numbered = (1..).zip(boards);
        numbered
            .map(|(number, board)| board.read(number, options))
            .collect()
    }
}

/// The native iterator behind Python's `read`, over the levels of one file, archive or folder.
#[pyclass(frozen, name = "Levels")]
pub(crate) struct PyLevels(Mutex<puzzlemill::Levels>);

#[pymethods]
impl PyLevels {
    #[new]
    #[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn new(
        path: PathBuf,
        field: Option<String>,
        pick: Option<&str>,
        goals_field: Option<String>,
        keep: Vec<String>,
        id_field: Option<String>,
        legend: Option<&str>,
        game: Option<&str>,
        encoding: Option<&str>,
    ) -> PyResult<Self> {
        let mut reader = binding::keeping(reader(legend, game, pick)?, keep);
        if let Some(name) = goals_field {
            reader = reader.goals_field(name);
        }
        if let Some(name) = field {
            reader = reader.field(name);
        }
        if let Some(name) = id_field {
            reader = reader.id_field(name);
        }
        if let Some(label) = encoding {
            reader = reader.encoding(label).map_err(bad_argument("encoding"))?;
        }
        Ok(Self(Mutex::new(binding::levels(
            reader,
            path,
            puzzlemill::is_run_output,
        ))))
    }

    /// Returns the next level or error, or `None` at the end of the file.
    fn next<'py>(&self, py: Python<'py>) -> PyResult<Option<NextItem<'py>>> {
        Ok(match py.detach(|| self.levels().next()) {
            None => None,
            Some(Ok(level)) => Some(NextItem::Level(fields(py, &level)?)),
            Some(Err(error)) => Some(NextItem::Error(for_python(&error.to_string()))),
        })
    }

    /// Returns the text of each warning that has come up since the last call.
    fn take_warnings(&self) -> Vec<String> {
        let warnings = self.levels().take_warnings();
        let reworded = warnings.iter().map(|it| for_python(&it.to_string()));
        reworded.collect()
    }
}

impl PyLevels {
    /// Locks and returns the library's iterator.
    fn levels(&self) -> MutexGuard<'_, puzzlemill::Levels> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One item from reading a file. Python sees a level as a tuple, and an error as its message.
#[derive(IntoPyObject)]
enum NextItem<'py> {
    Level(Fields<'py>),
    Error(String),
}

/// Returns the fields of Python's `Level` in their order, with the kept values as JSON, followed by
/// the level's snapshot.
fn fields<'py>(py: Python<'py>, level: &Level) -> PyResult<Fields<'py>> {
    let invalid = level.validate().err();
    let fields = (
        level.file(),
        level.number(),
        level.line(),
        level.title(),
        level.game().code(),
        level.board(),
        level.fingerprint().map(|print| print.to_string()),
        invalid.as_ref().map(|invalid| invalid.reason().code()),
        invalid.as_ref().map(|it| for_python(&it.to_string())),
        binding::stated_rules(level),
        binding::kept(level),
        PyBytes::new(py, &binding::to_snapshot(level)),
    );
    fields.into_pyobject(py)
}
