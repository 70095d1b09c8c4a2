//! Tests of data sets that keep boards inside prompts, and answers inside replies.

use serde_json::{Value, json};

use crate::support::{Sandbox, column, json_lines, project};

/// A level that takes two pushes to the right.
const TASK: &str = "######\n#@$ .#\n######\n";
/// A level that takes one.
const EXAMPLE: &str = "#####\n#@$.#\n#####\n";

fn with_records(records: &[Value]) -> Sandbox {
    let sandbox = Sandbox::new();
    let lines = records.iter().map(|record| format!("{record}\n"));
    sandbox.write("a.jsonl", lines.collect::<String>());
    sandbox
}

fn with_prompts(prompts: &[String]) -> Sandbox {
    with_records(&Vec::from_iter(
        prompts.iter().map(|it| json!({"prompt": it})),
    ))
}

#[test]
fn a_board_is_found_in_prose() {
    let key = "Symbols:\n# = wall\n@ = player\n$ = box\n. = goal\n";
    let sandbox = with_prompts(&[
        format!("Solve this:\n{TASK}Give the moves."),
        format!("```\n{TASK}```"),
        format!("{key}\n{TASK}"),
        format!("<|im_start|>user\n1. Push.\r\n{}<|im_end|>", TASK.trim()),
        format!("<board>{}</board>", TASK.trim()),
        format!("解いてください\n{TASK}"),
    ]);
    let records = sandbox.solve("a.jsonl --field prompt", 0);
    assert_eq!(column(&records, "optimal"), ["2"; 6]);
}

#[test]
fn a_damaged_board_in_prose_is_never_replaced_by_another() {
    let damaged = TASK.replace("$ .", "$?.");
    let sandbox = with_prompts(&[format!("Example:\n{EXAMPLE}Task:\n{damaged}")]);
    let records = sandbox.solve("a.jsonl --field prompt --pick last", 1);
    let detail = &column(&records, "detail")[0];
    assert!(detail.contains("row 2, column 4"), "{detail}");
}

#[test]
fn a_damaged_outer_row_is_not_taken_for_prose() {
    let rows = "0 5 4 1 2 0\n0 0 0 0 0 0";
    let sandbox = with_prompts(&[
        format!("State:\n0 0 0 0 0 0\n{rows}\nGo."),
        format!("State:\n9 9 9 9 9 0\n{rows}\nGo."),
        format!("State:\n{rows}\n9 9 9 9 9 9\nGo."),
        format!("State:\n{rows}\n1 1 1 1 1 1 What is your next move, then?"),
        "The board is 1111\n5421\n1111".to_owned(),
    ]);
    let records = sandbox.solve("a.jsonl --field prompt --legend gym-sokoban", 1);
    assert_eq!(
        column(&records, "status"),
        ["solved", "invalid", "invalid", "invalid", "invalid"]
    );
}

#[test]
fn several_boards_need_a_pick() {
    let sandbox = with_prompts(&[
        format!("Example:\n{EXAMPLE}Answer: R\n\nTask:\n{TASK}"),
        format!("{EXAMPLE}\n{TASK}"),
    ]);
    for detail in column(&sandbox.solve("a.jsonl --field prompt", 1), "detail") {
        assert!(
            detail.contains("found 2") && detail.contains("--pick"),
            "{detail}"
        );
    }
    for (pick, optimum) in [("first", "1"), ("last", "2"), ("2", "2")] {
        let records = sandbox.solve(&format!("a.jsonl --field prompt --pick {pick}"), 0);
        assert_eq!(column(&records, "optimal"), [optimum; 2], "{pick}");
    }
    let beyond = sandbox.solve("a.jsonl --field prompt --pick 3", 1);
    assert!(column(&beyond, "detail")[0].contains("only 2"));
    sandbox.run("solve a.jsonl --field prompt --pick 0", 2);
}

#[test]
fn numbers_in_paths_are_indices() {
    let message = |text: &str| json!({"content": text});
    let chat = [EXAMPLE, TASK, "RR"].map(message);
    let sandbox = with_records(&[json!({"chat": chat, "ids": ["a", "b"]})]);
    for (field, optimum) in [("0", 1), ("1", 2), ("-2", 2), ("-3", 1)] {
        let line = format!(
            "score a.jsonl --field chat.{field}.content --solution-field chat.-1.content \
             --id-field ids.1"
        );
        let score = json_lines(&sandbox.run(&line, 0).out).remove(0);
        assert_eq!(
            (&score["optimal"], &score["title"]),
            (&json!(optimum), &json!("b"))
        );
        assert_eq!(score["result"], "optimal");
    }
    for beyond in ["3", "-4"] {
        sandbox.run(&format!("solve a.jsonl --field chat.{beyond}.content"), 2);
    }
}

