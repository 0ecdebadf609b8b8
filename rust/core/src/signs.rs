//! The sign test.

use foldhash::HashMap;
use statrs::function::{beta::beta_reg, erf::erfc};

/// Beyond this many trials the normal approximation is nearer the truth than the beta function in floats.
const EXACT_TRIALS: f64 = 1e6;
/// Most pairs share their record with others. More are remembered only if there are this few distinct ones.
const REMEMBERED: usize = 1 << 16;

/// The chance that a fair coin wins at least `wins` of `wins + losses` tosses. The counts need not be whole.
fn tail(wins: f64, losses: f64) -> f64 {
    if wins <= 0.0 {
        1.0
    } else if wins + losses <= EXACT_TRIALS {
        beta_reg(wins, losses + 1.0, 0.5)
    } else {
        erfc((wins - losses - 1.0) / (2.0 * (wins + losses)).sqrt()) / 2.0
    }
}

/// The one-sided p-value of each record.
pub fn p_values(wins: &[f64], losses: &[f64]) -> Vec<f64> {
    let mut known = HashMap::default();
    let p_value = |(&wins, &losses): (&f64, &f64)| {
        if known.len() < REMEMBERED {
            *known.entry((wins.to_bits(), losses.to_bits())).or_insert_with(|| tail(wins, losses))
        } else {
            tail(wins, losses)
        }
    };
    wins.iter().zip(losses).map(p_value).collect()
}
