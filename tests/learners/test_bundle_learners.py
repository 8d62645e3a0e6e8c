"""`robust`, `weighted` and `bufia` on bundles recover what was planted."""

import math
import random
from itertools import combinations, product
from pathlib import Path

import pytest

import oracle
import subreg
import tree_oracle
from helpers import EXAMPLES, accepted, gorn, random_tree
from subreg import InputError, Tree
from subreg.constraints.classes import bundles, having
from subreg.constraints.constraint import on_trees
from tree_oracle import FEATURES, LABELS

AGREEMENT = "*[αCase] ◁ [amod -αCase] on []"


def treebank(count, slips=(), disagreeing=0.0, seed=0):
    """A verb with nouns, each after its adjectives, which agree, and its determiners."""
    rng, blocks, cases = random.Random(seed), [], ["Nom", "Gen", "Ela"]
    for number in range(count):
        rows = [("VERB", "_", 0, "root")]
        for _ in range(rng.randint(1, 3)):
            case, kinds = (
                rng.choice(cases),
                rng.choices(["amod", "det"], k=rng.randint(number in slips, 2)),
            )
            noun = len(rows) + len(kinds) + 1
            for place, kind in enumerate(kinds):
                slip = number in slips and place == 0
                odds = [
                    math.exp(-disagreeing) if disagreeing and own != case else own == case
                    for own in cases
                ]
                own = rng.choices(cases, odds if kind == "amod" else None)[0]
                own, kind = (cases[cases.index(case) - 1], "amod") if slip else (own, kind)
                rows.append(("ADJ", f"Case={own}", noun, kind))
            rows.append(("NOUN", f"Case={case}", 1, "obl"))
        lines = [
            f"{n}\tw{n}\t_\t{u}\t_\t{f}\t{h}\t{r}\t_\t_\n" for n, (u, f, h, r) in enumerate(rows, 1)
        ]
        blocks.append(f"# sent_id = s{number}\n{''.join(lines)}\n")
    return "".join(blocks)


@pytest.fixture(scope="module")
def lexicon():
    return subreg.load(EXAMPLES / "english.lexicon")


def test_robust_recovers_the_english_fragment(lexicon):
    trees = subreg.sample(lexicon, 3_000)
    model = subreg.learn(trees, "robust", split_labels=":")
    assert subreg.compare(model, lexicon).equivalent
    names = list(map(str, model.constraints()))
    assert "under [wh+] exactly 1 [wh-] on {wh+, wh-}" in names
    assert any(name.startswith("*[that] ◁ [nom- wh-] on {") for name in names)
    assert any("αnum] ◁ [nom- -αnum] on {" in name for name in names)
    again = subreg.learn(trees[::-1], "robust", split_labels=":")
    assert (again.all_constraints(), len(names) <= 60) == (model.all_constraints(), True)


def test_robust_finds_agreement_and_word_order_and_lists_the_slips(run, write):
    write("t.conllu", treebank(400, slips=(7, 99)))
    run("learn", "t.conllu", "--label", "all", "--learner", "robust", "-o", "m.json")
    listed = {entry["name"]: entry for entry in run("show", "m.json", "--json").json["constraints"]}
    assert (listed[AGREEMENT]["observed"], listed[AGREEMENT]["variable"]) == (2, "Case")
    assert not any("det" in name and "α" in name for name in listed)
    found = run("explain", "m.json", "all", "--json")
    assert (found.status, {own["id"] for own in found.json["exceptions"]}) == (1, {"s7", "s99"})
    assert run("explain", "m.json", AGREEMENT).out.count("at: NOUN|obl") == 2
    rows = ["1 v _ VERB _ _ 0 root", "2 n _ NOUN _ Case=Ela 1 obl", "3 a _ ADJ _ Case=Ela 2 amod"]
    after = "".join(f"{row} _ _\n".replace(" ", "\t") for row in rows)
    assert "*[] ◁ [amod Side=Right]" in run("check", "m.json", write("after.conllu", after)).out
    strict = subreg.learn("t.conllu", "robust", label="all", max_exceptions=0)
    assert (AGREEMENT in map(str, strict.tendencies), strict.exceptions) == (True, [])
    Path("m.json.examples").unlink()
    assert run("show", "m.json", "--json").json["constraints"] == list(listed.values())
    assert "lacks" in run("explain", "m.json", "all").err


