"""Generated inputs of any size, in every form that a public function takes."""

from functools import cached_property
from pathlib import Path

import numpy as np

import rankwise as rw


class Inputs:
    """Voters who see each item's worth through noise, and features that move the worths."""

    def __init__(self, n_voters: int, n_items: int, folder: Path) -> None:
        random = np.random.default_rng([n_voters, n_items])
        self.n_voters, self.n_items, self.folder = n_voters, n_items, folder
        self.features = random.normal(size=(n_voters, 4))
        self.worths = np.exp(np.linspace(1, -1, n_items))
        moved = self.features @ random.normal(size=(4, n_items)) / 3
        self.scores = np.log(self.worths) + moved + random.normal(size=moved.shape)
        self.orders = np.argsort(-self.scores, axis=1)
        self.ranks = self.orders.argsort(axis=1) + 1
        self.other = self.ranks[::-1].copy()
        self.weights = random.integers(1, 4, n_voters)
        self.order = np.arange(n_items)
        self.shape = [n_items // 2, n_items - n_items // 2]
        self.tiers = [list(range(n_items // 2)), list(range(n_items // 2, n_items))]

    @property
    def votes(self):
        """New each time, so that no call finds the pairs already counted."""
        return rw.Rankings.from_ranks(self.ranks)

    @property
    def few(self):
        """A fixed number of the voters, for the second side of a comparison."""
        return rw.Rankings.from_ranks(self.other[:20])

    @property
    def pairs(self):
        return self.votes.pairwise()

    @cached_property
    def margins(self):
        """A noisy Kemeny embedding of each voter."""
        first, second = np.triu_indices(self.n_items, 1)
        noise = np.random.default_rng(0).normal(size=(self.n_voters, len(first))) / 10
        return np.ascontiguousarray(self.scores[:, first] - self.scores[:, second] + noise)

    @cached_property
    def certificate(self):
        return rw.kemeny(self.votes, certify=True).certificate

    @cached_property
    def file(self):
        rw.write(self.votes, path := self.folder / f"votes-{self.n_voters}-{self.n_items}.soc")
        return path

    @cached_property
    def table(self):
        """Real-valued scores, with a row for each benchmark."""
        path = self.folder / f"scores-{self.n_voters}-{self.n_items}.csv"
        header = ",".join(["task", *(f"model {item}" for item in self.order)])
        cells = np.column_stack([np.arange(self.n_voters), self.scores])
        np.savetxt(path, cells, ["t%d", *["%.6f"] * self.n_items], ",", header=header, comments="")
        return path
