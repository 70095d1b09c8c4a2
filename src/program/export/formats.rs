//! Connects `export` to the writer of each format. Every format reads back as the same levels.

use std::io::Write;

use anyhow::Result;
use puzzlemill_core::game::{Game, Puzzle};
use puzzlemill_formats::{ContestWriter, PackLevel, SlcWriter, SokWriter, Unwritable, draw};

use super::Request;
use super::certificates::CertifyingWriter;
use super::notices::NoticeTable;
use super::pack_level::pack_level;
use crate::program::report::{EXPORT_FIELDS, ParquetTable, Record, write_with_board};

/// An output format of `export`.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// Each record with its board
    Jsonl,
    /// The same in typed columns
    Parquet,
    /// A Sokoban pack with its notice, titles, notes and solutions
    Sok,
    /// Such a pack in XML
    Slc,
    /// Digit grids
    Contest,
}

impl Format {
    /// Returns true if the format has whole records, and so a place for any level.
    pub(crate) fn holds_records(self) -> bool {
        matches!(self, Self::Jsonl | Self::Parquet)
    }

    /// Returns an error if the record's level cannot be written in this format.
    pub(super) fn check(self, record: &Record) -> Result<(), Unwritable> {
        match self {
            Self::Jsonl | Self::Parquet => Ok(()),
            Self::Sok | Self::Slc => PackLevel::check(&record.level.puzzle()),
            Self::Contest => ContestWriter::check(&record.level.puzzle().board, record.reason()),
        }
    }
}

/// Returns an error if the record's level cannot be written in the request's format and alphabet.
pub(super) fn check(record: &Record, request: &Request) -> Result<(), Unwritable> {
    request.format.check(record)?;
    in_legend(&record.level.puzzle(), request).map(drop)
}

/// Returns the board in the request's alphabet, or `None` if there is no alphabet or no board.
fn in_legend(puzzle: &Puzzle, request: &Request) -> Result<Option<String>, Unwritable> {
    let has_a_board = !puzzle.board.cells.is_empty();
    let legend = request.legend.as_ref().filter(|_| has_a_board);
    legend.map(|legend| legend.draw(puzzle)).transpose()
}

/// Appends a level to `into` in the form that [`ExportWriter::write`] takes.
///
/// What stands around a level in a pack or a list depends on its neighbours. So such a level is
/// only serialized here, with its rules or the number of its `notice`, the text at the top of its
/// file.
pub(super) fn render(
    record: &Record,
    notice: usize,
    request: &Request,
    into: &mut Vec<u8>,
) -> Result<(), Unwritable> {
    let puzzle = record.level.puzzle();
    match request.format {
        Format::Jsonl | Format::Parquet => {
            let board = in_legend(&puzzle, request)?.or_else(|| draw::exact(&puzzle));
            let room = record.outcome.and_then(|_| puzzle.room());
            write_with_board(record, board.as_deref(), room, into);
        }
        Format::Contest => {
            let grid = draw::digit_grid(&puzzle.board).unwrap_or_default();
            let level = (record.rules.curling, grid);
            serde_json::to_writer(into, &level).expect("a vector takes any bytes");
        }
        Format::Sok | Format::Slc => {
            let level = pack_level(record, &puzzle, request);
            serde_json::to_writer(into, &(level, notice)).expect("a vector takes any bytes");
        }
    }
    Ok(())
}

/// The writer of the chosen format.
enum FormatWriter<'a> {
    Jsonl,
    CertifiedJsonl(CertifyingWriter<'a>),
    Parquet(Box<ParquetTable>),
    Sok(SokWriter),
    Slc(SlcWriter),
    Contest(ContestWriter),
}

/// Writes levels that [`render`] has prepared, with the text that the format needs around them.
pub(super) struct ExportWriter<'a> {
    writer: FormatWriter<'a>,
    out: &'a mut dyn Write,
    /// The notices (texts from the top of the levels' files) to write with each level, by number.
    /// This is empty if all levels share one notice, which is then written at the top.
    level_notices: Vec<String>,
}

impl<'a> ExportWriter<'a> {
    /// Writes the start of the output, and returns the writer for the levels.
    ///
    /// `used` yields the number in `notices` of each exported level's notice, the text from the top
    /// of its file. If all levels share one notice, a pack has it once at the top. Otherwise the
    /// notices are written with the levels.
    pub fn begin(
        request: &Request<'a>,
        notices: &NoticeTable,
        mut used: impl Iterator<Item = usize>,
        out: &'a mut dyn Write,
    ) -> Result<Self> {
        let shared = used
            .next()
            .filter(|&first| used.all(|other| other == first));
        let top = shared.map_or("", |number| &notices.texts()[number]);
        let writer = match request.format {
            Format::Jsonl => match request.certifying {
                Some(certifying) => FormatWriter::CertifiedJsonl(CertifyingWriter::new(certifying)),
                None => FormatWriter::Jsonl,
            },
            Format::Parquet => FormatWriter::Parquet(ParquetTable::new(EXPORT_FIELDS)?.into()),
            Format::Sok => FormatWriter::Sok(SokWriter::begin(top, out)?),
            Format::Slc => FormatWriter::Slc(SlcWriter::begin(top, out)?),
            Format::Contest => FormatWriter::Contest(ContestWriter::default()),
        };
        Ok(Self {
            writer,
            out,
            level_notices: shared.map_or_else(|| notices.texts().to_vec(), |_| Vec::new()),
        })
    }

    /// Writes one level, given as the bytes that [`render`] made for it.
    pub fn write(&mut self, game: Game, rendered: &[u8]) -> Result<()> {
        let level_and_notice = || -> Result<(PackLevel, &str)> {
            let (level, notice): (PackLevel, usize) = serde_json::from_slice(rendered)?;
            Ok((
                level,
                self.level_notices.get(notice).map_or("", String::as_str),
            ))
        };
        match &mut self.writer {
            FormatWriter::Jsonl => self.out.write_all(rendered)?,
            FormatWriter::CertifiedJsonl(writer) => writer.write(rendered, self.out)?,
            FormatWriter::Parquet(table) => self.out.write_all(&table.add_json(rendered)?)?,
            FormatWriter::Sok(writer) => {
                let (level, notice) = level_and_notice()?;
                writer.write_level(&level, notice, self.out)?;
            }
            FormatWriter::Slc(writer) => {
                let (level, notice) = level_and_notice()?;
                writer.write_level(&level, notice, self.out)?;
            }
            FormatWriter::Contest(writer) => {
                let (rules, grid): (_, String) = serde_json::from_slice(rendered)?;
                writer.write_grid(game, rules, grid.as_bytes(), self.out)?;
            }
        }
        Ok(())
    }

    /// Writes the end of the output.
    pub fn end(self) -> Result<()> {
        Ok(match self.writer {
            FormatWriter::Jsonl => Ok(()),
            FormatWriter::CertifiedJsonl(mut writer) => writer.flush(self.out),
            FormatWriter::Parquet(table) => self.out.write_all(&table.finish()?),
            FormatWriter::Sok(writer) => writer.end(self.out),
            FormatWriter::Slc(writer) => writer.end(self.out),
            FormatWriter::Contest(writer) => writer.end(self.out),
        }?)
    }
}
