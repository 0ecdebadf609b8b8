//! Finds the triangles that `z` violates.
//!
//! Every cycle has an arc that runs against the numbering, so it is enough to take each pair with `z > 0`
//! and look for its worst third item. That is one vector pass over two rows, and only over their band.

use super::Node;
use crate::search::thirds::{self, ONE, WIDTH, largest};
use crate::simd;
use crate::tuning::{CHECK_EVERY, LEAST_FORESEEN, LEAST_STRAIN, MOST_TRIANGLES};

#[derive(Default)]
pub struct Scanner {
    stride: usize,
    /// The low bits, which hold an item.
    mask: i32,
    /// How far the row's item is before the column's, from 0 to `ONE`.
    before: Vec<i32>,
    /// What `before` holds for each variable.
    pub shown: Vec<i32>,
    /// A hashed set of the active triangles. A collision only delays a triangle until the next scan.
    active: Vec<u64>,
    /// What the keys of `active` are multiplied by, afresh in each scan.
    salt: u64,
    found: Vec<[u16; 3]>,
}

/// The pair `i < k` and another item, in increasing order.
#[inline(always)]
fn with_third([i, k]: [u16; 2], j: u16) -> [u16; 3] {
    [i.min(j), j.clamp(i, k), k.max(j)]
}

impl Scanner {
    pub fn new(n: usize) -> Scanner {
        let stride = n.next_multiple_of(WIDTH);
        let mut before = vec![ONE; n * stride];
        before.chunks_mut(stride).enumerate().for_each(|(i, row)| row[..=i].fill(0));
        Scanner { stride, mask: stride.next_power_of_two() as i32 - 1, before, ..Scanner::default() }
    }

    #[inline(always)]
    pub fn set(&mut self, i: usize, j: usize, reversed: i32) {
        self.before[i * self.stride + j] = ONE - reversed;
        self.before[j * self.stride + i] = reversed;
    }

    #[inline(always)]
    pub fn row(&self, i: usize) -> &[i32] {
        &self.before[i * self.stride..][..self.stride]
    }

    /// How much fixing the pair one way would violate the triangles around it, times the same the other way.
    #[inline(always)]
    pub fn strain(&self, [i, k]: [u16; 2]) -> f64 {
        let (ahead, behind) = (self.row(i.into()), self.row(k.into()));
        let square = |difference: i32| (difference.max(0) >> 23).pow(2);
        let (mut up, mut down) = (0, 0);
        for (&ahead, &behind) in ahead.iter().zip(behind) {
            up += square(ahead - behind);
            down += square(behind - ahead);
        }
        // The pair's own two cells are no third items.
        up -= square(ahead[k as usize]);
        down -= square(behind[i as usize]);
        let floor = square((LEAST_STRAIN * f64::from(ONE)) as i32);
        f64::from(up + floor) * f64::from(down + floor)
    }

    /// Marks a triangle, and says whether it was new.
    #[inline(always)]
    fn mark(&mut self, key: u32) -> bool {
        let bit = (u64::from(key).wrapping_mul(self.salt) >> 32) as usize & (self.active.len() * 64 - 1);
        let word = &mut self.active[bit / 64];
        let new = *word >> (bit % 64) & 1 == 0;
        *word |= 1 << (bit % 64);
        new
    }
}

