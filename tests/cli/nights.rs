//! Budgets over several passes and nights, idle threads, `status`, and `show` on a run folder.

use serde_json::{Value, json};

#[cfg(unix)]
use crate::support::finish;
use crate::support::{ROOM, Sandbox, wait_until};

/// Returns a sandbox with `hard.xsb`, a level whose optimum is out of reach.
fn with_a_hard_level() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_hard_level("hard.xsb");
    sandbox
}

/// Returns what `status` prints as JSON for the run in `night`.
fn status(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&sandbox.run("status night --format json", 0).out).unwrap()
}

#[test]
fn idle_threads_change_no_record() {
    let sandbox = with_a_hard_level();
    for memory in ["1GiB", "1MiB"] {
        let [one, four] = [1, 4].map(|threads| {
            let limits = format!("--node-limit 400000 --memory-limit {memory}");
            sandbox.solve(&format!("hard.xsb {limits} -j {threads}"), 0);
            sandbox.timeless("out")
        });
        assert_eq!(one, four);
    }
}

/// Had the searches begun anew in a pass, the nodes would add up to more than the limit.
#[test]
fn the_passes_of_a_budget_make_one_search() {
    let sandbox = with_a_hard_level();
    let [whole, passes] = ["", " --budget 1h"].map(|budget| {
        sandbox.solve(&format!("hard.xsb --node-limit 400000{budget}"), 0);
        sandbox.timeless("out")
    });
    assert_eq!(whole[0]["nodes"], 400_000);
    assert_eq!(passes, whole);
}

#[test]
fn a_node_limit_covers_searches_that_had_to_begin_again() {
    let sandbox = with_a_hard_level();
    let command = "solve hard.xsb --out out --node-limit 1500000 --memory-limit 200KiB";
    sandbox.run(&format!("{command} --budget 1h"), 0);
    assert_eq!(sandbox.records("out")[0]["nodes"], 1_500_000);
    assert!(sandbox.run(command, 0).out.contains("reused"));
}

#[test]
fn a_time_limit_beside_a_budget_covers_all_passes() {
    let sandbox = with_a_hard_level();
    let record = sandbox
        .solve("hard.xsb --time-limit 700ms --budget 1h", 0)
        .remove(0);
    assert!(record["seconds"].as_f64() >= Some(0.7), "{record}");
    assert_eq!(record["reason"], "time-limit");
}

#[test]
fn the_memory_limit_does_not_end_a_budget() {
    let sandbox = with_a_hard_level();
    let reason =
        |limits: &str| sandbox.solve(&format!("hard.xsb {limits}"), 0)[0]["reason"].clone();
    assert_eq!(
        reason("--memory-limit 300KiB --time-limit none"),
        "memory-limit"
    );
    assert_eq!(reason("--memory-limit 300KiB --budget 4s"), "time-limit");
    // Here every search would fail alike, before it began.
    let lanes = "# $  .#\n# #####\n".repeat(300);
    sandbox.write("hard.xsb", format!("#######\n#@#####\n{lanes}#######"));
    assert_eq!(reason("--memory-limit 1KiB --budget 1h"), "memory-limit");
}

#[test]
fn only_under_a_budget_does_the_same_command_try_again() {
    let sandbox = with_a_hard_level();
    let reused = |budget: &str| {
        sandbox.run(
            &format!("solve hard.xsb --out night --node-limit 60000{budget}"),
            0,
        );
        sandbox.summary("night")["reused"].clone()
    };
    assert_eq!(
        ["", "", " --budget 1h", " --budget 1h", ""].map(reused),
        [0, 1, 0, 0, 1]
    );
}

#[test]
fn a_later_try_searches_differently() {
    let sandbox = with_a_hard_level();
    let solution_after = |first_try: u32| {
        sandbox.solve(&format!("hard.xsb --node-limit {first_try}"), 0);
        assert!(sandbox.records("out")[0]["solution"].is_null());
        sandbox.run("solve hard.xsb --out out --node-limit 600000", 0);
        sandbox.records("out")[0]["solution"].clone()
    };
    // The first stage is the same every time, so a try that ends in it does not count.
    let unvaried = sandbox.solve("hard.xsb --node-limit 600000", 0)[0]["solution"].clone();
    assert_eq!(solution_after(100), unvaried);
    assert_ne!(solution_after(6000), unvaried);
}

