//! Tests of reading XSB and SOK collections.

use puzzlemill_core::game::{Puzzle, Rules};
use puzzlemill_core::testing::rooms;

use super::{ROOM, detail, kinds, kinds_of, puzzles, titles};
use crate::draw;
use crate::name_ordering_rules;
use crate::testing::{puzzle, read};

#[test]
fn every_spelling_of_a_board_is_the_same_board() {
    let plain = puzzle("#######\n#+$* ##\n#######");
    for text in [
        "#######\n#PbB_##\n#######",
        "7#|#+$*-2#|7#|",
        "3(2#)#\n#+$* 2#  \t\n7#",
        "#######\n#+$*\u{A0}##\n#######",
    ] {
        assert_eq!(puzzle(text), plain, "{text:?}");
    }
}

#[test]
fn odd_shapes_are_no_faults() {
    for board in [
        "  ###\n ## ##\n##@$.#\n#####",
        " ###\n#@$.#\n ###",
        "*\n#####\n#@$.#\n#####",
        "# # #\n-\n#####\n#@$.#\n#####",
        "####\n#@*#\n####",
    ] {
        assert_eq!(kinds(board), ["push"], "{board:?}");
    }
}

#[test]
fn faults_are_named_and_cost_one_level() {
    for (reason, board) in [
        ("open-wall", "## ##\n#@$.#\n#####\n"),
        ("open-wall", "#####\n#@$.\n#####\n"),
        ("open-wall", "#@$.#\n"),
        ("no-player", "#####\n# $.#\n#####\n"),
        ("many-players", "######\n#@$.@#\n######\n"),
        ("no-boxes", "###\n#@#\n###\n"),
        ("count-mismatch", "######\n#@$..#\n######\n"),
        ("syntax", "#####\n#@$.#\n# x #\n#####\n"),
        ("syntax", "#####\n#@$.#\n# oops #\n#####\n"),
        ("syntax", "##?##\n#@$.#\n#####\n"),
        ("syntax", "#####\n;@$.#\n#####\n"),
        ("syntax", "\t#####\n\t#@$.#\n\t#####\n"),
        ("syntax", "5#|#@$.#|2(#\n"),
        ("too-large", "5#|#@$.#|999999999999999999999#\n"),
        ("too-large", "5#|#@$.#|2001(#|)\n"),
        (
            "unsupported-variant",
            "#####\n#@$.#\n#####\nGame: Hexoban\n",
        ),
    ] {
        assert_eq!(
            kinds([ROOM, board, ROOM].join("\n")),
            ["push", reason, "push"],
            "{board:?}"
        );
    }
    assert_eq!(
        kinds(format!("5#|#@$.#|{}#{}", "(".repeat(33), ")".repeat(33))),
        ["too-large"]
    );
    assert_eq!(kinds("2000#|#@1997-#|26(#999($.)#|)2000#"), ["push"]);
    assert_eq!(kinds("2000#|#@1997-#|51(#999($.)#|)2000#"), ["too-large"]);
}

#[test]
fn a_gap_and_a_tab_are_pointed_at() {
    assert!(
        detail(&read("\n######\n#@$. #\n### ##\n     #")[0])
            .starts_with("line 4 (row 3, column 4)")
    );
    assert!(
        detail(&read("#####\n#@\t$.#\n#####")[0])
            .starts_with("line 2 (row 2, column 3): found a tab")
    );
}

#[test]
fn prose_is_no_board() {
    let prose = "# Read me\n\nWall  #  0x23\nSet: Life #3\n'%Extra #1'\n\n#########\n# by me. \
        #\n#########\n\n* * *\n-----\n<#Name#/>\n#1\n";
    assert!(kinds(prose).is_empty());
    assert_eq!(kinds(format!("{prose}{ROOM}-----\n{prose}")), ["push"]);
    assert_eq!(
        kinds(format!(
            ":: #####\n:: #@$.#\n{ROOM}Comment:\n{ROOM}Comment-End:\n"
        )),
        ["push"]
    );
    assert_eq!(
        kinds(format!("{ROOM}Comment:\n\n{ROOM}")),
        ["push"; 2],
        "a comment that never ends hides nothing"
    );
}

