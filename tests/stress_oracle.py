"""Stress rules applied directly to one word at a time, as the manual words them.

It shares nothing with the compiler: it reads the TOML table itself, and takes it to be valid.
A word is a tuple of weights, and a form a tuple of stresses.
"""

import re
from functools import cache

POSITIONS = {
    "initial": 0, "second": 1, "third": 2, "fourth": 3,
    "final": -1, "penult": -2, "antepenult": -3, "preantepenult": -4,
}  # fmt: skip
PICKS = ("leftmost", "rightmost", "every", "any")
FEET = {
    "syllabic trochee": ["ˈσ σ"],
    "moraic trochee": ["ˈheavy", "ˈlight light"],
    "syllabic iamb": ["σ ˈσ"],
    "iamb": ["light ˈheavy", "light ˈlight", "ˈheavy"],
    "dactyl": ["ˈσ σ σ"],
    "amphibrach": ["σ ˈσ σ"],
    "anapest": ["σ σ ˈσ"],
}


def listed(value):
    return value if isinstance(value, list) else [value]


def spelled(word, form):
    """A letter for each syllable, for `re` to match."""
    return "".join([chr(0x100 + 3 * w + s) for w, s in zip(word, form, strict=True)])


def changed(form, place, stress):
    return (*form[:place], stress, *form[place + 1 :])


def clashes(form, place):
    return any(form[max(place - 1, 0) : place]) or any(form[place + 1 : place + 2])


@cache
def has_length(written, length):
    first, *rest = map(int, re.findall(r"\d+", str(written)))
    return length >= first if str(written).endswith("+") else first <= length <= max([first, *rest])


