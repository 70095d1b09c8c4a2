//! Reads boards in other people's alphabets. The same character means different things in them, so
//! an alphabet is always named and never guessed.

mod block;
mod board;
mod forum;
mod grid;
mod row;
mod wrapping;
mod write;

use std::fmt;
use std::str::FromStr;

pub(super) use self::block::LegendBlock;
pub(super) use self::forum::forum_board_length;
pub use self::grid::GridReader;
use puzzlemill_core::game::Game;
use puzzlemill_core::grid::tile;
use puzzlemill_core::push::Border;

use crate::ChosenRules;

/// A kind of cell that a legend can give a character, such as `wall` or `box-on-goal`.
struct LegendRole {
    name: &'static str,
    tile: u8,
    /// Whether a legend that is given as pairs must name this role.
    is_required: bool,
}

/// Creates a role. Every legend must give the role a symbol, unless `tile` combines two things,
/// such as a box and a goal.
const fn role(name: &'static str, tile: u8) -> LegendRole {
    LegendRole {
        name,
        tile,
        is_required: tile.count_ones() <= 1,
    }
}

const PUSH_ROLES: [LegendRole; 7] = [
    role("wall", tile::WALL),
    role("floor", tile::FLOOR),
    role("goal", tile::GOAL),
    role("box", tile::PIECE),
    role("box-on-goal", tile::PIECE | tile::GOAL),
    role("player", tile::PLAYER),
    role("player-on-goal", tile::PLAYER | tile::GOAL),
];

const CURLING_ROLES: [LegendRole; 4] = [
    role("ice", tile::FLOOR),
    role("block", tile::WALL),
    role("start", tile::PIECE),
    role("goal", tile::GOAL),
];

/// The name of the legend of the standard Sokoban characters.
const XSB: &str = "xsb";
/// The name of the legend of ice maps, which are a kind of curling.
const ICE: &str = "ice";
/// The name of the legend of the MF8 forum, whose boards stand between tags.
const MF8: &str = "mf8";

/// The built-in legends: each one's name, its game, and the characters of each role in the order of
/// [`roles_of`].
const NAMED_LEGENDS: [(&str, Game, &[&str]); 9] = [
    (XSB, Game::Push, &["#", " -_", ".", "$b", "*B", "@p", "+P"]),
    ("ragen", Game::Push, &["#", "_", "O", "X", "√", "P", "S"]),
    (
        "reasoning-gym",
        Game::Push,
        &["+", "-", "X", "@", "$", "*", "%"],
    ),
    (
        "gym-sokoban",
        Game::Push,
        &["0", "1", "2", "4", "3", "5", "6"],
    ),
    (
        "puzzlescript",
        Game::Push,
        &["#", ".", "Oo", "*", "@", "Pp"],
    ),
    ("leetcode", Game::Push, &["#", ".", "T", "B", "", "S"]),
    ("pcg-benchmark", Game::Push, &["0", "1", "4", "3", "", "2"]),
    (MF8, Game::Push, &["H", "_-", ".", "$", "*", "a", "xX"]),
    (ICE, Game::Curling, &[".", "0", "S", "F"]),
];

/// The invisible character that asks for an emoji's picture. It takes up no cell.
const VARIATION_SELECTOR: char = '\u{FE0F}';

/// A mapping from the characters or numbers of a board to walls, boxes and other kinds of cell. It
/// is parsed from what the program's `--legend` takes: the name of a built-in legend such as
/// `gym-sokoban`, or pairs such as `wall=W,floor=_,...`.
///
/// Levels that are read with the legend `ice` are curling levels with fixed blocks, a walled edge
/// and no limit of throws. The solver's `Options` can override each of these rules.
#[derive(Clone, Debug)]
pub struct Legend {
    /// The legend's name, or its pairs as the user gave them.
    name: String,
    game: Game,
    /// Each character of the alphabet, with the tile flags that it stands for.
    tiles: Vec<(char, u8)>,
    /// Each number of the alphabet that takes more than one character, with its tile flags. Only
    /// rows with separators between their cells can have those.
    long_numbers: Vec<(i16, u8)>,
}

