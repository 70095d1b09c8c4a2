//! A lone box's distances to the goals, on one piece of floor: all of it, or what frozen boxes
//! leave to the player.

use std::sync::OnceLock;

use super::conflicts::Conflicts;
use super::few_boxes::{FEW, MAX_EXACT, Row};
use crate::grid::{Cell, CellSet, Words};
use crate::push::distances::{Distances, NEVER};
use crate::push::floor::{Floor, Mode};
use crate::push::sides::{SideTable, SidedCell};
use crate::push::tuning::{MAX_DISTANCE_ENTRIES, MAX_MATCHED_BOXES};
use crate::search::{Meter, Stop};

/// How boxes get their goals.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Method {
    Few,
    Hungarian,
    /// Each takes the nearest. The table then has one column.
    Nearest,
}

pub(in crate::push) struct DistanceTable<W> {
    pub(super) floor: Floor<W>,
    pub(super) mode: Mode,
    pub(super) goals: CellSet<W>,
    pub(super) goal_count: usize,
    pub(super) sides: SideTable,
    pub(super) distances: Distances,
    pub(super) method: Method,
    /// Made when first asked for, since easy levels never do.
    conflicts: OnceLock<Conflicts<W>>,
}

impl<W: Words> DistanceTable<W> {
    /// The floor must be connected, and hold `goals`. Pulls have to end with the player able to
    /// walk to `last_player`, which it must hold too. Pushes have no `last_player`.
    pub fn new(
        floor: &Floor<W>,
        mode: Mode,
        goals: &CellSet<W>,
        last_player: Option<Cell>,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let sides = SideTable::new(floor, meter)?;
        let goal_count = goals.len();
        let fits = goal_count * sides.len() <= MAX_DISTANCE_ENTRIES;
        let (method, columns) = match goal_count {
            ..=FEW if sides.len() * FEW <= MAX_EXACT => (Method::Few, FEW),
            ..=MAX_MATCHED_BOXES if fits => (Method::Hungarian, goal_count),
            _ => (Method::Nearest, 1),
        };
        let arrivals = |goal: Cell| {
            let wanted = last_player.map(|player| sides.facing(goal, player));
            sides
                .all_at(goal)
                .filter(move |&sided| wanted.is_none_or(|wanted| wanted == sided))
        };
        let mut distances = Distances::new(&sides, columns, meter)?;
        if method == Method::Nearest {
            distances.measure(0, goals.iter().flat_map(arrivals), mode, &sides, meter)?;
        } else {
            for (column, goal) in goals.iter().enumerate() {
                distances.measure(column, arrivals(goal), mode, &sides, meter)?;
            }
        }
        meter.charge(size_of::<Self>() + 8 * goals.heap_bytes())?;
        Ok(Self {
            floor: floor.clone(),
            mode,
            goals: goals.clone(),
            goal_count,
            sides,
            distances,
            method,
            conflicts: OnceLock::new(),
        })
    }

    /// The floor that it covers.
    pub fn cells(&self) -> &CellSet<W> {
        &self.floor.cells
    }

    /// How many goals a lone box can get to from `cell`, with the player on the best side.
    pub fn goals_in_reach(&self, cell: Cell) -> usize {
        let count = |sided| {
            self.distances
                .row(sided)
                .iter()
                .filter(|&&far| far != NEVER)
                .count()
        };
        self.sides.all_at(cell).map(count).max().unwrap_or(0)
    }

    /// A row of a table for few boxes.
    #[inline(always)]
    pub(super) fn few(&self, sided: SidedCell) -> Row {
        self.distances.row_of(sided)
    }

    /// A box's way to the nearest goal, cut so that no sum of real distances can be taken for
    /// `NEVER`.
    #[inline]
    pub(super) fn nearest(&self, sided: SidedCell) -> i32 {
        match self.distances.row(sided)[0] {
            NEVER => NEVER,
            distance => distance.min(NEVER / 4 / self.goal_count as i32),
        }
    }

    /// Moves that the matching misses.
    #[inline]
    pub fn linear_conflicts(&self, boxes: &CellSet<W>) -> u32 {
        self.conflicts
            .get_or_init(|| Conflicts::new(self))
            .extra_moves(&self.floor, boxes)
    }
}
