//! Reads data sets in CSV, with commas, semicolons or tabs.

use std::ops::ControlFlow;

use super::record::{DatasetRecord, RecordReader};
use super::{
    DatasetDetection, DatasetLayout, FoundFields, HEAD_LINES, list_names, missing_field_message,
    rules_field, warn_of_missing_fields,
};
use crate::encoding::decode;
use crate::headed::header_of;
use crate::lines::Lines;
use crate::sink::EntrySink;
use crate::{ReadOptions, xsb};

const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];
/// The most bytes in a CSV record whose quoted cell spans several lines. It is enough for the
/// largest board, even with a separator between its cells.
const MAX_QUOTED_BYTES: usize = 16 << 20;

/// The columns that state a record's curling rules.
struct RulesColumns {
    /// The column that has all of them.
    whole: Option<usize>,
    /// Each rule's name with a column of its own, as when pandas flattens `rules.edge`.
    flattened: Vec<(&'static str, usize)>,
}

impl RulesColumns {
    fn among(header: &[String], field: &str) -> Self {
        let with_column = |rule| Some((rule, column_of(header, &format!("{field}.{rule}"))?));
        let rules = ["blocks", "edge", "max_throws"].into_iter();
        Self {
            whole: column_of(header, field),
            flattened: rules.filter_map(with_column).collect(),
        }
    }

    /// Returns the text of the rules in a record's `cells`, or `None` if it states none.
    fn text_in(&self, cells: &[String]) -> Option<String> {
        let filled = |column: usize| cells.get(column).filter(|cell| !cell.trim().is_empty());
        if self.flattened.iter().all(|&(_, it)| filled(it).is_none()) {
            return filled(self.whole?).cloned();
        }
        let pair = |&(rule, column): &(&str, usize)| match filled(column) {
            Some(value) => Some(format!("{rule}={value} ")),
            // The null of an exported record that has no throw limit becomes an empty cell.
            None => (rule == "max_throws").then(|| format!("{rule}=none ")),
        };
        Some(self.flattened.iter().filter_map(pair).collect())
    }
}

/// Where a CSV file has its header, and which delimiter it uses.
pub(crate) struct CsvLayout {
    /// The number of lines before the header.
    header_index: usize,
    delimiter: u8,
}

/// Splits CSV records into cells.
struct CsvSplitter {
    reader: csv_core::Reader,
    /// Room for the cell that is being read.
    cell: Vec<u8>,
}

impl CsvSplitter {
    fn new(delimiter: u8) -> Self {
        Self {
            reader: csv_core::ReaderBuilder::new().delimiter(delimiter).build(),
            cell: Vec::new(),
        }
    }

