//! Lists and scores the macro moves of a position, without making the positions that follow.

use std::cmp::Reverse;

use super::score::{Guide, Score};
use crate::grid::{Cell, CellSet, Direction, Words};
use crate::push::multi::bounds::Rematching;
use crate::push::multi::macro_moves::{MacroMove, MacroMoves};
use crate::push::multi::position::{Position, PushSet};
use crate::push::multi::pruning::{frozen_on_goals, useful_pushes};
use crate::push::multi::room::Room;
use crate::push::multi::search::Turn;
use crate::push::tuning::work;
use crate::search::{Meter, Stop};

/// A move and its score. Less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ranked {
    pub score: Score,
    /// The move's length, or after a restart a hash of it.
    pub tie: u16,
    pub macro_move: MacroMove,
}

pub(super) struct Child {
    pub ranked: Ranked,
    pub opens_new_move: bool,
    /// Whether a search from the other end seems to have had these boxes.
    pub is_awaited: bool,
    pub is_rejected: bool,
}

pub(super) struct Children<W> {
    pub list: Vec<Child>,
    /// The score of the position itself.
    pub parent: Score,
    macro_moves: MacroMoves<W>,
    /// Absent if the style measures no distance.
    matching: Option<Rematching<W>>,
    variation: u32,
}

impl<W: Words> Children<W> {
    pub fn new(
        room: &Room<W>,
        matching: Option<Rematching<W>>,
        variation: u32,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        Ok(Self {
            list: Vec::new(),
            parent: Score::default(),
            macro_moves: MacroMoves::new(room, meter)?,
            matching,
            variation,
        })
    }

    pub fn list(
        &mut self,
        guide: &Guide<W>,
        position: &Position<W>,
        turn: &mut Turn<W>,
    ) -> Result<(), Stop> {
        let room = guide.room;
        let corrals = room.floor.regions(room.corrals(position)).count();
        turn.meter.note(room.pass * 5 * corrals);
        self.parent = guide.tally(&position.boxes, turn.meter).score;
        self.parent.features.regions = saturated(corrals + 1);
        let mobility = guide.mobility(&position.boxes, &position.reach, turn.meter);
        self.parent.mobility = Reverse(saturated(mobility));
        if let Some(matching) = &mut self.matching {
            let distance = matching.measure(&position.boxes, position.player(), turn.meter);
            self.parent.distance = distance.map_or(u16::MAX, saturated);
        }

        self.list.clear();
        let pushes = room.pushes(&position.boxes, &position.reach);
        for from in &useful_pushes(room, position, turn.meter)?.boxes() {
            self.macro_moves.explore(room, position, from, turn.meter)?;
            self.add_moves_of(from, guide, position, &pushes, turn)?;
        }

        Ok(())
    }

    /// Scores the destinations that have just been found for one box.
    fn add_moves_of(
        &mut self,
        from: Cell,
        guide: &Guide<W>,
        position: &Position<W>,
        pushes: &PushSet<W>,
        turn: &mut Turn<W>,
    ) -> Result<(), Stop> {
        let room = guide.room;
        let meter = &mut *turn.meter;
        let moves = &self.macro_moves;
        let others = position.boxes.without(from);
        let tally = guide.tally(&others, meter);
        let completing = guide.plan.completing_cells(&room.floor, &others);
        let regions = self.parent.features.regions - moves.corrals_opened();
        let mobility = guide.mobility(&others, moves.area(), meter);
        let has_new_move = |boxes: &CellSet<W>, reach: &CellSet<W>| {
            let now = room.pushes(boxes, reach);
            let is_new = |way| (now.toward(way) - pushes.toward(way)).intersects(&others);
            Direction::ALL.into_iter().any(is_new)
        };
        let may_open = moves.corrals_opened() > 0 && has_new_move(&others, moves.area());
        if let Some(matching) = &mut self.matching {
            matching.lift(from, meter);
        }
        meter.note(room.pass * (8 + guide.plan.stage_count() / 2));
        meter.reserve(&mut self.list, moves.destinations().len())?;

        for found in moves.destinations() {
            meter.spend(room.pass * 2 + work::CELL * 3)?;
            let to = found.macro_move.to;
            let boxes = others.with(to);
            let boxed_sides = moves.surroundings().boxed_sides(to);
            if boxed_sides != 0
                && moves.is_stuck(room, to)
                && frozen_on_goals(room, &boxes, meter).is_none()
            {
                continue;
            }
            let mut score = if completing.contains(to) {
                guide.tally(&boxes, meter).score
            } else {
                guide.with_box(&tally, to, meter)
            };
            score.features.regions = regions.saturating_add(found.regions_cut.into());
            score.mobility = Reverse(saturated(if found.regions_cut == 0 {
                mobility + found.sides.count_ones() as usize - boxed_sides.count_ones() as usize
            } else {
                guide.mobility(&boxes, &moves.reach(found).without(to), meter)
            }));
            if let Some(matching) = &self.matching {
                let distance = matching.with_box(to, found.side(), meter);
                score.distance = distance.map_or(u16::MAX, saturated);
            }
            let opens_new_move = may_open && {
                meter.note(room.pass * 4);
                let reach = moves.reach(found).without(to);
                !reach.without(from).is_subset(&position.reach) && has_new_move(&boxes, &reach)
            };
            let tie = match self.variation {
                0 => found.length as u16,
                variation => boxes.hash(variation as usize) as u16,
            };
            self.list.push(Child {
                ranked: Ranked {
                    score,
                    tie,
                    macro_move: found.macro_move,
                },
                opens_new_move,
                is_awaited: turn.shared.meeting_table.awaits(room.mode, &boxes),
                is_rejected: false,
            });
        }
        Ok(())
    }
}

/// Scores are kept small, since there are many. Only huge levels lose by it.
fn saturated(count: impl TryInto<u16>) -> u16 {
    count.try_into().unwrap_or(u16::MAX)
}
