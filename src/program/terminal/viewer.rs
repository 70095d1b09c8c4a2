//! Boards in the terminal, and stepping through moves by keyboard.

use std::io;

use console::{Key, Term, style};
use puzzlemill_core::game::{Game, Puzzle, Rules};
use puzzlemill_core::grid::Board;
use puzzlemill_formats::draw;

const ENTER_ALTERNATE_SCREEN: &str = "\x1b[?1049h";
const LEAVE_ALTERNATE_SCREEN: &str = "\x1b[?1049l";

/// The board as lines of text, in colour where that is wanted.
pub(crate) fn paint(game: Game, board: &Board) -> String {
    let painted = |glyph: char| match (game, glyph) {
        (Game::Curling, '.') => style(glyph).dim(),
        (_, '.' | 'G') => style(glyph).red().bold(),
        (_, '$') => style(glyph).yellow().bold(),
        (_, '*') => style(glyph).green().bold(),
        (_, '@' | '+' | 'S') => style(glyph).cyan().bold(),
        _ => style(glyph),
    };
    let spacing = if game == Game::Curling { " " } else { "" };
    let line = |row: &String| {
        row.chars()
            .map(|glyph| painted(glyph).to_string())
            .collect::<Vec<_>>()
            .join(spacing)
            + "\n"
    };
    draw::picture(game, board).iter().map(line).collect()
}

pub(crate) fn step_through(
    puzzle: &Puzzle,
    rules: &Rules,
    lurd: &str,
    heading: &str,
) -> io::Result<()> {
    let terminal = Term::stdout();
    let last = puzzle.frames(rules, lurd).count();
    let show = || {
        let mut step: usize = 0;
        loop {
            let frame = step
                .checked_sub(1)
                .and_then(|index| puzzle.frames(rules, lurd).nth(index));
            let (letters, board) = frame.unwrap_or_else(|| ("start", puzzle.board.clone()));
            terminal.clear_screen()?;
            let keys = style("→ or space: next   ←: back   Home, End   q: quit").dim();
            terminal.write_line(&format!(
                "{heading}\n\n{}\n{step}/{last}  {letters}\n{keys}",
                paint(puzzle.game, &board)
            ))?;
            step = match terminal.read_key_raw()? {
                Key::ArrowRight | Key::ArrowDown | Key::Enter | Key::Char(' ' | 'l' | 'n') => {
                    last.min(step + 1)
                }
                Key::ArrowLeft | Key::ArrowUp | Key::Backspace | Key::Char('h' | 'p') => {
                    step.saturating_sub(1)
                }
                Key::Home | Key::Char('g') => 0,
                Key::End | Key::Char('G') => last,
                Key::Escape | Key::CtrlC | Key::Char('q' | '\x04') => return Ok(()),
                _ => step,
            };
        }
    };
    terminal.write_str(ENTER_ALTERNATE_SCREEN)?;
    let shown = show();
    terminal.write_str(LEAVE_ALTERNATE_SCREEN).and(shown)
}
