//! Expands `*` and `?` in arguments, which Windows leaves to each program.

use std::ffi::{OsStr, OsString};

use glob::MatchOptions;

/// Replaces each argument that has wildcards with the paths that it matches, if there are any.
pub(super) fn expand_wildcards(arguments: Vec<OsString>) -> Vec<OsString> {
    let mut expanded: Vec<OsString> = Vec::new();
    for argument in arguments {
        // Quotes cannot protect this pattern, since PowerShell does not pass them on.
        let is_for_the_walk = expanded.last().is_some_and(|last| last == "--glob");
        match matching_paths(&argument).filter(|_| !is_for_the_walk) {
            Some(paths) => expanded.extend(paths),
            None => expanded.push(argument),
        }
    }
    expanded
}

/// Returns `None` if the argument has no wildcard, or matches nothing.
fn matching_paths(argument: &OsStr) -> Option<Vec<OsString>> {
    let pattern = argument.to_str().filter(|text| text.contains(['*', '?']))?;
    // On Windows a bracket is an ordinary character of a name.
    let pattern = pattern.replace('[', "[[]");
    let options = MatchOptions {
        case_sensitive: false,
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    // A folder that cannot be listed is passed on, so that the command reports it.
    let paths = glob::glob_with(&pattern, options)
        .ok()?
        .map(|found| found.unwrap_or_else(|error| error.path().to_owned()));
    let paths = Vec::from_iter(paths.map(OsString::from));
    (!paths.is_empty()).then_some(paths)
}
