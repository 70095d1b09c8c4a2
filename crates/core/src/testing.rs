//! What the unit tests of all crates share: random and drawn levels, and searches without limits.

use std::sync::atomic::AtomicBool;

use crate::game::{Continuation, Game, Outcome, Puzzle, Rules};
use crate::grid::{Board, Direction, tile};
use crate::push::Border;
use crate::rng::SeededRng;
use crate::search::{Aim, Limits, MemoryPool, Meter};
use crate::shapes::Shape;

/// The range from which a size or a count is drawn.
type Span = std::ops::RangeInclusive<usize>;

/// Returns the random number generator for one `stream` of the tests' seed. Set `PUZZLEMILL_SEED`
/// to try the property tests on other levels.
pub fn rng(stream: u64) -> SeededRng {
    SeededRng::new(
        std::env::var("PUZZLEMILL_SEED").map_or(1, |seed| seed.parse().expect("a number")),
        stream,
    )
}

/// Returns `count` random levels of this shape.
fn sample(shape: Shape, count: usize) -> impl Iterator<Item = Puzzle> {
    (0..)
        .filter_map(move |stream| shape.make(&mut rng(stream)).0)
        .take(count)
}

/// Returns `count` random levels without outer walls, as in digit grids. Push levels have one box.
pub fn grids(game: Game, width: Span, height: Span, count: usize) -> impl Iterator<Item = Puzzle> {
    let density = match game {
        Game::Curling => 50_000..=600_000,
        Game::Push => 0..=350_000,
    };
    sample(
        Shape {
            game,
            width,
            height,
            density,
            boxes: 1..=1,
            scatters: true,
        },
        count,
    )
}

/// Returns `count` random push levels with outer walls. Three in four are solvable by construction,
/// and the rest have their boxes placed at random.
pub fn rooms(side: Span, boxes: Span, count: usize) -> impl Iterator<Item = Puzzle> {
    let shape = Shape {
        game: Game::Push,
        width: side.clone(),
        height: side,
        density: 50_000..=300_000,
        boxes,
        scatters: false,
    };
    sample(
        Shape {
            scatters: true,
            ..shape.clone()
        },
        count / 4,
    )
    .chain(sample(shape, count - count / 4))
}

/// Runs `search` with a new meter that has these limits and a gibibyte of memory.
pub fn with_meter<T>(limits: Limits, search: impl FnOnce(&mut Meter) -> T) -> T {
    search(&mut Meter::new(limits, &MemoryPool::new(1 << 30)))
}

/// Searches for an optimal solution with no time or node limit.
pub fn solve(puzzle: &Puzzle, rules: &Rules) -> Outcome {
    solve_within(puzzle, rules, Limits::default())
}

/// Searches for an optimal solution within `limits`.
pub fn solve_within(puzzle: &Puzzle, rules: &Rules, limits: Limits) -> Outcome {
    with_meter(limits, |meter| {
        let continuation = &mut Continuation::default();
        puzzle
            .carry_on(rules, Aim::Optimum, None, continuation, meter)
            .outcome
    })
}

/// Returns `outcome` with its rating, if it needs one.
pub fn rate(puzzle: &Puzzle, rules: &Rules, mut outcome: Outcome) -> Outcome {
    let pool = &MemoryPool::new(1 << 30);
    puzzle.rate(rules, &mut outcome, pool, &AtomicBool::new(false));
    outcome
}

/// Returns one of the level's eight rotations and mirror images, chosen by `way` from 0 to 7. Way 0
/// is the level itself.
pub fn turned(puzzle: &Puzzle, way: usize) -> Puzzle {
    let source = &puzzle.board;
    let (width, height) = if way & 4 == 0 {
        (source.width, source.height)
    } else {
        (source.height, source.width)
    };
    let tile = |cell: usize| {
        let (x, y) = if way & 4 == 0 {
            (cell % width, cell / width)
        } else {
            (cell / width, cell % width)
        };
        let x = if way & 1 == 0 {
            x
        } else {
            source.width - 1 - x
        };
        let y = if way & 2 == 0 {
            y
        } else {
            source.height - 1 - y
        };
        source.cells[y * source.width + x]
    };
    Puzzle {
        board: Board {
            width,
            height,
            cells: (0..width * height).map(tile).collect(),
        },
        ..*puzzle
    }
}

/// Returns the board that these rows of XSB draw. Short rows are padded with floor.
pub fn drawn_board(rows: &[&str]) -> Board {
    let tile_of = |glyph| match glyph {
        '#' => tile::WALL,
        '$' => tile::PIECE,
        '.' => tile::GOAL,
        '*' => tile::PIECE | tile::GOAL,
        '@' => tile::PLAYER,
        '+' => tile::PLAYER | tile::GOAL,
        _ => tile::FLOOR,
    };
    let width = rows.iter().map(|row| row.len()).max().unwrap_or(0);
    let padded = String::from_iter(rows.iter().map(|row| format!("{row:width$}")));
    Board {
        width,
        height: rows.len(),
        cells: padded.chars().map(tile_of).collect(),
    }
}

/// Returns the valid level that `text` holds: push in XSB, or curling as a digit grid.
pub fn puzzle(text: &str) -> Puzzle {
    let numbers: Result<Vec<usize>, _> = text.split_whitespace().map(str::parse).collect();
    let puzzle = match numbers.as_deref() {
        Ok(&[width, height, ref digits @ ..]) => {
            let tile_of =
                |&digit: &usize| [tile::FLOOR, tile::WALL, tile::PIECE, tile::GOAL][digit];
            let cells = digits.iter().map(tile_of).collect();
            Puzzle {
                game: Game::Curling,
                border: Border::Implied,
                board: Board {
                    width,
                    height,
                    cells,
                },
            }
        }
        _ => Puzzle {
            game: Game::Push,
            border: Border::Drawn,
            board: drawn_board(&Vec::from_iter(text.lines())),
        },
    };
    assert_eq!(puzzle.validate(), Ok(()));
    puzzle
}

/// Returns the moves that these letters of LURD stand for.
pub fn moves(letters: &str) -> Vec<Direction> {
    let direction = |letter| Direction::from_letter(letter).expect("a letter of LURD");
    letters.bytes().map(direction).collect()
}
