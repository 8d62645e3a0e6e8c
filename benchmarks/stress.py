"""Speed and memory of sweeps: `SUBREG_DATA=... python benchmarks/stress.py [PART...]`."""

import csv
import random
from itertools import permutations, product
from statistics import fmean

from measure import best_times, row, run_command, run_parts
from plain_sweep import plain_runs

import subreg
from subreg.automata.building import build_acceptor
from subreg.automata.equivalence import compare_parts
from subreg.automata.prefix_tree import PrefixTree
from subreg.experiments.plan import PAPER_SIZES
from subreg.learners.kl import Kl

PATTERNS = "stress/acceptors"
SETTINGS = list(product(range(11), repeat=2))


def plain_target(model):
    (part,) = model.parts
    arcs = {}
    for source, symbol, target in part.arcs():
        arcs.setdefault(source, {})[symbol] = target
    return 0, arcs, set(part.finals())


def grid(data, scratch):
    """The paper's grid: runs, seconds, milliseconds a run, ratio to plain Python"""
    paths = sorted((data / PATTERNS).iterdir())
    targets = {path.stem: subreg.minimise(path) for path in paths[::6]}
    # The plain version is handed its samples and writes no file.
    samples = {name: list(subreg.sample(target, 500)) for name, target in targets.items()}
    theirs, ours = {}, {}

    def plain():
        for (name, target), size in product(targets.items(), PAPER_SIZES):
            outcomes = plain_runs(samples[name][:size], plain_target(target), SETTINGS)
            theirs.update(zip([(name, size, *s) for s in SETTINGS], outcomes, strict=True))

    def one_core():
        for run in subreg.sweep(targets, jobs=1):
            ours[run.target, run.size, run.k, run.l] = run.outcome == "learned"

    slow, fast = best_times(plain, one_core, rounds=1)
    if ours != theirs:
        raise SystemExit("the two versions disagree")
    whole, peak = run_command("sweep", data / PATTERNS, "-o", scratch / "grid.csv", rounds=1)
    for name, runs, seconds in [
        ("plain Python, every sixth pattern", len(ours), slow),
        ("subreg, the same slice on one core", len(ours), fast),
        (f"the whole command, all cores ({peak:.0f} MB)", len(paths) * 18 * 121, whole),
    ]:
        each = seconds / runs
        row(
            name,
            f"{runs:,}",
            f"{seconds:.1f} s",
            f"{each * 1e3:.3f}",
            f"{slow / len(ours) / each:.1f}x",
        )


def one_language_patterns(data):
    with open(data / "stress/index.tsv", encoding="utf-8", newline="") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    return [data / PATTERNS / f"{r['target']}.jeff" for r in rows if r["n_languages"] == "1"]


def readings(data, scratch):
    """The patterns with one language, under each reading of the paper's Algorithm 2"""
    for arcs in ("all", "last"):
        runs = subreg.sweep(one_language_patterns(data), arcs=arcs, jobs=1)
        found = subreg.analyze(runs, prune=False)
        print(f"  --arcs {arcs}: {found.overall}; the best setting is {found.best}")
        for k in range(1, 6):
            row(f"k={k}, successes at l=0..5", *(found.by_setting["kl", k, l][1] for l in range(6)))
        print(f"  {found.regression.terms if found.regression else found.no_regression}")


def ties(data, scratch):
    """Maranungku: the share of runs that succeed, with all arcs and with the last"""
    (path,) = (data / PATTERNS).glob("*Maranungku*")
    (target,) = subreg.minimise(path).parts

    def shares(machine, **options):
        for arcs in ("all", "last"):
            runs = subreg.sweep({"target": machine}, arcs=arcs, jobs=1, **options)
            yield f"{fmean(run.outcome == 'learned' for run in runs):.1%}"

    # The order of the symbols settles ties in the sample, among the states and among the arcs.
    for order in permutations(target.alphabet):
        arcs = [(source, str(order.index(symbol)), to) for source, symbol, to in target.arcs()]
        row(" < ".join(order), *shares(subreg.Automaton.from_arcs(arcs, [0], target.finals())))
    row("words of one length shuffled, five seeds", *shares(subreg.load(path), seeds=range(5)))
    # A program that keeps its arcs in a hash table would keep an arbitrary one.
    for seed in range(3):
        share = fmean(with_any_arc(subreg.load(path), SETTINGS, random.Random(seed)))
        row(f"one arc at random, seed {seed}", f"{share:.1%}")
    rng, targets = random.Random(0), list(map(subreg.load, one_language_patterns(data)))
    counts = (sum(sum(with_any_arc(each, [(3, l)], rng)) for each in targets) for l in range(5))
    row("the same, 76 patterns: successes at k=3, l=0..4", *counts)


def with_any_arc(target, settings, rng):
    """Whether each run succeeds, if a merged state keeps one of its arcs on a symbol at random."""
    (minimal,) = subreg.minimise(target).parts
    for size in PAPER_SIZES:
        tree = PrefixTree(subreg.sample(target, size))
        for k, l in settings:
            (merged,) = Kl(k, l).quotients(tree)
            arcs = list(merged.arcs())
            rng.shuffle(arcs)
            kept = [(*key, to) for key, to in {arc[:2]: arc[2] for arc in arcs}.items()]
            machine = build_acceptor(kept, [0], merged.finals())
            yield compare_parts([machine], [minimal], 10**6).equivalent


def commands(data, scratch):
    """Other sweeps of the 109 patterns: seconds, the largest process's peak memory"""
    for number, options in enumerate(
        [
            "--learner forward,backward,forward-backward --lengths 1..9",
            "--learner complete --lengths 1..10 --until-learned",
        ]
    ):
        arguments = ["sweep", data / PATTERNS, *options.split(), "-o", scratch / f"{number}.csv"]
        seconds, peak = run_command(*arguments, rounds=1)
        row(options[10:], f"{seconds:.1f} s", f"{peak:.0f} MB")


def rpni(data, scratch):
    """AALpy's RPNI on the words and their complement, complete on the words: seconds, ratio"""
    from aalpy.learning_algs import run_RPNI

    cases = []
    paths = sorted((data / PATTERNS).iterdir())
    runs = subreg.sweep(paths, learners="complete", lengths=range(1, 11), until_learned=True)
    for run in (run for run in runs if run.outcome == "learned"):
        target = subreg.load(data / PATTERNS / f"{run.target}.jeff")
        # The complement grows as a power of the alphabet.
        if len(target.alphabet) ** run.length <= 50_000:
            words = list(subreg.sample(target, max_length=run.length))
            everything = [
                word for n in range(run.length + 1) for word in product(target.alphabet, repeat=n)
            ]
            positive = set(words)
            cases.append((words, run.length, [(word, word in positive) for word in everything]))

    def peer():
        for _, _, labelled in cases:
            run_RPNI(list(labelled), automaton_type="dfa", print_info=False)

    def complete():
        for words, length, _ in cases:
            subreg.learn(words, "complete", complete_to=length)

    slow, fast = best_times(peer, complete, rounds=2)
    name = f"{len(cases)} patterns with up to 50,000 longest strings"
    row(name, f"{slow:.2f} s", f"{fast:.3f} s", f"{slow / fast:.0f}x")


if __name__ == "__main__":
    run_parts(grid, readings, ties, commands, rpni)
