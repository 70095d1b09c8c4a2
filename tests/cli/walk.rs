//! Tests of which files are read, and in what order.

use crate::support::{RINK, ROOM, Sandbox, column, finish};

/// Returns a sandbox whose folder `in` has three files of levels, two hidden files, and three files
/// without levels.
fn corpus() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in [
        "in/b/2.dat",
        "in/a/deep/1",
        "in/c-é.txt",
        "in/.hidden/x.txt",
        "in/.dot",
    ] {
        sandbox.write(name, RINK);
    }
    sandbox.write("in/LICENSE", "Version 2.0, January 2004\n");
    sandbox.write("in/picture.png", (0..=255).collect::<Vec<u8>>());
    sandbox.write("in/b/2.out", "1\n");
    sandbox
}

#[test]
fn folders_are_walked_in_order_and_runs_are_passed_over() {
    let sandbox = corpus();
    for out in ["in/out", "in/out", "in/other", "in", "in"] {
        sandbox.run(&format!("solve in --out {out}"), 0);
        assert_eq!(
            column(&sandbox.records(out), "file"),
            ["in/a/deep/1", "in/b/2.dat", "in/c-é.txt"]
        );
        assert_eq!(
            column(
                sandbox.summary(out)["skipped_files"].as_array().unwrap(),
                "file"
            ),
            ["in/LICENSE", "in/b/2.out", "in/picture.png"]
        );
    }
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_each_real_file_is_read_once() {
    let sandbox = corpus();
    sandbox.write("far/linked", RINK);
    finish(
        sandbox.shell(
            "ln -s ../far in/link; ln -s .. in/a/loop; ln -s c-é.txt in/twin; mkfifo in/pipe",
        ),
        0,
    );
    assert_eq!(
        column(&sandbox.solve("in/b/2.dat in far", 0), "file"),
        ["in/b/2.dat", "in/a/deep/1", "in/c-é.txt", "in/link/linked"]
    );
    finish(sandbox.shell("ln -s nowhere in/broken"), 0);
    assert_eq!(sandbox.solve("in", 1).len(), 4);
    assert_eq!(
        sandbox.summary("out")["unreadable_files"][0]["file"],
        "in/broken"
    );
}

#[test]
fn globs_choose_files() {
    let sandbox = corpus();
    for (globs, files) in [
        ("*.dat", &["in/b/2.dat"][..]),
        ("!*.dat --glob !deep", &["in/c-é.txt"]),
        ("a/**", &["in/a/deep/1"]),
        ("in/*", &["in/c-é.txt"]),
    ] {
        assert_eq!(
            column(&sandbox.solve(&format!("in --glob {globs}"), 0), "file"),
            files
        );
    }
}

#[test]
fn exit_codes_tell_faults_from_failures() {
    let sandbox = corpus();
    assert_eq!(
        sandbox.solve("in/b/2.dat in/b/2.out", 0).len(),
        1,
        "an answer file may be named"
    );
    assert_eq!(sandbox.solve("in/b/2.dat in/LICENSE", 1).len(), 1);
    assert!(
        sandbox
            .run("solve nowhere --out new/run", 2)
            .err
            .contains("nowhere")
    );
    assert!(
        sandbox
            .run("solve in/LICENSE --out new/run", 2)
            .err
            .contains("in/LICENSE: no levels")
    );
    assert!(
        !sandbox.path("new").exists(),
        "a run that found nothing leaves nothing"
    );
    assert!(
        sandbox
            .run("solve in --out in/LICENSE/run", 2)
            .err
            .contains("in/LICENSE/run")
    );
}

#[test]
fn standard_input_and_solution_files() {
    let sandbox = Sandbox::new();
    sandbox.write("one.xsb", ROOM);
    sandbox.write("one.sol", "2r\n");
    assert_eq!(
        column(&sandbox.solve("one.xsb --node-limit 0", 0), "solution"),
        ["RR"]
    );
    sandbox.run_on("one.xsb", "solve - --node-limit 0 --out piped", 0);
    let record = sandbox.records("piped").remove(0);
    assert!(
        record["file"] == "-"
            && record["status"] == "unknown"
            && record["reason"] == "node-limit"
            && record["lower_bound"].is_u64()
    );
}

#[test]
fn the_helper_files_of_a_data_set_are_no_data() {
    let sandbox = Sandbox::new();
    sandbox.write("set/_SUCCESS", "");
    sandbox.write("set/_metadata", b"PAR1\x15");
    sandbox.write("set/_common_metadata", b"PAR1\x15");
    for name in ["_draft.xsb", "_temporary/0/part-0", "part-0"] {
        sandbox.write(&format!("set/{name}"), ROOM);
    }
    for paths in ["set", "set/*"] {
        // On Windows the program expands the `*`, and elsewhere the shell does.
        #[cfg(windows)]
        let solve = sandbox.command(&format!("solve {paths} --out out"));
        #[cfg(unix)]
        let solve = sandbox.shell(&format!("puzzlemill solve {paths} --out out"));
        finish(solve, 0);
        let mut files = column(&sandbox.records("out"), "file");
        files.sort();
        assert_eq!(files, ["set/_draft.xsb", "set/part-0"]);
        let skipped = &sandbox.summary("out")["skipped_files"];
        assert_eq!(skipped.as_array().unwrap().len(), 4, "{skipped}");
    }
    assert_eq!(sandbox.solve("set/_temporary/0", 0).len(), 1);
}
