"""Seeded random rule sets, and pairs that follow them, for the tests and the benchmarks."""

import random

from subreg.alternations.learning.evidence import evidence_for
from subreg.alternations.learning.pairs import language_of
from subreg.alternations.notation import RuleReader
from subreg.alternations.rule_set import RuleSet
from subreg.alternations.rules import ANY_SEGMENT, Pair
from subreg.constraints.features import FeatureTable

VOWELS, CONSONANTS = "ieaouyøɯ", "ptkbdgfsxvzɣmnŋlr"
_PLUS = {
    "syl": VOWELS, "son": VOWELS + "mnŋlr", "voi": VOWELS + "bdgvzɣmnŋlr",
    "cont": VOWELS + "fsxvzɣlr", "nas": "mnŋ", "lat": "l", "lab": "pbfvm", "cor": "tdsznlr",
    "dor": "kgxɣŋ", "high": "iuyɯ", "back": "aouɯ", "round": "ouyø",
}  # fmt: skip
_OF_VOWELS = ("high", "back", "round")
FEATURES = FeatureTable({
    sign + name: [
        s for s in (VOWELS if name in _OF_VOWELS else VOWELS + CONSONANTS)
        if (s in plus) == (sign == "+")
    ]
    for name, plus in _PLUS.items()
    for sign in "+-"
})  # fmt: skip

_VOWEL_CLASSES = ["[+syl]", "[+high]", "[-high]", "[+back]", "[-back]", "[+round]", "i", "a"]
_OBSTRUENTS = ["[-son]", "[-son -cont]", "[-son +cont]", "[-son +cor]", "[-son +dor]"]
_CONSONANT_CLASSES = ["[-syl]", "[-son]", "[-voi]", "[+nas]", "[+cor]", "[+lab]", "[-cont]", "s"]


def rule_set(texts, **options):
    reader = RuleReader(RuleSet(VOWELS + CONSONANTS, FEATURES).inventory)
    return RuleSet(VOWELS + CONSONANTS, FEATURES, map(reader.rule, texts), **options)


def random_word(chance):
    shapes = chance.choices(["CV", "CVC", "V", "VC"], [5, 4, 1, 1], k=chance.randint(2, 4))
    return tuple(chance.choice(VOWELS if c == "V" else CONSONANTS) for c in "".join(shapes))


def random_rule(chance):
    pick = chance.choice
    one, other = (pick(_VOWEL_CLASSES + _CONSONANT_CLASSES) for _ in range(2))
    context = pick([f"{one} _", f"_ {one}", f"{one} _ {other}", "_ #", "# _", f"_ {one} #"])
    feature = pick(_OF_VOWELS)
    side, direction = pick([("{} _", "left to right"), ("_ {}", "right to left")])
    rest = pick("+-") + pick([name for name in _OF_VOWELS if name != feature])
    spreads = f"[α{feature}] / " + side.format(f"[α{feature}]")
    consonants = pick(_CONSONANT_CLASSES), pick([*_CONSONANT_CLASSES, "#"])
    blockers = pick(["[+nas]", "[+lab]", "[+dor]"])
    return pick([
        f"{pick(_OBSTRUENTS)} → [{pick('+-')}{pick(['voi', 'cont'])}] / {context}",
        f"{pick(_VOWEL_CLASSES)} → [{pick('+-')}{feature}] / {context}",
        f"{pick(CONSONANTS)} → {pick(CONSONANTS)} / {context}",
        f"{pick(_VOWEL_CLASSES + _CONSONANT_CLASSES)} → ∅ / {context}",
        f"∅ → {pick(VOWELS)} / {consonants[0]} _ {consonants[1]}",
        f"[-son] → [αvoi] / {side.format('[-son αvoi]')}, {direction}",
        # Harmony: plain, with vowels that are passed over, and with vowels or others that block.
        pick([
            f"[+syl] → {spreads} on [+syl], {direction}",
            f"[] → {spreads} on [{rest}], {direction}",
            f"[{rest}] → {spreads} on [+syl], {direction}",
            f"[+syl] → {spreads} on {{[+syl] {blockers}}}, {direction}",
        ]),
    ])  # fmt: skip


def outputs(texts, words):
    return [derivation.output for derivation in rule_set(texts).derive(words)]


def interactions(texts, words):
    """Those that the order of the rules shows in these words; and blocking, if a harmony has it."""
    pairs = [Pair(*pair) for pair in zip(words, outputs(texts, words), strict=True)]
    rules = rule_set(texts)
    found = {
        order.interaction
        for order in evidence_for(rules, pairs, language_of(pairs, rules)).orderings
    }
    blocks = any(rule.tier and rule.target not in (rule.tier, ANY_SEGMENT) for rule in rules.rules)
    return (found - {""}) | ({"blocking"} if blocks else set())


def random_rules(seed):
    """One to four, by the seed. Each shows in 3% of words, and each later one interacts."""
    chance = random.Random(seed)
    words, texts = [random_word(chance) for _ in range(300)], []
    while len(texts) < 1 + seed % 4:
        longer = texts.copy()
        longer.insert(chance.randint(0, len(texts)), rule := random_rule(chance))
        whole = outputs(longer, words)
        if not set("".join(map("".join, whole))) <= set(VOWELS + CONSONANTS):
            continue
        shown = (
            sum(map(tuple.__ne__, whole, outputs(longer[:n] + longer[n + 1 :], words)))
            for n in range(len(longer))
        )
        interacts = not texts or outputs([rule, *texts], words) != outputs([*texts, rule], words)
        if interacts and min(shown) >= 0.03 * len(words):
            texts = longer
    return texts


def random_pairs(texts, count, seed, wrong=0.0):
    """A wrong pair has no rule applied, or one segment replaced, lost or added."""
    chance = random.Random(f"pairs {seed}")
    words = list(dict.fromkeys(random_word(chance) for _ in range(2 * count)))[:count]
    pairs = list(zip(words, outputs(texts, words), strict=True))
    for number in chance.sample(range(count), round(wrong * count)):
        word, right = pairs[number]
        while pairs[number][1] == right:
            place, new = chance.randrange(len(right) + 1), chance.choice(VOWELS + CONSONANTS)
            start, end = right[:place], right[place:]
            slips = [word, (*start, new, *end[1:]), start + end[1:], (*start, new, *end)]
            pairs[number] = word, chance.choice(slips)
    return pairs
