//! The levels that the page holds: the first, and however large the run, those that tell most.

use std::sync::Arc;

use hashbrown::HashSet;
use puzzlemill_core::game::Game;
use strum::EnumCount;

use super::census::{Census, Class};
use super::marks::Marker;
use super::row::Row;
use crate::program::report::Record;
use crate::program::report::tally::Leaders;

const FIRST_LEVELS: usize = 10_000;
/// Of the hardest and of the slowest, in each game.
const LEADERS: usize = 50;
/// Of each class that is not plainly solved.
const EXAMPLES: usize = 200;
/// More would never fit, however well it deflates, so it is not kept in memory.
const MAX_DRAWING_BYTES: usize = 24 << 20;

pub(super) struct Selection {
    levels: usize,
    census: Census,
    marker: Marker,
    first: Vec<Arc<Row>>,
    hardest: [Leaders<Arc<Row>>; Game::COUNT],
    slowest: [Leaders<Arc<Row>>; Game::COUNT],
    /// Each with its rank in its class.
    examples: Vec<(usize, Arc<Row>)>,
    drawing_bytes: usize,
}

impl Default for Selection {
    fn default() -> Self {
        Self {
            levels: 0,
            census: Census::default(),
            marker: Marker::default(),
            first: Vec::new(),
            hardest: std::array::from_fn(|_| Leaders::new(LEADERS)),
            slowest: std::array::from_fn(|_| Leaders::new(LEADERS)),
            examples: Vec::new(),
            drawing_bytes: 0,
        }
    }
}

impl Selection {
    #[inline]
    pub fn add(&mut self, record: &Record) {
        let index = self.levels;
        self.levels += 1;
        let mut made: Option<Arc<Row>> = None;
        let mut row = |is_leader: bool| {
            let make = || {
                let may_draw = is_leader || self.drawing_bytes < MAX_DRAWING_BYTES;
                let row = Row::new(index, record, may_draw.then_some(&mut self.marker));
                self.drawing_bytes += row.drawing.as_ref().map_or(0, Vec::len);
                Arc::new(row)
            };
            Arc::clone(made.get_or_insert_with(make))
        };

        let game = record.level.game as usize;
        if let Some(score) = record.score() {
            self.hardest[game].offer(score.0.into(), || row(true));
        }
        self.slowest[game].offer(record.nanoseconds(), || row(true));
        let class = Class::of(record);
        let rank = self.census.add(class);
        if rank <= EXAMPLES && class.is_remarkable() {
            self.examples.push((rank, row(false)));
        }
        if index < FIRST_LEVELS {
            self.first.push(row(false));
        }
    }

    pub fn count_if_all_are_held(&self) -> Option<usize> {
        (self.levels <= FIRST_LEVELS).then_some(self.levels)
    }

    pub fn census(&self) -> &Census {
        &self.census
    }

    /// The lists take turns, so that huge boards in one of them cannot crowd out the others.
    pub fn by_importance(&self) -> Vec<&Row> {
        let leaders = self.hardest.iter().chain(&self.slowest);
        let leaders = leaders.flat_map(|list| list.items.iter().map(|(_, row)| row).enumerate());
        let examples = self.examples.iter().map(|(rank, row)| (*rank, row));
        let mut telling = Vec::from_iter(leaders.chain(examples));
        telling.sort_by_key(|&(rank, _)| rank);

        let mut taken = HashSet::new();
        telling.retain(|(_, row)| taken.insert(row.index));
        let others = self.first.iter().filter(|row| !taken.contains(&row.index));
        let telling = telling.into_iter().map(|(_, row)| row);
        telling.chain(others).map(Arc::as_ref).collect()
    }
}
