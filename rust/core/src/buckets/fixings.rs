//! The pairs that a branch has decided, closed under the rules of a bucket order.
//!
//! Variable `i * n + j` is 1 when `i` is strictly before `j`. The rules are `x_ij + x_ji <= 1` and
//! `x_ik <= x_ij + x_jk`.

use crate::control::Control;

/// Decisions between looks at the clock.
const CHECK_EVERY: usize = 1024;

#[derive(Clone)]
pub struct Fixings {
    n: usize,
    values: Vec<Option<bool>>,
    /// Decided variables whose consequences have not been drawn.
    pending: Vec<u32>,
    broken: bool,
}

impl Fixings {
    pub fn new(n: usize) -> Fixings {
        let mut values = vec![None; n * n];
        values.iter_mut().step_by(n + 1).for_each(|diagonal| *diagonal = Some(false));
        Fixings { n, values, pending: Vec::new(), broken: false }
    }

    pub fn n(&self) -> usize {
        self.n
    }

    pub fn values(&self) -> &[Option<bool>] {
        &self.values
    }

    #[inline]
    pub fn set(&mut self, variable: usize, value: bool) {
        match self.values[variable] {
            Some(known) => self.broken |= known != value,
            None => {
                self.values[variable] = Some(value);
                self.pending.push(variable as u32);
            }
        }
    }

    /// Draws the consequences, or as many as time allows. False if no bucket order fits.
    pub fn close(&mut self, control: &Control) -> bool {
        let n = self.n;
        while let Some(variable) = self.pending.pop() {
            let (a, b) = (variable as usize / n, variable as usize % n);
            let before = self.values[a * n + b] == Some(true);
            if before {
                self.set(b * n + a, false);
            }
            for z in 0..n {
                let (az, za, bz, zb) = (a * n + z, z * n + a, b * n + z, z * n + b);
                let rules = if before {
                    [(az, false, zb, true), (zb, false, az, true), (bz, true, az, true), (za, true, zb, true)]
                } else {
                    [
                        (bz, false, az, false),
                        (za, false, zb, false),
                        (az, true, bz, true),
                        (zb, true, za, true),
                    ]
                };
                for (given, is, then, value) in rules {
                    if self.values[given] == Some(is) {
                        self.set(then, value);
                    }
                }
            }
            if self.broken || (variable as usize).is_multiple_of(CHECK_EVERY - 1) && control.should_stop() {
                break;
            }
        }
        !self.broken
    }
}
