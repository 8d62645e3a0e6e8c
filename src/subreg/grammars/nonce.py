"""Nonce words from a weighted grammar: which constraints they violate, and which they avoid."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from subreg.core.coded import Coded
from subreg.core.errors import InputError
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import counted
from subreg.grammars.weighted import WeightedGrammar
from subreg.matching.steps import EDGE, Array
from subreg.matching.stepwise import Term, violation_counts
from subreg.maxent.controls import Word, local_scores, neighbourhood_counts, substitutions
from subreg.maxent.nonce import (
    Conditions,
    can_be_violated,
    drawn_words,
    read_template,
)
from subreg.maxent.shapes import syllabic_class
from subreg.maxent.words import WordScorer

# Local scores this near each other are a match: the probabilities differ by about a tenth.
MATCHED = 0.1
# Controls are sought for so many words at a time, for so many in all, and so many more a pair.
_WORDS_AT_ONCE, _LEAST_TRIED, _WORDS_PER_PAIR = 100, 1_000, 5
# Words that are longer than this share of the training words are tried last.
_USUAL_LENGTHS = 0.9


class NonceRequest(NamedTuple):
    template: str | None
    # A constraint or its rank; "none"; or None, which rules out only the bans.
    violates: Any
    allow: Iterable[Any]
    # Real words beside the training words.
    exclude: Collection[Word] | None
    seed: int


class NoncePair(NamedTuple):
    """A word that violates a constraint, and its control. Scores are natural logs."""

    word: Word
    control: Word
    # Of the symbol in which they differ, from 1.
    position: int
    word_local_score: float
    control_local_score: float
    word_score: float
    control_score: float
    # Training words that are one substitution, insertion or deletion away.
    word_neighbours: int
    control_neighbours: int

    @property
    def mismatch(self) -> float:
        return abs(self.word_local_score - self.control_local_score)


class _Match(NamedTuple):
    word: Word
    control: Word
    mismatch: float
    # How many avoided constraints the word violates.
    faults: int


class NonceSource:
    def __init__(self, grammar: WeightedGrammar, scorer: WordScorer) -> None:
        self._grammar, self._scorer = grammar, scorer

    def words(self, n: int, request: NonceRequest) -> Coded:
        draw = _Draw(self._grammar, self._scorer, request)
        return Coded.spelled(self._grammar.alphabet, draw.words(n))

    def pairs(self, n: int, request: NonceRequest) -> list[NoncePair]:
        return _Draw(self._grammar, self._scorer, request).pairs(n)


class _Draw:
    """The words for one request. Constraints are known by their ranks."""

    def __init__(self, grammar: WeightedGrammar, scorer: WordScorer, request: NonceRequest) -> None:
        template, violates, allow, exclude, self._seed = request
        if scorer.lexicon is None and exclude is None:
            raise InputError(
                "without its examples file, the model cannot tell which words are real.",
                Sentence(
                    "Put that file beside it, or give the word list as %s.", Option("exclude")
                ),
            )
        self._grammar, self._scorer = grammar, scorer
        self._lexicon = set(scorer.lexicon.words if scorer.lexicon else exclude or ())
        self._real = self._lexicon.union(exclude or ())
        nothing = violates is None or str(violates).strip().lower() == "none"
        wanted = None if nothing else grammar.constraint(violates)
        free = [wanted, *map(grammar.constraint, allow)]
        # Findings and bans are avoided. Words without the other penalties merely come first.
        self._avoided: dict[int, Term] = {}
        self._penalised: dict[int, Term] = {}
        for rank, weighted in enumerate(grammar.weighted, 1):
            if weighted.constraint in free or (violates is None and not weighted.is_ban):
                continue
            if weighted.is_ban or not (weighted.local or weighted.finding is False):
                self._avoided[rank] = scorer.term(weighted.constraint)
            elif weighted.weight > 0:
                self._penalised[rank] = scorer.term(weighted.constraint)
        self._conditions = Conditions(
            None if template is None else read_template(template, grammar.scope),
            list(self._avoided.values()),
            scorer.term(wanted) if wanted else None,
        )
        violated = self._conditions.violated
        if violated and not can_be_violated(violated, self._conditions.template):
            fitting = "" if template is None else " that fits the template"
            change = "" if template is None else Sentence(", or change %s", Option("template"))
            raise InputError(
                f"no word of one or more symbols{fitting} can violate {wanted}.",
                Sentence("Give %s another constraint%s.", Option("violates"), change),
            )

    def words(self, n: int) -> list[Word]:
        words = self._candidates(n)[:n]
        if self._conditions.violated:
            self._note_unavoidable(words)
            return words
        faults = self._faults(words)
        if nearest := next(filter(None, faults), ()):
            notes.warning(
                "The nearest further words also violate %s. To let them, add %s %s.",
                "; ".join(map(self._named, nearest)),
                Option("allow"),
                ",".join(map(str, nearest)),
            )
        words = [word for word, ranks in zip(words, faults, strict=True) if not ranks]
        penalised = self._violated(self._coded(words), self._penalised.values())
        if penalised.any():
            notes.warning(
                "Constraints that only improve scores are still violated in %s: %s.",
                counted(int(penalised.any(axis=1).sum()), "word"),
                ", ".join(map(str, compress(self._penalised, penalised.sum(axis=0)))),
            )
        return words

    def pairs(self, n: int) -> list[NoncePair]:
        """The first words that have a match and, if those are too few, the nearest others."""
        if (violated := self._conditions.violated) is None:
            raise InputError(
                "in a pair, one word violates a constraint and the other does not.",
                Sentence("Name the constraint with %s.", Option("violates")),
            )
        # A long word has more controls to choose from, so the matches would run to long words.
        longest = np.quantile([*map(len, self._lexicon), 1], _USUAL_LENGTHS, method="higher")
        candidates = self._candidates(n * _WORDS_PER_PAIR, longest)
        del candidates[_LEAST_TRIED + n * _WORDS_PER_PAIR :]
        matches, controls, close = list[_Match](), set[Word](), 0
        for start in range(0, len(candidates), _WORDS_AT_ONCE):
            if close >= n:
                break
            words = candidates[start : start + _WORDS_AT_ONCE]
            for match in self._matches(words, violated, controls):
                matches.append(match)
                close += match.mismatch <= MATCHED
        matches.sort(key=lambda m: (m.faults, len(m.word) > longest, max(m.mismatch, MATCHED)))
        self._note_unavoidable([match.word for match in matches[:n]])
        if far := [match.mismatch for match in matches[:n] if match.mismatch > MATCHED]:
            notes.warning(
                "In %s, the local scores differ by more than %s, and by up to %.2f.",
                counted(len(far), "pair"),
                MATCHED,
                max(far),
            )
        return self._described(matches[:n])

    def _candidates(self, n: int, longest: float = np.inf) -> list[Word]:
        """Words in the order of their draw, but those that violate least come first.

        Among equals, those of more than `longest` symbols come last.
        """
        scorer, grammar = self._scorer, self._grammar
        words = drawn_words(
            grammar.alphabet,
            scorer.local,
            scorer.terms,
            self._conditions,
            self._real,
            n,
            self._seed,
        )
        coded = self._coded(words)
        violated = self._violated(coded, self._avoided.values())
        is_ban = np.array([grammar.weighted[rank - 1].is_ban for rank in self._avoided], np.bool_)
        penalised = self._violated(coded, self._penalised.values()).sum(axis=1)
        is_long = np.diff(coded.bounds) > longest
        faults, bans = violated.sum(axis=1), violated[:, is_ban].sum(axis=1)
        order = np.lexsort([penalised, is_long, faults, bans])
        return [words[number] for number in order]

    def _matches(self, words: list[Word], violated: Term, taken: set[Word]) -> Iterator[_Match]:
        """Each word that has one with its nearest control, which is added to those `taken`.

        A control violates no avoided constraint that its word does not.
        """
        coded, local = self._coded(words), self._scorer.local
        variants, owners = substitutions(coded, self._replaceable(), self._conditions.template)
        kept = np.flatnonzero(~self._violated(variants, [violated])[:, 0])
        variants, owners = variants.take(kept), owners[kept]
        if not len(variants):
            return
        faults = self._violated(coded, self._avoided.values())
        added: Array = self._violated(variants, self._avoided.values()) & ~faults[owners]
        mismatches = abs(local_scores(variants, local) - local_scores(coded, local)[owners])
        order, matched = np.lexsort([mismatches, owners]), -1
        for number in order[~added[order].any(axis=1)].tolist():
            if (owner := owners[number]) == matched:
                continue
            if (control := variants[number]) not in self._real and control not in taken:
                taken.add(control)
                matched = owner
                yield _Match(words[owner], control, mismatches[number], faults[owner].sum())

    def _replaceable(self) -> Array:
        """By two codes. A vowel replaces a vowel and a consonant a consonant, if they are known."""
        vowels = syllabic_class(self._grammar.features, "+") or ()
        is_vowel = np.array([symbol in vowels for symbol in ("", *self._grammar.alphabet)])
        replaceable: Array = is_vowel[:, None] == is_vowel
        np.fill_diagonal(replaceable, False)
        replaceable[:, EDGE] = False
        return replaceable

    def _described(self, matches: Sequence[_Match]) -> list[NoncePair]:
        if not (words := [word for match in matches for word in (match.word, match.control)]):
            return []
        local = local_scores(self._coded(words), self._scorer.local).tolist()
        local_of = dict(zip(words, local, strict=True))
        verdicts = self._grammar.check(words, max_violations=0)
        score_of = {word: v.score or 0.0 for word, v in zip(words, verdicts, strict=True)}
        neighbours = neighbourhood_counts(words, self._lexicon)
        return [
            NoncePair(
                word,
                control,
                next(n for n, symbol in enumerate(word, 1) if symbol != control[n - 1]),
                local_of[word],
                local_of[control],
                score_of[word],
                score_of[control],
                neighbours[word],
                neighbours[control],
            )
            for word, control, _, _ in matches
        ]

    def _note_unavoidable(self, words: list[Word]) -> None:
        faults = self._faults(words)
        tally = Counter(rank for ranks in faults for rank in ranks)
        others = "; ".join(f"{self._named(rank)} (in {tally[rank]:,})" for rank in sorted(tally))
        if tally and all(faults):
            notes.warning(
                "No word was found that violates nothing else. Also violated: %s.", others
            )
        elif tally:
            notes.warning(
                "Only the first %s could avoid all else. Also violated in the rest: %s.",
                counted(faults.count(()), "word"),
                others,
            )

    def _faults(self, words: list[Word]) -> list[tuple[int, ...]]:
        """For each word, the avoided constraints that it violates."""
        violated = self._violated(self._coded(words), self._avoided.values())
        return [tuple(compress(self._avoided, row)) for row in violated.tolist()]

    def _violated(self, words: Coded, terms: Collection[Term]) -> Array:
        """By word and term."""
        if not len(words):
            return np.zeros((0, len(terms)), np.bool_)
        return violation_counts(words, len(words.alphabet), terms) > 0

    def _coded(self, words: Iterable[Word]) -> Coded:
        return Coded.spelled(("", *self._grammar.alphabet), words)

    def _named(self, rank: int) -> str:
        return f"{rank}, {self._grammar.weighted[rank - 1].name}"
