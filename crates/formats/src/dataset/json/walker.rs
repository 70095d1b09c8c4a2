//! Follows the options' paths through a JSON value, and emits a record for each board.

use std::io::BufRead;

use super::board::{BoardListItem, CellJoin};
use super::paths::{CopiedField, FieldPath, FieldPaths};
use super::scanner::{JsonScanner, Result, ValueKind};
use crate::ReadOptions;
use crate::dataset::MAX_LISTED_FIELDS;
use crate::dataset::record::DatasetRecord;

/// The board, id and solution of a record, as far as they were found within one JSON value.
#[derive(Default)]
struct RecordParts {
    /// The board's text or error, with its line.
    board: Option<(std::result::Result<String, String>, u64)>,
    id: Option<String>,
    solution: Option<String>,
    /// The JSON text of each field that is copied whole.
    copies: Vec<(CopiedField, String)>,
    /// Whether the solution's field was there, even if it held `null`.
    has_the_solution_field: bool,
    /// Whether the value held records of its own, which have been emitted.
    has_records: bool,
}

impl RecordParts {
    /// Adds the parts of a value within this one. They win over those that were found before.
    #[inline]
    fn add(&mut self, inner: Self) {
        self.board = inner.board.or(self.board.take());
        self.id = inner.id.or(self.id.take());
        self.solution = inner.solution.or(self.solution.take());
        self.copies.extend(inner.copies);
        self.has_the_solution_field |= inner.has_the_solution_field;
        self.has_records |= inner.has_records;
    }
}

/// Whether the `--field` path led to a value in a record.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BoardField {
    Present,
    Missing,
}

/// A callback that receives each record, together with whether the record has the board's field
/// (`--field`). An error from the callback ends the reading.
pub(super) type OnRecord<'a> = dyn FnMut(DatasetRecord, BoardField) -> Result<()> + 'a;

/// Walks JSON values along the field paths, and passes each record that it finds to a callback.
pub(super) struct PathWalker<'a, 'r> {
    pub options: &'a ReadOptions,
    /// The copied fields that stand in the values around the present one, and before it.
    pub outer_copies: Vec<(CopiedField, String)>,
    /// The paths as the user gave them. If one that is not the board's does not lead into a nested
    /// record, it is followed afresh from that record.
    pub start: &'a FieldPaths<'a>,
    pub has_found_an_id: bool,
    pub has_found_a_solution: bool,
    /// The paths of the fields seen so far, to list if an id or a solution is never found.
    pub fields: Vec<String>,
    pub on_record: &'a mut OnRecord<'r>,
}

