//! The numbers that steer the branch and cut. None affects what is proved, only how soon.
//!
//! They were fitted together, to the least total work: judge a change with `benches/kemeny.py work`.
//! *Work* is counted in steps of a nanosecond or two, and *size* is `Program::size`.

// ---- The tree

/// Work in one node's turn: longer repays threads, shorter shares incumbents sooner.
pub const TURN: u64 = 2_000_000;
/// A turn of the root is at most the work so far over this: shorter lets an explorer end an easy search early.
pub const ROOT_TURNS: u64 = 3;
/// Nodes per epoch, and so the most threads that can help.
pub const BATCH: usize = 64;
/// Past this total size of the open nodes (under 100 bytes each) the deepest go first, and past `EVICT` times
/// it the shallowest are parked. More raises the bound sooner, and takes memory.
pub const ROOM: usize = 1_000_000;
pub const EVICT: usize = 3;
/// One part in this many of the work then still goes to the lowest nodes: fewer raise the bound faster, and delay
/// the proof. That ends at so many parked nodes, of about 500 bytes each.
pub const RAISE_SHARE: i64 = 8;
pub const MOST_PARKED: usize = 400_000;
/// This many batches fit in `ROOM`: fewer feed more threads, more follow the best bound closely.
pub const BATCHES_IN_ROOM: usize = 8;
/// The explorers' work, as a share of the tree's, is the square of the relative gap times the items over
/// `EXPLORE_ITEMS`, within `EXPLORE_SHARES`. More finds better orders, and delays proofs.
pub const EXPLORE_ITEMS: f64 = 10.0;
pub const EXPLORE_SHARES: (f64, f64) = (0.03, 3.0);
/// They also get this share of the tree's first work, up to so much per ordered pair of items.
pub const EXPLORE_EARLY: (f64, f64) = (0.5, 1000.0);

// ---- One node

/// What a node does between its rounds.
#[derive(Clone, Copy)]
pub struct Schedule {
    /// Proximal steps per round: more spend less on separation, fewer notice violated rows sooner.
    pub steps: usize,
    /// The node branches once `window` rounds have closed less than the share `stall` of its gap.
    pub window: usize,
    pub stall: f64,
    /// Cuts are sought in these rounds: earlier and more often makes fewer but dearer nodes.
    pub first_cuts: usize,
    pub cut_every: usize,
    /// But only while the lag is under this share of the gap: more cuts sooner, at a less settled point.
    pub cut_lag: f64,
    /// The node branches by then whatever its progress.
    pub most_rounds: usize,
    /// A row is added if its violation reaches this share of the mean: higher keeps the rows fewer.
    pub least_violation: f64,
    /// Cuts are sought among the variables this far from 0 and 1: lower finds more, slowly.
    pub fractional: f64,
    /// Rounds for which an idle cut stays: more make slower sweeps, and fewer searches for the same cut.
    pub patience: u8,
    /// The share of a cold node's rounds, or of the warm nodes, that round their point. More finds the optimum
    /// sooner, at about the price of a round each time.
    pub rounding: f64,
    /// Proximal steps per trial of a branch: more judge a variable better and start its children better.
    pub trial_steps: usize,
    /// The scale is steered so that the multipliers move this much more than the point: more settles the point
    /// later and the bound sooner. Steering suits mixed magnitudes, but long rows make the scale run away.
    pub balance: Option<f64>,
}

