//! Resuming, limits, budgets and shards.

use std::ops::Range;

use serde_json::Value;

use crate::support::{RINK, Sandbox, column, json_lines};

#[test]
fn a_run_reuses_what_still_holds_and_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.generate("in/c.txt", "curling --count 50 --seed 1");
    sandbox.generate(
        "in/p.xsb",
        "push --count 20 --seed 1 --boxes 3 --optimal 8..",
    );
    sandbox.write("other.txt", RINK);
    let reused = |arguments: &str| {
        sandbox.run(&format!("solve {arguments} --out night"), 0);
        sandbox.solve(arguments.trim_end_matches(" --fresh"), 0);
        assert!(
            sandbox.timeless("night") == sandbox.timeless("out"),
            "{arguments}"
        );
        sandbox.summary("night")["reused"].as_u64().unwrap()
    };
    assert_eq!(
        [
            reused("in/p.xsb --node-limit 3"),
            reused("in/p.xsb --node-limit 3"),
            reused("in/p.xsb --node-limit 4")
        ],
        [0, 20, 0]
    );
    assert_eq!(
        [reused("in"), reused("other.txt"), reused("in other.txt")],
        [0, 0, 71]
    );
    assert_eq!(
        [
            reused("in --objective moves"),
            reused("in --max-throws 4"),
            reused("in --edge wall"),
            reused("in --blocks fixed")
        ],
        [50, 20, 20, 20]
    );
    sandbox.generate("in/c.txt", "curling --count 51 --seed 1");
    assert_eq!(
        [reused("in"), reused("in --fresh"), reused("other.txt")],
        [70, 0, 0]
    );
    assert!(
        sandbox
            .run("solve in --out night", 0)
            .out
            .contains("71 results reused")
    );
}

#[test]
fn copies_of_a_board_keep_their_records_through_a_report() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", RINK.repeat(300));
    let records = sandbox.solve("in.txt", 0);
    let size = || {
        sandbox
            .path("out/puzzlemill.journal")
            .metadata()
            .unwrap()
            .len()
    };
    let before = size();
    for out in ["out", "copy", "copy"] {
        sandbox.run(&format!("report out --out {out}"), 0);
        assert!(sandbox.records(out) == records);
    }
    assert_eq!(size(), before);
}

#[test]
fn every_limit_leaves_a_level_open_with_a_bound() {
    let sandbox = Sandbox::new();
    sandbox.write_hard_level("hard.xsb");
    for (limit, reason, status) in [
        ("--time-limit 20ms", "time-limit", "unknown"),
        ("--node-limit 500", "node-limit", "unknown"),
        ("--memory-limit 300KiB", "memory-limit", "feasible"),
    ] {
        let record = sandbox.solve(&format!("hard.xsb {limit}"), 0).remove(0);
        assert!(
            record["status"] == status
                && record["reason"] == reason
                && record["optimal"].is_null()
                && record["lower_bound"].as_u64() > Some(0),
            "{record}"
        );
    }
    let record = sandbox.solve("hard.xsb --node-limit 600000", 0).remove(0);
    assert!(
        record["status"] == "feasible"
            && record["lower_bound"].as_u64() < record["solution_pushes"].as_u64()
            && record["difficulty"].is_f64(),
        "{record}"
    );
}

#[test]
fn a_level_that_was_short_of_memory_is_tried_again_with_more() {
    let sandbox = Sandbox::new();
    sandbox.write_hard_level("hard.xsb");
    let is_reused = |memory: &str| {
        let command =
            format!("solve hard.xsb --out out --node-limit 60000 --memory-limit {memory}");
        sandbox.run(&command, 0).out.contains("reused")
    };
    let limits = ["1MiB", "1MiB", "1GiB", "2GiB"];
    assert_eq!(limits.map(is_reused), [false, true, false, true]);
}

#[test]
fn a_level_that_its_neighbours_starve_gets_the_whole_pool() {
    let sandbox = Sandbox::new();
    // A curling search cannot go on with less memory.
    let rink = |ice| {
        format!(
            "{} 1\n{}2 0 {}3\n",
            603 + ice,
            "0 ".repeat(ice),
            "1 ".repeat(600)
        )
    };
    sandbox.write("many.txt", String::from_iter((0..24).map(rink)));
    let statuses = |limit: &str| {
        let arguments = format!("many.txt --max-throws none -j 8 --memory-limit {limit}");
        column(&sandbox.solve(&arguments, 0), "status")
    };
    assert_eq!(statuses("700KiB"), ["unknown"; 24]);
    assert_eq!(statuses("1200KiB"), ["solved"; 24]);
    sandbox.run(
        "check many.txt --max-throws none -j 8 --memory-limit 1200KiB --deny undecided",
        0,
    );
}

