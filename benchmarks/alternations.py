"""Rewrite rules: accuracy from pairs and from paradigms, ablations, and speed.

Run as `python benchmarks/alternations.py [PART...]`, with SUBREG_DATA set. Times are CPU seconds.
"""

import logging
import math
import random
import resource
import shutil
import subprocess
import time
from collections import Counter
from itertools import filterfalse
from statistics import mean, median

import planted_rules
from measure import changed, row, run_command, run_parts

import subreg
from subreg.alternations.learning.pairs import learn_from_pairs
from subreg.alternations.rules import Pair

SIZES = {"turkish": 100, "latin": 97, "english": 1_000}


def timed(job, *arguments, **options):
    start = time.process_time()
    return job(*arguments, **options), time.process_time() - start


def cells(path):
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()[1:]]


def accuracy(rules, pairs):
    derived = rules.derive(underlying for underlying, _ in pairs)
    return mean(
        "".join(d.output or "") == "".join(s) for d, (_, s) in zip(derived, pairs, strict=True)
    )


def from_samples(data, language, seeds=range(10)):
    """The mean accuracy on the pairs that were not drawn, the most rules, and the mean time."""
    folder, results = data / "alternations" / language, []
    pairs = [tuple(map(subreg.characters, line[:2])) for line in cells(folder / "pairs.tsv")]
    for seed in seeds:
        shuffled, size = random.Random(seed).sample(pairs, len(pairs)), SIZES[language]
        learned, seconds = timed(
            subreg.learn_rules, shuffled[:size], features=folder / "features.tsv"
        )
        results.append(
            (accuracy(learned.rules, shuffled[size:]), len(learned.rules.rules), seconds)
        )
    right, rules, seconds = zip(*results, strict=True)
    return f"{mean(right):.4f}", max(rules), f"{mean(seconds):.1f}"


def pairs(data, _):
    """From pairs, over ten seeds: accuracy on the other pairs, the most rules, and seconds."""
    for language, size in SIZES.items():
        row(f"{language}, {size:,} pairs", *from_samples(data, language))


def planted(*_, seeds=range(1_000, 1_020)):
    """Random rule sets, from 1,000 pairs: trials with 99% of new words right, and seconds."""
    shown, results = Counter(), {0: [], 0.02: []}
    for seed in seeds:
        texts = planted_rules.random_rules(seed)
        new = planted_rules.random_pairs(texts, 1_000, -seed)
        shown.update(planted_rules.interactions(texts, [word for word, _ in new]))
        for wrong, found in results.items():
            given = [Pair(*pair) for pair in planted_rules.random_pairs(texts, 1_000, seed, wrong)]
            learned, seconds = timed(learn_from_pairs, given, planted_rules.rule_set([]))
            found.append((accuracy(learned.rules, new) >= 0.99, seconds))
    for wrong, found in results.items():
        right, seconds = zip(*found, strict=True)
        row(
            f"{wrong:.0%} wrong",
            f"{sum(right)} of {len(right)}",
            f"{median(seconds):.1f}",
            f"{max(seconds):.1f}",
        )
    row(", ".join(f"{kind} {count}" for kind, count in shown.items()))


def stems_right(path):
    learned, seconds = timed(subreg.learn_paradigms, path, features="ipa", header=True)
    lines = path.with_suffix(".stems").read_text(encoding="utf-8").splitlines()
    # A few lines allow several stems.
    wanted = (set(map(subreg.characters, line.replace(" ", "").split("\t"))) for line in lines)
    return mean(map(set.__contains__, wanted, learned.stems)), seconds


def hidden_right(path):
    """One cell of each row is hidden. Where rows have two, that is done to half of them in turn."""
    table, chance, right = cells(path), random.Random(0), []
    if len(table[0]) == 1:
        return math.nan
    hidden = [chance.choice([n for n, cell in enumerate(forms) if cell]) for forms in table]
    turns = 1 if median(sum(map(bool, forms)) for forms in table) > 2 else 2
    for turn in range(turns):
        given = [forms.copy() for forms in table]
        numbers = range(turn, len(table), turns)
        for number in numbers:
            # A row and a column keep their last form.
            column = [forms[hidden[number]] for forms in given]
            if min(sum(map(bool, forms)) for forms in (column, given[number])) > 1:
                given[number][hidden[number]] = ""
        rules = subreg.learn_paradigms(given, features="ipa", header=False).rules
        filled = subreg.fill_paradigms(rules, given, header=False)
        right += [
            filled[n].forms[hidden[n]] == subreg.characters(table[n][hidden[n]])
            for n in numbers
            if not given[n][hidden[n]]
        ]
    return mean(right)


def problems(data, half):
    return sorted((data / "alternations/paradigms").glob("*.tsv"))[half::2]


def solved(paths):
    results = []
    for path in paths:
        stems, seconds = stems_right(path)
        results.append((stems, hidden_right(path), seconds))
        row(path.stem, *(f"{figure:.2f}" for figure in results[-1]))
    stems, hidden, seconds = zip(*results, strict=True)
    row(
        "mean, mean, median",
        f"{mean(stems):.3f}",
        f"{mean(filterfalse(math.isnan, hidden)):.3f}",
        f"{median(seconds):.1f}",
    )


