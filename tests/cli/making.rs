//! Tests of an author's tools: near duplicates, idle cells and pictures.

use serde_json::Value;

use crate::support::{Sandbox, column, json_lines};

const ORIGINAL: &str = "#######\n#     #\n# @$ .#\n#     #\n#######\n";

/// Returns the findings of a `check` that exits with 0.
fn findings(sandbox: &Sandbox, arguments: &str) -> Vec<Value> {
    json_lines(
        &sandbox
            .run(&format!("check {arguments} --format json"), 0)
            .out,
    )
}

#[test]
fn near_duplicates_are_noted_on_request() {
    let sandbox = Sandbox::new();
    let mirrored_with_a_wall = "#######\n##   @#\n#. $  #\n#     #\n#######\n";
    let moved_box = "#######\n#     #\n#@$  .#\n#     #\n#######\n";
    let three_walls = "#######\n##  ###\n# @$ .#\n#     #\n#######\n";
    sandbox.write("known.xsb", format!("#####\n#@$.#\n#####\n\n{ORIGINAL}"));
    for (level, messages) in [
        (
            mirrored_with_a_wall,
            &["differs from known.xsb:2 in only 1 cell"][..],
        ),
        (moved_box, &["differs from known.xsb:2 in only 2 cells"]),
        (three_walls, &[]),
        (ORIGINAL, &["the same puzzle as known.xsb:2"]),
    ] {
        sandbox.write("new.xsb", level);
        for paths in ["new.xsb --against known.xsb", "known.xsb new.xsb"] {
            let found = findings(&sandbox, &format!("{paths} --near"));
            assert_eq!(column(&found, "message"), messages);
        }
    }
    assert!(findings(&sandbox, "known.xsb new.xsb --near --allow duplicate").is_empty());
    sandbox.write("new.xsb", moved_box);
    assert!(findings(&sandbox, "known.xsb new.xsb").is_empty());
    sandbox.run("check known.xsb new.xsb --deny near-duplicate", 1);
}

#[test]
fn idle_cells_are_noted_and_drawn_on_request() {
    let sandbox = Sandbox::new();
    let ragged = "  ####\n###* #\n#@$ .#\n######\n";
    sandbox.write("a.xsb", format!("{ragged}\n#####\n#@$.#\n#####\n"));
    assert!(findings(&sandbox, "a.xsb").is_empty());
    let [note] = &findings(&sandbox, "a.xsb --idle")[..] else {
        panic!("only the first level has idle cells");
    };
    assert_eq!(note["cells"], serde_json::json!([[2, 4], [2, 5]]));
    assert_eq!(note["cells_cut_short"], false);
    assert!(
        sandbox
            .run("check a.xsb --idle", 0)
            .out
            .contains("2 | ###xx#\n")
    );
}

#[test]
fn a_search_for_idle_cells_that_is_cut_short_says_so() {
    let sandbox = Sandbox::new();
    sandbox.write_hard_level("hard.xsb");
    let found = findings(&sandbox, "hard.xsb --idle");
    assert_eq!(column(&found, "cells_cut_short"), ["true"]);
    assert!(column(&found, "message")[0].contains("cut short"));
}

/// Parses a picture as XML, and returns its captions and the number of its shapes' corners.
fn captions_and_shapes(svg: &str) -> (Vec<String>, usize) {
    use quick_xml::events::Event;
    let mut reader = quick_xml::Reader::from_str(svg);
    let (mut captions, mut shapes) = (Vec::new(), 0);
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) if tag.name().as_ref() == "text" => {
                let text = reader.read_text(tag.name()).unwrap();
                captions.push(quick_xml::escape::unescape(&text).unwrap().into_owned());
            }
            Event::Empty(tag) => shapes += tag.matches('M').count(),
            Event::Eof => return (captions, shapes),
            _ => {}
        }
    }
}

#[test]
fn a_picture_has_one_level_or_the_whole_file() {
    let sandbox = Sandbox::new();
    let pack = format!("; <b>Attic</b> & \u{7}\n{ORIGINAL}\n#####\n#@$.#\n#####\n");
    sandbox.write("a.xsb", pack);
    sandbox.run("solve a.xsb --out run", 0);
    for source in ["a.xsb", "run"] {
        let picture = |options: &str| {
            captions_and_shapes(
                &sandbox
                    .run(&format!("show {source} --format svg{options}"), 0)
                    .out,
            )
        };
        assert_eq!(picture("").0, ["<b>Attic</b> & \\u{7}", "Level 2"]);
        // All 15 cells have ground, 12 a wall on it, and 3 a piece.
        assert_eq!(picture(" --level 2"), (vec!["Level 2".to_owned()], 30));
    }
}

#[test]
fn a_picture_marks_invalid_levels_and_refuses_too_many() {
    let sandbox = Sandbox::new();
    sandbox.write("a.xsb", format!("#####\n#@$?#\n#####\n\n{ORIGINAL}"));
    let ran = sandbox.run("show a.xsb --format svg", 1);
    assert_eq!(
        captions_and_shapes(&ran.out).0,
        ["Level 1 (invalid)", "Level 2"]
    );
    assert!(ran.err.contains("line 2"), "{}", ran.err);
    sandbox.write("a.txt", crate::support::RINK.repeat(5001));
    assert_eq!(sandbox.run("show a.txt --format svg", 2).out, "");
}
