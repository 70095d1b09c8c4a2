//! The reasons for skipping files, and which skipped files may hold levels all the same.

use super::signature;
use crate::Trouble;
use crate::dataset::is_missing_field_message;

/// The folder in which Spark keeps copies of the parts that it is writing.
pub(crate) const STAGING_FOLDER: &str = "_temporary";
/// The reason for skipping what is in the [`STAGING_FOLDER`].
pub(super) const IN_STAGING_FOLDER: &str =
    "no levels (_temporary has copies of a data set's parts)";
/// The reason for skipping a metadata file that lies beside a data set's parts.
pub(super) const DATA_SET_METADATA: &str = "no levels (it describes a data set, and has no rows)";
/// The words that end the reason for a file whose reading was abandoned part of the way.
pub(crate) const REST_NOT_READ: &str = "so the rest was not read";

/// Returns true if a file is a `_metadata`, `_common_metadata` or `_SUCCESS` file, which Spark,
/// Dask or pyarrow leave beside the files of a data set. Its first bytes, `head`, are checked too,
/// since a file of levels may have any name.
pub(super) fn describes_a_data_set(path: &str, head: &[u8]) -> bool {
    match path.rsplit('/').next() {
        Some("_metadata" | "_common_metadata") => head.starts_with(b"PAR1"),
        Some("_SUCCESS") => head.is_empty(),
        _ => false,
    }
}

impl Trouble {
    /// Returns the message of this trouble if the file may hold levels that were not read. Returns
    /// `None` if the file was skipped for a reason that suggests no such levels.
    ///
    /// A skipped file is judged by the wording of its message, because the saved results of a run
    /// keep nothing else about it.
    pub fn hidden_levels(&self) -> Option<&str> {
        match self {
            Self::Unreadable(reason) => Some(reason),
            Self::Skipped(reason) => {
                let may_hold_levels = is_missing_field_message(reason)
                    || reason.ends_with(REST_NOT_READ)
                    || signature::UNSUPPORTED_CONTAINERS.contains(&reason.as_str());
                may_hold_levels.then_some(reason)
            }
        }
    }
}
