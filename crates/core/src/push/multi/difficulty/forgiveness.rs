//! Two quick tests for a push that leaves a solution. Either shows that the level is still
//! solvable after it.

use crate::grid::{Cell, CellSet, Words};
use crate::push::multi::position::{Push, Start};
use crate::push::multi::room::Room;
use crate::push::tuning::difficulty::MAX_UNDOING_PUSHES;
use crate::search::{Meter, Stop, Work};

/// A position that a solution passes through.
pub(super) struct Waypoint<'a, W> {
    pub room: &'a Room<W>,
    pub start: &'a Start<W>,
}

impl<W: Words> Waypoint<'_, W> {
    /// Returns true if the solution's remaining pushes, `rest`, can be reordered to begin with
    /// `push`. That is so if `push` is the first push of its box in `rest`, and the other pushes
    /// can still be made in their order after it.
    pub fn can_come_first(
        &self,
        push: Push,
        rest: &[Push],
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        let room = self.room;
        let turn = rest.iter().position(|later| later.from() == push.from());
        meter.spend(Work::ticks(1) * turn.unwrap_or(rest.len()))?;
        let Some(turn) = turn.filter(|&turn| rest[turn] == push) else {
            return Ok(false);
        };
        // After the push that follows the moved one, the position is the solution's own again.
        let (mut boxes, mut player) = room.after(&self.start.boxes, push);
        for &next in rest[..turn].iter().chain(rest.get(turn + 1)) {
            let stand = room.stand(next);
            let can_push = !boxes.contains(room.landing(next))
                && (player == stand || self.reach(&boxes, player, meter)?.contains(stand));
            if !can_push {
                return Ok(false);
            }
            boxes.remove(next.from());
            boxes.insert(room.landing(next));
            player = next.from();
        }
        Ok(true)
    }

    /// Returns true if, after `push`, a few more pushes of the same box can return it to its cell
    /// and leave the player in `reach`, the player's area before `push`.
    pub fn can_be_undone(
        &self,
        push: Push,
        reach: &CellSet<W>,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        let room = self.room;
        let home = push.from();
        let others = self.start.boxes.without(home);
        let mut tried = vec![push];
        let mut latest = 0..1;
        for left in (0..MAX_UNDOING_PUSHES).rev() {
            for index in latest.clone() {
                let cell = room.landing(tried[index]);
                let boxes = others.with(cell);
                let area = self.reach(&boxes, tried[index].from(), meter)?;
                for direction in room.pushes(&boxes, &area).directions(cell) {
                    let next = Push::new(cell, direction);
                    let distance = room.floor.straight_distance(room.landing(next), home);
                    if distance == 0 && reach.contains(cell) {
                        return Ok(true);
                    } else if distance <= left && !tried.contains(&next) {
                        tried.push(next);
                    }
                }
            }
            latest = latest.end..tried.len();
        }
        Ok(false)
    }

    /// Returns the cells that `player` can walk to among `boxes`, and counts that work.
    pub fn reach(
        &self,
        boxes: &CellSet<W>,
        player: Cell,
        meter: &mut Meter,
    ) -> Result<CellSet<W>, Stop> {
        let room = self.room;
        meter.spend(room.flood + room.pass * 2)?;
        Ok(room.reach(boxes, player))
    }
}
