//! The public interface. Whatever is here is promised for good, so it is small and hides every
//! field.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use crate::game::{Game, Outcome, Puzzle, Rules};
use crate::input::{self, Entry, Event, Listener, ReadOptions, Source, Trouble, parse_moves};
use crate::model::{Reason, ReplayError, Solution};
use crate::search::{Aim, Limits, MemoryPool, Meter};
use crate::{Blocks, Edge, Objective};

/// Reads levels in any format that the program reads. The content decides the format.
///
/// ```
/// use puzzlemill::{Game, Reader};
///
/// let levels = Reader::new().read_text("First\n3 1\n2 0 3\n0 0\n")?;
/// assert_eq!((levels[0].game(), levels[0].title()), (Game::Curling, Some("First")));
/// # Ok::<(), puzzlemill::ReadError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Reader(ReadOptions);

impl Reader {
    /// A reader that detects the game and skips data sets.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes digit grids to be of this game.
    #[must_use]
    pub fn game(self, game: Game) -> Self {
        Self(ReadOptions {
            game: Some(game),
            ..self.0
        })
    }

    /// Reads CSV and JSON Lines data sets, with the board in this column or key.
    #[must_use]
    pub fn field(self, name: impl Into<String>) -> Self {
        Self(ReadOptions {
            field: Some(name.into()),
            ..self.0
        })
    }

    /// Copies this column or key of a data set into the title.
    #[must_use]
    pub fn id_field(self, name: impl Into<String>) -> Self {
        Self(ReadOptions {
            id_field: Some(name.into()),
            ..self.0
        })
    }

    /// Reads one file or archive. A level that is not well formed is in the list too: see
    /// [`Level::validate`].
    ///
    /// # Errors
    /// If the file cannot be read to its end, or holds no level.
    pub fn read_file(&self, path: impl AsRef<Path>) -> Result<Vec<Level>, ReadError> {
        collect(|listener| input::read_source(&Source::named(path.as_ref()), &self.0, listener))
    }

    /// Reads text or bytes as [`read_file`](Self::read_file) reads a file.
    ///
    /// # Errors
    /// If the text cannot be read to its end, or holds no level.
    pub fn read_text(&self, text: impl AsRef<[u8]>) -> Result<Vec<Level>, ReadError> {
        collect(|listener| input::read_stream("text", text.as_ref(), &self.0, listener))
    }
}

fn collect(read: impl FnOnce(&mut Listener) -> ControlFlow<()>) -> Result<Vec<Level>, ReadError> {
    let mut levels = Vec::new();
    let mut problem = None;
    let _ = read(&mut |event| {
        match event {
            Event::Level { entry, .. } => levels.push(Level(entry.clone())),
            Event::Warning { .. } => {}
            Event::End { file, ending } => {
                if let Some(Trouble::Unreadable(reason)) = ending.trouble {
                    problem.get_or_insert(format!("{file}: {reason}"));
                }
            }
        }
        ControlFlow::Continue(())
    });
    match problem {
        Some(message) => Err(ReadError { message, levels }),
        None => Ok(levels),
    }
}

/// Why a file could not be read in full.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct ReadError {
    message: String,
    levels: Vec<Level>,
}

impl ReadError {
    /// The levels that could be read all the same.
    pub fn into_levels(self) -> Vec<Level> {
        self.levels
    }
}

/// Why a level is not well formed. Its text gives the line and what was expected.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{detail}")]
pub struct InvalidLevel {
    reason: Reason,
    detail: String,
}

impl InvalidLevel {
    /// The kind of fault.
    pub fn reason(&self) -> Reason {
        self.reason
    }
}

/// The rules and limits for one level. The defaults are the program's.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    rules: Rules,
    limits: Limits,
    memory_limit: Option<u64>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            rules: Rules::default(),
            limits: Limits {
                time: Some(Limits::DEFAULT_TIME),
                nodes: None,
            },
            memory_limit: None,
        }
    }
}

impl Options {
    /// Fewest pushes, the contest's curling rules, ten seconds, and half of the machine's memory.
    pub fn new() -> Self {
        Self::default()
    }

    /// What to minimise in push.
    #[must_use]
    pub fn objective(mut self, objective: Objective) -> Self {
        self.rules.objective = objective;
        self
    }

    /// The most throws allowed in curling.
    #[must_use]
    pub fn max_throws(mut self, throws: Option<u32>) -> Self {
        self.rules.curling.max_throws = throws;
        self
    }

