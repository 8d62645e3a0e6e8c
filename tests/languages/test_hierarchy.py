"""`classify` against brute force, and its outputs."""

import os
import random
from collections import Counter
from functools import partial
from itertools import product
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import hierarchy_oracle as oracle
import subreg
from helpers import EXAMPLES, ROOT
from subreg import Automaton, Constraint, Factor, ListedGrammar
from subreg.automata.acceptor import Acceptor
from subreg.grammars.contexts.pairs import paired
from subreg.languages.classification import CLASSES, QUESTIONS
from subreg.languages.hierarchy.classes import HIERARCHY, above
from subreg.languages.hierarchy.state_pairs import StatePairs
from subreg.languages.hierarchy.thresholds import not_threshold_testable
from subreg.languages.hierarchy.witnesses import spelled

ROUNDS = int(os.environ.get("SUBREG_HIERARCHY_ROUNDS", 120))


def random_language(rng, alphabet, most):
    """Most machines count in cycles, so most arcs here stay or lead on."""
    count, back = rng.randint(2, most), rng.choice([0, 0.1, 0.3])
    arcs = [
        (q, place, rng.randrange(count) if rng.random() < back else rng.choice(ahead))
        for q, place in product(range(count), range(len(alphabet)))
        for ahead in [[q, min(q + 1, count - 1), rng.randrange(q, count)]]
        if rng.random() < 0.93 or not q
    ]
    final = np.array([rng.random() < 0.5 for _ in range(count)])
    machine = Acceptor.of(tuple(alphabet), [0], final, *zip(*arcs, strict=True)).trimmed()
    return subreg.minimise(Automaton([machine]))


def languages(count, alphabets, most):
    rng, seen = random.Random(most), set()
    while len(seen) < count:
        model = random_language(rng, rng.choice(alphabets), most)
        key = (model.alphabet, *model.parts[0].arcs(), *model.parts[0].finals())
        if model.state_count and key not in seen:
            seen.add(key)
            yield model


def complete(model):
    (part,), dead = model.parts, model.state_count
    rows = [dict(zip(part.alphabet, row, strict=True)) for row in part.table().tolist()]
    if any(-1 in row.values() for row in rows):
        rows.append(dict.fromkeys(part.alphabet, dead))
    return [{s: dead if q < 0 else q for s, q in row.items()} for row in rows], set(part.finals())


@pytest.fixture(scope="module")
def classified():
    return [(model, subreg.classify(model, 3)) for model in languages(ROUNDS, ["ab", "abc"], 5)]


def test_the_classes_agree_with_the_identities_of_the_semigroup(classified):
    seen = Counter()
    for model, found in classified:
        expected, on_tier = (oracle.by_identities(complete(model), t) for t in (False, True))
        expected |= {"tlt": on_tier["lt"], "tltt": on_tier["ltt"]}
        assert {name: getattr(found, name) for name in expected} == expected
        assert found.gave_up == ()
        seen.update(expected.items())
    assert len(seen) == 18
    assert min(seen.values()) >= 2


def test_threshold_testability_on_larger_machines():
    answers = Counter()
    for model in languages(ROUNDS, ["ab", "ab", "abc"], 7):
        machine = complete(model)
        if len(oracle.semigroup(machine)) < 80:
            family = not_threshold_testable(StatePairs(model.parts[0], 10**6))
            assert (family is None) == oracle.by_identities(machine)["ltt"]
            answers[family is None] += 1
    assert min(answers[True], answers[False]) > 10


def test_the_classes_agree_with_their_definitions():
    for model in languages(30, ["ab"], 3):
        found, machine = subreg.classify(model), complete(model)
        for name in oracle.SEEN:
            # Three states need no more than k=4, and a conflict is slow to find there.
            holds = getattr(found, name)
            assert oracle.depends_only_on(machine, name, 4 if holds else 2) == holds
        for name in oracle.FACTORS:
            least = next((k for k in range(1, 5) if oracle.is_strict(machine, name, k, 8)), None)
            assert getattr(found, name) == least


