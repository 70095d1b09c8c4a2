//! Sorts the exported levels. They wait with their keys in temporary files, and the keys are loaded
//! only once the pass over the run has given back its memory.

use std::fs::File;
use std::io::{BufReader, BufWriter, Read, Seek, SeekFrom, Write};

use anyhow::{Context, Result, bail};
use puzzlemill_core::game::Game;
use strum::VariantArray;

use super::formats::{ExportWriter, render};
use super::key::{SortKey, compare};
use super::notices::NoticeTable;
use super::{Request, unwritable_message};
use crate::program::report::Record;

/// The largest `--top` for which levels are filtered as they arrive: a level that cannot be among
/// the first `--top` in sorted order is then not stored at all.
const MAX_FILTERED_TOP: usize = 100_000;
/// The value of `SpooledLevel::game` that marks a level which the output format cannot hold. The
/// text stored for such a level is the error message.
const UNWRITABLE: u8 = u8::MAX;
/// The error message for a failure to write a temporary file.
pub(crate) const NO_SPACE: &str = "cannot write a temporary file; set TMPDIR to a folder with room";

/// The location of one level's text in the temporary file, with what is needed to sort and write
/// it.
struct SpooledLevel {
    /// The offset of the level's key in the joined keys.
    key_start: u64,
    /// The key's length in bytes. Every key has a first byte, so 0 means that it is absent.
    key_length: u32,
    /// The length in bytes of the level's text.
    length: u32,
    /// The offset of the level's text in the temporary file.
    start: u64,
    /// The index of the level's game, or [`UNWRITABLE`].
    game: u8,
    /// The number of the level's notice, the text at the top of its file.
    notice: u32,
}

/// Collects rendered levels in temporary files, and writes them out in sorted order.
pub(super) struct Ranking<'a> {
    request: &'a Request<'a>,
    /// The rendered levels, one after another.
    texts: BufWriter<File>,
    /// For each level: its game, its notice, its text's length, its key's length, and its key as
    /// bytes that sort as it does.
    index: BufWriter<File>,
    /// The number of levels in the temporary files.
    count: usize,
    notices: NoticeTable,
    /// The best keys so far, kept only under a small `--top`.
    leading: Vec<Option<SortKey>>,
    /// The key that a level has to beat to be among the first, once enough levels have been seen.
    to_beat: Option<Option<SortKey>>,
    /// A reusable buffer for one rendered level.
    text: Vec<u8>,
}

impl<'a> Ranking<'a> {
    pub fn new(request: &'a Request) -> Result<Self> {
        let file = || tempfile::tempfile().map(BufWriter::new).context(NO_SPACE);
        Ok(Self {
            request,
            texts: file()?,
            index: file()?,
            count: 0,
            notices: NoticeTable::default(),
            leading: Vec::new(),
            to_beat: None,
            text: Vec::new(),
        })
    }

    /// Returns true if a level with this sort key may be among the first `--top` levels, and false
    /// if enough levels that sort before it have been seen to rule that out. It remembers the keys
    /// that pass, to judge later ones. Without `--top`, or with a very large one, it always returns
    /// true.
    fn could_make_the_top(&mut self, key: &Option<SortKey>) -> bool {
        let Some(top) = self
            .request
            .top
            .filter(|top| (1..=MAX_FILTERED_TOP).contains(top))
        else {
            return true;
        };
        let order = |a: &Option<SortKey>, b: &Option<SortKey>| {
            compare(a.as_ref(), b.as_ref(), self.request.reverse)
        };
        if self
            .to_beat
            .as_ref()
            .is_some_and(|to_beat| order(key, to_beat).is_ge())
        {
            return false;
        }
        self.leading.push(key.clone());
        if self.leading.len() == 2 * top {
            self.to_beat = Some(
                self.leading
                    .select_nth_unstable_by(top - 1, order)
                    .1
                    .clone(),
            );
            self.leading.truncate(top);
        }
        true
    }

