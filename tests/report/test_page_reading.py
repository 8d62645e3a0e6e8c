"""A page finds what a person types, explains what it shows, and serves a phone and a keyboard."""

import shlex
import tomllib
from itertools import product
from pathlib import Path

import pytest

import subreg
from helpers import EXAMPLES
from stress_oracle import Oracle
from subreg.constraints.conditions import PROVISOS
from subreg.formats.sheets.sweep_tables import Run

AGREEMENT = "items: trees\nlabel: all\n*[NOUN αCase] ◁ [amod -αCase] on []\nend\n"
# For each box that is red or amber, whether all of it is in view.
IN_VIEW = """(picture) => [...picture.querySelectorAll("rect[stroke]")]
  .filter((box) => ["#b3202c", "#8a5a00"].includes(box.getAttribute("stroke")))
  .map((box) => [box.getBoundingClientRect(), picture.getBoundingClientRect()])
  .map(([box, view]) => box.left >= view.left && box.right <= view.right)"""


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def searched(page, text):
    page.fill("#factor", text)
    return page.inner_text("#count")


def pasted(run, code):
    return run(*shlex.split(code.inner_text())[1:])


def sentence(*words):
    """The first is a noun, and the last an adjective that disagrees with it."""
    rows = [(word, "X", "_", 1, "dep") for word in words]
    rows[0] = (words[0], "NOUN", "Case=Gen", 0, "root")
    rows[-1] = (words[-1], "ADJ", "Case=Nom", 1, "amod")
    return "".join(
        f"{n}\t{word}\t_\t{tag}\t_\t{features}\t{head}\t{relation}\t_\t_\n"
        for n, (word, tag, features, head, relation) in enumerate(rows, 1)
    )


def test_a_treebank_is_searched_as_people_type(page_of, write):
    long = [f"w{n}x" for n in range(70)]
    sentences = [
        ["Prix", "de", "le", "pain", ",", "cher"],
        long,
        *([f"a{n}", "b"] for n in range(4)),
    ]
    write("t.conllu", "\n".join(sentence(*words) for words in sentences))
    page = page_of(str(write("g.grammar", AGREEMENT)), check="t.conllu")
    for typed, first_word in [
        ("Prix de le pain, cher", "[Prix]"),
        ("[Prix] de le pain , [cher]", "[Prix]"),
        ("Prix du pain, cher", "[Prix]"),
        ("CHER prix", "[Prix]"),
        (" ".join(long), "[w0x]"),
    ]:
        page.fill("#checked input", typed)
        (found,) = texts(page, "article:visible h3")
        assert first_word in found
        assert ("3 of your 4 words" in page.inner_text("#checked output")) == ("du" in typed)
    page.fill("#checked input", "prix w1x")
    assert texts(page, "article:visible") == []
    for typed in ("noun", "AMOD Noun", "case", "case=Gen", "*noun|case=Gen amod|case=Nom"):
        assert searched(page, typed).startswith("1 of the 1")
    assert searched(page, "verb").startswith("0 of the 1")


def test_the_symbols_of_a_word_are_found_in_their_order(page_of):
    page = page_of(EXAMPLES / "harmony.grammar", check=["kata", "taka", *["kiti"] * 4])
    page.fill("#checked input", "k a t")
    assert [text[-7:] for text in texts(page, "#accepted li:visible")] == ["k a t a"]


def test_letter_case_counts_where_it_tells_symbols_apart(page_of, write):
    page = page_of(
        write("g.grammar", "items: words\nalphabet: N n t\n*N t on []\n*n n on []\nend\n")
    )
    for typed, bans in [("N", ["*N t"]), ("n", ["*n n"]), ("T", ["*N t"])]:
        searched(page, typed)
        assert texts(page, ".ban") == bans


def test_a_sweep_finds_each_word_alone_and_explains_its_learners(page_of):
    targets = ["latin", "arabic-classical", "abun"]
    page = page_of([Run(name, "kl", k=2, l=0, size=20, outcome="learned") for name in targets])
    for typed, target in [("Classical Latin", "latin"), ("shilha; alabama;", "abun")]:
        page.fill("input", typed)
        assert texts(page, "#targets tr:visible td:first-child") == [target]
    assert texts(page, "#key dt") == ["kl", "k", "l"]
    assert "merging states" in page.inner_text("#key")


