//! Follows the guides in docs/guides, and compares each command's output with what they show.
//!
//! A `console` block has commands after `$ `, each with its output. A block whose opening fence
//! ends in `file=NAME` is saved under that name. Times and the widths of columns may differ.
#![cfg(unix)]

use crate::support::{Sandbox, project};

const TIME_UNITS: [&str; 3] = ["µs", "ms", "s"];

/// Returns the words of each line that has any, without times.
fn without_times(text: &str) -> Vec<String> {
    let is_a_unit = |word: &str| TIME_UNITS.contains(&word.trim_end_matches('.'));
    let line_without_times = |line: &str| {
        let mut words = Vec::new();
        for word in line.split_whitespace() {
            if is_a_unit(word) {
                words.pop();
            } else {
                words.push(word);
            }
        }
        words.join(" ")
    };
    let lines = text.lines().map(line_without_times);
    lines.filter(|line| !line.is_empty()).collect()
}

fn follow(guide: &str) {
    let sandbox = Sandbox::new();
    sandbox.copy("corpus", "corpus");
    sandbox.write_hard_level("tests/fixtures/hard.xsb");
    let page = std::fs::read_to_string(project(&format!("docs/guides/{guide}.md"))).unwrap();
    let mut commands = 0;
    for block in page.split("\n```").skip(1).step_by(2) {
        let (fence, body) = block.split_once('\n').unwrap();
        if let Some((_, name)) = fence.split_once("file=") {
            sandbox.write(name, format!("{body}\n"));
            continue;
        }
        assert_eq!(fence, "console");
        for step in body.strip_prefix("$ ").unwrap().split("\n$ ") {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            let ran = sandbox.shell(&format!("exec 2>&1; {command}")).output();
            let printed = String::from_utf8(ran.unwrap().stdout).unwrap();
            assert_eq!(without_times(&printed), without_times(shown), "{command}");
            commands += 1;
        }
    }
    assert!(commands > 3);
}

#[test]
fn a_nights_run() {
    follow("night");
}

#[test]
fn checking_a_pack() {
    follow("pack");
}

#[test]
fn difficulty_statistics() {
    follow("difficulty");
}

#[test]
fn data_sets_and_agents() {
    follow("data-sets");
}