#[test]
fn comments_name_the_board_that_they_touch() {
    for text in [
        format!("; Pack\n;\n; a\n\n{ROOM}\n; b\n\n{ROOM}"),
        format!("; Pack\n\n{ROOM}; a\n\n{ROOM}; b\n"),
        format!("; a\n{ROOM}; b\n{ROOM}"),
        format!("{ROOM}; a\n{ROOM}; b"),
        format!("; a\n; Author: someone\n{ROOM}; a remark\n\n; b\n'quoted'\n\n{ROOM}"),
    ] {
        assert_eq!(titles(&text), ["a", "b"], "{text}");
    }
}

#[test]
fn sok_titles_and_authors() {
    let text = format!(
        "Title: Pack\nAuthor: All\n\n1\n\n{ROOM}\nnote\nmore\n\n{ROOM}\nlost\n{ROOM}TITLE: \
         Won\nauthor: One\n\nLulu\n\n{ROOM}Author: Two\n\n{ROOM}"
    );
    let named: Vec<_> = read(text)
        .into_iter()
        .map(|entry| format!("{}/{}/{}", entry.title, entry.author, entry.solutions.len()))
        .collect();
    assert_eq!(
        named,
        ["1/All/0", "/All/0", "Won/One/0", "Lulu/Two/0", "/All/0"]
    );
}

#[test]
fn solutions_are_told_from_saved_games_and_notes() {
    let blocks = "Solution\n2(r l)\nr\n\nmy SAVEGAME\nr\n\nA snapshot\nl\n\nBackwards\n[]L\n\n\
        Solution: 1-4u1,r2\nSolution: r1\nSolution: R\n\nFree text\nuR\n";
    let texts: Vec<_> = read(format!("{ROOM}\n{blocks}"))
        .remove(0)
        .solutions
        .into_iter()
        .map(|stored| String::from_utf8(stored.text).unwrap())
        .collect();
    assert_eq!(texts, ["2(r l)r", "r", "l", " R", "uR"]);
}

#[test]
fn row_numbers_are_dropped_however_they_are_written() {
    let rooms: Vec<_> = rooms(6..=13, 2..=3, 40).collect();
    let styles: [fn(usize) -> String; 10] = [
        |row| format!("{:>2}", 40 - row),
        |row| format!("Row {row}: "),
        |row| format!("[{row}] "),
        |row| format!("{row}"),
        |row| format!("{} ", row + 1),
        |row| format!("{}: ", row + 1),
        |row| format!("{row:>2}|"),
        |row| format!("{row:<3}"),
        |row| format!("{row:02}\t"),
        |row| format!("{}. ", row + 95),
    ];
    for (style, ruler) in styles
        .into_iter()
        .zip(["", "  0 1 2 3 4\n", "   1234567\n"].into_iter().cycle())
    {
        let board = |room: &Puzzle| {
            let text = draw::xsb(room);
            let rows = text
                .lines()
                .enumerate()
                .map(|(row, text)| style(row) + text + "\n");
            format!("Name\n{ruler}{}{ruler}\n", rows.collect::<String>())
        };
        let text: String = rooms.iter().map(board).collect();
        let fingerprints =
            |puzzles: &[Puzzle]| puzzles.iter().map(Puzzle::fingerprint).collect::<Vec<_>>();
        assert_eq!(
            fingerprints(&puzzles(&text)),
            fingerprints(&rooms),
            "{text}"
        );
        assert_eq!(titles(&text), ["Name"; 40]);
    }
    assert_eq!(
        puzzle("1#####\n7#@$.#\n3#####\n"),
        puzzle(ROOM),
        "a slip in the numbers"
    );
    assert_eq!(
        puzzle("3##### 3\n2#@$.# 2\n1##### 1\n"),
        puzzle(ROOM),
        "on both sides"
    );
    assert_eq!(
        puzzle("5#\n2#@2#\n2#$2#\n2#.2#\n5#").board.width,
        5,
        "run-lengths"
    );
}

