//! The graph of a level's positions near its optimal solutions, and the choices between them.

use std::ops::Range;

use super::{Choice, Extent, NaiveGame, PositionIndex};
use crate::search::{Meter, Stop, Work};

/// The work of storing one move as an arc of the graph, and of the few later passes over that arc.
const WORK_PER_CHOICE: Work = Work::ticks(24);

/// The target of an arc that leads out of the graph, or has not been followed yet.
const OUTSIDE: PositionIndex = PositionIndex::MAX;

/// A position of a [`ChoiceGraph`].
#[derive(Clone)]
pub(super) struct Vertex {
    /// The fewest moves that lead here from the start.
    pub depth: u32,
    /// The game's lower bound on the moves left. It is 0 only if the level is won.
    pub bound: u32,
    /// The indices of the position's choices among the graph's arcs.
    arcs: Range<u32>,
}

impl Vertex {
    /// Returns the indices of the position's choices among the graph's arcs.
    #[inline]
    pub fn arcs(&self) -> Range<usize> {
        self.arcs.start as usize..self.arcs.end as usize
    }
}

/// A choice in a position of a [`ChoiceGraph`].
pub(super) struct ChoiceArc<M> {
    pub play: M,
    /// The position in which the move is made.
    pub source: PositionIndex,
    /// The chance that the player makes this move in its position.
    pub share: f32,
    /// The position that the move leads to, or [`OUTSIDE`].
    target: PositionIndex,
}

impl<M> ChoiceArc<M> {
    /// Returns the position that the move leads to, or `None` if the graph leaves that out.
    #[inline]
    pub fn target(&self) -> Option<PositionIndex> {
        (self.target != OUTSIDE).then_some(self.target)
    }
}

/// An arc (a move) of the graph that has not been followed yet, so the position that it leads to is
/// still unknown.
#[derive(Clone, Copy)]
struct LooseArc {
    /// The arc's index among the graph's arcs.
    arc: u32,
    /// The fewest moves that a solution through this arc can have.
    length: u32,
}

/// The graph of the naive player's moves between a level's positions. It holds the positions up to
/// some length. A position's length is the fewest moves that lead to it, plus a lower bound on the
/// moves left from it.
///
/// Positions are added in order of length, as A* would expand them. So each is first reached by a
/// shortest way, and comes after the position that it was reached from.
pub(super) struct ChoiceGraph<G: NaiveGame> {
    pub game: G,
    pub vertices: Vec<Vertex>,
    pub arcs: Vec<ChoiceArc<G::Move>>,
    /// The fewest moves that solve the level, or `u32::MAX` until a win has been added.
    pub optimum: u32,
    loose: Vec<LooseArc>,
    /// Scratch space for the choices of one position.
    choices: Vec<Choice<G::Move>>,
}

impl<G: NaiveGame> ChoiceGraph<G> {
    /// Builds the graph of `game` within `extent`, or as much of it as fits before the meter's work
    /// reaches `until`. Returns `None` unless the graph is then sure to hold every optimal
    /// solution, and at least one.
    pub fn build(
        game: G,
        extent: Extent,
        until: Work,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        let mut graph = Self {
            game,
            vertices: Vec::new(),
            arcs: Vec::new(),
            optimum: u32::MAX,
            loose: Vec::new(),
            choices: Vec::new(),
        };
        graph.add_vertex(0, extent.first_bound, meter)?;
        let mut covered = 0;
        while let Some(length) = graph.next_length(extent) {
            let is_needed = length <= graph.optimum;
            let max_positions = if is_needed {
                usize::MAX
            } else {
                extent.min_positions
            };
            if !graph.widen_to(length, max_positions, until, meter)? {
                break;
            }
            covered = length;
        }
        if covered < graph.optimum {
            return Ok(None);
        }
        // A long way round may still lead back to a position of the graph.
        for LooseArc { arc, .. } in std::mem::take(&mut graph.loose) {
            let arc = &mut graph.arcs[arc as usize];
            arc.target = (graph.game.find(arc.source, arc.play, meter)).unwrap_or(OUTSIDE);
        }
        Ok(Some(graph))
    }

