//! The values that can be answers: text, or an array of actions.

use std::io::BufRead;

use super::scanner::{Kind, Result, Scanner};

impl<R: BufRead> Scanner<R> {
    /// The value here as text, with an array in its brackets. Nothing for `null`, or for the `NaN`
    /// that pandas writes in its place.
    pub fn answer(&mut self) -> Result<Option<String>> {
        let kind = self.kind()?;
        let text = self.spelled_out()?;
        let is_absent = kind == Kind::Word && matches!(&text[..], "null" | "None" | "NaN");
        Ok((!is_absent).then_some(text))
    }

    fn spelled_out(&mut self) -> Result<String> {
        match self.kind()? {
            Kind::String | Kind::Word => self.scalar(),
            Kind::Object => self.skip().map(|()| "{...}".to_owned()),
            Kind::Array => {
                let mut items = Vec::new();
                self.items(|scanner| scanner.spelled_out().map(|item| items.push(item)))?;
                Ok(format!("[{}]", items.join(",")))
            }
        }
    }
}