def test_each_no_has_words_that_the_class_cannot_keep_apart(classified):
    for model, found in classified:
        accepts = partial(oracle.accepts, complete(model))
        for name in QUESTIONS:
            witness = found.witnesses.get(name)
            assert (witness is None) == (getattr(found, name) == 1)
            if witness:
                assert not any(map(accepts, [witness.word, *witness.alternatives]))
            if not (witness and (family := witness.family)):
                continue
            for n in (family.from_n, family.from_n + 1, 9):
                inside = [tuple(spelled(pattern, n)) for pattern in family.inside]
                outside = tuple(spelled(family.outside, n))
                assert [accepts(word) for word in (outside, *inside)] == [
                    False,
                    *[True] * len(inside),
                ]
            plain = name.removeprefix("t")
            if see := oracle.SEEN.get(plain):
                assert see(inside[0], 4) == see(outside, 4)
            elif factors := oracle.FACTORS.get(plain):
                assert factors(outside, 4) <= set().union(*(factors(w, 4) for w in inside))


def test_the_answers_respect_the_inclusions(classified):
    for _, found in classified:
        for name in filter(found.holds, CLASSES):
            assert all(map(found.holds, above(name)))
        assert (found.mitsl or 9) <= (found.itsl or 9) <= (found.tsl or 9) <= (found.sl or 9)
        assert (found.mitsl or 9) <= (found.mtsl or 9) <= (found.tsl or 9)


def test_the_least_k_with_contexts_is_that_of_all_tiers_of_pairs():
    """Over two symbols there are 512 tiers. Each judges every word of up to 8 symbols."""
    seen = set()
    for model in languages(8, ["ab"], 4):
        found = subreg.classify(model, 2)
        words = [word for n in range(9) for word in product("ab", repeat=n)]
        verdicts = {paired(v.item.symbols): v.accepted for v in model.check(words)}
        names = sorted({name for word, inside in verdicts.items() if inside for name in word})
        outside = {word for word in verdicts if not verdicts[word] and set(word) <= set(names)}
        outside = {word for word in outside if len(word) < 7}
        let_in = []
        for chosen in product([False, True], repeat=len(names)):
            tier = {name for name, on in zip(names, chosen, strict=True) if on}

            def factors(words, tier=tier):
                projections = {tuple(filter(tier.__contains__, word)) for word in words}
                return {f for word in projections for f in oracle.substrings(word, 2)}

            allowed = factors(word for word, inside in verdicts.items() if inside)
            let_in.append({word for word in outside if factors([word]) <= allowed})
        answers = (found.itsl in (1, 2), found.mitsl in (1, 2))
        assert answers == (set() in let_in, not set.intersection(*let_in))
        seen.add(answers)
    assert len(seen) > 1


def test_a_guessed_witness_hides_from_every_tier_of_pairs():
    target = ListedGrammar("abc", [Constraint(Factor.of("abca", "precedence"), "abc")])
    found = subreg.classify(target, 3)
    assert (found.sp, found.mitsl, found.gave_up) == (4, None, ())
    word = found.witnesses["mitsl"].word
    assert not target.accepts(word)
    assert subreg.canonical(target, 3, context=2).accepts(word)


@pytest.mark.parametrize(
    ("pattern", "smallest"),
    [
        ("(a|b)*ab", ["definite"]),
        ("ab(a|b)*", ["reverse_definite"]),
        ("a*b*", ["sl", "sp"]),
        ("(aa)*", ["regular"]),
        ("(a{7}b)*", ["sl"]),
        ("a*ba*", ["tsl", "pt", "ltt"]),
    ],
)
def test_the_smallest_classes_come_first(run, pattern, smallest):
    assert run("classify", f"regex:{pattern}", "--json").json["smallest"] == smallest
    lines = run("classify", f"regex:{pattern}").out.split("\n\n")[0].splitlines()[1:]
    assert [line.split(":")[0].split(",")[0] for line in lines] == [
        "  " + HIERARCHY[name].title for name in smallest
    ]


