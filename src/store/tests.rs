use super::codec::{Decoder, Encode};
use super::index::rank;
use super::saved::Head;
use super::{Cutoff, Listed, Saved};
use crate::game::{Revisions, Rules, SOLVER_REVISION};
use crate::model::{Reason, Status};
use crate::search::Limits;
use crate::testing::{puzzle, read, solve};

const ROOM: &str = "######\n#@$ .#\n######\n";

fn reread(saved: &Saved, withdrawn: &[u32]) -> Saved {
    let mut bytes = Vec::new();
    saved.encode(7, 0, &mut bytes);
    Saved::decode(Decoder(&bytes).sized().unwrap(), withdrawn).unwrap()
}

#[test]
fn a_withdrawn_revision_keeps_only_its_solutions() {
    for (board, status) in [
        (ROOM, Status::Feasible),
        ("#####\n#$@.#\n#####\n", Status::Unknown),
    ] {
        let mut saved = Saved::new(solve(&puzzle(board), &Rules::default()), None);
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

#[test]
fn a_later_result_replaces_a_withdrawn_verdict() {
    let rank_of = |status, revision| {
        let mut saved = Saved::new(solve(&puzzle(ROOM), &Rules::default()), None);
        saved.outcome.status = status;
        saved.outcome.revisions = Revisions::only(revision);
        let mut bytes = Vec::new();
        saved.encode(7, 0, &mut bytes);
        let record = Decoder(&bytes).sized().unwrap();
        rank(&Head::decode(&mut Decoder(record)).unwrap(), &[3])
    };
    assert!(rank_of(Status::Solved, 2) > rank_of(Status::Feasible, 4));
    assert_eq!(rank_of(Status::Solved, 3), rank_of(Status::Feasible, 4));
    assert_eq!(rank_of(Status::Unsolvable, 3), rank_of(Status::Unknown, 4));
}

#[test]
fn of_two_proofs_the_one_with_the_newer_score_stands() {
    let new = Saved::new(solve(&puzzle(ROOM), &Rules::default()), None);
    let old = Saved {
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
        let saved = Saved::new(puzzle(ROOM).untried(&Rules::default(), None), Some(cutoff));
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
    Listed::encode(&read(format!("; Lane\n{ROOM}"))[0], None, &mut plain);
    let mut extended = plain.clone();
    extended.number(99);
    extended.bytes(b"from a later release");
    let facts = |bytes| {
        let level = Listed::decode("file", bytes).unwrap();
        (
            level.title,
            level.puzzle(),
            level.key(&Rules::default()),
            level.board_hash(),
        )
    };
    assert_eq!(facts(&extended), facts(&plain));
}