impl Legend {
    /// Returns true for the `xsb` legend, which has the standard Sokoban characters. It serves to
    /// read XSB rows that stand in quotes, brackets or other text. Bare XSB is read as if there
    /// were no legend.
    pub(super) fn is_xsb(&self) -> bool {
        self.name == XSB
    }

    /// Returns the curling rules that this legend brings. Only `ice` has any.
    #[doc(hidden)]
    pub fn rules(&self) -> ChosenRules {
        if self.name == ICE {
            ChosenRules::OF_ICE_MAPS
        } else {
            ChosenRules::default()
        }
    }

    /// Returns whether boards in this legend draw their outer walls or only imply them.
    fn border(&self) -> Border {
        if self.is_xsb() {
            Border::Drawn
        } else {
            Border::Implied
        }
    }

    #[inline]
    fn tile_of(&self, symbol: char) -> Option<u8> {
        let found = self.tiles.iter().find(|&&(known, _)| known == symbol);
        found.map(|&(_, tile)| tile)
    }

    /// Returns true if the character stands for a tile, or is part of a longer number that does,
    /// such as `-1`.
    #[inline]
    pub(super) fn has(&self, symbol: char) -> bool {
        let is_in_a_number = |&(number, _): &(i16, u8)| number.to_string().contains(symbol);
        self.tile_of(symbol).is_some() || self.long_numbers.iter().any(is_in_a_number)
    }

    /// Returns each number of the alphabet, with the tile flags that it stands for.
    fn numbers(&self) -> impl Iterator<Item = (i64, u8)> {
        let as_a_digit = |&(symbol, tile): &(char, u8)| Some((symbol.to_digit(10)?.into(), tile));
        let long = self.long_numbers.iter();
        let long = long.map(|&(number, tile)| (number.into(), tile));
        self.tiles.iter().filter_map(as_a_digit).chain(long)
    }

    fn tile_of_number(&self, number: i64) -> Option<u8> {
        let found = self.numbers().find(|&(known, _)| known == number);
        found.map(|(_, tile)| tile)
    }

    /// Returns the alphabet's characters in quotes, for an error message.
    fn symbols(&self) -> String {
        let symbols = self.tiles.iter().map(|(symbol, _)| format!("{symbol:?}"));
        let numbers = self
            .long_numbers
            .iter()
            .map(|(number, _)| number.to_string());
        symbols.chain(numbers).collect::<Vec<_>>().join(" ")
    }

    /// Returns the built-in legend with this name, ignoring case.
    fn named(name: &str) -> Option<Self> {
        let is_it = |(known, ..): &&(&str, _, _)| known.eq_ignore_ascii_case(name);
        let &(name, game, symbols) = NAMED_LEGENDS.iter().find(is_it)?;
        let of_a_role = |(role, symbols): (&'static LegendRole, &&'static str)| {
            symbols.chars().map(|symbol| (symbol, role.tile))
        };
        Some(Self {
            name: name.to_owned(),
            game,
            tiles: roles_of(game).zip(symbols).flat_map(of_a_role).collect(),
            long_numbers: Vec::new(),
        })
    }

    /// Returns all built-in legends.
    pub(super) fn all_named() -> impl Iterator<Item = Self> {
        let names = NAMED_LEGENDS.iter().map(|(name, ..)| name);
        names.filter_map(|name| Self::named(name))
    }

    /// Parses a legend such as `wall=W,floor=_`. The roles that it names decide its game.
    fn from_pairs(text: &str) -> Result<Self, String> {
        let pairs = pairs(&text.replace(VARIATION_SELECTOR, ""))?;
        let is_curling =
            |(name, _): &(String, LegendSymbol)| ["ice", "block", "start"].contains(&&name[..]);
        let game = if pairs.iter().any(is_curling) {
            Game::Curling
        } else {
            Game::Push
        };
        let mut legend = Self {
            name: text.to_owned(),
            game,
            tiles: Vec::new(),
            long_numbers: Vec::new(),
        };
        let mut given = Vec::new();
        for (name, symbol) in pairs {
            let role = roles_of(game).find(|role| role.name == name);
            let role = role.ok_or_else(|| format!("{name:?} is no role in {}", game.code()))?;
            legend.add(symbol, role.tile)?;
            given.push(role.tile);
        }
        let is_given = |role: &LegendRole| given.contains(&role.tile);
        match roles_of(game).find(|role| role.is_required && !is_given(role)) {
            Some(role) => Err(format!("{} is missing", role.name)),
            None => Ok(legend),
        }
    }

