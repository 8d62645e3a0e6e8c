"""Features for IPA symbols, from panphon's table."""

import csv
import unicodedata
from collections.abc import Collection
from importlib.util import find_spec
from pathlib import Path

from subreg.core.errors import InputError, needs_extra
from subreg.core.log import notes
from subreg.core.symbols import normalised, spaced, with_code_points
from subreg.formats.feature_tables import as_ipa
from subreg.formats.text import read_lines
from subreg.tiers.features import FeatureTable, feature_name

_NAMED = 20


class IpaFeatures:
    """panphon's own look-up drops what it does not know, and its import takes seconds."""

    def __init__(self) -> None:
        package = find_spec("panphon")
        if package is None or package.origin is None:
            raise InputError(f"--features ipa {needs_extra('panphon', 'ipa')}")
        path = Path(package.origin).parent / "data/ipa_all.csv"
        (_, *names), *rows = csv.reader(read_lines(str(path)))
        self._all_values = [sign + name for name in names for sign in "+-"]
        self._values = {
            unicodedata.normalize("NFD", segment): [
                sign + name for sign, name in zip(signs, names, strict=True) if sign != "0"
            ]
            for segment, *signs in rows
        }

    def table(self, alphabet: Collection[str]) -> FeatureTable:
        """A symbol has the values of its longest known beginning, and one for each further mark."""
        having: dict[str, list[str]] = {value: [] for value in self._all_values}
        marked: dict[str, str] = {}
        unknown = []
        for symbol in alphabet:
            text = as_ipa(symbol)
            size = next((n for n in range(len(text), 0, -1) if text[:n] in self._values), 0)
            if not size:
                unknown.append(symbol)
                continue
            for value in self._values[text[:size]]:
                having[value].append(symbol)
            for mark in text[size:]:
                name = feature_name("◌" * bool(unicodedata.combining(mark)) + mark) or "_"
                having.setdefault("+" + name, []).append(symbol)
                marked[symbol] = name
        for name in dict.fromkeys(marked.values()):
            having["-" + name] = sorted(set(alphabet).difference(having["+" + name], unknown))
        _note(alphabet, list(marked), unknown)
        return FeatureTable({value: symbols for value, symbols in having.items() if symbols})


def _note(alphabet: Collection[str], marked: list[str], unknown: list[str]) -> None:
    if 2 * len(unknown) > len(alphabet):
        raise InputError(
            f"most symbols are not IPA: {_some(unknown)}. Check --column and --segment, or give "
            "--features a table of your own."
        )
    for symbol in alphabet:
        if symbol not in unknown and (read := normalised(as_ipa(symbol))) != symbol:
            notes.warning("Took %s for %s.", with_code_points(symbol), with_code_points(read))
    if marked:
        notes.warning(
            "panphon knows only the start of these symbols, so each further mark became a feature "
            "of its own: %s",
            _some(marked),
        )
    if unknown:
        notes.warning("panphon lacks these symbols, so they have no features: %s", _some(unknown))


def _some(symbols: list[str]) -> str:
    more = f" and {len(symbols) - _NAMED:,} more" if len(symbols) > _NAMED else ""
    return spaced(symbols[:_NAMED]) + more