#[test]
fn titles_belong_to_the_board_that_the_pack_means() {
    for text in [
        format!("Title: a\n{ROOM}\nTitle: b\n{ROOM}"),
        format!("Title: a\n{ROOM}Title: b\n{ROOM}"),
        format!("Title: Pack\n\nTitle: a\n\n{ROOM}\nTitle: b\n\n{ROOM}"),
        format!("Title: Pack\n\n{ROOM}\nTitle: a\n\n{ROOM}\nTitle: b\n"),
        format!("Title: Pack\n{ROOM}Title: a\n{ROOM}Title: b\n"),
        format!("a\n\n{ROOM}\nSolution\nR\nTitle: quick\n\nb\n\n{ROOM}Solution: R\n\nTitle: slow"),
        format!("Title: a\n{ROOM}Solution\nR\nTitle: quick\n\nTitle: b\n{ROOM}"),
    ] {
        assert_eq!(titles(&text), ["a", "b"], "{text}");
    }
    assert_eq!(
        titles(format!("#1b\n{ROOM}\n# 2-a\n{ROOM}")),
        ["#1b", "# 2-a"]
    );
    let authors = read(format!(
        "Author: x\nTitle: a\n{ROOM}\nTitle: b\n{ROOM}R\nAuthor: a program"
    ));
    assert_eq!([&authors[0].author, &authors[1].author], ["x", ""]);
}

#[test]
fn weights_and_rows_of_letters_make_no_new_level() {
    assert_eq!(
        kinds(format!("1 2 3\n{ROOM}\n2 3\n{ROOM}\n1 3 2 4 3\n{ROOM}")),
        ["push"; 3]
    );
    assert_eq!(puzzle("#####\n#@$.#\n#####\nBBBBB\n#####").board.height, 5);
}

#[test]
fn a_comment_without_its_own_end_hides_no_level() {
    for rest in [
        "Comment: fine\nComment-End:",
        "Author: x\nsome words\nComment-End:",
    ] {
        assert_eq!(
            kinds(format!("{ROOM}Comment:\nno end\n\n{ROOM}{rest}")),
            ["push"; 2]
        );
    }
}

#[test]
fn a_stray_letter_leaves_a_solution_a_solution_and_a_word_is_none() {
    let solutions = |notes: &str| read(format!("{ROOM}\n{notes}\n")).remove(0).solutions.len();
    for notes in [
        "Solution\nRxR",
        "Solution: ullx",
        "Solution: rrudlrudlrud1",
        "Solution: lRéR",
        "ududududXR",
        "Solution\nuXd\nRR",
        "R",
    ] {
        assert_eq!(solutions(notes), 1, "{notes}");
    }
    for notes in [
        "Dull\nAuthor: x",
        "LULL",
        "Solution: null",
        "Solution\nnone",
        "rule",
    ] {
        assert_eq!(solutions(notes), 0, "{notes}");
    }
}

#[test]
fn run_lengths_cannot_blow_a_solution_up() {
    let best = |moves: &str| {
        let entry = read(format!("#####\n#@$.#\n#   #\n#####\nSolution: {moves}")).remove(0);
        entry
            .best_solution(&Rules::default(), |_, _| {})
            .map(|best| best.moves())
    };
    assert_eq!(
        [best("4999(du)R"), best("999(999(du))R")],
        [Some(9999), None]
    );
}

#[test]
fn an_order_of_boxes_is_noted_and_is_no_title() {
    let entries = read(format!("{ROOM}\nboxorder 1\n{ROOM}GoalOrder: 1\n\n{ROOM}"));
    let facts: Vec<_> = entries
        .iter()
        .map(|entry| (entry.ignored_rule, &entry.title[..]))
        .collect();
    assert_eq!(facts, [(Some(5), ""), (Some(9), ""), (None, "")]);
}

