//! Parses answers as agents write them: letters, words or digits, run together or in a list.

use puzzlemill_core::game::Action;
use puzzlemill_core::grid::Direction;

use super::Actions;
use super::lurd::parse_moves;

/// The most characters of an invalid token that an error message quotes.
const QUOTED_CHARACTERS: usize = 20;

/// Parses an agent's answer into actions. Digits are looked up in `actions` if that is given, and
/// are run-lengths otherwise. The error says why the text is not a list of moves.
pub(crate) fn parse_answer(text: &str, actions: Option<Actions>) -> Result<Vec<Action>, String> {
    let text = text.trim();
    let listed = text
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'));
    let is_separator = |symbol: char| {
        symbol.is_whitespace()
            || matches!(symbol, ',' | '|')
            || listed.is_some() && matches!(symbol, '"' | '\'')
    };
    let pieces = listed.unwrap_or(text).split(is_separator);
    let mut pieces: Vec<_> = pieces.filter(|piece| !piece.is_empty()).collect();
    // Episodes of different lengths are padded with -1 to fit one array.
    while pieces.pop_if(|last| whole_number(last) == "-1").is_some() {}
    let has_digits = text.contains(|symbol: char| symbol.is_ascii_digit());
    match (actions.filter(|_| has_digits), &pieces[..]) {
        (None, _) => parse_letters(&pieces),
        (Some(actions), [packed]) if listed.is_none() && is_number(packed) => (0..packed.len())
            .map(|at| parse_digit(&packed[at..=at], actions))
            .collect(),
        (Some(actions), _) => pieces
            .iter()
            .map(|piece| parse_digit(whole_number(piece), actions))
            .collect(),
    }
}

/// Returns a token without a trailing `.0` or `.`, so that `2.0` becomes `2`. Data tools save a
/// column of integers as floats if a value is missing from it.
fn whole_number(piece: &str) -> &str {
    piece.trim_end_matches(".0").trim_end_matches('.')
}

/// Returns the action that a one-digit number stands for, or an error message.
fn parse_digit(number: &str, actions: Actions) -> Result<Action, String> {
    let digit = number.parse().ok().filter(|_| number.len() == 1);
    let action = digit.and_then(|digit| actions.of_digit(digit));
    action.ok_or_else(|| format!("{} is not among the actions {actions}", quoted(number)))
}

/// Parses tokens that are LURD letters or direction names such as `up`.
fn parse_letters(pieces: &[&str]) -> Result<Vec<Action>, String> {
    let mut letters = Vec::new();
    for piece in pieces {
        let is_named = |way: &Direction| way.name().eq_ignore_ascii_case(piece);
        match Direction::ALL.into_iter().find(is_named) {
            Some(direction) => letters.push(direction.letter()),
            None if is_lurd(piece) => letters.extend_from_slice(piece.as_bytes()),
            None if is_number(piece) => {
                let number = quoted(piece);
                return Err(format!(
                    "{number} is no move; if digits are actions, list those with --actions"
                ));
            }
            None => {
                let piece = quoted(piece);
                return Err(format!(
                    "{piece} is neither LURD nor one of up, down, left and right"
                ));
            }
        }
    }
    let moves = parse_moves(&letters).map_err(|error| error.to_string())?;
    Ok(moves.into_iter().map(Action::Go).collect())
}

/// Returns true if a token is LURD, with or without run-lengths. A token that ends in a count is
/// not, because in `up 2, left 3` the count would repeat the wrong move.
fn is_lurd(piece: &str) -> bool {
    let is_symbol = |symbol: u8| {
        Direction::from_letter(symbol).is_some() || matches!(symbol, b'0'..=b'9' | b'(' | b')')
    };
    piece.bytes().all(is_symbol) && !piece.ends_with(|symbol: char| symbol.is_ascii_digit())
}

fn is_number(piece: &str) -> bool {
    piece.bytes().all(|symbol| symbol.is_ascii_digit())
}

