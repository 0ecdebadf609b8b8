//! The kernels against slow twins, on small random programs.

use super::*;
use crate::control::Control;
use crate::random;
use crate::tuning::{Schedule, WARM};

const N: usize = 10;

/// A program that the point 0 satisfies, some way into its iteration.
fn random_program(seed: u64, kinds: &[Kind], buffers: &mut Buffers) -> Program {
    let mut rng = random::stream(seed, 0);
    let mut lp = Program { base: 1000, scale: 20.0, ..Program::default() };
    (0..N).for_each(|_| _ = lp.push_variable(rng.i64(-60..40)));
    let mut vars = Vec::from_iter(0..N as u32);
    for _ in 0..12 {
        rng.shuffle(&mut vars);
        lp.push_triangle([vars[0], vars[1], vars[2]], 0, 0.0, &mut rng);
    }
    for &kind in kinds {
        rng.shuffle(&mut vars);
        let terms = Vec::from_iter(vars[..5].iter().map(|&var| (var, [-1, 1, 1, 2][rng.usize(..4)])));
        lp.push_row(&terms, kind, if kind == Kind::Equal { 0 } else { rng.i32(0..3) }, 1.0, None);
    }
    lp.price(buffers);
    lp.round(&Schedule { steps: rng.usize(1..30), ..WARM }, false, buffers, &Control::new(1, None, None));
    lp
}

/// The whole points that meet every row and fixing, with their costs.
fn solutions(lp: &Program) -> Vec<(u32, i64)> {
    let meets = |&point: &u32| {
        let at = |var: u32| (point >> var & 1) as i32;
        let holds = |(row, terms): (&Row, &[Term])| {
            let sum: i32 = terms.iter().map(|&(var, factor)| factor * at(var)).sum();
            sum == row.limit || (sum < row.limit && row.kind != Kind::Equal)
        };
        lp.rows.iter().all(holds)
            && lp.triangles.iter().all(|t| (0..=1).contains(&(at(t.vars[0]) + at(t.vars[1]) - at(t.vars[2]))))
            && (0..).zip(&lp.fixed).all(|(var, fixed)| fixed.is_none_or(|value| i32::from(value) == at(var)))
    };
    let cost =
        |point: u32| lp.base + (0..N).map(|var| lp.costs[var] * i64::from(point >> var & 1)).sum::<i64>();
    (0..1 << N).filter(meets).map(|point| (point, cost(point))).collect()
}

/// The cost of a point, plus each row's multiplier times its excess there.
fn lagrangian(lp: &Program, z: &[f64]) -> f64 {
    let triangles = lp.triangles.iter().map(|t| {
        let [a, b, c] = t.vars.map(|var| z[var as usize]);
        t.multiplier * (a + b - c - f64::from(t.multiplier > 0.0))
    });
    let rows = lp.rows.iter().zip(&lp.multipliers).map(|((row, terms), multiplier)| {
        let sum: f64 = terms.iter().map(|&(var, factor)| f64::from(factor) * z[var as usize]).sum();
        multiplier * (sum - f64::from(row.limit))
    });
    let cost: f64 = lp.costs.iter().zip(z).map(|(&cost, z)| cost as f64 * z).sum();
    lp.base as f64 + cost + lp.scale * triangles.chain(rows).sum::<f64>()
}

#[test]
fn the_exact_bound_is_the_least_lagrangian_and_cuts_off_no_solution() {
    let (control, mut buffers, mut forced, mut broken) =
        (Control::new(1, None, None), Buffers::default(), 0, 0);
    for seed in 0..300 {
        let mut lp = random_program(seed, &[Kind::Cut, Kind::AtMost, Kind::Equal], &mut buffers);
        (0..seed as usize % 4).for_each(|var| lp.fix(var, seed >> (var + 2) & 1 == 1));
        let corner = |point: u32| {
            Vec::from_iter((0..N).map(|var| f64::from(lp.fixed[var].unwrap_or(point >> var & 1 == 1))))
        };
        let least = (0..1 << N).map(|point| lagrangian(&lp, &corner(point))).fold(f64::MAX, f64::min);
        let bound = lp.exact_bound(&control).unwrap();
        assert!(((least - 1e-4).ceil()..=(least + 1e-4).ceil()).contains(&(bound.value() as f64)));
        let cutoff = bound.value() + 25;
        broken += usize::from(lp.breaks_a_constraint());
        for (point, cost) in solutions(&lp) {
            assert!(cost >= bound.value() && !lp.breaks_a_constraint());
            for (var, value) in bound.forced(cutoff).filter(|_| cost < cutoff) {
                assert_eq!(point >> var & 1 == 1, value);
                forced += 1;
            }
        }
    }
    assert!(forced > 100 && broken > 0);
}

#[test]
fn each_lane_follows_the_iteration_in_floats() {
    let (control, mut buffers) = (Control::new(1, None, None), Buffers::default());
    for seed in 0..100 {
        let lp = random_program(seed, &[Kind::Cut, Kind::Cut], &mut buffers);
        let gains = lp.probe(&Vec::from_iter(0..N), WARM.trial_steps, &mut buffers, &control);
        for lane in 0..2 * N {
            let (mut slow, mut fast, mut own) = (lp.clone(), lp.clone(), Buffers::default());
            fast.adopt(&buffers, lane);
            slow.fix(lane / 2, lane % 2 == 1);
            slow.price(&mut own);
            slow.round(&Schedule { steps: WARM.trial_steps, ..WARM }, false, &mut own, &control);
            assert!(slow.z.iter().zip(&fast.z).all(|(a, b)| (a - b).abs() < 0.05), "{seed} {lane}");
            let gain = lagrangian(&fast, &fast.z) - lagrangian(&lp, &lp.z);
            assert!((gain - gains[lane]).abs() < 0.05 * lp.scale, "{seed} {lane}");
        }
    }
}

#[test]
fn refreshed_reduced_costs_are_those_of_a_new_pricing() {
    let (mut kept, mut fresh) = (Buffers::default(), Buffers::default());
    let mut lp = random_program(0, &[Kind::Cut, Kind::Equal], &mut kept);
    lp.rescale(0.3);
    lp.push_variable(7);
    lp.refresh(&mut kept);
    lp.price(&mut fresh);
    assert!((0..=N).all(|var| (kept.reduced[var] - fresh.reduced[var]).abs() < 1e-9));
}
