//! Finds violated {0, ½}-cuts, Möbius ladders among them. They hold for every order.
//!
//! Write `x_ab` for "a before b". A *path* `(a, v, b)` stands for `x_av + x_vb + 2 x_ba <= 3`, a triangle plus
//! a bound. Paths are edges between the pairs `{a, v}` and `{v, b}`. Around a cycle of them each pair appears
//! twice, so the sum has even factors; if its limit is odd, halve it and round down. The cut is violated when
//! the slacks of the paths sum to less than 1.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::scan::{ONE, Scanner};
use super::{Cut, Relaxation, Workspace};
use crate::control::Control;
use crate::margins::Margins;
use crate::random::Rng;

/// Slacks are in thousandths.
const UNIT: i32 = ONE / 1000;

#[derive(Clone, Copy)]
struct Edge {
    to: u32,
    length: u16,
    odd: bool,
    path: [u16; 3],
}

#[derive(Clone, Copy)]
struct Visit {
    search: u32,
    settled: bool,
    distance: u16,
    odd: bool,
    parent: u32,
    path: [u16; 3],
}

/// The edges at each fractional pair.
fn graph(fractional: &[[u16; 2]], n: usize, scanner: &Scanner, control: &Control) -> Vec<Vec<Edge>> {
    let mut partners = vec![Vec::new(); n];
    for (node, &[i, j]) in fractional.iter().enumerate() {
        partners[i as usize].push((j, node as u32));
        partners[j as usize].push((i, node as u32));
    }
    let (most, extra) = (knob!("ESLACK", 200.0) as i32, knob!("ELEN", 30.0) as i32);
    let mut edges = vec![Vec::new(); fractional.len()];
    for (v, partners) in (0u16..).zip(&partners) {
        if partners.len() > 100 && control.should_stop() {
            break;
        }
        let middle = scanner.row(v as usize);
        for &(a, from) in partners {
            let start = scanner.row(a as usize);
            for &(b, to) in partners {
                let slack = (ONE - start[v as usize]) / UNIT - middle[b as usize] / UNIT + start[b as usize] / (UNIT / 2);
                if slack < most && a != b {
                    let (length, odd, path) = ((slack.max(0) + extra) as u16, (a < v) == (v < b), [a, v, b]);
                    edges[from as usize].push(Edge { to, length, odd, path });
                    edges[to as usize].push(Edge { to: from, length, odd, path });
                }
            }
        }
    }
    edges
}

/// The first short odd cycle that a shortest-path tree from `root` closes: its nodes and its paths.
fn cycle_near(root: u32, edges: &[Vec<Edge>], visits: &mut [Visit], heap: &mut BinaryHeap<Reverse<(u16, u32)>>) -> Option<Vec<(u32, [u16; 3])>> {
    let longest = knob!("CLEN", 800.0) as u16;
    visits[root as usize] = Visit { search: root, settled: false, distance: 0, odd: false, parent: root, path: [0; 3] };
    heap.clear();
    heap.push(Reverse((0, root)));
    while let Some(Reverse((distance, node))) = heap.pop() {
        if std::mem::replace(&mut visits[node as usize].settled, true) {
            continue;
        }
        let odd = visits[node as usize].odd;
        for edge in &edges[node as usize] {
            let (other, reach) = (visits[edge.to as usize], distance + edge.length);
            if other.search == root && other.odd != (odd ^ edge.odd) && reach + other.distance < longest {
                let mut cycle = vec![(node, edge.path)];
                let mut ends = [node, edge.to];
                while ends[0] != ends[1] {
                    let end = ends.iter_mut().max_by_key(|end| visits[**end as usize].distance)?;
                    cycle.push((*end, visits[*end as usize].path));
                    *end = visits[*end as usize].parent;
                }
                return Some(cycle);
            }
            if reach < longest / 2 && (other.search != root || reach < other.distance) {
                visits[edge.to as usize] =
                    Visit { search: root, settled: false, distance: reach, odd: odd ^ edge.odd, parent: node, path: edge.path };
                heap.push(Reverse((reach, edge.to)));
            }
        }
    }
    None
}

impl Relaxation {
    /// Halves the sum of the paths of an odd cycle.
    fn derive(&mut self, paths: &[[u16; 3]], margins: &Margins, space: &mut Workspace) -> (Vec<(u32, i32)>, i32) {
        let mut limit = 3 * paths.len() as i32;
        let mut terms = Vec::with_capacity(3 * paths.len());
        for &[a, v, b] in paths {
            for (from, to, factor) in [(a, v, 1), (v, b, 1), (b, a, 2)] {
                let var = self.variable(from.min(to) as usize, from.max(to) as usize, margins, space);
                terms.push((var, if from < to { -factor } else { factor }));
                limit -= if from < to { factor } else { 0 };
            }
        }
        terms.sort_unstable();
        let sums = terms.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|term| term.1).sum::<i32>()));
        let halve = |(var, factor): (u32, i32)| {
            assert!(factor % 2 == 0, "each pair appears twice around a cycle");
            (factor != 0).then_some((var, factor / 2))
        };
        (sums.filter_map(halve).collect(), limit.div_euclid(2))
    }

    /// Adds violated cuts, and returns how many.
    pub fn add_cuts(&mut self, margins: &Margins, space: &mut Workspace, rng: &mut Rng, control: &Control) -> usize {
        self.publish(&mut space.scanner);
        let edge = knob!("FRAC", 0.15);
        let mut fractional: Vec<_> =
            self.pairs.iter().zip(&self.z).filter(|&(_, &z)| z > edge && z < 1.0 - edge).map(|(&pair, _)| pair).collect();
        rng.shuffle(&mut fractional);
        let edges = graph(&fractional, margins.n(), &space.scanner, control);
        let unvisited = Visit { search: u32::MAX, settled: false, distance: 0, odd: false, parent: 0, path: [0; 3] };
        let (mut visits, mut heap) = (vec![unvisited; edges.len()], BinaryHeap::new());
        let mut covered = vec![false; edges.len()];
        let mut known: std::collections::HashSet<_> = self.cuts.iter().map(|(cut, _)| fingerprint(&cut.terms)).collect();
        let before = self.cuts.len();
        for root in 0..edges.len() {
            if root % 64 == 63 && control.should_stop() {
                break;
            }
            if covered[root] {
                continue;
            }
            let Some(cycle) = cycle_near(root as u32, &edges, &mut visits, &mut heap) else {
                continue;
            };
            if knob!("COVER", 1.0) > 0.0 {
                cycle.iter().for_each(|&(node, _)| covered[node as usize] = true);
            }
            let paths: Vec<_> = cycle.into_iter().map(|(_, path)| path).collect();
            let (terms, limit) = self.derive(&paths, margins, space);
            if known.insert(fingerprint(&terms)) {
                self.cuts.push((Cut::new(terms, limit, paths), 0.0));
            }
        }
        self.cuts.len() - before
    }
}

fn fingerprint(terms: &[(u32, i32)]) -> u64 {
    let mix = |hash: u64, &(var, factor): &(u32, i32)| (hash.rotate_left(23) ^ u64::from(var) << 8 ^ u64::from(factor as u8)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    terms.iter().fold(1, mix)
}
