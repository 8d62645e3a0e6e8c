"""Feature tables."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches

from subreg.constraints.classes import Description, SymbolClass
from subreg.core.errors import InputError
from subreg.core.symbols import shortened


class FeatureTable:
    """For each feature value, such as `+back`, the symbols that have it."""

    def __init__(self, values: Mapping[str, Iterable[str]]) -> None:
        self.values = {value: frozenset(symbols) for value, symbols in values.items()}
        for value in self.values:
            if value[:1] not in ("+", "-") or value[1:] != feature_name(value[1:]) or not value[1:]:
                raise InputError(
                    f"`{shortened(value)}` is no feature value. Write + or -, and then a name "
                    "without spaces or brackets: +back."
                )

    def has(self, feature: str) -> bool:
        return f"+{feature}" in self.values or f"-{feature}" in self.values

    def members(
        self, has: Sequence[str], within: frozenset[str], lacks: Sequence[str] = ()
    ) -> SymbolClass:
        """The symbols `within` that have all of some values, and none of some others."""
        for value in (value for value in (*has, *lacks) if value not in self.values):
            nearest = get_close_matches(value, self.values, 1)
            hint = f" Did you mean {nearest[0]}?" if nearest else ""
            raise InputError(
                f"no symbols are listed for {shortened(value)}.{hint} A class comes from the "
                "feature table or, in a grammar file, from a line such as `class [+back] {a o u}`."
            )
        values = {value: self.values[value] for value in (*has, *lacks)}
        symbols = within.intersection(*map(values.__getitem__, has))
        symbols = symbols.difference(*map(values.__getitem__, lacks))
        return SymbolClass.of(symbols, [Description(tuple(has), tuple(lacks))], values)


def feature_name(text: str) -> str:
    """`text` with `_` for whatever could not stand inside a class's brackets."""
    kept = (c if c.isprintable() and c not in '[]{}"' else " " for c in text)
    return "_".join("".join(kept).split())
