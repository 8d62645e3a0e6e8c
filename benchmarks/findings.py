"""The findings of `weighted`: `SUBREG_DATA=... python benchmarks/findings.py [PART...]`."""

import csv
import logging
import random
import re
import unicodedata
from collections import defaultdict
from functools import cache
from itertools import islice, pairwise, product
from statistics import fmean, median
from unittest.mock import patch

from measure import row, run_parts

import subreg
from subreg.constraints.factors import members

# The method was shaped on these. The other lists were set aside before it was begun.
SHAPING = ("Finnish", "Turkish", "Shona", "Navajo", "Quechua", "Russian")
SAME = 0.6
# Enough to put the findings in order.
ITERATIONS = 10


@cache
def lexicon(path):
    """Its different words, and its features."""
    features = "ipa" if path.suffix == ".tsv" else path.with_name("Features.txt")
    return sorted({tuple(item.symbols) for item in subreg.read(path)}), features


def textbook_rows(data):
    with (data / "lexicons/patterns.tsv").open(encoding="utf-8") as file:
        return {own["language"]: own for own in csv.DictReader(file, delimiter="\t")}


def findings(words, features=None):
    """The other terms come after them and do not change them, so they are not sought."""
    with (
        patch("subreg.learners.weighted.terms.worthwhile_terms", lambda *_: ()),
        patch("subreg.maxent.fitting.Fit.refit", lambda fit, **_: bool(fit.improve(ITERATIONS))),
    ):
        model = subreg.learn(words, "weighted", features=features)
    return [own for own in model.weighted if own.finding]


def bigram_words(words, rng):
    following = defaultdict(list)
    for word in words:
        for one, other in pairwise((None, *word, None)):
            following[one].append(other)
    while True:
        word = [rng.choice(following[None])]
        while word[-1]:
            word.append(rng.choice(following[word[-1]]))
        yield tuple(word[:-1])


def places(words, tier, pairs):
    return {
        (number, place)
        for number, word in enumerate(words)
        for (_, one), (place, other) in pairwise(p for p in enumerate(word) if p[1] in tier)
        if (one, other) in pairs
    }


def banned(constraint):
    """Its tier, and the pairs that it bans there."""
    pairs = (product(*map(members, own.positions)) for own in constraint.instances)
    return constraint.tier, set().union(*pairs)


def overlap(one, other):
    return 2 * len(one & other) / (len(one) + len(other) or 1)


def textbook(own, words):
    spelling = {unicodedata.normalize("NFD", s): s for s in set().union(*words)}

    def symbols(text):
        return {spelling.get(unicodedata.normalize("NFD", s)) for s in text.split()}

    blocks = (map(symbols, re.findall(r"\{(.*?)\}", part)) for part in own["banned"].split(";"))
    return symbols(own["tier"]), set().union(*(product(*block) for block in blocks))


def judged(data, own):
    """The findings; the textbook's overlap with each; and how many of a half's first five recur."""
    words, features = lexicon(data / own["file"])
    source = bigram_words(words, random.Random(0))
    drawn = [next(source) for _ in range(5_000)]
    shuffled = random.Random(0).sample(words, len(words))
    found = [findings(some, features) for some in (words, shuffled[::2], shuffled[1::2])]
    whole, *halves = ([places(drawn, *banned(f.constraint)) for f in some] for some in found)
    wanted = places(drawn, *textbook(own, words))
    recurring = [
        any(overlap(one, other) >= SAME for other in others)
        for ones, others in (halves, halves[::-1])
        for one in ones[:5]
    ]
    return found[0], [overlap(wanted, each) for each in whole], recurring


def report(data, languages):
    for language in languages:
        found, overlaps, recurring = judged(data, textbook_rows(data)[language])
        best = max(overlaps[:5], default=0)
        rank = overlaps.index(best) + 1 if best >= SAME else "none"
        row(language, len(found), rank, f"{best:.2f}", f"{sum(recurring)} of {len(recurring)}")
        for own in found:
            row(f"  {own.name}: {own.text()}")


def shaping(data, scratch):
    """Shaping lists: findings; the textbook's rank and overlap; halves' findings that recur"""
    report(data, SHAPING)


def held_out(data, scratch):
    """The same for the lists that were set aside"""
    report(data, [language for language in textbook_rows(data) if language not in SHAPING])


