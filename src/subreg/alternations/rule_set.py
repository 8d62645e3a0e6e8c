"""Ordered rules over an alphabet: a function from underlying forms to surface forms."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from subreg.alternations.inventory import NOWHERE, Array, Corpus, Inventory
from subreg.alternations.notation import rule_text
from subreg.alternations.rules import (
    BOUNDARIES,
    MORPHEME_BOUNDARY,
    RESERVED,
    SYLLABLE_BOUNDARY,
    Affixes,
    Form,
    Rule,
    with_boundaries,
)
from subreg.alternations.tables import Cascade, RuleTable, present_after, rule_table
from subreg.alternations.transducers import cascade_transducer
from subreg.automata.transduction import Transducer
from subreg.constraints.features import FeatureTable
from subreg.constraints.parser import Written
from subreg.core.errors import InputError, LimitExceeded
from subreg.core.limits import DEFAULT_MAX_STATES, MAX_ITEM_SIZE
from subreg.core.reading import ReaderHints, Reading
from subreg.core.symbols import counted, shortened, spaced
from subreg.core.text.spelling import Spelling

_CHUNK = 5_000


class Step(NamedTuple):
    """A rule that changed a word, by its number from 1, and the form that it left."""

    rule: int
    form: Form


class Derivation(NamedTuple):
    input: Form
    # None if the rules do not know some of its symbols.
    output: Form | None
    steps: Sequence[Step] = ()
    unknown: Form = ()


class RuleSet:
    """Rewrite rules that apply in order. Then the boundaries that are not `kept` are erased."""

    def __init__(
        self,
        alphabet: Iterable[str],
        features: FeatureTable,
        rules: Iterable[Rule] = (),
        kept: Iterable[str] = (SYLLABLE_BOUNDARY,),
        affixes: Iterable[Affixes] = (),
        values_of_new: Callable[[str], list[str]] | None = None,
    ) -> None:
        """`values_of_new` gives feature values to a symbol that the alphabet lacks, if it can."""
        self.inventory = Inventory(alphabet, features)
        self.alphabet, self.features = self.inventory.symbols, self.inventory.table
        self.rules, self.affixes = tuple(rules), tuple(affixes)
        self.kept = tuple(sorted(set(kept)))
        self.values_of_new = values_of_new
        self._widened: dict[frozenset[str], RuleSet] = {}

    def with_rules(
        self,
        rules: Iterable[Rule],
        kept: Iterable[str] | None = None,
        affixes: Iterable[Affixes] | None = None,
    ) -> "RuleSet":
        return RuleSet(
            self.alphabet, self.features, rules, self.kept if kept is None else kept,
            self.affixes if affixes is None else affixes, self.values_of_new,
        )  # fmt: skip

    def knowing(self, symbols: Iterable[str]) -> "RuleSet":
        """The same rules, with those of the symbols that it lacks and can find features for."""
        new = frozenset(symbols) - self.known.symbols - RESERVED
        if not (new and self.values_of_new):
            return self
        if new not in self._widened:
            found = {symbol: values for symbol in new if (values := self.values_of_new(symbol))}
            having = {
                value: members | {s for s, values in found.items() if _has(values, value)}
                for value, members in self.features.values.items()
            }
            self._widened[new] = RuleSet(
                [*self.alphabet, *found], FeatureTable(having), self.rules, self.kept, self.affixes
            )
        return self._widened[new]

    def transducer(self, max_states: int = DEFAULT_MAX_STATES) -> Transducer:
        """Its first and its last arc read nothing, and stand for the edges of the word."""
        inputs = [self.inventory.codes[symbol] for symbol in self.alphabet + BOUNDARIES]
        return cascade_transducer(self.tables, inputs, self.inventory.names, max_states)

    def __repr__(self) -> str:
        return f"<RuleSet of {counted(len(self.rules), 'rule')}>"

    def __str__(self) -> str:
        return "\n".join(self.texts)

    @cached_property
    def texts(self) -> list[str]:
        return list(map(rule_text, self.rules))

    @cached_property
    def known(self) -> ReaderHints:
        """What a reader needs to cut words into its symbols."""
        symbols = frozenset(self.alphabet + BOUNDARIES)
        return ReaderHints(Reading(within=MORPHEME_BOUNDARY), "words", symbols, judging=True)

    @cached_property
    def tables(self) -> list[RuleTable]:
        """One for each rule, and last one that erases boundaries."""
        erased = tuple(boundary for boundary in BOUNDARIES if boundary not in self.kept)
        tables, present = [], np.arange(self.inventory.size) != NOWHERE
        for rule in (*self.rules, Rule(Written(erased), None)):
            tables.append(rule_table(rule, self.inventory, present))
            present = present_after(tables[-1], present)
        return tables

    @cached_property
    def _cascades(self) -> list[Cascade]:
        return [Cascade.of([table], len(table.tier)) for table in self.tables]

    def stages(self, corpus: Corpus) -> Iterator[Corpus]:
        """The words after each rule, and last without their boundaries."""
        for number, cascade in enumerate(self._cascades, 1):
            corpus = cascade.rewritten(corpus)
            if len(corpus.codes) > 2 * MAX_ITEM_SIZE:
                raise LimitExceeded(
                    f"rule {number} makes the words too long. Narrow the rules that insert."
                )
            yield corpus

    def apply(self, word: str | Sequence[str]) -> Form:
        """The surface form of a word, which is text or a list of symbols."""
        (derivation,) = self.derive([word], steps=False)
        if derivation.output is None:
            unknown = shortened(spaced(derivation.unknown))
            raise InputError(f"the rules have no symbol {unknown}. Add it to their alphabet.")
        return derivation.output

    def derive(
        self, words: Iterable[str | Sequence[str]], steps: bool = True
    ) -> Iterator[Derivation]:
        """Each word with its output, and its `steps` if they are wanted."""
        stream = iter([words] if isinstance(words, str) else words)
        while chunk := list(islice(stream, _CHUNK)):
            yield from self._derivations(list(map(self.form, chunk)), steps)

    def form(self, word: str | Sequence[str]) -> Form:
        if isinstance(word, str) and (word := word.strip()):
            word = Spelling(Reading(), self.known).words([word], [0])[0].symbols
        return with_boundaries(word, self.known.symbols)

    def _derivations(self, forms: list[Form], with_steps: bool) -> Iterator[Derivation]:
        symbols = self.known.symbols
        is_known = list(map(symbols.issuperset, forms))
        before = self.inventory.coded(
            [f if k else () for f, k in zip(forms, is_known, strict=True)]
        )
        steps: list[list[Step]] = [[] for _ in forms]
        for number, after in enumerate(self.stages(before), 1):
            if with_steps and number <= len(self.rules):
                changed = differing(before, after)
                results = self.inventory.spelled(after.chosen(changed))
                for word, result in zip(changed.tolist(), results, strict=True):
                    steps[word].append(Step(number, result))
            before = after
        outputs = self.inventory.spelled(before)
        for form, known, output, taken in zip(forms, is_known, outputs, steps, strict=True):
            if known:
                yield Derivation(form, output, taken)
            elif (wider := self.knowing(form)) is not self:
                yield from wider.derive([form], with_steps)
            else:
                yield Derivation(form, None, unknown=tuple(sorted(set(form) - symbols)))


def _has(values: list[str], value: str) -> bool:
    """A diacritic that is a feature of its own is listed only for the symbols that have it."""
    is_unmarked = value[0] == "-" and not value.isascii() and "+" + value[1:] not in values
    return is_unmarked or value in values


def differing(one: Corpus, other: Corpus) -> Array:
    """The numbers of the words that are not the same in both."""
    differs = np.diff(one.starts) != np.diff(other.starts)
    if len(alike := np.flatnonzero(~differs)):
        first, second = one.chosen(alike), other.chosen(alike)
        differs[alike] = np.logical_or.reduceat(first.codes != second.codes, first.starts[:-1])
    return np.flatnonzero(differs)
