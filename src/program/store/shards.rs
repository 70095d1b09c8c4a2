//! Checks that runs are shards of one corpus.

use anyhow::{Result, bail};

use super::{Manifest, Run};

/// Returns the manifest for the union of `runs`. Fails if they differ in corpus, number of shards
/// or rules.
pub(crate) fn common_manifest(runs: &[Run]) -> Result<Manifest> {
    let Some((first, others)) = runs.split_first() else {
        bail!("none of the runs has listed its levels yet")
    };
    let mut manifest = first.manifest.clone();
    for other in others {
        let ours = &first.manifest;
        let theirs = &other.manifest;
        let differences = [
            (
                ours.corpus != theirs.corpus,
                "their corpora differ, in levels, in their rules or in paths",
            ),
            (
                ours.settings.shards.count != theirs.settings.shards.count,
                "they are split into different numbers of shards",
            ),
            (
                ours.settings.rules != theirs.settings.rules,
                "they were solved under different rules or objectives",
            ),
        ];
        if let Some((_, why)) = differences.into_iter().find(|&(differs, _)| differs) {
            bail!(
                "{} and {} do not belong together: {why}",
                first.folder.display(),
                other.folder.display()
            );
        }
        manifest.solver_revision = manifest.solver_revision.max(theirs.solver_revision);
        manifest.difficulty_version = manifest.difficulty_version.max(theirs.difficulty_version);
        manifest
            .settings
            .shards
            .held
            .extend(&theirs.settings.shards.held);
    }
    manifest.settings.shards.held.sort_unstable();
    manifest.settings.shards.held.dedup();
    Ok(manifest)
}
