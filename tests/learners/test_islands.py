"""The learner `islands`."""

import math
import random
from collections import Counter

import islands as benchmark
import numpy as np
import pytest

import subreg
from helpers import EXAMPLES, ROOT
from subreg.core.errors import InputError
from subreg.core.movement.dependencies import TreeMovement
from subreg.core.reading import Reading
from subreg.grammars.islands.trigrams import PathTrigrams
from subreg.learners.islands.sites import Choices, sites_of

CLAUSES = {
    "that": "(SBAR (IN that) {})",
    "adverbial": "(SBAR-ADV (IN if) {})",
    "relative": "(NP (NP (NN one)) (SBAR (WHADVP (WRB where)) {}))",
    "rare": "(SBAR (IN whether) {})",
}
ADVERBIAL = "*[SBAR-ADV] ◁ [wh-] on {SBAR-ADV, wh+, wh-}"


def question(*clauses, gap=-1, word="see"):
    """Each of the clauses is in the one before. `gap` says in which the object is missing."""
    text, gap = "", gap % (len(clauses) + 1)
    for depth, kind in reversed(list(enumerate(["", *clauses]))):
        place = "(NP (-NONE- *T*-1))" if depth == gap else "(NP (PRP it))"
        text = CLAUSES.get(kind, "{}").format(f"(S (VP (VB {word}) {place} {text}))")
    return f"(SBARQ (WHNP-1 (WP what)) {text})"


def treebank(size, islands=("adverbial", "relative", "rare"), seed=0):
    """A gap is half as likely with each clause on the way, and is in none of the islands."""
    rng, trees = random.Random(seed), []
    for number in range(size):
        clauses = rng.choices(list(CLAUSES), [100, 60, 60, 1], k=rng.randint(0, 3))
        reach = next((n for n, kind in enumerate(clauses) if kind in islands), len(clauses))
        (gap,) = rng.choices(range(reach + 1), [0.5**depth for depth in range(reach + 1)])
        trees.append(question(*clauses, gap=gap, word=f"verb{number}"))
    return trees


@pytest.fixture(scope="module")
def model():
    return subreg.learn([*treebank(1_500), question("adverbial", word="slip")], "islands")


def statuses(model):
    return {each.label: each.status for each in model.other_labels}


def test_it_recovers_the_islands(model):
    assert not model.accepts(question("adverbial"))
    assert not model.accepts(question("that", "relative"))
    assert model.accepts(question("that", "that", "that", "that"))
    assert model.accepts(question("that", "adverbial", "relative", gap=1))
    assert len(model.support) == 2
    assert ADVERBIAL in map(str, model.support)
    found = statuses(model)
    assert [found[label] for label in ["SBAR=that", "SBAR=whether", "WHNP"]] == [
        "crossed", "undecided", "untested"
    ]  # fmt: skip


@pytest.mark.parametrize("seed", range(3))
def test_it_finds_nothing_where_only_distance_matters(seed):
    trees = treebank(1_000, islands=("relative",), seed=seed)
    assert subreg.learn(trees, "islands").accepts(question("adverbial"))
    rng = random.Random(seed)
    marked = (path.item for path in subreg.gap_paths(trees))
    shuffled = [benchmark.with_gaps_at_random(item, rng) for item in marked]
    assert not subreg.learn(shuffled, "islands").support


def test_the_estimate_of_the_trees_needed():
    small = subreg.learn(treebank(40), "islands")
    (needed,) = (each.trees_needed for each in small.other_labels if each.label == "SBAR-ADV")
    assert needed > 40
    assert ADVERBIAL in map(str, subreg.learn(treebank(3 * needed), "islands").support)


def test_a_repeated_tree_is_evidence_only_on_request():
    trees = treebank(30) * 20
    assert not subreg.learn(trees, "islands").support
    assert subreg.learn(trees, "islands", repeats="count").support


def test_counts_agree_with_their_definition():
    twice = f"(S {question('that', 'adverbial', gap=1)} {question('that', gap=1)})"
    items = {path.item: None for path in subreg.gap_paths([*treebank(60), twice])}
    trees = [TreeMovement(item, Reading(traces=True)) for item in items]
    choices = Choices(trees, np.ones(len(trees), int), "wh")
    chances = iter(choices._chances(choices._weights)[0])
    observed, expected = Counter(), Counter()
    for tree in trees:
        crossed, spared = set(), dict.fromkeys(choices.features, 1.0)
        for dependency in tree.dependencies:
            sites = [(site, next(chances)) for site in sites_of(tree, dependency)]
            assert sum(chance for _, chance in sites) == pytest.approx(1)
            (gap,) = (site for site, _ in sites if site.is_gap)
            crossed |= gap.on_the_way
            for feature in spared:
                spared[feature] *= sum(p for site, p in sites if feature not in site.on_the_way)
        observed.update(crossed)
        expected.update({feature: 1 - chance for feature, chance in spared.items()})
    assert list(choices.observed) == [observed[feature] for feature in choices.features]
    assert choices.expected() == pytest.approx([expected[feature] for feature in choices.features])


