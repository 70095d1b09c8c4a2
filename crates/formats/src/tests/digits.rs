//! Tests of reading digit grids and letter mazes.

use puzzlemill_core::game::Game;
use puzzlemill_core::testing::{grids, rng};

use super::{ROOM, detail, kinds, puzzles, titles};
use crate::draw;
use crate::testing::{read, read_with};
use crate::{Entry, ReadMode, ReadOptions, Trouble};

/// A valid curling grid.
const RINK: &str = "3 2\n2 0 3\n0 0 0\n";
/// A list of four valid curling grids of different shapes.
const LIST: &str =
    "3 2\n2 0 3\n0 1 0\n2 3\n0 0\n2 3\n0 0\n1 3\n2\n0\n3\n12 1\n2 0 0 0 0 0 0 0 0 0 1 3\n0 0\n";

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    let by_line = |change: &dyn Fn(&str) -> String| LIST.lines().map(change).collect::<String>();
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{LIST}")
            .encode_utf16()
            .flat_map(bytes)
            .collect::<Vec<u8>>()
    };
    let texts = [
        LIST.replace('\n', "\r\n"),
        LIST.replace('\n', "\r"),
        LIST.replace('\n', " \n"),
        LIST.replace('\n', "\n\n"),
        LIST.replace('\n', " "),
        LIST.replace(' ', "\t"),
        LIST.replace(' ', ";"),
        format!("\u{FEFF}{LIST}\u{1A}"),
        format!("Café pack, 2nd edition\n{LIST}"),
        LIST.trim_end_matches("0 0\n").trim_end().to_owned(),
        by_line(&|line| format!("{:,<30}\r\n", line.replace(' ', ","))),
        by_line(&|line| {
            if line.len() > 4 {
                line.replace(' ', "") + "\n"
            } else {
                format!("{line}\n")
            }
        }),
        LIST.replace("2 0 3\n0 1 0", "2 0 3 0 1 0"),
    ];
    let clean = puzzles(LIST);
    assert_eq!(clean.len(), 4);
    for text in texts
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
    {
        assert_eq!(
            puzzles(&text),
            clean,
            "{:?}",
            String::from_utf8_lossy(&text)
        );
    }
}

#[test]
fn a_bad_board_costs_only_itself_wherever_it_stands() {
    for (reason, board) in [
        ("syntax", "4 3\n2 0 0 3\n0 0 0\n0 0 0 0\n"),
        ("syntax", "4 3\n2 0 0 3\n0 0\n0 0 0 0\n"),
        ("syntax", "4 3\n2 0 0 3\n0 0 0 0\n"),
        ("syntax", "4 1\n2 0 0 3\n0 0 0 0\n"),
        ("syntax", "4 2\n2 0 7 3\n0 0 0 0\n"),
        ("syntax", "4 2\n2 0 0 3\n0 x 0 0\n"),
        ("syntax", "4 1\n2 0 4 3\n"),
        ("syntax", "2 3\n2 3\n0 1\n"),
        ("syntax", "2 1\n2 3\n0 1\n"),
        ("syntax", "4 x\n2 0 0 3\n0 0 0 0\n"),
        ("swapped-header", "3 4\n2 0 0 3\n0 0 0 0\n0 0 0 0\n"),
        ("swapped-header", "3 2\n2 3\n0 0\n1 1\n"),
        ("no-start", "3 1\n0 0 3\n"),
        ("no-goal", "2 1\n2 0\n"),
        ("many-starts", "3 1\n2 2 3\n"),
        ("many-goals", "3 1\n2 3 3\n"),
        ("too-large", "99999999999999999999 99999999\n2 0 3\n"),
    ] {
        for place in 0..3 {
            let mut boards = vec![RINK; 2];
            let mut expected = vec!["curling"; 2];
            boards.insert(place, board);
            expected.insert(place, reason);
            assert_eq!(
                kinds(boards.concat()),
                expected,
                "{board:?} as board {place}"
            );
        }
    }
}

#[test]
fn a_fault_names_its_line() {
    let entries = read(format!("{RINK}\n3 2\n2 0 3\n\n0 1\n{RINK}"));
    assert_eq!((entries[1].line, entries[2].line), (5, 9));
    assert_eq!(
        detail(&entries[1]),
        "line 8 (row 2, column 3): expected 3 cells in the row, found 2"
    );
}

#[test]
fn on_one_line_a_lost_cell_costs_one_board() {
    let board = "5 2 2 0 0 1 3 0 0 1 0 0 ";
    assert_eq!(
        kinds(format!("{board}5 2 2 0 1 3 0 0 1 0 0 {board}{board}0 0")),
        ["curling", "syntax", "curling", "curling"]
    );
}

