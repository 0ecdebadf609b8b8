//! The bootstrap's loops: merging equal ballots, and solving resamples.

use std::collections::HashMap;
use std::time::Duration;

use super::profile::{Profile, ties};
use crate::control::{Cancelled, Control};
use crate::kemeny::{self, Options};
use crate::margins::Margins;
use crate::order::{Order, Ranks};
use crate::random;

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

pub struct Resample<'a> {
    pub wins: &'a [i64],
    /// The gap at which the order counts as proved.
    pub tolerance: i64,
    /// Chooses the random stream. Resample 0 is solved even when no time is left.
    pub index: u64,
}

/// The ranks of each resample and whether they are proved, or `None` if the job stopped before its turn.
/// The items are shuffled first, so which optimum is found does not depend on their order.
pub fn solve(
    resamples: &[Resample],
    n: usize,
    seed: u64,
    time_each: Option<Duration>,
    control: &Control,
) -> Vec<Option<(Ranks, bool)>> {
    control.run(&mut vec![(); control.threads()], resamples.iter(), |(), resample| {
        let stopped = control.should_stop();
        if stopped && resample.index > 0 {
            return None;
        }
        let mut random = random::stream(seed, resample.index);
        let mut items = Order::identity(n).0;
        random.shuffle(&mut items);
        let margins = Margins::from_wins(resample.wins, n).select(&items);
        let options = Options { seed: random.u64(..), tolerance: resample.tolerance, ..Default::default() };
        let go_on = |_| !control.should_stop();
        let own = Control::new(1, if stopped { Some(Duration::ZERO) } else { time_each }, Some(&go_on));
        let best = kemeny::solve(&margins, &options, &own);
        Some((Order(best.order.of(&items)).ranks(), best.excess - best.bound <= resample.tolerance))
    })
}