#[test]
fn a_budget_decides_easy_levels_and_ends_by_itself() {
    let sandbox = Sandbox::new();
    sandbox.write_hard_level("in/a.xsb");
    sandbox.generate("in/b.txt", "push --count 500 --seed 1");
    let statuses = column(&sandbox.solve("in --budget 2s -j 1", 0), "status");
    assert!(
        ["unknown", "feasible"].contains(&&statuses[0][..])
            && statuses[1..]
                .iter()
                .all(|status| status == "solved" || status == "unsolvable")
    );
    assert_eq!(sandbox.summary("out")["complete"], true);
    assert_eq!(
        sandbox.solve("in/b.txt --budget 8h", 0).len(),
        500,
        "it ends early when all is decided"
    );
}

#[test]
fn merged_shards_equal_one_run() {
    let sandbox = Sandbox::new();
    sandbox.generate(
        "in/big.txt",
        "push --count 1500 --seed 1 --width 3..4 --height 3..4",
    );
    (0..300).for_each(|number| {
        sandbox.write(
            &format!("in/small/{number}"),
            format!("{} 1\n2 {}3\n", number % 40 + 2, "0 ".repeat(number % 40)),
        )
    });
    sandbox.write("in/bad.txt", "3 1\n0 0 3\n");
    sandbox.write("in/README", "No levels here.");
    sandbox.solve("in", 1);
    for shard in ["1/3", "2/3", "3/3"] {
        sandbox
            .command(&format!("solve in --shard {shard} --out s{}", &shard[..1]))
            .output()
            .unwrap();
        assert!(sandbox.records(&format!("s{}", &shard[..1])).len() > 450);
    }
    sandbox
        .command("solve in --shard 3/3 --max-throws 4 --out rules")
        .output()
        .unwrap();
    sandbox.run("solve in/big.txt --shard 3/3 --out corpus", 0);
    std::fs::remove_dir_all(sandbox.path("in")).unwrap();

    assert!(
        sandbox
            .run("report s3 s1 --out part", 1)
            .err
            .contains("missing: shard 2/3")
    );
    assert_eq!(sandbox.summary("part")["complete"], false);
    for (runs, out) in [("s3 s1 s2", "all"), ("part s2 s1", "part"), ("out", "out")] {
        let whole = (sandbox.timeless("out"), sandbox.summary("out"));
        sandbox.run(&format!("report {runs} --out {out}"), 0);
        assert!(sandbox.timeless(out) == whole.0, "{runs}");
        for part in [
            "/complete",
            "/duplicates",
            "/reasons",
            "/skipped_files",
            "/games/push/optimal",
            "/games/push/difficulty",
        ] {
            assert_eq!(sandbox.summary(out).pointer(part), whole.1.pointer(part));
        }
    }
    assert_eq!(sandbox.run("export all", 0).out.lines().count(), 1801);
    for stranger in ["rules", "corpus", "out"] {
        assert!(
            sandbox
                .run(&format!("report s1 s2 {stranger} --out mixed"), 2)
                .err
                .contains("do not belong together")
        );
    }
}

/// The fields of a record that come from its rating.
const RATING_FIELDS: [&str; 6] = [
    "difficulty",
    "grade",
    "detour",
    "effort",
    "box_changes",
    "walking",
];

/// The fields that an exported record has beyond those of `levels.jsonl`.
const EXPORTED_ONLY: &[&str] = &["board", "room", "rules"];

/// Checks that `export` and `report` give a fixture's expected records, and returns the sandbox,
/// which has the reported folder as `old`. `amend` may change each expected record first.
///
/// These folders were written by releases. They must open whole for ever: never make them again.
fn opened_whole(fixture: &str, amend: impl Fn(&mut Value)) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy(&format!("tests/fixtures/{fixture}"), "old");
    sandbox.copy(&format!("tests/fixtures/{fixture}.jsonl"), "expected.jsonl");
    let mut expected = json_lines(&sandbox.read("expected.jsonl"));
    expected.iter_mut().for_each(amend);
    // The one solution of a level that starts solved is counted without being stored.
    for record in expected
        .iter_mut()
        .filter(|it| it["reason"] == "starts-solved")
    {
        (record["optimal_solutions"], record["unique_solution"]) = (1.into(), true.into());
    }
    let assert_has_all = |records: &[Value], skipped: &[&str]| {
        assert_eq!(records.len(), expected.len());
        for (old, new) in expected.iter().zip(records) {
            for (field, value) in old.as_object().unwrap() {
                let is_skipped = skipped.contains(&&field[..]);
                assert!(is_skipped || new[field] == *value, "{field} of {new}");
            }
        }
    };
    assert_has_all(&json_lines(&sandbox.run("export old", 0).out), &[]);
    sandbox.run("report old --out old", 0);
    assert_has_all(&sandbox.records("old"), EXPORTED_ONLY);
    for (status, count) in sandbox.summary("old")["status"].as_object().unwrap() {
        let records = expected.iter().filter(|old| old["status"] == **status);
        assert_eq!(*count, records.count(), "{status}");
    }
    sandbox
}

