//! Tests of agents' answers in every command that takes them.

use serde_json::{Value, json};

use crate::support::{ROOM, Sandbox, column, json_lines};

/// The arguments that read the data set that `with_answers` writes.
const INPUT: &str = "a.jsonl --field board --solution-field answer";

/// Returns a sandbox whose `a.jsonl` has one record of `board` for each answer.
fn with_answers(board: &str, answers: &[Value]) -> Sandbox {
    let sandbox = Sandbox::new();
    let line = |answer: &Value| format!("{}\n", json!({"board": board, "answer": answer}));
    sandbox.write("a.jsonl", answers.iter().map(line).collect::<String>());
    sandbox
}

#[test]
fn named_actions_skip_blocked_ones_unless_that_is_chosen() {
    let sandbox = with_answers(ROOM, &[json!([4, 4]), json!([8, 8]), json!([1, 4, 8, 4])]);
    for (options, results) in [
        ("gym-sokoban", "optimal incomplete optimal"),
        ("gym-sokoban --objective moves", "optimal incomplete solved"),
        ("gym-sokoban --blocked fail", "optimal illegal illegal"),
        ("_udlrudlr", "optimal illegal illegal"),
        ("_udlrudlr --blocked skip", "optimal incomplete optimal"),
    ] {
        let ran = sandbox.run(&format!("score {INPUT} --actions {options}"), 0);
        let found = column(&json_lines(&ran.out), "result").join(" ");
        assert_eq!(found, results, "{options}");
    }
    let refusal = sandbox.run(&format!("score {INPUT} --actions gym"), 2).err;
    assert!(refusal.contains("gym-sokoban, ragen, jumanji"), "{refusal}");
}

#[test]
fn a_stored_answer_is_played_as_it_is_scored() {
    let sandbox = with_answers(ROOM, &[json!([8, 8]), json!([0, 1, 4, 4, 3, 0])]);
    let bad_solutions = |options: &str| {
        let line = format!("check {INPUT} --allow duplicate --format json --actions {options}");
        json_lines(&sandbox.run(&line, 1).out)
    };
    let messages = column(&bad_solutions("gym-sokoban"), "message");
    assert_eq!(messages.len(), 1);
    assert!(messages[0].contains("ends after step 2"), "{messages:?}");
    let messages = column(&bad_solutions("gym-sokoban --blocked fail"), "message");
    assert!(messages[0].contains("step 1 (right) only"), "{messages:?}");
    assert!(messages[1].contains("step 2 (up) walks"), "{messages:?}");
}

#[test]
fn a_run_records_how_its_answers_were_played() {
    let sandbox = with_answers(ROOM, &[json!([4, 4])]);
    sandbox.solve(&format!("{INPUT} --actions ragen"), 0);
    let options = &sandbox.summary("out")["options"];
    assert_eq!(
        [&options["actions"], &options["blocked"]],
        ["ragen", "skip"]
    );
}

#[test]
fn show_plays_the_given_answer_up_to_an_illegal_step() {
    let board = "#######\n#     #\n# @$ .#\n#     #\n#######\n";
    let sandbox = with_answers(board, &[json!("urDDl"), json!("udRR"), json!("Ru")]);
    let show = |options: &str| sandbox.run(&format!("show {INPUT} {options}"), 0).out;
    let illegal = "1. urD\n#######\n#     #\n#  @ .#\n#  $  #\n#######\n\n\
        the answer is illegal; step 4 (down) pushes a box into a wall; step 3 loses the level\nurD\n";
    assert_eq!(show("--level 1"), format!("a.jsonl:1\n{board}\n{illegal}"));
    assert!(show("--blocked skip").ends_with("\nurDl\n"));
    let detour = "the answer is solved; moves: 4, where 2 will do\nudRR\n";
    assert!(show("--level 2 --objective moves").ends_with(detour));
    assert!(show("--level 3").contains("2. u\n#######\n#  @  #\n#   $.#\n"));
}

#[test]
fn show_never_plays_another_solution_in_place_of_the_answer() {
    let sandbox = with_answers(ROOM, &[json!(null), json!("I give up")]);
    for (level, complaint) in [(1, "this level has none"), (2, "\"I\" is neither")] {
        let ran = sandbox.run(&format!("show {INPUT} --level {level}"), 1);
        assert!(ran.err.contains(complaint), "{}", ran.err);
        assert!(!ran.out.contains("RR"), "{}", ran.out);
    }
    sandbox.solve(INPUT, 0);
    let ran = sandbox.run("show out --field board --solution-field answer", 2);
    assert!(ran.err.contains("name the data set"), "{}", ran.err);
}

#[test]
fn a_score_says_how_far_the_goal_is_and_where_the_answer_went_wrong() {
    let hall = "#######\n#     #\n# @$ .#\n#     #\n#######\n";
    let answers = [
        json!([4, -1, -1]),
        json!([4, 0, 1]),
        json!([1, 4, 2]),
        json!([4, 8]),
        json!("what?"),
    ];
    let sandbox = with_answers(hall, &answers);
    let review = |options: &str| {
        let line = format!("score {INPUT} --actions _udlrudlr {options}");
        let fields = ["remaining", "hint", "first_mistake", "distances"];
        let picked = |score: Value| json!(fields.map(|field| &score[field]));
        Value::from_iter(
            json_lines(&sandbox.run(&line, 0).out)
                .into_iter()
                .map(picked),
        )
    };
    let by_moves = json!([
        [1, "R", null, [2, 1]],
        [2, "d", 2, [2, 1, 1, 2]],
        [null, null, 1, [2, 3, 4, -1]],
        [1, "R", 2, [2, 1]],
        [2, "R", null, [2]],
    ]);
    assert_eq!(review("--objective moves --trace"), by_moves);
    let by_pushes = json!([
        [1, "R", null, null],
        [1, "d", null, null],
        [null, null, 3, null],
        [1, "R", 2, null],
        [2, "R", null, null],
    ]);
    assert_eq!(review("--objective pushes"), by_pushes);
}
