//! Compares two runs. Memory holds a few numbers for each level, and never the records.

mod matching;
mod output;
mod standing;

use std::fs::File;
use std::io::{BufWriter, Read, Seek, SeekFrom, Write};

use anyhow::{Context, Result};
use hashbrown::HashMap;
use strum::{EnumCount, IntoStaticStr, VariantArray};

use self::matching::{LevelKeys, match_levels};
pub(crate) use self::output::DiffFormat;
use self::standing::Standing;
use crate::program::export::NO_SPACE;
use crate::program::report::{Record, Records};
use crate::program::store::Run;

/// How a level differs between two runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Change {
    Added,
    Removed,
    /// The same title is on another puzzle, or the same board has other rules.
    Edited,
    Better,
    Worse,
}

/// A level that differs, with its index in each run that has it.
#[derive(Clone, Copy)]
struct ChangedLevel {
    change: Change,
    old: Option<usize>,
    new: Option<usize>,
}

/// The differences between two runs.
pub(crate) struct Diff<'a> {
    old: &'a Run,
    new: &'a Run,
    /// The levels of the new run in its order, and then the removed ones in theirs.
    changed: Vec<ChangedLevel>,
    /// The number of levels whose results were not compared, since their objectives differ.
    pub incomparable: u64,
}

impl<'a> Diff<'a> {
    pub fn of(old: &'a Run, new: &'a Run) -> Result<Self> {
        let (old_keys, old_standings) = summarize(old)?;
        let (new_keys, new_standings) = summarize(new)?;
        let mut diff = Self {
            old,
            new,
            changed: Vec::new(),
            incomparable: 0,
        };
        let mut is_kept = vec![false; old_keys.len()];
        for (index, partner) in match_levels(&old_keys, &new_keys).into_iter().enumerate() {
            let change = match partner {
                None => Some(Change::Added),
                Some(partner) => {
                    is_kept[partner] = true;
                    match old_keys[partner].puzzle == new_keys[index].puzzle {
                        true => diff.compare(&old_standings[partner], &new_standings[index]),
                        false => Some(Change::Edited),
                    }
                }
            };
            diff.add(change, partner, Some(index));
        }
        for index in (0..is_kept.len()).filter(|&index| !is_kept[index]) {
            diff.add(Some(Change::Removed), Some(index), None);
        }
        Ok(diff)
    }

    fn add(&mut self, change: Option<Change>, old: Option<usize>, new: Option<usize>) {
        let changed = change.map(|change| ChangedLevel { change, old, new });
        self.changed.extend(changed);
    }

    /// Returns how the result of one puzzle has changed, if it has.
    fn compare(&mut self, old: &Standing, new: &Standing) -> Option<Change> {
        let change = new.change_from(old);
        self.incomparable += u64::from(change.is_err());
        change.unwrap_or(None)
    }

    /// Returns the number of levels with this change.
    pub fn count(&self, change: Change) -> u64 {
        let levels = self.changed.iter();
        levels.filter(|level| level.change == change).count() as u64
    }

    pub fn is_empty(&self) -> bool {
        self.changed.is_empty()
    }

    /// Writes each changed level.
    pub fn write(&self, format: DiffFormat, out: &mut dyn Write) -> Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        let mut old_sides = self.spool_old_sides(format)?;
        let mut write = |level: &ChangedLevel, new: Option<&Record>, out: &mut dyn Write| {
            let old = level.old.map(|index| old_sides.read(index)).transpose()?;
            let new = new.map(|record| format.side(record));
            anyhow::Ok(format.write(level.change, old.as_deref(), new.as_deref(), out)?)
        };
        format.begin(out)?;
        let mut changed = self.changed.iter().peekable();
        Records::new(self.new)?.for_each(|record, _| {
            match changed.next_if(|level| level.new == Some(record.ordinal)) {
                Some(level) => write(level, Some(record), out),
                None => Ok(()),
            }
        })?;
        changed.try_for_each(|removed| write(removed, None, out))
    }

    /// Writes what `format` shows of each changed level of the old run to a temporary file, since
    /// the new run may have them in any order.
    fn spool_old_sides(&self, format: DiffFormat) -> Result<SpooledSides> {
        let indices = self.changed.iter().filter_map(|level| level.old);
        let mut extents = HashMap::from_iter(indices.map(|index| (index, (0, 0))));
        let mut file = BufWriter::new(tempfile::tempfile().context(NO_SPACE)?);
        let mut start = 0;
        Records::new(self.old)?.for_each(|record, _| {
            if let Some(extent) = extents.get_mut(&record.ordinal) {
                let side = format.side(record);
                file.write_all(side.as_bytes()).context(NO_SPACE)?;
                *extent = (start, side.len() as u64);
                start += side.len() as u64;
            }
            Ok(())
        })?;
        let file = file.into_inner().context(NO_SPACE)?;
        Ok(SpooledSides { file, extents })
    }
}

/// The texts of some levels of a run, in a temporary file.
struct SpooledSides {
    file: File,
    /// The offset and the length of each text, by its level's index in the run.
    extents: HashMap<usize, (u64, u64)>,
}

impl SpooledSides {
    fn read(&mut self, index: usize) -> Result<String> {
        let (start, length) = self.extents[&index];
        self.file.seek(SeekFrom::Start(start))?;
        let mut text = String::with_capacity(length as usize);
        (&self.file).take(length).read_to_string(&mut text)?;
        Ok(text)
    }
}

/// Returns the keys and the standing of each level of a run.
fn summarize(run: &Run) -> Result<(Vec<LevelKeys>, Vec<Standing>)> {
    let mut keys = Vec::with_capacity(run.manifest.levels as usize);
    let mut standings = Vec::with_capacity(keys.capacity());
    Records::new(run)?.for_each(|record, _| {
        keys.push(LevelKeys::of(record));
        standings.push(Standing::of(record));
        Ok(())
    })?;
    Ok((keys, standings))
}
