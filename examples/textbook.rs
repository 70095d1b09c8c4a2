//! Prints what `puzzlemill judge` prints, but solves by the textbook methods. It is the baseline of
//! scripts/benchmark.py.

use std::io::Write;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: textbook FILE")?;
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    for level in puzzlemill::Reader::new().read_file(path)? {
        writeln!(out, "{}", level.solve_by_textbook().map_or(-1, i64::from))?;
    }
    Ok(out.flush()?)
}
