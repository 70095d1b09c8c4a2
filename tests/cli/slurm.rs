//! Tests of Slurm's environment variables, and of `slurm-solve.sh` with a fake `sbatch`.
#![cfg(unix)]

use crate::support::{ROOM, Sandbox, finish};

/// Runs a Bash script and asserts that it exits with `code`. In it, `slurm-solve` is the project's
/// script, and `sbatch` appends its arguments to the file `submitted`.
fn run(sandbox: &Sandbox, script: &str, code: i32) {
    sandbox.write("p.xsb", ROOM);
    sandbox.copy("scripts/slurm-solve.sh", "slurm-solve.sh");
    let set_up = r#"sbatch() { echo "$*" >> submitted; echo 7; }; export -f sbatch
        slurm-solve() { bash slurm-solve.sh "$@"; }"#;
    finish(sandbox.shell(&format!("{set_up}\n{script}")), code);
}

#[test]
fn a_throttle_goes_to_the_array_and_not_to_the_merge() {
    for option in ["--array %4", "--array=1-8%4", "-a1-8%4", "-a 0-99%4"] {
        let sandbox = Sandbox::new();
        run(
            &sandbox,
            &format!("slurm-solve 8 runs p.xsb -- {option} --time 5"),
            0,
        );
        let submitted = sandbox.read("submitted");
        let (array, merge) = submitted.split_once('\n').unwrap();
        assert!(
            array.contains("puzzlemill --time 5 --array 1-8%4 "),
            "{array}"
        );
        assert!(merge.contains("merge --time 5 --dependency"), "{merge}");
    }
}

#[test]
fn bad_options_of_solve_submit_nothing() {
    let sandbox = Sandbox::new();
    run(&sandbox, "slurm-solve 8 runs p.xsb --budget soon", 2);
    run(&sandbox, "slurm-solve 8 runs missing.xsb", 2);
    assert!(!sandbox.path("submitted").exists());
}

#[test]
fn a_requeued_task_keeps_its_results() {
    let sandbox = Sandbox::new();
    let reused = |restarts: u32| {
        let task = "slurm-solve --job-solve puzzlemill 1 runs p.xsb --fresh";
        run(
            &sandbox,
            &format!("SLURM_ARRAY_TASK_ID=1 SLURM_RESTART_COUNT={restarts} {task}"),
            0,
        );
        sandbox.summary("runs/shard-1-of-1")["reused"].clone()
    };
    assert_eq!([0, 1, 0].map(reused), [0, 1, 0]);
}

#[test]
fn the_default_memory_limit_is_half_of_the_job_s() {
    let sandbox = Sandbox::new();
    let limit = |variables: &str, option: &str| {
        let solve = format!("puzzlemill solve p.xsb --out out {option}");
        let script = format!("unset ${{!SLURM_@}}; {variables} {solve}");
        run(&sandbox, &script, 0);
        let bytes = &sandbox.summary("out")["options"]["memory_limit_bytes"];
        bytes.as_u64().unwrap() >> 20
    };
    let outside_a_job = limit("", "");
    for (variables, mebibytes) in [
        ("SLURM_MEM_PER_NODE=300 SLURM_CPUS_ON_NODE=4", 150),
        ("SLURM_MEM_PER_CPU=100", 50),
        ("SLURM_MEM_PER_CPU=100 SLURM_CPUS_ON_NODE=4", 200),
        (
            "SLURM_MEM_PER_CPU=100 SLURM_CPUS_ON_NODE=4 SLURM_CPUS_PER_TASK=2",
            100,
        ),
        ("SLURM_MEM_PER_NODE=0 SLURM_MEM_PER_CPU=100", 50),
        ("SLURM_MEM_PER_NODE=0", outside_a_job),
        ("SLURM_MEM_PER_NODE=", outside_a_job),
        ("SLURM_MEM_PER_NODE=18446744073709551615", outside_a_job),
    ] {
        assert_eq!(limit(variables, ""), mebibytes, "{variables}");
    }
    assert_eq!(limit("SLURM_MEM_PER_NODE=300", "--memory-limit 1GiB"), 1024);
}
