//! The cuts of one order that no other cut beats in both dimension and distortion.
//!
//! Both the distortion and the logarithm of the dimension add up over the buckets, so the efficient cuts of
//! a prefix extend those of shorter prefixes.

use super::costs::Cuts;
use crate::control::{Cancelled, Control};

/// The most points kept over all prefixes, at 32 bytes each.
pub const MAX_POINTS: usize = 1 << 25;

#[derive(Clone, Copy, Default)]
struct Point {
    /// The sum of the buckets' weights.
    weight: u128,
    cost: i64,
    /// Where the last bucket starts, and the point of that prefix which it extends.
    start: u32,
    parent: u32,
}

pub struct Cut {
    pub shape: Vec<u32>,
    pub cost: i64,
}

/// The length of the leading run that passes `test`, in time logarithmic in that length.
#[inline]
fn gallop(points: &[Point], test: impl Fn(&Point) -> bool) -> usize {
    let mut reach = 1;
    while reach <= points.len() && test(&points[reach - 1]) {
        reach *= 2;
    }
    reach / 2 + points[reach / 2..points.len().min(reach - 1)].partition_point(test)
}

/// Adds the points of `from`, each extended by `bucket`, to `front`. Weights rise and costs fall along both.
fn merge(front: &mut Vec<Point>, from: &[Point], bucket: Point, spare: &mut Vec<Point>) {
    spare.clear();
    // `front[..copied]` is dealt with, and `front[..seen]` weighs no more than the candidate.
    let (mut copied, mut seen, mut next) = (0, 0, 0);
    while let Some(point) = from.get(next) {
        let (weight, cost) = (point.weight + bucket.weight, point.cost + bucket.cost);
        seen += gallop(&front[seen..], |other| other.weight <= weight);
        if let Some(rival) = front[..seen].last().filter(|rival| rival.cost <= cost) {
            next += gallop(&from[next..], |point| point.cost + bucket.cost >= rival.cost);
            continue;
        }
        let lighter = &front[copied.min(seen)..seen];
        spare.extend_from_slice(
            &lighter[..lighter.len() - usize::from(lighter.last().is_some_and(|last| last.weight == weight))],
        );
        spare.push(Point { weight, cost, start: bucket.start, parent: next as u32 });
        copied = copied.max(seen);
        copied += gallop(&front[copied..], |other| other.cost >= cost);
        next += 1;
    }
    if !spare.is_empty() {
        spare.extend_from_slice(&front[copied..]);
        std::mem::swap(front, spare);
    }
}

/// The efficient cuts of weight at most `cap`, lightest first, where a bucket of `size` items weighs
/// `weights[size]`; or, with `by_count`, the cheapest such cut into each number of buckets.
/// `None` if that takes over `MAX_POINTS`.
pub fn solve(
    cuts: &Cuts,
    weights: &[u128],
    cap: u128,
    by_count: bool,
    control: &Control,
) -> Result<Option<Vec<Cut>>, Cancelled> {
    let (n, shift) = (cuts.n(), usize::from(by_count));
    // The front of each prefix, and with `by_count` of each number of buckets in it.
    let mut fronts = vec![vec![vec![Point::default()]]];
    let (mut front, mut spare, mut stored) = (Vec::new(), Vec::new(), 0);
    for end in 1..=n {
        control.report(end as i64 - 1, n as i64);
        let mut layers = vec![Vec::new(); shift];
        for layer in shift..=shift * end {
            // Starts that end efficient cuts of the last prefix go first, as they rule out most others.
            let mut starts: Vec<usize> =
                (layer - shift..end).filter(|start| weights[end - start] <= cap).collect();
            let mut used = vec![0usize; end];
            fronts[end - 1]
                .get(layer)
                .into_iter()
                .flatten()
                .for_each(|point| used[point.start as usize] += 1);
            starts.sort_by_key(|&start| std::cmp::Reverse(used[start]));
            for (turn, start) in starts.into_iter().enumerate() {
                if turn % 16 == 0 {
                    control.check()?;
                }
                let (weight, cost) = (weights[end - start], cuts.bucket(start, end));
                let from: &[Point] = &fronts[start][layer - shift];
                let from = &from[..from.partition_point(|point| point.weight <= cap - weight)];
                merge(&mut front, from, Point { weight, cost, start: start as u32, parent: 0 }, &mut spare);
            }
            stored += front.len();
            if stored > MAX_POINTS {
                return Ok(None);
            }
            layers.push(front.clone());
            front.clear();
        }
        fronts.push(layers);
    }
    let trace = |mut layer: usize, last: &Point| {
        let (mut shape, mut end, mut point) = (Vec::new(), n as u32, *last);
        while end > 0 {
            shape.push(end - point.start);
            (end, layer) = (point.start, layer - shift);
            point = fronts[end as usize][layer][point.parent as usize];
        }
        shape.reverse();
        Cut { shape, cost: last.cost }
    };
    Ok(Some(if by_count {
        fronts[n].iter().enumerate().filter_map(|(layer, front)| Some(trace(layer, front.last()?))).collect()
    } else {
        fronts[n][0].iter().map(|point| trace(0, point)).collect()
    }))
}
