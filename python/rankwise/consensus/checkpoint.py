"""The file in which a search saves itself."""

import hashlib
import json
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from rankwise._files import FilePath, write_text
from rankwise.consensus.certificate import checksum, data_hash
from rankwise.consensus.limits import Limit
from rankwise.data.pairwise import Pairwise

FORMAT, VERSION = "rankwise-checkpoint", 1

Open = tuple[list[list[int]], int]
"""A node that is still to be searched: pairs of items whose first goes first, and a bound on its excess."""


@dataclass
class Part:
    """Items that are searched together. Costs are counted above the sum of the pairs' minorities."""

    order: list[int]
    """The best order found."""
    excess: int
    open: list[Open]

    @property
    def bound(self) -> int:
        return min([self.excess, *(bound for _, bound in self.open)])


@contextmanager
def sigterm_deferred() -> Iterator[None]:
    """Where SIGTERM would end the process at once, it first stops the search, which saves itself."""
    received = []

    def stop(number: int, _: object) -> None:
        received.append(number)
        if len(received) == 1:
            raise KeyboardInterrupt

    in_main = threading.current_thread() is threading.main_thread()
    if ours := in_main and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
        signal.signal(signal.SIGTERM, stop)
    try:
        yield
    finally:
        if ours:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
        if received:
            signal.raise_signal(signal.SIGTERM)


class Checkpoint:
    """One file, for one problem. What it holds already is read, and refused if it is another's, at once."""

    def __init__(self, path: FilePath, pairs: Pairwise, limits: Sequence[Limit]) -> None:
        self.path = os.fspath(path)
        rules = sorted([limit.keys.tolist(), limit.top or 0, limit.least, limit.most] for limit in limits)
        problem = [list(map(str, pairs.items)), data_hash(pairs), rules]
        self._problem = hashlib.sha256(json.dumps(problem, separators=(",", ":")).encode()).hexdigest()
        self.parts = self._read(pairs.n_items) if os.path.exists(self.path) else None
        if not os.access(os.path.dirname(os.path.abspath(self.path)), os.W_OK):
            raise ValueError(f"cannot write the checkpoint {self.path}: its folder is missing or read-only")

    def _read(self, n: int) -> list[Part]:
        def refuse(cause: str, cure: str = "name another file, or delete it to start again") -> ValueError:
            return ValueError(f"the checkpoint {self.path} {cause}; it was left as it is: {cure}")

        with open(self.path, "rb") as stream:
            content = stream.read()
        try:
            document = json.loads(content)
            ours, version = document["format"] == FORMAT, document["version"]
        except (ValueError, LookupError, TypeError, RecursionError):
            raise refuse("is damaged, or is no checkpoint") from None
        if ours and version != VERSION:
            raise refuse(f"has version {version!r}, not {VERSION}", "upgrade rankwise")
        if not ours or document.get("checksum") != checksum(document):
            raise refuse("is damaged, or is no checkpoint")
        if document["problem_sha256"] != self._problem:
            raise refuse("was made for other data or other constraints")
        parts = [
            Part(part["order"], part["excess"], list(map(tuple, part["open"]))) for part in document["parts"]
        ]
        if not np.array_equal(np.sort(np.concatenate([part.order for part in parts])), np.arange(n)):
            raise refuse("does not list every item once")
        return parts

    def save(self, parts: Sequence[Part]) -> None:
        document = {
            "format": FORMAT,
            "version": VERSION,
            "problem_sha256": self._problem,
            "parts": list(map(vars, parts)),
        }
        write_text(self.path, json.dumps(document | {"checksum": checksum(document)}, separators=(",", ":")))
