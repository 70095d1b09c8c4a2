//! The error for a level that is not well formed.

use super::Reason;
use crate::grid::Spot;

/// Why a level is not well formed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub reason: Reason,
    /// A message that says what was expected and what was found. It does not name the location.
    pub message: String,
    /// The cell where the fault is: in the board, or in `excerpt` if there is no board.
    pub spot: Option<Spot>,
    /// The line of the file where the fault is. It is set only if it cannot be worked out from the
    /// board's first line and `spot`.
    pub line: Option<u64>,
    /// The level's original lines of text, kept if they could not be parsed into a board.
    pub excerpt: Vec<String>,
}

impl Fault {
    /// Creates a fault with no location and no excerpt.
    pub fn new(reason: Reason, message: impl Into<String>) -> Box<Self> {
        Box::new(Self {
            reason,
            message: message.into(),
            spot: None,
            line: None,
            excerpt: Vec::new(),
        })
    }

    /// Sets the cell where the fault is.
    pub fn at(mut self: Box<Self>, spot: Spot) -> Box<Self> {
        self.spot = Some(spot);
        self
    }

    /// Sets the line of the file where the fault is.
    pub fn on_line(mut self: Box<Self>, line: u64) -> Box<Self> {
        self.line = Some(line);
        self
    }

    /// Sets the lines of text to show in place of a board.
    pub fn showing(mut self: Box<Self>, excerpt: Vec<String>) -> Box<Self> {
        self.excerpt = excerpt;
        self
    }
}
