//! Files that go with the file of levels whose name they share.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Companion {
    Answers,
    Solutions,
}

/// A file's name and its content.
pub(super) type OpenedCompanion = (String, Box<dyn Read>);

/// Opens the file that has this one's name and the given extension.
pub(super) type CompanionOpener<'a> = dyn FnMut(&str) -> Option<OpenedCompanion> + 'a;

impl Companion {
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Answers => &["out", "ans"],
            Self::Solutions => &["sol"],
        }
    }

    /// What a file is by its extension.
    pub fn named(name: impl AsRef<Path>) -> Option<Self> {
        let extension = name.as_ref().extension()?.to_str()?.to_lowercase();
        let fits = |kind: &Self| kind.extensions().contains(&extension.as_str());
        [Self::Answers, Self::Solutions].into_iter().find(fits)
    }

    /// Where it is looked for, in order.
    pub fn paths_beside(self, path: &Path) -> impl Iterator<Item = PathBuf> {
        let extensions = self.extensions().iter();
        extensions.filter_map(|extension| path_beside(path, extension))
    }

    pub(super) fn open(self, companions: &mut CompanionOpener) -> Option<OpenedCompanion> {
        let mut extensions = self.extensions().iter();
        extensions.find_map(|extension| companions(extension))
    }
}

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

pub(super) fn open_beside(path: &Path, extension: &str) -> Option<OpenedCompanion> {
    let path = path_beside(path, extension).filter(|path| path.is_file())?;
    let name = path.file_name()?.to_string_lossy().into_owned();
    Some((name, Box::new(File::open(path).ok()?)))
}
