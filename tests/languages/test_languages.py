"""From grammars to automata and back, and the classes of a language, against brute force."""

import random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import subreg
import wide_oracle
from helpers import (
    EXAMPLES,
    accepted,
    all_words,
    automaton,
    machines,
    typed_grammars,
    words,
)
from subreg import Automaton, Constraint, Factor, LimitExceeded, ListedGrammar
from subreg.languages.sampling.random_words import Lengths
from subreg.languages.sampling.word_search import random_walks, words_in_order

PROBES = all_words("abcd", 5)
fewer = settings(max_examples=35)

languages = st.one_of(machines("abc").map(automaton), typed_grammars("abc")).filter(
    lambda model: subreg.minimise(model).state_count
)


def paths_of(model):
    index = model.index
    return {(f, entry.interveners) for f in index.factors() for entry in index.sets(f)}


def same_language(first, second):
    return subreg.compare(first, second).equivalent


@given(typed_grammars())
def test_a_typed_grammar_has_an_equivalent_minimal_automaton(grammar):
    machine = subreg.determinise(grammar)
    assert accepted(machine, PROBES) == accepted(grammar, PROBES)
    assert machine.state_count == subreg.minimise(machine).state_count


@pytest.mark.parametrize("learner", ["mtsl", "cutia", "sl", "tsl", "sp"])
@fewer
@given(st.lists(words("abcd", 7), min_size=1, max_size=20), st.integers(1, 4))
def test_so_has_a_learned_one(learner, sample, k):
    options = {"tier": "abc"} if learner == "tsl" else {}
    grammar = subreg.learn([*sample, "abc"], learner, k=2 if learner == "cutia" else k, **options)
    probes = PROBES + sample
    assert accepted(subreg.minimise(grammar), probes) == accepted(grammar, probes)


@pytest.mark.parametrize("k", [1, 2, 3, 4])
@fewer
@given(languages)
def test_a_representative_sample_shows_the_languages_paths_and_has_no_spare_word(k, model):
    sample = list(subreg.sample(model, method="representative", k=k))
    assert accepted(model, sample) == sample
    paths = paths_of(subreg.learn(sample, k=k))
    assert paths == paths_of(subreg.learn([*sample, *subreg.sample(model, max_length=7)], k=k))
    assert paths == paths_of(subreg.canonical(model, k))
    for spare in range(min(len(sample), 5) if len(sample) > 1 else 0):
        assert paths_of(subreg.learn(sample[:spare] + sample[spare + 1 :], k=k)) != paths


@given(typed_grammars(widest=4, precedence=False))
def test_a_representative_sample_gives_back_its_language(grammar):
    sample = subreg.sample(grammar, method="representative")
    assume(sample)
    k = max(2, *(len(constraint.factor.positions) for constraint in grammar.constraints()))
    assert same_language(subreg.learn(sample, k=k), grammar)


@pytest.mark.parametrize("learner", ["sl", "tsl", "sp"])
@fewer
@given(st.data(), st.sampled_from([1, 2, 3, 4]))
def test_a_baseline_recovers_its_class_from_its_sample(learner, data, k):
    tier = "abc" if learner == "tsl" else "abcd"
    banned = st.lists(st.sampled_from(tier), min_size=min(k, 2), max_size=k)
    constraints = []
    for positions in data.draw(st.lists(banned, min_size=1, max_size=4)):
        if learner != "sp" and k > 1:
            for end in data.draw(st.sampled_from([(), (), (0,), (-1,)])):
                positions[end] = None
        factor = Factor.of(positions, "precedence" if learner == "sp" else "dominance")
        constraints.append(Constraint(factor, tier))
    target = ListedGrammar("abcd", constraints)
    sample = subreg.sample(target, method="representative", learner=learner, k=k)
    assert accepted(target, list(sample)) == list(sample)
    assert same_language(subreg.learn(sample, learner, k=k), target)


def test_a_baselines_sample_for_wide_factors():
    target = "regex:(a{8}b)*"
    sample = subreg.sample(target, method="representative", learner="sl", k=9)
    assert same_language(subreg.learn(sample, "sl", k=9), target)
    assert subreg.classify(target, 9).sl == 9


@settings(max_examples=80)
@given(languages)
def test_classes(model):
    found = subreg.classify(model, 3)
    for name in ("sl", "tsl", "sp", "mtsl"):
        learned = []
        for k in (1, 2, 3):
            # All of a language's paths fix all its factors, on each tier.
            sample = subreg.sample(model, method="representative", k=k)
            options = {"tier": found.tier} if name == "tsl" and found.tier else {}
            if name == "sp":
                sample = subreg.sample(model, method="representative", k=k, learner="sp")
            grammar = subreg.learn(
                sample, "sl" if name == "tsl" and not options else name, k=k, **options
            )
            learned.append(grammar)
        right = [k for k, grammar in enumerate(learned, 1) if same_language(grammar, model)]
        assert min(getattr(found, name) or 4, 4) == min(right, default=4)
        if getattr(found, name) != 1:
            word, k = found.witnesses[name][:2]
            assert k == (getattr(found, name) or 4) - 1
            assert learned[min(k, 3) - 1].accepts(word)
            assert not model.accepts(word)
    cutia = subreg.learn(subreg.sample(model, method="representative", k=2), "cutia")
    assert found.cuti == same_language(cutia, model)
    if not found.cuti:
        assert cutia.accepts(found.witnesses["cuti"].word)
        assert not model.accepts(found.witnesses["cuti"].word)
    if not found.neighborhood_distinct:
        assert not model.accepts(found.witnesses["neighborhood_distinct"].word)


