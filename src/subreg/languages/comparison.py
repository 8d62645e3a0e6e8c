"""Comparing any two models: by their automata or, where there are none, by their paths."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import count, islice
from typing import Any, Protocol, runtime_checkable

from subreg.automata.automaton import Automaton
from subreg.automata.determinisation import Word, too_many_states
from subreg.automata.equivalence import Comparison, compare_parts
from subreg.automata.trees.automaton import TooManyTreeStates
from subreg.core.errors import InputError, LimitExceeded
from subreg.core.items import Item
from subreg.core.limits import DEFAULT_BUDGET, MAX_MTSL_WIDTH
from subreg.core.model import Model
from subreg.core.trees import Tree
from subreg.grammars.listed import ListedGrammar
from subreg.grammars.tier_grammar import TierGrammar, tier_grammar
from subreg.index.hitting_sets import BudgetSpent
from subreg.index.path_index import PathIndex
from subreg.languages.conversion import automaton_of, easy_automaton, grammar_of, minimal_acceptor
from subreg.languages.language_index import whole_index
from subreg.languages.sampling.representative import representative_words
from subreg.languages.sampling.shortest_words import shortest_words
from subreg.languages.sampling.word_search import words_in_order
from subreg.languages.trees import compare_automata

_Model = Model[Any]

_WORDS_AT_ONCE = 200
_MOST_WORDS = 200_000


@runtime_checkable
class _JudgesTableSymbols(Protocol):
    """As a weighted grammar of words does. Importing its class would load SciPy."""

    stand_ins: Mapping[str, str]

    def bans_over(self, symbols: Iterable[str]) -> ListedGrammar: ...


def compare_models(first: _Model, second: _Model, max_states: int) -> Comparison[Word | Tree]:
    """If a grammar of trees has too large an automaton, a tree is small but maybe not smallest."""
    if first.kind != second.kind:
        raise InputError("one model is over words and the other over trees. Give two of one kind.")
    if first.kind == "trees":
        with suppress(TooManyTreeStates, BudgetSpent):
            return compare_automata(first, second)
        return Comparison(
            _tree_only_in(first, second, max_states), _tree_only_in(second, first, max_states)
        )
    first, second = _without_stretches(_with_table_symbols(first, second), max_states)
    easy = [easy_automaton(model, max_states) for model in (first, second)]
    if None in easy:
        with suppress(LimitExceeded):
            return Comparison(
                _word_only_in(first, easy[0], second, max_states),
                _word_only_in(second, easy[1], first, max_states),
            )
    machines = (
        easy[0] or automaton_of(first, max_states),
        easy[1] or automaton_of(second, max_states),
    )
    return compare_parts(machines[0].parts, machines[1].parts, max_states)


def _without_stretches(models: list[_Model], max_states: int) -> list[_Model]:
    """Two models with one mark differ just if they differ on a single stretch."""
    if len({model.reading.within for model in models}) == 1:
        return [model.judging_within(None) for model in models]
    return [automaton_of(model, max_states) if model.reading.within else model for model in models]


def _with_table_symbols(*models: _Model) -> list[_Model]:
    """A weighted grammar also judges the symbols that only its feature table knows.

    Those may be thousands, so one is taken for all that each of the models treats alike.
    """
    judged_as = []
    for model in models:
        stand_ins = model.stand_ins if isinstance(model, _JudgesTableSymbols) else {}
        judged_as.append({symbol: symbol for symbol in model.alphabet} | dict(stand_ins))
    trained = {symbol for model in models for symbol in model.alphabet}
    representatives: dict[tuple[str | None, ...], str] = {}
    marks = {model.reading.within for model in models}
    for symbol in sorted(
        set().union(*judged_as) - marks, key=lambda s: (s not in trained, len(s), s)
    ):
        representatives.setdefault(tuple(known.get(symbol) for known in judged_as), symbol)
    symbols = trained.union(representatives.values())
    return [
        model.bans_over(symbols) if isinstance(model, _JudgesTableSymbols) else model
        for model in models
    ]


def _word_only_in(
    one: _Model, easy: Automaton | None, other: _Model, max_states: int
) -> Word | None:
    """`easy` is the automaton of `one`, if that is small."""
    if easy:
        words = _first_words(easy, max_states)
    else:
        words = words_in_order(grammar_of(one, "be searched"), None, None, max_states)
    grammar = tier_grammar(other)
    for turn in count():
        if not (batch := list(islice(words, _WORDS_AT_ONCE))):
            break
        if rejected := _rejected(other, map(Item, batch)):
            return tuple(rejected[0].symbols)
        # Most differences show in the first words, and those are quicker to try.
        with suppress(LimitExceeded):
            if not turn and grammar and _surely_within(one, easy, grammar, max_states):
                break
    return None


def _first_words(machine: Automaton, max_states: int) -> Iterator[Word]:
    given = 0
    for wanted in (_WORDS_AT_ONCE, _MOST_WORDS // 40, _MOST_WORDS):
        words = shortest_words(machine.parts, wanted, None, None, max_states)
        yield from islice(words, given, None)
        if (given := len(words)) < wanted:
            return
    raise too_many_states(max_states)


def _surely_within(
    one: _Model, easy: Automaton | None, other: TierGrammar, max_states: int
) -> bool:
    """A grammar accepts all of a language if it accepts an item for each of its paths."""
    grammar = tier_grammar(one)
    k, paths = other.path_width, grammar.paths if grammar else None
    if k and paths and paths.k >= k:
        if not one.lacks_examples:
            return not _rejected(other, paths.witnesses)
        if _has_paths(paths, other):
            return True
    if easy is None:
        return grammar is not None and _lists_all_of(grammar, other)
    if k is None or k > MAX_MTSL_WIDTH:
        return False
    sample = representative_words(minimal_acceptor(easy, max_states), k)
    return not _rejected(other, map(Item, sample))


def _has_paths(paths: PathIndex, other: TierGrammar) -> bool:
    """Whether the other has an index that allows each of these paths. This needs no examples."""
    if (index := getattr(other, "index", None)) is None:
        return False
    for factor in filter(index.covers, paths.factors()):
        theirs = {entry.interveners for entry in index.sets(factor)}
        ours = {entry.interveners for entry in paths.sets(factor)}
        if not all(any(map(passed.issuperset, theirs)) for passed in ours - theirs):
            return False
    return True


def _lists_all_of(one: TierGrammar, other: TierGrammar) -> bool:
    no_more_symbols = set(one.alphabet) <= set(other.alphabet)
    return no_more_symbols and set(one.constraints()).issuperset(other.constraints())


def _tree_only_in(one: _Model, other: _Model, max_states: int) -> Tree | None:
    ours, theirs = tier_grammar(one), tier_grammar(other)
    if ours and theirs:
        if one.lacks_examples and not ours.is_list:
            if ours.paths and _has_paths(ours.paths, theirs):
                return None
            one = ours = ListedGrammar(one.alphabet, ours.constraints(), "trees")
        with suppress(LimitExceeded):
            if ours.is_list and _lists_all_of(ours, theirs):
                return None
    hints = theirs.examples if theirs else ()
    index, undecided = whole_index(one, 2, max_states, DEFAULT_BUDGET, hints)
    if rejected := _rejected(other, index.witnesses if index else ()):
        return Tree.from_item(min(rejected, key=lambda item: len(item.symbols)))
    # Paths settle only what a grammar of plain factors accepts.
    if undecided or theirs is None:
        raise LimitExceeded(
            "no difference was found, but the search through the grammars' trees gave up, so they "
            "may still differ. To test them, `subreg check` each on a `subreg sample` of the "
            "other."
        )
    return None


def _rejected(model: _Model, items: Iterable[Item]) -> list[Item]:
    return [
        verdict.item for verdict in model.check(items, max_violations=0) if not verdict.accepted
    ]
