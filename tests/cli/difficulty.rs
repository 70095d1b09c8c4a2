//! Tests of when levels are rated, and of the statistics that rest on their ratings.

use serde_json::{Value, json};

use crate::runs::edit_only_record;
use crate::support::{ROOM, Sandbox, column, json_lines};

/// A level with a stored solution that one node of search cannot prove.
const UNPROVEN: &str = "#########\n#       #\n#@$  .  #\n# $  .  #\n#       #\n#########\n\n\
    Solution\nRRRRurrdLulllllddRRR\n";

/// Returns a sandbox whose folder `in` has small levels of both games.
fn with_small_levels() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.generate("in/c.txt", "curling --count 60 --seed 1");
    sandbox.generate("in/p.xsb", "push --count 60 --seed 1 --boxes 1..3");
    sandbox
}

#[test]
fn rating_can_be_left_to_a_later_run() {
    let sandbox = with_small_levels();
    let bare = sandbox.run("solve in --no-rating --out night", 0);
    assert!(!bare.err.contains("no difficulty"), "{}", bare.err);
    for record in sandbox.records("night") {
        assert!(record["difficulty"].is_null() && record["difficulty_estimated"].is_null());
    }
    assert_eq!(sandbox.summary("night")["options"]["rating"], false);

    sandbox.run("solve in --node-limit 1 --out night", 0);
    assert_eq!(sandbox.summary("night")["reused"], 120);
    sandbox.solve("in", 0);
    assert!(sandbox.timeless("night") == sandbox.timeless("out"));

    // The scores that a folder has are kept, and cost no further record.
    let journal_bytes = || {
        sandbox
            .path("night/puzzlemill.journal")
            .metadata()
            .unwrap()
            .len()
    };
    let before = journal_bytes();
    sandbox.run("solve in --no-rating --out night", 0);
    assert!(sandbox.timeless("night") == sandbox.timeless("out"));
    sandbox.run("solve in --out night", 0);
    assert_eq!(journal_bytes(), before);
}

#[test]
fn a_budget_rates_after_the_first_tries() {
    let sandbox = with_small_levels();
    sandbox.run("solve in --budget 10m --out night", 0);
    assert_eq!(sandbox.summary("night")["reused"], 0);
    let records = sandbox.solve("in", 0);
    let night = sandbox.records("night");
    assert_eq!(column(&night, "difficulty"), column(&records, "difficulty"));

    // A level that is rated after its first try has two records, and otherwise one.
    let journal_bytes = |run| {
        let journal = sandbox.path(run).join("puzzlemill.journal");
        journal.metadata().unwrap().len()
    };
    assert!(journal_bytes("night") > journal_bytes("out") * 5 / 4);
}

#[test]
fn an_estimate_is_marked_and_gives_way_to_the_final_score() {
    let sandbox = Sandbox::new();
    sandbox.write("p.sok", UNPROVEN);
    let marks = |line: &str| {
        sandbox.run(line, 0);
        let summary = &sandbox.summary("night")["games"]["push"];
        let record = &sandbox.records("night")[0];
        let fields = [&record["status"], &record["difficulty_estimated"]];
        json!([fields, summary["rated"], summary["estimated"]])
    };
    let hurried = marks("solve p.sok --node-limit 1 --out night");
    assert_eq!(hurried, json!([["feasible", true], 1, 1]));
    assert!(
        sandbox
            .run("show p.sok --node-limit 1", 0)
            .out
            .contains("difficulty about")
    );
    assert_eq!(
        marks("solve p.sok --out night"),
        json!([["solved", false], 1, 0])
    );
    assert!(!sandbox.run("show p.sok", 0).out.contains("about"));
}

#[test]
fn an_outdated_score_is_left_out_of_every_view_until_it_is_rated_again() {
    let sandbox = Sandbox::new();
    sandbox.write("p.sok", UNPROVEN);
    sandbox.run("solve p.sok --node-limit 1 --out night", 0);
    let rated = sandbox.timeless("night");
    edit_only_record(&sandbox, |record| {
        // It follows the key, the status and two revisions.
        let difficulty_version = &mut record[19];
        *difficulty_version = 1;
    });

    sandbox.run("report night --out merged", 0);
    assert!(sandbox.records("merged")[0]["difficulty"].is_null());
    for run in ["night", "merged"] {
        let exported = json_lines(&sandbox.run(&format!("export {run}"), 0).out);
        assert!(exported[0]["difficulty"].is_null(), "{run}");
    }
    sandbox.run("solve p.sok --node-limit 1 --out night", 0);
    assert!(sandbox.timeless("night") == rated);
}

#[test]
fn statistics_count_the_rated_levels_of_each_file_and_author() {
    let sandbox = Sandbox::new();
    let dead = "#####\n#@ $#\n#.  #\n#####\n";
    let finished = "####\n#@*#\n####\n";
    let level = |board, author| format!("{board}Title: T\nAuthor: {author}\n\n");
    sandbox.write("in/a.sok", level(ROOM, "Studio") + &level(dead, "Studio"));
    sandbox.write("in/b.sok", level(finished, "=Sum") + &level(ROOM, "Studio"));
    sandbox.write("in/c.xsb", ROOM);
    let records = sandbox.solve("in", 0);
    assert_eq!(
        column(&records, "author"),
        ["Studio", "Studio", "=Sum", "Studio", ""]
    );
    assert_eq!(
        column(&records, "optimal_solutions"),
        ["1", "", "1", "1", "1"]
    );

    let rows = sandbox.table("out/summary.csv");
    let cells = rows
        .iter()
        .map(|row| ["scope", "path", "levels", "rated"].map(|it| &row[it][..]));
    let expected = [
        ["total", "", "5", "3"],
        ["file", "in/a.sok", "2", "1"],
        ["file", "in/b.sok", "2", "1"],
        ["file", "in/c.xsb", "1", "1"],
        ["folder", "in", "5", "3"],
        ["author", "'=Sum", "1", "0"],
        ["author", "Studio", "3", "2"],
    ];
    assert_eq!(Vec::from_iter(cells), expected);
}

/// A change to these scores needs a new `DIFFICULTY_VERSION`, and then new figures here.
#[test]
fn the_sample_corpus_keeps_its_scores() {
    let sandbox = Sandbox::new();
    sandbox.copy("corpus", "corpus");
    let records = sandbox.solve("corpus --glob !designed --node-limit 100000", 0);
    let tenths = records.iter().filter(|record| record["status"] == "solved");
    let tenths =
        tenths.filter_map(|record| Some((record["difficulty"].as_f64()? * 10.0).round() as u64));
    let (count, digest) = tenths.fold((0, 0), |(count, digest), score| {
        (count + 1, (digest * 1009 + score) % 1_000_000_007)
    });
    let version = sandbox.summary("out")["difficulty_version"].clone();
    assert_eq!((version, count, digest), (json!(3), 1412, 373_575_551));
}

#[test]
fn generate_keeps_to_a_range_of_difficulty() {
    let sandbox = Sandbox::new();
    for game in ["curling", "push --boxes 3"] {
        sandbox.generate(
            "a.txt",
            &format!("{game} --count 5 --seed 1 --difficulty 30..45"),
        );
        let records = sandbox.solve("a.txt", 0);
        let is_within =
            |record: &Value| (30.0..=45.0).contains(&record["difficulty"].as_f64().unwrap());
        assert!(records.len() == 5 && records.iter().all(is_within));
    }
}