@pytest.mark.parametrize(
    ("name", "learner"),
    [("lexicon.txt", "mtsl"), ("lexicon.txt", "sl"), ("that-trace.trees", "mtsl")],
)
def test_a_pair_tells_what_lies_past_the_cut(run, opened, name, learner):
    model = subreg.learn(EXAMPLES / name, learner)
    subreg.save(model, "my model.json")
    subreg.write_report("my model.json", "p.html", limit=15, evidence=True)
    page, bans = opened(), [constraint.ban() for constraint in model.constraints()]
    signs = [" ◁ ", " Y "] if model.kind == "trees" else [" "]
    factors = [sign.join(pair) for pair in product(model.alphabet, repeat=2) for sign in signs]
    said = page.evaluate(
        """(texts) => texts.map((text) => {
          factor.value = `*${text}`;
          factor.dispatchEvent(new Event("input"));
          return count.value;
        })""",
        factors,
    )
    past = [bans[15:].count(f"*{factor}") for factor in factors]
    for factor, number, text in zip(factors, past, said, strict=True):
        banned = f"*{factor}" in bans
        assert (f"has {number or 'none'} " if banned else "is not banned") in text
    factor = factors[past.index(max(past))]
    searched(page, f"*{factor}")
    listed = pasted(run, page.locator("#count code")).out.splitlines()
    assert [line.strip() for line in listed if "*" in line] == [
        ban for ban in bans if ban == f"*{factor}"
    ]


def test_a_count_that_was_given_up_says_at_least(opened, monkeypatch):
    monkeypatch.setattr("subreg.report.pages.constraints._COUNTING_BUDGET", 0)
    model = subreg.learn([*("axyb", "azwb"), "ba"])
    subreg.write_report(model, "p.html", limit=0, evidence=True)
    assert "a b has at least 1 past the cut. b a is not banned." in searched(opened(), "a b")


def test_a_look_alike_is_offered(page_of, write):
    text = "items: words\nalphabet: aː e t͡ʃ ɡ\nclass [+high] {ɡ}\n"
    text += "*[+high] e on []\n*t͡ʃ aː on []\nend\n"
    page = page_of(write("g.grammar", text))
    assert "has no g (U+0067), but has ɡ (U+0261)" in searched(page, "g e")
    for typed, meant in [("g e", "ɡ e"), ("*ʧ aː", "*t͡ʃ aː"), ("a:", "aː"), ("ge", "ɡ e")]:
        assert ("Put spaces" in searched(page, typed)) == (typed == "ge")
        page.click("#count button")
        assert (page.input_value("#factor"), len(texts(page, ".ban"))) == (meant, 1)
    assert searched(page, "q").endswith("The alphabet has no q.")


def test_a_node_at_fault_is_in_view_however_far_the_other_is(page_of, write):
    write("t.conllu", sentence(*["word"] * 40))
    write("u.trees", f"(a {'(a) ' * 40} (new))")
    cases = [
        (str(write("g.grammar", AGREEMENT)), "t.conllu"),
        (subreg.learn([subreg.Tree.parse("(a a a)")]), "u.trees"),
    ]
    for model, data in cases:
        page = page_of(model, check=data, evidence=True)
        page.set_viewport_size({"width": 390, "height": 800})
        picture = page.locator("article .picture").first.element_handle()
        page.wait_for_function(f"(p) => ({IN_VIEW})(p).at(-1)", arg=picture, timeout=10_000)
        assert picture.evaluate("(p) => p.scrollLeft") > 390


def test_minimalist_trees_have_their_spoken_order(page_of):
    lexicon, trees = EXAMPLES / "english.lexicon", EXAMPLES / "english-test.trees"
    page = page_of(lexicon, check=trees)
    assert "who Ann does think that has leave" in texts(page, "article .spoken")
    assert "who Ann does think has leave" in texts(page, "#accepted .spoken")
    drawn = subreg.sample(lexicon, n=3, seed=0)
    assert texts(page, "figcaption") == list(map(subreg.spoken, drawn))
    # Its labels need not have been split.
    page = page_of(subreg.learn(trees), check=trees, evidence=True)
    assert "who Ann does think has leave" in texts(page, "#accepted .spoken")


def test_other_trees_have_no_spoken_order(page_of):
    trees = [subreg.Tree.parse("(S (-NONE-) (NP-))")]
    assert texts(page_of(subreg.learn(trees), check=trees, evidence=True), ".spoken") == []


