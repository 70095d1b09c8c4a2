//! Tests of the curling rules that `--legend ice` brings, and that files state.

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

/// A rink that takes two throws with a wall at its edge, and has no solution without.
const RINK: &str = "3 2\n2 0 0\n0 0 3\n";

/// Returns a folder with the same rink in two files, one of which states a rule.
fn with_both_rinks() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.txt", format!("Rules: edge=wall\n{RINK}0 0\n"));
    sandbox.write("in/b.txt", format!("{RINK}0 0\n"));
    sandbox
}

#[test]
fn every_command_heeds_the_rules_of_each_file() {
    let sandbox = with_both_rinks();
    assert_eq!(column(&sandbox.solve("in", 0), "optimal"), ["2", ""]);
    assert_eq!(sandbox.run("judge curling in/a.txt", 0).out, "2\n");
    assert!(sandbox.run("show in/a.txt", 0).out.contains("throws: 2"));
    let of_the_run = sandbox.run("show out --file a.txt", 0);
    assert!(of_the_run.out.contains("throws: 2") && of_the_run.err.is_empty());
    let findings = json_lines(&sandbox.run("check in --format json", 1).out);
    let unsolvable = findings.into_iter().filter(|it| it["code"] == "unsolvable");
    assert_eq!(column(&Vec::from_iter(unsolvable), "file"), ["in/b.txt"]);

    let record = |rules| json!({"board": RINK, "rules": rules, "answer": "RD"});
    let [walled, open] = [json!({"edge": "wall"}), json!(null)].map(record);
    sandbox.write("a.jsonl", format!("{walled}\n{open}\n"));
    let scores = sandbox.run("score a.jsonl --field board --solution-field answer", 0);
    let results = column(&json_lines(&scores.out), "result");
    assert_eq!(results, ["optimal", "illegal"]);
}

#[test]
fn an_option_wins_over_a_file_for_its_own_rule_only() {
    let sandbox = with_both_rinks();
    for (option, optima) in [
        ("--edge open", ["", ""]),
        ("--edge wall", ["2", "2"]),
        ("--max-throws 1", ["", ""]),
        ("--max-throws 2", ["2", ""]),
    ] {
        // Each run finds the results of the others in its folder.
        sandbox.run(&format!("solve in --out run {option}"), 0);
        assert_eq!(
            column(&sandbox.records("run"), "optimal"),
            optima,
            "{option}"
        );
    }
}

#[test]
fn shards_merge_only_if_their_levels_had_the_same_rules() {
    let sandbox = with_both_rinks();
    sandbox.run("solve in --shard 1/2 --out one", 0);
    sandbox.run("solve in --shard 2/2 --out two", 0);
    sandbox.run("report one two --out both", 0);
    assert_eq!(column(&sandbox.records("both"), "optimal"), ["2", ""]);
    sandbox.run("solve in --shard 2/2 --out two --edge open", 0);
    assert!(
        sandbox
            .run("report one two --out no", 2)
            .err
            .contains("rules")
    );
}

#[test]
fn an_export_reads_back_under_the_same_rules() {
    let sandbox = with_both_rinks();
    sandbox.run("solve in --out run", 0);
    sandbox.write("records", sandbox.run("export run", 0).out);
    let verdicts = json_lines(&sandbox.run("verify records", 0).out);
    assert_eq!(column(&verdicts, "verdict"), ["confirmed"; 2]);
    for (options, reading, optima) in [
        ("--format contest", "", ["2", ""]),
        ("--format contest --reverse --sort file", "", ["", "2"]),
        ("--format jsonl", " --field board", ["2", ""]),
        ("--format parquet", " --field board", ["2", ""]),
        ("--legend ice", " --field board --legend ice", ["2", ""]),
    ] {
        let exported = sandbox.command(&format!("export run {options}")).output();
        sandbox.write("back", exported.unwrap().stdout);
        let records = sandbox.solve(&format!("back{reading}"), 0);
        assert_eq!(column(&records, "optimal"), optima, "{options}");
    }
}
