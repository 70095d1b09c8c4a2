//! Prints findings as a compiler would, with the board drawn and the faulty cells marked.

use std::io::{self, Write};

use console::{Style, style};
use puzzlemill_core::grid::Spot;
use puzzlemill_formats::draw;
use puzzlemill_formats::{Entry, Notation};

use super::{Finding, LocatedFinding, Printer, Severity};
use crate::program::terminal::printable;

/// The most rows of a board that are drawn. A taller board is cut to the part around the first
/// marked cell.
const MAX_ROWS: usize = 32;
/// The most characters of a row that are drawn. A wider board is cut to the columns around the
/// first marked cell.
const MAX_COLUMNS: usize = 70;
/// What is drawn in place of an idle cell.
const IDLE_MARK: &str = "x";

/// Prints findings as text for people.
pub(super) struct TextPrinter;

impl Printer for TextPrinter {
    fn print_finding(&mut self, found: &LocatedFinding, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", render(found))
    }
}

/// Returns a finding as several lines of text: its message, its location, the board and the help.
pub(super) fn render(found: &LocatedFinding) -> String {
    let LocatedFinding {
        file,
        entry,
        severity,
        finding,
        help,
    } = found;
    let colour = match severity {
        Severity::Error => Style::new().red(),
        Severity::Warning => Style::new().yellow(),
        Severity::Note => Style::new().cyan(),
    };
    let colour = colour.bold();
    let line = found.line();
    let message = found.message();
    let rows = entry.map_or_else(Vec::new, |entry| shown_rows(entry, finding));
    let gutter = rows.last().map_or(1, |row| row.line.to_string().len());
    let margin = |label: &str| style(format!("{label:>gutter$} |")).blue().bold();

    let heading = colour.apply_to(format!("{}[{}]", severity.name(), finding.code.name()));
    let mut text = format!("{heading}: {}\n", style(printable(message)).bold());
    let level = found.level_label().map(|level| format!(" ({level})"));
    let place = format!(
        "{file}{}{}",
        line.map(|line| format!(":{line}")).unwrap_or_default(),
        level.unwrap_or_default()
    );
    text += &format!(
        "{:gutter$}{} {}\n",
        "",
        style("-->").blue().bold(),
        printable(&place)
    );
    for row in &rows {
        text += &format!("{} {}\n", margin(&row.line.to_string()), row.text);
        if let Some((_, label)) = finding.pointer.filter(|_| !row.marks.is_empty()) {
            let indent = row.marks.len() - row.marks.trim_start().len();
            let marks = colour.apply_to(format!("{} {label}", row.marks.trim_start()));
            text += &format!("{} {:indent$}{marks}\n", margin(""), "");
        }
    }
    text + &format!("{:gutter$} {} {}\n", "", style("= help:").bold(), help)
}

/// One row of a board, as it is drawn in a finding.
struct ShownRow {
    /// The row's line number in its file.
    line: u64,
    text: String,
    /// The line to print below the row, with a `^` under each marked cell. It is empty if no cell
    /// is marked.
    marks: String,
}

/// Returns the rows to draw for a level, with the cells of `finding` marked. A large board is cut
/// to the part around the first of them.
fn shown_rows(entry: &Entry, finding: &Finding) -> Vec<ShownRow> {
    let board = &entry.puzzle.board;
    let spots = &finding.marks();
    let idle = finding.idle.as_ref().map_or(&[][..], |idle| &idle.spots);
    let digits = (entry.notation == Notation::Digits).then(|| draw::digit_grid(board));
    let digits = digits.flatten();
    let mut rows = match (&entry.fault, &digits) {
        (Some(fault), _) if board.cells.is_empty() => fault.excerpt.clone(),
        (_, Some(grid)) => (grid.lines().skip(1).map(|row| row.replace(' ', ""))).collect(),
        _ => draw::picture(entry.puzzle.game, board),
    };
    for &Spot { row, column } in idle {
        // A picture is ASCII, and its rows may lack the floor at their ends.
        let missing = (column + 1).saturating_sub(rows[row].len());
        rows[row].push_str(&" ".repeat(missing));
        rows[row].replace_range(column..=column, IDLE_MARK);
    }
    let spacing = if entry.notation == Notation::Digits {
        " "
    } else {
        ""
    };
    let columns = MAX_COLUMNS / (1 + spacing.len());
    let centre = spots.first().or(idle.first());
    let centre = centre.copied().unwrap_or(Spot { row: 0, column: 0 });
    let top = centre
        .row
        .saturating_sub(MAX_ROWS / 2)
        .min(rows.len().saturating_sub(MAX_ROWS));
    let left = if centre.column < columns {
        0
    } else {
        centre.column - columns / 2
    };
    let shown = |(row, text): (usize, &String)| {
        // Each character takes one column, so that the pointer stays under its cell.
        let glyph = |sign: char| {
            if sign == '\t' {
                "→".to_owned()
            } else if printable(&sign.to_string()).len() > sign.len_utf8() {
                "�".to_owned()
            } else {
                sign.to_string()
            }
        };
        let cells: Vec<_> = text.chars().skip(left).take(columns).map(glyph).collect();
        let more = if text.chars().count() > left + columns {
            "…"
        } else {
            ""
        };
        let mark = |column| {
            if spots.contains(&Spot { row, column }) {
                "^"
            } else {
                " "
            }
        };
        let marks: Vec<_> = (left..left + columns).map(mark).collect();
        ShownRow {
            line: entry.line_of_row(row),
            text: cells.join(spacing) + more,
            marks: marks.join(spacing).trim_end().to_owned(),
        }
    };
    rows.iter()
        .enumerate()
        .skip(top)
        .take(MAX_ROWS)
        .map(shown)
        .collect()
}
