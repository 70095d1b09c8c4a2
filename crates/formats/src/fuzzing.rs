//! The entry point of the fuzz target in `.fuzz/`.

use std::ops::ControlFlow;

use puzzlemill_core::game::{Game, Rules};

use super::{Event, ReadMode, ReadOptions, read_stream};

/// Reads the bytes under several sets of options, replays the solutions and formats the faults, so
/// that any panic in those shows.
pub fn read_in_every_way(bytes: &[u8]) {
    let judge = |mode| ReadOptions {
        game: Some(Game::Push),
        mode,
        ..ReadOptions::default()
    };
    let with = |field: Option<&str>, legend: Option<&str>| ReadOptions {
        field: field.map(str::to_owned),
        id_field: field.map(|_| "id".to_owned()),
        solution_field: field.map(|_| "answer".to_owned()),
        actions: legend.and_then(|_| "_udlr".parse().ok()),
        legend: legend.and_then(|legend| legend.parse().ok()),
        ..ReadOptions::default()
    };
    for options in [
        judge(ReadMode::JudgeOfFile),
        judge(ReadMode::JudgeOfPipe),
        with(None, None),
        with(Some("board"), None),
        with(Some("*.a.board"), Some("ragen")),
        with(Some("board"), Some("xsb")),
        with(Some("."), Some("gym-sokoban")),
        with(None, Some("ice")),
    ] {
        let _ = read_stream("-", bytes, &options, &mut |event| {
            if let Event::Level { entry, .. } = event {
                match &entry.fault {
                    Some(fault) => drop(entry.describe(fault)),
                    None => drop(entry.known(&Rules::default())),
                }
            }
            ControlFlow::Continue(())
        });
    }
}
