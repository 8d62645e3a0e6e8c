"""A page's searches find what its model holds, and a narrow page cuts nothing off."""

import shlex
from itertools import product
from pathlib import Path

import pytest

import subreg
from helpers import EXAMPLES
from subreg.core.items import Item
from subreg.core.symbols import spaced
from subreg.core.text.item_text import excerpt
from subreg.formats.sheets.sweep_tables import Run
from subreg.report.analyses import overview_lines
from subreg.report.pages.cells import cell_html, model_html

FEATURES = EXAMPLES / "lexicon-features.csv"
# How many constraints each search finds, without a round trip to the browser for each.
FOUND = """(searches) => searches.map(([inFactor, onTier]) => {
  [factor.value, tier.value] = [inFactor, onTier];
  factor.dispatchEvent(new Event("input"));
  return document.querySelectorAll(".ban").length;
})"""


@pytest.fixture(scope="module")
def robust():
    return subreg.learn(EXAMPLES / "lexicon.txt", "robust", features=FEATURES)


@pytest.fixture(scope="module")
def weighted():
    return subreg.learn(EXAMPLES / "lexicon.txt", "weighted", features=FEATURES)


def texts(page, selector):
    return page.locator(selector).all_text_contents()


@pytest.mark.parametrize("name", ["robust", "weighted"])
def test_a_pair_finds_each_constraint_with_it_among_its_members(page_of, request, name):
    model = request.getfixturevalue(name)
    page, pairs = page_of(model, evidence=True, limit=None), list(product(model.alphabet, repeat=2))
    banned = [
        {
            pair
            for own in schema.instances
            for pair in product(
                *({at} if isinstance(at, str) else at or () for at in own.factor.positions)
            )
        }
        for schema in model.all_constraints()
    ]
    expected = [sum(pair in own for own in banned) for pair in pairs]
    assert page.evaluate(FOUND, [[f"*{spaced(pair)}", ""] for pair in pairs]) == expected
    assert all(page.evaluate(FOUND, [[str(schema), ""] for schema in model.all_constraints()]))
    page.click("summary:text('Chart')")
    page.click("#chart [title='*a ä'].reach-2")
    assert page.locator("#chart button").count() == sum(map(bool, expected))
    page.click(".ban")
    assert "k [a] l [ö] r i" in texts(page, ".evidence td")


def test_a_tier_is_found_by_its_name_and_names_stay_whole(page_of, write):
    grammar = write(
        "g.grammar",
        "items: words\nalphabet: a k q\nclass [+dorsal] {k q}\nclass [-continuant] {k}\n"
        "*[-continuant] q on [+dorsal]\n*a a on {a k q}\nend\n",
    )
    page = page_of(str(grammar))
    searches = [["", "+dorsal"], ["", "[+dorsal]"], ["", "{k, q}"], ["-continuant", ""]]
    assert page.evaluate(FOUND, searches) == [1, 1, 2, 1]
    assert texts(page, ".ban .whole") == ["*[-continuant]"]


def test_a_pair_past_the_cut_is_found_with_the_command_for_the_rest(run, opened, monkeypatch):
    monkeypatch.setattr("subreg.api.pages.DEFAULT_PAGE_LISTED", 2)
    model = subreg.learn(EXAMPLES / "harmony.txt")
    subreg.save(model, "m.json")
    subreg.write_report("m.json", "p.html", limit=2)
    page = opened()
    factors = {constraint.ban() for constraint in model.constraints()}
    assert len(factors) > 2
    assert set(texts(page, ".ban")) == factors
    page.fill("#factor", "k")
    result = run(*shlex.split(page.inner_text("#count code"))[1:])
    assert (result.status, "*k t" in result.out) == (0, True)


@pytest.mark.parametrize(
    ("name", "searches"),
    [
        ("english.lexicon", [["wh+", "wh-"], ["*wh- ◁ wh-", ""], ["under [wh+]", ""]]),
        ("contexts/plateau.grammar", [["H", ""], ["L", "H"]]),
    ],
)
def test_features_and_contexts_are_searched(page_of, name, searches):
    page = page_of(EXAMPLES / name)
    pasted = [[str(own), ""] for own in subreg.load(EXAMPLES / name).constraints()]
    assert all(page.evaluate(FOUND, searches + pasted))
    assert page.evaluate(FOUND, [["nothing", ""]]) == [0]


def test_a_lexicon_shows_some_of_its_trees(page_of):
    assert page_of(EXAMPLES / "english.lexicon").locator("#examples svg").count() == 3


