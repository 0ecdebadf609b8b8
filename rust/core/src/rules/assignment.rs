//! The footrule's assignment of items to places, by shortest augmenting paths. Unlike a general solver it
//! starts from prices that suit convex rows, stops on Ctrl-C, and says whether its optimum is the only one.

use crate::control::{Cancelled, Control};
use crate::order::Order;
use crate::simd;

const FREE: u32 = u32::MAX;
/// Reduced costs below this share of the largest cost are zero but for rounding.
const ROUNDING: f64 = 1e-12;

struct Assignment<'a> {
    costs: &'a [f64],
    /// Every placed item holds a place at which its cost less the price is least.
    prices: Vec<f64>,
    holders: Vec<u32>,
}

impl Assignment<'_> {
    fn row(&self, item: u32) -> &[f64] {
        &self.costs[item as usize * self.prices.len()..][..self.prices.len()]
    }

    /// Places one more item, moving others along the cheapest path to a free place.
    fn augment(&mut self, newcomer: u32) {
        let n = self.prices.len();
        // A settled place is infinitely far and infinitely dear, so the scan needs no branch for it.
        let (mut distances, mut tolls) =
            (vec![f64::INFINITY; n], self.prices.iter().map(|p| -p).collect::<Vec<_>>());
        let (mut previous, mut settled) = (vec![FREE; n], Vec::new());
        let free: Vec<usize> = (0..n).filter(|&place| self.holders[place] == FREE).collect();
        let (mut item, mut from, mut offset) = (newcomer, FREE, 0.0);
        let (mut place, length) = loop {
            let row = self.row(item);
            let (nearest, length) = simd::dispatch(
                #[inline(always)]
                || relax(row, &tolls, offset, from, &mut distances, &mut previous),
            );
            if let Some(&place) = free.iter().find(|&&place| distances[place] == length) {
                break (place, length);
            }
            settled.push((nearest, length));
            (item, from) = (self.holders[nearest], nearest as u32);
            offset = length - (self.row(item)[nearest] + tolls[nearest]);
            (distances[nearest], tolls[nearest]) = (f64::INFINITY, f64::INFINITY);
        };
        settled.iter().for_each(|&(place, distance)| self.prices[place] -= length - distance);
        while previous[place] != FREE {
            self.holders[place] = self.holders[previous[place] as usize];
            place = previous[place] as usize;
        }
        self.holders[place] = newcomer;
    }

    /// Whether some items could pass their places round at no cost: a cycle of tight arcs.
    fn has_other_optimum(&self, control: &Control) -> Result<bool, Cancelled> {
        let n = self.prices.len();
        let ends = self.costs.chunks(n).map(|row| row[0].max(row[n - 1]));
        let tolerance = ROUNDING * ends.fold(0.0, f64::max);
        let tight = |own: usize| {
            let row = self.row(self.holders[own]);
            let limit = row[own] - self.prices[own] + tolerance;
            (0..n).filter(move |&place| place != own && row[place] - self.prices[place] <= limit)
        };
        let mut wanted = vec![0u32; n];
        for own in 0..n {
            control.check()?;
            tight(own).for_each(|place| wanted[place] += 1);
        }
        let mut unwanted: Vec<usize> = (0..n).filter(|&place| wanted[place] == 0).collect();
        while let Some(own) = unwanted.pop() {
            control.check()?;
            for place in tight(own) {
                wanted[place] -= 1;
                unwanted.extend((wanted[place] == 0).then_some(place));
            }
        }
        Ok(wanted.iter().any(|&count| count > 0))
    }
}

/// Shortens the distances through one row, and returns the nearest place and its distance.
#[inline(always)]
fn relax(
    row: &[f64],
    tolls: &[f64],
    offset: f64,
    from: u32,
    distances: &mut [f64],
    previous: &mut [u32],
) -> (usize, f64) {
    /// Places that share one minimum.
    const BLOCK: usize = 128;
    // Integers that sort as the floats do, since only an integer minimum is vectorised.
    let key = |distance: f64| {
        let bits = distance.to_bits() as i64;
        bits ^ ((bits >> 63) & i64::MAX)
    };
    let (mut best, mut start) = (i64::MAX, 0);
    let blocks = row.chunks(BLOCK).zip(tolls.chunks(BLOCK));
    let labels = distances.chunks_mut(BLOCK).zip(previous.chunks_mut(BLOCK));
    for (block, ((row, tolls), (distances, previous))) in blocks.zip(labels).enumerate() {
        let mut least = i64::MAX;
        for ((cost, toll), (distance, previous)) in
            row.iter().zip(tolls).zip(distances.iter_mut().zip(previous))
        {
            let through = cost + toll + offset;
            *previous = if through < *distance { from } else { *previous };
            *distance = if through < *distance { through } else { *distance };
            least = least.min(key(*distance));
        }
        if least < best {
            (best, start) = (least, block * BLOCK);
        }
    }
    let nearest =
        start + distances[start..].iter().position(|&d| key(d) == best).expect("the least is there");
    (nearest, distances[nearest])
}

/// The cheapest order for row-major `costs[item][place]`, and whether another is as cheap. A `guess` near the
/// answer saves time.
pub fn solve(costs: &[f64], guess: &Order, control: &Control) -> Result<(Order, bool), Cancelled> {
    let n = guess.len();
    let mut state = Assignment { costs, prices: vec![0.0; n], holders: vec![FREE; n] };
    for place in 1..n {
        let row = state.row(guess[place]);
        state.prices[place] = state.prices[place - 1] + row[place] - row[place - 1];
    }
    for &item in guess.iter() {
        control.check()?;
        state.augment(item);
    }
    let tied = state.has_other_optimum(control)?;
    Ok((Order(state.holders), tied))
}
