//! Each measure for one pair of rankings, in `O(n)` or `O(n log n)` steps.

use super::{Metric, PairCounts};
use crate::codes::places::{Places, break_ties};
use crate::codes::tally::Tally;
use crate::codes::{Fault, UNKNOWN, tick};
use crate::control::Control;
use crate::simd;

#[derive(Default)]
pub struct Scratch {
    pub counts: Vec<u32>,
    shared: Vec<i64>,
    /// The places in `b` of the items, taken in the order of `a`.
    relative: Vec<u32>,
    sorted: Vec<u32>,
    tally: Tally,
}

/// Folds twice the distance between each item's mid-ranks.
#[inline(always)]
fn fold_shifts<T>(a: &Places, b: &Places, start: T, step: impl Fn(T, u32) -> T) -> T {
    simd::dispatch(
        #[inline(always)]
        || {
            let n = a.first.len();
            let (a_last, b_first, b_last) = (&a.last()[..n], &b.first[..n], &b.last()[..n]);
            let mut total = start;
            for item in 0..n {
                total = step(total, (a.first[item] + a_last[item]).abs_diff(b_first[item] + b_last[item]));
            }
            total
        },
    )
}

impl Scratch {
    /// Reads two rankings, keeping only the items that both rank.
    pub fn read_shared(
        &mut self,
        levels: [&[i64]; 2],
        places: &mut [Places; 2],
        control: &Control,
    ) -> Result<(), Fault> {
        for side in 0..2 {
            let both = levels[side].iter().zip(levels[1 - side]);
            self.shared.clear();
            self.shared.extend(both.filter(|&(&x, &y)| x != UNKNOWN && y != UNKNOWN).map(|(x, _)| x));
            places[side].read(&self.shared, levels[side].len(), &mut self.counts, control)?;
        }
        Ok(())
    }

    pub fn measure(
        &mut self,
        a: &Places,
        b: &Places,
        metric: Metric,
        control: &Control,
    ) -> Result<f64, Fault> {
        let n = a.first.len();
        Ok(match metric {
            Metric::Pairs(metric) => metric.measure(self.count_pairs(a, b, control)?),
            Metric::Footrule => fold_shifts(a, b, 0, |sum, shift| sum + u64::from(shift)) as f64 / 2.0,
            Metric::Hamming => fold_shifts(a, b, 0, |sum, shift| sum + u32::from(shift != 0)).into(),
            Metric::MaxDifference => f64::from(fold_shifts(a, b, 0, u32::max)) / 2.0,
            Metric::Spearman if n <= 1 << 20 => {
                (fold_shifts(a, b, 0, |sum, shift| sum + u64::from(shift).pow(2)) as f64).sqrt() / 2.0
            }
            Metric::Spearman => {
                (fold_shifts(a, b, 0, |sum, shift| sum + u128::from(shift).pow(2)) as f64).sqrt() / 2.0
            }
            Metric::Cayley | Metric::Ulam if a.tied_pairs + b.tied_pairs > 0 => return Err(Fault::Tie),
            Metric::Cayley => (n - self.cycles(a, b, control)?) as f64,
            Metric::Ulam => (n - self.longest_shared(a, b, control)?) as f64,
        })
    }

    /// Fills `relative` for an `a` without ties.
    fn relate(&mut self, a: &Places, b: &Places, control: &Control) -> Result<(), Fault> {
        self.relative.resize(a.first.len(), 0);
        for (step, (&own, &other)) in a.first.iter().zip(&b.first).enumerate() {
            self.relative[own as usize] = other;
            tick(step, control)?;
        }
        Ok(())
    }

    /// Fills `relative` so that no tied pair is out of order, and counts the pairs that both rankings tie.
    fn relate_tied(&mut self, a: &Places, b: &Places, control: &Control) -> Result<u64, Fault> {
        let Scratch { counts, relative, sorted, .. } = self;
        relative.clone_from(&b.first);
        break_ties(relative.iter_mut(), counts, control)?;
        sorted.resize(relative.len(), 0);
        for (item, &place) in relative.iter().enumerate() {
            sorted[place as usize] = item as u32;
            tick(item, control)?;
        }
        counts.fill(0);
        let mut tied = 0;
        for (step, &item) in sorted.iter().enumerate() {
            let first = a.first[item as usize] as usize;
            relative[first + counts[first] as usize] = b.first[item as usize];
            counts[first] += 1;
            tick(step, control)?;
        }
        for (first, &size) in counts.iter().enumerate() {
            for run in relative[first..][..size as usize].chunk_by(|x, y| x == y) {
                tied += run.len() as u64 * (run.len() as u64 - 1) / 2;
            }
            tick(first, control)?;
        }
        break_ties(relative.iter_mut(), counts, control)?;
        Ok(tied)
    }

    fn count_pairs(&mut self, a: &Places, b: &Places, control: &Control) -> Result<PairCounts, Fault> {
        let (mut tied_in_both, mut discordant) = (0, 0);
        if a.tied_pairs + b.tied_pairs == 0 {
            self.relate(a, b, control)?;
        } else {
            tied_in_both = self.relate_tied(a, b, control)?;
        }
        self.tally.encode(&self.relative, |_, larger| discordant += u64::from(larger), control)?;
        let n = a.first.len() as f64;
        Ok(PairCounts {
            all: (n * (n - 1.0) / 2.0).abs(),
            discordant: discordant as f64,
            tied_in_a: a.tied_pairs as f64,
            tied_in_b: b.tied_pairs as f64,
            tied_in_one: (a.tied_pairs + b.tied_pairs - 2 * tied_in_both) as f64,
        })
    }

    fn cycles(&mut self, a: &Places, b: &Places, control: &Control) -> Result<usize, Fault> {
        const SEEN: u32 = u32::MAX;
        self.relate(a, b, control)?;
        let (mut cycles, mut steps) = (0, 0);
        for mut at in 0..self.relative.len() {
            cycles += usize::from(self.relative[at] != SEEN);
            while self.relative[at] != SEEN {
                at = std::mem::replace(&mut self.relative[at], SEEN) as usize;
                steps += 1;
                tick(steps, control)?;
            }
        }
        Ok(cycles)
    }

    /// The most items that both rankings put in the same order, by patience sorting.
    fn longest_shared(&mut self, a: &Places, b: &Places, control: &Control) -> Result<usize, Fault> {
        self.relate(a, b, control)?;
        let tops = &mut self.sorted;
        tops.clear();
        for (step, &place) in self.relative.iter().enumerate() {
            match tops.partition_point(|&top| top < place) {
                pile if pile == tops.len() => tops.push(place),
                pile => tops[pile] = place,
            }
            tick(step, control)?;
        }
        Ok(tops.len())
    }
}
