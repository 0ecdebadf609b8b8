"""TREC runs: lines of ``topic Q0 document rank score tag``. Each run is one voter on each of its topics."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from rankwise._core import formats
from rankwise._types import Unranked
from rankwise.data.inputs import Data
from rankwise.data.labels import as_list, check_items
from rankwise.data.rankings import UNRANKED_MEANINGS, build_rankings
from rankwise.data.storage import Lists
from rankwise.io.account import Tally, listing
from rankwise.io.plan import by_group
from rankwise.io.tables.containers import split
from rankwise.io.tables.header import Header
from rankwise.io.tables.numbers import numbers

FIELDS = ("topic", "Q0", "document", "rank", "score", "tag")
TOPIC, DOCUMENT, SCORE, TAG = 0, 2, 4, 5


class Runs:
    """Collects the rankings of several files, topic by topic."""

    def __init__(self) -> None:
        self._documents: dict[str, dict[str, int]] = defaultdict(dict)
        self._ballots: dict[str, list[tuple[Any, Any]]] = defaultdict(list)

    def add(self, text: str, tally: Tally) -> None:
        table, _ = split(text, None, ".")
        if table.sizes is None or not len(table):
            raise ValueError("it is empty")
        if (odd := table.sizes != len(FIELDS)).any():
            raise ValueError(f"{table.line(odd.argmax())} is no line of a run; write {' '.join(FIELDS)}")
        for topic, rows in by_group(Header(FIELDS).over(table), TOPIC):
            known = self._documents[topic]
            for _, run in by_group(rows, TAG):
                if np.isnan(scores := numbers(run, [SCORE], "a score")[:, 0]).any():
                    raise run.fault(np.isnan(scores), [SCORE], "give a score")
                documents = np.array([known.setdefault(name, len(known)) for name in run.texts(DOCUMENT)])
                order, levels = np.argsort(-scores, kind="stable"), np.unique(-scores, return_inverse=True)[1]
                tally.met(
                    len(levels) - levels.max() - 1, "document", "tied with the one before, by its score"
                )
                self._ballots[topic].append((documents[order], levels[order]))

    def topics(self, unranked: Unranked | None, tally: Tally) -> dict[Any, Data]:
        groups: dict[Any, Data] = {}
        for topic, ballots in self._ballots.items():
            names = list(self._documents[topic])
            order = sorted(range(len(names)), key=names.__getitem__)
            offsets = np.cumsum([0, *(len(documents) for documents, _ in ballots)])
            documents, levels = (np.concatenate(part) for part in zip(*ballots, strict=True))
            lists = Lists(offsets, np.argsort(order)[documents].astype(np.uint32), levels.astype(np.uint32))
            if not (first := formats.first_mentions(lists, len(names))).all():
                tally.met((~first).sum(), "repeated document", "left out: each keeps its best score")
                lists = lists.keep(first)
            if unranked is None and len(lists.items) < len(ballots) * len(names):
                raise ValueError(
                    f"the runs rank different documents for topic {topic}; pass {UNRANKED_MEANINGS}"
                )
            groups[topic] = build_rankings(lists, len(lists.items), tuple(sorted(names)), None, unranked)
            tally.voters += len(ballots)
        tally.notes.append("each run is ordered by its scores, highest first; its rank column is not used")
        return groups


def _word(value: object, noun: str) -> str:
    if (text := str(value)).split() != [text]:
        raise ValueError(f"the {noun} {listing([text])} is blank or holds a space, which a run cannot")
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
