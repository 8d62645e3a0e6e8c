"""Any mix of the notation's constructs, in any order of lines, in every command that takes one."""

import random
import re
from itertools import product

import pytest

import subreg
import tree_oracle
from helpers import accepted, all_words
from subreg import Grammar, InputError

CLASSES = ["class [+x] {a b}", "class [-x] {c, d}", "class [+y] {a c}", "class [-y] {[¬+y]}"]
# P is a position, and T a tier.
ON_ANYTHING = [
    "*P ~ P on T", "*^ ~ P on T", "*P ~ $ on T", "*^ ~ $ on T", "*[αx] ~ [-αx] on T",
    "*[@x βy] ~ [-αx βy] on []", "*P ~ P on T in either order",
    "tier T\n*P ~ P\n*P ~ P ~ P\ntier []",
]  # fmt: skip
ON_SYMBOLS = ["*[] ~ [] on T if identical", "*[+x] ~ {a b c} on [] if different"]
ON_WORDS = ["*P … P", "*P ... P ... P", "*P on T", "*[αy] … [-αy]"]
IN_CONTEXTS = ["*b/a_", "*P … {c/^_ []/d_}", "*{a b}/_$", "*[αx]/[-αx]_", "*c/[+x]_ P on []"]
ON_TREES = [
    "*P before P on T", "*[αy] Y [-αy] on T", "*P ◁ P Y P on T", "under P exactly 1 P on T",
    "under ^ at most 1 P on T", "under P match P* (P | P P)? on T", "*[a] over [¬b] on {a, b, c}",
    "under [αx] at least 1 [αx] on []", "*P beside P on T", "*[αx] ↔ [-αx] on T",
    "*P ◁ P unless second ◁ P on T", "*P Y P on T if first over P unless second over P",
    "*[αy] ◁ [αy] if first ◁ P on T", "*P ↔ P on T in either order",
]  # fmt: skip
ON_BUNDLES = ["*[a αn] ◁ [-αn] on T", "*[@n] before [-@n] on []", "*[b n=2] ◁ n=1 on {b, n=1}"]
ACROSS_ATTRIBUTES = ["*[αn] ↔ [-αm] on T", "*[αm] ◁ [-αn] unless second ◁ P on T"]
POSITIONS = ["a", "c", "{a b}", "{b, c}", "[+x]", "[+x -y]", "[]", "{[] except a}", "[¬+y]"]
TIERS = ["[]", "{a b c}", "{a, b, c}", "{[+x] c}", "{[] except d}"]
BUNDLES = "a:n=1 b:n=2 c:m=2:n=1 d"
KINDS = {
    "words": (["items: words", "alphabet: a b c d"], ON_ANYTHING + ON_SYMBOLS + ON_WORDS),
    "contexts": (
        ["items: words", "alphabet: a b c d", "context: 2"],
        ON_ANYTHING + ON_SYMBOLS + ON_WORDS + IN_CONTEXTS,
    ),
    "trees": (["items: trees", "alphabet: a b c d"], ON_ANYTHING + ON_SYMBOLS + ON_TREES),
    "bundles": (
        ["items: trees", f"alphabet: {BUNDLES}", "split-labels: :"],
        ON_ANYTHING + ON_TREES + ON_BUNDLES + ACROSS_ATTRIBUTES,
    ),
}


def filled(construct, kind, rng):
    text = re.sub("[PT]", lambda m: rng.choice(POSITIONS if m[0] == "P" else TIERS), construct)
    return text.replace(" ~ ", " " if kind in ("words", "contexts") else " over ")


def items(kind):
    if kind in ("words", "contexts"):
        return all_words("abcd", 4)[1:]
    labels = tuple((BUNDLES if kind == "bundles" else "a b c d").split())
    return [tree for size in (1, 2, 3) for tree in tree_oracle.all_trees(size, labels)]


def load(write, lines, name="g.grammar"):
    return subreg.load(write(name, "\n".join([*lines, "end\n"])))


