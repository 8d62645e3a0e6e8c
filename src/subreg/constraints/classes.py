"""Classes of symbols that keep their descriptions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias


class Variable(NamedTuple):
    """In a description, such as `-αback`."""

    letter: str
    negated: bool
    feature: str
    # How many of the description's features are written after it.
    followed_by: int = 0


class Description(NamedTuple):
    """The symbols that have some features and lack others. With neither, all symbols."""

    has: tuple[str, ...] = ()
    lacks: tuple[str, ...] = ()
    variables: tuple[Variable, ...] = ()


class InContext(NamedTuple):
    """Some symbols right after some others, as in `b/a_`; or, without those, last in the word."""

    symbols: tuple["Term", ...]
    after: tuple["Term", ...] | None


# A string is a listed symbol. None is the start of the word, which only a context can name.
Term: TypeAlias = str | Description | InContext | None
# A class is of plain symbols, of pairs of a symbol and its context, or of bundles of features.
Domain = Literal["symbols", "pairs", "bundles"]


class SymbolClass(frozenset[Any]):
    """The union of its `terms`, less the `excepted` symbols. It equals the plain set.

    A class of bundles has no fixed members, since a new label may have its features. So it is the
    set of its descriptions, and `Labels.mask` says which labels are in it.
    """

    terms: tuple[Any, ...]
    domain: Domain
    # For each feature value in the terms, the symbols that have it.
    values: Mapping[str, frozenset[str]]
    excepted: tuple[str, ...]

    @classmethod
    def of(
        cls,
        members: Iterable[Any],
        terms: Iterable[Term],
        values: Mapping[str, frozenset[str]] | None = None,
        excepted: Iterable[str] = (),
        domain: Domain = "symbols",
    ) -> "SymbolClass":
        found = cls(members)
        found.terms, found.values = tuple(terms), values or {}
        found.excepted, found.domain = tuple(excepted), domain
        return found

    @property
    def description(self) -> Description | None:
        """Its one term, if that is a description."""
        alone = len(self.terms) == 1 and isinstance(self.terms[0], Description)
        return self.terms[0] if alone else None

    def with_members(self, members: Iterable[Any]) -> "SymbolClass":
        return self.of(members, self.terms, self.values, self.excepted, self.domain)

    def without(self, symbols: frozenset[str]) -> "SymbolClass":
        return self.of(self - symbols, self.terms, self.values, sorted(symbols))


def variables_in(terms: Iterable[Term]) -> Iterator[Variable]:
    for term in terms:
        if isinstance(term, Description):
            yield from term.variables
        elif isinstance(term, InContext):
            yield from variables_in([*term.symbols, *(term.after or ())])


def domain_of(symbols: object) -> Domain:
    return symbols.domain if isinstance(symbols, SymbolClass) else "symbols"


def symbol_union(parts: Sequence[str | SymbolClass]) -> frozenset[str]:
    """Symbols and classes together, written as they stand: `{[+syllabic] h}`."""
    classes = [part for part in parts if isinstance(part, SymbolClass)]
    members = frozenset(part for part in parts if isinstance(part, str)).union(*classes)
    if not classes:
        return members
    terms = (part if isinstance(part, str) else part.terms[0] for part in parts)
    values = {value: having for part in classes for value, having in part.values.items()}
    return SymbolClass.of(members, terms, values)


def bundles(*descriptions: Description) -> SymbolClass:
    """The labels that fit any of the descriptions."""
    return SymbolClass.of(descriptions, dict.fromkeys(descriptions), domain="bundles")


def having(*features: str) -> SymbolClass:
    return bundles(Description(features))


ANY_LABEL = having()


def bundle_union(*classes: SymbolClass | None) -> SymbolClass:
    """Less the descriptions that another includes. An edge adds nothing."""
    terms = dict.fromkeys(term for labels in filter(None, classes) for term in labels.terms)

    def includes(wide: Description, narrow: Description) -> bool:
        fewer = set(wide.has) <= set(narrow.has) and set(wide.lacks) <= set(narrow.lacks)
        return fewer and wide != narrow

    return bundles(*(term for term in terms if not any(includes(wide, term) for wide in terms)))
