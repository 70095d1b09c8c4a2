//! The graph of a level's positions near its optimal solutions, and the choices between them.

use std::ops::Range;

use super::{Choice, Extent, NaiveGame, PositionIndex};
use crate::search::{Meter, Stop, Work};

/// The work of storing one choice, and of looking at it again in a few rounds.
const WORK_PER_CHOICE: Work = Work::ticks(24);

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
pub(super) struct Arc<M> {
    pub play: M,
    /// The chance that the player makes this move in its position.
    pub share: f32,
    /// The position that the move leads to, or `None` if the graph leaves that out.
    pub target: Option<PositionIndex>,
}

/// An arc whose target has not been looked up yet.
#[derive(Clone, Copy)]
struct LooseArc {
    /// The arc's index among the graph's arcs.
    arc: u32,
    source: PositionIndex,
    /// The fewest moves that a solution through this arc can have.
    length: u32,
}

/// All positions of a level up to some length, which is a position's depth plus its bound.
///
/// Positions are added in order of length, as A* would expand them. So each is first reached by a
/// shortest way, and comes after the position that it was reached from.
pub(super) struct ChoiceGraph<G: NaiveGame> {
    pub game: G,
    pub vertices: Vec<Vertex>,
    pub arcs: Vec<Arc<G::Move>>,
    /// The fewest moves that solve the level, or `u32::MAX` until a win has been added.
    pub optimum: u32,
    loose: Vec<LooseArc>,
    /// Scratch space for the choices of one position.
    choices: Vec<Choice<G::Move>>,
}

impl<G: NaiveGame> ChoiceGraph<G> {
    /// Builds the graph of `game` within `extent`, or as far as it gets before the meter's work
    /// reaches `until`. Returns `None` if it then lacks a position of an optimal solution.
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
            if !graph.widen_to(length, until, meter)? {
                break;
            }
            covered = length;
        }
        if covered < graph.optimum {
            return Ok(None);
        }
        // A long way round may still lead back to a position of the graph.
        for LooseArc { arc, source, .. } in std::mem::take(&mut graph.loose) {
            let arc = &mut graph.arcs[arc as usize];
            arc.target = graph.game.find(source, arc.play, meter);
        }
        Ok(Some(graph))
    }

    /// Returns the length to which the graph should be widened next, or `None` if it is complete.
    fn next_length(&self, extent: Extent) -> Option<u32> {
        let length = self.loose.iter().map(|loose| loose.length).min()?;
        let is_allowed = extent.max_moves.is_none_or(|most| length <= most);
        let is_wanted = length <= self.optimum.saturating_add(extent.margin)
            || self.vertices.len() < extent.min_positions;
        (is_allowed && is_wanted).then_some(length)
    }

    /// Follows every loose arc of at most this `length`, including those of the positions that it
    /// adds. Returns false if the meter's work reached `until` first.
    fn widen_to(&mut self, length: u32, until: Work, meter: &mut Meter) -> Result<bool, Stop> {
        let mut kept = 0;
        let mut next = 0;
        while next < self.loose.len() && meter.work() < until {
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

    /// Gives a loose arc its target, and adds that position if it is new.
    #[inline]
    fn follow(&mut self, loose: LooseArc, meter: &mut Meter) -> Result<(), Stop> {
        let arc = &mut self.arcs[loose.arc as usize];
        arc.target = self.game.find(loose.source, arc.play, meter);
        if arc.target.is_some() {
            return Ok(());
        }
        arc.target = Some(self.vertices.len() as PositionIndex);
        self.game.add(loose.source, arc.play, meter)?;
        let depth = self.vertices[loose.source as usize].depth + 1;
        self.add_vertex(depth, loose.length - depth, meter)
    }

    /// Adds the vertex of the game's latest position, with a loose arc for each of its choices.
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
        for choice in &self.choices {
            self.loose.push(LooseArc {
                arc: self.arcs.len() as u32,
                source,
                length: depth + 1 + choice.bound,
            });
            self.arcs.push(Arc {
                play: choice.play,
                share: choice.weight(bound) / total,
                target: None,
            });
        }
        let arcs = first_arc..self.arcs.len() as u32;
        meter.push(&mut self.vertices, Vertex { depth, bound, arcs })
    }
}
