"""The criteria for a heavy syllable, and for a superheavy one, that the search tries."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subreg.core.text.ipa import sound
from subreg.core.text.vowels import BACKNESSES, HEIGHTS, VOWEL_FEATURES, vowel_features
from subreg.stress.learning.candidates import Bits
from subreg.stress.learning.lexicon import Lexicon
from subreg.stress.syllables import MAIN
from subreg.stress.weighing import OTHER_THAN, condition

FLAGS = ("long vowel", "diphthong", "two codas", "long vowel and coda", "diphthong and coda")
# There are about eight conditions to name.
_CONDITION_BITS = 3.0
_FEATURES = [(feature,) for feature in VOWEL_FEATURES] + list(product(HEIGHTS, BACKNESSES))

Sounds = frozenset[str]


class Criterion(NamedTuple):
    """A syllable is heavy if it has any of these, or is superheavy."""

    flags: Sounds = frozenset()
    codas: Sounds = frozenset()
    vowels: Sounds = frozenset()
    # This holds for both weights.
    ignore_final_consonant: bool = False
    superheavy: "Criterion | None" = None

    @property
    def levels(self) -> list["Criterion"]:
        """Those of each weight but the lightest, each as a criterion of its own."""
        ignore = self.ignore_final_consonant
        above = [self.superheavy._replace(ignore_final_consonant=ignore)] if self.superheavy else []
        return [self._replace(superheavy=None), *above]


class Criteria:
    """Those that make sense for the sounds of one lexicon."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, rhymes = lexicon, [rhyme for rhyme, _ in lexicon.rhymes]
        self.codas = frozenset(coda for rhyme in rhymes for coda in rhyme.coda)
        self.vowels = frozenset(rhyme.vowel for rhyme in rhymes)
        self.flags = frozenset(flag for flag in FLAGS if any(map(condition(flag), rhymes)))
        self._sonorants = frozenset(coda for coda in self.codas if sound(coda).sonorant)
        self._classes = _vowel_classes(self.vowels)
        shortened = [
            r._replace(coda=r.coda[: -1 if final else None]) for r, final in lexicon.rhymes
        ]
        self._rhymes = rhymes, shortened
        self._met = cache(self._meeting)
        self._vowel_conditions = cache(self._named_vowels)

    def _meeting(self, part: str, texts: Sounds, ignore: bool) -> NDArray[np.bool_]:
        if len(texts) == 1:
            return np.array(list(map(condition(" ".join([part, *texts])), self._rhymes[ignore])))
        rows = [self._met(part, frozenset([text]), ignore) for text in texts]
        return np.any(rows, axis=0) if rows else np.zeros(len(self._rhymes[0]), np.bool_)

    def weights(self, criterion: Criterion) -> Bits:
        """For each rhyme of the lexicon."""
        weights = np.zeros(len(self._rhymes[0]), np.int64)
        for weight, (flags, codas, vowels, ignore, _) in enumerate(criterion.levels, 1):
            for part, texts in (("", flags), ("coda", codas), ("vowel", vowels)):
                weights[self._met(part, texts, ignore)] = weight
        return weights

    def conditions(self, criterion: Criterion) -> dict[str, float]:
        """For one weight, as a rule file says it, each with the bits that it takes."""
        texts = {
            flag: _CONDITION_BITS + (" and " in flag) for flag in FLAGS if flag in criterion.flags
        }
        texts |= self._vowel_conditions(criterion.vowels)
        if criterion.codas == self.codas and self.codas:
            return texts | {"coda": _CONDITION_BITS}
        if criterion.codas == self._sonorants and self._sonorants:
            return texts | {"sonorant coda": _CONDITION_BITS + 1}
        return texts | _listed("coda", criterion.codas, self.codas)

    def _named_vowels(self, chosen: Sounds) -> dict[str, float]:
        """The classes that make them up, or that make up the others; a list for what is left."""
        names, others = self._classes.values(), self._covered(self.vowels - chosen)
        if chosen in self._classes or not chosen:
            return self._covered(chosen)
        denied = " and ".join(
            f"not {text}" if text in names else text.replace("vowel", f"vowel {OTHER_THAN}")
            for text in others
        )
        ways = [{denied: sum(others.values())}] if others else []
        # One class that needs no list beside it is always the better name.
        if self.vowels - chosen not in self._classes:
            ways += [self._covered(chosen), _listed("vowel", chosen, self.vowels)]
        return min(ways, key=lambda way: sum(way.values()))

    def _covered(self, chosen: Sounds) -> dict[str, float]:
        texts, left = {}, chosen
        inside = [members for members in self._classes if members <= chosen]
        while left and inside:
            members = max(inside, key=lambda members: len(members & left))
            # One vowel among several is as well named by its letter.
            if len(members & left) < min(len(left), 2):
                break
            texts[self._classes[members]] = _CONDITION_BITS + math.log2(len(self._classes))
            left -= members
        return texts | _listed("vowel", left, self.vowels, may_deny=False)

    def bits(self, criterion: Criterion) -> float:
        ignoring = _CONDITION_BITS if criterion.ignore_final_consonant else 0
        return sum(sum(self.conditions(level).values()) for level in criterion.levels) + ignoring

    def neighbours(self, criterion: Criterion) -> Iterator[Criterion]:
        yield from self._with_other_sounds(criterion)
        if criterion.superheavy:
            for other in self._with_other_sounds(criterion.superheavy):
                yield criterion._replace(superheavy=other)
        yield criterion._replace(ignore_final_consonant=not criterion.ignore_final_consonant)

    def _with_other_sounds(self, criterion: Criterion) -> Iterator[Criterion]:
        flags, codas, vowels, *_ = criterion
        yield from (criterion._replace(flags=flags ^ {flag}) for flag in sorted(self.flags))
        for sounds in (frozenset[str](), self.codas, self._sonorants):
            yield criterion._replace(codas=sounds)
        yield criterion._replace(vowels=frozenset())
        for members in self._classes:
            for sounds in (vowels | members, (vowels or self.vowels) - members):
                yield criterion._replace(vowels=sounds)
        yield from (criterion._replace(codas=codas ^ {coda}) for coda in sorted(self.codas))
        yield from (criterion._replace(vowels=vowels ^ {vowel}) for vowel in sorted(self.vowels))

    def climbed(self, start: Criterion, cost: Callable[[Criterion], float]) -> Criterion:
        """Change one thing at a time, for as long as that lowers the cost."""
        best, best_cost = start, cost(start)
        while True:
            others = dict.fromkeys(other for other in self.neighbours(best) if other != best)
            costs = {other: cost(other) for other in others}
            if not costs or min(costs.values()) >= best_cost - 1e-9:
                return best
            best, best_cost = min(costs.items(), key=lambda pair: pair[1])

    def promising(self, count: int, given: Criterion | None = None) -> list[Criterion]:
        """Those whose heavy syllables most clearly attract stress, whatever the rules are.

        A syllable is compared with the others at its place in words of its length, which the
        `given` criterion also weighs alike.
        """
        lexicon, size = self._lexicon, len(self._rhymes[0])
        shapes = 3**lexicon.lengths + lexicon.shape_numbers(self.weights(given or Criterion()))
        keys = shapes.repeat(lexicon.lengths) * lexicon.lengths.max() + lexicon.places
        slots = np.unique(keys, return_inverse=True)[1]
        # Main stress and secondary may each follow weight alone.
        tallies = []
        for stressed in (lexicon.stresses == MAIN, lexicon.stresses > 0):
            share = (np.bincount(slots, stressed) / np.bincount(slots))[slots]
            by_rhyme = (
                np.bincount(lexicon.syllables, w, size)
                for w in (stressed - share, share * (1 - share))
            )
            tallies.append(list(by_rhyme))

        def cost(criterion: Criterion) -> float:
            """Less the bits that a score test says weight is worth."""
            heavy, gain = self.weights(criterion), 0.0
            for excess, variance in tallies:
                inside, whole = variance @ heavy, variance.sum()
                spread = inside * (whole - inside) / max(whole, 1e-9)
                gain += max(float(excess @ heavy), 0) ** 2 / max(spread, 1e-3) / (2 * math.log(2))
            return float(self.bits(criterion) - lexicon.scale * gain)

        nuclei = [self.flags & set(FLAGS[:2]), self.flags & set(FLAGS[:1]), frozenset[str]()]
        codas = [self.codas, frozenset[str](), self._sonorants]
        usual = [
            Criterion(flags, heavy_codas, frozenset(), ignore)
            for flags, heavy_codas, ignore in product(nuclei, codas, (False, True))
        ]
        usual.sort(key=cost)
        found = [self.climbed(start, cost) for start in (Criterion(), usual[0])]
        different = {self.weights(each).tobytes(): each for each in reversed([*found, *usual])}
        ranked = sorted(different.values(), key=cost)[:count]
        # Beside a given criterion, another must promise more than it takes to say.
        return [each for each in ranked if not given or cost(each) < 0]


def _vowel_classes(vowels: Sounds) -> dict[Sounds, str]:
    """The different sets that features pick out, each with its plainest name."""
    classes: dict[Sounds, str] = {}
    for features in _FEATURES:
        members = frozenset(v for v in vowels if vowel_features(v).issuperset(features))
        if members and members != vowels:
            classes.setdefault(members, _class_name(features))
    return classes


def _class_name(features: Sequence[str]) -> str:
    return "schwa" if "schwa" in features else " ".join([*features, "vowel"])


def _listed(part: str, chosen: Sounds, known: Sounds, may_deny: bool = True) -> dict[str, float]:
    if not chosen:
        return {}
    others = known - chosen
    denies = may_deny and 0 < len(others) < len(chosen)
    listed = [OTHER_THAN, *sorted(others)] if denies else sorted(chosen)
    which = math.log2(len(known)) * (1 + len(others if denies else chosen))
    return {" ".join([part, *listed]): _CONDITION_BITS + which}
