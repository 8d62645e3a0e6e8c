"""From text to a formula. What stands inside an atom's brackets is read as a constraint is."""

import re
from collections.abc import Iterable

from subreg.constraints.classes import variables_in
from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import Factor, Position
from subreg.constraints.parser import HASH_ADVICE, Written
from subreg.constraints.relations import Relation
from subreg.constraints.scope import Scope
from subreg.core.errors import InputError, LimitExceeded
from subreg.core.limits import MAX_TYPED_CONSTRAINTS, MAX_WIDTH
from subreg.core.symbols import shortened
from subreg.formulas.atoms import Atom, Times
from subreg.formulas.logic import (
    AND,
    FALSE,
    IFF,
    OR,
    TRUE,
    Expression,
    Leaf,
    atoms,
    joined,
    negation,
)
from subreg.formulas.printer import QUOTED

FORM = (
    "A formula joins tests such as `<a b>`, `<a … b>` or `at least 2 <a b on {a b}>` with not, "
    "and, or, implies and iff."
)
_IMPLIES = "implies"
_MAX_DEPTH = 50
_WHOLE = rf"{QUOTED}|\[[^\]]*\]"
_ATOM = re.compile(rf"\s*(?:⟨((?:{_WHOLE}|[^⟩])*+)⟩|<((?:{_WHOLE}|[^>])*+)>)")
_COUNT = re.compile(
    r"\s*(exactly|at\s+least|at\s+most|([0-9]{1,3})\s+(to|mod))\s+([0-9]{1,3})(?![0-9])", re.I
)
_WORD = re.compile(r"\s*([()]|[A-Za-z]+)")
_END = re.compile(r"\s*(#.*)?$")
_GAP_OR_HASH = re.compile(rf"{_WHOLE}|(?<!\S)(?:(…|\.\.\.)(?!\S)|(#))")


def parse_formula(text: str, scope: Scope) -> Expression:
    """One line. One that starts with `*` is a constraint, which holds if no word violates it."""
    if text.lstrip().startswith("*"):
        whole_word = scope.checked_tier("[]")
        bans = scope.constraint(text, whole_word).instances
        return joined(AND, (Leaf(Atom(ban.factor, ban.tier), negated=True) for ban in bans))
    return _Parser(text, scope).line()


def parse_conditions(lines: Iterable[str], scope: Scope) -> Expression:
    return require_few_tests(joined(AND, (parse_formula(s, scope) for s in lines if s.strip())))


def require_few_tests(expression: Expression) -> Expression:
    if len(atoms(expression)) > MAX_TYPED_CONSTRAINTS:
        raise LimitExceeded(f"the formula is over the limit of {MAX_TYPED_CONSTRAINTS:,} tests.")
    return expression


class _Parser:
    def __init__(self, text: str, scope: Scope) -> None:
        self._text, self._place, self._scope = text, 0, scope

    def line(self) -> Expression:
        expression = self._expression(0)
        if not self._match(_END):
            raise self._unreadable()
        return expression

    def _expression(self, depth: int) -> Expression:
        parts, connectives = [self._operand(depth)], []
        while connective := self._takes(AND, OR, IFF, _IMPLIES):
            connectives.append(connective)
            parts.append(self._operand(depth))
        if len(connectives) > 1 and set(connectives) not in ({AND}, {OR}):
            raise InputError(
                f"`{shortened(self._text.strip())}` can be read in two ways. Add parentheses."
            )
        if connectives == [_IMPLIES]:
            return joined(OR, [negation(parts[0]), parts[1]])
        return joined(connectives[0], parts) if connectives else parts[0]

    def _operand(self, depth: int) -> Expression:
        if depth > _MAX_DEPTH:
            raise LimitExceeded(
                f"the formula is nested over {_MAX_DEPTH} deep, which is the limit."
            )
        if self._takes("not"):
            return negation(self._operand(depth + 1))
        if constant := self._takes("true", "false"):
            return TRUE if constant == "true" else FALSE
        if self._takes("("):
            inner = self._expression(depth + 1)
            if not self._takes(")"):
                raise self._unreadable()
            return inner
        count = self._match(_COUNT)
        if not (found := self._match(_ATOM)):
            raise self._unreadable()
        atom = _atom(found[1] or found[2] or "", self._scope)
        return _counted(atom, count) if count else Leaf(atom)

    def _match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._text, self._place):
            self._place = found.end()
        return found

    def _takes(self, *wanted: str) -> str:
        found = _WORD.match(self._text, self._place)
        if not found or found[1].lower() not in wanted:
            return ""
        self._place = found.end()
        return found[1].lower()

    def _unreadable(self) -> InputError:
        if rest := self._text[self._place :].strip():
            return InputError(f"cannot read `{shortened(rest)}`. {FORM}")
        return InputError(f"`{shortened(self._text.strip())}` ends too soon. {FORM}")


def _counted(atom: Atom, count: re.Match[str]) -> Expression:
    def at_least(number: int) -> Expression:
        return Leaf(atom._replace(times=Times(number))) if number else TRUE

    words, first, number = count[1].lower(), int(count[2] or 0), int(count[4])
    if words.endswith("mod"):
        if not first < number > 1:
            raise InputError("in `1 mod 3`, the modulus is at least 2, and above the remainder.")
        return Leaf(atom._replace(times=Times(first, modulus=number)))
    if words == "exactly" and number:
        return Leaf(atom._replace(times=Times(number, exactly=True)))
    if words.endswith("least"):
        return at_least(number)
    if first > number:
        raise InputError(f"no number is from {first} to {number}. Put the smaller one first.")
    return joined(AND, [at_least(first), negation(at_least(number + 1))])


def _atom(text: str, scope: Scope) -> Atom:
    marks = [mark for mark in _GAP_OR_HASH.finditer(text) if mark.lastindex]
    if any(mark[2] for mark in marks):
        raise InputError(f"a # cannot stand in a test. {HASH_ADVICE}")
    cuts = [0, *(place for mark in marks for place in mark.span()), len(text)]
    pieces = (text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True))
    blocks = [scope.parser("*" + piece).statement() for piece in pieces]
    written = [position for block in blocks for position in block.positions]
    if any(b.proviso for b in blocks) or any(p and any(variables_in(p.terms)) for p in written):
        raise InputError(
            "a test has no variables and no `if`. Write the constraint on a line of its own, as in "
            "`*[αback][-αback] on [+syl]`."
        )
    if any(b.tier for b in blocks[:-1]) or not all(any(b.positions) for b in blocks if marks):
        raise InputError(f"in <{shortened(text)}>, each … needs a symbol on either side. {FORM}")
    if len(written) > MAX_WIDTH:
        raise LimitExceeded(f"a test is over the limit of {MAX_WIDTH} positions.")
    tier = _as_set(scope, blocks[-1].tier or scope.checked_tier("[]"))
    positions: list[Position] = [p and scope.symbols(p, tier) for p in written]
    # This refuses misplaced edges, empty classes, and symbols that are off the tier.
    positions = list(Constraint(Factor.of(positions), tier).positions)
    relations: list[Relation] = []
    for block in blocks:
        relations += ["dominance"] * (len(block.positions) - 1)
        relations.append("precedence")
    return Atom(Factor.of(positions, tuple(relations[:-1]) or "dominance"), tier)


def _as_set(scope: Scope, written: Written) -> frozenset[str]:
    symbols = scope.symbols(written, scope.alphabet)
    return frozenset([symbols]) if isinstance(symbols, str) else symbols
