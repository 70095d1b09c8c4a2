//! Lower bounds on the throws, as bit masks, from a relaxed game: the stone may pass blocks, stand
//! on them, and stop before any block of the starting board. Blocks only ever disappear, so every
//! real throw is a relaxed one too.
//!
//! A bound is a list of sets of cells. Entry `k` holds the cells from which `k` throws might win,
//! and the last entry stands for all larger `k`.

use crate::grid::{Board, tile};

/// The largest width and height of a board that fits in [`Masks`].
pub(super) const SIDE: usize = 32;

/// A set of cells with one mask for each row, in which bit `x` is column `x`. When transposed, it
/// has one mask for each column, in which bit `y` is row `y`.
pub(super) type Masks = [u32; SIDE];

/// Returns true if `cells` holds the cell in column `x` and row `y`. Both are taken modulo
/// [`SIDE`].
#[inline(always)]
pub(super) fn contains(cells: &Masks, (x, y): (u32, u32)) -> bool {
    cells[y as usize % SIDE] >> (x % SIDE as u32) & 1 != 0
}

/// Returns the blocks of `board`, which must fit in the masks.
#[inline]
pub(super) fn blocks_of(board: &Board) -> Masks {
    let mut rows = [0; SIDE];
    for (y, row) in rows.iter_mut().enumerate().take(board.height) {
        *row = board.bits(y * board.width, board.width, tile::WALL) as u32;
    }
    rows
}

/// Returns the same set of cells with its rows and columns exchanged.
pub(super) fn transposed(masks: &Masks) -> Masks {
    let mut masks = *masks;
    for (span, keep) in [
        (16, 0xFFFF),
        (8, 0x00FF_00FF),
        (4, 0x0F0F_0F0F),
        (2, 0x3333_3333),
        (1, 0x5555_5555),
    ] {
        for block in masks.chunks_exact_mut(2 * span) {
            let (upper, lower) = block.split_at_mut(span);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let swapped = (*upper >> span ^ *lower) & keep;
                *upper ^= swapped << span;
                *lower ^= swapped;
            }
        }
    }
    masks
}

/// Returns the cells of `known`, plus the cells from which one relaxed throw ends on a cell of
/// `known`. A relaxed throw may pass through `blocks`, and may stop just before any of them.
fn one_throw_further(known: &Masks, blocks: &Masks, height: usize) -> Masks {
    let mut reach = *known;
    let mut stops_above = 0;
    let mut stops_below = 0;
    for y in 0..height {
        let rightward = known[y] & blocks[y] >> 1;
        let leftward = known[y] & blocks[y] << 1;
        reach[y] |= ((1 << (rightward | 1).ilog2()) - 1)
            | (leftward ^ leftward.wrapping_neg())
            | stops_above;
        stops_above |= if y > 0 { known[y] & blocks[y - 1] } else { 0 };
    }
    for y in (0..height).rev() {
        reach[y] |= stops_below;
        stops_below |= if y + 1 < height {
            known[y] & blocks[y + 1]
        } else {
            0
        };
    }
    reach
}

/// Returns a lower bound on the throws that holds no matter which blocks have been broken. Entry
/// `k` holds the cells from which `k` throws might win, and the last entry stands for all larger
/// `k`. The bound assumes that one throw wins from anywhere in the goal's row or column.
pub(super) fn loose(blocks: &Masks, height: usize, (goal_x, goal_y): (u32, u32)) -> Vec<Masks> {
    let mut layers = Vec::with_capacity(8);
    let mut reach = [0; SIDE];
    layers.push(reach);
    reach[..height].fill(1 << goal_x);
    reach[goal_y as usize] = u32::MAX;
    while layers.last() != Some(&reach) {
        layers.push(reach);
        reach = one_throw_further(&reach, blocks, height);
    }
    layers
}

/// Returns a better lower bound on the throws than `loose`, and the set of guards, which are the
/// nearest blocks on each side of the goal. Entry `k` of the bound holds the cells from which `k`
/// throws might win. The bound holds only while no guard is broken.
///
/// Until then, one throw wins only from between the guards, as in the row below. The throw that
/// breaks the first guard leaves the stone beside it, and from there `loose` takes over.
///
/// ```text
/// . # . G . . # .
/// ```
pub(super) fn tight(
    blocks: &Masks,
    height: usize,
    goal: (u32, u32),
    loose: &[Masks],
) -> (Vec<Masks>, Masks) {
    const STEPS: [(i32, i32); 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];
    let next = |(x, y): (u32, u32), (dx, dy): (i32, i32)| {
        Some((x.wrapping_add_signed(dx), y.wrapping_add_signed(dy)))
            .filter(|&(x, y)| x < SIDE as u32 && y < height as u32)
    };
    let add = |cells: &mut Masks, (x, y): (u32, u32)| cells[y as usize] |= 1 << x;
    let mut reach = [0; SIDE];
    let mut guards = [0; SIDE];
    let mut beside_guards = [0; SIDE];
    for step in STEPS {
        for cell in std::iter::successors(Some(goal), |&cell| next(cell, step)) {
            if contains(blocks, cell) {
                add(&mut guards, cell);
                STEPS
                    .into_iter()
                    .filter_map(|step| next(cell, step))
                    .for_each(|cell| add(&mut beside_guards, cell));
                break;
            }
            add(&mut reach, cell);
        }
    }

    let mut layers = Vec::with_capacity(12);
    layers.push([0; SIDE]);
    loop {
        let loosely = &loose[layers.len().min(loose.len() - 1)];
        reach = std::array::from_fn(|y| reach[y] | loosely[y] & beside_guards[y]);
        if layers.len() >= loose.len() && layers.last() == Some(&reach) {
            return (layers, guards);
        }
        layers.push(reach);
        reach = one_throw_further(&reach, blocks, height);
    }
}
