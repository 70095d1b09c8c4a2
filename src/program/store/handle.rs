//! A file that is read by offset, and need not stay open in between.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

pub(super) struct Handle {
    pub path: PathBuf,
    /// While it is open, it stays the same file even if another one gets its name.
    file: Option<File>,
}

impl Handle {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self {
            file: Some(File::open(path)?),
            path: path.to_owned(),
        })
    }

    /// From now on each read opens the file anew. A merge reads more files than a process may have
    /// open.
    pub fn close(&mut self) {
        self.file = None;
    }

    pub fn length(&self) -> io::Result<u64> {
        self.with_file(|file| Ok(file.metadata()?.len()))
    }

    /// Appends `length` bytes to `into`, or as many as there are.
    pub fn read(&self, offset: u64, length: u64, into: &mut Vec<u8>) -> io::Result<()> {
        into.try_reserve(length as usize)?;
        self.with_file(|mut file| {
            file.seek(SeekFrom::Start(offset))?;
            file.take(length).read_to_end(into).map(drop)
        })
    }

    fn with_file<T>(&self, job: impl FnOnce(&File) -> io::Result<T>) -> io::Result<T> {
        match &self.file {
            Some(file) => job(file),
            None => job(&File::open(&self.path)?),
        }
    }
}
