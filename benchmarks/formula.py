"""Results of `formula`: `SUBREG_DATA=... python benchmarks/formula.py [PART...]`."""

import random
import time
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import combinations
from statistics import fmean, median
from typing import NamedTuple
from unittest.mock import patch

from measure import row, run_parts
from mlregtest import (
    TEST_SETS,
    accuracy,
    class_of,
    drawn,
    drawn_tests,
    halves,
    published,
    shared_names,
    target_of,
)

import subreg
from subreg.api.learning import open_features
from subreg.constraints.scope import Scope
from subreg.formulas.parser import parse_formula

FEATURE_TABLES = ("words/quechua-roots/Features.txt", "words/shona-verbs/Features.txt")
# V is the tier of the vowels, and C that of the consonants. A letter is a natural class on it.
PLANTED = {
    "a ban on a tier": "not <{A} {B} on {V}>",
    "harmony": "not <{A} {notA} on {V}> and not <{notA} {A} on {V}>",
    "a ban at any distance": "not <{X} ... {Y}>",
    "a ban of neighbours, and one at the end": "not <{X} {A}> and not <{Y} $ on {C}>",
    "at most one": "at most 1 <{X}>",
    "an implication": "<{X}> implies <^ {A} on {V}>",
    "an even number": "0 mod 2 <{A}>",
}


class Result(NamedTuple):
    name: str
    accuracies: list[float]
    # None where the target is not at hand.
    exact: bool | None
    seconds: float
    is_formula: bool


def timed(good, bad, **options):
    start = time.process_time()
    model = subreg.learn(good, "formula", bad=bad, **options)
    return model, time.process_time() - start


@cache
def warm_up():
    """So that no time includes compiling."""
    target = subreg.load("regex:(a(ab)*b|c)*")
    timed(*subreg.sample(target, 200, "random", word_lengths="5..15", labelled=True))


def result(data, name, sample, tests):
    warm_up()
    model, seconds = timed(*sample)
    path = data / "mlregtest" / f"{name}.att"
    exact = subreg.compare(model, path).equivalent if path.exists() else None
    accuracies = [accuracy(model, *each) for each in tests]
    return Result(name, accuracies, exact, seconds, isinstance(model, subreg.Formula))


@cache
def drawn_language(data, name):
    target = target_of(data, name)
    return target, list(drawn_tests(target).values())


