"""Timing and peak memory. Memory is read with wait4, so this needs Linux or macOS."""

import subprocess
import sys
import time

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


def run_command(*arguments, rounds=3):
    """The least seconds and megabytes of `subreg ARGUMENTS`, start-up included."""
    command = [sys.executable, "-c", _LAUNCHER, sys.executable, "-m", "subreg", *arguments]
    results = []
    for _ in range(rounds):
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True)
        status, seconds, peak = done.stdout.split()
        if int(status) not in (0, 1):
            raise RuntimeError(done.stderr)
        results.append((float(seconds), int(peak) / (1e6 if sys.platform == "darwin" else 1e3)))
    return min(seconds for seconds, _ in results), min(peak for _, peak in results)
