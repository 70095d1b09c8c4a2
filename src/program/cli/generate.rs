//! The `generate` command, which writes random levels, or designs them to order.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use clap::Args;
use puzzlemill_core::design::Order;
use puzzlemill_core::game::Game;
use puzzlemill_core::grid::MAX_SIDE;
use puzzlemill_core::model::Status;
use puzzlemill_core::push::MAX_BOXES;
use puzzlemill_core::shapes::{DENSITY_UNIT, Shape};
use puzzlemill_formats::Legend;

use super::options::{CurlingArgs, ThreadArgs};
use super::{Exit, buffered_stdout, values};
use crate::program::generate::{self, GenerationRequest};
use crate::program::terminal::progress::Progress;

/// Write levels to standard output, at random or designed to order: digit grids, or XSB for several
/// boxes
#[derive(Args)]
#[command(after_help = "\
Ranges include both ends. No file is read, so the rules are those given or their defaults. Examples:
  puzzlemill generate curling --count 50 --seed 1 --optimal 7..9
  puzzlemill generate push --count 1000 --seed 2 --width 5..7 --height 5..7
  puzzlemill generate push --count 20 --seed 3 --boxes 2..4 --width 7..9 --height 7..9 --optimal 30..")]
pub(super) struct GenerateCommand {
    #[arg(value_parser = values::variant::<Game>())]
    game: Game,
    /// How many levels
    #[arg(long, value_name = "N")]
    count: u64,
    /// The same seed gives the same levels everywhere
    #[arg(long, value_name = "S")]
    seed: u64,
    /// In cells, with the outer wall of XSB [default: curling 12, one box 7, several 10]
    #[arg(long, value_name = "A..B", value_parser = values::range(1..=MAX_SIDE))]
    width: Option<RangeInclusive<usize>>,
    /// Like --width
    #[arg(long, value_name = "A..B", value_parser = values::range(1..=MAX_SIDE))]
    height: Option<RangeInclusive<usize>>,
    /// The share of cells that are blocks or walls [default: curling 0.15..0.45, push 0.1..0.3]
    #[arg(long, value_name = "A..B", value_parser = values::range(0.0..=1.0f64))]
    density: Option<RangeInclusive<f64>>,
    /// Push: how many boxes [default: 1]
    #[arg(long, value_name = "A..B", value_parser = values::range(1..=MAX_BOXES))]
    boxes: Option<RangeInclusive<usize>>,
    /// Design levels whose fewest throws or pushes are in this range, none twice
    #[arg(long, value_name = "A..B", value_parser = values::range(0..=u32::MAX))]
    optimal: Option<RangeInclusive<u32>>,
    /// Design levels whose difficulty is in this range, none twice
    #[arg(long, value_name = "A..B", value_parser = values::range(0.0..=100.0f64))]
    difficulty: Option<RangeInclusive<f64>>,
    /// Only levels with this status, none twice
    #[arg(long, value_parser = values::among(&[Status::Solved, Status::Unsolvable]))]
    status: Option<Status>,
    /// Write boards in this alphabet: a name such as ragen or ice, or pairs, as for solve
    #[arg(long, value_name = "NAME|ROLES")]
    legend: Option<Legend>,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    rules: CurlingArgs,
}

impl GenerateCommand {
    pub fn run(self) -> Result<Exit> {
        let rules = self.legend.as_ref().map(Legend::rules);
        let rules = self.rules.resolve().over(rules.unwrap_or_default());
        let scatters = self.status == Some(Status::Unsolvable);
        let max_optimum = match self.game {
            Game::Curling => {
                ensure!(self.boxes.is_none(), "curling has no --boxes");
                rules.curling.max_throws
            }
            Game::Push => None,
        };
        ensure!(
            !scatters || self.difficulty.is_none(),
            "an unsolvable level has no difficulty; drop --difficulty or --status"
        );
        if let Some(optimal) = &self.optimal {
            ensure!(
                !scatters,
                "an unsolvable level has no optimum; drop --optimal or --status"
            );
            ensure!(
                *optimal.end() > 0,
                "no level is made that starts solved; raise --optimal"
            );
            let limit = max_optimum.unwrap_or(u32::MAX);
            ensure!(
                *optimal.start() <= limit,
                "--optimal asks for more than the {limit} throws that are allowed; raise \
                 --max-throws"
            );
        }
        let boxes = self.boxes.unwrap_or(1..=1);
        let (side, density) = match self.game {
            Game::Curling => (12, 0.15..=0.45),
            Game::Push => (if *boxes.end() > 1 { 10 } else { 7 }, 0.1..=0.3),
        };
        let keeps_density = self.density.is_some();
        let density = self.density.unwrap_or(density);
        let [low, high] = [density.start(), density.end()]
            .map(|share| (share * DENSITY_UNIT as f64).round() as usize);
        let [width, height] = [self.width, self.height].map(|given| given.unwrap_or(side..=side));
        let shape = Shape {
            game: self.game,
            width,
            height,
            density: low..=high,
            boxes,
            scatters,
        };
        let request = GenerationRequest {
            order: Order {
                shape,
                rules,
                optimal: self.optimal,
                difficulty: self.difficulty,
                keeps_density,
            },
            count: self.count,
            seed: self.seed,
            status: self.status,
            legend: self.legend,
        };
        self.threads.start()?;
        generate::generate(&request, &mut buffered_stdout(), &Progress::new(false))?;
        Ok(Exit::Done)
    }
}
