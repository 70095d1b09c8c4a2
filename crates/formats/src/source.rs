//! A file or stream that is to be read.

use std::path::{Path, PathBuf};

#[derive(Debug)]
pub struct Source {
    /// The path as reached from the argument, with `/`.
    pub name: String,
    /// Known for regular files only.
    pub size: Option<u64>,
    pub(super) kind: SourceKind,
    /// Whether it was an argument itself.
    pub(super) is_named: bool,
}

#[derive(Debug)]
pub(super) enum SourceKind {
    File(PathBuf),
    StandardInput,
    /// A pipe or device met in a folder, which could block for ever.
    Special,
    /// A folder in which a data set's writer keeps copies of the parts.
    Staging,
    /// The walk could not get at it, for this reason.
    Inaccessible(String),
}

impl Source {
    /// A path that was given as an argument and is no folder. `-` is standard input.
    pub fn named(path: &Path) -> Self {
        let size = path
            .metadata()
            .ok()
            .filter(|metadata| metadata.is_file())
            .map(|metadata| metadata.len());
        let (kind, size) = if path == "-" {
            (SourceKind::StandardInput, None)
        } else {
            (SourceKind::File(path.to_owned()), size)
        };
        Self {
            name: name_of(path),
            size,
            kind,
            is_named: true,
        }
    }
}

pub fn name_of(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}
