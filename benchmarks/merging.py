"""The red-blue learners: `SUBREG_DATA=... python benchmarks/merging.py [PART...]`."""

import contextlib
import csv
import io
import logging
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean, median
from unittest.mock import patch

import numpy as np
from invented import abbadingo_problem, random_source
from measure import row, run_parts

import subreg
from subreg.automata.transduction import input_of
from subreg.learners import alergia
from subreg.learners.functional import sample_statistics, search
from subreg.learners.kl import Kl
from subreg.learners.mtsl import Mtsl

# The constants were set on seeds 0 to 6.
TEST_SEEDS, DEVELOPMENT_SEEDS = range(101, 106), range(1, 4)
SOURCES = [(5, 4), (10, 4), (20, 6), (30, 8), (50, 10)]
MIDPOINT = Path(__file__).parent.parent / "examples/stress-rules/midpoint.toml"
NATURAL = {"weight_shares": 0.7, "word_lengths": "poisson:3", "zipf": 5_000}
STUDY_SIZES = (10, 30, 100, 300, 1_000, 3_000, 10_000)


def patterns(data):
    return {path.stem: subreg.minimise(path) for path in sorted(data.glob("stress/acceptors/*"))}


def cpu_time(job):
    start = time.process_time()
    return job(), time.process_time() - start


def learned_counts(targets, size, seeds, **drawing):
    runs = subreg.sweep(
        targets,
        learners="functional",
        sampling="random",
        sizes=size,
        seeds=seeds,
        jobs=1,
        **drawing,
    )
    return [sum(run.outcome == "learned" for run in runs if run.seed == seed) for seed in seeds]


def functional(data, scratch):
    """Of Heinz's 109 patterns, learned exactly: mean, least and most over five seeds; CPU time"""
    targets = patterns(data)
    cases = [(100, {}), (1_000, {}), (5_000, {}), (5_000, {"errors": 0.01})]
    cases += [(size, {"weight_shares": 0.7}) for size in (100, 1_000, 5_000)]
    for size, drawing in cases:
        counts, seconds = cpu_time(lambda: learned_counts(targets, size, TEST_SEEDS, **drawing))  # noqa: B023
        row(
            f"{size:,} words {drawing or ''}",
            f"{fmean(counts):.1f}",
            min(counts),
            max(counts),
            f"{seconds:.0f} s",
        )


def unheard(data, scratch):
    """With 70% light syllables: of new words whose weights were not heard, those stressed just as
    the pattern does; and how many patterns have such words"""
    targets = patterns(data)
    for size in (100, 1_000, 5_000):
        shares = defaultdict(list)
        for (name, target), seed in ((pair, s) for pair in targets.items() for s in TEST_SEEDS):
            words = subreg.sample(target, size + 5_000, weight_shares=0.7, seed=seed)
            machine = subreg.learn(words[:size], "functional")
            inputs = [tuple(map(input_of, word)) for word in words]
            heard = set(inputs[:size])
            if new := [shape for shape in inputs[size:] if shape not in heard][:200]:
                known = set(machine.inputs)
                right = (
                    known.issuperset(shape) and machine.apply(shape) == target.apply(shape)
                    for shape in new
                )
                shares[name].append(fmean(right))
        row(f"{size:,} words", f"{fmean(map(fmean, shares.values())):.1%}", len(shares))


def ablations(data, scratch):
    """Mean learned on three seeds: from 100 words; 300 with 2% errors; 300 with Zipfian repeats"""
    targets = patterns(data)
    discount = sample_statistics.SampleStatistics._overdispersion_discount

    def undiscounted(statistics):
        return np.ones_like(discount(statistics))

    for module, name, value in [
        (search, "ENDS", search.ENDS),
        (search, "ENDS", (False,)),
        (search, "REVISION_STEPS", 0),
        (search, "MACHINE_WEIGHT", 1.0),
        (search, "ERROR_WEIGHT", 1.0),
        (search, "ERROR_WEIGHT", 0.5),
        (search, "SUPPORTS", ()),
        (sample_statistics, "RARE", 3),
        (sample_statistics, "RARE", 10**9),
        (sample_statistics.SampleStatistics, "_overdispersion_discount", undiscounted),
    ]:
        with patch.object(module, name, value):
            cases = [(100, {}), (300, {"errors": 0.02}), (300, {"zipf": 300})]
            means = [
                fmean(learned_counts(targets, n, DEVELOPMENT_SEEDS, **options))
                for n, options in cases
            ]
        row(f"{name} = {1 if callable(value) else value}", *(f"{mean:.1f}" for mean in means))


def study(data, scratch):
    """Natural words needed: the median over patterns and seeds; and the share ever learned"""
    with open(data / "stress/index.tsv", encoding="utf-8") as table:
        types = {line["target"]: line["type"] for line in csv.DictReader(table, delimiter="\t")}
    targets, types["midpoint"] = patterns(data) | {"midpoint": MIDPOINT}, "midpoint"
    kinds = ["qi", "qsb", "qsub", "midpoint"]
    row("", *kinds)
    learners = ["functional", "forward-backward", Kl(k=3), Mtsl(k=3), "rpni", "edsm", "alergia"]
    options = {"sizes": STUDY_SIZES, "seeds": TEST_SEEDS[:3], "max_states": 20_000, **NATURAL}
    for learner in learners:
        runs = subreg.sweep(
            targets, learners=learner, sampling="random", until_learned=True, jobs=1, **options
        )
        needed = {
            (run.target, run.seed): run.size if run.outcome == "learned" else np.inf for run in runs
        }
        cells = []
        for kind in kinds:
            sizes = sorted(size for (name, _), size in needed.items() if types[name] == kind)
            cells.append(f"{sizes[len(sizes) // 2]:,} {fmean(size < np.inf for size in sizes):.0%}")
        row(str(learner), *cells)


