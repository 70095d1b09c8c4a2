//! The curling rules that hold for a board: those that the user chose, and its legend's for the
//! rest.

use puzzlemill_core::curling::{Blocks, Edge, Rules};

/// The rules that ice maps are made for.
const ICE_RULES: Rules = Rules {
    max_throws: None,
    blocks: Blocks::Fixed,
    edge: Edge::Wall,
};

/// Each curling rule that the user has chosen.
#[derive(Clone, Copy, Debug, Default)]
pub struct ChosenRules {
    /// `Some(None)` lifts the limit.
    pub max_throws: Option<Option<u32>>,
    pub blocks: Option<Blocks>,
    pub edge: Option<Edge>,
}

impl ChosenRules {
    /// Fills in the other rules: those of ice maps, or else the contest's.
    pub fn completed(self, is_ice_map: bool) -> Rules {
        let usual = if is_ice_map {
            ICE_RULES
        } else {
            Rules::default()
        };
        Rules {
            max_throws: self.max_throws.unwrap_or(usual.max_throws),
            blocks: self.blocks.unwrap_or(usual.blocks),
            edge: self.edge.unwrap_or(usual.edge),
        }
    }
}
