//! The Plackett-Luce likelihood and its derivatives in the log-worths, in time linear in the entries.
//!
//! Each listed item is one choice: it is preferred to all that its ballot puts strictly lower. Without ties
//! that is the exact likelihood of a full, top-k or subset ballot.

use std::ops::Range;

use crate::ballots::profile::Profile;
use crate::control::{Cancelled, Control};

/// Log-worths that span more than this are summed as logarithms: slower, but nothing underflows.
const LINEAR_SPAN: f64 = 600.0;
/// The unlisted items' worth is found by subtraction while it is this share of the total; below, too many
/// digits would cancel, and they are walked one by one.
const LEAST_REST: f64 = 1e-4;
/// Entries per task: more repay a thread, fewer share the work more evenly.
const TASK_ENTRIES: usize = 1 << 15;

/// What one pass over the ballots computes.
#[derive(Clone, Copy)]
pub enum Want<'a> {
    /// Each ballot's log-probability, the gradient, and the diagonal of the information matrix.
    Slope,
    /// The information matrix times this vector.
    Product(&'a [f64]),
}

/// `by_item` holds two numbers per item: the gradient and the diagonal, or the product and zero.
pub struct Sums {
    pub log_probs: Vec<f64>,
    pub by_item: Vec<[f64; 2]>,
}

/// One entry of a ballot. Its *pool* is itself, the items tied with it and all lower ones.
#[derive(Clone, Copy, Default)]
struct Choice {
    /// The item's share of its pool.
    share: f64,
    /// The share of the pool that is strictly lower.
    lower: f64,
    /// The chance that a strictly lower item is chosen instead.
    loss: f64,
    /// The mean of the vector over the strictly lower items.
    mean_below: f64,
}

/// Worths, as logarithms if `LOG`.
struct Pass<'a, const LOG: bool, const PRODUCT: bool> {
    profile: Profile<'a>,
    worths: Vec<f64>,
    vector: &'a [f64],
    total: f64,
    /// The sum of the worths times the vector.
    moment: f64,
}

/// Sums over the choices made so far, scaled to the current pool: of the losses, and of the losses times
/// their means (for a product) or times themselves (for the diagonal).
type Passed = [f64; 2];

