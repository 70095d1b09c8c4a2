//! The eight rotations and mirror images of a board, and the choice of one as canonical.

use std::cmp::Ordering;

use super::{Board, Cell, Direction};

/// A rectangle within a board.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
}

/// One orientation of a window: where its first cell lies in the source, and which ways its rows
/// and columns run there.
#[derive(Clone, Copy)]
struct Orientation {
    origin: usize,
    right: Direction,
    down: Direction,
}

/// A board in canonical orientation: the narrower way round, then least in reading order.
pub(crate) struct Oriented {
    pub board: Board,
    /// Where the marked cell of the source went.
    pub marked: Cell,
    orientation: Orientation,
}

impl Oriented {
    pub fn whole(source: &Board) -> Self {
        Self::new(
            source,
            Window {
                left: 0,
                top: 0,
                width: source.width,
                height: source.height,
            },
            Cell::default(),
        )
    }

    /// `marked`, a cell in the window, only chooses between orientations that look alike.
    pub fn new(source: &Board, window: Window, marked: Cell) -> Self {
        let width = window.width.min(window.height);
        let height = window.width.max(window.height);
        let spot = source.spot(marked);
        let x = spot.column - window.left;
        let y = spot.row - window.top;
        let along = |direction: Direction| {
            [window.height - 1 - y, x, y, window.width - 1 - x][direction.index()]
        };
        let place =
            |orientation: Orientation| along(orientation.down) * width + along(orientation.right);
        let steps = |orientation: Orientation| {
            (
                orientation.right.offset(source.width),
                orientation.down.offset(source.width),
            )
        };
        let compare = |a: Orientation, b: Orientation| {
            let (a_right, a_down) = steps(a);
            let (b_right, b_down) = steps(b);
            for row in 0..height as isize {
                for column in 0..width as isize {
                    let a_tile = source.cells[a
                        .origin
                        .wrapping_add_signed(row * a_down + column * a_right)];
                    let b_tile = source.cells[b
                        .origin
                        .wrapping_add_signed(row * b_down + column * b_right)];
                    if a_tile != b_tile {
                        return a_tile.cmp(&b_tile);
                    }
                }
            }
            place(a).cmp(&place(b))
        };

        let mut best: Option<Orientation> = None;
        for (across, column) in [(Direction::Right, 0), (Direction::Left, window.width - 1)] {
            for (upright, row) in [(Direction::Down, 0), (Direction::Up, window.height - 1)] {
                let origin = (window.top + row) * source.width + window.left + column;
                for (right, down, side) in [
                    (across, upright, window.width),
                    (upright, across, window.height),
                ] {
                    let orientation = Orientation {
                        origin,
                        right,
                        down,
                    };
                    if side == width
                        && best.is_none_or(|best| compare(orientation, best) == Ordering::Less)
                    {
                        best = Some(orientation);
                    }
                }
            }
        }
        let orientation = best.expect("one side is the shorter");

        let (right, down) = steps(orientation);
        let mut cells = Vec::with_capacity(width * height);
        for row in 0..height as isize {
            let first = orientation.origin.wrapping_add_signed(row * down);
            cells.extend(
                (0..width as isize)
                    .map(|column| source.cells[first.wrapping_add_signed(column * right)]),
            );
        }
        Self {
            board: Board {
                width,
                height,
                cells,
            },
            marked: Cell::new(place(orientation)),
            orientation,
        }
    }

    /// Rewrites moves on the source as moves on the oriented board.
    pub fn turn(&self, moves: &mut [Direction]) {
        let in_source = self.in_source();
        for step in moves {
            let index = in_source.iter().position(|way| way == step);
            *step = Direction::from_index(index.expect("every direction is there"));
        }
    }

    /// Rewrites moves on the oriented board as moves on the source.
    pub fn turn_back(&self, moves: &mut [Direction]) {
        let in_source = self.in_source();
        for step in moves {
            *step = in_source[step.index()];
        }
    }

    /// What each direction is in the source.
    fn in_source(&self) -> [Direction; 4] {
        let Orientation { right, down, .. } = self.orientation;
        [down.opposite(), right, down, right.opposite()]
    }
}
