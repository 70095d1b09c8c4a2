//! Property tests of every reader: no text makes it panic, damage to one level leaves the others as
//! they were, and no edit loses a level in silence.

use puzzlemill_core::game::{Game, Puzzle};
use puzzlemill_core::rng::SeededRng;
use puzzlemill_core::testing::{grids, rng, rooms};

use super::with_legend;
use crate::draw;
use crate::fuzzing::read_in_every_way;
use crate::testing::{read_with, warnings};
use crate::{Entry, ReadMode, ReadOptions};

/// The number of levels in each sample file.
const LEVELS: usize = 6;

/// A generated file of levels, kept in parts so that one board can be damaged.
struct SampleFile {
    head: &'static str,
    /// For each level: the text before its board, the board, and the text after it.
    levels: Vec<[String; 3]>,
    tail: &'static str,
}

impl SampleFile {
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

/// Returns one sample file in each format. Each `round` has other levels.
fn samples(round: usize) -> Vec<SampleFile> {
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
        SampleFile::new("", &rinks, "0 0\n", digits),
        SampleFile::new("", &boxes, "", digits),
        SampleFile::new("6\n", &boxes, "", |puzzle| {
            framed(&height_first(puzzle), digits(puzzle)[1].clone(), "\n")
        }),
        SampleFile::new("", &boxes, "0 0\n", |puzzle| {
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
        SampleFile::new("; Pack\n\n", &rooms, "", |puzzle| {
            framed("; name\n", rows(puzzle, "\n"), "\n\n")
        }),
        SampleFile::new(":: header\n\n", &rooms, "", |puzzle| {
            framed(
                "Name\n\n",
                rows(puzzle, "|").replace("####", "4#"),
                "\nAuthor: x\n\nSolution\n2rU\n\n",
            )
        }),
        SampleFile::new("<SokobanLevels>", &rooms, "</SokobanLevels>", |puzzle| {
            framed(
                "<Level Id=\"x\"><L>",
                rows(puzzle, "</L>\n<L>"),
                "</L></Level>\n",
            )
        }),
        SampleFile::new("id,board\n", &rooms, "", |puzzle| {
            framed("x,\"", rows(puzzle, "\n"), "\"\n")
        }),
        SampleFile::new("", &rooms, "", |puzzle| {
            framed("{\"board\":\"", rows(puzzle, "\\n"), "\"}\n")
        }),
    ]
}

/// Returns read options that vary with `round`.
fn options(round: usize) -> ReadOptions {
    ReadOptions {
        field: (round % 3 != 2).then(|| "board".to_owned()),
        mode: [
            ReadMode::Corpus,
            ReadMode::Corpus,
            ReadMode::Corpus,
            ReadMode::JudgeOfFile,
            ReadMode::JudgeOfPipe,
        ][round % 5],
        legend: [
            None,
            None,
            None,
            None,
            Some("xsb"),
            Some("gym-sokoban"),
            Some(SPELLED_OUT),
        ][round % 7]
            .map(|legend| legend.parse().unwrap()),
        ..ReadOptions::default()
    }
}

/// Replaces, removes or adds one character, and leaves line ends and markup alone.
fn damage(board: &mut String, rng: &mut SeededRng) {
    let is_cell = |&(at, symbol): &(usize, char)| {
        "#@$.*+ 01234SBT".contains(symbol) && !board[..at].ends_with('\\')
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
        let others = |sample: &SampleFile, damaged: usize| {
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

/// Returns the samples with their options, and some more that damage to a cell does not suit.
fn all_samples(round: usize) -> Vec<(SampleFile, ReadOptions)> {
    let rooms: Vec<_> = rooms(6..=11, 2..=3, (round + 1) * LEVELS)
        .skip(round * LEVELS)
        .collect();
    let each = |head, tail, write: &dyn Fn(String) -> String| {
        SampleFile::new(head, &rooms, tail, |room| {
            [String::new(), write(draw::xsb(room)), String::new()]
        })
    };
    let digits = |board: &str| {
        let digit = |glyph| " #.$*@+".find(glyph).map(|index| &"1024356"[index..=index]);
        let row = |row: &str| {
            format!(
                "[{}]\n",
                row.chars().filter_map(digit).collect::<Vec<_>>().join(" ")
            )
        };
        board.lines().map(row).collect::<String>()
    };
    let numbered = |board: &str| {
        let rows = board
            .lines()
            .enumerate()
            .map(|(row, text)| format!("{row} {text}\n"));
        rows.collect::<String>()
    };
    let plain = [
        each("", "", &|board| {
            format!("{board}Title: x\nComment:\nwords\nComment-End:\n\n")
        }),
        each("", "", &|board| numbered(&board) + "\n"),
        each("[\n", "{\"board\":\"5#|#@$.#|5#\"}]", &|board| {
            format!("{{\"board\":{board:?}}},\n")
        }),
    ];
    let plain = samples(round)
        .into_iter()
        .chain(plain)
        .map(|sample| (sample, options(0)));
    let in_legends = [
        (
            each("", "", &|board| format!("Level\n{}\n", digits(&board))),
            with_legend("gym-sokoban"),
        ),
        (
            each("", "", &|board| board.replace('#', "W") + "\n"),
            with_legend(SPELLED_OUT),
        ),
    ];
    plain.chain(in_legends).collect()
}

/// A legend given as pairs, which is XSB with `W` for the wall.
const SPELLED_OUT: &str = "wall=W,floor= ,goal=.,box=$,box-on-goal=*,player=@,player-on-goal=+";

#[test]
fn after_any_edit_the_other_levels_are_read_or_a_finding_says_what_was_lost() {
    let scraps = [
        "", "\n", "\n\n", " ", "x", "\"", "<", ">", ",", ";", ":", "#", "0", "2", "9", "[", "}",
    ];
    let mut rng = rng(2);
    for (sample, options) in (0..4).flat_map(all_samples) {
        let sound = sample.text();
        let levels = read_with(&sound, &options).0;
        assert!(
            levels.len() >= LEVELS && levels.iter().all(|level| level.fault.is_none()),
            "{sound}"
        );
        for _ in 0..250 {
            let start = rng.below(sound.len());
            let edited = match rng.below(8) {
                0 => {
                    start
                        ..sound[start..]
                            .find('\n')
                            .map_or(start, |length| start + length + 1)
                }
                kind => start..start + kind % 2,
            };
            let mut text = sound.clone();
            text.replace_range(edited.clone(), scraps[rng.below(scraps.len())]);
            let (entries, troubles) = read_with(&text, &options);
            let has_a_finding = entries.iter().any(|entry| entry.fault.is_some())
                || !troubles.is_empty()
                || !warnings(&text, &options).is_empty();

            let mut place = sample.head.len();
            let is_kept = |(written, level): (&[String; 3], &Entry)| {
                let span = place..place + written.concat().len();
                place = span.end;
                let is_touched = edited.start <= span.end && span.start <= edited.end;
                let is_it = |entry: &Entry| {
                    entry.fault.is_none()
                        && entry.puzzle.fingerprint() == level.puzzle.fingerprint()
                };
                is_touched || entries.iter().any(is_it)
            };
            let keeps_the_others = sample.levels.iter().zip(&levels).all(is_kept);
            // Even the level that was edited does not vanish, unless the edit took most of it.
            let keeps_all = entries.len() >= levels.len() || edited.len() > 1;
            assert!(
                has_a_finding || keeps_the_others && keeps_all,
                "{:?} in\n{text}",
                &text[edited.start.saturating_sub(20)..text.len().min(edited.end + 20)]
            );
        }
    }
}

#[test]
fn no_text_makes_a_reader_panic() {
    // This is the crate's longest test, so it takes two threads.
    std::thread::scope(|scope| {
        scope.spawn(|| read_mangled_samples(1));
        read_mangled_samples(2);
    });
}

/// Reads samples into which scraps have been spliced at random, by this `stream` of random numbers.
fn read_mangled_samples(stream: u64) {
    let scraps: Vec<&[u8]> = b"\n^\r^ ^0 0^\n0 0\n^2 \
        2^9^99999^(^)^|^\"^<^</L>^<L>^&#^;^,^\xFF^\xC2^\0^\xEF\xBB\xBF^#^@^$^{^[^Comment:\n\
        ^Solution:^\n1\n"
        .split(|&byte| byte == b'^')
        .collect();
    let mut rng = rng(stream);
    let texts: Vec<_> = all_samples(0)
        .iter()
        .map(|(sample, _)| sample.text())
        .flat_map(|text| [text.replace('\n', " "), text])
        .collect();
    for round in 0..10_000 {
        let mut bytes = texts[rng.below(texts.len())].clone().into_bytes();
        for _ in 0..=rng.below(12) {
            let start = rng.below(bytes.len() + 1);
            let length = [0, 1, 4, 60][rng.below(4)].min(bytes.len() - start);
            bytes.splice(
                start..start + length,
                scraps[rng.below(scraps.len())].iter().copied(),
            );
        }
        if round % 8 == 0 {
            read_in_every_way(&bytes);
        }
        for (number, entry) in (1..).zip(read_with(&bytes, &options(round)).0) {
            assert_eq!(entry.number, number);
            assert!(entry.fault.is_some() || entry.puzzle.validate().is_ok());
        }
    }
}
