//! Tests of `export`: choosing levels from a run, and reading the output back.

use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use serde_json::{Value, json};

use crate::support::{Condition, RINK, ROOM, Sandbox, column, finish, json_lines};

/// Solves levels of both games into the folder `run`, and deletes the input. Returns the sandbox
/// and the run's records.
fn finished_run() -> (Sandbox, Vec<Value>) {
    let sandbox = Sandbox::new();
    sandbox.generate(
        "in/c.txt",
        "curling --count 2600 --seed 1 --width 3..9 --height 2..6",
    );
    sandbox.generate("in/o.txt", "push --count 40 --seed 1");
    sandbox.generate("in/p.xsb", "push --count 40 --seed 1 --boxes 2..3");
    sandbox.write(
        "in/q.sok",
        format!("{ROOM}Title: ### $\nAuthor: Someone\n\n# #\n-\n{ROOM}"),
    );
    sandbox.run("solve in --out run", 0);
    std::fs::remove_dir_all(sandbox.path("in")).unwrap();
    let records = sandbox.records("run");
    (sandbox, records)
}

#[test]
fn levels_are_chosen_ordered_and_cut() {
    let (sandbox, records) = finished_run();
    let exported =
        |options: &str| json_lines(&sandbox.run(&format!("export run {options}"), 0).out);
    let within = |value: &Value, low, high| {
        value
            .as_f64()
            .is_some_and(|value| (low..=high).contains(&value))
    };
    let filters: [(&str, Condition); 4] = [
        ("--status unsolvable --game push", &|record| {
            record["status"] == "unsolvable" && record["game"] == "push"
        }),
        ("--optimal 3..5", &|record| {
            within(&record["optimal"], 3.0, 5.0)
        }),
        ("--difficulty 10.5..", &|record| {
            within(&record["difficulty"], 10.5, 100.0)
        }),
        ("--unique", &|record| record["duplicate_of"].is_null()),
    ];
    for (options, keep) in filters {
        let expected: Vec<_> = records
            .iter()
            .filter(|record| keep(record))
            .cloned()
            .collect();
        assert!(
            !expected.is_empty() && column(&exported(options), "line") == column(&expected, "line"),
            "{options}"
        );
    }
    let mut sorted = records.clone();
    sorted.sort_by_key(|record| record["optimal"].as_u64().unwrap_or(u64::MAX));
    assert_eq!(
        column(&exported("--sort optimal"), "line"),
        column(&sorted, "line")
    );
    sorted.sort_by_key(|record| std::cmp::Reverse(record["optimal"].as_u64()));
    assert_eq!(
        column(&exported("--sort optimal --reverse"), "line"),
        column(&sorted, "line")
    );
    assert_eq!(
        column(&exported("--sort nodes --reverse --top 9"), "line"),
        column(&exported("--sort nodes --reverse")[..9], "line")
    );
    assert!(
        sandbox
            .run("export run --sort optimum", 2)
            .err
            .contains("fingerprint")
    );
}

#[test]
fn what_is_written_reads_back_as_the_same_levels() {
    let (sandbox, records) = finished_run();
    let push = records
        .iter()
        .position(|record| record["game"] == "push")
        .unwrap();
    for (options, again, expected) in [
        (
            "--format jsonl",
            " --field board --id-field title",
            &records[..],
        ),
        ("--format sok --game push", "", &records[push..]),
        ("--format contest --top 2640", "", &records[..2640]),
    ] {
        sandbox.write("back", sandbox.run(&format!("export run {options}"), 0).out);
        let back = sandbox.solve(&format!("back{again}"), 0);
        for field in ["fingerprint", "game", "status", "solution", "title"] {
            assert!(
                column(&back, field) == column(expected, field),
                "{options}: {field}"
            );
        }
    }
    let pack = sandbox
        .run(
            "export run --game push --status solved --format sok --solutions",
            0,
        )
        .out;
    sandbox.write("back", &pack);
    assert!(
        pack.contains("Author: Someone")
            && sandbox
                .solve("back --node-limit 0", 0)
                .iter()
                .all(|record| record["solution"].is_string())
    );
}

#[test]
fn an_authors_solution_comes_back_shorter() {
    let sandbox = Sandbox::new();
    sandbox.write_hard_level("draft.xsb");
    let pushes_after = |pack: &str, nodes: u32, exported: &str| {
        let record = sandbox
            .solve(&format!("{pack} --node-limit {nodes}"), 0)
            .remove(0);
        let export = sandbox.run("export out --format sok --solutions", 0);
        sandbox.write(exported, export.out);
        record["solution_pushes"].as_u64().unwrap()
    };
    // With the same limit, only a search that starts from the stored solution can get further.
    let own = pushes_after("draft.xsb", 60_000, "pack.sok");
    let improved = pushes_after("pack.sok", 60_000, "improved.sok");
    assert!(improved < own, "{improved} {own}");
    assert_eq!(pushes_after("improved.sok", 1, "again.sok"), improved);
}