/// For a node that starts from nothing.
pub const COLD: Schedule = Schedule {
    steps: 4,
    window: 6,
    stall: 0.02,
    first_cuts: 7,
    cut_every: 3,
    cut_lag: 0.7,
    most_rounds: 400,
    least_violation: 0.28,
    fractional: 0.22,
    patience: 0,
    rounding: 0.33,
    trial_steps: 7,
    balance: Some(1.1),
};
/// For a node that starts from its parent's multipliers.
pub const WARM: Schedule = Schedule {
    steps: 3,
    window: 1,
    stall: 0.45,
    first_cuts: 1,
    cut_every: 1,
    most_rounds: 60,
    least_violation: 0.13,
    fractional: 0.15,
    rounding: 0.15,
    balance: None,
    ..COLD
};
/// Rounds that a cold node gets before the explorers do: most real instances are proved by then.
pub const FIRST_ROUNDS: usize = 11;
/// Past these rounds a warm node drops idle rows, and rounds its point for certain: sooner costs more per node.
pub const SHORT_LIFE: usize = 6;
pub const LONG_LIFE: usize = 22;
/// A turn with more work than this ends by summing the node's bound, which then costs little beside it.
pub const LONG_TURN: u64 = 1_000_000;
/// From the first size on, the clock is read before each step; from the second, a bound is summed before any.
pub const SLOW_STEP: usize = 20_000;
pub const SLOW_ROUND: usize = 300_000;
/// The work per unit of size of a step, of the rest of a round, and of a branching.
pub const STEP_WORK: usize = 4;
pub const ROUND_WORK: usize = 12;
pub const BRANCH_WORK: usize = 45;
/// Single entries, whole rows of a matrix, and margins in local search, between looks at the clock: fewer
/// stop sooner, more run faster.
pub const CHECK_EVERY: usize = 4096;
pub const CHECK_ROWS: usize = 128;
pub const CHECK_MARGINS: u64 = 1 << 20;

// ---- The iteration

/// Sweeps per proximal step: more solve each step better, fewer take more steps.
pub const SWEEPS: usize = 2;
/// One visit moves a cut's multiplier by this many times what would just repair it. From 2 on that diverges.
pub const CUT_STEP: f64 = 1.4;
/// A node's progress counts as at least this share of that lag: more lets it converge before it branches.
pub const LAG_CREDIT: f64 = 0.02;
/// If the multipliers move less than this share of what the point does, the scale is far too large.
pub const DRIFT: f64 = 0.25;
/// The least and most that a round multiplies the scale by: wider adapts sooner, and overshoots.
pub const RESCALE: (f64, f64) = (0.5, 1.4);
/// The children of a cold node take a scale this much larger: a steadier point, and a slower one.
pub const TREE_SCALE: f64 = 1.3;
/// Once the gap is under `POLISH_GAP` of the lag, the scale shrinks by `POLISH` each round, down to the floor.
/// That lets the bound catch up, at the price of a noisier point.
pub const POLISH: f64 = 0.6;
pub const POLISH_FLOOR: f64 = 0.08;
pub const POLISH_GAP: f64 = 0.15;

// ---- Strong branching

/// Variables that the relaxation rates, to choose those that get a trial: more choose better, slowly.
pub const SHORTLIST: usize = 64;
/// Above this size the lanes would take too much memory, and the first candidate is taken untried.
pub const MOST_PROBED: usize = 200_000;
/// The weight of a variable's part in the duality gap. So small, it decides only where nothing is fractional.
pub const LAG_MERIT: f64 = 1e-3;
/// A trial's gain is noise below this share of the scale, and worth no more past this many times the gap.
pub const LEAST_GAIN: f64 = 1e-3;
pub const MOST_GAIN: f64 = 3.0;
/// A child keeps an idle triangle with less slack than the first, and a variable further than the second
/// from 0 and 1. More rows cost time; with fewer, its trials escape through the missing ones.
pub const NEARLY_TIGHT: f64 = 0.08;
pub const FRACTIONAL: f64 = 0.1;

// ---- The triangle relaxation

/// The first scale, as a share of the mean reversed margin: smaller moves the point faster.
pub const FIRST_SCALE: f64 = 0.4;
/// From this many items on, nodes are so dear that the root does better to go on cutting.
pub const LONG_LIST: usize = 600;
pub const COLD_LONG: Schedule = Schedule {
    steps: 3,
    window: 40,
    stall: 0.005,
    cut_every: 1,
    most_rounds: 10_000,
    fractional: 0.13,
    patience: 4,
    balance: Some(1.8),
    ..COLD
};
/// The share of the roundings that cut the point at a random threshold: better on long lists, worse on noise.
pub const THRESHOLD_SHARE: f64 = 0.4;
/// Triangles per reversed margin in the first packing: more prove more at once, but make more rows.
pub const MOST_PATHS: usize = 8;
/// Triangles beyond this would take more memory than they are worth.
pub const MOST_TRIANGLES: usize = 1_500_000;
/// A triangle is added for a trial if the trial would violate it by this much: lower judges better, slowly.
pub const LEAST_FORESEEN: f64 = 0.035;
/// The violation that a pair is credited with either way, so that one that is free to go one way still scores.
pub const LEAST_STRAIN: f64 = 0.125;
/// The search for odd cycles takes paths of less slack than this, in 1024ths, and cycles shorter than this,
/// and gives up after so many pairs. Wider limits find more cuts, slowly.
pub const MOST_SLACK: i32 = 310;
pub const LONGEST_CYCLE: u16 = 990;
pub const MOST_VISITS: usize = 100;
/// After a search that fails, so many of its first pairs start none: more saves time, and misses cuts.
pub const CLEARED: usize = 3;
/// Added to each path's slack: more prefers short cuts to violated ones.
pub const EDGE_TOLL: i32 = 18;
/// Where a fractional pair's item has more fractional pairs than this, cuts are sought among samples of the items,
/// for this much work per unit of size. Larger samples hold more cuts, and are far slower to search.
pub const SAMPLED_DEGREE: f64 = 25.0;
pub const SAMPLING_WORK: usize = 30;
/// Paths beyond this are not worth their memory and time.
pub const MOST_EDGES: usize = 2_000_000;
/// The work of storing a path, and of adding one to a cut.
pub const EDGE_WORK: usize = 4;
pub const PATH_WORK: usize = 40;

