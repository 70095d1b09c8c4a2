//! Tests of reading CSV and JSON data sets.

use super::{ROOM, detail, kinds, kinds_of, puzzles, puzzles_with, with_legend};
use crate::testing::{puzzle, read_with, warnings};
use crate::{ReadOptions, Trouble};

fn with_fields(field: &str, id_field: &str) -> ReadOptions {
    ReadOptions {
        field: Some(field.into()),
        id_field: Some(id_field.into()),
        ..ReadOptions::default()
    }
}

/// Returns options that take boards from `board` and titles from `id`.
fn with_field() -> ReadOptions {
    with_fields("board", "id")
}

/// Replaces `TEXT`, `ROWS` and `CELLS` in the JSON with the test room as a string, as a list of
/// rows and as lists of cells.
fn filled(json: &str) -> String {
    let rows: Vec<_> = ROOM.lines().collect();
    let cells: Vec<Vec<_>> = rows
        .iter()
        .map(|row| row.chars().map(String::from).collect())
        .collect();
    json.replace("TEXT", &format!("{ROOM:?}"))
        .replace("ROWS", &format!("{rows:?}"))
        .replace("CELLS", &format!("{cells:?}"))
}

/// Reads the text, and returns its troubles in debug format.
fn troubles(text: impl AsRef<[u8]>, options: &ReadOptions) -> String {
    format!("{:?}", read_with(text, options).1)
}

