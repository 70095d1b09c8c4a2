//! The chance that the naive player wins, from the graph of its choices.
//!
//! A position's chance is the sum over its choices of their share times their target's chance.
//! Moves can lead in circles, so that is a linear system, which Gauss-Seidel sweeps solve.

use super::NaiveGame;
use super::graph::ChoiceGraph;
use crate::search::{Meter, Stop, Work};

/// Sweeping ends once a sweep raises the chance at the start by less than this share of it.
const TOLERANCE: f64 = 1e-3;
/// The most work that all sweeps over one graph may take.
const SWEEPING_WORK: Work = Work::nodes(15_000);
/// The work of one arc in one sweep.
const WORK_PER_ARC: Work = Work::ticks(2);

/// An arc of the graph that has a target, in the form that sweeps read fastest.
#[derive(Clone, Copy)]
struct Link {
    source: u32,
    target: u32,
    share: f32,
    /// 0 for the first link of its source, where a new sum begins, and otherwise 1.
    carry: f32,
}

/// Returns the chance of winning from the start, if every move out of the graph loses.
pub(super) fn of_winning<G: NaiveGame>(
    graph: &ChoiceGraph<G>,
    meter: &mut Meter,
) -> Result<f64, Stop> {
    let links = links(graph, meter)?;
    let is_closed = links.len() == graph.arcs.len();
    let mut chances = Vec::new();
    meter.reserve(&mut chances, graph.vertices.len())?;
    chances.extend((graph.vertices.iter()).map(|vertex| f64::from(vertex.bound == 0)));

    let until = meter.work() + SWEEPING_WORK;
    loop {
        let before = chances[0];
        sweep(&links, &mut chances);
        meter.spend(WORK_PER_ARC * links.len())?;
        // A player who can never lose wins in the end, but sweeps would only creep toward that.
        if is_closed && chances.iter().all(|&chance| chance > 0.0) {
            return Ok(1.0);
        } else if chances[0] - before <= TOLERANCE * chances[0] || meter.work() >= until {
            return Ok(chances[0].min(1.0));
        }
    }
}

/// Returns the arcs that have a target, those of the latest position first. In this order, one sweep
/// carries a win all the way back to the start.
fn links<G: NaiveGame>(graph: &ChoiceGraph<G>, meter: &mut Meter) -> Result<Vec<Link>, Stop> {
    let mut links = Vec::new();
    meter.reserve(&mut links, graph.arcs.len())?;
    for (source, vertex) in graph.vertices.iter().enumerate().rev() {
        let mut carry = 0.0;
        for arc in &graph.arcs[vertex.arcs()] {
            if let Some(target) = arc.target {
                links.push(Link {
                    source: source as u32,
                    target,
                    share: arc.share,
                    carry,
                });
                carry = 1.0;
            }
        }
    }
    Ok(links)
}

/// Works out each position's chance anew from those of its targets.
///
/// One flat loop does it, since an inner loop over a position's few links would end with a
/// mispredicted branch. A partial sum is stored too, but no link reads it: no move leads from a
/// position to itself.
fn sweep(links: &[Link], chances: &mut [f64]) {
    let mut sum = 0.0;
    for link in links {
        sum = sum * f64::from(link.carry) + f64::from(link.share) * chances[link.target as usize];
        chances[link.source as usize] = sum;
    }
}
