//! Chooses files and folders by the user's glob patterns.

use std::path::Path;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

/// The compiled `--glob` patterns, which choose the files to read.
#[derive(Debug, Default)]
pub struct Globs {
    /// The patterns of which a file must match one, unless there are none.
    wanted: GlobSet,
    /// The patterns that began with `!`, which exclude files and folders.
    unwanted: GlobSet,
}

impl Globs {
    /// Compiles the patterns. One without a `/` matches a name at any depth.
    pub fn new(patterns: &[String]) -> Result<Self, globset::Error> {
        let mut wanted = GlobSetBuilder::new();
        let mut unwanted = GlobSetBuilder::new();
        for pattern in patterns {
            let (set, pattern) = pattern
                .strip_prefix('!')
                .map_or((&mut wanted, &pattern[..]), |rest| (&mut unwanted, rest));
            let pattern = pattern.trim_end_matches('/');
            let anchored = if pattern.contains('/') {
                pattern.trim_start_matches("./").to_owned()
            } else {
                format!("**/{pattern}")
            };
            set.add(
                GlobBuilder::new(&anchored)
                    .literal_separator(true)
                    .build()?,
            );
        }
        Ok(Self {
            wanted: wanted.build()?,
            unwanted: unwanted.build()?,
        })
    }

    /// Returns true if a file is to be read: no `!` pattern matches it, and one of the other
    /// patterns does, if there are any. A pattern may match either of `paths`, which are the file's
    /// path as walked, and its path relative to the folder that the user named.
    pub(super) fn allow_file(&self, paths: [&Path; 2]) -> bool {
        !matches_any(&self.unwanted, paths)
            && (self.wanted.is_empty() || matches_any(&self.wanted, paths))
    }

    /// Returns true if a folder is to be entered, which it is unless a `!` pattern matches one of
    /// `paths`. These are the folder's path as walked, and its path relative to the folder that the
    /// user named.
    pub(super) fn allow_folder(&self, paths: [&Path; 2]) -> bool {
        !matches_any(&self.unwanted, paths)
    }
}

fn matches_any(set: &GlobSet, paths: [&Path; 2]) -> bool {
    let matches = |path: &&Path| set.is_match(path.strip_prefix(".").unwrap_or(path));
    !set.is_empty() && paths.iter().any(matches)
}