/// Returns a token in quotes for an error message, shortened if it is long.
fn quoted(piece: &str) -> String {
    let start: String = piece.chars().take(QUOTED_CHARACTERS).collect();
    let more = if start.len() < piece.len() { "..." } else { "" };
    format!("{start:?}{more}")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Parses an answer, and returns its actions as letters.
    fn read(text: &str, actions: Option<&str>) -> Result<String, String> {
        let actions = actions.map(|letters| letters.parse().unwrap());
        let letter = |action: Action| action.direction().map_or(b'_', Direction::letter);
        let letters = parse_answer(text, actions)?.into_iter().map(letter);
        Ok(letters.map(char::from).collect())
    }

    #[test]
    fn every_spelling_gives_the_same_moves() {
        for text in [
            "udRR",
            " u d\tR\r\nR\n",
            "U,D,R,R,",
            "ud2r",
            "(u d) 2(r)",
            "Up || Down || Right || Right",
            "up, DOWN,\u{A0}right, r",
            "['up', 'down', 'right', 'right']",
            r#"["ud", "2R"]"#,
        ] {
            assert_eq!(read(text, None).as_deref(), Ok("udrr"), "{text}");
        }
        for text in [
            "0211",
            "0 2 1 1",
            "[0,2,1,1]",
            "[0.0, 2.0, 1.0, 1.0]",
            "[0. 2. 1. 1.]",
            "[0, 2, 1, 1, -1, -1]",
            "[ 0.  2.  1.  1. -1.]",
            "udrr",
        ] {
            assert_eq!(read(text, Some("urdl")).as_deref(), Ok("udrr"), "{text}");
        }
        assert_eq!(read("0158", Some("_udlrudlr")).as_deref(), Ok("_uur"));
        for text in ["", " \n", "[]", "[-1, -1]"] {
            assert_eq!(read(text, Some("urdl")).as_deref(), Ok(""));
        }
    }

    #[test]
    fn each_environment_has_its_own_digits() {
        use Action::{Go, Stay, Walk};
        use Direction::{Down, Left, Right, Up};
        let read = |text, name: &str| parse_answer(text, name.parse().ok());
        let pushes = [Stay, Go(Up), Go(Down), Go(Left), Go(Right)];
        let walks = [Walk(Up), Walk(Down), Walk(Left), Walk(Right)];
        for name in ["gym-sokoban", "_udlrudlr"] {
            assert_eq!(read("01234", name).unwrap(), pushes);
            assert_eq!(read("5678", name).unwrap(), walks);
        }
        assert_eq!(read("01234", "RAGEN").unwrap(), pushes);
        assert!(read("5", "ragen").unwrap_err().contains("ragen"));
        let clockwise = [Go(Up), Go(Right), Go(Down), Go(Left)];
        assert_eq!(read("0123", "jumanji").unwrap(), clockwise);
    }

    #[test]
    fn what_could_be_misread_is_refused() {
        for (text, actions, complaint) in [
            ("I give up", None, "\"I\" is neither"),
            ("up 2, left 3", None, "--actions"),
            ("r2 u", None, "\"r2\" is neither"),
            ("0211", None, "--actions"),
            ("[[\"up\"], [\"down\"]]", None, "\"[\" is neither"),
            ("2(r", None, "belongs to nothing"),
            ("99999999999r", None, "more than"),
            ("0214", Some("urdl"), "\"4\" is not among the actions urdl"),
            ("[10]", Some("urdl"), "\"10\" is not"),
            ("1, 10", Some("urdl"), "\"10\" is not"),
            ("[1, -1, 1]", Some("urdl"), "\"-1\" is not"),
            ("2r", Some("urdl"), "\"2r\" is not"),
            ("1é", Some("urdl"), "\"1é\" is not"),
        ] {
            let error = read(text, actions).unwrap_err();
            assert!(error.contains(complaint), "{text}: {error}");
        }
    }
}
