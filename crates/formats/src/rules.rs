//! Combines the curling rules that the user chose with the defaults of a board's legend.

use puzzlemill_core::curling::{Blocks, CurlingRules, Edge};

/// The rules that ice maps are made for.
const ICE_RULES: CurlingRules = CurlingRules {
    max_throws: None,
    blocks: Blocks::Fixed,
    edge: Edge::Wall,
};

/// The curling rules that the user has chosen. A rule that was not chosen is `None`.
#[derive(Clone, Copy, Debug, Default)]
pub struct ChosenRules {
    /// The limit on throws, where `Some(None)` lifts the limit.
    pub max_throws: Option<Option<u32>>,
    pub blocks: Option<Blocks>,
    pub edge: Option<Edge>,
}

impl ChosenRules {
    /// Returns the chosen rules with defaults for those that were not chosen. The defaults are the
    /// rules of ice maps if `is_ice_map` is true, and the contest's rules otherwise.
    pub fn completed(self, is_ice_map: bool) -> CurlingRules {
        let usual = if is_ice_map {
            ICE_RULES
        } else {
            CurlingRules::default()
        };
        CurlingRules {
            max_throws: self.max_throws.unwrap_or(usual.max_throws),
            blocks: self.blocks.unwrap_or(usual.blocks),
            edge: self.edge.unwrap_or(usual.edge),
        }
    }
}
