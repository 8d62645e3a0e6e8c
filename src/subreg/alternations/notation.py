"""Rules as text. Their classes and tiers are read and printed as those of constraints are."""

import re
from collections import Counter

from subreg.alternations.inventory import Inventory
from subreg.alternations.rules import (
    BOUNDARIES,
    DIRECTIONS,
    EDGE,
    LETTERS,
    NOTHING,
    Affixes,
    Form,
    Rule,
)
from subreg.constraints.classes import Description, SymbolClass, Term, Variable, variables_in
from subreg.constraints.conditions import IDENTICAL
from subreg.constraints.parser import Written
from subreg.constraints.printer import class_text
from subreg.constraints.scope import Scope, require_known
from subreg.core.errors import InputError, LimitExceeded
from subreg.core.limits import MAX_CONTEXT
from subreg.core.symbols import END_MARKS, START_MARKS, normalised, quoted, shortened, spaced

ARROW = "→"
_FORM = "A rule is `A → B / C _ D`, as in `[-son] → [-voi] / _ #`."
_QUOTED_EDGE = quoted(EDGE)
_RUN = re.compile(r'"(?:[^"\\]|\\.)*+"|\[[^\]]*+\]|[{}]|[^\s{}\[]++|\S')
_MARK = re.compile(r"(→|-+>|/|_+|[#⋊⋉^$,])")
_NAME = re.compile(r"([^\W\d_][^:→>\[\]{}/]{2,}):\s+(?!→|-+>)")
_ENDING = re.compile(
    rf"(?:\s*,\s*|\s+)({'|'.join([*DIRECTIONS, IDENTICAL])})$".replace(" ", r"\s+"), re.IGNORECASE
)
_LATER_VARIABLE = re.compile(rf"(-?)([{LETTERS}])(.+)")


def rule_text(rule: Rule) -> str:
    """Without its name. A rule that applies at once does not say so."""
    change = rule.change and Written((rule.change,))
    parts = [written_text(rule.target), ARROW, written_text(change or None)]
    if rule.left or rule.right:
        parts += ["/", *map(written_text, rule.left), "_", *map(written_text, rule.right)]
    if rule.tier:
        parts += ["on", tier_text(rule.tier)]
    if rule.if_identical:
        parts.append(IDENTICAL)
    text = " ".join(parts)
    return text if rule.direction == "at once" else f"{text}, {rule.direction}"


def written_text(written: Written | None) -> str:
    if written is None:
        return NOTHING
    first = written.terms[0]
    if isinstance(first, str) and len(written.terms) == 1 and not written.in_braces:
        return EDGE if first == EDGE else class_text(first)
    text = class_text(SymbolClass.of((), written.terms, excepted=written.excepted))
    return text.replace(_QUOTED_EDGE, EDGE)


def tier_text(tier: Written) -> str:
    """One symbol too stands in braces."""
    return written_text(tier._replace(in_braces=isinstance(tier.terms[0], str)))


def affixes_text(affixes: Affixes) -> str:
    """With `_` for the stem."""
    return " ".join(
        symbol if symbol == "_" else quoted(symbol) for symbol in affixes.around(("_",))
    )


