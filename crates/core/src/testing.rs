//! What the unit tests share: random levels, and searches without limits.

use crate::game::{Game, Outcome, Puzzle, Rules};
use crate::generate::Shape;
use crate::grid::Board;
use crate::input::{self, Entry, Event, ReadOptions, Trouble, Warning};
use crate::rng::SeededRng;
use crate::search::{Aim, Limits, MemoryPool, Meter};

type Span = std::ops::RangeInclusive<usize>;

/// Set `PUZZLEMILL_SEED` to try the property tests on other levels.
pub fn rng(stream: u64) -> SeededRng {
    SeededRng::new(
        std::env::var("PUZZLEMILL_SEED").map_or(1, |seed| seed.parse().expect("a number")),
        stream,
    )
}

fn sample(shape: Shape, count: usize) -> impl Iterator<Item = Puzzle> {
    (0..)
        .filter_map(move |stream| shape.make(&mut rng(stream)).0)
        .take(count)
}

/// Digit grids, with one box for push.
pub fn grids(game: Game, width: Span, height: Span, count: usize) -> impl Iterator<Item = Puzzle> {
    let density = if game == Game::Curling {
        50_000..=600_000
    } else {
        0..=350_000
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

/// Walled rooms. Three in four are solvable by construction, and the rest have their boxes
/// scattered.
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

pub fn with_meter<T>(limits: Limits, search: impl FnOnce(&mut Meter) -> T) -> T {
    search(&mut Meter::new(limits, &MemoryPool::new(Some(1 << 30))))
}

pub fn solve(puzzle: &Puzzle, rules: &Rules) -> Outcome {
    solve_within(puzzle, rules, Limits::default())
}

pub fn solve_within(puzzle: &Puzzle, rules: &Rules, limits: Limits) -> Outcome {
    with_meter(limits, |meter| {
        puzzle.solve(rules, Aim::Optimum, None, meter).outcome
    })
}

/// One of the eight rotations and mirror images.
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

pub fn read_with(text: impl AsRef<[u8]>, options: &ReadOptions) -> (Vec<Entry>, Vec<Trouble>) {
    let mut entries = Vec::new();
    let mut troubles = Vec::new();
    let _ = input::read_stream("text", text.as_ref(), options, &mut |event| {
        match event {
            Event::Level { entry, .. } => entries.push(entry.clone()),
            Event::Warning { .. } => {}
            Event::End { ending, .. } => troubles.extend(ending.trouble),
        }
        std::ops::ControlFlow::Continue(())
    });
    (entries, troubles)
}

pub fn warnings(text: impl AsRef<[u8]>, options: &ReadOptions) -> Vec<Warning> {
    let mut warnings = Vec::new();
    let _ = input::read_stream("text", text.as_ref(), options, &mut |event| {
        if let Event::Warning { warning, .. } = event {
            warnings.push(warning);
        }
        std::ops::ControlFlow::Continue(())
    });
    warnings
}

pub fn read(text: impl AsRef<[u8]>) -> Vec<Entry> {
    read_with(text, &ReadOptions::default()).0
}

pub fn puzzle(text: &str) -> Puzzle {
    let entry = read(text).remove(0);
    assert_eq!(entry.fault, None);
    entry.puzzle
}
