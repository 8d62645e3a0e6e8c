"""A sweep's runs on a target of trees."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from subreg.core.errors import LimitExceeded
from subreg.core.items import Item
from subreg.core.model import Model
from subreg.core.samples import ValueSample
from subreg.core.trees import Tree
from subreg.experiments.plan import Plan, Setting, TreeTarget
from subreg.languages.comparison import compare_models
from subreg.languages.language_index import exact_index
from subreg.languages.sampling.random_trees import tree_source

# The share of a target that a model accepts is estimated from so many more of its trees.
_TEST_TREES = 1_000


def tree_outcomes(
    plan: Plan,
    target: TreeTarget,
    settings: tuple[Setting, ...],
    size: int | None,
    seed: int | None,
) -> tuple[int, list[dict[str, Any]]]:
    """The size of the sample, and for each setting the cells of its row."""
    trees: list[Item]
    if target.sizes is None:
        index, tested = exact_index(target.model), []
        trees = list(index.witnesses) if index else []
    else:
        groups = tree_source(target.model, target.sizes)(_TEST_TREES + (size or 0), seed or 0)
        drawn = list(chain.from_iterable(groups))
        tested, trees = drawn[:_TEST_TREES], drawn[_TEST_TREES:]
    return len(trees), list(_outcomes(plan, target.model, settings, trees, tested))


def _outcomes(
    plan: Plan,
    target: Model[Any],
    settings: tuple[Setting, ...],
    trees: list[Item],
    tested: list[Item],
) -> Iterator[dict[str, Any]]:
    for setting in settings:
        cells: dict[str, Any] = {"outcome": "gave_up"}
        try:
            rejected = tested
            if trees:
                model = plan.learner(setting)(ValueSample(trees, target.reading, "trees"))
                rejected = [v.item for v in model.check(tested, 0) if not v.accepted]
            if tested:
                cells["target_accepted"] = 1 - len(rejected) / len(tested)
            # Most wrong models show it on a random tree, which spares the exact comparison.
            if rejected:
                cells |= _wrong("under", min(rejected, key=lambda tree: len(tree.symbols)))
            elif trees:
                sides = zip(
                    ("over", "under"), compare_models(model, target, plan.max_states), strict=True
                )
                found = [(side, tree.item()) for side, tree in sides if isinstance(tree, Tree)]
                cells |= {"outcome": "learned"}
                if found:
                    cells |= _wrong(*min(found, key=lambda pair: len(pair[1].symbols)))
                    cells["both_errors"] = len(found) == 2
        except LimitExceeded:
            pass
        yield cells


def _wrong(side: str, tree: Item) -> dict[str, Any]:
    return {"outcome": "wrong", "error": side, "counterexample": str(Tree.from_item(tree))}
