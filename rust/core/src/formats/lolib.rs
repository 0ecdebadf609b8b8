//! LOLIB matrices: the number of items, then the wins row by row, separated by any white space.

use super::{CHECK_EVERY, Error, excerpt, invalid, lines};
use crate::control::Control;
use crate::margins::MAX_COUNT;

/// The side of the matrix and its cells. The diagonal may hold any whole number, and is returned as zeros.
pub fn parse(text: &str, max_items: usize, control: &Control) -> Result<(usize, Vec<i64>), Error> {
    let mut words =
        lines(text).flat_map(|(line, text)| text.split_whitespace().map(move |word| (line, word)));
    let (line, first) = words.next().unwrap_or((1, ""));
    let n = first.parse().ok().filter(|n| (1..=max_items).contains(n)).ok_or_else(|| {
        invalid(line, format!("has {} for the number of items; give 1 to {max_items}", excerpt(first)))
    })?;
    let mut cells = Vec::with_capacity((n * n).min(text.len() / 2));
    let mut diagonal = 0;
    for (line, word) in words {
        if cells.len() == n * n {
            return Err(invalid(
                line,
                format!("goes past the {n} x {n} matrix that the first line declares"),
            ));
        }
        let wins = match word.parse::<i64>() {
            Ok(_) if cells.len() == diagonal => {
                diagonal += n + 1;
                0
            }
            Ok(wins) if (0..=MAX_COUNT).contains(&wins) => wins,
            _ => {
                return Err(invalid(
                    line,
                    format!("has {}; give whole numbers from 0 to 2**53", excerpt(word)),
                ));
            }
        };
        cells.push(wins);
        if cells.len().is_multiple_of(CHECK_EVERY / 4) {
            control.check()?;
        }
    }
    if cells.len() < n * n {
        let found = cells.len();
        return Err(invalid(line, format!("declares a {n} x {n} matrix, but only {found} numbers follow")));
    }
    Ok((n, cells))
}
