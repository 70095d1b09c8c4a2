//! What a file is, going by its content: compressed, an archive, binary, or text in one of the
//! formats.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::ops::ControlFlow;
use std::path::Path;

use flate2::read::MultiGzDecoder;
use zip::ZipArchive;

use super::answers::Answers;
use super::dataset::{self, Dataset};
use super::entry::EntrySink;
use super::lines::{Lines, foreign_encoding};
use super::walk::{Place, Source};
use super::{Ending, Event, Listener, Notation, ReadOptions, Trouble, collection, slc};
use crate::game::Game;

const HEAD_BYTES: usize = 8 << 10;
const MAX_COMPANION_BYTES: u64 = 256 << 20;
const ANSWER_EXTENSIONS: [&str; 2] = ["out", "ans"];
const SOLUTION_EXTENSION: &str = "sol";

/// Opens the file that has this one's name and the given extension. Gives its name and its content.
type Companions<'a> = dyn FnMut(&str) -> Option<(String, Box<dyn Read>)> + 'a;

/// One file, or one member of an archive.
struct Item<'a> {
    name: &'a str,
    is_named: bool,
    is_in_archive: bool,
    options: &'a ReadOptions,
}

pub(crate) fn read_source(
    source: &Source,
    options: &ReadOptions,
    listener: &mut Listener,
) -> ControlFlow<()> {
    let item = Item {
        name: &source.name,
        is_named: source.is_named,
        is_in_archive: false,
        options,
    };
    match &source.place {
        Place::Lost(reason) => item.end(Trouble::Unreadable(reason.clone()), listener),
        Place::Special => item.end(Trouble::Skipped("not a regular file".to_owned()), listener),
        Place::StandardInput => read_stream(&source.name, io::stdin().lock(), options, listener),
        Place::File(path) => {
            let mut beside = |extension: &str| {
                let path = companion_name(path, extension).filter(|path| path.is_file())?;
                let name = path.file_name()?.to_string_lossy().into_owned();
                Some((name, Box::new(File::open(path).ok()?) as Box<dyn Read>))
            };
            match File::open(path) {
                Ok(file) => item.read(
                    Lines::new(&file),
                    source.size.map(|_| &file),
                    &mut beside,
                    listener,
                ),
                Err(error) => item.end(Trouble::Unreadable(error.to_string()), listener),
            }
        }
    }
}

/// Reads something that is expected to hold levels, and has no files beside it.
pub(crate) fn read_stream(
    name: &str,
    stream: impl Read,
    options: &ReadOptions,
    listener: &mut Listener,
) -> ControlFlow<()> {
    read_lines(name, Lines::new(stream), options, listener)
}

/// The same for a stream that has been made into lines.
pub(super) fn read_lines(
    name: &str,
    lines: Lines,
    options: &ReadOptions,
    listener: &mut Listener,
) -> ControlFlow<()> {
    Item {
        name,
        is_named: true,
        is_in_archive: false,
        options,
    }
    .read(lines, None, &mut |_| None, listener)
}

fn companion_name(path: &Path, extension: &str) -> Option<std::path::PathBuf> {
    let plain = if path.extension().is_some_and(|last| last == "gz") {
        path.with_extension("")
    } else {
        path.to_owned()
    };
    let is_upper_case = plain
        .extension()
        .and_then(|own| own.to_str())
        .is_some_and(|own| own.bytes().all(|letter| letter.is_ascii_uppercase()));
    Some(plain.with_extension(if is_upper_case {
        extension.to_uppercase()
    } else {
        extension.to_owned()
    }))
    .filter(|other| other != path)
}

fn decoded(mut lines: Lines) -> Lines {
    match foreign_encoding(lines.bytes(HEAD_BYTES)) {
        Some(encoding) => lines.transcoded_from(encoding),
        None => lines,
    }
}

fn is_zip(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06")
}

fn is_gzip(head: &[u8]) -> bool {
    head.starts_with(b"\x1F\x8B")
}

fn is_other_archive(head: &[u8]) -> bool {
    let signatures: [&[u8]; 5] = [
        b"\xFD7zXZ\0",
        b"BZh91AY",
        b"7z\xBC\xAF",
        b"Rar!\x1A",
        b"\x28\xB5\x2F\xFD",
    ];
    signatures
        .iter()
        .any(|signature| head.starts_with(signature))
        || head.get(257..262) == Some(b"ustar") && head[..257].contains(&0)
}

