"""Constraints on trees, stated in features: banned factors, and conditions on tier daughters."""

import re
from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from subreg.automata.regexes import parse_regex
from subreg.automata.state_sets import bits
from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import RELATION_SIGNS, Relation, members
from subreg.constraints.schemas import ALPHA
from subreg.core.symbols import END, START
from subreg.matching.forests import Forest, Projection
from subreg.matching.labels import (
    ANY,
    Class,
    Description,
    Labels,
    class_text,
    feature_text,
    having,
)
from subreg.matching.steps import Array


@dataclass(frozen=True)
class TreeConstraint(ABC):
    """Its other classes are read within its tier."""

    tier: Class

    @property
    @abstractmethod
    def classes(self) -> tuple[Class, ...]:
        """All but the tier, the one that stands first or highest first."""

    @abstractmethod
    def statement(self) -> str:
        """How it is written, without its tier."""

    @abstractmethod
    def _broken(self, tier: Projection, labels: Labels) -> Array:
        """A row for each violation, of places on the tier. The edge ⋉ is -1."""

    def violations(self, forest: Forest) -> Array:
        """A row of nodes for each, of which the first is a node of the tree or its edge."""
        tier = forest.on(self.tier)
        return np.append(tier.nodes, -1)[self._broken(tier, forest.labels)]

    def may_apply(self, labels: Labels) -> bool:
        """A quick test that spares most of a long list of constraints."""
        return bool(labels.mask(self.classes[0]).any())

    def mentions(self, features: set[str], max_tier: int | None) -> bool:
        own = {f for each in (self.tier, *self.classes) for d in each for f in d.has + d.lacks}
        small = max_tier is None or (self.tier != ANY and len(self.tier) <= max_tier)
        return small and features <= own

    def meaning(self, symbols: frozenset[str]) -> Hashable:
        """The same for two that differ only in the order of features."""
        classes = [
            frozenset((frozenset(d.has), frozenset(d.lacks)) for d in own)
            for own in (self.tier, *self.classes)
        ]
        return (
            re.sub(r"\[.*?\]|\{.*?\}", "", self.statement()),
            getattr(self, "attribute", ""),
            *classes,
        )

    def gloss(self, local: bool) -> str:
        return ""

    def as_json(self) -> dict[str, Any]:
        return {"name": str(self), "tier": _class_json(self.tier)}

    def __str__(self) -> str:
        return f"{self.statement()} on {class_text(self.tier, braces=True)}"


@dataclass(frozen=True)
class Ban(TreeConstraint):
    """A factor of two or three nodes. With an `attribute`, two nodes that differ in its value."""

    positions: tuple[Class, ...]
    # Between each position and the next.
    relations: tuple[Relation, ...] = ("dominance",)
    attribute: str = ""

    @classmethod
    def of(cls, constraint: Constraint) -> "Ban":
        """The same constraint, with each label for a feature."""

        def union(symbols: Any) -> Class:
            return tuple(having(symbol)[0] for symbol in sorted(members(symbols)))

        positions = tuple(map(union, constraint.factor.positions))
        # A tier without symbols would be taken for the edge.
        tier = union(constraint.tier) or (Description(("",), ("",)),)
        return cls(tier, positions, (constraint.factor.relation,))

    @property
    def classes(self) -> tuple[Class, ...]:
        return self.positions

    def may_apply(self, labels: Labels) -> bool:
        return all(labels.mask(own).any() for own in self.positions)

    def statement(self) -> str:
        texts = [_position_text(own, n > 0) for n, own in enumerate(self.positions)]
        if self.attribute:
            variable = ALPHA + feature_text(self.attribute)
            texts = [own.text("-" * n + variable) for n, (own,) in enumerate(self.positions)]
        signs = [f" {RELATION_SIGNS[relation]} " for relation in self.relations]
        return "*" + "".join(map(str.__add__, texts, [*signs, ""]))

    def as_json(self) -> dict[str, Any]:
        return super().as_json() | {
            "relations": self.relations,
            "factor": list(map(_class_json, self.positions)),
            **({"variable": self.attribute} if self.attribute else {}),
        }

    def _broken(self, tier: Projection, labels: Labels) -> Array:
        """From the last position back: each step up or to the left leads to one node at most."""
        positions, relations = list(self.positions), list(self.relations)
        fitting, columns = np.ones(len(tier.nodes), np.bool_), []
        if not positions[-1]:
            fitting = tier.daughter_counts() == 0
            del positions[-1], relations[-1]
        columns.append(np.flatnonzero(fitting & labels.mask(positions.pop())[tier.codes]))
        sisters = (
            tier.left_sisters() if "sibling" in relations and len(columns[0]) else tier.mothers
        )
        for position, relation in zip(positions[::-1], relations[::-1], strict=True):
            next_up = (sisters if relation == "sibling" else tier.mothers)[columns[0]]
            kept = (next_up >= 0) & labels.mask(position)[tier.codes[next_up]]
            columns = [column[kept] for column in (next_up, *columns)]
        found = np.column_stack(columns + [np.full_like(columns[0], -1)] * (not self.positions[-1]))
        if self.attribute:
            values = labels.values(self.attribute)
            found = found[values.disagree(*values.numbers[tier.codes[found.T]])]
        return found