def in_both(first, second):
    return all(m.first and m.second for m in subreg.compare_constraints(first, second))


@pytest.mark.parametrize(("kind", "seed"), list(product(KINDS, range(6))))
def test_any_mix_reads_back_in_any_order_and_works_everywhere(kind, seed, write):
    rng, (settings, constructs), probes = random.Random(seed), KINDS[kind], items(kind)
    # Between them, the seeds have every construct twice.
    chosen = [filled(each, kind, rng) for each in constructs[seed % 3 :: 3]]
    lines = [*settings, *CLASSES, *chosen]
    grammar = load(write, lines)
    assert isinstance(grammar, Grammar)

    alone = [set(accepted(load(write, [*settings, *CLASSES, line]), probes)) for line in chosen]
    wanted = [probe for probe in probes if all(probe in each for each in alone)]
    assert accepted(grammar, probes) == wanted

    subreg.save(grammar, "saved.json")
    printed = subreg.load(write("printed.grammar", str(subreg.show(grammar, limit=None))))
    for same in (printed, subreg.load("saved.json"), load(write, rng.sample(lines, len(lines)))):
        assert type(same) is type(grammar)
        assert set(same.constraints()) == set(grammar.constraints())
        assert in_both(same, grammar)

    counts = subreg.violation_matrix(grammar, probes).counts
    assert list(map(sum, counts)) == [len(verdict.violations) for verdict in grammar.check(probes)]
    subreg.write_report(grammar, "page.html", check=probes[:5])


@pytest.mark.parametrize("construct", ON_ANYTHING + ON_SYMBOLS + ON_WORDS)
def test_contexts_change_nothing_that_does_not_name_one(construct, write):
    line, probes = filled(construct, "words", random.Random(construct)), items("words")
    plain, in_context = (load(write, [*KINDS[k][0], *CLASSES, line]) for k in ("words", "contexts"))
    assert accepted(plain, probes) == accepted(in_context, probes)
    assert in_both(plain, in_context)


@pytest.mark.parametrize("construct", ON_ANYTHING + ON_TREES)
def test_a_label_is_its_own_one_feature(construct, write):
    line, probes = filled(construct, "trees", random.Random(construct)), items("trees")
    lines = [*KINDS["trees"][0], *CLASSES, line]
    plain, split = load(write, lines), load(write, [*lines, "split-labels: :"])
    assert accepted(plain, probes) == accepted(split, probes)
    # Nor does a constraint that takes the other matcher change what this one means.
    mixed = load(write, [*lines, "under d at most 9 d on []"])
    assert accepted(plain, probes) == accepted(mixed, probes)
    assert all(match.second for match in subreg.compare_constraints(plain, mixed) if match.first)


@pytest.mark.parametrize(
    ("learner", "kind"),
    [("mtsl", "words"), ("mtsl", "contexts"), ("weighted", "words"), ("robust", "bundles")],
)
def test_explain_takes_the_notation(learner, kind, write):
    rng, probes = random.Random(0), items(kind)
    sample = rng.sample(probes, 100)
    if kind == "bundles":
        typed = load(
            write, [*KINDS[kind][0], *CLASSES, *ON_BUNDLES[1:], "under d at most 1 [] on []"]
        )
        model = subreg.learn(
            accepted(typed, probes) * 9,
            learner,
            split_labels=":",
            repeats="count",
            constraints="g.grammar",
        )
        assert all(subreg.explain(model, str(each)).holds for each in model.constraints())
        assert len(model.support) > 1
        return
    model = subreg.learn(sample, learner, **({"context": 2} if kind == "contexts" else {}))
    lines = ["*{a b} c on {a, b, c}", "*[] [] on {a b} if identical", "*a {[] except a} on []"]
    lines += ["*a b on {a b} in either order", "*{a b} … d", "*{a b} on []"]
    for line in lines + (["*b/a_", "*c/{a b}_ d on []"] if kind == "contexts" else []):
        typed = load(write, [*KINDS[kind][0], line])
        assert subreg.explain(model, line).holds == (accepted(typed, sample) == sample), line
        obeying = subreg.learn(
            accepted(typed, probes), learner, **({"context": 2} if kind == "contexts" else {})
        )
        if set(obeying.alphabet) == set("abcd"):
            assert subreg.explain(obeying, line).holds, line


