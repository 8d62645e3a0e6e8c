"""Labels as bundles of features."""

import re
from collections import Counter
from functools import lru_cache

TIMES, VALUE = "×", "="
# After a feature: written just so, with no subtype and no other value.
PLAIN = ":_"
# As in Universal Dependencies: `nsubj:pass`, and `Case=Acc,Dat`.
_SUBTYPED = re.compile(r"([a-z]+):[^\W\d_]+(:[^\W\d_]+)*")
_SEVERAL_VALUES = re.compile(r"([^=]+=)(\w+(,\w+)+)")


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


def bare_values(feature: str) -> tuple[str, ...]:
    """Those that a value of an attribute stands for, without the attribute.

    >>> bare_values("Case=Nom"), bare_values("Case=Acc,Dat")
    (('Nom',), ('Acc', 'Dat'))
    """
    return tuple(each.partition(VALUE)[2] for each in implied_by(feature) or (feature,))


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