def lists_without_patterns(data, rng):
    consonants, vowels = "ptkmnsrlv", "aeiou"

    def root(shape):
        return tuple(rng.choice(vowels if place == "V" else consonants) for place in shape)

    yield "all CVC roots", list(product(consonants, vowels, consonants))
    for shape in ("CVCC", "CVCV", "CCVCVC"):
        yield f"{shape} roots", [root(shape) for _ in range(2_000)]
    yield "88 words ten times", [root("CVCVCV") for _ in range(88)] * 10
    for stems in (300, 3_000):
        suffixes = [root(rng.choice(["VC", "CV", "VCV", "CVCV", "CVCVC"])) for _ in range(8)]
        stemmed = [root(rng.choice(["CVC", "CVCV", "CVCVC"])) for _ in range(stems)]
        yield f"{stems} stems, 8 suffixes", [a + b for a in stemmed for b in suffixes]
        yield f"{stems} stems, one suffix each", [a + rng.choice(suffixes) for a in stemmed]
    source = bigram_words(lexicon(data / textbook_rows(data)["Finnish"]["file"])[0], rng)
    yield "Finnish bigram words", [next(source) for _ in range(8_000)]
    slots = [consonants, "aeo", consonants, "aiu", consonants, "aeiou", consonants, "ei"]
    yield "other vowels in each syllable", [tuple(map(rng.choice, slots)) for _ in range(2_000)]


def invented_counts(data, seeds):
    counts = defaultdict(lambda: [0, 0])
    for seed in range(seeds):
        for name, words in lists_without_patterns(data, random.Random(seed)):
            for column, features in enumerate(("ipa", None)):
                counts[name][column] += len(findings(words, features))
    return counts


def invented(data, scratch):
    """Findings in lists that have no pattern, over three seeds: with features, without"""
    for name, counts in invented_counts(data, 3).items():
        row(name, *counts)
    for own in findings(*lexicon(data / "lexicons/wikipron/epo_latn_broad.tsv")):
        row(f"Esperanto: {own.name}")


# The last list was set aside.
PLANTED = {
    "Shona": [
        "*[αhigh][-αhigh] on [+syll]",
        "*[+back][-back] on [+syll]",
        "*[+lab][+lab] on [-syll]",
        "*[αvoice][-αvoice] on [-sonorant]",
    ],
    "Finnish": [
        "*[αround][-αround] on [+syl]",
        "*[+back][-back] on [+syl]",
        "*[+cor][+cor] on [-syl]",
        "*[+nas][-cont] on [-syl]",
    ],
    "Azerbaijani": [
        "*[αhi][-αhi] on [+syl]",
        "*[-back][+back] on [+syl]",
        "*[+lab][+lab] on [-syl]",
        "*[αvoi][-αvoi] on [-son]",
    ],
}
TRIALS = 5


def planted_words(words, tier, pairs, kept, count, rng):
    """From the bigrams. Each violation leaves a word the chance `kept`."""
    drawn = set()
    for word in bigram_words(words, rng):
        if rng.random() < kept ** len(places([word], tier, pairs)):
            drawn.add(word)
        if len(drawn) == count:
            return sorted(drawn)


def planted_trials(words, features, ban, kept):
    """The trials whose one finding is the ban; those of their intervals that cover the mean."""
    rng, exact = random.Random(0), []
    probes = list(islice(bigram_words(words, rng), 3_000))
    for _ in range(TRIALS):
        found = findings(planted_words(words, *ban, kept, 4_000, rng), features)
        meanings = [places(probes, *banned(each.constraint)) for each in found]
        # Symbols that are too rare for the sample may fall on either side.
        if len(found) == 1 and overlap(meanings[0], places(probes, *ban)) > 0.99:
            exact += found
    ratios = [each.observed / each.expected for each in exact]
    return len(exact), sum(e.interval[0] <= fmean(ratios) <= e.interval[1] for e in exact)


def planted(data, scratch):
    """Of five trials: exact findings, intervals that cover; with 1 in 20 kept, with 1 in 4"""
    given = scratch / "planted.txt"
    for language, texts in PLANTED.items():
        words, features = lexicon(data / textbook_rows(data)[language]["file"])
        given.write_text("\n".join(texts), encoding="utf-8")
        model = subreg.learn(words, "weighted", features=features, constraints=given)
        for text in texts:
            ban = banned(model.constraint(text))
            counts = [planted_trials(words, features, ban, kept) for kept in (0.05, 0.25)]
            row(f"{language}: {text}", *counts[0], *counts[1])


def constants(data, scratch):
    """Shaping lists: textbook patterns found, median findings, share that recurs; invented ones"""

    def measure(name):
        results = [judged(data, textbook_rows(data)[language]) for language in SHAPING]
        hits = sum(max(overlaps[:5], default=0) >= SAME for _, overlaps, _ in results)
        recurring = [each for *_, some in results for each in some]
        counts = median(len(found) for found, *_ in results)
        wrong = sum(map(sum, invented_counts(data, 1).values()))
        row(name, hits, counts, f"{sum(recurring)} of {len(recurring)}", wrong)

    for name, value in [
        ("blocks.PRICE", 1.0),
        ("blocks.PRICE", 2.0),
        ("blocks.OVERHEAD", 10.0),
        ("search.HIGHEST_ODDS", 1.0),
        ("search.PATIENCE", 1),
        ("null_model.LAST_RANK", 0),
        ("null_model.SHARED_SYMBOLS", 6),
    ]:
        with patch(f"subreg.learners.findings.{name}", value):
            measure(f"{name.split('.')[-1]} = {value}")


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    run_parts(shaping, held_out, invented, planted, constants)
