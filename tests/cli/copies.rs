//! One board, one result: its copies share their searches and the best that any of them has.

use serde_json::Value;

use crate::support::{Sandbox, column, json_lines};

/// A board that a search cannot solve within one node.
const BOARD: &str = "#########\n#       #\n#@$  .  #\n# $  .  #\n#       #\n#########\n\n";
/// A stored solution of [`BOARD`] that has two pushes more than the optimum.
const SOLUTION: &str = "Solution\nRRRRurrdLulllllddRRR\n\n";

/// Returns the fields of a record that all copies of a board must agree on.
fn result(record: &Value) -> [&Value; 6] {
    [
        "status",
        "reason",
        "solution",
        "lower_bound",
        "nodes",
        "difficulty",
    ]
    .map(|field| &record[field])
}

#[test]
fn copies_show_the_best_of_any_in_every_view_and_either_order() {
    let sandbox = Sandbox::new();
    for pack in [
        format!("{BOARD}{BOARD}{SOLUTION}"),
        format!("{BOARD}{SOLUTION}{BOARD}"),
    ] {
        sandbox.write("twice.sok", pack);
        let solved = sandbox.solve("twice.sok --node-limit 1", 0);
        assert_eq!(solved[0]["status"], "feasible");
        sandbox.run("report out --out again", 0);
        let exported = json_lines(&sandbox.run("export out", 0).out);
        for record in solved
            .iter()
            .chain(&sandbox.records("again"))
            .chain(&exported)
        {
            assert_eq!(result(record), result(&solved[0]));
        }
        let status = json_lines(&sandbox.run("status out --format json", 0).out);
        assert_eq!(status[0]["status"]["feasible"], 2);
        sandbox.run("check twice.sok --node-limit 1 --deny undecided", 0);
    }
}

#[test]
fn a_new_copy_with_a_solution_gives_the_board_another_try() {
    let sandbox = Sandbox::new();
    let solve = |pack: String| {
        sandbox.write("pack.sok", pack);
        sandbox.run("solve pack.sok --node-limit 1 --out night", 0);
        column(&sandbox.records("night"), "status")
    };
    assert_eq!(solve(BOARD.repeat(2)), ["unknown"; 2]);
    assert_eq!(solve(format!("{BOARD}{BOARD}{SOLUTION}")), ["feasible"; 2]);
    assert_eq!(solve(BOARD.repeat(3)), ["feasible"; 3]);
    assert_eq!(sandbox.summary("night")["reused"], 3);
}

#[test]
fn copies_are_searched_once() {
    let sandbox = Sandbox::new();
    let [one, ten] = [1, 10].map(|copies| {
        sandbox.write("pack.xsb", BOARD.repeat(copies));
        let records = sandbox.solve("pack.xsb --node-limit 1 -j 4", 0);
        assert_eq!(
            column(&records, "seconds"),
            vec![column(&records, "seconds")[0].clone(); copies]
        );
        sandbox
            .path("out/puzzlemill.journal")
            .metadata()
            .unwrap()
            .len()
    });
    assert!(
        ten < one + 8,
        "{ten} bytes for ten copies, and {one} for one"
    );

    sandbox.run("solve pack.xsb --out out", 0);
    assert_eq!(sandbox.summary("out")["gained"]["solutions"], 10);
}
