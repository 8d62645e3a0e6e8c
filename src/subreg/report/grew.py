"""Constraints as requests of Grew (https://grew.fr/doc/request/) that find their exceptions.

A request has no `or` across nodes and edges, so a constraint may take several. Nor can it deny
something inside a `without`, so some have none.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, product
from typing import Any

from subreg.constraints.bundles import PLAIN, VALUE, attribute_of, bare_values, entails
from subreg.constraints.classes import ANY_LABEL, Description
from subreg.constraints.conditions import Agreement, Count
from subreg.constraints.constraint import Constraint
from subreg.constraints.dependencies import LEFT, SIDES
from subreg.core.displays import Display
from subreg.core.errors import InputError
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.reading import ALL_LABEL, ALL_MARK
from subreg.core.symbols import counted, printable
from subreg.grammars.display import GrammarDisplay

_OF_NODES, _OF_EDGES = ("upos", "xpos", "form", "lemma"), ("deprel", "udeprel")
_NODES = "XYZ"
# Without it, an edge of the enhanced graph would match too.
_BASIC = "!enhanced"
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*(__[A-Za-z0-9]+)?")
# A count of more daughters would make a request that Grew takes too long to match.
_MOST_DAUGHTERS = 8


class _UnstatableError(Exception):
    """Grew has no way to say it."""


def grew_lines(display: Display) -> Iterator[str]:
    label = (display.model.reading.label or "") if isinstance(display, GrammarDisplay) else ""
    if not isinstance(display, GrammarDisplay) or label.lower() not in (
        ALL_LABEL,
        *_OF_NODES,
        *_OF_EDGES,
    ):
        raise InputError(
            "Grew's requests are for a grammar of CoNLL-U trees.",
            Sentence("Its labels must be one column, or those of %s.", Option("label", ALL_LABEL)),
        )
    return _lines(display, _Vocabulary(label.lower(), display.model.alphabet))


def _lines(display: GrammarDisplay, vocabulary: "_Vocabulary") -> Iterator[str]:
    missing = 0
    for constraint in display.constraints:
        rank = f"{display.ranks[constraint]}: " if constraint in display.ranks else ""
        yield f"% {rank}{printable(str(constraint))}"
        try:
            bans = (each.over_bundles() for each in constraint.instances)
            requests = [request for ban in bans for request in _requests(ban, vocabulary)]
        except _UnstatableError:
            requests, missing = [], missing + 1
            yield from ("% Grew cannot state this one.", "")
        for number, request in enumerate(requests, 1):
            if len(requests) > 1:
                yield f"% Request {number} of {len(requests)}. Run each by itself."
            yield from (*request.lines(), "")
    if display.cut:
        yield f"% Incomplete: cut short, {display.cut}."
    if missing:
        notes.warning("Grew cannot state %s. A comment marks each.", counted(missing, "constraint"))


class _Vocabulary:
    """What the features of a model's labels are in Grew."""

    def __init__(self, label: str, alphabet: Iterable[str]) -> None:
        self._label = label
        parts = {part for symbol in alphabet for part in symbol.split(ALL_MARK)}
        self._values = sorted(filter(attribute_of, parts))

    def column(self, feature: str) -> str:
        """One of the file's, or an attribute."""
        if self._label != ALL_LABEL:
            return self._label
        return attribute_of(feature) or ("upos" if feature.isupper() else "deprel")

    def values(self, feature: str) -> set[str]:
        """To Grew, `Acc,Dat` is a value of its own."""
        if self._label != ALL_LABEL or not attribute_of(feature):
            return {feature}
        having = (value for value in self._values if entails(value, feature))
        return {each.partition(VALUE)[2] for each in (feature.removesuffix(PLAIN), *having)}

    def edge(self, feature: str) -> str:
        relation, _, subtype = feature.removesuffix(PLAIN).partition(":")
        parts = [f"1={_string(relation)}"]
        if subtype:
            parts.append(f"2={_string(subtype)}")
        elif feature.endswith(PLAIN) or self._label == "deprel":
            parts.append("!2")
        return ", ".join([*parts, _BASIC])

    def overlapping(self, agreement: Agreement) -> Iterator[tuple[str, str]]:
        """The pairs of values that differ and yet agree."""
        ones, others = (
            {
                each
                for value in self._values
                if attribute_of(value) == attribute
                for each in (value.partition(VALUE)[2], *bare_values(value))
            }
            for attribute in (agreement.attribute, agreement.other)
        )
        for one, other in product(sorted(ones), sorted(others)):
            if one != other and set(one.split(",")) & set(other.split(",")):
                yield one, other