impl<const LOG: bool, const PRODUCT: bool> Pass<'_, LOG, PRODUCT> {
    const NOTHING: f64 = if LOG { f64::NEG_INFINITY } else { 0.0 };

    fn add(a: f64, b: f64) -> f64 {
        if LOG { a.max(b) + (-(a - b).abs()).exp().ln_1p() } else { a + b }
    }

    fn shares(a: f64, b: f64, whole: f64) -> (f64, f64) {
        if LOG { ((a - whole).exp(), (b - whole).exp()) } else { (a / whole, b / whole) }
    }

    fn at(&self, item: u32) -> f64 {
        if PRODUCT { self.vector[item as usize] } else { 0.0 }
    }

    /// What an item with this share of a pool owes to the choices that passed it over.
    fn passed_over(&self, item: u32, share: f64, [first, second]: Passed) -> [f64; 2] {
        if PRODUCT {
            [share * (first * self.at(item) - second), 0.0]
        } else {
            [-share * first, share * (first - share * second)]
        }
    }

    /// Fills `choices` from the back, above unlisted items of worth `rest`; returns the log-probability.
    fn choose(&self, items: &[u32], levels: &[u32], rest: (f64, f64), choices: &mut [Choice]) -> f64 {
        let (mut below, mut mean_below) = rest;
        let (mut log_prob, mut odds) = (0.0, 0.0);
        let mut end = items.len();
        for tie in levels.chunk_by(|a, b| a == b).rev() {
            let span = end - tie.len()..end;
            let worth = |k: usize| self.worths[items[k] as usize];
            let pool = span.clone().fold(below, |sum, k| Self::add(sum, worth(k)));
            let mut mean_pool = 0.0;
            for k in span.clone() {
                let (share, lower) = Self::shares(worth(k), below, pool);
                let loss = match tie.len() {
                    1 => lower,
                    _ => Self::shares(worth(k), below, Self::add(below, worth(k))).1,
                };
                choices[k] = Choice { share, lower, loss, mean_below };
                mean_pool += share * self.at(items[k]);
                if LOG {
                    log_prob -= Self::add(0.0, below - worth(k));
                } else if !PRODUCT {
                    // One logarithm serves many choices, and odds keep the digits of a chance near 1.
                    let against = below / worth(k);
                    odds += against + odds * against;
                    if odds > 1e30 {
                        (log_prob, odds) = (log_prob - f64::ln_1p(odds), 0.0);
                    }
                }
            }
            (below, mean_below) = (pool, mean_pool + choices[span.start].lower * mean_below);
            end = span.start;
        }
        if PRODUCT { 0.0 } else { log_prob - f64::ln_1p(odds) }
    }

    /// Adds the derivatives of the listed items, and returns what the unlisted ones owe.
    fn derive(
        &self,
        (items, levels): (&[u32], &[u32]),
        choices: &[Choice],
        weight: f64,
        out: &mut [[f64; 2]],
    ) -> Passed {
        let (mut passed, mut within): (Passed, Passed) = Default::default();
        for (k, (&item, &Choice { share, lower, loss, mean_below })) in items.iter().zip(choices).enumerate()
        {
            let owed = self.passed_over(item, share, passed);
            let (variance, lead) = (loss * (1.0 - loss), self.at(item) - mean_below);
            let own = if PRODUCT { [variance * lead, 0.0] } else { [loss, variance] };
            let mean = self.at(item) - loss * lead;
            let sums = &mut out[item as usize];
            *sums = [sums[0] + weight * (own[0] + owed[0]), sums[1] + weight * (own[1] + owed[1])];
            within = [within[0] + loss, within[1] + loss * if PRODUCT { mean } else { loss }];
            if levels.get(k + 1) != Some(&levels[k]) {
                let second = if PRODUCT { lower } else { lower * lower };
                passed = [within[0] + lower * passed[0], within[1] + second * passed[1]];
                within = [0.0; 2];
            }
        }
        passed
    }

    fn task(&self, ballots: Range<usize>) -> Sums {
        let n = self.profile.n;
        let mut sums = Sums { log_probs: Vec::new(), by_item: vec![[0.0; 2]; n] };
        let (mut choices, mut all_items, mut all_levels) = (Vec::new(), Vec::new(), Vec::new());
        let mut listed = vec![false; n];
        // What every item owes, per share of the total worth, to the ballots that leave it out.
        let mut common: Passed = [0.0; 2];
        for ballot in ballots {
            let (mut items, mut levels, weight) = self.profile.ballot(ballot);
            let mut rest = (Self::NOTHING, 0.0);
            if self.profile.last && items.len() < n {
                let worths = items.iter().map(|&item| (self.worths[item as usize], self.at(item)));
                let left = worths.fold((self.total, self.moment), |(a, b), (w, v)| (a - w, b - w * v));
                if !LOG && left.0 > LEAST_REST * self.total {
                    rest = (left.0, left.1 / left.0);
                } else {
                    items.iter().for_each(|&item| listed[item as usize] = true);
                    items.clone_into(&mut all_items);
                    all_items
                        .extend((0..n as u32).filter(|&item| !std::mem::take(&mut listed[item as usize])));
                    levels.clone_into(&mut all_levels);
                    all_levels.resize(n, u32::MAX);
                    (items, levels) = (&all_items, &all_levels);
                }
            }
            choices.resize(items.len(), Choice::default());
            let log_prob = self.choose(items, levels, rest, &mut choices);
            let passed = self.derive((items, levels), &choices, weight as f64, &mut sums.by_item);
            if rest.0 != Self::NOTHING {
                let scale = self.total / rest.0;
                let second = if PRODUCT { scale } else { scale * scale };
                let owed = [weight as f64 * scale * passed[0], weight as f64 * second * passed[1]];
                common = [common[0] + owed[0], common[1] + owed[1]];
                self.charge(items.iter().copied(), owed.map(|sum| -sum), &mut sums.by_item);
            }
            if !PRODUCT {
                sums.log_probs.push(log_prob);
            }
        }
        if common != [0.0; 2] {
            self.charge(0..n as u32, common, &mut sums.by_item);
        }
        sums
    }

    fn charge(&self, items: impl Iterator<Item = u32>, passed: Passed, out: &mut [[f64; 2]]) {
        for item in items {
            let owed = self.passed_over(item, self.worths[item as usize] / self.total, passed);
            let sums = &mut out[item as usize];
            *sums = [sums[0] + owed[0], sums[1] + owed[1]];
        }
    }
}

fn run<const LOG: bool, const PRODUCT: bool>(
    profile: Profile,
    shifted: Vec<f64>,
    vector: &[f64],
    control: &Control,
) -> Result<Sums, Cancelled> {
    let worths: Vec<f64> = if LOG { shifted } else { shifted.into_iter().map(f64::exp).collect() };
    let (total, moment) = (worths.iter().sum(), worths.iter().zip(vector).map(|(w, v)| w * v).sum());
    let pass = Pass::<LOG, PRODUCT> { profile, worths, vector, total, moment };
    // The tasks, and so the order of the additions, depend on the ballots alone and not on the threads.
    let count = profile.n_ballots();
    let step = (count * TASK_ENTRIES.max(8 * profile.n)).div_ceil(profile.lists.items.len() + count);
    let tasks = (0..count).step_by(step.max(1)).map(|first| first..count.min(first + step));
    let mut sums = Sums { log_probs: Vec::new(), by_item: vec![[0.0; 2]; profile.n] };
    for part in control.map(tasks, |ballots| pass.task(ballots))? {
        sums.log_probs.extend(part.log_probs);
        for (sum, own) in sums.by_item.iter_mut().zip(part.by_item) {
            *sum = [sum[0] + own[0], sum[1] + own[1]];
        }
    }
    Ok(sums)
}

/// One pass over the ballots at finite `log_worths`.
pub fn pass(profile: Profile, log_worths: &[f64], want: Want, control: &Control) -> Result<Sums, Cancelled> {
    let top = log_worths.iter().copied().fold(f64::MIN, f64::max);
    let shifted: Vec<f64> = log_worths.iter().map(|log| log - top).collect();
    match (shifted.iter().any(|&log| log < -LINEAR_SPAN), want) {
        (false, Want::Slope) => run::<false, false>(profile, shifted, &[], control),
        (true, Want::Slope) => run::<true, false>(profile, shifted, &[], control),
        (false, Want::Product(vector)) => run::<false, true>(profile, shifted, vector, control),
        (true, Want::Product(vector)) => run::<true, true>(profile, shifted, vector, control),
    }
}
