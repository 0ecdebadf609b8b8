"""`Report`: what was found, and the page that shows it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rankwise._core import VERSION
from rankwise._display import count, number, plain
from rankwise.consensus.optima import Optima
from rankwise.data.inputs import Data
from rankwise.data.rankings import Rankings
from rankwise.io.account import Account
from rankwise.report import answer, figures
from rankwise.rules.comparison import Comparison
from rankwise.standings.rank import legend
from rankwise.standings.result import Standings

MAPPED_ITEMS = 300
"""The first items, whose pairs the heat map shows: each then has a pixel on a phone."""

_RULE_NAMES = {"mc4": "MC4", "hodge_rank": "HodgeRank", "bradley_terry": "Bradley-Terry"}
_RULE_NAMES |= {"plackett_luce": "Plackett-Luce", "reciprocal_rank": "Reciprocal rank fusion"}


def _percent(share: float) -> str:
    """Never 0% or 100% unless it is."""
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 - 1e-9 else f"{share:.0%}"


def _as_text(value: Any) -> Any:
    """Spells out control codes in whatever the page prints; markup is then escaped by the template."""
    return value if hasattr(value, "__html__") else plain(value)


@dataclass(frozen=True, repr=False, eq=False)
class Report:
    """All that the page shows. In a notebook it displays as that page."""

    title: str
    data: Data
    account: Account | None
    consensus: Standings
    """The order, with its plausible places and tiers."""
    ties: Optima | None
    """What is known about other optima; None unless the order is proved optimal."""
    rules: Comparison

    def caveats(self) -> list[str]:
        """A line for each part that is not finished or left out."""
        lines = []
        if not self.consensus.finished:
            lines.append("the time ran out, so this is the best answer so far, and it is not proved")
        elif self.ties is not None and not self.ties.settled:
            lines.append("the other optima were not settled in the time given")
        if late := [name for name, reason in self.rules.skipped.items() if "time limit" in reason]:
            lines.append(f"{count(len(late), 'rule')} left out for lack of time")
        return lines

    def html(self) -> str:
        """The page. It holds no script, and loads nothing."""
        import jinja2

        templates = jinja2.Environment(
            loader=jinja2.PackageLoader("rankwise.report"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            finalize=_as_text,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        templates.filters |= {
            "number": number,
            "counted": count,
            "percent": _percent,
            "sentence": lambda line: f"{line[:1].upper()}{line[1:]}.",
            "rule": lambda name: _RULE_NAMES.get(name, name.replace("_", " ").capitalize()),
        }
        best, rows = self.consensus, np.argsort(self.consensus.ranks)
        shown_elsewhere = [legend(best.confidence), *(best.consensus.tie_notes() if best.consensus else [])]
        return templates.get_template("page.html").render(
            report=self,
            best=best,
            order=best.order,
            n=len(rows),
            votes=self.data if isinstance(self.data, Rankings) else None,
            table=best.to_dict(),
            remarks=[note for note in best.notes[1:] if note not in shown_elsewhere],
            evidence=best.evidence[rows].tolist(),
            lead=answer.lead_of(best, self.data),
            little=answer.rests_on_little(best),
            spans=None if self.ties is None else self.ties.to_dict(),
            others=[] if self.ties is None else figures.other_optima(best.order, self.ties),
            heat=figures.heat_map(self.data.pairwise(), rows[:MAPPED_ITEMS]),
            figures=figures,
            version=VERSION,
        )

    def __repr__(self) -> str:
        return plain(f"<Report: {self.title}; {self.consensus.notes[0]}>")

    def _repr_html_(self) -> str:
        from html import escape

        style = "width:100%;height:40em;border:0"
        return (
            f'<iframe sandbox title="Ranking report" style="{style}" srcdoc="{escape(self.html())}"></iframe>'
        )
