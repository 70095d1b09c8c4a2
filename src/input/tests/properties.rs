//! For every reader: no text makes it panic, and damage to one level leaves the others as they
//! were.

use crate::draw;
use crate::game::{Game, Puzzle};
use crate::input::{Manner, ReadOptions};
use crate::rng::SeededRng;
use crate::testing::{grids, read_with, rng, rooms};

const LEVELS: usize = 6;

/// A file as its head, its levels and its tail. Each level is text before, its board, and text
/// after.
struct Sample {
    head: &'static str,
    levels: Vec<[String; 3]>,
    tail: &'static str,
}

impl Sample {
    fn new(
        head: &'static str,
        puzzles: &[Puzzle],
        tail: &'static str,
        write: impl Fn(&Puzzle) -> [String; 3],
    ) -> Self {
        Self {
            head,
            levels: puzzles.iter().map(write).collect(),
            tail,
        }
    }

    fn text(&self) -> String {
        [self.head, &self.levels.concat().concat(), self.tail].concat()
    }
}

fn samples(round: usize) -> Vec<Sample> {
    let rooms: Vec<_> = rooms(6..=9, 2..=3, (round + 1) * LEVELS)
        .skip(round * LEVELS)
        .collect();
    let [rinks, boxes] = [Game::Curling, Game::Push].map(|game| {
        grids(game, 3..=9, 3..=9, (round + 1) * LEVELS)
            .skip(round * LEVELS)
            .collect::<Vec<_>>()
    });
    let framed =
        |before: &str, board: String, after: &str| [before.to_owned(), board, after.to_owned()];
    let rows = |puzzle: &Puzzle, between: &str| draw::xsb(puzzle).trim_end().replace('\n', between);
    let digits = |puzzle: &Puzzle| {
        let text = draw::exact(puzzle).unwrap();
        let (header, cells) = text.trim_end().split_once('\n').unwrap();
        framed(&format!("{header}\n"), cells.to_owned(), "\n")
    };
    let height_first =
        |puzzle: &Puzzle| format!("{} {}\n", puzzle.board.height, puzzle.board.width);
    let letter = |digit: char| {
        digit
            .to_digit(5)
            .map_or(digit, |digit| char::from(b".#BTS"[digit as usize]))
    };
    vec![
        Sample::new("", &rinks, "0 0\n", digits),
        Sample::new("", &boxes, "", digits),
        Sample::new("6\n", &boxes, "", |puzzle| {
            framed(&height_first(puzzle), digits(puzzle)[1].clone(), "\n")
        }),
        Sample::new("", &boxes, "0 0\n", |puzzle| {
            framed(
                &height_first(puzzle),
                digits(puzzle)[1]
                    .replace(' ', "")
                    .chars()
                    .map(letter)
                    .collect(),
                "\n",
            )
        }),
        Sample::new("; Pack\n\n", &rooms, "", |puzzle| {
            framed("; name\n", rows(puzzle, "\n"), "\n\n")
        }),
        Sample::new(":: header\n\n", &rooms, "", |puzzle| {
            framed(
                "Name\n\n",
                rows(puzzle, "|").replace("####", "4#"),
                "\nAuthor: x\n\nSolution\n2rU\n\n",
            )
        }),
        Sample::new("<SokobanLevels>", &rooms, "</SokobanLevels>", |puzzle| {
            framed(
                "<Level Id=\"x\"><L>",
                rows(puzzle, "</L>\n<L>"),
                "</L></Level>\n",
            )
        }),
        Sample::new("id,board\n", &rooms, "", |puzzle| {
            framed("x,\"", rows(puzzle, "\n"), "\"\n")
        }),
        Sample::new("", &rooms, "", |puzzle| {
            framed("{\"board\":\"", rows(puzzle, "\\n"), "\"}\n")
        }),
    ]
}

fn options(round: usize) -> ReadOptions {
    ReadOptions {
        field: (round % 3 != 2).then(|| "board".to_owned()),
        manner: [
            Manner::Corpus,
            Manner::Corpus,
            Manner::Corpus,
            Manner::JudgeOfFile,
            Manner::JudgeOfPipe,
        ][round % 5],
        ..ReadOptions::default()
    }
}

/// Replaces, removes or adds one character, and leaves line ends and markup alone.
fn damage(board: &mut String, rng: &mut SeededRng) {
    let is_cell = |&(at, sign): &(usize, char)| {
        "#@$.*+ 01234SBT".contains(sign) && !board[..at].ends_with('\\')
    };
    let cells: Vec<_> = board
        .char_indices()
        .filter(is_cell)
        .map(|(at, _)| at)
        .collect();
    let at = cells[rng.below(cells.len())];
    let stray = ["x", "?", "é", "\t", "#", "$", "1", "7", "", "&"][rng.below(10)];
    board.replace_range(at..at + rng.below(2), stray);
}

#[test]
fn damage_to_one_level_leaves_the_others_as_they_were() {
    let mut rng = rng(0);
    for mut sample in (0..12).flat_map(samples) {
        let others = |sample: &Sample, damaged: usize| {
            let entries = read_with(sample.text(), &options(0)).0;
            assert_eq!(entries.len(), LEVELS, "{}", sample.text());
            entries
                .into_iter()
                .filter(|entry| entry.number != damaged as u64 + 1)
                .map(|entry| (entry.fault, entry.title, entry.line, entry.puzzle))
                .collect::<Vec<_>>()
        };
        for damaged in (0..LEVELS).cycle().take(30) {
            let before = others(&sample, damaged);
            let sound = sample.levels[damaged].clone();
            assert!(before.iter().all(|(fault, ..)| fault.is_none()));
            damage(&mut sample.levels[damaged][1], &mut rng);
            assert!(others(&sample, damaged) == before, "{}", sample.text());
            sample.levels[damaged] = sound;
        }
    }
}

#[test]
fn no_text_makes_a_reader_panic() {
    let scraps: Vec<&[u8]> = b"\n^\r^ ^0 0^\n0 0\n^2 \
        2^9^99999^(^)^|^\"^<^</L>^<L>^&#^;^,^\xFF^\xC2^\0^\xEF\xBB\xBF^#^@^$^{^[^Comment:\n\
        ^Solution:^\n1\n"
        .split(|&byte| byte == b'^')
        .collect();
    let mut rng = rng(1);
    let texts: Vec<_> = samples(0)
        .iter()
        .map(Sample::text)
        .flat_map(|text| [text.replace('\n', " "), text])
        .collect();
    for round in 0..12_000 {
        let mut bytes = texts[rng.below(texts.len())].clone().into_bytes();
        for _ in 0..=rng.below(12) {
            let start = rng.below(bytes.len() + 1);
            let length = [0, 1, 4, 60][rng.below(4)].min(bytes.len() - start);
            bytes.splice(
                start..start + length,
                scraps[rng.below(scraps.len())].iter().copied(),
            );
        }
        for (number, entry) in (1..).zip(read_with(&bytes, &options(round)).0) {
            assert_eq!(entry.number, number);
            assert!(entry.fault.is_some() || entry.puzzle.validate().is_ok());
        }
    }
}