@dataclass(frozen=True)
class Count(TreeConstraint):
    """Bounds on how many of a node's tier daughters are in a class."""

    mother: Class
    daughter: Class
    least: int = 0
    most: int | None = None

    @property
    def classes(self) -> tuple[Class, ...]:
        return self.mother, self.daughter

    def statement(self) -> str:
        bounds = f"{self.least} to {self.most}" if self.least else f"at most {self.most}"
        if self.most is None or self.most == self.least:
            bounds = f"{'at least' if self.most is None else 'exactly'} {self.least}"
        return f"under {_position_text(self.mother)} {bounds} {class_text(self.daughter)}"

    def as_json(self) -> dict[str, Any]:
        classes = {"mother": _class_json(self.mother), "daughter": _class_json(self.daughter)}
        return super().as_json() | classes | {"least": self.least, "most": self.most}

    def allows(self, counts: Any) -> Any:
        return (counts >= self.least) & (counts <= (np.inf if self.most is None else self.most))

    def _broken(self, tier: Projection, labels: Labels) -> Array:
        allowed = self.allows(tier.daughter_counts(labels.mask(self.daughter)))
        return np.flatnonzero(labels.mask(self.mother)[tier.codes] & ~allowed)[:, None]


@dataclass(frozen=True)
class Match(TreeConstraint):
    """A regular expression over classes, which a node's string of tier daughters must match."""

    mother: Class
    # Classes, and the operators between them.
    pattern: tuple[Class | str, ...]

    def __post_init__(self) -> None:
        # This refuses a pattern that is no regular expression.
        _ = self.machine

    @cached_property
    def letters(self) -> tuple[Class, ...]:
        return tuple(dict.fromkeys(part for part in self.pattern if not isinstance(part, str)))

    @cached_property
    def machine(self) -> "ClassMachine":
        names = {own: f"c{number}" for number, own in enumerate(self.letters)}
        text = " ".join(part if isinstance(part, str) else names[part] for part in self.pattern)
        acceptor = parse_regex(f"( {text} )")[0]
        moves = [[0] * acceptor.state_count for _ in self.letters]
        for source, name, target in acceptor.arcs():
            moves[int(name[1:])][source] |= 1 << target
        starts, finals = (
            sum(1 << q for q in own) for own in (acceptor.starts.tolist(), acceptor.finals())
        )
        return ClassMachine(acceptor.state_count, starts, finals, moves)

    @property
    def classes(self) -> tuple[Class, ...]:
        return self.mother, *self.letters

    def statement(self) -> str:
        texts = (part if isinstance(part, str) else class_text(part) for part in self.pattern)
        pattern = "".join(text if text in ")*+?" else " " + text for text in texts)
        return f"under {_position_text(self.mother)} match{pattern.replace('( ', '(') or ' ()'}"

    def as_json(self) -> dict[str, Any]:
        pattern = [part if isinstance(part, str) else _class_json(part) for part in self.pattern]
        return super().as_json() | {"mother": _class_json(self.mother), "pattern": pattern}

    def moves(self, labels: Labels) -> list[tuple[int, ...]]:
        """By code, where each state may go. A label may be read as any class that it is in."""
        masks = np.array([labels.mask(own) for own in self.letters]).reshape(-1, labels.size)
        return [self.machine.reading(np.flatnonzero(column).tolist()) for column in masks.T]

    def _broken(self, tier: Projection, labels: Labels) -> Array:
        moves, mothers = self.moves(labels), labels.mask(self.mother)[tier.codes]
        states = dict.fromkeys(np.flatnonzero(mothers).tolist(), self.machine.starts)
        daughters = np.flatnonzero(mothers[tier.mothers] & (tier.mothers >= 0))
        for mother, code in zip(
            tier.mothers[daughters].tolist(), tier.codes[daughters].tolist(), strict=True
        ):
            states[mother] = reached(states[mother], moves[code])
        broken = [mother for mother, own in states.items() if not own & self.machine.finals]
        return np.array(broken, np.int64)[:, None]


@dataclass(frozen=True)
class ClassMachine:
    """An acceptor over classes. A set of its states is a number with a bit for each."""

    size: int
    starts: int
    finals: int
    # By class and state.
    moves: list[list[int]]

    def reading(self, classes: list[int]) -> tuple[int, ...]:
        found = [0] * self.size
        for number in classes:
            found = list(map(int.__or__, found, self.moves[number]))
        return tuple(found)


def reached(states: int, moves: tuple[int, ...]) -> int:
    found = 0
    for state in bits(states):
        found |= moves[state]
    return found


def _position_text(own: Class, last: bool = False) -> str:
    return class_text(own) if own else END if last else START


def _class_json(own: Class) -> list[dict[str, Any]] | None:
    return [description._asdict() for description in own] or None