@fewer
@given(languages)
def test_no_other_tier_does_better_than_the_one_named(model):
    found = subreg.classify(model, 3)
    sample = list(subreg.sample(model, method="representative", k=3))
    probes = all_words("abc", 5) + [found.witnesses[n].word for n in found.witnesses]
    inside = accepted(model, probes)
    for k in range(1, min(found.tsl or 4, 4)):
        for tier in wide_oracle.tiers("abc"):
            assert list(filter(wide_oracle.accepts_on_tiers(sample, k, [tier]), probes)) != inside


@pytest.mark.parametrize(
    ("pattern", "classes"),
    [
        ("(a|b)*", (1, 1, 1, 1, True, True)),
        ("()", (1, 1, 1, 1, True, True)),
        ("a*b*", (2, 2, 2, 2, True, True)),
        ("a*ba*", (None, 2, None, 2, True, True)),
        ("a*(b|())a*(b|())a*", (None, 3, 3, 3, False, True)),
        ("(ab+c|eb+d)+", (None, None, None, 2, False, True)),
        ("(aa)*", (None, None, None, None, False, True)),
        ("(aaaa)*", (None, None, None, None, False, False)),
    ],
)
def test_known_classes(run, pattern, classes):
    found = run("classify", f"regex:{pattern}", "--json").json
    names = ("sl", "tsl", "sp", "mtsl", "cuti", "neighborhood_distinct")
    assert (tuple(found[name] for name in names), found["searched_to"]) == (classes, 6)
    lines = run("classify", f"regex:{pattern}").out.splitlines()
    titles = ("SL", "TSL", "SP", "MTSL", "CUTIA learns it", "Neighbourhood-distinct")
    for title, value in zip(titles, classes, strict=True):
        (line,) = (line for line in lines if line.startswith(title + ":"))
        assert (": no" in line) == (not value)


def test_the_empty_language(run):
    nothing = ListedGrammar("a", [Constraint(Factor(None, s), "a") for s in ("a", None)])
    subreg.save(nothing, "nothing.grammar")
    assert run("classify", "nothing.grammar", "--json").json["sl"] == 1
    for method in ("shortest", "random", "representative", "covering"):
        result = run("sample", "nothing.grammar", "--method", method)
        assert (result.status, result.out) == (0, "")
        assert "only 0 words" in result.err
    assert "no words" in run("show", "nothing.grammar", "--canonical").err
    assert same_language(nothing, Automaton.from_arcs([], [0], []))


def test_the_canonical_grammar_says_when_it_accepts_more(run):
    assert "not MTSL" not in run("show", "regex:(ab)*", "--canonical").err
    result = run("show", "regex:(aab)*", "--canonical")
    assert "not MTSL with k=2: such a grammar also accepts `a b`" in result.err
    result = run("show", "regex:(aab)*", "--canonical", "-k", "3")
    assert "not MTSL" not in result.err
    assert "*a a a" in result.out


@fewer
@given(typed_grammars(), st.sampled_from([None, 3]))
def test_the_search_for_words_agrees_with_the_automaton(grammar, seed):
    expected = list(subreg.sample(subreg.minimise(grammar), max_length=4, seed=seed))
    assert list(words_in_order(grammar, 4, seed, 10**6)) == expected
    if expected:
        drawn = random_walks(grammar, 30, Lengths.parse("uniform:0..4"), 1)
        assert set(drawn) <= set(expected)
        assert drawn[:7] == random_walks(grammar, 7, Lengths.parse("uniform:0..4"), 1)


@pytest.fixture
def no_repeats(write):
    """No symbol of 30 may occur twice, which takes 2 ** 30 states."""
    symbols = [f"s{n:02}" for n in range(30)]
    grammar = ListedGrammar(symbols, [Constraint(Factor(s, s), [s]) for s in symbols])
    subreg.save(grammar, "large.grammar")
    return grammar


def test_a_grammar_with_too_large_an_automaton_is_still_sampled(run, no_repeats):
    shortest = run("sample", "large.grammar", "-n", 1_000, "--json").json_lines
    assert [sum(len(word) == n for word in shortest) for n in range(4)] == [1, 30, 870, 99]
    result = run("sample", "large.grammar", "--method", "random", "--word-lengths", "25", "--json")
    assert [len(set(word)) for word in result.json_lines] == [25] * 20
    assert "not equally likely" in result.err
    result = run("sample", "large.grammar", "--method", "random", "--word-lengths", "31", "-n", 1)
    assert (result.status, result.out) == (2, "")
    assert "gave up on a random word" in result.err
    result = run("show", "large.grammar", "--format", "att", "--max-states", 5_000)
    assert (result.status, result.out) == (2, "")
    assert "limit of 5,000 states" in result.err


