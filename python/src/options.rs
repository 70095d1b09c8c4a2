//! Keyword arguments, checked.

use std::fmt::Display;
use std::time::Duration;

use puzzlemill::Reader;
use pyo3::conversion::FromPyObjectOwned;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

#[pyclass(frozen)]
pub(crate) struct Options {
    pub reader: Reader,
    pub search: puzzlemill::Options,
}

/// A limit whose default depends on other arguments. `None` lifts it, so it cannot mean "not given".
enum Keyword<T> {
    Absent,
    Given(Option<T>),
}

impl<T> Keyword<T> {
    fn given<'py>(value: &Bound<'py, PyAny>) -> PyResult<Self>
    where
        T: FromPyObjectOwned<'py>,
    {
        value.extract().map(Self::Given).map_err(Into::into)
    }
}

#[pymethods]
impl Options {
    /// The first two are positional, so that only scoring takes them.
    #[new]
    #[pyo3(signature = (
        actions=None, blocked=None, /, *, legend=None, game=None, objective="pushes",
        max_throws=Keyword::Absent, blocks=None, edge=None, time_limit=Keyword::Absent,
        node_limit=None, memory_limit=None
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn new(
        actions: Option<&str>,
        blocked: Option<&str>,
        legend: Option<&str>,
        game: Option<&str>,
        objective: &str,
        #[pyo3(from_py_with = Keyword::given)] max_throws: Keyword<i128>,
        blocks: Option<&str>,
        edge: Option<&str>,
        #[pyo3(from_py_with = Keyword::given)] time_limit: Keyword<f64>,
        node_limit: Option<i128>,
        memory_limit: Option<i128>,
    ) -> PyResult<Self> {
        let mut search = puzzlemill::Options::new()
            .objective(variant("objective", objective)?)
            .node_limit(count("node_limit", node_limit, 0)?);
        if let Keyword::Given(throws) = max_throws {
            search = search.max_throws(count("max_throws", throws, 0)?);
        }
        if let Some(blocks) = blocks {
            search = search.blocks(variant("blocks", blocks)?);
        }
        if let Some(edge) = edge {
            search = search.edge(variant("edge", edge)?);
        }
        if let Keyword::Given(seconds) = time_limit {
            search = search.time_limit(seconds.map(duration).transpose()?);
        }
        if let Some(bytes) = count("memory_limit", memory_limit, 1)? {
            search = search.memory_limit(bytes);
        }
        if let Some(actions) = actions {
            search = search.actions(actions.parse().map_err(bad("actions"))?);
        }
        if let Some(blocked) = blocked {
            search = search.blocked(variant("blocked", blocked)?);
        }
        let reader = reader(legend, game)?;
        Ok(Self { reader, search })
    }
}

pub(crate) fn reader(legend: Option<&str>, game: Option<&str>) -> PyResult<Reader> {
    let mut reader = Reader::new();
    if let Some(legend) = legend {
        reader = reader.legend(legend.parse().map_err(bad("legend"))?);
    }
    if let Some(game) = game {
        reader = reader.game(variant("game", game)?);
    }
    Ok(reader)
}

pub(crate) fn bad<Cause: Display>(argument: &str) -> impl FnOnce(Cause) -> PyErr {
    move |cause| PyValueError::new_err(format!("{argument}: {cause}"))
}

/// Python's own conversion would raise `OverflowError`, and name no argument.
pub(crate) fn count<T: TryFrom<i128>>(
    argument: &str,
    given: Option<i128>,
    least: i128,
) -> PyResult<Option<T>> {
    let checked = |number: i128| {
        let fitting = T::try_from(number).ok().filter(|_| number >= least);
        fitting
            .ok_or_else(|| bad(argument)(format!("expected a count from {least}, found {number}")))
    };
    given.map(checked).transpose()
}

fn variant<'a, T: Deserialize<'a>>(argument: &str, name: &str) -> PyResult<T> {
    T::deserialize(StrDeserializer::<Error>::new(name)).map_err(bad(argument))
}

fn duration(seconds: f64) -> PyResult<Duration> {
    let time = || Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
    let time = (seconds > 0.0).then(time);
    time.ok_or("expected seconds above 0, or None")
        .map_err(bad("time_limit"))
}
