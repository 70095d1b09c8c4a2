//! Assigns a start cell to each box that a packing plan brings to a goal. A start cell supplies
//! only one box, so no more boxes can come through an entrance than stand behind it.

use crate::grid::{Cell, CellSet, Words};
use crate::push::tuning::work;
use crate::search::Meter;

/// A packing plan's need for one box, and the start cell that supplies it.
#[derive(Clone)]
struct Demand<W> {
    /// The start cells from which the box could come.
    sources: CellSet<W>,
    /// The start cell that is assigned at present.
    start: Cell,
}

/// A bipartite matching between the boxes that a packing plan needs and the cells on which boxes
/// start.
#[derive(Clone)]
pub(super) struct Supply<W> {
    demands: Vec<Demand<W>>,
    /// All cells on which boxes start.
    starts: CellSet<W>,
    /// The start cells that are not assigned yet.
    unused: CellSet<W>,
}

impl<W: Words> Supply<W> {
    pub fn new(starts: CellSet<W>) -> Self {
        Self {
            demands: Vec::new(),
            unused: starts.clone(),
            starts,
        }
    }

    /// Assigns one of the start cells in `sources` to one more box, reassigning other boxes if need
    /// be. Returns false, and changes nothing, if that is impossible.
    pub fn assign(&mut self, sources: CellSet<W>, meter: &mut Meter) -> bool {
        let found = self.free_one_of(&sources, &mut self.starts.clone(), meter);
        self.demands
            .extend(found.map(|start| Demand { sources, start }));
        found.is_some()
    }

    /// Takes a start cell in `sources` for a new box, and returns it. If none of them is unused, it
    /// frees one by reassigning other boxes. Returns `None`, with all assignments unchanged, if
    /// that is impossible.
    ///
    /// This is Kuhn's search for an augmenting path. `untried` holds the start cells that the
    /// search has not visited yet.
    fn free_one_of(
        &mut self,
        sources: &CellSet<W>,
        untried: &mut CellSet<W>,
        meter: &mut Meter,
    ) -> Option<Cell> {
        meter.count_work(work::DISTANCE * (16 + 2 * self.demands.len()));
        if let Some(start) = (sources & &self.unused).first() {
            self.unused.remove(start);
            return Some(start);
        }
        let taken = sources & &*untried;
        *untried -= sources;
        for index in 0..self.demands.len() {
            let start = self.demands[index].start;
            if taken.contains(start)
                && let Some(other) =
                    self.free_one_of(&self.demands[index].sources.clone(), untried, meter)
            {
                self.demands[index].start = other;
                return Some(start);
            }
        }
        None
    }

    /// Returns the heap memory that the assignments take, in bytes.
    pub fn bytes(&self) -> usize {
        self.demands.len() * (size_of::<Demand<W>>() + self.unused.heap_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{rng, with_meter};

    /// Returns true if each demand, given as a mask of its sources, can have a start cell of its
    /// own. This tests Hall's condition.
    fn can_all_be_served(demands: &[usize]) -> bool {
        (0..1usize << demands.len()).all(|some| {
            let chosen = (0..demands.len()).filter(|demand| some >> demand & 1 == 1);
            chosen
                .fold(0, |all, demand| all | demands[demand])
                .count_ones()
                >= some.count_ones()
        })
    }

    #[test]
    fn a_box_is_assigned_exactly_if_all_demands_can_be_served() {
        let set = |mask: usize| {
            CellSet::<[u64; 1]>::of(6, (0..6).filter(|bit| mask >> bit & 1 == 1).map(Cell::new))
        };
        for stream in 0..300 {
            let mut rng = rng(stream);
            let mut supply = Supply::new(set(63));
            let mut demands = Vec::new();
            for _ in 0..8 {
                let sources = rng.below(64) & rng.below(64);
                demands.push(sources);
                let is_assigned = with_meter(Default::default(), |meter| {
                    supply.assign(set(sources), meter)
                });
                assert_eq!(is_assigned, can_all_be_served(&demands), "{demands:?}");
                if !is_assigned {
                    demands.pop();
                }
            }
        }
    }
}
