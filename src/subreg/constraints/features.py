"""Feature tables, and the names that they give to classes of symbols."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches

from subreg.constraints.factors import EXCEPT, NamedClass, members, position_text
from subreg.core.errors import InputError
from subreg.core.symbols import shortened
from subreg.index.hitting_sets import Budget, BudgetSpent, Family

# Past this many steps, a description that cannot be shortened will do for the shortest.
_NAMING_STEPS = 20_000
# Up to so many symbols are read more easily than a union of classes, or than what they lack.
_SPELLED_OUT = 8
# A larger set is named by what it lacks if it has this many times as much.
_MOSTLY = 3

_MAJOR = re.compile(
    "syl|cons$|conson|son|cont|nas|lat|voi|lab|cor|dor|back|front|round|hi$|high|lo$|low"
)
# Nearly all sounds lack these, so the lack says little.
_MARKED = re.compile("long|sg|cg|spread|constr|glot|lat|strid|del|stress")
_RARELY_NAMES = re.compile("velaric|hitone|hireg|wb")


class FeatureTable:
    """For each feature value, such as `+back`, the symbols that have it.

    >>> table = FeatureTable({"+back": "ou", "-back": "ie", "+high": "iu", "-high": "eo"})
    >>> table.named(frozenset("o"), within=frozenset("ieou")).name
    '[+back -high]'
    >>> table.named(frozenset("o"), within=frozenset("eo")).name
    '[+back]'
    """

    def __init__(self, values: Mapping[str, Iterable[str]]) -> None:
        self.values = {value: frozenset(symbols) for value, symbols in values.items()}
        for value in self.values:
            if value[:1] not in ("+", "-") or value[1:] != feature_name(value[1:]) or not value[1:]:
                raise InputError(
                    f"`{shortened(value)}` is no feature value. Write + or -, and then a name "
                    "without spaces or brackets: +back."
                )

    def members(self, values: Sequence[str], within: frozenset[str]) -> NamedClass:
        """The symbols `within` that have all of the values."""
        try:
            used = {value: self.values[value] for value in values}
        except KeyError as error:
            value = shortened(error.args[0])
            near = "".join(
                f" Did you mean {own}?" for own in get_close_matches(value, self.values, 1)
            )
            raise InputError(
                f"no symbols are listed for {value}.{near} A class comes from the feature table "
                f"or, in a grammar file, from a line such as `class [{value}] {{a b c}}`."
            ) from None
        return NamedClass.of(within.intersection(*used.values()), f"[{' '.join(values)}]", used)

    def named(self, symbols: frozenset[str], within: frozenset[str]) -> frozenset[str]:
        """The symbols under their shortest description, if they are a natural class `within`.

        If they are not, but are most of `within`, they are named by the rest.
        """
        values, rest = self._description(symbols, within), within - symbols
        if values is not None:
            return self.members(values, within)
        if len(symbols) > _SPELLED_OUT and len(symbols) >= _MOSTLY * len(rest):
            return self.members((), within).without(rest)
        return symbols

    def named_position(self, symbols: frozenset[str], tier: frozenset[str]) -> frozenset[str]:
        """As `named`; but without features, `*{a ä} ⋉ on {a ä}` says more than `*[] ⋉`."""
        return self.named(symbols, tier) if self.values or len(symbols) > _SPELLED_OUT else symbols

    def named_tier(self, tier: frozenset[str], alphabet: frozenset[str]) -> frozenset[str]:
        """As `named`; but a large tier that is no natural class is written as a union of some."""
        whole = self.named(tier, alphabet)
        if (isinstance(whole, NamedClass) and not whole.excepted) or len(tier) <= _SPELLED_OUT:
            return whole
        classes = [self._widest(symbol, tier, alphabet) for symbol in sorted(tier)]
        classes[:0] = (own & alphabet for own in self.values.values() if own & alphabet <= tier)
        parts: list[str | NamedClass] = []
        left = frozenset(tier)
        while len(left & (part := max(classes, key=lambda c: len(c & left)))) > 2:
            parts.append(self.members(self._description(part, alphabet) or (), alphabet))
            left -= part
        union = class_union([*parts, *sorted(left)])
        return min(whole, union, key=lambda symbols: len(position_text(symbols).split()))

    def _shared(self, symbols: frozenset[str]) -> list[str]:
        return [value for value, having in self.values.items() if symbols <= having]

    def _widest(
        self, symbol: str, tier: frozenset[str], alphabet: frozenset[str]
    ) -> frozenset[str]:
        """A large natural class inside the tier that has the symbol, or else nothing."""
        values = self._shared(frozenset([symbol]))
        widest = self.members(values, alphabet)
        for value in reversed(list(values)):
            wider = self.members([v for v in values if v != value], alphabet)
            if wider <= tier:
                values.remove(value)
                widest = wider
        return widest if widest <= tier else frozenset()

    def _description(self, symbols: frozenset[str], within: frozenset[str]) -> list[str] | None:
        """The fewest values; of equals, the most familiar, and then the first in the table."""
        shared = self._shared(symbols)
        # Each other symbol must lack one of the chosen values: a hitting set.
        lacked = {
            tuple(n for n, value in enumerate(shared, 1) if other not in self.values[value])
            for other in within - symbols
        }
        if () in lacked:
            return None
        family = Family(sorted(lacked, key=lambda s: (len(s), s)))
        budget = Budget(_NAMING_STEPS, quiet=True)
        chosen = sorted(family.hitting_set_avoiding(()))
        with suppress(BudgetSpent):
            for size in range(len(chosen) + 1):
                if found := [sorted(s) for s in family.hitting_sets(size, budget) if s is not None]:
                    chosen = min(
                        found, key=lambda s: (-sum(familiarity(shared[n - 1]) for n in s), s)
                    )
                    break
        return [shared[n - 1] for n in chosen]


def class_union(parts: Sequence[str | NamedClass]) -> frozenset[str]:
    """Symbols and classes together, written as they stand: `{[+syllabic] h}`."""
    symbols = frozenset().union(*map(members, parts))
    named = [part for part in parts if isinstance(part, NamedClass)]
    if not named:
        return symbols
    # Bare, this symbol would be read as taking the later ones out of the class before it.
    texts = (f'"{EXCEPT}"' if part == EXCEPT else position_text(part) for part in parts)
    values = {value: having for part in named for value, having in part.values.items()}
    return NamedClass.of(symbols, "{" + " ".join(texts) + "}", values)


def feature_name(text: str) -> str:
    """`text` with `_` for whatever could not stand inside a class's brackets."""
    kept = (c if c.isprintable() and c not in '[]{}"' else " " for c in text)
    return "_".join("".join(kept).split())


def familiarity(value: str) -> int:
    """2 for a value by which phonologists name classes, 0 for one by which they hardly do, or 1."""
    name = value[1:].lower()
    if _RARELY_NAMES.match(name) or (value[0] == "-" and _MARKED.match(name)):
        return 0
    return 2 if _MAJOR.match(name) else 1
