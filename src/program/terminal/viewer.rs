//! Draws boards in the terminal, and lets the user step through moves with the keyboard.

use std::io;

use console::{Key, StyledObject, Term, style};
use puzzlemill_core::game::{Game, Puzzle, Rules};
use puzzlemill_core::grid::Board;
use puzzlemill_formats::draw;

const ENTER_ALTERNATE_SCREEN: &str = "\x1b[?1049h";
const LEAVE_ALTERNATE_SCREEN: &str = "\x1b[?1049l";

/// Returns the board as lines of text, in colour if standard output has colours enabled.
pub(crate) fn paint(game: Game, board: &Board) -> String {
    let (style_glyph, spacing): (fn(char) -> StyledObject<char>, _) = match game {
        Game::Curling => (style_curling_glyph, " "),
        Game::Push => (style_sokoban_glyph, ""),
    };
    let line = |row: &String| {
        row.chars()
            .map(|glyph| style_glyph(glyph).to_string())
            .collect::<Vec<_>>()
            .join(spacing)
            + "\n"
    };
    draw::picture(game, board).iter().map(line).collect()
}

/// Colours one character of a drawn curling board.
fn style_curling_glyph(glyph: char) -> StyledObject<char> {
    match glyph {
        '.' => style(glyph).dim(),
        _ => style_sokoban_glyph(glyph),
    }
}

/// Colours one character of a drawn Sokoban board. Curling's start `S` and goal `G` get the colours
/// of the player and of a goal.
fn style_sokoban_glyph(glyph: char) -> StyledObject<char> {
    match glyph {
        '.' | 'G' => style(glyph).red().bold(),
        '$' => style(glyph).yellow().bold(),
        '*' => style(glyph).green().bold(),
        '@' | '+' | 'S' => style(glyph).cyan().bold(),
        _ => style(glyph),
    }
}

/// Shows the moves in `lurd` one frame at a time on the alternate screen, until the user quits.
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
