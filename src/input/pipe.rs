//! Boards from a pipe or a keyboard, for `judge`.
//!
//! The readers look ahead, which would hold answers back while the pipe stays open. So a plain list
//! of digit grids is cut after its last whole board, and read piece by piece. Anything else goes to
//! the readers as it comes.

use std::io::{self, Read};
use std::ops::ControlFlow;

use super::container::read_lines;
use super::lines::{Lines, MAX_LINE_BYTES};
use super::{Event, Listener, ReadOptions};

const BLOCK_BYTES: usize = 64 << 10;
const END_MARK: &[u8] = b"0 0\n";

/// Calls `before_waiting` whenever it is about to ask for more. Levels' numbers mean nothing.
pub(crate) fn read_as_it_arrives(
    name: &str,
    pipe: impl Read,
    options: &ReadOptions,
    before_waiting: &dyn Fn(),
    listener: &mut Listener,
) {
    let mut pipe = Announced {
        pipe,
        before_waiting,
    };
    let mut list = PlainList::default();
    let mut block = vec![0; BLOCK_BYTES];
    let mut reader = PieceReader {
        name,
        options,
        listener,
        answered: 0,
    };
    while !matches!(list.state, State::Ended | State::NotPlain) {
        // The readers meet an error again, and report it.
        let Ok(count) = pipe.read(&mut block) else {
            break;
        };
        list.add(&block[..count]);
        if list.state == State::Ended || list.last_cut.boards == reader.answered {
            continue;
        }
        let piece = list.text[..list.last_cut.offset].chain(END_MARK);
        if reader.read(piece, list.start).is_break() {
            return;
        }
        list.keep_only_the_last_board();
    }
    let rest = pipe.take(if list.may_go_on() { u64::MAX } else { 0 });
    let _ = reader.read(list.text.chain(rest), list.start);
}

struct Announced<'a, R> {
    pipe: R,
    before_waiting: &'a dyn Fn(),
}

impl<R: Read> Read for Announced<'_, R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        (self.before_waiting)();
        self.pipe.read(into)
    }
}

struct PieceReader<'a, 'l> {
    name: &'a str,
    options: &'a ReadOptions,
    listener: &'a mut Listener<'l>,
    /// How many boards the listener has had.
    answered: u64,
}

impl PieceReader<'_, '_> {
    /// Breaks only if the listener does.
    fn read(&mut self, piece: impl Read, start: Cut) -> ControlFlow<()> {
        let mut boards = start.boards;
        let mut flow = ControlFlow::Continue(());
        let mut pass_on = |event: Event| {
            if let Event::Level { entry, .. } = event {
                boards += 1;
                // What follows a board can still show it to be at fault.
                if boards <= self.answered && entry.fault.is_none() {
                    return ControlFlow::Continue(());
                }
                self.answered = boards;
            }
            flow = (self.listener)(event);
            flow
        };
        let lines = Lines::new(piece).after(start.lines);
        let _ = read_lines(self.name, lines, self.options, &mut pass_on);
        flow
    }
}

/// A line's end between two boards, with what has come before it.
#[derive(Clone, Copy, Default)]
struct Cut {
    offset: usize,
    lines: u64,
    boards: u64,
}

/// What the next number is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Width,
    Height(usize),
    Cells(usize),
    Ended,
    NotPlain,
}

/// Follows a list by counting its numbers.
#[derive(Default)]
struct PlainList {
    /// From `start` on.
    text: Vec<u8>,
    start: Cut,
    /// The two latest cuts that end a board.
    earlier_cut: Cut,
    last_cut: Cut,
    lines: u64,
    boards: u64,
    state: State,
    number: Option<usize>,
}

impl PlainList {
    fn may_go_on(&self) -> bool {
        self.state != State::Ended
    }

    /// No bytes mean that the stream has ended.
    fn add(&mut self, bytes: &[u8]) {
        if bytes.is_empty() {
            self.state = State::Ended;
        }
        let known = self.text.len();
        self.text.extend_from_slice(bytes);
        for (offset, &byte) in (known + 1..).zip(bytes) {
            if matches!(self.state, State::Ended | State::NotPlain) {
                break;
            }
            self.follow(byte);
            if byte == b'\n' {
                self.end_line(offset);
            }
            if self.state == State::Ended && b"\r\n".contains(&byte) {
                self.text.truncate(offset);
            }
        }
        if self.text.len() > MAX_LINE_BYTES && self.may_go_on() {
            self.state = State::NotPlain;
        }
    }

