"""Applying a `Cascade` of rules, and the cost of the edits that would make its outputs right."""

from typing import Any

import numpy as np

from subreg.alternations.coding import DELETED, FOLLOWS, PRECEDES, REPLACES
from subreg.core.compiler import inlined, kernel


@inlined
def _reverse(word: Any, start: int, end: int) -> None:
    for place in range((end - start) // 2):
        word[start + place], word[end - 1 - place] = word[end - 1 - place], word[start + place]


@inlined
def _fits(
    masks: Any, row: int, count: int, tiers: Any, rule: int,
    word: Any, place: int, stop: int, step: int,
) -> bool:  # fmt: skip
    """Whether the next `count` segments of the tier, from `place` on, fit these rows."""
    found = 0
    while found < count and place != stop:
        if tiers[rule, word[place]]:
            if not masks[row + found, word[place]]:
                break
            found += 1
        place += step
    return found == count


@inlined
def _rewrite(
    shapes: Any, tiers: Any, targets: Any, masks: Any, outcomes: Any, rule: int,
    word: Any, start: int, end: int, output: Any, first: int,
) -> int:  # fmt: skip
    """Write `word[start:end]` as one rule leaves it, from `output[first]` on. Gives its end."""
    behind, ahead, placement = shapes[rule, 1], shapes[rule, 2], shapes[rule, 3]
    iterative, mirrored = shapes[rule, 4], shapes[rule, 5]
    if mirrored:
        _reverse(word, start, end)
    last = first
    for place in range(start, end):
        code = outcome = word[place]
        applies = False
        outside = (placement == FOLLOWS and place == end - 1) or (
            placement == PRECEDES and place == start
        )
        if targets[rule, code] and not outside:
            for instance in range(shapes[rule, 0]):
                row = shapes[rule, 6] + instance * (1 + behind + ahead)
                if not masks[row, code]:
                    continue
                if not _fits(masks, row + 1 + behind, ahead, tiers, rule, word, place + 1, end, 1):
                    continue
                if iterative:
                    applies = _fits(
                        masks, row + 1, behind, tiers, rule, output, last - 1, first - 1, -1
                    )
                else:
                    applies = _fits(
                        masks, row + 1, behind, tiers, rule, word, place - 1, start - 1, -1
                    )
                if applies:
                    outcome = outcomes[shapes[rule, 7] + instance, code]
                    break
        if applies and placement != REPLACES:
            output[last] = code if placement == FOLLOWS else outcome
            output[last + 1] = outcome if placement == FOLLOWS else code
            last += 2
        elif outcome != DELETED:
            output[last] = outcome
            last += 1
    if mirrored:
        _reverse(word, start, end)
        _reverse(output, first, last)
    return last


@kernel
def rewrite_words(
    shapes: Any, tiers: Any, targets: Any, masks: Any, outcomes: Any, rule: int,
    codes: Any, starts: Any, output: Any, output_starts: Any,
) -> None:  # fmt: skip
    """One rule of the cascade on all words. `output` has room for twice their length."""
    output_starts[0] = 0
    for word in range(len(starts) - 1):
        output_starts[word + 1] = _rewrite(
            shapes, tiers, targets, masks, outcomes, rule,
            codes, starts[word], starts[word + 1], output, output_starts[word],
        )  # fmt: skip


@inlined
def _edit_cost(
    word: Any, start: int, end: int, surface: Any, low: int, high: int,
    replacing: Any, deleting: Any, inserting: float, row: Any,
) -> float:  # fmt: skip
    """From `word[start:end]` to `surface[low:high]`. A boundary that will be erased is free."""
    while start < end and low < high and (word[start] == surface[low] or not deleting[word[start]]):
        low += word[start] == surface[low]
        start += 1
    while start < end and low < high and word[end - 1] == surface[high - 1]:
        end, high = end - 1, high - 1
    for column in range(high - low + 1):
        row[column] = column * inserting
    for place in range(start, end):
        code = word[place]
        diagonal = row[0]
        row[0] += deleting[code]
        for column in range(high - low):
            replaced = diagonal + replacing[code, surface[low + column]]
            diagonal = row[column + 1]
            row[column + 1] = min(replaced, diagonal + deleting[code], row[column] + inserting)
    return row[high - low]  # type: ignore[no-any-return]


@kernel
def edit_costs(
    codes: Any, starts: Any, surface: Any, surface_starts: Any,
    replacing: Any, deleting: Any, inserting: float, row: Any, costs: Any,
) -> None:  # fmt: skip
    for word in range(len(starts) - 1):
        costs[word] = _edit_cost(
            codes, starts[word], starts[word + 1],
            surface, surface_starts[word], surface_starts[word + 1],
            replacing, deleting, inserting, row,
        )  # fmt: skip


@kernel
def edit_gains(
    shapes: Any, tiers: Any, targets: Any, masks: Any, outcomes: Any,
    codes: Any, starts: Any, surface: Any, surface_starts: Any,
    replacing: Any, deleting: Any, inserting: float, row: Any, costs: Any,
    one: Any, other: Any, words: Any, places: Any, results: Any, inserts: bool, gains: Any,
) -> None:  # fmt: skip
    """By how much each edit alone, made before the cascade, lowers the cost of its word.

    The segment at `places[n]` becomes `results[n]`, or is followed by it. `gains` is by place and
    result, and what is not NaN in it is known. `one` and `other` are room for a word.
    """
    for edit in range(len(places)):
        place, result = places[edit], results[edit]
        if not np.isnan(gains[place, result]):
            continue
        word, length = words[place], 0
        for source in range(starts[word], starts[word + 1]):
            if source != place or inserts:
                one[length] = codes[source]
                length += 1
            if source == place and result != DELETED:
                one[length] = result
                length += 1
        for rule in range(len(shapes)):
            if 2 * length <= len(one):
                length = _rewrite(
                    shapes, tiers, targets, masks, outcomes, rule, one, 0, length, other, 0
                )
                for source in range(length):
                    one[source] = other[source]
        gains[place, result] = costs[word] - _edit_cost(
            one, 0, length, surface, surface_starts[word], surface_starts[word + 1],
            replacing, deleting, inserting, row,
        )  # fmt: skip
