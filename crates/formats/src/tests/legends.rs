//! Tests of reading boards in other alphabets.

use puzzlemill_core::game::Puzzle;
use puzzlemill_core::testing::rooms;

use super::{detail, kinds_of, puzzles_with, with_legend};
use crate::Legend;
use crate::draw;
use crate::testing::{puzzle, read_with, warnings};

/// Returns a puzzle's rows of cells in `alphabet`, whose characters stand for ` #.$*@+`.
fn spelled(puzzle: &Puzzle, alphabet: &str) -> Vec<Vec<String>> {
    let symbol = |glyph: char| {
        alphabet
            .chars()
            .nth(" #.$*@+".find(glyph).unwrap())
            .unwrap()
    };
    let row = |row: &str| row.chars().map(symbol).map(String::from).collect();
    draw::xsb(puzzle).lines().map(row).collect()
}

#[test]
fn every_wrapping_of_every_alphabet_gives_the_same_levels() {
    let rooms: Vec<_> = rooms(6..=12, 2..=4, 8).collect();
    let fingerprints =
        |puzzles: &[Puzzle]| puzzles.iter().map(Puzzle::fingerprint).collect::<Vec<_>>();
    // Before the board, before and after a row, between rows, between cells, and after the board.
    let wrappings = [
        ["", "", "", "\n", "", "\n"],
        ["", " ", " ", "\n", "\t", "\n"],
        ["", "", ",,", "\r\n", ",", "\n"],
        ["", "> ", "", "\n", "", "\n>"],
        ["", ";; ", "", "\n", "", "\n"],
        ["", "// ", " \\", "\n", "", "\n"],
        ["", "row: ", "", "\n", "", "\n"],
        ["", "| ", " |", "\n", " | ", "\n"],
        ["```\n", "`", "`", "\n", "", "\n```"],
        ["level = [\n", "    '", "',", "\n", "", "\n]"],
        ["", "grid.append(\"", "\\n\");", "\n", "", ""],
        ["level = \"\"\"", "", "", "\n", "", "\"\"\""],
        ["grid = [", "[\"", "\"]", ",", "\",\"", "]"],
        ["[", "\"", "\"", ", ", "", "]"],
        ["array([", "['", "']", "\n  ", "' '", "], dtype=str)"],
        ["{", "{", "}", ",\n ", ", ", "};"],
    ];
    for (legend, alphabet) in [
        ("xsb", "-#.$*@+"),
        ("xsb", " #.$*@+"),
        ("ragen", "_#OX√PS"),
        ("reasoning-gym", "-+X@$*%"),
        ("gym-sokoban", "1024356"),
        (
            "wall=W,floor= ,goal=g,box=b,box-on-goal=B,player=m,player-on-goal=M",
            " WgbBmM",
        ),
    ] {
        for [before, open, close, between_rows, between_cells, after] in wrappings {
            let board = |(number, room)| {
                let row = |cells: &Vec<String>| [open, &cells.join(between_cells), close].concat();
                let rows: Vec<_> = spelled(room, alphabet).iter().map(row).collect();
                format!(
                    "Level {number}\n{before}{}{after}\n\n",
                    rows.join(between_rows)
                )
            };
            let text: String = rooms.iter().enumerate().map(board).collect();
            let options = &with_legend(legend);
            assert_eq!(
                fingerprints(&puzzles_with(&text, options)),
                fingerprints(&rooms),
                "{text}"
            );
            assert_eq!(warnings(&text, options), [], "{text}");
        }
    }
}

#[test]
fn the_edge_is_a_wall_and_titles_are_no_rows() {
    let wanted = puzzle("4 2\n4 2 0 3\n0 0 0 1\n");
    for (legend, text) in [
        (
            "leetcode",
            r##"[["S","B",".","T"],[".",".",".","#"]]"##.to_owned(),
        ),
        ("leetcode", "1: SB.T\n2: ...#\n".to_owned()),
        ("pcg-benchmark", "4 2\n2 3 1 4\n1 1 1 0\n".to_owned()),
        (
            "pcg-benchmark",
            "10\n[[2. 3. 1. 4.]\n [1. 1. 1. 0.]]\n".to_owned(),
        ),
        ("leetcode", "[1] SB.T\n[0] ...#\n".to_owned()),
        ("ragen", "1. PX_O\n2. ___#\n".to_owned()),
        (
            "pcg-benchmark",
            "[[2,3,1,4],[1,1,1,0]]"
                .replace(',', ",\n  ")
                .replace('[', "[\n"),
        ),
        (
            "pcg-benchmark",
            "2.00e+00 3.0 1.0 4.0\n1.0 1.0 1.0 0.00e+00\n".to_owned(),
        ),
        ("puzzlescript", "Top\np*.o\n...#\n".to_owned()),
        (
            "wall=🧱,floor=⬜️,goal=🎯,box=📦,player=🙂",
            "🙂📦⬜️🎯\n⬜⬜️⬜🧱".to_owned(),
        ),
        (
            "wall=W,floor=,,goal=g,box=b,player=m",
            "mb,g\n,,,W".to_owned(),
        ),
    ] {
        assert_eq!(
            puzzles_with(&text, &with_legend(legend)),
            std::slice::from_ref(&wanted),
            "{text}"
        );
    }
    let ice = puzzles_with("S.0\n..F\n\nFS", &with_legend("ice"));
    assert_eq!(ice, [puzzle("3 2\n2 0 1\n0 0 3\n"), puzzle("2 1\n3 2\n")]);
    let leak = read_with("> ## ##\n> #@$.#\n> #####", &with_legend("xsb")).0;
    assert_eq!(kinds_of(&leak), ["open-wall"]);
}

