//! Finds the pushes along a solution with which the naive player would lose the level.

use super::choices::Chooser;
use super::forgiveness::Waypoint;
use super::room_and_start;
use crate::grid::{Board, Cell, CellSet, Oriented, Words, tile};
use crate::model::{LosingMove, Pitfalls, Solution};
use crate::naive_player::pitfalls::{self, Fork, Prospect, Referee};
use crate::push::canonical::Canonical;
use crate::push::multi::position::{Push, Start};
use crate::push::multi::pruning::{Finds, Pruner};
use crate::push::multi::search::Turn;
use crate::push::multi::shared::Shared;
use crate::push::{Objective, fewest_pushes};
use crate::search::{Meter, Stop, Work};

/// Returns the pitfalls along a replayed `solution` of `board`, as far as the meter's limits allow.
/// Fails if they do not cover the level's distances.
pub fn pitfalls(board: &Board, solution: &Solution, meter: &mut Meter) -> Result<Pitfalls, Stop> {
    let canonical = Canonical::new(board);
    let find_at_size = sized_for!(canonical, PushReferee::find);
    find_at_size(&canonical.oriented, board.width, solution, meter)
}

/// Decides the pushes that leave a solution, on the level's canonical board.
struct PushReferee<'a, W> {
    oriented: &'a Oriented,
    /// The width of the level's own board.
    source_width: usize,
    /// The room and the start, in the form that the pruner takes.
    shared: &'a Shared<W>,
    /// The solution's pushes.
    pushes: Vec<Push>,
    /// The position before each push that has a fork.
    starts: Vec<Start<W>>,
    pruner: Pruner<W>,
    /// The deadlocks that the pruner has learned.
    finds: Finds<W>,
}

impl<W: Words> PushReferee<'_, W> {
    fn find(
        oriented: &Oriented,
        source_width: usize,
        solution: &Solution,
        meter: &mut Meter,
    ) -> Result<Pitfalls, Stop> {
        let (room, start) = room_and_start::<W>(oriented, meter)?;
        let shared = &Shared::new(room, start, Objective::Pushes);
        let mut moves = Vec::from_iter(solution.directions());
        oriented.turn(&mut moves);
        let mut referee = PushReferee {
            oriented,
            source_width,
            shared,
            pushes: shared.forward.without_walks(&shared.start, &moves),
            starts: Vec::new(),
            pruner: Pruner::thorough(&shared.forward),
            finds: Finds::default(),
        };
        let forks = referee.list_forks(solution, meter)?;
        let has_all_forks = forks.len() == referee.pushes.len();
        let mut pitfalls = pitfalls::find(forks, &mut referee, meter);
        pitfalls.is_complete &= has_all_forks;
        Ok(pitfalls)
    }

    /// Returns the fork before each push of `solution`, and keeps its position. It leaves out the
    /// later ones if they would take more than half of the work.
    fn list_forks(
        &mut self,
        solution: &Solution,
        meter: &mut Meter,
    ) -> Result<Vec<Fork<Push>>, Stop> {
        let room = &self.shared.forward;
        let until = meter.work() + meter.work_left() / 2;
        let mut chooser = Chooser::new(room);
        let mut choices = Vec::new();
        let mut forks = Vec::new();
        let mut start = self.shared.start.clone();
        let mut step = 0;
        let legs = solution.letters.split_inclusive(u8::is_ascii_uppercase);
        for (&push, leg) in self.pushes.iter().zip(legs) {
            if meter.work() >= until {
                break;
            }
            meter.count_work(room.flood);
            let reach = room.reach(&start.boxes, start.player);
            let bound = chooser.bound(&start.boxes, meter);
            choices.clear();
            chooser.list(&start.boxes, &reach, &mut choices, meter);
            forks.push(Fork::new(step, bound, &choices, |play| play == push));
            meter.push(&mut self.starts, start.clone())?;
            start = room.after_all(start, &[push]);
            step += leg.len() as u32;
        }
        Ok(forks)
    }

    /// Returns the level's board with these boxes and this player.
    fn board_with(&self, boxes: &CellSet<W>, player: Cell) -> Board {
        let mut board = self.oriented.board.clone();
        for tile in &mut board.cells {
            *tile &= !(tile::PIECE | tile::PLAYER);
        }
        for cell in boxes {
            board.cells[cell] |= tile::PIECE;
        }
        board.cells[player] |= tile::PLAYER;
        board
    }
}

impl<W: Words> Referee for PushReferee<'_, W> {
    type Move = Push;

    fn decide(
        &mut self,
        turn: usize,
        push: Push,
        effort: Work,
        meter: &mut Meter,
    ) -> Result<Prospect, Stop> {
        let (room, start) = (&self.shared.forward, &self.starts[turn]);
        let here = Waypoint { room, start };
        let reach = here.reach(&start.boxes, start.player, meter)?;
        if here.can_come_first(push, &self.pushes[turn..], meter)?
            || here.can_be_undone(push, &reach, meter)?
        {
            return Ok(Prospect::Solvable);
        }

        let (boxes, player) = room.after(&start.boxes, push);
        let position = room.position(boxes, player);
        let pruning = &mut Turn {
            shared: self.shared,
            finds: &mut self.finds,
            meter,
        };
        if !(self.pruner).may_be_solvable(room, &position, room.landing(push), pruning)? {
            return Ok(Prospect::Lost);
        }

        // A shorter search of this many boxes would hardly get past its set-up.
        if effort < Work::NODE * position.boxes.len().pow(2) {
            return Ok(Prospect::Undecided);
        }
        let board = self.board_with(&position.boxes, player);
        let fewest = meter.with_effort(effort, |meter| fewest_pushes(&board, meter));
        Ok(Prospect::of_search(fewest))
    }

    fn locate(&self, _: usize, push: Push) -> LosingMove {
        let mut direction = [push.direction()];
        self.oriented.turn_back(&mut direction);
        LosingMove {
            from: self.oriented.source_of(push.from(), self.source_width),
            direction: direction[0],
        }
    }
}
