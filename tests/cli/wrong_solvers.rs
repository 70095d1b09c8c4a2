//! Small contest programs, each of which can make one of the usual mistakes.

use std::collections::{HashSet, VecDeque};

/// A row and a column, or a step.
type Point = (isize, isize);

const STEPS: [Point; 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];
const FLOOR: u8 = 0;
const BLOCK: u8 = 1;
const PIECE: u8 = 2;
const GOAL: u8 = 3;
const PLAYER: u8 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CurlingMistake {
    NineThrows,
    ElevenThrows,
    BlocksNeverBreak,
    BlocksNeverComeBack,
    ThrowsAtATouchingBlock,
    GoalCountsOnlyAtRest,
}

impl CurlingMistake {
    pub const ALL: [Self; 6] = [
        Self::NineThrows,
        Self::ElevenThrows,
        Self::BlocksNeverBreak,
        Self::BlocksNeverComeBack,
        Self::ThrowsAtATouchingBlock,
        Self::GoalCountsOnlyAtRest,
    ];
}

struct Grid(Vec<Vec<u8>>);

impl Grid {
    fn get(&self, (row, column): Point) -> Option<u8> {
        let row = self.0.get(usize::try_from(row).ok()?)?;
        row.get(usize::try_from(column).ok()?).copied()
    }

    fn set(&mut self, (row, column): Point, digit: u8) {
        self.0[row as usize][column as usize] = digit;
    }

    fn find(&self, digit: u8) -> Point {
        let cells = self.0.concat();
        let index = cells.iter().position(|&it| it == digit).unwrap() as isize;
        let width = self.0[0].len() as isize;
        (index / width, index % width)
    }
}

fn after(point: Point, step: Point) -> Point {
    (point.0 + step.0, point.1 + step.1)
}

/// Returns a contest program's output for a list of digit grids.
fn judge(input: &str, solve: impl Fn(Grid) -> Option<u32>) -> String {
    let mut numbers = input.split_whitespace().map(|it| it.parse::<u8>().unwrap());
    let mut output = String::new();
    while let (Some(width @ 1..), Some(height)) = (numbers.next(), numbers.next()) {
        let rows = (0..height).map(|_| numbers.by_ref().take(width.into()).collect());
        output += &format!("{}\n", solve(Grid(rows.collect())).map_or(-1, i64::from));
    }
    output
}

pub fn judge_curling(input: &str, mistake: Option<CurlingMistake>) -> String {
    let limit = match mistake {
        Some(CurlingMistake::NineThrows) => 9,
        Some(CurlingMistake::ElevenThrows) => 11,
        _ => 10,
    };
    judge(input, |mut grid| {
        let stone = grid.find(PIECE);
        fewest_throws(&mut grid, stone, limit, mistake)
    })
}

fn fewest_throws(
    grid: &mut Grid,
    stone: Point,
    throws_left: u32,
    mistake: Option<CurlingMistake>,
) -> Option<u32> {
    let makes = |this| mistake == Some(this);
    let mut best = None;
    for step in STEPS.into_iter().filter(|_| throws_left > 0) {
        let mut rest = stone;
        let is_won = |at| grid.get(at) == Some(GOAL);
        while grid.get(after(rest, step)).is_some_and(|it| it != BLOCK) {
            rest = after(rest, step);
            if is_won(rest) && !makes(CurlingMistake::GoalCountsOnlyAtRest) {
                return Some(1);
            }
        }
        let block = after(rest, step);
        let is_allowed = rest != stone || makes(CurlingMistake::ThrowsAtATouchingBlock);
        if grid.get(block).is_none() || !is_allowed {
            continue;
        } else if is_won(rest) {
            return Some(1);
        }
        if !makes(CurlingMistake::BlocksNeverBreak) {
            grid.set(block, FLOOR);
        }
        let worth_trying = best.map_or(throws_left - 1, |best: u32| best - 2);
        let onward = fewest_throws(grid, rest, worth_trying, mistake);
        best = onward.map(|throws| throws + 1).or(best);
        if !makes(CurlingMistake::BlocksNeverComeBack) {
            grid.set(block, BLOCK);
        }
    }
    best
}

/// Judges boards with one box. The mistake is to think that the box never `may_revisit` a cell.
pub fn judge_push(input: &str, may_revisit: bool) -> String {
    judge(input, |grid| {
        let is_open = |at| grid.get(at).is_some_and(|it| it != BLOCK);
        let mut seen = HashSet::new();
        let mut visited_by_the_box = HashSet::from([grid.find(PIECE)]);
        let mut queue = VecDeque::from([(grid.find(PLAYER), grid.find(PIECE), 0)]);
        while let Some((player, the_box, pushes)) = queue.pop_front() {
            if grid.get(the_box) == Some(GOAL) {
                return Some(pushes);
            } else if !seen.insert((player, the_box)) {
                continue;
            }
            for step in STEPS.into_iter().filter(|&it| is_open(after(player, it))) {
                let (next, beyond) = (after(player, step), after(the_box, step));
                if next != the_box {
                    queue.push_front((next, the_box, pushes));
                } else if is_open(beyond) && (visited_by_the_box.insert(beyond) || may_revisit) {
                    queue.push_back((next, beyond, pushes + 1));
                }
            }
        }
        None
    })
}
