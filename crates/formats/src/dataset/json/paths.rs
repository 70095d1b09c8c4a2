//! Follows `--field`, `--id-field` and `--solution-field` through a value, and hands on a record for
//! each board.

use std::io::BufRead;

use super::board::{CellJoin, Held};
use super::scanner::{Kind, Result, Scanner};
use crate::dataset::LISTED_FIELDS;
use crate::dataset::record::Record;

/// What is left of a path. Empty at its end.
#[derive(Clone, Copy)]
pub(crate) struct Path<'a>(&'a str);

impl<'a> Path<'a> {
    pub fn new(path: &'a str) -> Self {
        Self(path)
    }

    fn is_at_its_end(self) -> bool {
        matches!(self.0, "" | ".")
    }

    /// Returns the steps that have led from the `whole` path to this rest of it.
    fn steps_taken(self, whole: Self) -> &'a str {
        whole.0.strip_suffix(self.0).unwrap_or_default()
    }

    /// A key may take up several steps, since it can have a dot itself.
    pub fn after(self, key: &str) -> Option<Self> {
        let after = |path: &'a str| match path.strip_prefix(key)? {
            "" => Some(Self("")),
            rest => rest.strip_prefix('.').map(Self),
        };
        let path = Some(self.0).filter(|_| !self.is_at_its_end())?;
        after(path).or_else(|| after(path.strip_prefix('.')?))
    }
}

/// Where the paths stand at a value. Any may have gone another way.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub board: Option<Path<'a>>,
    pub id: Option<Path<'a>>,
    pub solution: Option<Path<'a>>,
}

impl Place<'_> {
    fn after(self, key: &str) -> Self {
        Self {
            board: self.board.and_then(|path| path.after(key)),
            id: self.id.and_then(|path| path.after(key)),
            solution: self.solution.and_then(|path| path.after(key)),
        }
    }
}

/// What a value holds of the record that it is part of.
#[derive(Default)]
struct Found {
    /// With its line.
    board: Option<(std::result::Result<String, String>, u64)>,
    id: Option<String>,
    solution: Option<String>,
    /// Even if it held `null`.
    has_the_solution_field: bool,
    /// Whether it held records of its own.
    has_records: bool,
}

/// Whether the `--field` path led to a value in a record.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BoardField {
    Present,
    Missing,
}

/// A record, and whether its path led to a value.
pub(super) type OnRecord<'a> = dyn FnMut(Record, BoardField) -> Result<()> + 'a;

pub(super) struct Walk<'a, 'r> {
    pub join: CellJoin,
    /// The paths of id and solution are also tried from each record, if they have not led there.
    pub start: Place<'a>,
    pub has_found_an_id: bool,
    pub has_found_a_solution: bool,
    /// The paths of the fields seen so far, to list if an id or a solution is never found.
    pub fields: Vec<String>,
    pub on_record: &'a mut OnRecord<'r>,
}

