//! Finds the answer and solution files that share their name with a file of levels.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// A kind of file that goes with the file of levels whose name it shares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Companion {
    /// A contest's expected results, in a `.out` or `.ans` file.
    Answers,
    /// The solutions of a single level, in a `.sol` file.
    Solutions,
}

/// A companion file's name, and a reader of its content.
pub(super) type OpenedCompanion = (String, Box<dyn Read>);

/// A callback that takes an extension such as `sol`, and opens the file that is named like the file
/// being read but has that extension. It returns `None` if it cannot open such a file.
pub(super) type CompanionOpener<'a> = dyn FnMut(&str) -> Option<OpenedCompanion> + 'a;

impl Companion {
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Answers => &["out", "ans"],
            Self::Solutions => &["sol"],
        }
    }

    /// Returns the kind of companion that a file's extension indicates, or `None` for other files.
    pub fn named(name: impl AsRef<Path>) -> Option<Self> {
        let extension = name.as_ref().extension()?.to_str()?.to_lowercase();
        let fits = |kind: &Self| kind.extensions().contains(&extension.as_str());
        [Self::Answers, Self::Solutions].into_iter().find(fits)
    }

    /// Returns the paths at which this companion of `path` is looked for, in order.
    pub fn paths_beside(self, path: &Path) -> impl Iterator<Item = PathBuf> {
        let extensions = self.extensions().iter();
        extensions.filter_map(|extension| path_beside(path, extension))
    }

    /// Calls `companions` with each extension that this kind of file may have, and returns the
    /// first file that it opens.
    pub(super) fn open(self, companions: &mut CompanionOpener) -> Option<OpenedCompanion> {
        let mut extensions = self.extensions().iter();
        extensions.find_map(|extension| companions(extension))
    }
}

/// Returns `path` with another extension, ignoring a final `.gz`. The extension is in upper case if
/// the old one is. Returns `None` if the result is `path` itself.
pub(super) fn path_beside(path: &Path, extension: &str) -> Option<PathBuf> {
    let plain = if path.extension().is_some_and(|last| last == "gz") {
        path.with_extension("")
    } else {
        path.to_owned()
    };
    let is_upper_case = plain
        .extension()
        .and_then(|own| own.to_str())
        .is_some_and(|own| own.bytes().all(|letter| letter.is_ascii_uppercase()));
    let beside = if is_upper_case {
        plain.with_extension(extension.to_uppercase())
    } else {
        plain.with_extension(extension)
    };
    (beside != path).then_some(beside)
}

/// Opens the file on disk that has `path`'s name and this extension, if there is one.
pub(super) fn open_beside(path: &Path, extension: &str) -> Option<OpenedCompanion> {
    let path = path_beside(path, extension).filter(|path| path.is_file())?;
    let name = path.file_name()?.to_string_lossy().into_owned();
    Some((name, Box::new(File::open(path).ok()?)))
}
