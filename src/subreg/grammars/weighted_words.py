"""What a weighted grammar of words adds: nonce words, and sounds that training lacked."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import compress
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
from subreg.core.errors import InputError
from subreg.core.limits import DEFAULT_MAX_STATES
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.model import Fields, Saved, Training
from subreg.core.saved_fields import require, training_from_fields
from subreg.core.symbols import counted, shortened
from subreg.grammars.listed import IN_SUMMARY, ListedGrammar
from subreg.grammars.naming import Namer
from subreg.grammars.weighted import WeightedGrammar, saved_weights, weights_of
from subreg.grammars.weights import WeightedConstraint
from subreg.matching.on_paths import PossibleViolation
from subreg.matching.stepwise import Term, violation_counts
from subreg.maxent.nonce import Conditions, can_be_violated, drawn_words, read_template
from subreg.maxent.words import WordScorer, skips_nothing

# To see which tendencies are in the way of nonce words, so many are drawn with this weight on each.
_TRIED, _NEARLY_BANNED = 50, 8.0


class WeightedWords(WeightedGrammar):
    saved_as = "weighted"
    _scorer: WordScorer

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
        distant = [weighted for weighted in self.weighted if not weighted.local]
        local = counted(len(self.weighted) - len(distant), "local one")
        yield from ("", f"It has {counted(len(distant), 'long-distance constraint')} and {local}.")
        if distant:
            yield "The strongest long-distance ones:"
        for rank, weighted in enumerate(distant[:IN_SUMMARY], 1):
            yield from weighted.lines(rank)

    def next_steps(self) -> Iterator[str]:
        if not self.features.values:
            yield FEATURES
        if self.k == 2:
            yield WIDER

    def nonce_words(
        self,
        n: int,
        template: str | None,
        violates: Any,
        allow: Iterable[Any],
        real: Any,
        seed: int,
    ) -> Coded:
        scorer = self._scorer
        if scorer.lexicon is None and real is None:
            raise InputError(
                "without its examples file, the model cannot tell which words are real.",
                Sentence(
                    "Put that file beside it, or give the word list as %s.", Option("exclude")
                ),
            )
        nothing = violates is None or str(violates).strip().lower() == "none"
        wanted = None if nothing else self.constraint(violates)
        free = [wanted, *map(self.constraint, allow)]
        avoided = {
            rank: scorer.term(weighted.constraint)
            for rank, weighted in enumerate(self.weighted, 1)
            if (weighted.is_ban or violates is not None) and weighted.constraint not in free
        }
        conditions = Conditions(
            None if template is None else read_template(template, self.scope),
            list(avoided.values()),
            scorer.term(wanted) if wanted else None,
        )
        if conditions.violated and not can_be_violated(conditions.violated, conditions.template):
            fitting = "" if template is None else " that fits the template"
            change = "" if template is None else Sentence(", or change %s", Option("template"))
            raise InputError(
                f"no word of one or more symbols{fitting} can violate {wanted}.",
                Sentence("Give %s another constraint%s.", Option("violates"), change),
            )
        known = {*(real or ()), *(scorer.lexicon.words if scorer.lexicon else ())}
        words = drawn_words(self.alphabet, scorer.local, scorer.terms, conditions, known, n, seed)
        if len(words) < n and violates is not None:
            self._note_unavoidable(conditions, avoided, {*known, *words})
        return Coded.spelled(self.alphabet, words)

    def _note_unavoidable(
        self, conditions: Conditions, avoided: dict[int, Term], known: set[Any]
    ) -> None:
        """A template such as CCV may itself violate a tendency."""
        scorer = self._scorer
        ranks = [rank for rank in avoided if not self.weighted[rank - 1].is_ban]
        terms, bans = [avoided[rank] for rank in ranks], avoided.keys() - ranks
        relaxed = conditions._replace(banned=[avoided[rank] for rank in bans], thorough=False)
        weights = scorer.terms + [(term, _NEARLY_BANNED) for term in terms]
        if words := drawn_words(self.alphabet, scorer.local, weights, relaxed, known, _TRIED, 0):
            counts = violation_counts(
                Coded.spelled(("", *self.alphabet), words), len(self.alphabet) + 1, terms
            )
            sets = Counter(tuple(compress(ranks, row)) for row in counts.tolist() if any(row))
            if fewest := min(sets, key=lambda ranks: (len(ranks), -sets[ranks]), default=()):
                notes.warning(
                    "The nearest further words also violate %s. To let them, add %s %s.",
                    "; ".join(f"{rank}, {self.weighted[rank - 1].name}" for rank in fewest),
                    Option("allow"),
                    ",".join(map(str, fewest)),
                )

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
