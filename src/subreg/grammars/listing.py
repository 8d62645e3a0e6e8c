"""Some or all of a grammar's constraints, with the truth about what is left out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from subreg.constraints.classes import ANY_LABEL
from subreg.constraints.constraint import Constraint, grammar_size
from subreg.constraints.factors import Factor, Position, members
from subreg.constraints.pairs import named_pair
from subreg.core.symbols import as_symbol, counted, spaced
from subreg.index.hitting_sets import BudgetSpent


@dataclass(frozen=True)
class Listing:
    """Constraints: the strongest, or those on small tiers, first."""

    constraints: tuple[Constraint, ...]
    # Why these may not be the whole grammar; None if they are.
    cut: str | None = None
    # True if the search gave up before it had what was asked for.
    gave_up: bool = False

    @property
    def complete(self) -> bool:
        return self.cut is None

    @property
    def size(self) -> int | None:
        """The grammar's size (Definition 11), if this is all of it."""
        return grammar_size(self.constraints) if self.complete else None

    def by_tier(self) -> list[tuple[tuple[str, ...], list[Constraint]]]:
        groups: dict[frozenset[str], list[Constraint]] = {}
        for constraint in self.constraints:
            groups.setdefault(constraint.tier, []).append(constraint)
        ordered = [(tuple(sorted(tier)), group) for tier, group in groups.items()]
        return sorted(ordered, key=lambda pair: (len(pair[0]), pair[0]))


def take_listing(
    constraints: Iterator[Constraint],
    limit: int | None,
    max_tier: int | None,
    symbols: frozenset[str],
    factors: Sequence[Constraint] = (),
) -> Listing:
    """Take from `constraints` until they end, a bound is passed or their search gives up."""
    taken: list[Constraint] = []
    cuts = [f"only tiers with {spaced(sorted(symbols))}"] if symbols else []
    if factors:
        cuts.append(f"only factors with {' or '.join(c.ban().removeprefix('*') for c in factors)}")
    gave_up = False
    try:
        for constraint in constraints:
            if max_tier is not None and len(constraint.tier) > max_tier:
                cuts.append(f"only tiers of up to {counted(max_tier, 'symbol')}")
                break
            if len(taken) == limit:
                cuts.append(f"only the first {counted(limit, 'constraint')}")
                break
            taken.append(constraint)
    except BudgetSpent as spent:
        cuts.append(f"the search used up its budget at tiers of size {spent.whole_to + 1}")
        gave_up = len(taken) != limit and (max_tier is None or spent.whole_to < max_tier)
    return Listing(tuple(taken), "; ".join(cuts) or None, gave_up)


def take_ranked(
    constraints: Sequence[Constraint],
    limit: int | None,
    max_tier: int | None,
    wanted: frozenset[str],
) -> Listing:
    """The same from a list that is at hand, and in no order of tiers."""

    def fits(constraint: Constraint) -> bool:
        small = max_tier is None or (
            constraint.tier != ANY_LABEL and len(constraint.tier) <= max_tier
        )
        return small and (not wanted or wanted <= mentioned(constraint))

    taken = tuple(islice(filter(fits, constraints), limit))
    cut = f"only {len(taken):,} of {counted(len(constraints), 'constraint')}"
    return Listing(taken, cut if len(taken) < len(constraints) else None)


def has_part(factor: Factor, part: Factor) -> bool:
    """Whether some of its positions, in a row, each share a symbol with those of the part."""
    width = len(part.positions)
    return any(
        all(map(_overlap, factor.positions[start : start + width], part.positions))
        and _are_sisters(factor)[start : start + width - 1] == _are_sisters(part)[: width - 1]
        for start in range(len(factor.positions) - width + 1)
    )


def _overlap(one: Position, other: Position) -> bool:
    return one is other or not set(members(one)).isdisjoint(members(other))


def _are_sisters(factor: Factor) -> list[bool]:
    return [relation == "sibling" for relation in factor.relations]


def wanted_symbols(symbols: Iterable[str]) -> frozenset[str]:
    """Those of a filter, which may be given as one."""
    return frozenset(map(as_symbol, [symbols] if isinstance(symbols, str) else symbols))


def mentioned(constraint: Constraint) -> frozenset[str]:
    """What `--symbol` finds it by: the symbols on its tier, also as contexts; or its features."""
    if constraint.domain == "pairs":
        return frozenset(filter(None, chain.from_iterable(map(named_pair, constraint.tier))))
    return frozenset(constraint.features()) if constraint.domain == "bundles" else constraint.tier
