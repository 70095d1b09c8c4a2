//! Reports the files in which a run left boards unread. An export lacks those boards, and must not
//! look complete.

use std::collections::HashSet;

use anyhow::Result;
use puzzlemill_formats::WarningCode;

use crate::program::store::Run;

/// Calls `tell` with one sentence for each file that the run did not read in full, naming the first
/// cause.
pub(crate) fn tell_omissions(run: &Run, mut tell: impl FnMut(String)) -> Result<()> {
    let mut told = HashSet::new();
    let mut chunks = run.chunks()?;
    while let Some(chunk) = chunks.next()? {
        let unread_boards = chunk
            .warnings
            .iter()
            .filter(|(_, warning)| warning.code == WarningCode::UnreadBoards)
            .map(|(file, warning)| (file, format!("line {}: {}", warning.line, warning.message)));
        let unread_files = chunk
            .troubles
            .iter()
            .filter_map(|(file, trouble)| Some((file, trouble.hidden_levels()?.to_owned())));
        for (file, cause) in unread_boards.chain(unread_files) {
            if told.insert(file.clone()) {
                tell(format!("the run did not read all of {file}: {cause}"));
            }
        }
    }
    Ok(())
}
