//! Kills, signals, full disks, damage, and folders that are not ours.
#![cfg(unix)]

use std::time::Duration;

use crate::runs::edit_only_record;
use crate::support::{RINK, ROOM, Running, Sandbox, column, finish, wait_until};

const JOURNAL: &str = "night/puzzlemill.journal";
/// A command that never ends by itself if the folder `in` has the hard level.
const ENDLESS_RUN: &str = "solve in --out night -j 2 --time-limit none";

/// Starts a run that is stuck on its first level, and waits until the 600 levels behind that one
/// are saved.
fn stuck_run() -> (Sandbox, Running) {
    let sandbox = Sandbox::new();
    sandbox.write_hard_level("in/a.xsb");
    sandbox.generate("in/b.txt", "push --count 600 --seed 1");
    let running = sandbox.start(ENDLESS_RUN);
    let saved = || {
        sandbox
            .command("export night --status solved,unsolvable")
            .output()
            .unwrap()
            .stdout
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count()
    };
    wait_until("the quick levels are saved", || saved() == 600);
    (sandbox, running)
}

/// Returns a sandbox with 6,000 easy levels in `in.txt`, and their finished run in `out`.
fn quick_corpus() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.generate("in.txt", "push --count 6000 --seed 1");
    sandbox.solve("in.txt", 0);
    sandbox
}

/// Solves `in.txt` into `night`, checks that its records equal those in `out`, and returns the
/// number of reused results.
fn resume(sandbox: &Sandbox) -> u64 {
    sandbox.run("solve in.txt --out night", 0);
    assert!(sandbox.timeless("night") == sandbox.timeless("out"));
    sandbox.summary("night")["reused"].as_u64().unwrap()
}

#[test]
fn a_kill_loses_nothing_and_a_second_process_is_refused() {
    let (sandbox, running) = stuck_run();
    assert!(
        sandbox
            .run(ENDLESS_RUN, 2)
            .err
            .contains("another puzzlemill")
    );
    drop(running);
    assert!(
        sandbox
            .run("report night --out merged", 1)
            .err
            .contains("unfinished")
    );
    sandbox.run("solve in --out night --node-limit 100", 0);
    assert_eq!(sandbox.summary("night")["reused"], 600);
}

#[test]
fn a_signal_ends_the_run_with_reports() {
    for (signal, code) in [("INT", 130), ("TERM", 143), ("USR1", 138), ("XCPU", 152)] {
        let (sandbox, mut running) = stuck_run();
        finish(
            sandbox.shell(&format!("kill -{signal} {0} {0}", running.0.id())),
            0,
        );
        assert_eq!(running.0.wait().unwrap().code(), Some(code));
        let summary = sandbox.summary("night");
        assert!(summary["complete"] == false && summary["levels"] == 601);
        assert!(
            column(&sandbox.records("night")[1..], "status")
                .iter()
                .all(|status| status == "solved" || status == "unsolvable")
        );
    }
}

#[test]
fn a_second_signal_ends_even_a_run_that_waits_for_input() {
    let sandbox = Sandbox::new();
    let mut running = Running(
        sandbox
            .command("solve - --out night")
            .stdin(std::process::Stdio::piped())
            .spawn()
            .unwrap(),
    );
    wait_until("the run has started", || sandbox.path(JOURNAL).exists());
    finish(
        sandbox.shell(&format!(
            "kill -INT {0}; sleep 0.5; kill -TERM {0}",
            running.0.id()
        )),
        0,
    );
    wait_until("it has ended", || running.0.try_wait().unwrap().is_some());
    assert_eq!(running.0.wait().unwrap().code(), Some(143));
}

#[cfg(target_os = "linux")]
#[test]
fn a_hangup_stops_a_run_unless_it_is_ignored() {
    for (handling, code) in [("--default-signal", 129), ("--ignore-signal", 143)] {
        let sandbox = Sandbox::new();
        sandbox.write_hard_level("in/a.xsb");
        let script = format!("exec env {handling}=HUP puzzlemill {ENDLESS_RUN} -q 2>err");
        let mut running = Running(sandbox.shell(&script).spawn().unwrap());
        wait_until("the run has started", || sandbox.path(JOURNAL).exists());
        let signals = format!(
            "kill -HUP {0}; sleep 0.05; kill {0} || true",
            running.0.id()
        );
        finish(sandbox.shell(&signals), 0);
        assert_eq!(running.0.wait().unwrap().code(), Some(code));
    }
}

