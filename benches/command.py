"""The start-up of the command: `consensus` on a small PrefLib file, within 3x of importing NumPy."""

import json
import math
import subprocess
import sys
import time

import rankwise as rw
from harness import data_dir, duration

ROUNDS = 7


def main() -> None:
    path = str(data_dir() / "preflib" / "00015-00000059.soc")
    command = [sys.executable, "-m", "rankwise", "consensus", path]
    printed = json.loads(subprocess.run([*command, "--json"], capture_output=True, check=True).stdout)
    if printed["cost"] != rw.kemeny(rw.read(path)).cost or not printed["optimal"]:
        sys.exit("the command and the library disagree")
    # The two sides take turns, so that a busy spell slows both.
    commands, best = [command, [sys.executable, "-c", "import numpy"]], [math.inf, math.inf]
    for _ in range(ROUNDS):
        for side, arguments in enumerate(commands):
            start = time.perf_counter()
            subprocess.run(arguments, capture_output=True, check=True)
            best[side] = min(best[side], time.perf_counter() - start)
    own, other = best
    print("| work | rankwise | peer | peer's time | ratio |\n|---|---|---|---|---|")
    print(
        f"| `rankwise consensus`, {len(printed['order'])} items, whole process | {duration(own)} "
        f'| `python -c "import numpy"` | {duration(other)} | {own / other:.2f}x as long (target: 3x) |'
    )


if __name__ == "__main__":
    main()
