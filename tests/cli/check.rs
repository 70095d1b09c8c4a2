//! Tests of the findings of `check`.

use crate::support::{RINK, ROOM, Sandbox, as_text, json_lines};

/// Runs `check`, asserts that it exits with `code`, and returns each finding as `level severity
/// code`.
#[track_caller]
fn findings(sandbox: &Sandbox, arguments: &str, code: i32) -> Vec<String> {
    let found = json_lines(
        &sandbox
            .run(&format!("check {arguments} --format json"), code)
            .out,
    );
    found
        .iter()
        .map(|finding| {
            ["level", "severity", "code"]
                .map(|field| as_text(&finding[field]))
                .join(" ")
        })
        .collect()
}

/// Returns a sandbox whose `pack.sok` has one sound level and five with different findings.
fn faulty_pack() -> Sandbox {
    let sandbox = Sandbox::new();
    let boards = [
        ROOM,
        "######\n#. $@#\n######\n",
        "; Leak\n### ##\n#@$ .#\n######\n",
        "#####\n#$ .#\n# @ #\n#####\n",
        "####\n#@*#\n####\n",
        "#######\n#     #\n#@$.  #\n#######\n\nSolution\nRRurrdL\n\nSolution\nRuu\n\nSaveGame\nu\n",
    ];
    sandbox.write("pack.sok", boards.join("\n"));
    sandbox
}

#[test]
fn each_fault_has_its_code_and_severity() {
    let sandbox = faulty_pack();
    let expected = [
        "2 warning duplicate",
        "3 error open-wall",
        "4 error unsolvable",
        "5 warning starts-solved",
        "6 error bad-solution",
        "6 note beatable-solution",
    ];
    assert_eq!(findings(&sandbox, "pack.sok", 1), expected);
    let allowed = "pack.sok --allow open-wall,unsolvable --allow bad-solution";
    assert_eq!(findings(&sandbox, allowed, 0).len(), 3);
    assert_eq!(
        findings(
            &sandbox,
            &format!("{allowed} --deny warnings --allow duplicate"),
            1
        ),
        ["5 error starts-solved", "6 note beatable-solution"]
    );
    assert_eq!(
        findings(
            &sandbox,
            &format!("{allowed} --allow warnings --deny beatable-solution"),
            1
        ),
        ["6 error beatable-solution"]
    );
    assert!(
        sandbox
            .run("check pack.sok --allow typo", 2)
            .err
            .contains("duplicate")
    );
    assert_eq!(
        std::fs::read_dir(sandbox.path("")).unwrap().count(),
        1,
        "it leaves no files"
    );
}

#[test]
fn text_findings_point_at_the_cell() {
    let ran = faulty_pack().run("check pack.sok", 1);
    let drawn = "  --> pack.sok:10 (level 3: Leak)\n10 | ### ##\n   |    ^ here\n11 | #@$ .#\n\
        12 | ######\n   = help: close the gap with a wall\n";
    assert!(
        ran.out.contains(drawn)
            && ran.out.contains("step 3 (up) walks into a wall")
            && ran.out.contains("3 pushes, but 1 will do: 2 fewer"),
        "{}",
        ran.out
    );
    assert_eq!(
        ran.err,
        "checked 6 levels in 1 file: 3 errors, 2 warnings, 1 note\n"
    );
}

#[test]
fn junit_is_well_formed_and_fails_for_errors_only() {
    let sandbox = faulty_pack();
    let name = if cfg!(windows) { "b&.xsb" } else { "b<&>.xsb" };
    sandbox.write(name, format!("; \x01<evil>\n{ROOM}"));
    let line = format!("check pack.sok {name} --format junit");
    let xml = sandbox.run(&line, 1).out;
    let mut reader = quick_xml::Reader::from_str(&xml);
    while reader.read_event().unwrap() != quick_xml::events::Event::Eof {}
    assert!(
        xml.contains("tests=\"7\" failures=\"3\"")
            && xml.matches("<failure").count() == 3
            && !xml.contains(['\x01'])
            && !xml.contains("<evil>")
    );
}

#[test]
fn answer_files_are_checked_against_the_optimum() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "in/a.in",
        format!("{RINK}3 1\n2 1 3\n5 1\n2 0 1 1 3\n0 0\n"),
    );
    for (answers, options, expected) in [
        ("1\n-1\n3\n", "", &[][..]),
        ("1\n-1\n2\n", "", &["3 error wrong-answer"]),
        ("-1\n-1\n3\n", "", &["1 error wrong-answer"]),
        (
            "1\n2\n3\n",
            "",
            &["2 error wrong-answer", "2 error unsolvable"],
        ),
        ("1\n-1\n", "", &[" error wrong-answer"]),
        ("1\n-1\n3\n4\n", "", &[" error wrong-answer"]),
        ("1\n-1\n3\n", " --node-limit 1", &["3 warning undecided"]),
    ] {
        sandbox.write("in/a.ans", answers);
        let code = i32::from(expected.iter().any(|finding| finding.contains("error")));
        assert_eq!(
            findings(&sandbox, &format!("in{options}"), code),
            expected,
            "{answers:?}"
        );
    }
}

