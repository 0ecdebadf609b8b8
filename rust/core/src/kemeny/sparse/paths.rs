//! Finds the cycles that a point violates, by shortest paths from many items at once, one to a vector lane.
//!
//! Going along an arc has the length `z`, and going against it `1 - z`. No order keeps a whole cycle, so
//! every cycle has a length of at least 1.

use super::Node;
use crate::search::lp::Term;
use crate::simd;
use crate::tuning::*;

pub const SOURCES: usize = 16;
const ONE: u32 = 1 << 30;

#[derive(Clone, Copy, PartialEq)]
#[repr(align(64))]
struct Distances([u32; SOURCES]);

/// A way into an item. Its term has the factor -1 along the arc, and 1 against it.
#[derive(Clone, Copy, Default)]
struct Edge {
    from: u32,
    length: u32,
    term: Term,
}

#[derive(Default)]
pub struct Paths {
    starts: Vec<u32>,
    edges: Vec<Edge>,
    distances: Vec<Distances>,
    cycle: Vec<Term>,
}

impl Paths {
    #[inline(always)]
    fn entering(&self, item: u32) -> &[Edge] {
        &self.edges[self.starts[item as usize] as usize..self.starts[item as usize + 1] as usize]
    }

    /// Bellman and Ford's method, up to a distance of 1. Short paths mostly follow the numbering, so a few
    /// passes along it settle them. Returns the number of passes.
    fn measure(&mut self, sources: &[u32], stop: impl Fn() -> bool) -> usize {
        let Paths { starts, edges, distances, .. } = self;
        distances.clear();
        distances.resize(starts.len() - 1, Distances([ONE; SOURCES]));
        sources.iter().enumerate().for_each(|(lane, &source)| distances[source as usize].0[lane] = 0);
        simd::dispatch(
            #[inline(always)]
            || {
                for pass in 1.. {
                    let mut changed = [0; SOURCES];
                    for (item, span) in starts.windows(2).enumerate() {
                        let mut least = distances[item].0;
                        for edge in &edges[span[0] as usize..span[1] as usize] {
                            std::hint::black_box(()); // keeps the compiler from vectorising across edges
                            let from = &distances[edge.from as usize].0;
                            for lane in 0..SOURCES {
                                least[lane] = least[lane].min(from[lane] + edge.length);
                            }
                        }
                        for lane in 0..SOURCES {
                            changed[lane] |= least[lane] ^ distances[item].0[lane];
                        }
                        distances[item].0 = least;
                    }
                    if changed == [0; SOURCES] || (edges.len() > SLOW_STEP && stop()) {
                        return pass;
                    }
                }
                unreachable!("distances only fall")
            },
        )
    }

    /// Appends the shortest path that ends at `item` to `cycle`, from its end.
    #[inline]
    fn trace(&mut self, lane: usize, mut item: u32) {
        while self.distances[item as usize].0[lane] > 0 {
            let own = self.distances[item as usize].0[lane];
            let fits = |edge: &&Edge| self.distances[edge.from as usize].0[lane] + edge.length <= own;
            let edge = *self.entering(item).iter().find(fits).expect("some edge set this distance");
            self.cycle.push(edge.term);
            item = edge.from;
        }
    }
}

impl Node<'_> {
    /// Sets the lengths from the point.
    fn lay_out(&mut self) {
        let (graph, Paths { starts, edges, .. }) = (&self.problem.graph, &mut self.space.paths);
        // A toll on each edge prefers cycles of few arcs. All tolls of a cycle together stay well below 1.
        let toll = ((TOLL * f64::from(ONE) / graph.n() as f64) as u32).max(1);
        let (mut count, longest) = (0, (LONGEST_AGAINST * f64::from(ONE)) as u32);
        edges.resize(2 * graph.arcs().len() + 1, Edge::default());
        starts.clear();
        starts.push(0);
        for item in 0..graph.n() as u32 {
            for link in graph.links(item) {
                let along = (self.lp.z[link.arc as usize] * f64::from(ONE)) as u32;
                let (length, factor) = if link.margin < 0 { (along, -1) } else { (ONE - along, 1) };
                edges[count] = Edge { from: link.other, length: length + toll, term: (link.arc, factor) };
                count += usize::from(length < if link.margin < 0 { ONE } else { longest });
            }
            starts.push(count as u32);
        }
        edges.truncate(count);
        self.work += LINK_WORK * graph.arcs().len() as u64;
        self.space.known = self.lp.row_keys();
    }

    fn measure(&mut self, sources: &[u32]) {
        let passes = self.space.paths.measure(sources, || self.control.should_stop());
        self.work += (passes * (self.space.paths.edges.len() + 2 * self.problem.graph.n())) as u64;
    }

    /// Adds the cycle of these last terms and the path to `end`.
    fn close(&mut self, lane: usize, last: &[Term], end: u32) {
        let paths = &mut self.space.paths;
        paths.cycle.clear();
        paths.cycle.extend(last);
        paths.trace(lane, end);
        let mut cycle = std::mem::take(&mut paths.cycle);
        self.work += PATH_STEP_WORK * cycle.len() as u64;
        self.push_cycle(&mut cycle, 0.0);
        self.space.paths.cycle = cycle;
    }

    /// Adds, for each edge that runs against the numbering, its shortest cycle if that is violated by `least`.
    /// Every cycle has such an edge. On a large graph it takes only some of them, at random.
    pub(super) fn add_cycles(&mut self, least: f64) {
        self.lay_out();
        let paths = &self.space.paths;
        let returns = |&item: &u32| paths.entering(item).iter().any(|edge| edge.from > item);
        let mut sources = Vec::from_iter((0..self.problem.graph.n() as u32).filter(returns));
        self.rng.shuffle(&mut sources);
        let (limit, budget) =
            (((1.0 - least) * f64::from(ONE)) as u32, self.work + SEPARATION_WORK * self.lp.size() as u64);
        for sources in sources.chunks(SOURCES) {
            self.measure(sources);
            for (lane, &source) in sources.iter().enumerate() {
                for index in 0..self.space.paths.entering(source).len() {
                    let Edge { from, length, term } = self.space.paths.entering(source)[index];
                    if from > source && self.space.paths.distances[from as usize].0[lane] + length < limit {
                        self.close(lane, &[term], from);
                    }
                }
            }
            if self.work > budget || self.control.should_stop() {
                break;
            }
        }
    }

    /// After `add_cycles`, adds cycles that fixing one of these arcs either way would violate.
    pub(super) fn surround(&mut self, arcs: &[usize]) {
        let limit = ((1.0 - FORESEEN_CYCLE) * f64::from(ONE)) as u32;
        for factor in [-1, 1] {
            // The fixed arc leads from the first end to the second, and a path must lead back.
            let ends = |&arc: &usize| {
                let own = self.problem.graph.arcs()[arc];
                if factor < 0 { (own.tail, own.head) } else { (own.head, own.tail) }
            };
            let (targets, sources): (Vec<u32>, Vec<u32>) = arcs.iter().map(ends).unzip();
            self.measure(&sources);
            for (lane, (&arc, &target)) in arcs.iter().zip(&targets).enumerate() {
                for index in 0..self.space.paths.entering(target).len() {
                    let Edge { from, length, term } = self.space.paths.entering(target)[index];
                    let distances = &self.space.paths.distances;
                    if term.0 != arc as u32 && distances[from as usize].0[lane] + length < limit {
                        self.close(lane, &[(arc as u32, factor), term], from);
                    }
                }
            }
        }
    }
}
