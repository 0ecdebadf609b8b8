"""`select`: the shape whose distortion plus Rademacher penalty is least (thesis, 6.14 and 6.15)."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from rankwise._display import count
from rankwise._job import Run, steps
from rankwise._options import seed_of
from rankwise._results import result
from rankwise._types import OrderLike, RandomState
from rankwise.buckets.complexity import Rademacher, averages, check_sample
from rankwise.buckets.cuts import best_cuts, starting_order
from rankwise.buckets.objective import distortion_objective
from rankwise.buckets.order import BucketOrder, Tiered
from rankwise.buckets.search import run_search
from rankwise.buckets.shape import Shape, check_cap, check_shapes, dimension, dimension_column, shape_text
from rankwise.data.rankings import Rankings


class Candidate(NamedTuple):
    """One shape in a selection, with its bucket order."""

    order: BucketOrder
    distortion: float
    rademacher: Rademacher
    optimal: bool
    """False if the time limit ended the search for the order, or for the consensus that it cuts."""

    @property
    def shape(self) -> Shape:
        return self.order.shape

    @property
    def dimension(self) -> int:
        return self.order.dimension

    @property
    def penalty(self) -> float:
        """Twice the Rademacher average (6.14)."""
        return 2 * self.rademacher.value

    @property
    def criterion(self) -> float:
        return self.distortion + self.penalty


@result
class Selection(Tiered):
    """The candidates of a penalised choice, the chosen one first."""

    candidates: tuple[Candidate, ...]
    """By rising criterion, and at equal criterion by rising dimension."""

    @property
    def shape(self) -> Shape:
        return self.candidates[0].shape

    @property
    def distortion(self) -> float:
        return self.candidates[0].distortion

    @property
    def penalty(self) -> float:
        return self.candidates[0].penalty

    @property
    def criterion(self) -> float:
        return self.candidates[0].criterion

    @property
    def optimal(self) -> bool:
        """Whether every search ran to its end."""
        return all(candidate.optimal for candidate in self.candidates)

    @property
    def exact(self) -> bool:
        """Whether every penalty rests on exact maxima, rather than on upper bounds."""
        return all(candidate.rademacher.exact for candidate in self.candidates)

    @property
    def tied(self) -> bool:
        """Whether the runner-up has the same criterion."""
        return any(other.criterion == self.criterion for other in self.candidates[1:2])

    def to_dict(self) -> dict[str, list[Any]]:
        rows = self.candidates
        return {
            "buckets": [len(row.shape) for row in rows],
            "shape": [shape_text(row.shape) for row in rows],
            "dimension": dimension_column([row.shape for row in rows]),
            "distortion": [row.distortion for row in rows],
            "penalty": [row.penalty for row in rows],
            "std_error": [2 * row.rademacher.std_error for row in rows],
            "criterion": [row.criterion for row in rows],
            "exact": [row.rademacher.exact for row in rows],
        }

    def summary(self) -> list[str]:
        buckets = " > ".join("{" + ", ".join(map(str, bucket)) + "}" for bucket in self.order)
        notes = {
            f"chosen among {count(len(self.candidates), 'candidate')}: {buckets}": True,
            "one bucket has no distortion and no penalty, so it wins unless it is left out": len(self.shape)
            == 1,
            "a tie was broken, for the smaller dimension": self.tied,
            "penalties that are not exact are upper bounds": not self.exact,
            "some searches are not proved optimal (time limit reached)": not self.optimal,
        }
        return [note for note, applies in notes.items() if applies]


def select(
    votes: Rankings,
    *,
    shapes: Iterable[Iterable[int]] | None = None,
    max_dimension: float | None = None,
    consensus: OrderLike | None = None,
    n_draws: int = 200,
    random_state: RandomState = 0,
    time_limit: float | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Selection:
    """Choose the bucket order with the least distortion plus twice its shape's Rademacher average.

    Parameters
    ----------
    votes : Rankings
        As in `rademacher`.
    shapes : list of shapes, optional
        The candidates; each stands for its `best` bucket order. `all_shapes` lists those under a cap.
    max_dimension : int, optional
        With ``shapes``, those above it are dropped. Without, the candidates are the cuts of the consensus
        that distort least under this cap, one for each number of buckets.
    consensus : list, optional
        The order to cut when there are no ``shapes``; by default the Kemeny consensus.
    n_draws, random_state
        As in `rademacher`. All candidates share the same signs.
    time_limit : float, optional
        Seconds for the searches for orders, in all. The penalties are always computed in full.
    n_jobs, progress
        As in `best`.

    Examples
    --------
    >>> import rankwise as rw
    >>> votes = rw.Rankings.from_orders([list("abcd"), list("badc")], weights=[60, 40])
    >>> rw.buckets.select(votes, max_dimension=5).order.buckets
    (('a', 'b'), ('c', 'd'))
    """
    if shapes is None and max_dimension is None:
        raise ValueError(
            "select needs shapes or max_dimension: a single bucket has no distortion and no penalty, so an "
            "unrestricted choice would always return it and reduce nothing; "
            "rankwise.buckets.tiers needs neither"
        )
    if shapes is not None and consensus is not None:
        raise ValueError("give shapes or consensus, not both; each shape stands for its best bucket order")
    with Run(n_jobs=n_jobs, time_limit=time_limit, progress=progress) as run:
        votes, cap, seed = (
            check_sample(votes, "select", n_draws),
            check_cap(max_dimension),
            seed_of(random_state),
        )
        pairs = votes.pairwise(n_jobs=n_jobs)
        objective, found = distortion_objective(pairs), []
        if shapes is None:
            start = starting_order(pairs, consensus, run, progress)
            for shape, value in best_cuts(objective, start, cap, run):
                found.append((BucketOrder.cut(start.labels, shape), value, start.proved is not False))
        else:
            listed = check_shapes(shapes, votes.n_items)
            allowed = [shape for shape in listed if cap is None or dimension(shape) <= cap]
            if not allowed:
                raise ValueError("every shape has a dimension above max_dimension; raise it or leave it out")
            for index, shape in enumerate(allowed):
                run.show(steps("shapes")(index, len(allowed)))
                best = run_search(run, pairs.items, objective, objective, shape)
                found.append((best.order, best.distortion, best.optimal))
        penalties = averages(votes, [order.shape for order, _, _ in found], n_draws, seed, run)
    candidates = [
        Candidate(order, value, average, proved)
        for (order, value, proved), average in zip(found, penalties, strict=True)
    ]
    candidates.sort(key=lambda row: (row.criterion, row.dimension))
    return Selection(votes.items, candidates[0].order, tuple(candidates))