def shaping(data, _):
    """The paradigm problems that shaped the method: stems, hidden cells, and seconds."""
    solved(problems(data, 0))


def aside(data, _):
    """The paradigm problems that were set aside: stems, hidden cells, and seconds."""
    solved(problems(data, 1))


def planted_accuracy(seed):
    texts = planted_rules.random_rules(seed)
    given = [Pair(*pair) for pair in planted_rules.random_pairs(texts, 300, seed)]
    learned = learn_from_pairs(given, planted_rules.rule_set([]))
    return accuracy(learned.rules, planted_rules.random_pairs(texts, 1_000, -1 - seed))


def ablations(data, _):
    """With one constant changed. Turkish from 100 pairs: accuracy, the most rules, and seconds.
    Then the mean accuracy for 30 random rule sets, from 300 pairs."""
    changes = {
        "objective.UNFILLED": 1.0,
        "descriptions.RULE_LENGTH": 0,
        "descriptions.UNCONDITIONAL_LENGTH": 0,
        "pairs.RESTART_EFFORT": 0,
        "search._TRIED_CHANGES": 1,
        "search._FILLED_IN_STEPS": 0,
        "changes._COMMONEST": 2,
        "environments._TRIED_TIERS": 1,
        "environments._SEEDS": (),
    }
    for name in changed("alternations.learning", changes.items()):
        row(name, *from_samples(data, "turkish"), f"{mean(map(planted_accuracy, range(30))):.4f}")


def weights(data, _):
    """The shaping problems with one constant changed: stems, hidden cells, and seconds."""
    changes = {
        "paradigms.tables.ERROR_WEIGHT": 1.0,
        "paradigms.lexicon.UNFAITHFUL": 0,
        "paradigms.search.EFFORT": 1_000_000,
        "paradigms.search._GUESSES": 1,
        "paradigms.search._COMMITTED_RULES": 1,
        "paradigms.affixes._SHAPES": 0,
        "paradigms.allomorphs._CUTS": 1,
        "paradigms.allomorphs._CROSSED": 0,
        "learning.descriptions.RULE_LENGTH": 0,
        "learning.environments._SEEDS": (),
        "learning.environments._TRIED_TIERS": 1,
        "learning.changes._COMMONEST": 2,
    }
    for name in changed("alternations", changes.items()):
        stems, seconds = zip(*map(stems_right, problems(data, 0)), strict=True)
        hidden = map(hidden_right, problems(data, 0))
        row(name, f"{mean(stems):.3f}", f"{mean(hidden):.3f}", f"{mean(seconds):.1f}")


def children_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def speed(data, folder):
    """The commands on English, start-up included: seconds and megabytes."""
    english = data / "alternations/english"
    lines = ["\t".join(line[:2]) for line in cells(english / "pairs.tsv")]
    rules, words = folder / "english.rules", folder / "words.txt"
    chance = random.Random(0)
    (folder / "small.tsv").write_text("\n".join(chance.sample(lines, 1_000)), encoding="utf-8")
    underlying = [line.partition("\t")[0] for line in chance.choices(lines, k=100_000)]
    words.write_text("\n".join(underlying) + "\n", encoding="utf-8")
    learn = "alternations", "learn", "--features", english / "features.tsv", "-o", rules
    jobs = {
        "the first run, which compiles": (*learn, folder / "small.tsv"),
        "learn from 1,000 pairs": (*learn, folder / "small.tsv"),
        f"learn from {len(lines):,} pairs": (*learn, english / "pairs.tsv"),
        "apply to 100,000 words, as JSON with steps": (
            "alternations",
            "apply",
            rules,
            words,
            "--json",
        ),
        "apply to 100,000 words, as a sheet": (
            "alternations",
            "apply",
            rules,
            words,
            "--format",
            "tsv",
        ),
    }
    for name, arguments in jobs.items():
        before = children_seconds()
        megabytes = run_command(*arguments, rounds=1)[1]
        row(name, f"{children_seconds() - before:.1f}", f"{megabytes:.0f}")
    largest = max(problems(data, 0), key=lambda path: path.stat().st_size)
    seconds, megabytes = run_command(
        "alternations", "learn", "--paradigms", largest, "--features", "ipa", "--header", rounds=1
    )
    row(f"the largest table, {largest.stem}", f"{seconds:.1f}", f"{megabytes:.0f}")
    if shutil.which("flookup"):
        subreg.save_rules(rules, folder / "r.foma")
        before = children_seconds()
        script = "foma -q -e 'source r.foma' -e 'save stack r.bin' -s; flookup -i r.bin <words.txt"
        subprocess.run(script, shell=True, cwd=folder, check=True, capture_output=True)
        row(
            "foma and flookup on the same words, without steps",
            f"{children_seconds() - before:.1f}",
        )


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    run_parts(pairs, planted, shaping, aside, ablations, weights, speed)
