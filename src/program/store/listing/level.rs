//! The encoding of one level in the listing.

use puzzlemill_core::curling::{Blocks, CurlingRules, Edge};
use puzzlemill_core::game::{Game, Puzzle, Rules};
use puzzlemill_core::grid::Spot;
use puzzlemill_core::model::{Fault, Reason, Solution};
use puzzlemill_core::push::Border;
use puzzlemill_formats::{Entry, parse_moves};
use strum::VariantArray;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use crate::program::store::codec::{Decoder, Encode};
use crate::program::store::record::RecordFilter;

/// The number that tags a level's notes among its attachments, the optional fields at the end of an
/// encoded level.
const NOTES: u64 = 1;
/// The number that tags the text that could not be parsed into a board, among a level's attachments
/// (the optional fields at the end of an encoded level).
const EXCERPT: u64 = 2;
/// The number that tags a curling level's rules among its attachments. It has them only if they
/// differ from the run's.
const OWN_RULES: u64 = 3;
/// The longest text of an invalid board that the listing keeps.
const MAX_EXCERPT_BYTES: usize = 4 << 10;
/// Each value that the first byte of an encoded board can have, with the game and the kind of
/// border (drawn as walls, or implied) that it stands for. Other values are free for further games.
const KINDS: [(u8, Game, Border); 3] = [
    (0, Game::Curling, Border::Implied),
    (1, Game::Push, Border::Implied),
    (3, Game::Push, Border::Drawn),
];

/// Part of the hash seed of every journal key. Run folders hold keys made with it, so it never
/// changes.
const KEY_SEED: u64 = 1 << 48;
/// The greatest length in bytes of an encoded board whose journal key may collide with another's.
/// For inputs this short, a small change of XXH3's seed (the rules) can cancel a small change of
/// the input (one cell). The records of such boards are therefore told apart by their fingerprints
/// too.
const MAX_COLLIDING_BYTES: usize = 16;

/// A level as the listing holds it.
#[derive(Clone, Copy)]
pub(crate) struct ListedLevel<'a> {
    pub file: &'a str,
    /// The level's number in its file, from 1.
    pub number: u64,
    /// The line of the file on which the level begins.
    pub line: u64,
    pub title: &'a str,
    pub author: &'a str,
    pub game: Game,
    border: Border,
    pub width: usize,
    pub height: usize,
    /// The number of boxes, without those that are walled off on a goal, or `None` if the level is
    /// invalid or its game has no boxes.
    pub boxes: Option<u32>,
    /// Why the level is invalid, with the message for the user, or `None` if it is valid.
    pub fault: Option<(Reason, &'a str)>,
    /// The letters of the best solution that came with the level.
    pub stored: Option<&'a [u8]>,
    /// The text that came with the level in its file.
    pub notes: &'a str,
    /// The level's curling rules, if its file has made them differ from the run's.
    pub own_rules: Option<CurlingRules>,
    /// The encoded board: its game and border, its size, and two tiles per byte.
    exact_board: &'a [u8],
    /// All bytes of the level in the listing.
    pub(super) encoded: &'a [u8],
    /// The offset in `encoded` at which the attachments, such as the notes, begin.
    attachments_start: usize,
}

impl<'a> ListedLevel<'a> {
    /// Appends the encoding of a level to `into`, with `stored` as the best solution that came with
    /// it.
    pub fn encode(
        entry: &Entry,
        stored: Option<&Solution>,
        own_rules: Option<CurlingRules>,
        into: &mut Vec<u8>,
    ) {
        let Puzzle {
            game,
            border,
            board,
        } = &entry.puzzle;
        let kind = KINDS
            .iter()
            .find(|kind| (kind.1, kind.2) == (*game, *border));
        into.push(kind.expect("every game has its kinds").0);
        into.number(board.width as u64);
        into.number(board.height as u64);
        let (pairs, odd) = board.cells.as_chunks::<2>();
        into.extend(
            pairs
                .iter()
                .map(|&pair| u16::from_le_bytes(pair))
                .map(|pair| (pair | pair >> 4) as u8),
        );
        into.extend_from_slice(odd);
        into.number(entry.number);
        into.number(entry.line);
        into.bytes(entry.title.as_bytes());
        into.bytes(entry.author.as_bytes());
        into.optional(if entry.fault.is_none() {
            entry.puzzle.boxes()
        } else {
            None
        });
        into.optional(entry.fault.as_ref().map(|fault| fault.reason as u32));
        if let Some(fault) = &entry.fault {
            into.bytes(entry.describe(fault).as_bytes());
        }
        into.bytes(stored.map_or(&[], |solution| &solution.letters));
        if !entry.notes.is_empty() {
            into.number(NOTES);
            into.bytes(entry.notes.as_bytes());
        }
        if let Some(excerpt) = entry.fault.as_deref().and_then(encode_excerpt) {
            into.number(EXCERPT);
            into.bytes(&excerpt);
        }
        if let Some(rules) = own_rules {
            into.number(OWN_RULES);
            into.bytes(&encode_rules(rules));
        }
    }

