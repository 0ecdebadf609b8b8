//! Finds the triangles that `z` violates.
//!
//! Every cycle has an arc that runs against the numbering, so it is enough to take each pair with `z > 0`
//! and look for its worst third item. That is one vector pass over two rows, and only over their band.

use super::sweep::Triangle;
use super::{Relaxation, Workspace};
use crate::control::Control;
use crate::margins::Margins;
use crate::random::Rng;
use crate::simd;

/// Values are fixed-point with their low bits clear, so that one maximum finds a violation and its item.
const ITEM_BITS: u32 = 15;
const ITEM_MASK: i32 = (1 << ITEM_BITS) - 1;
pub const ONE: i32 = 1 << 30;
const WIDTH: usize = 16;
/// Rows beyond this would take more memory than they are worth.
const MOST_TRIANGLES: usize = 2_000_000;

#[derive(Default)]
pub struct Scanner {
    stride: usize,
    /// How far the row's item is before the column's, from 0 to `ONE`.
    before: Vec<i32>,
    /// A hashed set of the active triangles. A collision only delays a triangle until the next scan.
    active: Vec<u64>,
    found: Vec<[u16; 3]>,
}

impl Scanner {
    pub fn new(n: usize) -> Scanner {
        let stride = n.next_multiple_of(WIDTH);
        let mut before = vec![ONE; n * stride];
        before.chunks_mut(stride).enumerate().for_each(|(i, row)| row[..=i].fill(0));
        Scanner { stride, before, ..Scanner::default() }
    }

    #[inline(always)]
    pub fn set(&mut self, i: usize, j: usize, z: f64) -> i32 {
        let reversed = ((z * f64::from(ONE)) as i32 + ITEM_MASK / 2) & !ITEM_MASK;
        self.before[i * self.stride + j] = ONE - reversed;
        self.before[j * self.stride + i] = reversed;
        reversed
    }

    #[inline(always)]
    pub fn row(&self, i: usize) -> &[i32] {
        &self.before[i * self.stride..][..self.stride]
    }

    /// Marks a triangle, given its items in increasing order, and says whether it was new.
    #[inline(always)]
    fn mark(&mut self, [i, j, k]: [u16; 3], salt: u64) -> bool {
        let key = u64::from(i) << 32 | u64::from(j) << 16 | u64::from(k);
        let bit = (key.wrapping_mul(salt) >> 32) as usize & (self.active.len() * 64 - 1);
        let word = &mut self.active[bit / 64];
        let new = *word >> (bit % 64) & 1 == 0;
        *word |= 1 << (bit % 64);
        new
    }

    /// The largest key below `ceiling`: how much more `i` than `k` is before an item, and that item, salted.
    #[inline(always)]
    fn worst(&self, i: usize, k: usize, band: (usize, usize), salt: i32, ceiling: i32) -> i32 {
        let span = band.0 / WIDTH * WIDTH..(band.1 + 1).next_multiple_of(WIDTH);
        let (ahead, behind) = (&self.row(i)[span.clone()], &self.row(k)[span.clone()]);
        let mut items: [i32; WIDTH] = std::array::from_fn(|lane| (span.start + lane) as i32);
        let mut worst = [0; WIDTH];
        for (ahead, behind) in ahead.as_chunks::<WIDTH>().0.iter().zip(behind.as_chunks::<WIDTH>().0) {
            for lane in 0..WIDTH {
                let key = (ahead[lane] - behind[lane]) | (items[lane] ^ salt);
                worst[lane] = worst[lane].max(if key < ceiling { key } else { 0 });
                items[lane] += WIDTH as i32;
            }
        }
        worst.into_iter().fold(0, i32::max)
    }
}

impl Relaxation {
    /// Copies `z` into the scanner. Returns the reversed pairs, and each item's span of reversed partners.
    #[inline(always)]
    pub(super) fn publish(&self, scanner: &mut Scanner) -> (Vec<[u16; 2]>, Vec<(u16, u16)>) {
        let mut spans: Vec<_> = (0..self.fixed.n() as u16).map(|item| (item, item)).collect();
        let mut reversed = vec![[0; 2]; self.pairs.len() + 1];
        let mut count = 0;
        for (&[i, k], &z) in self.pairs.iter().zip(&self.z) {
            reversed[count] = [i, k];
            count += usize::from(scanner.set(i as usize, k as usize, z) > 0);
        }
        reversed.truncate(count);
        for &[i, k] in &reversed {
            spans[k as usize].0 = spans[k as usize].0.min(i);
            spans[i as usize].1 = spans[i as usize].1.max(k);
        }
        (reversed, spans)
    }

    pub(super) fn add_triangles(&mut self, margins: &Margins, space: &mut Workspace, rng: &mut Rng, control: &Control) {
        let scanner = &mut space.scanner;
        let room = MOST_TRIANGLES.saturating_sub(self.triangles.len());
        let per_pair = knob!("PER", 3.0) as usize;
        simd::dispatch(
            #[inline(always)]
            || {
                let (mut reversed, spans) = self.publish(scanner);
                if reversed.len() * per_pair > room {
                    rng.shuffle(&mut reversed);
                }
                let salt = rng.u64(..) | 1;
                scanner.active.clear();
                scanner.active.resize((self.triangles.len() / 2 + reversed.len() + 8).next_power_of_two(), 0);
                for triangle in &self.triangles {
                    let ([i, j], [_, k]) = (self.pairs[triangle.vars[0] as usize], self.pairs[triangle.vars[1] as usize]);
                    scanner.mark([i, j, k], salt);
                }
                for (count, &[i, k]) in reversed.iter().enumerate() {
                    if scanner.found.len() >= room || (count % 4096 == 4095 && control.should_stop()) {
                        break;
                    }
                    let band = (spans[i as usize].0 as usize, spans[k as usize].1 as usize);
                    let allowed = scanner.row(i as usize)[k as usize] + 2 * ITEM_MASK;
                    let item_salt = rng.u32(..) as i32 & ITEM_MASK;
                    let mut key = i32::MAX;
                    for _ in 0..per_pair {
                        key = scanner.worst(i as usize, k as usize, band, item_salt, key);
                        if key <= allowed + ITEM_MASK {
                            break;
                        }
                        let j = ((key ^ item_salt) & ITEM_MASK) as u16;
                        let items = [i.min(j), j.clamp(i, k), k.max(j)];
                        if scanner.mark(items, salt) {
                            scanner.found.push(items);
                        }
                    }
                }
            },
        );
        let mut found = std::mem::take(&mut space.scanner.found);
        for items in found.drain(..) {
            let [i, j, k] = items.map(usize::from);
            let vars = [(i, j), (j, k), (i, k)].map(|(a, b)| self.variable(a, b, margins, space));
            // A random place keeps neighbouring rows independent, which the CPU and the iteration both need.
            let last = self.triangles.len();
            self.triangles.push(Triangle { vars, multiplier: 0.0 });
            self.triangles.swap(last, rng.usize(..=last));
        }
        if knob!("SHUF", 0.0) > 0.0 {
            rng.shuffle(&mut self.triangles);
        }
        space.scanner.found = found;
    }
}
