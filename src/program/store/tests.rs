//! Tests of the journal's records and the listing's levels.

use puzzlemill_core::game::{Outcome, Revisions, Rules, SOLVER_REVISION};
use puzzlemill_core::model::{Reason, Status};
use puzzlemill_core::search::Limits;
use puzzlemill_core::testing::{puzzle, solve};
use puzzlemill_formats::{ReadOptions, read_board};

use super::codec::{Decoder, Encode};
use super::frames::{FrameBuffer, header};
use super::index::JournalIndex;
use super::record::IS_CUMULATIVE;
use super::{Cutoff, JournalReader, ListedLevel, SavedResult};

const ROOM: &str = "######\n#@$ .#\n######\n";

/// Encodes and decodes a result, as a program would that has `withdrawn` these solver revisions.
fn reread(saved: &SavedResult, withdrawn: &[u32]) -> SavedResult {
    let mut bytes = Vec::new();
    saved.encode(7, 0, &mut bytes);
    SavedResult::decode(Decoder(&bytes).sized().unwrap(), withdrawn).unwrap()
}

#[test]
fn a_withdrawn_revision_keeps_only_its_solutions() {
    for (board, status) in [
        (ROOM, Status::Feasible),
        ("#####\n#$@.#\n#####\n", Status::Unknown),
    ] {
        let mut saved = SavedResult::new(solve(&puzzle(board), &Rules::default()), None);
        saved.outcome.revisions = Revisions {
            oldest: 3,
            newest: 5,
        };
        let trusted = reread(&saved, &[2, 6]);
        assert_eq!(trusted.outcome.status, saved.outcome.status);
        assert!(!trusted.could_get_further(Limits::default(), 0));
        for unsound in 3..=5 {
            let left = reread(&saved, &[unsound]);
            assert_eq!((left.outcome.status, left.outcome.lower_bound), (status, 0));
            assert_eq!(left.outcome.solution, saved.outcome.solution);
            assert!(left.could_get_further(Limits::default(), 0));
        }
    }
}

/// Returns the result of a journal that holds these outcomes under one key, from old to new.
fn result_of(outcomes: &[&Outcome], is_cumulative: bool) -> Outcome {
    /// A record's status byte follows its length and its key.
    const STATUS: usize = 4 + 16;
    let mut frame = FrameBuffer::new();
    for &outcome in outcomes {
        let start = frame.0.len();
        SavedResult::new(outcome.clone(), None).encode(7, 0, &mut frame.0);
        if !is_cumulative {
            frame.0[start + STATUS] &= !IS_CUMULATIVE;
        }
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, [&header(), frame.seal()].concat()).unwrap();
    let reader = &mut JournalReader::open(file.path()).unwrap();
    let index = JournalIndex::build(file.path()).unwrap();
    let filter = super::record::RecordFilter {
        key: 7,
        fingerprint: None,
    };
    let found = index
        .find(filter, &Rules::default(), reader)
        .unwrap()
        .unwrap();
    found.read(reader).unwrap().outcome
}

#[test]
fn the_records_of_older_formats_are_joined_and_a_newer_one_stands_alone() {
    let rules = &Rules::default();
    let level = puzzle("########\n#@$   .#\n########\n");
    let with_a_solution = level.untried(rules, solve(&level, rules).solution);
    let bounded = |lower_bound| Outcome {
        lower_bound,
        ..level.untried(rules, None)
    };
    let facts = |outcome: Outcome| (outcome.status, outcome.reason, outcome.lower_bound);
    for (lower_bound, expected) in [
        (2, (Status::Feasible, Some(Reason::NotTried), 2)),
        (4, (Status::Solved, None, 4)),
        (5, (Status::Feasible, Some(Reason::InternalError), 0)),
    ] {
        let bounded = bounded(lower_bound);
        let mut records = vec![&with_a_solution; 40];
        records[20] = &bounded;
        assert_eq!(facts(result_of(&records, false)), expected);
        assert_eq!(facts(result_of(&records[..21], false)), expected);
        assert_eq!(result_of(&records[..21], true), bounded);
    }
}

