//! Reads the members of a zip archive, in the order in which a folder would be walked.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::ControlFlow;
use std::path::Path;
use std::rc::Rc;

use zip::ZipArchive;

use super::companion::{OpenedCompanion, path_beside};
use super::skipping::{IN_STAGING_FOLDER, STAGING_FOLDER};
use super::{InputFile, signature};
use crate::lines::Lines;
use crate::{Event, Listener, Trouble};

/// The most bytes of an answer or solution file that are unpacked into memory.
const MAX_COMPANION_BYTES: u64 = 256 << 20;
/// The bytes that begin each member's local header.
const MEMBER_SIGNATURE: &[u8] = b"PK\x03\x04";
/// The most bytes in a data descriptor, the optional record of checksum and sizes that follows a
/// zip member's data.
const DESCRIPTOR_BYTES: u64 = 24;

/// An open zip archive that can be cloned to read a second member.
type Archive = ZipArchive<SharedFile>;

/// A file in a zip archive, with its path and its index in the archive's directory.
struct ZipMember {
    name: String,
    index: usize,
}

/// Reads every member of a zip archive, and reports the archive itself if it is damaged or has no
/// level.
pub(super) fn read(
    input: &InputFile,
    file: io::Result<File>,
    listener: &mut Listener,
) -> ControlFlow<()> {
    let mut archive = match file.and_then(|file| Ok(ZipArchive::new(SharedFile::new(file))?)) {
        Ok(archive) => archive,
        Err(error) => {
            let reason = format!("a damaged or incomplete zip archive: {error}");
            return input.end(Trouble::Unreadable(reason), listener);
        }
    };
    if let Some(reason) = office_document(&archive) {
        return input.end(input.without_levels(reason), listener);
    }
    let has_level = read_members(input, &mut archive, listener)?;
    match unlisted_members_problem(archive) {
        Some(reason) => input.end(Trouble::Unreadable(reason.to_owned()), listener),
        None if has_level => ControlFlow::Continue(()),
        None => input.end(input.without_levels("no levels"), listener),
    }
}

/// Returns the message that refuses the archive if it is an office document, whose parts would only
/// be misread.
fn office_document(archive: &Archive) -> Option<&'static str> {
    let has = |name| archive.index_for_name(name).is_some();
    let has_sheets = || {
        archive
            .file_names_raw()
            .any(|name| name.starts_with(b"xl/"))
    };
    if has("[Content_Types].xml") && has_sheets() {
        Some(signature::WORKBOOK)
    } else if has("[Content_Types].xml") || has("mimetype") && has("content.xml") {
        Some("an office document holds no levels: save it as CSV or plain text")
    } else {
        None
    }
}

/// Returns the archive's files sorted by path, without folders and hidden files.
fn members(archive: &Archive) -> Vec<ZipMember> {
    let is_hidden =
        |part: &str| part.starts_with('.') && part != "." && part != ".." || part == "__MACOSX";
    let member = |(index, raw_name): (usize, &[u8])| {
        let entry = archive.by_index_data(index).ok()?;
        let name = entry.name().unwrap_or(String::from_utf8_lossy(raw_name));
        let name = name.replace('\\', "/");
        let is_folder = name.ends_with('/') && entry.size() == 0;
        (!is_folder && !name.split('/').any(is_hidden)).then_some(ZipMember { name, index })
    };
    let names = archive.file_names_raw().enumerate();
    let mut members: Vec<_> = names.filter_map(member).collect();
    members.sort_by(|a, b| a.name.split('/').cmp(b.name.split('/')));
    members
}

