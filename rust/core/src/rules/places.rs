//! Rules that read each item's places, in time linear in the entries.

use crate::ballots::profile::{Profile, ties};
use crate::control::{Cancelled, Control};

/// For each item, its points and the weight of the ballots that list it. Tied items share the points of
/// their places, as do the unlisted ones if `share_rest`.
pub fn points(
    profile: Profile,
    points: &[f64],
    share_rest: bool,
    control: &Control,
) -> Result<(Vec<f64>, Vec<i64>), Cancelled> {
    let n = profile.n;
    let mut rest = vec![0.0; n + 1];
    if share_rest {
        let mut sum = 0.0;
        for size in (0..n).rev() {
            sum += points[size];
            rest[size] = sum / (n - size) as f64;
        }
    }
    let (mut totals, mut listed, mut common) = (vec![Sum::default(); n], vec![0; n], Sum::default());
    profile.each(control, |items, levels, weight| {
        let rest = rest[items.len()];
        common.add(weight as f64 * rest);
        for tie in ties(levels) {
            let share = points[tie.clone()].iter().sum::<f64>() / tie.len() as f64;
            for &item in &items[tie] {
                totals[item as usize].add(weight as f64 * (share - rest));
                listed[item as usize] += weight;
            }
        }
    })?;
    Ok((totals.iter().map(|total| total.0 + common.0).collect(), listed))
}

/// Kahan's sum, so that equal scores stay equal to the last digits however many ballots there are.
#[derive(Clone, Copy, Default)]
struct Sum(f64, f64);

impl Sum {
    fn add(&mut self, value: f64) {
        let (value, before) = (value - self.1, self.0);
        self.0 += value;
        self.1 = (self.0 - before) - value;
    }
}

/// The weight of the ballots of each size that leaves items last.
pub fn short_ballots(profile: Profile) -> Vec<(usize, i64)> {
    let mut weights = vec![0; profile.n + 1];
    for (items, _, weight) in (0..profile.n_ballots()).map(|index| profile.ballot(index)) {
        weights[items.len()] += weight;
    }
    (0..profile.n).zip(weights).filter(|&(_, weight)| profile.last && weight > 0).collect()
}

/// Each item's weighted median place, halfway between two if they split the weight evenly. An item that no
/// ballot places is in the middle.
pub fn medians(profile: Profile, control: &Control) -> Result<Vec<f64>, Cancelled> {
    let n = profile.n;
    let mut places: Vec<Vec<(f64, i64)>> = vec![Vec::new(); n];
    profile.each(control, |items, levels, weight| {
        for tie in ties(levels) {
            let place = profile.place(tie.clone(), items.len());
            for &item in &items[tie] {
                note(&mut places[item as usize], place, weight);
                if profile.last && items.len() < n {
                    // Takes back what every item is given below for a ballot of this size.
                    note(&mut places[item as usize], profile.place(items.len()..n, n), -weight);
                }
            }
        }
    })?;
    let unlisted = short_ballots(profile);
    control.map(places.into_iter(), |mut own| {
        own.extend(unlisted.iter().map(|&(size, weight)| (profile.place(size..n, n), weight)));
        merge(&mut own);
        let total: i64 = own.iter().map(|&(_, weight)| weight).sum();
        let mut reached = 0;
        for (k, &(place, weight)) in own.iter().enumerate() {
            reached += 2 * weight;
            if reached >= total {
                return if reached == total { (place + own[k + 1].0) / 2.0 } else { place };
            }
        }
        (n + 1) as f64 / 2.0
    })
}

/// Adds a weight at a place. Merging before the list grows keeps it near the number of distinct places.
fn note(places: &mut Vec<(f64, i64)>, place: f64, weight: i64) {
    /// Shorter lists are not worth merging.
    const MERGE_FROM: usize = 256;
    if places.len() == places.capacity() && places.len() >= MERGE_FROM {
        merge(places);
        places.reserve(places.len());
    }
    places.push((place, weight));
}

/// Sorts by place, and leaves one entry for each that has any weight.
fn merge(places: &mut Vec<(f64, i64)>) {
    places.sort_unstable_by_key(|(place, _)| place.to_bits());
    places.dedup_by(|next, kept| {
        let same = next.0 == kept.0;
        kept.1 += if same { next.1 } else { 0 };
        same
    });
    places.retain(|&(_, weight)| weight != 0);
}
