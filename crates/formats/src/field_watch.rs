//! Notices an `--id-field` or `--solution-field` that a whole corpus has no use for.
//!
//! A data set reports by itself that it lacks such a field. A pack beside a data set is no mistake,
//! so only the end of the corpus shows that the field was found nowhere.

use crate::{Ending, LevelOrigin, ReadOptions, Warning, WarningCode};

/// Tracks whether any level of the input files came from a data set (CSV, JSON or Parquet), in
/// order to warn of an `--id-field` or `--solution-field` that had no effect.
#[derive(Default)]
pub struct FieldWatch {
    has_a_data_set: bool,
    /// The first file whose levels have no fields.
    first_text_file: Option<String>,
}

impl FieldWatch {
    /// Records whether the levels of a finished file, if it had any, came from a data set.
    pub fn note(&mut self, file: &str, ending: &Ending) {
        match ending.origin {
            Some(LevelOrigin::DataSet) => self.has_a_data_set = true,
            Some(LevelOrigin::Text) => {
                self.first_text_file.get_or_insert_with(|| file.to_owned());
            }
            None => {}
        }
    }

    /// Merges in `later`, a watch over files that come after the files of this one.
    pub fn add(&mut self, later: Self) {
        self.has_a_data_set |= later.has_a_data_set;
        self.first_text_file = self.first_text_file.take().or(later.first_text_file);
    }

    /// Returns a warning for each of `--id-field` and `--solution-field` that is set in `options`,
    /// if levels were read but none came from a data set. Each warning is paired with the file to
    /// report it for, which is the first file that had levels.
    pub fn warnings(&self, options: &ReadOptions) -> Vec<(String, Warning)> {
        let (Some(file), false) = (&self.first_text_file, self.has_a_data_set) else {
            return Vec::new();
        };
        let warning = |option: &str, name: &Option<String>, code| {
            let message = format!(
                "no record has the {option} {:?}, since no level was read from a data set \
                 (CSV, JSON or Parquet)",
                name.as_ref()?
            );
            Some((
                file.clone(),
                Warning {
                    line: 1,
                    code,
                    message,
                },
            ))
        };
        let id = warning("--id-field", &options.id_field, WarningCode::MissingIdField);
        let solution = warning(
            "--solution-field",
            &options.solution_field,
            WarningCode::MissingSolutionField,
        );
        id.into_iter().chain(solution).collect()
    }
}
