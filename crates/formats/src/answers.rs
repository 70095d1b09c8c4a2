//! Reads a contest's answer file, which has one integer for each board, bare or as in `Case 7: 4`.

use std::fs::File;
use std::io;
use std::path::Path;

use super::encoding::{decode, decoded};
use super::entry::Expected;
use super::file::{LFS_POINTER, is_lfs_pointer};
use super::lines::Lines;
use super::{ReadOptions, name_of};

/// After this many words that are not answers, the file is taken to be something else, and reading
/// stops.
const MAX_STRAY_WORDS: usize = 1000;

/// The expected results from a contest's answer file, handed out in the order of the boards.
pub struct Answers {
    /// The file's name, for messages.
    pub name: String,
    /// One item for each word of the file, which is `None` if the word is not a count or -1.
    expected: Vec<Option<Expected>>,
    /// The number of boards that have asked for their answer.
    asked: usize,
    /// The number of words that were not a count or -1.
    stray_words: usize,
    /// The message for an error that was met while reading the file.
    problem: Option<String>,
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
            answers.problem = Some(format!("{} is {LFS_POINTER}", answers.name));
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
            answers.problem = Some(format!("{}: {error}", answers.name));
        }
        answers
    }

    /// Adds one word of the file as the next answer.
    fn add(&mut self, word: &str, line: u64) {
        let optimum = if word == "-1" {
            Ok(None)
        } else {
            word.parse().map(Some)
        };
        if optimum.is_err() {
            self.stray_words += 1;
            let word: String = word.chars().take(20).collect();
            let problem = || {
                format!(
                    "{}, line {line}: expected a count or -1, found {word:?}",
                    self.name
                )
            };
            self.problem.get_or_insert_with(problem);
        }
        self.expected
            .push(optimum.ok().map(|optimum| Expected { optimum, line }));
    }

    /// Returns the answer for the next board, or `None` if that answer is missing or malformed.
    pub fn next_expected(&mut self) -> Option<Expected> {
        self.asked += 1;
        self.expected.get(self.asked - 1).copied().flatten()
    }

    /// Returns what is wrong with the file, such as too few answers, or `None` if it fits or no
    /// board asked. Call this after every board has asked for its answer.
    pub fn problem(self) -> Option<String> {
        let answers = self.expected.len();
        let boards = self.asked;
        let amount = if answers < boards { "few" } else { "many" };
        let name = &self.name;
        let miscount = (answers != boards)
            .then(|| format!("{name} has too {amount} answers: {answers} for {boards} boards"));
        self.problem.or(miscount).filter(|_| boards > 0)
    }
}
