//! Prints the soukoban crate's optimum for each XSB board on standard input. benchmark.py builds
//! this file in a project of its own, so that puzzlemill does not depend on that crate.

use soukoban::prelude::Level;
use soukoban::solver::{Algorithm, Solver, Strategy};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let counts_moves = std::env::args().any(|argument| argument == "moves");
    for board in std::io::read_to_string(std::io::stdin())?.split_terminator("\n\n") {
        let map = board.parse::<Level>()?.map().clone();
        let solver = Solver::new(
            map,
            if counts_moves {
                Strategy::MoveOptimal
            } else {
                Strategy::PushOptimal
            },
        );
        let optimum = solver.search(Algorithm::AStar).map(|path| {
            if counts_moves {
                path.moves()
            } else {
                path.shifts()
            }
        });
        println!("{}", optimum.map_or(-1, |count| count as i64));
    }
    Ok(())
}
