//! Tests of the public interface.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use crate::{AnswerResult, Blocked, Blocks, Edge, Level, Options, Outcome, Reader, Reason, Solver};

fn read(path: &str) -> Vec<Level> {
    Reader::new().read_file(path).unwrap()
}

#[test]
fn a_level_s_board_reads_back_as_the_same_puzzle() {
    let files = ["rules/curling.txt", "rules/push.txt", "packs/workshop.slc"];
    let mut levels = files.map(|file| read(&format!("corpus/{file}"))).concat();
    let bare = Reader::new().legend("gym-sokoban".parse().unwrap());
    levels.push(bare.read_board("[[6, 4, 1], [1, 3, 1]]"));
    for level in levels {
        let again = Reader::new().read_board(&level.board().unwrap());
        assert_eq!(again.fingerprint().unwrap(), level.fingerprint().unwrap());
    }
}

#[test]
fn streamed_levels_come_before_the_error_and_warnings_are_kept() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(
        &file,
        r#"[{"b": "5#|#@$.#|5#"}, {"b": "6#|#@$ .#|6#"}, {"b"#,
    )
    .unwrap();
    let streamed = Reader::new().field("b").levels(&file);
    let numbers = streamed.map(|level| level.map(|level| level.number()).ok());
    assert_eq!(Vec::from_iter(numbers), [Some(1), Some(2), None]);
    let error = Reader::new().field("b").read_file(&file).unwrap_err();
    assert_eq!(error.into_levels().len(), 2);

    std::fs::write(&file, "#####\n#@$.#\n#####\n\nWWWWW\nWmbgW\nW___W\nWWWWW\n").unwrap();
    let mut streamed = Reader::new().levels(&file);
    assert_eq!(streamed.by_ref().count(), 1);
    assert!(streamed.take_warnings()[0].to_string().contains("legend"));
}

#[test]
fn many_levels_get_what_each_would_alone() {
    let mut levels = read("corpus/generated/push-many-boxes.xsb");
    levels.truncate(40);
    levels.insert(7, Reader::new().read_board("no board"));
    let options = Options::new().time_limit(None);
    let solver = Solver::new(&options).threads(NonZeroUsize::new(3).unwrap());

    let solution = |outcome: Outcome| outcome.solution().cloned();
    let together = solver.solve_many(&levels).into_iter();
    let alone = levels.iter().map(|level| level.solve(&options));
    let alone = alone.map(|outcome| outcome.map(solution));
    assert!(together.map(|outcome| outcome.map(solution)).eq(alone));

    let together = solver.score_many(levels.iter().map(|level| (level, "ldru")));
    let alone = levels.iter().map(|level| level.score("ldru", &options));
    assert!(together.into_iter().eq(alone));
}

#[test]
fn a_search_in_progress_can_be_called_off_and_gives_no_verdict() {
    let levels = vec![read("tests/fixtures/hard.xsb").remove(0); 5];
    let asked = AtomicU32::new(0);
    let solver = Solver::new(&Options::new().time_limit(None))
        .cancel_when(|| asked.fetch_add(1, Ordering::Relaxed) > 5);
    let mut outcomes = solver.solve_many(&levels);
    asked.store(0, Ordering::Relaxed);
    outcomes.push(solver.solve(&levels[0]));
    for outcome in outcomes {
        let outcome = outcome.unwrap();
        assert_eq!(outcome.reason(), Some(Reason::NotTried));
        assert_eq!(outcome.optimal(), None);
    }
}

#[test]
fn named_actions_skip_blocked_ones_unless_that_is_chosen() {
    let level = Reader::new().read_board("5#|#@$.#|5#");
    let result = |options: Options| level.score("1 8 4", &options).result();
    let [named, letters] = ["gym-sokoban", "_udlrudlr"].map(|text| text.parse().unwrap());
    let failing = Options::new().blocked(Blocked::Fail);
    assert_eq!(result(Options::new().actions(named)), AnswerResult::Optimal);
    assert_eq!(
        result(Options::new().actions(letters)),
        AnswerResult::Illegal
    );
    assert_eq!(result(failing.actions(named)), AnswerResult::Illegal);
}

#[test]
fn an_ice_map_has_its_rules_unless_they_are_chosen() {
    let reader = Reader::new().legend("ice".parse().unwrap());
    let map = reader.read_text("S.0.\n....\n.0.F\n").unwrap().remove(0);
    let optimum = |options: Options| map.solve(&options).unwrap().optimal();
    assert_eq!(optimum(Options::new()), Some(4));
    assert_eq!(optimum(Options::new().blocks(Blocks::Break)), Some(3));
    assert_eq!(optimum(Options::new().edge(Edge::Open)), None);
    assert_eq!(optimum(Options::new().max_throws(Some(3))), None);
    assert!(map.replay("RDRD", &Options::new()).is_ok());

    let grid = Reader::new().read_board(&map.board().unwrap());
    let answers = [&map, &grid, &map].map(|level| (level, "RDRD"));
    let scores = Solver::new(&Options::new()).score_many(answers);
    let results = Vec::from_iter(scores.iter().map(|score| score.result().code()));
    assert_eq!(results, ["optimal", "illegal", "optimal"]);
}

#[test]
fn a_node_limit_alone_lifts_the_time_limit() {
    let time = |options: Options| options.limits().time;
    let second = Some(Duration::from_secs(1));
    assert_eq!(time(Options::new()), Some(Duration::from_secs(10)));
    assert_eq!(time(Options::new().node_limit(None)), time(Options::new()));
    assert_eq!(time(Options::new().node_limit(Some(5))), None);
    let both = Options::new().time_limit(second).node_limit(Some(5));
    assert_eq!(time(both), second);
}

#[cfg(feature = "cli")]
#[test]
fn a_snapshot_keeps_its_level_and_a_damaged_one_is_refused() {
    use crate::binding::{from_snapshot, to_snapshot};

    for board in ["5#|#@$.#|5#", "3 1\n2 0 3", "## ##|#@$.#|5#", "no board"] {
        let level = Reader::new().read_board(board);
        let again = from_snapshot("text", &to_snapshot(&level)).unwrap();
        assert_eq!(again.entry.puzzle, level.entry.puzzle);
        assert_eq!(again.validate(), level.validate());
    }
    let sound = to_snapshot(&Reader::new().read_board("5#|#@$.#|5#"));
    let sound = String::from_utf8(sound).unwrap();
    for (part, damaged) in [("}", ""), ("\"width\":5", "\"width\":6"), ("824", "024")] {
        assert!(from_snapshot("text", sound.replace(part, damaged).as_bytes()).is_none());
    }
}

#[cfg(feature = "cli")]
#[test]
fn a_snapshot_keeps_the_best_stored_solution_of_each_objective() {
    use crate::Objective;
    use crate::binding::{from_snapshot, to_snapshot};

    let board = "#######\n#     #\n#@$.  #\n#     #\n#######\n";
    let [fewer_pushes, fewer_moves] = ["ududududR", "RRurrdL"];
    let text = format!("{board}Solution: {fewer_pushes}\nSolution: L\nSolution: {fewer_moves}\n");
    let level = Reader::new().read_text(text).unwrap().remove(0);
    let again = from_snapshot("text", &to_snapshot(&level)).unwrap();
    for (objective, best) in [
        (Objective::Pushes, fewer_pushes),
        (Objective::Moves, fewer_moves),
    ] {
        let options = Options::new().objective(objective).node_limit(Some(0));
        let outcome = again.solve(&options).unwrap();
        assert_eq!(outcome.solution().unwrap().as_str(), best);
    }
}
