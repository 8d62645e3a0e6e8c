"""The affixes, stems and rules that together describe a table of surface forms in the least.

The affixes are first cut without rules. Then rules are added one by one. Each is sought under
several guesses at which member of an alternation is underlying, and judged with the stems that suit
it best.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain, islice
from operator import attrgetter

from subreg.alternations.learning.search import TOLERANCE, Handicap, Language, Rules, RuleSearch
from subreg.alternations.paradigms.affixes import AffixSearch, Morphology
from subreg.alternations.paradigms.allomorphs import Allomorphs, Row
from subreg.alternations.paradigms.lexicon import Analysis, Candidates, pairs_of
from subreg.alternations.rules import Form
from subreg.core.log import progress

# The work after which the search stops revising and restarting, as `RuleSearch` counts it. At twice
# as much, it adds no more rules.
EFFORT = 8_000_000
# These bound the time: the guesses at the stems under which a rule is sought; and of the analyses
# that keep to one guess, how many are taken further, and how many rules they have by then.
_GUESSES, _COMMITTED, _COMMITTED_RULES = 7, 2, 6
_FREE, _NATURAL = Handicap(), Handicap(natural_only=True)
_length = attrgetter("length")


class ParadigmSearch:
    def __init__(self, language: Language, rows: Sequence[Row], columns: Sequence[str]) -> None:
        self._language, self._rows = language, rows
        self._allomorphs = Allomorphs(language)
        self._affixes = AffixSearch(rows, columns, self._allomorphs)
        self._candidates = lru_cache(32)(self._candidates_with)
        self._searches = lru_cache(64)(self._search_with)
        self._improved = lru_cache(None)(self._with_better_affixes)
        self._effort = 0

    def best(self) -> Analysis:
        """Unions and exceptions come last, since they would patch over a wrong choice of stems."""
        progress.info("looking for the affixes")
        cuts = map(
            self._affixes.without_rules, (self._language.with_regular_edits(), self._language)
        )
        committed = sorted(
            chain.from_iterable(map(self._committed, dict.fromkeys(cuts))), key=_length
        )
        bare = (self._candidates(each.affixes).analysis(()) for each in committed)
        starts = {each[1:3]: each for each in (committed[0], *bare, *committed[1:_COMMITTED])}
        others = iter(starts.values())
        best = self._settled(next(others), _NATURAL)
        restarts = chain(others, self._restarts(best))
        while self._effort < EFFORT and (found := next(restarts, None)):
            if (set(found.rules), found.affixes) != (set(best.rules), best.affixes):
                found = self._settled(found, _NATURAL, best.length)
            if found.length < best.length - TOLERANCE:
                best, restarts = found, chain(others, self._restarts(found))
        # The last revision has some effort of its own.
        self._effort = min(self._effort, EFFORT * 3 // 4)
        return self._settled(best, _FREE)

    def _committed(self, affixes: Morphology) -> Iterator[Analysis]:
        """With several rules for one guess at the stems, as when one column is taken for basic."""
        candidates = self._candidates(affixes)
        for guess in islice(candidates.guesses(()), _GUESSES):
            with self._searching(guess, _NATURAL) as search:
                rules = search.extended((), _COMMITTED_RULES)
            yield candidates.analysis(rules)

    def _restarts(self, analysis: Analysis) -> Iterator[Analysis]:
        """Without some rules; and then without any, and with the affixes cut otherwise."""
        candidates = self._candidates(analysis.affixes)
        for rest, handicap in self._searches(analysis.affixes, analysis.stems).restarts(
            analysis.rules
        ):
            if rest or handicap.banned:
                yield self._with_one_more(
                    candidates.analysis(rest), handicap._replace(natural_only=True)
                )
        for affixes in dict.fromkeys(self._affixes.recut(analysis.affixes)):
            if affixes != analysis.affixes:
                yield self._candidates(affixes).analysis(())

    def _candidates_with(self, affixes: Morphology) -> Candidates:
        stems = [self._allomorphs.stems(row, affixes) for row in self._rows]
        return Candidates(self._language, self._rows, affixes, stems)

    def _search_with(self, affixes: Morphology, stems: tuple[Form, ...]) -> RuleSearch:
        return RuleSearch.over(self._language, pairs_of(self._rows, affixes, stems))

    @contextmanager
    def _searching(
        self, analysis: Analysis, handicap: Handicap, effort: float = math.inf
    ) -> Iterator[RuleSearch]:
        search = self._searches(analysis.affixes, analysis.stems)
        search.handicap, before = handicap, search.effort
        search.max_effort = before + effort
        yield search
        self._effort += search.effort - before

    def _extended(self, analysis: Analysis, handicap: Handicap) -> Analysis:
        while (
            found := self._with_one_more(analysis, handicap)
        ).length < analysis.length - TOLERANCE:
            analysis = found
        return analysis

    def _settled(
        self, analysis: Analysis, handicap: Handicap, rival: float | None = None
    ) -> Analysis:
        """One that is still far longer than the `rival` once it has its rules is given up."""
        while True:
            analysis = self._extended(analysis, handicap)
            if rival and analysis.length > rival + 2 * self._language.edits.inserting:
                return analysis
            with self._searching(analysis, handicap, EFFORT - self._effort) as search:
                found = self._candidates(analysis.affixes).analysis(search.revised(analysis.rules))
            if found.length > analysis.length - TOLERANCE:
                found = self._improved(analysis.affixes, analysis.rules)
            if found.length > analysis.length - TOLERANCE:
                return analysis
            analysis = found

    def _with_better_affixes(self, affixes: Morphology, rules: Rules) -> Analysis:
        return self._candidates(self._affixes.improved(self._language, affixes, rules)).analysis(
            rules
        )

    def _with_one_more(self, analysis: Analysis, handicap: Handicap) -> Analysis:
        progress.info("looking for rule %d", len(analysis.rules) + 1)
        best = analysis
        for guess in self._guesses(analysis):
            # Other stems may then do still better, so a rule need only come halfway.
            with self._searching(guess, handicap) as search:
                rules = search.with_one_more(guess.rules, (guess.length - best.length) / 2)
            if rules != guess.rules:
                best = min(best, self._candidates(guess.affixes).analysis(rules), key=_length)
        rules = self._searches(best.affixes, best.stems).tidied(best.rules, analysis.rules)
        return min(best, self._candidates(best.affixes).analysis(rules), key=_length)

    def _guesses(self, analysis: Analysis) -> Iterator[Analysis]:
        """The analysis itself; then with other stems where it has errors, or with another affix."""
        if not analysis.errors.any() or self._effort > 2 * EFFORT:
            return
        yield from islice(self._candidates(analysis.affixes).guesses(analysis.rules), _GUESSES)
        wrong = (analysis.errors > 0).sum(axis=0)
        for affixes in self._affixes.reshaped(analysis.affixes, int(wrong.argmax())):
            guess = self._candidates(affixes).analysis(analysis.rules)
            # A shape that is right in no cell is no allomorph.
            if affixes != analysis.affixes and ((guess.errors == 0) & (analysis.errors > 0)).any():
                yield guess
