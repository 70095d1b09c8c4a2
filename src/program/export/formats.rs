//! The formats that `export` writes. Each reads back as the same levels.

use std::collections::HashMap;
use std::io::Write;

use anyhow::Result;
use puzzlemill_core::game::Game;
use puzzlemill_core::grid::{MAX_SIDE, tile};
use puzzlemill_core::model::Reason;
use puzzlemill_core::push::Border;
use puzzlemill_formats::draw;

use super::Request;
use super::pack_level::PackLevel;
use super::slc::{self, Slc};
use super::sok::Sok;
use crate::program::report::{Record, write_with_board};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// Each record with its board
    Jsonl,
    /// A Sokoban pack with its notice, titles, notes and solutions
    Sok,
    /// The same in XML
    Slc,
    /// Digit grids
    Contest,
}

impl Format {
    /// Why this level cannot be written in this format.
    pub(super) fn objection(self, record: &Record) -> Option<&'static str> {
        let level = &record.level;
        let puzzle = (self != Self::Jsonl).then(|| level.puzzle())?;
        match self {
            _ if level.width == 0 => Some("its text is no board; leave it out with --status"),
            Self::Sok | Self::Slc if level.game != Game::Push => {
                Some("a Sokoban pack holds push levels only; add --game push")
            }
            Self::Sok | Self::Slc
                if puzzle.border == Border::Implied
                    && level.width.max(level.height) + 2 > MAX_SIDE =>
            {
                Some("with walls around it, it would be too large")
            }
            Self::Contest if record.reason() == Some(Reason::OpenWall) => {
                Some("a digit grid would close its open wall; leave it out with --status")
            }
            Self::Contest
                if puzzle
                    .board
                    .cells
                    .iter()
                    .any(|&tile| tile::to_digit(tile).is_none()) =>
            {
                Some("a digit grid cannot put a box or the player on a goal; use --format sok")
            }
            _ => None,
        }
    }
}

/// The different notices of the chosen levels' files, each with a number.
#[derive(Default)]
pub(super) struct Notices {
    numbers: HashMap<String, usize>,
    texts: Vec<String>,
    latest: usize,
}

impl Notices {
    pub fn number(&mut self, notice: &str) -> usize {
        if self
            .texts
            .get(self.latest)
            .is_none_or(|latest| latest != notice)
        {
            self.latest = *self
                .numbers
                .entry(notice.to_owned())
                .or_insert(self.texts.len());
            if self.latest == self.texts.len() {
                self.texts.push(notice.to_owned());
            }
        }
        self.latest
    }
}

/// Makes bytes for [`Output::write`]. How a level of a pack is written depends on its neighbours, so
/// that is left open.
pub(super) fn render(record: &Record, notice: usize, request: &Request, into: &mut Vec<u8>) {
    let puzzle = record.level.puzzle();
    match request.format {
        Format::Jsonl => write_with_board(record, draw::exact(&puzzle).as_deref(), into),
        Format::Contest => into.extend(draw::digit_grid(&puzzle.board).unwrap_or_default().bytes()),
        Format::Sok | Format::Slc => {
            let level = PackLevel::new(record, notice, request.with_solutions);
            serde_json::to_writer(into, &level).expect("a vector takes any bytes");
        }
    }
}

/// Writes rendered levels, with what has to stand around and between them.
pub(super) struct Output<'a> {
    format: Format,
    out: &'a mut dyn Write,
    last_game: Option<Game>,
    sok: Sok,
    slc: Slc,
    /// Empty if all levels share the one at the top.
    own_notices: Vec<String>,
}

impl<'a> Output<'a> {
    /// `used` are the numbers of the notices that the levels will have.
    pub fn begin(
        format: Format,
        notices: &Notices,
        mut used: impl Iterator<Item = usize>,
        out: &'a mut dyn Write,
    ) -> Result<Self> {
        let shared = used
            .next()
            .filter(|&first| used.all(|other| other == first));
        let top = shared.map_or("", |number| &notices.texts[number]);
        let mut sok = Sok::default();
        let mut slc = Slc::default();
        match format {
            Format::Sok => sok.begin(top, out)?,
            Format::Slc => slc.begin(top, out)?,
            Format::Jsonl | Format::Contest => {}
        }
        Ok(Self {
            format,
            out,
            last_game: None,
            sok,
            slc,
            own_notices: shared.map_or_else(|| notices.texts.clone(), |_| Vec::new()),
        })
    }

    pub fn write(&mut self, game: Game, rendered: &[u8]) -> Result<()> {
        // A list of digit grids is of one game.
        if self
            .last_game
            .replace(game)
            .is_some_and(|last| last != game)
        {
            self.end()?;
        }
        if matches!(self.format, Format::Jsonl | Format::Contest) {
            return Ok(self.out.write_all(rendered)?);
        }
        let level: PackLevel = serde_json::from_slice(rendered)?;
        let notice = self
            .own_notices
            .get(level.notice)
            .map_or("", String::as_str);
        Ok(match self.format {
            Format::Sok => self.sok.level(&level, notice, self.out),
            _ => self.slc.level(&level, notice, self.out),
        }?)
    }

    pub fn end(&mut self) -> Result<()> {
        Ok(match self.format {
            Format::Jsonl => Ok(()),
            Format::Sok => self.sok.end(self.out),
            Format::Slc => slc::end(self.out),
            Format::Contest => self.out.write_all(b"0 0\n"),
        }?)
    }
}
