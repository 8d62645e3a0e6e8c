"""Exact answers about a language of trees, from its automaton."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from subreg.automata.equivalence import Comparison
from subreg.automata.trees.automaton import TooManyTreeStates, TreeAutomaton
from subreg.core.errors import InputError
from subreg.core.limits import EASY_TREE_STATES, MAX_TREE_CONSTRAINTS, MAX_TREE_STATES
from subreg.core.model import Model
from subreg.core.trees import Tree
from subreg.grammars.automata.trees import tree_automaton
from subreg.grammars.grammar import as_grammar
from subreg.grammars.tier_grammar import tier_grammar
from subreg.matching.labels import Labels


def automaton_of_trees(model: Model[Any], alphabet: Sequence[str] = ()) -> TreeAutomaton:
    """By default over its own labels. It gives up sooner on a grammar that has a path index."""
    if not (alphabet := alphabet or model.alphabet):
        raise InputError("this grammar lists no labels. Add an `alphabet:` line to it.")
    grammar = as_grammar(model)

    def bounded() -> Iterator[Any]:
        yield from islice(stream := grammar.bans(), MAX_TREE_CONSTRAINTS)
        if next(stream, None):
            raise TooManyTreeStates

    limit = EASY_TREE_STATES if (plain := tier_grammar(model)) and plain.paths else MAX_TREE_STATES
    return tree_automaton(bounded(), Labels(alphabet, grammar.mark), model.knows, limit)


def compare_automata(first: Model[Any], second: Model[Any]) -> Comparison[Any]:
    """Over the labels of both, with a smallest tree that only each accepts."""
    alphabet = sorted({*first.alphabet, *second.alphabet})
    one, other = (automaton_of_trees(model, alphabet) for model in (first, second))
    only = (a.intersected(b.complement()).smallest() for a, b in ((one, other), (other, one)))
    return Comparison(*(item and Tree.from_item(item) for item in only))
