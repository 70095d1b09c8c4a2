//! Tests of the features for pack authors: causes and repairs, `--against`, annotations, and
//! exports that keep a pack's text.

use serde_json::json;

use crate::support::{ROOM, Sandbox, column, json_lines};

#[test]
fn an_unsolvable_level_has_its_boxes_marked_and_its_repairs() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.xsb",
        "########\n#  #####\n#@$$ ..#\n# #    #\n#      #\n########\n",
    );
    let finding = json_lines(&sandbox.run("check a.xsb --format json", 1).out).remove(0);
    assert_eq!(finding["cells"], json!([[3, 3], [3, 4]]));
    assert_eq!(
        [&finding["cells_cut_short"], &finding["repairs_cut_short"]],
        [false; 2]
    );
    let repairs = finding["repairs"].as_array().unwrap();
    assert!(
        repairs.contains(&json!({"remove_wall": [4, 3]})),
        "{finding}"
    );
    let text = sandbox.run("check a.xsb", 1).out;
    assert!(text.contains("3 | #@$$ ..#\n  |   ^^ at fault\n"), "{text}");
}

#[test]
fn levels_to_check_against_are_only_fingerprinted() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "old/a.xsb",
        "## ##\n#@$.#\n#####\n\n######\n#. $@#\n######\n",
    );
    sandbox.write("old/mine.xsb", format!("#####\n#@$.#\n#####\n\n{ROOM}"));
    sandbox.write("mine.txt", "PX_O\n");
    for (arguments, level) in [
        ("old/mine.xsb --against old", 2),
        ("mine.txt --legend ragen --against old", 1),
    ] {
        let found = json_lines(
            &sandbox
                .run(&format!("check {arguments} --format json"), 0)
                .out,
        );
        assert_eq!(
            column(&found, "message"),
            ["the same puzzle as old/a.xsb:2"]
        );
        assert_eq!(found[0]["level"], level);
    }
    sandbox.write("empty/notes", "nothing");
    for path in ["empty", "nowhere"] {
        assert!(
            sandbox
                .run(&format!("check old/mine.xsb --against {path}"), 2)
                .err
                .contains(path)
        );
    }
}

#[test]
fn a_file_to_check_against_that_was_not_read_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.xsb", ROOM);
    sandbox.write("old/a.xsb", "#####\n#@$.#\n#####\n");
    sandbox.write("old/README", "Levels for the game.\n");
    sandbox.write("old/cut.xsb.gz", b"\x1F\x8B\x08\0");
    sandbox.write("old/set.jsonl", json!({"board": ROOM}).to_string());
    let findings = |options: &str, code| {
        let line = format!("check mine.xsb --against old --format json{options}");
        let found = json_lines(&sandbox.run(&line, code).out);
        [column(&found, "file"), column(&found, "code")]
    };
    assert_eq!(
        findings("", 1),
        [["old/cut.xsb.gz", "old/set.jsonl"], ["unreadable"; 2]]
    );
    assert_eq!(
        findings(" --field board", 1),
        [["old/cut.xsb.gz", "mine.xsb"], ["unreadable", "duplicate"]]
    );
    assert!(findings(" --allow unreadable", 0)[0].is_empty());
    let annotations = sandbox
        .run("check mine.xsb --against old --format github", 1)
        .out;
    assert!(
        annotations.contains("::old/set.jsonl: a JSON"),
        "{annotations}"
    );
}

#[test]
fn a_level_to_check_against_that_was_not_read_is_a_finding() {
    let sandbox = Sandbox::new();
    let other = "#####\n#@$.#\n#####\n";
    let record = |board: &str| format!("{}\n", json!({"board": board}));
    sandbox.write("mine.xsb", ROOM);
    sandbox.write(
        "old/a.txt",
        format!("{other}\nWWWWWW\nWP B.W\nW    W\nWWWWWW\n"),
    );
    sandbox.write("old/b.jsonl", record(other) + &record(ROOM)[..20]);
    sandbox.write("old/c.jsonl", record("WWWWWW\nWPB_GW\nWWWWWW").repeat(2));
    let findings = |options: &str, code| {
        let line = format!("check mine.xsb --field board --format json --against {options}");
        let found = json_lines(&sandbox.run(&line, code).out);
        ["file", "line", "code"].map(|field| column(&found, field).join(" "))
    };
    assert_eq!(
        findings("old", 1),
        [
            "old/a.txt old/b.jsonl old/c.jsonl",
            "5 2 1",
            "unread-boards unreadable unreadable"
        ]
    );
    let line = "check mine.xsb --field board --against old/c.jsonl";
    let err = sandbox.run(line, 2).err;
    assert!(
        err.contains("old/c.jsonl: none of its levels is well formed"),
        "{err}"
    );
    assert_eq!(findings("old/a.txt", 0)[2], "unread-boards");
    assert_eq!(findings("old/a.txt --deny warnings", 1)[2], "unread-boards");
}

