//! The search for one node's split on one feature.

use super::categories;
use super::cell::{Cell, Outcome, Rule, Sample, code};
use super::features::{Column, MISSING};
use super::tally::{Tally, with_tally};
use crate::random::Rng;

/// Counting beats comparing while the codes span at most this many values per row.
const COUNTING_SPAN: usize = 4;
/// Fewer rows than this are sorted by comparing, whatever their span.
const COUNTING_ROWS: usize = 32;
const WORD: usize = u64::BITS as usize;

/// Buffers that outlive a node.
#[derive(Default)]
pub struct Search {
    /// Each row's code in the high half, and its position in the low half.
    keys: Vec<u64>,
    spare: Vec<u64>,
    counts: Vec<u32>,
    values: Vec<f64>,
    /// One bit per row: whether it goes left.
    sides: Vec<u64>,
    part: Tally,
}

impl Search {
    /// A split on `column` that gains more than `to_beat`: the best one, or a random one if given `random`.
    #[inline(always)]
    pub fn find(
        &mut self,
        cell: &Cell,
        samples: &[Sample],
        column: &Column,
        to_beat: f64,
        random: Option<&mut Rng>,
    ) -> Outcome {
        match random {
            Some(random) if !column.categorical => self.random_cut(cell, samples, column, to_beat, random),
            _ if !self.sort(samples, &column.codes) => Outcome::Constant,
            _ if column.categorical => categories::find(cell, &self.keys, to_beat, random),
            _ => self.best_cut(cell, samples, column, to_beat),
        }
    }

    /// Fills `keys` in rising order, unless all codes are equal.
    #[inline(always)]
    fn sort(&mut self, samples: &[Sample], codes: &[u32]) -> bool {
        let (mut low, mut high) = (u32::MAX, 0);
        self.keys.resize(samples.len(), 0);
        for (position, key) in self.keys.iter_mut().enumerate() {
            let code = codes[samples[position].row as usize];
            (low, high) = (low.min(code), high.max(code));
            *key = u64::from(code) << 32 | position as u64;
        }
        let span = (high - low) as usize;
        if span == 0 {
            return false;
        }
        if samples.len() < COUNTING_ROWS || span > COUNTING_SPAN * samples.len() {
            self.keys.sort_unstable();
            return true;
        }
        self.counts.clear();
        self.counts.resize(span + 1, 0);
        self.keys.iter().for_each(|&key| self.counts[(code(key) - low) as usize] += 1);
        self.counts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        self.spare.resize(samples.len(), 0);
        for &key in &self.keys {
            let slot = &mut self.counts[(code(key) - low) as usize];
            self.spare[*slot as usize] = key;
            *slot += 1;
        }
        std::mem::swap(&mut self.keys, &mut self.spare);
        true
    }

    #[inline(always)]
    fn best_cut(&mut self, cell: &Cell, samples: &[Sample], column: &Column, to_beat: f64) -> Outcome {
        let keys = &self.keys[..];
        let missing = keys.iter().rev().take_while(|&&key| code(key) == MISSING).count();
        let present = keys.len() - missing;
        let (mut best, mut found) = (to_beat, None);
        for &missing_left in if missing == 0 { &[false][..] } else { &[false, true] } {
            with_tally!(cell.total, self.part, |part| {
                for &key in &keys[if missing_left { present } else { keys.len() }..] {
                    cell.add(part, key as u32);
                }
                for last in 0..present.min(keys.len() - 1) {
                    cell.add(part, keys[last] as u32);
                    if code(keys[last]) != code(keys[last + 1]) {
                        let gain = cell.gain(part);
                        if gain > best {
                            (best, found) = (gain, Some((last, missing_left)));
                        }
                    }
                }
            });
        }
        let Some((last, missing_left)) = found else { return Outcome::NoBetter };
        let value = |index: usize| column.values[samples[keys[index] as u32 as usize].row as usize];
        let threshold =
            if last + 1 == present { f64::INFINITY } else { between(value(last), value(last + 1), 0.5) };
        Outcome::Better(best, Rule::AtMost { threshold, missing_left: (missing > 0).then_some(missing_left) })
    }

    #[inline(always)]
    fn random_cut(
        &mut self,
        cell: &Cell,
        samples: &[Sample],
        column: &Column,
        to_beat: f64,
        random: &mut Rng,
    ) -> Outcome {
        let (mut low, mut high, mut missing) = (f64::INFINITY, f64::NEG_INFINITY, 0);
        let padded = samples.len().next_multiple_of(8);
        if self.values.len() < padded {
            self.values.resize(padded, 0.0);
        }
        let values = &mut self.values[..padded];
        for (position, sample) in samples.iter().enumerate() {
            let value = column.values[sample.row as usize];
            low = if value < low { value } else { low };
            high = if value > high { value } else { high };
            missing += usize::from(value.is_nan());
            values[position] = value;
        }
        if low > high || (low == high && missing == 0) {
            return Outcome::Constant;
        }
        // Whether a value is missing may be what matters, so that split has its chance too.
        let (threshold, missing_left) =
            if low == high || (missing > 0 && random.usize(..2 * samples.len()) < missing) {
                (f64::INFINITY, false)
            } else {
                (between(low, high, random.f64()), missing > 0 && random.bool())
            };
        let mut size = 0;
        self.sides.clear();
        for values in values.chunks(WORD) {
            let mut left = 0;
            for (bit, &value) in values.iter().enumerate() {
                left |= u64::from((value <= threshold) | (missing_left & value.is_nan())) << bit;
            }
            left &= real_rows(samples.len(), self.sides.len());
            size += left.count_ones() as usize;
            self.sides.push(left);
        }
        // Either side gives the gain, so sum the smaller.
        let flip = if 2 * size > samples.len() { u64::MAX } else { 0 };
        let gain = with_tally!(cell.total, self.part, |part| {
            for (word, &left) in self.sides.iter().enumerate() {
                let mut side = (left ^ flip) & real_rows(samples.len(), word);
                while side != 0 {
                    cell.add(part, (word * WORD) as u32 + side.trailing_zeros());
                    side &= side - 1;
                }
            }
            cell.gain(part)
        });
        match gain {
            gain if gain > to_beat => Outcome::Better(
                gain,
                Rule::AtMost { threshold, missing_left: (missing > 0).then_some(missing_left) },
            ),
            _ => Outcome::NoBetter,
        }
    }
}

/// The bits of a word that stand for one of `rows` rows.
#[inline(always)]
fn real_rows(rows: usize, word: usize) -> u64 {
    u64::MAX >> (WORD * (word + 1)).saturating_sub(rows)
}

/// A number from `low` up to, but never at, `high`.
#[inline(always)]
fn between(low: f64, high: f64, share: f64) -> f64 {
    let point = low * (1.0 - share) + high * share;
    if (low..high).contains(&point) { point } else { low }
}
