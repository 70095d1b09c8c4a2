//! The run folder: a listing of the latest command's levels, and a journal of every result. See
//! docs/run-folder.md.

mod codec;
mod copies;
mod find;
mod folder;
mod frames;
mod handle;
mod index;
mod journal;
mod listing;
mod live;
mod lock;
mod manifest;
mod merge;
mod run;
mod saved;
#[cfg(test)]
mod tests;

pub(crate) use folder::{Folder, PARQUET_WRITER, Report, Staged, is_run_folder, is_run_output};
pub(crate) use frames::FORMAT_VERSION;
pub(crate) use journal::{Batch, Journal, JournalReader};
pub(crate) use listing::{Chunk, ChunkWriter, Chunks, Listed, ListingWriter};
pub(crate) use live::{Activity, Announcer, LevelInProgress, Live};
pub(crate) use manifest::{Closing, Gained, Manifest, Settings, Shard};
pub(crate) use merge::{common_manifest, merge};
pub(crate) use run::{Origin, Run};
pub(crate) use saved::{Cutoff, Saved};
