//! Runs the shell recipes of docs/recipes.md unchanged. The Python tests run the recipes that
//! contain Python.
#![cfg(unix)]

use crate::support::{Sandbox, column, finish, json_lines, project};
use crate::wrong_solvers::{self, CurlingMistake};

#[test]
fn the_recipes_do_what_they_say() {
    let sandbox = Sandbox::new();
    sandbox.copy("corpus", "corpus");
    let page = std::fs::read_to_string(project("docs/recipes.md")).unwrap();
    let recipes = page.split("\n## ");
    let blocks: Vec<_> = recipes
        .filter(|recipe| !recipe.contains("```python"))
        .flat_map(|recipe| recipe.split("```sh\n").skip(1))
        .map(|rest| rest.split("```").next().unwrap())
        .collect();
    assert_eq!(blocks.len(), 7);
    for block in blocks {
        finish(sandbox.shell(block), 0);
    }

    let clean = sandbox.solve("clean.jsonl --field board", 0);
    assert!(
        clean.len() == 4
            && clean
                .iter()
                .all(|record| record["status"] == "solved" && record["duplicate_of"].is_null())
    );
    assert_eq!(
        column(&json_lines(&sandbox.read("overlap.jsonl")), "title"),
        ["test-2"]
    );
    let scores: Vec<f64> = sandbox
        .solve("ordered.sok", 0)
        .iter()
        .map(|record| record["difficulty"].as_f64().unwrap())
        .collect();
    assert!(scores.len() > 5 && scores.is_sorted());
    let solutions = sandbox.read("shorter.sok").matches("\nSolution").count();
    assert_eq!(solutions, scores.len());
    assert_eq!(sandbox.read("tests.out").lines().count(), 50);
    assert_only_right_programs_pass(&sandbox);
    assert_eq!(
        column(&json_lines(&sandbox.read("scores.jsonl")), "result"),
        ["optimal", "solved", "incomplete", "illegal", "unreadable"]
    );
}

/// Asserts that the contest tests of the recipe pass plain solvers, and fail each usual mistake.
fn assert_only_right_programs_pass(sandbox: &Sandbox) {
    let [boards, answers] = ["tests.in", "tests.out"].map(|name| sandbox.read(name));
    assert_eq!(wrong_solvers::judge_curling(&boards, None), answers);
    for mistake in CurlingMistake::ALL {
        let wrong = wrong_solvers::judge_curling(&boards, Some(mistake));
        assert_ne!(wrong, answers, "{mistake:?}");
    }
    let [boards, answers] = ["push.in", "push.out"].map(|name| sandbox.read(name));
    assert_eq!(wrong_solvers::judge_push(&boards, true), answers);
    assert_ne!(wrong_solvers::judge_push(&boards, false), answers);
}