def test_a_lone_slip_is_more_surprising_than_a_word_that_never_agrees(write):
    blocks = treebank(600, slips=range(6)).split("\n\n")
    blocks[1:6] = [block.replace("\tw2\t", "\teri\t") for block in blocks[1:6]]
    model = subreg.learn(write("t.conllu", "\n\n".join(blocks)), "robust", label="all")
    assert (len(model.exceptions), model.exceptions[0].name) == (6, "s0")


def test_robust_weighs_typed_constraints_and_given_tiers(run, write, lexicon):
    write("t.trees", "\n".join(map(str, subreg.sample(lexicon, 500))))
    write("c.txt", "under [wh+] exactly 1 [wh-] on {wh+, wh-}\n*[V-] ◁ [D-] on []\n")
    given = ["learn", "t.trees", "--split-labels", ":", "--learner", "robust", "-o", "m.json"]
    assert "*[V-] ◁ [D-] on [] is left out" in run(*given, "--constraints", "c.txt").err
    assert len(subreg.load("m.json").all_constraints()) == 1
    run(*given, "--tier", "wh+ wh-")
    assert {str(own).split(" on ")[1] for own in subreg.load("m.json").all_constraints()} == {
        "[]",
        "{wh+, wh-}",
    }


@pytest.mark.parametrize("text", ["*[a] ◁ [b] ◁ [c]", "*[a] ◁ [b] Y [c]", "*[a] Y [b] Y [c]"])
def test_robust_recovers_a_factor_of_three_nodes(write, text):
    target = subreg.load(write("g.grammar", f"items: trees\nalphabet: a b c\n{text} on []\nend"))
    trees = subreg.sample(target, 2_000, word_lengths="uniform:8..14")
    assert subreg.learn(trees, "robust", k=3).all_constraints() == target.all_constraints()


@pytest.mark.parametrize("learner", ["robust", "weighted"])
def test_independent_labels_give_no_constraint(learner):
    rng = random.Random(0)
    labels = [f"{word}:{kind}:n={n}" for word in "uvw" for kind in "ABC" for n in "12"]
    trees = [random_tree(rng, labels, 10) for _ in range(1_000)]
    assert not subreg.learn(trees, learner, split_labels=":").all_constraints()


def test_weighted_recovers_the_weight_of_agreement(run, write):
    write("t.conllu", treebank(2_000, disagreeing=2.0))
    run("learn", "t.conllu", "--label", "all", "--learner", "weighted", "-o", "m.json")
    (found,) = (model := subreg.load("m.json")).weighted
    assert (found.name, found.weight) == (AGREEMENT, pytest.approx(2.0, abs=0.15))
    tree = "(VERB|root (NOUN|obl|Case=Ela|Side=Right (ADJ|amod|Case={}|Side=Left)))"
    good, bad, odd = (model.score(tree.format(case)) for case in ("Ela", "Gen", "Ela|Case=Gen"))
    assert (good - bad, -math.inf < odd < bad) == (pytest.approx(2.0, abs=0.3), True)
    typed = subreg.explain(model, "*[αCase] ◁ [det -αCase] on []").support
    assert typed.observed == pytest.approx(typed.expected, rel=0.05)
    assert "robust" in run("explain", "m.json", "under [NOUN] at most 1 [det] on []").err


def test_weighted_finds_islands_and_agreement_across_a_tier(lexicon):
    model = subreg.learn(subreg.sample(lexicon, 1_500), "weighted", split_labels=":")
    bans = [own.name for own in model.weighted if own.is_ban]
    assert any(name.startswith("*[A-] ◁ [wh-] on") for name in bans)
    assert any("αnum] ◁ [nom- -αnum] on" in name for name in bans)