    /// What becomes of a block that stops the curling stone.
    #[must_use]
    pub fn blocks(mut self, blocks: Blocks) -> Self {
        self.rules.curling.blocks = blocks;
        self
    }

    /// What the edge does to the curling stone.
    #[must_use]
    pub fn edge(mut self, edge: Edge) -> Self {
        self.rules.curling.edge = edge;
        self
    }

    /// How long a search may take.
    #[must_use]
    pub fn time_limit(mut self, time: Option<Duration>) -> Self {
        self.limits.time = time;
        self
    }

    /// How many nodes a search may visit. With no time limit beside it, results repeat exactly.
    #[must_use]
    pub fn node_limit(mut self, nodes: Option<u64>) -> Self {
        self.limits.nodes = nodes;
        self
    }

    /// How many bytes a search may use.
    #[must_use]
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.memory_limit = Some(bytes);
        self
    }
}

/// A level as it stood in its file, well formed or not.
#[derive(Clone, Debug)]
pub struct Level(Entry);

impl Level {
    /// Its position in the file, from 1.
    pub fn number(&self) -> u64 {
        self.0.number
    }

    /// The line on which the board begins, from 1.
    pub fn line(&self) -> u64 {
        self.0.line
    }

    /// Its own name, if it has one.
    pub fn title(&self) -> Option<&str> {
        Some(&self.0.title[..]).filter(|title| !title.is_empty())
    }

    /// Which game it is for.
    pub fn game(&self) -> Game {
        self.0.puzzle.game
    }

    /// Says whether the level is well formed.
    ///
    /// ```
    /// use puzzlemill::{Reader, Reason};
    ///
    /// let levels = Reader::new().read_text("## ##\n#@$.#\n#####\n")?;
    /// assert_eq!(levels[0].validate().unwrap_err().reason(), Reason::OpenWall);
    /// # Ok::<(), puzzlemill::ReadError>(())
    /// ```
    ///
    /// # Errors
    /// If it is not.
    pub fn validate(&self) -> Result<(), InvalidLevel> {
        self.0.fault.as_ref().map_or(Ok(()), |fault| {
            Err(InvalidLevel {
                reason: fault.reason,
                detail: self.0.describe(fault),
            })
        })
    }

    fn puzzle(&self) -> Result<&Puzzle, InvalidLevel> {
        self.validate().map(|()| &self.0.puzzle)
    }

    /// Searches for an optimal solution. If a limit ends the search, a solution that came with the
    /// level counts too, and is optimal if it meets the proven bound.
    ///
    /// # Errors
    /// If the level is not well formed. Having no solution is an [`Outcome`], not an error.
    pub fn solve(&self, options: &Options) -> Result<Outcome, InvalidLevel> {
        let puzzle = self.puzzle()?;
        let rules = &options.rules;
        let pool = MemoryPool::new(options.memory_limit);
        let mut meter = Meter::new(options.limits, &pool);
        Ok(puzzle
            .solve(rules, Aim::Optimum, self.0.known(rules), &mut meter)
            .outcome)
    }

    /// Plays moves in LURD notation, in either case and with any run-lengths.
    ///
    /// ```
    /// use puzzlemill::{Options, Reader};
    ///
    /// let levels = Reader::new().read_text("######\n#@$ .#\n######\n")?;
    /// assert_eq!(levels[0].replay("ru", &Options::new()).unwrap_err().step(), Some(2));
    /// # Ok::<(), puzzlemill::ReadError>(())
    /// ```
    ///
    /// # Errors
    /// If a move is illegal, the moves leave the level unsolved, or the level is not well formed.
    pub fn replay(&self, moves: &str, options: &Options) -> Result<Solution, ReplayError> {
        let puzzle = self
            .puzzle()
            .map_err(|invalid| ReplayError::unplayable(invalid.detail))?;
        puzzle.replay(&options.rules, &parse_moves(moves.as_bytes())?)
    }

    /// The fewest throws or pushes by the textbook method, under the contest's rules. For the
    /// benchmarks.
    #[cfg(feature = "textbook")]
    #[doc(hidden)]
    pub fn solve_by_textbook(&self) -> Option<u32> {
        let board = &self.0.puzzle.board;
        match self.game() {
            Game::Curling => {
                crate::curling::textbook::fewest_throws(board, Rules::default().curling)
                    .map(|(throws, _)| throws)
            }
            Game::Push => crate::push::textbook::relax_one_box(board),
        }
    }
}