    /// Decodes a level of the file named `file`, or returns `None` if the bytes are malformed.
    #[inline]
    pub fn decode(file: &'a str, encoded: &'a [u8]) -> Option<Self> {
        let mut from = Decoder(encoded);
        let kind = from.byte()?;
        let (_, game, border) = KINDS.into_iter().find(|&(known, ..)| known == kind)?;
        let width = usize::from(from.number::<u16>()?);
        let height = usize::from(from.number::<u16>()?);
        from.take((width * height).div_ceil(2))?;
        let exact_board = &encoded[..encoded.len() - from.0.len()];
        let number = from.number()?;
        let line = from.number()?;
        let title = from.text()?;
        let author = from.text()?;
        let boxes = from.optional()?;
        let fault = match from.optional::<usize>()? {
            Some(reason) => Some((*Reason::VARIANTS.get(reason)?, from.text()?)),
            None => None,
        };
        let stored = Some(from.bytes()?).filter(|letters| !letters.is_empty());
        let attachments_start = encoded.len() - from.0.len();
        let mut notes = "";
        let mut own_rules = None;
        while let Some(kind) = from.number::<u64>() {
            match kind {
                NOTES => notes = from.text()?,
                OWN_RULES => own_rules = Some(decode_rules(from.bytes()?)?),
                _ => _ = from.bytes()?,
            }
        }
        Some(Self {
            file,
            number,
            line,
            title,
            author,
            game,
            border,
            width,
            height,
            boxes,
            fault,
            stored,
            notes,
            own_rules,
            attachments_start,
            exact_board,
            encoded,
        })
    }

    /// Returns the text that no board could be made of, and the character to blame if there is one.
    /// Returns `None` if the listing has no such text.
    pub fn excerpt(&self) -> Option<(&'a str, Option<Spot>)> {
        let mut from = Decoder(&self.encoded[self.attachments_start..]);
        let mut attachments = std::iter::from_fn(|| Some((from.number::<u64>()?, from.bytes()?)));
        let mut from = Decoder(attachments.find(|&(kind, _)| kind == EXCERPT)?.1);
        let spot = from.optional()?.zip(from.optional()?);
        let spot = spot.map(|(row, column)| Spot { row, column });
        Some((from.text()?, spot))
    }

    /// Overwrites `puzzle` with this level's board and game, reusing its memory.
    #[inline]
    pub fn unpack_into(&self, puzzle: &mut Puzzle) {
        let size = self.width * self.height;
        let packed = &self.exact_board[self.exact_board.len() - size.div_ceil(2)..];
        puzzle.game = self.game;
        puzzle.border = self.border;
        puzzle.board.width = self.width;
        puzzle.board.height = self.height;
        puzzle.board.cells.resize(2 * packed.len(), 0);
        for (pair, &byte) in puzzle
            .board
            .cells
            .as_chunks_mut::<2>()
            .0
            .iter_mut()
            .zip(packed)
        {
            *pair = ((u16::from(byte) | u16::from(byte) << 4) & 0x0F0F).to_le_bytes();
        }
        puzzle.board.cells.truncate(size);
    }

    pub fn puzzle(&self) -> Puzzle {
        let mut puzzle = Puzzle::default();
        self.unpack_into(&mut puzzle);
        puzzle
    }

    /// Returns the journal key of this exact board's result under `rules`.
    #[inline]
    pub fn key(&self, rules: &Rules) -> u128 {
        xxh3_128_with_seed(self.exact_board, KEY_SEED ^ rules.code(self.game))
    }

    /// Returns what tells this board's records under `rules` from all others.
    pub(in crate::program::store) fn record_filter(&self, rules: &Rules) -> RecordFilter {
        let is_short = self.exact_board.len() <= MAX_COLLIDING_BYTES && self.fault.is_none();
        RecordFilter {
            key: self.key(rules),
            fingerprint: is_short.then(|| self.puzzle().fingerprint()),
        }
    }

    /// Replays the best solution that came with the level. Returns `None` if there is none, or if
    /// it is illegal under `rules`.
    pub fn stored_solution(&self, rules: &Rules) -> Option<Solution> {
        let moves = parse_moves(self.stored?).ok()?;
        self.puzzle().replay(rules, &moves).ok()
    }

    /// Returns the hash that decides the level's shard, the part of a split corpus that it falls
    /// to. For a valid level it depends only on the board, so the level keeps its shard when others
    /// come and go.
    pub fn board_hash(&self) -> u64 {
        xxh3_64(if self.fault.is_some() {
            &self.encoded[..self.attachments_start]
        } else {
            self.exact_board
        })
    }
}

/// Encodes the lines of text that could not be parsed into a board, with the row and column of the
/// faulty character if known. Returns `None` if the text is empty or longer than
/// [`MAX_EXCERPT_BYTES`].
fn encode_excerpt(fault: &Fault) -> Option<Vec<u8>> {
    let length: usize = fault.excerpt.iter().map(String::len).sum();
    (1..=MAX_EXCERPT_BYTES).contains(&length).then(|| {
        let mut encoded = Vec::new();
        encoded.optional(fault.spot.map(|spot| spot.row as u32));
        encoded.optional(fault.spot.map(|spot| spot.column as u32));
        encoded.bytes(fault.excerpt.join("\n").as_bytes());
        encoded
    })
}

fn encode_rules(rules: CurlingRules) -> Vec<u8> {
    let mut encoded = vec![rules.blocks as u8, rules.edge as u8];
    encoded.optional(rules.max_throws);
    encoded
}

fn decode_rules(encoded: &[u8]) -> Option<CurlingRules> {
    let mut from = Decoder(encoded);
    Some(CurlingRules {
        blocks: *Blocks::VARIANTS.get(usize::from(from.byte()?))?,
        edge: *Edge::VARIANTS.get(usize::from(from.byte()?))?,
        max_throws: from.optional()?,
    })
}
