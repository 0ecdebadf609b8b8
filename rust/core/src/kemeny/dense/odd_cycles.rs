//! Finds violated {0, ½}-cuts, Möbius ladders among them. They hold for every order.
//!
//! Write `x_ab` for "a before b". A *path* `(a, v, b)` stands for `x_av + x_vb + 2 x_ba <= 3`, a triangle plus
//! a bound. Paths are edges between the pairs `{a, v}` and `{v, b}`. Around a cycle of them each pair appears
//! twice, so the sum has even factors; if its limit is odd, halve it and round down. The cut is violated when
//! the slacks of the paths sum to less than 1.

use super::Node;
use super::scan::Scanner;
use crate::control::Control;
use crate::search::lp::{self, Kind, Term};
use crate::search::thirds::ONE;
use crate::tuning::*;

/// Slacks are in 1024ths.
const SLACK_SHIFT: u32 = ONE.ilog2() - 10;
/// The distance of a state that the search has not reached.
const UNSEEN: u16 = 1 << 14;

/// A search moves between *states*: twice a pair's number, plus the parity of the way there.
#[derive(Clone, Copy, Default)]
struct Edge {
    /// The state that it leads to from an even one.
    to: u32,
    length: u16,
    /// Whether the path starts in the pair that the edge leaves.
    outward: bool,
}

#[derive(Clone, Copy, Default)]
struct Visit {
    state: u32,
    /// The visit that led here, and the direction of that edge.
    parent: u16,
    outward: bool,
}

/// The nearly tight paths between fractional pairs.
#[derive(Default)]
pub struct Graph {
    pairs: Vec<[u16; 2]>,
    partners: Vec<Vec<(u16, u32)>>,
    edges: Vec<Vec<Edge>>,
    visits: Vec<Visit>,
    distances: Vec<u16>,
    work: usize,
}

impl Graph {
    fn connect(&mut self, n: usize, scanner: &Scanner, control: &Control) {
        self.partners.resize_with(n, Vec::new);
        self.edges.resize_with(self.edges.len().max(self.pairs.len()), Vec::new);
        self.partners.iter_mut().for_each(Vec::clear);
        self.edges[..self.pairs.len()].iter_mut().for_each(Vec::clear);
        self.visits.resize(self.pairs.len() + 1, Visit::default());
        self.distances.resize(2 * self.pairs.len(), UNSEEN);
        for (node, &[i, j]) in (0..).zip(&self.pairs) {
            self.partners[i as usize].push((j, node));
            self.partners[j as usize].push((i, node));
        }
        let (mut count, mut tight) = (0, vec![(0, 0, 0); n + 1]);
        for (v, partners) in (0u16..).zip(&self.partners) {
            if count > MOST_EDGES || (partners.len().pow(2) > CHECK_EVERY && control.should_stop()) {
                break;
            }
            let middle = scanner.row(v as usize);
            for &(a, from) in partners {
                let start = scanner.row(a as usize);
                let mut found = 0;
                for &(b, to) in partners {
                    let slack = ((ONE - start[v as usize] - middle[b as usize]) >> SLACK_SHIFT)
                        + (start[b as usize] >> (SLACK_SHIFT - 1));
                    tight[found] = (b, to, slack);
                    found += usize::from((slack < MOST_SLACK) & (a != b));
                }
                for &(b, to, slack) in &tight[..found] {
                    let (length, odd) = ((slack.max(0) + EDGE_TOLL) as u16, u32::from((a < v) == (v < b)));
                    self.edges[from as usize].push(Edge { to: 2 * to + odd, length, outward: true });
                    self.edges[to as usize].push(Edge { to: 2 * from + odd, length, outward: false });
                }
                count += found;
            }
            self.work += partners.len().pow(2) / 2;
        }
        self.work += EDGE_WORK * count;
    }

    fn path(&self, from: u32, to: u32, outward: bool) -> [u16; 3] {
        let [first, second] =
            if outward { [from, to] } else { [to, from] }.map(|node| self.pairs[node as usize]);
        let v = if second.contains(&first[0]) { first[0] } else { first[1] };
        [first[0] ^ first[1] ^ v, v, second[0] ^ second[1] ^ v]
    }

    /// The paths of the first short odd cycle that a breadth-first tree from `root` closes.
    fn cycle_near(&mut self, root: u32, covered: &mut [bool]) -> Option<Vec<[u16; 3]>> {
        let (visits, distances) = (&mut self.visits[..], &mut self.distances[..]);
        visits[0].state = 2 * root;
        distances[2 * root as usize] = 0;
        let (mut head, mut count, mut closing) = (0, 1, None);
        'search: while head < count.min(MOST_VISITS) {
            let state = visits[head].state;
            let (distance, edges) = (distances[state as usize], &self.edges[state as usize / 2]);
            self.work += edges.len() + EDGE_WORK;
            for edge in edges {
                let (next, reach) = ((edge.to ^ (state & 1)) as usize, distance + edge.length);
                let (same, opposite) = (distances[next], distances[next ^ 1]);
                visits[count] = Visit { state: next as u32, parent: head as u16, outward: edge.outward };
                if reach + opposite < LONGEST_CYCLE {
                    closing = Some(visits[count]);
                    break 'search;
                }
                // No branch here: it would be mispredicted half the time.
                let new = (same & opposite == UNSEEN) & (reach < LONGEST_CYCLE / 2);
                distances[next] = std::hint::select_unpredictable(new, reach, same);
                count += usize::from(new);
            }
            head += 1;
        }
        visits[..count].iter().for_each(|visit| distances[visit.state as usize] = UNSEEN);
        let visits = &self.visits[..count];
        let Some(closing) = closing else {
            visits.iter().take(CLEARED).for_each(|visit| covered[visit.state as usize / 2] = true);
            return None;
        };
        let path =
            |visit: Visit| self.path(visits[visit.parent as usize].state / 2, visit.state / 2, visit.outward);
        let mut paths = vec![path(closing)];
        let mut ends = [head, visits.iter().position(|visit| visit.state == closing.state ^ 1)?];
        while ends[0] != ends[1] {
            let visit = visits[ends[0].max(ends[1])];
            paths.push(path(visit));
            covered[visit.state as usize / 2] = true;
            ends = [ends[0].min(ends[1]), visit.parent.into()];
        }
        Some(paths)
    }
}

