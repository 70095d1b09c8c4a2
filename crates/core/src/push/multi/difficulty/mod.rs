//! The difficulty of push levels, with one box or many. docs/difficulty.md has the model.
//!
//! A proven level's score depends on its board alone. It comes from a survey of the naive player's
//! choices or, if the level is too large for that, from an estimate along the solution of a search
//! that is the same under every objective. An open level is estimated along its own best solution.

/// Returns `$type::<W>::$function` for the storage `W` of cell sets that fits a canonical level.
///
/// Fewer sizes than the engine has keep the build short. Rating is seldom the slow part of a level
/// that is larger than two words.
macro_rules! sized_for {
    ($canonical:expr, $type:ident::$function:ident) => {
        match $canonical.oriented.board.cells.len() {
            ..=64 => $type::<[u64; 1]>::$function,
            65..=128 => $type::<[u64; 2]>::$function,
            129..=448 => $type::<[u64; 7]>::$function,
            _ => $type::<Box<[u64]>>::$function,
        }
    };
}

mod choices;
mod estimate;
mod forgiveness;
mod measures;
mod pitfalls;
mod positions;
mod reference_search;
#[cfg(test)]
mod tests;

use self::choices::Chooser;
use self::estimate::Estimate;
pub(crate) use self::pitfalls::pitfalls;
use self::positions::NaivePushes;
use self::reference_search::ReferenceSearch;
use super::position::{Push, Start};
use super::room::{FloorPlan, Room};
use crate::grid::{Board, Cell, Direction, Oriented, Words, tile};
use crate::model::{Finality, Measures, Rating, Solution, SolutionLength, Surprisal};
use crate::naive_player::{ESTIMATE_WORK, Extent, SearchRecord, Survey, survey};
use crate::push::Objective;
use crate::push::canonical::Canonical;
use crate::push::tuning::SCHEDULE;
use crate::push::tuning::difficulty::MIN_POSITIONS;
use crate::search::{Meter, Stop};

/// Returns the rating of a push level, whose `search` under `objective` has found this replayed
/// `solution`. Fails if it is cancelled, or is refused the memory for the level's distances.
pub fn rate(
    board: &Board,
    objective: Objective,
    solution: &Solution,
    search: SearchRecord,
    meter: &mut Meter,
) -> Result<Rating, Stop> {
    let level = RatedLevel {
        canonical: Canonical::new(board),
        objective,
        solution,
        search,
    };
    let rate_at_size = sized_for!(level.canonical, Rater::rate);
    let mut rating = rate_at_size(&level, meter)?;
    let (box_changes, walking) = measures::changes_and_walking(board, solution);
    rating.measures.box_changes = Some(box_changes);
    rating.measures.walking = Some(walking);
    Ok(rating)
}

/// Returns the room of a solvable level as the naive player sees it, and the level's start.
fn room_and_start<W: Words>(
    oriented: &Oriented,
    meter: &mut Meter,
) -> Result<(Room<W>, Start<W>), Stop> {
    let plan = FloorPlan::of(&oriented.board);
    let start = plan.start(&oriented.board, oriented.marked);
    let start = start.expect("the level has a solution");
    Ok((Room::at_a_glance(plan, meter)?, start))
}

/// A level that is to be rated, with what its own search has found.
struct RatedLevel<'a> {
    canonical: Canonical,
    objective: Objective,
    solution: &'a Solution,
    search: SearchRecord,
}

/// Rates one level, with cell sets that are stored in `W`.
struct Rater<'a, W> {
    level: &'a RatedLevel<'a>,
    room: &'a Room<W>,
    start: Start<W>,
    /// The matching bound at the start.
    first_bound: u32,
}

