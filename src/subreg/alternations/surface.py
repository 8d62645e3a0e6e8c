"""The surface constraints that rules enforce: a ban on each sequence that a rule mends."""

from collections.abc import Iterator
from itertools import product

from subreg.alternations.notation import tier_text, written_text
from subreg.alternations.rule_set import RuleSet
from subreg.alternations.rules import ANY_SEGMENT, EDGE, Rule
from subreg.constraints.classes import Description, Variable
from subreg.constraints.parser import Written
from subreg.core.symbols import END, START


def constraint_lines(rules: RuleSet) -> Iterator[str]:
    """Each rule as a comment, and below it its bans, in the notation of constraints."""
    for number, (rule, text) in enumerate(zip(rules.rules, rules.texts, strict=True), 1):
        yield f"# {number}. {text}"
        if rule.boundaries or rule.if_identical or not (rule.left or rule.right):
            yield "# No ban is stated for a rule with a boundary, `if identical` or no context."
            continue
        tier = tier_text(rule.tier or ANY_SEGMENT)
        for target, letter in _offenders(rule):
            left, right = (
                [_alternatives(written, letter, edge) for written in side]
                for side, edge in ((rule.left, START), (rule.right, END))
            )
            middle = [[written_text(target)]] if target else []
            yield from (f"*{' '.join(each)} on {tier}" for each in product(*left, *middle, *right))


def _offenders(rule: Rule) -> Iterator[tuple[Written | None, str]]:
    """The target as it may not surface, for each value of the change; and that value's variable.

    Agreement is asked of the whole tier if the target is listed, as an archiphoneme is.
    """
    target, change = rule.target, rule.change
    first = target.terms[0] if target and not target.in_braces else None
    described = first if isinstance(first, Description) else None
    if not isinstance(change, Description):
        yield target, ""
        return
    for variable in change.variables:
        opposite = Variable(variable.letter, not variable.negated, variable.feature)
        disagreeing = (described or Description())._replace(variables=(opposite,))
        yield Written((disagreeing,)), variable.letter
    for value in change.has if described else change.has[:1]:
        if described:
            has = dict.fromkeys([*described.has, "+-"[value[0] == "+"] + value[1:]])
            target = Written((Description(tuple(has), described.lacks),))
        yield target, ""


def _alternatives(written: Written, letter: str, edge: str) -> list[str]:
    """A class of a context, with only this variable, and with the edge apart."""
    terms = tuple(
        term._replace(variables=tuple(v for v in term.variables if v.letter == letter))
        if isinstance(term, Description)
        else term
        for term in written.terms
        if term != EDGE
    )
    in_braces = len(terms) > 1 or bool(written.excepted)
    found = [written_text(Written(terms, written.excepted, in_braces))] if terms else []
    return [*found, edge] if EDGE in written.terms else found