def test_a_fault_late_in_a_long_sentence_is_in_view(page_of, write):
    grammar = write(
        "g.grammar", "items: trees\nsplit-labels: |\n*[αCase] ◁ [amod -αCase] on []\nend\n"
    )
    other = "(NOUN|obj|Number=Sing|Case=Nom) "
    tree = f"(VERB {other * 40} (NOUN|Case=Gen (ADJ|amod|Degree=Pos|Number=Sing|Case=Nom)))"
    page = page_of(str(grammar), check=[subreg.Tree.parse(tree)])
    assert page.evaluate(FOUND, [["Case=Nom", ""], ["*NOUN|Case=Gen ADJ|amod|Case=Nom", ""]]) == [
        1,
        1,
    ]
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function("() => document.querySelector('.picture').scrollLeft > 0")
    fault = page.locator("text[fill='#b3202c']").last
    assert fault.text_content() == "ADJ|amod|Case=Nom|…"
    assert 0 < fault.bounding_box()["x"] < 300


def test_an_excerpt_keeps_the_words_at_fault():
    numbers = tuple(range(1, 101))
    forms = tuple(f"word{n}" for n in numbers)
    item = Item(("a",) * 100, depths=(0, *[1] * 99), forms=forms, numbers=numbers)
    text = excerpt(item, [None, 59])
    assert "word30 … word50" in text
    assert "word59 [word60] word61" in text
    assert text.endswith("word70 …")


def test_a_stress_system_is_shown_in_its_own_weights(page_of):
    page = page_of("stress:latin", check=["L ˈL"])
    assert "L.ˈH.L" in page.inner_text("#examples")
    assert "the rules give ˈL L" in page.inner_text(".caption")
    assert "w0" not in page.text_content("main")
    assert "w0" not in cell_html(subreg.stress_system("latin")) + subreg.draw("stress:latin").svg


def test_probabilities_and_scores_are_explained(page_of):
    coin = subreg.ProbabilisticAutomaton.from_probabilities([(0, "a", 0, 0.5)], {0: 1}, {0: 0.5})
    text = page_of(coin, check=["aa"]).inner_text("main")
    for part in ("a (0.5)", "probability of taking", "score -2.08", "natural log"):
        assert part in text


def test_a_sweep_names_languages_and_the_best_of_all(page_of):
    learners = [("kl", 2, 0), ("sl", 2, None), ("mtsl", 2, None)]
    runs = [
        Run(target, name, k=k, l=l, size=20, outcome="learned" if learns else "wrong")
        for (name, k, l), target in product(learners, ["estonian", "piraha", "latin"])
        for learns in [target == "latin" or (target == "estonian" and name != "kl")]
    ]
    *_, kl, _, _, best = overview_lines(subreg.analyze(runs))
    assert "(the best setting of kl)" in kl
    assert best == "Best of all, in a tie: mtsl k=2, sl k=2."
    page = page_of(runs)
    for language, row in [
        ("finnish", ["estonian", "learned from size 20"]),
        ("Pirahã", ["piraha", "not learned"]),
        ("Klingon", []),
    ]:
        page.fill("input", language)
        assert texts(page, "#targets tr:visible td")[:2] == row
        assert page.inner_text("output") == f"{len(row) // 2} of the 3 on this page"


def test_after_going_back_the_box_and_the_list_agree(browser, write, robust):
    subreg.write_report(robust, "p.html")
    page = browser.new_page()
    page.goto(Path("p.html").resolve().as_uri())
    everything = texts(page, ".ban")
    page.fill("#factor", "+back")
    page.goto("about:blank")
    page.go_back()
    assert (page.input_value("#factor") == "") == (texts(page, ".ban") == everything)


def test_a_large_class_is_listed_whole(run, write):
    letters = [f"c{n:02}" for n in range(20)]
    rows = [",syllabic", "a,+", *(f"{letter},-" for letter in letters)]
    write("f.csv", "\n".join(rows))
    words = [[one, "a", other, "a"] for one, other in product(letters, repeat=2)]
    subreg.save(subreg.learn(words, "robust", features="f.csv"), "m.json")
    members = f"that is, {{{spaced(letters)}}}"
    assert members in run("show", "m.json").out
    assert members in run("explain", "m.json", "*[-syllabic][-syllabic] on []").out


def test_tables_of_a_weighted_grammar_have_titles_and_a_key(run, weighted):
    subreg.save(weighted, "m.json")
    latex = run("show", "m.json", "--format", "latex").out
    assert r"$\alpha$back" in latex
    for text in (latex, model_html(weighted)):
        assert text.index("Interval") < text.index("Weight: ") < text.index("other terms for")
    latex = run("show", "m.json", "--format", "latex", "--all").out
    assert latex.index("Findings") < latex.index("Local con") < latex.index("Weight: ")
    pytest.importorskip("pandas", reason="needs the extra notebook")
    assert len(subreg.data_frame(weighted, limit=2)) == 2
