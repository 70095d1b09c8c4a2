//! Data sets in CSV and JSON Lines, with a board in one field of each record.

use std::ops::ControlFlow;

use serde_json::{Map, Value};

use super::entry::{Entry, EntrySink, Notation};
use super::lines::{Lines, Utf8Stream, decode};
use super::xsb::{Rows, tidied};
use super::{Event, ReadOptions, digits};
use crate::model::{Fault, Reason};

const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];
/// How far down a header or a first record is looked for.
const HEAD_LINES: usize = 30;

pub(super) enum Dataset {
    JsonLines,
    Csv {
        header_index: usize,
        delimiter: u8,
    },
    /// It holds boards, but cannot be read as asked, for this reason.
    Closed(String),
}

pub(super) fn detect(lines: &mut Lines, options: &ReadOptions) -> Option<Dataset> {
    let field = options.field.as_deref();
    let closed = |kind: &str, names: Vec<String>| {
        let names = names
            .into_iter()
            .filter(|name| !name.is_empty())
            .take(12)
            .collect::<Vec<_>>()
            .join(", ");
        let names: String = names.chars().take(200).collect();
        Dataset::Closed(match field {
            None => format!(
                "a {kind} data set: name the field that holds the board with --field (it has: \
                 {names})"
            ),
            Some(field) => {
                format!("a {kind} data set without the --field {field:?} (it has: {names})")
            }
        })
    };

    let mut signs = lines
        .bytes(64)
        .iter()
        .filter(|sign| sign.is_ascii_graphic());
    if signs.next() == Some(&b'[') && signs.next() == Some(&b'{') {
        return Some(Dataset::Closed(
            "a JSON array: write one record a line (jq -c '.[]'), and name the board's --field"
                .to_owned(),
        ));
    }

    let mut objects = (0..HEAD_LINES)
        .map_while(|index| {
            lines
                .get(index)
                .map(|line| is_record(line).then(|| object(line)))
        })
        .flatten();
    if let Some(first) = objects
        .next()
        .flatten()
        .or_else(|| objects.next().flatten())
    {
        let keys: Vec<String> = first.keys().cloned().collect();
        let has_field = field.is_some_and(|field| {
            std::iter::once(first)
                .chain(objects.flatten())
                .any(|record| record.contains_key(field))
        });
        return Some(if has_field {
            Dataset::JsonLines
        } else {
            closed("JSON Lines", keys)
        });
    }

    if let Some(field) = field {
        for header_index in 0..HEAD_LINES {
            let Some(line) = lines.get(header_index) else {
                break;
            };
            let found = DELIMITERS
                .into_iter()
                .find(|&delimiter| column_of(&cells(line, delimiter), field).is_some());
            let Some(delimiter) = found else { continue };
            // Prose and titles can hold the field's name too, so anything but a plain header needs
            // a board below it.
            let columns = cells(line, delimiter).len();
            let is_on_top =
                header_index == 0 && (columns > 1 || !super::collection::starts_board_below(lines));
            if is_on_top || has_board_cell(lines, header_index + 1, delimiter, columns) {
                return Some(Dataset::Csv {
                    header_index,
                    delimiter,
                });
            }
        }
    }
    let first = lines.get(0)?.to_vec();
    let delimiter = DELIMITERS
        .into_iter()
        .rev()
        .max_by_key(|&delimiter| cells(&first, delimiter).len())?;
    let header = cells(&first, delimiter);
    has_board_cell(lines, 0, delimiter, header.len()).then(|| closed("CSV", header))
}

/// Blank lines, comments and the fences of a Markdown block are not.
fn is_record(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    !line.is_empty()
        && ![&b"# "[..], b"//", b"```"]
            .iter()
            .any(|start| line.starts_with(start))
}

fn object(line: &[u8]) -> Option<Map<String, Value>> {
    line.trim_ascii_start()
        .starts_with(b"{")
        .then(|| serde_json::from_str(&decode(line)).ok())
        .flatten()
}

fn cells(line: &[u8], delimiter: u8) -> Vec<String> {
    if !line.contains(&delimiter) && !line.contains(&b'"') {
        return vec![decode(line).trim().to_owned()];
    }
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .buffer_capacity(256)
        .from_reader(line);
    let record = reader
        .byte_records()
        .next()
        .and_then(Result::ok)
        .unwrap_or_default();
    record
        .iter()
        .map(|cell| decode(cell).trim().to_owned())
        .collect()
}