#[test]
fn gains_are_counted_on_the_levels_that_were_left_open() {
    let sandbox = with_a_hard_level();
    sandbox.generate(
        "easy.xsb",
        "push --count 3 --seed 1 --boxes 3 --optimal 8..",
    );
    let gained = |files: &str, nodes: u32| {
        let ran = sandbox.run(
            &format!("solve {files} --out night --node-limit {nodes}"),
            0,
        );
        let gained = sandbox.summary("night")["gained"].clone();
        let counts = ["decided", "solutions", "shortened", "bounds"]
            .map(|kind| gained[kind].as_u64().unwrap());
        assert_eq!(ran.out.contains("gained"), counts != [0; 4]);
        counts
    };
    assert_eq!(gained("easy.xsb", 1), [0; 4]);
    let bounds = |records: Vec<Value>| {
        records
            .into_iter()
            .map(|record| record["lower_bound"].as_u64())
    };
    let before = bounds(sandbox.records("night"));
    let counts = gained("easy.xsb hard.xsb", 1000);
    let raised = before
        .zip(bounds(sandbox.records("night")))
        .filter(|(old, new)| new > old);
    assert_eq!(counts, [3, 3, 0, raised.count() as u64]);
    assert_eq!(gained("easy.xsb hard.xsb", 1000), [0; 4]);

    let detour = "#########\n#       #\n#@$  .  #\n# $  .  #\n#       #\n#########\n";
    sandbox.write(
        "p.sok",
        format!("{detour}\nSolution\nRRRRurrdLulllllddRRR\n"),
    );
    assert_eq!(gained("p.sok", 1), [0; 4]);
    assert_eq!(gained("p.sok", 1000)[..3], [1, 0, 1]);
    sandbox.run("report night --out merged", 0);
    assert_eq!(
        sandbox.summary("merged")["gained"],
        sandbox.summary("night")["gained"]
    );
}

#[test]
fn status_follows_a_run_from_its_start_to_a_kill_and_to_its_end() {
    let sandbox = with_a_hard_level();
    sandbox.write("easy.xsb", ROOM);
    let running = sandbox.start("solve easy.xsb hard.xsb --out night --budget 1h");
    wait_until("the run has begun", || {
        sandbox.path("night/puzzlemill.journal").exists()
    });
    let mut live = Value::Null;
    wait_until("it is on the hard level", || {
        live = status(&sandbox);
        live["status"]["solved"] == 1 && live["in_progress"][0]["file"] == "hard.xsb"
    });
    assert!(
        live["running"] == true && live["levels"] == 2 && live["pass"].is_u64(),
        "{live}"
    );
    assert!((1.0..3600.0).contains(&live["budget_left_seconds"].as_f64().unwrap()));
    assert!(
        sandbox
            .run("status night", 0)
            .out
            .contains("of the budget left")
    );

    drop(running);
    let killed = status(&sandbox);
    assert!(
        killed["running"] == false && killed["finished"] == false,
        "{killed}"
    );
    assert!(
        killed["pass"].is_null() && killed["in_progress"] == json!([]),
        "{killed}"
    );

    sandbox.run("solve easy.xsb hard.xsb --out night --node-limit 10", 0);
    assert_eq!(status(&sandbox)["finished"], true);
    assert_eq!(
        status(&sandbox)["status"],
        sandbox.summary("night")["status"]
    );
    sandbox.run("status easy.xsb", 2);
}

#[test]
fn show_plays_a_runs_solution_without_the_corpus() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a/p.xsb", format!("{ROOM}\n## ##\n#@$.#\n#####\n"));
    sandbox.write("in/b/p.xsb", format!("{ROOM}\n#######\n#.  $@#\n#######\n"));
    sandbox.solve("in", 1);
    let from_the_file = sandbox.run("show in/b/p.xsb --level 2", 0).out;
    std::fs::remove_dir_all(sandbox.path("in")).unwrap();
    for file in ["in/b/p.xsb", "./in/b/p.xsb", "b/p.xsb"] {
        let shown = sandbox.run(&format!("show out --file {file} --level 2"), 0);
        assert_eq!(shown.out, from_the_file);
    }
    for (arguments, code, words) in [
        ("--file a/p.xsb --level 2", 1, "open-wall"),
        ("--file b/p.xsb --level 3", 2, "no level 3"),
        ("--file p.xsb", 2, "in/a/p.xsb or in/b/p.xsb"),
        ("--level 1", 2, "--file"),
        ("--file q.xsb", 2, "no file q.xsb"),
    ] {
        let err = sandbox.run(&format!("show out {arguments}"), code).err;
        assert!(err.contains(words), "{err}");
    }
}

#[cfg(unix)]
#[test]
fn a_merge_keeps_no_file_open_for_each_shard() {
    let sandbox = Sandbox::new();
    sandbox.generate("in.txt", "push --count 200 --seed 1");
    sandbox.solve("in.txt", 0);
    let script = "for i in $(seq 50); do puzzlemill solve in.txt -q --shard $i/50 --out s/$i; done
        ulimit -n 40; RAYON_NUM_THREADS=2 puzzlemill report s/* --out merged";
    finish(sandbox.shell(script), 0);
    assert_eq!(sandbox.timeless("merged"), sandbox.timeless("out"));
}
