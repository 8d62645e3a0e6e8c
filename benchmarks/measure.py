"""What the benchmarks share. Memory is read with wait4, so they need Linux or macOS."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import subreg

# A child starts with its parent's peak memory, so a small process stands between.
_LAUNCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(os.waitstatus_to_exitcode(status), time.perf_counter() - start, usage.ru_maxrss)
"""


def best_times(*jobs, rounds=5):
    """The least time of each job. They take turns, so that a busy moment hits them alike."""
    times = [[] for _ in jobs]
    for _ in range(rounds):
        for job, taken in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            taken.append(time.perf_counter() - start)
    return [min(taken) for taken in times]


def run_command(*arguments, rounds=3, statuses=(0, 1)):
    """The least seconds and megabytes of `subreg ARGUMENTS`, start-up included."""
    command = [sys.executable, "-c", _LAUNCHER, sys.executable, "-m", "subreg", *arguments]
    results = []
    for _ in range(rounds):
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True)
        status, seconds, peak = done.stdout.split()
        if int(status) not in statuses:
            raise RuntimeError(done.stderr)
        results.append((float(seconds), int(peak) / (1e6 if sys.platform == "darwin" else 1e3)))
    return min(seconds for seconds, _ in results), min(peak for _, peak in results)


def row(name, *cells):
    print(f"  {name:<52}" + "".join(f"{cell:>12}" for cell in cells), flush=True)


def changed(package, changes):
    """The name of each change to a constant while it is in force, after the defaults."""
    yield "the defaults"
    for name, value in changes:
        with patch(f"subreg.{package}.{name}", value):
            yield f"{name.split('.')[-1]} = {value}"


def run_parts(*functions):
    """Run the parts named on the command line, or all, with everything compiled beforehand."""
    parts = {part.__name__: part for part in functions}
    if "SUBREG_DATA" not in os.environ or not set(sys.argv[1:]) <= parts.keys():
        raise SystemExit(f"Set SUBREG_DATA, and name any of these parts: {' '.join(parts)}")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["NUMBA_CACHE_DIR"] = str(Path(folder) / "cache")
        subreg.learn(["a"])
        subreg.learn(["a"], "complete", complete_to=1)
        subreg.sweep("regex:a", k=0, l=0, sizes=1, jobs=1)
        for name in sys.argv[1:] or parts:
            print(parts[name].__doc__)
            parts[name](Path(os.environ["SUBREG_DATA"]), Path(folder))