class _Request:
    """A node whose name ends in $ may be one that another name stands for."""

    def __init__(self, vocabulary: _Vocabulary, tier: Any) -> None:
        self._vocabulary, self._tier, self._is_whole = vocabulary, tier, tier == ANY_LABEL
        self.pattern: list[str] = []
        self._filters: list[tuple[str, list[str]]] = []

    def lines(self) -> Iterator[str]:
        for keyword, clauses in [("pattern", self.pattern), *self._filters]:
            yield f"{keyword} {{ {'; '.join(clauses)} }}"

    def add_filter(self, clauses: Iterable[str], required: bool = False) -> None:
        self._filters.append(("with" if required else "without", list(clauses)))

    def add_node(self, node: str, term: Description, mother: str = "", valued: str = "") -> None:
        """It is a tier daughter of the `mother`, and has some value of `valued`."""
        direct = mother if self._is_whole else ""
        self.pattern += self.clauses(node, term._replace(lacks=()), direct, valued)
        for feature in term.lacks:
            self.add_filter(self._having(node, [feature], direct))
        if mother and not direct:
            self.pattern.append(f"{mother} ->> {node}")
            for blocker in self._tier.terms:
                between = f"{mother} ->> B$", f"B$ ->> {node}"
                self.add_filter([*self.clauses("B$", blocker), *between])

    def add_edge_of_tree(self, node: str, is_above: bool) -> None:
        """Nothing on the tier is above it, or nothing is below it."""
        arrow = f"-[1=*, {_BASIC}]->" if self._is_whole else "->>"
        link = f"B$ {arrow} {node}" if is_above else f"{node} {arrow} B$"
        for term in self._tier.terms:
            self.add_filter([*self.clauses("B$", term), link])

    def daughter(self, node: str, term: Description, mother: str) -> list[str]:
        """For a filter, which cannot say that nothing on a tier stands between."""
        if not self._is_whole:
            raise _UnstatableError
        return self.clauses(node, term, mother)

    def clauses(
        self, node: str, term: Description, mother: str = "", valued: str = ""
    ) -> list[str]:
        if term.lacks:
            raise _UnstatableError
        found = self._having(node, term.has, mother, valued or "upos")
        if mother and not any(self._vocabulary.column(f) in _OF_EDGES for f in term.has):
            found.insert(1, f"{mother} -[1=*, {_BASIC}]-> {node}")
        return found

    def _having(
        self, node: str, features: Sequence[str], mother: str, valued: str = ""
    ) -> list[str]:
        """The anchor above the root has no `upos`, so asking for any value leaves it out."""
        values: dict[str, set[str]] = {}
        links = []
        for feature in features:
            if (column := self._vocabulary.column(feature)) in _OF_EDGES:
                links.append(f"{mother or '*'} -[{self._vocabulary.edge(feature)}]-> {node}")
            elif feature in SIDES:
                head = mother or f"H{node.rstrip('$')}$"
                links += [] if mother else [f"{head} [upos]", f"{head} -[1=*, {_BASIC}]-> {node}"]
                links.append(f"{node} << {head}" if feature == LEFT else f"{head} << {node}")
            else:
                having = self._vocabulary.values(feature)
                values[column] = values.get(column, having) & having or having
        tests = [f"{_name(n)}={'|'.join(map(_string, sorted(v)))}" for n, v in values.items()]
        if valued and valued not in values and (valued != "upos" or not tests):
            tests.append(_name(valued))
        return [f"{node} [{', '.join(tests)}]", *links] if tests else links


