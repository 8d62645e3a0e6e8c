"""One entry of a `.lexicon` file: words, features and a weight."""

import math
import re
from typing import NamedTuple

from subreg.core.errors import InputError
from subreg.core.symbols import as_symbol, shortened

_ENTRY = re.compile(r"([^:]*?)\s*::\s*([^\s:][^()]*)")
# What word processors, and papers that one copies from, make of the signs.
_SIGNS = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212\u02d7\u207b\u208b\ufe63\uff0d", "-")
    | dict.fromkeys("\u02d6\u207a\u208a\ufe62\uff0b", "+")
)
_NAME = r"[^-+=<>,;]+(?:-\w[^-+=<>,;]*)*"
_SIGN_AFTER = re.compile(rf"({_NAME})([+-])")
# In Stabler's notation the other ways to select also move the head, which no tree here shows.
_SELECTOR = re.compile(rf"(?:=>|<=|=)({_NAME})|({_NAME})(?:=>|<=|=)")
_SIGN_BEFORE = re.compile(rf"([+-])({_NAME})")
_PLAIN = re.compile(_NAME)
_VALUE = re.compile(r"\w[^=+]*=[^=]+")
_NUMERIC = re.compile(r"[-+]?[.,]?\d[\d.,/%]*(?:[eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


class Entry(NamedTuple):
    """Words with the same features. Features are in their order, so one may be there twice."""

    line: int
    words: list[str]
    features: tuple[str, ...]
    weight: float

    def signed(self, sign: str) -> list[str]:
        matches = filter(None, map(_SIGN_AFTER.fullmatch, self.features))
        return [match[1] for match in matches if match[2] == sign]

    @property
    def stablers_features(self) -> list[str]:
        return [f for f in self.features if _SELECTOR.fullmatch(f) or _SIGN_BEFORE.fullmatch(f)]

    def from_stablers_notation(self) -> "Entry":
        """With `=d +wh c -f` as `d+ wh+ c- f-`."""
        categories = list(filter(_PLAIN.fullmatch, self.features))
        if len(categories) != 1:
            raise InputError(
                f"in Stabler's notation an item has one category, which has no sign, and this has "
                f"{len(categories)}. Write any other feature with a value: `case=acc`."
            )
        positive: list[str] = []
        licensees: list[str] = []
        others = []
        for feature in self.features:
            if selector := _SELECTOR.fullmatch(feature):
                positive.append(f"{selector[1] or selector[2]}+")
            elif signed := _SIGN_BEFORE.fullmatch(feature):
                (positive if signed[1] == "+" else licensees).append(signed[2] + signed[1])
            elif feature not in categories:
                others.append(feature)
        return self._replace(features=(*positive, f"{categories[0]}-", *licensees, *others))


def with_plain_signs(feature: str) -> str:
    """
    >>> with_plain_signs("wh\\N{EN DASH}"), with_plain_signs("D\\N{SUPERSCRIPT PLUS SIGN}")
    ('wh-', 'D+')
    """
    return feature if _VALUE.fullmatch(feature) else feature.translate(_SIGNS)


def read_entry(number: int, line: str) -> Entry:
    if not (found := _ENTRY.fullmatch(line)) or "::" in found[2]:
        raise InputError(
            f"cannot read `{shortened(line)}`. An entry is words, `::`, features and perhaps a "
            "weight: `the a :: N+ D- nom- 2`."
        )
    parts = [with_plain_signs(part.removesuffix(",")) for part in re.split(r"[\s:]+", found[2])]
    parts, weight = list(filter(None, parts)), 1.0
    if len(parts) > 1 and _NUMERIC.fullmatch(parts[-1]):
        written = parts.pop()
        if len(parts[-1]) <= 3 and parts[-1].isdigit() and re.fullmatch(r"\d{3}", written):
            raise InputError(
                f"`{parts[-1]} {written}` may be one weight, or a feature and a weight. Write "
                f"`{parts[-1]}{written}`, or give the feature a name: `person={parts[-1]}`."
            )
        weight = _weight(written)
    words = [as_symbol(word) for word in re.split(r"[\s,]+", found[1]) if word] or [""]
    return Entry(number, words, tuple(map(_feature, parts)), weight)


def _feature(text: str) -> str:
    feature = as_symbol(text)
    if _NUMERIC.fullmatch(feature) and not feature.isdigit():
        raise InputError(f"`{shortened(feature)}` is no feature. A weight comes last, and once.")
    forms = _SIGN_AFTER, _SIGN_BEFORE, _SELECTOR, _PLAIN, _VALUE
    if not any(form.fullmatch(feature) for form in forms):
        raise InputError(
            f"cannot read the feature {shortened(feature)!r}. Put spaces between features, and "
            "write each as a name with one sign or none, or with a value: `D+ wh- acc num=sg`."
        )
    return feature


def _weight(text: str) -> float:
    if _THOUSANDS.fullmatch(text):
        raise InputError(
            f"the weight `{text}` may be {text.replace(',', '')} or {text.replace(',', '.')}. "
            "Write one of those."
        )
    try:
        weight = float(text.replace(",", "."))
    except ValueError:
        raise InputError(
            f"cannot read the weight `{shortened(text)}`. Write a number such as 2, 0.5 or 1e-3."
        ) from None
    if not 0 < weight < math.inf:
        raise InputError(
            "a weight must be above 0, and finite. To leave an item out, put # before it."
        )
    return weight