impl<W: Words> Rater<'_, W> {
    /// Returns the level's rating. The measures `box_changes` and `walking` are left for the caller
    /// to fill in.
    fn rate(level: &RatedLevel, meter: &mut Meter) -> Result<Rating, Stop> {
        // The end of a run must not cost a level that is still open its estimate.
        meter.begin_turn(ESTIMATE_WORK);
        let (room, start) = room_and_start::<W>(&level.canonical.oriented, meter)?;
        let room = &room;
        let rater = Rater {
            level,
            room,
            first_bound: Chooser::new(room).bound(&start.boxes, meter),
            start,
        };
        let mut rating = if level.search.is_proven {
            rater.rate_proven(meter)?
        } else {
            rater.rate_open(meter)?
        };
        if meter.had_memory_shortage() {
            rating = rating.as_estimate();
        }
        let pushes = level.solution.pushes().unwrap_or(0);
        rating.measures.detour = Some(pushes.saturating_sub(rater.first_bound));
        Ok(rating)
    }

    /// Rates a level whose solution is proven optimal. The rating normally depends on the board
    /// alone, not on that solution. If the level is too large to survey and a fixed reference
    /// search does not solve it, the proven solution is used after all, and the rating is marked as
    /// an estimate.
    fn rate_proven(&self, meter: &mut Meter) -> Result<Rating, Stop> {
        let mut search = self.reference_search();
        let effort = search.effort(meter)?;
        // The survey keeps more positions than the first stage, in less work.
        let is_small = effort.is_none_or(|it| u64::from(it) < SCHEDULE.first_stage.as_nodes());
        if is_small && let Some(survey) = self.survey(meter)? {
            let length = SolutionLength {
                moves: survey.optimum,
                lines: survey.lines,
            };
            let mut rating = rating(survey.surprisal, length, effort);
            rating.measures.optimal_solutions = survey.optimal_solutions;
            return Ok(rating);
        }
        let reference = search.solution(meter)?;
        let pushes = match &reference {
            Some(moves) => self.pushes_among(moves, search.player),
            None => self.own_pushes(),
        };
        let estimate = Estimate::along(self.room, &self.start, &pushes, meter)?;
        Ok(Rating {
            finality: reference.map_or(Finality::LastingEstimate, |_| Finality::Final),
            ..rating(estimate.surprisal, estimate.length, effort)
        })
    }

    /// Returns an estimated rating for a level whose best solution is not proven optimal, from the
    /// choices along that solution.
    fn rate_open(&self, meter: &mut Meter) -> Result<Rating, Stop> {
        let estimate = Estimate::along(self.room, &self.start, &self.own_pushes(), meter)?;
        let first_stage = SCHEDULE.first_stage.as_nodes();
        // Scouting may come before the end of that stage, and its last round may be a long one.
        let surely_past = (SCHEDULE.first_stage + SCHEDULE.scouting) * 2;
        let is_past_the_first_stage = self.level.search.nodes >= surely_past.as_nodes();
        let effort = if self.level.canonical.boxes == 1 {
            Some(0)
        } else if self.level.search.nodes < first_stage {
            // Measuring the effort could take longer than the level was allowed.
            None
        } else if self.level.objective == Objective::Pushes && is_past_the_first_stage {
            // A first stage that had finished would have proved the level.
            Some(first_stage as u32)
        } else {
            self.reference_search().effort(meter).unwrap_or(None)
        };
        Ok(rating(estimate.surprisal, estimate.length, effort).as_estimate())
    }

    fn reference_search(&self) -> ReferenceSearch<'_> {
        let Canonical {
            oriented, boxes, ..
        } = &self.level.canonical;
        // Where in its area the player starts is no part of the puzzle.
        let player = oriented.board.find(tile::PLAYER);
        ReferenceSearch::new(&oriented.board, player.unwrap_or(oriented.marked), *boxes)
    }

    /// Explores the positions that the naive player (the random player behind ratings) may reach,
    /// and returns the survey of its chance of winning. Returns `None` if the level is too large
    /// for that, or if memory runs out, which is recorded in `meter`.
    fn survey(&self, meter: &mut Meter) -> Result<Option<Survey>, Stop> {
        let extent = Extent {
            first_bound: self.first_bound,
            min_positions: MIN_POSITIONS,
            max_moves: None,
        };
        let game = NaivePushes::new(self.room, &self.start, meter);
        match game.and_then(|game| survey(game, extent, meter)) {
            Err(Stop::Memory) => {
                meter.note_memory_shortage();
                Ok(None)
            }
            surveyed => surveyed,
        }
    }

    /// Returns the pushes of the level's own solution on its canonical board.
    fn own_pushes(&self) -> Vec<Push> {
        let mut moves = Vec::from_iter(self.level.solution.directions());
        self.level.canonical.oriented.turn(&mut moves);
        self.pushes_among(&moves, self.start.player)
    }

    /// Plays `moves` from the level's starting boxes with the player on `player`, and returns the
    /// pushes that they make.
    fn pushes_among(&self, moves: &[Direction], player: Cell) -> Vec<Push> {
        let boxes = self.start.boxes.clone();
        self.room.without_walks(&Start { boxes, player }, moves)
    }
}

/// Returns a rating that is marked as final, not as an estimate. `surprisal` measures how unlikely
/// a naive player is to win, and `effort` is how many positions a fixed, cheap search looked at, if
/// that is known.
fn rating(surprisal: Surprisal, length: SolutionLength, effort: Option<u32>) -> Rating {
    let measures = Measures {
        effort,
        box_lines: Some(length.lines),
        ..Measures::default()
    };
    Rating::new(surprisal, length, measures)
}
