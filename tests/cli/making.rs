//! Tests of an author's tools: near duplicates, idle cells and pictures.

use serde_json::Value;

use crate::support::{Sandbox, column, json_lines};

const ORIGINAL: &str = "#######\n#     #\n# @$ .#\n#     #\n#######\n";

/// Returns the findings of a `check` that exits with 0.
fn findings(sandbox: &Sandbox, arguments: &str) -> Vec<Value> {
    json_lines(&sandbox.run(&format!("check {arguments} --format json"), 0).out)
}

#[test]
fn near_duplicates_are_noted_on_request() {
    let sandbox = Sandbox::new();
    let mirrored_with_a_wall = "#######\n##   @#\n#. $  #\n#     #\n#######\n";
    let moved_box = "#######\n#     #\n#@$  .#\n#     #\n#######\n";
    let three_walls = "#######\n##  ###\n# @$ .#\n#     #\n#######\n";
    sandbox.write("known.xsb", format!("#####\n#@$.#\n#####\n\n{ORIGINAL}"));
    for (level, messages) in [
        (mirrored_with_a_wall, &["differs from known.xsb:2 in only 1 cell"][..]),
        (moved_box, &["differs from known.xsb:2 in only 2 cells"]),
        (three_walls, &[]),
        (ORIGINAL, &["the same puzzle as known.xsb:2"]),
    ] {
        sandbox.write("new.xsb", level);
        for paths in ["new.xsb --against known.xsb", "known.xsb new.xsb"] {
            let found = findings(&sandbox, &format!("{paths} --near"));
            assert_eq!(column(&found, "message"), messages);
        }
    }
    assert!(findings(&sandbox, "known.xsb new.xsb --near --allow duplicate").is_empty());
    sandbox.write("new.xsb", moved_box);
    assert!(findings(&sandbox, "known.xsb new.xsb").is_empty());
    sandbox.run("check known.xsb new.xsb --deny near-duplicate", 1);
}

#[test]
fn idle_cells_are_noted_and_drawn_on_request() {
    let sandbox = Sandbox::new();
    let ragged = "  ####\n###* #\n#@$ .#\n######\n";
    sandbox.write("a.xsb", format!("{ragged}\n#####\n#@$.#\n#####\n"));
    assert!(findings(&sandbox, "a.xsb").is_empty());
    let [note] = &findings(&sandbox, "a.xsb --idle")[..] else {
        panic!("only the first level has idle cells");
    };
    assert_eq!(note["cells"], serde_json::json!([[2, 4], [2, 5]]));
    assert_eq!(note["cells_cut_short"], false);
    assert!(sandbox.run("check a.xsb --idle", 0).out.contains("2 | ###xx#\n"));
}

#[test]
fn a_search_for_idle_cells_that_is_cut_short_says_so() {
    let sandbox = Sandbox::new();
    sandbox.write_hard_level("hard.xsb");
    let found = findings(&sandbox, "hard.xsb --idle");
    assert_eq!(column(&found, "cells_cut_short"), ["true"]);
    assert!(column(&found, "message")[0].contains("cut short"));
}
