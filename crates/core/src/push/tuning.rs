//! The numbers that steer the push searches. None of them can change a verdict. A number with no
//! figures beside it has not been measured on its own. Work is counted in ticks of about a
//! nanosecond, and a node is 2,048 ticks.
//!
//! *XSokoban* below is its 90 levels at 2 million nodes, and *the suite* every eighth level of the
//! Large Test Suite at half a million. *Hard levels* are those of two other eighths that need over
//! 100,000 nodes. A count is the number of levels that got a solution, unless it is said to count
//! proofs.

use crate::search::Work;

/// The work that searches count for each of their operations, so that a node takes about the same
/// time on every level. The values are fitted to the time that the levels of the suite take for a
/// million nodes.
pub(super) mod work {
    use crate::search::Work;

    /// The work of visiting one cell in a breadth-first or depth-first search.
    pub const CELL: Work = Work::ticks(16);
    /// The work of visiting one cell while filling a table of distances that is too large for the
    /// processor's caches.
    pub const UNCACHED_CELL: Work = Work::ticks(80);
    /// The most entries that a table of distances can have and still fit the processor's caches.
    pub const MAX_CACHED_DISTANCES: usize = 1 << 20;
    /// The work of one pass over the board, for each 64-bit word of a cell set. A pass is about ten
    /// operations on sets.
    pub const PASS_PER_WORD: Work = Work::ticks(6);
    /// The extra work of one pass over the board if its cell sets are allocated on the heap.
    pub const PASS_ON_HEAP: Work = Work::ticks(200);
    /// The work of reading one box's distance to one goal, while boxes are matched to goals.
    pub const DISTANCE: Work = Work::ticks(1);
    /// The work of finding one box's row in a table of distances.
    pub const BOX: Work = Work::ticks(10);
    /// The work of finding where one box lands when a position is rotated or reflected.
    pub const IMAGE_PER_BOX: Work = Work::ticks(6);
    /// The work of looking a position up in a large table, or of adding it.
    pub const LOOKUP: Work = Work::ticks(150);
    /// The work of adding an item to a priority queue and taking it out again.
    pub const QUEUE: Work = Work::ticks(40);
}

/// The lengths, in work, of a level's first stages, in which one search runs alone, and of the
/// rounds of the portfolio, in which many searches take turns. Tests make them tiny.
#[derive(Clone, Copy, Debug)]
pub(super) struct WorkSchedule {
    /// The length of the first stage, which looks for the fewest pushes. That stage measures a
    /// level's `effort`, so a change here changes that field.
    pub first_stage: Work,
    /// The length of the stage that follows the first under an objective that counts moves.
    pub walking_stage: Work,
    /// The work that a first stage does between two checks of the limits.
    pub first_stage_turn: Work,
    /// The most work that is spent on shortening the walks of a solution, once it is proven to have
    /// the fewest pushes.
    pub polishing: Work,
    /// The least work in one round of the portfolio, for all its searches together.
    pub shortest_round: Work,
    /// The most work in one round of the portfolio, for all its searches together.
    pub longest_round: Work,
}

/// The lengths of stages and rounds outside tests.
///
/// The first stages are long enough for bulk corpora such as Boxoban. The longest round takes some
/// tens of milliseconds, which is how far a time limit can be overrun.
pub(super) const SCHEDULE: WorkSchedule = WorkSchedule {
    first_stage: Work::nodes(50_000),
    walking_stage: Work::nodes(300_000),
    first_stage_turn: Work::nodes(256),
    polishing: Work::nodes(300_000),
    shortest_round: Work::nodes(2048),
    longest_round: Work::nodes(16_384),
};

/// A round, in which each search of the portfolio has one turn, gets the work of all earlier rounds
/// divided by this, within the schedule's bounds. Short early rounds keep short limits exact.
pub(super) const ROUND_LENGTH_DIVISOR: usize = 16;

/// The most work that a search in two parts, such as a forward and a backward half, does before it
/// brings their results together. In between, a second thread can run one of them.
pub(super) const WORK_BETWEEN_JOINS: Work = Work::nodes(4096);

/// The portfolio frees memory when the pool cannot spare the bytes of its largest user divided by
/// this. The users compared are the deadlock caches, the table in which forward and backward
/// searches meet, and the search that holds most for its share of the work.
pub(super) const HEADROOM_DIVISOR: usize = 4;
/// How often a search for any solution may start again, in another order, after running out of
/// memory.
pub(super) const MAX_RESTARTS: u32 = 8;

/// The most boxes for which the lower bound on pushes is a matching, which gives each box a goal of
/// its own. With more, a matching costs more than it is worth, and each box counts its distance to
/// the nearest goal.
pub(super) const MAX_MATCHED_BOXES: usize = 400;
/// The most entries in a table of distances to every goal. A level that would need more keeps only
/// each cell's distance to the nearest goal, and has no matching.
pub(super) const MAX_DISTANCE_ENTRIES: usize = 32 << 20;