    /// Returns the least length (a lower bound on the moves of a solution through an arc) among the
    /// arcs that have not been followed yet. Returns `None` if no such arc is left, or the graph
    /// already holds all that `extent` asks for.
    fn next_length(&self, extent: Extent) -> Option<u32> {
        let length = self.loose.iter().map(|loose| loose.length).min()?;
        let is_allowed = extent.max_moves.is_none_or(|most| length <= most);
        let is_wanted = length <= self.optimum || self.vertices.len() < extent.min_positions;
        (is_allowed && is_wanted).then_some(length)
    }

    /// Follows every arc whose target has not been looked up yet and that might lie on a solution
    /// of at most `length` moves, including the arcs of the positions that this adds. Returns true
    /// if it followed them all, and false if it stopped because the graph had `max_positions`
    /// positions or the meter's work reached `until`.
    fn widen_to(
        &mut self,
        length: u32,
        max_positions: usize,
        until: Work,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        let mut kept = 0;
        let mut next = 0;
        while next < self.loose.len() && self.vertices.len() < max_positions && meter.work() < until
        {
            let loose = self.loose[next];
            next += 1;
            if loose.length <= length {
                self.follow(loose, meter)?;
            } else {
                self.loose[kept] = loose;
                kept += 1;
            }
        }
        meter.spend(Work::ticks(2) * next)?;
        let is_whole = next == self.loose.len();
        self.loose.drain(kept..next);
        Ok(is_whole)
    }

    /// Looks up the position that the arc `loose` leads to, adds that position to the graph if it
    /// is new, and stores it as the arc's target.
    #[inline]
    fn follow(&mut self, loose: LooseArc, meter: &mut Meter) -> Result<(), Stop> {
        let arc = &mut self.arcs[loose.arc as usize];
        if let Some(known) = self.game.find(arc.source, arc.play, meter) {
            arc.target = known;
            return Ok(());
        }
        arc.target = self.vertices.len() as PositionIndex;
        self.game.add(arc.source, arc.play, meter)?;
        let depth = self.vertices[arc.source as usize].depth + 1;
        self.add_vertex(depth, loose.length - depth, meter)
    }

    /// Adds a vertex for the position that was last added to the game, and an arc, with no target
    /// yet, for each of its choices. `depth` is the fewest moves that lead to the position, and
    /// `bound` is a lower bound on the moves left.
    #[inline]
    fn add_vertex(&mut self, depth: u32, bound: u32, meter: &mut Meter) -> Result<(), Stop> {
        let source = self.vertices.len() as PositionIndex;
        self.choices.clear();
        if bound == 0 {
            self.optimum = self.optimum.min(depth);
        } else {
            self.game.list_choices(source, &mut self.choices, meter);
        }
        meter.spend(WORK_PER_CHOICE * self.choices.len())?;
        meter.reserve(&mut self.arcs, self.choices.len())?;
        meter.reserve(&mut self.loose, self.choices.len())?;

        let first_arc = self.arcs.len() as u32;
        let total: f32 = self.choices.iter().map(|choice| choice.weight(bound)).sum();
        let loose = (first_arc..)
            .zip(&self.choices)
            .map(|(arc, choice)| LooseArc {
                arc,
                length: depth + 1 + choice.bound,
            });
        self.loose.extend(loose);
        let scale = 1.0 / total;
        self.arcs
            .extend(self.choices.iter().map(|choice| ChoiceArc {
                play: choice.play,
                source,
                share: choice.weight(bound) * scale,
                target: OUTSIDE,
            }));
        let arcs = first_arc..self.arcs.len() as u32;
        meter.push(&mut self.vertices, Vertex { depth, bound, arcs })
    }
}