impl Node<'_> {
    /// Halves the sum of the paths of an odd cycle.
    pub(super) fn derive(&mut self, paths: &[[u16; 3]]) -> (Vec<Term>, i32) {
        let mut limit = 3 * paths.len() as i32;
        let mut terms = Vec::with_capacity(3 * paths.len());
        for &[a, v, b] in paths {
            for (from, to, factor) in [(a, v, 1), (v, b, 1), (b, a, 2)] {
                let var = self.variable(from.min(to) as usize, from.max(to) as usize);
                terms.push((var, if from < to { -factor } else { factor }));
                limit -= if from < to { factor } else { 0 };
            }
        }
        terms.sort_unstable();
        let sums = terms
            .chunk_by(|a, b| a.0 == b.0)
            .map(|same| (same[0].0, same.iter().map(|term| term.1).sum::<i32>()));
        let halve = |(var, factor): Term| {
            assert!(factor % 2 == 0, "each pair appears twice around a cycle");
            (factor != 0).then_some((var, factor / 2))
        };
        (sums.filter_map(halve).collect(), limit.div_euclid(2))
    }

    /// Each item's chance to be in a sample, more if its pairs are heavy; or `None` if all items can be taken.
    fn chances(&self, pairs: &[[u16; 2]]) -> Option<Vec<f64>> {
        let margins = &self.problem.margins;
        let (mut degrees, mut weights) = (vec![0.0; margins.n()], vec![0.0; margins.n()]);
        pairs.as_flattened().iter().for_each(|&item| degrees[item as usize] += 1.0);
        let (ends, paths) =
            (2.0 * pairs.len() as f64, degrees.iter().map(|degree| degree * degree).sum::<f64>());
        if paths <= SAMPLED_DEGREE * ends {
            return None;
        }
        for &[i, j] in pairs {
            let weight = 1.0 + margins.get(i.into(), j.into()).abs() as f64;
            [i, j].into_iter().for_each(|item| weights[item as usize] += weight / degrees[item as usize]);
        }
        let mean =
            weights.iter().zip(&degrees).map(|(weight, degree)| weight.sqrt() * degree).sum::<f64>() / ends;
        Some(weights.iter().map(|weight| SAMPLED_DEGREE * ends / paths * weight.sqrt() / mean).collect())
    }

    /// Adds violated cuts over the pairs further than `fractional` from 0 and 1. Where those have too many paths,
    /// it looks among random samples of the items instead, which hold a few of the cuts at a fraction of the cost.
    pub(super) fn add_odd_cycles(&mut self, fractional: f64) {
        self.publish();
        let pairs =
            self.state.pairs.iter().zip(&self.lp.z).filter(|&(_, &z)| z > fractional && z < 1.0 - fractional);
        let pairs = Vec::from_iter(pairs.map(|(&pair, _)| pair));
        let chances = self.chances(&pairs);
        let (mut graph, mut known) = (std::mem::take(&mut self.space.graph), self.lp.row_keys());
        while graph.work < SAMPLING_WORK * self.lp.size() && !self.control.should_stop() {
            let drawn = Vec::from_iter(chances.iter().flatten().map(|&chance| self.rng.f64() < chance));
            graph.pairs.clear();
            graph.pairs.extend(
                pairs
                    .iter()
                    .filter(|pair| drawn.is_empty() || (drawn[pair[0] as usize] && drawn[pair[1] as usize])),
            );
            graph.work += pairs.len();
            self.search_cycles(&mut graph, &mut known);
            if chances.is_none() {
                break;
            }
        }
        self.work += std::mem::take(&mut graph.work) as u64;
        self.space.graph = graph;
    }

    fn search_cycles(&mut self, graph: &mut Graph, known: &mut foldhash::HashSet<u64>) {
        self.rng.shuffle(&mut graph.pairs);
        graph.connect(self.problem.margins.n(), &self.space.scanner, self.control);
        let mut covered = vec![false; graph.pairs.len()];
        for root in 0..covered.len() {
            if self.control.stops_at(root, CHECK_ROWS) {
                break;
            }
            if !covered[root]
                && let Some(paths) = graph.cycle_near(root as u32, &mut covered)
            {
                graph.work += PATH_WORK * paths.len();
                let (terms, limit) = self.derive(&paths);
                if known.insert(lp::key_of(&terms)) {
                    let origin =
                        self.certify.then(|| paths.as_flattened().iter().map(|&item| item.into()).collect());
                    self.lp.push_row(&terms, Kind::Cut, limit, 0.0, origin);
                }
            }
        }
    }
}
