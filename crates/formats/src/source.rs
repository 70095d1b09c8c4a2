//! Describes a file or stream that is to be read.

use std::path::{Path, PathBuf};

/// A file or stream that is to be read, as an argument or the walk of a folder gave it.
#[derive(Debug)]
pub struct Source {
    /// The path as it was reached from the argument, with `/` as its separator.
    pub name: String,
    /// The size in bytes, which is known only for regular files.
    pub size: Option<u64>,
    pub(super) kind: SourceKind,
    /// Whether the user named this path as an argument, rather than a folder above it.
    pub(super) is_named: bool,
}

/// Where a source's bytes come from, or why it is not read.
#[derive(Debug)]
pub(super) enum SourceKind {
    File(PathBuf),
    StandardInput,
    /// A pipe or device that was found in a folder. Reading it could block for ever.
    Special,
    /// A folder in which a data set's writer keeps copies of the parts.
    Staging,
    /// A path that the walk could not access, with the reason.
    Inaccessible(String),
}

impl Source {
    /// Returns the source for an argument that is not a folder. `-` is standard input.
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

/// Returns a path as reports show it, with `/` as its separator on every platform.
pub fn name_of(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}