#[test]
fn only_a_field_with_a_board_is_suggested() {
    let reply = "Up\nDown\nDown\nLeft";
    let chat = json!([{"content": "Be\nbrief."}, {"content": "State:\n#####\n#PXO#\n#####"}]);
    for (record, advice) in [
        (json!({"reply": reply, "board": TASK}), "try --field board)"),
        (
            json!({"reply": reply, "chat": chat}),
            "try --field chat.1.content, with a --legend",
        ),
        (
            json!({"reply": reply, "moves": ["up", "left", "up"]}),
            "(it has: reply, moves)",
        ),
    ] {
        let refusal = with_records(&[record]).run("solve a.jsonl", 2).err;
        assert!(refusal.contains(advice), "{refusal}");
    }
}

#[test]
fn goals_come_from_a_second_layer_with_the_same_walls() {
    let state = json!([[1, 1, 1], [5, 4, 1], [1, 1, 0]]);
    let sandbox = with_records(&[
        json!({"state": state, "fixed": [[1, 1, 1], [2, 1, 1], [1, 1, 0]]}),
        json!({"state": state, "fixed": [[1, 1, 0], [2, 1, 1], [1, 1, 0]]}),
        json!({"state": state, "fixed": [[2, 1, 1], [1, 1, 0]]}),
        json!({"state": state}),
    ]);
    let options = "--field state --goals-field fixed --legend gym-sokoban";
    let records = sandbox.solve(&format!("a.jsonl {options}"), 1);
    assert_eq!(records[0]["optimal"], 1);
    let causes = ["the same walls", "found 3 by 2", "the field \"fixed\""];
    for (detail, cause) in column(&records[1..], "detail").iter().zip(causes) {
        assert!(detail.contains(cause), "{detail}");
    }
}

#[test]
fn the_documented_patterns_find_the_last_answer() {
    let page = std::fs::read_to_string(project("docs/scoring.md")).unwrap();
    let patterns = page
        .lines()
        .filter_map(|row| row.split("  --extract '").nth(1));
    let patterns = patterns.map(|rest| rest.trim_end_matches('\''));
    let replies: [&[&str]; 4] = [
        &[
            "<answer>L</answer> No.\n<answer>\nRight || Right\n</answer>",
            "Use <answer> tags. <answer>RR</answer>",
        ],
        &[
            "Answer: L\nNo.\nAnswer: RR.",
            "**Final answer:** right, right",
            "Answer: `RR`\r\nBye",
        ],
        &[r"\boxed{L} or \boxed{RR}", r"$\boxed{\text{RR}}$"],
        &[
            r#"{"moves": "RR"}"#,
            "```\n{\"moves\":\n [\"right\", \"right\"]}\n```",
        ],
    ];
    assert_eq!(patterns.clone().count(), replies.len());
    for (pattern, replies) in patterns.zip(replies) {
        let all = replies.iter().chain(&["RR"]);
        let records = all.map(|reply| json!({"board": TASK, "reply": reply}));
        let sandbox = with_records(&Vec::from_iter(records));
        let mut command = sandbox.command("score a.jsonl --field board --solution-field reply");
        command.args(["--extract", pattern]);
        let results = column(
            &json_lines(&crate::support::finish(command, 0).out),
            "result",
        );
        let (last, matched) = results.split_last().unwrap();
        assert!(
            matched.iter().all(|it| it == "optimal"),
            "{pattern}: {results:?}"
        );
        assert_eq!(last, "unreadable");
    }
}

#[test]
fn many_unreadable_answers_bring_advice() {
    let sandbox = with_records(&vec![json!({"board": TASK, "reply": "So <a>RR</a>"}); 5]);
    let line = "score a.jsonl --field board --solution-field reply";
    assert!(sandbox.run(line, 0).err.contains("--extract"));
    let extracted = sandbox.run(&format!("{line} --extract <a>(.*)</a>"), 0).err;
    assert!(extracted.contains("5 optimal") && !extracted.contains("--extract"));
    sandbox.run(&format!("{line} --extract ("), 2);
}

