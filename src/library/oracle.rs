//! Exact distances for any number of positions.

use std::fmt;
use std::num::NonZeroUsize;

use puzzlemill_core::game::{Puzzle, Rules};
use puzzlemill_core::oracle::{self, Label, Subject};
use puzzlemill_core::search::{Allowance, MemoryPool};
use puzzlemill_formats::{GridReader, Legend};

use super::workers::Workers;
use super::{Level, Options, memory_pool};

/// Gives the exact distance of any position from the goal, and its distance after each move.
///
/// Positions of one room, which is a board's walls and goals, share nearly all their work. The
/// oracle keeps what it learns of each room in up to half of its memory limit, and forgets the
/// rooms that it has not been asked about for longest. No thread outlives a call.
///
/// ```
/// use puzzlemill::{Distance, Objective, Options, Oracle, Reader};
///
/// let mut oracle = Oracle::new(&Options::new().objective(Objective::Moves));
/// let labels = oracle.label(&[Reader::new().read_board("7#|#-@$-.#|7#")]);
/// assert_eq!(labels[0].distance(), Distance::Exactly(2));
///
/// let [up, _down, left, right] = labels[0].after();
/// assert_eq!([up, left, right], [Distance::Blocked, Distance::Exactly(3), Distance::Exactly(1)]);
/// ```
pub struct Oracle {
    options: Options,
    threads: Option<NonZeroUsize>,
    should_cancel: Box<dyn Fn() -> bool + Send + Sync>,
    pool: MemoryPool,
    inner: oracle::Oracle,
}

impl fmt::Debug for Oracle {
    fn fmt(&self, into: &mut fmt::Formatter) -> fmt::Result {
        into.debug_struct("Oracle")
            .field("options", &self.options)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}

/// The most boards that are queued for a search before the queue is worked off. `MAX_OPEN_CELLS`
/// limits their cells likewise. A large call is thus done in several parts, so that its copies of
/// the boards take little memory.
const MAX_OPEN_BOARDS: usize = 8192;
const MAX_OPEN_CELLS: usize = 4 << 20;

/// The labels (distances from the goal) that one call to the oracle will return, and the boards
/// that are still queued for a search.
#[derive(Default)]
struct LabelBatch {
    labels: Vec<Label>,
    /// The boards whose labels the oracle did not know at once, each with its index in `labels`.
    open: Vec<(usize, Puzzle, Rules)>,
    /// The number of cells in those boards.
    open_cells: usize,
}

impl Oracle {
    /// Returns an oracle that knows nothing yet. Distances count pushes, moves or throws, whichever
    /// the objective minimises first. The time and node limits apply to each search, and the memory
    /// limit to the oracle as a whole.
    pub fn new(options: &Options) -> Self {
        let pool = memory_pool(options.memory_limit);
        Self {
            options: *options,
            threads: None,
            should_cancel: Box::new(|| false),
            inner: oracle::Oracle::new(pool.size() / 2),
            pool,
        }
    }

    /// Sets how many threads work on a call, up to four per core. The default is one per core.
    #[must_use]
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Self {
            threads: Some(threads),
            ..self
        }
    }

    /// Makes each call end soon after `should_cancel` has returned true. That function is called
    /// often, and only on the thread that made the call.
    ///
    /// Distances that are not known by then are [`Unknown`](crate::Distance::Unknown), and a later
    /// call works on them again.
    #[must_use]
    pub fn cancel_when(self, should_cancel: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self {
            should_cancel: Box::new(should_cancel),
            ..self
        }
    }

    /// Returns the number of bytes of memory that the oracle keeps between calls.
    pub fn memory_used(&self) -> usize {
        self.inner.bytes()
    }

