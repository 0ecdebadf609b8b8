"""``rankwise convert``."""

import io
import re
from contextlib import redirect_stdout
from typing import Annotated, Literal

from click import UsageError

import rankwise as rw
from rankwise.cli.declare import Flag, Operand
from rankwise.cli.output import Status, print_data, tell
from rankwise.cli.reading import Reading, check_targets, only_group


def convert(
    *,
    file: Annotated[
        str | None,
        Operand("Any file that `consensus` reads; - for standard input.", metavar="FILE"),
    ] = None,
    target: Annotated[
        str | None,
        Operand(
            "Its ending gives the format: .csv, .tsv, or PrefLib's .soc, .soi, .toc and .toi. "
            "Standard output by default.",
            metavar="OUTPUT",
        ),
    ] = None,
    output: Annotated[str | None, Flag("The same as OUTPUT.", "--output", "-o", metavar="PATH")] = None,
    to: Annotated[
        Literal["ranks", "orders", "matrix", "preflib"] | None,
        Flag(
            "ranks, orders, matrix or preflib. By default, ranks for ballots and matrix for battles.",
            metavar="LAYOUT",
        ),
    ] = None,
    reading: Reading,
) -> int:
    """Write ballots as a PrefLib file or as CSV.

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
        with redirect_stdout(io.StringIO()) as printed:
            rw.write(data, path, layout=to)
    except ValueError as error:
        # The layout that is written has its own flag, since --layout says what is read.
        message = re.sub(r'\blayout=(?:"(\w+)")?', r"--to \1", str(error))
        raise ValueError(message.replace(" or .run", "").rstrip()) from None
    if path == "-":
        print_data(printed.getvalue())
    else:
        tell([f"wrote {path}"])
    keeps_gaps = to != "matrix" and not path.lower().endswith((".soc", ".toc"))
    if keeps_gaps and isinstance(data, rw.Rankings) and not data.is_complete:
        tell([f"the file does not say what a gap means; read it with --unranked {data.unranked}"])
    return Status.DONE
