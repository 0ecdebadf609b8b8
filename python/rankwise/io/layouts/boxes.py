"""A cast vote record with a column for each candidate and rank, which holds 1 where that box is marked."""

import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from rankwise._core import formats
from rankwise._errors import Cure, InputError
from rankwise._types import Array
from rankwise.data.rankings import Rankings
from rankwise.io import words
from rankwise.io.account import Tally, listing
from rankwise.io.layouts.choices import Choices, from_grid
from rankwise.io.layouts.offer import Offer
from rankwise.io.table.cells import GAP, Cells
from rankwise.io.table.table import Table

EMPTY, MARKED, OTHER = range(3)


class Box(NamedTuple):
    place: int
    item: str
    column: int


def _ticks(table: Table, columns: list[int]) -> Array:
    cells, codes = table.cells, table.of(columns)
    ticks = np.where(cells.kinds == GAP, EMPTY, OTHER).astype(np.uint8)
    ticks[cells.find(["0", *words.NO_TICKS])], ticks[cells.find(["1", *words.TICKS])] = EMPTY, MARKED
    return np.asarray(ticks[codes])


def _is_grid(offer: Offer, boxes: list[Box]) -> bool:
    """Whether these are one contest's boxes: every candidate at every rank, with seldom two marks a rank."""
    places, items = {box.place for box in boxes}, {box.item for box in boxes}
    if len(places) < 2 or len(items) < 2 or len({box[:2] for box in boxes}) != len(places) * len(items):
        return False
    ticks = _ticks(offer.sample, [box.column for box in boxes])
    marks = np.array(
        [(ticks[:, [box.place == place for box in boxes]] == MARKED).sum(axis=1) for place in places]
    )
    rare = (marks > 1).sum() <= (marks > 0).sum() / 2 or offer.options.layout == "boxes"
    return bool(rare and (ticks == OTHER).mean() < 0.05)


def contests(offer: Offer) -> dict[str, list[Box]]:
    """The boxes of each ranked contest."""
    numbered = [column for column in offer.columns if re.search(r"\d", offer.names[column])]
    for pattern in words.BOXES if len(numbered) >= 4 else ():
        found = defaultdict(list)
        for column in numbered:
            if match := re.fullmatch(pattern, offer.names[column]):
                found[match["contest"] or ""].append(Box(int(match["place"]), match["item"].strip(), column))
        if grids := {contest: boxes for contest, boxes in found.items() if _is_grid(offer, boxes)}:
            return grids
    return {}


class Boxes(Choices):
    name = "boxes"
    allows_short_rows = False
    trusted = True

    def __init__(self, offer: Offer) -> None:
        super().__init__(offer)
        if not (found := offer.once(contests)):
            raise InputError(
                'no columns of 0 and 1 are named for a candidate and a rank, as "Ann Lee (2)" is'
            )
        if len(found) > 1:
            cures = (
                Cure(f"for {listing([contest])}", columns=offer.selection([box.column for box in boxes]))
                for contest, boxes in found.items()
            )
            raise InputError("it holds several ranked contests", *cures)
        self.boxes = sorted(next(iter(found.values())))
        self.used = [box.column for box in self.boxes]
        offer.refuse_unclaimed_weight(self.used)
        self.find_voter(offer)

    def read(self, table: Table, tally: Tally) -> Rankings | None:
        if ((ticks := _ticks(table, self.used)) == OTHER).any():
            raise table.fault(
                ticks == OTHER, self.used, "a box holds 1 if it is marked, and else 0 or nothing"
            )
        names = ["", words.OVERVOTES[0], *sorted({box.item for box in self.boxes})]
        places = sorted({box.place for box in self.boxes})
        choices = np.zeros((len(places), len(table)), dtype=np.uint32)
        for box, marked in zip(self.boxes, ticks.T == MARKED, strict=True):
            choice, code = choices[places.index(box.place)], names.index(box.item)
            choice[marked] = np.where((choice[marked] == 0) | (choice[marked] == code), code, 1)
        return self.rankings(from_grid(choices.T, Cells(formats.Texts(names))), table, tally)
