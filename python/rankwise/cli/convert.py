"""``rankwise convert``."""

import os
from typing import Annotated, Literal

from click import UsageError

import rankwise as rw
from rankwise._errors import Advice
from rankwise.cli.declare import Flag, Operand
from rankwise.cli.flags import as_flag
from rankwise.cli.output import Status, print_data, spelled_out, tell
from rankwise.cli.reading import Reading, check_targets, only_group
from rankwise.io import write_text
from rankwise.io.writing import text_of


def convert(
    *,
    file: Annotated[
        str | None,
        Operand("Any file that `consensus` reads; - for standard input.", metavar="FILE"),
    ] = None,
    target: Annotated[
        str | None,
        Operand(
            "Its ending gives the format: .csv, .tsv, .md, .tex, .abif, .blt, or PrefLib's "
            ".soc, .soi, .toc and .toi. "
            "Standard output by default.",
            metavar="OUTPUT",
        ),
    ] = None,
    output: Annotated[str | None, Flag("The same as OUTPUT.", "--output", "-o", metavar="PATH")] = None,
    to: Annotated[
        Literal["ranks", "orders", "matrix", "preflib", "abif", "blt"] | None,
        Flag(
            "ranks, orders, matrix, preflib, abif or blt. By default, ranks for ballots and "
            "matrix for battles.",
            metavar="LAYOUT",
        ),
    ] = None,
    reading: Reading,
) -> int:
    """Write ballots as a table, or as a PrefLib, ABIF or BLT file.

    \b
    Examples:
      rankwise convert survey.xlsx survey.soi --columns 10-15 --unranked last
      rankwise convert election.soc election.csv --to orders
      rankwise convert battles.csv --to matrix
    """
    if reading.example and target is None:
        file, target = None, file
    if target is not None and output is not None:
        raise UsageError("give one FILE to read, and OUTPUT or -o but not both")
    files, path = [] if file is None else [file], next((p for p in (target, output) if p is not None), "-")
    if path.lower().endswith((".run", ".trec")):
        raise UsageError("a run holds one order per topic, not ballots; `rankwise consensus -o` writes one")
    check_targets([path], files)
    loaded = reading.load(files)
    data = only_group(loaded, "convert")
    tell(repr(loaded.account).split("\n"))
    try:
        text = text_of(data, "" if path == "-" else os.path.basename(path), to)
    except Advice as error:
        # The layout that is written has its own flag, since --layout says what is read.
        raise ValueError(error.text(lambda option: as_flag(option._replace(name="to")))) from None
    if path == "-" or (os.path.exists(path) and not os.path.isfile(path)):
        # A pipe or a device may end at a terminal.
        if (shown := spelled_out(text)) != text:
            tell(["control codes in names are spelled out; write to a file to keep them"])
        text = shown
    if path == "-":
        print_data(text)
    else:
        write_text(path, text)
        tell([f"wrote {path}"])
    keeps_gaps = to != "matrix" and not path.lower().endswith((".soc", ".toc"))
    if keeps_gaps and isinstance(data, rw.Rankings) and not data.is_complete:
        tell([f"the file does not say what a gap means; read it with --unranked {data.unranked}"])
    return Status.DONE
