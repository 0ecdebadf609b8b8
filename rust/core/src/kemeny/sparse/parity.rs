//! Finds violated {0, ½}-cuts by elimination modulo 2.
//!
//! Add some rows, and for each variable with an odd factor its nearer bound. If the limit is odd, halve the sum
//! and round down. That cut is violated when the slacks of all these sum to less than 1. So the search is for
//! nearly tight rows in which the most fractional variables cancel in pairs.

use super::{BREAK, Node};
use crate::search::lp::{self, Kind, Term};
use crate::tuning::*;

fn members(bits: &[u64]) -> impl Iterator<Item = usize> {
    bits.iter().enumerate().flat_map(|(index, &word)| {
        let rest = std::iter::successors(Some(word).filter(|&word| word != 0), |word| {
            Some(word & (word - 1)).filter(|&word| word != 0)
        });
        rest.map(move |word| index * 64 + word.trailing_zeros() as usize)
    })
}

/// A nearly tight row.
struct Tight<'a> {
    slack: f64,
    terms: &'a [Term],
    limit: i32,
    origin: Option<&'a [u32]>,
}

/// The sums of `rows` that promise a violated cut, the best first. `doubts` are the columns' distances from their
/// bounds, falling, and `describe` gives a row's odd columns and whether its limit is odd.
fn eliminate(
    rows: &[Tight],
    doubts: &[f64],
    describe: impl Fn(&Tight, &mut [u64]) -> bool,
    work: &mut usize,
) -> Vec<Vec<usize>> {
    // Each row's odd columns, then the rows that it is the sum of.
    let left = doubts.len().div_ceil(64);
    let width = left + rows.len().div_ceil(64);
    let (mut bits, mut odd) = (vec![0u64; rows.len() * width], Vec::new());
    for (index, row) in rows.iter().enumerate() {
        odd.push(describe(row, &mut bits[index * width..]));
        bits[index * width + left + index / 64] |= 1 << (index % 64);
    }
    let (mut sizes, mut live) = (vec![1u32; rows.len()], Vec::from_iter(0..rows.len()));
    let (mut found, mut holders, mut pivot_bits) = (Vec::new(), Vec::new(), vec![0; width]);
    for column in 0..doubts.len() {
        holders.clear();
        holders.extend(live.iter().filter(|&&row| bits[row * width + column / 64] >> (column % 64) & 1 == 1));
        *work += live.len() + 2 * width * holders.len();
        let Some(&pivot) = holders.iter().min_by_key(|&&row: &&usize| sizes[row]) else { continue };
        pivot_bits.copy_from_slice(&bits[pivot * width..][..width]);
        for &row in holders.iter().filter(|&&row| row != pivot) {
            let own = &mut bits[row * width..][..width];
            own.iter_mut().zip(&pivot_bits).for_each(|(own, pivot)| *own ^= pivot);
            odd[row] ^= odd[pivot];
            sizes[row] = own[left..].iter().map(|word| word.count_ones()).sum();
            let mut slacks = members(&own[..left])
                .map(|column| doubts[column])
                .chain(members(&own[left..]).map(|row| rows[row].slack));
            if odd[row]
                && sizes[row] <= MOST_SUMMED
                && let Some(slack) =
                    slacks.try_fold(0.0, |sum, slack| Some(sum + slack).filter(|&sum| sum < SUM_SLACK))
            {
                found.push((
                    slack + LENGTH_TOLL * f64::from(sizes[row]),
                    Vec::from_iter(members(&own[left..])),
                ));
            }
        }
        live.retain(|&row| row != pivot && sizes[row] <= MOST_SUMMED);
    }
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found.into_iter().take(MOST_PARITY_CUTS).map(|found| found.1).collect()
}

