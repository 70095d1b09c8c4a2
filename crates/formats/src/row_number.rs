//! Parses the number that a row may begin with: `3#`, `3 #`, `3: #`, `3. #`, `[3] #` or `Row 3: #`.

/// A line that has been split into its row number and the row itself.
#[derive(Clone, Copy)]
pub(super) struct NumberedRow<'a> {
    pub number: usize,
    /// The number of bytes from the start of the line to the end of the row number.
    pub width: usize,
    /// Whether a colon follows the number. If so, the number is not a cell even where cells are
    /// digits.
    pub has_a_colon: bool,
    /// The text after the number, without a repeat of the number at its end.
    pub row: &'a [u8],
}

impl<'a> NumberedRow<'a> {
    /// Splits a line, or returns `None` if it does not begin with a number.
    #[inline]
    pub fn of(line: &'a [u8]) -> Option<Self> {
        let text = match line.trim_ascii_start() {
            [b'R' | b'r', b'o', b'w', rest @ ..] | [b'[', rest @ ..] => rest.trim_ascii_start(),
            text => text,
        };
        let length = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let (digits, rest) = text.split_at_checked(length).filter(|_| length > 0)?;
        let row = match rest {
            [b':' | b'|' | b')' | b']' | b'\t', row @ ..] => row,
            // In a row that full stop would be a goal outside the walls.
            [b'.', row @ ..] if matches!(row, [b' ' | b'#', ..]) => row,
            row => row,
        };
        let unnumbered = row.trim_ascii_end().strip_suffix(digits);
        let ends_in_a_wall = |row: &&[u8]| row.trim_ascii_end().ends_with(b"#");
        Some(Self {
            number: std::str::from_utf8(digits).ok()?.parse().ok()?,
            width: line.len() - rest.len(),
            has_a_colon: rest.starts_with(b":"),
            row: unnumbered.filter(ends_in_a_wall).unwrap_or(row),
        })
    }

    /// Returns true if the two row numbers differ by one, in either direction.
    pub fn is_next_to(self, other: Self) -> bool {
        self.number.abs_diff(other.number) == 1
    }

    /// Returns the number of spaces at the start of the row.
    pub fn indent(self) -> usize {
        self.row.iter().take_while(|&&glyph| glyph == b' ').count()
    }
}
