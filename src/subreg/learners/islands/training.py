"""From a treebank to its blockers, with their evidence, and the counts of its paths."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from subreg.constraints.bundles import TIMES
from subreg.constraints.classes import Description, bundle_union, bundles, having
from subreg.constraints.conditions import Count
from subreg.constraints.constraint import Constraint, on_trees
from subreg.core.items import fingerprint
from subreg.core.model import Training
from subreg.core.movement.dependencies import (
    DEPENDENCIES,
    TreeMovement,
    movement_in,
    no_dependencies,
)
from subreg.core.samples import HeldSample
from subreg.grammars.evidence import ItemCounts, Support, TrainingEvidence
from subreg.grammars.islands.crossings import Crossings
from subreg.grammars.islands.grammar import IslandGrammar
from subreg.grammars.islands.trigrams import PathTrigrams
from subreg.learners.islands.search import BlockerSearch
from subreg.learners.islands.sites import Choices
from subreg.matching.labels import Labels

# A tree's labels, their depths, and its words.
_Sentence = tuple[tuple[str, ...], tuple[int, ...], tuple[str, ...]]


def learn_islands(sample: HeldSample, name: str) -> IslandGrammar:
    trees = list(movement_in(sample.items, sample.reading))
    census = Counter[str]()
    for tree in trees:
        if tree.other_links or tree.dependencies:
            census.update(tree.other_links, **{DEPENDENCIES: len(tree.dependencies)})
    if not census[DEPENDENCIES]:
        raise no_dependencies(census)
    counts_repeats = sample.reading.repeats == "count"
    different, counts = _different(trees, name if counts_repeats else None)
    labels = Labels(sample.alphabet, sample.reading.bundle_mark)
    supports, others, rejected = dict[Constraint, Support](), list[Crossings](), set[int]()
    for licensee in sorted({each.licensee for tree in trees for each in tree.dependencies}):
        choices = Choices(different, np.array(counts), licensee)
        search = BlockerSearch(choices, licensee)
        for blocker in search.blockers():
            numbers = [number for number in blocker.exceptions for _ in range(counts[number])]
            exceptions = tuple(different[number].item.without_folders() for number in numbers)
            log10_p = blocker._replace(exceptions=np.array(numbers)).log_p / math.log(10)
            constraint = _constraint(blocker.constraint, licensee, labels)
            supports[constraint] = Support(exceptions, blocker.expected, log10_p)
            rejected.update(numbers)
        others += search.others(sample.total)
        others += _never_on_the_way(different, licensee, choices.features)
    ranked = sorted(supports, key=lambda constraint: supports[constraint].log10_p)
    evidence = TrainingEvidence(
        tuple(map(supports.__getitem__, ranked)),
        ItemCounts(sum(counts), sum(counts[number] for number in rejected)),
        frozenset(fingerprint(tree.item) for tree in different),
    )
    frequencies = tuple(sample.counts[label] for label in sample.alphabet)
    settings = {"repeats": "count"} if counts_repeats else {}
    training = Training(name, settings, sample.total, frequencies)
    others.sort(key=lambda each: (-each.expected, each.label))
    trigrams = _trigrams(trees, {_sentence(different[number]) for number in rejected})
    return IslandGrammar(
        sample.alphabet, ranked, evidence, others, trigrams, census, training, sample.reading
    )


def _sentence(tree: TreeMovement) -> _Sentence:
    return tuple(tree.item.symbols), tuple(tree.item.depths or ()), tuple(tree.item.forms or ())


def _trigrams(trees: Iterable[TreeMovement], exceptions: set[_Sentence]) -> PathTrigrams:
    """The exceptions are left out, or a few errors would make a blocker look easy to cross."""
    moving = [tree for tree in trees if tree.dependencies]
    paths = Counter[tuple[str, ...]]()
    for tree in [tree for tree in moving if _sentence(tree) not in exceptions] or moving:
        for dependency in tree.dependencies:
            paths[tree.path(dependency)] += math.ceil(tree.item.weight)
    return PathTrigrams.of(paths)


def _different(
    trees: Iterable[TreeMovement], counter: str | None
) -> tuple[list[TreeMovement], list[int]]:
    """In a fixed order, with how often each counts: once, unless a `counter` takes repeats."""
    firsts, counts = dict[_Sentence, TreeMovement](), Counter[_Sentence]()
    for tree in trees:
        key = _sentence(tree)
        firsts.setdefault(key, tree)
        counts[key] = counts[key] + tree.item.whole_count(counter) if counter else 1
    keys = sorted(firsts)
    return [firsts[key] for key in keys], [counts[key] for key in keys]


def _constraint(feature: str, licensee: str, labels: Labels) -> Constraint:
    landing, mover = having(f"{licensee}+"), having(f"{licensee}-")
    if having(feature) == landing:
        # A Minimalist mover that passes a landing site is a second mover below it.
        twice = f"{feature}{TIMES}2"
        single = bundles(Description((feature,), (twice,))) if labels.having(twice) else landing
        return on_trees(bundle_union(landing, mover), [single, mover], condition=Count(most=1))
    blocker = having(feature)
    tier = bundle_union(blocker, landing, mover)
    if (labels.mask(blocker) & labels.mask(landing)).any():
        blocker = bundles(Description((feature,), (f"{licensee}+",)))
    return on_trees(tier, [blocker, mover])


def _never_on_the_way(
    trees: Iterable[TreeMovement], licensee: str, on_the_way: Iterable[str]
) -> Iterator[Crossings]:
    """The features of phrases that no filler had a chance to cross."""
    seen, features = set[str](), set[str]()
    for tree in trees:
        for node, label in enumerate(tree.item.symbols):
            if label not in seen and tree.has_daughters(node):
                seen.add(label)
                features |= tree.obstacles(node, licensee)
    for feature in features.difference(on_the_way):
        yield Crossings(feature, licensee, "untested", 0, 0.0, None)
