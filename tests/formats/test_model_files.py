"""Saved models and `.grammar` files."""

import json
import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import subreg
from helpers import EXAMPLES, constraint_set, index_contents
from subreg import InputError, Tree
from subreg.grammars.tier_grammar import TierGrammar, tier_grammar

# These files were written by the first release of their format. Never write them again.
FIXTURES = Path(__file__).parents[1] / "fixtures"
FORMAT_1, FORMAT_2 = FIXTURES / "format-1", FIXTURES / "format-2"

WORDS = "items: words\nalphabet: a b c\n"


def test_format_1_words_open_whole():
    model = subreg.load(FORMAT_1 / "words.json")
    sample = ["abbbc", "ebd", "abcebdebdebd", "ebdebdabcabcabbcebd", "abcebdabcebdabcebd"]
    assert index_contents(model) == index_contents(subreg.learn(sample))
    assert (model.learner, model.reading.segment) == ("mtsl", "characters")
    assert subreg.learn(["abd"], update=model).accepts("abd")


def test_a_robust_model_of_format_2_opens_whole():
    model = subreg.load(FORMAT_2 / "robust.json")
    assert [model.accepts(word) for word in ("axxa", "axxo", "oxa")] == [True, False, False]
    assert [(item.symbols, item.source) for item in model.exceptions] == [(tuple("axo"), "w.txt")]
    assert subreg.evaluate(model, ["axa", "axaxaxa"]).in_training == 1


def test_format_1_trees_open_whole():
    model = subreg.load(FORMAT_1 / "trees.json")
    assert index_contents(model) == index_contents(
        subreg.learn([Tree.parse("(root (nsubj det) punct)"), Tree.parse("(root punct)")])
    )
    assert (model.learner, model.reading.label) == ("cutia", "udeprel")
    witness = model.index.witnesses[0]
    assert (witness.where, witness.name) == ("two.conllu:1", "s1")
    assert witness.sentence() == "The dog barks ."


@pytest.mark.parametrize("name", ["constraints.json", "constraints.grammar"])
def test_format_1_constraints_open_whole(name):
    model = subreg.load(FORMAT_1 / name)
    assert (model.kind, model.alphabet, model.reading.drop_words) == (
        "trees",
        ("a", "b", "⋊"),
        True,
    )
    assert constraint_set(model) == {
        ((None, "a", "dominance"), frozenset("a⋊")),
        (("⋊", "a", "sibling"), frozenset("a⋊")),
    }


def test_format_1_automata_open_whole():
    model = subreg.load(FORMAT_1 / "automaton.json")
    assert subreg.compare(model, "regex:ab*").equivalent
    assert model.training == ("kl", {"k": 1, "l": 0}, 3, (3, 3))
    assert model.reading.segment == "characters"


@pytest.mark.parametrize(
    ("name", "learner", "options"),
    [("wide", "mtsl", {}), ("substrings", "tsl", {"tier": "ab"}), ("subsequences", "sp", {})],
)
def test_format_2_learned_grammars_open_whole(name, learner, options):
    sample = ["aab", "aaxb", "xaab", "aabaab", ""]
    model = subreg.load(FORMAT_2 / f"{name}.json")
    for opened, words in ((model, sample), (subreg.learn(["ba"], update=model), [*sample, "ba"])):
        fresh = subreg.learn(words, learner, k=3, **options)
        assert constraint_set(opened) == constraint_set(fresh)
        assert opened.training == fresh.training
        assert opened.expected_acceptance == fresh.expected_acceptance


@pytest.mark.parametrize("name", ["constraints.json", "constraints.grammar"])
def test_format_2_constraints_open_whole(name):
    assert constraint_set(subreg.load(FORMAT_2 / name)) == {
        ((None, frozenset("ab"), "c", "dominance"), frozenset("abc")),
        (("a", "b", "a", "precedence"), frozenset("abc")),
        (("c", "c", "c", "dominance"), frozenset("c")),
    }


@pytest.mark.parametrize(
    "answers",
    [*map(json.loads, (FIXTURES / "format-4/answers.jsonl").read_text("utf-8").splitlines())],
    ids=lambda answers: answers["name"],
)
def test_format_4_gives_the_answers_that_it_gave_when_saved(answers):
    model = subreg.load(FIXTURES / f"format-4/{answers['name']}.json")
    verdicts = list(model.check(answers["items"]))
    assert [verdict.accepted for verdict in verdicts] == answers["accepted"]
    assert [verdict.score for verdict in verdicts] == pytest.approx(answers["scores"])


def test_format_4_opens_with_its_examples():
    assert subreg.load(FIXTURES / "format-4/words.json").index.witnesses
    robust = subreg.load(FIXTURES / "format-4/robust-bundles.json")
    assert subreg.evaluate(robust, ["(VERB|root|Number=Sing (NOUN|nsubj|Number=Sing))"]).in_training


