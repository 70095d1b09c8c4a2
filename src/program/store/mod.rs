//! The run folder: a listing of the latest command's levels, and a journal of every result. See
//! docs/run-folder.md.

mod codec;
mod copies;
mod evidence;
mod find;
mod folder;
mod frames;
mod handle;
mod index;
mod interleave;
mod journal;
mod listing;
mod live;
mod lock;
mod lookup;
mod manifest;
mod merge;
mod migration;
mod record;
mod report_files;
mod results;
mod run;
mod saved;
mod shards;
mod staged;
#[cfg(test)]
mod tests;

pub use folder::is_run_output;
pub(crate) use folder::{Folder, is_run_folder};
pub(crate) use frames::FORMAT_VERSION;
pub(crate) use journal::{Journal, JournalBatch, JournalReader};
pub(crate) use listing::{Chunk, ChunkWriter, Chunks, ListedLevel, ListingWriter};
pub(crate) use live::{Activity, Announcer, LevelInProgress, LiveState};
pub(crate) use manifest::{Closing, Gained, Manifest, Settings, Shard};
pub(crate) use merge::merge;
pub(crate) use report_files::{PARQUET_WRITER, Report};
pub(crate) use results::Origin;
pub(crate) use run::Run;
pub(crate) use saved::{Cutoff, SavedResult};
pub(crate) use shards::common_manifest;
pub(crate) use staged::Staged;
