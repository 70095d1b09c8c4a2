//! Gives each checked level its answer, from the file of `--answers` or the routes beside a maze.

use std::path::Path;

use puzzlemill_formats::{
    Answer, AnswerProblem, Answers, Companion, Entry, Notation, ReadOptions, RouteAnswer, name_of,
};

/// A level to check. Its entry holds the optimum that an answer file expects.
pub(super) struct CheckedLevel {
    pub entry: Entry,
    /// The answer behind that optimum, if the file has routes.
    pub route: Option<RouteAnswer>,
}

/// The answer files that are in use, apart from the counts that the reader finds beside digit
/// grids.
pub(super) struct AnswerFiles<'a> {
    options: &'a ReadOptions,
    /// The answers of all levels in order.
    shared: Option<Answers>,
    /// The routes beside the current file of mazes.
    beside: Option<Result<Answers, AnswerProblem>>,
}

impl<'a> AnswerFiles<'a> {
    pub fn new(shared: Option<Answers>, options: &'a ReadOptions) -> Self {
        Self {
            options,
            shared,
            beside: None,
        }
    }

    /// Returns the next level of `file` with its answer.
    pub fn answered(&mut self, file: &str, entry: &Entry) -> CheckedLevel {
        if self.shared.is_none() && entry.number == 1 && entry.notation == Notation::Maze {
            self.beside = routes_beside(Path::new(file), self.options);
        }
        let mut level = CheckedLevel {
            entry: entry.clone(),
            route: None,
        };
        let beside = self.beside.iter_mut().flatten();
        if let Some(answers) = self.shared.iter_mut().chain(beside).next() {
            let answer = answers.next_answer();
            level.entry.expected = answer.as_ref().map(Answer::expected);
            if let Some(Answer::Route(route)) = answer {
                level.route = Some(route);
            }
        }
        level
    }

    /// Ends a file of levels, and returns what is wrong with the routes beside it.
    pub fn end_file(&mut self) -> Option<AnswerProblem> {
        self.beside.take()?.map_or_else(Some, Answers::problem)
    }

    /// Returns the answers of all levels, once every level has had its own.
    pub fn into_shared(self) -> Option<Answers> {
        self.shared
    }
}

/// Reads the answer file beside a file of mazes. Returns `None` if there is none with routes.
fn routes_beside(mazes: &Path, options: &ReadOptions) -> Option<Result<Answers, AnswerProblem>> {
    let mut paths = Companion::Answers.paths_beside(mazes);
    let path = paths.find(|path| path.is_file())?;
    match Answers::open(&path, options) {
        Ok(answers) => answers.has_routes().then_some(Ok(answers)),
        Err(error) => Some(Err(AnswerProblem {
            file: name_of(&path),
            line: None,
            message: error.to_string(),
        })),
    }
}
