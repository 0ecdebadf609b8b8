//! Turns a row of levels into places, in linear time.

use super::{Fault, Whole, tick};
use crate::control::Control;
use crate::simd;

/// One ranking, free of the base and the gaps of its levels.
#[derive(Clone, Default)]
pub struct Places {
    /// For each item, how many are strictly better.
    pub first: Vec<u32>,
    /// For each item, the last place that its tie covers. Empty without ties.
    last: Vec<u32>,
    pub tied_pairs: u64,
}

impl Places {
    /// Reads `levels`, each of which must lie in `0..=most`. `counts` is scratch.
    pub fn read(
        &mut self,
        levels: &[impl Whole],
        most: usize,
        counts: &mut Vec<u32>,
        control: &Control,
    ) -> Result<(), Fault> {
        let n = levels.len();
        self.last.clear();
        self.tied_pairs = 0;
        self.first.resize(n, 0);
        let is_permutation = simd::dispatch(
            #[inline(always)]
            || {
                let (mut low, mut high) = (u64::MAX, 0);
                for &level in levels {
                    let level: i64 = level.into();
                    (low, high) = (low.min(level as u64), high.max(level as u64));
                }
                if high > most as u64 {
                    return Err(Fault::Range);
                }
                for (place, &level) in self.first.iter_mut().zip(levels) {
                    *place = (level.into() as u64 - low) as u32;
                }
                Ok(n == 0 || (high - low == n as u64 - 1 && all_differ(&self.first, counts)))
            },
        )?;
        if is_permutation {
            return Ok(());
        }
        counts.clear();
        counts.resize(most + 2, 0);
        for (step, &level) in self.first.iter().enumerate() {
            self.tied_pairs += u64::from(counts[level as usize + 1]);
            counts[level as usize + 1] += 1;
            tick(step, control)?;
        }
        for level in 1..counts.len() {
            counts[level] += counts[level - 1];
        }
        for (step, place) in self.first.iter_mut().enumerate() {
            self.last.push(counts[*place as usize + 1] - 1);
            *place = counts[*place as usize];
            tick(step, control)?;
        }
        Ok(())
    }

    /// For each item, the last place that its tie covers.
    #[inline(always)]
    pub fn last(&self) -> &[u32] {
        if self.last.is_empty() { &self.first } else { &self.last }
    }
}

/// Whether no two of `places`, each below their number, are equal.
#[inline(always)]
fn all_differ(places: &[u32], scratch: &mut Vec<u32>) -> bool {
    let n = places.len();
    if n <= 64 {
        return places.iter().fold(0u64, |seen, place| seen | 1 << place).count_ones() as usize == n;
    }
    // A word per place needs no reads, which is faster for as long as the words stay in the cache.
    const WORDS_UP_TO: usize = 8192;
    scratch.clear();
    if n <= WORDS_UP_TO {
        scratch.resize(n, 0);
        places.iter().for_each(|&place| scratch[place as usize] = 1);
        return scratch.iter().sum::<u32>() as usize == n;
    }
    scratch.resize(n.div_ceil(32), 0);
    places.iter().for_each(|&place| scratch[place as usize / 32] |= 1 << (place % 32));
    scratch.iter().map(|word| word.count_ones() as usize).sum::<usize>() == n
}

/// Gives the members of each tie consecutive places, in the order in which `first` yields them.
pub fn break_ties<'a>(
    first: impl ExactSizeIterator<Item = &'a mut u32>,
    taken: &mut Vec<u32>,
    control: &Control,
) -> Result<(), Fault> {
    taken.clear();
    taken.resize(first.len(), 0);
    for (step, place) in first.enumerate() {
        let taken = &mut taken[*place as usize];
        *place += *taken;
        *taken += 1;
        tick(step, control)?;
    }
    Ok(())
}