/// Reads each member of the archive as a file of its own. Returns `Break` if the reading was
/// stopped, and otherwise `Continue` with whether any member held a level.
fn read_members(
    input: &InputFile,
    archive: &mut Archive,
    listener: &mut Listener,
) -> ControlFlow<(), bool> {
    let members = members(archive);
    let mut for_companions = archive.clone();
    let mut has_level = false;
    let mut watch = |event: Event| {
        has_level |= matches!(event, Event::Level { .. });
        listener(event)
    };
    for ZipMember { name, index } in &members {
        let member = InputFile {
            name: &format!("{}!/{name}", input.name),
            is_named: false,
            is_in_archive: true,
            ..*input
        };
        let mut folders = name.rsplit('/').skip(1);
        if folders.any(|folder| folder == STAGING_FOLDER) {
            member.skip(IN_STAGING_FOLDER, &mut watch)?;
            continue;
        }
        let beside = &mut |extension: &str| {
            let path = path_beside(Path::new(name), extension)?;
            unpack(path.to_str()?, &members, &mut for_companions)
        };
        match archive.by_index(*index) {
            Ok(content) => member.read(Lines::new(content), None, beside, &mut watch)?,
            Err(error) => member.end(Trouble::Unreadable(error.to_string()), &mut watch)?,
        }
    }
    ControlFlow::Continue(has_level)
}

/// Unpacks the member with this name into memory, and cuts it off after [`MAX_COMPANION_BYTES`].
/// Returns `None` if it is missing or damaged.
fn unpack(name: &str, members: &[ZipMember], archive: &mut Archive) -> Option<OpenedCompanion> {
    let found = members.binary_search_by(|other| other.name.split('/').cmp(name.split('/')));
    let packed = archive.by_index(members[found.ok()?].index).ok()?;
    let mut content = Vec::new();
    let mut packed = packed.take(MAX_COMPANION_BYTES);
    packed.read_to_end(&mut content).ok()?;
    Some((name.to_owned(), Box::new(io::Cursor::new(content))))
}

/// Returns an error message if the archive holds members that could not be read, because they share
/// a name with another member or are missing from the archive's directory.
fn unlisted_members_problem(mut archive: Archive) -> Option<&'static str> {
    if archive.has_duplicate_names() {
        return Some("several members have one name, and only the last was read: pack it anew");
    }
    let indices = 0..archive.len();
    let extent = |index| {
        let member = archive.by_index_raw(index).ok()?;
        let end = member.data_start()?.checked_add(member.compressed_size())?;
        Some((member.header_start(), end))
    };
    let mut extents: Vec<_> = indices.filter_map(extent).collect();
    extents.push((archive.central_directory_start(), u64::MAX));
    extents.sort_unstable();

    let mut file = archive.into_inner();
    let mut begins_a_member = |gap: u64| {
        let mut bytes = [0; DESCRIPTOR_BYTES as usize + MEMBER_SIGNATURE.len()];
        file.seek(SeekFrom::Start(gap)).is_ok()
            && file.read_exact(&mut bytes).is_ok()
            && memchr::memmem::find(&bytes, MEMBER_SIGNATURE).is_some()
    };
    let mut covered = 0;
    for (start, end) in extents {
        if start.saturating_sub(covered) > DESCRIPTOR_BYTES && begins_a_member(covered) {
            return Some("its directory is damaged, and leaves out some members: pack it anew");
        }
        covered = covered.max(end);
    }
    None
}

/// A handle on a file with a position of its own, so that two members can be open at once.
#[derive(Clone)]
struct SharedFile {
    file: Rc<RefCell<BufReader<File>>>,
    position: u64,
}

impl SharedFile {
    fn new(file: File) -> Self {
        Self {
            file: Rc::new(BufReader::new(file).into()),
            position: 0,
        }
    }
}

impl Read for SharedFile {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.borrow_mut();
        let distance = self.position as i64 - file.stream_position()? as i64;
        file.seek_relative(distance)?;
        file.read(into)
            .inspect(|&count| self.position += count as u64)
    }
}

impl Seek for SharedFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(distance) => self.position.checked_add_signed(distance),
            SeekFrom::End(distance) => {
                let length = self.file.borrow().get_ref().metadata()?.len();
                length.checked_add_signed(distance)
            }
        };
        self.position = position
            .filter(|&position| i64::try_from(position).is_ok())
            .ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