    /// Adds `symbol` to the legend with the meaning `tile`. Returns an error message if the legend
    /// has that symbol already.
    fn add(&mut self, symbol: LegendSymbol, tile: u8) -> Result<(), String> {
        match symbol {
            LegendSymbol::Character(symbol) if self.tile_of(symbol).is_some() => {
                return Err(format!("{symbol:?} is given twice"));
            }
            LegendSymbol::Number(number) if self.tile_of_number(number.into()).is_some() => {
                return Err(format!("{number} is given twice"));
            }
            LegendSymbol::Character(symbol) => self.tiles.push((symbol, tile)),
            LegendSymbol::Number(number) => self.long_numbers.push((number, tile)),
        }
        Ok(())
    }
}

/// The character or number that stands for a kind of cell in a legend, such as the `W` of `wall=W`.
enum LegendSymbol {
    Character(char),
    /// A whole number outside 0 to 9, which one character cannot write.
    Number(i16),
}

fn roles_of(game: Game) -> impl Iterator<Item = &'static LegendRole> {
    match game {
        Game::Push => PUSH_ROLES.iter(),
        Game::Curling => CURLING_ROLES.iter(),
    }
}

/// Splits `ROLE=CHARACTER,...` into role names and symbols. A role's character may be a comma
/// too, or a whole number.
fn pairs(mut text: &str) -> Result<Vec<(String, LegendSymbol)>, String> {
    let mut pairs = Vec::new();
    while !text.is_empty() {
        let pair = text.split_once('=');
        let (name, rest) =
            pair.ok_or_else(|| format!("{text:?} is no name and no ROLE=CHARACTER"))?;
        let name = name.trim();
        let (word, after) = rest.split_once(',').unwrap_or((rest, ""));
        // The least number is left out, so that it can stand for cells that are no number at all.
        let is_long = |number: &i16| !(0..10).contains(number) && *number != i16::MIN;
        if let Some(number) = word.parse().ok().filter(is_long) {
            pairs.push((name.to_owned(), LegendSymbol::Number(number)));
            text = after;
            continue;
        }
        let mut symbols = rest.chars();
        let symbol = symbols.next().filter(|symbol| !symbol.is_control());
        let is_one = matches!(symbols.next(), None | Some(','));
        let symbol = symbol.filter(|_| is_one).map(LegendSymbol::Character);
        pairs.push((
            name.to_owned(),
            symbol.ok_or_else(|| {
                format!("{name} needs one character, or a whole number up to ±32767")
            })?,
        ));
        text = symbols.as_str();
    }
    Ok(pairs)
}

/// The error for a text that is not a valid [`Legend`]. Its message lists the names and the roles.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadLegend(String);

impl FromStr for Legend {
    type Err = BadLegend;

    fn from_str(text: &str) -> Result<Self, BadLegend> {
        let list = |game| {
            roles_of(game)
                .map(|role| role.name)
                .collect::<Vec<_>>()
                .join(", ")
        };
        let with_help = |problem| {
            BadLegend(format!(
                "{problem}\n\nGive a name ({}), or pairs such as wall=W,floor=_ for the roles\n  \
                 of push: {} (the two on a goal may be left out)\n  or of curling: {}",
                NAMED_LEGENDS.map(|(name, ..)| name).join(", "),
                list(Game::Push),
                list(Game::Curling),
            ))
        };
        Self::named(text).map_or_else(|| Self::from_pairs(text).map_err(with_help), Ok)
    }
}

impl fmt::Display for Legend {
    fn fmt(&self, into: &mut fmt::Formatter) -> fmt::Result {
        into.write_str(&self.name)
    }
}
