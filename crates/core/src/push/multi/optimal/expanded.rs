//! The positions that a search over single pushes has expanded, and the way to each.
//!
//! Positions are hashed by their boxes alone, so a position is recognised without a flood fill.

use super::symmetry::Images;
use crate::grid::{Cell, CellSet, Direction, Words};
use crate::push::multi::position::{Position, Push};
use crate::push::multi::room::Room;
use crate::push::multi::symmetry::Symmetry;
use crate::push::multi::table::{Id, PositionTable, TableEntry};
use crate::push::multi::tree::{Node, Tree};
use crate::search::{Meter, Stop};

/// A path from a first position, given by its last push and the expanded position that the push is
/// made from.
#[derive(Clone, Copy)]
pub(super) struct PushRoute {
    /// The position before the last push, or `Id::NONE` if the route has no pushes.
    pub parent: Id,
    /// The last push or pull. In a route with no pushes, its cell is the player's.
    pub push: Push,
    /// The number of pushes or pulls in the whole route.
    pub pushes: u32,
}

impl PushRoute {
    /// Returns the route with no pushes, which leads to a first position with the player on this
    /// cell.
    pub fn start(player: Cell) -> Self {
        Self {
            parent: Id::NONE,
            push: Push::new(player, Direction::Up),
            pushes: 0,
        }
    }

    /// Returns this route extended by `push`. `id` is the position that this route leads to.
    #[inline(always)]
    pub fn then(self, id: Id, push: Push) -> Self {
        Self {
            parent: id,
            push,
            pushes: self.pushes + 1,
        }
    }
}

/// What is kept of an expanded position beside its boxes: the player's area, and the route that led
/// there.
struct ExpandedPosition<W> {
    reach: CellSet<W>,
    route: PushRoute,
}

/// The closed list of a search over single pushes: every position that it has expanded, with the
/// route to it.
pub(super) struct Expanded<W>(PositionTable<W, ExpandedPosition<W>>);

impl<W: Words> Expanded<W> {
    pub fn new() -> Self {
        Self(PositionTable::default())
    }

    /// Returns the boxes and the player's cell at the end of `route`. `first_boxes` are the boxes
    /// that the search began with.
    #[inline(always)]
    pub fn play(
        &self,
        room: &Room<W>,
        first_boxes: &CellSet<W>,
        route: PushRoute,
    ) -> (CellSet<W>, Cell) {
        match route.parent {
            Id::NONE => (first_boxes.clone(), route.push.from()),
            parent => room.after(&self.0[parent].boxes, route.push),
        }
    }

    /// Returns the route to the expanded position that has these boxes and `player` in its area, if
    /// there is one.
    #[inline(always)]
    pub fn find(&self, boxes: &CellSet<W>, player: Cell) -> Option<PushRoute> {
        let is_same = |visit: &ExpandedPosition<W>| visit.reach.contains(player);
        let id = self.0.find_where(boxes, Cell::default(), is_same)?;
        Some(self.0[id].value.route)
    }

    /// Looks for an expanded position among `images`, the rotations and reflections of one
    /// position. Returns the route to it and the symmetry of the image that matched, or `None` if
    /// none of them has been expanded.
    #[inline(always)]
    pub fn find_any(&self, images: &Images<W>) -> Option<(PushRoute, Symmetry)> {
        self.0.find_hashed(images.hash(), |_, entry| {
            let ExpandedPosition { reach, route } = &entry.value;
            let same = images
                .iter()
                .find(|image| image.boxes == entry.boxes && reach.contains(image.player))?;
            Some((*route, same.symmetry))
        })
    }

    /// Returns true if an expanded position may be stored under `hash`. False means that
    /// [`find_any`](Self::find_any) is certain to return `None` for images with this hash.
    #[inline(always)]
    pub fn may_hold(&self, hash: u64) -> bool {
        self.0.find_hashed(hash, |_, _| Some(())).is_some()
    }

    /// Adds a position so that [`find`](Self::find) finds it, and returns its id.
    #[inline(always)]
    pub fn insert(
        &mut self,
        position: &Position<W>,
        route: PushRoute,
        meter: &mut Meter,
    ) -> Result<Id, Stop> {
        self.insert_hashed(position.boxes.hash(0), position, route, meter)
    }

    /// Adds a position under `hash`, and returns its id. For [`find_any`](Self::find_any) to find
    /// the position, `hash` must be its [`Images::hash`].
    #[inline(always)]
    pub fn insert_hashed(
        &mut self,
        hash: u64,
        position: &Position<W>,
        route: PushRoute,
        meter: &mut Meter,
    ) -> Result<Id, Stop> {
        let Position { boxes, reach } = position.clone();
        if W::ON_HEAP {
            meter.charge(reach.heap_bytes())?;
        }
        let entry = TableEntry {
            boxes,
            player: Cell::default(),
            value: ExpandedPosition { reach, route },
        };
        self.0.insert_hashed(hash, entry, meter)
    }

    /// Returns all pushes or pulls of `route`, in the order in which they were made.
    pub fn path(&self, route: PushRoute) -> Vec<Push> {
        let earlier = |route: &PushRoute| Some(self.0.entry(route.parent)?.value.route);
        let routes = std::iter::successors(Some(route), earlier).take(route.pushes as usize);
        let mut path: Vec<_> = routes.map(|route| route.push).collect();
        path.reverse();
        path
    }
}

impl<W: Words> Tree<W> for Expanded<W> {
    fn node(&self, id: Id) -> Option<Node<'_, W>> {
        let entry = self.0.entry(id)?;
        Some(Node {
            boxes: &entry.boxes,
            player: entry.value.reach.first()?,
            parent: entry.value.route.parent,
        })
    }
}
