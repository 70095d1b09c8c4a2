//! Tests of the content of the reports.

use serde_json::json;

use crate::support::{RINK, ROOM, Sandbox, as_text, column};

/// Returns a sandbox whose folder `in` has levels of both games, one of them invalid.
fn mixed_corpus() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.generate("in/ice/c.txt", "curling --count 700 --seed 1");
    sandbox.generate(
        "in/p.txt",
        "push --count 700 --seed 1 --width 3..5 --height 3..5",
    );
    sandbox.generate("in/q.xsb", "push --count 60 --seed 1 --boxes 2..3");
    sandbox.generate(
        "in/q5.xsb",
        "push --count 10 --seed 1 --boxes 5 --optimal 25..",
    );
    sandbox.write("in/r.xsb", "####\n#@*#\n####\n\n#####\n#@$ .\n#####\n");
    sandbox
}

#[test]
fn records_are_the_same_at_any_thread_count_and_in_both_formats() {
    let sandbox = mixed_corpus();
    sandbox.run("solve in --out one -j 1", 1);
    let records = sandbox.solve("in -j 5", 1);
    assert!(sandbox.timeless("one") == sandbox.timeless("out"));
    for (record, row) in records.iter().zip(sandbox.table("out/levels.csv")) {
        assert_eq!(record.as_object().unwrap().len(), row.len());
        assert!(
            row.iter()
                .all(|(field, cell)| *cell == as_text(&record[field])
                    || cell.parse().ok() == record[field].as_f64()),
            "{row:?}"
        );
    }
}

#[test]
fn summaries_add_up() {
    let sandbox = mixed_corpus();
    let records = sandbox.solve("in/ice in/p.txt in", 1);
    let summary = sandbox.summary("out");
    let count = |keep: &dyn Fn(&serde_json::Value) -> bool| {
        records.iter().filter(|record| keep(record)).count()
    };
    assert!(
        summary["complete"] == true
            && summary["levels"] == 1472
            && summary["duplicates"] == count(&|record| !record["duplicate_of"].is_null())
    );
    for game in ["curling", "push"] {
        let mut lengths: Vec<u64> = records
            .iter()
            .filter(|record| record["game"] == game)
            .filter_map(|record| record["optimal"].as_u64())
            .filter(|&length| length > 0)
            .collect();
        lengths.sort_unstable();
        let stated = &summary["games"][game]["optimal"];
        assert_eq!(
            [&stated["min"], &stated["max"]],
            [lengths[0], lengths[lengths.len() - 1]]
        );
        assert_eq!(
            stated["histogram"]["3"],
            lengths.iter().filter(|&&length| length == 3).count()
        );
        assert!(
            (stated["mean"].as_f64().unwrap()
                - lengths.iter().sum::<u64>() as f64 / lengths.len() as f64)
                .abs()
                < 0.001
        );
        let hardest = records
            .iter()
            .filter(|record| record["game"] == game)
            .filter_map(|record| record["difficulty"].as_f64())
            .fold(0.0, f64::max);
        assert_eq!(summary["games"][game]["hardest"][0]["difficulty"], hardest);
        assert!(
            summary["games"][game]["difficulty"]["grades"]
                .as_object()
                .unwrap()
                .values()
                .filter(|&count| count != 0)
                .count()
                >= 3
        );
    }
    let rows = sandbox.table("out/summary.csv");
    assert_eq!(
        rows.iter().filter(|row| row["scope"] == "folder").count(),
        3
    );
    for (row, status) in rows
        .iter()
        .flat_map(|row| ["solved", "unsolvable", "invalid"].map(|status| (row, status)))
    {
        let is_counted = |record: &serde_json::Value| {
            record["game"] == row["game"]
                && record["status"] == status
                && as_text(&record["file"]).starts_with(&row["path"])
        };
        assert_eq!(row[status], count(&is_counted).to_string(), "{row:?}");
    }
}

#[test]
fn a_record_has_every_field_with_its_pinned_value() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "in.txt",
        format!("; Lane\n{ROOM}\n{RINK}0 0\n4 1\n3 0 2 4\n"),
    );
    sandbox.solve("in.txt", 0);
    let records = sandbox.timeless("out");
    let expected = json!({
        "file": "in.txt", "level": 1, "line": 2, "title": "Lane", "game": "push",
        "status": "solved", "reason": null, "detail": null,
        "objective": "pushes", "optimal": 2, "lower_bound": 2,
        "solution": "RR", "solution_moves": 2, "solution_pushes": 2,
        "width": 6, "height": 3, "boxes": 1, "nodes": 2, "seconds": null,
        "fingerprint": "c3cde2cc2158512f14fdc40dd60af9d8", "duplicate_of": null,
        "difficulty": 0.0, "grade": "trivial",
        "detour": 0, "effort": 0, "box_changes": 0, "walking": 0,
        "optimal_solutions": 1, "unique_solution": true, "losing_percent": null,
        "surprisal": 0.0, "box_lines": 1, "difficulty_estimated": false, "author": null,
    });
    assert_eq!(records[0].to_string(), expected.to_string());
    assert_eq!(
        [&records[1]["fingerprint"], &records[1]["unique_solution"]],
        [&json!("f93b2b829dfc3ef55273519fa9ae96f4"), &json!(true)]
    );
    assert_eq!(column(&records, "duplicate_of"), ["", "", "in.txt:1"]);
}

#[test]
fn text_from_files_stays_text() {
    let sandbox = Sandbox::new();
    let titles = [
        "=SUM(A1,\"x\")",
        "@home",
        "</script><img src=x>",
        "\"data\"</script>\\\x1b[0m",
    ];
    sandbox.write(
        "in.xsb",
        titles.map(|title| format!("; {title}\n{ROOM}\n")).concat(),
    );
    assert_eq!(column(&sandbox.solve("in.xsb", 0), "title"), titles);
    let cells: Vec<_> = sandbox
        .table("out/levels.csv")
        .iter()
        .map(|row| row["title"].clone())
        .collect();
    assert_eq!(cells, ["'=SUM(A1,\"x\")", "'@home", titles[2], titles[3]]);
    let page = sandbox.read("out/report.html");
    assert!(
        page.contains("img src=x")
            && !page.contains("<img")
            && page.matches("</script>").count() == 2
    );
}

#[test]
fn the_page_stays_small_whatever_the_levels() {
    let sandbox = Sandbox::new();
    let big = "curling --count 1500 --seed 1 --width 100 --height 100 --density 0.5";
    sandbox.generate("in/big.txt", big);
    let title = |number: u64| {
        let hashed = |part: u64| xxhash_rust::xxh3::xxh3_128(&(number << 8 | part).to_le_bytes());
        String::from_iter((0..12).map(|part| format!("<{:x}", hashed(part))))
    };
    let levels = (0..9000).map(|number| format!("; {}\n{ROOM}\n", title(number)));
    sandbox.write("in/titles.xsb", String::from_iter(levels));
    sandbox.run("solve in --out out --reports html --node-limit 10", 0);
    assert!((2 << 20..3_000_000).contains(&sandbox.read("out/report.html").len()));
}

#[test]
fn only_the_chosen_reports_stand() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", RINK);
    let standing = |kinds: &str| {
        sandbox.run(&format!("solve in.txt --out out --reports {kinds}"), 0);
        [
            "levels.csv",
            "summary.csv",
            "levels.jsonl",
            "summary.json",
            "report.html",
        ]
        .map(|name| sandbox.path("out").join(name).exists())
    };
    assert_eq!(standing("json,html"), [false, false, true, true, true]);
    assert_eq!(standing("csv"), [true, true, false, false, false]);
}
