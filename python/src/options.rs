//! Keyword arguments, checked.

use std::fmt::Display;
use std::num::NonZeroU64;
use std::time::Duration;

use puzzlemill::Reader;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

#[pyclass(frozen)]
pub(crate) struct Options {
    pub reader: Reader,
    pub search: puzzlemill::Options,
}

#[pymethods]
impl Options {
    /// The first two are positional, so that only scoring takes them.
    #[new]
    #[pyo3(signature = (
        actions=None, blocked="fail", /, *, legend=None, game=None, objective="pushes",
        max_throws=Some(10), blocks="break", edge="open", time_limit=Some(10.0), node_limit=None,
        memory_limit=None
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn new(
        actions: Option<&str>,
        blocked: &str,
        legend: Option<&str>,
        game: Option<&str>,
        objective: &str,
        max_throws: Option<u32>,
        blocks: &str,
        edge: &str,
        time_limit: Option<f64>,
        node_limit: Option<u64>,
        memory_limit: Option<NonZeroU64>,
    ) -> PyResult<Self> {
        let mut search = puzzlemill::Options::new()
            .blocked(variant("blocked", blocked)?)
            .objective(variant("objective", objective)?)
            .max_throws(max_throws)
            .blocks(variant("blocks", blocks)?)
            .edge(variant("edge", edge)?)
            .time_limit(time_limit.map(duration).transpose()?)
            .node_limit(node_limit);
        if let Some(bytes) = memory_limit {
            search = search.memory_limit(bytes.get());
        }
        if let Some(actions) = actions {
            search = search.actions(actions.parse().map_err(bad("actions"))?);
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

fn variant<'a, T: Deserialize<'a>>(argument: &str, name: &str) -> PyResult<T> {
    T::deserialize(StrDeserializer::<Error>::new(name)).map_err(bad(argument))
}

fn duration(seconds: f64) -> PyResult<Duration> {
    let time = || Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
    let time = (seconds > 0.0).then(time);
    time.ok_or("expected seconds above 0, or None")
        .map_err(bad("time_limit"))
}