def test_a_stress_page_spells_out_its_weights_and_breaks_no_word(page_of):
    page = page_of("stress:hindi-fairbanks")
    assert "L (light), H (heavy), S (superheavy)" in page.inner_text("#examples")
    lines = """() => [...document.querySelectorAll("#examples td")].flatMap((cell) => {
      const walk = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT), found = [];
      while (walk.nextNode()) for (const word of walk.currentNode.data.matchAll(/\\S+/g)) {
        const range = new Range();
        range.setStart(walk.currentNode, word.index);
        range.setEnd(walk.currentNode, word.index + word[0].length);
        found.push(range.getClientRects().length);
      }
      return found;
    })"""
    for width in (320, 390, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        assert set(page.evaluate(lines)) == {1}


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("latin", ["L (light), H (heavy).", "too short to have that position"]),
        ("kashmiri", ["A word of one syllable is stressed."]),
        ("piraha", ["GV (1 mora)", "G is a voiced onset"]),
        ("pintupi", ["σ is any syllable"]),
    ],
)
def test_a_stress_page_accounts_for_its_examples(write, name, parts):
    subreg.write_report(f"stress:{name}", "p.html")
    page = Path("p.html").read_text(encoding="utf-8")
    assert [part for part in parts if part not in page] == []


def test_the_prose_of_a_rule_has_its_last_resort():
    """Where feet leave a longer word without a stress, the rules fall back on an edge."""
    checked = []
    for system in subreg.stress_catalogue():
        table = tomllib.loads(system.text)
        for rule in table["rules"]:
            *others, last = rule["main"] if isinstance(rule.get("main"), list) else [None]
            if last in ("initial", "final") and "stressed" in others[-1]:
                whole, rule["main"] = Oracle(tomllib.loads(system.text)), others
                without = Oracle(table)
                words = (w for n in (2, 3, 4) for w in product(range(len(whole.names)), repeat=n))
                if any(whole.forms(word) != without.forms(word) for word in words):
                    checked.append(system.name)
                    assert (
                        "failing that" in system.description or "disyllable" in system.description
                    )
    assert "hindi-fairbanks" in checked


@pytest.mark.parametrize("proviso", PROVISOS)
def test_the_key_has_the_provisos_that_the_page_uses(page_of, write, proviso):
    typed = write("typed.txt", f"*{{a i}} {{a i ä}} on {{a i ä}} {proviso}\n")
    model = subreg.learn(EXAMPLES / "harmony.txt", "weighted", constraints=typed)
    page = page_of(model, evidence=True, limit=None)
    assert set(texts(page, "#key dt")) & set(PROVISOS) == {proviso}


def test_a_model_explains_its_learner(page_of):
    page = page_of(subreg.learn(["ab", "abab"], "kl", k=1), evidence=True)
    assert texts(page, "#learner dt") == ["kl", "k", "l"]


def test_a_card_gives_the_command_for_the_exceptions_that_it_lacks(run, opened, monkeypatch):
    monkeypatch.setattr("subreg.report.pages.constraints._EXCEPTIONS_ON_A_CARD", 1)
    model = subreg.learn(EXAMPLES / "lexicon.txt", "weighted")
    subreg.save(model, "m.json")
    subreg.write_report("m.json", "p.html", evidence=True)
    page = opened()
    page.click(".ban")
    total = subreg.explain(model, 1).total
    assert f"This gives all {total}" in page.inner_text(".evidence")
    out = pasted(run, page.locator(".evidence code")).out
    assert (out.count("at: "), "raise --limit" in out) == (total, False)


def test_the_chart_is_one_tab_stop_and_the_arrows_reach_each_square(page_of):
    page = page_of(subreg.learn(EXAMPLES / "harmony.txt"))
    squares = "[...document.querySelectorAll('#chart button')].map((square) => square.title)"

    def after(*keys):
        for key in keys:
            page.keyboard.press(key)
        return page.evaluate("document.activeElement.title || document.activeElement.id")

    page.click("summary:text('Chart')")
    page.wait_for_selector("#chart button")
    first, *others = page.evaluate(squares)
    assert (after("Tab"), after("Tab"), after("Shift+Tab")) == (first, "factor", first)
    assert [after("ArrowRight") for _ in others] == others
    assert (after("Home"), after("ArrowDown")) == ("*a a", "*i a")
    assert (after("Tab"), after("Shift+Tab", "Enter")) == ("factor", "*i a")
    assert set(texts(page, ".ban")) == {"*i a"}
