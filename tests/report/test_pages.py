"""The pages of `report`, as headless Chromium shows them."""

import random
from itertools import product
from pathlib import Path

import pytest

import hostile
import subreg
from helpers import EXAMPLES
from subreg import Constraint, Factor, ListedGrammar
from subreg.core.symbols import quoted


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_a_grammar_with_its_evidence_and_checked_words(run, opened):
    run("learn", EXAMPLES / "harmony.txt", "-o", "m.json")
    words = EXAMPLES / "harmony-test.txt"
    assert run("report", "m.json", words, "--evidence", "-o", "p.html").status == 0
    assert str(EXAMPLES) not in Path("p.html").read_text(encoding="utf-8")
    page, listing = opened(), subreg.load("m.json").listing()
    shown = [(texts(tier, "h3")[0], texts(tier, ".ban")) for tier in page.locator(".tier").all()]
    assert shown == [
        ("{" + " ".join(tier) + "}", [c.ban("words") for c in constraints])
        for tier, constraints in listing.by_tier()
    ]
    page.fill("#factor", "a\u0308 a")
    assert texts(page, ".ban") == ["*a ä", "*ä a"]
    page.fill("#factor", "*k t")
    page.click(".ban")
    assert texts(page, ".evidence td")[:4] == ["a", "[k] a [t] a", "harmony.txt:9", "2"]
    page.fill("#factor", "")
    page.fill("#tier", "a i ä")
    assert len(texts(page, ".ban")) == sum({*"aiä"} <= c.tier for c in listing.constraints)
    page.fill("#tier", "aä")
    assert "The alphabet has no aä" in page.inner_text("#count")
    assert "training words, as evidence" in page.inner_text("main")
    assert "Accepted 3 of 6" in page.inner_text("#checked")
    first = page.locator("article").first
    assert texts(first, ".caption")[0] == "*a ä on {a ä}"
    assert texts(first, "text[fill='#b3202c']")[:2] == ["a", "ä"]


def test_a_robust_grammar_has_its_figures_classes_and_exceptions(write, opened):
    features = EXAMPLES / "lexicon-features.csv"
    model = subreg.learn(EXAMPLES / "lexicon.txt", "robust", features=features)
    subreg.write_report(model, "p.html", check=["kkka"], evidence=True)
    page = opened()
    assert texts(page, ".section") == ["Long-distance constraints", "Local constraints"]
    assert texts(page, ".ban")[0].startswith("*[-back][+back]")
    assert f"score {model.score('kkka'):.2f}" in page.inner_text("article")
    constraint, support = next((c, s) for c, s in model.support.items() if s.exceptions)
    page.fill("#factor", constraint.ban("words"))
    assert f"observed {support.observed}, expected {support.expected:.0f}" in page.inner_text(
        ".ban"
    )
    page.click(".ban")
    assert "that is, {" in page.inner_text(".evidence")
    assert texts(page, ".evidence td + td") == [f"lexicon.txt:{i.line}" for i in support.exceptions]
    subreg.write_report(model, "p.html", evidence=False)
    assert "lexicon.txt" not in Path("p.html").read_text(encoding="utf-8")


def test_the_script_runs_under_the_pages_own_policy(browser, write):
    subreg.write_report(subreg.learn(["ab"]), "p.html", evidence=True)
    page = browser.new_page()
    page.goto(Path("p.html").resolve().as_uri())
    assert "*b a" in texts(page, ".ban")


def test_no_evidence_leaves_out_every_training_item(run, write):
    run(
        "learn",
        write("secret.trees", "(a (b hidden) (c hidden) (d hidden))"),
        "--drop-words",
        "-o",
        "m.json",
    )
    for option, held in [("--evidence", True), ("--no-evidence", False)]:
        run("report", "m.json", option, "-o", "p.html")
        page = Path("p.html").read_text(encoding="utf-8")
        assert [text in page for text in ("secret", "hidden hidden", "page holds")] == [held] * 3


def test_checked_trees_are_drawn_or_explained_and_the_cut_is_said(write, opened):
    model = subreg.learn(EXAMPLES / "that-trace.trees")
    huge = "(T " * 600 + ")" * 600
    trees = [huge, *subreg.read(EXAMPLES / "that-trace-test.trees")]
    subreg.write_report(model, "p.html", check=trees, items=2)
    page = opened()
    first, second = page.locator("article").all()
    assert "600 nodes, over the limit" in first.inner_text()
    assert "projection:" in first.inner_text()
    assert "*that ◁ who.subj on {C that who.subj}" in texts(second, ".caption")
    assert "Only the first 2 of the 3 rejected trees" in page.inner_text("#checked")


