//! Handles the answer and solution files ("companions") among the arguments of `check`. Each is
//! used or refused, because a check that ignored one would pass without having looked at it.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use puzzlemill_formats::{
    self as formats, Companion, Entry, Event, Notation, ReadOptions, Source, WarningCode,
};

use crate::program::batch::Corpus;

/// Returns the one file that has the expected answers of all checked levels in order, or `None` if
/// there is no such file.
///
/// That file is `option`, the value of `--answers`, if given. Otherwise it is an answer file that
/// is named on the command line with a single file of levels, and that would not be read with that
/// file anyway, as in `check t.in student.out`.
///
/// Fails if an answer or solution file among the arguments would not be used.
pub(crate) fn shared_answer_file(
    corpus: &Corpus,
    option: Option<&Path>,
) -> Result<Option<PathBuf>> {
    let paths = corpus.paths.iter().map(PathBuf::as_path);
    let (companions, levels): (Vec<_>, Vec<_>) =
        paths.partition(|path| is_companion(path, &corpus.options));
    if companions.is_empty() || levels.is_empty() {
        return Ok(option.map(Path::to_owned));
    }
    let (answers, solutions): (Vec<_>, Vec<_>) = companions
        .into_iter()
        .partition(|path| Companion::named(path) == Some(Companion::Answers));

    if let Some(unused) = first_unused(&solutions, Companion::Solutions, corpus) {
        bail!(
            "{} cannot be used: a solution file must stand beside a checked file of its name \
             that holds one Sokoban level",
            unused.display()
        );
    }
    if let Some(option) = option {
        let mut others = answers.iter();
        if let Some(other) = others.find(|path| real_path(path) != real_path(option)) {
            bail!(
                "{} cannot be used beside --answers {}; give one of the two",
                other.display(),
                option.display()
            );
        }
        return Ok(Some(option.to_owned()));
    }
    match first_unused(&answers, Companion::Answers, corpus) {
        None => Ok(None),
        Some(only) if answers.len() == 1 && levels.len() == 1 && !levels[0].is_dir() => {
            Ok(Some(only.to_owned()))
        }
        Some(unused) => bail!(
            "it is unclear whose answers {} holds; pass it with --answers if they are for all \
             levels in order, or check it with its one file of levels",
            unused.display()
        ),
    }
}

/// Returns true if `path` is named like an answer or solution file and holds no level. A pipe is
/// judged by its name alone, since it can be read only once.
fn is_companion(path: &Path, options: &ReadOptions) -> bool {
    let mut stop_at_a_level = |event: Event| match event {
        Event::Level { .. } => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    };
    if Companion::named(path).is_none() || path.is_dir() {
        return false;
    }
    !path.is_file()
        || formats::read_source(&Source::named(path), options, &mut stop_at_a_level).is_continue()
}

/// Returns the first of the `named` answer or solution files (as `kind` says) that checking
/// `corpus` would ignore, or `None` if it would use them all. Such a file is used if it stands
/// beside a file of levels with a matching name, and suits those levels.
fn first_unused<'a>(named: &[&'a Path], kind: Companion, corpus: &Corpus) -> Option<&'a Path> {
    let mut unused: HashSet<_> = named.iter().map(|path| real_path(path)).collect();
    let mut files = corpus.sources().filter(|source| source.size.is_some());
    while !unused.is_empty()
        && let Some(source) = files.next()
    {
        let mut candidates = kind.paths_beside(Path::new(&source.name));
        let beside = candidates.find(|path| path.is_file());
        if let Some(beside) = beside.as_deref().map(real_path)
            && unused.contains(&beside)
            && uses_companion(&source, kind, &corpus.options)
        {
            unused.remove(&beside);
        }
    }
    let mut named = named.iter().copied();
    named.find(|path| unused.contains(&real_path(path)))
}

/// Returns true if reading `source` would use a file of this `kind` beside it, should one exist. An
/// answer file is used if `source` has a digit grid. A solution file is used if `source` has
/// exactly one board, and that board takes solutions in LURD notation.
fn uses_companion(source: &Source, kind: Companion, options: &ReadOptions) -> bool {
    let fits = |entry: &Entry| match kind {
        Companion::Answers => entry.notation == Notation::Digits,
        Companion::Solutions => entry.takes_lurd(),
    };
    let mut boards = 0;
    let mut has_a_fit = false;
    let _ = formats::read_source(source, options, &mut |event| {
        match event {
            Event::Level { file, entry } => {
                boards += 1;
                // The members of an archive have their companions inside it.
                has_a_fit |= file == source.name && fits(entry);
            }
            Event::Warning { warning, .. } if warning.code == WarningCode::UnreadBoards => {
                boards += 1;
            }
            _ => {}
        }
        match kind {
            Companion::Answers if has_a_fit => ControlFlow::Break(()),
            Companion::Solutions if boards > 1 => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    });
    has_a_fit && (kind == Companion::Answers || boards == 1)
}

/// Returns the canonical form of `path`, or `path` itself if it cannot be resolved.
fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
