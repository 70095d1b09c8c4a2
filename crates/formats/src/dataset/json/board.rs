//! Reads the JSON values that can be boards: text, an array of rows, or an array of arrays of
//! cells.

use std::io::BufRead;

use super::scanner::{JsonScanner, Result, ValueKind};
use crate::ReadOptions;

/// How the cells of a JSON array are joined into a row of text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CellJoin {
    /// Tabs stand between all cells.
    Tabs,
    /// Characters are joined directly, as in XSB. Numbers still get tabs.
    Packed,
}

impl CellJoin {
    /// Returns `Tabs` if the options have a `--legend` (a custom alphabet of cells) other than
    /// `xsb`, and `Packed` otherwise.
    pub fn of(options: &ReadOptions) -> Self {
        match &options.legend {
            Some(legend) if !legend.is_xsb() => Self::Tabs,
            _ => Self::Packed,
        }
    }
}

/// Whether a JSON value has the form of a cell, a row, a board, or none of these. The variants are
/// ordered so that the greatest among an array's items decides what the array is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ValueExtent {
    Cell,
    Row,
    Board,
    /// An array of boards.
    TooDeep,
    /// An object or `null`, or an array with one in it.
    Other,
}

/// A JSON value that has been flattened into the text of a board, a row or a cell.
pub(super) struct BoardText {
    pub text: String,
    pub extent: ValueExtent,
    /// Whether the value is a number, or an array of them.
    is_numeric: bool,
    /// Whether the value is one array of cells in the alphabet of a `--legend`, which may have lost
    /// its shape.
    is_flat: bool,
}

/// One item of a JSON array that is expected to hold boards.
pub(super) enum BoardListItem {
    /// A value that is read as a board, with the line on which it begins.
    Board { board_text: BoardText, line: u64 },
    /// An object, which the scanner has not consumed yet.
    Object,
}

/// Joins the items of a JSON array into one [`BoardText`].
struct ArrayText {
    /// The items so far, one on each line, with the greatest extent among them.
    all: BoardText,
    count: usize,
}

impl ArrayText {
    fn new() -> Self {
        Self {
            all: BoardText {
                text: String::new(),
                extent: ValueExtent::Cell,
                is_numeric: false,
                is_flat: false,
            },
            count: 0,
        }
    }

    fn add(&mut self, item: &BoardText) {
        if self.count > 0 {
            self.all.text.push('\n');
        }
        self.count += 1;
        self.all.text += item.text.trim_end_matches(['\r', '\n']);
        self.all.extent = self.all.extent.max(item.extent);
        self.all.is_numeric |= item.is_numeric;
    }

    /// Returns the whole array as one value: a row if its items are cells, and a board if they are
    /// rows. `join` says how the cells of a row are joined.
    fn joined(self, join: CellJoin) -> BoardText {
        let mut all = self.all;
        if all.extent == ValueExtent::Cell {
            let between = if join == CellJoin::Tabs || all.is_numeric {
                "\t"
            } else {
                ""
            };
            all.text = all.text.replace('\n', between);
            all.is_flat = join == CellJoin::Tabs && self.count > 1;
        }
        all.extent = match all.extent {
            ValueExtent::Cell => ValueExtent::Row,
            ValueExtent::Row => ValueExtent::Board,
            ValueExtent::Board | ValueExtent::TooDeep => ValueExtent::TooDeep,
            ValueExtent::Other => ValueExtent::Other,
        };
        all
    }
}

impl<R: BufRead> JsonScanner<R> {
    /// Consumes the next value, and flattens it into the text of a board, a row or a cell.
    pub fn board_text(&mut self, join: CellJoin) -> Result<BoardText> {
        let kind = self.kind()?;
        let text = match kind {
            ValueKind::Array => {
                let mut items = ArrayText::new();
                self.items(|scanner| {
                    scanner
                        .board_text(join)
                        .map(|item| items.add(&item.squeezed()))
                })?;
                return Ok(items.joined(join));
            }
            ValueKind::Object => self.skip().map(|()| String::new())?,
            ValueKind::Word => {
                // A grid of floats is a grid of digits.
                let mut number = self.scalar()?;
                number.truncate(number.trim_end_matches(".0").len());
                number
            }
            // An empty cell is floor, as between the commas of a text.
            ValueKind::String => Some(self.scalar()?)
                .filter(|text| !text.is_empty())
                .unwrap_or_else(|| " ".to_owned()),
        };
        let extent = match kind {
            ValueKind::String if has_a_line_break(text.trim_end()) => ValueExtent::Board,
            ValueKind::String if text.trim_matches(['|', ' ']).contains("#|") => ValueExtent::Board,
            ValueKind::String if text.chars().take(2).count() == 1 => ValueExtent::Cell,
            ValueKind::String => ValueExtent::Row,
            ValueKind::Word if text != "null" => ValueExtent::Cell,
            _ => ValueExtent::Other,
        };
        Ok(BoardText {
            text,
            extent,
            is_numeric: kind == ValueKind::Word,
            is_flat: false,
        })
    }

    /// Consumes the next value. If it is an array whose first item is a whole board or an object,
    /// passes the items to `each` one by one, and returns `None`. Any other value is returned,
    /// flattened into text.
    pub fn board_or_list(
        &mut self,
        join: CellJoin,
        mut each: impl FnMut(&mut Self, BoardListItem) -> Result<()>,
    ) -> Result<Option<BoardText>> {
        if self.kind()? != ValueKind::Array {
            return self.board_text(join).map(Some);
        }
        let mut rows = Some(ArrayText::new());
        self.items(|scanner| {
            let is_first = rows.as_ref().is_some_and(|rows| rows.count == 0);
            if scanner.kind()? == ValueKind::Object && (is_first || rows.is_none()) {
                rows = None;
                return each(scanner, BoardListItem::Object);
            }
            let line = scanner.line;
            let board_text = scanner.board_text(join)?.squeezed();
            rows.take_if(|_| is_first && board_text.extent >= ValueExtent::Board);
            match &mut rows {
                Some(rows) => rows.add(&board_text),
                None => each(scanner, BoardListItem::Board { board_text, line })?,
            }
            Ok(())
        })?;
        Ok(rows.map(|rows| rows.joined(join)))
    }
}

impl BoardText {
    /// Turns a board that is a single column of numbers into one row, and returns any other value
    /// unchanged. An image with one channel stores each row that way, as in `[[0], [1]]`.
    fn squeezed(mut self) -> Self {
        if self.extent == ValueExtent::Board && self.is_numeric && !self.text.contains('\t') {
            self.text = self.text.replace('\n', "\t");
            self.extent = ValueExtent::Row;
        }
        self
    }

    /// Returns the board's text, which is empty if the value is or contains an object or `null`.
    /// Returns an error message if the value is an array with too many dimensions, or one flat
    /// array of cells in a `--legend` alphabet, whose rows cannot be told apart.
    pub fn into_board(self) -> std::result::Result<String, String> {
        match self.extent {
            ValueExtent::TooDeep => {
                Err("expected rows of cells, found an array of more dimensions".to_owned())
            }
            ValueExtent::Other => Ok(String::new()),
            _ if self.is_flat => {
                Err("expected rows of cells, found one flat array; give it its shape".to_owned())
            }
            _ => Ok(self.text),
        }
    }
}

fn has_a_line_break(text: &str) -> bool {
    memchr::memchr2(b'\n', b'\r', text.as_bytes()).is_some()
}