    /// Returns the label of each level's position, in order. The levels may be of any rooms, and of
    /// both games.
    ///
    /// # Panics
    /// If the system starts no more threads.
    pub fn label<'l>(&mut self, levels: impl IntoIterator<Item = &'l Level>) -> Vec<Label> {
        let mut batch = LabelBatch::default();
        for level in levels {
            let puzzle = level.invalid.is_none().then_some(&level.entry.puzzle);
            self.add(puzzle, &self.options.rules_for(level), &mut batch);
        }
        self.work_out(&mut batch);
        batch.labels
    }

    /// Returns the labels of boards that are given as numbers, as environments keep them. This
    /// takes no detour through text, and is several times as fast as [`label`](Self::label).
    ///
    /// `cells` has the boards one after another, each `height` rows of `width` numbers. A number
    /// that `legend` lacks makes its board invalid.
    ///
    /// ```
    /// use puzzlemill::{Options, Oracle};
    ///
    /// let cells: [u8; 8] = [5, 4, 1, 2, 1, 5, 4, 2];
    /// let legend = "gym-sokoban".parse()?;
    /// let labels = Oracle::new(&Options::new()).label_grids(&cells, 1, 4, &legend);
    /// assert_eq!(Vec::from_iter(labels.iter().map(|label| label.distance().code())), [2, 1]);
    /// # Ok::<(), puzzlemill::BadLegend>(())
    /// ```
    ///
    /// # Panics
    /// If `cells` is not a whole number of boards with at least one cell each, or the system starts
    /// no more threads.
    pub fn label_grids<Number: Copy + Into<i64>>(
        &mut self,
        cells: &[Number],
        height: usize,
        width: usize,
        legend: &Legend,
    ) -> Vec<Label> {
        let size = height * width;
        assert!(
            size > 0 && cells.len().is_multiple_of(size),
            "the cells are no whole boards of {height} by {width}"
        );
        let rules = &self.options.rules.over(legend.rules());
        let mut reader = GridReader::new(legend, height, width);
        let mut batch = LabelBatch::default();
        for grid in cells.chunks_exact(size) {
            self.add(reader.read(grid), rules, &mut batch);
        }
        self.work_out(&mut batch);
        batch.labels
    }

    /// Appends a board's label to `batch`. `puzzle` is `None` for a board that is not well formed.
    /// If the label is not known yet, the board is queued, and a full queue is searched at once.
    #[inline]
    fn add(&mut self, puzzle: Option<&Puzzle>, rules: &Rules, batch: &mut LabelBatch) {
        let mut label = Label::INVALID;
        if let Some(puzzle) = puzzle {
            match self.inner.recall(Subject { puzzle, rules }) {
                Some(known) => label = known,
                None => {
                    (batch.open).push((batch.labels.len(), puzzle.clone(), *rules));
                    batch.open_cells += puzzle.board.cells.len();
                }
            }
        }
        batch.labels.push(label);
        if batch.open.len() >= MAX_OPEN_BOARDS || batch.open_cells >= MAX_OPEN_CELLS {
            self.work_out(batch);
        }
    }

    /// Searches the boards that are queued in `batch`, and fills in their labels. No thread is
    /// started if the queue is empty.
    fn work_out(&mut self, batch: &mut LabelBatch) {
        let open = std::mem::take(&mut batch.open);
        batch.open_cells = 0;
        if open.is_empty() {
            return;
        }
        let subjects = open
            .iter()
            .map(|(_, puzzle, rules)| Subject { puzzle, rules });
        let subjects = Vec::from_iter(subjects);
        let workers = Workers {
            limits: self.options.limits(),
            pool: &self.pool,
            should_cancel: &*self.should_cancel,
        };
        let label = |allowance: Allowance| self.inner.label(&subjects, allowance);
        let found = match self.threads.map(NonZeroUsize::get) {
            Some(1) => workers.on_this_thread(label),
            _ => workers.on_threads(self.threads, label),
        };
        for ((index, ..), label) in open.iter().zip(found) {
            batch.labels[*index] = label;
        }
    }
}
