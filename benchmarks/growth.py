"""How sampling and conversion grow: `python benchmarks/growth.py [PART...]`."""

import random
import subprocess
import sys
import time
from itertools import product
from pathlib import Path
from string import ascii_lowercase

from measure import best_times, row, run_command, run_parts

import subreg
from subreg.grammars.automata.ban_automaton import BanAutomaton

EXAMPLES = Path(__file__).parent.parent / "examples"
PLENTY = 10**9


def circle(size, width=2):
    """The words ab, bc, ..., of which the last leads back to a."""
    return [[f"s{(n + place) % size}" for place in range(width)] for n in range(size)]


def lexicon(size, shortest, longest):
    rng = random.Random(1)
    return [rng.choices(ascii_lowercase, k=rng.randint(shortest, longest)) for _ in range(size)]


def automata(data, scratch):
    """A grammar to its automaton: minimal states, states built over those, seconds"""
    pairs = random.Random(0).sample(list(product(ascii_lowercase, repeat=2)), 500)
    grammars = {
        "50 two-letter words round a circle": subreg.learn(circle(50)),
        "500 of them": subreg.learn(circle(500)),
        "500 of them, by cutia": subreg.learn(circle(500), "cutia"),
        "500 random two-letter words over 26 letters": subreg.learn(pairs),
        "200 random three-letter words": subreg.learn(lexicon(200, 3, 3)),
        "2,000 of them, k=3": subreg.learn(lexicon(2_000, 3, 3), k=3),
        "50 random words of 3 to 7 letters": subreg.learn(lexicon(50, 3, 7)),
        "200 of them, k=3": subreg.learn(lexicon(200, 3, 7), k=3),
    }
    times = best_times(*(lambda g=g: subreg.minimise(g) for g in grammars.values()), rounds=3)
    for (name, grammar), seconds in zip(grammars.items(), times, strict=True):
        states = subreg.minimise(grammar).state_count
        built = BanAutomaton(grammar.alphabet, grammar.coded_bans(PLENTY), PLENTY, PLENTY)
        ratio = built.within(PLENTY).state_count / states
        row(name, f"{states:,}", f"{ratio:.2f}x", f"{seconds:.3f} s")
    row("ten times the circle", "", "", f"{times[1] / times[0]:.1f}x")
    for size in (48, 500):
        subreg.save(subreg.learn(circle(size)), model := scratch / f"circle{size}.json")
        seconds, _ = run_command("show", model, "--format", "att", statuses=[0])
        row(f"`show --format att`, circle of {size}, whole command", "", "", f"{seconds:.1f} s")


def seconds_to_first_line(*arguments):
    command, start = [sys.executable, "-m", "subreg", *map(str, arguments)], time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        child.kill()
        return time.perf_counter() - start


def trees(data, scratch):
    """`sample` on the movement grammar, whole commands: seconds, peak memory, first tree"""
    subreg.save(subreg.learn(EXAMPLES / "movement.trees"), model := scratch / "movement.json")
    run_command("sample", model, rounds=1)
    results = []
    for number in (4_000, 40_000):
        seconds, peak = run_command("sample", model, "-n", number, rounds=1, statuses=[0])
        first = seconds_to_first_line("sample", model, "-n", number)
        results.append((seconds, peak, first))
        row(f"{number:,} trees", f"{seconds:.1f} s", f"{peak:.0f} MB", f"{first:.1f} s")
    row("ten times the trees", *(f"{many / few:.1f}x" for few, many in zip(*results, strict=True)))


if __name__ == "__main__":
    run_parts(automata, trees)