impl Node<'_> {
    /// Copies `z` into the scanner, and returns the pairs that it reverses at all.
    #[inline(always)]
    pub(super) fn publish(&mut self) -> Vec<[u16; 2]> {
        let (scanner, z, pairs) = (&mut self.space.scanner, &self.lp.z[..], &self.state.pairs[..]);
        let mut shown = std::mem::take(&mut scanner.shown);
        shown.resize(z.len(), 0);
        let mut touched = vec![0u32; z.len() + 1];
        let mut count = 0;
        for (var, (&z, shown)) in (0..).zip(z.iter().zip(&mut shown)) {
            // Adding 2^22 leaves the multiples of 2^-30 in the low bits of the float.
            let value = ((z + f64::from(1 << 22)).to_bits() as i32 + scanner.mask / 2) & !scanner.mask;
            touched[count] = var;
            count += usize::from(value | *shown != 0);
            *shown = value;
        }
        let mut reversed = vec![[0; 2]; count + 1];
        let mut kept = 0;
        for &var in &touched[..count] {
            let ([i, j], value) = (pairs[var as usize], shown[var as usize]);
            scanner.set(i as usize, j as usize, value);
            reversed[kept] = [i, j];
            kept += usize::from(value > 0);
        }
        scanner.shown = shown;
        reversed.truncate(kept);
        reversed
    }

    /// Adds the violated triangles whose violation reaches `share` of the mean.
    pub(super) fn add_triangles(&mut self, share: f64) {
        let room = MOST_TRIANGLES.saturating_sub(self.lp.triangles().len());
        let least = (share * self.state.violation) as i32;
        let (mut total, mut seen) = (0.0, 1.0);
        simd::dispatch(
            #[inline(always)]
            || {
                let mut reversed = self.publish();
                let (scanner, rng, triangles) =
                    (&mut self.space.scanner, &mut *self.rng, self.lp.triangles());
                if reversed.len() > room {
                    rng.shuffle(&mut reversed);
                }
                // Each item's span of partners that `z` reverses.
                let mut spans: Vec<_> =
                    (0..self.problem.margins.n() as u16).map(|item| (item, item)).collect();
                for &[i, k] in &reversed {
                    spans[k as usize].0 = spans[k as usize].0.min(i);
                    spans[i as usize].1 = spans[i as usize].1.max(k);
                }
                scanner.salt = rng.u64(..) | 1;
                scanner.active.clear();
                scanner.active.resize((triangles.len() / 2 + reversed.len() / 4 + 8).next_power_of_two(), 0);
                triangles.iter().for_each(|triangle| _ = scanner.mark(triangle.key));
                for (count, &[i, k]) in reversed.iter().enumerate() {
                    if scanner.found.len() >= room || self.control.stops_at(count, CHECK_EVERY) {
                        break;
                    }
                    let band = spans[i as usize].0 as usize..spans[k as usize].1 as usize + 1;
                    let (ahead, behind) = (scanner.row(i as usize), scanner.row(k as usize));
                    let item_salt = rng.u32(..) as i32 & scanner.mask;
                    let worst = largest(ahead, behind, band, item_salt, |a, b| a - b);
                    let violation = (worst & !scanner.mask) - ahead[k as usize];
                    if violation > 2 * (scanner.mask + 1) {
                        let items = with_third([i, k], ((worst ^ item_salt) & scanner.mask) as u16);
                        (total, seen) = (total + f64::from(violation), seen + 1.0);
                        if violation >= least && scanner.mark(thirds::key(items)) {
                            scanner.found.push(items);
                        }
                    }
                }
            },
        );
        self.state.violation = total / seen;
        let mut found = std::mem::take(&mut self.space.scanner.found);
        for (count, items) in found.drain(..).enumerate() {
            if self.control.stops_at(count, CHECK_EVERY) {
                break;
            }
            self.push_triangle(items, 0.0);
        }
        self.space.scanner.found = found;
    }

    /// After a scan, adds the triangles that fixing the pair `i < k` either way would violate.
    pub(super) fn surround(&mut self, [i, k]: [u16; 2]) {
        let least = (LEAST_FORESEEN * f64::from(ONE)) as i32;
        for j in (0..self.problem.margins.n() as u16).filter(|&j| j != i && j != k) {
            let [ahead, behind] = [i, k].map(|end| self.space.scanner.row(end.into())[j as usize]);
            let items = with_third([i, k], j);
            if (ahead - behind).abs() > least && self.space.scanner.mark(thirds::key(items)) {
                self.push_triangle(items, 0.0);
            }
        }
    }

    /// Adds the row of three items in increasing order.
    #[inline]
    pub(super) fn push_triangle(&mut self, items: [u16; 3], price: f64) {
        let [i, j, k] = items.map(usize::from);
        let vars = [self.variable(i, j), self.variable(j, k), self.variable(i, k)];
        self.lp.push_triangle(vars, thirds::key(items), price, self.rng);
    }
}