fn column_of(header: &[String], name: &str) -> Option<usize> {
    header.iter().position(|cell| cell == name).or_else(|| {
        header
            .iter()
            .position(|cell| cell.eq_ignore_ascii_case(name))
    })
}

fn has_board_cell(lines: &mut Lines, from: usize, delimiter: u8, columns: usize) -> bool {
    (from..from + HEAD_LINES).any(|index| {
        lines
            .get(index)
            .is_some_and(|line| opens_board_cell(line, delimiter, columns))
    })
}

/// Whether a cell on this line starts a board: in quotes that stay open, or with its rows on one
/// line.
fn opens_board_cell(line: &[u8], delimiter: u8, columns: usize) -> bool {
    let is_wall_row =
        |text: &[u8]| text.contains(&b'#') && text.iter().all(|glyph| b"#*-_ ".contains(glyph));
    let has_open_quote = memchr::memchr_iter(b'"', line).count() % 2 == 1;
    if let Some(quote) = memchr::memrchr(b'"', line).filter(|_| has_open_quote) {
        let starts_cell = quote == 0 || DELIMITERS.contains(&line[quote - 1]);
        let first_row = &line[quote + 1..];
        return starts_cell
            && (is_wall_row(first_row) && first_row.len() > 2
                || digits::header_of(first_row).is_some() && !first_row.contains(&b','));
    }
    let holds_rows = |cell: &String| {
        cell.contains('#')
            && cell.contains(['$', '*'])
            && (cell.contains('|') || cell.contains("\\n") || cell.starts_with('['))
    };
    columns > 1
        && !line.starts_with(b";")
        && line.contains(&b'#')
        && Some(cells(line, delimiter))
            .is_some_and(|cells| cells.len() == columns && cells.iter().any(holds_rows))
}

pub(super) fn read_json_lines(lines: &mut Lines, sink: &mut EntrySink) -> ControlFlow<()> {
    let mut records = Records::default();
    let options = sink.options;
    loop {
        let number = lines.number(0);
        let Some(line) = lines.get(0) else {
            return ControlFlow::Continue(());
        };
        if is_record(line) {
            let record = object(line);
            let field = |name: &Option<String>| {
                record
                    .as_ref()?
                    .get(name.as_deref()?)
                    .filter(|value| !value.is_null())
            };
            let title = field(&options.id_field)
                .map(|id| id.as_str().map_or_else(|| id.to_string(), str::to_owned));
            let board = if record.is_some() {
                Ok(field(&options.field).and_then(board_text))
            } else {
                Err("expected a JSON object")
            };
            records.emit(board, title, (number, false), sink)?;
        }
        lines.advance(1);
    }
}

/// A string, or an array of rows, each a string or an array of cells.
fn board_text(value: &Value) -> Option<String> {
    let cell = |cell: &Value| {
        cell.as_str()
            .map_or_else(|| format!("{cell} "), str::to_owned)
    };
    let row = |row: &Value| {
        row.as_str()
            .map(str::to_owned)
            .or_else(|| Some(row.as_array()?.iter().map(cell).collect()))
    };
    value.as_str().map(str::to_owned).or_else(|| {
        Some(
            value
                .as_array()?
                .iter()
                .map(row)
                .collect::<Option<Vec<String>>>()?
                .join("\n"),
        )
    })
}