#[test]
fn an_order_of_boxes_belongs_to_the_board_whose_notes_hold_it() {
    for (text, lines) in [
        (format!("{ROOM}; boxorder 1\n\n{ROOM}"), [Some(4), None]),
        (format!("{ROOM}goalorder=1\n\n{ROOM}"), [Some(4), None]),
        (format!("boxorder 1\n{ROOM}\n{ROOM}"), [Some(1), None]),
        (
            format!("A pack\nGoalOrder = 1\n\nFirst\n{ROOM}\n{ROOM}boxorder=1\n"),
            [Some(2), Some(12)],
        ),
        (
            format!("Comment:\nboxorder 1\nComment-End:\n\n{ROOM}\n{ROOM}"),
            [None, None],
        ),
        (
            format!("Title: a\n{ROOM}\nTitle: b\nboxorder 1\n{ROOM}"),
            [None, Some(7)],
        ),
        (
            format!("{ROOM}Comment:\nboxorder 1\nComment-End:\n\n{ROOM}"),
            [None, None],
        ),
    ] {
        for (entry, line) in read(&text).iter().zip(lines) {
            assert_eq!(entry.ignored_rule, line, "{text}");
            assert_eq!(
                name_ordering_rules(&entry.notes).is_some(),
                line.is_some(),
                "{text}"
            );
        }
    }
}

/// Reads `blocks` of moves below a level. Returns the length of the best stored solution, and the
/// number of blocks that fail.
fn replayed(blocks: &str) -> (Option<u32>, usize) {
    let room = "#######\n#     #\n# @$ .#\n#     #\n#######\n";
    let entries = read(format!("{room}\n{blocks}\n\n{ROOM}"));
    assert_eq!(kinds_of(&entries), ["push"; 2], "{blocks}");
    let mut failures = 0;
    let best = entries[0].best_solution(&Rules::default(), |_, _| failures += 1);
    (best.map(|best| best.moves()), failures)
}

#[test]
fn legal_moves_that_stop_short_fail_only_if_they_are_called_a_solution() {
    for (blocks, expected) in [
        ("udR", (None, 0)),
        ("My best try\nudR", (None, 0)),
        ("My best try\nudRR", (Some(4), 0)),
        ("Solution\nRR\n\nudududududR", (Some(2), 0)),
        ("Solution\nudR", (None, 1)),
        ("Best solution: udR", (None, 1)),
        ("udllllllRR", (None, 1)),
    ] {
        assert_eq!(replayed(blocks), expected, "{blocks}");
    }
}

#[test]
fn the_position_mark_is_no_move_wherever_it_stands() {
    for title in ["", "Solution\n", "My best try\n"] {
        for moves in [
            "ud*RR",
            "ud\n*\nRR",
            "udr\n * \nR",
            "*\nudRR",
            "udRR\n*",
            "ud\n*RR",
        ] {
            let blocks = format!("{title}{moves}");
            assert_eq!(replayed(&blocks), (Some(4), 0), "{blocks}");
        }
    }
    assert_eq!(replayed("Solution\n*\nudR"), (None, 1));
    assert_eq!(replayed("SaveGame\n*\nllll"), (None, 0));
    assert_eq!(replayed("SaveGame\n*"), (None, 0));
}

#[test]
fn only_the_word_in_a_block_s_own_title_calls_it_a_solution() {
    for title in [
        "Resolution",
        "Résolution",
        "Solutionless",
        "Title: The solution",
        "Title: Solution\n",
        "Author: Solution Inc.",
        "Comment: no solution yet",
        "; Title: The solution",
    ] {
        assert_eq!(replayed(&format!("{title}\nudR")), (None, 0), "{title}");
    }
    assert_eq!(replayed("Resolution: udR"), (None, 0));
    for title in [
        "SOLUTION",
        "Solutions",
        "Solution2",
        "BestSolution",
        "; my solution",
        "Solution:",
    ] {
        assert_eq!(replayed(&format!("{title}\nudR")), (None, 1), "{title}");
    }

    let level = read("######\n#@$ .#\n######\n; The solution\nR\n").remove(0);
    assert_eq!(level.title, "The solution");
    assert_eq!(level.solutions.len(), 1);
    level.best_solution(&Rules::default(), |_, error| panic!("{error}"));
}

