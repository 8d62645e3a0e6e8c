"""Random trees of a grammar: by counting them or, if that is too much, by random edits."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import accumulate, islice
from typing import Any

from subreg.automata.trees.automaton import TooManyTreeStates
from subreg.automata.trees.sampling import TreeCounts
from subreg.core.abilities import label_weights
from subreg.core.errors import LimitExceeded
from subreg.core.items import Item
from subreg.core.limits import DEFAULT_BUDGET
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.model import Model
from subreg.grammars.tier_grammar import TierGrammar, tier_grammar
from subreg.index.hitting_sets import Budget, BudgetSpent
from subreg.languages.sampling.random_search import Trial, run_searches
from subreg.languages.sampling.random_words import Lengths
from subreg.languages.tree_search import TreeSearch
from subreg.languages.trees import automaton_of_trees

# A tree in preorder, as labels with their depths.
_Nodes = list[tuple[str, int]]

_SEEDS = 100
_EDITS, _EDITS_PER_NODE = 60, 20
_LARGEST_GOAL = 1_000
# About a second's worth, at the usual sizes.
_AT_ONCE = 500


def tree_source(model: Model[Any], sizes: Lengths) -> Callable[[int, int], Iterator[list[Item]]]:
    """A function from a number and a seed to that many trees, which come a group at a time."""
    probabilities = sizes.unrestricted()
    if len(probabilities) > _LARGEST_GOAL * 2:
        raise LimitExceeded(
            f"random trees have up to about {_LARGEST_GOAL:,} nodes.",
            Sentence("Lower %s.", Option("word_lengths")),
        )
    try:
        machine = automaton_of_trees(model)
    except (TooManyTreeStates, BudgetSpent):
        if (grammar := tier_grammar(model)) is None:
            raise
        notes.warning(
            "The grammar's automaton is too large, so trees are made by random edits, and those of "
            "one size are not equally likely."
        )
        return lambda number, seed: _edited_trees(grammar, number, sizes, seed)
    return partial(_counted_trees, TreeCounts(machine, label_weights(model)), sizes)


def _counted_trees(
    counts: TreeCounts, sizes: Lengths, number: int, seed: int
) -> Iterator[list[Item]]:
    """A size that the language has, and then a tree of that size."""
    probabilities = [chance * counts.has_size(n) for n, chance in enumerate(sizes.unrestricted())]
    if not any(probabilities):
        # The smallest tree may lie in a tail that was cut off as negligible.
        size = len(smallest.symbols) if (smallest := counts.machine.smallest()) else -1
        if not sizes.low <= size <= sizes.high:
            return
        probabilities = [*[0.0] * size, counts.has_size(size)]
    generator, bounds = random.Random(seed), list(accumulate(probabilities))
    drawn = (generator.choices(range(len(bounds)), cum_weights=bounds)[0] for _ in range(number))
    trees = (counts.drawn(size, generator) for size in drawn)
    while group := list(islice(trees, _AT_ONCE)):
        yield group


def _edited_trees(
    grammar: TierGrammar, number: int, sizes: Lengths, seed: int
) -> Iterator[list[Item]]:
    """Each tree gets a size to aim for, and is edited towards it from a small tree of the grammar.

    The choice is not uniform. A smaller sample begins a larger one. Trees come a group at a time.
    """
    probabilities = sizes.unrestricted()[1:]
    seeds = _small_trees(grammar) if any(probabilities) else []

    def trial(generator: random.Random) -> Trial[Item, bool]:
        while True:
            (goal,) = generator.choices(range(1, len(probabilities) + 1), probabilities)
            tree = best = generator.choice(seeds)
            for _ in range(_EDITS + _EDITS_PER_NODE * goal):
                edited = tree
                # Some symbols only come or go in pairs.
                for _ in range(generator.choice((1, 1, 2, 3))):
                    edited = _edited(edited, seeds, grammar.alphabet, generator)
                distance = abs(len(edited) - goal)
                if distance <= max(abs(len(tree) - goal), 2) and (yield _item(edited)):
                    tree = edited
                    best = tree if distance <= abs(len(best) - goal) else best
            if (yield _item(best)) and sizes.low <= len(best) <= sizes.high:
                return _item(best)

    def judge(trees: list[Item]) -> list[bool]:
        return [verdict.accepted for verdict in grammar.check(trees, max_violations=0)]

    tries = 3_000 + 3 * _EDITS_PER_NODE * len(probabilities)
    return run_searches(trial, number if seeds else 0, seed, judge, tries, "tree", _AT_ONCE)


def _small_trees(grammar: TierGrammar) -> list[_Nodes]:
    found: list[Item] = []
    if grammar.examples:
        found = sorted(grammar.examples, key=lambda item: len(item.symbols))[:_SEEDS]
    else:
        search = TreeSearch(grammar.alphabet, grammar.constraints())
        with suppress(BudgetSpent):
            for tree in islice(search.trees(Budget(DEFAULT_BUDGET // 50, for_trees=True)), _SEEDS):
                found.append(tree)
        found = found or list(islice(search.trees(Budget(DEFAULT_BUDGET, for_trees=True)), 1))
    return [list(zip(item.symbols, item.depths or (), strict=True)) for item in found]


def _item(nodes: _Nodes) -> Item:
    labels, depths = zip(*nodes, strict=True)
    return Item(labels, depths)


def _edited(
    tree: _Nodes, seeds: list[_Nodes], labels: Sequence[str], generator: random.Random
) -> _Nodes:
    node = generator.randrange(len(tree))
    depth, end, label = tree[node][1], _end(tree, node), generator.choice(labels)
    before, inside, after = tree[:node], tree[node:end], tree[end:]
    edit = generator.choice(("relabel", "wrap", "unwrap", "prune", "leaf", "graft", "swap"))
    if edit == "relabel":
        inside[0] = (label, depth)
    elif edit == "wrap":
        inside = [(label, depth), *_shifted(inside, 1)]
    elif edit == "unwrap" and (node or sum(below == 1 for _, below in inside) == 1):
        inside = _shifted(inside[1:], -1)
    elif edit == "prune" and node:
        inside = []
    else:
        donor = (
            [(label, 0)] if edit == "leaf" else generator.choice([tree, generator.choice(seeds)])
        )
        start = generator.randrange(len(donor))
        piece = _shifted(donor[start : _end(donor, start)], depth - donor[start][1])
        if edit == "swap":
            inside = piece
        else:
            gaps = [n for n, (_, below) in enumerate(inside) if below == depth + 1]
            gap = generator.choice([*gaps, len(inside)])
            inside[gap:gap] = _shifted(piece, 1)
    return before + inside + after


def _end(tree: _Nodes, node: int) -> int:
    depth, end = tree[node][1], node + 1
    while end < len(tree) and tree[end][1] > depth:
        end += 1
    return end


def _shifted(nodes: _Nodes, by: int) -> _Nodes:
    return [(label, depth + by) for label, depth in nodes]