impl<'a> Walk<'a, '_> {
    /// Reads one record, or the records within it. They fall back on `outer_title`.
    pub fn record(
        &mut self,
        scanner: &mut Scanner<impl BufRead>,
        place: Place<'a>,
        outer_title: Option<&str>,
    ) -> Result<()> {
        scanner.kind()?;
        let first_line = scanner.line;
        let place = Place {
            id: place.id.or(self.start.id),
            solution: place.solution.or(self.start.solution),
            ..place
        };
        let found = self.visit(scanner, place, outer_title)?;
        if found.has_records {
            return Ok(());
        }
        let field = match found.board {
            Some(_) => BoardField::Present,
            None => BoardField::Missing,
        };
        self.has_found_a_solution |= found.has_the_solution_field;
        let (board, line) = found.board.unwrap_or((Ok(String::new()), first_line));
        let record = Record {
            title: found.id.or(outer_title.map(str::to_owned)),
            solution: found.solution,
            ..Record::new(board, line)
        };
        self.emit(scanner, record, field)
    }

    fn emit(
        &mut self,
        scanner: &mut Scanner<impl BufRead>,
        record: Record,
        field: BoardField,
    ) -> Result<()> {
        scanner.end_record();
        (self.on_record)(record, field)
    }

    fn visit(
        &mut self,
        scanner: &mut Scanner<impl BufRead>,
        place: Place<'a>,
        outer_title: Option<&str>,
    ) -> Result<Found> {
        let mut found = Found::default();
        let is_here = |path: Option<Path>| path.is_some_and(Path::is_at_its_end);
        match scanner.kind()? {
            _ if is_here(place.board) => return self.boards(scanner, outer_title),
            _ if is_here(place.solution) => {
                found.solution = scanner.answer()?;
                found.id = found.solution.clone().filter(|_| is_here(place.id));
                found.has_the_solution_field = true;
                self.has_found_an_id |= is_here(place.id);
            }
            kind @ (Kind::String | Kind::Word) if is_here(place.id) => {
                found.id =
                    Some(scanner.scalar()?).filter(|id| kind == Kind::String || id != "null");
                self.has_found_an_id = true;
            }
            Kind::Array if is_here(place.id) => {
                let id = scanner.written(CellJoin::Tabs)?.text;
                found.id = Some(format!("[{}]", id.replace(['\t', '\n'], ",")));
                self.has_found_an_id = true;
            }
            Kind::Array if place.board.is_some() => {
                scanner.items(|scanner| self.record(scanner, place, outer_title))?;
                found.has_records = true;
            }
            Kind::Object if place.board.or(place.id).or(place.solution).is_some() => {
                return self.object(scanner, place, outer_title);
            }
            _ => scanner.skip()?,
        }
        Ok(found)
    }

    /// At the end of the path.
    fn boards(
        &mut self,
        scanner: &mut Scanner<impl BufRead>,
        title: Option<&str>,
    ) -> Result<Found> {
        let line = scanner.line;
        let only = scanner.board_or_list(self.join, |scanner, held| {
            let (board, line, field) = match held {
                Held::Board { written, line } => (written.into_board(), line, BoardField::Present),
                Held::Object => {
                    let line = scanner.line;
                    scanner.skip()?;
                    (Ok(String::new()), line, BoardField::Missing)
                }
            };
            let record = Record {
                title: title.map(str::to_owned),
                ..Record::new(board, line)
            };
            self.emit(scanner, record, field)
        })?;
        Ok(Found {
            has_records: only.is_none(),
            board: only.map(|written| (written.into_board(), line)),
            ..Found::default()
        })
    }

    /// Adds a key of the object at `place` to the fields, while a field is still being sought.
    fn note_field(&mut self, place: Place<'a>, key: &str) {
        let seeks_an_id = self.start.id.is_some() && !self.has_found_an_id;
        let seeks_a_solution = self.start.solution.is_some() && !self.has_found_a_solution;
        if !(seeks_an_id || seeks_a_solution) || self.fields.len() > LISTED_FIELDS {
            return;
        }
        let way_here = (place.solution.zip(self.start.solution))
            .or(place.id.zip(self.start.id))
            .or(place.board.zip(self.start.board));
        let parents = way_here.map_or("", |(rest, whole)| rest.steps_taken(whole));
        let is_this_field = |field: &String| field.strip_prefix(parents) == Some(key);
        if !self.fields.iter().any(is_this_field) {
            self.fields.push(format!("{parents}{key}"));
        }
    }

    /// Of several keys that fit a path, the longest wins.
    fn object(
        &mut self,
        scanner: &mut Scanner<impl BufRead>,
        place: Place<'a>,
        outer_title: Option<&str>,
    ) -> Result<Found> {
        let mut found = Found::default();
        let [mut board_key, mut id_key, mut solution_key] = [0; 3];
        let each_value = place.after("*");
        scanner.members(|scanner, key| {
            let named = place.after(key);
            if let Some(rest) = each_value
                .board
                .filter(|_| named.board.is_none() || key == "*")
            {
                found.has_records = true;
                let is_a_scalar = matches!(scanner.kind()?, Kind::String | Kind::Word);
                if is_a_scalar && !rest.is_at_its_end() {
                    return scanner.skip();
                }
                self.has_found_an_id |= each_value.id.is_some_and(Path::is_at_its_end);
                return self.record(scanner, each_value, Some(key));
            }
            self.note_field(place, key);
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