#[test]
fn each_list_votes_on_its_game() {
    let push = "3 1\n4 2 3\n";
    let lost_player = "3 1\n0 2 3\n";
    assert_eq!(kinds([push, lost_player].concat()), ["push", "no-player"]);
    assert_eq!(
        kinds([RINK, "0 0\n", push, "0 0\n", ROOM].concat()),
        ["curling", "push", "push"]
    );
    assert_eq!(kinds(RINK.repeat(100) + &push.repeat(200))[299], "syntax");
    let forced = read_with(
        RINK,
        &ReadOptions {
            game: Some(Game::Push),
            ..ReadOptions::default()
        },
    )
    .0;
    assert_eq!(super::kinds_of(&forced), ["no-player"]);
}

#[test]
fn text_above_a_header_is_the_title() {
    assert_eq!(
        titles(format!(
            "; First\n{RINK}{RINK}\nRound 2,,\n{RINK}# 7\n{RINK}12\n{RINK}"
        )),
        ["First", "", "Round 2", "7", "12"]
    );
    assert_eq!(titles(format!("1\n{RINK}2\n{RINK}")), ["1", "2"]);
    assert_eq!(titles([b"Caf\xE9\n", RINK.as_bytes()].concat()), ["Café"]);
}

#[test]
fn a_count_makes_headers_height_first() {
    let sizes: Vec<_> = puzzles("2\n1 4\n4 2 0 3\n3 1\n4\n2\n3\n")
        .iter()
        .map(|puzzle| (puzzle.board.width, puzzle.board.height))
        .collect();
    assert_eq!(sizes, [(4, 1), (1, 3)]);
    let (entries, troubles) = read_with("3\n1 4\n4 2 0 3\n", &ReadOptions::default());
    assert_eq!(entries.len(), 1);
    assert!(matches!(&troubles[..], [Trouble::Unreadable(why)] if why.contains("promises 3")));
}

#[test]
fn letter_mazes_are_push_levels() {
    assert_eq!(puzzles("1 4\nSB.T\n0 0\n"), puzzles("4 1\n4 2 0 3\n"));
    assert_eq!(
        kinds("2 4\nSB.T\n.#x.\n4 1\nSB.T\n1 4\n.B.T\n1 4\nSB.T\n0 0\n"),
        ["syntax", "swapped-header", "no-player", "push"]
    );
}

#[test]
fn tables_of_numbers_are_not_boards() {
    for text in [
        "1\n4\n-1\n",
        "8 33\n3 16\n13 41\n",
        "level,pushes\n1,8\n2,3\n3,13\n",
        "Version 2.0, January 2004\n\n1. Definitions.\n",
    ] {
        assert!(kinds(text).is_empty(), "{text:?}");
    }
}

#[test]
fn a_maze_whose_header_is_damaged_keeps_its_number() {
    let maze = "1 5\nSB..T\n";
    for place in 0..3 {
        let mut mazes = vec![maze; 2];
        let mut expected = vec!["push"; 2];
        mazes.insert(place, "1 5x\nSB.T.\n");
        expected.insert(place, "syntax");
        assert_eq!(kinds(mazes.concat() + "0 0\n"), expected);
    }
}

#[test]
fn digits_without_a_header_get_no_advice_that_guesses() {
    assert!(detail(&read("2 3 1 4\n1 1 1 0\n")[0]).contains("--legend"));
}

#[test]
fn a_list_may_change_from_lines_to_a_stream() {
    assert_eq!(
        kinds("2 3\n0 0\n2 3\n0 0\n2 1 3 2 2 1\n3 2\n"),
        ["curling"; 3]
    );
    assert_eq!(
        kinds("2 2\n2 3\n0 0\n0 0\n3 1\n2 0\n"),
        ["curling", "syntax"]
    );
}

/// The fast path takes no line with a tab, and the parser takes a tab for a space.
#[test]
fn the_fast_path_reads_what_the_parser_reads() {
    let rng = &mut rng(0);
    let boards: Vec<_> = grids(Game::Push, 2..=6, 1..=5, 3000)
        .map(|puzzle| draw::exact(&puzzle).unwrap())
        .collect();
    for (round, list) in boards.chunks(5).enumerate() {
        let mut text = ["", "5\n"][round % 2].to_owned() + &list.concat() + "0 0\n";
        if round % 3 == 0 {
            text = text.replace('\n', [" \n", "\r\n"][rng.below(2)]);
        }
        for _ in 0..rng.below(3) {
            let at = rng.below(text.len());
            text.replace_range(
                at..at + rng.below(2),
                ["", " ", "\n", "5", "0", "x"][rng.below(6)],
            );
        }
        let options = ReadOptions {
            mode: [ReadMode::Corpus, ReadMode::JudgeOfFile][round / 2 % 2],
            ..ReadOptions::default()
        };
        let facts = |text: &str| {
            let entries = read_with(text, &options).0.into_iter();
            let fact = |entry: Entry| (entry.line_of_row(1), entry.fault.is_some(), entry.puzzle);
            entries.map(fact).collect::<Vec<_>>()
        };
        assert_eq!(facts(&text), facts(&text.replace(' ', "\t")), "{text}");
    }
}
