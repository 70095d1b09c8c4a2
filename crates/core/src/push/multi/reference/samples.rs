//! The levels that tests run on, spread over the sizes of cell set.

use std::sync::LazyLock;

use strum::VariantArray;

use super::{Padding, SampleLevel, SetSize};
use crate::grid::{Board, tile};
use crate::push::floor::Mode;
use crate::rng::SeededRng;
use crate::testing::{drawn_board, rng};

/// The most positions that a random sample may have in either direction. Larger levels are skipped.
const MAX_POSITIONS: usize = 6000;

/// The random solvable levels that tests run on. They are small and have corridors, and in half of
/// them the goals lie together. Each is padded to one size of cell set.
pub static SAMPLES: LazyLock<Vec<SampleLevel>> = LazyLock::new(|| {
    let levels = (0..).filter_map(|stream| random_level(&mut rng(stream)));
    let mut rng = rng(0);
    let sample = |(number, level)| padded(&level, SetSize::for_level(number), &mut rng);
    levels.take(160).enumerate().map(sample).collect()
});

impl SampleLevel {
    /// Returns the sample, without padding, of a level that is drawn as rows of text without its
    /// outer walls. It serves tests of code that does not depend on the size of cell sets.
    pub fn drawn(rows: &[&str]) -> Self {
        padded(&drawn_board(rows), SetSize::OneWord, &mut rng(0))
    }
}

/// Returns one sample for each size of cell set, of a level that is drawn as rows of text without
/// its outer walls.
pub fn drawn_at_every_size(rows: &[&str]) -> Vec<SampleLevel> {
    let level = drawn_board(rows);
    let mut rng = rng(0);
    let sample = |&size| padded(&level, size, &mut rng);
    SetSize::VARIANTS.iter().map(sample).collect()
}

/// Returns the sample of `level`, with a random padding that makes it need `size`.
fn padded(level: &Board, size: SetSize, rng: &mut SeededRng) -> SampleLevel {
    let sample = SampleLevel::new(level, Padding::random(level, size, rng));
    assert_eq!(SetSize::of(&sample.board), size);
    sample
}

/// Returns a random solvable level, or `None` if the one drawn is too small, too large or too easy.
fn random_level(rng: &mut SeededRng) -> Option<Board> {
    let mut board = Board::filled(rng.among(&(4..=6)), rng.among(&(5..=8)), tile::FLOOR);
    let density = rng.among(&(10..=35));
    for tile in &mut board.cells {
        if rng.below(100) < density {
            *tile = tile::WALL;
        }
    }
    let seed = rng.below(board.cells.len());
    board.cells[seed] = tile::PLAYER;
    let mut sample = SampleLevel::unexplored(board);
    let mut floor = sample.area(sample.start);
    let count = rng.among(&(2..=6));
    if floor.len() < 2 * count + 6 {
        return None;
    }
    sample.board.cells.fill(tile::WALL);
    for &cell in &floor {
        sample.board.cells[cell] = tile::FLOOR;
    }
    let spread = if rng.below(2) == 0 {
        count + 1
    } else {
        floor.len()
    };
    for &goal in rng.draw(&mut floor[..spread], count) {
        sample.board.cells[goal] = tile::GOAL;
    }

    let to_end = sample.explore(Mode::Pull, sample.solved_states(), MAX_POSITIONS)?;
    let mut solvable: Vec<_> = to_end.iter().map(|(&state, &far)| (far, state)).collect();
    solvable.sort_unstable();
    let (far, start) = solvable[solvable.len() - 1 - rng.below(solvable.len() / 8 + 1)];
    if far <= 2 * count as u32 {
        return None;
    }
    sample.explore(Mode::Push, vec![start], MAX_POSITIONS)?;
    Some(sample.board_at(start))
}
