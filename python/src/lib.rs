//! The native half of the Python package. It takes and gives plain values, which the other half
//! dresses.

mod interrupt;
mod levels;
mod options;

use std::ffi::OsString;
use std::io::Write;

use puzzlemill::binding::{self, OwnedValue};
use puzzlemill::{AnswerScore, InvalidLevel, Level, Outcome};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use self::interrupt::interruptible;
use self::levels::Board;
use self::options::Options;

type Fields<'py> = Bound<'py, PyTuple>;

#[pyfunction]
fn solve<'py>(py: Python<'py>, board: Board, options: &Options) -> PyResult<Fields<'py>> {
    let level = board.read(1, options)?;
    let outcome = interruptible(py, options, None, |solver| solver.solve(&level))?;
    records(py, &[level], &[outcome], options).map(|mut only| only.remove(0))
}

#[pyfunction]
fn solve_many<'py>(
    py: Python<'py>,
    boards: Vec<Board>,
    options: &Options,
    threads: Option<i128>,
) -> PyResult<Vec<Fields<'py>>> {
    let levels = py.detach(|| Board::read_all(boards, options))?;
    let outcomes = interruptible(py, options, threads, |solver| solver.solve_many(&levels))?;
    records(py, &levels, &outcomes, options)
}

#[pyfunction]
fn score<'py>(
    py: Python<'py>,
    board: Board,
    answer: &str,
    options: &Options,
) -> PyResult<Fields<'py>> {
    let level = board.read(1, options)?;
    let score = interruptible(py, options, None, |solver| solver.score(&level, answer))?;
    score_fields(py, &level, &score)
}

#[pyfunction]
fn score_many<'py>(
    py: Python<'py>,
    boards: Vec<Board>,
    answers: Vec<String>,
    options: &Options,
    threads: Option<i128>,
) -> PyResult<Vec<Fields<'py>>> {
    let levels = py.detach(|| Board::read_all(boards, options))?;
    let scores = interruptible(py, options, threads, |solver| {
        solver.score_many(levels.iter().zip(answers))
    })?;
    let scored = levels.iter().zip(&scores);
    scored
        .map(|(level, score)| score_fields(py, level, score))
        .collect()
}

#[pyfunction]
fn run_command_line(py: Python, arguments: Vec<OsString>) -> u8 {
    let code = py.detach(|| puzzlemill::run_command_line_with(arguments));
    // Rust's runtime does this when `main` returns, and here there is none.
    let _ = std::io::stdout().flush();
    code
}

fn records<'py>(
    py: Python<'py>,
    levels: &[Level],
    outcomes: &[Result<Outcome, InvalidLevel>],
    options: &Options,
) -> PyResult<Vec<Fields<'py>>> {
    let to_python = |value| match value {
        OwnedValue::Absent => Ok(py.None()),
        OwnedValue::Text(text) => text.into_py_any(py),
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

fn score_fields<'py>(py: Python<'py>, level: &Level, score: &AnswerScore) -> PyResult<Fields<'py>> {
    let fields = (
        level.file(),
        level.number(),
        level.title(),
        score.result().code(),
        score.detail(),
        score.steps(),
        score.moves(),
        score.pushes(),
        score.optimal(),
        score.excess(),
        score.fatal_step(),
    );
    fields.into_pyobject(py)
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Options, levels::Levels, run_command_line, score, score_many, solve, solve_many};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
