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
