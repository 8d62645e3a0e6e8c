"""What a sample lacks for a learner to find a known target."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, cast

import numpy as np

from subreg.automata.automaton import Automaton
from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import TwoPath
from subreg.core.batches import batches
from subreg.core.errors import InputError
from subreg.core.items import Item
from subreg.core.messages import Option, Sentence
from subreg.core.model import Model, Training
from subreg.core.samples import Sample
from subreg.core.verdicts import Verdict
from subreg.grammars.contexts.grammar import LearnedContextGrammar
from subreg.grammars.contexts.pairs import paired_acceptor, paired_batches, unpaired, unpaired_item
from subreg.grammars.indexed import LearnedGrammar
from subreg.grammars.tier_grammar import TierGrammar
from subreg.index.coding import Sets
from subreg.index.hitting_sets import BudgetSpent
from subreg.index.indexing import build_index
from subreg.index.path_index import PathIndex
from subreg.languages.conversion import minimal_acceptor
from subreg.languages.language_index import whole_index


class Spurious(NamedTuple):
    """A learned constraint, and an item of the target that violates it."""

    constraint: Constraint
    example: Item


class Missing(NamedTuple):
    """A minimal path of the target, and an item of the target that shows it."""

    path: TwoPath
    example: Item


@dataclass(frozen=True)
class Diagnosis:
    """Each list holds the first few; the counts are whole."""

    learned: TierGrammar
    # The sample's items that the target rejects.
    outside: tuple[Verdict[Any], ...]
    outside_count: int
    unseen_symbols: tuple[str, ...]
    missing: tuple[Missing, ...]
    missing_count: int
    spurious: tuple[Spurious, ...]
    # Whether those are all. Counting them would take a full listing.
    all_spurious: bool
    # For a typed grammar of trees: constraints of which the search could not tell if they hold.
    undecided: tuple[Constraint, ...]

    @property
    def learner(self) -> str:
        return cast(Training, self.learned.training).learner

    @property
    def item_count(self) -> int:
        return cast(Training, self.learned.training).item_count

    @property
    def representative(self) -> bool | None:
        """Whether the sample is within the target and shows all its paths; None if not known."""
        if self.outside_count or self.missing_count:
            return False
        return None if self.undecided else True


def diagnose_sample(
    target: Model[Any],
    sample: Sample,
    from_index: Callable[[PathIndex], LearnedGrammar],
    k: int,
    limit: int | None,
    max_states: int,
    budget: int,
    in_pairs: bool = False,
) -> Diagnosis:
    """A constraint counts as the target's if the target obeys it, whether it lists it or not.

    With `in_pairs`, the paths are those of the words' overlapping pairs of symbols.
    """
    outside: list[Verdict[Any]] = []
    outside_count = 0

    def judged() -> Iterator[Item]:
        nonlocal outside_count
        for verdict in target.check(sample, max_violations=1):
            outside_count += not verdict.accepted
            if not verdict.accepted and len(outside) != limit:
                outside.append(verdict)
            yield verdict.item

    items, language = batches(judged()), target
    if in_pairs:
        items = paired_batches(items)
        language = Automaton([paired_acceptor(minimal_acceptor(target, max_states))])
    learned = from_index(build_index(items, k=k))
    whole, undecided = whole_index(language, k, max_states, budget, learned.index.witnesses)
    if whole is None and undecided:
        raise InputError(
            "no tree of the target was found.", Sentence("Raise %s.", Option("budget"))
        )
    if whole is None:
        raise InputError("the target accepts nothing, so no sample can be drawn from it.")
    missing, missing_count = _missing(learned.index, whole, limit)
    spurious, all_spurious = (
        _spurious(learned, whole, limit, budget) if missing_count else ([], True)
    )
    grammar: TierGrammar = learned
    symbols: Iterable[str] = whole.alphabet.symbols
    if in_pairs:
        grammar, symbols = LearnedContextGrammar(learned), unpaired(symbols)
        missing = [Missing(path, unpaired_item(item)) for path, item in missing]
        spurious = [Spurious(constraint, unpaired_item(item)) for constraint, item in spurious]
    unseen = sorted(set(symbols).difference(grammar.alphabet))
    return Diagnosis(
        grammar.with_origin(target.reading), tuple(outside), outside_count, tuple(unseen),
        tuple(missing), missing_count, tuple(spurious), all_spurious and not undecided, undecided,
    )  # fmt: skip


def _missing(sample: PathIndex, whole: PathIndex, limit: int | None) -> tuple[list[Missing], int]:
    # Once the two are merged, the paths that only the target has are those with no count.
    rows = whole.coded.rows.copy()
    rows["count"] = 0
    both = build_index([], [sample, replace(whole, coded=Sets(rows, whole.coded.members))], whole.k)
    rows = both.coded.rows
    lacking = np.flatnonzero(rows["count"] == 0)
    widths = both.trie.depths[rows["factor"][lacking]] if both.trie else np.zeros(len(lacking))
    first = lacking[np.lexsort((rows["factor"][lacking], rows["size"][lacking], widths))][:limit]
    missing = []
    for row in first.tolist():
        interveners = both.alphabet.decode(both.coded.codes(row))
        path = TwoPath(both.factor(int(rows["factor"][row])), interveners)
        missing.append(Missing(path, both.witnesses[rows["witness"][row]]))
    return missing, len(lacking)


def _spurious(
    learned: LearnedGrammar, whole: PathIndex, limit: int | None, budget: int
) -> tuple[list[Spurious], bool]:
    found: list[Spurious] = []
    try:
        for constraint in learned.constraints(budget):
            unmet = (s for s in whole.sets(constraint.factor) if constraint.tier.isdisjoint(s[0]))
            if entry := next(unmet, None):
                if len(found) == limit:
                    return found, False
                found.append(Spurious(constraint, entry.witness))
    except BudgetSpent:
        return found, False
    return found, True