#[test]
fn samples_get_a_line_each_and_pass_rates() {
    let sandbox = with_records(&[
        json!({"board": TASK, "reply": ["RR", ["right"], null, ["right", "right"]]}),
        json!({"board": TASK, "reply": ["l", "R", "R", ""]}),
        json!({"board": "none", "reply": []}),
    ]);
    let ran = sandbox.run(
        "score a.jsonl --field board --solution-field reply --samples",
        0,
    );
    let scores = json_lines(&ran.out);
    assert_eq!(column(&scores, "level").concat(), "111122223");
    assert_eq!(column(&scores, "sample").concat(), "123412341");
    let results = ["optimal", "incomplete", "unreadable", "optimal"];
    assert_eq!(column(&scores[..4], "result"), results);
    let rates = "on 2 valid boards: pass@1 25.0%, pass@4 50.0%";
    assert!(ran.err.contains(rates), "{}", ran.err);
}

#[test]
fn kept_fields_keep_their_values_wherever_they_stand() {
    let sandbox = Sandbox::new();
    let board = "'######|#@$ .#|######'";
    sandbox.write(
        "a.json",
        format!(
            "{{'run': {{'seed': 123456789012345678901234567890, 'ok': True, 'loss': NaN}},\n\
             'levels': [{{'board': {board}, 'reply': 'RR', 'tag': 'a \"b\"'}},\n\
             {{'board': {board}, 'reply': 'R'}}]}}"
        ),
    );
    let fields = "--field levels.board --solution-field reply";
    let keeps = "--keep run --keep tag --keep reply --keep nothing";
    let ran = sandbox.run(&format!("score a.json {fields} {keeps}"), 0);
    let run = r#""kept":{"run":{"seed":123456789012345678901234567890,"ok":true,"loss":null}"#;
    let ends = [
        r#""tag":"a \"b\"","reply":"RR","nothing":null}}"#,
        r#""tag":null,"reply":"R","nothing":null}}"#,
    ];
    assert_eq!(
        column(&json_lines(&ran.out), "result"),
        ["optimal", "incomplete"]
    );
    for (line, end) in ran.out.lines().zip(ends) {
        assert!(line.ends_with(&format!("{run},{end}")), "{line}");
    }
    assert!(
        ran.err
            .contains("no record has the --keep field \"nothing\"")
    );
}

#[test]
fn csv_has_prompts_samples_and_kept_fields_too() {
    let sandbox = Sandbox::new();
    let row = format!("small,\"Solve this:\n{TASK}Go.\",\"['RR', 'R']\"");
    sandbox.write("a.csv", format!("Results\nmodel,prompt,replies\n{row}\n"));
    let line = "score a.csv --field prompt --solution-field replies --samples --keep model";
    let scores = json_lines(&sandbox.run(line, 0).out);
    assert_eq!(column(&scores, "result"), ["optimal", "incomplete"]);
    assert_eq!(scores[1]["kept"], json!({"model": "small"}));
}

#[test]
fn a_rule_of_markdown_is_no_board() {
    let board = "+ + + + + +\n+ * @ - X +\n+ + + + + +";
    let prompts = ["---\n\nGo", "***"].map(|end| format!("Puzzle\n\n{board}\n\n{end}"));
    let records = with_prompts(&prompts).solve("a.jsonl --field prompt --legend reasoning-gym", 0);
    assert_eq!(column(&records, "optimal"), ["2", "2"]);
}

#[test]
fn samples_in_a_text_are_split_as_numpy_prints_them_or_are_refused() {
    let sandbox = with_records(&[
        json!({"board": TASK, "reply": "['<a>RR</a>'\n '<a>R</a>']"}),
        json!({"board": TASK, "reply": "['<a>RR</a>', '<a>R"}),
        json!({"board": TASK, "reply": ["<a>RR</a>"]}),
    ]);
    let options = "--solution-field reply --samples --extract <a>(.*?)</a> --keep reply.0";
    let scores = json_lines(
        &sandbox
            .run(&format!("score a.jsonl --field board {options}"), 0)
            .out,
    );
    let results = ["optimal", "incomplete", "unreadable", "optimal"];
    assert_eq!(column(&scores, "result"), results);
    assert_eq!(scores[3]["kept"]["reply.0"], "<a>RR</a>");
}
