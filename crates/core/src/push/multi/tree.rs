//! A search's positions, each with the one that it came from, whatever else the search keeps.

use super::macro_moves::{MacroMove, MacroMoves};
use super::position::Push;
use super::room::Room;
use super::table::{Id, Table};
use crate::grid::{Cell, CellSet, Words};
use crate::search::{Meter, Stop};

/// A position, which one box's moves lead to from its parent.
pub(super) struct Node<'a, W> {
    pub boxes: &'a CellSet<W>,
    pub player: Cell,
    pub parent: Id,
}

pub(super) trait Tree<W> {
    /// Nothing if the tree has not grown so far.
    fn node(&self, id: Id) -> Option<Node<'_, W>>;
}

/// A value that makes a [`Table`] a [`Tree`].
pub(super) trait HasParent {
    fn parent(&self) -> Id;
}

impl HasParent for Id {
    fn parent(&self) -> Id {
        *self
    }
}

impl<W: Words, V: HasParent> Tree<W> for Table<W, V> {
    #[inline]
    fn node(&self, id: Id) -> Option<Node<'_, W>> {
        self.entry(id).map(|entry| Node {
            boxes: &entry.boxes,
            player: entry.player,
            parent: entry.value.parent(),
        })
    }
}

/// The part of a solution between the tree's root and `last`, as pushes in playing order.
pub(super) fn pushes_to<W: Words>(
    tree: &dyn Tree<W>,
    last: Id,
    room: &Room<W>,
    meter: &mut Meter,
) -> Result<Vec<Push>, Stop> {
    let nodes: Vec<_> =
        std::iter::successors(tree.node(last), |node| tree.node(node.parent)).collect();
    let mut macro_moves = MacroMoves::new(room, meter)?;
    let mut path = Vec::new();
    'nodes: for [child, parent] in nodes.array_windows().rev() {
        let before = room.position(parent.boxes.clone(), parent.player);
        let left = parent.boxes - child.boxes;
        // If no box has left its cell, one has gone out and back to let the player by.
        for from in if left.is_empty() { parent.boxes } else { &left } {
            let wanted = MacroMove {
                from,
                to: (child.boxes - parent.boxes).first().unwrap_or(from),
                player: child.player,
            };
            if macro_moves.spell_out(room, &before, wanted, &mut path, meter)? {
                continue 'nodes;
            }
        }
        unreachable!("a search went from the parent to the child");
    }
    Ok(room.as_pushes(path))
}
