//! The positions that a search over single pushes has expanded, and the way to each.
//!
//! They are filed by their boxes alone, so a position is known again without a flood fill.

use super::symmetry::Images;
use crate::grid::{Cell, CellSet, Direction, Words};
use crate::push::multi::position::{Position, Push};
use crate::push::multi::room::Room;
use crate::push::multi::symmetry::Symmetry;
use crate::push::multi::table::{Id, Table, TableEntry};
use crate::push::multi::tree::{Node, Tree};
use crate::search::{Meter, Stop};

/// A way to a position: the one before it, the push, and how many that makes.
#[derive(Clone, Copy)]
pub(super) struct PushRoute {
    pub parent: Id,
    pub push: Push,
    pub pushes: u32,
}

impl PushRoute {
    /// To a first position, with the player on this cell.
    pub fn start(player: Cell) -> Self {
        Self {
            parent: Id::NONE,
            push: Push::new(player, Direction::Up),
            pushes: 0,
        }
    }

    /// One push on from the position that this route led to, which is `id`.
    #[inline(always)]
    pub fn then(self, id: Id, push: Push) -> Self {
        Self {
            parent: id,
            push,
            pushes: self.pushes + 1,
        }
    }
}

struct ExpandedPosition<W> {
    reach: CellSet<W>,
    route: PushRoute,
}

pub(super) struct Expanded<W>(Table<W, ExpandedPosition<W>>);

impl<W: Words> Expanded<W> {
    pub fn new() -> Self {
        Self(Table::default())
    }

    /// The boxes and the player at the end of a route.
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

    #[inline(always)]
    pub fn find(&self, boxes: &CellSet<W>, player: Cell) -> Option<PushRoute> {
        let is_same = |visit: &ExpandedPosition<W>| visit.reach.contains(player);
        let id = self.0.find_where(boxes, Cell::default(), is_same)?;
        Some(self.0[id].value.route)
    }

    /// The way to some image of a position, and the symmetry that gives this image.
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

    /// False only if [`find_any`](Self::find_any) would find nothing for images with this hash.
    #[inline(always)]
    pub fn may_hold(&self, hash: u64) -> bool {
        self.0.find_hashed(hash, |_, _| Some(())).is_some()
    }

    /// Files a position for [`find`](Self::find).
    #[inline(always)]
    pub fn insert(
        &mut self,
        position: &Position<W>,
        route: PushRoute,
        meter: &mut Meter,
    ) -> Result<Id, Stop> {
        self.insert_hashed(position.boxes.hash(0), position, route, meter)
    }

    /// With the hash of its images, files it for [`find_any`](Self::find_any).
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

    /// The moves of a route, from the first on.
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
