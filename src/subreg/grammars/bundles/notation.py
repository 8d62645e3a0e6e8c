"""Constraints on trees as people type them. `docs/how-to/syntax.md` describes the notation."""

import json
import re
from collections.abc import Collection
from difflib import get_close_matches

from subreg.constraints.factors import Relation
from subreg.core.errors import InputError
from subreg.core.symbols import END_MARKS, START_MARKS, as_symbol, shortened
from subreg.matching.labels import PLAIN, Class, Description, attribute_of
from subreg.matching.on_forests import Ban, Count, Match, TreeConstraint

_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_TOKEN = re.compile(rf"(?:-?[α@]|[¬!])?{_QUOTED}|(?<!\S)#.*|[\[\]{{}},()|?*]|[^\s\[\]{{}},()|?*]+")
_MARKED = re.compile(r"(-?[α@]|[¬!]|)(.+)", re.DOTALL)
_RELATIONS: dict[str, Relation] = {
    "◁": "dominance", "over": "dominance", "Y": "sibling", "before": "sibling"
}  # fmt: skip
_OPERATORS, _BRACKETS = set("()|?*+"), set("[]{},()|?*")
_BOUNDS = re.compile(r"(exactly|at least|at most|([0-9]{1,3}) to) ([0-9]{1,3}) ")
_FORMS = (
    "A constraint on trees is `*[a] ◁ [b]`, `*[a] Y [b]`, `under [a] exactly 1 [b]` or "
    "`under [a] match [b] [c]*`, and then `on` and its tier."
)


def needs_features(line: str) -> bool:
    """Whether a line of a grammar of trees says more than a plain list of constraints can."""
    tokens = _TOKEN.findall(line)
    return tokens[:1] == ["under"] or (tokens[:1] == ["*"] and _has_three_nodes(line))


def _has_three_nodes(line: str) -> bool:
    groups = re.findall(rf"{_QUOTED}|#.*|\{{(?:{_QUOTED}|[^}}])*+\}}|\S+", line.lstrip("* "))
    return len(groups) > 4 and groups[1] in _RELATIONS and groups[3] in _RELATIONS


def read_tree_tier(text: str, features: Collection[str] | None) -> Class:
    """Braces may be left out: `wh+ wh-`."""
    bare = not text.lstrip().startswith("{")
    reader = _Reader(f"{{{text}}}" if bare and text.strip() != "[]" else text, features)
    tier = reader.labels()
    reader.finish()
    return tier


def read_tree_constraint(
    text: str, tier: Class | None, features: Collection[str] | None
) -> TreeConstraint:
    """`tier` is the one in force if it names none. Without `features`, any is taken."""
    reader = _Reader(text, features)
    if "on" in reader.tokens:
        place = len(reader.tokens) - reader.tokens[::-1].index("on")
        tier = read_tree_tier(" ".join(reader.tokens[place:]), features)
        del reader.tokens[place - 1 :]
    if tier is None:
        raise InputError("this constraint has no tier. Add one, as in `on {wh+, wh-}` or `on []`.")
    found = reader.condition(tier) if reader.takes("under") else reader.ban(tier)
    reader.finish()
    return found


