"""LOLIB matrices: the number of items, then the wins row by row."""

import re
from typing import Any

from rankwise._core import formats
from rankwise._job import Job
from rankwise.data.counts import MAX_PAIRWISE_ITEMS
from rankwise.data.inputs import Data
from rankwise.data.pairwise import Pairwise
from rankwise.io.account import Tally
from rankwise.io.formats.base import Format
from rankwise.io.options import Options
from rankwise.io.sources import Source


def _votes(source: Source, options: Options, tally: Tally) -> dict[Any, Data]:
    n, cells = formats.parse_lolib(source.text(), MAX_PAIRWISE_ITEMS, Job(1))
    return {None: Pairwise(cells.reshape(n, n))}


FORMATS = [
    Format("lolib", opening=lambda text: re.match(r"\s*\d+ *\n\s*-?\d+(\s+-?\d+|\s*$)", text), votes=_votes)
]
