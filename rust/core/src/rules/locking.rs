//! Schulze and ranked pairs. Both take the majorities from the largest down and track who reaches whom, in
//! bit rows, which is far cheaper than all widest paths or a search for each pair.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::control::{Cancelled, Control};
use crate::margins::Margins;

/// Arcs between looks at the watcher.
const CHECK_EVERY: usize = 1 << 10;

#[derive(Clone)]
struct Bits {
    words: usize,
    rows: Vec<u64>,
}

impl Bits {
    fn identity(n: usize) -> Bits {
        let mut bits = Bits { words: n.div_ceil(64), rows: vec![0; n * n.div_ceil(64)] };
        (0..n).for_each(|i| bits.set(i, i));
        bits
    }

    fn row(&self, i: usize) -> &[u64] {
        &self.rows[i * self.words..][..self.words]
    }

    fn get(&self, i: usize, j: usize) -> bool {
        self.rows[i * self.words + j / 64] >> (j % 64) & 1 == 1
    }

    fn set(&mut self, i: usize, j: usize) {
        self.rows[i * self.words + j / 64] |= 1 << (j % 64);
    }

    /// The columns that row `i` has and row `j` lacks.
    fn difference(&self, i: usize, j: usize, out: &mut Vec<usize>) {
        out.clear();
        for (index, (own, other)) in self.row(i).iter().zip(self.row(j)).enumerate() {
            let mut word = own & !other;
            while word != 0 {
                out.push(index * 64 + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }
}

/// The transitive closure of a growing set of arcs.
struct Closure {
    reaches: Bits,
    reached_by: Bits,
    sources: Vec<usize>,
    targets: Vec<usize>,
}

impl Closure {
    fn new(n: usize) -> Closure {
        let bits = Bits::identity(n);
        Closure { reaches: bits.clone(), reached_by: bits, sources: Vec::new(), targets: Vec::new() }
    }

    /// Adds an arc, and calls `joined` on each pair that it is the first to connect.
    fn add(&mut self, from: usize, to: usize, mut joined: impl FnMut(usize, usize)) {
        if self.reaches.get(from, to) {
            return;
        }
        self.reached_by.difference(from, to, &mut self.sources);
        for &source in &self.sources {
            self.reaches.difference(to, source, &mut self.targets);
            for &target in &self.targets {
                self.reaches.set(source, target);
                self.reached_by.set(target, source);
                joined(source, target);
            }
        }
    }
}

/// Visits the arcs of each margin above `least`, from the largest down. Among equals, earlier winners come
/// first, and then later losers.
fn each_level(
    margins: &Margins,
    least: i64,
    control: &Control,
    mut visit: impl FnMut(&mut Vec<(u32, u32)>) -> Result<(), Cancelled>,
) -> Result<(), Cancelled> {
    let mut beaten = control.map(0..margins.n(), |i| {
        let row = margins.row(i);
        let mut losers: Vec<u32> = (0..row.len() as u32).filter(|&j| row[j as usize] > least).collect();
        losers.sort_by_key(|&j| row[j as usize]);
        losers
    })?;
    let head = |i: usize, losers: &[u32]| losers.last().map(|&j| (margins.get(i, j as usize), Reverse(i)));
    let mut heads: BinaryHeap<_> = beaten.iter().enumerate().filter_map(|(i, row)| head(i, row)).collect();
    let mut arcs = Vec::new();
    while let Some((margin, Reverse(i))) = heads.pop() {
        while let Some(j) = beaten[i].pop_if(|j| margins.get(i, *j as usize) == margin) {
            arcs.push((i as u32, j));
        }
        heads.extend(head(i, &beaten[i]));
        if heads.peek().is_none_or(|&(next, _)| next != margin) {
            visit(&mut arcs)?;
            arcs.clear();
        }
    }
    Ok(())
}

fn each_arc(
    arcs: &[(u32, u32)],
    control: &Control,
    mut visit: impl FnMut(usize, usize),
) -> Result<(), Cancelled> {
    for chunk in arcs.chunks(CHECK_EVERY) {
        control.check()?;
        chunk.iter().for_each(|&(from, to)| visit(from as usize, to as usize));
    }
    Ok(())
}

/// The length of the longest chain above each item, given the items above each in a partial order.
fn depths(above: &Bits, n: usize, control: &Control) -> Result<Vec<u32>, Cancelled> {
    let mut items: Vec<usize> = (0..n).collect();
    items.sort_by_cached_key(|&i| above.row(i).iter().map(|word| word.count_ones()).sum::<u32>());
    let mut depths = vec![0; n];
    for (k, &i) in items.iter().enumerate() {
        control.check()?;
        depths[i] =
            items[..k].iter().filter(|&&j| above.get(i, j)).map(|&j| depths[j] + 1).max().unwrap_or(0);
    }
    Ok(depths)
}

/// Each item's depth when `i` is above `j` if its widest path to `j` is wider than the one back.
/// Margins up to `least` count as draws.
pub fn schulze(margins: &Margins, least: i64, control: &Control) -> Result<Vec<u32>, Cancelled> {
    let n = margins.n();
    let (mut closure, mut above, mut joined) = (Closure::new(n), Bits::identity(n), Vec::new());
    each_level(margins, least, control, |arcs| {
        joined.clear();
        each_arc(arcs, control, |from, to| closure.add(from, to, |i, j| joined.push((i as u32, j as u32))))?;
        each_arc(&joined, control, |i, j| {
            if !closure.reaches.get(j, i) {
                above.set(j, i);
            }
        })
    })?;
    depths(&above, n, control)
}

/// Each item's depth among the locked pairs, and whether the order of equal margins decided any of them.
/// Margins up to `least` count as draws.
pub fn ranked_pairs(margins: &Margins, least: i64, control: &Control) -> Result<(Vec<u32>, bool), Cancelled> {
    let (mut closure, mut tie_broken) = (Closure::new(margins.n()), false);
    each_level(margins, least, control, |arcs| {
        // What the larger margins leave open would be locked if it came first.
        arcs.retain(|&(from, to)| !closure.reaches.get(to as usize, from as usize));
        each_arc(arcs, control, |from, to| {
            if closure.reaches.get(to, from) {
                tie_broken = true;
            } else {
                closure.add(from, to, |_, _| ());
            }
        })
    })?;
    Ok((depths(&closure.reached_by, margins.n(), control)?, tie_broken))
}
