"""What `weighted` learns: a probability for every word, and the constraints behind it."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple, cast

import numpy as np

from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import Factor, NamedClass, members
from subreg.constraints.features import FeatureTable
from subreg.constraints.schemas import Schema
from subreg.constraints.variables import read_schema
from subreg.core.advice import FEATURES, WIDER
from subreg.core.batches import Batch
from subreg.core.coded import CODE, Coded
from subreg.core.coercion import ItemLike
from subreg.core.displays import Bounds
from subreg.core.errors import InputError
from subreg.core.items import Item, fingerprint
from subreg.core.limits import DEFAULT_MAX_STATES
from subreg.core.log import notes
from subreg.core.model import Fields, Model, Saved, Training
from subreg.core.saved_fields import numbers, require, training_from_fields
from subreg.core.symbols import as_alphabet, counted, shortened
from subreg.core.verdicts import Verdicts
from subreg.grammars.evidence import by_rank
from subreg.grammars.listed import ListedGrammar
from subreg.grammars.robust import named_constraint
from subreg.grammars.weights import Tendency, Weighted, WeightedDisplay, constraint_lines
from subreg.index.withheld import lack_of_examples
from subreg.matching.steps import Array, Steps, first_steps
from subreg.matching.violations import Violation
from subreg.maxent.fitting import (
    LARGEST_NUMBER,
    Fit,
    LocalPart,
    likeness,
    note_unconverged,
    value_table,
)
from subreg.maxent.nonce import Conditions, can_be_violated, drawn_words, read_template
from subreg.maxent.states import Odds, States, Term, violation_counts

# To see which tendencies are in the way of nonce words, so many are drawn with this weight on each.
_TRIED, _NEARLY_BANNED = 50, 8.0
_IN_SUMMARY = 10


class Lexicon(NamedTuple):
    """Different words, in order, with codes from 1; and how often each counts."""

    words: Coded
    counts: Array

    def steps(self) -> Steps:
        return Steps.of(self.words, len(self.words.alphabet), self.counts).shared()


class WeightedGrammar(Model[Violation]):
    """It predicts each symbol, and the word's end, from the last k - 1 symbols and from its tiers.

    A word's score is the natural log of its probability. Only a ban makes it reject a word.
    """

    saved_as, has_examples_file = "weighted", True
    probabilistic = True
    training: Training

    def __init__(
        self,
        alphabet: Iterable[str],
        local: LocalPart,
        constraints: Iterable[Weighted],
        features: FeatureTable,
        stand_ins: Mapping[str, str],
        training: Training,
        lexicon: Lexicon | None,
    ) -> None:
        """`stand_ins` has, for each symbol that only the feature table knows, its nearest."""
        super().__init__(alphabet, training=training)
        self.k, self._local, self.features = len(local.tables) + 1, local, features
        self.weighted = tuple(sorted(constraints, key=lambda own: (own.local, -own.gain)))
        self.stand_ins, self._lexicon = dict(stand_ins), lexicon
        self.lacks_examples, self._size = lexicon is None, len(self.alphabet) + 1
        self._own_codes = dict(self._codes)
        self._codes |= {symbol: code for code, symbol in enumerate(stand_ins, self._size)}

    def __repr__(self) -> str:
        return f"<weighted grammar, k={self.k}: {counted(len(self.weighted), 'constraint')}>"

    @cached_property
    def fingerprints(self) -> frozenset[int] | None:  # type: ignore[override]
        return self._lexicon and frozenset(fingerprint(Item(w)) for w in self._lexicon.words)

    @cached_property
    def bans(self) -> ListedGrammar:
        """The constraints that no training word violates, as a plain grammar."""
        listed = (own for c in self.weighted if c.is_ban for own in c.schema.instances)
        named = (named_constraint(own, self.features, self.known.symbols) for own in listed)
        return ListedGrammar(self.alphabet, named, reading=self.reading)

    def bans_over(self, symbols: Iterable[str]) -> ListedGrammar:
        """The `bans`, also over those of these symbols that only the feature table knows."""
        new = {symbol: self.stand_ins[symbol] for symbol in symbols if symbol in self.stand_ins}
        if not new:
            return self.bans
        constraints = (_with(constraint, new) for constraint in self.bans.constraints())
        return ListedGrammar([*self.alphabet, *new], constraints, reading=self.reading)

    def automaton(self, max_states: int = DEFAULT_MAX_STATES) -> Any:
        """Over the training symbols. A feature table may know thousands more."""
        return self.bans.automaton(max_states)

    def display(self, bounds: Bounds) -> WeightedDisplay:
        return WeightedDisplay(self, self.weighted, bounds)

    def summary(self) -> Iterator[str]:
        distant = [own for own in self.weighted if not own.local]
        local = counted(len(self.weighted) - len(distant), "local one")
        yield ""
        yield f"It has {counted(len(distant), 'long-distance constraint')} and {local}."
        if distant:
            yield "The strongest long-distance ones:"
        for rank, own in enumerate(distant[:_IN_SUMMARY], 1):
            yield from constraint_lines(rank, own)

    def next_steps(self) -> list[str]:
        return [FEATURES] * (not self.features.values) + [WIDER] * (self.k == 2)

    def summary_fields(self) -> Fields:
        distant = sum(not own.local for own in self.weighted)
        return {"constraints": len(self.weighted), "long_distance": distant}

    def schema(self, constraint: Schema | Constraint | str | int) -> Schema:
        """A constraint as it is typed, or by its rank in the listing."""
        if isinstance(constraint, Schema | Constraint):
            schema = constraint if isinstance(constraint, Schema) else Schema.plain(constraint)
            self.bans.require_known(schema.tier)
            return schema
        if ranked := by_rank(constraint, self.weighted):
            return cast(Schema, ranked.schema)
        text = str(constraint).strip().removeprefix("*")
        return read_schema(text, None, self.bans, self.features)

    def schemas(self) -> list[Schema]:
        return [own.schema for own in self.weighted]

    def violation_counts(self, batch: Batch) -> Array:
        terms = (Term.of(schema, self._own_codes) for schema in self.schemas())
        return violation_counts(self._as_seen(batch.coded(self._codes)), self._size, terms)

    def nonce_words(
        self,
        n: int,
        template: str | None,
        violates: Any,
        allow: Iterable[Any],
        real: Any,
        seed: int,
    ) -> Coded:
        if self._lexicon is None and real is None:
            raise InputError(
                "without its examples file, the model cannot tell which words are real. "
                "Put that file beside it, or give the word list as --exclude."
            )
        nothing = violates is None or str(violates).strip().lower() == "none"
        wanted = None if nothing else self.schema(violates)
        free = [wanted, *map(self.schema, allow)]
        avoided = {
            rank: Term.of(own.schema, self._own_codes)
            for rank, own in enumerate(self.weighted, 1)
            if (own.is_ban or violates is not None) and own.schema not in free
        }
        conditions = Conditions(
            None if template is None else read_template(template, self.bans, self.features),
            list(avoided.values()),
            Term.of(wanted, self._own_codes) if wanted else None,
        )
        if conditions.violated and not can_be_violated(conditions.violated, conditions.template):
            fitting = "" if template is None else " that fits the template"
            raise InputError(
                f"no word of one or more symbols{fitting} can violate {wanted}. Give --violates "
                f"another constraint{'' if template is None else ', or change --template'}."
            )
        known = {*(real or ()), *(self._lexicon.words if self._lexicon else ())}
        words = drawn_words(self.alphabet, self._local, self._terms, conditions, known, n, seed)
        if len(words) < n and violates is not None:
            self._note_unavoidable(conditions, avoided, {*known, *words})
        return Coded.spelled(self.alphabet, words)

    def _note_unavoidable(
        self, conditions: Conditions, avoided: dict[int, Term], known: set[Any]
    ) -> None:
        """A template such as CCV may itself violate a tendency."""
        ranks = [rank for rank in avoided if not self.weighted[rank - 1].is_ban]
        terms, bans = [avoided[rank] for rank in ranks], avoided.keys() - ranks
        relaxed = conditions._replace(banned=[avoided[rank] for rank in bans], thorough=False)
        weights = self._terms + [(term, _NEARLY_BANNED) for term in terms]
        if words := drawn_words(self.alphabet, self._local, weights, relaxed, known, _TRIED, 0):
            counts = violation_counts(Coded.spelled(("", *self.alphabet), words), self._size, terms)
            sets = Counter(tuple(compress(ranks, row)) for row in counts.tolist() if any(row))
            if fewest := min(sets, key=lambda own: (len(own), -sets[own]), default=()):
                notes.warning(
                    "The nearest further words also violate %s. To let them, add --allow %s.",
                    "; ".join(f"{rank}, {self.weighted[rank - 1].name}" for rank in fewest),
                    ",".join(map(str, fewest)),
                )

    def check_batches(
        self, items: Iterable[ItemLike], max_violations: int | None = None
    ) -> Iterator[Verdicts[Violation]]:
        new: set[str] = set()
        for verdicts in super().check_batches(items, max_violations):
            new |= verdicts.batch.symbols.keys() & self.stand_ins.keys()
            yield verdicts
        if new:
            notes.warning(
                "No training word has %s. Each was scored as a rare kind of its nearest sound.",
                shortened(
                    ", ".join(f"{own} (like {self.stand_ins[own]})" for own in sorted(new)), 200
                ),
            )

    def explain(self, constraint: Schema | Constraint | str | int, limit: int | None) -> Tendency:
        schema, lexicon = self.schema(constraint), self._lexicon
        own = next((own for own in self.weighted if own.schema == schema), None)
        term, shown, words = Term.of(schema, self._own_codes), tuple[Violation, ...](), None
        if lexicon:
            violating = np.flatnonzero(violation_counts(lexicon.words, self._size, [term]))
            # Short words show it best.
            order = violating[np.diff(lexicon.words.bounds)[violating].argsort(kind="stable")]
            items = [Item(lexicon.words[number]) for number in order[:limit]]
            verdicts = ListedGrammar(self.alphabet, schema.instances).check(items, 1)
            shown, words = tuple(verdict.violations[0] for verdict in verdicts), len(violating)
        if own:
            return Tendency(own.schema, own.observed, own.expected, own, None, shown, words)
        if lexicon is None:
            raise lack_of_examples()
        fit = Fit(lexicon.steps(), self.k, likeness(value_table(self.features, self.alphabet)))
        if not fit.refit():
            note_unconverged()
        states, odds = self._odds(fit.states.steps, term)
        return Tendency(schema, *fit.add(term), None, states.expected(odds)[-1], shown, words)

    @cached_property
    def _terms(self) -> list[tuple[Term, float]]:
        """The local part's tables include the constraints that fit in its window."""
        return [
            (Term.of(own.schema, self._own_codes), own.weight)
            for own in self.weighted
            if not within_window(own.schema, own.local, self.k)
        ]

    def _odds(self, steps: Steps, *unweighted: Term) -> tuple[States, Odds]:
        states, terms = States(steps, self.k), self._terms + [(term, 0.0) for term in unweighted]
        for term, _ in terms:
            states.add(term)
        weights = np.array([weight for _, weight in terms])
        return states, states.odds(self._local.by_context(states.contexts), weights)

    @cached_property
    def _standing_in(self) -> tuple[Array, Array]:
        """By code: the training symbol that stands in for it, and the log of its share of that.

        Between them, the symbols that training lacked get about as much as one occurrence.
        """
        others = np.array([self._own_codes[s] for s in self.stand_ins.values()], np.int64)
        lent = 1 / (np.array([1, *self.training.frequencies]) + 1.0) / max(len(others), 1)
        kept = 1 - lent * np.bincount(others, minlength=self._size)
        # The last code is that of any unknown symbol, whose word gets no score.
        codes = np.concatenate([np.arange(self._size), others, [0]]).astype(CODE)
        return codes, np.log(np.concatenate([kept, lent[others], [1]]))

    def _as_seen(self, coded: Coded) -> Coded:
        return replace(coded, codes=self._standing_in[0][coded.codes])

    def _grades(self, batch: Batch, coded: Coded) -> dict[int, float]:
        states, odds = self._odds(Steps.of(self._as_seen(coded), self._size))
        shares = np.insert(self._standing_in[1][coded.codes], coded.ends, 0)
        scores = np.add.reduceat(states.log_probabilities(odds) + shares, first_steps(coded))
        return dict(enumerate(scores.tolist()))

    def _faults(
        self, batch: Batch, coded: Coded, max_violations: int | None
    ) -> tuple[dict[int, list[Violation]], set[int]]:
        bans = self.bans_over(batch.symbols)
        if bans is not self.bans:
            coded = batch.coded(bans._codes, len(bans.alphabet) + 1)
        else:
            # An unknown symbol's code follows those that only the feature table knows.
            coded = replace(coded, codes=coded.codes.clip(max=self._size))
        return bans._faults(batch, coded, max_violations)

    def saved(self) -> tuple[Fields, Fields | None]:
        tables, triples, extras = self._local
        fields = {
            "features": {value: sorted(having) for value, having in self.features.values.items()},
            "constraints": [own.schema.as_json() | own.figures() for own in self.weighted],
            "local": {"tables": tables.ravel(), "triples": triples, "extras": extras},
            "table_only": {
                "symbols": list(self.stand_ins),
                "stand_ins": [self._own_codes[symbol] for symbol in self.stand_ins.values()],
            },
        }
        if self._lexicon is None:
            return fields, None
        words, counts = self._lexicon
        return fields, {"codes": words.codes, "lengths": np.diff(words.bounds), "counts": counts}

    @classmethod
    def restored(cls, saved: Saved) -> "WeightedGrammar":
        alphabet, _, fields, examples = saved
        training, size = training_from_fields(fields["training"], len(alphabet)), len(alphabet) + 1
        require((k := training.settings["k"]) in (2, 3), "k")
        tables, extras = (np.array(fields["local"][name], float) for name in ("tables", "extras"))
        require(extras.ndim == 1 and (k == 3 or not len(extras)), "extras")
        triples = numbers(fields["local"], "triples", 0, size**3 - 1, len(extras))
        constraints = [_constraint(entry, alphabet) for entry in fields["constraints"]]
        weights = np.concatenate([tables, extras, [own.weight for own in constraints]])
        require((abs(weights) <= LARGEST_NUMBER).all(), "local")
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
        local = LocalPart(tables.reshape(k - 1, size, size), triples, extras)
        stand_ins = {s: alphabet[code - 1] for s, code in zip(others, codes, strict=True)}
        return cls(alphabet, local, constraints, features, stand_ins, training, lexicon)