class _Reader:
    def __init__(self, text: str, features: Collection[str] | None) -> None:
        self.tokens = [token for token in _TOKEN.findall(text) if token[0] != "#"]
        self._features = features
        # Each variable that was read, as its sign and its attribute.
        self._variables: list[tuple[str, str]] = []

    def takes(self, *wanted: str) -> bool:
        return bool(self.tokens and self.tokens[0] in wanted and self.tokens.pop(0))

    def finish(self) -> None:
        if self.tokens:
            raise InputError(f"cannot read `{shortened(' '.join(self.tokens))}`. {_FORMS}")
        if self._variables:
            raise InputError(
                "a variable stands in both positions of a ban of two nodes, on the same attribute, "
                "as in `*[αCase] ◁ [amod -αCase]`. For two attributes, ban each pair of values."
            )

    def ban(self, tier: Class) -> Ban:
        self.takes("*")
        positions, relations = [() if self.takes(*START_MARKS) else self.labels()], []
        first_has_variable = len(self._variables) == 1
        while self.tokens and self.tokens[0] in _RELATIONS:
            relations.append(_RELATIONS[self.tokens.pop(0)])
            if self.takes(*END_MARKS):
                positions.append(())
                break
            positions.append(self.labels())
        if len(positions) not in (2, 3):
            raise InputError(f"a factor of a tree has two or three nodes. {_FORMS}")
        if relations == ["sibling", "dominance"]:
            raise InputError("a factor of three nodes is `a ◁ b ◁ c`, `a ◁ b Y c` or `a Y b Y c`.")
        if any(r == "sibling" and not all(positions[n : n + 2]) for n, r in enumerate(relations)):
            raise InputError("an edge is nobody's sibling, so this would ban nothing.")
        attribute = ""
        if first_has_variable and list(map(len, positions)) == [1, 1] and len(self._variables) == 2:
            (one_sign, one), (other_sign, other) = self._variables
            if one == other and one_sign != other_sign:
                attribute, self._variables = one, []
        return Ban(tier, tuple(positions), tuple(relations), attribute)

    def condition(self, tier: Class) -> Count | Match:
        mother = () if self.takes(*START_MARKS) else self.labels()
        if self.takes("match"):
            pattern: list[Class | str] = []
            while self.tokens:
                pattern.append(
                    self.tokens.pop(0) if self.tokens[0] in _OPERATORS else self.labels()
                )
            return Match(tier, mother, tuple(pattern))
        if not (bounds := _BOUNDS.match(" ".join(self.tokens))):
            raise InputError(
                "after `under` and a class, write `exactly 1`, `at least 1`, `at most 1`, "
                "`1 to 2` or `match`, and then the daughters."
            )
        del self.tokens[: len(bounds[0].split())]
        number = int(bounds[3])
        least = 0 if bounds[1] == "at most" else int(bounds[2] or number)
        if least > number:
            raise InputError(f"no number is from {least} to {number}. Put the smaller one first.")
        return Count(
            tier, mother, self.labels(), least, None if bounds[1] == "at least" else number
        )

    def labels(self) -> Class:
        if not self.takes("{"):
            return (self._description(),)
        found = []
        while not self.takes("}"):
            if not self.takes(","):
                found.append(self._description())
        if not found:
            raise InputError("`{}` has no label in it. For all labels, write `[]`.")
        return tuple(found)

    def _description(self) -> Description:
        words = [] if self.takes("[") else [self._word()]
        if not words:
            while not self.takes("]"):
                words.append(self._word())
        self._variables += [(mark[:-1], name) for mark, name in words if mark[-1:] in ("α", "@")]
        has = tuple(dict.fromkeys(name for mark, name in words if not mark))
        return Description(has, tuple(name for mark, name in words if mark in ("¬", "!")))

    def _word(self) -> tuple[str, str]:
        """What marks it as negated or as a variable, and its feature or attribute."""
        if not self.tokens or self.tokens[0] in _BRACKETS:
            raise InputError(
                "a feature or a closing bracket is missing. A feature that has brackets in it goes "
                f"in double quotes. {_FORMS}"
            )
        token = self.tokens.pop(0)
        mark, name = ("", token) if token in (self._features or ()) else _MARKED.findall(token)[0]
        try:
            name = as_symbol(json.loads(name) if name[0] == '"' else name)
        except json.JSONDecodeError:
            raise InputError(
                f"`{shortened(name)}` is not a quoted feature. Close the quote."
            ) from None
        known = self._features
        if known is not None and mark[-1:] in ("α", "@"):
            known = set(map(attribute_of, known))
        if known is not None and name not in known and name.removesuffix(PLAIN) not in known:
            nearest = "".join(
                f" Did you mean `{shortened(own)}`?" for own in get_close_matches(name, known, 1)
            )
            example = f"{shortened(name)}=…" if mark[-1:] in ("α", "@") else shortened(name)
            raise InputError(f"no label has the feature `{example}`.{nearest}")
        return mark, name
