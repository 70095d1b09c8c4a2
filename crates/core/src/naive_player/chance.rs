//! The chance that the naive player wins, from the graph of its choices.
//!
//! A position's chance is the sum over its choices of their share times their target's chance.
//! Moves can lead in circles, so that is a linear system, which Gauss-Seidel sweeps solve.
//!
//! The graph does not show where a move out of it leads. Where moves can be undone, counting each as
//! a loss would make an open room look hard. So the player is taken to come back from such a move as
//! often as the moves within the graph keep a win in reach.

use std::hint::select_unpredictable;

use super::graph::{ChoiceArc, ChoiceGraph};
use super::{NaiveGame, PositionIndex};
use crate::search::{Meter, Stop, Work};

/// Sweeping ends once a sweep raises the chance at the start by less than this share of it.
const TOLERANCE: f64 = 4e-3;
/// Under a limit of moves, further moves are left out once none adds this share of the chance.
const GAIN_TOLERANCE: f64 = 1e-5;
/// The most work that all sweeps over one graph may take.
const SWEEPING_WORK: Work = Work::nodes(15_000);
/// The work of one arc in one sweep.
const WORK_PER_ARC: Work = Work::ticks(2);

/// An arc between two positions that can be won, in the form that sweeps read fastest.
#[derive(Clone, Copy)]
struct Link {
    source: PositionIndex,
    target: PositionIndex,
    share: f32,
    /// Whether this is the first link of its source, where a new sum begins.
    is_first: bool,
}

/// Returns the chance of winning from the start, within `max_moves` if the rules limit them.
pub(super) fn of_winning<G: NaiveGame>(
    graph: &ChoiceGraph<G>,
    max_moves: Option<u32>,
    meter: &mut Meter,
) -> Result<f64, Stop> {
    let links = links(graph, meter)?;
    // A player who can never lose wins in the end, but sweeps would only creep toward that.
    if links.len() == graph.arcs.len() && max_moves.is_none() {
        return Ok(1.0);
    }
    let mut chances = Vec::new();
    meter.reserve(&mut chances, graph.vertices.len())?;
    chances.extend((graph.vertices.iter()).map(|vertex| f64::from(vertex.bound == 0)));

    match max_moves {
        Some(max_moves) => within(max_moves, &links, chances, meter),
        None => in_the_end(&links, chances, meter),
    }
}

/// Returns the chance of winning from the start in any number of moves. `chances` is 1 for each won
/// position, and otherwise 0.
fn in_the_end(links: &[Link], mut chances: Vec<f64>, meter: &mut Meter) -> Result<f64, Stop> {
    let until = meter.work() + SWEEPING_WORK;
    loop {
        let before = chances[0];
        sweep(links, &mut chances);
        meter.spend(WORK_PER_ARC * links.len())?;
        if chances[0] - before <= TOLERANCE * chances[0] || meter.work() >= until {
            return Ok(chances[0].min(1.0));
        }
    }
}

/// Returns the chance of winning from the start within `max_moves`. `gains` is 1 for each won
/// position, and otherwise 0. Each round allows one more move.
fn within(
    max_moves: u32,
    links: &[Link],
    mut gains: Vec<f64>,
    meter: &mut Meter,
) -> Result<f64, Stop> {
    let until = meter.work() + SWEEPING_WORK;
    let mut chance = 0.0;
    let mut next_gains = meter.filled_vec(0.0, gains.len())?;
    for _ in 0..max_moves {
        // A position's gain is its chance of winning in exactly as many moves as there were rounds.
        next_gains.fill(0.0);
        for link in links {
            next_gains[link.source as usize] += f64::from(link.share) * gains[link.target as usize];
        }
        std::mem::swap(&mut gains, &mut next_gains);
        chance += gains[0];
        meter.spend(WORK_PER_ARC * (links.len() + gains.len()))?;
        let is_settled = gains.iter().all(|&gain| gain <= GAIN_TOLERANCE * chance);
        if is_settled || meter.work() >= until {
            break;
        }
    }
    Ok(chance.min(1.0))
}

