//! Writes boards in a legend's alphabet.

use puzzlemill_core::game::{Game, Puzzle};
use puzzlemill_core::grid::{Board, MAX_SIDE, tile};
use puzzlemill_core::model::Reason;
use puzzlemill_core::push::Border;
use puzzlemill_core::shapes::Shape;

use super::{Legend, roles_of};
use crate::xsb::write::xsb_rows;
use crate::{ReadOptions, Unwritable, read_board};

impl Legend {
    /// Returns the puzzle's rows in this alphabet, each with a line end.
    /// Fails unless they read back as the same level.
    #[doc(hidden)]
    pub fn draw(&self, puzzle: &Puzzle) -> Result<String, Unwritable> {
        if puzzle.board.cells.is_empty() {
            return Err(Unwritable::NoBoard);
        }
        self.check_roles(puzzle.game, |tile| puzzle.board.cells.contains(&tile))?;
        let is_open = || (puzzle.validate()).is_err_and(|fault| fault.reason == Reason::OpenWall);
        if self.border() == Border::Implied && is_open() {
            return Err(Unwritable::OpenWallInLegend);
        }
        let walled = self.needs_walls(puzzle).then(|| puzzle.board.walled());
        let board = walled.as_ref().unwrap_or(&puzzle.board);
        if board.width.max(board.height) > MAX_SIDE {
            return Err(Unwritable::TooLargeWithWalls);
        }
        if self.is_xsb() {
            return Ok(xsb_rows(board));
        }
        let rows = self.rows_of(board);
        if !self.reads_as(&rows, board) {
            return Err(Unwritable::Misread);
        }
        Ok(rows)
    }

    /// Fails unless this alphabet suits any board of `shape`, for a writer that cannot look ahead.
    #[doc(hidden)]
    pub fn check_shape(&self, shape: &Shape) -> Result<(), Unwritable> {
        // Only in a room with several boxes may a box or the player start on a goal.
        let may_occur = |tile: u8| shape.is_walled() || tile.count_ones() <= 1;
        self.check_roles(shape.game, may_occur)?;
        // A rink cannot be given walls, so a row of it could be a blank line.
        let may_be_blank = shape.game == Game::Curling && self.has(' ');
        // A long number is read only between separators, and a row of one cell has none.
        let may_lack_separators = *shape.width.start() == 1 && !self.long_numbers.is_empty();
        if may_be_blank || may_lack_separators {
            return Err(Unwritable::Misread);
        }
        Ok(())
    }

    /// Fails unless this legend is for `game`, and has a symbol for each tile that `is_used`.
    fn check_roles(&self, game: Game, is_used: impl Fn(u8) -> bool) -> Result<(), Unwritable> {
        if game != self.game {
            return Err(Unwritable::OtherGame(self.game.code()));
        }
        roles_of(game)
            .find(|role| self.symbol_of(role.tile).is_none() && is_used(role.tile))
            .map_or(Ok(()), |role| Err(Unwritable::MissingRole(role.name)))
    }

    /// Returns true if the puzzle's edge must be drawn as walls.
    /// Where a space is a symbol, the walls keep a row from being a blank line.
    fn needs_walls(&self, puzzle: &Puzzle) -> bool {
        puzzle.game == Game::Push
            && puzzle.border == Border::Implied
            && (self.border() == Border::Drawn || self.has(' '))
    }

    /// Returns the first character that stands for `tile`, or else the first long number.
    fn symbol_of(&self, tile: u8) -> Option<String> {
        fn first(symbols: &[(impl ToString, u8)], tile: u8) -> Option<String> {
            let found = symbols.iter().find(|(_, known)| *known == tile);
            found.map(|(symbol, _)| symbol.to_string())
        }
        first(&self.tiles, tile).or_else(|| first(&self.long_numbers, tile))
    }

    /// Returns the text between two cells. Only an alphabet of numbers has any.
    fn cell_separator(&self) -> &'static str {
        let has_digits_only = self.tiles.iter().all(|(symbol, _)| symbol.is_ascii_digit());
        match has_digits_only || !self.long_numbers.is_empty() {
            true if self.has(' ') => ",",
            true => " ",
            false => "",
        }
    }

    /// Returns the rows of a board whose tiles all have symbols.
    fn rows_of(&self, board: &Board) -> String {
        let tiles = 0..=tile::PLAYER | tile::GOAL;
        let symbols = Vec::from_iter(tiles.map(|tile| self.symbol_of(tile).unwrap_or_default()));
        let symbol = |&tile: &u8| symbols.get(usize::from(tile)).map_or("", String::as_str);
        let separator = self.cell_separator();
        let line = |row: &[u8]| Vec::from_iter(row.iter().map(symbol)).join(separator) + "\n";
        board.rows().map(line).collect()
    }

    /// Returns true if the reader makes `board` of `rows`.
    /// A user's symbols may be spaces, brackets or escapes, which mean something else to it.
    fn reads_as(&self, rows: &str, board: &Board) -> bool {
        let options = ReadOptions {
            legend: Some(self.clone()),
            ..ReadOptions::default()
        };
        read_board(rows, &options).puzzle.board == *board
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{puzzle, read};

    const FULL: &str = "######\n#+$* #\n######\n";
    const GRID: &str = "3 2\n4 2 3\n0 0 0\n";

    fn drawn(legend: &str, text: &str) -> Result<String, Unwritable> {
        legend
            .parse::<Legend>()
            .unwrap()
            .draw(&read(text)[0].puzzle)
    }

    #[test]
    fn each_role_gets_its_first_symbol() {
        let long = "wall=-1,floor=0,goal=1,box=20,player=3";
        for (legend, text, rows) in [
            ("ragen", FULL, "######\n#SX√_#\n######\n"),
            ("mf8", FULL, "HHHHHH\nHx$*_H\nHHHHHH\n"),
            ("gym-sokoban", GRID, "5 4 2\n1 1 1\n"),
            ("puzzlescript", GRID, "P*O\n...\n"),
            ("ice", "3 2\n2 1 3\n0 0 0\n", "S0F\n...\n"),
            (long, GRID, "3 20 1\n0 0 0\n"),
        ] {
            assert_eq!(drawn(legend, text).as_deref(), Ok(rows));
        }
    }

    #[test]
    fn an_alphabet_with_a_space_gets_walls_around_a_grid() {
        for legend in ["xsb", "wall=#,floor= ,goal=.,box=$,player=@"] {
            let rows = drawn(legend, GRID).unwrap();
            assert_eq!(rows, "#####\n#@$.#\n#   #\n#####\n");
            assert_eq!(puzzle(&rows).fingerprint(), puzzle(GRID).fingerprint());
        }
    }

    #[test]
    fn a_board_that_would_not_read_back_is_refused() {
        let rink = "3 2\n2 1 3\n0 0 0\n";
        for (legend, text, objection) in [
            ("leetcode", FULL, Unwritable::MissingRole("box-on-goal")),
            (
                "puzzlescript",
                FULL,
                Unwritable::MissingRole("player-on-goal"),
            ),
            ("ragen", rink, Unwritable::OtherGame("push")),
            ("ice", GRID, Unwritable::OtherGame("curling")),
            (
                "ragen",
                "## ##\n#@$.#\n#####\n",
                Unwritable::OpenWallInLegend,
            ),
            ("ice= ,block=#,start=S,goal=G", rink, Unwritable::Misread),
        ] {
            assert_eq!(drawn(legend, text), Err(objection), "{legend}");
        }
    }
}
