//! Curling as the naive player sees it. The player makes no throw that leaves the board, or that
//! ends where the goal is out of reach even through blocks.

use hashbrown::HashTable;

use super::rink::{Rink, ThrowEnd};
use super::{Blocks, Edge};
use crate::grid::{Cell, Direction};
use crate::model::{Surprisal, log2};
use crate::naive_player::{Choice, NaiveGame, PositionIndex};
use crate::search::{Meter, Stop, Work};

/// The work of finding where the four throws of a position end.
const WORK_PER_POSITION: Work = Work::ticks(100);
/// The work of flagging one block as broken while a position's throws are listed, and of clearing
/// the flag afterwards.
const WORK_PER_BROKEN_BLOCK: Work = Work::ticks(4);
/// The work of looking a position up, or of adding it.
const WORK_PER_LOOKUP: Work = Work::ticks(30);
/// The bytes charged for a position's entry in the hash table, allowing for the table's growth.
const INDEX_BYTES_PER_POSITION: usize = 16;

/// A position of the stone and the blocks. It stores only the throw that led to it and the position
/// before, so its broken blocks are found by following the parents back to the start.
#[derive(Clone, Copy)]
struct StonePosition {
    /// Where the throw that led here ended. For the start, it is the stone's first cell.
    end: ThrowEnd,
    /// The position before that throw. The start is its own parent.
    parent: PositionIndex,
    /// The hash of the broken blocks.
    broken: u64,
}

impl StonePosition {
    /// Returns the hash by which positions are told apart. The chance that two different positions
    /// of one level's rating share a hash is below one in a hundred million, and that could only
    /// affect the difficulty score.
    #[inline]
    fn hash(&self) -> u64 {
        scrambled(self.broken ^ self.end.stone.index() as u64)
    }
}

/// Returns a hash of `value`, by the last step of SplitMix64. No two values share one.
#[inline]
fn scrambled(value: u64) -> u64 {
    let value = (value ^ value >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let value = (value ^ value >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    value ^ value >> 31
}

/// A curling level as the naive player (the random player behind the difficulty score) sees it. It
/// lists the throws that the player considers, and stores the positions met so far.
pub(super) struct NaiveThrows<'a> {
    rink: &'a Rink,
    positions: Vec<StonePosition>,
    /// The hash and the index of each position, or `None` if every throw breaks a block. Throws
    /// then never lead back, and so seldom meet that a table would cost more than it saves.
    known: Option<HashTable<(u64, PositionIndex)>>,
    /// For each cell, whether it is a broken block of the position whose choices are being listed.
    is_broken: Vec<bool>,
}

impl<'a> NaiveThrows<'a> {
    /// Creates the game with only its starting position.
    pub fn new(rink: &'a Rink, meter: &mut Meter) -> Result<Self, Stop> {
        let always_breaks = (rink.rules.blocks, rink.rules.edge) == (Blocks::Break, Edge::Open);
        let mut game = Self {
            rink,
            positions: Vec::new(),
            known: (!always_breaks).then(HashTable::new),
            is_broken: meter.filled_vec(false, rink.board.cells.len())?,
        };
        let start = StonePosition {
            end: ThrowEnd {
                stone: rink.start,
                broken: None,
            },
            parent: 0,
            broken: 0,
        };
        game.insert(start, meter).map(|()| game)
    }

    /// Returns the surprisal (minus log2 of the chance) of the naive player making exactly these
    /// `throws` from the start. They must solve the level.
    pub fn surprisal_along(mut self, throws: &[Direction]) -> Surprisal {
        let mut stone = self.rink.start;
        let mut bits = 0.0;
        for &direction in throws {
            let bound = self.rink.bound(stone);
            let choices = Direction::ALL.into_iter();
            let choices = choices.filter_map(|way| self.choice(stone, way));
            let total: f32 = choices.map(|choice| choice.weight(bound)).sum();
            let chosen = self.choice(stone, direction).expect("the throw leads on");
            bits += log2(f64::from(total / chosen.weight(bound)));
            stone = chosen.play.stone;
            if let Some(block) = chosen.play.broken {
                self.is_broken[block] = true;
            }
        }
        Surprisal::from_bits(bits)
    }

    /// Returns the throw from `stone` in `direction` as a choice of the naive player. Returns
    /// `None` if the throw is not allowed, loses the stone, or leaves it where it cannot reach the
    /// goal.
    #[inline(always)]
    fn choice(&self, stone: Cell, direction: Direction) -> Option<Choice<ThrowEnd>> {
        let end = (self.rink).throw(stone, direction, |block| self.is_broken[block])?;
        Some(Choice {
            play: end,
            bound: self.rink.bound(end.stone),
        })
    }

    /// Sets `self.is_broken` to `mark` for each block that is broken in `position`.
    #[inline]
    fn mark_broken(&mut self, mut position: PositionIndex, mark: bool, meter: &mut Meter) {
        while position != 0 {
            let StonePosition { end, parent, .. } = self.positions[position as usize];
            if let Some(block) = end.broken {
                self.is_broken[block] = mark;
            }
            position = parent;
            meter.count_work(WORK_PER_BROKEN_BLOCK / 2);
        }
    }

    /// Returns the position after a throw from position `parent` that ends at `end`.
    #[inline]
    fn after(&self, parent: PositionIndex, end: ThrowEnd) -> StonePosition {
        let of_block = end.broken.map_or(0, |it| scrambled(!(it.index() as u64)));
        StonePosition {
            end,
            parent,
            broken: self.positions[parent as usize].broken ^ of_block,
        }
    }

    #[inline]
    fn insert(&mut self, position: StonePosition, meter: &mut Meter) -> Result<(), Stop> {
        if let Some(known) = &mut self.known {
            meter.count_work(WORK_PER_LOOKUP);
            meter.charge(INDEX_BYTES_PER_POSITION)?;
            let entry = (position.hash(), self.positions.len() as PositionIndex);
            known.insert_unique(entry.0, entry, |&(hash, _)| hash);
        }
        meter.push(&mut self.positions, position)
    }
}

impl NaiveGame for NaiveThrows<'_> {
    type Move = ThrowEnd;
    const CAN_UNDO_MOVES: bool = false;

    #[inline]
    fn list_choices(
        &mut self,
        position: PositionIndex,
        choices: &mut Vec<Choice<ThrowEnd>>,
        meter: &mut Meter,
    ) {
        meter.count_work(WORK_PER_POSITION);
        let stone = self.positions[position as usize].end.stone;
        self.mark_broken(position, true, meter);
        for direction in Direction::ALL {
            choices.extend(self.choice(stone, direction));
        }
        self.mark_broken(position, false, meter);
    }

    #[inline]
    fn find(&self, from: PositionIndex, end: ThrowEnd, meter: &mut Meter) -> Option<PositionIndex> {
        let known = self.known.as_ref()?;
        meter.count_work(WORK_PER_LOOKUP);
        let hash = self.after(from, end).hash();
        let found = known.find(hash, |&(other, _)| other == hash);
        found.map(|&(_, index)| index)
    }

    #[inline]
    fn add(&mut self, from: PositionIndex, end: ThrowEnd, meter: &mut Meter) -> Result<(), Stop> {
        self.insert(self.after(from, end), meter)
    }

    fn continues_line(&self, _: ThrowEnd, _: ThrowEnd) -> bool {
        false
    }
}