def _requests(ban: Constraint, vocabulary: _Vocabulary) -> Iterator[_Request]:
    if not isinstance(ban.condition, Agreement | Count | None):
        raise _UnstatableError
    choices = [[None] if at is None else _within(at, ban.tier) for at in ban.positions]
    if isinstance(ban.condition, Count):
        yield from _of_count(ban.tier, ban.condition, choices, vocabulary)
        return
    required = [guard for guard in ban.guards if guard.required]
    for terms, daughters in product(product(*choices), product(*(g.daughter for g in required))):
        request = _of_factor(ban, terms, vocabulary)
        for guard, term in zip(required, daughters, strict=True):
            request.add_filter(request.daughter("D$", term, _NODES[guard.position]), required=True)
        for guard in (guard for guard in ban.guards if not guard.required):
            for term in guard.daughter.terms:
                request.add_filter(request.daughter("D$", term, _NODES[guard.position]))
        yield request


def _of_factor(ban: Constraint, terms: Sequence[Any], vocabulary: _Vocabulary) -> _Request:
    request, relations = _Request(vocabulary, ban.tier), ban.factor.relations
    if set(relations) != {"dominance"} and (ban.tier != ANY_LABEL or terms[0] is None):
        raise _UnstatableError
    mother = "" if relations[0] == "dominance" else "M"
    for place, (node, term) in enumerate(zip(_NODES, terms, strict=False)):
        previous = _NODES[place - 1] if place and terms[place - 1] is not None else ""
        if place and relations[place - 1] == "dominance":
            mother = previous
        if term is None:
            if place and not previous:
                raise _UnstatableError
            if place:
                request.add_edge_of_tree(previous, is_above=False)
            continue
        request.add_node(node, term, mother, ban.attributes[place] if ban.attribute else "")
        if place and not previous:
            request.add_edge_of_tree(node, is_above=True)
        elif place and relations[place - 1] == "sibling":
            request.pattern.append(f"{previous} << {node}")
            between = f"{previous} << B", f"B << {node}"
            request.add_filter([f"{mother} -[1=*, {_BASIC}]-> B", *between])
    if isinstance(agreement := ban.condition, Agreement):
        one, other = map(_name, ban.attributes)
        request.pattern.append(f"X.{one} <> Y.{other}")
        for first, second in vocabulary.overlapping(agreement):
            request.add_filter([f"X [{one}={_string(first)}]", f"Y [{other}={_string(second)}]"])
    return request


def _of_count(
    tier: Any, count: Count, choices: Sequence[Sequence[Any]], vocabulary: _Vocabulary
) -> Iterator[_Request]:
    mothers, daughters = choices
    if None in mothers or max(count.least, count.most or 0) > _MOST_DAUGHTERS or daughters[1:]:
        raise _UnstatableError
    for mother, daughter in product(mothers, daughters):
        if count.least:
            too_few = _Request(vocabulary, tier)
            too_few.add_node("X", mother)
            nodes = [f"D{number}" for number in range(1, count.least + 1)]
            too_few.add_filter(c for node in nodes for c in too_few.daughter(node, daughter, "X"))
            yield too_few
        if count.most is not None:
            too_many = _Request(vocabulary, tier)
            too_many.add_node("X", mother)
            nodes = [f"D{number}" for number in range(1, count.most + 2)]
            for node in nodes:
                too_many.add_node(node, daughter, "X")
            too_many.pattern += [f"{left} << {right}" for left, right in pairwise(nodes)]
            yield too_many


def _within(position: Any, tier: Any) -> list[Description]:
    """The ways to be both in the position and on the tier."""
    found: list[Description] = []
    for term in position.terms:
        both = [
            Description(
                *(tuple(dict.fromkeys(a + b)) for a, b in zip(term[:2], of_tier, strict=False))
            )
            for of_tier in tier.terms
        ]
        found += [term] if term in both else both
    return found


def _name(attribute: str) -> str:
    """`Number[psor]` is `Number__psor` there."""
    name = attribute.replace("[", "__").removesuffix("]")
    if not _NAME.fullmatch(name):
        raise _UnstatableError
    return name


def _string(text: str) -> str:
    """Grew has an escape for a quote alone."""
    if "\\" in text or not text.isprintable():
        raise _UnstatableError
    return json.dumps(text, ensure_ascii=False)
