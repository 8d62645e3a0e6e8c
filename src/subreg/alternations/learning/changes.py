"""The changes that might mend the wrong words: `→ t`, `→ [-voi]`, `→ [αback]`, `→ ∅`, `∅ → i`."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from subreg.alternations.coding import DELETED
from subreg.alternations.inventory import EDGE_CODE, FIRST_SEGMENT, Array
from subreg.alternations.learning.descriptions import Descriptions
from subreg.alternations.learning.objective import Stage
from subreg.alternations.rules import LETTERS
from subreg.constraints.classes import Description, Variable

# These bound the time: the wrong words that are looked at, and the commonest edits among theirs.
_SAMPLED_WORDS, _COMMONEST = 300, 24

# Features, by their columns in the inventory.
_Features = tuple[int, ...]


class Change(NamedTuple):
    written: str | Description | None
    # By instance and the target's code. There are several instances if it has variables.
    outcomes: Array
    inserts: bool = False
    if_identical: bool = False
    # If it depends on a segment of the context: by the codes of the target and of that source,
    # the instance that applies, or -1.
    choice: Array | None = None


class Changes:
    def __init__(self, descriptions: Descriptions) -> None:
        self._descriptions, self._inventory = descriptions, descriptions.inventory
        self._all = np.ones(self._inventory.size, np.bool_)
        self._replacements = lru_cache(256)(self._replacements_of)
        self._values = cache(self._inventory.values_of)
        self._features = cache(self._features_between)
        self._makes, self._change = cache(self._makes_with), cache(self._change_to)

    def promising(self, stage: Stage) -> list[tuple[float, Change]]:
        """Each with a guess at the most that it could gain, less its length; the best first."""
        replacements, insertions = _useful_edits(stage)
        found = [(gain, self._change(self._name(code), True)) for (_, code), gain in insertions]
        if deleted := sum(gain for (_, code), gain in replacements if code == DELETED):
            twins = np.where(np.eye(self._inventory.size), 0, -1)
            deletion = self._change(None, False)
            found += [(deleted, deletion)]
            found += [(deleted, deletion._replace(if_identical=True, choice=twins))]
        gains = dict([each for each in replacements if each[0][1] != DELETED][:_COMMONEST])
        for written, covered in self._replacements(tuple(sorted(gains))).items():
            found.append((sum(map(gains.__getitem__, covered)), self._change(written, False)))
        length = self._descriptions.change_length
        scored = [(gain - length(change.written), change) for gain, change in found]
        return sorted(scored, key=lambda each: -each[0])

    def _name(self, code: int) -> str:
        return self._inventory.names[code]

    def _replacements_of(
        self, edits: Sequence[tuple[int, int]]
    ) -> dict[str | Description, frozenset[tuple[int, int]]]:
        """Each change with the edits that it makes. Of those that make the same, the shortest."""
        inventory = self._inventory
        fixed: dict[str | Description, set[tuple[int, int]]] = {}
        for edit in edits:
            fixed.setdefault(self._name(edit[1]), set()).add(edit)
        copied: dict[_Features, frozenset[tuple[int, int]]] = {}
        for features in self._feature_sets(edits):
            covered = frozenset(edit for edit in edits if self._makes(*edit, features))
            values = {edit: self._values(edit[1], features) for edit in sorted(covered)}
            for edit, has in values.items():
                fixed.setdefault(Description(has), set()).add(edit)
            # A variable is worth its length only if it takes both signs.
            varies = all(len(set(signs)) > 1 for signs in zip(*values.values(), strict=True))
            fewer = (
                covered <= other for some, other in copied.items() if set(some) < set(features)
            )
            if covered and (varies or len(features) == 1) and not any(fewer):
                copied[features] = covered
        shortest: dict[frozenset[tuple[int, int]], str | Description] = {}
        for written in sorted(fixed, key=self._descriptions.change_length):
            shortest.setdefault(frozenset(fixed[written]), written)
        found = {written: covered for covered, written in shortest.items()}
        for features, covered in copied.items():
            names = [inventory.features[column] for column in features]
            takes_both = len({self._values(result, features) for _, result in covered}) > 1
            if not all(sign + name in inventory.table.values for name in names for sign in "+-"):
                continue
            fills = not any(self._values(code, features) for code, _ in covered)
            for negated in (False, True)[: 1 + (len(names) == 1)] if takes_both or fills else ():
                variables = map(Variable, LETTERS, [negated] * len(names), names)
                found[Description(variables=tuple(variables))] = covered
        return found

    def _feature_sets(self, edits: Sequence[tuple[int, int]]) -> list[_Features]:
        """Those that make some edit; and, for a segment that has several results, their unions."""
        found = {features for edit in edits for features in self._features(*edit)}
        for one, other in combinations(edits, 2):
            if one[0] == other[0]:
                pairs = product(self._features(*one)[:3], self._features(*other)[:3])
                found.update(tuple(sorted({*first, *second})) for first, second in pairs)
        return sorted(
            (each for each in found if len(each) <= len(LETTERS)), key=lambda f: (len(f), f)
        )

    def _features_between(self, code: int, result: int) -> list[_Features]:
        """The least feature sets whose values in `result` make it of `code`, or a step to it."""
        signs = self._inventory.signs
        differing = np.flatnonzero(signs[code] != signs[result]).tolist()
        if len(differing) > len(LETTERS) + 2:
            return []

        def candidates() -> Iterator[_Features]:
            for size in range(1, len(LETTERS) + 1):
                yield from combinations(differing, size)
            # A value that both have may settle which counterpart is meant, as -strid does for d, ð.
            if len(differing) == 2:
                for pair in product(differing, range(signs.shape[1])):
                    yield tuple(sorted(set(pair)))

        found: list[_Features] = []
        for features in candidates():
            is_least = not any(set(fewer) <= set(features) for fewer in found)
            if (is_least or len(features) == len(differing)) and self._makes(
                code, result, features
            ):
                found.append(features)
        return found

    def _makes_with(self, code: int, result: int, features: _Features) -> bool:
        values = self._values(result, features)
        if len(values) < len(features) or code < FIRST_SEGMENT:
            return False
        outcome = int(self._inventory.changed(values, self._all)[code])
        is_step = outcome != code and outcome >= FIRST_SEGMENT + len(self._inventory.symbols)
        return outcome == result or is_step

    def _change_to(self, written: str | Description | None, inserts: bool) -> Change:
        inventory = self._inventory
        if not isinstance(written, Description):
            code = DELETED if written is None else inventory.codes[written]
            return Change(written, np.full((1, inventory.size), code), inserts)
        if not written.variables:
            return Change(written, inventory.changed(written.has, self._all)[None])
        columns = [inventory.features.index(variable.feature) for variable in written.variables]
        sources = [inventory.values_of(code, columns) for code in range(inventory.size)]
        instances = sorted({values for values in sources if len(values) == len(columns)})
        choice = [instances.index(values) if values in instances else -1 for values in sources]
        if written.variables[0].negated:
            instances = [("+-"[value[0] == "+"] + value[1:],) for (value,) in instances]
        outcomes = np.array([inventory.changed(values, self._all) for values in instances])
        return Change(written, outcomes, choice=np.tile(choice, (inventory.size, 1)))


def _useful_edits(stage: Stage) -> tuple[list[tuple[tuple[int, int], float]], ...]:
    """The replacements and the insertions that save about a whole edit, the most useful first.

    Each is a code and its result, with its total gain. Results come from the word's surface form.
    """
    wrong = np.flatnonzero(stage.costs > 0)
    sampled = wrong[:: 1 + len(wrong) // _SAMPLED_WORDS]
    width = int(max(stage.forms.codes.max(), stage.surface.codes.max())) + 2
    surface = stage.surface.chosen(sampled)
    wanted = np.zeros((stage.forms.size, width), np.bool_)
    wanted[np.repeat(sampled, np.diff(surface.starts)), surface.codes] = True
    wanted[:, EDGE_CODE] = False
    found = []
    for inserts in (False, True):
        wanted[sampled, DELETED] = not inserts
        codes = stage.forms.codes
        places = stage.gaps if inserts else stage.targets
        places = places[stage.costs[stage.words[places]] > 0]
        rows, results = np.nonzero(wanted[stage.words[places]])
        places, results = places[rows], np.where(results == width - 1, DELETED, results)
        gains = stage.gains(places, results, inserts)
        useful = gains > stage.edits.place / 2
        totals = np.zeros((width, width))
        sources = np.zeros_like(places) if inserts else codes[places]
        np.add.at(totals, (sources[useful], results[useful]), gains[useful])
        totals *= len(wrong) / max(len(sampled), 1)
        edits = [
            ((code, DELETED if result == width - 1 else result), float(totals[code, result]))
            for code, result in np.argwhere(totals).tolist()
        ]
        found.append(sorted(edits, key=lambda edit: -edit[1]))
    return tuple(found)