#[test]
fn contest_files_get_notes_and_other_files_errors() {
    let sandbox = Sandbox::new();
    for text in [
        RINK.to_owned(),
        format!("Title\n{RINK}0 0\n"),
        format!("{}0 0\n", RINK.replace(' ', ",")),
        format!("{RINK}0 0\n2 1\n2 3\n0 0\n"),
    ] {
        sandbox.write("a.in", &text);
        assert_eq!(
            findings(&sandbox, "a.in", 0),
            [" note not-contest-format"],
            "{text:?}"
        );
    }
    sandbox.write("a.in", "8 1\n4 2 0 0 0 0 0 3\n0 0\n");
    sandbox.write("notes", "nothing");
    assert_eq!(
        findings(&sandbox, "a.in notes", 1),
        ["1 note outside-contest-limits", " error unreadable"]
    );
    sandbox.run("check notes", 2);
}

#[test]
fn check_stops_at_the_first_solution() {
    let sandbox = Sandbox::new();
    sandbox.write_hard_level("hard.xsb");
    assert!(findings(&sandbox, "hard.xsb --time-limit none", 0).is_empty());
    assert_eq!(
        findings(&sandbox, "hard.xsb --node-limit 10", 0),
        ["1 warning undecided"]
    );
}

/// Returns a sandbox whose `m.in` has a maze with two best routes, and one without any route.
fn two_mazes() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("m.in", "3 4\n...S\n....\nTB..\n1 5\nSB#.T\n0 0\n");
    sandbox
}

#[test]
fn any_route_with_the_fewest_pushes_and_then_moves_is_right() {
    let sandbox = two_mazes();
    for routes in [
        "Maze #1\nsswW\n\nMaze #2\nImpossible.\n\n",
        "\u{FEFF}\r\nMaze #1 \r\nwssW \r\nMaze #2\r\n\r\nImpossible.",
    ] {
        sandbox.write("m.out", routes);
        for arguments in [
            "m.in --answers m.out --objective moves",
            "m.in m.out",
            "m.in",
            ".",
        ] {
            assert_eq!(findings(&sandbox, arguments, 0), [""; 0], "{arguments}");
        }
    }
}

#[test]
fn a_wrong_route_is_reported_at_its_maze_with_the_cause() {
    let sandbox = two_mazes();
    for (route, cause) in [
        (
            "wesswW",
            "1 push and 6 moves, but 1 push and 4 moves will do",
        ),
        ("ssw", "ends after step 3"),
        ("", "ends after step 0"),
        ("esswW", "step 1 (right) walks into a wall"),
        ("ssww", "step 4 pushes a box, so it is W and not w"),
        ("sSwW", "step 2 pushes no box"),
        ("Impossible.", "but 1 push and 4 moves will do"),
    ] {
        sandbox.write(
            "m.out",
            format!("Maze #1\n{route}\n\nMaze #2\nImpossible.\n"),
        );
        assert_eq!(findings(&sandbox, "m.in", 1), ["1 error wrong-answer"]);
        let out = sandbox.run("check m.in m.out", 1).out;
        assert!(out.contains(cause), "{out}");
        assert_eq!(findings(&sandbox, "m.in --allow wrong-answer", 0), [""; 0]);
    }
}

#[test]
fn a_malformed_file_of_routes_is_reported_at_its_line() {
    let sandbox = two_mazes();
    for (rest, place, cause) in [
        ("Maze #3\nImpossible.\n", "m.out:3", "expected Maze #2"),
        ("W\nMaze #2\nImpossible.\n", "m.out:3", "expected Maze #2"),
        ("Maze #2\nimpossible\n", "m.out:4", "expected a route"),
        ("Maze #2\nImpossible.\nMaze #3\nE\n", "m.out:6", "too many"),
        ("", "m.out", "too few"),
    ] {
        sandbox.write("m.out", format!("Maze #1\nsswW\n{rest}"));
        for arguments in ["m.in", "m.in --answers m.out"] {
            let out = sandbox.run(&format!("check {arguments}"), 1).out;
            assert!(out.contains(place) && out.contains(cause), "{out}");
        }
    }
}

#[test]
fn a_route_with_fewer_moves_but_more_pushes_is_wrong() {
    let sandbox = Sandbox::new();
    sandbox.write("m.in", "4 4\n....\n....\n..B.\nT.S#\n0 0\n");
    sandbox.write("m.out", "Maze #1\nNenWWnwSS\n");
    let out = sandbox.run("check m.in --objective moves", 1).out;
    assert!(
        out.contains("5 pushes and 9 moves, but 3 pushes and 11 moves will do"),
        "{out}"
    );
}
