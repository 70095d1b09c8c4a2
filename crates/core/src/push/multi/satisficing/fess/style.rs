//! The ways in which a FESS can measure progress. Which one suits a level is close to chance, so
//! the portfolio runs several.

use crate::grid::Words;
use crate::push::floor::Mode;
use crate::push::multi::satisficing::{Guidance, PlanKind};
use crate::push::tuning::fess;

/// A search that takes the boxes off the cells on which they begin, and keeps the board open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::push::multi) struct Opening {
    pub mode: Mode,
    /// Whether a box that begins on a goal may stay there.
    pub spares_goals: bool,
}

/// Where a search wants the boxes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::push::multi) enum Heading {
    /// On the goals, in the order of a packing plan.
    Plan(PlanKind),
    /// Anywhere else than where they begin.
    Away(Opening),
    /// Where the best position of an opening from the other end has them.
    Target(Opening),
}

impl Heading {
    pub fn mode(self) -> Mode {
        match self {
            Self::Plan(kind) => kind.mode(),
            Self::Away(opening) => opening.mode,
            Self::Target(opening) => opening.mode.reversed(),
        }
    }

    pub fn is_prepared<W: Words>(self, guidance: &Guidance<W>) -> bool {
        guidance.topology(self.mode()).is_some()
            && match self {
                Self::Plan(kind) => guidance.plan(kind).is_some(),
                Self::Target(opening) => guidance.target(opening).is_some(),
                Self::Away(_) => true,
            }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::push::multi) struct Style {
    pub heading: Heading,
    /// Whether the matching distance breaks ties.
    pub measures_distance: bool,
    pub counts_hotspots: bool,
    /// Whether the advisor for novelty has a say.
    pub seeks_novelty: bool,
    /// One turn in so many goes round all buckets, and the others to the best.
    pub round_robin_period: usize,
}

impl Style {
    /// Of some thirty that were tried on hard levels of the suite, those that solved most together.
    /// The two that push toward a target win 8 levels and lose 4, on an eighth at half a million nodes.
    pub const PORTFOLIO: [Self; 10] = {
        let sparing_pulls = Opening {
            mode: Mode::Pull,
            spares_goals: true,
        };
        let pulls = Opening {
            mode: Mode::Pull,
            spares_goals: false,
        };
        let pushes = Opening {
            mode: Mode::Push,
            spares_goals: false,
        };
        [
            Self::plain(Heading::Plan(PlanKind::Entrance))
                .without_distance()
                .with_novelty()
                .eager(),
            Self::plain(Heading::Plan(PlanKind::Supply))
                .without_distance()
                .with_novelty(),
            Self::plain(Heading::Plan(PlanKind::Supply)).eager(),
            Self::plain(Heading::Plan(PlanKind::Backward)),
            Self::plain(Heading::Away(sparing_pulls)),
            Self::plain(Heading::Target(sparing_pulls)),
            Self::plain(Heading::Away(pulls)).without_hotspots().eager(),
            Self::plain(Heading::Target(pulls))
                .without_hotspots()
                .with_novelty()
                .eager(),
            Self::plain(Heading::Away(pushes)),
            Self::plain(Heading::Target(pushes)),
        ]
    };

    const fn plain(heading: Heading) -> Self {
        Self {
            heading,
            measures_distance: true,
            counts_hotspots: true,
            seeks_novelty: false,
            round_robin_period: fess::ROUND_ROBIN_PERIOD,
        }
    }

    const fn without_distance(mut self) -> Self {
        self.measures_distance = false;
        self
    }

    const fn without_hotspots(mut self) -> Self {
        self.counts_hotspots = false;
        self
    }

    const fn with_novelty(mut self) -> Self {
        self.seeks_novelty = true;
        self
    }

    const fn eager(mut self) -> Self {
        self.round_robin_period = fess::EAGER_PERIOD;
        self
    }
}
