"""Labels as bundles of features, and the classes of labels that features describe."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from subreg.core.symbols import json_line, quoted
from subreg.matching.steps import EDGE, Array

NOT, TIMES, VALUE = "¬", "×", "="
# After a feature: written just so, with no subtype and no other value.
PLAIN = ":_"
# As in Universal Dependencies: `nsubj:pass`, and `Case=Acc,Dat`.
_SUBTYPED = re.compile(r"([a-z]+):[^\W\d_]+(:[^\W\d_]+)*")
_SEVERAL_VALUES = re.compile(r"([^=]+=)(\w+(,\w+)+)")
# Bare, these would be read as a part of the notation.
_RESERVED = re.compile(r"^(-?[α@]|[¬!])|[,()|?◁]|^(Y|on|over|before|under)$")


@lru_cache(maxsize=100_000)
def features_of(label: str, mark: str | None) -> tuple[str, ...]:
    """Without a mark, a label is its own one feature. A repeat is a further feature.

    >>> features_of("met::D+:D+:V-", ":")
    ('met', 'D+', 'D+×2', 'V-')
    """
    seen, features = Counter[str](), []
    for part in filter(None, map(str.strip, label.split(mark))) if mark else ():
        seen[part] += 1
        features.append(part if seen[part] == 1 else f"{part}{TIMES}{seen[part]}")
    return tuple(features) or (label,)


@lru_cache(maxsize=100_000)
def implied_by(feature: str) -> tuple[str, ...]:
    """The other features that a bundle has if it has this one.

    >>> implied_by("nsubj:pass"), implied_by("Case=Acc,Dat")
    (('nsubj',), ('Case=Acc', 'Case=Dat'))
    """
    if subtyped := _SUBTYPED.fullmatch(feature):
        return (subtyped[1],)
    if several := _SEVERAL_VALUES.fullmatch(feature):
        return tuple(several[1] + value for value in several[2].split(","))
    return ()


def entails(written: str, feature: str) -> bool:
    """Whether a bundle that is written with the one has the other."""
    return feature in (written, written + PLAIN, *implied_by(written))


def single_values(feature: str) -> tuple[str, ...]:
    """Those that a value of an attribute stands for, which as a rule is just itself."""
    return implied_by(feature) or (feature,)


@lru_cache(maxsize=100_000)
def in_fixed_order(label: str, mark: str | None) -> str:
    """The same for all spellings of one bundle."""
    if not mark:
        return label
    return mark.join(sorted(filter(None, map(str.strip, label.split(mark))))) or label


def wordlikeness(feature: str) -> tuple[bool, bool, bool, str]:
    """A key by which to choose among features that just the same labels have. The least wins."""
    return not attribute_of(feature), feature[-1] not in "+-", not feature[0].isupper(), feature


def attribute_of(feature: str) -> str:
    """`Case` for `Case=Nom`, and "" for a feature that is no value."""
    attribute, _, value = feature.partition(VALUE)
    return attribute if value and value[0] != VALUE else ""


def feature_text(feature: str) -> str:
    return json_line(feature) if _RESERVED.search(feature) else quoted(feature)


class Description(NamedTuple):
    """The labels that have some features and lack others. With neither, all labels."""

    has: tuple[str, ...] = ()
    lacks: tuple[str, ...] = ()

    def text(self, *more: str) -> str:
        words = [*map(feature_text, self.has), *(NOT + feature_text(f) for f in self.lacks), *more]
        return f"[{' '.join(words)}]"


# The labels that fit any of the descriptions. With none, it stands for an edge.
Class = tuple[Description, ...]
ANY: Class = (Description(),)


def having(*features: str) -> Class:
    return (Description(features),)


def class_text(own: Class, braces: bool = False) -> str:
    if own == ANY or (len(own) == 1 and not braces):
        return own[0].text()
    parts = (feature_text(d.has[0]) if len(d.has) == 1 and not d.lacks else d.text() for d in own)
    return "{" + ", ".join(parts) + "}"


class Values:
    """The values that some labels have for one attribute. A label may have several, or none."""

    def __init__(self, had: Sequence[Collection[str]]) -> None:
        different = sorted({(), *(tuple(sorted(values)) for values in had)})
        numbering = {values: number for number, values in enumerate(different)}
        # For each label, a number that stands for all of its values; 0 if it has none.
        self.numbers: Array = np.array([numbering[tuple(sorted(values))] for values in had])
        self.size = len(different)
        with_value: dict[str, list[int]] = {}
        for values, number in numbering.items():
            for value in values:
                with_value.setdefault(value, []).append(number)
        pairs = {pair for numbers in with_value.values() for pair in product(numbers, repeat=2)}
        self._overlapping = np.array(sorted(pairs), np.int64).reshape(-1, 2).T

    def disagree(self, one: Array, other: Array) -> Array:
        """By their numbers: whether both have a value, and share none."""
        firsts, seconds = self._overlapping
        overlap = np.isin(one * self.size + other, firsts * self.size + seconds)
        return np.asarray((one > 0) & (other > 0) & ~overlap)

    def agreeing(self, amounts: Array) -> Array:
        """By number: the sum of the amounts of the numbers that share a value with it."""
        firsts, seconds = self._overlapping
        return np.bincount(firsts, amounts[seconds], self.size)


class Labels:
    """Some labels with codes from 1. Code 0 is the edge, which is in no class of labels."""

    def __init__(self, labels: Sequence[str], mark: str | None) -> None:
        self.names, self.mark, self.size = tuple(labels), mark, len(labels) + 1
        self.codes = {label: code for code, label in enumerate(labels, 1)}
        # For each feature, the codes of the labels that are written with it.
        self.written: dict[str, list[int]] = {}
        for label, code in self.codes.items():
            for feature in features_of(label, mark):
                self.written.setdefault(feature, []).append(code)
        # And of those that have it, also through a subtype or as one of several values.
        self.features = dict(self.written)
        for feature, codes in self.written.items() if mark else ():
            for implied in implied_by(feature):
                self.features[implied] = sorted({*self.features.get(implied, ()), *codes})
                if implied in self.written:
                    self.features[implied + PLAIN] = self.written[implied]
        self._masks: dict[Class, Array] = {}
        self._values: dict[str, Values] = {}

    def having(self, feature: str) -> list[int]:
        return self.features.get(feature) or self.written.get(feature.removesuffix(PLAIN), [])

    def written_with(self, feature: str) -> Array:
        """By code."""
        found = np.zeros(self.size, np.bool_)
        found[self.written.get(feature, [])] = True
        return found

    def mask(self, own: Class) -> Array:
        """By code."""
        if own not in self._masks:
            found = self._masks[own] = np.zeros(self.size, np.bool_)
            for has, lacks in own:
                counts = np.zeros(self.size, np.int32)
                for feature in has:
                    counts[self.having(feature)] += 1
                for feature in lacks:
                    counts[self.having(feature)] = -1
                found |= counts == len(has)
            found[EDGE] = not own
        return self._masks[own]

    def values(self, attribute: str) -> Values:
        """By code."""
        if attribute not in self._values:
            had: list[set[str]] = [set() for _ in range(self.size)]
            for feature, codes in self.written.items():
                for code in codes if attribute_of(feature) == attribute else ():
                    had[code].update(single_values(feature))
            self._values[attribute] = Values(had)
        return self._values[attribute]

    def nameable(self) -> list[str]:
        """The features that a learner may name: one of any that just the same labels have."""
        chosen: dict[tuple[int, ...], str] = {}
        for feature in sorted(self.features, key=wordlikeness):
            if not (attribute_of(feature) and (implied_by(feature) or feature.endswith(PLAIN))):
                chosen.setdefault(tuple(self.features[feature]), feature)
        return list(chosen.values())
