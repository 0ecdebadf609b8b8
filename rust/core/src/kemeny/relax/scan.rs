//! Finds the triangles that `z` violates.
//!
//! Every cycle has an arc that runs against the numbering, so it is enough to take each pair with `z > 0`
//! and look for its worst third item. That is one vector pass over two rows, and only over their band.

use std::ops::Range;

use super::sweep::Triangle;
use super::{Relaxation, Workspace};
use crate::control::Control;
use crate::margins::Margins;
use crate::random::Rng;
use crate::simd;

/// Values are fixed-point with their low bits clear, so that one maximum finds a violation and its item.
pub const ONE: i32 = 1 << 30;
pub const WIDTH: usize = 16;
/// Rows beyond this would take more memory than they are worth.
pub const MOST_TRIANGLES: usize = 1_500_000;
/// A triangle is added for a trial if the trial would violate it by this much.
const LEAST_FORESEEN: f64 = 0.035;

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

/// The largest `combine(first[j], second[j])`, with `j ^ salt` in its low bits, over the whole vectors that
/// cover `band`. The rows' lengths must be multiples of `WIDTH`.
#[inline(always)]
pub fn largest(
    first: &[i32],
    second: &[i32],
    band: Range<usize>,
    salt: i32,
    combine: impl Fn(i32, i32) -> i32,
) -> i32 {
    let start = band.start / WIDTH * WIDTH;
    let [first, second] =
        [first, second].map(|row| row[start..band.end.next_multiple_of(WIDTH)].as_chunks::<WIDTH>().0);
    let (mut best, mut items) =
        ([0; WIDTH], std::array::from_fn::<_, WIDTH, _>(|lane| (start + lane) as i32));
    for (first, second) in first.iter().zip(second) {
        std::hint::black_box(()); // keeps the compiler from vectorising across chunks
        for lane in 0..WIDTH {
            best[lane] = best[lane].max(combine(first[lane], second[lane]) | (items[lane] ^ salt));
            items[lane] += WIDTH as i32;
        }
    }
    best.into_iter().fold(0, i32::max)
}

/// The pair `i < k` and another item, in increasing order.
#[inline(always)]
fn with_third([i, k]: [u16; 2], j: u16) -> [u16; 3] {
    [i.min(j), j.clamp(i, k), k.max(j)]
}

fn key([i, j, k]: [u16; 3]) -> u32 {
    ((u64::from(i) << 32 | u64::from(j) << 16 | u64::from(k)).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32)
        as u32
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
        // The floor keeps a pair that is free to go one way from scoring nothing.
        let floor = square(ONE / 8);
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

impl Relaxation {
    /// Copies `z` into the scanner, and returns the pairs that it reverses at all.
    #[inline(always)]
    pub(super) fn publish(&self, scanner: &mut Scanner) -> Vec<[u16; 2]> {
        let mut shown = std::mem::take(&mut scanner.shown);
        shown.resize(self.z.len(), 0);
        let mut touched = vec![0u32; self.z.len() + 1];
        let mut count = 0;
        for (var, (&z, shown)) in (0..).zip(self.z.iter().zip(&mut shown)) {
            // Adding 2^22 leaves the multiples of 2^-30 in the low bits of the float.
            let value = ((z + f64::from(1 << 22)).to_bits() as i32 + scanner.mask / 2) & !scanner.mask;
            touched[count] = var;
            count += usize::from(value | *shown != 0);
            *shown = value;
        }
        let mut reversed = vec![[0; 2]; count + 1];
        let mut kept = 0;
        for &var in &touched[..count] {
            let ([i, j], value) = (self.pairs[var as usize], shown[var as usize]);
            scanner.set(i as usize, j as usize, value);
            reversed[kept] = [i, j];
            kept += usize::from(value > 0);
        }
        scanner.shown = shown;
        reversed.truncate(kept);
        reversed
    }

    /// Adds the violated triangles whose violation reaches `share` of the mean.
    pub fn add_triangles(
        &mut self,
        share: f64,
        margins: &Margins,
        space: &mut Workspace,
        rng: &mut Rng,
        control: &Control,
    ) {
        let scanner = &mut space.scanner;
        let room = MOST_TRIANGLES.saturating_sub(self.triangles.len());
        let least = (share * self.violation) as i32;
        let (mut total, mut seen) = (0.0, 1.0);
        simd::dispatch(
            #[inline(always)]
            || {
                let mut reversed = self.publish(scanner);
                if reversed.len() > room {
                    rng.shuffle(&mut reversed);
                }
                // Each item's span of partners that `z` reverses.
                let mut spans: Vec<_> = (0..margins.n() as u16).map(|item| (item, item)).collect();
                for &[i, k] in &reversed {
                    spans[k as usize].0 = spans[k as usize].0.min(i);
                    spans[i as usize].1 = spans[i as usize].1.max(k);
                }
                scanner.salt = rng.u64(..) | 1;
                scanner.active.clear();
                scanner
                    .active
                    .resize((self.triangles.len() / 2 + reversed.len() / 4 + 8).next_power_of_two(), 0);
                self.triangles.iter().for_each(|triangle| _ = scanner.mark(triangle.key));
                for (count, &[i, k]) in reversed.iter().enumerate() {
                    if scanner.found.len() >= room || (count % 4096 == 4095 && control.should_stop()) {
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
                        if violation >= least && scanner.mark(key(items)) {
                            scanner.found.push(items);
                        }
                    }
                }
            },
        );
        self.violation = total / seen;
        let mut found = std::mem::take(&mut space.scanner.found);
        for (count, items) in found.drain(..).enumerate() {
            if count % 4096 == 4095 && control.should_stop() {
                break;
            }
            self.push_triangle(items, 0.0, margins, space, rng);
        }
        space.scanner.found = found;
    }

    /// After a scan, adds the triangles that fixing the pair `i < k` either way would violate.
    pub(super) fn surround(
        &mut self,
        [i, k]: [u16; 2],
        margins: &Margins,
        space: &mut Workspace,
        rng: &mut Rng,
    ) {
        let least = (LEAST_FORESEEN * f64::from(ONE)) as i32;
        for j in (0..margins.n() as u16).filter(|&j| j != i && j != k) {
            let [ahead, behind] = [i, k].map(|end| space.scanner.row(end.into())[j as usize]);
            let items = with_third([i, k], j);
            if (ahead - behind).abs() > least && space.scanner.mark(key(items)) {
                self.push_triangle(items, 0.0, margins, space, rng);
            }
        }
    }

    /// Adds the row of three items in increasing order.
    #[inline]
    pub(super) fn push_triangle(
        &mut self,
        items: [u16; 3],
        multiplier: f64,
        margins: &Margins,
        space: &mut Workspace,
        rng: &mut Rng,
    ) {
        let [i, j, k] = items.map(usize::from);
        let vars = [
            self.variable(i, j, margins, space),
            self.variable(j, k, margins, space),
            self.variable(i, k, margins, space),
        ];
        // A random place keeps neighbouring rows independent, which the CPU and the iteration both need.
        let last = self.triangles.len();
        self.triangles.push(Triangle { vars, key: key(items), multiplier });
        self.triangles.swap(last, rng.usize(..=last));
    }
}
