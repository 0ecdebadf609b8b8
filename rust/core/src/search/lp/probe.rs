//! Runs the iteration in many lanes at once, each with one more variable fixed.

use super::lanes::{LANES, Lanes, REACH, UNIT, narrow};
use super::sweep::{self, Real};
use super::{Buffers, Program, Triangle};
use crate::control::Control;
use crate::simd;
use crate::tuning::SLOW_STEP;

#[derive(Default)]
pub struct Probes {
    z: Vec<Lanes>,
    y: Vec<Lanes>,
    triangles: Vec<Triangle<Lanes>>,
    multipliers: Vec<Lanes>,
}

#[inline(always)]
fn spread(lanes: &mut Vec<Lanes>, values: &[f64]) {
    lanes.clear();
    lanes.extend(values.iter().map(|&value| Lanes::of(value)));
}

impl Program {
    /// Iterates with candidate `k` at 0 in lane `2k`, and at 1 in the next. Returns what each lane gains.
    pub fn probe(
        &self,
        candidates: &[usize],
        steps: usize,
        buffers: &mut Buffers,
        control: &Control,
    ) -> [f64; LANES] {
        simd::dispatch(
            #[inline(always)]
            || {
                self.start(buffers);
                let Probes { z, y, triangles, multipliers } = &mut buffers.probes;
                spread(z, &self.z);
                spread(y, &buffers.y);
                spread(multipliers, &self.multipliers);
                triangles.clear();
                let spread = |&Triangle { vars, key, multiplier }| Triangle {
                    vars,
                    key,
                    multiplier: Lanes::of(multiplier),
                };
                triangles.extend(self.triangles.iter().map(spread));
                for _ in 0..steps {
                    if self.size() > SLOW_STEP && control.should_stop() {
                        break;
                    }
                    for (slot, &var) in candidates.iter().enumerate() {
                        y[var].0[2 * slot..][..2].copy_from_slice(&[-REACH, REACH].map(narrow));
                    }
                    // SAFETY: `y` has an entry per variable, and rows are checked when they are added.
                    unsafe { sweep::step(triangles, &self.rows, multipliers, z, y) };
                }
                self.gains(&buffers.reduced, &mut buffers.probes)
            },
        )
    }

    /// What each lane adds to the Lagrangian.
    #[inline(always)]
    fn gains(&self, reduced: &[f64], Probes { z, y, triangles, multipliers }: &mut Probes) -> [f64; LANES] {
        // What the multipliers' moves add to the reduced costs, and to the rows' limits.
        let (zero, mut limits) = (Lanes::whole(0), [0i32; LANES]);
        y.fill(zero);
        self.add_prices(
            y,
            #[inline(always)]
            |index| {
                let (start, end) = (Lanes::of(self.triangles[index].multiplier), triangles[index].multiplier);
                (end - start, end.most(zero) - start.most(zero))
            },
            #[inline(always)]
            |index| multipliers[index] - Lanes::of(self.multipliers[index]),
            #[inline(always)]
            |moved: Lanes, limit| {
                for lane in 0..LANES {
                    limits[lane] = limits[lane].wrapping_add(i32::from(moved.0[lane]).wrapping_mul(limit));
                }
            },
        );
        let mut gains = [0f32; LANES];
        for (((z, added), &start), &reduced) in z.iter().zip(y.iter()).zip(&self.z).zip(reduced) {
            std::hint::black_box(()); // keeps the compiler from vectorising across variables
            let (start, reduced) = (f32::from(narrow(start)), (reduced * UNIT) as f32);
            for lane in 0..LANES {
                let z = f32::from(z.0[lane]);
                gains[lane] += (z - start) * reduced + z * f32::from(added.0[lane]);
            }
        }
        std::array::from_fn(|lane| {
            self.scale * (f64::from(gains[lane]) / UNIT - f64::from(limits[lane])) / UNIT
        })
    }

    /// Takes the point and the multipliers at which one lane ended.
    pub fn adopt(&mut self, Buffers { probes, .. }: &Buffers, lane: usize) {
        let take = |own: &mut f64, lanes: &Lanes| {
            *own = *own - own.clamp(-REACH, REACH) + f64::from(lanes.0[lane]) / UNIT;
        };
        // A hard push can move a fixed variable in the lanes, where nothing is infinite.
        for ((z, lanes), fixed) in self.z.iter_mut().zip(&probes.z).zip(&self.fixed) {
            if fixed.is_none() {
                take(z, lanes);
            }
        }
        for (own, probed) in self.triangles.iter_mut().zip(&probes.triangles) {
            take(&mut own.multiplier, &probed.multiplier);
        }
        self.multipliers.iter_mut().zip(&probes.multipliers).for_each(|(own, probed)| take(own, probed));
    }
}
