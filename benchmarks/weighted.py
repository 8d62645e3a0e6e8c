"""Results of `weighted`: `SUBREG_DATA=... python benchmarks/weighted.py [PART...]`."""

import csv
import math
import random
import zlib
from collections import Counter
from statistics import fmean
from unittest.mock import patch

from measure import row, run_command, run_parts
from scipy.stats import spearmanr

import subreg

WIKIPRON = {
    "Finnish": "words/wikipron/fin_latn_broad.tsv",
    "Hungarian": "words/wikipron/hun_latn_narrow_filtered.tsv",
    "Turkish": "words/wikipron/tur_latn_broad.tsv",
}


def words_of(path):
    return [tuple(item.symbols) for item in subreg.read(path)]


def grams(words, k):
    for word in words:
        padded = ("⋊",) * (k - 1) + word + ("⋉",)
        yield from zip(*(padded[n:] for n in range(k)), strict=False)


def kneser_ney_bits(training, test, k):
    """Interpolated, with one discount for each order, from its counts of counts."""
    levels, counts = [], Counter(grams(training, k))
    for _ in range(k):
        totals, kinds, times = Counter(), Counter(), Counter(counts.values())
        for gram, count in counts.items():
            totals[gram[:-1]] += count
            kinds[gram[:-1]] += 1
        levels.insert(0, (counts, totals, kinds, times[1] / (times[1] + 2 * times[2] or 1) or 0.5))
        counts = Counter(gram[1:] for gram in counts)

    def probability(gram):
        p = 1 / len(levels[0][0])
        for width, (counts, totals, kinds, discount) in enumerate(levels, 1):
            if total := totals[gram[-width:-1]]:
                kept = max(counts[gram[-width:]] - discount, 0)
                p = (kept + discount * kinds[gram[-width:-1]] * p) / total
        return p

    return -fmean(math.log2(probability(gram)) for gram in grams(test, k))


def bits(data, scratch, widths=(2,)):
    """Bits per symbol on a tenth of the different words, k=2: weighted, Kneser-Ney"""
    for name, path in WIKIPRON.items():
        words = sorted(set(words_of(data / path)))
        held = [zlib.crc32(" ".join(word).encode()) % 10 == 9 for word in words]
        training = [word for word, out in zip(words, held, strict=True) if not out]
        known = set().union(*training)
        test = [w for w, out in zip(words, held, strict=True) if out and known.issuperset(w)]
        for k in widths:
            model = subreg.learn(training, "weighted", features="ipa", k=k)
            ours = subreg.evaluate(model, test).bits_per_symbol
            row(f"{name}, k={k}", f"{ours:.3f}", f"{kneser_ney_bits(training, test, k):.3f}")
            row(f"  {model.weighted[0].name}")


def trigram_bits(data, scratch):
    """The same for k=3"""
    bits(data, scratch, (3,))


def ratings(data, scratch):
    """Spearman with mean ratings: weighted, add-one bigram"""
    for words, features, studies in rated_lexicons(data):
        model = subreg.learn(words, "weighted", features=features)
        for name, rated in studies.items():
            correlations(name, model, words, rated)


def rated_lexicons(data):
    """Each lexicon with its features and, by study, the ratings of each nonce word."""
    for name, learning, column in [
        ("English", "EnglishLearningData", None),
        ("Polish", "PolsihLearningData", 4),
        ("Turkish", "TurkishLearningData", 1),
    ]:
        folder = data / "ratings" / name.lower()
        lines = (folder / f"{name}TestingData.txt").read_text(encoding="utf-8").splitlines()
        rows = [line.split("\t") for line in lines]
        if column is None:
            text = (folder / "EnglishJudgment.csv").read_text(encoding="utf-8-sig")
            marks = [own["likert_rating"] for own in csv.DictReader(text.splitlines())]
        else:
            marks = [own[column] for own in rows]
        rated = {}
        for own, mark in zip(rows, marks, strict=True):
            rated.setdefault(tuple(own[0].split()), []).append(float(mark))
        yield words_of(folder / f"{learning}.txt"), folder / f"{name}Features.txt", {name: rated}
    studies = {}
    for path in sorted(data.glob("ratings/english-words/*.tsv")):
        rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()[1:]]
        studies[path.stem] = {tuple(w.split()): [float(r)] for w, r in rows}
    yield words_of(data / "ratings/english-words/lexicon.txt"), "arpabet", studies