#[test]
fn a_solution_that_is_added_after_a_run_gets_shortened_at_the_same_limit() {
    let sandbox = Sandbox::new();
    sandbox.write_hard_level("draft.xsb");
    let pushes = |command: &str| {
        let record = sandbox.solve(command, 0).remove(0);
        record["solution_pushes"].as_u64()
    };
    let own = pushes("draft.xsb --node-limit 70000").unwrap();
    let export = sandbox.run("export out --format sok --solutions", 0);
    sandbox.write("pack.sok", export.out);

    assert!(pushes("draft.xsb --node-limit 60000").is_none_or(|first| first > own));
    sandbox.run("solve pack.sok --node-limit 60000 --out out", 0);
    let resumed = json_lines(&sandbox.read("out/levels.jsonl")).remove(0);
    assert!(resumed["solution_pushes"].as_u64().unwrap() < own);
}

#[test]
fn a_solution_that_walks_more_than_the_authors_is_not_added() {
    let sandbox = Sandbox::new();
    let board = "##########\n#.$@  $ .#\n##########\n";
    let solutions = "\nSolution\nrrRRllllL\n\nSolution\nLrrrRR\n";
    sandbox.write("pack.sok", format!("{board}{solutions}"));
    let record = sandbox.solve("pack.sok", 0).remove(0);
    assert_eq!(record["solution"], "rrRRllllL");
    let export = sandbox.run("export out --format sok --solutions", 0).out;
    assert!(export.ends_with(&format!("{solutions}\n")), "{export}");
}

#[test]
fn a_level_that_does_not_fit_stops_the_export_before_it_starts() {
    let (sandbox, _) = finished_run();
    for (format, culprit) in [
        ("sok", "in/c.txt:1 "),
        ("contest", "in/p.xsb:"),
        ("contest --reverse", "in/p.xsb:"),
    ] {
        let ran = sandbox.run(&format!("export run --format {format}"), 2);
        assert!(
            ran.out.is_empty() && ran.err.contains(culprit),
            "{}",
            ran.err
        );
    }
    assert!(sandbox.run("export .", 2).err.contains("not a run folder"));
}

#[test]
fn each_file_with_boards_that_the_run_passed_over_is_named_once() {
    let sandbox = Sandbox::new();
    let letters = "WWWWWW\nWP B.W\nW    W\nWWWWWW\n";
    sandbox.write("in/README", "Levels for the game.\n");
    sandbox.write("in/cut.gz", b"\x1F\x8B\x08\0");
    sandbox.write("in/mixed.txt", [ROOM, letters, letters].join("\n"));
    sandbox.write("in/set.jsonl", json!({"board": ROOM}).to_string());
    sandbox.write("in/whole.xsb", ROOM);
    sandbox.solve("in", 1);
    for options in ["--format sok", "--sort optimal --top 1"] {
        let err = sandbox.run(&format!("export out {options}"), 0).err;
        assert_eq!(err.lines().count(), 3, "{err}");
        for file in ["in/cut.gz", "in/mixed.txt: line 5", "in/set.jsonl"] {
            assert!(err.contains(file), "{err}");
        }
    }
}

/// Solves a pack, and returns its export as SLC. Asserts that exporting that SLC again gives the
/// same text.
#[track_caller]
fn as_slc(pack: &str) -> String {
    let sandbox = Sandbox::new();
    let export = |pack: &str| {
        sandbox.write("pack", pack);
        sandbox.solve("pack", 0);
        sandbox.run("export out --format slc", 0).out
    };
    let slc = export(pack);
    assert_eq!(export(&slc), slc);
    slc
}

#[test]
fn slc_has_every_part_that_its_schema_requires() {
    let slc = as_slc(&format!("{ROOM}\n{ROOM}"));
    let start = "<SokobanLevels>\n  <Title></Title>\n  <Description></Description>\n  \
        <LevelCollection Copyright=\"\">\n    <Level Id=\"Level 1\" ";
    assert!(
        slc.contains(start) && slc.contains("Id=\"Level 2\""),
        "{slc}"
    );
}

#[test]
fn slc_keeps_each_copyright() {
    let rows = String::from_iter(ROOM.lines().map(|row| format!("<L>{row}</L>")));
    for description in ["D", "By Studio", "Author: Studio\nCopyright: 2020"] {
        let slc = as_slc(&format!(
            "<SokobanLevels><Title>\n  T\n</Title><Description>{description}</Description>\
             <LevelCollection Copyright='Studio'><Level Id='a' Copyright='Guest'>{rows}</Level>\
             <Level Id='b'>{rows}</Level></LevelCollection></SokobanLevels>"
        ));
        for part in [
            "<Title>T</Title>",
            &format!("<Description>{description}</Description>"),
            "<LevelCollection Copyright=\"Studio\">",
            "Id=\"a\" Width=\"6\" Height=\"3\" Copyright=\"Guest\">",
            "Id=\"b\" Width=\"6\" Height=\"3\" Copyright=\"Studio\">",
        ] {
            assert!(slc.contains(part), "{part} in\n{slc}");
        }
    }
}

