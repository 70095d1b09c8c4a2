//! Finds the files under the user's arguments, in sorted order. Links are followed, and each real
//! file is found once.

use std::path::{Path, PathBuf};

use hashbrown::HashSet;
use walkdir::WalkDir;

use super::Globs;
use super::file::STAGING_FOLDER;
use super::source::{Source, SourceKind, name_of};

/// Returns a value that is equal for all paths to one file, and the file's metadata.
#[cfg(unix)]
fn identity(
    path: &Path,
) -> std::io::Result<(impl std::hash::Hash + Eq + use<>, std::fs::Metadata)> {
    use std::os::unix::fs::MetadataExt;
    path.metadata()
        .map(|metadata| ((metadata.dev(), metadata.ino()), metadata))
}

/// Returns a value that is equal for all paths to one file, and the file's metadata.
#[cfg(not(unix))]
fn identity(
    path: &Path,
) -> std::io::Result<(impl std::hash::Hash + Eq + use<>, std::fs::Metadata)> {
    Ok((
        path.canonicalize().unwrap_or_else(|_| path.to_owned()),
        path.metadata()?,
    ))
}

/// Returns the files under `arguments`, in order. In folders, it leaves out hidden files and those
/// that `is_output` says a run has written.
pub fn walk<'a>(
    arguments: &'a [PathBuf],
    globs: &'a Globs,
    is_output: fn(&Path) -> bool,
) -> impl Iterator<Item = Source> + 'a {
    let mut seen = HashSet::new();
    let mut has_read_input = false;
    let mut arguments = arguments.iter();
    let mut folder: Option<walkdir::IntoIter> = None;
    std::iter::from_fn(move || {
        loop {
            let Some(entries) = &mut folder else {
                let path = arguments.next()?;
                let is_new = if path == "-" {
                    !std::mem::replace(&mut has_read_input, true)
                } else if path.is_dir() {
                    folder = Some(
                        WalkDir::new(path)
                            .follow_links(true)
                            .sort_by_file_name()
                            .into_iter(),
                    );
                    false
                } else {
                    globs.allow_file([path, path])
                        && identity(path).map_or(true, |(identity, _)| seen.insert(identity))
                };
                if is_new {
                    return Some(Source::named(path));
                }
                continue;
            };
            let found = |path: &Path, size, kind| {
                Some(Source {
                    name: name_of(path),
                    size,
                    kind,
                    is_named: false,
                })
            };
            let entry = match entries.next() {
                Some(Ok(entry)) => entry,
                Some(Err(error)) => match inaccessible_source(&error, globs) {
                    Some(source) => return Some(source),
                    None => continue,
                },
                None => {
                    folder = None;
                    continue;
                }
            };
            let path = entry.path();
            let is_folder = entry.file_type().is_dir();
            let is_allowed = || {
                let paths = [path, entry.relative_path()];
                if is_folder {
                    globs.allow_folder(paths)
                } else {
                    globs.allow_file(paths) && !is_output(path)
                }
            };
            let is_wanted = entry.depth() == 0 || !is_hidden(path) && is_allowed();
            match is_wanted.then(|| {
                identity(path).map(|(identity, metadata)| seen.insert(identity).then_some(metadata))
            }) {
                Some(Err(error)) => {
                    return found(path, None, SourceKind::Inaccessible(error.to_string()));
                }
                Some(Ok(Some(_))) if is_folder && entry.file_name() == STAGING_FOLDER => {
                    entries.skip_current_dir();
                    return found(path, None, SourceKind::Staging);
                }
                Some(Ok(Some(_))) if is_folder => {}
                Some(Ok(Some(metadata))) if metadata.is_file() => {
                    return found(
                        path,
                        Some(metadata.len()),
                        SourceKind::File(path.to_owned()),
                    );
                }
                Some(Ok(Some(_))) => return found(path, None, SourceKind::Special),
                _ if is_folder => entries.skip_current_dir(),
                _ => {}
            }
        }
    })
}

/// Turns an error from walking a folder into an `Inaccessible` source, so that it is reported.
/// Returns `None` for a loop of symbolic links, and for a path that is hidden or that `globs`
/// excludes.
fn inaccessible_source(error: &walkdir::Error, globs: &Globs) -> Option<Source> {
    let is_allowed = |path: &Path| {
        if path.is_dir() {
            globs.allow_folder([path, path])
        } else {
            globs.allow_file([path, path])
        }
    };
    let path = error
        .path()
        .filter(|path| error.loop_ancestor().is_none() && !is_hidden(path) && is_allowed(path))?;
    let reason = error
        .io_error()
        .map_or_else(|| error.to_string(), ToString::to_string);
    Some(Source {
        name: name_of(path),
        size: None,
        kind: SourceKind::Inaccessible(reason),
        is_named: false,
    })
}

fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