@pytest.mark.parametrize(
    ("kind", "line", "why"),
    [
        ("words", "under a exactly 1 b on []", "it is for trees"),
        ("words", "*a … b c", "between each two positions, or between none"),
        ("words", "*[αx] a on []", "must stand in two places"),
        ("words", "*[αx][αx] on [αx]", "a tier cannot have a variable"),
        ("words", "*[αz][-αz] on []", r"no symbols are listed for \+z"),
        ("words", "*a b c on [] if identical", "is for two symbols or classes"),
        ("words", "*b/a_ on []", "context: 2"),
        ("words", "*a over b on []", "for trees"),
        ("trees", "*a … b", "two or three nodes"),
        ("trees", "context: 2", "contexts are for words"),
        ("trees", "*a Y b ◁ c on []", "a factor of three nodes is"),
        ("trees", "under a exactly 1 b on [] in either order", "is for two symbols or classes"),
        ("trees", "*^ beside b on []", "nobody's sibling"),
        ("trees", "*a ↔ b ↔ c on []", "a factor of three nodes is"),
        ("trees", "*a ◁ $ unless first ◁ b on []", "only a ban of two nodes"),
        ("trees", "under a match b* if first ◁ b on []", "only a ban of two nodes"),
        ("trees", "*a ◁ b on [] unless b ◁ c", "the first or the second node"),
        ("trees", "*a ◁ b if first ◁ c on [] in either order", "cannot go with a condition"),
        ("bundles", "*[αn] ◁ [-αn] if first ◁ [αn] on []", "cannot have a variable"),
        ("bundles", "*[αn] ◁ [-αq] on []", "no label has the feature `q=…`"),
        ("bundles", "*[] ◁ [] on [] if identical", "compares whole symbols"),
        ("bundles", "*[αn] ◁ [αn] on []", "a variable stands in both positions"),
    ],
)
def test_a_mix_that_has_no_meaning_gets_a_message(kind, line, why, write):
    with pytest.raises(InputError, match=why):
        load(write, [*KINDS[kind][0], *CLASSES, line])


@pytest.mark.parametrize("learner", ["mtsl", "tsl"])
def test_a_learned_context_grammar_equals_itself_and_counts_violations(learner):
    model = subreg.learn(["abab", "abb", "ba", "cab", "c"], learner, context=2)
    assert in_both(model, model)
    probes = all_words("abc", 4)[1:]
    counts = subreg.violation_matrix(model, probes).counts
    assert [not any(row) for row in counts] == [v.accepted for v in model.check(probes)]


def test_violations_counts_each_listed_constraint_of_mtsl(write):
    model = subreg.learn(["abcd", "da", "axyd", "abxd"])
    subreg.save(model, "m.grammar")
    learned, listed = (subreg.violation_matrix(m, ["ad", "abd"]) for m in (model, "m.grammar"))
    assert list(learned.records()) == list(listed.records())


def test_a_listing_of_whole_labels_reads_back_though_they_could_be_split(write):
    model = subreg.learn([["a:x", ["b"], "c:y"], ["b", ["a:x"]]], "mtsl", split_labels=":")
    again = subreg.load(write("g.grammar", str(subreg.show(model, limit=None))))
    assert set(again.constraints()) == set(model.constraints())


def test_words_of_the_notation_may_be_features(write):
    lines = ["items: trees", "split-labels: :", "*[a] ◁ [b] on {[a ¬c], except, b}"]
    assert load(write, lines).accepts("(a (except (b)))")
    assert not load(write, lines).accepts("(a (x (b)))")
