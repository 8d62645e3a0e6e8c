"""The symbols of rewrite rules, and their features."""

import re
import unicodedata
from collections.abc import Collection
from functools import cache

from subreg.alternations.rules import BOUNDARIES, RESERVED
from subreg.constraints.features import FeatureTable, feature_name
from subreg.core.errors import InputError
from subreg.core.log import notes
from subreg.core.symbols import normalised, shortened, spaced
from subreg.formats.sheets.feature_tables import FeatureSheet
from subreg.formats.sheets.ipa_features import IpaFeatures

IPA = "ipa"
# A table with more symbols is of many languages, so rules take only the symbols of the data.
_ONE_LANGUAGE = 150
# What tables call the feature that a diacritic stands for.
_FEATURES = {
    "\u0303": "nas(al)?",
    "ː": "long",
    "ʰ": r"s\.?g\.?|spread.*",
    "ʼ": r"c\.?g\.?|constr.*",
}


def symbols_and_features(
    source: FeatureSheet | IpaFeatures | None, used: Collection[str], with_unused: bool
) -> tuple[list[str], FeatureTable]:
    """Boundaries have no features. With the table's unused symbols, rules know more new words."""
    symbols = set(used).difference(BOUNDARIES)
    if not isinstance(source, FeatureSheet):
        return sorted(symbols), source.table(sorted(symbols)) if source else FeatureTable({})
    if with_unused and len(source.names) <= _ONE_LANGUAGE and symbols & source.names:
        symbols |= source.names.difference(BOUNDARIES, RESERVED, [""])
    return sorted(symbols), _table_with_marks(source, symbols)


def ipa_values(symbol: str) -> list[str]:
    """Empty if it is no symbol of the IPA."""
    features = _ipa_features()
    try:
        return list(features.table([symbol]).values)
    except InputError:
        return []


_ipa_features = cache(IpaFeatures)


def _table_with_marks(sheet: FeatureSheet, alphabet: Collection[str]) -> FeatureTable:
    """If the table has `a` but not `ã`, that gets the values of `a`, and + for its diacritic."""
    listed = sheet.names
    parts = {symbol: _parts(symbol, listed) for symbol in sorted(alphabet)}
    table = sheet.table(sorted({bare for bare, _ in parts.values()}))
    having = {
        value: {symbol for symbol, (bare, _) in parts.items() if bare in members}
        for value, members in table.values.items()
    }
    for mark in sorted({mark for _, marks in parts.values() for mark in marks}):
        marked = {symbol for symbol, (_, marks) in parts.items() if mark in marks}
        usual = (v[1:] for v in having if re.fullmatch(_FEATURES.get(mark, ""), v[1:].lower()))
        feature = next(usual, feature_name("◌" + mark))
        having["-" + feature] = having.get("-" + feature, set(alphabet)) - marked
        having["+" + feature] = having.get("+" + feature, set()) | marked
        notes.warning(
            "The feature table lacks %s. Each was given the values of its bare letter, and +%s.",
            shortened(spaced(sorted(marked))), feature,
        )  # fmt: skip
    return FeatureTable({value: members for value, members in having.items() if members})


def _parts(symbol: str, listed: Collection[str]) -> tuple[str, str]:
    """The longest beginning that is listed, and the diacritics after it; or else itself."""
    text = unicodedata.normalize("NFD", symbol)
    for end in range(len(text), 0, -1):
        if (bare := normalised(text[:end])) in listed:
            return bare, text[end:]
        if unicodedata.category(text[end - 1]) not in ("Mn", "Lm"):
            break
    return symbol, ""
