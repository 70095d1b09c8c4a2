//! A file that is read by offset, and need not stay open in between.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

/// A file that is read at given byte offsets. It either stays open, or is opened anew for each
/// read.
pub(super) struct RandomAccessFile {
    pub path: PathBuf,
    /// The open file, or `None` if each read opens it. An open file stays the same even if another
    /// one gets its name.
    file: Option<File>,
}

impl RandomAccessFile {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self {
            file: Some(File::open(path)?),
            path: path.to_owned(),
        })
    }

    /// Closes the file, so that each read opens it anew. A merge reads more files than a process
    /// may have open.
    pub fn close(&mut self) {
        self.file = None;
    }

    pub fn length(&self) -> io::Result<u64> {
        self.with_file(|file| Ok(file.metadata()?.len()))
    }

    /// Appends the `length` bytes at `offset` to `into`, or as many of them as the file has.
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
