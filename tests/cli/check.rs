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
    sandbox.write("b<&>.xsb", format!("; \x01<evil>\n{ROOM}"));
    let xml = sandbox.run("check pack.sok b<&>.xsb --format junit", 1).out;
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