#[test]
fn a_sok_level_s_own_copyright_is_its_attribute_in_slc() {
    for (notes, copyright) in [
        ("", "Pack"),
        ("Copyright: Lev2\n", "Lev2"),
        ("Author: Guest\nCopyright: Lev2\n\nSolution\nRR\n", "Lev2"),
        ("Comment:\nCopyright: quoted\nComment-End:\n", "Pack"),
        ("\nSolution\nRR\nCopyright: the solver\n", "Pack"),
        ("\nCollection: Next\nCopyright: its maker\n", "Pack"),
    ] {
        let slc = as_slc(&format!("Author: Pack\n\na\n{ROOM}\nb\n{ROOM}{notes}"));
        for (id, holder) in [("a", "Pack"), ("b", copyright)] {
            let tag = format!("Id=\"{id}\" Width=\"6\" Height=\"3\" Copyright=\"{holder}\"");
            assert!(slc.contains(&tag), "{tag} in\n{slc}");
        }
    }
}

#[test]
fn slc_keeps_authors_and_copyrights_apart_among_several_packs() {
    let sandbox = Sandbox::new();
    let pack = |notice: &str, notes: &str| format!("{notice}\n\n1\n{ROOM}Author: Guest\n{notes}");
    sandbox.write("in/a.sok", pack("Copyright: A", ""));
    sandbox.write("in/b.sok", pack("Copyright: B", "Copyright: Lev2\n"));
    sandbox.solve("in", 0);
    let slc = sandbox.run("export out --format slc", 0).out;
    for holder in ["Guest", "Lev2"] {
        assert!(slc.contains(&format!(" Copyright=\"{holder}\"")), "{slc}");
    }
    assert_eq!(as_slc(&slc), slc);

    sandbox.write("back.slc", slc);
    sandbox.solve("back.slc", 0);
    let sok = sandbox.run("export out --format sok", 0).out;
    assert_eq!(sok.matches("\nAuthor: Guest\n").count(), 2, "{sok}");
}

/// Runs `export` with `arguments`, and returns the records.
#[track_caller]
fn exported(sandbox: &Sandbox, arguments: &str) -> Vec<Value> {
    json_lines(&sandbox.run(&format!("export {arguments}"), 0).out)
}

#[test]
fn boards_read_back_from_any_alphabet() {
    let (sandbox, _) = finished_run();
    for (legend, game) in [
        ("xsb", "push"),
        ("ragen", "push"),
        ("reasoning-gym", "push --reverse"),
        ("gym-sokoban", "push"),
        (
            "wall=-1,floor=0,goal=1,box=2,player=3,box-on-goal=12,player-on-goal=13",
            "push",
        ),
        ("ice", "curling --top 300"),
    ] {
        let plain = exported(&sandbox, &format!("run --game {game}"));
        let spelled = sandbox.run(&format!("export run --game {game} --legend {legend}"), 0);
        assert_ne!(
            column(&json_lines(&spelled.out), "board"),
            column(&plain, "board")
        );
        sandbox.write("back.jsonl", spelled.out);
        let back = sandbox.solve(&format!("back.jsonl --field board --legend {legend}"), 0);
        assert_eq!(
            column(&back, "fingerprint"),
            column(&plain, "fingerprint"),
            "{legend}"
        );
    }
}

#[test]
fn a_board_that_an_alphabet_cannot_express_stops_the_export_before_it_starts() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "in.txt",
        format!("{ROOM}\n######\n#@$.*#\n######\n\n{RINK}"),
    );
    sandbox.solve("in.txt", 0);
    for (options, culprit, cause) in [
        ("leetcode", "in.txt:2 ", "box-on-goal"),
        ("leetcode --game push --reverse", "in.txt:2 ", "box-on-goal"),
        ("ragen --format parquet", "in.txt:3 ", "--game push"),
        ("ragen --format sok", "--legend", "jsonl"),
        ("ragen --certificates", "--legend", "--certificates"),
    ] {
        let ran = sandbox.run(&format!("export out --legend {options}"), 2);
        assert_eq!(ran.out, "");
        assert!(
            ran.err.contains(culprit) && ran.err.contains(cause),
            "{}",
            ran.err
        );
    }
    let first = exported(&sandbox, "out --legend leetcode --top 1");
    assert_eq!(column(&first, "board"), ["######\n#SB.T#\n######\n"]);
}