impl<'a> PathWalker<'a, '_> {
    /// Consumes the next JSON value, and passes it to the callback as one record. If the value
    /// holds several records, as an array does, passes each of those instead. A record that has no
    /// id gets `outer_title`, the id or key of an enclosing value, as its title.
    pub fn record(
        &mut self,
        scanner: &mut JsonScanner<impl BufRead>,
        paths: &FieldPaths<'a>,
        outer_title: Option<&str>,
    ) -> Result<()> {
        scanner.kind()?;
        let first_line = scanner.line;
        let paths = &paths.completed_by(self.start);
        let found = self.visit(scanner, paths, outer_title)?;
        if found.has_records {
            return Ok(());
        }
        let field = match found.board {
            Some(_) => BoardField::Present,
            None => BoardField::Missing,
        };
        self.has_found_a_solution |= found.has_the_solution_field;
        let (board, line) = found.board.unwrap_or((Ok(String::new()), first_line));
        let record = DatasetRecord {
            title: found.id.or(outer_title.map(str::to_owned)),
            solution: found.solution,
            ..self.new_record(board, line, &found.copies)
        };
        self.emit(scanner, record, field)
    }

    /// Returns a record with its goals and kept fields, from `copies` or else from the values
    /// around it.
    #[inline]
    fn new_record(
        &self,
        board: std::result::Result<String, String>,
        line: u64,
        copies: &[(CopiedField, String)],
    ) -> DatasetRecord {
        let copy_of = |wanted| {
            let mut all = self.outer_copies.iter().chain(copies);
            all.rfind(|(field, _)| *field == wanted)
                .map(|(_, text)| text)
        };
        // An array stays JSON, which a field's text may be too.
        let unquoted = |json: &String| serde_json::from_str(json).unwrap_or_else(|_| json.clone());
        let goals = copy_of(CopiedField::Goals).filter(|json| *json != "null");
        let kept = (0..self.options.kept_fields.len()).map(CopiedField::Kept);
        DatasetRecord {
            goals: goals.map(unquoted),
            rules: copy_of(CopiedField::Rules).map(unquoted),
            kept: kept.map(|field| copy_of(field).cloned()).collect(),
            ..DatasetRecord::new(board, line)
        }
    }

    /// Passes a record to the `on_record` callback, and restarts the scanner's count of bytes
    /// toward the size limit of a record.
    fn emit(
        &mut self,
        scanner: &mut JsonScanner<impl BufRead>,
        record: DatasetRecord,
        field: BoardField,
    ) -> Result<()> {
        scanner.end_record();
        (self.on_record)(record, field)
    }

    /// Consumes the next value, and returns the board, id and solution that `paths` lead to within
    /// it. Whole records that are nested in the value are passed to the callback instead, with
    /// `outer_title` as the title of those that have no id.
    fn visit(
        &mut self,
        scanner: &mut JsonScanner<impl BufRead>,
        paths: &FieldPaths<'a>,
        outer_title: Option<&str>,
    ) -> Result<RecordParts> {
        let mut found = RecordParts::default();
        let is_here = |path: Option<FieldPath>| path.is_some_and(FieldPath::is_at_its_end);
        match scanner.kind()? {
            _ if paths.need_a_copy() => return self.copy(scanner, paths, outer_title),
            _ if is_here(paths.board) => return self.boards(scanner, outer_title),
            kind if is_here(paths.solution) => {
                found.solution = match kind {
                    ValueKind::Array if self.options.has_samples => Some(scanner.copy()?),
                    _ => scanner.answer()?,
                };
                found.id = found.solution.clone().filter(|_| is_here(paths.id));
                found.has_the_solution_field = true;
                self.has_found_an_id |= is_here(paths.id);
            }
            kind @ (ValueKind::String | ValueKind::Word) if is_here(paths.id) => {
                found.id =
                    Some(scanner.scalar()?).filter(|id| kind == ValueKind::String || id != "null");
                self.has_found_an_id = true;
            }
            ValueKind::Array if is_here(paths.id) => {
                let id = scanner.board_text(CellJoin::Tabs)?.text;
                found.id = Some(format!("[{}]", id.replace(['\t', '\n'], ",")));
                self.has_found_an_id = true;
            }
            ValueKind::Array if paths.begin_with_an_index() => {
                return self.indexed_array(scanner, paths, outer_title);
            }
            ValueKind::Array if paths.board.is_some() => {
                scanner.items(|scanner| self.record(scanner, paths, outer_title))?;
                found.has_records = true;
            }
            ValueKind::Object if !paths.is_empty() => {
                return self.object(scanner, paths, outer_title);
            }
            _ => scanner.skip()?,
        }
        Ok(found)
    }

    /// Consumes a value that is copied whole, or a board or an answer of which a part is. Several
    /// paths may lead into it, so each kind is followed through a copy.
    fn copy(
        &mut self,
        scanner: &mut JsonScanner<impl BufRead>,
        paths: &FieldPaths<'a>,
        outer_title: Option<&str>,
    ) -> Result<RecordParts> {
        let (line, text) = (scanner.line, scanner.copy()?);
        let again = || JsonScanner::new(text.as_bytes(), line);
        let mut others = paths.clone();
        let mut within = FieldPaths::default();
        let mut found = RecordParts::default();
        for (field, path) in std::mem::take(&mut others.copied) {
            if path.is_at_its_end() {
                found.copies.push((field, text.clone()));
            } else if paths.end_at_a_board_or_answer() {
                within.copied.push((field, path));
            } else {
                others.copied.push((field, path));
            }
        }
        for paths in [within, others].iter().filter(|paths| !paths.is_empty()) {
            found.add(self.visit(&mut again(), paths, outer_title)?);
        }
        Ok(found)
    }

    /// Consumes an array, and returns the parts that the indices in `paths` lead to. The items are
    /// copied first, since an index may count from the end.
    fn indexed_array(
        &mut self,
        scanner: &mut JsonScanner<impl BufRead>,
        paths: &FieldPaths<'a>,
        outer_title: Option<&str>,
    ) -> Result<RecordParts> {
        let mut items = Vec::new();
        scanner.items(|scanner| {
            items.push((scanner.line, scanner.copy()?));
            Ok(())
        })?;
        let mut found = RecordParts::default();
        for (place, (line, text)) in items.iter().enumerate() {
            let inner = paths.after_item(place, items.len());
            if !inner.is_empty() {
                let again = &mut JsonScanner::new(text.as_bytes(), *line);
                found.add(self.visit(again, &inner, outer_title)?);
            }
        }
        Ok(found)
    }

    /// Consumes the value that `--field` names. If it is a single board, returns that board in the
    /// parts. If it is a list, passes each item to the callback as a record with this `title`, and
    /// returns parts in which only `has_records` is set.
    fn boards(
        &mut self,
        scanner: &mut JsonScanner<impl BufRead>,
        title: Option<&str>,
    ) -> Result<RecordParts> {
        let line = scanner.line;
        let only = scanner.board_or_list(CellJoin::of(self.options), |scanner, item| {
            let (board, line, field) = match item {
                BoardListItem::Board { board_text, line } => {
                    (board_text.into_board(), line, BoardField::Present)
                }
                BoardListItem::Object => {
                    let line = scanner.line;
                    scanner.skip()?;
                    (Ok(String::new()), line, BoardField::Missing)
                }
            };
            let record = DatasetRecord {
                title: title.map(str::to_owned),
                ..self.new_record(board, line, &[])
            };
            self.emit(scanner, record, field)
        })?;
        Ok(RecordParts {
            has_records: only.is_none(),
            board: only.map(|board_text| (board_text.into_board(), line)),
            ..RecordParts::default()
        })
    }

    /// Adds the dotted path of `key` to `self.fields`, the list that a warning about a missing
    /// field shows. `paths` are the remaining paths at the object that has the key. Does nothing if
    /// the list is full, or if every requested id and solution field has already been found.
    fn note_field(&mut self, paths: &FieldPaths<'a>, key: &str) {
        let seeks_an_id = self.start.id.is_some() && !self.has_found_an_id;
        let seeks_a_solution = self.start.solution.is_some() && !self.has_found_a_solution;
        if !(seeks_an_id || seeks_a_solution) || self.fields.len() > MAX_LISTED_FIELDS {
            return;
        }
        let way_here = (paths.solution.zip(self.start.solution))
            .or(paths.id.zip(self.start.id))
            .or(paths.board.zip(self.start.board));
        let parents = way_here.map_or("", |(rest, whole)| rest.steps_taken(whole));
        let is_this_field = |field: &String| field.strip_prefix(parents) == Some(key);
        if !self.fields.iter().any(is_this_field) {
            self.fields.push(format!("{parents}{key}"));
        }
    }

    /// Consumes an object, and returns the board, id and solution that `paths` lead to within it.
    /// If several keys match a path, as `a` and `a.b` both match `a.b`, the longest key wins. A `*`
    /// in the board's path makes the value under each key a record of its own.
    fn object(
        &mut self,
        scanner: &mut JsonScanner<impl BufRead>,
        paths: &FieldPaths<'a>,
        outer_title: Option<&str>,
    ) -> Result<RecordParts> {
        let mut found = RecordParts::default();
        let [mut board_key, mut id_key, mut solution_key] = [0; 3];
        let each_value = paths.after("*");
        let outer_count = self.outer_copies.len();
        let walked = scanner.members(|scanner, key| {
            let named = paths.after(key);
            if let Some(rest) = each_value
                .board
                .filter(|_| named.board.is_none() || key == "*")
            {
                found.has_records = true;
                let is_a_scalar = matches!(scanner.kind()?, ValueKind::String | ValueKind::Word);
                if is_a_scalar && !rest.is_at_its_end() {
                    return scanner.skip();
                }
                self.has_found_an_id |= each_value.id.is_some_and(FieldPath::is_at_its_end);
                return self.record(scanner, &each_value, Some(key));
            }
            self.note_field(paths, key);
            if named.is_empty() {
                return scanner.skip();
            }
            let mut inner = self.visit(scanner, &named, found.id.as_deref().or(outer_title))?;
            let is_longest = |longest: &mut usize| {
                *longest = key.len().max(*longest);
                key.len() == *longest
            };
            inner.board.take_if(|_| !is_longest(&mut board_key));
            inner.id.take_if(|_| !is_longest(&mut id_key));
            inner.solution.take_if(|_| !is_longest(&mut solution_key));
            self.outer_copies.extend_from_slice(&inner.copies);
            found.add(inner);
            Ok(())
        });
        self.outer_copies.truncate(outer_count);
        walked.map(|()| found)
    }
}