class RuleReader:
    """Reads rules over an inventory."""

    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._scope = Scope([*inventory.symbols, *BOUNDARIES, EDGE], table=inventory.table)

    def rule(self, text: str) -> Rule:
        text, name = normalised(text).strip(), ""
        if named := _NAME.match(text):
            text, name = text[named.end() :], named[1].strip()
        endings = []
        while ending := _ENDING.search(text):
            text = text[: ending.start()]
            endings.append(" ".join(ending[1].lower().split()))
        directions = [direction for direction in DIRECTIONS if direction in endings]
        if len(directions) > 1:
            raise InputError(f"a rule has one direction, not {' and '.join(directions)}.")
        tokens, tier = self._without_tier(self._tokens(text))
        if tokens.count(ARROW) != 1:
            raise InputError(f"`{shortened(text)}` needs one arrow, → or ->. {_FORM}")
        target, rest = _cut(tokens, ARROW)
        change, context = _cut(rest, "/")
        if context.count("_") != ("/" in rest):
            raise InputError(f"after the /, write one _ for the place of the target. {_FORM}")
        left, right = (tuple(self._classes(side)) for side in _cut(context, "_"))
        rule = Rule(
            self._one(target, "target"), self._change(change), left, right, tier,
            (*directions, DIRECTIONS[0])[0], IDENTICAL in endings, name,
        )  # fmt: skip
        self._require_meaning(rule)
        return rule

    def affixes(self, column: str, text: str) -> Affixes:
        tokens = self._tokens(normalised(text))
        if tokens.count("_") != 1:
            raise InputError("write one _ for the stem, with its affixes around it: `_ + l a r`.")
        prefix, suffix = (
            self._scope.parser(" ".join(side)).symbols() for side in _cut(tokens, "_")
        )
        require_known([*prefix, *suffix], self._scope.alphabet - {EDGE}, "Put spaces between them.")
        return Affixes(column, _unbounded(prefix), _unbounded(suffix))

    def _tokens(self, text: str) -> list[str]:
        """An edge becomes the symbol `#`, which the parser of classes would take for a comment."""
        tokens = []
        for run in _RUN.findall(text):
            is_whole = run[0] in '"[' or run in self._inventory.codes
            for piece in [run] if is_whole else filter(None, _MARK.split(run)):
                if piece in (EDGE, *START_MARKS, *END_MARKS):
                    piece = _QUOTED_EDGE
                tokens.append(re.sub("^_+$", "_", re.sub("^-+>$", ARROW, piece)))
        return tokens

    def _without_tier(self, tokens: list[str]) -> tuple[list[str], Written | None]:
        for place in reversed(range(len(tokens) - 1)):
            if tokens[place] == "on" and tokens[place + 1][0] in "[{":
                tier = self._scope.parser(" ".join(tokens[place + 1 :])).tier()
                return tokens[:place], self._checked(tier)
        return tokens, None

    def _classes(self, tokens: list[str]) -> list[Written]:
        return list(map(self._checked, self._scope.parser(" ".join(tokens)).classes()))

    def _checked(self, written: Written) -> Written:
        written = written._replace(terms=tuple(map(_with_all_variables, written.terms)))
        if not written.terms:
            raise InputError(f"`{{}}` has no symbol in it. For nothing, write {NOTHING}.")
        require_known(
            [term for term in written.terms if isinstance(term, str) and term != EDGE],
            self._inventory.codes,
            "Put spaces between symbols, and a comment on a line of its own.",
        )
        self._scope.symbols(written, self._scope.alphabet)
        for variable in variables_in(written.terms):
            if not self._inventory.table.has(variable.feature):
                self._inventory.table.members([f"+{variable.feature}"], frozenset())
            if len(written.terms) > 1:
                raise InputError("a class with a variable cannot be a part of a union.")
        return written._replace(in_braces=len(written.terms) > 1 or bool(written.excepted))

    def _one(self, tokens: list[str], role: str) -> Written | None:
        if tokens in ([NOTHING], ["0"], ["Ø"]) and tokens[0] not in self._inventory.codes:
            return None
        classes = self._classes(tokens)
        if len(classes) != 1 or EDGE in classes[0].terms:
            raise InputError(
                f"a rule's {role} is one symbol, one class or {NOTHING}; not "
                f"`{shortened(' '.join(tokens))}`. To change two segments, write two rules."
            )
        return classes[0]

    def _change(self, tokens: list[str]) -> str | Description | None:
        if (written := self._one(tokens, "change")) is None:
            return None
        change = written.terms[0]
        if isinstance(change, str) and not written.in_braces:
            return change
        if isinstance(change, Description) and not (written.in_braces or change.lacks):
            features = [value[1:] for value in change.has] + [v.feature for v in change.variables]
            if features and len(set(features)) == len(features):
                return change
        raise InputError(
            f"a change is a symbol, {NOTHING}, or values of different features such as "
            f"[-voi +cont]; not {written_text(written)}."
        )

    def _require_meaning(self, rule: Rule) -> None:
        if rule.target is None and not (isinstance(rule.change, str) and rule.positions):
            raise InputError(f"an insertion needs a symbol and a context: `{NOTHING} → i / t _ s`.")
        if rule.if_identical and not (rule.target and (rule.left or rule.right)):
            raise InputError(f"`{IDENTICAL}` compares a target with the context beside it.")
        if max(len(rule.left), len(rule.right)) > MAX_CONTEXT:
            raise LimitExceeded(
                f"a context has over {MAX_CONTEXT} positions, which is the limit. Use a tier."
            )
        if any(EDGE in written.terms for written in (*rule.left[1:], *rule.right[:-1])):
            raise InputError("nothing lies beyond an edge, so # stands first or last in a context.")
        bound = Counter(variable.letter for variable in rule.variables())
        used = Counter(variable.letter for variable in variables_in([rule.change]))
        for letter in bound + used:
            if not bound[letter] or bound[letter] + used[letter] < 2:
                raise InputError(
                    f"{letter} must stand in a target or a context, and in one more place, as in "
                    "`[+syl] → [αback] / [αback] _`."
                )
        if rule.tier:
            tier, codes = self._inventory.members(rule.tier), self._inventory.codes
            named = {term for written in rule.positions for term in written.terms}
            if absent := [s for s in self._inventory.symbols if s in named and not tier[codes[s]]]:
                raise InputError(f"the tier lacks {spaced(absent)}, which the rule names. Add it.")


def _cut(tokens: list[str], mark: str) -> tuple[list[str], list[str]]:
    place = tokens.index(mark) if mark in tokens else len(tokens)
    return tokens[:place], tokens[place + 1 :]


def _unbounded(symbols: list[str]) -> Form:
    """Without the boundary between an affix and its stem."""
    start = int(symbols[:1] == [BOUNDARIES[0]])
    return tuple(symbols[start : -1 if symbols[-1:] == [BOUNDARIES[0]] else None])


def _with_all_variables(term: Term) -> Term:
    """Constraints have two letters. A place of articulation takes more."""
    if not isinstance(term, Description):
        return term
    later = [found for value in term.has if (found := _LATER_VARIABLE.fullmatch(value))]
    variables = [
        *(variable._replace(followed_by=0) for variable in term.variables),
        *(Variable(found[2], bool(found[1]), found[3]) for found in later),
    ]
    has = tuple(value for value in term.has if not _LATER_VARIABLE.fullmatch(value))
    return Description(has, term.lacks, tuple(variables))