def test_the_probabilities_of_all_labels_on_a_shape_sum_to_one(write):
    rng = random.Random(1)
    trees = [random_tree(rng, ["a:n=1", "a:n=2", "b:n=1", "b"], 4) for _ in range(200)]
    typed = write("c.txt", "*[a αn] ◁ [-αn] on []\n*[b] ◁ [a n=2] on {b, n=2}\n")
    model = subreg.learn(trees, "weighted", split_labels=":", constraints=typed)
    labels = [":".join(filter(None, own)) for own in product(["a", "b", ""], ["n=1", "n=2", ""])]
    shapes = [f"({x} ({y} ({z})))" for x, y, z in product(filter(None, labels), repeat=3)]
    assert 0.98 < math.fsum(math.exp(own.score) for own in model.check(shapes)) <= 1


def candidates(most, features):
    classes = [own for n in range(most + 1) for own in combinations(features, n)]
    for first, second, blockers in product([None, *classes], [None, *classes], classes):
        if len(first or ()) + len(second or ()) + len(blockers) <= most:
            yield first, second, blockers


def extension(ban, labels):
    sets = [
        {s for s in (*labels, tree_oracle.EDGE) if tree_oracle.fits(s, own)}
        for own in (*ban.positions, ban.tier)
    ]
    return *sets, ban.factor.relations


def implies(one, other):
    harmless = set() if one[3] == ("sibling",) else one[0] | one[1]
    wider = one[3] == other[3] and one[0] >= other[0] and one[1] >= other[1]
    return wider and one[2] <= other[2] | harmless


@pytest.mark.parametrize("seed", range(6))
def test_bufia_gives_every_most_general_constraint_on_trees(seed):
    rng = random.Random(seed)
    trees = [random_tree(rng, LABELS, 5) for _ in range(rng.randint(2, 8))]
    model = subreg.learn(trees, "bufia", split_labels=":", max_features=3)
    learned = [extension(own, model.alphabet) for own in model.all_constraints()]
    assert accepted(model, trees) == trees
    assert not any(implies(a, b) for a in learned for b in learned if a is not b)
    for (first, second, blockers), relation in product(
        candidates(3, FEATURES), ["dominance", "sibling"]
    ):
        positions = tuple(None if own is None else having(*own) for own in (first, second))
        tier = bundles(
            *(term for part in (*positions, *map(having, blockers)) for term in part or ())
        )
        own = extension(ban := on_trees(tier, positions, relation), model.alphabet)
        possible = own[0] and own[1] and tier and (relation == "dominance" or all(positions))
        if possible and not any(tree_oracle.violations(tree, ban) for tree in trees):
            assert any(implies(other, own) for other in learned), ban


@pytest.mark.parametrize("seed", range(4))
def test_bufia_on_words_accepts_what_all_constraints_that_hold_do(write, seed):
    rng = random.Random(seed)
    table = {"+v": "ai", "-v": "tk", "+b": "ak", "-b": "it"}
    write("f.csv", ",v,b\na,+,+\ni,+,-\nt,-,-\nk,-,+\n")
    words = ["aitk", *("".join(rng.choices("aitk", k=rng.randint(1, 5))) for _ in range(6))]
    model = subreg.learn(words, "bufia", features="f.csv", max_features=3)

    def shown(word, first, second, blockers):
        one, other = (
            {None} if own is None else set("aitk").intersection(*map(table.get, own))
            for own in (first, second)
        )
        tier = (one | other).union(*map(table.get, blockers)) - {None}
        return any(a in one and b in other for a, b, _ in oracle.tier_factors(gorn(word), tier))

    holding = [own for own in candidates(3, table) if not any(shown(w, *own) for w in words)]
    probes = ["".join(own) for n in range(1, 5) for own in product("aitk", repeat=n)]
    assert accepted(model, probes) == [w for w in probes if not any(shown(w, *c) for c in holding)]


def test_mtsl_gives_way_to_bufia_and_cutia_says_that_it_cannot():
    trees = [Tree("x::T", ["a::V"])]
    assert subreg.learn(trees, split_labels=":").training.learner == "bufia"
    with pytest.raises(InputError, match="takes each label as a whole"):
        subreg.learn(trees, "cutia", split_labels=":")


@pytest.mark.parametrize("learner", ["robust", "weighted", "bufia"])
def test_a_sample_of_one_node_is_no_trouble(write, learner):
    model = subreg.learn([Tree("a:b")], learner, split_labels=":")
    subreg.save(model, "m.json")
    assert subreg.load("m.json").accepts("(a:b)")
