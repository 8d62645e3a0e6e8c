"""Input-sensitive tiers: learned, shown, typed, explained, converted, sampled and saved."""

import random
import shutil
from itertools import pairwise, product

import pytest

import subreg
from helpers import EXAMPLES, ROOT, accepted, all_words
from subreg import InputError, LimitExceeded, MissingAbility
from subreg.grammars.contexts import grammar as context_grammar
from subreg.grammars.contexts.grammar import TypedContextGrammar
from subreg.languages.sampling.word_search import words_in_order
from subreg.learners.mtsl import Mtsl
from subreg.learners.tsl import Tsl

TARGETS = {path.stem: path for path in sorted((EXAMPLES / "contexts").glob("*.grammar"))}
HEADER = "items: words\nalphabet: a b c\ncontext: 2\n"
PROBES = all_words("abc", 5)


def recoded(word):
    return [left + right for left, right in pairwise(["<", *word, ">"])]


def reopened(model, path):
    subreg.save(model, path)
    return subreg.load(path)


@pytest.mark.parametrize(("k", "size"), [(1, 0), (1, 9), (2, 1), (2, 5), (2, 200), (3, 4)])
def test_it_is_mtsl_on_the_pairs_in_every_form(tmp_path, k, size):
    sample = random.Random(size).sample(PROBES, size) or [""]
    model, plain = subreg.learn(sample, k=k, context=2), subreg.learn(map(recoded, sample), k=k)
    verdicts = plain.check(map(recoded, PROBES))
    expected = [word for word, v in zip(PROBES, verdicts, strict=True) if v.accepted]
    forms = [reopened(model, tmp_path / name) for name in ("m.json", "m.grammar")]
    forms.append(TypedContextGrammar.of(model.alphabet, list(model.constraints())))
    for form in (model, subreg.minimise(model), *forms):
        assert accepted(form, PROBES) == expected
    assert ["".join(word) for word in words_in_order(model, 5, None, 10**6)] == expected


def test_the_long_listing_has_the_same_language(tmp_path, monkeypatch):
    def too_long(*_):
        raise LimitExceeded

    sample = random.Random(0).sample(PROBES, 10)
    short = len(subreg.learn(sample, context=2).listing().constraints)
    monkeypatch.setattr(context_grammar, "few_constraints", too_long)
    model = subreg.learn(sample, context=2)
    assert len(whole := model.listing().constraints) > short
    small = model.listing(max_tier=1)
    assert small.cut
    assert set(small.constraints) == {c for c in whole if len(c.tier) == 1}
    assert accepted(reopened(model, tmp_path / "m.grammar"), PROBES) == accepted(model, PROBES)


@pytest.mark.parametrize("learner", [Mtsl(context=2), Tsl(context=2), Tsl(k=3, context=2)])
def test_the_learners_keep_every_promise(learner):
    assert {"automaton", "grammar", "save and load"} < set(subreg.check_learner(learner))


@pytest.mark.parametrize(("name", "learner"), list(product(TARGETS, [Mtsl, Tsl])))
def test_patterns_beyond_plain_tiers_are_learned(tmp_path, name, learner):
    target, chosen = TARGETS[name], learner(context=2)
    model = subreg.learn(subreg.sample(target, method="representative", learner=chosen), chosen)
    assert subreg.compare(model, target).equivalent
    assert subreg.compare(reopened(model, tmp_path / "m.grammar"), target).equivalent
    assert len(model.listing().constraints) <= 4
    found = subreg.classify(target)
    assert (found.mtsl, found.itsl, found.mitsl) == (None, 2, 2)


@pytest.mark.parametrize("name", TARGETS)
def test_tsl_finds_a_tier_from_random_words(name):
    sample = subreg.sample(TARGETS[name], 2_000, "random", seed=0, word_lengths="uniform:0..10")
    assert subreg.compare(subreg.learn(sample, "tsl", context=2), TARGETS[name]).equivalent


def test_a_given_tier(run, write):
    write("w.txt", run("sample", TARGETS["plateau"], "-n", 40).out)
    options = "--learner", "tsl", "--context", 2
    assert run("learn", "w.txt", *options, "--tier", "L/H_ H/L_", "-o", "m.json").status == 0
    assert "*L/H_ H/L_ on {H/L_ L/H_}" in run("show", "m.json").out
    assert run("compare", "m.json", TARGETS["plateau"]).status == 0
    assert "has no x" in run("learn", "w.txt", *options, "--tier", "x/H_").err
    assert run("learn", "w.txt", "--update", "m.json").status == 2


@pytest.mark.parametrize(
    ("lines", "bans"),
    [
        ("*b/a_", lambda w: "ab" in w),
        ("*{a b}/{^ c}_", lambda w: w[:1] in ("a", "b") or "ca" in w or "cb" in w),
        ("*{⋊ a} / _ $  # a comment", lambda w: w[-1:] in ("", "a")),
        ("*a/⋊_ ... b/_⋉", lambda w: w[:1] + w[-1:] == "ab"),
        ("*a … []/b_", lambda w: "a" in w and "b" in w[w.find("a") : -1]),
        ("tier {a b}\n*a b", lambda w: "ab" in w.replace("c", "")),
        ("*⋊ ⋉ on {c/c_}", lambda w: "cc" not in w),
        ("*a a on {a/b_}", lambda w: w.count("ba") > 1),
        ("class [+v] {a b}\n*[+v]/[+v]_", lambda w: any("c" not in p for p in pairwise(w))),
    ],
)
def test_typed_constraints_mean_what_the_manual_says(write, lines, bans):
    model = subreg.load(write("m.grammar", f"\ufeff{HEADER}{lines}\nend\n".replace("\n", "\r\n")))
    expected = [word for word in PROBES if not bans(word)]
    forms = [reopened(model, name) for name in ("again.grammar", "m.json")]
    for form in (model, subreg.minimise(model), *forms):
        assert accepted(form, PROBES) == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("*a/_b", "write `b/a_`"),
        ("*a/b", "lacks its _"),
        ("*a/x_", "has no x"),
        ("*a b", "no tier"),
        ("*{a b}/c_ a on {a}", "the tier lacks b/c_"),
        ("*{a b", "never closed"),
        ("*a/{b/c_}_", "no context of its own"),
        ("*a # b", "may be an edge"),
        ("*", "needs a symbol"),
        ("*" + "{" * 5_000, "cannot read"),
    ],
)
def test_mistakes_in_typing(write, line, message):
    with pytest.raises(InputError, match=f"m.grammar:4: .*{message}"):
        subreg.load(write("m.grammar", f"{HEADER}{line}\nend\n"))


