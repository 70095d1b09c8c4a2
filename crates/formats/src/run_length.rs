//! Expands the run-lengths in boards and solutions, where a count repeats the next character or
//! `( )` group.

/// The most bracketed groups that may be open at once.
const MAX_NESTING: usize = 32;

/// The reason why run-length text cannot be expanded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RunLengthError {
    /// The result would be over the limit, or the groups nest too deep.
    TooLarge,
    /// The byte at this offset is a count with nothing to repeat, or a bracket without its partner.
    Malformed(usize),
}

/// Expands `text` to at most `limit` bytes. Sizes are checked before anything is allocated for
/// them.
pub(super) fn expand(text: &[u8], limit: usize) -> Result<Vec<u8>, RunLengthError> {
    let mut expanded = Vec::new();
    // For each open group: where its text begins in the output, its count, and where its bracket
    // stands.
    let mut groups: Vec<(usize, usize, usize)> = Vec::new();
    let mut count: Option<usize> = None;
    for (at, &byte) in text.iter().enumerate() {
        let (start, times) = match byte {
            b'0'..=b'9' => {
                count = Some(
                    count
                        .unwrap_or(0)
                        .saturating_mul(10)
                        .saturating_add(usize::from(byte - b'0')),
                );
                continue;
            }
            _ if count == Some(0) => return Err(RunLengthError::Malformed(at - 1)),
            b'(' if groups.len() == MAX_NESTING => return Err(RunLengthError::TooLarge),
            b'(' => {
                groups.push((expanded.len(), count.take().unwrap_or(1), at));
                continue;
            }
            b')' => groups
                .pop()
                .filter(|_| count.is_none())
                .map(|(start, times, _)| (start, times))
                .ok_or(RunLengthError::Malformed(at))?,
            _ => {
                expanded.push(byte);
                (expanded.len() - 1, count.take().unwrap_or(1))
            }
        };
        let end = expanded.len();
        let total = (end - start).saturating_mul(times).saturating_add(start);
        if total > limit {
            return Err(RunLengthError::TooLarge);
        }
        while expanded.len() < total {
            expanded.extend_from_within(start..end);
        }
    }
    match (count, groups.last()) {
        (Some(_), _) => Err(RunLengthError::Malformed(text.len() - 1)),
        (None, Some(&(_, _, at))) => Err(RunLengthError::Malformed(at)),
        (None, None) => Ok(expanded),
    }
}
