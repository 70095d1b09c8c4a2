//! The inquiry behind a label: the distance of a position, and of the four that its moves lead to.

use super::{Distance, Fact, Label, Questions, RoomKnowledge, Subject};
use crate::curling::CurlingRules;
use crate::game::{Play, Rules};
use crate::search::Aim;

/// Returns the distances of `subject` and of the positions after its four moves, from what `room`
/// knows. An error holds the questions that must be answered first.
#[inline]
pub(super) fn label(subject: Subject, room: &RoomKnowledge) -> Result<Label, Questions> {
    match room.label_from_table(subject) {
        Some(label) => Ok(label),
        None => label_from_facts(subject, room),
    }
}

/// Returns the distances of `subject` and of the positions after its four moves, by looking each
/// position up in `room`. An error holds the questions that must be answered first.
fn label_from_facts(subject: Subject, room: &RoomKnowledge) -> Result<Label, Questions> {
    // The position is asked for first. If it is dead, no move needs a search.
    let here = room.recall(subject, Aim::Optimum).map_err(|it| vec![it])?;
    // The board after a throw is judged as a level of its own, with the whole limit of throws.
    let without_limit = &Rules {
        curling: CurlingRules {
            max_throws: None,
            ..subject.rules.curling
        },
        ..*subject.rules
    };
    let mut questions = Vec::new();
    let after = Label::MOVES.map(|direction| {
        let mut play = Play::new(subject.puzzle, without_limit);
        match play.go(direction) {
            Err(refusal) if refusal.is_blocked => return Distance::Blocked,
            Err(_) => return Distance::Dead,
            Ok(_) if play.is_won() => return Distance::Exactly(0),
            Ok(_) if here == Fact::Dead && !subject.has_a_limit_of_moves() => {
                return Distance::Dead;
            }
            Ok(_) => {}
        }
        let (puzzle, _) = &play.remainder();
        let recalled = room.recall(Subject { puzzle, ..subject }, Aim::Optimum);
        recalled.map(Fact::distance).unwrap_or_else(|question| {
            questions.push(question);
            Distance::Unknown
        })
    });
    if !questions.is_empty() {
        return Err(questions);
    }
    Ok(Label {
        distance: here.distance(),
        after,
    })
}