def test_a_huge_grammar_gives_a_small_page_that_says_what_it_lacks(write, opened):
    symbols = [f"s{n}" for n in range(317)]
    tier = frozenset(symbols)
    grammar = ListedGrammar(
        symbols, [Constraint(Factor(*p), tier) for p in product(symbols, repeat=2)]
    )
    subreg.write_report(grammar, "p.html")
    assert Path("p.html").stat().st_size < 1_000_000
    page = opened()
    assert "not the whole grammar: only the first 20,000 constraints" in page.inner_text("main")
    assert page.locator("body *").count() < 1_000
    page.click("#more")
    assert page.locator(".ban").count() == 800
    page.fill("#factor", "*s60 s316")
    assert texts(page, ".ban") == ["*s60 s316"]


def test_symbols_stay_text(write, opened):
    words = [["a", symbol, "b"] for symbol in hostile.SYMBOLS]
    title = hostile.ASCII[0]
    written = set(map(quoted, hostile.SYMBOLS))
    for model in (subreg.learn(words, "cutia"), subreg.learn(words, "kl", k=1)):
        checked = [hostile.SYMBOLS[:9], ["<b>"]]
        subreg.write_report(model, "p.html", check=checked, title=title, evidence=True)
        page = opened()
        assert page.title() == f"{title} · subreg"
        assert written <= set(texts(page, ".alphabet bdi"))
        if hasattr(model, "index"):
            page.fill("#factor", "*a b")
            page.click(".ban")
            assert set(texts(page, ".evidence td:first-child")) == written
        assert page.locator("img, b, script:not([type])").count() == 1


def test_an_automaton_has_its_diagram_or_else_its_arcs(run, opened):
    run("report", "stress:latin", "-o", "p.html")
    page = opened()
    assert subreg.stress_system("latin").description.description in page.inner_text("main")
    assert set(map(str, range(subreg.load("stress:latin").state_count))) <= {*texts(page, "text")}
    run("report", "regex:a{1200}", "-o", "p.html")
    text = opened().inner_text("#diagram")
    assert "1,201 states, over the limit" in text
    assert "only the first 1,000 of 1,200 arcs" in text


def test_a_sweep(run, write, opened):
    pytest.importorskip("gpboost")
    rng, names = random.Random(0), ["<b>$x_$", *"abcdefg"]
    rows = ["target,learner,k,l,size,length,outcome,sweep", "a,forward,,,10,,learned,x/4"]
    for name, k, size, _ in product(names, range(3), (10, 50, 200), range(3)):
        outcome = "learned" if rng.random() < 0.2 + 0.3 * (k == 1) + size / 500 else "wrong"
        rows.append(f"{name},kl,{k},0,{size},,{outcome},")
    assert run("report", write("s.csv", "\n".join(rows)), "-o", "p.html").status == 0
    page = opened()
    plots = page.eval_on_selector_all(
        "img", "all => all.filter(i => i.naturalWidth).map(i => i.id)"
    )
    assert plots == ["heat-map", "learning-curve", "caterpillar"]
    assert "INCOMPLETE: 3 runs" in page.inner_text(".notice")
    assert {"intercept", "data", "learner"} <= set(texts(page, "#regression td"))
    page.fill("input", "<B>")
    name, _, forward, kl = texts(page, "#targets tr:visible td")
    learned = sum(row.startswith(names[0]) and "learned" in row for row in rows)
    assert (name, forward, kl.split()[:3]) == (names[0], "", [str(learned), "of", "27"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["regex:a", "-o", "p.pdf"], "ends in .html"),
        (["regex:a", "w.html", "-o", "w.html"], "would overwrite"),
        (["regex:a", "--max-tier", 2], "has no tiers"),
        (["regex:a", "--all", "--limit", 2], "not both"),
        (["regex:a", "missing.txt"], "cannot be read"),
        (["s.csv", "w.html"], "a sweep judges no items"),
        (["s.csv"], "cannot be read"),
    ],
)
def test_refusals(run, write, arguments, message):
    write("w.html", "a")
    result = run("report", "-o", "p.html", *arguments)
    assert (result.status, message in result.err) == (2, True), result.err
    assert [path.name for path in Path().iterdir()] == ["w.html"]