class Oracle:
    def __init__(self, table):
        self.table = table
        self.names = table.get("weights", ["σ"])
        self.moras = table.get("moras", [1, 2, 3, 3, 3][: len(self.names)])
        for method in ("kind", "pattern", "phrase", "feet", "places"):
            setattr(self, method, cache(getattr(self, method)))

    def forms(self, word, attested_only=False):
        least, unit = self.table.get("minimum", "1 syllable").split()
        if (sum(self.moras[w] for w in word) if "mora" in unit else len(word)) < int(least):
            return set()
        forms = {(0,) * len(word)}
        for rule in self.table["rules"]:
            if has_length(rule.get("syllables", "1+"), len(word)):
                act = self.footed if "feet" in rule else self.placed
                results = {new for form in forms for new in act(rule, word, form)}
                forms = results | forms if rule.get("optional") else results
        for key in ["forbidden", "unattested"][: 1 + attested_only]:
            for shape in listed(self.table.get(key, [])):
                holds = self.pattern(shape).search
                forms = {form for form in forms if not holds(f"#{spelled(word, form)}#")}
        return forms

    def kind(self, text):
        """The pairs of weight and stress that a syllable's name allows."""
        stresses = {"ˈ": [2], "ˌ": [1], "stressed": [1, 2], "unstressed": [0]}
        names = text.lstrip("ˈˌ").split("/")
        return {
            (weight, stress)
            for weight, (name, moras) in enumerate(zip(self.names, self.moras, strict=True))
            if {name, "σ", "syllable", *stresses, "heavy" if moras > 1 else "light"} & {*names}
            for stress in stresses.get(text[0], stresses.get(text, [0, 1, 2]))
        }

    def pattern(self, shape, end=""):
        def letters(match):
            return "[" + "".join(spelled([w], [s]) for w, s in self.kind(match[0])) + "]"

        expression = re.sub(r"[^\s#()*]+", letters, shape.replace("...", "σ*"))
        return re.compile(expression.replace(" ", "") + end)

    def phrase(self, text, length):
        """The places that its words allow, and the pairs of weight and stress."""
        places, kind = set(range(length)), self.kind("σ")
        for word in text.split():
            if word in POSITIONS:
                places &= {POSITIONS[word] + length * (POSITIONS[word] < 0)}
            elif word in ("noninitial", "nonfinal"):
                places -= {0 if word == "noninitial" else length - 1}
            elif word not in (*PICKS, "heaviest"):
                kind = kind & self.kind(word)
        return places, kind

    def places(self, within, length, main):
        everywhere = list(range(length))
        if within is None:
            return everywhere
        if within.endswith("main"):
            after = within == "after main"
            return [] if main is None else everywhere[main + 1 :] if after else everywhere[:main]
        side, size = within.split()
        return everywhere[: int(size)] if side == "first" else everywhere[-int(size) :]

    def window(self, rule, form):
        return self.places(rule.get("within"), len(form), form.index(2) if 2 in form else None)

    def placed(self, rule, word, form):
        action = "main" if "main" in rule else "secondary" if "secondary" in rule else "destress"
        if action == "main" and 2 in form:
            return [form]
        stress = {"main": 2, "secondary": 1, "destress": 0}[action]
        places = [p for p in self.window(rule, form) if form[p] != 2 and (stress or form[p])]
        if rule.get("avoid_clash"):
            places = [p for p in places if not clashes(form, p)]
        if "after" in rule:
            holds = self.pattern(rule["after"], "$").search
            places = [p for p in places if holds("#" + spelled(word, form)[:p])]
        if "before" in rule:
            holds = self.pattern(rule["before"]).match
            places = [p for p in places if holds(spelled(word, form)[p + 1 :] + "#")]
        choices = listed(rule[action])
        if action == "main" and not -len(word) <= POSITIONS.get(choices[-1], 0) < len(word):
            choices = [*choices, "initial" if POSITIONS[choices[-1]] < 0 else "final"]
        for choice in choices:
            phrases = [self.phrase(text, len(word)) for text in choice.split(" or ")]
            found = [
                p for p in places for at, kind in phrases if p in at and (word[p], form[p]) in kind
            ]
            if found and "heaviest" in choice:
                most = max([word[p] for p in found])
                found = [p for p in found if word[p] == most]
            if found and "every" in choice:
                for p in found:
                    if not (rule.get("avoid_clash") and clashes(form, p)):
                        form = changed(form, p, stress)
                return [form]
            if found:
                found = found[:1] if "leftmost" in choice else found
                found = found[-1:] if "rightmost" in choice else found
                return [changed(form, p, stress) for p in found]
        return [form]

    def feet(self, written, degenerate):
        """In order of preference, the variants of each foot: its syllables' kinds and its head."""
        ranks = [
            [
                ([self.kind(name.lstrip("ˈ")) for name in names], [n[0] for n in names].index("ˈ"))
                for names in map(str.split, shape.split(" or "))
            ]
            for text in written
            for shape in FEET.get(text, [text])
        ]
        kinds, head = max((foot for rank in ranks for foot in rank), key=lambda foot: len(foot[0]))
        sizes = range(max(len(kinds) - 1, 1), 0, -1) if degenerate else []
        return ranks + [[([self.kind("σ")] * size, min(head, size - 1))] for size in sizes]

    def footed(self, rule, word, form):
        last = len(word) - 1
        extrametrical = rule.get("extrametrical") if last else None
        outside = {"initial syllable": 0, "final syllable": last}.get(extrametrical)
        domain = [p for p in self.window(rule, form) if p != outside]
        ranks = self.feet(tuple(listed(rule["feet"])), rule.get("degenerate"))

        ordered = domain if rule["from"] == "left" else domain[::-1]

        def fits(kinds, rest):
            foot = sorted(rest[: len(kinds)])
            return len(foot) == len(kinds) and all(
                (word[p], form[p]) in kind for p, kind in zip(foot, kinds, strict=True)
            )

        @cache
        def cost(start):
            """Of the best parse from here on: each unfooted edge, and the unfooted syllables."""
            edges = [
                domain[0 if side == "left" else -1] for side in rule.get("edges", []) if domain
            ]
            if start == len(ordered):
                return (0,) * (len(edges) + 1)
            added = [*(ordered[start] == edge for edge in edges), rule.get("exhaustive", False)]
            skipping = tuple(map(sum, zip(cost(start + 1), added, strict=True)))
            sizes = [len(k) for rank in ranks for k, _ in rank if fits(k, ordered[start:])]
            return min([skipping, *(cost(start + size) for size in sizes)])

        def parses(rest, built):
            """`rest` are the places still to be parsed, in the direction of the parse."""
            if not rest:
                return [built]
            for rank in ranks:
                results = []
                for kinds, head in rank:
                    foot, start = sorted(rest[: len(kinds)]), len(ordered) - len(rest)
                    if fits(kinds, rest) and cost(start + len(kinds)) == cost(start):
                        silent = extrametrical == "final foot" and foot[0] and foot[-1] == last
                        silent = silent or (rule.get("avoid_clash") and clashes(built, foot[head]))
                        new = changed(built, foot[head], max(built[foot[head]], int(not silent)))
                        results += parses(rest[len(foot) :] * rule.get("iterative", True), new)
                if results:
                    return results
            return parses(rest[1:], built)

        return parses(ordered, form)
