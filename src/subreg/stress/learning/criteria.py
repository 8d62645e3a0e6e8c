"""The criteria for a heavy syllable that the search tries."""

import math
from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subreg.core.text.ipa import is_nasal, sound
from subreg.stress.learning.lexicon import Lexicon, subset_bits
from subreg.stress.weighing import OTHER_THAN, condition

FLAGS = ("long vowel", "diphthong", "two codas")
# There are about eight conditions to name.
_CONDITION_BITS = 3.0


class Criterion(NamedTuple):
    """A syllable is heavy if it has any of these."""

    flags: frozenset[str] = frozenset()
    codas: frozenset[str] = frozenset()
    vowels: frozenset[str] = frozenset()
    ignore_final_consonant: bool = False


class Criteria:
    """Those that make sense for the sounds of one lexicon."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, rhymes = lexicon, [rhyme for rhyme, _ in lexicon.rhymes]
        self.codas = frozenset(coda for rhyme in rhymes for coda in rhyme.coda)
        self.vowels = frozenset(rhyme.vowel for rhyme in rhymes)
        self.flags = frozenset(flag for flag in FLAGS if any(map(condition(flag), rhymes)))
        self._sonorants = frozenset(coda for coda in self.codas if sound(coda).sonorant)
        self._nasals = frozenset(filter(is_nasal, self.vowels))
        shortened = [
            r._replace(coda=r.coda[: -1 if final else None]) for r, final in lexicon.rhymes
        ]
        self._rhymes = rhymes, shortened
        self._met: dict[tuple[str, bool], NDArray[np.bool_]] = {}

    def heavy(self, criterion: Criterion) -> NDArray[np.bool_]:
        """For each rhyme of the lexicon."""
        flags, codas, vowels, ignore = criterion
        heavy = np.zeros(len(self._rhymes[0]), np.bool_)
        for text in (*flags, *(f"coda {c}" for c in codas), *(f"vowel {v}" for v in vowels)):
            if (text, ignore) not in self._met:
                self._met[text, ignore] = np.array(list(map(condition(text), self._rhymes[ignore])))
            heavy |= self._met[text, ignore]
        return heavy

    def conditions(self, criterion: Criterion) -> dict[str, float]:
        """As a rule file says it, each with the bits that it takes."""
        texts = {flag: _CONDITION_BITS for flag in FLAGS if flag in criterion.flags}
        for part, chosen, known, named in (
            ("vowel", criterion.vowels, self.vowels, {self._nasals: "nasal vowel"}),
            (
                "coda",
                criterion.codas,
                self.codas,
                {self._sonorants: "sonorant coda", self.codas: "coda"},
            ),
        ):
            if chosen and chosen in named:
                texts[named[chosen]] = _CONDITION_BITS + (named[chosen] != "coda")
            elif chosen:
                others = known - chosen
                listed = (
                    [OTHER_THAN, *sorted(others)]
                    if 0 < len(others) < len(chosen)
                    else sorted(chosen)
                )
                which = math.log2(len(known)) + subset_bits(
                    len(known), min(len(chosen), len(others))
                )
                texts[" ".join([part, *listed])] = _CONDITION_BITS + which
        return texts

    def bits(self, criterion: Criterion) -> float:
        ignoring = _CONDITION_BITS if criterion.ignore_final_consonant else 0
        return sum(self.conditions(criterion).values()) + ignoring

    def neighbours(self, criterion: Criterion) -> Iterator[Criterion]:
        flags, codas, vowels, ignore = criterion
        yield from (criterion._replace(flags=flags ^ {flag}) for flag in sorted(self.flags))
        for sounds in (frozenset[str](), self.codas, self._sonorants):
            yield criterion._replace(codas=sounds)
        for sounds in (frozenset[str](), vowels | self._nasals):
            yield criterion._replace(vowels=sounds)
        yield from (criterion._replace(codas=codas ^ {coda}) for coda in sorted(self.codas))
        yield from (criterion._replace(vowels=vowels ^ {vowel}) for vowel in sorted(self.vowels))
        yield criterion._replace(ignore_final_consonant=not ignore)

    def climbed(self, start: Criterion, cost: Callable[[Criterion], float]) -> Criterion:
        """Change one thing at a time, for as long as that lowers the cost."""
        best, best_cost = start, cost(start)
        while True:
            costs = {other: cost(other) for other in self.neighbours(best) if other != best}
            if not costs or min(costs.values()) >= best_cost - 1e-9:
                return best
            best, best_cost = min(costs.items(), key=lambda pair: pair[1])

    def promising(self, count: int) -> list[Criterion]:
        """Those whose heavy syllables most clearly attract stress, whatever the rules are.

        A syllable is compared with the others at its place in words of its length.
        """
        lexicon, size = self._lexicon, len(self._rhymes[0])
        slots = (
            lexicon.lengths.repeat(lexicon.lengths) * (lexicon.lengths.max() + 1) + lexicon.places
        )
        # Main stress and secondary may each follow weight alone.
        tallies = []
        for stressed in (lexicon.stresses == 2, lexicon.stresses > 0):
            share = (np.bincount(slots, stressed) / np.maximum(np.bincount(slots), 1))[slots]
            by_rhyme = (
                np.bincount(lexicon.syllables, w, size)
                for w in (stressed - share, share * (1 - share))
            )
            tallies.append(list(by_rhyme))

        def cost(criterion: Criterion) -> float:
            """Less the bits that a score test says weight is worth."""
            heavy, gain = self.heavy(criterion), 0.0
            for excess, variance in tallies:
                inside, whole = variance @ heavy, variance.sum()
                spread = inside * (whole - inside) / max(whole, 1e-9)
                gain += max(float(excess @ heavy), 0) ** 2 / max(spread, 1e-3) / (2 * math.log(2))
            return float(self.bits(criterion) - lexicon.scale * gain)

        nuclei = [self.flags - {"two codas"}, self.flags & {"long vowel"}, frozenset[str]()]
        codas = [self.codas, frozenset[str](), self._sonorants]
        usual = [
            Criterion(flags, heavy_codas, frozenset(), ignore)
            for flags, heavy_codas, ignore in product(nuclei, codas, (False, True))
        ]
        usual.sort(key=cost)
        found = [self.climbed(start, cost) for start in (Criterion(), usual[0])]
        different = {self.heavy(each).tobytes(): each for each in reversed([*found, *usual])}
        return sorted(different.values(), key=cost)[:count]
