//! Which start each box of a packing plan can come from. A start supplies one box, so no more can
//! come through an entrance than stand behind it.

use crate::grid::{Cell, CellSet, Words};
use crate::push::tuning::work;
use crate::search::Meter;

/// A box that the plan brings from a start.
#[derive(Clone)]
struct Order<W> {
    sources: CellSet<W>,
    start: Cell,
}

/// A matching of orders to starts.
#[derive(Clone)]
pub(super) struct Supply<W> {
    orders: Vec<Order<W>>,
    starts: CellSet<W>,
    unused: CellSet<W>,
}

impl<W: Words> Supply<W> {
    pub fn new(starts: CellSet<W>) -> Self {
        Self {
            orders: Vec::new(),
            unused: starts.clone(),
            starts,
        }
    }

    /// Finds a start for one more box, if need be by moving others to new ones. Says whether it
    /// could.
    pub fn order(&mut self, sources: CellSet<W>, meter: &mut Meter) -> bool {
        let found = self.free_one_of(&sources, &mut self.starts.clone(), meter);
        self.orders
            .extend(found.map(|start| Order { sources, start }));
        found.is_some()
    }

    /// Kuhn's search for an augmenting path.
    fn free_one_of(
        &mut self,
        sources: &CellSet<W>,
        untried: &mut CellSet<W>,
        meter: &mut Meter,
    ) -> Option<Cell> {
        meter.note(work::DISTANCE * (16 + 2 * self.orders.len()));
        if let Some(start) = (sources & &self.unused).first() {
            self.unused.remove(start);
            return Some(start);
        }
        let taken = sources & &*untried;
        *untried -= sources;
        for index in 0..self.orders.len() {
            let start = self.orders[index].start;
            if taken.contains(start)
                && let Some(other) =
                    self.free_one_of(&self.orders[index].sources.clone(), untried, meter)
            {
                self.orders[index].start = other;
                return Some(start);
            }
        }
        None
    }

    pub fn bytes(&self) -> usize {
        self.orders.len() * (size_of::<Order<W>>() + self.unused.heap_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{rng, with_meter};

    /// Hall's condition, with each order's sources as a mask.
    fn can_all_be_served(orders: &[usize]) -> bool {
        (0..1usize << orders.len()).all(|some| {
            let chosen = (0..orders.len()).filter(|order| some >> order & 1 == 1);
            chosen
                .fold(0, |all, order| all | orders[order])
                .count_ones()
                >= some.count_ones()
        })
    }

    #[test]
    fn an_order_is_taken_exactly_if_all_can_be_served() {
        let set = |mask: usize| {
            CellSet::<[u64; 1]>::of(6, (0..6).filter(|bit| mask >> bit & 1 == 1).map(Cell::new))
        };
        for stream in 0..300 {
            let mut rng = rng(stream);
            let mut supply = Supply::new(set(63));
            let mut orders = Vec::new();
            for _ in 0..8 {
                let sources = rng.below(64) & rng.below(64);
                orders.push(sources);
                let is_taken = with_meter(Default::default(), |meter| {
                    supply.order(set(sources), meter)
                });
                assert_eq!(is_taken, can_all_be_served(&orders), "{orders:?}");
                if !is_taken {
                    orders.pop();
                }
            }
        }
    }
}