#[test]
fn annotations_are_escaped_and_junit_names_differ() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a,b.xsb",
        format!("; 100%: \x1b\n{ROOM}\nSolution\nL\n\nSolution\nU\n"),
    );
    let out = sandbox.run("check a,b.xsb --format github", 1).out;
    let start = "::error file=a%2Cb.xsb,line=3,title=bad-solution (level 1%3A 100%25%3A \\u{1b})::\
        a,b.xsb:3: the";
    assert!(
        out.lines().count() == 2 && out.starts_with(start) && out.contains("%0Ahelp"),
        "{out}"
    );
    let xml = sandbox.run("check a,b.xsb --format junit", 1).out;
    assert!(
        xml.contains("bad-solution\"") && xml.contains("bad-solution (2)\""),
        "{xml}"
    );
}

/// A SOK pack of two levels with a header, comments, solutions and a saved game.
const ATTIC: &str = "Title: Attic\nCopyright: free to share\n\nFirst\n\n\
    ######\n#@$ .#\n#    #\n######\nAuthor: One\nComment:\nmind the <gap> & go\nComment-End:\n\n\
    The scenic way\nduRR\n\nSaveGame\nd\n\n; Second\n; a remark\n#####\n#@$.#\n#####\nSolution: R\n";

#[test]
fn a_pack_keeps_its_text_through_shards_and_both_formats() {
    let sandbox = Sandbox::new();
    sandbox.write("in/attic.sok", ATTIC);
    for shard in [1, 2] {
        sandbox.run(&format!("solve in --shard {shard}/2 --out s{shard}"), 0);
    }
    sandbox.run("report s1 s2 --out out", 0);
    let mut text = String::new();
    for format in ["slc", "sok", "slc", "sok"] {
        text = sandbox
            .run(&format!("export out --format {format} --solutions"), 0)
            .out;
        sandbox.write("back", &text);
        sandbox.run("check back --deny warnings", 0);
        assert_eq!(
            column(&sandbox.solve("back", 0), "title"),
            ["First", "a remark"]
        );
    }
    for kept in [
        "Collection: Attic",
        "free to share",
        "<gap> & go",
        "The scenic way\nduRR",
        "SaveGame\nd",
        "Second",
        "Solution: R",
        "Author: One",
        "Solution 2/2\nRR",
    ] {
        assert_eq!(text.matches(kept).count(), 1, "{kept} in\n{text}");
    }
    assert!(!text.contains("Solution 1/1"), "{text}");
}

#[test]
fn levels_of_several_packs_keep_their_own_notices() {
    let sandbox = Sandbox::new();
    sandbox.write("in/attic.sok", ATTIC);
    let header = "<SokobanLevels><Title>Barn</Title><Description>Ask first.</Description>";
    let level = "<Level><L>#######</L><L>#@$  .#</L><L>#######</L></Level>";
    sandbox.write("in/barn.slc", format!("{header}{level}</SokobanLevels>"));
    sandbox.solve("in", 0);
    let mixed = sandbox
        .run("export out --format sok --sort optimal --reverse", 0)
        .out;
    assert!(
        mixed.starts_with("#######\n#@$  .#\n#######\nCollection: Barn\nAsk first.\n"),
        "{mixed}"
    );
    assert_eq!(
        mixed
            .matches("Collection: Attic\nCopyright: free to share\n")
            .count(),
        2
    );
    let single = sandbox
        .run("export out --format sok --sort optimal --top 2", 0)
        .out;
    assert!(
        single.starts_with("Collection: Attic\n") && !single.contains("Barn"),
        "{single}"
    );
}

#[test]
fn a_notice_between_levels_goes_with_those_after_it() {
    let sandbox = Sandbox::new();
    let notice = "The barn collection is copyright its maker";
    let barn = "#######\n#@$  .#\n#######\n";
    sandbox.write(
        "in/a.sok",
        format!("; A\n{ROOM}\n; {notice}\n\n; B\n{barn}"),
    );
    sandbox.write("in/b.sok", "########\n#@$   .#\n########\n");
    sandbox.solve("in", 0);
    for (selection, count) in [
        ("", 1),
        ("--optimal 3", 1),
        ("--optimal 4", 0),
        ("--reverse --top 2", 1),
    ] {
        let text = sandbox
            .run(format!("export out --format sok {selection}").trim(), 0)
            .out;
        assert_eq!(text.matches(notice).count(), count, "{selection}:\n{text}");
    }
}

