//! Counts the optimal solutions in a graph of choices, and finds the fewest lines among them.

use std::cmp::Reverse;

use super::NaiveGame;
use super::graph::ChoiceGraph;
use crate::search::{Meter, Stop};

/// The optimal solutions that go on from one position, or that begin with one move.
#[derive(Clone, Copy)]
pub(super) struct Solutions {
    /// How many there are, saturating at `u64::MAX`.
    pub count: u64,
    /// The fewest lines that any of them has, or `u32::MAX` if there is none.
    pub lines: u32,
}

impl Solutions {
    const NONE: Self = Self {
        count: 0,
        lines: u32::MAX,
    };
    /// The one solution of a position that is already won.
    const EMPTY: Self = Self { count: 1, lines: 0 };
}

/// Returns the optimal solutions of the graph's start.
pub(super) fn solutions<G: NaiveGame>(
    graph: &ChoiceGraph<G>,
    meter: &mut Meter,
) -> Result<Solutions, Stop> {
    let ChoiceGraph { vertices, arcs, .. } = graph;
    // Vertices are in order of length, so those that an optimal solution can pass come first.
    let candidates = vertices.partition_point(|it| it.depth + it.bound <= graph.optimum);
    let mut deepest_first = Vec::new();
    meter.reserve(&mut deepest_first, candidates)?;
    deepest_first.extend((0..candidates).map(|index| (Reverse(vertices[index].depth), index)));
    deepest_first.sort_unstable_by_key(|&(depth, _)| depth);

    let mut from_vertex = meter.filled_vec(Solutions::NONE, candidates)?;
    // For each arc, the fewest lines of an optimal solution that begins with it.
    let mut lines_by_arc = meter.filled_vec(u32::MAX, vertices[candidates - 1].arcs().end)?;
    for (Reverse(depth), index) in deepest_first {
        if vertices[index].bound == 0 {
            from_vertex[index] = Solutions::EMPTY;
        }
        for arc in vertices[index].arcs() {
            let target = arcs[arc].target().map(|target| target as usize);
            let leads_on = |&target: &usize| {
                let has_solutions = from_vertex.get(target).is_some_and(|it| it.count > 0);
                has_solutions && vertices[target].depth == depth + 1
            };
            let Some(target) = target.filter(leads_on) else {
                continue;
            };
            let onward = from_vertex[target];
            let goes_straight_on =
                |&next: &usize| graph.game.continues_line(arcs[arc].play, arcs[next].play);
            let straight_on = vertices[target].arcs().find(goes_straight_on);
            let lines_straight_on = straight_on.map_or(u32::MAX, |next| lines_by_arc[next]);
            lines_by_arc[arc] = lines_straight_on.min(onward.lines + 1);

            let here = &mut from_vertex[index];
            here.count = here.count.saturating_add(onward.count);
            here.lines = here.lines.min(lines_by_arc[arc]);
        }
    }
    Ok(from_vertex[0])
}
