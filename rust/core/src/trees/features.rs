//! The training features, column by column.

use crate::control::{Cancelled, Control};

/// The code of a missing value. It sorts last.
pub(super) const MISSING: u32 = u32::MAX;

pub struct Column {
    /// NaN is missing. Categories are whole numbers from 0.
    pub(super) values: Vec<f64>,
    /// The category, or the value's place among the distinct values. Empty where no split needs it.
    pub(super) codes: Vec<u32>,
    pub(super) categorical: bool,
}

/// The columns of a row-major table. Random splits need no `sorted` numbers.
pub fn columns(
    table: &[f64],
    categorical: &[bool],
    sorted: bool,
    control: &Control,
) -> Result<Vec<Column>, Cancelled> {
    control.map(categorical.iter().enumerate(), |(feature, &is_category)| {
        let values: Vec<f64> = table.iter().skip(feature).step_by(categorical.len()).copied().collect();
        let codes = match (is_category, sorted) {
            (true, _) => {
                values.iter().map(|&value| if value.is_nan() { MISSING } else { value as u32 }).collect()
            }
            (false, true) => places(&values),
            (false, false) => Vec::new(),
        };
        Column { values, codes, categorical: is_category }
    })
}

fn places(values: &[f64]) -> Vec<u32> {
    // Integers in the order of the floats; adding 0 turns -0 into 0.
    let key = |value: f64| {
        let bits = (value + 0.0).to_bits() as i64;
        bits ^ (bits >> 63 & i64::MAX)
    };
    let present = values.iter().zip(0u32..).filter(|(value, _)| !value.is_nan());
    let mut sorted: Vec<(i64, u32)> = present.map(|(&value, row)| (key(value), row)).collect();
    sorted.sort_unstable_by_key(|&(key, _)| key);
    let mut codes = vec![MISSING; values.len()];
    for (code, run) in sorted.chunk_by(|a, b| a.0 == b.0).enumerate() {
        run.iter().for_each(|&(_, row)| codes[row as usize] = code as u32);
    }
    codes
}
