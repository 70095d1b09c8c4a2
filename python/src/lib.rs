//! The native half of the Python package. It takes and returns plain values and tuples, which the
//! Python half turns into dataclasses.

mod interrupt;
mod levels;
mod options;
mod oracle;
mod wording;

use std::ffi::OsString;
use std::io::Write;

use puzzlemill::binding::{self, OwnedValue};
use puzzlemill::{AnswerScore, Distance, InvalidLevel, Level, Outcome};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use self::interrupt::interruptible;
use self::levels::BoardArgument;
use self::options::PyOptions;
use self::wording::for_python;

/// A tuple with the fields of one of the Python dataclasses, in their order.
type Fields<'py> = Bound<'py, PyTuple>;

/// Solves one board, and returns the fields of its `Result`.
#[pyfunction]
fn solve<'py>(py: Python<'py>, board: BoardArgument, options: &PyOptions) -> PyResult<Fields<'py>> {
    let level = board.read(1, options)?;
    let outcome = interruptible(py, options, None, |solver| solver.solve(&level))?;
    records(py, &[level], &[outcome], options).map(|mut only| only.remove(0))
}

/// Solves boards in parallel, and returns the fields of each one's `Result`.
#[pyfunction]
fn solve_many<'py>(
    py: Python<'py>,
    boards: Vec<BoardArgument>,
    options: &PyOptions,
    threads: Option<i128>,
) -> PyResult<Vec<Fields<'py>>> {
    let levels = py.detach(|| BoardArgument::read_all(boards, options))?;
    let outcomes = interruptible(py, options, threads, |solver| solver.solve_many(&levels))?;
    records(py, &levels, &outcomes, options)
}

/// Scores one answer, and returns the fields of its `Score`.
#[pyfunction]
fn score<'py>(
    py: Python<'py>,
    board: BoardArgument,
    answer: &str,
    options: &PyOptions,
) -> PyResult<Fields<'py>> {
    let level = board.read(1, options)?;
    let score = interruptible(py, options, None, |solver| solver.score(&level, answer))?;
    score_fields(py, &level, &score)
}

/// Scores one answer per board in parallel, and returns the fields of each one's `Score`.
#[pyfunction]
fn score_many<'py>(
    py: Python<'py>,
    boards: Vec<BoardArgument>,
    answers: Vec<String>,
    options: &PyOptions,
    threads: Option<i128>,
) -> PyResult<Vec<Fields<'py>>> {
    let levels = py.detach(|| BoardArgument::read_all(boards, options))?;
    let scores = interruptible(py, options, threads, |solver| {
        solver.score_many(levels.iter().zip(answers))
    })?;
    let scored = levels.iter().zip(&scores);
    scored
        .map(|(level, score)| score_fields(py, level, score))
        .collect()
}

/// Runs the `puzzlemill` program, and returns its exit code. The first argument is the program's
/// name.
#[pyfunction]
fn run_command_line(py: Python, arguments: Vec<OsString>) -> u8 {
    let code = py.detach(|| puzzlemill::run_command_line_with(arguments));
    // Rust's runtime flushes when `main` returns, but an extension module has no `main`.
    let _ = std::io::stdout().flush();
    code
}

/// Returns the fields of a `Result` for each level and its outcome.
fn records<'py>(
    py: Python<'py>,
    levels: &[Level],
    outcomes: &[Result<Outcome, InvalidLevel>],
    options: &PyOptions,
) -> PyResult<Vec<Fields<'py>>> {
    let to_python = |value| match value {
        OwnedValue::Absent => Ok(py.None()),
        OwnedValue::Text(text) => text.into_py_any(py),
        OwnedValue::Message(text) => for_python(&text).into_py_any(py),
        OwnedValue::Count(count) => count.into_py_any(py),
        OwnedValue::Decimal(number) => number.into_py_any(py),
        OwnedValue::Flag(flag) => flag.into_py_any(py),
    };
    let to_tuple = |values: Vec<OwnedValue>| {
        let fields: PyResult<Vec<_>> = values.into_iter().map(to_python).collect();
        PyTuple::new(py, fields?)
    };
    let records = binding::records(levels, outcomes, &options.search);
    records.map(to_tuple).collect()
}

/// Returns the fields of the `Score` of an answer to `level`.
fn score_fields<'py>(py: Python<'py>, level: &Level, score: &AnswerScore) -> PyResult<Fields<'py>> {
    let codes = |all: &[Distance]| PyTuple::new(py, all.iter().map(|distance| distance.code()));
    let review = (
        score.remaining(),
        score.hint(),
        score.first_mistake(),
        score.distances().map(codes).transpose()?,
    );
    let verdict = (
        level.file(),
        level.number(),
        level.title(),
        score.result().code(),
        score.detail().map(for_python),
        score.steps(),
        score.moves(),
        score.pushes(),
        score.optimal(),
        score.excess(),
        score.fatal_step(),
    );
    // A Rust tuple converts with at most twelve items, so the fields come in two parts.
    let (verdict, review) = (verdict.into_pyobject(py)?, review.into_pyobject(py)?);
    verdict
        .as_sequence()
        .concat(review.as_sequence())?
        .to_tuple()
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        PyOptions, levels::PyLevels, oracle::PyOracle, run_command_line, score, score_many, solve,
        solve_many,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
