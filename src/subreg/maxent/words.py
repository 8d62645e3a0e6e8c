"""A probability for every word: each symbol by the local part, and by the constraints on tiers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, cast

import numpy as np

from subreg.constraints.constraint import Constraint
from subreg.constraints.features import FeatureTable
from subreg.core.batches import Batch
from subreg.core.coded import CODE, Coded
from subreg.core.items import Item
from subreg.core.model import Fields, Saved, Training
from subreg.core.saved_fields import numbers, require, training_from_fields
from subreg.core.symbols import as_alphabet
from subreg.matching.steps import Array, Steps, first_steps
from subreg.matching.stepwise import Term, violation_counts
from subreg.maxent.fitting import LARGEST_NUMBER, Fit, likeness, note_unconverged, value_table
from subreg.maxent.local_part import LocalPart
from subreg.maxent.shapes import SHAPES, sides_of
from subreg.maxent.states import Odds, States


class Lexicon(NamedTuple):
    """Different words, in order, with codes from 1; and how often each counts."""

    words: Coded
    counts: Array

    def steps(self) -> Steps:
        return Steps.of(self.words, len(self.words.alphabet), self.counts).shared()


class WordScorer:
    def __init__(
        self,
        alphabet: Sequence[str],
        local: LocalPart,
        weights: Iterable[tuple[Constraint, float]],
        features: FeatureTable,
        stand_ins: Mapping[str, str],
        training: Training,
        lexicon: Lexicon | None,
    ) -> None:
        """`stand_ins` has, for each symbol that only the feature table knows, its nearest."""
        self.alphabet, self.local, self.k = alphabet, local, len(local.tables) + 1
        self.features, self.stand_ins, self.lexicon = features, dict(stand_ins), lexicon
        self._weights, self._frequencies = list(weights), training.frequencies
        self._codes = {symbol: code for code, symbol in enumerate(alphabet, 1)}
        self._size = len(alphabet) + 1

    @property
    def examples(self) -> Iterable[Item] | None:
        return self.lexicon and map(Item, self.lexicon.words)

    def term(self, constraint: Constraint) -> Term:
        return Term.of(constraint, self._codes)

    @cached_property
    def terms(self) -> list[tuple[Term, float]]:
        """The local part's tables include the constraints that fit in its window."""
        beyond = (
            pair for pair in self._weights if not within_window(pair[0], self.alphabet, self.k)
        )
        return [(self.term(constraint), weight) for constraint, weight in beyond]

    def scores(self, batch: Batch, coded: Coded) -> Array:
        """The codes of the symbols that only the feature table knows follow the alphabet's."""
        codes, log_shares = self._standing_in
        states, odds = self._odds(Steps.of(replace(coded, codes=codes[coded.codes]), self._size))
        shares = np.insert(log_shares[coded.codes], coded.ends, 0)
        return np.add.reduceat(states.log_probabilities(odds) + shares, first_steps(coded))

    def violating(self, constraint: Constraint) -> list[Item]:
        """The training words that do. Short ones show it best, and come first."""
        words = cast(Lexicon, self.lexicon).words
        found = np.flatnonzero(violation_counts(words, self._size, [self.term(constraint)]))
        order = found[np.diff(words.bounds)[found].argsort(kind="stable")]
        return list(map(Item, words.take(order)))

    def measured(self, constraint: Constraint) -> tuple[float, float, float]:
        """Its violations: observed, expected by the local part alone, and by the whole."""
        steps, term = cast(Lexicon, self.lexicon).steps(), self.term(constraint)
        alike = likeness(value_table(self.features, self.alphabet))
        fit = Fit(steps, self.k, alike, self.local.sides)
        if not fit.refit():
            note_unconverged()
        states, odds = self._odds(steps, term)
        return *fit.add(term)[:2], states.expected(odds)[-1]

    def _odds(self, steps: Steps, *unweighted: Term) -> tuple[States, Odds]:
        states, terms = self.local.states(steps), self.terms + [(term, 0.0) for term in unweighted]
        for term, _ in terms:
            states.add(term)
        weights = np.array([weight for _, weight in terms])
        return states, states.odds(self.local.by_context(states.contexts), weights)

    @cached_property
    def _standing_in(self) -> tuple[Array, Array]:
        """By code: the training symbol that stands in for it, and the log of its share of that.

        Between them, the symbols that training lacked get about as much as one occurrence.
        """
        others = np.array([self._codes[s] for s in self.stand_ins.values()], np.int64)
        lent = 1 / (np.array([1, *self._frequencies]) + 1.0) / max(len(others), 1)
        kept = 1 - lent * np.bincount(others, minlength=self._size)
        # The last code is that of any unknown symbol, whose word gets no score.
        codes = np.concatenate([np.arange(self._size), others, [0]]).astype(CODE)
        return codes, np.log(np.concatenate([kept, lent[others], [1]]))

    def saved(self) -> tuple[Fields, Fields | None]:
        tables, triples, extras, by_shape, _ = self.local
        fields = {
            "features": {value: sorted(having) for value, having in self.features.values.items()},
            "local": {
                "tables": tables.ravel(),
                "triples": triples,
                "extras": extras,
                "shapes": by_shape.ravel(),
            },
            "table_only": {
                "symbols": list(self.stand_ins),
                "stand_ins": [self._codes[symbol] for symbol in self.stand_ins.values()],
            },
        }
        if self.lexicon is None:
            return fields, None
        words, counts = self.lexicon
        return fields, {"codes": words.codes, "lengths": np.diff(words.bounds), "counts": counts}

    @classmethod
    def restored(cls, saved: Saved, weights: list[tuple[Constraint, float]]) -> "WordScorer":
        alphabet, _, fields, examples = saved
        training, size = training_from_fields(fields["training"], len(alphabet)), len(alphabet) + 1
        require((k := training.settings["k"]) in (2, 3), "k")
        others = fields["table_only"]["symbols"]
        require(len(as_alphabet([*others, *alphabet])) == len(others) + len(alphabet), "table_only")
        codes = numbers(fields["table_only"], "stand_ins", 1, len(alphabet), len(others))
        features, lexicon = FeatureTable(fields["features"]), None
        require(all(having <= set(alphabet) for having in features.values.values()), "features")
        if examples is not None:
            bounds = np.append(0, numbers(examples, "lengths", 0, len(examples["codes"])).cumsum())
            words = numbers(examples, "codes", 1, len(alphabet), bounds[-1]).astype(CODE)
            counts = np.array(examples["counts"], float).reshape(len(bounds) - 1)
            require(len(counts) and (counts > 0).all(), "counts")
            lexicon = Lexicon(Coded(("", *alphabet), words, bounds), counts)
        local = _restored_local(fields["local"], k, size, sides_of(features, alphabet))
        stand_ins = {s: alphabet[code - 1] for s, code in zip(others, codes, strict=True)}
        return cls(alphabet, local, weights, features, stand_ins, training, lexicon)


def _restored_local(fields: Fields, k: int, size: int, sides: Array | None) -> LocalPart:
    tables, extras = (np.array(fields[name], float) for name in ("tables", "extras"))
    by_shape = np.array(fields.get("shapes", ()), float).reshape(-1, size)
    sides = sides if len(by_shape) else None
    require(len(by_shape) == (0 if sides is None else SHAPES), "shapes")
    require(extras.ndim == 1 and (k == 3 or len(by_shape) or not len(extras)), "extras")
    triples = numbers(fields, "triples", 0, max(size, SHAPES) * size**2 - 1, len(extras))
    require(all((abs(t) <= LARGEST_NUMBER).all() for t in (tables, extras, by_shape)), "local")
    return LocalPart(tables.reshape(k - 1, size, size), triples, extras, by_shape, sides)


def skips_nothing(constraint: Constraint, alphabet: Sequence[str]) -> bool:
    adjacent = len(constraint.tier) == len(alphabet) and constraint.factor.relation != "precedence"
    return adjacent or len(constraint.positions) == 1


def within_window(constraint: Constraint, alphabet: Sequence[str], k: int) -> bool:
    return skips_nothing(constraint, alphabet) and len(constraint.positions) <= k
