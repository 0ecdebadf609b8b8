"""Draws a decision tree whose leaves are rankings."""

from textwrap import fill
from typing import TYPE_CHECKING, Any

from rankwise._display import count
from rankwise.plot.axes import axes, label

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from rankwise.learn import DecisionTreeRanker

MAX_BOXES = 256
"""The most leaves and cut branches that one picture holds."""

LINE_WIDTH = 44
"""Characters in a line of a leaf's order."""


def ranking_tree(
    tree: "DecisionTreeRanker",
    *,
    max_depth: int | None = 4,
    feature_names: Any = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw a fitted tree from left to right, with each branch's condition and each leaf's order.

    Parameters
    ----------
    tree : DecisionTreeRanker
    max_depth : int or None
        Deeper branches are drawn as one box. A picture holds at most 256 boxes.
    feature_names : list, optional
        By default those seen in ``fit``.
    ax : Axes, optional
        By default, those of a new figure that fits the tree.

    Examples
    --------
    >>> from rankwise.learn import DecisionTreeRanker
    >>> from rankwise.plot import ranking_tree
    >>> ax = ranking_tree(DecisionTreeRanker().fit([[0], [1]], [[1, 2], [2, 1]]))
    """
    from rankwise.learn import DecisionTreeRanker
    from rankwise.learn.outline import outline

    if not isinstance(tree, DecisionTreeRanker):
        raise TypeError(f"tree must be a fitted DecisionTreeRanker, not a {type(tree).__name__}")
    branches = outline(tree, max_depth, feature_names)
    boxes = {
        index: fill(" > ".join(map(label, branch.order or ["more splits"])), LINE_WIDTH)
        + f"\n{count(branch.rows, 'row')}"
        for index, branch in enumerate(branches)
        if branch.order or branch.cut
    }
    if len(boxes) > MAX_BOXES:
        raise ValueError(f"the picture would have {len(boxes):,} boxes, past {MAX_BOXES}; lower max_depth")
    depth = max(branch.depth for branch in branches)
    conditions = [fill(branch.condition, 24, max_lines=3, placeholder=" …") for branch in branches]
    lines = max(3, *(text.count("\n") + 1 for text in boxes.values()))
    ax = axes(ax, 2.0 * depth + 4, min(200, 0.5 + 0.18 * lines * len(boxes)))
    heights = {index: float(place) for place, index in enumerate(boxes)}
    below: list[int] = []
    for index, branch in reversed(list(enumerate(branches))):
        if index in boxes:
            box = {"boxstyle": "round", "facecolor": "0.95" if branch.cut else "#dceaf7", "edgecolor": "0.6"}
            ax.text(branch.depth + 0.04, heights[index], boxes[index], va="center", fontsize=8, bbox=box)
        else:
            children = [below.pop(), below.pop()]
            heights[index] = (heights[children[0]] + heights[children[1]]) / 2
            for child in children:
                across, down = [branch.depth, branch.depth, branch.depth + 1], heights[child]
                ax.plot(across, [heights[index], down, down], color="0.5", linewidth=1)
                ax.text(
                    branch.depth + 0.04, down, conditions[child], va="bottom", fontsize=8, parse_math=False
                )
        below.append(index)
    ax.set(xlim=(-0.1, depth + 1.8), ylim=(len(boxes) - 0.4, -0.8))
    ax.set_axis_off()
    return ax
