//! Follows `--field`, `--id-field` and `--solution-field` through a JSON value, and emits a record
//! for each board.

use std::io::BufRead;

use super::board::{BoardListItem, CellJoin};
use super::scanner::{JsonScanner, Result, ValueKind};
use crate::dataset::MAX_LISTED_FIELDS;
use crate::dataset::record::DatasetRecord;

/// The keys of a dotted path such as `meta.board` that remain to be followed into a JSON value. It
/// is empty, or just `.`, once the value that the path names has been reached.
#[derive(Clone, Copy)]
pub(crate) struct FieldPath<'a>(&'a str);

impl<'a> FieldPath<'a> {
    pub fn new(path: &'a str) -> Self {
        Self(path)
    }

    fn is_at_its_end(self) -> bool {
        matches!(self.0, "" | ".")
    }

    /// Returns the part of the path `whole` that has already been followed, given that `self` is
    /// the remainder. For `meta.board` with the remainder `board`, that is `meta.`.
    fn steps_taken(self, whole: Self) -> &'a str {
        whole.0.strip_suffix(self.0).unwrap_or_default()
    }

    /// Returns the rest of the path after the object key `key`, or `None` if the path does not
    /// begin with that key. The key may itself contain dots: `a.b.c` after the key `a.b` is `c`.
    pub fn after(self, key: &str) -> Option<Self> {
        let after = |path: &'a str| match path.strip_prefix(key)? {
            "" => Some(Self("")),
            rest => rest.strip_prefix('.').map(Self),
        };
        let path = Some(self.0).filter(|_| !self.is_at_its_end())?;
        after(path).or_else(|| after(path.strip_prefix('.')?))
    }
}

/// What remains of the `--field`, `--id-field` and `--solution-field` paths on reaching one JSON
/// value. A path is `None` if it was not given, or does not lead through this value.
#[derive(Clone, Copy)]
pub(super) struct FieldPaths<'a> {
    pub board: Option<FieldPath<'a>>,
    pub id: Option<FieldPath<'a>>,
    pub solution: Option<FieldPath<'a>>,
}

impl FieldPaths<'_> {
    /// Returns what remains of each path after stepping into the value under the object key `key`.
    fn after(self, key: &str) -> Self {
        Self {
            board: self.board.and_then(|path| path.after(key)),
            id: self.id.and_then(|path| path.after(key)),
            solution: self.solution.and_then(|path| path.after(key)),
        }
    }
}

/// The board, id and solution of a record, as far as they were found within one JSON value.
#[derive(Default)]
struct RecordParts {
    /// The board's text or error, with its line.
    board: Option<(std::result::Result<String, String>, u64)>,
    id: Option<String>,
    solution: Option<String>,
    /// Whether the solution's field was there, even if it held `null`.
    has_the_solution_field: bool,
    /// Whether the value held records of its own, which have been emitted.
    has_records: bool,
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
    pub join: CellJoin,
    /// The paths as the user gave them. If the id's or the solution's path does not lead into a
    /// nested record, it is followed afresh from that record.
    pub start: FieldPaths<'a>,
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
        paths: FieldPaths<'a>,
        outer_title: Option<&str>,
    ) -> Result<()> {
        scanner.kind()?;
        let first_line = scanner.line;
        let paths = FieldPaths {
            id: paths.id.or(self.start.id),
            solution: paths.solution.or(self.start.solution),
            ..paths
        };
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
            ..DatasetRecord::new(board, line)
        };
        self.emit(scanner, record, field)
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
        paths: FieldPaths<'a>,
        outer_title: Option<&str>,
    ) -> Result<RecordParts> {
        let mut found = RecordParts::default();
        let is_here = |path: Option<FieldPath>| path.is_some_and(FieldPath::is_at_its_end);
        match scanner.kind()? {
            _ if is_here(paths.board) => return self.boards(scanner, outer_title),
            _ if is_here(paths.solution) => {
                found.solution = scanner.answer()?;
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
            ValueKind::Array if paths.board.is_some() => {
                scanner.items(|scanner| self.record(scanner, paths, outer_title))?;
                found.has_records = true;
            }
            ValueKind::Object if paths.board.or(paths.id).or(paths.solution).is_some() => {
                return self.object(scanner, paths, outer_title);
            }
            _ => scanner.skip()?,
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
        let only = scanner.board_or_list(self.join, |scanner, item| {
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
                ..DatasetRecord::new(board, line)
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
    fn note_field(&mut self, paths: FieldPaths<'a>, key: &str) {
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
        paths: FieldPaths<'a>,
        outer_title: Option<&str>,
    ) -> Result<RecordParts> {
        let mut found = RecordParts::default();
        let [mut board_key, mut id_key, mut solution_key] = [0; 3];
        let each_value = paths.after("*");
        scanner.members(|scanner, key| {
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
                return self.record(scanner, each_value, Some(key));
            }
            self.note_field(paths, key);
            let inner = self.visit(scanner, named, found.id.as_deref().or(outer_title))?;
            found.has_records |= inner.has_records;
            found.has_the_solution_field |= inner.has_the_solution_field;
            if inner.board.is_some() && key.len() >= board_key {
                (found.board, board_key) = (inner.board, key.len());
            }
            if inner.id.is_some() && key.len() >= id_key {
                (found.id, id_key) = (inner.id, key.len());
            }
            if inner.solution.is_some() && key.len() >= solution_key {
                (found.solution, solution_key) = (inner.solution, key.len());
            }
            Ok(())
        })?;
        Ok(found)
    }
}