#[test]
fn a_stop_while_reading_leaves_the_earlier_run_as_it_was() {
    let sandbox = quick_corpus();
    let before = sandbox.run("export out", 0).out;
    for options in ["", " --fresh"] {
        let mut command = sandbox.command(&format!("solve - --out out{options}"));
        command.stderr(std::process::Stdio::null());
        let mut running = Running(command.stdin(std::process::Stdio::piped()).spawn().unwrap());
        wait_until("it reads", || {
            sandbox.run("status out", 0).out.contains("reading")
        });
        finish(
            sandbox.shell(&format!("kill -INT {}; sleep 0.3", running.0.id())),
            0,
        );
        assert_eq!(running.0.wait().unwrap().code(), Some(130));
        assert!(sandbox.run("export out", 0).out == before);
    }
}

#[test]
fn a_damaged_header_costs_no_result() {
    let sandbox = quick_corpus();
    resume(&sandbox);
    for (name, damage) in [
        ("night/puzzlemill.listing", 0..20),
        (JOURNAL, 0..16),
        (JOURNAL, 12..16),
    ] {
        let mut bytes = std::fs::read(sandbox.path(name)).unwrap();
        bytes[damage].fill(0xEE);
        sandbox.write(name, bytes);
        assert_eq!(resume(&sandbox), 6000);
    }
    let size = || sandbox.path(JOURNAL).metadata().unwrap().len();
    let before = size();
    sandbox.run("report night --out night", 0);
    assert_eq!(size(), before);
}

#[test]
fn a_report_that_cannot_be_replaced_costs_no_other() {
    let (sandbox, mut running) = stuck_run();
    sandbox.write("night/levels.csv", "mine");
    finish(sandbox.shell(&format!("kill {}", running.0.id())), 0);
    assert_eq!(running.0.wait().unwrap().code(), Some(2));
    assert_eq!(sandbox.read("night/levels.csv"), "mine");
    assert_eq!(sandbox.records("night").len(), 601);
    assert_eq!(sandbox.summary("night")["levels"], 601);
}

#[test]
fn kills_at_any_moment_leave_no_half_report() {
    let sandbox = quick_corpus();
    for moment in 0..25 {
        let running = sandbox.start("solve in.txt --out night");
        std::thread::sleep(Duration::from_millis(4 * moment));
        drop(running);
        assert!(
            !sandbox.path("night/levels.csv").exists()
                || sandbox.read("night/levels.csv").lines().count() == 6001
        );
    }
    resume(&sandbox);
    assert_eq!(
        std::fs::read_dir(sandbox.path("night")).unwrap().count(),
        8,
        "nothing unfinished is left"
    );
}

#[test]
fn a_full_disk_is_reported_and_the_run_resumes() {
    let sandbox = quick_corpus();
    // These sizes stop the listing, the journal and a report.
    for (kibibytes, least_reused) in [(50, 0), (320, 1000), (1000, 6000)] {
        let ran = finish(
            sandbox.shell(&format!(
                "ulimit -f {kibibytes}; puzzlemill solve in.txt --out night"
            )),
            2,
        );
        assert!(
            ran.err.contains("cannot write night") && !sandbox.path("night/summary.json").exists(),
            "{}",
            ran.err
        );
        assert!(resume(&sandbox) >= least_reused);
        std::fs::remove_dir_all(sandbox.path("night")).unwrap();
    }
}

#[test]
fn damage_to_the_journal_costs_only_the_frames_it_touches() {
    let sandbox = quick_corpus();
    resume(&sandbox);
    let damages: [fn(&mut Vec<u8>); 4] = [
        |bytes| bytes.truncate(bytes.len() - 7),
        |bytes| bytes.extend([0; 5000]),
        |bytes| bytes[20] ^= 1,
        |bytes| bytes[99_999] ^= 1,
    ];
    for damage in damages {
        let mut bytes = std::fs::read(sandbox.path(JOURNAL)).unwrap();
        damage(&mut bytes);
        sandbox.write(JOURNAL, bytes);
        assert!(
            sandbox
                .run("export night --top 1", 0)
                .err
                .contains("damaged")
        );
        assert!(resume(&sandbox) > 5000);
        assert_eq!(resume(&sandbox), 6000);
    }
    sandbox.write(
        "night/puzzlemill.listing",
        &std::fs::read(sandbox.path("night/puzzlemill.listing")).unwrap()[..9000],
    );
    assert!(sandbox.run("export night", 2).err.contains("damaged"));
    assert_eq!(resume(&sandbox), 6000);
}

