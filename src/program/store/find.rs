//! Finding one level, or one file, in a run's listing.

use anyhow::{Result, bail};

use super::{Chunk, ListedLevel, Run};

/// The most files that an error message suggests when a name is ambiguous.
const NAMED_FILES: usize = 3;

impl Run {
    /// Returns the chunk that holds the level with this `number` in `file`, and the level's index
    /// in that chunk. A run of one file needs no file name.
    pub fn find(&self, file: Option<&str>, number: u64) -> Result<(Chunk, usize)> {
        let wanted = self.full_name(file)?;
        let mut chunks = self.chunks()?;
        while let Some(chunk) = chunks.next()? {
            let parts = chunk.files.iter().filter(|part| part.name == wanted);
            let mut places = parts.flat_map(|part| part.levels.clone());
            if let Some(place) = places.find(|&place| chunk.level(place).number == number) {
                return Ok((chunk, place));
            }
        }
        bail!(
            "{} has no level {number} of {wanted}",
            self.folder.display()
        )
    }

    /// Calls `visit` with each level of `file`. A run of one file needs no file name.
    pub fn for_each_in(
        &self,
        file: Option<&str>,
        mut visit: impl FnMut(&ListedLevel) -> Result<()>,
    ) -> Result<()> {
        let wanted = self.full_name(file)?;
        let mut chunks = self.chunks()?;
        while let Some(chunk) = chunks.next()? {
            let parts = chunk.files.iter().filter(|part| part.name == wanted);
            let mut places = parts.flat_map(|part| part.levels.clone());
            places.try_for_each(|place| visit(&chunk.level(place)))?;
        }
        Ok(())
    }

    /// Returns the full name of the run's file that `file` refers to: the name that equals `file`,
    /// or else the only one whose path ends in `file`. If `file` is `None`, returns the name of the
    /// run's only file. Fails if no file or several files match.
    fn full_name(&self, file: Option<&str>) -> Result<String> {
        let end = file.map(|file| format!("/{}", file.trim_start_matches("./")));
        let mut matches = Vec::new();
        let mut chunks = self.chunks()?;
        while let Some(chunk) = chunks.next()? {
            for part in chunk.files.into_iter().filter(|part| part.is_new) {
                if Some(&part.name[..]) == file {
                    return Ok(part.name);
                }
                let path = format!("/{}", part.name);
                if end.as_ref().is_none_or(|end| path.ends_with(end)) && matches.len() < NAMED_FILES
                {
                    matches.push(part.name);
                }
            }
        }
        let folder = self.folder.display();
        match (&matches[..], file) {
            ([only], _) => Ok(only.clone()),
            ([], Some(file)) => bail!("{folder} has no file {file}; name it as the reports do"),
            ([], None) => bail!("{folder} has no levels"),
            _ => bail!(
                "say with --file which file of {folder} is meant, such as {}",
                matches.join(" or ")
            ),
        }
    }
}
