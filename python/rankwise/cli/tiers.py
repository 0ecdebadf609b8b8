"""``rankwise tiers``."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from click import UsageError

import rankwise as rw
from rankwise._results import so_far
from rankwise.cli.declare import Flag
from rankwise.cli.flags import flag
from rankwise.cli.lists import numbers
from rankwise.cli.orders import proof_fields
from rankwise.cli.output import Answer, Output
from rankwise.cli.reading import Files, Reading, check_targets
from rankwise.cli.search import Search, answer_groups, status_of
from rankwise.data.inputs import Data

if TYPE_CHECKING:
    from rankwise.buckets import BucketOrder

MAX_JSON_DIMENSION = 10**308
"""Most readers of JSON hold no larger number."""


def _option(text: str, metavar: str, *names: str) -> Flag:
    return Flag(text, *names, metavar=metavar, section="Tiers")


@dataclass(frozen=True)
class Wanted:
    """Which tiers to find."""

    buckets: Annotated[
        int | None, _option("The least distortion with this many tiers.", "N", "--buckets", "--n-buckets")
    ] = None
    shape: Annotated[str | None, _option("The least distortion with these sizes, as 2,3,5.", "LIST")] = None
    max_dimension: Annotated[
        float | None, _option("Merge neighbours in the consensus, up to this dimension.", "N")
    ] = None
    tolerance: Annotated[
        float | None, _option("Merge neighbours in the consensus, until the distortion is this low.", "X")
    ] = None
    tie_cost: Annotated[
        float | None, _option("The consensus with ties, a tie against a preference costing this.", "X")
    ] = None

    def __post_init__(self) -> None:
        given = [name for name, value in vars(self).items() if value is not None]
        if len(given) > 1 and given != ["max_dimension", "tolerance"]:
            raise UsageError(f"{flag(given[0])} and {flag(given[-1])} ask for different tiers; give one")


def _order_fields(order: "BucketOrder", distortion: float) -> dict[str, Any]:
    dimension = order.dimension if order.dimension <= MAX_JSON_DIMENSION else None
    return {"buckets": order.buckets, "shape": order.shape, "dimension": dimension, "distortion": distortion}


def _merged(data: Data, search: Search, wanted: Wanted) -> Answer:
    def merge(order: Any) -> "rw.buckets.Agglomeration":
        return rw.buckets.agglomerate(
            data, max_dimension=wanted.max_dimension, tolerance=wanted.tolerance or 0, consensus=order
        )

    # Merging is quick, so a first pass refuses bad options and sizes before the long search.
    merge(data.items)
    best, raised = so_far(lambda: rw.kemeny(data, **search.keywords()))
    found = merge(best.order)
    fields = {
        **_order_fields(found.order, found.distortion),
        "optimal": False,
        "stopped": found.stopped,
        "consensus": proof_fields(best),
    }
    notes = [*found.summary(), f"merged greedily from the consensus: {best.verdict}"]
    return Answer(found.to_dict(), notes, fields, status_of(best.optimal, bool(raised)))


def _answer(data: Data, search: Search, wanted: Wanted) -> Answer:
    if wanted.max_dimension is not None or wanted.tolerance is not None:
        return _merged(data, search, wanted)
    shape = None if wanted.shape is None else numbers(wanted.shape, int, "--shape")
    found, raised = so_far(
        lambda: (
            rw.buckets.tiers(data, tie_cost=wanted.tie_cost, **search.keywords())
            if shape is None and wanted.buckets is None
            else rw.buckets.best(data, shape=shape, n_buckets=wanted.buckets, **search.keywords())
        )
    )
    names = ("cost", "lower_bound", "optimal", "status", "gap", "tolerance", "unique")
    fields = {
        **_order_fields(found.order, found.distortion),
        **{name: getattr(found, name) for name in names},
    }
    return Answer(found.to_dict(), found.summary(), fields, status_of(found.optimal, bool(raised)))


def tiers(*, files: Files = (), wanted: Wanted, output: Output, search: Search, reading: Reading) -> int:
    """Group the items into ordered tiers.

    By default these are the tiers that fit the pairwise shares best. The distortion is the mean number of
    pairs that a voter orders against the tiers; the dimension is the number of orders that respect them,
    less one.

    \b
    Examples:
      rankwise tiers survey.csv --layout ranks
      rankwise tiers election.soc --shape 2,3,5 --json
      rankwise tiers --example --max-dimension 1e6
    """
    check_targets([output.path], files)
    return answer_groups(
        reading.load(files), lambda data, share: _answer(data, share, wanted), search, output
    )
