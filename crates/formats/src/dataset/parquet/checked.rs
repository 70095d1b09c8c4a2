//! Wraps the Parquet library's page readers, so that headers and counts are checked before its
//! decoders see a page.

use std::fs::File;
use std::sync::Arc;

use parquet::bloom_filter::Sbbf;
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::RowGroupMetaData;
use parquet::file::reader::RowGroupReader;
use parquet::record::reader::RowIter;
use parquet::schema::types::Type;

use super::counts::ChunkCounts;
use super::headers::PageHeaders;

/// A Parquet row group whose pages are checked for forged sizes and counts as they are read.
pub(super) struct CheckedGroup<'a> {
    pub group: &'a dyn RowGroupReader,
    pub file: &'a Arc<File>,
}

impl RowGroupReader for CheckedGroup<'_> {
    fn metadata(&self) -> &RowGroupMetaData {
        self.group.metadata()
    }

    fn num_columns(&self) -> usize {
        self.group.num_columns()
    }

    fn get_column_page_reader(&self, index: usize) -> Result<Box<dyn PageReader>> {
        let chunk = self.metadata().column(index);
        let (offset, length) = chunk.byte_range();
        Ok(Box::new(CheckedPages {
            pages: self.group.get_column_page_reader(index)?,
            file: Arc::clone(self.file),
            headers: PageHeaders {
                offset,
                end: offset.saturating_add(length),
                compression: chunk.compression(),
            },
            counts: ChunkCounts::new(chunk, self.metadata().num_rows())?,
        }))
    }

    fn get_column_bloom_filter(&self, index: usize) -> Option<&Sbbf> {
        self.group.get_column_bloom_filter(index)
    }

    fn get_row_iter(&self, projection: Option<Type>) -> Result<RowIter<'_>> {
        RowIter::from_row_group(projection, self)
    }
}

/// A reader of one column chunk's pages that checks each page before it returns it.
struct CheckedPages {
    pages: Box<dyn PageReader>,
    file: Arc<File>,
    headers: PageHeaders,
    counts: ChunkCounts,
}

impl PageReader for CheckedPages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        self.headers.check_next(&self.file)?;
        let page = self.pages.get_next_page()?;
        match &page {
            Some(page) => self.counts.check(page)?,
            None => self.counts.check_end()?,
        }
        Ok(page)
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.pages.peek_next_page()
    }

    /// Skips a page by reading it, to keep the counts in step.
    fn skip_next_page(&mut self) -> Result<()> {
        self.get_next_page().map(drop)
    }

    fn at_record_boundary(&mut self) -> Result<bool> {
        self.pages.at_record_boundary()
    }
}

impl Iterator for CheckedPages {
    type Item = Result<Page, ParquetError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}
