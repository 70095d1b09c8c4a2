//! The eight rotations and mirror images of a board, and the choice of one as canonical.

use std::cmp::Ordering;

use super::{Board, Cell, Direction, Spot};

/// A rectangle within a board.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
}

impl Board {
    /// Returns the eight rotations and mirror images of this board, the first being itself.
    pub(crate) fn orientations(&self) -> impl Iterator<Item = Self> {
        let mut board = self.clone();
        (0..8).map(move |index| {
            let Self { width, height, .. } = board;
            // Mirroring and transposing in turn makes quarter turns.
            let next = match index % 2 {
                0 => Self::from_fn(width, height, |Spot { row, column }| {
                    board.cells[row * width + width - 1 - column]
                }),
                _ => Self::from_fn(height, width, |Spot { row, column }| {
                    board.cells[column * width + row]
                }),
            };
            std::mem::replace(&mut board, next)
        })
    }
}

/// One of the eight ways to read a window of a source board as a rotated or mirrored board.
#[derive(Clone, Copy)]
struct Orientation {
    /// The index in the source of the oriented board's top left cell.
    origin: usize,
    /// The direction in the source that is "right" on the oriented board.
    right: Direction,
    /// The direction in the source that is "down" on the oriented board.
    down: Direction,
}

/// A board rotated or mirrored into its canonical orientation. Of the orientations that are no
/// wider than high, that is the one whose tiles compare least in reading order.
pub(crate) struct Oriented {
    pub board: Board,
    /// The cell of the oriented board that corresponds to the marked cell of the source.
    pub marked: Cell,
    orientation: Orientation,
}

impl Oriented {
    /// Returns the canonical orientation of the whole of `source`.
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

    /// Returns the canonical orientation of the `window` of `source`.
    ///
    /// `marked` must be a cell in the window, and the result says where that cell ends up. It
    /// affects the choice only between orientations whose tiles are the same.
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

    /// Converts `moves` on the original board, in place, to the same moves on the rotated or
    /// mirrored board.
    pub fn turn(&self, moves: &mut [Direction]) {
        let in_source = self.in_source();
        for step in moves {
            let index = in_source.iter().position(|way| way == step);
            *step = Direction::from_index(index.expect("every direction is there"));
        }
    }

    /// Converts `moves` on the rotated or mirrored board, in place, to the same moves on the
    /// original board.
    pub fn turn_back(&self, moves: &mut [Direction]) {
        let in_source = self.in_source();
        for step in moves {
            *step = in_source[step.index()];
        }
    }

    /// Returns the cell of the original board, which is `source_width` wide, that has become
    /// `cell`.
    pub fn source_of(&self, cell: Cell, source_width: usize) -> Cell {
        let Orientation {
            origin,
            right,
            down,
        } = self.orientation;
        let spot = self.board.spot(cell);
        let offset = spot.row as isize * down.offset(source_width)
            + spot.column as isize * right.offset(source_width);
        Cell::new(origin.wrapping_add_signed(offset))
    }

    /// Returns, for up, right, down and left on the rotated or mirrored board, the matching
    /// direction on the original board.
    fn in_source(&self) -> [Direction; 4] {
        let Orientation { right, down, .. } = self.orientation;
        [down.opposite(), right, down, right.opposite()]
    }
}
