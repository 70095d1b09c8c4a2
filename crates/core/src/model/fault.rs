use super::Reason;
use crate::grid::Spot;

/// Why a level is not well formed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub reason: Reason,
    /// What was found and what was expected, without the place.
    pub message: String,
    /// The cell to blame, in the board or else in `excerpt`.
    pub spot: Option<Spot>,
    /// The line to blame, where it does not follow from the board's first line and `spot`.
    pub line: Option<u64>,
    /// The text as it stood, when no board could be made of it.
    pub excerpt: Vec<String>,
}

impl Fault {
    pub fn new(reason: Reason, message: impl Into<String>) -> Box<Self> {
        Box::new(Self {
            reason,
            message: message.into(),
            spot: None,
            line: None,
            excerpt: Vec::new(),
        })
    }

    pub fn at(mut self: Box<Self>, spot: Spot) -> Box<Self> {
        self.spot = Some(spot);
        self
    }

    pub fn on_line(mut self: Box<Self>, line: u64) -> Box<Self> {
        self.line = Some(line);
        self
    }

    pub fn showing(mut self: Box<Self>, excerpt: Vec<String>) -> Box<Self> {
        self.excerpt = excerpt;
        self
    }
}
