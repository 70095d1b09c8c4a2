//! Reads the listings of several shards as one, in the order of their corpus.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use anyhow::Result;
use puzzlemill_formats::{Trouble, Warning};

use super::{Chunk, Chunks, ListedLevel, Run};

/// One item of the interleaved listings. A trouble (why a file was skipped or unreadable) and a
/// warning come with their file's name.
pub(super) enum ListingItem<'a> {
    /// A file begins.
    File {
        name: &'a str,
        notice: &'a str,
    },
    Trouble(&'a str, &'a Trouble),
    Warning(&'a str, &'a Warning),
    /// A level, with every run that holds it.
    Level {
        level: ListedLevel<'a>,
        sources: &'a [LevelSource],
    },
}

/// The position of a level in one of the runs that are being merged: which run, and which index in
/// that run's listing.
#[derive(Clone, Copy)]
pub(super) struct LevelSource {
    /// The run's index among the runs.
    pub run: usize,
    /// The level's index in that run's listing.
    pub ordinal: usize,
}

/// A reading position in one run's listing.
struct ListingCursor {
    chunks: Chunks,
    /// The current chunk, or `None` before the first and after the last.
    chunk: Option<Chunk>,
    /// The index of the next level in the current chunk.
    next: usize,
    /// The number of files that begin before the current chunk.
    files_before: usize,
}

impl ListingCursor {
    fn new(run: &Run) -> Result<Self> {
        Ok(Self {
            chunks: run.chunks()?.closed(),
            chunk: None,
            next: 0,
            files_before: 0,
        })
    }

    /// Returns the index of the next level's file in the corpus, and the level's number in that
    /// file, or `None` at the end. Every shard lists every file, so all agree on these.
    fn corpus_position(&self) -> Option<(usize, u64)> {
        let chunk = self.chunk.as_ref()?;
        let file = chunk
            .files
            .partition_point(|file| file.levels.end <= self.next);
        let continued = usize::from(!chunk.files[0].is_new);
        Some((
            self.files_before + file - continued,
            chunk.level(self.next).number,
        ))
    }

    /// Reads on until the current chunk has a level left, and calls `on_chunk` with each new one.
    fn refill(&mut self, mut on_chunk: impl FnMut(&Chunk) -> Result<()>) -> Result<()> {
        while (self.chunk.as_ref()).is_none_or(|chunk| self.next == chunk.len()) {
            let files = self.chunk.iter().flat_map(|chunk| &chunk.files);
            self.files_before += files.filter(|file| file.is_new).count();
            self.chunk = self.chunks.next()?;
            self.next = 0;
            let Some(chunk) = &self.chunk else { break };
            on_chunk(chunk)?;
        }
        Ok(())
    }

    /// Moves past the next level, and returns that level's index in the listing.
    fn advance(&mut self) -> usize {
        self.next += 1;
        self.chunk.as_ref().map_or(0, |chunk| chunk.first) + self.next - 1
    }

    /// Returns the level that the cursor has just moved past.
    fn passed_level(&self) -> Option<ListedLevel<'_>> {
        Some(self.chunk.as_ref()?.level(self.next - 1))
    }
}

/// Calls `on_item` with the files and levels of all `runs`, each once, in the order of the corpus.
pub(super) fn interleave(
    runs: &[Run],
    mut on_item: impl FnMut(ListingItem) -> Result<()>,
) -> Result<()> {
    let cursors = runs.iter().map(ListingCursor::new);
    let mut cursors = cursors.collect::<Result<Vec<_>>>()?;
    // All runs list the same files, so those are taken from the first. It may be ahead of the
    // others, so a file waits here until its turn.
    let mut waiting_files = VecDeque::new();
    let mut begun_files = 0;
    let mut heads = BinaryHeap::new();
    let at_start = |run| LevelSource { run, ordinal: 0 };
    let mut sources: Vec<_> = (0..runs.len()).map(at_start).collect();
    loop {
        for LevelSource { run, .. } in sources.drain(..) {
            cursors[run].refill(|chunk| {
                if run == 0 {
                    let files = chunk.files.iter().filter(|file| file.is_new);
                    waiting_files
                        .extend(files.map(|file| (file.name.clone(), file.notice.clone())));
                    pass_on_troubles_and_warnings(chunk, &mut on_item)?;
                }
                Ok(())
            })?;
            let position = cursors[run].corpus_position();
            heads.extend(position.map(|position| Reverse((position, run))));
        }

        let next = heads.peek().map(|&Reverse((position, _))| position);
        while let Some((name, notice)) =
            waiting_files.pop_front_if(|_| next.is_none_or(|(file, _)| begun_files <= file))
        {
            on_item(ListingItem::File {
                name: &name,
                notice: &notice,
            })?;
            begun_files += 1;
        }

        while let Some(&Reverse((position, run))) = heads.peek()
            && Some(position) == next
        {
            heads.pop();
            let ordinal = cursors[run].advance();
            sources.push(LevelSource { run, ordinal });
        }
        let first_source = sources.first().map(|source| &cursors[source.run]);
        let Some(level) = first_source.and_then(ListingCursor::passed_level) else {
            return Ok(());
        };
        on_item(ListingItem::Level {
            level,
            sources: &sources,
        })?;
    }
}

fn pass_on_troubles_and_warnings(
    chunk: &Chunk,
    on_item: &mut impl FnMut(ListingItem) -> Result<()>,
) -> Result<()> {
    for (name, trouble) in &chunk.troubles {
        on_item(ListingItem::Trouble(name, trouble))?;
    }
    for (name, warning) in &chunk.warnings {
        on_item(ListingItem::Warning(name, warning))?;
    }
    Ok(())
}
