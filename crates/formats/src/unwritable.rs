//! The error that the writers share.

/// The reason why a format cannot hold a level so that it reads back the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unwritable {
    /// The level's text could not be parsed into a board.
    #[error("its text is no board; leave it out with --status")]
    NoBoard,
    #[error("a Sokoban pack holds push levels only; add --game push")]
    NotSokoban,
    #[error("with walls around it, it would be too large")]
    TooLargeWithWalls,
    #[error("a digit grid would close its open wall; leave it out with --status")]
    OpenWall,
    #[error("a digit grid cannot put a box or the player on a goal; use --format sok")]
    OccupiedGoal,
}
