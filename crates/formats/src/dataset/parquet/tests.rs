//! Tests of Parquet files with true and with forged counts.

use std::sync::Arc;

use parquet::basic::{Compression, Encoding};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::data_type::{ByteArray, ByteArrayType};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::properties::{WriterProperties, WriterVersion};
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::schema::parser::parse_message_type;

use crate::testing::read_with;
use crate::tests::{ROOM, kinds_of};
use crate::{ReadOptions, Trouble};

/// The schema of a column that holds each board as one string.
const TEXT: &str = "required binary board (STRING);";
/// The schema of a column that holds each board as a list of rows.
const ROWS: &str = "repeated binary board (STRING);";
/// The largest count that a Parquet header can hold.
const HUGE: u32 = i32::MAX as u32;

/// Reads a file, and returns each level's game or fault code, and the file's troubles.
fn read(file: &[u8]) -> (Vec<&'static str>, Vec<Trouble>) {
    let options = ReadOptions {
        field: Some("board".to_owned()),
        ..ReadOptions::default()
    };
    let (entries, troubles) = read_with(file, &options);
    (kinds_of(&entries), troubles)
}

fn writer(columns: &str, properties: WriterProperties) -> SerializedFileWriter<Vec<u8>> {
    let schema = parse_message_type(&format!("message row {{ {columns} }}")).unwrap();
    SerializedFileWriter::new(Vec::new(), Arc::new(schema), Arc::new(properties)).unwrap()
}

/// The description of a Parquet file of one column, whose footer may claim any counts.
struct ForgedFile {
    column: &'static str,
    rows: u32,
    values: u32,
    pages: Vec<Page>,
    /// If given, the pages claim to be in Snappy and to unpack to this many bytes.
    unpacked_size: Option<usize>,
}

impl ForgedFile {
    fn of_one_row(pages: Vec<Page>) -> Self {
        Self {
            column: TEXT,
            rows: 1,
            values: 1,
            pages,
            unpacked_size: None,
        }
    }

    /// Returns the bytes of the file.
    fn file(self) -> Vec<u8> {
        let mut chunk = TrackedWrite::new(tempfile::tempfile().unwrap());
        for page in self.pages {
            let size = self.unpacked_size.unwrap_or(page.buffer().len());
            let mut pages = SerializedPageWriter::new(&mut chunk);
            pages.write_page(CompressedPage::new(page, size)).unwrap();
        }
        let length = chunk.bytes_written();
        let mut file = writer(self.column, WriterProperties::default());
        let compression = match self.unpacked_size {
            Some(_) => Compression::SNAPPY,
            None => Compression::UNCOMPRESSED,
        };
        let metadata = ColumnChunkMetaData::builder(file.schema_descr().column(0))
            .set_compression(compression)
            .set_num_values(self.values.into())
            .set_total_compressed_size(length as i64);
        let closed = ColumnCloseResult {
            bytes_written: length as u64,
            rows_written: self.rows.into(),
            metadata: metadata.build().unwrap(),
            bloom_filter: None,
            column_index: None,
            offset_index: None,
        };
        let mut group = file.next_row_group().unwrap();
        let chunk = chunk.into_inner().unwrap();
        group.append_column(&chunk, closed).unwrap();
        group.close().unwrap();
        file.into_inner().unwrap()
    }

    /// Asserts that the file gives no level, and is unreadable for a reason that contains `words`.
    #[track_caller]
    fn assert_refused(self, words: &str) {
        let (kinds, troubles) = read(&self.file());
        assert!(
            kinds.is_empty()
                && matches!(&troubles[..], [Trouble::Unreadable(why)] if why.contains(words)),
            "{kinds:?} {troubles:?}"
        );
    }
}

fn varint(mut number: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
    bytes
}

/// Returns the bytes with their length before them.
fn sized(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_le_bytes(), bytes].concat()
}

/// Returns the RLE encoding of one repeated level.
fn run(level: u8, repeats: u32) -> Vec<u8> {
    [varint(u64::from(repeats) << 1), vec![level]].concat()
}

/// Returns the header of a series of `count` deltas.
fn deltas(count: u64, first: usize) -> Vec<u8> {
    [128, 4, count, 2 * first as u64].map(varint).concat()
}

/// Returns a dictionary page with one entry, which claims to have `count`.
fn dictionary(count: u32, entry: &[u8]) -> Page {
    Page::DictionaryPage {
        buf: sized(entry).into(),
        num_values: count,
        encoding: Encoding::PLAIN,
        is_sorted: false,
    }
}

/// Returns a data page of these parts, which claims to have `count` values.
fn data(count: u32, encoding: Encoding, parts: &[&[u8]]) -> Page {
    Page::DataPage {
        buf: parts.concat().into(),
        num_values: count,
        encoding,
        def_level_encoding: Encoding::RLE,
        rep_level_encoding: Encoding::RLE,
        statistics: None,
    }
}

/// Returns a page that repeats the dictionary's first entry.
fn references(count: u32, levels: &[u8]) -> Page {
    let indices = run(0, count);
    data(count, Encoding::RLE_DICTIONARY, &[levels, &[1], &indices])
}

