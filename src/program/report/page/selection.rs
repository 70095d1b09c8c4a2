//! Chooses the levels that the page holds: the run's first levels and, however large the run, its
//! hardest, its slowest and examples of each class.

use std::sync::Arc;

use hashbrown::HashSet;
use puzzlemill_core::game::Game;
use strum::EnumCount;

use super::census::{Census, LevelClass};
use super::marks::FaultMarker;
use super::row::PageRow;
use crate::program::report::Record;
use crate::program::report::tally::TopList;

/// How many levels from the start of the run are selected, whatever their results.
pub(super) const FIRST_LEVELS: usize = 10_000;
/// How many of the hardest levels, and how many of the slowest, are selected in each game.
pub(super) const TOP_LEVELS: usize = 50;
/// The most levels that are selected as examples of each class (a combination of game, status,
/// reason and a few flags). Levels that are solved, have no reason and are not duplicates need no
/// examples.
const EXAMPLES_PER_CLASS: usize = 200;
/// The total size in bytes of encoded board drawings at which only the hardest and slowest levels
/// still get one. More drawings would never fit into the page, however well they compress.
const MAX_DRAWING_BYTES: usize = 24 << 20;

/// When a row gets a drawing of its board.
enum DrawBoard {
    Always,
    /// Only while the drawings so far are under [`MAX_DRAWING_BYTES`].
    IfThereIsRoom,
}

/// The levels chosen so far to appear in `report.html`. It also counts all levels seen, chosen or
/// not, by class (a combination of game, status, reason and a few flags).
pub(super) struct Selection {
    /// The number of levels seen so far.
    levels: usize,
    census: Census,
    marker: FaultMarker,
    /// The rows of the run's first levels.
    first: Vec<Arc<PageRow>>,
    hardest: [TopList<Arc<PageRow>>; Game::COUNT],
    slowest: [TopList<Arc<PageRow>>; Game::COUNT],
    /// The examples of all classes, each with its position among its class's levels, from 1.
    examples: Vec<(usize, Arc<PageRow>)>,
    /// The total size of the drawings made so far.
    drawing_bytes: usize,
}

impl Default for Selection {
    fn default() -> Self {
        Self {
            levels: 0,
            census: Census::default(),
            marker: FaultMarker::default(),
            first: Vec::new(),
            hardest: std::array::from_fn(|_| TopList::new(TOP_LEVELS)),
            slowest: std::array::from_fn(|_| TopList::new(TOP_LEVELS)),
            examples: Vec::new(),
            drawing_bytes: 0,
        }
    }
}

impl Selection {
    /// Counts the run's next level, and keeps a row for it if it belongs on the page.
    #[inline]
    pub fn add(&mut self, record: &Record, has_gained: bool) {
        let index = self.levels;
        self.levels += 1;
        let mut made: Option<Arc<PageRow>> = None;
        let mut row = |draw: DrawBoard| {
            let make = || {
                let may_draw = match draw {
                    DrawBoard::Always => true,
                    DrawBoard::IfThereIsRoom => self.drawing_bytes < MAX_DRAWING_BYTES,
                };
                let row = PageRow::new(
                    index,
                    record,
                    has_gained,
                    may_draw.then_some(&mut self.marker),
                );
                self.drawing_bytes += row.drawing.as_ref().map_or(0, Vec::len);
                Arc::new(row)
            };
            Arc::clone(made.get_or_insert_with(make))
        };

        let game = record.level.game as usize;
        if let Some(score) = record.score() {
            self.hardest[game].offer(score.0.into(), || row(DrawBoard::Always));
        }
        self.slowest[game].offer(record.nanoseconds(), || row(DrawBoard::Always));
        let class = LevelClass::of(record, has_gained);
        let rank = self.census.add(class);
        if rank <= EXAMPLES_PER_CLASS && class.needs_examples() {
            self.examples.push((rank, row(DrawBoard::IfThereIsRoom)));
        }
        if index < FIRST_LEVELS {
            self.first.push(row(DrawBoard::IfThereIsRoom));
        }
    }

    /// Returns the number of levels seen so far, or `None` if that is more than [`FIRST_LEVELS`].
    pub fn count_if_all_are_held(&self) -> Option<usize> {
        (self.levels <= FIRST_LEVELS).then_some(self.levels)
    }

    pub fn census(&self) -> &Census {
        &self.census
    }

    /// Returns each selected row once, the most important first. The lists of hardest, slowest and
    /// example levels are interleaved, so that huge boards in one cannot crowd out the others. The
    /// run's first levels follow.
    pub fn by_importance(&self) -> Vec<&PageRow> {
        let leaders = self.hardest.iter().chain(&self.slowest);
        let leaders = leaders.flat_map(|list| list.items.iter().map(|(_, row)| row).enumerate());
        let examples = self.examples.iter().map(|(rank, row)| (*rank, row));
        let mut notable = Vec::from_iter(leaders.chain(examples));
        notable.sort_by_key(|&(rank, _)| rank);

        let mut taken = HashSet::new();
        notable.retain(|(_, row)| taken.insert(row.index));
        let others = self.first.iter().filter(|row| !taken.contains(&row.index));
        let notable = notable.into_iter().map(|(_, row)| row);
        notable.chain(others).map(Arc::as_ref).collect()
    }
}
