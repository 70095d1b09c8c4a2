//! Tests of mistyped options, and of pipes that close early or stay open.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

#[cfg(unix)]
use crate::support::finish;
use crate::support::{RINK, ROOM, Running, Sandbox};

#[test]
fn a_likely_slip_is_refused_with_the_likely_spelling() {
    let sandbox = Sandbox::new();
    sandbox.write("p.xsb", ROOM);
    let refusal = |line: &str| sandbox.run(line, 2).err;
    assert!(refusal("solve p.xsb --out out --budget 8M").contains("8m for minutes"));
    for command in [
        "solve p.xsb --out out",
        "check p.xsb",
        "show p.xsb",
        "judge push p.xsb",
        "score p.xsb --field board --solution-field answer",
    ] {
        for (option, spelling) in [
            ("--time-limit 1h30M", "1h30m for minutes"),
            ("--memory-limit 4096", "write 4096MiB"),
            ("--memory-limit 1.5", "write 1.5GiB"),
        ] {
            let said = refusal(&format!("{command} {option}"));
            assert!(said.contains(spelling), "{said}");
        }
    }
    assert!(!sandbox.path("out").exists());
}

#[test]
fn a_unit_that_is_spelled_out_counts_without_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("p.xsb", ROOM);
    for (option, field, value) in [
        ("--budget 8m", "budget_seconds", 480.0),
        ("--budget 8months", "budget_seconds", 21_040_128.0),
        ("--memory-limit 4096B", "memory_limit_bytes", 4096.0),
        ("--memory-limit 4M", "memory_limit_bytes", 4e6),
        ("--memory-limit 2000000000", "memory_limit_bytes", 2e9),
    ] {
        let ran = sandbox.run(&format!("solve p.xsb --out out {option}"), 0);
        assert_eq!(ran.err, "");
        assert_eq!(sandbox.summary("out")["options"][field], value, "{option}");
    }
}

#[test]
fn far_too_many_threads_get_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("p.xsb", ROOM);
    let warning = |threads: u32| sandbox.run(&format!("solve p.xsb -j {threads}"), 0).err;
    assert!(warning(100_000).contains("threads"));
    assert_eq!(warning(2), "");
}

#[test]
fn a_dry_run_tries_options_and_paths_and_writes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("p.xsb", ROOM);
    sandbox.run("solve p.xsb --dry-run --out out", 0);
    sandbox.run("solve q.xsb --dry-run --out out", 2);
    sandbox.run("solve p.xsb --dry-run --out out --glob [", 2);
    sandbox.run("solve . --dry-run --out out --glob *.sok", 2);
    assert!(!sandbox.path("out").exists());
}

#[cfg(unix)]
#[test]
fn check_exits_by_its_findings_when_nobody_reads_them() {
    let sandbox = Sandbox::new();
    let repeats = format!("{ROOM}\n").repeat(10_000);
    for (last, code) in [("", 0), ("## ##\n#@$.#\n#####\n", 1)] {
        sandbox.write("p.xsb", format!("{repeats}{last}"));
        let script = "set -o pipefail; puzzlemill check p.xsb | head -n 1";
        finish(sandbox.shell(script), code);
    }
}

#[test]
fn junit_cases_that_outgrow_memory_are_all_there() {
    let sandbox = Sandbox::new();
    sandbox.write("p.xsb", format!("{ROOM}\n").repeat(10_000));
    let xml = sandbox.run("check p.xsb --format junit", 0).out;
    assert!(xml.len() > 1 << 20 && xml.contains("tests=\"10000\""));
    assert_eq!(xml.matches("<testcase ").count(), 10_000);
}

#[test]
fn judge_answers_each_board_while_its_pipe_stays_open() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("judge curling");
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut judge = Running(command.spawn().unwrap());
    let mut boards = judge.0.stdin.take().unwrap();
    let mut answers = BufReader::new(judge.0.stdout.take().unwrap()).lines();
    for (text, answer) in [
        ("2 1\n3 2\n3 1\n2 ", "1"),
        ("1 3\r\n\r\n", "-1"),
        (RINK, "1"),
    ] {
        boards.write_all(text.as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
    }
    boards.write_all(b"3 1\n0 0 3\n0 0\n").unwrap();
    let err = std::io::read_to_string(judge.0.stderr.take().unwrap()).unwrap();
    assert!(err.contains("board 4, line 9"), "{err}");
}

#[cfg(unix)]
#[test]
fn judge_names_a_board_that_turns_out_to_have_a_row_too_many() {
    let script = r"printf '2 1\n3 2\n0 1\n' | puzzlemill judge curling";
    let err = finish(Sandbox::new().shell(script), 2).err;
    assert!(err.contains("board 1, line 1"), "{err}");
}

#[test]
fn judge_warns_of_boards_after_the_end_of_a_file() {
    let sandbox = Sandbox::new();
    for (rest, warns) in [(RINK, true), ("", false), ("The end.\n0 0\n", false)] {
        sandbox.write("in.txt", format!("{RINK}0 0\n{rest}"));
        let ran = sandbox.run("judge curling in.txt", 0);
        assert_eq!(ran.out, "1\n");
        assert_eq!(
            ran.err.contains("line 5: boards after"),
            warns,
            "{}",
            ran.err
        );
        assert_eq!(ran.err.is_empty(), !warns);
    }
}
