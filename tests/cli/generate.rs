//! Tests of the `generate` command.

#[cfg(unix)]
use crate::support::project;
use crate::support::{Condition, Sandbox, column};

#[cfg(unix)]
#[test]
fn the_corpus_is_made_again_byte_for_byte() {
    let sandbox = Sandbox::new();
    let mut script = sandbox.shell(&format!(
        "'{}' made",
        project("scripts/make-corpus.sh").display()
    ));
    script.env("PUZZLEMILL", crate::support::PROGRAM);
    crate::support::finish(script, 0);
    let names: Vec<_> = std::fs::read_dir(project("corpus/generated"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name())
        .collect();
    assert_eq!(
        names.len(),
        std::fs::read_dir(sandbox.path("made")).unwrap().count()
    );
    for name in names {
        assert!(
            std::fs::read(project("corpus/generated").join(&name)).unwrap()
                == std::fs::read(sandbox.path("made").join(&name)).unwrap(),
            "{name:?}"
        );
    }
}

#[test]
fn levels_are_made_to_order_at_any_thread_count() {
    let sandbox = Sandbox::new();
    let within = |record: &serde_json::Value, field: &str, low, high| {
        record[field]
            .as_u64()
            .is_some_and(|value| (low..=high).contains(&value))
    };
    let orders: [(&str, &str, Condition); 4] = [
        (
            "curling --optimal 7..9 --width 8..12 --height 9",
            "",
            &|record| {
                within(record, "optimal", 7, 9)
                    && within(record, "width", 8, 12)
                    && record["height"] == 9
            },
        ),
        (
            "curling --status solved --width 4 --height 3",
            " --blocks fixed --edge wall",
            &|record| record["status"] == "solved",
        ),
        (
            "push --boxes 2..3 --optimal 8..20 --width 8",
            "",
            &|record| {
                within(record, "optimal", 8, 20)
                    && within(record, "boxes", 2, 3)
                    && record["width"] == 8
            },
        ),
        ("push --boxes 3 --status unsolvable", "", &|record| {
            record["status"] == "unsolvable"
        }),
    ];
    for (order, rules, is_as_ordered) in orders {
        let [one, four, other] = ["1 -j 1", "1 -j 4", "2"].map(|seed| {
            sandbox
                .run(
                    &format!("generate {order}{rules} --count 30 --seed {seed}"),
                    0,
                )
                .out
        });
        assert!(one == four && one != other);
        sandbox.write("made", one);
        let records = sandbox.solve(&format!("made{rules}"), 0);
        assert!(
            records.len() == 30
                && records
                    .iter()
                    .all(|record| is_as_ordered(record) && record["duplicate_of"].is_null()),
            "{order}"
        );
    }
}

#[test]
fn levels_with_several_boxes_are_solvable_and_not_trivial() {
    let sandbox = Sandbox::new();
    sandbox.generate("made", "push --count 100 --seed 5 --boxes 3");
    let optima: Vec<_> = sandbox
        .solve("made", 0)
        .iter()
        .map(|record| record["optimal"].as_u64().unwrap())
        .collect();
    assert!(
        optima.iter().filter(|&&pushes| pushes >= 6).count() >= 75,
        "{optima:?}"
    );
}

#[test]
fn an_order_that_cannot_be_met_ends_with_a_message() {
    let sandbox = Sandbox::new();
    for (order, message) in [
        (
            "curling --width 3 --height 1 --optimal 1",
            "found 5 of 9 levels",
        ),
        ("curling --optimal 11..12", "--max-throws"),
        ("push --width 2 --height 1", "no room"),
        ("push --optimal 0", "starts solved"),
        ("curling --boxes 2", "--boxes"),
    ] {
        let error = sandbox
            .run(&format!("generate {order} --count 9 --seed 1"), 2)
            .err;
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_legend_changes_the_alphabet_and_not_the_levels() {
    let sandbox = Sandbox::new();
    for (order, legends) in [
        (
            "push --boxes 2..3",
            &["ragen", "gym-sokoban", "reasoning-gym"][..],
        ),
        (
            "push --width 1..6 --height 1..6",
            &["xsb", "leetcode", "pcg-benchmark", "puzzlescript"],
        ),
        (
            "curling --width 1..6 --height 1..6",
            &["ice", "ice=0,block=1,start=2,goal=3"],
        ),
    ] {
        let fingerprints = |option: &str| {
            sandbox.generate("in.txt", &format!("{order} --count 60 --seed 4{option}"));
            column(&sandbox.solve(&format!("in.txt{option}"), 0), "fingerprint")
        };
        let plain = fingerprints("");
        for legend in legends {
            assert_eq!(
                fingerprints(&format!(" --legend {legend}")),
                plain,
                "{legend}"
            );
        }
    }
}

#[test]
fn ice_maps_are_chosen_under_their_own_rules() {
    let sandbox = Sandbox::new();
    sandbox.generate(
        "in.txt",
        "curling --count 10 --seed 1 --optimal 4 --legend ice",
    );
    let records = sandbox.solve("in.txt --legend ice", 0);
    assert_eq!(column(&records, "optimal"), ["4"; 10]);
}

#[test]
fn an_alphabet_that_may_not_fit_is_refused_at_the_start() {
    for (order, cause) in [
        ("push --boxes 2 --legend leetcode", "box-on-goal"),
        ("curling --legend ragen", "for push levels"),
        (
            "curling --width 1..9 --legend ice=0,block=-1,start=2,goal=3",
            "misread",
        ),
    ] {
        let ran = Sandbox::new().run(&format!("generate {order} --count 5 --seed 1"), 2);
        assert!(ran.out.is_empty() && ran.err.contains(cause), "{}", ran.err);
    }
}

#[test]
fn levels_are_designed_where_random_ones_fall_short() {
    let sandbox = Sandbox::new();
    let small = "--boxes 2..3 --width 6..7 --height 6..7";
    for (order, field, least) in [
        (&format!("{small} --optimal 22..")[..], "optimal", 22.0),
        (&format!("{small} --difficulty 42.."), "difficulty", 42.0),
        ("--optimal 20..", "optimal", 20.0),
    ] {
        let order = format!("generate push {order} --count 4 --seed 1 -j");
        let [one, three] = [1, 3].map(|threads| sandbox.run(&format!("{order} {threads}"), 0).out);
        assert_eq!(one, three);
        sandbox.write("made", one);
        let records = sandbox.solve("made", 0);
        let is_as_ordered = |record: &serde_json::Value| record[field].as_f64() >= Some(least);
        assert!(
            records.len() == 4 && records.iter().all(is_as_ordered),
            "{order}"
        );
    }
}

#[test]
fn a_file_states_the_rules_that_its_levels_were_judged_by() {
    let sandbox = Sandbox::new();
    let contest = "--blocks break --edge open --max-throws 10";
    for (order, line) in [
        (
            "--optimal 6 --blocks fixed",
            "Rules: blocks=fixed edge=open max-throws=10",
        ),
        (
            "--optimal 6 --legend ice",
            "Rules: blocks=fixed edge=wall max-throws=none",
        ),
        (
            &format!("--optimal 6 --legend ice {contest}"),
            "Rules: blocks=break edge=open max-throws=10",
        ),
        ("--optimal 6", "12 12"),
    ] {
        sandbox.generate("made", &format!("curling --count 5 --seed 1 {order}"));
        assert_eq!(sandbox.read("made").lines().next(), Some(line));
        let legend = if order.contains("ice") {
            " --legend ice"
        } else {
            ""
        };
        let records = sandbox.solve(&format!("made{legend}"), 0);
        assert_eq!(column(&records, "optimal"), ["6"; 5]);
    }
    let unjudged = sandbox.run("generate curling --count 1 --seed 1 --edge wall", 0);
    assert!(unjudged.out.starts_with("12 12\n"));
}
