"""Nonce words from a weighted grammar: which constraints they violate, and which they avoid."""

from collections import Counter
from collections.abc import Iterable
from itertools import compress
from typing import Any

from subreg.core.coded import Coded
from subreg.core.errors import InputError
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.grammars.weighted import WeightedGrammar
from subreg.matching.stepwise import Term, violation_counts
from subreg.maxent.nonce import Conditions, can_be_violated, drawn_words, read_template
from subreg.maxent.words import WordScorer

# To see which tendencies are in the way of nonce words, so many are drawn with this weight on each.
_TRIED, _NEARLY_BANNED = 50, 8.0


class NonceSource:
    def __init__(self, grammar: WeightedGrammar, scorer: WordScorer) -> None:
        self._grammar, self._scorer = grammar, scorer

    def words(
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
        wanted = None if nothing else self._grammar.constraint(violates)
        free = [wanted, *map(self._grammar.constraint, allow)]
        avoided = {
            rank: scorer.term(weighted.constraint)
            for rank, weighted in enumerate(self._grammar.weighted, 1)
            if (weighted.is_ban or violates is not None) and weighted.constraint not in free
        }
        conditions = Conditions(
            None if template is None else read_template(template, self._grammar.scope),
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
        words = drawn_words(
            self._grammar.alphabet, scorer.local, scorer.terms, conditions, known, n, seed
        )
        if len(words) < n and violates is not None:
            self._note_unavoidable(conditions, avoided, {*known, *words})
        return Coded.spelled(self._grammar.alphabet, words)

    def _note_unavoidable(
        self, conditions: Conditions, avoided: dict[int, Term], known: set[Any]
    ) -> None:
        """A template such as CCV may itself violate a tendency."""
        scorer = self._scorer
        ranks = [rank for rank in avoided if not self._grammar.weighted[rank - 1].is_ban]
        terms, bans = [avoided[rank] for rank in ranks], avoided.keys() - ranks
        relaxed = conditions._replace(banned=[avoided[rank] for rank in bans], thorough=False)
        weights = scorer.terms + [(term, _NEARLY_BANNED) for term in terms]
        if words := drawn_words(
            self._grammar.alphabet, scorer.local, weights, relaxed, known, _TRIED, 0
        ):
            counts = violation_counts(
                Coded.spelled(("", *self._grammar.alphabet), words),
                len(self._grammar.alphabet) + 1,
                terms,
            )
            sets = Counter(tuple(compress(ranks, row)) for row in counts.tolist() if any(row))
            if fewest := min(sets, key=lambda ranks: (len(ranks), -sets[ranks]), default=()):
                notes.warning(
                    "The nearest further words also violate %s. To let them, add %s %s.",
                    "; ".join(
                        f"{rank}, {self._grammar.weighted[rank - 1].name}" for rank in fewest
                    ),
                    Option("allow"),
                    ",".join(map(str, fewest)),
                )