// ---- Iterated local search

/// A trial that loses up to this many times the excess per pair may be kept: more escapes, less refines.
pub const HEAT: f64 = 40.0;
/// A shake makes up to this many moves, half of them of up to `LONGEST_BLOCK` neighbours: more escapes further.
pub const MOST_MOVES: usize = 16;
pub const LONGEST_BLOCK: usize = 6;
/// A vector pass reads so many margins per unit of work, and takes so much more for each item.
pub const PASS_WORK: (usize, usize) = (6, 8);
/// Narrow windows are quick to repair; wide ones let items travel.
pub const WIDTHS: [usize; 5] = [16, 32, 64, 128, 256];

// ---- The choice of a method

/// From this share of its pairs with a margin on, a part gets the triangle relaxation, and below it the cycles.
pub const DENSE_SHARE: f64 = 0.3;
/// How often a graph is reduced or split again. Each time costs a pass, and the first few do nearly all.
pub const MOST_SPLITS: usize = 16;
/// Once reductions have made this many times the arcs, items merge only into larger ones: more reduces further.
pub const FREE_MERGES: usize = 4;
/// What setting up a dense search takes per cell of the margins, at the least. A component with less time left
/// than that is searched in windows of so many items: wider ones bound better, and start later.
pub const SETUP_SECONDS: f64 = 4e-8;
pub const SETUP_BYTES: usize = 24;
pub const WINDOW: usize = 500;
/// The most of its time that such a component spends on its order. The rest goes to the bound.
pub const STREAMING_SHARE: f64 = 0.7;

// ---- The cycle relaxation

