//! Tests of the `diff` command.

use crate::support::{RINK, Ran, Sandbox, json_lines};

/// Returns a corridor that takes `pushes`, under a title.
fn corridor(title: &str, pushes: usize) -> String {
    let (wall, floor) = ("#".repeat(pushes + 4), " ".repeat(pushes - 1));
    format!("; {title}\n{wall}\n#@${floor}.#\n{wall}\n\n")
}

/// Solves `pack` into the run folder `name`.
fn solve(sandbox: &Sandbox, name: &str, pack: &[String], code: i32) {
    sandbox.write("pack.xsb", pack.concat());
    sandbox.run(&format!("solve pack.xsb --out {name}"), code);
}

/// Returns each change, with the level's number in the old and the new run.
fn changes(sandbox: &Sandbox, runs: &str) -> Vec<String> {
    let lines = json_lines(&sandbox.run(&format!("diff {runs} --format json"), 1).out);
    let change = |line: &serde_json::Value| {
        let (old, new) = (&line["old"]["level"], &line["new"]["level"]);
        format!("{} {old} {new}", line["change"].as_str().unwrap())
    };
    lines.iter().map(change).collect()
}

#[test]
fn levels_are_matched_by_puzzle_and_then_by_title() {
    let sandbox = Sandbox::new();
    let mirrored = "; Renamed\n#####\n#.$@#\n#####\n\n".to_owned();
    let old = [("Kept", 1), ("Gone", 2), ("Edit", 3), ("Copy", 1)];
    solve(&sandbox, "old", &old.map(|(it, n)| corridor(it, n)), 0);
    let new = [corridor("New", 5), corridor("Edit", 4), mirrored];
    solve(&sandbox, "new", &new, 0);
    assert_eq!(
        changes(&sandbox, "old new"),
        [
            "added null 1",
            "edited 3 2",
            "removed 2 null",
            "removed 4 null"
        ]
    );
    let edited = &json_lines(&sandbox.run("diff old new --format json", 1).out)[1];
    assert_eq!(edited["old"], sandbox.records("old")[2]);
    assert_eq!(edited["new"], sandbox.records("new")[1]);

    let table = sandbox.run("diff old new", 1);
    let words = Vec::from_iter(table.out.lines().nth(2).unwrap().split_whitespace()).join(" ");
    assert_eq!(
        words,
        "edited solved, 3 pushes solved, 4 pushes pack.xsb:2 (was pack.xsb:3) Edit"
    );
    assert_eq!(
        table.err,
        "1 added, 2 removed, 1 edited, 0 better, 0 worse\n"
    );
    assert_eq!(sandbox.run("diff old old", 0).out, "");
}

#[test]
fn an_invalid_level_is_the_same_until_its_text_changes() {
    let sandbox = Sandbox::new();
    let broken = |title, glyph| corridor(title, 2).replace('.', glyph);
    solve(&sandbox, "old", &[broken("A", "?"), broken("B", " ")], 1);
    let new = [corridor("B", 2), corridor("C", 1), broken("A", "?")];
    solve(&sandbox, "new", &new, 1);
    assert_eq!(changes(&sandbox, "old new"), ["edited 2 1", "added null 2"]);
}

#[test]
fn more_work_is_better_and_less_is_worse() {
    let sandbox = Sandbox::new();
    sandbox.write_hard_level("hard.xsb");
    sandbox.run("solve hard.xsb --node-limit 1 --out short", 0);
    sandbox.run("solve hard.xsb --node-limit 300000 --out long", 0);
    assert_eq!(changes(&sandbox, "short long"), ["better 1 1"]);
    assert_eq!(changes(&sandbox, "long short"), ["worse 1 1"]);
}

#[test]
fn results_under_other_rules_or_objectives_are_not_ranked() {
    let sandbox = Sandbox::new();
    sandbox.write("in/rink.txt", RINK);
    sandbox.write("in/room.xsb", "#######\n#@ $ .#\n#######\n");
    sandbox.run("solve in --out old", 0);
    sandbox.run("solve in --out new --objective moves --edge wall", 0);
    assert_eq!(changes(&sandbox, "old new"), ["edited 1 1"]);
    let Ran { out, err: said } = sandbox.run("diff old new", 1);
    assert!(out.contains("(now blocks=break edge=wall max-throws=10)"));
    assert!(said.contains("1 level were not compared"), "{said}");
    sandbox.run("diff old in", 2);
}