#[test]
fn parquet_has_the_records_of_json_lines_in_typed_columns() {
    let (sandbox, _) = finished_run();
    let as_json = |(name, field): (&String, &Field)| {
        let value = match field {
            Field::Str(text) if name == "rules" => serde_json::from_str(text).unwrap(),
            Field::Str(text) => json!(text),
            Field::Long(count) => json!(count),
            Field::Double(decimal) => json!(decimal),
            Field::Bool(flag) => json!(flag),
            Field::Null => Value::Null,
            other => panic!("{name} is {other:?}"),
        };
        (name.clone(), value)
    };
    for options in [
        "run",
        "run --game push --sort nodes --legend ragen",
        "run --top 0",
    ] {
        let mut export = sandbox.command(&format!("export {options} --format parquet"));
        export.stdout(std::fs::File::create(sandbox.path("all.parquet")).unwrap());
        finish(export, 0);
        let file = std::fs::File::open(sandbox.path("all.parquet")).unwrap();
        let reader = SerializedFileReader::new(file).unwrap();
        let rows = reader.get_row_iter(None).unwrap();
        let rows = rows.map(|row| Value::from_iter(row.unwrap().get_column_iter().map(as_json)));
        assert!(
            Vec::from_iter(rows) == exported(&sandbox, options),
            "{options}"
        );
    }
}

#[test]
fn a_room_is_the_walls_and_goals_of_a_level() {
    let sandbox = Sandbox::new();
    let same = [
        ROOM,
        "######\n#+ $ #\n######\n",
        "###\n#*#\n# #\n#@#\n# #\n###\n",
        "########\n#@$ .#*#\n########\n",
        "4 1\n4 2 0 3\n0 0\n",
    ];
    let others = [
        "######\n#@$. #\n######\n",
        "####\n#@$#\n# .#\n####\n",
        "#######\n#@$  .#\n#######\n",
    ];
    sandbox.write("in/a.txt", [&same[..], &others].concat().join("\n"));
    sandbox.write("in/b.txt", format!("#####\n#@$ #\n#####\n\n{RINK}"));
    sandbox.solve("in", 1);
    let rooms = column(&exported(&sandbox, "out"), "room");
    assert_eq!(rooms[..5], ["d11298ed5350b7b87a6e04c7f685371a"; 5]);
    assert_eq!(
        std::collections::HashSet::<&String>::from_iter(&rooms[4..8]).len(),
        4
    );
    assert_eq!(rooms[8..], ["", ""]);
    assert_eq!(exported(&sandbox, "out --split 6").len(), 5);
    assert_eq!(exported(&sandbox, "out --split 0..99").len(), 9);
}

#[test]
fn a_bucket_is_the_room_or_else_the_fingerprint_modulo_100() {
    let (sandbox, _) = finished_run();
    let all = exported(&sandbox, "run");
    let bucket = |record: &Value| {
        let key = record["room"].as_str().or(record["fingerprint"].as_str());
        u128::from_str_radix(key.unwrap(), 16).unwrap() % 100
    };
    for (split, buckets) in [("..89", 0..=89), ("90..99", 90..=99), ("7", 7..=7)] {
        let mut expected = all.clone();
        expected.retain(|record| buckets.contains(&bucket(record)));
        assert!(!expected.is_empty(), "{split}");
        assert!(
            exported(&sandbox, &format!("run --split {split}")) == expected,
            "{split}"
        );
    }
    assert!(
        sandbox
            .run("export run --split 90..100", 2)
            .err
            .contains("0 to 99")
    );
}

#[test]
fn the_levels_or_rooms_of_other_runs_are_left_out() {
    let sandbox = Sandbox::new();
    let [same_room, other_room] = ["######\n#@ $.#\n######\n", "#####\n#@$.#\n#####\n"];
    sandbox.write("all.txt", [ROOM, same_room, other_room, RINK].join("\n"));
    sandbox.write(
        "mirrored.txt",
        "######\n#. $@#\n######\n\nWWWWWW\nWP B.W\nW    W\nWWWWWW\n",
    );
    sandbox.write("rink.txt", RINK);
    for run in ["all", "mirrored", "rink"] {
        sandbox.run(&format!("solve {run}.txt --out {run}"), 0);
    }
    for (options, levels) in [
        ("--without mirrored", "234"),
        ("--without-rooms mirrored", "34"),
        ("--without mirrored --without rink --top 1", "2"),
        ("--without-rooms rink --reverse", "321"),
        ("--without all", ""),
    ] {
        let kept = exported(&sandbox, &format!("all {options}"));
        assert_eq!(column(&kept, "level").concat(), levels, "{options}");
    }
    let err = sandbox.run("export all --without mirrored", 0).err;
    assert!(err.contains("did not read all of mirrored.txt"), "{err}");
    assert_eq!(sandbox.run("export all --without rink.txt", 2).out, "");
}
