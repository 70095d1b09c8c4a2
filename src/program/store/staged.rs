//! Files that get their name only once they are completely written.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::frames::cannot_write;

/// A file that is written under a hidden name, and gets its real one only when it is whole.
pub(crate) struct Staged {
    file: File,
    hidden: PathBuf,
    path: PathBuf,
}

impl Staged {
    /// Creates the hidden file for what will be `name` in `folder`.
    pub(super) fn new(folder: &Path, name: &str) -> Result<Self> {
        let hidden = Self::hidden_path(folder, name);
        let path = folder.join(name);
        Ok(Self {
            file: File::create(&hidden).with_context(|| cannot_write(&path))?,
            hidden,
            path,
        })
    }

    /// Returns the path that the file `name` has until it is committed.
    pub(super) fn hidden_path(folder: &Path, name: &str) -> PathBuf {
        folder.join(format!(".puzzlemill-unfinished-{name}"))
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file
            .write_all(bytes)
            .with_context(|| cannot_write(&self.path))
    }

    /// Appends all of `source`, from its start.
    pub fn copy_from(&mut self, source: &mut File) -> Result<()> {
        source
            .rewind()
            .and_then(|()| io::copy(source, &mut self.file))
            .map(drop)
            .with_context(|| cannot_write(&self.path))
    }

    /// Gives the file its real name, replacing any file of that name.
    pub(super) fn commit(self) -> Result<()> {
        fs::rename(&self.hidden, &self.path).with_context(|| cannot_write(&self.path))
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        // After a commit there is nothing to remove.
        let _ = fs::remove_file(&self.hidden);
    }
}
