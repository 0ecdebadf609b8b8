"""`write`: from `Rankings` to a file."""

import os

from rankwise.data.rankings import Rankings
from rankwise.io.output import FilePath, write_text
from rankwise.io.preflib import TYPES, preflib_text


def write(data: Rankings, path: FilePath) -> None:
    """Write ballots as a PrefLib file."""
    name = os.path.basename(path)
    write_text(path, preflib_text(data, name, name[-3:] if name[-3:] in TYPES else None))