def test_a_failed_save_leaves_the_old_file(write, monkeypatch):
    old = '{"format": "subreg-model"}'
    write("m.json", old)

    def interrupt(descriptor):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        subreg.save(subreg.learn(["ab"]), "m.json")
    assert (os.listdir(), Path("m.json").read_text()) == (["m.json"], old)


def test_a_model_names_no_folders(tmp_path):
    subreg.save(subreg.learn(EXAMPLES / "abc.txt"), tmp_path / "m.json")
    assert '"source":"abc.txt"' in (tmp_path / "m.json.examples").read_text()


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@pytest.mark.parametrize(
    "name", [str(path.relative_to(FIXTURES)) for path in sorted(FIXTURES.glob("*/*.json"))]
)
@given(
    rng=st.randoms(use_true_random=True),
    junk=st.sampled_from([None, -1, 0, 1, 3, 10**6, 10**30, 0.5, "", "x", [], [[]], {}, True]),
)
def test_a_damaged_model_is_refused_or_safe_to_use(tmp_path, name, rng, junk):
    document = json.loads((FIXTURES / name).read_text(encoding="utf-8"))
    holder, key = rng.choice(list(places(document)))
    holder[key] = junk
    (tmp_path / "m.json").write_text(json.dumps(document))
    try:
        model = subreg.load(tmp_path / "m.json")
    except InputError:
        return
    shown = subreg.show(model)
    if model.saved_as == "islands":
        # It judges paths, whatever the labels on them.
        assert shown.endswith("end")
        assert model.score("(S (WHNP-1 who) (unknown *T*-1))") <= 0
        return
    assert "alphabet:" in shown or model.probabilistic or not model.alphabet
    assert shown.endswith("end") or not isinstance(model, TierGrammar)
    if model.probabilistic:
        known = model.alphabet[:3] if model.kind == "words" else Tree(model.alphabet[0])
        assert model.score(known) < 0
    # A grammar in features that lists no labels takes any.
    if model.alphabet or tier_grammar(model):
        assert not model.accepts(["unknown"] if model.kind == "words" else Tree("unknown"))


def test_a_grammar_typed_in_ascii(write):
    text = (
        "\ufeffItems: trees\r\nalphabet: l m x  # three labels\r\n\r\n"
        "tier {l m}\r\n*^ over m\r\n  * l over $  # a landing site needs a mover\r\n"
        "*m before m on {l m x}\r\nEND\r\n"
    )
    grammar = subreg.load(write("g.grammar", text))
    assert sorted(map(str, grammar.constraints())) == [
        "*l ◁ ⋉ on {l m}", "*m Y m on {l m x}", "*⋊ ◁ m on {l m}",
    ]  # fmt: skip
    verdicts = grammar.check(["(l (x m))", "(x m)", "(l m m)", "(l m x m)"])
    assert [verdict.accepted for verdict in verdicts] == [True, False, False, True]


def test_deleting_a_line_lifts_its_ban(write):
    text = subreg.show(subreg.learn(["a"]))
    assert not subreg.load(write("g.grammar", text)).accepts("aa")
    assert subreg.load(write("g.grammar", text.replace("  *a a\n", ""))).accepts("aa")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("tier {a}\nend", ":1: a grammar starts with"),
        ("items: songs\n", ":1: write `items: words`"),
        ("segment: syllables\n", ":1: segment= takes"),
        ("colour: red\n", ":1: there is no setting"),
        (WORDS + "alphabet: d\n", ":3: give `alphabet` once"),
        (WORDS + "*a b\nend", ":3: this constraint has no tier"),
        (WORDS + "tier {a z}\nend", ":3: .*has no z"),
        (WORDS + "tier {a b\nend", ":3: .*never closed"),
        (WORDS + "tier {a b}\n*a c\nend", ":4: .*lacks c"),
        (WORDS + "tier {a b}\n*ab\nend", ":4: .*with spaces between"),
        (WORDS + "tier {a b}\n*a ⋊\nend", ":4: ⋊ cannot stand here"),
        (WORDS + 'tier {a b}\n*a "b\nend', ":4: .*Close the quote"),
        (WORDS + "tier {a b}\na b\nend", ":4: cannot read"),
        (WORDS + "end\n*a b on {a b}", ":4: this comes after `end`"),
        ("items: trees\nalphabet: a\n*a a on {a}\nend", ":3: .*A constraint on trees"),
        ("items: trees\nalphabet: a\n*^ Y a on {a}\nend", ":3: an edge is nobody's sibling"),
    ],
)
def test_mistakes_in_a_grammar(write, text, message):
    with pytest.raises(InputError, match=message):
        subreg.load(write("g.grammar", text))