/// Separation is dearer than for triangles, and rounding dearer and better. The scale is best left alone.
pub const COLD_CYCLES: Schedule = Schedule {
    steps: 2,
    window: 8,
    stall: 0.06,
    cut_every: 4,
    cut_lag: 0.3,
    least_violation: 0.012,
    fractional: 0.03,
    patience: 3,
    rounding: 0.125,
    trial_steps: 4,
    balance: None,
    ..COLD
};
pub const WARM_CYCLES: Schedule = Schedule {
    steps: 7,
    window: 1,
    stall: 1.2,
    first_cuts: 1,
    cut_every: 2,
    most_rounds: 60,
    least_violation: 0.055,
    patience: 1,
    rounding: 0.3,
    ..COLD_CYCLES
};
/// The scale, as a share of the mean weight: smaller moves the point faster, larger the multipliers.
pub const CYCLE_SCALE: f64 = 0.75;
/// The first packing gives up on a path after so many links: more prove more at once, slowly on a large graph.
pub const MOST_LOOKED: usize = 2000;
/// What the tolls of a path through all items would add up to: more prefers short cycles to violated ones.
pub const TOLL: f64 = 0.1;
/// Cycles go against an arc only where that is shorter than this: more finds more, slowly.
pub const LONGEST_AGAINST: f64 = 0.5;
/// One separation ends after this much work per unit of size: more covers more of a large graph.
pub const SEPARATION_WORK: u64 = 120;
/// A cycle is added for a trial if the trial would violate it by this much: lower judges better, slowly.
pub const FORESEEN_CYCLE: f64 = 0.07;
/// Parity cuts sum rows with less slack and fewer terms than these, of which so many at most are eliminated.
/// Wider limits find more cuts, slowly.
pub const ROW_SLACK: f64 = 0.055;
pub const LONGEST_SUMMED: usize = 13;
pub const MOST_ELIMINATED: usize = 2000;
/// One search adds so many cuts at most, each from so many rows and with less slack in all than this. Wider
/// limits raise the bound, and slow the sweeps.
pub const MOST_PARITY_CUTS: usize = 240;
pub const MOST_SUMMED: u32 = 10;
pub const SUM_SLACK: f64 = 0.6;
/// Added to a slack for each term or row: more prefers short cuts to violated ones.
pub const LENGTH_TOLL: f64 = 0.008;
/// Rounding multiplies each `z` by up to 1 plus this: more varies the orders, less follows the point.
pub const ROUNDING_NOISE: f64 = 0.7;
/// After this much work per arc, rounding moves no more items to keep an arc: more rounds a large graph better.
pub const KEEPING_WORK: u64 = 900;
/// A descent ends after so many sweeps that gain nothing, or so many in all: more drift to better orders.
pub const IDLE_SWEEPS: usize = 2;
pub const DESCENT_SWEEPS: usize = 30;
/// An exchange may lose this share of the mean weight, times a random number near 1: more escapes, less refines.
pub const EXCHANGE_HEAT: f64 = 0.11;
/// Exchanges get up to the work of so many sweeps after each one: more suit long chains, fewer dense graphs.
pub const EXCHANGE_SWEEPS: u64 = 8;
/// The work of following a link, of tracing an arc of a cycle, and of a sweep for each item and arc.
pub const LINK_WORK: u64 = 3;
pub const PATH_STEP_WORK: u64 = 20;
pub const MOVE_WORK: u64 = 25;

// ---- Bucket orders

/// The first scale, as a share of the mean cost: smaller moves the point faster, larger the multipliers.
pub const BUCKET_SCALE: f64 = 0.3;
/// The root of a search for a shape branches sooner than others, and keeps its scale.
pub const COLD_ANCHORED: Schedule = Schedule { window: 3, stall: 0.1, balance: None, ..COLD };
/// How much a variable that places an item in a bucket is preferred to a pair when branching.
pub const ANCHOR_MERIT: f64 = 10.0;
/// Up to this many items, peeling has so few states that it always runs to its end.
pub const ALWAYS_PEEL: usize = 16;
/// Above that, a shape is peeled for this many steps per triple of items before the relaxation takes over.
/// More settles more shapes early, and delays the others.
pub const PEEL_FIRST: u64 = 30;
/// The most items times buckets for the relaxation, which holds one equation for each. Beyond, peeling goes on.
pub const MOST_ANCHORED: usize = 100_000;

// ---- Strengths

/// The fit takes about this many passes over a full table of pairs, so that sparse data, which mix slowly, get
/// more sweeps than dense data. More make the strengths more exact and an easy solve slower.
pub const FULL_PASSES: usize = 3;
pub const MOST_SWEEPS: usize = 16;
/// The most items of a table that is fitted, and of an unproved order that is sorted again: more would take the
/// memory of a second table, and overrun the time limit.
pub const MOST_FITTED: usize = 4000;
pub const MOST_SETTLED: usize = 2000;

// Local search under rules

/// A broken rule's first penalty per unit, as a share of the mean margin, and the factor by which it rises. Lower
/// values find cheaper repairs, in more descents. It gives up after `MOST_RAISES`.
pub const FIRST_PENALTY: f64 = 0.25;
pub const PENALTY_RISE: f64 = 1.4;
pub const MOST_RAISES: usize = 30;
/// How far a shake moves an item: farther leaves a local optimum more often, and takes longer to mend.
pub const RULED_REACH: usize = 12;
/// The work of passing one item, for the cost or for one rule.
pub const RULED_WORK: u64 = 2;
/// The crowding cuts added in a round, and the least violation of each, over its norm. More raise the bound sooner,
/// and slow every sweep.
pub const CROWDING_CUTS: usize = 16;
pub const CROWDING_VIOLATION: f64 = 0.03;
/// The most times that a constraint's step is cut back, if it overshoots by more than half a unit. Two opposite rows
/// that both overshoot raise each other's multipliers without end.
pub const CUTBACKS: usize = 12;