def skips_nothing(schema: Schema, alphabet: Sequence[str]) -> bool:
    factor = schema.instances[0].factor
    alone = len(factor.positions) == 1
    return alone or (len(schema.tier) == len(alphabet) and factor.relation != "precedence")


def within_window(schema: Schema, local: bool, k: int) -> bool:
    return local and len(schema.instances[0].factor.positions) <= k


def _constraint(entry: Fields, alphabet: tuple[str, ...]) -> Weighted:
    schema, figures = Schema.from_json(entry), [entry[name] for name in Weighted._fields[1:-1]]
    require(isinstance(schema.name, str) and schema.name.isprintable(), "name")
    require(schema.name.startswith("*") and all(map(math.isfinite, figures)), "constraints")
    require(len({len(own.factor.positions) for own in schema.instances}) == 1, "instances")
    ListedGrammar(alphabet, schema.instances)
    weight, observed, expected, gain = figures
    return Weighted(schema, weight, observed, expected, gain, skips_nothing(schema, alphabet))


def _with(constraint: Constraint, stand_ins: Mapping[str, str]) -> Constraint:
    """With each new symbol wherever the one that stands in for it is."""

    def wider(symbols: Any) -> Any:
        new = [symbol for symbol, other in stand_ins.items() if other in members(symbols)]
        if isinstance(symbols, NamedClass):
            return NamedClass.of([*symbols, *new], symbols.name, symbols.values)
        return frozenset([*members(symbols), *new]) if new else symbols

    factor = Factor.of(map(wider, constraint.factor.positions), constraint.factor.relation)
    return Constraint(factor, wider(constraint.tier))
