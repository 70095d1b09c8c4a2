//! Decompresses gzip files, which may have been joined with `cat` and padded with zeros.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::GzDecoder;

/// A reader of the decompressed content of all members of a gzip file. flate2's `MultiGzDecoder` is
/// not used, because it takes padding for damage.
pub(super) struct GzipReader<'a>(Option<GzDecoder<BufReader<Box<dyn Read + 'a>>>>);

impl<'a> GzipReader<'a> {
    pub fn new(packed: impl Read + 'a) -> Self {
        let packed = BufReader::with_capacity(32 << 10, Box::new(packed) as _);
        Self(Some(GzDecoder::new(packed)))
    }
}

impl Read for GzipReader<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(into)?;
            if count > 0 || into.is_empty() {
                return Ok(count);
            }
            let has_more = skip_zeros(member.get_mut())?;
            let ended = self.0.take().filter(|_| has_more);
            self.0 = ended.map(|member| GzDecoder::new(member.into_inner()));
        }
        Ok(0)
    }
}

/// Consumes leading zero bytes, and returns true if anything follows them.
fn skip_zeros(rest: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let bytes = rest.fill_buf()?;
        match bytes.iter().take_while(|&&byte| byte == 0).count() {
            0 => return Ok(!bytes.is_empty()),
            zeros => rest.consume(zeros),
        }
    }
}