/// A stray control character does not make a pack binary; dozens do.
fn is_binary(head: &[u8]) -> bool {
    let head = &head[..head.len().min(HEAD_BYTES)];
    let controls = head
        .iter()
        .filter(|&&byte| byte < 9 || (14..26).contains(&byte))
        .count();
    controls > 4 && controls * 50 > head.len()
}

impl Item<'_> {
    fn end(&self, trouble: Trouble, listener: &mut Listener) -> ControlFlow<()> {
        listener(Event::End {
            file: self.name,
            ending: Ending {
                trouble: Some(trouble),
                ..Ending::default()
            },
        })
    }

    /// A file that someone has named ought to hold levels, unless it is there to go with another.
    fn without_levels(&self, reason: &str) -> Trouble {
        let extension = Path::new(self.name)
            .extension()
            .and_then(|extension| extension.to_str())
            .unwrap_or_default()
            .to_lowercase();
        let is_companion =
            extension == SOLUTION_EXTENSION || ANSWER_EXTENSIONS.contains(&extension.as_str());
        if self.is_named && !is_companion {
            Trouble::Unreadable(reason.to_owned())
        } else {
            Trouble::Skipped(reason.to_owned())
        }
    }

    /// `file` is what `lines` reads, if that can be read again from the start.
    fn read(
        &self,
        mut lines: Lines,
        file: Option<&File>,
        companions: &mut Companions,
        listener: &mut Listener,
    ) -> ControlFlow<()> {
        let head = lines.bytes(HEAD_BYTES);
        if self.is_in_archive && (is_zip(head) || is_gzip(head)) {
            return self.end(
                self.without_levels("an archive inside an archive: unpack it first"),
                listener,
            );
        }
        if is_other_archive(head) {
            return self.end(
                self.without_levels("a tar file or another kind of archive: unpack it first"),
                listener,
            );
        }
        if is_gzip(head) {
            let unpacked: Box<dyn Read> = Box::new(MultiGzDecoder::new(lines.into_stream()));
            return Item {
                is_in_archive: true,
                ..*self
            }
            .read(Lines::new(unpacked), None, companions, listener);
        }
        if is_zip(head) {
            let spooled = || {
                let mut copy = tempfile::tempfile()?;
                io::copy(&mut lines.into_stream(), &mut copy).map(|_| copy)
            };
            return match file
                .map_or_else(spooled, File::try_clone)
                .and_then(|file| Ok(ZipArchive::new(Shared::new(file))?))
            {
                Ok(archive) => self.read_zip(archive, listener),
                Err(error) => self.end(
                    Trouble::Unreadable(format!("a damaged or incomplete zip archive: {error}")),
                    listener,
                ),
            };
        }
        self.read_text(decoded(lines), companions, listener)
    }

    fn read_zip(
        &self,
        mut archive: ZipArchive<Shared>,
        listener: &mut Listener,
    ) -> ControlFlow<()> {
        let is_hidden = |name: &str| {
            name.split('/').any(|part| {
                part.starts_with('.') && part != "." && part != ".." || part == "__MACOSX"
            })
        };
        let mut members: Vec<(String, usize)> = (0..archive.len())
            .filter_map(|index| {
                Some((
                    archive.name_for_index(index)?.ok()?.replace('\\', "/"),
                    index,
                ))
            })
            .collect();
        members.retain(|(name, _)| !name.ends_with('/') && !is_hidden(name));
        members.sort_by(|a, b| a.0.split('/').cmp(b.0.split('/')));
        let mut second_handle = archive.clone();
        let mut has_level = false;
        for (member, index) in &members {
            let name = format!("{}!/{member}", self.name);
            let item = Item {
                name: &name,
                is_named: false,
                is_in_archive: true,
                options: self.options,
            };
            let mut beside = |extension: &str| {
                let name = companion_name(Path::new(member), extension)?
                    .to_str()?
                    .to_owned();
                let found = members
                    .binary_search_by(|other| other.0.split('/').cmp(name.split('/')))
                    .ok()?;
                let mut content = Vec::new();
                second_handle
                    .by_index(members[found].1)
                    .ok()?
                    .take(MAX_COMPANION_BYTES)
                    .read_to_end(&mut content)
                    .ok()?;
                Some((name, Box::new(io::Cursor::new(content)) as Box<dyn Read>))
            };
            let mut watch = |event: Event| {
                has_level |= matches!(event, Event::Level { .. });
                listener(event)
            };
            match archive.by_index(*index) {
                Ok(content) => item.read(Lines::new(content), None, &mut beside, &mut watch)?,
                Err(error) => item.end(Trouble::Unreadable(error.to_string()), &mut watch)?,
            }
        }
        if has_level {
            ControlFlow::Continue(())
        } else {
            self.end(self.without_levels("no levels"), listener)
        }
    }

    fn read_text(
        &self,
        mut lines: Lines,
        companions: &mut Companions,
        listener: &mut Listener,
    ) -> ControlFlow<()> {
        let mut sink = EntrySink::new(self.name, self.options, listener);
        if self.options.with_answers {
            let found = ANSWER_EXTENSIONS
                .iter()
                .find_map(|extension| companions(extension));
            sink.answers =
                found.map(|(name, content)| Answers::read(name, decoded(Lines::new(content))));
        }
        let mut why_empty = "no levels".to_owned();
        let head = lines.bytes(HEAD_BYTES);
        let is_blank = head.len() < HEAD_BYTES && head.trim_ascii().is_empty();
        if is_binary(head) {
            why_empty.push_str(" (a binary file)");
        } else if slc::is_slc(head.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(head)) {
            slc::read(&mut lines, &mut sink)?;
        } else {
            match dataset::detect(&mut lines, self.options) {
                Some(Dataset::JsonLines) => dataset::read_json_lines(&mut lines, &mut sink)?,
                Some(Dataset::Csv {
                    header_index,
                    delimiter,
                }) => dataset::read_csv(&mut lines, header_index, delimiter, &mut sink)?,
                Some(Dataset::Closed(reason)) => why_empty = reason,
                None => collection::read(&mut lines, &mut sink)?,
            }
        }
        if sink.is_past_the_end {
            return ControlFlow::Break(());
        }
        sink.release_first(|only| {
            if let Some((name, content)) = (only.puzzle.game == Game::Push
                && only.notation != Notation::Maze)
                .then(|| companions(SOLUTION_EXTENSION))
                .flatten()
            {
                let mut solutions = collection::read_solutions(&mut decoded(Lines::new(content)));
                solutions
                    .iter_mut()
                    .for_each(|solution| solution.place = format!("{} of {name}", solution.place));
                only.solutions.append(&mut solutions);
            }
        })?;

        let is_blank = is_blank && lines.error.is_none();
        let problem = lines
            .error
            .map(|error| error.to_string())
            .or(sink.problem)
            .map(Trouble::Unreadable);
        let trouble =
            problem.or_else(|| (sink.levels == 0).then(|| self.without_levels(&why_empty)));
        let ending = Ending {
            trouble,
            is_blank,
            deviations: sink.deviations,
            answer_problem: sink.answers.and_then(Answers::problem),
        };
        listener(Event::End {
            file: self.name,
            ending,
        })
    }
}

/// A handle on a file with a position of its own, so that two members of an archive can be open at
/// once.
#[derive(Clone)]
struct Shared {
    file: std::rc::Rc<std::cell::RefCell<BufReader<File>>>,
    position: u64,
}

impl Shared {
    fn new(file: File) -> Self {
        Self {
            file: std::rc::Rc::new(BufReader::new(file).into()),
            position: 0,
        }
    }
}

impl Read for Shared {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.borrow_mut();
        let distance = self.position as i64 - file.stream_position()? as i64;
        file.seek_relative(distance)?;
        file.read(into)
            .inspect(|&count| self.position += count as u64)
    }
}

impl Seek for Shared {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        let position = match to {
            io::SeekFrom::Start(position) => Some(position),
            io::SeekFrom::Current(distance) => self.position.checked_add_signed(distance),
            io::SeekFrom::End(distance) => self
                .file
                .borrow()
                .get_ref()
                .metadata()?
                .len()
                .checked_add_signed(distance),
        };
        self.position = position
            .filter(|&position| i64::try_from(position).is_ok())
            .ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
