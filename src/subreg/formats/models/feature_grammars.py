"""The lines of a `.grammar` file of trees in features. See `docs/how-to/syntax.md`."""

from collections.abc import Collection, Iterable

from subreg.core.errors import InputError, errors_in, located
from subreg.grammars.bundles.notation import read_tree_constraint, read_tree_tier
from subreg.matching.labels import Class
from subreg.matching.on_forests import TreeConstraint


def states_a_constraint(line: str) -> bool:
    return line[:1] == "*" or line.lower().split()[:1] in (["under"], ["tier"], ["class"])


def read_tree_constraints(
    lines: Iterable[tuple[int, str]], source: str, features: Collection[str] | None
) -> list[TreeConstraint]:
    """From the numbered lines that state a tier or a constraint."""
    found: list[TreeConstraint] = []
    tier: Class | None = None
    for number, line in lines:
        with errors_in(located(source, number)):
            first, rest = [*line.split(maxsplit=1), ""][:2]
            if first.lower() == "class":
                raise InputError(
                    "a grammar with bundles, daughters or factors of three nodes has no `class` "
                    "lines. Write the labels in braces, or give them a feature."
                )
            if first.lower() == "tier":
                tier = read_tree_tier(rest, features)
            else:
                found.append(read_tree_constraint(line, tier, features))
    return found