def test_any_symbol_survives_the_notation(tmp_path):
    odd = ["N_1", "a/b", "⋊", "on", '"', "#", "[]", "a b", "\n\u0303", "…", "{", "$", "\\"]
    sample = [odd[start : start + 3] for start in range(0, len(odd), 2)]
    model = subreg.learn(sample, context=2)
    probes = [list(word) for word in product(odd, repeat=2)] + sample
    assert accepted(model, sample) == sample
    for name in ("m.grammar", "m.json"):
        assert accepted(reopened(model, tmp_path / name), probes) == accepted(model, probes)


def test_a_violation_is_shown_in_the_word(run, write):
    result = run("check", TARGETS["triggered"], write("w.txt", "sansaaʃ\n"))
    assert result.out.splitlines()[1:] == [
        "  *s/n_ ʃ on {s ʃ}",
        "    projection: ⋊ s/⋊_ [s/n_] [ʃ/a_] ⋉",
        "    at: s (symbol 4) and ʃ (symbol 7)",
    ]
    (violation,) = subreg.load(TARGETS["first-last"]).violations("saʃ")
    assert violation.at == (0, 2)
    assert "s/⋊_" in subreg.draw(violation).svg
    assert subreg.learn(["ab"], context=2).violations("abx")[0].symbol == "x"


def test_constraints_are_explained_by_words(run, write):
    run("learn", write("w.txt", "nsasaʃ\nnsas\nsaʃ\n"), "--context", 2, "-o", "m.json")
    result = run("explain", "m.json", "*s/n_ ʃ on {s ʃ}")
    assert result.status == 0
    assert (
        "s/a_ is on the tier because it stands between the two in:\n  w.txt:1  n s a s a ʃ"
        in result.out
    )
    for broken, word in [("*s/n_ … ʃ", "n s a s a ʃ"), ("*s/⋊_", "s a ʃ")]:
        result = run("explain", "m.json", broken, "--json")
        assert (result.status, result.json["counterexamples"][0]["item"]) == (1, word.split())
    model = subreg.load("m.json")
    assert all(subreg.explain(model, c).holds for c in model.constraints())


def test_sweeps_diagnoses_and_pages(run, write):
    plateau = TARGETS["plateau"]
    options = "--learner", "mtsl,tsl", "--sampling", "representative", "--jobs", 1
    assert "2 learned" in run("sweep", plateau, "-o", "a.csv", *options, "--context", 2).out
    assert "0 learned" in run("sweep", plateau, "-o", "b.csv", *options).out
    write("w.txt", run("sample", plateau, "--method", "representative").out)
    assert run("diagnose", plateau, "w.txt").status == 0
    found = subreg.diagnose("regex:L*H*L*", ["LHL", "HH"], context=2)
    examples = [entry.example.symbols for entry in (*found.missing, *found.spurious)]
    assert accepted(subreg.load(plateau), examples) == examples
    assert not found.learned.accepts(found.spurious[0].example.symbols)
    assert run("report", plateau, "-o", "p.html", write("c.txt", "HLH\n")).status == 0
    for name in ("json", "tsv", "latex"):
        assert "H/L" in run("show", plateau, "--format", name).out


def test_samples_and_canonical_grammars_take_a_context(run, write):
    target = "regex:L*H*L*"
    write("w.txt", run("sample", target, "--method", "representative", "--context", 2).out)
    assert run("diagnose", target, "w.txt", "--context", 2).status == 0
    write("c.grammar", run("show", target, "--canonical", "--context", 2).out)
    assert run("compare", "c.grammar", target).status == 0
    assert "--method representative" in run("sample", target, "--context", 2).err
    assert "--canonical" in run("show", target, "--context", 2).err


def test_what_cannot_have_contexts_is_refused():
    with pytest.raises(InputError, match="contexts are for words"):
        subreg.learn(EXAMPLES / "movement.trees", context=2)
    with pytest.raises(InputError, match="cutia takes no context"):
        subreg.learn(["ab"], "cutia", context=2)
    with pytest.raises(LimitExceeded, match="limit for contexts is 400"):
        subreg.learn([[f"s{n}"] for n in range(401)], context=2)
    with pytest.raises(MissingAbility, match="does not keep"):
        subreg.learn(["ab"], update=subreg.learn(["ab"]), context=2)


@pytest.mark.parametrize("name", ["context", "context-tsl", "context-typed"])
def test_format_3_opens_whole(write, name):
    path = ROOT / f"tests/fixtures/format-3/{name}.json"
    for model in (subreg.load(path), subreg.load(shutil.copy(path, "alone.json"))):
        assert subreg.compare(model, "regex:L*H*L*").equivalent
    if name == "context":
        (evidence,) = subreg.explain(path, "*H/⋊_ … L/_⋉", limit=1).counterexamples
        assert evidence.shown.item.symbols == ("H", "L")