#[test]
fn paths_find_boards_and_ids_in_every_shape() {
    for (json, field, id_field, titles) in [
        (
            r#"{"m":{"b":TEXT,"id":1}}{"m":{"id":"x","b":ROWS}}"#,
            "m.b",
            "m.id",
            &["1", "x"][..],
        ),
        (
            r#"[{"b":CELLS,"loss":NaN},{"id":-Infinity,"b":TEXT}]"#,
            "b",
            "id",
            &["", "-Infinity"],
        ),
        (
            r#"{"n":"p","l":[{"r":ROWS,"id":7},{"r":TEXT}]}"#,
            "l.r",
            "l.id",
            &["7", ""],
        ),
        (
            r#"{"id":"p","l":[{"r":ROWS},{"r":TEXT}]}"#,
            "l.r",
            "id",
            &["p", "p"],
        ),
        (r#"{"l":[{"r":ROWS,"id":7}]}"#, "l.r", "id", &["7"]),
        (
            r#"{"v":1,"a":{"map":TEXT},"b":{"map":ROWS,"id":2}}"#,
            "*.map",
            "*.id",
            &["a", "2"],
        ),
        (r#"{"a":TEXT,"b":ROWS}"#, "*", "*", &["a", "b"]),
        (r#"[ROWS,CELLS,TEXT]"#, ".", "id", &[""; 3]),
        ("ROWS", ".", "id", &[""]),
        ("CELLS", ".", "id", &[""]),
        (r#"{"levels":[TEXT,ROWS]}"#, "levels", "id", &[""; 2]),
        (r#"{"a":{"b":"no"},"a.b":TEXT}"#, "a.b", "id", &[""]),
        (r#"{"a.b":TEXT,"a":{"b":"no"}}"#, "a.b", "id", &[""]),
        (
            r#"{"b":TEXT,"id":10000000000000000000000001}"#,
            "b",
            "id",
            &["10000000000000000000000001"],
        ),
        (
            r#"{"b":TEXT,"id":"\ud83d\ude00\ud800\u00e9\""}"#,
            "b",
            "id",
            &["😀\u{FFFD}é\""],
        ),
    ] {
        let options = &with_fields(field, id_field);
        for spread in [
            json.to_owned(),
            json.replace(',', ",\r\n").replace('{', "{\n"),
        ] {
            let text = filled(&spread);
            assert_eq!(
                puzzles_with(&text, options),
                vec![puzzle(ROOM); titles.len()],
                "{text}"
            );
            let entries = read_with(&text, options).0;
            assert_eq!(
                entries
                    .iter()
                    .map(|entry| &entry.title[..])
                    .collect::<Vec<_>>(),
                titles
            );
        }
    }
}

#[test]
fn a_file_that_needs_a_field_suggests_one() {
    for (json, hint) in [
        (
            r#"{"name":"p","levels":[{"rows":ROWS},{"rows":ROWS}]}"#,
            "--field levels.rows",
        ),
        ("[\n{\"meta\":{\"grid\":TEXT}}\n]", "--field meta.grid"),
        (r#"{"a":{"map":TEXT},"b":{"map":TEXT}}"#, "--field '*.map'"),
        (r#"{"start":TEXT,"end":TEXT}"#, "--field start"),
        ("[ROWS,\nROWS]", "--field ."),
        (
            r#"{"room":[[0,0,0],[5,4,2]]}"#,
            "--field room, with a --legend",
        ),
        (r#"{"boxes":3,"walls":9}"#, "it has: boxes, walls"),
    ] {
        for options in [ReadOptions::default(), with_field()] {
            let said = troubles(filled(json), &options);
            assert!(said.contains(hint), "{said}");
        }
    }
}

#[test]
fn cells_in_a_legend_and_numbered_rows_are_read_in_records_too() {
    let options = ReadOptions {
        field: Some("board".into()),
        ..with_legend("pcg-benchmark")
    };
    for text in [
        r#"{"board":[[2,3,4],[1,1.0,0]]}"#,
        r#"{"board":"2 3 4\n1 1 0"}"#,
        "board,id\n\"[[2 3 4]\n [1 1 0]]\",1",
        "id;board\n1;[[2, 3, 4], [1, 1, 0]]",
    ] {
        assert_eq!(
            puzzles_with(text, &options),
            [puzzle("3 2\n4 2 3\n0 0 1\n")]
        );
    }
    let numbered = r#"{"board":["  01234","0 #####","1 #@$.#","2 #####"]}"#;
    assert_eq!(puzzles_with(numbered, &with_field()), [puzzle(ROOM)]);
}

#[test]
fn an_id_field_that_no_record_has_gets_a_warning() {
    for (text, count) in [
        (r#"{"board":TEXT}"#, 1),
        (r#"[{"board":TEXT},{"board":TEXT,"id":null}]"#, 0),
        ("name,board\na,5#|#@$.#|5#", 1),
    ] {
        assert_eq!(warnings(filled(text), &with_field()).len(), count, "{text}");
        assert_eq!(troubles(filled(text), &with_field()), "[]");
    }
}

#[test]
fn a_quote_that_never_closes_costs_one_record() {
    let record = format!("a,\"{}\",x\n", ROOM.trim_end());
    for broken in [
        record.replace("#\",", "#,"),
        "b,5#|#@$.#|5#,\"note\n".to_owned(),
    ] {
        for rest in [&record, "c,5#|#@$.#|5#,y\n"] {
            let entries = read_with(
                ["id,board,note\n", &record, &broken, rest].concat(),
                &with_field(),
            )
            .0;
            assert_eq!(
                kinds_of(&entries),
                ["push", "syntax", "push"],
                "{broken}{rest}"
            );
            assert!(detail(&entries[1]).starts_with("line 5: a quote"));
        }
    }
}

#[test]
fn a_damaged_document_keeps_the_records_before_the_damage() {
    for json in [
        "[{\"board\":TEXT},\n{\"board\" TEXT}]",
        "[{\"board\":TEXT},\n{\"board\":",
    ] {
        let (entries, troubles) = read_with(filled(json), &with_field());
        assert_eq!(kinds_of(&entries), ["push"]);
        assert!(matches!(&troubles[..], [Trouble::Unreadable(why)] if why.starts_with("line 2")));
    }
    assert!(troubles("[".repeat(100_000), &with_field()).contains("deep"));
}

#[test]
fn every_record_of_a_data_set_is_one_level() {
    let csv =
        format!("Exported today\nid;board\na;\"{ROOM}\"\nb;\nc;5#|#@$.#|5#\nd;\"3 1\n2 0 3\"\n");
    let jsonl = "{\"id\":\"a\",\"board\":[\"#####\",\"#@$.#\",\"#####\"]}\n{broken\n\n\
        {\"id\":3,\"board\":\"#####\\n#@$.#\\n#####\"}\n{\"id\":\"d\",\"board\":\"3 1\\n2 0 \
        3\"}";
    for (text, lines) in [(&csv[..], [3, 7, 8, 9]), (jsonl, [1, 2, 4, 5])] {
        let (entries, _) = read_with(text, &with_field());
        assert_eq!(kinds_of(&entries), ["push", "syntax", "push", "curling"]);
        assert_eq!(
            (
                entries.iter().map(|entry| entry.line).collect::<Vec<_>>(),
                &entries[3].title[..]
            ),
            (lines.to_vec(), "d")
        );
        assert!(
            kinds(text).is_empty() && troubles(text, &ReadOptions::default()).contains("--field"),
            "its boards must not be half read"
        );
    }
    for prose in [
        "",
        "Board\n",
        "Thanks to the maker of each\nboard, and to you.\n\n",
    ] {
        assert_eq!(
            kinds_of(&read_with(format!("{prose}{ROOM}"), &with_field()).0),
            ["push"],
            "--field leaves other files alone"
        );
    }
}

#[test]
fn what_surrounds_records_is_no_record() {
    let record = r#"{"board":"5#|#@$.#|5#"}"#;
    assert_eq!(
        kinds_of(
            &read_with(
                format!("```json\n// levels\n{record}\n```\n"),
                &with_field()
            )
            .0
        ),
        ["push"]
    );
    let document = format!("```json\n[\n  {record}\n]\n```\n");
    assert_eq!(puzzles_with(document, &with_field()).len(), 1);
}

#[test]
fn an_array_is_a_board_only_if_it_shows_its_rows() {
    let options = ReadOptions {
        field: Some("b".into()),
        ..with_legend("gym-sokoban")
    };
    let expected = puzzles_with(r#"{"b": [[5, 4, 2], [1, 1, 1]]}"#, &options);
    let one_channel = "[[[5], [4], [2]], [[1], [1], [1]]]";
    for board in [one_channel, &format!("{one_channel:?}")] {
        assert_eq!(
            puzzles_with(format!(r#"{{"b": {board}}}"#), &options),
            expected
        );
    }
    for (board, words) in [
        ("null", "expected a board in the field"),
        ("[[5, null]]", "expected a board in the field"),
        ("[5, 4, 2, 1, 1, 1]", "flat"),
        (r#""[5, 4, 2, 1, 1, 1]""#, "flat"),
        (r#""[[[5, 4], [2, 1]], [[1, 1], [1, 1]]]""#, "dimensions"),
    ] {
        let (entries, _) = read_with(format!(r#"{{"b": {board}}}"#), &options);
        assert!(detail(&entries[0]).contains(words), "{board}");
    }
}

#[test]
fn a_field_with_too_many_boards_names_the_limit() {
    let text = format!("Here is a board:\n{ROOM}\n").repeat(1001);
    let (entries, _) = read_with(format!("{{\"board\": {text:?}}}\n"), &with_field());
    assert!(detail(&entries[0]).contains("at most 1000 boards"));
}

#[test]
fn a_list_of_boards_that_is_cut_short_keeps_those_before_the_cut() {
    for (field, json) in [
        (".", "[TEXT, TEXT, \"##"),
        ("levels", "{\"levels\": [TEXT, TEXT, \"##"),
        ("set.levels", "[{\"set\": {\"levels\": [TEXT, TEXT, \"##"),
    ] {
        let options = ReadOptions {
            field: Some(field.into()),
            ..ReadOptions::default()
        };
        assert_eq!(read_with(filled(json), &options).0.len(), 2, "{json}");
    }
}

#[test]
fn json_lines_may_be_bare_strings() {
    let options = &ReadOptions {
        field: Some(".".to_owned()),
        ..ReadOptions::default()
    };
    let lines = format!("{ROOM:?}\n{ROOM:?}\n");
    assert_eq!(
        puzzles_with(lines, options),
        puzzles(format!("{ROOM}\n{ROOM}"))
    );
    assert_eq!(
        puzzles_with(format!("\"A title\"\n{ROOM}"), options),
        puzzles(ROOM)
    );
}

#[test]
fn a_row_that_shares_its_line_with_prose_is_named_as_the_cause_of_the_gap() {
    let options = &ReadOptions {
        field: Some("prompt".to_owned()),
        ..ReadOptions::default()
    };
    let record = r#"{"prompt": "Solve: ######\n#@$ .#\n######"}"#;
    let (entries, _) = read_with(record, options);
    assert!(
        detail(&entries[0]).contains("has other text too"),
        "{entries:?}"
    );
}
