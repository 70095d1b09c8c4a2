//! Tests that declared and undeclared encodings are read rightly.

use std::io::{self, Read};
use std::ops::ControlFlow;

use encoding_rs::{Encoding, GBK, IBM866, KOI8_R, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

use super::{ROOM, puzzles, titles};
use crate::testing::read_with;
use crate::{Event, ReadMode, ReadOptions, read_stream};

const RUSSIAN: &str = "Старый склад на берегу реки";

/// Returns a pack with one level for each title.
fn pack(titles: &[&str], encoding: &'static Encoding) -> Vec<u8> {
    let level = |title| format!("; {title}\n{ROOM}\n");
    let text: String = titles.iter().map(level).collect();
    encoding.encode(&text).0.into_owned()
}

#[test]
fn an_undeclared_pack_is_read_in_one_encoding() {
    for (encoding, names) in [
        (WINDOWS_1251, ["Я", RUSSIAN, "№ 3"]),
        (KOI8_R, ["Я", RUSSIAN, "Угол"]),
        (IBM866, ["Я", RUSSIAN, "Угол"]),
        (GBK, ["箱子", "这是一个很简单的推箱子关卡", "第三关"]),
        (SHIFT_JIS, ["倉庫", "これはとても簡単な面です", "ソ"]),
    ] {
        assert_eq!(titles(pack(&names, encoding)), names);
    }
}

#[test]
fn a_short_western_title_stays_western() {
    let names = "Café,François,Domènech,Hanoï,Bonzaï,Größe,Été,À côté,Niño,¿Qué?,São João,Ærø,Århus,Città,\
        Così,Über,Où,Crème brûlée,Cœur,© 1999,90°,½,5 €,£5,“Quoted”,It’s,A – B,Wait…,«Salut»,Ça,Þór,±1,A × B,\
        Mañana,Smørrebrød,Hyvää päivää,Ação,É,à,§ 2,µ,·•·,Schlüssel,Öl,Maß";
    let is_misread = |name: &&str| titles(pack(&[name], WINDOWS_1252)) != [*name];
    assert_eq!(
        names.split(',').filter(is_misread).collect::<Vec<_>>(),
        [""; 0]
    );
}

#[test]
fn no_break_spaces_of_a_western_page_are_floor() {
    for board in [
        "######\n#@$ .#\n######\n",
        "  ####\n###  ####\n#     $ #\n# #  #$ #\n# . .#@ #\n#########\n",
        "########\n#  p b.#\n#    B #\n########\n",
    ] {
        let copied = board.replace(' ', "\u{A0}");
        assert_eq!(puzzles(WINDOWS_1252.encode(&copied).0), puzzles(board));
    }
}

#[test]
fn the_first_foreign_byte_may_come_late() {
    let mut names = vec!["Plain"; 20_000];
    names.push(RUSSIAN);
    assert_eq!(titles(pack(&names, WINDOWS_1251)), names);
}

#[test]
fn a_damaged_byte_in_utf8_affects_only_its_line() {
    let clean = pack(&[RUSSIAN], encoding_rs::UTF_8);
    let mut damaged = clean.clone();
    damaged[5] = 0xFF;
    let found = titles([&clean[..], &damaged, &clean].concat());
    assert_eq!(
        (found.len(), &found[0][..], &found[2][..]),
        (3, RUSSIAN, RUSSIAN)
    );
}

#[test]
fn a_line_longer_than_the_window_keeps_its_characters() {
    let title = format!("{RUSSIAN} ").repeat(20_000) + "1";
    for encoding in [encoding_rs::UTF_8, WINDOWS_1251] {
        assert!(titles(pack(&[&title], encoding)) == [title.as_str()]);
    }
}

/// A pipe that sends one byte at a time, and must not be read past its end.
struct OpenPipe<'a>(&'a [u8]);

impl Read for OpenPipe<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        assert!(!self.0.is_empty(), "it waits with an answer");
        self.0.read(&mut into[..1])
    }
}

#[test]
fn a_guess_never_makes_a_judge_wait() {
    let options = ReadOptions {
        game: Some(puzzlemill_core::game::Game::Push),
        mode: ReadMode::JudgeOfPipe,
        ..ReadOptions::default()
    };
    for encoding in [encoding_rs::UTF_8, WINDOWS_1251] {
        let sent = pack(&[RUSSIAN], encoding);
        let mut title = String::new();
        let _ = read_stream("-", OpenPipe(&sent), &options, &mut |event| {
            if let Event::Level { entry, .. } = event {
                title.clone_from(&entry.title);
            }
            ControlFlow::Break(())
        });
        assert_eq!(title, RUSSIAN);
    }
}

#[test]
fn utf16_needs_no_mark() {
    let text = format!("{RUSSIAN}\n{ROOM}");
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let file: Vec<u8> = text.encode_utf16().flat_map(bytes).collect();
        assert_eq!(titles(file), [RUSSIAN]);
    }
}

#[test]
fn an_xml_declaration_wins_over_the_guess() {
    let rows = "<L>#####</L><L>#@$.#</L><L>#####</L>";
    for (label, title) in [
        ("windows-1251", "Cafй"),
        ("UTF-16", "Café"),
        ("utf-8", "Café"),
    ] {
        let text = format!(
            "<?xml version=\"1.0\" encoding=\"{label}\"?>\n\
             <SokobanLevels><Level Id=\"Café\">{rows}</Level></SokobanLevels>"
        );
        assert_eq!(titles(WINDOWS_1252.encode(&text).0), [title]);
    }
}

#[test]
fn a_named_encoding_is_used_unless_the_file_has_a_mark() {
    let options = ReadOptions {
        encoding: Some(encoding_rs::WINDOWS_1251),
        ..ReadOptions::default()
    };
    for title in [
        &b"; \xD1\xEA\xEB\xE0\xE4\n"[..],
        "\u{FEFF}; Склад\n".as_bytes(),
    ] {
        assert_eq!(
            read_with([title, ROOM.as_bytes()].concat(), &options).0[0].title,
            "Склад"
        );
    }
}

#[test]
fn a_character_that_two_reads_share_stays_whole() {
    let names = ["倉庫", "これはとても簡単な面です", "ソ"].repeat(1000);
    for encoding in [encoding_rs::UTF_8, SHIFT_JIS] {
        let text = pack(&["Plain"; 400], encoding).into_iter();
        let text = Vec::from_iter(text.chain(pack(&names, encoding)));
        let mut found = Vec::new();
        let bytes = OpenPipe(&text).take(text.len() as u64);
        let _ = read_stream("-", bytes, &ReadOptions::default(), &mut |event| {
            if let Event::Level { entry, .. } = event {
                found.push(entry.title.clone());
            }
            ControlFlow::Continue(())
        });
        assert!(found[400..] == names, "{encoding:?}");
    }
}