/// The budgets, in positions visited, for testing whether a corral is a deadlock. A corral is an
/// area that the player cannot reach, and its barrier is the boxes that close it off. A search that
/// runs out has proved nothing, and leaves the barrier undecided.
pub(super) mod corral {
    /// How many positions the first deadlock test of a barrier (the boxes that close off a corral)
    /// may visit. With 40, 6 fewer of 190 hard levels of the suite are solved.
    pub const FIRST_BUDGET: usize = 10;
    /// The factor by which the budget of positions grows each time that a corral's deadlock test,
    /// having run out, is tried again.
    pub const BUDGET_GROWTH: usize = 4;
    /// A corral's deadlock test is not tried again once it has run out of a budget of at least this
    /// many positions.
    pub const LAST_BUDGET: usize = 10_000;
    /// A corral's deadlock test that ran out of a budget of `n` positions is tried again once the
    /// main search has met the same barrier (the boxes that close off the corral) `n` divided by
    /// this many more times.
    pub const POSITIONS_PER_RETURN: usize = 4;
    /// How many hash bits index the counters of how often each undecided barrier (the boxes that
    /// close off a corral) has been met again. Barriers that agree in these bits share a counter.
    pub const RETURN_COUNTER_BITS: u32 = 10;
    /// A proven deadlock is tested again without each of its boxes, to make it smaller. Each test
    /// may visit this many times the positions of the first proof, plus `FIRST_BUDGET`.
    pub const SHRINKING_BUDGET_FACTOR: usize = 2;
}

/// The limits on A*'s tie-breakers, the numbers that order positions with equal estimates. Its
/// queue keeps a list for every value up to the largest.
pub(super) mod a_star {
    /// The cap on each of the two parts of a tie-breaker in `PushAStar` and `WalkAStar`: the boxes
    /// that the packing plan (an order of filling the goals) has yet to place, and the pushes left.
    /// A part that stands alone is capped at the square of this.
    pub const MAX_TIE: u32 = 1023;
    /// The cap on `LeanAStar`'s tie-breaker, which is the pushes left.
    pub const MAX_LEAN_TIE: u32 = 1 << 20;
}

/// How much the breadth-first search for the fewest moves does in one step, which is one call from
/// its driver.
pub(super) mod move_search {
    /// How many new arrangements of boxes one step expands. Leaving the loop after each costs a few
    /// percent on small levels.
    pub const ARRANGEMENTS_PER_STEP: usize = 16;
    /// How many arrangements of boxes are expanded one per step at first, so that small node limits
    /// are kept closely.
    pub const UNBATCHED_ARRANGEMENTS: usize = 64;
}

/// The limits on the work of preparing packing plans (orders in which the goals can be filled) and
/// topologies (maps of where boxes are in the way). At its limit, a preparation ends with what it
/// has so far.
pub(super) mod planning {
    use crate::search::Work;

    /// The most work spent on finding an order in which the goals can be filled, by playing
    /// backward and taking boxes off them.
    pub const UNPACKING: Work = Work::nodes(60_000);
    /// The first part of `UNPACKING`, during which the planner looks for the plan that least often
    /// parks a box, which is to put it aside on the way to its goal.
    pub const FEWEST_PARKINGS: Work = Work::nodes(15_000);
    /// The most work spent on finding a packing plan's zones: for each stage of filling the goals,
    /// the cells on which boxes can wait without being cut off.
    pub const ZONING: Work = Work::nodes(20_000);
    /// The most work spent on working out a level's topology: the cells on which a box blocks a
    /// passage, or another box's way to a goal.
    pub const SURVEYING: Work = Work::nodes(50_000);
}

/// The numbers that steer feature space search (FESS).
pub(super) mod fess {
    /// How many moves an advisor (a rule that recommends a move) may try in one position. It tries
    /// another only if the last led to a deadlock or a known position.
    pub const ADVISOR_TRIES: usize = 8;
    /// How many of a position's best moves FESS queues at first, besides the recommended ones. Each
    /// later batch, or window, is as long as all before it. The values 2, 6 and 24 solve equally
    /// many levels of XSokoban.
    pub const FIRST_WINDOW: usize = 6;
    /// FESS takes each move from a bucket of positions with equal progress. One pick in this many
    /// cycles through all buckets, and the others go to the best ones, the Pareto front. Of 111
    /// hard levels, one search solves 22 with 1, 24 with 2 or 4, and 18 with 16.
    pub const ROUND_ROBIN_PERIOD: usize = 2;
    /// The value that replaces `ROUND_ROBIN_PERIOD` in the eager styles of FESS. They cycle through
    /// all buckets of positions in only one pick of this many, and so favour the best more.
    pub const EAGER_PERIOD: usize = 4;
    /// A search that heads for a target, a position reached from the other end, keeps it at least
    /// until the level's work has grown by this factor. Then it may restart for a better one.
    pub const TARGET_WORK_FACTOR: usize = 2;
}