def correlations(name, model, words, rated):
    pairs, firsts = Counter(grams(words, 2)), Counter(a for a, _ in grams(words, 2))
    size, means = len(firsts), list(map(fmean, rated.values()))
    bigram = [
        sum(math.log((pairs[g] + 1) / (firsts[g[0]] + size)) for g in grams([word], 2))
        for word in rated
    ]
    ours = [verdict.score for verdict in model.check(rated)]
    row(name, *(f"{spearmanr(scores, means)[0]:.3f}" for scores in (ours, bigram)))


def bigram_source(data, scratch):
    """Long-distance constraints on words from random bigram sources, without features"""
    for count in (1_000, 100_000):
        found = []
        for rng in map(random.Random, range(3)):
            symbols = "abcdefghijklmnopqrst"
            odds = {a: [rng.gammavariate(0.6, 1) for _ in symbols] for a in " " + symbols}
            words = [" "] * count
            for number in range(count):
                while len(words[number]) < 2 or rng.random() > 0.2:
                    words[number] += rng.choices(symbols, odds[words[number][-1]])[0]
            model = subreg.learn([word[1:] for word in words], "weighted")
            found.append(sum(not own.local for own in model.weighted))
        row(f"{count:,} words", *found)


def constants(data, scratch):
    """A fifth of the Shona and Quechua training words held out: bits, long-distance constraints"""
    splits = []
    for folder in (data / "words/shona-verbs", data / "words/quechua-roots"):
        words = sorted(set(words_of(folder / "LearningData.txt")))
        random.Random(0).shuffle(words)
        splits.append((words[len(words) // 5 :], words[: len(words) // 5], folder / "Features.txt"))

    def measure(name, k=2):
        cells = []
        for training, held, features in splits:
            model = subreg.learn(training, "weighted", features=features, k=k)
            cells.append(f"{subreg.evaluate(model, held).bits_per_symbol:.3f}")
            cells.append(sum(not own.local for own in model.weighted))
        row(name, *cells)

    measure("the defaults")
    for name, values in {
        "maxent.fitting.PAIR_SPREAD": (0.5, 8),
        "maxent.shapes.COUNTED_VOWELS": (1,),
        "maxent.fitting.WEIGHT_SPREAD": (0.5,),
        "maxent.fitting.LIKENESS_DECAY": (100,),
        "maxent.fitting.OWN_SHARE": (1,),
        "learners.search.vocabulary.FAMILIARITY_ODDS": (1,),
        "learners.search.vocabulary.TIER_VALUES": (1,),
        "learners.search.vocabulary.POSITION_VALUES": (1,),
        "learners.search.vocabulary.PAIRED_SYMBOLS": (0,),
        "learners.weighted.training.ENOUGH_WORDS": (500,),
        "learners.weighted.training.SEARCHED_WORDS": (1_000,),
    }.items():
        for value in values:
            with patch(f"subreg.{name}", value):
                measure(f"{name.split('.')[-1]} = {value}")
    with patch("subreg.learners.weighted.terms.sides_of", lambda *_: None):
        measure("no shapes")
    for value in (0.25, 0.5, 4):
        with patch("subreg.maxent.fitting.TRIPLE_SPREAD", value):
            measure(f"k=3, TRIPLE_SPREAD = {value}", 3)


def speed(data, scratch):
    """Whole commands on WikiPron Finnish: seconds, peak memory"""
    words, model = data / WIKIPRON["Finnish"], scratch / "finnish.json"
    tenth, tested = scratch / "tenth.txt", scratch / "tested.txt"
    lines = [" ".join(word) + "\n" for word in words_of(words)]
    tenth.write_text("".join(lines[::10]), encoding="utf-8")
    tested.write_text("".join((lines * 2)[:100_000]), encoding="utf-8")
    subreg.learn(["ab", "ba"] * 50, "weighted")
    learning = ["--learner", "weighted", "--features", "ipa", "-o", model]
    for name, arguments, rounds in (
        ("learn a tenth", ["learn", tenth, *learning], 2),
        ("learn all", ["learn", words, *learning], 1),
        ("score 100,000 words", ["check", model, tested, "--json"], 2),
    ):
        seconds, peak = run_command(*arguments, rounds=rounds)
        row(name, f"{seconds:.1f} s", f"{peak:.0f} MB")


if __name__ == "__main__":
    run_parts(bits, trigram_bits, ratings, bigram_source, constants, speed)
