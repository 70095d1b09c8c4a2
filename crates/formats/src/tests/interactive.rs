//! Tests that a judge on a pipe answers each valid board before it asks for more.

use std::cell::Cell;
use std::io::{self, Read};
use std::ops::ControlFlow;

use puzzlemill_core::game::Game;
use puzzlemill_core::testing::rng;

use crate::testing::read_with;
use crate::{Event, ReadMode, ReadOptions, read_stream};

/// A mock pipe that sends a part only when the boards before it have been answered.
struct WaitingSender<'a> {
    /// The parts that remain to be sent, each with its number of boards.
    parts: std::slice::Iter<'a, (&'a str, usize)>,
    unsent: &'a [u8],
    sent_boards: usize,
    answered: &'a Cell<usize>,
}

impl Read for WaitingSender<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.unsent.is_empty() {
            assert_eq!(
                self.answered.get(),
                self.sent_boards,
                "it waits with an answer"
            );
            let &(part, boards) = self.parts.next().expect("it reads past the end");
            self.unsent = part.as_bytes();
            self.sent_boards += boards;
        }
        let most = into.len().min(7);
        self.unsent.read(&mut into[..most])
    }
}

/// Asserts that each part's boards are reported before the next part is read, and are the same as
/// from a file.
fn assert_keeps_pace(game: Game, parts: &[(&str, usize)]) {
    let options = |mode| ReadOptions {
        game: Some(game),
        mode,
        ..ReadOptions::default()
    };
    let answered = &Cell::new(0);
    let sender = WaitingSender {
        parts: parts.iter(),
        unsent: &[],
        sent_boards: 0,
        answered,
    };
    let mut arrived = Vec::new();
    let _ = read_stream("-", sender, &options(ReadMode::JudgeOfPipe), &mut |event| {
        if let Event::Level { entry, .. } = event {
            assert_eq!(entry.fault, None, "{parts:?}");
            arrived.push((entry.line, entry.puzzle.clone()));
            answered.set(arrived.len());
        }
        ControlFlow::Continue(())
    });
    let text: String = parts.iter().map(|&(part, _)| part).collect();
    let whole = read_with(&text, &options(ReadMode::JudgeOfFile)).0;
    let whole: Vec<_> = whole
        .into_iter()
        .map(|entry| (entry.line, entry.puzzle))
        .collect();
    assert_eq!(arrived, whole, "{text}");
    assert_eq!(
        arrived.len(),
        parts.iter().map(|&(_, boards)| boards).sum::<usize>()
    );
}

/// The part that ends a list, which has no boards.
const END: (&str, usize) = ("0 0\n", 0);

#[test]
fn any_mix_of_forms_is_answered_board_by_board() {
    let forms = [
        "2 1\n3 2\n",
        "1 2\n3\n2\n",
        "3 2\n2 0 3\n0 0 0\n",
        "3 2\r\n2 1 3 \r\n0 1 0\r\n\r\n",
        "2 2\n2 3\n0 0\n",
        "3 1\n203\n",
        "A title\n3 1\n2 0 3\n",
        "7\n3 1\n2 0 3\n",
        "\u{FEFF}3,2\n2,0,3\n0,0,1\n",
    ];
    let rng = &mut rng(0);
    for _ in 0..500 {
        let mut parts = [(); 5].map(|()| (forms[rng.below(forms.len())], 1));
        parts[4] = END;
        assert_keeps_pace(Game::Curling, &parts);
    }
}

#[test]
fn streams_counts_mazes_and_drawn_boards_are_too() {
    let stream = ("3 2 2 0 3 0 0 0\n", 1);
    assert_keeps_pace(Game::Curling, &[stream, stream, END]);
    let square = ("2 2\n4 2\n0 3\n", 1);
    for parts in [
        [("2\n", 0), square, ("1 3\n4 2 3\n", 1), END],
        [("2\n", 0), ("1 3\n4 2 3\n", 1), square, END],
        [("5\n", 0), square, ("6\n3 1\n4 2 3\n", 1), END],
        [("", 0), ("1 4\nSB.T\n", 1), ("2 3\nSBT\n...\n", 1), END],
        [("", 0), ("#####\n#@$.#\n#####\n\n", 1), square, END],
    ] {
        let parts: Vec<_> = parts
            .into_iter()
            .filter(|(part, _)| !part.is_empty())
            .collect();
        assert_keeps_pace(Game::Push, &parts);
    }
}