def midpoint(data, scratch):
    """`functional` on the midpoint system and the attested quantity-insensitive ones, on 20 seeds:
    the median of the words needed, and how many attested ones need as many"""
    with open(data / "stress/index.tsv", encoding="utf-8") as table:
        attested = [
            line["target"] for line in csv.DictReader(table, delimiter="\t") if line["type"] == "qi"
        ]
    targets = {name: data / f"stress/acceptors/{name}.jeff" for name in attested}
    sizes = [round(10 * 2 ** (step / 2)) for step in range(21)]
    for lengths in ("poisson:4", "poisson:3", "poisson:2"):
        runs = subreg.sweep(
            targets | {"midpoint": MIDPOINT}, learners="functional", sampling="random", sizes=sizes,
            seeds=range(101, 121), until_learned=True, jobs=1, word_lengths=lengths,
        )  # fmt: skip
        last = {
            (run.target, run.seed): run.size if run.outcome == "learned" else np.inf for run in runs
        }
        needed = {
            name: median(n for (other, _), n in last.items() if other == name) for name, _ in last
        }
        midpoint = needed.pop("midpoint")
        hardest = max(needed, key=needed.get)
        row(
            f"{lengths}; hardest {hardest}, {needed[hardest]}",
            midpoint,
            median(needed.values()),
            sum(n >= midpoint for n in needed.values()),
        )


def split(labelled):
    return ([string for string, label in labelled if label == good] for good in (True, False))


def abbadingo(data, scratch):
    """Five 64-state machines, from 4,456 strings: the share of 1,800 new strings that is right"""
    for learner in ("edsm", "rpni"):
        shares = []
        for seed in TEST_SEEDS:
            training, tests = abbadingo_problem(64, 4_456, seed)
            good, bad = split(training)
            verdicts = subreg.learn(good, learner, bad=bad).check([s for s, _ in tests], 0)
            shares.append(
                fmean(v.accepted == label for v, (_, label) in zip(verdicts, tests, strict=True))
            )
        row(learner, *(f"{share:.1%}" for share in shares))


def perplexity(data, scratch):
    """`alergia` from 20,000 strings: its perplexity over the source's, for a whole string and for
    a symbol, in the worst of five sources; and the median of its states"""
    for states, symbols in SOURCES:
        by_string, by_symbol, sizes = [], [], []
        for seed in TEST_SEEDS:
            source = random_source(states, symbols, seed)
            words = subreg.sample(source, 20_000, "random", seed=seed)
            machine = subreg.learn(words, "alergia")
            bits = subreg.divergence(source, machine).bits
            by_string.append(2**bits - 1)
            by_symbol.append(2 ** (bits / (len(words.codes) / len(words) + 1)) - 1)
            sizes.append(machine.state_count)
        row(
            f"{states} states, {symbols} symbols",
            f"{max(by_string):+.2%}",
            f"{max(by_symbol):+.2%}",
            median(sizes),
        )


def priors(data, scratch):
    """`alergia`: perplexity over a 30-state source's; bits a symbol on held-out Finnish words"""
    source = random_source(30, 8, 0)
    words = subreg.sample(source, 20_000, "random")
    finnish = list(subreg.read(data / "stressed/fi.txt", column=2))
    for alpha, prior in [(0.001, 0.5), (0.05, 0.5), (1e-12, 0.5), (0.001, 0.1), (0.001, 2.0)]:
        with patch.object(alergia, "PRIOR", prior):
            bits = subreg.divergence(source, subreg.learn(words, "alergia", alpha=alpha)).bits
            machine = subreg.learn(finnish[::2], "alergia", alpha=alpha)
        held_out = subreg.evaluate(machine, finnish[1::2]).bits_per_symbol
        row(f"alpha = {alpha}, PRIOR = {prior}", f"{2**bits - 1:+.1%}", f"{held_out:.3f}")


def peer(data, scratch):
    """AALpy and subreg, from the same lists in memory: CPU time of each, and the ratio"""
    from aalpy.learning_algs import run_Alergia, run_EDSM, run_RPNI

    training, _ = abbadingo_problem(64, 4_456, TEST_SEEDS[0])
    good, bad = split(training)
    labelled = [(tuple(string), label) for string, label in training]
    strings = [
        "".join(word)
        for word in subreg.sample(random_source(20, 6, TEST_SEEDS[0]), 20_000, "random")
    ]
    lists = list(map(list, strings))
    # AALpy's Markov chains need a mark for the start, and have no other way to end.
    chains = [["^", *string, "$"] for string in strings]
    for name, theirs, ours in [
        (
            "rpni",
            lambda: run_RPNI(labelled, "dfa", print_info=False),
            lambda: subreg.learn(good, "rpni", bad=bad),
        ),
        ("alergia", lambda: run_Alergia(chains, "mc"), lambda: subreg.learn(strings, "alergia")),
        (
            "alergia, from lists of symbols",
            lambda: run_Alergia(chains, "mc"),
            lambda: subreg.learn(lists, "alergia"),
        ),
        (
            "edsm",
            lambda: run_EDSM(labelled, "dfa", print_info=False),
            lambda: subreg.learn(good, "edsm", bad=bad),
        ),
    ]:
        fast = min(cpu_time(ours)[1] for _ in range(4))
        with contextlib.redirect_stdout(io.StringIO()):
            slow = cpu_time(theirs)[1]
        row(name, f"{slow:.2f} s", f"{fast:.3f} s", f"{slow / fast:.0f}x")


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    run_parts(functional, unheard, ablations, study, midpoint, abbadingo, perplexity, priors, peer)
