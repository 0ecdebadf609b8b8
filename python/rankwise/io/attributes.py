"""A table of facts about the items, with a row for each."""

from collections.abc import Sequence

from rankwise._display import names
from rankwise._types import Label
from rankwise.io import formats, sources
from rankwise.io.account import Tally
from rankwise.io.options import Options
from rankwise.io.table.header import with_header


def read_attributes(path: str, items: Sequence[Label]) -> dict[str, list[str]]:
    """Each column's cells, aligned with ``items``. The column that names most of them says whose a row is."""
    options, tally, cure = Options(path), Tally(), "give --attributes a table with a row for each item"
    with sources.opened(path, None, tally) as source:
        if (form := formats.recognise(source, None)).tables is None:
            raise ValueError(f"{path} is no table; {cure}")
        table = with_header(next(form.tables(source, options, tally)), options, tally)
    columns = {table.names[at]: table.texts(at) for at in range(table.width)}
    wanted = {str(item).casefold() for item in items}
    owners = max(columns.values(), key=lambda cells: len(wanted & set(map(str.casefold, cells))))
    rows: dict[str, list[int]] = {}
    for row, owner in enumerate(owners):
        for spelling in {owner, owner.casefold()}:
            rows.setdefault(spelling, []).append(row)
    own = {item: rows.get(str(item)) or rows.get(str(item).casefold(), []) for item in items}
    if missing := [item for item, found in own.items() if not found]:
        raise ValueError(f"{path} has no row for {names(missing)}; {cure}")
    # In a long table an item has many rows. A column in which they differ is no fact about the item.
    return {
        name: [cells[found[0]] for found in own.values()]
        for name, cells in columns.items()
        if all(len({cells[row].casefold() for row in found}) == 1 for found in own.values())
    }
