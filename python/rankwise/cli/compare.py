"""``rankwise compare``."""

from typing import Annotated

import rankwise as rw
from rankwise._results import so_far
from rankwise.cli.declare import Flag
from rankwise.cli.orders import proof_fields
from rankwise.cli.output import Answer, Output
from rankwise.cli.reading import Files, Reading, check_targets
from rankwise.cli.search import RandomState, Search, answer_groups, status_of
from rankwise.data.inputs import Data


def _answer(data: Data, search: Search, methods: list[str] | None, seed: int) -> Answer:
    found, raised = so_far(lambda: rw.compare(data, methods, random_state=seed, **search.keywords()))
    table, best = found.to_dict(), found.consensus
    whole = {**table, "order": [row.order for row in found.rows]}
    fields = {
        "consensus": proof_fields(best),
        "rules": [dict(zip(whole, row, strict=True)) for row in zip(*whole.values(), strict=True)],
        "skipped": dict(found.skipped),
    }
    rows = {**table, "order": [" > ".join(map(str, order)) for order in whole["order"]]}
    shown = best.to_dict() if raised and not found.rows else table
    return Answer(shown, found.summary(), fields, status_of(best.optimal, bool(raised)), rows)


def compare(
    *,
    files: Files = (),
    methods: Annotated[
        tuple[str, ...],
        Flag("The rules, as A,B,C; all by default.", "--methods", "--method", metavar="LIST"),
    ] = (),
    output: Output,
    search: Search,
    random_state: RandomState = 0,
    reading: Reading,
) -> int:
    """Set each voting rule beside the consensus.

    \b
    excess    the rule's cost above that of the consensus
    k_min     every optimum is within this many swaps, as known without solving
    radius    a tighter such bound
    distance  the true number of swaps to the consensus

    \b
    Examples:
      rankwise compare --example
      rankwise compare election.soc --methods borda,copeland,schulze --csv
    """
    check_targets([output.path], files)
    names = [name.strip() for text in methods for name in text.split(",")] if methods else None
    return answer_groups(
        reading.load(files), lambda data, share: _answer(data, share, names, random_state), search, output
    )