def test_a_search_that_finds_only_dead_ends_gives_up(no_repeats):
    needed = [Constraint(Factor(None, None), [symbol]) for symbol in no_repeats.alphabet]
    permutations = ListedGrammar(no_repeats.alphabet, [*no_repeats.constraints(), *needed])
    with pytest.raises(LimitExceeded, match="search for its words gave up"):
        subreg.sample(permutations, 1, max_states=100)


def test_grammars_with_too_large_automata_are_still_compared(no_repeats):
    rng = random.Random(0)
    learned = subreg.learn([rng.sample(no_repeats.alphabet, 3) for _ in range(2_000)])
    limit = {"max_states": 2_000}
    assert subreg.compare(learned, no_repeats, **limit) == (None, ())
    listing = ListedGrammar(no_repeats.alphabet, reversed(list(no_repeats.constraints())))
    assert subreg.compare(listing, no_repeats, **limit).equivalent
    assert subreg.compare("regex:s00 s01?", no_repeats, **limit) == (None, ())
    assert subreg.compare("regex:s00 s01*", no_repeats, **limit) == (("s00", "s01", "s01"), ())


def test_every_command_takes_a_grammar(run, write):
    harmony = EXAMPLES / "harmony.grammar"
    write("h.att", run("show", harmony, "--format", "att").out)
    assert run("compare", harmony, "h.att").out == "Equivalent.\n"
    assert run("show", harmony, "--format", "dot").out.startswith("digraph")
    write("w.txt", run("sample", harmony, "--method", "representative").out)
    run("learn", "w.txt", "-o", "learned.jeff")
    assert run("compare", harmony, "learned.jeff").status == 0
    learners = ["--learner", "mtsl,cutia,sl,tsl,sp", "--jobs", 1]
    result = run(
        "sweep", harmony, "-o", "r.csv", "-k", "0..2", "--sampling", "representative", *learners
    )
    assert "9 runs: 2 learned, 7 wrong" in result.out
    assert "cutia runs only with k=2" in result.err
    assert "mtsl k=2: 1 of 1" in run("analyze", "r.csv").out
    runs = subreg.sweep(
        harmony, learners="mtsl", sizes=[0, 3, 500], sampling="random", seeds=0, jobs=1
    )
    assert [run.error for run in runs] == ["under", "under", None]
    assert 0 == runs[0].target_accepted < runs[1].target_accepted < runs[2].target_accepted == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["classify", "regex:a", "--max-k", "0"], "from 1 to 100"),
        (["sample", "t.json", "--method", "covering"], "For trees, use --method random"),
        (["sample", "regex:a", "-k", "3"], "need --method representative"),
        (["sample", "regex:a", "--method", "representative", "-k", "7"], "from 1 to 6"),
        (["sample", "regex:a", "--method", "representative", "-n", "3"], "the size it needs"),
        (["sample", "regex:a", "--method", "representative", "--learner", "kl"], "is for mtsl"),
        (["show", "t.json", "--format", "att"], "over trees"),
        (["show", "regex:a", "-k", "3"], "Add --canonical"),
        (["compare", "t.json", "regex:a"], "one model is over words and the other over trees"),
        (["sweep", "t.json", "-o", "r.csv"], "t: a target of trees takes --sampling random"),
        (["sweep", "regex:a", "-o", "r.csv", "--sampling", "representative"], "not for kl"),
        (["sweep", "regex:a", "-o", "r.csv", "--learner", "mtsl", "-k", "9"], "from 1 to 6"),
        (["diagnose", "regex:a", "t.json"], "this is a tree"),
        (["diagnose", "regex:a", "w.txt", "--learner", "sl"], "mtsl and cutia"),
    ],
)
def test_mistakes(run, write, arguments, message):
    run("learn", EXAMPLES / "movement.trees", "-o", "t.json")
    if arguments[0] == "diagnose":
        write("t.json", '["(a b)"]')
    result = run(*arguments)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_exponentially_many_paths_are_refused(monkeypatch):
    """Banning `a b` on n tiers {a b x y} takes 2 ** n minimal paths, against Lemma 5."""

    def grammar(n):
        tiers = [{"a", "b", f"x{i}", f"y{i}"} for i in range(n)]
        return ListedGrammar(set().union(*tiers), [Constraint(Factor("a", "b"), t) for t in tiers])

    assert len(subreg.canonical(grammar(4)).index.sets(Factor("a", "b"))) == 2**4
    monkeypatch.setattr("subreg.languages.sampling.language_paths._MOST_STEPS", 100_000)
    with pytest.raises(LimitExceeded, match="can be exponential"):
        subreg.sample(grammar(9), method="representative")


def test_too_many_paths_are_refused():
    anything = "regex:(" + " | ".join(f"s{n}" for n in range(200)) + ")*"
    with pytest.raises(LimitExceeded, match="over 2,000,000 paths"):
        subreg.sample(anything, method="representative", k=3)
