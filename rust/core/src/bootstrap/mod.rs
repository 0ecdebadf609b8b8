//! The bootstrap's loops: merging equal ballots, and drawing, counting and solving resamples.

pub mod urn;

use std::collections::HashMap;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::Duration;

use self::urn::Urn;
use crate::ballots::profile::{Profile, ties};
use crate::ballots::{Counts, Unranked};
use crate::control::{Cancelled, Control};
use crate::kemeny::Options;
use crate::margins::Wins;
use crate::order::{Order, Ranks};
use crate::strength::table::{self, Draws};
use crate::{random, simd};

/// The first of each set of equal ballots, and the weight of the set.
pub fn distinct(profile: Profile, control: &Control) -> Result<(Vec<i64>, Vec<i64>), Cancelled> {
    let mut keys = Vec::with_capacity(profile.lists.items.len());
    profile.each(control, |items, levels, _| {
        for tie in ties(levels) {
            let start = keys.len();
            keys.extend(items[tie].iter().map(|&item| item << 1));
            keys[start..].sort_unstable();
            keys[start] |= 1;
        }
    })?;
    let mut sets: HashMap<&[u32], usize> = HashMap::with_capacity(profile.n_ballots());
    let (mut firsts, mut weights) = (Vec::new(), Vec::new());
    let (mut left, mut ballot) = (keys.as_slice(), 0);
    profile.each(control, |items, _, weight| {
        let key = left.split_off(..items.len()).expect("one key per entry");
        if weight > 0 {
            let set = *sets.entry(key).or_insert_with(|| {
                firsts.push(ballot);
                weights.push(0);
                firsts.len() - 1
            });
            weights[set] += weight;
        }
        ballot += 1;
    })?;
    Ok((firsts, weights))
}

/// Counts the pairs of the urn's kinds of ballot under the given weights.
pub type Count<'a> = &'a (dyn Fn(&[i64], Counts, &Control) -> Result<(), Cancelled> + Sync);

pub struct Bootstrap<'a> {
    pub urn: Urn<'a>,
    /// What one draw of each kind weighs, if not 1. No resample may pass `MAX_COUNT` or `MAX_TOTAL`.
    pub weights: Option<&'a [i64]>,
    pub count: Count<'a>,
    pub n: usize,
    pub unranked: Unranked,
    /// The gap, as a share of the weight of all comparisons, at which an order counts as proved.
    pub tolerance: f64,
    pub seed: u64,
    pub time_each: Option<Duration>,
}

impl Bootstrap<'_> {
    /// The ranks of each resample and whether they are proved, or `None` if the job stopped before its turn.
    /// Resample 0 gets an order even when no time is left.
    pub fn solve(&self, indices: &[u64], control: &Control) -> Vec<Option<(Ranks, bool)>> {
        let (done, tables) = (AtomicI64::new(0), self.tables(indices.len(), control).unwrap_or_default());
        control.run(&mut vec![Scratch::default(); control.threads()], indices.iter(), |scratch, &index| {
            if control.should_stop() && index > 0 {
                return None;
            }
            let solved = self.solve_one(index, &tables, scratch, control).ok();
            control.report(done.fetch_add(1, Relaxed) + 1, indices.len() as i64);
            solved
        })
    }

    /// Fills the wins from the drawn weights.
    fn count_into(&self, scratch: &mut Scratch, control: &Control) -> Result<(), Cancelled> {
        let (Scratch { drawn, wins, compared }, n) = (scratch, self.n);
        wins.clear();
        wins.resize(n * n, 0);
        compared.clear();
        compared.resize(if self.unranked == Unranked::Unknown { n * n } else { 0 }, 0);
        (self.count)(drawn, Counts { n, wins, compared }, &control.inner(1))
    }

    /// The wins of one ballot of each kind, if there are so few that adding these up beats counting afresh.
    fn tables(&self, resamples: usize, control: &Control) -> Result<Vec<u8>, Cancelled> {
        const MOST_KINDS: usize = 128;
        const MOST_CELLS: usize = 1 << 22;
        let (kinds, mut scratch, mut tables) = (self.urn.n_kinds(), Scratch::default(), Vec::new());
        if kinds <= MOST_KINDS.min(resamples / 4) && kinds * self.n * self.n <= MOST_CELLS {
            for kind in 0..kinds {
                scratch.drawn = (0..kinds).map(|other| i64::from(other == kind)).collect();
                self.count_into(&mut scratch, control)?;
                tables.extend(scratch.wins.iter().map(|&won| won as u8));
            }
        }
        Ok(tables)
    }

    fn solve_one(
        &self,
        index: u64,
        tables: &[u8],
        scratch: &mut Scratch,
        control: &Control,
    ) -> Result<(Ranks, bool), Cancelled> {
        let (drawn, n) = (&mut scratch.drawn, self.n);
        let mut random = random::stream(self.seed, index);
        self.urn.draw(&mut random, drawn);
        drawn.iter_mut().zip(self.weights.unwrap_or(&[])).for_each(|(count, weight)| *count *= weight);
        if tables.is_empty() {
            self.count_into(scratch, control)?;
        } else {
            add_tables(tables, &scratch.drawn, &mut scratch.wins);
        }
        let wins = &scratch.wins;
        let tolerance = (self.tolerance * wins.iter().sum::<i64>() as f64) as i64;
        // Items of equal strength go in a random order, so that ties favour none for its position.
        let mut shuffled = Order::identity(n);
        random.shuffle(&mut shuffled.0);
        let draws = if self.unranked == Unranked::Last { Draws::Balancing } else { Draws::None };
        let go_on = |_| !control.should_stop();
        let limit = if control.should_stop() { Some(Duration::ZERO) } else { self.time_each };
        let options = Options { seed: random.u64(..), tolerance, ..Default::default() };
        let own = Control::new(1, limit, Some(&go_on));
        let (best, _) = table::solve(&Wins { cells: wins, n }, (draws, &shuffled), options, &own);
        Ok((best.order.ranks(), best.excess - best.bound <= tolerance))
    }
}

fn add_tables(tables: &[u8], weights: &[i64], wins: &mut Vec<i64>) {
    wins.clear();
    wins.resize(tables.len() / weights.len(), 0);
    simd::dispatch(
        #[inline(always)]
        || {
            for (table, &weight) in tables.chunks(wins.len()).zip(weights).filter(|&(_, &weight)| weight > 0)
            {
                for (sum, &won) in wins.iter_mut().zip(table) {
                    *sum += weight & -i64::from(won);
                }
            }
        },
    );
}

#[derive(Clone, Default)]
struct Scratch {
    drawn: Vec<i64>,
    wins: Vec<i64>,
    compared: Vec<i64>,
}
