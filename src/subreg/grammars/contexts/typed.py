"""The tiers and constraints of a `.grammar` file that says `context: 2`."""

import re

from subreg.constraints.constraint import Constraint
from subreg.constraints.features import FeatureTable
from subreg.core.errors import InputError
from subreg.grammars.contexts.grammar import TypedContextGrammar
from subreg.grammars.contexts.notation import Reader
from subreg.grammars.grammar import TierGrammar

_TIER = re.compile(r"tier(?=[\s{])", re.IGNORECASE)


class ContextLines:
    def __init__(self, setting: str) -> None:
        if setting != "2":
            raise InputError("write `context: 2`, or leave the line out for plain tiers.")
        self._tier: frozenset[str] | None = None
        self._constraints: list[Constraint] = []

    def wants(self, line: str) -> bool:
        return line[0] == "*" or bool(_TIER.match(line))

    def take(self, line: str, header: TierGrammar, features: FeatureTable) -> None:
        reader = Reader(header, features)
        if line[0] == "*":
            self._constraints.append(reader.constraint(line, self._tier))
        else:
            self._tier = reader.tier(line[len("tier") :])

    def grammar(self, header: TierGrammar) -> TypedContextGrammar:
        Reader(header)
        return TypedContextGrammar.of(header.alphabet, self._constraints, header.reading)
