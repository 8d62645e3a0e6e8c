"""How long stress systems take to load: `python benchmarks/catalogue.py`. It needs no data."""

import subprocess
import sys
from functools import partial
from pathlib import Path

from measure import best_times, row, run_command

import subreg

WORDS = Path(__file__).parent.parent / "examples/stressed-words.txt"
_TIMED = """
import sys, time
start = time.perf_counter()
import subreg
for name in sys.argv[1:]:
    subreg.load("stress:" + name)
print(time.perf_counter() - start)
"""


def in_a_new_process(*names):
    """The least seconds to import subreg and load these systems."""
    command = [sys.executable, "-c", _TIMED, *names]
    return min(float(subprocess.check_output(command)) for _ in range(5))


def main():
    names = [system.name for system in subreg.stress_catalogue()]
    times = best_times(*(partial(subreg.load, f"stress:{name}") for name in names), rounds=3)
    seconds, slowest = max(zip(times, names, strict=True))
    row("compiling one system: the median", f"{sorted(times)[len(times) // 2]:.3f} s")
    row(f"the slowest, {slowest}", f"{seconds:.3f} s")
    row("with the imports, in a new process: latin", f"{in_a_new_process('latin'):.3f} s")
    row(slowest, f"{in_a_new_process(slowest):.3f} s")
    row(f"all {len(names)}", f"{in_a_new_process(*names):.3f} s")
    for arguments in (["apply", "latin", "LHLL"], ["identify", WORDS]):
        seconds, peak = run_command("stress", *arguments)
        row(f"the command `stress {arguments[0]}`", f"{seconds:.2f} s", f"{peak:.0f} MB")


if __name__ == "__main__":
    main()
