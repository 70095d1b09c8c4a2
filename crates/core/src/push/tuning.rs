//! The numbers that steer the push searches. None of them can change a verdict. Where no figures
//! stand beside one, it was not measured on its own.
//!
//! *XSokoban* below is its 90 levels at 2 million nodes, and *the suite* every eighth level of the
//! Large Test Suite at half a million. *Hard levels* are those of two other eighths that
//! need over 100,000 nodes. Counts are levels with a solution, unless they say proofs.

use crate::search::Work;

/// What the searches charge for their operations, so that a node takes about the same time on every
/// level. Fitted to the time that the levels of the suite take for a million nodes.
pub(super) mod work {
    use crate::search::Work;

    /// Visiting one cell in a breadth-first or depth-first search.
    pub const CELL: Work = Work::ticks(16);
    /// The same in a table of distances with more entries than the caches hold.
    pub const UNCACHED_CELL: Work = Work::ticks(80);
    pub const CACHED_DISTANCES: usize = 1 << 20;
    /// A pass over the board, of about ten operations on sets: for each word, and for each set on
    /// the heap.
    pub const PASS_PER_WORD: Work = Work::ticks(6);
    pub const PASS_ON_HEAP: Work = Work::ticks(200);
    /// Reading one distance for a matching.
    pub const DISTANCE: Work = Work::ticks(1);
    /// Finding a box's row of distances.
    pub const BOX: Work = Work::ticks(10);
    /// Rotating or reflecting one box.
    pub const IMAGE_PER_BOX: Work = Work::ticks(6);
    /// Looking a position up in a large table, or adding it.
    pub const LOOKUP: Work = Work::ticks(150);
    /// Adding an item to a priority queue, and taking it out.
    pub const QUEUE: Work = Work::ticks(40);
}

/// How long the stages and rounds are. Tests make them tiny.
#[derive(Clone, Copy, Debug)]
pub(super) struct WorkSchedule {
    /// The first stage for the fewest pushes. It measures effort, so a change here changes
    /// difficulties.
    pub first_stage: Work,
    /// The first stage for an objective that counts moves.
    pub walking_stage: Work,
    /// How often a first stage looks at the limits.
    pub first_stage_turn: Work,
    /// The most that is spent on the walks of a solution with the fewest pushes, after the proof.
    pub polishing: Work,
    pub shortest_round: Work,
    pub longest_round: Work,
}

/// The first stages are long enough for bulk corpora such as Boxoban. A round of the longest length
/// takes some tens of milliseconds, which is how far a time limit can be passed.
pub(super) const SCHEDULE: WorkSchedule = WorkSchedule {
    first_stage: Work::nodes(50_000),
    walking_stage: Work::nodes(300_000),
    first_stage_turn: Work::nodes(256),
    polishing: Work::nodes(300_000),
    shortest_round: Work::nodes(2048),
    longest_round: Work::nodes(16_384),
};

/// A round is at most this part of the work so far, which keeps short limits exact.
pub(super) const ROUND_LENGTH_DIVISOR: usize = 16;

/// A search in two parts brings them together after so much work. In between, a second thread can
/// take one of them.
pub(super) const WORK_BETWEEN_JOINS: Work = Work::nodes(4096);

/// The pool is short when it has less to spare than this part of what a level's searches hold.
pub(super) const HEADROOM_DIVISOR: usize = 4;
/// How often a search for any solution starts again, in another order, for lack of memory.
pub(super) const MAX_RESTARTS: u32 = 8;

/// Past these, a matching costs more than it is worth, and each box counts its way to the nearest
/// goal.
pub(super) const MAX_MATCHED_BOXES: usize = 400;
pub(super) const MAX_DISTANCE_ENTRIES: usize = 32 << 20;

/// How many positions the search of one corral may visit. One that runs out has proved nothing.
pub(super) mod corral {
    /// With 40, 6 fewer of 190 hard levels of the suite.
    pub const FIRST_BUDGET: usize = 10;
    pub const BUDGET_GROWTH: usize = 4;
    pub const LAST_BUDGET: usize = 10_000;
    /// A barrier is searched again when it has come back once for so many positions of its last
    /// budget.
    pub const POSITIONS_PER_RETURN: usize = 4;
    /// How many bits of a barrier's hash choose the counter of its returns. Barriers that agree in
    /// these bits share a counter.
    pub const RETURN_COUNTER_BITS: u32 = 10;
    /// While a deadlock is shrunk, each search may visit this many times the positions that proved
    /// it, plus `FIRST_BUDGET`.
    pub const SHRINKING_BUDGET_FACTOR: usize = 2;
}

