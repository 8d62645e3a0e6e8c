"""Invented targets and their samples, for the benchmarks and the tests. All are seeded."""

import math
import random
from itertools import product

import subreg

CONSONANTS, CODAS, VOWELS = "ptkbdgsmnlr", "ptksmnlr", "aeiouə"

# What makes a syllable heavy, by its vowel, whether that is long, and its coda.
CRITERIA = {
    "long vowel or coda": lambda vowel, long, coda: long or bool(coda),
    "long vowel": lambda vowel, long, coda: long,
    "long vowel or sonorant coda": lambda vowel, long, coda: long or coda in list("mnlr"),
    "coda": lambda vowel, long, coda: bool(coda),
    "vowel a e o": lambda vowel, long, coda: vowel in "aeo",
}
STYLES = ("dots", "no dots", "accents")


def abbadingo_problem(states, size, seed, tests=1_800):
    """Labelled strings to learn from, and others to test on, by the competition's recipe.

    The target is the minimal part of a random machine with 5/4 of so many states, redrawn until
    its depth is 2 log2(states) - 2. Strings are uniform among those up to five symbols longer.
    """
    rng, depth, drawn = random.Random(seed), round(2 * math.log2(states)) - 2, 5 * states // 4
    while True:
        arcs = [(q, symbol, rng.randrange(drawn)) for q in range(drawn) for symbol in "01"]
        finals = [q for q in range(drawn) if rng.random() < 0.5]
        target = subreg.minimise(subreg.Automaton.from_arcs(arcs, [0], finals))
        if max(way[0] for way in target.parts[0].ways_in().values() or [[0]]) == depth:
            break
    strings = [bin(number)[3:] for number in rng.sample(range(1, 2 ** (depth + 6)), size + tests)]
    labelled = [
        (s, verdict.accepted) for s, verdict in zip(strings, target.check(strings, 0), strict=True)
    ]
    return labelled[:size], labelled[size:]


def random_source(states, symbols, seed):
    """A deterministic source in which every state is reached, has some symbols, and may end."""
    rng, alphabet = random.Random(seed), [str(number) for number in range(symbols)]
    arcs, finals = [], {}
    for state in range(states):
        own = rng.sample(alphabet, rng.randint(2, symbols))
        weights = [rng.expovariate(1) for _ in own]
        finals[state] = rng.uniform(0.02, 0.2)
        for place, (symbol, weight) in enumerate(zip(own, weights, strict=True)):
            target = rng.randrange(states) if place else (state + 1) % states
            arcs.append((state, symbol, target, (1 - finals[state]) * weight / sum(weights)))
    return subreg.ProbabilisticAutomaton.from_probabilities(arcs, {0: 1}, finals)


def lexicon(system, criterion, style, size, seed, exceptions=0.0):
    """Words of 1 to 7 syllables: each as it is transcribed, without stress, and as weights."""
    rng, words = random.Random(seed), []
    while len(words) < size:
        (length,) = rng.choices(range(1, 8), [6, 22, 28, 22, 12, 7, 3])
        rhymes = [
            (rng.choice(VOWELS), rng.random() < 0.25, rng.choice(CODAS) * (rng.random() < 0.3))
            for _ in range(length)
        ]
        weights = ["LH"[CRITERIA[criterion](*rhyme)] for rhyme in rhymes]
        if not (forms := system.stressings(weights)):
            continue
        stresses = list((form := rng.choice(forms)).stresses)
        if length > 1 and 2 in stresses and rng.random() < exceptions:
            main = stresses.index(2)
            other = rng.choice([place for place in range(length) if place != main])
            stresses[main], stresses[other] = stresses[other], 2
        syllables = [(rng.choice(CONSONANTS), *rhyme) for rhyme in rhymes]
        words.append(
            (_written(syllables, stresses, style), _written(syllables, [0] * length, style), form)
        )
    return words


def _written(syllables, stresses, style):
    texts = []
    for (onset, vowel, long, coda), stress in zip(syllables, stresses, strict=True):
        mark, accent = ("", "ˌ", "ˈ")[stress], ("", "\u0300", "\u0301")[stress]
        start = onset + vowel + accent if style == "accents" else mark + onset + vowel
        texts.append(start + "ː" * long + coda)
    return ("." if style == "dots" else "").join(texts)


def stress_by_shape(system, longest=7):
    shapes = (own for length in range(1, longest + 1) for own in product("LH", repeat=length))
    return {shape: {form.stresses for form in system.stressings(shape)} for shape in shapes}


def tonal_lexicon(size, seed):
    """Words with no voiced obstruent in a coda, and no two high tones in a row."""
    rng, words = random.Random(seed), []
    for _ in range(size):
        syllables, high = [], False
        for _ in range(rng.randint(2, 4)):
            high = not high and rng.random() < 0.5
            vowel = rng.choice("aeiou") + ("\u0301" if high else "\u0300")
            coda = rng.choice("ptksfmnl") if rng.random() < 0.4 else ""
            syllables.append(rng.choice("ptkbdɡsfzvmnl") + vowel + coda)
        words.append(".".join(syllables))
    return words
