"""MLRegTest's languages, and samples of them like those of van der Poel and others (2024)."""

import gzip
import zlib
from itertools import product
from statistics import fmean

import subreg
from subreg.languages.conversion import minimal_acceptor
from subreg.languages.sampling.labelled import labelled_words
from subreg.languages.sampling.natural import Natural
from subreg.languages.sampling.random_words import Lengths

SHORT, LONG = Lengths.parse("20..29"), Lengths.parse("31..50")
TEST_SETS = ("SR", "LR", "SA", "LA")
MAX_STATES = 1_000_000


def shared_names(data):
    return sorted(path.name.split("_")[0] for path in data.glob("mlregtest-small/*_Train.txt.gz"))


def class_of(name):
    return name.split(".")[2]


def halves(data, per_class=4):
    """Languages to shape the method on, and others set aside. Neither has a shared language."""
    names = {path.stem for path in data.glob("mlregtest/*.att")} - set(shared_names(data))
    by_class = {}
    for name in sorted(names, key=lambda name: zlib.crc32(name.encode())):
        by_class.setdefault(class_of(name), []).append(name)
    return [
        [name for _, group in sorted(by_class.items()) for name in group[half::2][:per_class]]
        for half in (0, 1)
    ]


def target_of(data, name):
    return minimal_acceptor(subreg.load(data / "mlregtest" / f"{name}.att"), MAX_STATES)


def drawn(target, size, seed, lengths=SHORT, bad_words="labelled", errors=0.0):
    natural = Natural(errors=errors)
    return labelled_words(target, size // 2, bad_words, lengths, natural, seed, MAX_STATES)


def drawn_tests(target, size=400, seed=1_000):
    """Short or long words, which are random or come in adversarial pairs."""
    kinds = product(("labelled", "near_misses"), (SHORT, LONG))
    sets = [drawn(target, size, seed, lengths, bad_words) for bad_words, lengths in kinds]
    return dict(zip(TEST_SETS, sets, strict=True))


def published(data, name, part):
    """The good and the bad words of one of a shared language's files."""
    with gzip.open(data / "mlregtest-small" / f"{name}_{part}.txt.gz", "rt", encoding="utf-8") as f:
        rows = [line.split() for line in f]
    return [[tuple(word) for word, label in rows if label == side] for side in ("TRUE", "FALSE")]


def accuracy(model, good, bad):
    right = [verdict.accepted for verdict in model.check(good, 0)]
    return fmean(right + [not verdict.accepted for verdict in model.check(bad, 0)])