pub(super) fn read_csv(
    lines: &mut Lines,
    header_index: usize,
    delimiter: u8,
    sink: &mut EntrySink,
) -> ControlFlow<()> {
    let header = cells(lines.get(header_index).unwrap_or_default(), delimiter);
    let [board_column, id_column] = [&sink.options.field, &sink.options.id_field]
        .map(|name| column_of(&header, name.as_deref()?));
    if let (Some(name), None) = (&sink.options.id_field, id_column) {
        sink.problem = Some(format!(
            "it has no --id-field {name:?} (it has: {})",
            header.join(", ")
        ));
    }
    lines.advance(header_index + 1);
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(Utf8Stream::new(lines));
    let mut records = Records::default();
    let mut record = csv::StringRecord::new();
    loop {
        reader.get_mut().finish_item();
        match reader.read_record(&mut record) {
            Ok(true) => {}
            Ok(false) => return ControlFlow::Continue(()),
            Err(error) => {
                sink.problem = Some(format!("line {}: {error}", reader.get_ref().line()));
                return ControlFlow::Continue(());
            }
        }
        // A spreadsheet saves an empty row as nothing but delimiters.
        if header.len() > 1 && record.iter().all(|cell| cell.trim().is_empty())
            || record.len() == 1 && &record[0] == "```"
        {
            continue;
        }
        let lines_from_board = record
            .iter()
            .skip(board_column.unwrap_or(0))
            .map(|cell| cell.matches('\n').count() as u64)
            .sum();
        let line = reader
            .get_ref()
            .line()
            .saturating_sub(lines_from_board)
            .max(1);
        let cell = board_column
            .and_then(|column| record.get(column))
            .unwrap_or_default();
        let listed = cell
            .starts_with('[')
            .then(|| board_text(&serde_json::from_str(&cell.replace('\'', "\"")).ok()?))
            .flatten();
        let title = id_column
            .and_then(|column| record.get(column))
            .map(|id| id.trim().to_owned());
        records.emit(
            Ok(Some(listed.unwrap_or_else(|| cell.replace("\\n", "\n")))),
            title,
            (line, cell.contains('\n')),
            sink,
        )?;
    }
}

#[derive(Default)]
struct Records {
    entry: Entry,
    rows: Rows,
}

impl Records {
    /// `spans_lines` says whether the board's rows are lines of the file too.
    fn emit(
        &mut self,
        board: Result<Option<String>, &str>,
        title: Option<String>,
        (line, spans_lines): (u64, bool),
        sink: &mut EntrySink,
    ) -> ControlFlow<()> {
        self.entry.begin(Notation::Xsb, line);
        let line_of = |offset: u64| line + if spans_lines { offset } else { 0 };
        match board.map(|text| text.filter(|text| !text.trim().is_empty())) {
            Err(message) => self.entry.reject(Fault::new(Reason::Syntax, message)),
            Ok(None) => {
                let field = sink.options.field.as_deref().unwrap_or_default();
                self.entry.reject(Fault::new(
                    Reason::Syntax,
                    format!("expected a board in the field {field:?}"),
                ));
            }
            Ok(Some(text))
                if text
                    .trim_start()
                    .starts_with(|sign: char| sign.is_ascii_digit())
                    && !text.contains('#') =>
            {
                self.digit_grid(&text, line_of, sink.options)
            }
            Ok(Some(text)) => {
                let text = text.replace("\r\n", "\n");
                let rows = (0..)
                    .zip(text.trim_end().split(['\n', '\r']))
                    .skip_while(|(_, row)| row.trim().is_empty());
                rows.for_each(|(offset, row)| {
                    self.rows
                        .add_line(&tidied(row.as_bytes()), line_of(offset), &mut self.entry)
                });
                self.rows.finish(&mut self.entry);
            }
        }
        self.entry.title = title.unwrap_or_default();
        sink.emit(&mut self.entry)
    }

    fn digit_grid(&mut self, text: &str, line_of: impl Fn(u64) -> u64, options: &ReadOptions) {
        let mut found = Vec::new();
        let mut collect = |event: Event| {
            if let Event::Level { entry, .. } = event {
                found.push(entry.clone());
            }
            if found.len() > 1 {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let options = ReadOptions {
            game: options.game,
            as_judge: true,
            ..ReadOptions::default()
        };
        let _ = digits::read(
            &mut Lines::new(text.as_bytes()),
            None,
            &mut EntrySink::new("", &options, &mut collect),
        );
        match <[Entry; 1]>::try_from(found) {
            Ok([mut grid]) => {
                grid.row_lines = (0..grid.puzzle.board.height.max(grid.row_lines.len()))
                    .map(|row| line_of(grid.line_of_row(row) - 1))
                    .collect();
                self.entry = Entry {
                    line: self.entry.line,
                    ..grid
                };
            }
            Err(_) => self.entry.reject(Fault::new(
                Reason::Syntax,
                "expected one digit grid with its header",
            )),
        }
    }
}