/// The limits on A*'s tie-breakers. Its queue keeps a list for every value up to the largest.
pub(super) mod a_star {
    /// The cap on each of the two parts of a tie-breaker in `PushAStar` and `WalkAStar`: the steps
    /// left in the packing plan, and the pushes left. A part that stands alone is capped at the
    /// square of this.
    pub const MAX_TIE: u32 = 1023;
    /// The cap on `LeanAStar`'s tie-breaker, which is the pushes left.
    pub const MAX_LEAN_TIE: u32 = 1 << 20;
}

/// The length of a step in the breadth-first search for the fewest moves.
pub(super) mod move_search {
    /// How many new arrangements of boxes one step expands. Leaving the loop after each costs a few
    /// percent on small levels.
    pub const ARRANGEMENTS_PER_STEP: usize = 16;
    /// How many arrangements are expanded one per step at first, so that small node limits are kept
    /// closely.
    pub const UNBATCHED_ARRANGEMENTS: usize = 64;
}

/// How long each preparation may take. After that, what it has so far serves.
pub(super) mod planning {
    use crate::search::Work;

    pub const UNPACKING: Work = Work::nodes(60_000);
    /// The part of that in which it looks for the fewest parkings.
    pub const PATIENCE: Work = Work::nodes(15_000);
    pub const ZONING: Work = Work::nodes(20_000);
    pub const SURVEYING: Work = Work::nodes(50_000);
}

pub(super) mod fess {
    /// How many lost moves an advisor may name in one position before it gives up.
    pub const ADVISOR_TRIES: usize = 8;
    /// How many of a position's other moves FESS queues at first. Each later window is as long as all
    /// before it. 2, 6 and 24 solve as many of XSokoban.
    pub const FIRST_WINDOW: usize = 6;
    /// One turn in so many goes round all buckets, and the others to the Pareto front. Of 111 hard
    /// levels, one search solves 22 with 1, 24 with 2 or 4, and 18 with 16.
    pub const ROUND_ROBIN_PERIOD: usize = 2;
    pub const EAGER_PERIOD: usize = 4;
    /// A search keeps its target until the level's work has grown by this factor.
    pub const TARGET_PATIENCE: usize = 2;
}

/// The searches' shares of a round while there is no solution.
pub(super) mod satisficing_shares {
    pub struct Shares {
        pub each_fess: usize,
        pub greedy_forward: usize,
        pub greedy_backward: usize,
        /// It proves levels unsolvable.
        pub bae_star: usize,
        /// Its bound is the only one where pulling branches too much.
        pub a_star: usize,
    }

    /// In free cells. Of the suite's hard levels that get solved, the greedy searches have a part in
    /// 73% below this and 39% above.
    pub const CRAMPED_BELOW: usize = 60;
    pub const CRAMPED: Shares = Shares {
        each_fess: 2,
        greedy_forward: 10,
        greedy_backward: 10,
        bae_star: 4,
        a_star: 1,
    };
    pub const ROOMY: Shares = Shares {
        each_fess: 4,
        greedy_forward: 1,
        greedy_backward: 4,
        bae_star: 2,
        a_star: 1,
    };
}

/// The shares once there is a solution, before they fade.
///
/// With one member left out, on XSokoban at 1.5 million nodes and Microban II at 2 million:
///
/// | without | XSokoban's proofs | its pushes | its moves | Microban II's proofs |
/// |---|---|---|---|---|
/// | nothing | 35 | 20,969 | 73,501 | 133 |
/// | the rerouter | 17 | 22,803 | 79,537 | |
/// | penalties | 19 | 20,975 | 75,277 | |
/// | vicinity search | 34 | 20,961 | 76,300 | |
/// | the rearranger | 34 | 20,953 | 73,910 | 133 |
/// | BAE* | 35 | 20,963 | 73,602 | 129 |
/// | A* | 36 | 20,949 | 72,977 | 133 |
///
/// The rearranger saves 1.5% of the pushes on 29 Sasquatch levels. A* raises XSokoban's bounds by 18
/// in all, and is the only proof of `pushes-moves`.
pub(super) mod proof_shares {
    use crate::search::Work;