impl Node<'_> {
    fn slack(&self, terms: &[Term], limit: i32) -> f64 {
        f64::from(limit)
            - terms.iter().map(|&(var, factor)| f64::from(factor) * self.lp.z[var as usize]).sum::<f64>()
    }

    /// The shortest and tightest rows. A certificate has no words for a cut from cuts.
    fn tight_rows(&self) -> Vec<Tight<'_>> {
        let row = |(index, (terms, limit))| Tight {
            slack: self.slack(terms, limit),
            terms,
            limit,
            origin: self.lp.origin(index),
        };
        let usable = |row: &Tight| {
            row.slack < ROW_SLACK
                && row.terms.len() <= LONGEST_SUMMED
                && row.origin.is_none_or(|origin| !origin.contains(&BREAK))
        };
        let mut rows = Vec::from_iter(self.lp.rows().enumerate().map(row).filter(usable));
        let price = |row: &Tight| row.slack.max(0.0) + LENGTH_TOLL * row.terms.len() as f64;
        rows.sort_by(|a, b| price(a).total_cmp(&price(b)));
        rows.truncate(MOST_ELIMINATED);
        rows
    }

    /// Half the sum of some rows: its terms, its limit and its origin.
    fn halve<'a>(&self, rows: impl Iterator<Item = &'a Tight<'a>>) -> (Vec<Term>, i32, Vec<u32>) {
        let (mut all, mut terms, mut limit, mut origin) = (Vec::<Term>::new(), Vec::new(), 0, Vec::new());
        for row in rows {
            all.extend(row.terms);
            limit += row.limit;
            origin.extend(row.origin.into_iter().flatten().chain(&[BREAK]));
        }
        all.sort_unstable();
        for same in all.chunk_by(|a, b| a.0 == b.0) {
            let (var, mut factor) = (same[0].0, same.iter().map(|term| term.1).sum::<i32>());
            if factor % 2 != 0 {
                let bound = if self.lp.z[var as usize] > 0.5 { 1 } else { -1 };
                (factor, limit) = (factor + bound, limit + bound.max(0));
                origin.extend([self.problem.end((var, -bound)), self.problem.end((var, bound)), BREAK]);
            }
            terms.extend((factor != 0).then_some((var, factor / 2)));
        }
        origin.pop();
        (terms, limit.div_euclid(2), origin)
    }

    pub(super) fn add_parity_cuts(&mut self, fractional: f64) {
        let (z, rows, mut work) = (&self.lp.z, self.tight_rows(), self.lp.size());
        let doubt = |var: u32| z[var as usize].min(1.0 - z[var as usize]);
        let mut columns = Vec::from_iter(
            rows.iter().flat_map(|row| row.terms).map(|term| term.0).filter(|&var| doubt(var) > fractional),
        );
        columns.sort_unstable();
        columns.dedup();
        columns.sort_by(|&a, &b| doubt(b).total_cmp(&doubt(a)));
        let mut column_of = vec![None; z.len()];
        columns.iter().enumerate().for_each(|(column, &var)| column_of[var as usize] = Some(column));
        let describe = |row: &Tight, bits: &mut [u64]| {
            let odd = row.terms.iter().filter(|term| term.1 % 2 != 0).map(|term| term.0 as usize);
            odd.clone()
                .filter_map(|var| column_of[var])
                .for_each(|column| bits[column / 64] ^= 1 << (column % 64));
            odd.fold(row.limit % 2 != 0, |odd, var| odd ^ (z[var] > 0.5))
        };
        let sums =
            eliminate(&rows, &Vec::from_iter(columns.iter().map(|&var| doubt(var))), describe, &mut work);
        let cuts = Vec::from_iter(sums.iter().map(|sum| self.halve(sum.iter().map(|&row| &rows[row]))));
        let mut known = self.lp.row_keys();
        for (terms, limit, origin) in cuts {
            work += PATH_WORK * terms.len();
            if self.slack(&terms, limit) < -fractional && known.insert(lp::key_of(&terms)) {
                self.lp.push_row(&terms, Kind::Cut, limit, 0.0, self.certify.then(|| origin.into()));
            }
        }
        self.work += work as u64;
    }
}
