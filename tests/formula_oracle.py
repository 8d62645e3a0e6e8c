"""What a formula means, by its definition; and random formulas to try that on."""

from itertools import combinations, pairwise, product

from subreg.formulas.logic import AND, IFF, Leaf

ALPHABET = ("a", "b", "c")
WORDS = [word for length in range(6) for word in product(ALPHABET, repeat=length)]


def count(atom, word):
    """The places of the projection, edges included, at which the factor can end."""
    padded = [None, *(symbol for symbol in word if symbol in atom.tier), None]
    positions, ends = atom.factor.positions, set()

    def fits(number, place):
        if (position := positions[number]) is None:
            return place == (len(padded) - 1 if number else 0)
        return padded[place] in ({position} if isinstance(position, str) else position)

    for places in combinations(range(len(padded)), len(positions)):
        steps = zip(pairwise(places), atom.factor.relations, strict=False)
        joined = all(b == a + 1 or relation == "precedence" for (a, b), relation in steps)
        if joined and all(fits(*each) for each in enumerate(places)):
            ends.add(places[-1])
    return len(ends)


def is_true(expression, word):
    if isinstance(expression, Leaf):
        found, (number, exactly, modulus) = count(expression.atom, word), expression.atom.times
        found = found % modulus if modulus else found
        return (found == number if exactly or modulus else found >= number) != expression.negated
    values = [is_true(part, word) for part in expression.parts]
    if expression.connective == IFF:
        return values[0] == values[1]
    return all(values) if expression.connective == AND else any(values)


def random_text(rng, depth=2):
    if depth and rng.random() < 0.6:
        connective = rng.choice(["and", "or", "iff", "implies"])
        text = f"({random_text(rng, depth - 1)} {connective} {random_text(rng, depth - 1)})"
        return rng.choice(["", "not "]) + text
    tier = rng.choice([ALPHABET, ALPHABET, ("a", "b"), ("a", "c")])
    classes = [*tier, "[]", "{" + " ".join(tier[:2]) + "}"]
    text = rng.choice(classes)
    for _ in range(rng.randrange(3)):
        text += rng.choice([" ", " ", " ... "]) + rng.choice(classes)
    text = rng.choice(["", "", "^ "]) + text + rng.choice(["", "", " $"])
    counts = ["", "", "not ", "at least 2 ", "at most 1 ", "exactly 1 ", "1 mod 2 ", "0 mod 3 "]
    return f"{rng.choice([*counts, '1 to 2 '])}<{text} on {{{' '.join(tier)}}}>"
