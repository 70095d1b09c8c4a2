//! What a kill or a signal leaves of a running search, and how the next run goes on.
#![cfg(unix)]

use serde_json::Value;

use crate::support::{Running, Sandbox, finish, json_lines, wait_until};

/// Returns the first record of the run in `night`, or null if there is none yet.
fn exported(sandbox: &Sandbox) -> Value {
    let output = sandbox.command("export night").output().unwrap();
    let records = json_lines(&String::from_utf8(output.stdout).unwrap());
    records.into_iter().next().unwrap_or_default()
}

/// Starts a search without an end, and waits until the journal has what `is_saved` looks for.
fn endless_run(sandbox: &Sandbox, level: &str, is_saved: impl Fn(&Value) -> bool) -> Running {
    let running = sandbox.start(&format!("solve {level} --out night --time-limit none -j 1"));
    wait_until("the gains are saved", || {
        let record = exported(sandbox);
        record["reason"] == "stopped" && is_saved(&record)
    });
    running
}

#[test]
fn a_kill_keeps_the_solution_and_the_bound_and_any_later_solve_tries_again() {
    let sandbox = Sandbox::new();
    sandbox.write_hard_level("hard.xsb");
    drop(endless_run(&sandbox, "hard.xsb", |record| {
        record["solution"].is_string()
    }));
    let kept = exported(&sandbox);
    assert!(
        kept["status"] == "feasible" && kept["lower_bound"].as_u64() > Some(0),
        "{kept}"
    );

    sandbox.run("solve hard.xsb --out night --node-limit 1", 0);
    let resumed = exported(&sandbox);
    assert_eq!(resumed["reason"], "node-limit");
    for field in ["solution", "lower_bound"] {
        assert_eq!(resumed[field], kept[field]);
    }
}

#[test]
fn a_kill_keeps_a_bound_of_curling() {
    let sandbox = Sandbox::new();
    sandbox.generate(
        "rink.txt",
        "curling --count 1 --seed 1 --width 90 --height 90 --density 0.55",
    );
    let level = "rink.txt --max-throws none --edge wall";
    drop(endless_run(&sandbox, level, |record| {
        record["lower_bound"].as_u64() > Some(2)
    }));
    assert_eq!(exported(&sandbox)["status"], "unknown");
}

#[test]
fn a_signal_marks_its_level_as_stopped_whatever_limit_it_had_met_before() {
    let sandbox = Sandbox::new();
    sandbox.write_hard_level("hard.xsb");
    sandbox.run("solve hard.xsb --out night --node-limit 1000", 0);
    let mut running = endless_run(&sandbox, "hard.xsb", |_| true);
    finish(sandbox.shell(&format!("kill -INT {}", running.0.id())), 0);
    assert_eq!(running.0.wait().unwrap().code(), Some(130));
    assert_eq!(sandbox.records("night")[0]["reason"], "stopped");

    sandbox.run("solve hard.xsb --out night --node-limit 10", 0);
    assert_eq!(sandbox.summary("night")["reused"], 0);
    assert_eq!(sandbox.records("night")[0]["reason"], "node-limit");
}

#[test]
fn a_level_that_meets_no_limit_has_the_same_record_after_a_signal() {
    let sandbox = Sandbox::new();
    for level in ["medium.xsb", "medium-rink.txt"] {
        sandbox.copy(&format!("tests/fixtures/{level}"), level);
        let options = format!("{level} --max-throws none --edge wall --time-limit none -j 1");
        let seconds = sandbox.solve(&options, 0)[0]["seconds"].as_f64().unwrap();
        let solve = format!("solve {options} --out night");
        // The signal has to fall within the search, however fast the machine is just now.
        let mut shares = [0.8, 0.5, 0.2].into_iter().cycle();
        wait_until("a signal has stopped the search", || {
            let _ = std::fs::remove_dir_all(sandbox.path("night"));
            let after = seconds * shares.next().unwrap();
            let script = format!("timeout -s INT {after:.3} puzzlemill {solve} || true");
            finish(sandbox.shell(&script), 0);
            exported(&sandbox)["reason"] == "stopped"
        });
        sandbox.run(&solve, 0);
        assert_eq!(sandbox.timeless("night"), sandbox.timeless("out"));
    }
}