/// The relative amounts of work that the searches get while there is no solution.
pub(super) mod satisficing_shares {
    /// The relative parts of a round's work that the searches get while a level has no solution.
    pub struct Shares {
        /// The share of each of the feature space searches (FESS).
        pub each_fess: usize,
        pub greedy_forward: usize,
        pub greedy_backward: usize,
        /// The share of BAE*, the search from both ends, which is there to prove levels unsolvable.
        pub bae_star: usize,
        /// The share of A*, which gives the only bound on levels where pulling branches too much.
        pub a_star: usize,
    }

    /// A level with fewer free cells (floor without a box) than this is cramped. Of the suite's
    /// hard levels that get solved, the greedy searches have a part in 73% below this and 39%
    /// above.
    pub const CRAMPED_BELOW: usize = 60;
    /// The searches' relative amounts of work on a level with fewer than `CRAMPED_BELOW` free
    /// cells.
    pub const CRAMPED: Shares = Shares {
        each_fess: 2,
        greedy_forward: 10,
        greedy_backward: 10,
        bae_star: 4,
        a_star: 1,
    };
    /// The searches' relative amounts of work on a level with at least `CRAMPED_BELOW` free cells.
    pub const ROOMY: Shares = Shares {
        each_fess: 4,
        greedy_forward: 1,
        greedy_backward: 4,
        bae_star: 2,
        a_star: 1,
    };
}

/// The searches' shares, or relative amounts of work, once there is a solution. A share shrinks
/// while its search gains nothing.
///
/// These are the results with one search left out, on XSokoban at 1.5 million nodes and Microban II
/// at 2 million:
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
/// The rearranger saves 1.5% of the pushes on 29 Sasquatch levels. A* raises XSokoban's bounds by
/// 18 in all, and is the only proof of `pushes-moves`.
pub(super) mod proof_shares {
    use crate::search::Work;

    /// The share of the work for BAE*, which proves the fewest pushes from both ends.
    pub const BAE_STAR: usize = 4;
    /// The share of the work for the breadth-first search that proves the fewest moves.
    pub const MOVE_SEARCH: usize = 4;
    /// The share of the work for A*, and also for the planner that it waits for.
    pub const A_STAR: usize = 4;
    /// The share of the work for raising the lower bound by groups of boxes in each other's way.
    pub const PENALTIES: usize = 2;
    /// The share of the work for moving a box once where the best solution moves it twice.
    pub const REARRANGER: usize = 4;
    /// The share of the work for finding new routes for a few boxes of the best solution.
    pub const REROUTER: usize = 4;
    /// The share of the work for searching the positions close to those of the best solution.
    pub const VICINITY: usize = 1;
    /// A search's share is halved after this much of its work without a shorter solution or a
    /// higher bound. It is a third after twice as much, and so on.
    pub const HALF_LIFE: Work = Work::nodes(30_000);
    /// The factor on the share of the work of a search that can prove an optimum, while no other
    /// has a higher lower bound. That share does not shrink.
    pub const LEADER_FACTOR: usize = 2;
}

/// The numbers that steer the rerouter, which shortens a solution by finding new routes for a few
/// boxes within a stretch of it.
pub(super) mod reroute {
    use std::ops::RangeInclusive;

    /// The percentage of rerouted stretches that are centred on any push of the solution. The
    /// others are centred where a box's pushes fail to lower the bound on the pushes left.
    pub const PERCENT_ANYWHERE: usize = 30;
    /// The most legs that a rerouted stretch reaches to either side of its centre. A leg is a run
    /// of pushes of one box.
    pub const MAX_LEGS: usize = 64;
    /// The range of how many times the limit on a rerouted stretch's length is halved, at random,
    /// so that short stretches are tried too.
    pub const HALVINGS: RangeInclusive<usize> = 0..=3;
    /// A rerouted stretch reaches at most this many legs (runs of pushes of one box), divided by
    /// the board's cells, to either side of its centre. That keeps it short on huge boards.
    pub const CELLS_IN_ALL_LAYERS: usize = 1 << 16;
    /// The range of the random factor on each box's distance when the nearest boxes are chosen for
    /// rerouting.
    pub const DISTANCE_NOISE: RangeInclusive<usize> = 1..=16;
    /// The range of the random cost of each leg (a run of pushes of one box) in a new route. A push
    /// costs 1024 in the same unit, so this mainly breaks ties, in favour of fewer legs.
    pub const LEG_PRICES: RangeInclusive<usize> = 8..=24;
    /// The search for new routes gives up after this many tries for each step of the old route. A
    /// step is one push of a rerouted box, or a whole run of pushes of another box.
    pub const TRIES_PER_MOVE: usize = 16;
    /// How many attempts in a row without a shorter solution the rerouter makes for each push of
    /// the solution, before it goes idle.
    pub const ATTEMPTS_PER_PUSH: usize = 100;
}

