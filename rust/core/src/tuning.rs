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
/// it the shallowest lose their warm start. More raises the bound sooner, and takes memory.
pub const ROOM: usize = 1_000_000;
pub const EVICT: usize = 3;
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
    /// The node branches by then whatever its progress.
    pub most_rounds: usize,
    /// A row is added if its violation reaches this share of the mean: higher keeps the rows fewer.
    pub least_violation: f64,
    /// Cuts are sought among the variables this far from 0 and 1: lower finds more, slowly.
    pub fractional: f64,
    /// Whether the scale follows `BALANCE`. That suits mixed magnitudes, but long equations make it run away.
    pub balanced: bool,
}

/// For a node that starts from nothing.
pub const COLD: Schedule = Schedule {
    steps: 4,
    window: 6,
    stall: 0.02,
    first_cuts: 7,
    cut_every: 3,
    most_rounds: 400,
    least_violation: 0.28,
    fractional: 0.22,
    balanced: true,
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
    balanced: false,
};
/// A cold node rounds its point this often, and a warm one with this chance before it branches. More finds
/// the optimum sooner, at about the price of a round each time.
pub const ROUND_EVERY: usize = 3;
pub const ROUND_CHANCE: f64 = 0.15;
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
/// Cuts are sought only while the bound trails the estimate by less than this share of the gap.
pub const CUT_LAG: f64 = 0.7;
/// A node's progress counts as at least this share of that lag: more lets it converge before it branches.
pub const LAG_CREDIT: f64 = 0.02;
/// A cold node steers its scale so that the multipliers move this much more than the point does.
pub const BALANCE: f64 = 1.1;
/// Below this ratio the point drifts with the multipliers at rest: the scale is far too large.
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
/// Proximal steps per trial: more judge a variable better and start its children better.
pub const PROBE_STEPS: usize = 7;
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

// ---- Bucket orders

/// The first scale, as a share of the mean cost: smaller moves the point faster, larger the multipliers.
pub const BUCKET_SCALE: f64 = 0.3;
/// The root of a search for a shape branches sooner than others, and keeps its scale.
pub const COLD_ANCHORED: Schedule = Schedule { window: 3, stall: 0.1, balanced: false, ..COLD };
/// How much a variable that places an item in a bucket is preferred to a pair when branching.
pub const ANCHOR_MERIT: f64 = 10.0;
/// Up to this many items, peeling has so few states that it always runs to its end.
pub const ALWAYS_PEEL: usize = 16;
/// Above that, a shape is peeled for this many steps per triple of items before the relaxation takes over.
/// More settles more shapes early, and delays the others.
pub const PEEL_FIRST: u64 = 30;
/// The most items times buckets for the relaxation, which holds one equation for each. Beyond, peeling goes on.
pub const MOST_ANCHORED: usize = 100_000;
