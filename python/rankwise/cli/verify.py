"""``rankwise verify``."""

from typing import Annotated, Any

from click import UsageError

import rankwise as rw
from rankwise._display import number
from rankwise.cli.declare import Flag, Operand
from rankwise.cli.output import Status, tell
from rankwise.cli.reading import Files, Reading, only_group


def verify(
    *,
    files: Files = (),
    certificate: Annotated[str, Operand("The file that `consensus --certify` wrote.", metavar="CERTIFICATE")],
    as_json: Annotated[bool, Flag("One JSON object.", "--json")] = False,
    reading: Reading,
) -> int:
    """Check a proof of optimality.

    The check is in exact integers, and shares no code with the solver.
    Give the reading flags that the certificate was made with. The exit status is 4 if it is rejected.

    \b
    Examples:
      rankwise consensus election.soc --certify proof.json
      rankwise verify election.soc proof.json
    """
    import json

    if not files and not reading.example:
        raise UsageError("give the data FILE or --example, and then the CERTIFICATE")
    with open(certificate, "rb") as stream:
        content = stream.read()
    loaded = reading.load(files)
    data = only_group(loaded, "verify")
    if as_json:
        tell(repr(loaded.account).split("\n"))
    else:
        print(loaded.account, flush=True)
    fields: dict[str, Any]
    try:
        proof = rw.Certificate.from_json(content.decode("utf-8-sig"))
        cost, rules = rw.verify(data, proof, constraints=proof.constraints), list(map(str, proof.constraints))
        fields = {"verified": True, "cost": cost} | ({"constraints": rules} if rules else {})
    except ValueError as reason:
        fields = {"verified": False, "reason": str(reason)}
        tell([f"rejected: {reason}"])
    if as_json:
        print(json.dumps({**fields, "read": loaded.account.to_dict()}))
    elif fields["verified"]:
        which = "that meets its rules " * bool(rules)
        print(f"verified: the certificate's order costs {number(cost)}, and no order {which}costs less")
        print(*(f"rule: {rule}\n" for rule in rules), sep="", end="")
    return Status.DONE if fields["verified"] else Status.REJECTED