    fn end_line(&mut self, offset: usize) {
        self.lines += 1;
        if self.state == State::Width && self.boards > self.last_cut.boards {
            self.earlier_cut = self.last_cut;
            self.last_cut = Cut {
                offset,
                lines: self.lines,
                boards: self.boards,
            };
        }
    }

    /// That one stays, so that whatever follows is read as part of a list.
    fn keep_only_the_last_board(&mut self) {
        let dropped = self.earlier_cut.offset;
        self.text.drain(..dropped);
        self.earlier_cut.offset = 0;
        self.last_cut.offset -= dropped;
        self.start = self.earlier_cut;
    }

    fn follow(&mut self, byte: u8) {
        if byte.is_ascii_digit() {
            let is_packed_row = self.number.is_some() && matches!(self.state, State::Cells(_));
            if is_packed_row {
                self.state = State::NotPlain;
            }
            self.number = Some(self.number.unwrap_or(0).min(1000) * 10 + usize::from(byte - b'0'));
            return;
        }
        self.state = match (self.state, self.number.take()) {
            _ if !byte.is_ascii_whitespace() => State::NotPlain,
            (state, None) => state,
            (State::Width, Some(width)) => State::Height(width),
            (State::Height(0), Some(0)) => State::Ended,
            (State::Height(width), Some(height)) if width * height > 0 => {
                State::Cells(width * height)
            }
            (State::Cells(1), _) => {
                self.boards += 1;
                State::Width
            }
            (State::Cells(left), _) => State::Cells(left - 1),
            _ => State::NotPlain,
        };
        // A number alone on its line may be a count of boards.
        if matches!((self.state, byte), (State::Height(_), b'\n' | b'\r')) {
            self.state = State::NotPlain;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;
    use crate::input::read_stream;
    use crate::rng::SeededRng;
    use crate::testing::rng;

    /// Hands out a few bytes at a time.
    struct Trickle<'a>(&'a [u8], &'a mut SeededRng);

    impl Read for Trickle<'_> {
        fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
            let most = into.len().min(1 + self.1.below(30));
            self.0.read(&mut into[..most])
        }
    }

    /// Each board with its line, up to the first that a judge would stop at.
    fn boards(read: impl FnOnce(&mut Listener)) -> Vec<String> {
        let mut boards = Vec::new();
        read(&mut |event| match event {
            Event::Level { entry, .. } if entry.fault.is_some() => {
                boards.push(format!("{} is at fault", entry.line));
                ControlFlow::Break(())
            }
            Event::Level { entry, .. } => {
                boards.push(format!("{} {:?}", entry.line, entry.puzzle));
                ControlFlow::Continue(())
            }
            Event::End { .. } => ControlFlow::Continue(()),
        });
        boards
    }

    #[test]
    fn however_a_list_arrives_it_reads_as_it_does_whole() {
        let parts = [
            "2 1\n3 2\n",
            "1 2\n3\n2\n",
            "3 2\n2 0 3\n0 0 0\n",
            "3 2\r\n2 1 3 \r\n0 1 0\r\n\r\n",
            "2 2\n2 3\n0 0\n",
            "4 1\n2 0 1 3\n",
            "3 1\n203\n",
            "A title\n3 1\n2 0 3\n",
            "3 2\n2 3\n0 0 0\n",
            "0 0\n",
        ];
        let options = &ReadOptions {
            game: Some(Game::Curling),
            as_judge: true,
            ..ReadOptions::default()
        };
        let rng = &mut rng(0);
        for _ in 0..2000 {
            let choices = if rng.below(2) == 0 { 6 } else { parts.len() };
            let chosen = [(); 6].map(|()| parts[rng.below(choices)]);
            let text = chosen.concat();
            let list = chosen.split_inclusive(|&part| part == "0 0\n").next();
            let list = list.unwrap().concat();
            let whole = boards(|listener| {
                let _ = read_stream("-", list.as_bytes(), options, listener);
            });
            let pipe = Trickle(text.as_bytes(), rng);
            let arrived =
                boards(|listener| read_as_it_arrives("-", pipe, options, &|| {}, listener));
            let is_refused =
                |boards: &[String]| boards.iter().any(|board| board.ends_with("fault"));
            assert!(
                arrived == whole || choices == parts.len() && is_refused(&arrived),
                "{text}"
            );
        }
    }
}
