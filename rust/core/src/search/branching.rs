//! Strong branching: tries several variables at both values, one trial to a vector lane.

use super::lp::{Buffers, LANES, TINY};
use super::node::Fate;
use super::{Active, Relaxation};
use crate::simd;
use crate::tuning::*;

/// Keeps the `count` highest scores, best first.
fn keep_best(ranked: &mut Vec<(f64, usize)>, count: usize) {
    let better = |a: &(f64, usize), b: &(f64, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
    if ranked.len() > count {
        ranked.select_nth_unstable_by(count, better);
        ranked.truncate(count);
    }
    ranked.sort_unstable_by(better);
}

/// Candidates for strong branching: fractional variables in rows with large multipliers.
#[inline(always)]
fn candidates<R: Relaxation>(node: &Active<R>, reduced: &[f64]) -> Vec<usize> {
    let (lp, loads) = (&node.lp, node.lp.loads());
    let promise = |var: usize| {
        let (z, r) = (lp.z[var], reduced[var]);
        lp.fractionality(var) * (loads[var] + TINY) + LAG_MERIT * (r * z - r.min(0.0))
    };
    let free = (0..lp.z.len()).filter(|&var| lp.fixed[var].is_none());
    let mut ranked: Vec<_> = free.map(|var| (promise(var), var)).collect();
    keep_best(&mut ranked, SHORTLIST);
    for (promise, var) in &mut ranked {
        *promise *= R::merit(node, *var);
    }
    keep_best(&mut ranked, LANES / 2);
    ranked.into_iter().map(|(_, var)| var).collect()
}

/// The best branching of a node whose estimate is `gap` below the cutoff, or `None` if every variable is fixed.
pub fn branch<R: Relaxation>(node: &mut Active<R>, gap: f64, buffers: &mut Buffers) -> Option<Fate<R>> {
    node.lp.refresh(buffers);
    let candidates = simd::dispatch(
        #[inline(always)]
        || candidates(node, &buffers.reduced),
    );
    let (mut gains, schedule) = ([0.0; LANES], node.problem.schedule(false));
    if node.lp.size() <= MOST_PROBED {
        R::foresee(node, &candidates);
        gains = node.lp.probe(&candidates, schedule.trial_steps, buffers, node.control);
    }
    let floor = LEAST_GAIN * node.lp.scale;
    let worth = |lane: usize| gains[lane].min(MOST_GAIN * gap).max(floor);
    let score = |slot: usize| worth(2 * slot) * worth(2 * slot + 1);
    let slot = (0..candidates.len()).rev().max_by(|&a, &b| score(a).total_cmp(&score(b)))?;
    let side = |lane: usize| {
        let mut lp = node.lp.clone();
        // Without a gain, the lanes' few digits would only undo a parent that has all but converged.
        if gains[lane] > floor {
            lp.adopt(buffers, lane);
        }
        lp.drop_slack_rows(schedule.patience);
        (Box::new((lp, node.state.clone())), gains[lane])
    };
    Some(Fate::Branched(R::name(node, candidates[slot]), [2 * slot, 2 * slot + 1].map(side)))
}
