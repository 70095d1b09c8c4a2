//! The chance that the naive player wins, from the graph of its choices.
//!
//! A position's chance is the sum over its choices of their share times their target's chance.
//! Moves can lead in circles, so that is a linear system, which Gauss-Seidel sweeps solve.
//!
//! The graph does not show where a move out of it leads. Where moves can be undone, counting each
//! as a loss would make an open room look hard. So the player is taken to come back from such a
//! move as often as the moves within the graph keep a win in reach.

use std::hint::select_unpredictable;

use super::graph::{ChoiceArc, ChoiceGraph};
use super::{NaiveGame, PositionIndex};
use crate::search::{Meter, Stop, Work};

/// The chance of winning is refined by sweeps (passes over the graph's arcs). They end once a sweep
/// raises the start position's chance by at most this fraction of that chance.
const TOLERANCE: f64 = 4e-3;
/// When the rules limit the moves, the chance of winning is summed one move at a time. The sum ends
/// early once no position's chance of winning in exactly that many moves exceeds this fraction of
/// the sum so far.
const GAIN_TOLERANCE: f64 = 1e-5;
/// The most work that may go into computing the chance of winning from one graph, which takes
/// repeated sweeps (passes over its arcs).
const SWEEPING_WORK: Work = Work::nodes(15_000);
/// The work of visiting one arc once while computing the chance of winning.
const WORK_PER_ARC: Work = Work::ticks(2);

/// A move between two positions from which a win is possible, with the chance that the player makes
/// it. It is a compact copy of an arc of the graph, for the loops that compute the chance of
/// winning.
#[derive(Clone, Copy)]
struct Link {
    source: PositionIndex,
    target: PositionIndex,
    share: f32,
    /// Whether this is the first link of its source, where a new sum begins.
    is_first: bool,
}

/// Returns the chance that the naive player, who picks among the moves of `graph` at random, wins
/// from the start. If `max_moves` is given, only wins within that many moves count.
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

/// Returns the chance of winning from the start in any number of moves, approximated from below by
/// repeated passes over `links`. `chances` must hold 1 for each won position, and 0 for every
/// other.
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

/// Returns the chance of winning from the start in at most `max_moves` moves. `gains` must hold 1
/// for each won position, and 0 for every other. The result is a little low if further moves add
/// almost nothing, or take too much work, and so are left out.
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

/// Returns a link for each arc that leads to a position from which a win is possible. The other
/// positions are the majority, and need no links since their chance of winning stays 0.
///
/// The links are grouped by source, and the sources nearest a win come first, so that one pass over
/// them carries a win all the way back to the start.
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

/// Returns the fraction of `arcs` that lead to a winnable position, among those whose target is in
/// the graph. One is added to the denominator, so the result is always below 1.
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

/// Returns the positions from which the graph has a path to a win, sorted by the length of that
/// path, so that the won positions come first. The second vector says for every position whether it
/// is in the first.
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

/// Updates `chances` in one pass over `links`. Each position's chance of winning becomes the sum,
/// over its moves, of the chance of making the move times the chance of winning after it.
///
/// One flat loop does it, since an inner loop over a position's few links would end with a
/// mispredicted branch. The loop also stores a position's partial sums in `chances`. No link reads
/// those, because no move leads from a position to itself.
fn sweep(links: &[Link], chances: &mut [f64]) {
    let mut sum = 0.0f64;
    for link in links {
        let term = f64::from(link.share) * chances[link.target as usize];
        sum = select_unpredictable(link.is_first, term, sum + term);
        chances[link.source as usize] = sum;
    }
}
