//! The native half of Python's `Oracle`. Labels go to Python as bytes, which numpy takes as they
//! are.

use std::sync::{Arc, Mutex, PoisonError};

use puzzlemill::{Label, Oracle, binding};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::interrupt::{SignalWatch, thread_count};
use crate::levels::BoardArgument;
use crate::options::{PyOptions, bad_argument};

/// Two arrays of `i32` distance codes in the machine's byte order. The first has each board's
/// distance from the goal. The second has four per board: its distances after a move up, down, left
/// and right.
type LabelBytes<'py> = (Bound<'py, PyByteArray>, Bound<'py, PyByteArray>);

/// An oracle with the options that its boards are read by.
#[pyclass(frozen, name = "Oracle")]
pub(crate) struct PyOracle {
    options: Py<PyOptions>,
    signals: Arc<SignalWatch>,
    /// Python's half lets one call in at a time, so nothing ever waits for this lock.
    oracle: Mutex<Oracle>,
}

#[pymethods]
impl PyOracle {
    #[new]
    fn new(options: Py<PyOptions>, threads: Option<i128>) -> PyResult<Self> {
        let signals = Arc::new(SignalWatch::new());
        let watch = Arc::clone(&signals);
        let oracle = Oracle::new(&options.get().search).cancel_when(move || watch.is_interrupted());
        let oracle = thread_count(threads)?
            .into_iter()
            .fold(oracle, Oracle::threads);
        Ok(Self {
            options,
            signals,
            oracle: Mutex::new(oracle),
        })
    }

    /// Returns the number of bytes of memory that the oracle keeps between calls.
    fn memory_used(&self) -> usize {
        self.with_oracle(|oracle| oracle.memory_used())
    }

    /// Returns each board's distance from the goal, and its distances after each of the four moves.
    fn label<'py>(&self, py: Python<'py>, boards: Vec<BoardArgument>) -> PyResult<LabelBytes<'py>> {
        self.labelled(py, |oracle| {
            Ok(oracle.label(&BoardArgument::read_all(boards, self.options.get())?))
        })
    }

    /// Returns the distances, as `label` does, of boards that are all `height` by `width` numbers.
    /// `cells` holds the numbers as `u8` if `item_bytes` is 1, and otherwise as `i16` in the
    /// machine's byte order. Raises `ValueError` if the oracle has no legend.
    fn label_grids<'py>(
        &self,
        py: Python<'py>,
        cells: &[u8],
        item_bytes: usize,
        height: usize,
        width: usize,
    ) -> PyResult<LabelBytes<'py>> {
        let legend = binding::legend(&self.options.get().reader);
        let legend =
            (legend.ok_or("an array of numbers needs one")).map_err(bad_argument("legend"))?;
        self.labelled(py, |oracle| {
            if item_bytes == 1 {
                return Ok(oracle.label_grids(cells, height, width, legend));
            }
            let numbers = cells.as_chunks().0.iter().copied().map(i16::from_ne_bytes);
            Ok(oracle.label_grids(&Vec::from_iter(numbers), height, width, legend))
        })
    }
}

impl PyOracle {
    fn with_oracle<T>(&self, job: impl FnOnce(&mut Oracle) -> T) -> T {
        job(&mut self.oracle.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Runs `label` with the GIL released, and returns its labels as bytes.
    fn labelled<'py>(
        &self,
        py: Python<'py>,
        label: impl FnOnce(&mut Oracle) -> PyResult<Vec<Label>> + Send,
    ) -> PyResult<LabelBytes<'py>> {
        let (distances, after) = self.signals.finish(py.detach(|| {
            let labels = self.with_oracle(label)?;
            let mut distances = Vec::with_capacity(4 * labels.len());
            let mut after = Vec::with_capacity(16 * labels.len());
            for label in labels {
                distances.extend(label.distance().code().to_ne_bytes());
                after.extend(
                    label
                        .after()
                        .map(|it| it.code().to_ne_bytes())
                        .as_flattened(),
                );
            }
            PyResult::Ok((distances, after))
        }))??;
        Ok((
            PyByteArray::new(py, &distances),
            PyByteArray::new(py, &after),
        ))
    }
}