#[test]
fn sound_pages_pass_in_every_encoding() {
    let board = Vec::from_iter(ROOM.lines().map(ByteArray::from));
    let rows = Vec::from_iter(board.iter().cycle().take(3 * 200).cloned());
    // Every other record has no board.
    let definitions = [1, 1, 1, 0].repeat(200);
    let repetitions = [0, 1, 1, 0].repeat(200);
    for version in [WriterVersion::PARQUET_1_0, WriterVersion::PARQUET_2_0] {
        for (encoding, compression) in [
            (None, Compression::SNAPPY),
            (Some(Encoding::PLAIN), Compression::GZIP(Default::default())),
            (
                Some(Encoding::DELTA_LENGTH_BYTE_ARRAY),
                Compression::ZSTD(Default::default()),
            ),
            (Some(Encoding::DELTA_BYTE_ARRAY), Compression::UNCOMPRESSED),
        ] {
            let properties = WriterProperties::builder()
                .set_writer_version(version)
                .set_compression(compression)
                .set_write_batch_size(50)
                .set_data_page_row_count_limit(150)
                .set_dictionary_enabled(encoding.is_none())
                .set_encoding(encoding.unwrap_or(Encoding::PLAIN));
            let mut file = writer(ROWS, properties.build());
            let mut group = file.next_row_group().unwrap();
            let mut column = group.next_column().unwrap().unwrap();
            let cells = column.typed::<ByteArrayType>();
            cells
                .write_batch(&rows, Some(&definitions), Some(&repetitions))
                .unwrap();
            column.close().unwrap();
            group.close().unwrap();
            assert_eq!(
                read(&file.into_inner().unwrap()),
                (["push", "syntax"].repeat(200), Vec::new()),
                "{version:?} {encoding:?}"
            );
        }
    }
}

#[test]
fn a_forged_count_of_dictionary_entries_is_refused() {
    let with_count = |count| {
        ForgedFile::of_one_row(vec![dictionary(count, ROOM.as_bytes()), references(1, &[])])
    };
    assert_eq!(read(&with_count(1).file()), (vec!["push"], Vec::new()));
    for column in [TEXT, "required int64 board;", "required boolean board;"] {
        ForgedFile {
            column,
            ..with_count(HUGE)
        }
        .assert_refused("dictionary page");
    }
}

#[test]
fn a_forged_count_of_deltas_is_refused() {
    let with_counts = |prefixes: Option<u64>, lengths| {
        let encoding = match prefixes {
            Some(_) => Encoding::DELTA_BYTE_ARRAY,
            None => Encoding::DELTA_LENGTH_BYTE_ARRAY,
        };
        let prefixes = prefixes.map_or_else(Vec::new, |count| deltas(count, 0));
        let lengths = deltas(lengths, ROOM.len());
        ForgedFile::of_one_row(vec![data(
            1,
            encoding,
            &[&prefixes, &lengths, ROOM.as_bytes()],
        )])
    };
    for prefixes in [None, Some(1)] {
        assert_eq!(
            read(&with_counts(prefixes, 1).file()),
            (vec!["push"], Vec::new())
        );
    }
    for count in [0, 2, HUGE.into(), 1 << 40] {
        with_counts(None, count).assert_refused("data page");
        with_counts(Some(1), count).assert_refused("data page");
        with_counts(Some(count), 1).assert_refused("data page");
    }
    let page = data(
        HUGE,
        Encoding::DELTA_LENGTH_BYTE_ARRAY,
        &[&deltas(HUGE.into(), 0)],
    );
    ForgedFile {
        rows: HUGE,
        values: HUGE,
        ..ForgedFile::of_one_row(vec![page])
    }
    .assert_refused("data page");
}

#[test]
fn a_page_must_agree_with_the_counts_of_rows_and_values() {
    for (rows, values, in_the_page, words) in [
        (1, 1, HUGE, "data page"),
        (1, 2, 2, "data page"),
        (HUGE, HUGE, 1, "lacks"),
    ] {
        let pages = vec![dictionary(1, ROOM.as_bytes()), references(in_the_page, &[])];
        ForgedFile {
            rows,
            values,
            ..ForgedFile::of_one_row(pages)
        }
        .assert_refused(words);
    }
}

#[test]
fn a_few_bytes_cannot_make_an_endless_list() {
    for (values, entry) in [(HUGE, vec![b'#']), (100_000, vec![b'#'; 100_000])] {
        let repetitions = sized(&[run(0, 1), run(1, values - 1)].concat());
        let levels = [repetitions, sized(&run(1, values))].concat();
        let pages = vec![dictionary(1, &entry), references(values, &levels)];
        ForgedFile {
            column: ROWS,
            values,
            ..ForgedFile::of_one_row(pages)
        }
        .assert_refused("too large");
    }
}

#[test]
fn forged_sizes_are_refused_before_they_are_allocated() {
    let page = |encoding| vec![data(1, encoding, &[&sized(ROOM.as_bytes())])];
    ForgedFile {
        unpacked_size: Some(HUGE as usize),
        ..ForgedFile::of_one_row(page(Encoding::PLAIN))
    }
    .assert_refused("claims 2147483647 bytes");
    ForgedFile {
        column: "required fixed_len_byte_array(2000000000) board;",
        ..ForgedFile::of_one_row(page(Encoding::BYTE_STREAM_SPLIT))
    }
    .assert_refused("data page");
}

#[test]
fn a_schema_may_be_wide_but_not_deep() {
    // In Thrift: a required group that is named `a`, and has one child.
    let group = b"\x35\x00\x18\x01a\x15\x02\x00";
    let depth = 100_000;
    let footer = [
        b"\x15\x02\x19\xFC",
        &varint(depth)[..],
        &group.repeat(depth as usize),
    ]
    .concat();
    let length = (footer.len() as u32).to_le_bytes();
    let (_, troubles) = read(&[b"PAR1", &footer[..], &length, b"PAR1"].concat());
    assert!(format!("{troubles:?}").contains("128 deep"), "{troubles:?}");

    let column = |number| format!("required group a{number} {{ {TEXT} }}");
    let wide = writer(
        &String::from_iter((0..500).map(column)),
        WriterProperties::default(),
    );
    let (_, troubles) = read(&wide.into_inner().unwrap());
    assert!(
        format!("{troubles:?}").contains("without rows"),
        "{troubles:?}"
    );
}
