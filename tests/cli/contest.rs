//! Tests of `judge`, `show`, the levels in tests/cases, and the program's behaviour in a pipe.

use std::io::Write;
use std::process::Stdio;

use crate::support::{RINK, ROOM, Running, Sandbox, as_text, column, finish, wait_until};

#[test]
fn each_small_case_has_its_known_result() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/cases", "cases");
    for case in sandbox.table("cases/expected.csv") {
        for objective in ["pushes", "moves"] {
            let record = sandbox
                .solve(
                    &format!("cases/{} --objective {objective}", case["file"]),
                    i32::from(case["status"] == "invalid"),
                )
                .remove(0);
            assert_eq!(
                [as_text(&record["status"]), as_text(&record["optimal"])],
                [&case["status"][..], &case[objective]],
                "{case:?}"
            );
            assert!(
                case["reason"].is_empty() || record["reason"] == case["reason"],
                "{case:?}"
            );
        }
    }
}

#[test]
fn judge_prints_what_solve_finds() {
    let sandbox = Sandbox::new();
    for (game, rules) in [
        ("curling", ""),
        ("curling", " --edge wall --max-throws 4"),
        ("curling", " --blocks fixed"),
        ("push", ""),
    ] {
        sandbox.generate("in.txt", &format!("{game} --count 300 --seed 3"));
        let optima = column(&sandbox.solve(&format!("in.txt{rules}"), 0), "optimal");
        let answers: String = optima
            .iter()
            .map(|optimum| format!("{}\n", if optimum.is_empty() { "-1" } else { optimum }))
            .collect();
        assert_eq!(
            sandbox.run(&format!("judge {game} in.txt{rules}"), 0).out,
            answers
        );
    }
}

#[test]
fn judge_stops_at_the_end_mark_or_at_a_bad_board() {
    let sandbox = Sandbox::new();
    let judge = |text: &str, options: &str, code| {
        sandbox.write("in.txt", text);
        sandbox.run_on(
            "in.txt",
            format!("judge curling {options}").trim_end(),
            code,
        )
    };
    assert_eq!(judge(&format!("{RINK}0 0\n{RINK}"), "", 0).out, "1\n");
    assert_eq!(
        judge(&RINK.repeat(2).replace(' ', "\n"), "", 0).out,
        "1\n1\n"
    );
    assert_eq!(
        [
            judge("", "", 0).out,
            judge("0 0\n", "", 0).out,
            judge("hello\n", "", 2).out
        ],
        ["", "", ""]
    );
    let bad = judge(&format!("{RINK}3 1\n0 0 3\n{RINK}"), "", 2);
    assert!(bad.out == "1\n" && bad.err.contains("line 4"));
    assert!(
        judge("5 1\n2 0 1 1 3\n", "--node-limit 1", 2)
            .err
            .contains("--node-limit")
    );
}

#[test]
fn judge_does_not_wait_for_more_after_the_end_mark() {
    let mut running = Running(
        Sandbox::new()
            .command("judge curling")
            .current_dir(".")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    for part in ["2 2\n2 3\n0 0\n", RINK, "0 0\n"] {
        running
            .0
            .stdin
            .as_ref()
            .unwrap()
            .write_all(part.as_bytes())
            .unwrap();
    }
    wait_until("judge has ended", || {
        running.0.try_wait().unwrap().is_some()
    });
    assert_eq!(
        std::io::read_to_string(running.0.stdout.take().unwrap()).unwrap(),
        "1\n1\n"
    );
}

#[test]
fn show_prints_a_frame_for_each_push_in_a_pipe() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", format!("{ROOM}\n; \x1b[31mred\n{ROOM}\n{RINK}"));
    let shown = sandbox.run("show in.txt --level 2", 0).out;
    assert!(
        shown.contains("1. R\n######\n# @$.#\n######\n\n2. R\n######\n#  @*#")
            && shown.contains("\\u{1b}[31mred")
            && !shown.contains('\x1b')
    );
    assert!(
        sandbox
            .run("show in.txt --level 3 --edge wall", 0)
            .out
            .contains("solved; throws: 1")
    );
    assert!(
        sandbox
            .run("show in.txt --level 4", 2)
            .err
            .contains("3 levels")
    );
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", RINK.repeat(100_000));
    sandbox.run("solve in.txt --out out --reports html", 0);
    for command in [
        "judge curling in.txt",
        "generate push --count 100000 --seed 1",
        "export out",
        "check in.txt",
    ] {
        let ran = finish(
            sandbox.shell(&format!(
                "set -o pipefail; puzzlemill {command} | head -n 1"
            )),
            0,
        );
        assert_eq!(
            (ran.out.lines().count(), &ran.err[..]),
            (1, ""),
            "{command}"
        );
    }
}

#[test]
fn quiet_is_silent_and_no_color_is_honoured() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", RINK);
    let loud = sandbox.run("solve in.txt", 0);
    let quiet = sandbox.run("solve in.txt -q", 0);
    assert!(
        loud.out.contains("solved")
            && !loud.out.contains('\x1b')
            && quiet.out.is_empty()
            && quiet.err.is_empty()
    );
    assert!(sandbox.path("reports/latest/summary.json").exists());
    let coloured = |variables: &[&str]| {
        let mut command = sandbox.command("show in.txt");
        command.env_remove("NO_COLOR");
        command.envs(variables.iter().map(|name| (name, "1")));
        finish(command, 0).out.contains('\x1b')
    };
    assert!(coloured(&["CLICOLOR_FORCE"]) && !coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn help_has_examples_and_bad_usage_is_exit_2() {
    let sandbox = Sandbox::new();
    for command in [
        "solve",
        "check",
        "report",
        "export",
        "show",
        "judge",
        "generate",
        "completions",
    ] {
        assert!(
            sandbox
                .run(&format!("{command} --help"), 0)
                .out
                .contains("Example"),
            "{command}"
        );
    }
    assert!(
        sandbox
            .run("completions bash", 0)
            .out
            .contains("--max-throws")
    );
    for options in [
        "--time-limit 5",
        "--shard 4/3",
        "--memory-limit lots",
        "--objective fun",
        "-j 0",
        "--reports pdf",
        "--glob [",
    ] {
        assert!(!sandbox.run(&format!("solve . {options}"), 2).err.is_empty());
    }
}

#[test]
fn judge_prints_a_route_for_each_maze() {
    let sandbox = Sandbox::new();
    let mazes = "1 4\nSB.T\n1 5\nSB#.T\n3 3\nS..\n.B.\n#T#\n3 2\nT#\nB.\n.S\n0 0\n";
    sandbox.write("in.txt", mazes);
    let routes = "Maze #1\nEE\n\nMaze #2\nImpossible.\n\nMaze #3\neS\n\nMaze #4\nwN\n\n";
    assert_eq!(sandbox.run("judge mazes in.txt", 0).out, routes);
    let piped = sandbox.run_on("in.txt", "judge mazes", 0);
    assert_eq!(piped.out, routes);

    sandbox.write_hard_level("hard.xsb");
    let undecided = sandbox.run("judge mazes hard.xsb --node-limit 10", 2);
    assert!(undecided.out.is_empty() && undecided.err.contains("board 1"));
}