    /// Renders a level and stores it with its key, unless it cannot be among the first `--top`.
    /// `notice` is the text at the top of its file.
    pub fn add(&mut self, record: &Record, notice: &str) -> Result<()> {
        let key = SortKey::of(record, self.request.sort);
        if !self.could_make_the_top(&key) {
            return Ok(());
        }
        self.text.clear();
        let notice = self.notices.number(notice);
        let objection = (self.request.format.check(record))
            .and_then(|()| render(record, notice, self.request, &mut self.text))
            .err();
        if let Some(objection) = objection {
            self.text = unwritable_message(record, objection).into_bytes();
        }
        let key = key.map_or_else(Vec::new, SortKey::into_bytes);
        let game = [if objection.is_some() {
            UNWRITABLE
        } else {
            record.level.game as u8
        }];
        let [notice, text_length, key_length] =
            [notice, self.text.len(), key.len()].map(|length| (length as u32).to_le_bytes());
        self.count += 1;
        [&game[..], &notice, &text_length, &key_length, &key]
            .iter()
            .try_for_each(|part| self.index.write_all(part))
            .context(NO_SPACE)?;
        self.texts.write_all(&self.text).context(NO_SPACE)
    }

    /// Writes the levels in sorted order, and returns their number. Equal keys keep the run's
    /// order.
    pub fn write(self, out: &mut dyn Write) -> Result<usize> {
        let mut texts = self.texts.into_inner().context(NO_SPACE)?;
        let index = self.index.into_inner().context(NO_SPACE)?;
        let (mut levels, keys) = read_index(index, self.count)?;
        let key = |level: &SpooledLevel| {
            Some(&keys[level.key_start as usize..][..level.key_length as usize])
                .filter(|key| !key.is_empty())
        };
        levels.sort_unstable_by(|a, b| {
            compare(key(a), key(b), self.request.reverse).then(a.start.cmp(&b.start))
        });
        levels.truncate(self.request.top.unwrap_or(usize::MAX));

        let mut text = self.text;
        let mut load = |level: &SpooledLevel, text: &mut Vec<u8>| {
            text.resize(level.length as usize, 0);
            texts.seek(SeekFrom::Start(level.start))?;
            texts.read_exact(text)
        };
        if let Some(level) = levels.iter().find(|level| level.game == UNWRITABLE) {
            load(level, &mut text)?;
            bail!("{}", String::from_utf8_lossy(&text));
        }
        let used = levels.iter().map(|level| level.notice as usize);
        let mut output = ExportWriter::begin(self.request, &self.notices, used, out)?;
        for level in &levels {
            load(level, &mut text)?;
            output.write(Game::VARIANTS[usize::from(level.game)], &text)?;
        }
        output.end().map(|()| levels.len())
    }
}

/// Reads `count` levels back from the index file. Returns them, and all their keys joined.
fn read_index(mut index: File, count: usize) -> Result<(Vec<SpooledLevel>, Vec<u8>)> {
    index.rewind()?;
    let mut index = BufReader::new(index);
    let mut keys = Vec::new();
    let mut start = 0;
    let mut levels = Vec::with_capacity(count);
    for _ in 0..count {
        let mut game = [0];
        let mut notice = [0; 4];
        let mut length = [0; 4];
        let mut key_length = [0; 4];
        [&mut game[..], &mut notice, &mut length, &mut key_length]
            .into_iter()
            .try_for_each(|part| index.read_exact(part))?;
        let [length, key_length] = [length, key_length].map(u32::from_le_bytes);
        levels.push(SpooledLevel {
            key_start: keys.len() as u64,
            key_length,
            length,
            start,
            game: game[0],
            notice: u32::from_le_bytes(notice),
        });
        (&mut index)
            .take(key_length.into())
            .read_to_end(&mut keys)?;
        start += u64::from(length);
    }
    Ok((levels, keys))
}