#[test]
fn a_stray_or_missing_cell_costs_its_level_alone() {
    let room = "#####\n#PXO#\n#___#\n#####\n";
    for (damaged, words) in [
        (
            "#####\n#PXO#\n#_?_#\n#####\n",
            "line 8 (row 3, column 3): found '?'",
        ),
        ("#####\n#PXO#\n#???#\n#___#\n", "found '?'"),
        ("PXO\n__\n___\n", "(row 2, column 3): expected 3 cells"),
        ("P X O\n_ __ _\n", "several characters"),
        ("PXO_\n_ __\n", "(row 2, column 2)"),
    ] {
        let entries = read_with([room, damaged, room].join("\n"), &with_legend("ragen")).0;
        assert_eq!(kinds_of(&entries), ["push", "syntax", "push"], "{damaged}");
        assert!(
            detail(&entries[1]).contains(words),
            "{}",
            detail(&entries[1])
        );
    }
    let ragged = puzzles_with("  ###\n###_#\n#PXO#\n####", &with_legend("ragen"));
    assert_eq!(
        ragged[0].fingerprint(),
        puzzle("  ###\n### #\n#@$.#\n#####").fingerprint()
    );
}

#[test]
fn a_bad_legend_says_why_and_lists_the_roles() {
    for (legend, words) in [
        ("ragan", "no name"),
        ("crate=C", "no role in push"),
        ("wall=W,floor=_,goal=g,box=b", "player is missing"),
        ("ice=.,block=#,start=S,goal=G,box=b", "no role in curling"),
        ("wall=W,floor=W", "twice"),
        ("wall=WW", "one character"),
        ("wall=40000", "a whole number up to"),
        ("", "wall is missing"),
    ] {
        let message = legend.parse::<Legend>().unwrap_err().to_string();
        assert!(
            message.contains(words) && message.contains("box-on-goal"),
            "{message}"
        );
    }
}

#[test]
fn a_row_that_is_spread_over_lines_is_not_taken_for_a_column() {
    let text = "room = [\n  [\n    5,\n    4,\n    2\n  ],\n  [\n    1,\n    1,\n    1\n  ]\n]\n";
    let options = &with_legend("gym-sokoban");
    assert!(read_with(text, options).0.is_empty() && !warnings(text, options).is_empty());
}

#[test]
fn a_legend_may_have_numbers_of_several_characters() {
    let legend: crate::Legend = "wall=-1,floor=0,goal=10,box=255,player=1".parse().unwrap();
    let options = &crate::ReadOptions {
        legend: Some(legend.clone()),
        ..Default::default()
    };
    let cells: [i16; 10] = [-1, -1, 10, 0, -1, 1, 255, 0, 0, -1];
    let from_memory = crate::GridReader::new(&legend, 2, 5).read(&cells).cloned();
    assert_eq!(
        from_memory.as_ref().unwrap().board.cells,
        [1, 1, 4, 0, 1, 8, 2, 0, 0, 1]
    );
    for text in [
        "[[-1, -1, 10, 0, -1], [1, 255, 0, 0, -1]]",
        "-1 -1 10 0 -1\n1 255 0 0 -1",
        "-1.0,-1.0,10.0,0.0,-1.0\n1.0,255.0,0.0,0.0,-1.0",
    ] {
        assert_eq!(
            Some(crate::read_board(text, options).puzzle),
            from_memory,
            "{text}"
        );
    }
    assert!(
        crate::read_board("-1 -1 11 10 -1\n1 255 0 0 -1", options)
            .fault
            .is_some()
    );
    assert!(
        crate::GridReader::new(&legend, 1, 4)
            .read(&[1i16, 255, 10, 11])
            .is_none()
    );
    assert!(
        "wall=10,floor=10,goal=1,box=2,player=3"
            .parse::<crate::Legend>()
            .is_err()
    );
}

#[test]
fn what_rows_of_floats_share_is_no_wrapping() {
    let options = &crate::ReadOptions {
        legend: "gym-sokoban".parse().ok(),
        ..Default::default()
    };
    let grid = ["0000000", "0054120", "0111111", "0000000"];
    let expected = crate::read_board(&grid.join("\n"), options).puzzle;
    for (fraction, separator) in [(".0", ","), (".", " "), (".000000000000000000e+00", " ")] {
        let row = |digits: &str| {
            let cells = digits.chars().map(|digit| format!("{digit}{fraction}"));
            Vec::from_iter(cells).join(separator)
        };
        let text = grid.map(row).join("\n");
        assert_eq!(crate::read_board(&text, options).puzzle, expected, "{text}");
    }
}

#[test]
fn a_row_that_shares_its_line_with_prose_is_not_lost() {
    let options = &with_legend("ragen");
    for (text, line) in [
        ("#PXO#\n#___#\n#___# What is your next move, then?\n", 3),
        (
            "Here is the board that you asked for #___#\n#PXO#\n#___#\n",
            1,
        ),
    ] {
        let (entries, _) = read_with(text, options);
        assert_eq!(super::kinds_of(&entries), ["syntax"], "{text}");
        assert!(super::detail(&entries[0]).starts_with(&format!("line {line} ")));
    }
}

#[test]
fn a_title_that_ends_in_a_number_or_in_dots_is_no_row() {
    let (entries, _) = read_with("Level 101\n542\n111\n", &with_legend("gym-sokoban"));
    assert_eq!(super::kinds_of(&entries), ["push"]);
    assert_eq!(entries[0].title, "Level 101");
    let (entries, _) = read_with("Here we go...\nS..\n..F\n", &with_legend("ice"));
    assert_eq!(super::kinds_of(&entries), ["curling"]);
}
