"""What a weighted grammar of words adds: nonce words, and sounds that training lacked."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from subreg.automata.automaton import Automaton
from subreg.constraints.classes import SymbolClass
from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import Factor, members
from subreg.constraints.parser import Parser
from subreg.constraints.variables import as_written
from subreg.core.advice import FEATURES, WIDER
from subreg.core.batches import Batch
from subreg.core.coded import Coded
from subreg.core.limits import DEFAULT_MAX_STATES
from subreg.core.log import notes
from subreg.core.model import Fields, Saved, Training
from subreg.core.saved_fields import require, training_from_fields
from subreg.core.symbols import counted, shortened
from subreg.grammars.listed import IN_SUMMARY, ListedGrammar
from subreg.grammars.naming import Namer
from subreg.grammars.nonce import NonceSource
from subreg.grammars.weighted import WeightedGrammar, saved_weights, weights_of
from subreg.grammars.weights import WeightedConstraint
from subreg.matching.on_paths import PossibleViolation
from subreg.maxent.words import WordScorer, skips_nothing


class WeightedWords(WeightedGrammar):
    saved_as = "weighted"
    scorer: WordScorer

    def __init__(
        self, weighted: Iterable[WeightedConstraint], scorer: WordScorer, training: Training
    ) -> None:
        super().__init__(scorer.alphabet, weighted, scorer, training, kind="words")
        self.k, self.features, self.stand_ins = scorer.k, scorer.features, scorer.stand_ins
        self._codes |= {s: code for code, s in enumerate(self.stand_ins, len(self.alphabet) + 1)}

    def __repr__(self) -> str:
        return f"<weighted grammar, k={self.k}: {counted(len(self.weighted), 'constraint')}>"

    @cached_property
    def _of_bans(self) -> ListedGrammar:
        namer, instances = (
            Namer(self.features),
            (each for ban in self.bans() for each in ban.instances),
        )
        named = (
            namer.constraint(_without_descriptions(each), self.known.symbols) for each in instances
        )
        return ListedGrammar(self.alphabet, named, reading=self.reading)

    def bans_over(self, symbols: Iterable[str]) -> ListedGrammar:
        """Its bans as a grammar, also over those of these symbols that only the table knows."""
        new = {symbol: self.stand_ins[symbol] for symbol in symbols if symbol in self.stand_ins}
        if not new:
            return self._of_bans

        def widened(part: Any) -> Any:
            more = [symbol for symbol, other in new.items() if other in members(part)]
            if isinstance(part, SymbolClass):
                return part.with_members([*part, *more])
            return frozenset([*members(part), *more]) if more else part

        factors = ((c.factor, c.tier) for c in self._of_bans.constraints())
        constraints = (
            Constraint(Factor.of(map(widened, f.positions), f.relation), widened(tier))
            for f, tier in factors
        )
        return ListedGrammar([*self.alphabet, *new], constraints, reading=self.reading)

    def automaton(self, max_states: int = DEFAULT_MAX_STATES) -> Automaton:
        """Over the training symbols. A feature table may know thousands more."""
        return self._of_bans.automaton(max_states)

    def summary(self) -> Iterator[str]:
        listed = [each for each in self.weighted if not (each.local or each.finding is False)]
        others, words = len(self.weighted) - len(listed), self.scorer.lexicon
        yield ""
        if words and self.has_findings:
            yield f"Different words: {len(words.counts):,}. Findings count each once."
        if self.has_findings and all(each.finding for each in listed):
            yield f"It has {counted(len(listed), 'finding')}, and {counted(others, 'other term')}."
        else:
            distant = counted(len(listed), "long-distance constraint")
            yield f"It has {distant}, and {counted(others, 'other term')}."
        if len(listed) > IN_SUMMARY:
            yield "The strongest:"
        for weighted in listed[:IN_SUMMARY]:
            yield from weighted.lines(self._ranks[weighted.constraint])

    def summary_fields(self) -> Fields:
        words = self.scorer.lexicon
        return super().summary_fields() | {
            "findings": sum(bool(weighted.finding) for weighted in self.weighted),
            "different_items": words and len(words.counts),
        }

    def next_steps(self) -> Iterator[str]:
        if self.has_findings and not any(each.finding for each in self.weighted):
            yield "A short list may be too little evidence. For weaker terms, try `show --all`."
        if not self.features.values:
            yield FEATURES
        if self.k == 2:
            yield WIDER

    def nonce_source(self) -> NonceSource:
        return NonceSource(self, self.scorer)

    @classmethod
    def restored(cls, saved: Saved) -> "WeightedWords":
        constraints = [
            _saved_constraint(entry, saved.alphabet) for entry in saved.fields["constraints"]
        ]
        weighted = saved_weights(
            saved, constraints, [skips_nothing(c, saved.alphabet) for c in constraints]
        )
        training = training_from_fields(saved.fields["training"], len(saved.alphabet))
        return cls(weighted, WordScorer.restored(saved, weights_of(weighted)), training)

    def _note_new(self, symbols: set[str]) -> None:
        if new := [
            f"{s} (like {self.stand_ins[s]})" for s in sorted(symbols & self.stand_ins.keys())
        ]:
            notes.warning(
                "No training word has %s. Each was scored as a rare kind of its nearest sound.",
                shortened(", ".join(new), 200),
            )

    def _violations_in(self, batch: Batch, coded: Coded) -> Iterator[PossibleViolation]:
        bans = self.bans_over(batch.symbols)
        if bans is self._of_bans:
            # An unknown symbol's code follows those that only the feature table knows.
            coded = replace(coded, codes=coded.codes.clip(max=len(self.alphabet) + 1))
        else:
            coded = batch.coded(bans._codes, len(bans.alphabet) + 1)
        return bans._violations_in(batch, coded)


def _without_descriptions(constraint: Constraint) -> Constraint:
    positions = (frozenset(p) if isinstance(p, frozenset) else p for p in constraint.positions)
    return Constraint(Factor.of(positions, constraint.factor.relation), frozenset(constraint.tier))


def _saved_constraint(entry: Fields, alphabet: tuple[str, ...]) -> Constraint:
    """The instances are listed, since a class may have been defined in a file that is gone."""
    factors = entry["instances"] if "instances" in entry else [entry["factor"]]
    instances = [Constraint.from_json(entry | {"factor": factor}) for factor in factors]
    statement = Parser(entry["name"], frozenset(alphabet), "words").statement()
    require({len(each.positions) for each in instances} == {len(statement.positions)}, "instances")
    constraint = as_written(statement, instances)
    require(list(constraint.instances) == instances, "name")
    ListedGrammar(alphabet, instances)
    return constraint
