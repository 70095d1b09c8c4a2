//! Reads the JSON values that can be answers: text, or an array of actions.

use std::io::BufRead;

use super::scanner::{JsonScanner, Result, ValueKind};

impl<R: BufRead> JsonScanner<R> {
    /// Consumes the next value, and returns it as the text of an answer: a string without its
    /// quotes, or an array as in `[up,left]`. Returns `None` for `null`, and for the `None` and
    /// `NaN` that Python and pandas write in its place.
    pub fn answer(&mut self) -> Result<Option<String>> {
        let kind = self.kind()?;
        let text = self.value_as_text()?;
        let is_absent = kind == ValueKind::Word && matches!(&text[..], "null" | "None" | "NaN");
        Ok((!is_absent).then_some(text))
    }

    /// Consumes the next value and returns it as text without quotes. An object becomes `{...}`.
    fn value_as_text(&mut self) -> Result<String> {
        match self.kind()? {
            ValueKind::String | ValueKind::Word => self.scalar(),
            ValueKind::Object => self.skip().map(|()| "{...}".to_owned()),
            ValueKind::Array => {
                let mut items = Vec::new();
                self.items(|scanner| scanner.value_as_text().map(|item| items.push(item)))?;
                Ok(format!("[{}]", items.join(",")))
            }
        }
    }
}
