"""TREC runs: lines of ``topic Q0 document rank score tag``. Each run is one voter on each of its topics."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from rankwise._core import formats
from rankwise._errors import InputError, within
from rankwise._job import Job, threads
from rankwise.data.inputs import Data
from rankwise.data.labels import as_list, check_items
from rankwise.data.rankings import build_rankings, unranked_cures
from rankwise.data.storage import Lists
from rankwise.io import sources
from rankwise.io.account import Tally, listing
from rankwise.io.formats.base import Format
from rankwise.io.options import Options
from rankwise.io.voters import weights_of


def _topics(files: list[tuple[str, str]], options: Options, tally: Tally) -> dict[Any, Data]:
    """From each file's name and text. A run is named by its tag, or by its file where tags do not differ."""
    placed = [(f"in {name}, " * (len(files) > 1), text) for name, text in files]
    topics = formats.parse_runs(placed, Job(threads()))
    all_runs = {run for _, _, runs, _, _ in topics for run in runs}
    tags, per_file = Counter(tag for _, tag in all_runs), Counter(file for file, _ in all_runs)
    names = {
        (file, tag): tag
        if tag and tags[tag] == 1
        else os.path.basename(files[file][0]) + f" {tag}" * (per_file[file] > 1)
        for file, tag in all_runs
    }
    groups: dict[Any, Data] = {}
    for topic, documents, runs, arrays, repeats in topics:
        lists, voters = Lists(*arrays), tuple(map(names.__getitem__, runs))
        if options.unranked is None and len(lists.items) < len(runs) * len(documents):
            raise InputError(f"the runs rank different documents for topic {topic}", *unranked_cures())
        ties = len(lists.items) - len(runs) - lists.levels[lists.offsets[1:] - 1].sum(dtype=np.int64)
        tally.met(ties, "document", "tied with the one before, by its score")
        tally.met(repeats, "repeated document", "left out: each keeps its best score")
        weights = None if options.weights is None else weights_of(options.weights, voters, None, tally)
        groups[topic] = votes = build_rankings(
            lists, len(lists.items), documents, weights, options.unranked, voters
        )
        tally.voters += votes.n_voters
    tally.notes.append("each run is ordered by its scores, highest first; its rank column is not used")
    return groups


def _votes(source: sources.Source, options: Options, tally: Tally) -> dict[Any, Data]:
    return _topics([(source.name, source.text())], options, tally)


def _votes_together(paths: list[Any], options: Options, tally: Tally) -> dict[Any, Data]:
    files = []
    for path in paths:
        try:
            with sources.opened(path, options.encoding, tally) as source:
                files.append((source.name, source.text()))
        except ValueError as error:
            raise within(f"in {sources.name_of(path)}, ", error) from None
    return _topics(files, options, tally)


def _word(value: object, noun: str) -> str:
    if (text := str(value)).split() != [text]:
        raise InputError(f"the {noun} {listing([text])} is blank or holds a space, which a run cannot")
    return text


def run_text(orders: Mapping[Any, Iterable[Any]], tag: str) -> str:
    """One run. Scores fall as ranks rise, so that evaluation tools, which sort by score, keep the order."""
    lines, tag = [], _word(tag, "tag")
    for topic, result in orders.items():
        order, name = (
            check_items(as_list(getattr(result, "order", result), "each order")),
            _word(topic, "topic"),
        )
        lines += [
            f"{name} Q0 {_word(document, 'document')} {rank} {len(order) + 1 - rank} {tag}\n"
            for rank, document in enumerate(order, 1)
        ]
    return "".join(lines)


def _opens(text: str) -> object:
    """A line with Q0, or else two with a rank, a score and one tag."""
    name, number = r"[^\s,;]+[ \t]+", r"[-+]?(?:[\d.]+(?:[eE][-+]?\d+)?|inf)"
    ranked = rf"\d+[ \t]+{number}[ \t]+"
    line = rf"(?:{name}){{2,3}}[01][ \t]+{number}[ \t]+([^\W\d]\S*).*\n(?:{name}){{2,3}}{ranked}\1\s"
    return re.match(rf"(?:\s*#.*\n)*\s*(?:\S+[ \t]+[Qq]0[ \t]+\S+[ \t]+\S+[ \t]+{number}\s|{line})", text)


FORMATS = [
    Format(
        "trec",
        ("run", "trec"),
        opening=_opens,
        takes=("weights",),
        votes=_votes,
        votes_together=_votes_together,
    )
]
