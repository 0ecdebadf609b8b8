"""What every plot shares."""

from typing import TYPE_CHECKING

from rankwise._display import plain
from rankwise._options import optional_module

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LONGEST_LABEL = 40


def axes(ax: "Axes | None", width: float, height: float) -> "Axes":
    """The user's axes, or those of a new figure of this size in inches."""
    if ax is None:
        _, ax = optional_module("matplotlib.pyplot", "plot").subplots(
            figsize=(width, height), layout="constrained"
        )
    kind: type[Axes] = optional_module("matplotlib.axes", "plot").Axes
    if not isinstance(ax, kind):
        raise TypeError(f"ax must be Matplotlib axes, not a {type(ax).__name__}")
    return ax


def label(item: object) -> str:
    """An item's name as Matplotlib must be given it to draw it as text, never as a formula."""
    name = plain(item)
    return (name if len(name) <= LONGEST_LABEL else name[: LONGEST_LABEL - 1] + "…").replace("$", r"\$")