#[test]
fn rows_in_a_notice_stay_text_from_format_to_format() {
    let sandbox = Sandbox::new();
    let notice = ":: Rows such as \"#####\" are walls\n:: and \"#@$.#\" is a level\n";
    sandbox.write("in/a.sok", format!("{notice}\n{ROOM}"));
    sandbox.solve("in", 0);
    let slc = sandbox.run("export out --format slc", 0).out;
    sandbox.write(
        "slc/a.slc",
        slc.replace("</Desc", &format!("\n\n{ROOM}</Desc")),
    );
    sandbox.run("check slc --deny warnings", 0);
    sandbox.run("solve slc --out again", 0);
    let sok = sandbox.run("export again --format sok", 0).out;
    assert!(sok.starts_with(notice), "{sok}");
    assert_eq!(sok.matches(ROOM).count(), 1, "{sok}");
}

#[test]
fn of_the_comments_at_the_top_a_mixed_pack_drops_only_the_framed_ones() {
    let sandbox = Sandbox::new();
    let frame = "::::::::::::::::\n:: File Notes ::\n::::::::::::::::\n";
    sandbox.write("in/a.sok", format!("{frame}:: Keep this line\n\n{ROOM}"));
    sandbox.write("in/attic.sok", ATTIC);
    sandbox.solve("in", 0);
    let mixed = sandbox.run("export out --format sok", 0).out;
    assert!(mixed.contains(":: Keep this line\n"), "{mixed}");
    assert!(!mixed.contains("File Notes"), "{mixed}");
}

/// Returns the title of each `ROOM` in `text` by SOK's own rules, without the program's reader. The
/// title is a `Title:` key after the board. Asserts that a lone line before the board, which SOK
/// also takes for a title, agrees with it.
fn titles_by_the_rules_of_sok(text: &str) -> Vec<String> {
    let mut gaps: Vec<Vec<&str>> = text
        .split(ROOM)
        .map(|gap| gap.trim_end().lines().collect())
        .collect();
    let mut title_lines = Vec::new();
    for gap in gaps.split_last_mut().unwrap().1 {
        let stands_alone = matches!(gap[..], [_] | [.., "", _]);
        title_lines.push(gap.pop_if(|_| stands_alone));
    }
    let title = |(line, notes): (Option<&str>, &Vec<&str>)| {
        let key = notes.iter().find_map(|note| note.strip_prefix("Title: "));
        assert!(
            line.is_none() || line == key,
            "{line:?} and {key:?} in\n{text}"
        );
        key.unwrap_or_default().to_owned()
    };
    title_lines.into_iter().zip(&gaps[1..]).map(title).collect()
}

#[test]
fn any_title_reads_back() {
    let titles = [
        "Plain",
        "",
        "#####",
        "",
        "Dull",
        "rrUU",
        "; x",
        ":: y",
        "Author: z",
        "Comment:",
        "12",
        "1 2 3",
        "",
        "5#|#@$.#|5#",
        "my solution",
        "Rudder",
        "<a & \"b\">",
        "Solution: RR",
        "boxorder 1",
        "é\tü",
        "",
    ];
    let sandbox = Sandbox::new();
    let record = |title| format!("{}\n", json!({"id": title, "board": ROOM}));
    sandbox.write("a.jsonl", titles.map(record).concat());
    sandbox.run("solve a.jsonl --field board --id-field id --out run", 0);
    for format in ["sok", "slc", "sok --solutions"] {
        let text = sandbox.run(&format!("export run --format {format}"), 0).out;
        sandbox.write("back", &text);
        let as_written = |(title, number): (&str, usize)| match (title, format) {
            ("", "slc") => format!("Level {number}"),
            _ => title.to_owned(),
        };
        let expected = Vec::from_iter(titles.into_iter().zip(1..).map(as_written));
        assert_eq!(
            column(&sandbox.solve("back", 0), "title"),
            expected,
            "{text}"
        );
        sandbox.run(
            "check back --deny warnings,ignored-rule --allow duplicate",
            0,
        );
        if format != "slc" {
            assert_eq!(titles_by_the_rules_of_sok(&text), titles);
        }
    }
}
