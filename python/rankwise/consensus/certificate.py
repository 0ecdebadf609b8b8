"""`Certificate`: a stored proof that an order is optimal, and `verify`, which checks it."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Self

import numpy as np

from rankwise._core.ballots import TOLERANCE
from rankwise._display import number
from rankwise._types import Ints, Label
from rankwise.consensus.checker import cost_and_bound, require
from rankwise.consensus.limits import as_constraints
from rankwise.constraints import Before, Constraint, Parity, Quota, Within
from rankwise.data.counts import Counts, SparseCounts
from rankwise.data.inputs import Data, as_pairwise
from rankwise.data.pairwise import Pairwise, counts_of

FORMAT = "rankwise-certificate"
VERSION = 2
FIELDS = ("format", "version", "items", "data_sha256", "scale", "order", "cost", "parts", "checksum")


def _decided(counts: Counts) -> tuple[Ints, Ints, Ints, Ints]:
    """The pairs with a win, in increasing order, and the units of each item's wins."""
    if isinstance(counts, SparseCounts):
        rows = np.flatnonzero(counts.amounts.units.any(axis=0))
        won, lost = counts.amounts.units[:, rows]
        return counts.first[rows], counts.second[rows], won, lost
    wins = counts.matrix
    first, second = np.nonzero(np.triu((wins > 0) | (wins > 0).T))
    return first, second, wins[first, second], wins[second, first]


def data_hash(pairs: Pairwise, version: int = 2) -> str:
    if version == 1:
        return hashlib.sha256((pairs.wins + 0.0).astype("<f8").tobytes()).hexdigest()
    return hashlib.sha256(np.array(_decided(counts_of(pairs)), dtype="<i8").tobytes()).hexdigest()


def _records(rules: Sequence[Constraint], items: Sequence[Label]) -> list[dict[str, Any]]:
    """The constraints with their items as positions."""
    position = {label: index for index, label in enumerate(items)} if rules else {}
    records = [{"kind": type(rule).__name__.lower(), **vars(_relabelled(rule, position))} for rule in rules]
    return [record | {"group": list(record["group"])} if "group" in record else record for record in records]


def _relabelled(rule: Constraint, labels: Any) -> Constraint:
    if isinstance(rule, Before):
        return Before(labels[rule.first], labels[rule.second])
    if isinstance(rule, Within):
        return replace(rule, item=labels[rule.item])
    return replace(rule, group=tuple(labels[label] for label in rule.group))


def checksum(document: dict[str, Any]) -> str:
    body = {name: value for name, value in document.items() if name != "checksum"}
    return hashlib.sha256(json.dumps(body, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


@dataclass(frozen=True, repr=False)
class Certificate:
    """A proof of optimality that `verify` checks without the solver. ``kemeny(certify=True)`` makes one."""

    document: dict[str, Any]
    """The content of the JSON file."""

    def __post_init__(self) -> None:
        document = self.document
        require(
            isinstance(document, dict) and document.get("format") == FORMAT,
            "this is not a rankwise certificate",
        )
        version = document.get("version")
        require(
            version in (1, VERSION),
            f"the certificate has version {version!r}, not 1 or {VERSION}; upgrade rankwise",
        )
        for name in FIELDS:
            require(name in document, f"the certificate has no field {name!r}; make it again")

    @classmethod
    def _issue(
        cls,
        pairs: Pairwise,
        rules: Sequence[Constraint],
        order: list[int],
        cost: int,
        parts: list[dict[str, Any]],
    ) -> Self:
        scale = list(counts_of(pairs).amounts.scale.as_integer_ratio())
        values = (
            FORMAT,
            VERSION,
            list(map(str, pairs.items)),
            data_hash(pairs, VERSION),
            scale,
            order,
            cost,
            parts,
            None,
        )
        document = dict(zip(FIELDS, values, strict=True)) | {"constraints": _records(rules, pairs.items)}
        return cls(document | {"checksum": checksum(document)})

    @property
    def constraints(self) -> tuple[Constraint, ...]:
        """The rules under which the order is claimed to be optimal, with their items named as text."""
        kinds = {kind.__name__.lower(): kind for kind in (Before, Within, Quota, Parity)}
        records = (dict(record) for record in self.document.get("constraints", ()))
        return tuple(
            _relabelled(kinds[record.pop("kind")](**record), self.document["items"]) for record in records
        )

    def to_json(self) -> str:
        """The certificate as JSON text."""
        return json.dumps(self.document, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Read what `to_json` wrote. Only `verify` says whether the proof holds."""
        try:
            document = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise ValueError(f"the certificate is not valid JSON: {error}") from None
        return cls(document)

    def __repr__(self) -> str:
        return f"<Certificate for data {str(self.document['data_sha256'])[:12]}>"


def _check(pairs: Pairwise, document: dict[str, Any]) -> int | float:
    require(
        document["items"] == list(map(str, pairs.items)),
        "it was made for other items, or another order of them",
    )
    require(
        document["data_sha256"] == data_hash(pairs, document["version"]),
        "it was made for other data, or data read another way",
    )
    counts, scale = counts_of(pairs), Fraction(*document["scale"])
    # Any other scale would round the counts again, and could hide a difference of costs.
    require(scale == counts.amounts.scale, "its scale is not the one that the data have")
    cost, bound = cost_and_bound(
        counts.n, _decided(counts), document["order"], document["parts"], document.get("constraints", [])
    )
    require(cost == document["cost"], "its order does not have the cost that it states")
    # Rounding to whole units moves a difference of two costs by at most one unit a pair.
    allowed = 0 if pairs.exact else int(TOLERANCE * counts.total) - counts.amounts.units.size // 2
    shown = [number(float(value / scale)) for value in (bound, cost)]
    require(
        cost - bound <= allowed, f"its multipliers prove a bound of only {shown[0]} for a cost of {shown[1]}"
    )
    require(document["checksum"] == checksum(document), "it was changed after it was made (wrong checksum)")
    return counts.value(cost)


def verify(
    data: Data, certificate: Certificate, *, constraints: Iterable[Constraint] | None = None
) -> int | float:
    """Check a certificate against the data in exact integers, and return the cost that it proves optimal.

    The proof is of the orders that meet its own `Certificate.constraints`. Pass ``constraints``,
    which may be empty, to insist that they are these.

    Raises
    ------
    ValueError
        With the reason, if the proof does not hold for these data.

    Examples
    --------
    >>> import rankwise as rw
    >>> votes = rw.datasets.political_goals()
    >>> text = rw.kemeny(votes, certify=True).certificate.to_json()
    >>> rw.verify(votes, rw.Certificate.from_json(text))
    4174
    """
    pairs = as_pairwise(data)
    if not isinstance(certificate, Certificate):
        raise TypeError(
            "certificate must come from kemeny(certify=True), once proved, or from Certificate.from_json; "
            f"got a {type(certificate).__name__}"
        )
    wanted = None if constraints is None else as_constraints(constraints)
    try:
        if wanted is not None:
            given = {_relabelled(rule, {label: str(label) for label in pairs.items}) for rule in wanted}
            require(given == set(certificate.constraints), "it was made under other constraints")
        return _check(pairs, certificate.document)
    except ValueError as error:
        raise ValueError(f"the certificate is rejected: {error}") from None
    except (TypeError, LookupError, ArithmeticError) as error:
        raise ValueError(f"the certificate is rejected: it is malformed ({error!r})") from None