#[test]
fn of_two_proofs_the_one_with_the_newer_score_stands() {
    let new = SavedResult::new(solve(&puzzle(ROOM), &Rules::default()), None);
    let old = SavedResult {
        difficulty_version: 1,
        ..new.clone()
    };
    assert_eq!(old.clone().combined(new.clone(), &Rules::default()), new);
    assert_eq!(new.clone().combined(old, &Rules::default()), new);
}

#[test]
fn an_open_level_is_tried_again_under_a_larger_limit_or_by_a_newer_solver() {
    let is_tried = |revision, nodes| {
        let cutoff = Cutoff {
            reason: Reason::NodeLimit,
            allowance: 100,
            scant_memory: Some(1 << 20),
            revision,
            tries: 3,
        };
        let saved = SavedResult::new(puzzle(ROOM).untried(&Rules::default(), None), Some(cutoff));
        assert_eq!(reread(&saved, &[]), saved);
        saved.could_get_further(Limits { time: None, nodes }, 0)
    };
    let limits = [Some(99), Some(100), Some(101), None];
    assert_eq!(
        limits.map(|nodes| is_tried(SOLVER_REVISION, nodes)),
        [false, false, true, true]
    );
    assert_eq!(
        limits.map(|nodes| is_tried(SOLVER_REVISION - 1, nodes)),
        [false, true, true, true]
    );
}

#[test]
fn a_listed_level_may_have_attachments_of_unknown_kinds() {
    let mut plain = Vec::new();
    ListedLevel::encode(
        &read_board(ROOM, &ReadOptions::default()),
        None,
        None,
        &mut plain,
    );
    let mut extended = plain.clone();
    extended.number(99);
    extended.bytes(b"from a later release");
    let facts = |bytes| {
        let level = ListedLevel::decode("file", bytes).unwrap();
        (
            level.title,
            level.puzzle(),
            level.key(&Rules::default()),
            level.board_hash(),
        )
    };
    assert_eq!(facts(&extended), facts(&plain));
}

#[test]
fn a_record_of_format_1_gets_the_fields_that_it_lacks() {
    let mut outcome = puzzle(ROOM).untried(&Rules::default(), None);
    outcome.reason = Some(Reason::NodeLimit);
    outcome.lower_bound = 2;
    outcome.nodes = 100;
    outcome.revisions = Revisions::only(1);

    let mut record = 7u128.to_le_bytes().to_vec();
    record.push(Status::Unknown as u8);
    record.optional(Some(Reason::NodeLimit as u32));
    record.extend(outcome.fingerprint.0);
    // These are the bound, the nodes, the time and the absent score, and then the cutoff.
    record.extend([2, 100, 0, 0]);
    record.extend([1, 40, 100, 55]);

    let cutoff = Cutoff {
        reason: Reason::NodeLimit,
        allowance: 100,
        scant_memory: None,
        revision: 1,
        tries: 0,
    };
    let expected = SavedResult {
        difficulty_version: 1,
        ..SavedResult::new(outcome, Some(cutoff))
    };
    assert_eq!(SavedResult::decode(&record, &[]), Some(expected));
}

#[test]
fn an_internal_error_is_tried_again_whatever_limit_it_had_met() {
    let cutoff = Cutoff {
        reason: Reason::NodeLimit,
        allowance: 100,
        scant_memory: None,
        revision: SOLVER_REVISION,
        tries: 1,
    };
    let mut saved = SavedResult::new(puzzle(ROOM).untried(&Rules::default(), None), Some(cutoff));
    let limits = Limits {
        time: None,
        nodes: Some(100),
    };
    assert!(!saved.could_get_further(limits, 0));
    saved.outcome.reason = Some(Reason::InternalError);
    assert!(saved.could_get_further(limits, 0));
}

#[test]
fn a_whole_proof_stands_against_one_whose_search_was_stopped() {
    let rules = &Rules::default();
    let whole = SavedResult::new(solve(&puzzle(ROOM), rules), None);
    let stopped = SavedResult::stopped(whole.outcome.clone(), None);
    assert_eq!(stopped.clone().combined(whole.clone(), rules), whole);
    assert_eq!(whole.clone().combined(stopped, rules), whole);
}
