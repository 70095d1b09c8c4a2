//! Any bytes, under every way of reading them.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| puzzlemill_formats::fuzzing::read_in_every_way(bytes));
