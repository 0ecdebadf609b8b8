"""``rankwise explain``."""

import math
from typing import Annotated

import rankwise as rw
from rankwise._results import so_far
from rankwise.cli.constraints import Constraints
from rankwise.cli.declare import Flag
from rankwise.cli.lists import label_of
from rankwise.cli.output import Answer, Output
from rankwise.cli.reading import Files, Reading, check_targets
from rankwise.cli.search import RandomState, Search, answer_groups, status_of
from rankwise.data.inputs import Data


def explain(
    *,
    files: Files = (),
    name: Annotated[str, Flag("The item to explain.", "--for", metavar="ITEM")],
    place: Annotated[
        int | None, Flag("The place to reach; by default, each.", "--reach", metavar="N")
    ] = None,
    output: Output,
    search: Search,
    random_state: RandomState = 0,
    constraints: Constraints,
    reading: Reading,
) -> int:
    """Say what it would cost to give an item a better place.

    With --reach, the table lists the pairs that would be reversed, and the votes on each.
    Costs are those of `consensus --method kemeny`.

    \b
    Examples:
      rankwise explain election.soc --for Ada
      rankwise explain election.soc --for Ada --reach 3
    """

    def solve(data: Data, share: Search) -> Answer:
        item, rules = label_of(data.items)(name), constraints.on(data.items, files)
        found, raised = so_far(
            lambda: rw.explain(
                data, item, place=place, constraints=rules, random_state=random_state, **share.keywords()
            )
        )
        shown = ("item", "place", "consensus_place", "extra_cost", "order", "cost", "optimal", "status")
        fields = {name: getattr(found, name) for name in shown} | {
            "pairs": [pair._asdict() for pair in found.pairs],
            "extra_costs": found.extra_costs
            and [cost if math.isfinite(cost) else None for cost in found.extra_costs],
        }
        return Answer(found.to_dict(), found.summary(), fields, status_of(found.optimal, bool(raised)))

    check_targets([output.path], [*files, *constraints.files])
    return answer_groups(reading.load(files), solve, search, output)
