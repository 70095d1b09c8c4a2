//! Reading levels from files and text.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use puzzlemill_formats::{
    self as formats, BadEncoding, Legend, Listener, Pick, ReadOptions, Source,
};

use super::levels::ReadItem;
use super::{Game, Level, Levels};

/// The file name given to a level that was read from text in memory.
const NO_FILE: &str = "text";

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
pub struct Reader(pub(super) ReadOptions);

impl Reader {
    /// Returns a reader that detects each level's game. It reads no CSV, JSON or Parquet data sets
    /// until [`field`](Self::field) says where their boards are.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the game of digit grids, instead of detecting it.
    #[must_use]
    pub fn game(self, game: Game) -> Self {
        Self(ReadOptions {
            game: Some(game.to_core()),
            ..self.0
        })
    }

    /// Sets the alphabet in which boards are written.
    #[must_use]
    pub fn legend(self, legend: Legend) -> Self {
        Self(ReadOptions {
            legend: Some(legend),
            ..self.0
        })
    }

    /// Sets the text encoding of files by its label, such as `windows-1251`.
    ///
    /// # Errors
    /// If no encoding has this label.
    pub fn encoding(self, label: &str) -> Result<Self, BadEncoding> {
        Ok(Self(ReadOptions {
            encoding: Some(formats::encoding_named(label)?),
            ..self.0
        }))
    }

    /// Makes the reader read data sets in CSV, JSON and Parquet, with the board in this column or
    /// at this path.
    #[must_use]
    pub fn field(self, name: impl Into<String>) -> Self {
        Self(ReadOptions {
            field: Some(name.into()),
            ..self.0
        })
    }

    /// Sets which board is taken from a field, or from a text for [`read_board`](Self::read_board),
    /// that holds several.
    #[must_use]
    pub fn pick(self, pick: Pick) -> Self {
        Self(ReadOptions {
            pick: Some(pick),
            ..self.0
        })
    }

    /// Sets the column or path of a data set that holds a second layer of each board, from which
    /// the goals are taken.
    #[must_use]
    pub fn goals_field(self, name: impl Into<String>) -> Self {
        Self(ReadOptions {
            goals_field: Some(name.into()),
            ..self.0
        })
    }

    /// Sets the column or key of a data set that becomes each level's title.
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
        collect(|listener| formats::read_source(&Source::named(path.as_ref()), &self.0, listener))
    }

    /// Reads text or bytes as [`read_file`](Self::read_file) reads a file.
    ///
    /// # Errors
    /// If the text cannot be read to its end, or holds no level.
    pub fn read_text(&self, text: impl AsRef<[u8]>) -> Result<Vec<Level>, ReadError> {
        collect(|listener| formats::read_stream(NO_FILE, text.as_ref(), &self.0, listener))
    }

    /// Reads one file, archive or folder lazily, so that its size does not matter. A folder's files
    /// come in sorted order, without the hidden ones. The iterator yields an error where a file, or
    /// a member of an archive, cannot be read any further.
    ///
    /// ```
    /// let reader = puzzlemill::Reader::new().field("board");
    /// let mut levels = reader.levels("corpus/datasets/test.csv");
    /// assert_eq!(levels.next().unwrap()?.number(), 1);
    /// # Ok::<(), puzzlemill::ReadError>(())
    /// ```
    ///
    /// # Panics
    /// If the system starts no more threads.
    pub fn levels(&self, path: impl AsRef<Path>) -> Levels {
        Levels::new(path.as_ref().to_owned(), self.0.clone(), |_| false)
    }

    /// Reads one board, as a data set's field may hold it: rows on lines or between `|`, a digit
    /// grid with its header, or a JSON array. Prose may stand around the rows. Anything else gives
    /// a level that is not well formed.
    pub fn read_board(&self, text: &str) -> Level {
        Level::new(NO_FILE.into(), formats::read_board(text, &self.0))
    }
}

/// Runs `read` and returns all the levels that it finds. If it reports errors, the first error is
/// returned instead, with all the levels inside it. Warnings are dropped.
fn collect(read: impl FnOnce(&mut Listener) -> ControlFlow<()>) -> Result<Vec<Level>, ReadError> {
    let mut levels = Vec::new();
    let mut problem = None;
    let mut file = Arc::from("");
    let _ = read(&mut |event| {
        match ReadItem::from_event(event, &mut file) {
            Some(ReadItem::Level(level)) => levels.push(*level),
            Some(ReadItem::Error(error)) if problem.is_none() => problem = Some(error),
            _ => {}
        }
        ControlFlow::Continue(())
    });
    match problem {
        Some(error) => Err(ReadError { levels, ..error }),
        None => Ok(levels),
    }
}

/// The error for a file that could not be read in full.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct ReadError {
    message: String,
    /// The levels that were read despite the error.
    levels: Vec<Level>,
}

impl ReadError {
    pub(super) fn new(message: String) -> Self {
        let levels = Vec::new();
        Self { message, levels }
    }

    /// Returns the levels that were read despite the error. The list is empty if the error comes
    /// from [`Levels`], which has yielded them already.
    pub fn into_levels(self) -> Vec<Level> {
        self.levels
    }
}