def with_wrong_labels(name, good, bad):
    """One label in twenty is wrong."""
    rows = [(word, True) for word in good] + [(word, False) for word in bad]
    wrong = set(random.Random(name).sample(range(len(rows)), len(rows) // 20))
    rows = [(word, label != (number in wrong)) for number, (word, label) in enumerate(rows)]
    return [[word for word, label in rows if label == side] for side in (True, False)]


def drawn_results(data, names, size=1_000):
    results = []
    for name in names:
        target, tests = drawn_language(data, name)
        results.append(result(data, name, drawn(target, size, 0), tests))
    return results


def summary(title, results):
    means = [fmean(column) for column in zip(*(each.accuracies for each in results), strict=True)]
    known = [each.exact for each in results if each.exact is not None]
    times = [each.seconds for each in results]
    cells = [f"{mean:.3f}" for mean in (*means, fmean(means))]
    times = f"{median(times):.2f}", f"{max(times):.1f}"
    row(f"{title} ({len(results)})", *cells, f"{sum(known)}/{len(known)}", *times)


def shared(data, scratch):
    """The published files: SR, LR, SA, LA, mean, exactly right, median and most seconds"""
    clean, noisy = [], []
    for name in shared_names(data):
        good, bad = published(data, name, "Train")
        tests = [published(data, name, f"Test{part}") for part in TEST_SETS]
        clean.append(result(data, name, (good, bad), tests))
        noisy.append(result(data, name, with_wrong_labels(name, good, bad), tests))
    for kind in sorted({class_of(each.name) for each in clean}):
        summary(kind, [each for each in clean if class_of(each.name) == kind])
    summary("all", clean)
    summary("all, with 5% of the labels wrong", noisy)
    row("right on every test word", sum(min(each.accuracies) == 1 for each in clean))
    row("answered with an automaton", sum(not each.is_formula for each in clean))
    for each in (each for each in clean if fmean(each.accuracies) < 0.95):
        summary(each.name, [each])


def other_languages(data, scratch):
    """The same figures for drawn samples of other languages"""
    shaping, set_aside = halves(data)
    summary("shaping", drawn_results(data, shaping))
    summary("set aside", drawn_results(data, set_aside))


def constants(data, scratch):
    """The shaping half, without one part of the method at a time"""
    names = halves(data)[0]
    for title, changes in {
        "the defaults": {},
        "no size principle": {"search.SizePrinciple.narrowed": lambda self: self._shortest},
        "no annealing": {"machines.RUNS": ()},
        "a beam of one atom": {"beam.WIDTH": 1},
        "no patience": {"beam.PATIENCE": 1},
        "no cheap repeats": {"descriptions.REPEAT": 100, "edits.REPEAT": 100},
        "another seed": {"machines.SEED": 1, "size_principle.SEED": 1},
    }.items():
        with patched(changes):
            summary(title, drawn_results(data, names))


def escapes(data, scratch):
    """The shaping half from 100 words, without the ways out of a dead end"""
    ways = {"beam.OPTIMISM": 1, "selection.PATIENCE": 0}
    for names in (some for count in range(3) for some in combinations(ways, count)):
        with patched({name: ways[name] for name in names}):
            summary(" ".join(names) or "the defaults", drawn_results(data, halves(data)[0], 100))


@contextmanager
def patched(changes):
    with ExitStack() as patches:
        for name, value in changes.items():
            patches.enter_context(patch(f"subreg.learners.formula.{name}", value))
        yield


def random_labels(data, scratch):
    """Random words with random labels: samples that get a formula, median seconds"""
    warm_up()
    for symbols, count, rounds in (4, 20, 40), (4, 100, 20), (4, 1_000, 10), (64, 1_000, 10):
        alphabet, runs = [chr(0x100 + code) for code in range(symbols)], []
        for rng in map(random.Random, range(rounds)):
            words = [rng.choices(alphabet, k=rng.randint(8, 29)) for _ in range(count)]
            runs.append(timed(words[: count // 2], words[count // 2 :]))
        found = sum(str(model) not in ("true", "false") for model, _ in runs)
        seconds = median(seconds for _, seconds in runs)
        row(f"{count:,} words over {symbols} symbols", f"{found}/{rounds}", f"{seconds:.2f}")


def planted_sample(template, path, rng):
    """A formula with random natural classes, and words of CV(C) syllables which it splits."""
    sheet = open_features(str(path), None)
    table = sheet.table(sorted(sheet.names))
    scope = Scope(sheet.names, table=table)
    syllabic = next(value[1:] for value in table.values if value.startswith("+syl"))
    vowels, consonants = (sorted(table.values[sign + syllabic]) for sign in "+-")

    def natural(among):
        values = [v for v in table.values if 1 < len(table.values[v] & set(among)) < len(among) - 1]
        return rng.choice(sorted(values))

    def word():
        parts = (consonants, vowels, consonants)
        shapes = [parts[: rng.choice((2, 2, 3))] for _ in range(rng.randint(1, 4))]
        return tuple(rng.choice(part) for shape in shapes for part in shape)

    words = list(dict.fromkeys(word() for _ in range(5_000)))
    while True:
        names = {name: f"[+{syllabic} {natural(vowels)}]" for name in "AB"}
        names |= {name: f"[-{syllabic} {natural(consonants)}]" for name in "XY"}
        names |= {"V": f"[+{syllabic}]", "C": f"[-{syllabic}]"}
        text = template.format(**names, notA=names["A"].replace(" ", " ¬"))
        target = subreg.Formula(scope.alphabet, parse_formula(text, scope), table)
        labels = [verdict.accepted for verdict in target.check(words, 0)]
        if 0.15 < fmean(labels) < 0.85:
            return target, list(zip(words, labels, strict=True))


def features(data, scratch):
    """Planted formulas, from 1,000 words: samples with no error on 3,000 more, accuracy, seconds"""
    warm_up()

    def sides(rows):
        return [[word for word, label in rows if label == side] for side in (True, False)]

    for title, template in PLANTED.items():
        runs = []
        for table, seed in ((table, seed) for table in FEATURE_TABLES for seed in range(2)):
            _, rows = planted_sample(template, data / table, random.Random(seed))
            model, seconds = timed(*sides(rows[:1_000]), features=data / table)
            runs.append((accuracy(model, *sides(rows[1_000:4_000])), seconds))
        accuracies, times = zip(*runs, strict=True)
        figures = f"{fmean(accuracies):.4f}", f"{median(times):.1f}"
        row(title, f"{accuracies.count(1)}/{len(runs)}", *figures)


def growth(data, scratch):
    """CPU seconds for 1,000, 10,000 and 100,000 words"""
    warm_up()
    for name in ("04.04.SF.0.0.2", "16.16.LT.2.1.1", "64.64.SP.2.1.0"):
        samples = [drawn(target_of(data, name), size, 0) for size in (1_000, 10_000, 100_000)]
        row(name, *(f"{timed(*sample)[1]:.1f}" for sample in samples))


if __name__ == "__main__":
    run_parts(shared, other_languages, constants, escapes, random_labels, features, growth)