    /// Returns the unquoted cells of one record.
    fn cells(&mut self, record: &[u8]) -> Vec<String> {
        let mut cells = Vec::new();
        let mut rest = record;
        let Self { reader, cell } = self;
        cell.resize(cell.len().max(record.len() + 1), 0);
        let mut length = 0;
        reader.reset();
        loop {
            let (result, read, written) = reader.read_field(rest, &mut cell[length..]);
            rest = &rest[read..];
            length += written;
            match result {
                csv_core::ReadFieldResult::Field { .. } => {
                    cells.push(decode(&cell[..std::mem::take(&mut length)]).into_owned());
                }
                csv_core::ReadFieldResult::InputEmpty => {}
                _ => return cells,
            }
        }
    }
}

/// Returns the cells of one line, without the spaces around them.
fn trimmed_cells(line: &[u8], delimiter: u8) -> Vec<String> {
    // Every file's first lines come here, and a parser takes long to set up.
    if !line.contains(&b'"') {
        let cells = line.split(|&byte| byte == delimiter);
        return cells.map(|cell| decode(cell).trim().to_owned()).collect();
    }
    let cells = CsvSplitter::new(delimiter).cells(line);
    cells.iter().map(|cell| cell.trim().to_owned()).collect()
}

/// Returns the index of the column with this name. An exact match wins over one that ignores case.
fn column_of(header: &[String], name: &str) -> Option<usize> {
    let loosely = || {
        header
            .iter()
            .position(|cell| cell.eq_ignore_ascii_case(name))
    };
    header.iter().position(|cell| cell == name).or_else(loosely)
}

/// Decides from the first lines whether a file is a CSV data set. Returns `Readable` if a header
/// has the `--field` column, `Refused` if the file has boards in CSV cells but that column is not
/// named or not found, and `None` otherwise.
pub(super) fn detect(lines: &mut Lines, options: &ReadOptions) -> Option<DatasetDetection> {
    let field = options.field.as_deref();
    let with_the_field = |index| header_at(lines, index, field?);
    if let Some(layout) = (0..HEAD_LINES).find_map(with_the_field) {
        return Some(DatasetDetection::Readable(DatasetLayout::Csv(layout)));
    }
    let first = lines.get(0)?;
    let headers = DELIMITERS.map(|delimiter| (delimiter, trimmed_cells(first, delimiter)));
    let (delimiter, header) = headers
        .into_iter()
        .rev()
        .max_by_key(|(_, trimmed_cells)| trimmed_cells.len())?;
    let reason = || missing_field_message("CSV", field, &list_names(&header));
    has_board_cell(lines, 0, delimiter, header.len()).then(|| DatasetDetection::Refused(reason()))
}

/// Returns the file's layout if the line at `header_index` is a CSV header with a column named
/// `field`, and `None` otherwise.
///
/// Prose and level titles can contain that name too. So a line counts as a header only if a CSV
/// cell below it starts a board, if the next line starts a cell of several lines, as a prompt is,
/// or if it is the first line and is not just the title of an XSB board.
fn header_at(lines: &mut Lines, header_index: usize, field: &str) -> Option<CsvLayout> {
    let line = lines.get(header_index)?;
    let (delimiter, columns) = DELIMITERS.into_iter().find_map(|delimiter| {
        let header = trimmed_cells(line, delimiter);
        column_of(&header, field).map(|_| (delimiter, header.len()))
    })?;
    let is_on_top = header_index == 0 && (columns > 1 || !is_title_of_a_board(lines));
    let is_header = is_on_top
        || has_board_cell(lines, header_index + 1, delimiter, columns)
        || columns > 1 && opens_a_long_cell(lines.get(header_index + 1)?, delimiter);
    is_header.then_some(CsvLayout {
        header_index,
        delimiter,
    })
}

/// Returns true if a cell on this line opens a quote that the line does not close.
fn opens_a_long_cell(line: &[u8], delimiter: u8) -> bool {
    let is_open = memchr::memchr_iter(b'"', line).count() % 2 == 1;
    is_open && (line.starts_with(b"\"") || memchr::memmem::find(line, &[delimiter, b'"']).is_some())
}

/// Returns true if an XSB board begins just below the current line.
fn is_title_of_a_board(lines: &mut Lines) -> bool {
    (1..3).any(|start| {
        let is_packed = lines.get(start).is_some_and(|row| row.contains(&b'|'));
        !is_packed && xsb::XsbBlock::at(lines, start).is_some_and(|block| block.end - start > 2)
    })
}

/// Returns true if a CSV cell starts a board on any of the [`HEAD_LINES`] lines that begin at the
/// index `from`. `columns` is the number of cells in the header.
fn has_board_cell(lines: &mut Lines, from: usize, delimiter: u8, columns: usize) -> bool {
    let opens_one = |line| opens_board_cell(line, delimiter, columns);
    let end = lines.look_ahead(from + HEAD_LINES);
    lines.seen(from.min(end)..end).any(opens_one)
}

/// Returns true if a CSV cell on this line looks like the start of a board. Either the cell opens a
/// quote that this line does not close and begins like a board, or it holds a whole XSB board on
/// one line. In the second case the line must have `columns` cells, as the header does.
fn opens_board_cell(line: &[u8], delimiter: u8, columns: usize) -> bool {
    let is_wall_row =
        |text: &[u8]| text.contains(&b'#') && text.iter().all(|glyph| b"#*-_ ".contains(glyph));
    let has_open_quote = memchr::memchr_iter(b'"', line).count() % 2 == 1;
    if let Some(quote) = memchr::memrchr(b'"', line).filter(|_| has_open_quote) {
        let starts_cell = quote == 0 || DELIMITERS.contains(&line[quote - 1]);
        let first_row = &line[quote + 1..];
        return starts_cell
            && (is_wall_row(first_row) && first_row.len() > 2
                || header_of(first_row).is_some() && !first_row.contains(&b','));
    }
    let holds_rows = |cell: &String| {
        cell.contains('#')
            && cell.contains(['$', '*'])
            && (cell.contains('|') || cell.contains("\\n") || cell.starts_with('['))
    };
    columns > 1
        && !line.starts_with(b";")
        && line.contains(&b'#')
        && Some(trimmed_cells(line, delimiter))
            .is_some_and(|cells| cells.len() == columns && cells.iter().any(holds_rows))
}

/// Returns the number of lines in the CSV record that begins at the current line.
///
/// Returns `None` if a quoted cell is not closed before the end of the file or within
/// [`MAX_QUOTED_BYTES`]. It also does so if the quote that would close the cell is on a later line
/// and is not at the end of a cell. Such a quote probably opens a cell of another record, and a CSV
/// parser would merge the two records.
fn record_length(lines: &mut Lines, delimiter: u8) -> Option<usize> {
    let mut opened_on = None;
    let mut bytes = 0;
    for index in 0.. {
        let line = lines.get(index).filter(|_| bytes <= MAX_QUOTED_BYTES)?;
        bytes += line.len() + 1;
        let mut quotes = memchr::memchr_iter(b'"', line).peekable();
        while let Some(at) = quotes.next() {
            let after = line[at + 1..].iter().find(|&&byte| byte != b' ');
            match opened_on {
                None if at == 0 || line[at - 1] == delimiter => opened_on = Some(index),
                None => {}
                Some(_) if quotes.next_if_eq(&(at + 1)).is_some() => {}
                Some(start) if start < index && after.is_some_and(|&byte| byte != delimiter) => {
                    return None;
                }
                Some(_) => opened_on = None,
            }
        }
        if opened_on.is_none() {
            return Some(index + 1);
        }
    }
    None
}

/// Consumes the first line of a record whose quoted cell never closes, and the lines after it that
/// look like further rows of its board.
fn skip_broken_record(lines: &mut Lines, delimiter: u8) {
    let is_a_row = |line: &[u8]| {
        let first_cell = line.split(|&byte| byte == delimiter).next().unwrap_or(line);
        let is_all = first_cell.len() == line.len();
        let is_drawn = first_cell.ends_with(b"#");
        (is_all || is_drawn) && !line.starts_with(b"\"") && !first_cell.contains(&b'|')
    };
    lines.advance(1);
    while lines.get(0).is_some_and(is_a_row) {
        lines.advance(1);
    }
}

/// Reads each record below the header as one level.
pub(super) fn read(layout: CsvLayout, lines: &mut Lines, sink: &mut EntrySink) -> ControlFlow<()> {
    let options = sink.options;
    let header_line = lines.number(layout.header_index);
    let header = trimmed_cells(
        lines.get(layout.header_index).unwrap_or_default(),
        layout.delimiter,
    );
    let column = |name: &Option<String>| column_of(&header, name.as_deref()?);
    let board_column = column(&options.field).expect("the header has been found by it");
    let id_column = column(&options.id_field);
    let solution_column = column(&options.solution_field);
    let goals_column = column(&options.goals_field);
    let rules_columns = RulesColumns::among(&header, &rules_field(options));
    let kept_columns = options.kept_fields.iter();
    let kept_columns = Vec::from_iter(kept_columns.map(|name| column_of(&header, name)));
    let found = FoundFields {
        id: id_column.is_some(),
        solution: solution_column.is_some(),
    };
    warn_of_missing_fields(found, header_line, &header, sink)?;
    lines.advance(layout.header_index + 1);

    let mut splitter = CsvSplitter::new(layout.delimiter);
    let mut records = RecordReader::default();
    let mut text = Vec::new();
    while lines.get(0).is_some() {
        let mut record = DatasetRecord::new(Ok(String::new()), lines.number(0));
        let Some(length) = record_length(lines, layout.delimiter) else {
            skip_broken_record(lines, layout.delimiter);
            record.board = Err(format!(
                "a quote opens here, and does not close at a cell's end within {} MiB",
                MAX_QUOTED_BYTES >> 20
            ));
            records.emit(record, sink)?;
            continue;
        };
        text.clear();
        for line in lines.seen(0..length) {
            text.extend_from_slice(line);
            text.push(b'\n');
        }
        text.pop();
        lines.advance(length);
        let mut cells = splitter.cells(&text);
        // A spreadsheet saves an empty row as nothing but delimiters.
        let is_empty = header.len() > 1 && cells.iter().all(|cell| cell.trim().is_empty());
        if is_empty || text.is_empty() || text == b"```" {
            continue;
        }
        let before = cells.iter().take(board_column);
        record.line += before
            .map(|cell| cell.matches('\n').count() as u64)
            .sum::<u64>();
        record.title = id_column.and_then(|column| Some(cells.get(column)?.trim().to_owned()));
        record.solution = solution_column.and_then(|column| cells.get(column).cloned());
        // An answer with commas, typed without quotes, spills over the header's end.
        if let Some(last) = solution_column.filter(|column| column + 1 == header.len()) {
            record.solution = cells.get(last..).map(|spilt| spilt.join(","));
        }
        let cell_in = |column: Option<usize>| cells.get(column?);
        record.goals = cell_in(goals_column).cloned();
        record.rules = rules_columns.text_in(&cells);
        let as_json = |&column: &Option<usize>| serde_json::to_string(cell_in(column)?).ok();
        record.kept = kept_columns.iter().map(as_json).collect();
        let cell = cells
            .get_mut(board_column)
            .map(std::mem::take)
            .unwrap_or_default();
        record.spans_lines = cell.contains('\n');
        record.board = Ok(cell);
        let line = record.line;
        records.emit(record, sink)?;
        let has_rows = |cell: &String| cell.contains(['\n', '|']);
        if cells.iter().skip(header.len()).any(has_rows) {
            sink.report_unread(line, "the record has more cells than the header")?;
        }
    }
    ControlFlow::Continue(())
}
