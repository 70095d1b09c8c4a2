//! Reads a contest's answer file, which has one integer for each board, bare or as in `Case 7: 4`.

use std::cmp::Ordering;
use std::fs::File;
use std::io;
use std::path::Path;

use super::encoding::{decode, decoded};
use super::entry::Expected;
use super::file::{LFS_POINTER, is_lfs_pointer};
use super::lines::Lines;
use super::{ReadOptions, name_of};

/// The number of words other than a count or -1 after which the file is taken not to be an answer
/// file, and reading stops.
const MAX_STRAY_WORDS: usize = 1000;

/// The reason why an answer file does not fit its boards.
#[derive(Debug)]
pub struct AnswerProblem {
    /// The name of the answer file.
    pub file: String,
    /// The line at fault, or `None` if the problem is with the file as a whole.
    pub line: Option<u64>,
    pub message: String,
}

/// The expected optimum of each board, as read from a contest's answer file. The values are handed
/// out in the order of the boards.
pub struct Answers {
    /// The file's name, for messages.
    pub name: String,
    /// One item for each word of the file, which is `None` if the word is not a count or -1.
    expected: Vec<Option<Expected>>,
    /// The number of boards that have asked for their answer.
    asked: usize,
    /// The number of words that were not a count or -1.
    stray_words: usize,
    /// An error that was met while reading the file.
    problem: Option<AnswerProblem>,
}

impl Answers {
    /// Reads the answer file at `path`. Fails if it cannot be read, or is a Git LFS pointer.
    pub fn open(path: &Path, options: &ReadOptions) -> io::Result<Self> {
        let mut lines = decoded(Lines::new(File::open(path)?), options.encoding);
        if is_lfs_pointer(lines.head()) {
            return Err(io::Error::other(LFS_POINTER));
        } else if let Some(error) = lines.error.take() {
            return Err(error);
        }
        Ok(Self::read(name_of(path), lines))
    }

    /// Reads the answers from `lines`. An error is kept for [`problem`](Self::problem).
    pub(super) fn read(name: String, mut lines: Lines) -> Self {
        let mut answers = Self {
            name,
            expected: Vec::new(),
            asked: 0,
            stray_words: 0,
            problem: None,
        };
        if is_lfs_pointer(lines.head()) {
            answers.problem = Some(answers.problem_at(None, LFS_POINTER.to_owned()));
            return answers;
        }
        while answers.stray_words < MAX_STRAY_WORDS {
            let line = lines.number(0);
            let Some(text) = lines.get(0).map(decode) else {
                break;
            };
            let is_label =
                |(label, _): &(&str, &str)| label.trim().starts_with(char::is_alphabetic);
            let text = text
                .split_once(':')
                .filter(is_label)
                .map_or(&text[..], |(_, rest)| rest);
            let words = text.split([' ', '\t', ',', ';']);
            words
                .filter(|word| !word.is_empty())
                .for_each(|word| answers.add(word, line));
            lines.advance(1);
        }
        if let Some(error) = lines.error {
            answers.problem = Some(answers.problem_at(None, error.to_string()));
        }
        answers
    }

    /// Adds one word of the file, found on `line`, as the next answer: a count, or -1 for no
    /// solution. Any other word is added as a malformed answer, and the first such word is kept as
    /// the problem.
    fn add(&mut self, word: &str, line: u64) {
        let optimum = if word == "-1" {
            Ok(None)
        } else {
            word.parse().map(Some)
        };
        if optimum.is_err() {
            self.stray_words += 1;
            if self.problem.is_none() {
                let word: String = word.chars().take(20).collect();
                let message = format!("expected a count or -1, found {word:?}");
                self.problem = Some(self.problem_at(Some(line), message));
            }
        }
        self.expected
            .push(optimum.ok().map(|optimum| Expected { optimum, line }));
    }

    /// Returns the answer for the next board, or `None` if that answer is missing or malformed.
    pub fn next_expected(&mut self) -> Option<Expected> {
        self.asked += 1;
        self.expected.get(self.asked - 1).copied().flatten()
    }

    /// Returns what is wrong with the file, such as too few answers. Returns `None` if nothing is
    /// wrong, or if [`next_expected`](Self::next_expected) was never called. Call this only after
    /// `next_expected` has been called for every board.
    pub fn problem(self) -> Option<AnswerProblem> {
        let miscount = self.miscount();
        self.problem.or(miscount).filter(|_| self.asked > 0)
    }

    /// Returns a problem if the number of answers differs from the number of boards that asked for
    /// one, and `None` otherwise. If there are too many answers, the problem names the line of the
    /// first extra one.
    fn miscount(&self) -> Option<AnswerProblem> {
        let answers = self.expected.len();
        let boards = self.asked;
        let amount = match answers.cmp(&boards) {
            Ordering::Less => "few",
            Ordering::Equal => return None,
            Ordering::Greater => "many",
        };
        let noun = if boards == 1 { "board" } else { "boards" };
        let message = format!("too {amount} answers: {answers} for {boards} {noun}");
        let spare = self.expected.get(boards).copied().flatten();
        Some(self.problem_at(spare.map(|spare| spare.line), message))
    }

    fn problem_at(&self, line: Option<u64>, message: String) -> AnswerProblem {
        AnswerProblem {
            file: self.name.clone(),
            line,
            message,
        }
    }
}
