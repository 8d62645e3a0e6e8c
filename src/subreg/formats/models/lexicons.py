"""A Minimalist lexicon, as the grammar of its dependency trees. See `docs/how-to/syntax.md`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise

from subreg.automata.trees.automaton import TooManyTreeStates
from subreg.constraints.bundles import features_of
from subreg.constraints.classes import ANY_LABEL, Description, bundle_union, bundles, having
from subreg.constraints.conditions import Count, LexicalItem, Movement, Pattern
from subreg.constraints.constraint import Constraint, on_trees
from subreg.constraints.lines import STATEMENT, Line
from subreg.constraints.scope import Scope
from subreg.core.errors import InputError, errors_in, located
from subreg.core.log import notes
from subreg.core.reading import Reading
from subreg.core.symbols import shortened
from subreg.formats.models.grammar_files import stated_constraints
from subreg.formats.models.lexicon_entries import Entry, read_entry, with_plain_signs
from subreg.grammars.lexicon import LexiconGrammar, movement_constraint
from subreg.grammars.listed import ListedGrammar
from subreg.languages.sampling.random_words import Lengths
from subreg.languages.trees import compare_automata
from subreg.matching.movement import MovementChecker

MARK = ":"
_READING = Reading(split_labels=MARK)
_SETTING = re.compile(r"(start|sizes)\s*:(?!:)\s*(\S+)", re.IGNORECASE)


def read_lexicon(lines: Iterable[str], source: str) -> LexiconGrammar:
    settings: dict[str, str] = {}
    entries, typed = [], []
    for number, text in enumerate(lines, 1):
        line = text.strip()
        bare = re.sub(r"(^|\s)#.*", "", line).strip()
        with errors_in(located(source, number)):
            if "::" not in bare and STATEMENT.match(line):
                typed.append(Line(number, line))
            elif setting := _SETTING.fullmatch(bare):
                name, value = setting[1].lower(), setting[2]
                if settings.setdefault(name, value) != value:
                    raise InputError(f"an earlier line gives another `{name}:`. Keep one of them.")
                if name == "sizes":
                    Lengths.parse(value)
            elif bare:
                entries.append(read_entry(number, bare))
    entries = _in_one_notation(entries, source)
    items, weights = _items(entries, source), _weights(entries)
    start = _start(settings.get("start"), items, source)
    selection = list(_selection(items, start, source))
    stated = stated_constraints(typed, Scope(weights, "trees", mark=MARK), source, in_features=True)
    _note_unselected(items, start, source)
    on_tiers, movement = list(_movement_on_tiers(items)), Movement(tuple(items))
    sizes = settings.get("sizes", "poisson:15")
    if _tiers_suffice(list(weights), selection, on_tiers, movement):
        constraints = [*selection, *on_tiers, *stated]
    else:
        constraints = [*selection, *stated, movement_constraint(movement)]
    return LexiconGrammar(weights, constraints, _READING, sizes)


def _in_one_notation(entries: list[Entry], source: str) -> list[Entry]:
    """With each sign after its feature."""
    stablers = next((entry for entry in entries if entry.stablers_features), None)
    if stablers is None:
        return entries
    for entry in entries:
        if signed := [name + sign for sign in "+-" for name in entry.signed(sign)]:
            raise InputError(
                f"{located(source, stablers.line)}: `{shortened(stablers.stablers_features[0])}` "
                f"is in Stabler's notation, but `{shortened(signed[0])}` on line {entry.line} is "
                "not. Write all entries like `D+ wh+ C- f-`, or all like `=d +wh c -f`. Give a "
                "feature that is only carried along a value: `fem=yes`."
            )
    converted = []
    for entry in entries:
        with errors_in(located(source, entry.line)):
            converted.append(entry.from_stablers_notation())
    return converted


def _items(entries: list[Entry], source: str) -> dict[LexicalItem, int]:
    """Each different one, with its first line."""
    items: dict[LexicalItem, int] = {}
    for entry in entries:
        if not (negative := entry.signed("-")):
            raise InputError(
                f"{located(source, entry.line)}: this item has no category. Add one, with a minus "
                "after it: `D-`."
            )
        item = LexicalItem(tuple(entry.signed("+")), negative[0], tuple(negative[1:]))
        items.setdefault(item, entry.line)
    signed = {feature for item in items for feature in item.signed}
    for entry in entries:
        with errors_in(located(source, entry.line)):
            for word in sorted(signed.intersection(entry.words)):
                raise InputError(
                    f"the word `{shortened(word)}` is also a feature, and a label could not tell "
                    "them apart. Spell the word otherwise."
                )
            for feature in sorted(set(entry.features) - signed):
                if (start := feature.partition("-")[0] + "-") in signed:
                    raise InputError(f"`{shortened(feature)}` lacks a space after `{start}`.")
    _require_checkable(items, source)
    return items


def _require_checkable(items: dict[LexicalItem, int], source: str) -> None:
    categories = {item.category for item in items}
    licensees = {name for item in items for name in item.licensees}
    licensors = {name for item in items for name in item.positive}
    moving_twice = {pair for item in items for pair in pairwise(item.licensees)}
    for item, line in items.items():
        with errors_in(located(source, line)):
            for name in sorted(categories.intersection(item.licensees)):
                raise InputError(f"`{name}-` is a category, which only an item's first minus is.")
            for name in sorted(set(item.positive) - categories - licensees):
                raise InputError(f"no item has `{name}-`, so nothing can check `{name}+`.")
            for name in sorted(set(item.licensees) - licensors):
                raise InputError(f"no item has `{name}+`, so `{name}-` has nowhere to land.")
            for name in licensees.intersection(item.positive[:1]):
                raise InputError(
                    f"`{name}+` comes before any argument, so it has no mover to attract. "
                    "Features are checked in their order: put it after a selector."
                )
            for name, following in pairwise(item.positive):
                if name == following and name in licensees and (name, name) not in moving_twice:
                    raise InputError(
                        f"`{name}+ {name}+` needs two movers that wait for `{name}+` at once, "
                        "which the Shortest Move Constraint forbids. Give the second its own name."
                    )


def _start(given: str | None, items: Iterable[LexicalItem], source: str) -> str:
    categories = {item.category for item in items}
    usual = "c" if "c" in categories and "C" not in categories else "C"
    start = with_plain_signs(given or usual).removesuffix("-")
    if start not in categories:
        raise InputError(
            f"{source}: no item has the category `{shortened(start)}-`, which a whole tree must "
            "have. Add one, or name another category in a line such as `start: T`."
        )
    return start


def _note_unselected(items: dict[LexicalItem, int], start: str, source: str) -> None:
    wanted = {start, *(name for item in items for name in item.positive)}
    for item, line in items.items():
        if item.category not in wanted:
            notes.warning(
                "%s: no item selects the category `%s`, so this entry is in no tree.",
                located(source, line),
                shortened(item.category),
            )


def _weights(entries: list[Entry]) -> dict[str, float]:
    """An entry's weight is shared among its words by Zipf's law."""
    weights: dict[str, float] = defaultdict(float)
    for entry in entries:
        total = sum(1 / rank for rank in range(1, len(entry.words) + 1))
        for rank, word in enumerate(entry.words, 1):
            weights[MARK.join([word, "", *entry.features])] += entry.weight / rank / total
    return dict(sorted(weights.items()))


def _selection(items: dict[LexicalItem, int], start: str, source: str) -> Iterator[Constraint]:
    """Each item has just the arguments that it selects, and the root has the start category."""
    categories = {item.category for item in items}
    frames: dict[tuple[str, ...], list[str]] = {}
    by_features: dict[tuple[str, ...], LexicalItem] = {}
    for item, line in items.items():
        selected = [name for name in item.positive if name in categories]
        frame = features_of(MARK.join(f"{name}+" for name in selected), MARK) if selected else ()
        with errors_in(located(source, line)):
            if frames.setdefault(tuple(sorted(frame)), selected) != selected:
                raise InputError(
                    "another item selects the same categories in another order, and a bundle of "
                    "features has no order. Give one of the two arguments a category of its own."
                )
            if (other := by_features.setdefault(tuple(item.signed), item)) != item:
                raise InputError(
                    f"line {items[other]} has the same features in another order, and a bundle of "
                    "features has no order. Give one of the two a feature of its own, with a sign."
                )
    selectors = sorted({feature for frame in frames for feature in frame})
    for frame, selected in frames.items():
        mother = bundles(Description(frame, tuple(f for f in selectors if f not in frame)))
        daughters = [having(f"{name}-") for name in reversed(selected)]
        pattern = Pattern(tuple(range(1, len(daughters) + 1)))
        yield on_trees(ANY_LABEL, [mother, *daughters], condition=pattern)
    yield on_trees(ANY_LABEL, (None, bundles(Description((), (f"{start}-",)))))


def _movement_on_tiers(items: Iterable[LexicalItem]) -> Iterator[Constraint]:
    """Each mover is right below a landing site on its tier, and each site has just one mover."""
    for name in sorted({name for item in items for name in item.licensees}):
        site, mover = having(f"{name}+"), having(f"{name}-")
        tier, moving_on = bundle_union(site, mover), Description((f"{name}-",), (f"{name}+",))
        yield on_trees(tier, (None, mover))
        yield on_trees(tier, (bundles(moving_on), mover))
        yield on_trees(tier, (site, mover), condition=Count(1, 1))


def _tiers_suffice(
    labels: list[str],
    selection: list[Constraint],
    on_tiers: list[Constraint],
    movement: Movement,
) -> bool:
    """Whether they allow the same trees, though they ignore the order of an item's features."""
    if not MovementChecker(movement).depends_on_order:
        return True
    grammars = (
        ListedGrammar(labels, [*selection, *rest], "trees", _READING)
        for rest in (on_tiers, [movement_constraint(movement)])
    )
    with suppress(TooManyTreeStates):
        return compare_automata(*grammars).equivalent
    return False