/// The sizes of the vicinities around the best solution in which a better one is looked for.
pub(super) mod vicinity {
    /// How far a vicinity search may depart from the arrangements of boxes along the best solution.
    #[derive(Clone, Copy, Debug)]
    pub struct Width {
        /// The most boxes that may stand elsewhere than in one of those arrangements.
        pub strays: usize,
        /// How many steps such a stray box may be from a cell that the solution's boxes fill and
        /// the present ones do not.
        pub radius: usize,
    }

    const fn width(strays: usize, radius: usize) -> Width {
        Width { strays, radius }
    }

    /// How far the search near the best solution may depart from it, in the order tried. Each entry
    /// gives how many boxes may stand elsewhere, and how many steps away.
    pub const WIDTHS: &[Width] = &[
        width(1, 2),
        width(1, 30),
        width(2, 1),
        width(2, 3),
        width(2, 30),
        width(3, 3),
        width(4, 3),
    ];
    /// How many of the first `WIDTHS` are also used to shorten the walks of a solution that is
    /// proven to have the fewest pushes.
    pub const POLISHING_WIDTHS: usize = 2;
}

/// The numbers that steer the search for groups of boxes that are in each other's way, and so need
/// more pushes than their distances to the goals say.
pub(super) mod penalties {
    use std::ops::RangeInclusive;

    /// A group is drawn from the boxes nearest to a random one, by distances that are multiplied by
    /// random factors. This is how many strengths of that noise there are: up to 1.5, 2, 3 or 5
    /// times.
    pub const NOISE_LEVELS: usize = 4;
    /// The number of boxes that groups are drawn with at first, and the least that it falls to.
    pub const MIN_GROUP_SIZE: usize = 2;
    /// The size that groups are drawn with grows to at most this many times the level's boxes. A
    /// group gets between half of that size and all of it.
    pub const MAX_GROUP_SIZE_PER_BOX: usize = 2;
    /// The fraction, as numerator and denominator, to which the size of groups falls after the
    /// search of one group has run out of steps.
    pub const SIZE_AFTER_UNDECIDED: (usize, usize) = (2, 3);
    /// The range of how many earlier groups, already proven to need extra pushes, a new group of
    /// boxes may take in whole.
    pub const MERGES: RangeInclusive<usize> = 0..=2;
    /// How many pushes the search of the first group of boxes may try. Later groups get more, by
    /// `TRIAL_LENGTH_DIVISOR`.
    pub const FIRST_STEPS: usize = 200;
    /// Beyond `FIRST_STEPS`, the search of a group of boxes may try as many pushes as all earlier
    /// ones together, divided by this.
    pub const TRIAL_LENGTH_DIVISOR: usize = 16;
    /// The search gives up after this many groups in a row, for each box of the level, have not
    /// been proven to need the extra pushes hoped for.
    pub const FAILURES_PER_BOX: usize = 500;
}

/// The limits on the search for the boxes that make a level unsolvable.
pub(super) mod diagnosis {
    use crate::search::Work;

    /// The sizes of the clusters of neighbouring boxes that are tested for a deadlock, in this
    /// order.
    pub const CLUSTER_SIZES: [usize; 5] = [1, 2, 3, 4, 6];
    /// The most work spent on testing one cluster of boxes for a deadlock.
    pub const CLUSTER: Work = Work::nodes(2000);
    /// The work that is left, divided by this, is the most that goes to all clusters together, and
    /// later to each trial that leaves one box out.
    pub const WORK_LEFT_DIVISOR: usize = 2;
}

/// The sizes of the work behind a difficulty. A change here changes scores, and so needs a new
/// difficulty version.
pub(super) mod difficulty {
    use crate::search::Work;

    /// A survey goes past the positions of the optimal solutions until it has this many.
    pub const MIN_POSITIONS: usize = 600;
    /// The work of the search whose best solution stands for a proven level that is too large to
    /// survey.
    pub const REFERENCE_SEARCH: Work = Work::nodes(200_000);
    /// The work after which that search gives up, if it has no solution yet.
    pub const MAX_REFERENCE_SEARCH: Work = Work::nodes(1_000_000);
    /// The most pushes of one box by which a player is taken to undo a wrong push. Four take a box
    /// round a small loop.
    pub const MAX_UNDOING_PUSHES: usize = 5;
}
