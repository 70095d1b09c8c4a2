//! Follows `--field` and `--id-field` through a value, and hands on a record for each board.

use std::io::BufRead;

use super::board::Held;
use super::scanner::{Kind, Result, Scanner};
use crate::input::dataset::record::Record;

/// What is left of a path. Empty at its end.
#[derive(Clone, Copy)]
pub(super) struct Path<'a>(&'a str);

impl<'a> Path<'a> {
    pub fn new(path: &'a str) -> Self {
        Self(path)
    }

    fn is_at_its_end(self) -> bool {
        matches!(self.0, "" | ".")
    }

    /// A key may take up several steps, since it can have a dot itself.
    fn after(self, key: &str) -> Option<Self> {
        let after = |path: &'a str| match path.strip_prefix(key)? {
            "" => Some(Self("")),
            rest => rest.strip_prefix('.').map(Self),
        };
        let path = Some(self.0).filter(|_| !self.is_at_its_end())?;
        after(path).or_else(|| after(path.strip_prefix('.')?))
    }
}

/// Where the two paths stand at a value. Either may have gone another way.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub board: Option<Path<'a>>,
    pub id: Option<Path<'a>>,
}

/// What a value holds of the record that it is part of.
#[derive(Default)]
struct Found {
    /// With its line.
    board: Option<(String, u64)>,
    id: Option<String>,
    /// Whether it held records of its own.
    has_records: bool,
}

/// A record, and whether its path led to a value.
pub(super) type OnRecord<'a> = dyn FnMut(Record, bool) -> Result<()> + 'a;

pub(super) struct Walk<'a, 'r> {
    pub separates_cells: bool,
    /// It is also tried from each record, if it has not led there.
    pub id_path: Option<Path<'a>>,
    pub has_found_an_id: bool,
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
        let id = place.id.or(self.id_path);
        let found = self.visit(scanner, Place { id, ..place }, outer_title)?;
        if found.has_records {
            return Ok(());
        }
        let title = found.id.or(outer_title.map(str::to_owned));
        let has_the_field = found.board.is_some();
        let (board, line) = found.board.unwrap_or((String::new(), first_line));
        self.emit(scanner, (board, line), title, has_the_field)
    }

    fn emit(
        &mut self,
        scanner: &mut Scanner<impl BufRead>,
        (board, line): (String, u64),
        title: Option<String>,
        has_the_field: bool,
    ) -> Result<()> {
        scanner.end_record();
        let record = Record {
            board: Ok(board),
            title,
            line,
            spans_lines: false,
        };
        (self.on_record)(record, has_the_field)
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
            kind @ (Kind::String | Kind::Word) if is_here(place.id) => {
                found.id =
                    Some(scanner.scalar()?).filter(|id| kind == Kind::String || id != "null");
                self.has_found_an_id = true;
            }
            Kind::Array if is_here(place.id) => {
                let id = scanner.written(true)?.text;
                found.id = Some(format!("[{}]", id.replace(['\t', '\n'], ",")));
                self.has_found_an_id = true;
            }
            Kind::Array if place.board.is_some() => {
                scanner.items(|scanner| self.record(scanner, place, outer_title))?;
                found.has_records = true;
            }
            Kind::Object if place.board.or(place.id).is_some() => {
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
        let only = scanner.board_or_list(self.separates_cells, |scanner, held| {
            let (board, has_the_field) = match held {
                Held::Board { written, line } => ((written.into_board(), line), true),
                Held::Object => (
                    (String::new(), scanner.line),
                    scanner.skip().map(|()| false)?,
                ),
            };
            self.emit(scanner, board, title.map(str::to_owned), has_the_field)
        })?;
        Ok(Found {
            has_records: only.is_none(),
            board: only.map(|written| (written.into_board(), line)),
            id: None,
        })
    }

    /// Of several keys that fit a path, the longest wins.
    fn object(
        &mut self,
        scanner: &mut Scanner<impl BufRead>,
        place: Place<'a>,
        outer_title: Option<&str>,
    ) -> Result<Found> {
        let mut found = Found::default();
        let (mut board_key, mut id_key) = (0, 0);
        let after = |key: &str| Place {
            board: place.board.and_then(|path| path.after(key)),
            id: place.id.and_then(|path| path.after(key)),
        };
        let each_value = after("*");
        scanner.members(|scanner, key| {
            let named = after(key);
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
            let inner = self.visit(scanner, named, found.id.as_deref().or(outer_title))?;
            found.has_records |= inner.has_records;
            if inner.board.is_some() && key.len() >= board_key {
                (found.board, board_key) = (inner.board, key.len());
            }
            if inner.id.is_some() && key.len() >= id_key {
                (found.id, id_key) = (inner.id, key.len());
            }
            Ok(())
        })?;
        Ok(found)
    }
}
