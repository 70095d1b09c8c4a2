//! The naive player, whose chance of winning a level is the base of its difficulty.
//!
//! The player never makes a move that is lost at a glance. Among the others, it picks at random,
//! and prefers those that lower the game's lower bound on the moves left. A *move* here is a push
//! or a throw. Each game lists the choices, and this module works out where they lead.

mod chance;
mod graph;
pub(crate) mod pitfalls;
mod shortest;

use self::graph::ChoiceGraph;
use crate::model::{Surprisal, log2};
use crate::search::{Meter, Stop, Work};

/// The work after which no more positions are added to the graph of the naive player's choices. It
/// is enough for about 70,000 positions of a small level.
const GRAPH_WORK: Work = Work::nodes(30_000);
/// The work allowed for estimating a level's difficulty from the positions along one solution,
/// which is done when the full graph of positions cannot be used.
pub(crate) const ESTIMATE_WORK: Work = Work::nodes(16_000);

/// What a level's own search has shown, which decides how the level is rated.
#[derive(Clone, Copy, Default)]
pub(crate) struct SearchRecord {
    /// Whether the solution is proven optimal.
    pub is_proven: bool,
    /// The nodes that the search took.
    pub nodes: u64,
}

/// The index of a position of a [`NaiveGame`]. The start is 0, and the others are numbered in the
/// order in which they were added.
pub(crate) type PositionIndex = u32;

/// A move that the naive player considers.
#[derive(Clone, Copy)]
pub(crate) struct Choice<M> {
    pub play: M,
    /// The game's lower bound on the moves that are left after this one. It is 0 only for a win.
    pub bound: u32,
}

impl<M> Choice<M> {
    /// Returns the relative chance that the player picks this move, in a position whose lower bound
    /// on the moves left is `before`. It is 1 if the move lowers the bound by one, and is
    /// multiplied by exp(-0.5) for each unit by which the new bound is higher than that.
    #[inline]
    pub fn weight(&self, before: u32) -> f32 {
        /// Powers of exp(-0.5), multiplied out so that they are the same on every machine.
        const WEIGHTS: [f32; 64] = {
            let mut weights = [1.0; _];
            let mut setback = 1;
            while setback < weights.len() {
                weights[setback] = weights[setback - 1] * 0.606_530_7;
                setback += 1;
            }
            weights
        };
        let setback = (self.bound + 1).saturating_sub(before) as usize;
        WEIGHTS[setback.min(WEIGHTS.len() - 1)]
    }
}

/// A level of some game, with a table of the positions met so far, as seen by the naive player: a
/// simulated player who moves at random, and whose chance of winning measures difficulty.
///
/// A move must never reduce the game's lower bound on the moves left by more than one.
pub(crate) trait NaiveGame {
    /// A push or a throw.
    type Move: Copy;
    /// Whether a move that leads away from the goal can often be taken back.
    const CAN_UNDO_MOVES: bool;

    /// Appends the choices in `position` to `choices`.
    fn list_choices(
        &mut self,
        position: PositionIndex,
        choices: &mut Vec<Choice<Self::Move>>,
        meter: &mut Meter,
    );

    /// Returns the position after `play` in position `from`, or `None` if it has not been added. A
    /// game whose moves cannot lead in a circle may always return `None`.
    fn find(
        &self,
        from: PositionIndex,
        play: Self::Move,
        meter: &mut Meter,
    ) -> Option<PositionIndex>;

    /// Adds the position after `play` in position `from`, which the table must lack.
    fn add(&mut self, from: PositionIndex, play: Self::Move, meter: &mut Meter)
    -> Result<(), Stop>;

    /// Returns true if `next` pushes the same box in the same direction as `previous`, so that both
    /// belong to one straight line of pushes. It is always false for throws.
    fn continues_line(&self, previous: Self::Move, next: Self::Move) -> bool;
}

/// The settings that decide which positions of a level are examined to rate it.
///
/// The *length* of a position is the fewest moves that lead to it, plus a lower bound on the moves
/// left from it. All positions up to some length are examined.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    /// The bound at the start, which is the least length.
    pub first_bound: u32,
    /// Past the optimum, the length grows until there are this many positions.
    pub min_positions: usize,
    /// The most moves that the rules allow a solution, or `None` for no limit.
    pub max_moves: Option<u32>,
}

/// The measurements taken from the graph of a level's positions: how unlikely the naive player is
/// to win, and the length and number of the optimal solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Survey {
    pub surprisal: Surprisal,
    /// The fewest moves that solve the level.
    pub optimum: u32,
    /// How many different sequences of that many moves solve it, or `None` if they are more
    /// than an `i64` holds.
    pub optimal_solutions: Option<u64>,
    /// The fewest lines that any of those sequences has.
    pub lines: u32,
}

/// Builds the graph of the positions of `game` within `extent`, and measures the naive player's
/// chance of winning and the optimal solutions on it.
///
/// Returns `None` if a fixed amount of work does not cover all optimal solutions, or if the chance
/// of winning is too small for a float.
pub(crate) fn survey<G: NaiveGame>(
    game: G,
    extent: Extent,
    meter: &mut Meter,
) -> Result<Option<Survey>, Stop> {
    meter.with_scratch_memory(|meter| {
        let until = meter.work() + GRAPH_WORK;
        let Some(graph) = ChoiceGraph::build(game, extent, until, meter)? else {
            return Ok(None);
        };
        let chance = chance::of_winning(&graph, extent.max_moves, meter)?;
        let shortest = shortest::solutions(&graph, meter)?;
        Ok(chance.is_normal().then(|| Survey {
            surprisal: Surprisal::from_bits(-log2(chance)),
            optimum: graph.optimum,
            optimal_solutions: Some(shortest.count).filter(|&count| count <= i64::MAX as u64),
            lines: shortest.lines,
        }))
    })
}