#[test]
fn other_peoples_files_are_never_touched() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", RINK);
    sandbox.write("night/notes.txt", "mine");
    sandbox.run("solve in.txt --out night", 0);
    for name in [
        "new/levels.csv",
        "other/puzzlemill.journal",
        "night/report.html",
    ] {
        sandbox.write(name, "mine");
        assert!(
            sandbox
                .run(
                    &format!(
                        "solve in.txt --fresh --out {}",
                        name.split('/').next().unwrap()
                    ),
                    2
                )
                .err
                .contains(name)
        );
    }
    sandbox.run("solve in.txt --out night --reports csv", 0);
    assert!(
        [
            "new/levels.csv",
            "other/puzzlemill.journal",
            "night/report.html",
            "night/notes.txt"
        ]
        .iter()
        .all(|name| sandbox.read(name) == "mine")
    );
}

#[test]
fn a_folder_of_a_newer_format_is_refused_untouched() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", RINK);
    sandbox.run("solve in.txt --out night", 0);
    let mut bytes = std::fs::read(sandbox.path(JOURNAL)).unwrap();
    bytes[12] = 99;
    sandbox.write(JOURNAL, &bytes);
    for command in [
        "solve in.txt --out night --fresh",
        "export night",
        "report night --out merged",
    ] {
        assert!(sandbox.run(command, 2).err.contains("format version 99"));
    }
    assert_eq!(std::fs::read(sandbox.path(JOURNAL)).unwrap(), bytes);
}

#[cfg(debug_assertions)]
#[test]
fn a_panic_costs_one_level_and_is_loud() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", format!("{RINK}4 1\n2 0 0 3\n{RINK}"));
    let ran = finish(
        sandbox.shell("PUZZLEMILL_TEST_PANIC_AT_WIDTH=4 puzzlemill solve in.txt --out night -q"),
        1,
    );
    assert!(ran.err.contains("in.txt:2") && ran.err.contains("bug"));
    assert_eq!(
        column(&sandbox.records("night"), "reason"),
        ["", "internal-error", ""]
    );
    sandbox.run("solve in.txt --out night", 0);
    assert_eq!(column(&sandbox.records("night"), "status"), ["solved"; 3]);
}

#[cfg(debug_assertions)]
#[test]
fn a_merge_shows_an_internal_error_in_either_order_until_it_is_solved_again() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", RINK);
    let script = "PUZZLEMILL_TEST_PANIC_AT_WIDTH=3 puzzlemill solve in.txt --out failed -q";
    finish(sandbox.shell(script), 1);
    sandbox.run("solve in.txt --out sound", 0);
    for (runs, out) in [("failed sound", "one"), ("sound failed", "other")] {
        sandbox.run(&format!("report {runs} --out {out}"), 1);
        assert_eq!(sandbox.records(out)[0]["reason"], "internal-error");
    }
    sandbox.run("solve in.txt --out failed", 0);
    sandbox.run("report sound failed --out other", 0);
}

/// Leaves a run in `night` that calls [`ROOM`] unsolvable under the objective `moves`, as a faulty
/// search would, and that has solved it under `pushes`.
fn run_with_a_wrong_verdict() -> Sandbox {
    /// Where a record has its key and its fingerprint, which name its board.
    const NAMES: [std::ops::Range<usize>; 2] = [0..16, 22..38];
    let sandbox = Sandbox::new();
    let solve_afresh = |board: &str| {
        sandbox.write("in.xsb", board);
        sandbox.run("solve in.xsb --objective moves --out night --fresh", 0);
    };
    let mut of_room = Vec::new();
    solve_afresh(ROOM);
    edit_only_record(&sandbox, |record| of_room = record.to_vec());
    solve_afresh("#####\n#$@.#\n#####\n");
    edit_only_record(&sandbox, |record| {
        for name in NAMES {
            record[name.clone()].copy_from_slice(&of_room[name]);
        }
    });
    sandbox.write("in.xsb", ROOM);
    sandbox.run("solve in.xsb --out night", 1);
    sandbox
}

#[test]
fn a_verdict_that_another_objective_refutes_is_named_and_then_searched_again() {
    let sandbox = run_with_a_wrong_verdict();
    let solve = "solve in.xsb --objective moves --out night";
    assert!(sandbox.run(solve, 1).err.contains("in.xsb:1"));
    let record = sandbox.records("night").remove(0);
    assert!(
        record["reason"] == "internal-error" && record["solution"] == "RR",
        "{record}"
    );
    sandbox.run(solve, 0);
    assert_eq!(sandbox.records("night")[0]["optimal"], 2);
}
