//! The difficulty of curling levels. The formula is reasoned, and no data on people backs its
//! weights.

use super::rules::{CurlingPlay, CurlingRules, Landing};
use crate::grid::{Board, Direction};
use crate::model::{Measures, Rating, Score, Solution, log2_hundredths};
use crate::search::SearchStats;

/// Returns the difficulty of a curling level, given a replayed solution and the statistics of its
/// search. The formula is in docs/difficulty.md.
pub fn rate(board: &Board, rules: CurlingRules, solution: &Solution, stats: SearchStats) -> Rating {
    let mut play = CurlingPlay::new(board, rules);
    let mut allowed = 0u64;
    let mut losing = 0u64;
    for throw in solution.directions() {
        for landing in Direction::ALL.map(|direction| play.landing(direction)) {
            allowed += u64::from(!matches!(landing, Landing::Refused));
            losing += u64::from(matches!(landing, Landing::Lost));
        }
        play.throw(throw).expect("the solution has been replayed");
    }
    let losing_percent = 100 * losing / allowed.max(1);
    let detour = solution.moves().saturating_sub(stats.first_bound);
    let solutions = stats.optimal_solutions.unwrap_or(1).max(1);

    let choices = u64::from(solution.moves().saturating_sub(1));
    let base = choices * 6000 + log2_hundredths(detour) * 70;
    // Rare solutions are harder to find. A throw that plainly loses is ruled out at a glance, so it
    // is no real choice.
    let rarity_percent = 80 + 40 / u64::from(solutions);
    let points = base * rarity_percent / 100 * (200 - losing_percent) / 200;
    let measures = Measures {
        detour: Some(detour),
        optimal_solutions: stats.optimal_solutions,
        losing_percent: Some(losing_percent as u32),
        ..Measures::default()
    };
    Rating {
        score: Score::from_points(points),
        measures,
    }
}