def test_a_least_k_has_no_bound():
    found = subreg.classify("regex:(a{7}b)*")
    assert (found.sl, found.tsl, found.mtsl, found.itsl, found.searched_to) == (8, 8, 8, 7, 6)


def test_counting_in_cycles_is_shown_once(run):
    out = run("classify", "regex:(aa)*").out
    assert "Star-free: no; with (a a)ⁿ it would accept: (a a)ⁿ a\n" in out
    assert out.count("no, since it is not star-free") == 14
    family = run("classify", "regex:(aa)*", "--json").json["witnesses"]["sl"]["family"]
    assert family == {"inside": [[["a", "a"]]], "outside": [["a", "a"], "a"], "from_n": 1}


def test_giving_up_is_not_no(run):
    arguments = "classify", "regex:(a{60}b)*|c*dc*", "--max-states", 300
    result = run(*arguments, "--json")
    assert {"lt", "ltt", "sl"} <= set(result.json["gave_up"])
    assert result.json["lt"] is None
    assert "--max-states" in result.err
    assert "LT: gave up\n" in run(*arguments).out
    assert "?" in run(*arguments, "--format", "tsv").out.splitlines()[1].split("\t")


def test_a_small_k_is_found_in_a_machine_with_too_many_pairs_of_states():
    symbols = [f"s{n}" for n in range(40)]
    model = subreg.learn([symbols], "sl")
    found = subreg.classify(model, max_states=2_000)
    assert (found.sl, found.lt, found.star_free) == (2, True, True)
    assert "definite" in found.gave_up


def test_many_models_give_one_table(run):
    models = ["regex:(aa)*", "stress:latin", EXAMPLES / "stress"]
    rows = [
        line.split("\t") for line in run("classify", *models, "--format", "tsv").out.splitlines()
    ]
    table = {row[0]: dict(zip(rows[0], row, strict=True)) for row in rows[1:]}
    assert len(table) == 7
    assert (table["regex:(aa)*"]["SF"], table["stress:latin"]["SL"]) == ("no", "4")
    lines = run("classify", *models, "--json").json_lines
    assert [line["model"] for line in lines] == list(table)[:-1]
    assert rows[-1][rows[0].index("SF")] == str(sum(line["star_free"] for line in lines))
    assert "stress:latin" in run("classify", *models).out
    assert r"\toprule" in run("classify", *models, "--format", "latex").out


def test_one_model_past_a_limit_does_not_cost_the_others():
    large = ListedGrammar("abcdefgh", [Constraint(Factor(s, s), s) for s in "abcdefgh"])
    first, second = subreg.classify({"large": large, "small": "regex:a"}, max_states=100)
    assert (first.name, first.gave_up, second.sl) == ("large", QUESTIONS, 2)


def test_the_hierarchy_is_drawn(run):
    def texts(*models):
        assert run("classify", *models, "--draw", "h.svg").status == 0
        found = [node.text for node in ElementTree.parse("h.svg").iter() if "text" in node.tag]
        return dict(zip(found[:32:2], found[1:32:2], strict=True))

    one = texts("regex:a*ba*")
    assert Path("h.svg").read_bytes() == (ROOT / "docs/pictures/hierarchy.svg").read_bytes()
    assert subreg.draw(subreg.classify("regex:a*ba*")).svg == Path("h.svg").read_text("utf-8")
    assert "2 of 2" in subreg.draw(subreg.classify(["regex:a", "regex:b"])).svg
    assert one.keys() == {own.title for own in HIERARCHY.values()}
    assert (one["TSL"], one["SL"], one["PT"]) == ("k=2", "no", "yes")
    assert texts("regex:a*ba*", "regex:(aa)*")["TSL"] == "1 of 2"
    result = run("classify", "regex:a", "--draw", "h.txt")
    assert (result.status, result.out, Path("h.txt").exists()) == (2, "", False)