/// Changes the fields of an expected record that the folder of format 1 has never stored.
///
/// The journal has three levels as `unknown`, with a bound and no score. The listing has a solution
/// for each of their boards, which meets that bound and so proves it optimal. Release 0.1.0 worked
/// out their status and rating only to show them.
fn amend_what_format_1_never_stored(record: &mut Value) {
    let (solution, pushes) = match (record["file"].as_str(), record["level"].as_u64()) {
        (Some("in/first-steps.sok"), Some(1)) => ("RRlldRR", 4),
        // These two are copies of one board, and the second came with the solution.
        (Some("in/first-steps.sok"), Some(3)) | (Some("in/odd.xsb"), Some(2)) => {
            ("UdlluurRRlddlUruL", 5)
        }
        _ => return,
    };
    record["status"] = "solved".into();
    record["optimal"] = pushes.into();
    record["solution"] = solution.into();
    record["solution_moves"] = solution.len().into();
    record["solution_pushes"] = pushes.into();
    for field in RATING_FIELDS.into_iter().chain(["reason", "detail"]) {
        record[field] = Value::Null;
    }
}

#[test]
fn a_run_folder_of_format_1_opens_whole() {
    opened_whole("run-format-1", amend_what_format_1_never_stored);
}

#[test]
fn a_run_folder_of_format_2_opens_whole_with_its_notes_and_warnings() {
    let sandbox = opened_whole("run-format-2", |_| {});
    let line = "export old --game push --status solved --format sok";
    let pack = sandbox.run(line, 0).out;
    assert!(pack.contains("Copyright: the puzzlemill project") && pack.contains("A note."));
    assert_eq!(
        sandbox.summary("old")["warnings"][0]["code"],
        "unread-boards"
    );
    assert!(sandbox.read("old/report.html").contains("#@$?#"));
}

#[test]
fn a_run_folder_of_format_3_opens_whole_with_its_rules_and_gains() {
    let sandbox = opened_whole("run-format-3", |_| {});
    let rinks = sandbox
        .run("export old --game curling --format contest", 0)
        .out;
    assert!(rinks.contains("Rules: blocks=fixed edge=wall max-throws=none"));
    let summary = sandbox.summary("old");
    assert_eq!(summary["warnings"][0]["code"], "unread-boards");
    assert!(summary["gained"]["decided"].as_u64() > Some(0));
}

#[test]
fn a_run_folder_of_format_1_resumes_with_its_results_and_is_rated_again() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/fixtures/run-format-1", "old");
    sandbox.run("report old --out copy", 0);
    assert_eq!(sandbox.summary("copy")["difficulty_version"], 1);
    let exported = sandbox
        .run("export old --status solved,unsolvable,feasible,unknown", 0)
        .out;
    // The boards come without their solutions, so only the stored verdicts hold.
    sandbox.copy("tests/fixtures/run-format-1.jsonl", "expected.jsonl");
    let mut before = json_lines(&sandbox.read("expected.jsonl"));
    before.retain(|record| record["status"] != "invalid");
    sandbox.write("boards.jsonl", exported);

    sandbox.run(
        "solve boards.jsonl --field board --node-limit 1 --out old",
        0,
    );
    let summary = sandbox.summary("old");
    assert_eq!(summary["reused"], before.len());
    assert!(summary["format_version"] == 3 && summary["difficulty_version"] == 3);
    let fresh = sandbox.solve("boards.jsonl --field board --node-limit 100000", 0);
    for ((old, resumed), fresh) in before.iter().zip(sandbox.records("old")).zip(fresh) {
        assert!(
            resumed["lower_bound"].as_u64() >= old["lower_bound"].as_u64(),
            "{resumed}"
        );
        if old["status"] == "solved" || old["status"] == "unsolvable" {
            assert_eq!(
                (&resumed["status"], &resumed["optimal"]),
                (&old["status"], &old["optimal"])
            );
            assert_eq!(resumed["difficulty"], fresh["difficulty"], "{resumed}");
        }
    }
}