def test_the_trigram_is_a_distribution():
    trigrams = PathTrigrams.of({("a", "b", "c"): 3, ("a", "b", "b", "c"): 1, ("b", "c"): 2})
    for context in ("", ""), ("⋊a", "b"), ("b", "b"), ("new", "b"), ("b", "new"):
        chances = (trigrams.probability((*context, s)) for s in ["⋊a", "⋊b", "b", "c⋉", "new"])
        assert sum(chances) == pytest.approx(1)


def test_scores(model):
    trees = [
        "(S (VP (VB go)))", question(), question("that"), question("that", "that"),
        question("adverbial"), question("rare"), f"(S {question()} {question('that')})",
    ]  # fmt: skip
    none, short, long, longer, exception, unseen, both = (v.score for v in model.check(trees))
    assert 0 == none > short > long > longer > unseen
    assert exception == pytest.approx(unseen)
    assert both == pytest.approx(short + long)
    assert math.exp(short) == pytest.approx(0.85, abs=0.05)


def test_a_gap_without_a_filler_is_noted(model, caplog):
    assert model.accepts(question("adverbial").replace("WHNP-1", "WHNP"))
    assert "neither judged nor scored" in caplog.text


def test_exceptions_are_asked_for_by_label(model):
    (violation,) = subreg.explain(model, "SBAR-ADV").shown
    assert violation.item.sentence() == "what slip it if slip *T*-1"
    assert subreg.explain(model, "all").total == 1
    with pytest.raises(InputError, match=r"not among the blockers: observed 0.*would take about"):
        subreg.explain(model, "SBAR=whether")
    with pytest.raises(InputError, match="not one of the blockers"):
        subreg.explain(model, "CP-REL")


def test_it_keeps_the_contract(write):
    path = write("t.mrg", "\n".join(treebank(150)))
    passed = subreg.check_learner("islands", subreg.read(path, traces=True))
    assert {"verdicts", "order", "listing", "grammar", "save and load"} <= set(passed)


def test_the_commands(run, write, model):
    subreg.save(model, "m.json")
    listing = run("show", "m.json", "--json").json
    assert ADVERBIAL in [entry["name"] for entry in listing["constraints"]]
    assert listing["census"]["dependencies"] == 1_501
    assert any(entry["trees_needed"] for entry in listing["other_labels"])
    write("m.grammar", run("show", "m.json").out)
    write("t.mrg", f"{question('that')}\n{question('adverbial').replace('VB', 'NEW')}\n")
    for name in "m.json", "m.grammar":
        verdicts = run("check", name, "t.mrg", "--json").json_lines
        assert [verdict["accepted"] for verdict in verdicts] == [True, False]
    assert run("draw", "m.json", "--item", question("adverbial"), "-o", "t.svg").status == 0
    assert run("report", "m.json", "-o", "m.html").status == 0
    for name, text in ("t.svg", "SBAR-ADV"), ("m.html", "Too little evidence"):
        with open(name, encoding="utf-8") as file:
            assert text in file.read()


def test_the_saved_model_opens():
    saved = subreg.load(ROOT / "tests/fixtures/format-4/islands.json")
    good, bad = saved.check([question("that"), question("adverbial")])
    assert (good.accepted, bad.accepted) == (True, False)
    assert good.score == pytest.approx(-2.11, abs=0.01)


def test_minimalist_trees():
    trees = subreg.sample(subreg.load(EXAMPLES / "english.lexicon"), 1_500, seed=1)
    for options in {}, {"split_labels": ":"}:
        learned = subreg.learn(trees, "islands", **options)
        assert set(map(str, learned.support)) == {
            "*[A-] ◁ [wh-] on {A-, wh+, wh-}",
            "*[Q- ¬wh+] ◁ [wh-] on {Q-, wh+, wh-}",
            "under [wh+] at most 1 [wh-] on {wh+, wh-}",
        }
        assert all(verdict.accepted for verdict in learned.check(trees))


def test_icelandic(data):
    learned = subreg.learn(subreg.read(*benchmark.files_of(data, "IcePaHC")), "islands")
    assert set(benchmark.blockers(learned)[:3]) == {"CONJP", "CP-REL", "CP-ADV"}
    assert statuses(learned)["CP-THT"] == "crossed"


def test_child_directed_speech_against_ratings(data):
    learned = subreg.learn(subreg.read(*benchmark.files_of(data, "CHILDES")), "islands")
    scores = benchmark.condition_scores(learned)
    assert min(benchmark.island_effects(scores).values()) > 1
    assert benchmark.correlation_with(scores, benchmark.rated(data, "sprouse-2016-filtered")) > 0.8


def test_a_table_for_a_paper_has_the_blockers_figures():
    latex = subreg.show(subreg.learn(treebank(400), "islands"), "latex")
    assert "Rank & Constraint & Observed & Expected & log10 p" in latex
