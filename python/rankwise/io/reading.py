"""`read`: from a file to `Rankings` or `Pairwise`."""

from rankwise._types import Unranked
from rankwise.data.inputs import Data
from rankwise.io.output import FilePath
from rankwise.io.preflib import parse_lolib, parse_preflib


def read(path: FilePath, *, unranked: Unranked | None = None) -> Data:
    """The ballots of a PrefLib file, or the counts of a LOLIB matrix."""
    with open(path, encoding="utf-8-sig") as file:
        text = file.read()
    if text.startswith("#") or "," in text:
        return parse_preflib(text, unranked, [])
    return parse_lolib(text)