#[test]
fn a_block_s_title_may_stand_above_its_notes_or_among_them() {
    for (blocks, expected) in [
        ("Solution\nDate: 2020\nR", (None, 1)),
        ("Solution\nAuthor: A\nMoves: 1\n\nR", (None, 1)),
        ("Solution\n\nDate: 2020\nR\nAuthor: A", (None, 0)),
        ("R\nTitle: Solution", (None, 1)),
        ("R\nDate: 2020\nTitle: Solution\n\nMine\nudRR", (Some(4), 1)),
        ("udRR\n\nTitle: Solution\nudR", (Some(4), 1)),
        ("udR\n\nTitle: Solution\nudRR", (Some(4), 0)),
        ("Title: Level\n\nTitle: Solution\nudR", (None, 1)),
        ("Solution\nR\nTitle: Mine", (None, 1)),
        ("udR\n\n[]L\nTitle: Solution", (None, 0)),
        ("Snapshot\nDate: 2020\nllll", (None, 0)),
        ("llll\nTitle: Snapshot", (None, 0)),
    ] {
        assert_eq!(replayed(blocks), expected, "{blocks}");
    }
    let entries = read(format!(
        "######\n#@$ .#\n######\nR\n\nTitle: Solution\n{ROOM}"
    ));
    assert_eq!(entries[1].title, "Solution");
    entries[0].best_solution(&Rules::default(), |_, error| panic!("{error}"));
}

#[test]
fn a_saved_game_that_solves_its_level_is_a_solution() {
    for title in ["Snapshot\n", "my SaveGame\n", "Saved game: "] {
        for (moves, best) in [("RR", Some(2)), ("R", None), ("llll", None)] {
            let blocks = format!("{title}{moves}");
            assert_eq!(replayed(&blocks), (best, 0), "{blocks}");
        }
    }
}

#[test]
fn emacs_lines_name_the_board_below_them() {
    for (before_board, after_board) in [("", "\n"), ("\n", "\n"), ("", ""), ("\n", "")] {
        let level = |lines: &str| format!("{lines}{before_board}{ROOM}{after_board}");
        let text = [
            ";WORLD Yard\n;AUTHOR The Yard\n\n".to_owned(),
            level(";LEVEL 1\n;AUTHOR Studio One\n;COMMENT short\n"),
            level(";LEVEL 2\n;COMMENT long\n"),
            level(";LEVEL 3\n;AUTHOR\u{A0}Studio Two\n"),
        ];
        let levels = read(text.concat());
        let found: Vec<_> = levels
            .iter()
            .map(|level| [&level.title, &level.author, &level.notes])
            .collect();
        let wanted = [
            ["LEVEL 1", "Studio One", ";COMMENT short"],
            ["LEVEL 2", "The Yard", ";COMMENT long"],
            ["LEVEL 3", "Studio Two", ""],
        ];
        assert_eq!(found, wanted, "{text:?}");
    }
}

#[test]
fn emacs_lines_directly_below_an_untitled_board_are_its_own() {
    let levels = read(format!(
        "{ROOM};LEVEL 1\n;AUTHOR Studio One\n\n{ROOM};LEVEL 2\n"
    ));
    let found: Vec<_> = levels
        .iter()
        .map(|level| [&level.title, &level.author])
        .collect();
    assert_eq!(found, [["LEVEL 1", "Studio One"], ["LEVEL 2", ""]]);
}

#[test]
fn an_author_and_a_game_belong_to_the_board_that_their_paragraph_touches() {
    for (between, marked) in [
        ("\nAuthor: A\nGame: Hexoban\n", 1),
        ("\nSecond\nGame: Hexoban\nAuthor: A\n", 1),
        ("Title: First\n\nGame: Hexoban\nAuthor: A\n", 1),
        ("Author: A\nGame: Hexoban\n\n", 0),
        ("\nAuthor: A\nGame: Hexoban\n\n", 0),
        ("Author: A\nGame: Hexoban\n", 0),
    ] {
        let entries = read(format!("{ROOM}{between}{ROOM}"));
        assert_eq!(entries.len(), 2);
        for (index, entry) in entries.iter().enumerate() {
            let marks = [
                entry.author == "A",
                entry.fault.is_some(),
                entry.notes.contains("Hexoban"),
            ];
            assert_eq!(marks, [index == marked; 3], "{between:?} {index}");
        }
    }
}