#[test]
fn a_solution_serves_every_objective_of_a_run_folder() {
    let sandbox = Sandbox::new();
    sandbox.generate("p.xsb", "push --count 20 --seed 1 --boxes 3 --optimal 8..");
    let by_moves = || {
        sandbox.run(
            "solve p.xsb --objective moves --node-limit 1 --out night",
            0,
        );
        sandbox.records("night")
    };
    assert_eq!(column(&by_moves(), "status"), ["unknown"; 20]);
    sandbox.run("solve p.xsb --out night", 0);
    let by_pushes = sandbox.records("night");
    let borrowed = by_moves();
    assert_eq!(
        column(&borrowed, "solution"),
        column(&by_pushes, "solution")
    );
    assert_eq!(
        column(&borrowed, "lower_bound"),
        column(&by_pushes, "optimal")
    );
    assert!(borrowed.iter().all(|record| record["difficulty"].is_f64()));

    sandbox.run("report night --out merged", 0);
    assert!(sandbox.timeless("merged") == sandbox.timeless("night"));

    sandbox.solve("p.xsb --objective moves --node-limit 1", 0);
    sandbox.run("solve p.xsb --out held", 0);
    sandbox.run("report out --out held", 0);
    assert_eq!(
        column(&sandbox.records("held"), "solution"),
        column(&by_pushes, "solution")
    );
}

#[test]
fn a_stored_solution_that_meets_the_bound_is_solved() {
    let sandbox = Sandbox::new();
    let board = "#########\n#@$    .#\n# $    .#\n#########\n";
    sandbox.write("p.sok", format!("{board}\nSolution\nRRRRRllllldRRRRR\n"));
    let status = |objective| {
        column(
            &sandbox.solve(&format!("p.sok --node-limit 1 --objective {objective}"), 0),
            "status",
        )
    };
    assert_eq!(status("pushes"), ["solved"]);
    assert_eq!(status("pushes-moves"), ["feasible"]);
}

#[test]
fn a_limit_that_solves_one_box_does_so_under_every_objective() {
    let sandbox = Sandbox::new();
    sandbox.generate("p.xsb", "push --count 50 --seed 1 --optimal 4..");
    let mut solutions = 0;
    for limit in [1, 3, 6, 10] {
        let solve = |objective| {
            sandbox.solve(
                &format!("p.xsb --node-limit {limit} --objective {objective}"),
                0,
            )
        };
        for (by_pushes, by_both) in solve("pushes").iter().zip(solve("pushes-moves")) {
            if by_pushes["status"] == "solved" {
                solutions += 1;
                assert!(by_both["solution"].is_string(), "{by_both}");
            }
        }
    }
    assert!(solutions > 0);
}

/// Changes the only record in the journal of `night`, and gives its frame the checksum that fits.
pub fn edit_only_record(sandbox: &Sandbox, edit: impl FnOnce(&mut [u8])) {
    const CHECKSUM: Range<usize> = 24..32;
    const LENGTH_BYTES: usize = 4;
    let mut journal = std::fs::read(sandbox.path("night/puzzlemill.journal")).unwrap();
    let payload = &mut journal[CHECKSUM.end..];
    edit(&mut payload[LENGTH_BYTES..]);
    let checksum = xxhash_rust::xxh3::xxh3_64(payload);
    journal[CHECKSUM].copy_from_slice(&checksum.to_le_bytes());
    sandbox.write("night/puzzlemill.journal", journal);
}

#[test]
fn a_tiny_board_never_gets_the_result_of_another_under_other_rules() {
    let sandbox = Sandbox::new();
    // Under these limits, the two boards have the same key.
    let board = |cell| format!("8 3\n1 0 2 0 1 1 0 0\n1 0 0 {cell} 3 1 0 0\n0 1 0 0 1 0 1 1\n");
    for (cell, max_throws) in [(0, 4), (1, 20), (0, 4)] {
        sandbox.write("c.txt", board(cell));
        let options = format!("c.txt --blocks fixed --edge wall --max-throws {max_throws}");
        sandbox.run(&format!("solve {options} --out night"), 0);
        sandbox.solve(&options, 0);
        assert_eq!(sandbox.timeless("night"), sandbox.timeless("out"));
    }
    assert_eq!(sandbox.summary("night")["reused"], 1);
}
