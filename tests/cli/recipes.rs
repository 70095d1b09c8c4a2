//! Runs the shell recipes of docs/recipes.md unchanged. The Python tests run the recipes that
//! contain Python.
#![cfg(unix)]

use crate::support::{Sandbox, column, finish, json_lines, project};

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
    assert_eq!(blocks.len(), 6);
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
    assert_eq!(
        column(&json_lines(&sandbox.read("scores.jsonl")), "result"),
        ["optimal", "solved", "incomplete", "illegal", "unreadable"]
    );
}
