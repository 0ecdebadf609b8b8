//! What each ballot says about each of its items under the Bradley-Terry model.

use crate::ballots::profile::{Profile, ties};
use crate::control::{Cancelled, Control};

/// For each entry of each ballot: its wins on that ballot beyond those expected, a tie counting half, and their
/// variance if its comparisons were independent.
pub fn surprises(profile: Profile, worths: &[f64], control: &Control) -> Result<Vec<[f64; 2]>, Cancelled> {
    let (mut found, mut own) = (Vec::with_capacity(profile.lists.items.len()), Vec::new());
    profile.each(control, |items, levels, _| {
        own.clear();
        own.extend(items.iter().map(|&item| worths[item as usize]));
        for tie in ties(levels) {
            // The item's meeting with itself counts as a tie, which is what is expected of it.
            let won = (items.len() - tie.end) as f64 + tie.len() as f64 / 2.0;
            for &worth in &own[tie] {
                let chances = own.iter().map(|other| worth / (worth + other));
                let (expected, variance) =
                    chances.fold((0.0, -0.25), |sum, p| (sum.0 + p, sum.1 + p * (1.0 - p)));
                found.push([won - expected, variance]);
            }
        }
    })?;
    Ok(found)
}