    pub const BAE_STAR: usize = 4;
    pub const MOVE_SEARCH: usize = 4;
    pub const A_STAR: usize = 4;
    pub const PENALTIES: usize = 2;
    pub const REARRANGER: usize = 4;
    pub const REROUTER: usize = 4;
    pub const VICINITY: usize = 1;
    /// A share is halved after so much work without a shorter solution or a higher bound.
    pub const HALF_LIFE: Work = Work::nodes(30_000);
    /// The shares of a proof whose bound is the highest grow by this, and do not fade.
    pub const LEADER_FACTOR: usize = 2;
}

pub(super) mod reroute {
    use std::ops::RangeInclusive;

    /// How many neighbourhoods are not drawn around a wasted push.
    pub const PERCENT_ANYWHERE: usize = 30;
    /// A stretch goes so many legs to either side at most, halved a few times.
    pub const MOST_LEGS: usize = 64;
    pub const HALVINGS: RangeInclusive<usize> = 0..=3;
    /// Keeps the stretches short on huge boards.
    pub const CELLS_IN_ALL_LAYERS: usize = 1 << 16;
    /// The factor on a box's distance when the free boxes are chosen.
    pub const DISTANCE_NOISE: RangeInclusive<usize> = 1..=16;
    pub const LEG_PRICES: RangeInclusive<usize> = 8..=24;
    /// The router may try so many moves for each that a route has.
    pub const PATIENCE: usize = 16;
    /// Without a gain, before it rests.
    pub const ATTEMPTS_A_PUSH: usize = 100;
}

pub(super) mod vicinity {
    #[derive(Clone, Copy, Debug)]
    pub struct Width {
        pub strays: usize,
        /// How far a stray may go from the cells that lack a box.
        pub radius: usize,
    }

    const fn width(strays: usize, radius: usize) -> Width {
        Width { strays, radius }
    }

    pub const WIDTHS: &[Width] = &[
        width(1, 2),
        width(1, 30),
        width(2, 1),
        width(2, 3),
        width(2, 30),
        width(3, 3),
        width(4, 3),
    ];
    /// The first so many also cut the walks of a solution that is proven to have the fewest pushes.
    pub const POLISHING_WIDTHS: usize = 2;
}

pub(super) mod penalties {
    use std::ops::RangeInclusive;

    /// A box's distance is blurred by a factor of up to 1.5, 2, 3 or 5 when a group is drawn.
    pub const NOISE_LEVELS: usize = 4;
    /// The number of boxes that groups are drawn with at first, and the least that it falls to.
    pub const MIN_GROUP_SIZE: usize = 2;
    /// The size that groups are drawn with grows to at most this many times the level's boxes. A
    /// group gets between half of that size and all of it.
    pub const MAX_GROUP_SIZE_PER_BOX: usize = 2;
    /// The fraction, as numerator and denominator, to which the size of groups falls after a trial
    /// has run out of steps.
    pub const SIZE_AFTER_UNDECIDED: (usize, usize) = (2, 3);
    /// How many proven groups a new one may take in.
    pub const MERGES: RangeInclusive<usize> = 0..=2;
    /// A trial may take so many steps, and this part of all before it.
    pub const FIRST_STEPS: usize = 200;
    pub const TRIAL_LENGTH_DIVISOR: usize = 16;
    /// In a row, before the search gives up.
    pub const FAILURES_PER_BOX: usize = 500;
}

/// The search for the boxes at fault in an unsolvable level.
pub(super) mod diagnosis {
    use crate::search::Work;

    pub const CLUSTER_SIZES: [usize; 5] = [1, 2, 3, 4, 6];
    /// For the trial of one cluster.
    pub const CLUSTER: Work = Work::nodes(2000);
    /// The work that is left, divided by this, is the most that goes to all clusters together, and
    /// later to each trial that leaves one box out.
    pub const WORK_LEFT_DIVISOR: usize = 2;
}
