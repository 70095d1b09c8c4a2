//! Levels on their way in and out.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use puzzlemill::{Level, binding};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;

use crate::Fields;
use crate::options::{Options, bad, reader};

/// A board's content, and whether it comes from a level that was read as an ice map.
#[derive(FromPyObject)]
pub(crate) struct Board(Content, bool);

#[derive(FromPyObject)]
enum Content {
    Text(String),
    /// The file and the bytes of a level that [`Levels`] gave.
    Snapshot(String, PyBackedBytes),
}

impl Board {
    pub fn read(self, number: u64, options: &Options) -> PyResult<Level> {
        let Self(content, is_ice_map) = self;
        let mut level = match content {
            Content::Text(text) => binding::with_number(options.reader.read_board(&text), number),
            Content::Snapshot(file, bytes) => binding::from_snapshot(&file, &bytes)
                .ok_or("expected a level from read")
                .map_err(bad("board"))?,
        };
        if is_ice_map || binding::reads_ice_maps(&options.reader) {
            binding::mark_as_ice_map(&mut level);
        }
        Ok(level)
    }

    pub fn read_all(boards: Vec<Self>, options: &Options) -> PyResult<Vec<Level>> {
        let numbered = (1..).zip(boards);
        numbered
            .map(|(number, board)| board.read(number, options))
            .collect()
    }
}

/// Gives each level's fields, or the text of an error.
#[pyclass(frozen)]
pub(crate) struct Levels(Mutex<puzzlemill::Levels>);

#[pymethods]
impl Levels {
    #[new]
    fn new(
        path: PathBuf,
        field: Option<String>,
        id_field: Option<String>,
        legend: Option<&str>,
        game: Option<&str>,
        encoding: Option<&str>,
    ) -> PyResult<Self> {
        let mut reader = reader(legend, game)?;
        if let Some(name) = field {
            reader = reader.field(name);
        }
        if let Some(name) = id_field {
            reader = reader.id_field(name);
        }
        if let Some(label) = encoding {
            reader = reader.encoding(label).map_err(bad("encoding"))?;
        }
        Ok(Self(Mutex::new(reader.levels(path))))
    }

    fn next<'py>(&self, py: Python<'py>) -> PyResult<Option<Next<'py>>> {
        Ok(match py.detach(|| self.levels().next()) {
            None => None,
            Some(Ok(level)) => Some(Next::Level(fields(py, &level)?)),
            Some(Err(error)) => Some(Next::Error(error.to_string())),
        })
    }

    fn take_warnings(&self) -> Vec<String> {
        let warnings = self.levels().take_warnings();
        warnings.iter().map(ToString::to_string).collect()
    }
}

impl Levels {
    fn levels(&self) -> MutexGuard<'_, puzzlemill::Levels> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(IntoPyObject)]
enum Next<'py> {
    Level(Fields<'py>),
    Error(String),
}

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
        invalid.as_ref().map(ToString::to_string),
        binding::is_ice_map(level),
        PyBytes::new(py, &binding::to_snapshot(level)),
    );
    fields.into_pyobject(py)
}
