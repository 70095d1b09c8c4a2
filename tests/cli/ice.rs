//! Tests of the default rules that `--legend ice` brings.

use serde_json::json;

use crate::support::{Sandbox, column, json_lines};

/// An ice map that takes four throws under the legend's rules, and has no solution under the
/// contest's.
const MAP: &str = "S.0.\n....\n.0.F\n";

#[test]
fn each_rule_holds_unless_its_option_is_given() {
    let sandbox = Sandbox::new();
    sandbox.write("map.txt", MAP);
    for (options, rules, optimum) in [
        ("ice", json!([null, "fixed", "wall"]), "4"),
        ("ice --max-throws 3", json!([3, "fixed", "wall"]), ""),
        ("ice --blocks break", json!([null, "break", "wall"]), "3"),
        ("ice --edge open", json!([null, "fixed", "open"]), ""),
        (
            "ice=.,block=0,start=S,goal=F",
            json!([10, "break", "open"]),
            "",
        ),
    ] {
        let records = sandbox.solve(&format!("map.txt --legend {options}"), 0);
        assert_eq!(column(&records, "optimal"), [optimum], "{options}");
        let used = &sandbox.summary("out")["options"];
        let used = json!([used["max_throws"], used["blocks"], used["edge"]]);
        assert_eq!(used, rules, "{options}");
    }
}

#[test]
fn every_command_that_reads_a_map_has_its_rules() {
    let sandbox = Sandbox::new();
    sandbox.write("map.txt", MAP);
    sandbox.write("a.jsonl", json!({"map": MAP, "answer": "RDRD"}).to_string());
    let output = |line: &str| sandbox.run(&format!("{line} --legend ice"), 0).out;
    assert_eq!(output("judge curling map.txt"), "4\n");
    assert!(output("show map.txt").contains("throws: 4"));
    assert_eq!(
        output("check a.jsonl --field map --solution-field answer"),
        ""
    );
    let scores = json_lines(&output("score a.jsonl --field map --solution-field answer"));
    assert_eq!(column(&scores, "result"), ["optimal"]);
}
