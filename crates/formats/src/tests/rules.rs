//! Tests that curling boards get the rules that their files state.

use super::{ROOM, detail, kinds_of, with_legend};
use crate::testing::{read, read_with, warnings};
use crate::{Entry, ReadOptions, WarningCode};

const RINK: &str = "3 2\n2 0 3\n0 1 0\n";
const ICE: &str = "blocks=fixed edge=wall max-throws=none";

fn rules_of(entries: &[Entry]) -> Vec<String> {
    Vec::from_iter(entries.iter().map(|entry| entry.rules.to_string()))
}

#[test]
fn a_line_holds_for_the_boards_after_it_until_the_next() {
    let text =
        format!("{RINK}Rules: {ICE}\n{RINK}0 0\nTwo\n{RINK}Three\nRules: max-throws=3\n{RINK}");
    let entries = read(text);
    assert_eq!(kinds_of(&entries), ["curling"; 4]);
    assert_eq!(rules_of(&entries), ["", ICE, ICE, "max-throws=3"]);
    let titles = Vec::from_iter(entries.iter().map(|entry| &entry.title[..]));
    assert_eq!(titles, ["", "", "Two", "Three"]);
}

#[test]
fn a_line_may_be_typed_in_many_ways() {
    for line in [
        "rules : Blocks = Fixed, Edge = Wall, Max Throws = None.",
        "; Rules: --blocks fixed --edge wall --max-throws none",
        ":: **Rules:** blocks=fixed edge=wall max-throws=none",
        "- Rule - blocks=fixed edge=wall max-throws=none",
        "Rules：blocks＝fixed edge＝wall max-throws＝none",
        "Rules: blocks=fixed edge=wall\n  max-throws=none",
        "# RULES: max_throws=none;edge=wall;blocks=fixed",
        "\"Rules: blocks=fixed edge=wall max-throws=none\",,",
        "Rules:\tblocks=fixed\u{A0}edge=wall\tmax-throws=none\r",
    ] {
        assert_eq!(rules_of(&read(format!("{line}\n{RINK}"))), [ICE], "{line}");
    }
}

#[test]
fn a_malformed_line_makes_its_curling_boards_invalid() {
    for (rules, cause) in [
        ("blocks=fxed", "break or fixed"),
        ("edge=wall blokcs=fixed", "blokcs"),
        ("egde=wall", "egde"),
        ("max-throws=-1", "whole number"),
        ("max-throws=1.5", "whole number"),
        ("max-throws=", "whole number"),
        ("edge=wall edge=open", "only once"),
    ] {
        let entries = read(format!("{RINK}Rules: {rules}\n{RINK}0 0\n{ROOM}"));
        assert_eq!(kinds_of(&entries), ["curling", "syntax", "push"]);
        let detail = detail(&entries[1]);
        assert!(
            detail.starts_with("line 4: ") && detail.contains(cause),
            "{detail}"
        );
    }
}

#[test]
fn prose_about_rules_gets_a_warning_only_above_curling() {
    let codes = |board: &str| {
        let found = warnings(
            format!("Rules: no block breaks\n{board}{board}"),
            &ReadOptions::default(),
        );
        Vec::from_iter(found.iter().map(|warning| (warning.line, warning.code)))
    };
    assert_eq!(codes(RINK), [(1, WarningCode::IgnoredRule)]);
    assert_eq!(codes(&format!("{ROOM}\n")), []);
}

#[test]
fn a_line_wins_over_the_legend() {
    let (entries, _) = read_with("S.0F\n\nRules: max-throws=100\nS.F\n", &with_legend("ice"));
    assert_eq!(
        rules_of(&entries),
        [ICE, "blocks=fixed edge=wall max-throws=100"]
    );
}

#[test]
fn a_record_states_its_rules_in_a_field_or_above_its_board() {
    let options = &ReadOptions {
        field: Some("board".to_owned()),
        ..ReadOptions::default()
    };
    let board = RINK.replace('\n', "\\n");
    let object = r#"{"max_throws":null,"blocks":"fixed","edge":"wall"}"#;
    let json = format!(
        "{{\"board\":\"{board}\",\"rules\":{object}}}\n\
         {{\"board\":\"{board}\",\"rules\":null}}\n\
         {{\"board\":\"{board}\",\"rules\":\"Reach the goal.\"}}\n\
         {{\"board\":\"Rules: {ICE}\\n{board}\"}}\n"
    );
    assert_eq!(rules_of(&read_with(json, options).0), [ICE, "", "", ICE]);
    let nested = ReadOptions {
        field: Some("meta.board".to_owned()),
        ..ReadOptions::default()
    };
    let document = format!("[{{\"meta\": {{\"board\":\"{board}\",\"rules\":{object}}}}}]");
    assert_eq!(rules_of(&read_with(document, &nested).0), [ICE]);
    let python = "{'max_throws': None, 'blocks': 'fixed', 'edge': 'wall'}";
    let csv = format!("board,rules\n\"{RINK}\",\"{python}\"\n");
    assert_eq!(rules_of(&read_with(csv, options).0), [ICE]);
    let spelled = format!("board,rules\n\"{RINK}\",Rules: {ICE}\n");
    assert_eq!(rules_of(&read_with(spelled, options).0), [ICE]);
    let flattened = format!(
        "board,rules.max_throws,rules.blocks,rules.edge\n\"{RINK}\",,fixed,wall\n\"{RINK}\",,,\n"
    );
    assert_eq!(rules_of(&read_with(flattened, options).0), [ICE, ""]);
}

#[test]
fn rules_that_reach_into_a_further_list_get_a_warning() {
    let lines = |between: &str| {
        let text = format!("Rules: {ICE}\n{RINK}0 0\n{between}{RINK}{RINK}");
        Vec::from_iter(
            warnings(text, &ReadOptions::default())
                .iter()
                .map(|it| it.line),
        )
    };
    assert_eq!(lines(""), [1]);
    assert_eq!(lines("Rules: max-throws=10.0\n"), [0; 0]);
}
