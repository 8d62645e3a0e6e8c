"""Rewrite rules applied to one word at a time, as the manual defines them; and random rules.

There is a symbol for each bundle of three features, so a change of features has one result.
"""

from itertools import product

from subreg.alternations.notation import RuleReader
from subreg.alternations.rule_set import RuleSet
from subreg.constraints.features import FeatureTable
from subreg.core.errors import InputError

BUNDLES = {
    symbol: frozenset(map(str.__add__, signs, ["syl", "voi", "back"]))
    for symbol, signs in zip("ouaebgtk", product("+-", repeat=3), strict=True)
}
SYMBOLS = {bundle: symbol for symbol, bundle in BUNDLES.items()}
VALUES = sorted(set().union(*BUNDLES.values()))
FEATURES = FeatureTable({v: [s for s in BUNDLES if v in BUNDLES[s]] for v in VALUES})


def rule_set(*texts, **options):
    reader = RuleReader(RuleSet(BUNDLES, FEATURES).inventory)
    return RuleSet(BUNDLES, FEATURES, map(reader.rule, texts), **options)


def values(description, signs):
    return {*description.has} | {
        "+-"[signs[v.letter] == v.negated] + v.feature for v in description.variables
    }


def is_in(symbol, written, signs):
    return symbol not in written.excepted and any(
        symbol == term
        if isinstance(term, str)
        else symbol in BUNDLES and values(term, signs) <= BUNDLES[symbol]
        for term in written.terms
    )


def is_seen(symbol, rule):
    if symbol in "#+.":
        classes = filter(None, [*rule.left, rule.target, *rule.right, rule.tier])
        return symbol in ("#", rule.change) or any(symbol in each.terms for each in classes)
    return rule.tier is None or is_in(symbol, rule.tier, {})


def result(rule, before, symbol, after):
    """What stands for the symbol between these. An insertion goes beside its nearest context."""
    if not is_seen(symbol, rule):
        return [symbol]
    left, right = list(rule.left), list(rule.right)
    target = rule.target or (left.pop() if left else right.pop(0))
    if not rule.target and symbol == "#" and not (after if rule.left else before):
        return [symbol]
    before, after = ([s for s in side if is_seen(s, rule)] for side in (before, after))
    if len(before) < len(left) or len(after) < len(right):
        return [symbol]
    if rule.if_identical and symbol != (after[0] if right else before[-1]):
        return [symbol]
    window = [*before[len(before) - len(left) :], symbol, *after[: len(right)]]
    for choice in product([True, False], repeat=2):
        signs = dict(zip("αβ", choice, strict=True))
        if all(map(is_in, window, [*left, target, *right], [signs] * len(window))):
            if not rule.target:
                return [symbol, rule.change] if rule.left else [rule.change, symbol]
            if rule.change is None or isinstance(rule.change, str):
                return [rule.change] if rule.change else []
            new = values(rule.change, signs)
            if symbol in BUNDLES:
                kept = {v for v in BUNDLES[symbol] if v[1:] not in {n[1:] for n in new}}
                return [SYMBOLS[frozenset(new | kept)]]
    return [symbol]


def rewritten(rules, word):
    word = ["#", *word, "#"]
    for rule in rules.rules:
        done = []
        if rule.direction == "right to left":
            for place in reversed(range(len(word))):
                done = result(rule, word[:place], word[place], done) + done
        else:
            for place in range(len(word)):
                before = word[:place] if rule.direction == "at once" else done
                done = done + result(rule, before, word[place], word[place + 1 :])
        word = done
    return tuple(s for s in word[1:-1] if s in BUNDLES or s in rules.kept)


def random_rule(chance):
    pick = chance.choice

    def natural():
        return pick(
            [*BUNDLES, "[]", "[+syl -voi]", "{[-syl] except t}", *[f"[{v}]" for v in VALUES] * 3]
        )

    def side(edge):
        classes = [pick([natural()] * 6 + ["+", ".", "{a t +}"]) for _ in range(pick([0, 1, 1, 2]))]
        return (classes + pick([[], [], [], ["#"], ["{# [-syl]}"]]))[::edge]

    while True:
        target, left, right = (
            pick([natural(), natural(), natural(), "∅", "∅", "+"]),
            side(-1),
            side(1),
        )
        change = pick([pick([*BUNDLES, "."]), "∅", f"[{pick(VALUES)}]", "[αback]", "[-αvoi βback]"])
        if "α" in change:
            context = pick([left, right])
            context.insert(chance.randint(0, len(context)), change.replace("-", ""))
        text = f"{target} → {change} / {' '.join([*left, '_', *right])}"
        text += pick(["", "", " on [+syl]", " on {[-voi] o b}"]) + pick(
            [""] * 7 + [" if identical"]
        )
        text += pick(["", ", left to right", ", right to left"])
        try:
            rule_set(text)
        except InputError:
            continue
        return text


def random_words(chance, count):
    return [tuple(chance.choices([*BUNDLES, *"+."], k=chance.randint(0, 9))) for _ in range(count)]
