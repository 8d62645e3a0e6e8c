"""The path index of all that a model accepts, with an accepted item as each path's witness."""

from collections.abc import Iterable
from itertools import product
from typing import Any, NamedTuple

from subreg.automata.trees.automaton import TooManyTreeStates
from subreg.automata.trees.paths import covering_trees
from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import Factor
from subreg.core.batches import batches
from subreg.core.errors import LimitExceeded
from subreg.core.items import Item
from subreg.core.limits import DEFAULT_BUDGET, DEFAULT_MAX_STATES
from subreg.core.model import Model
from subreg.grammars.indexed import LearnedGrammar
from subreg.grammars.tier_grammar import TierGrammar, tier_grammar
from subreg.index.hitting_sets import Budget, BudgetSpent
from subreg.index.indexing import build_index
from subreg.index.path_index import PathIndex
from subreg.languages.conversion import minimal_acceptor
from subreg.languages.sampling.representative import language_index
from subreg.languages.tree_search import TreeSearch
from subreg.languages.trees import automaton_of_trees

# No one question may use more than this share of the budget.
_QUESTIONS = 25


class WholeIndex(NamedTuple):
    # None if the model accepts nothing.
    paths: PathIndex | None
    # Constraints that no tree found violates, but that some tree may. Their paths may be missing.
    undecided: tuple[Constraint, ...] = ()


def whole_index(
    model: Model[Any], k: int, max_states: int, budget: int, hints: Iterable[Item] = ()
) -> WholeIndex:
    """Trees among the `hints` that the model accepts save searching for others."""
    # The training items are accepted, and no accepted item has a smaller set.
    grammar = tier_grammar(model)
    paths = grammar.paths if grammar else None
    if paths and paths.k == k and not model.lacks_examples:
        return WholeIndex(paths)
    if model.kind == "trees":
        try:
            trees = list(covering_trees(automaton_of_trees(model)))
        except TooManyTreeStates:
            if grammar is None:
                raise
            return _of_trees(grammar, budget, hints)
        return WholeIndex(build_index(batches(trees)) if trees else None)
    minimal = minimal_acceptor(model, max_states)
    return WholeIndex(language_index(minimal, k) if minimal.state_count else None)


def exact_index(model: Model[Any]) -> PathIndex | None:
    """That of a model of trees, or None if it accepts none."""
    index, undecided = whole_index(model, 2, DEFAULT_MAX_STATES, DEFAULT_BUDGET)
    if undecided:
        raise LimitExceeded(
            "the search through the grammar's trees gave up. Try a grammar with fewer labels or "
            "constraints."
        )
    return index


def _of_trees(grammar: TierGrammar, budget: int, hints: Iterable[Item]) -> WholeIndex:
    """Learn from the trees found so far, and look for a tree against each constraint learned."""
    refuter = _Refuter(grammar, budget)
    trees = [verdict.item for verdict in grammar.check(hints, 0) if verdict.accepted]
    trees += grammar.examples
    unseen = sorted(set(grammar.alphabet).difference(*(tree.symbols for tree in trees)))
    trees += refuter.against(Constraint(Factor(None, s), frozenset([s]), "trees") for s in unseen)
    if not trees:
        return WholeIndex(None, tuple(refuter.undecided))
    index = build_index(batches(trees))
    while True:
        listing = list(LearnedGrammar(index).constraints(budget))
        if not (trees := refuter.against(listing)):
            known = set(index.alphabet.symbols)
            still_open = [c for c in refuter.undecided if not c.tier <= known]
            return WholeIndex(index, (*still_open, *(c for c in listing if c in refuter.undecided)))
        index = build_index(batches(trees), [index])


class _Refuter:
    def __init__(self, grammar: TierGrammar, budget: int) -> None:
        constraints = list(grammar.constraints(budget))
        self._search = TreeSearch(grammar.alphabet, constraints)
        self._tiers: dict[Factor, list[frozenset[str]]] = {}
        for constraint in constraints:
            choices = [p if isinstance(p, frozenset) else [p] for p in constraint.factor.positions]
            for positions in product(*choices):
                factor = Factor.of(positions, constraint.factor.relation)
                self._tiers.setdefault(factor, []).append(constraint.tier)
        self._left, self._share = budget, budget // _QUESTIONS + 1
        self._asked: set[Constraint] = set()
        self.undecided: dict[Constraint, None] = {}

    def against(self, constraints: Iterable[Constraint]) -> list[Item]:
        """For each new one of these, a tree of the grammar that violates it, if one is found."""
        trees = []
        for constraint in constraints:
            implied = any(
                tier <= constraint.tier for tier in self._tiers.get(constraint.factor, ())
            )
            if implied or constraint in self._asked:
                continue
            self._asked.add(constraint)
            budget = Budget(min(self._share, self._left), for_trees=True)
            try:
                if tree := next(self._search.trees(budget, constraint), None):
                    trees.append(tree)
            except BudgetSpent:
                self.undecided[constraint] = None
            self._left -= budget.spent
        return trees