/// Returns the arcs that lead to a position which can be won. Most positions cannot, and their chance
/// stays 0 without any sweeping.
///
/// The arcs of the positions nearest a win come first, so that one sweep carries a win all the way
/// back to the start.
fn links<G: NaiveGame>(graph: &ChoiceGraph<G>, meter: &mut Meter) -> Result<Vec<Link>, Stop> {
    let (winnable, is_winnable) = winnable_positions(graph, meter)?;
    let arcs_of = |source: PositionIndex| &graph.arcs[graph.vertices[source as usize].arcs()];
    let mut comeback = 0.0;
    if G::CAN_UNDO_MOVES {
        let arcs = winnable.iter().flat_map(|&source| arcs_of(source));
        comeback = share_of_winnable(arcs, &is_winnable);
    }
    let mut links = Vec::new();
    for source in winnable {
        let arcs = arcs_of(source);
        meter.reserve(&mut links, arcs.len())?;
        // A player who comes back chooses again, which raises the shares of the other moves.
        let ending = |arc: &ChoiceArc<_>| arc.share * arc.target().map_or(1.0 - comeback, |_| 1.0);
        let scale = 1.0 / arcs.iter().map(ending).sum::<f32>();
        let mut is_first = true;
        for arc in arcs {
            if let Some(target) = arc.target().filter(|&it| is_winnable[it as usize]) {
                let share = arc.share * scale;
                links.push(Link {
                    source,
                    target,
                    share,
                    is_first,
                });
                is_first = false;
            }
        }
    }
    Ok(links)
}

/// Returns the share of those `arcs` that stay in the graph whose target can be won. It is always
/// below 1.
fn share_of_winnable<'a, M: 'a>(
    arcs: impl Iterator<Item = &'a ChoiceArc<M>>,
    is_winnable: &[bool],
) -> f32 {
    let (mut inside, mut winnable) = (1, 0);
    for arc in arcs {
        let target = arc.target().and_then(|it| is_winnable.get(it as usize));
        inside += u32::from(target.is_some());
        winnable += u32::from(target == Some(&true));
    }
    winnable as f32 / inside as f32
}

/// Returns the positions from which arcs lead to a win, the nearest first, and for each position
/// whether it is among them.
fn winnable_positions<G: NaiveGame>(
    graph: &ChoiceGraph<G>,
    meter: &mut Meter,
) -> Result<(Vec<PositionIndex>, Vec<bool>), Stop> {
    const END: u32 = u32::MAX;
    let ChoiceGraph { vertices, arcs, .. } = graph;
    // The arcs into each position form a linked list. Those that leave the graph share a last one.
    let mut latest_into = meter.filled_vec(END, vertices.len() + 1)?;
    let mut earlier = Vec::new();
    meter.reserve(&mut earlier, arcs.len())?;
    earlier.extend((0..).zip(arcs).map(|(index, arc)| {
        let list = arc
            .target()
            .map_or(vertices.len(), |target| target as usize);
        std::mem::replace(&mut latest_into[list], index)
    }));

    let mut is_winnable = Vec::from_iter(vertices.iter().map(|vertex| vertex.bound == 0));
    let mut winnable = Vec::new();
    meter.reserve(&mut winnable, vertices.len())?;
    winnable.extend((0..vertices.len() as u32).filter(|&index| is_winnable[index as usize]));
    let mut next = 0;
    while let Some(&target) = winnable.get(next) {
        next += 1;
        let mut arc = latest_into[target as usize];
        while arc != END {
            let source = arcs[arc as usize].source;
            if !std::mem::replace(&mut is_winnable[source as usize], true) {
                winnable.push(source);
            }
            arc = earlier[arc as usize];
        }
    }
    Ok((winnable, is_winnable))
}

/// Works out each position's chance anew from those of its targets.
///
/// One flat loop does it, since an inner loop over a position's few links would end with a
/// mispredicted branch. A partial sum is stored too, but no link reads it: no move leads from a
/// position to itself.
fn sweep(links: &[Link], chances: &mut [f64]) {
    let mut sum = 0.0f64;
    for link in links {
        let term = f64::from(link.share) * chances[link.target as usize];
        sum = select_unpredictable(link.is_first, term, sum + term);
        chances[link.source as usize] = sum;
    }
}
