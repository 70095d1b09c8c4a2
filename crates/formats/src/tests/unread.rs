//! Tests of the warning about boards in an unknown alphabet.

use super::{ROOM, kinds};
use crate::ReadOptions;
use crate::testing::{read, warnings};

/// Reads a text, and returns the line of each warning.
fn warned_lines(text: &str) -> Vec<u64> {
    let warnings = warnings(text, &ReadOptions::default());
    warnings.iter().map(|warning| warning.line).collect()
}

#[test]
fn a_board_in_another_alphabet_is_reported_and_names_no_other() {
    for board in [
        "WWWWWW\nWP B.W\nW    W\nWWWWWW\n",
        "XXXXXX\nX@ *.X\nXXXXXX\n",
        "######\n#SoxT#\n#oooo#\n######\n",
        "  wwww\nwww  w\nw a bw\nw  c w\nwwwwww\n",
        "+ + + + + \n+ * @ X + \n+ - - - + \n+ + + + + \n",
        "[[0 0 0 0 0]\n [0 5 4 2 0]\n [0 0 0 0 0]]\n",
        "00000\n05420\n01110\n00000\n",
        "grid = [[\"S\",\"B\",\".\",\"T\"],[\".\",\".\",\".\",\"#\"]]\n",
        "rows.add(\"#####\");\nrows.add(\"#PXO#\");\nrows.add(\"#####\");\n",
        "> #####\n> #@$.#\n> #####\n",
        "..0..\nS....\n...0F\n",
        "SB..T\n",
        "0 #####\n1 #PXO#\n2 #___#\n3 #####\n",
        "######  // top\n#@$ .#  // middle\n######  // bottom\n",
        "######\\n#@$ .#\\n######\\n\n",
        "WWWWWW|Wmb_gW|WWWWWW\n",
        "🧱🧱🧱🧱🧱\n🧱🙂📦🎯🧱\n🧱🧱🧱🧱🧱\n",
    ] {
        let text = format!("{ROOM}\nLevel\n{board}Title: theirs\n\nSolution\nLL\n\n{ROOM}");
        assert_eq!(warned_lines(&text), [6], "{board}");
        let entries = read(&text);
        assert_eq!(entries.len(), 2, "{board}");
        assert!(
            entries
                .iter()
                .all(|entry| entry.title.is_empty() && entry.solutions.is_empty())
        );
    }
}

#[test]
fn prose_code_and_tables_raise_no_alarm() {
    for text in [
        "Levels for the game.\nEach file holds one.\nEnjoy them all, and\nsend us your own.\n",
        "; ===========\n; MicroLevels\n; ===========\n",
        "###########\n# LEVEL 1 #\n###########\n",
        "#########\n# by me #\n#########\n",
        "1.0.2\n~~~~~\n",
        "  - v14.18.0\n  - v12.22.0\n  - v10.1.0\n",
        "</li>\n</ul>\n</dd>\n",
        "int cp_type;\nint cp_unit;\nint cp_flags;\n",
        "100\n101\n102\n110\n",
        "1 8 33\n2 3 16\n3 13 41\n",
        "| a | b | c |\n|---|---|---|\n| 1 | 2 | 3 |\n",
        "uuuuRuuuu\nuuuuuuLuu\nuuuuuuuud\n",
    ] {
        assert_eq!(warned_lines(&format!("{text}\n{ROOM}")), [0; 0], "{text}");
    }
}

#[test]
fn what_touches_a_level_does_not_hide_it() {
    assert_eq!(kinds(format!("=====\n=-x-=\n{ROOM}")), ["push"]);
}

#[test]
fn a_file_of_unread_boards_gets_few_warnings() {
    assert_eq!(
        warned_lines(&"WWWWW\nWPB.W\nWWWWW\n\n".repeat(500)).len(),
        101
    );
}
