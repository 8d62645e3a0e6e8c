"""Pictures of items, verdicts and automata."""

import logging
import sys
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from matplotlib import font_manager, image

import hostile
import subreg
from helpers import EXAMPLES, ROOT, automaton, machines, trees, typed_grammars, words
from subreg import Constraint, Factor, ListedGrammar, Tree
from subreg.formats.sheets.sweep_tables import Run
from subreg.report.pictures.fonts import text_width
from subreg.report.pictures.scenes import AMBER, BLUE, RED, Box, Stroke, Text, label_of

HARMONY = EXAMPLES / "harmony.grammar"
THAT_TRACE = EXAMPLES / "that-trace-test.trees"


def shapes(picture, kind):
    return [shape for shape in picture.scene.shapes if isinstance(shape, kind)]


def labels(picture, colour):
    """Those of nodes, which are centred, and not of captions."""
    return [t.text for t in shapes(picture, Text) if t.colour == colour and t.centred]


def svg_texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).findall(".//{*}text")]


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ("harmony.txt", ["--item", "takitikä"]),
        ("that-trace.trees", ["--data", THAT_TRACE, "--number", 3, "--violation", 1]),
    ],
)
def test_the_pictures_in_the_manual_are_current(run, data, options):
    run("learn", EXAMPLES / data, "-o", "m.json")
    assert run("draw", "m.json", *options, "-o", "p.svg").status == 0
    assert Path("p.svg").read_text("utf-8") == (ROOT / "docs/pictures" / data).with_suffix(
        ".svg"
    ).read_text("utf-8")


@settings(max_examples=25)
@given(typed_grammars(), words("abcd"))
def test_a_word_shows_its_projection_with_the_factor_in_red(grammar, word):
    for violation in grammar.violations(word)[:2]:
        picture = subreg.draw(violation)
        tier_y = next(t.points[0][1] for t in shapes(picture, Text) if t.text == "tier")
        row = [t for t in shapes(picture, Text) if t.centred and t.points[0][1] == tier_y]
        assert [t.text for t in row] == ["⋊", *violation.projection, "⋉"]
        at_fault = ["⋊⋉"[n > 0] if at is None else word[at] for n, at in enumerate(violation.at)]
        assert [t.text for t in row if t.colour == RED] == at_fault


@settings(max_examples=60)
@given(trees(["a", "b", "a-long-label"], largest=25))
def test_the_nodes_of_a_tree_keep_their_order_and_never_overlap(tree):
    picture = subreg.draw(tree, tier=["a", "b", "a-long-label"])
    item = tree.item()
    boxes = [box.points for box in shapes(picture, Box)][: len(item.symbols)]
    for first, second in combinations(range(len(boxes)), 2):
        (_, top), (right, bottom) = boxes[first]
        (left, other_top), _ = boxes[second]
        if item.depths[first] == item.depths[second]:
            assert (top, True) == (other_top, right < left)
        elif item.depths[first] < item.depths[second]:
            assert bottom < other_top
    width, height, _ = picture.scene
    assert all(0 <= x <= width and 0 <= y <= height for box in boxes for x, y in box)


@pytest.mark.parametrize(
    ("factor", "tier", "red", "level"),
    [
        (Factor("a", "c"), "ac", ["a", "c", "a", "c"], False),
        (Factor("c", "d", "sibling"), "acd", ["c", "d", "c", "d"], True),
        (Factor(None, "b"), "bd", ["b", "⋊", "b"], False),
        (Factor("b", None), "bd", ["b", "b", "⋉"], False),
        (Factor(None, None), "e", ["⋊", "⋉"], False),
    ],
)
def test_each_kind_of_fault_in_a_tree(factor, tier, red, level):
    grammar = ListedGrammar("abcde", [Constraint(factor, set(tier))], "trees")
    picture = subreg.draw(next(grammar.check(["(a (b c) d)"])))
    assert labels(picture, RED) == red
    (link,) = (stroke.points for stroke in shapes(picture, Stroke) if stroke.colour == RED)
    assert (link[0][1] == link[1][1]) == level


def test_verdicts_of_every_kind():
    def drawn(model, word, **options):
        return subreg.draw(next(subreg.load(model).check([word], **options)))

    assert svg_texts(drawn(HARMONY, "kata").svg) == ["accepted", *"kata"]
    assert labels(drawn(HARMONY, "kapa"), AMBER) == ["p"]
    assert labels(drawn("regex:ab", "aab"), RED) == ["a"]
    assert labels(drawn("regex:ab", ""), RED) == ["⋉"]
    assert svg_texts(drawn(HARMONY, "kakäkakäkakä").svg)[-1] == "… and more violations"
    assert svg_texts(drawn(HARMONY, "kakä", max_violations=0).svg)[0] == "rejected"


@settings(max_examples=25)
@given(machines())
def test_a_diagram_has_every_state_and_arrow(machine):
    model = automaton(machine)
    (part,) = model.parts
    picture = subreg.draw(model)
    heads = [stroke for stroke in shapes(picture, Stroke) if stroke.style == "filled"]
    assert len(heads) == len({(s, t) for s, _, t in part.arcs()}) + len(part.starts)
    rings = [box for box in shapes(picture, Box) if box.colour == BLUE]
    assert len(rings) == part.state_count + len(part.finals())
    on_arcs = [s for t in shapes(picture, Text) for s in t.text.split(", ") if s in ("a", "b")]
    assert sorted(on_arcs) == sorted(symbol for _, symbol, _ in part.arcs())


@pytest.mark.parametrize("name", ["hopi", "latin", "arabic-cairene", "piraha"])
def test_no_two_labels_of_a_diagram_overlap(name):
    for one, other in combinations(shapes(subreg.draw(subreg.stress_system(name)), Text), 2):
        (x, y), (other_x, other_y) = one.points[0], other.points[0]
        reach = (text_width(one.text, one.size) + text_width(other.text, other.size)) / 2
        assert abs(x - other_x) > reach or abs(y - other_y) >= one.size


def test_a_crowded_arrow_says_how_many_symbols_it_leaves_out():
    model = subreg.learn([[f"s{n}"] for n in range(100)], "kl", k=0)
    *lines, more, _ = svg_texts(subreg.draw(model).svg)
    assert more == f"… {100 - sum(len(line.split()) for line in lines)} more"


def test_symbols_stay_text(tmp_path):
    written = set(map(label_of, hostile.SYMBOLS))
    for subject in (Tree("a", hostile.SYMBOLS), subreg.learn([hostile.SYMBOLS], "kl")):
        assert written - {","} <= set(svg_texts(subreg.draw(subject).svg))
    subreg.draw(["$x^$", "\\frac"], tmp_path / "mathematics.png")


def test_png_and_pdf_have_what_the_svg_has(run):
    for name in ("p.svg", "p.png", "p.PDF"):
        result = run("draw", "--item", "t͡ʃʰaːtɨ", "--tier", "aː", "-o", name)
        assert result.err == f"Drew {name}: t͡ʃʰ aː t ɨ on {{aː}}\n"
    svg, pixels = ElementTree.parse("p.svg").getroot(), image.imread("p.png")
    assert pixels.shape[:2] == (3 * int(svg.get("height")), 3 * int(svg.get("width")))
    box = svg.find(f".//{{*}}rect[@stroke='{BLUE}']")
    inside = pixels[3 * round(float(box.get("y")) + 4), 3 * round(float(box.get("x")) + 4)]
    assert "#" + bytes(round(255 * part) for part in inside[:3]).hex() == box.get("fill")
    assert b"/FontFile2" in Path("p.PDF").read_bytes()


def test_another_font_steps_in_or_a_note_names_the_character(tmp_path, monkeypatch, caplog):
    stix = font_manager.findfont("STIXGeneral")
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: [stix])
    with caplog.at_level(logging.WARNING, "subreg.notes"):
        subreg.draw(["⋊", "⪅", "⩐", "中"], tmp_path / "p.pdf")
    assert [message.partition(", so")[0] for message in caplog.messages] == [
        "No installed font has 中 (U+4E2D)"
    ]
    assert b"STIXGeneral" in (tmp_path / "p.pdf").read_bytes()


def test_one_violation_of_one_tree_of_a_file(run):
    run("learn", EXAMPLES / "that-trace.trees", "-o", "m.json")
    run("draw", "m.json", "--data", THAT_TRACE, "--number", 3, "--violation", 2, "-o", "p.svg")
    second = subreg.load("m.json").violations(list(subreg.read(THAT_TRACE))[2])[1]
    captions = [text for text in svg_texts(Path("p.svg").read_bytes()) if text[0] == "*"]
    assert captions == [str(second.constraint)]


def test_the_words_of_a_treebank_stand_under_their_labels(run):
    run("draw", "--item", "(S (NP she) (V left))", "--drop-words", "--tier", "NP", "-o", "p.svg")
    texts = svg_texts(Path("p.svg").read_bytes())
    assert texts == ["on {NP}", "tree", "S", "NP", "she", "V", "left", "tier", "⋊", "NP", "she"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "name a model"),
        (["--item", "a", "--data", "w.svg"], "not both"),
        (["--item", "a", "--number", 2], "Add --data"),
        (["--item", "a", "--violation", 1], "needs a model"),
        (["--data", EXAMPLES / "abc.txt", "--number", 6], "no item 6, among 5"),
        ([HARMONY, "--item", "ka", "--violation", 1], "no violation 1"),
        ([HARMONY, "--tier", "a"], "Leave out the tier"),
        (["--item", "(a (b)"], "never closed"),
        (["--item", "a" * 501], "over the limit of 500"),
        (["regex:a{100}"], "101 states, over the limit"),
        (["regex:(a|b|c)*a(a|b|c){5}", "--max-states", 10, "-o", "p.jpg"], "ends in .svg"),
        (["--item", "a", "-o", "nowhere/p.svg"], "no folder"),
        (["--data", "w.svg", "-o", "w.svg"], "would overwrite"),
    ],
)
def test_refusals(run, write, arguments, message):
    write("w.svg", "ab")
    result = run("draw", "-o", "p.svg", *arguments)
    assert (result.status, message in result.err) == (2, True), result.err
    assert [path.name for path in Path().iterdir()] == ["w.svg"]


def test_what_has_no_one_picture():
    model = subreg.learn([Tree("a", ["b"])])
    for subject, message in [
        (model, "has no diagram"),
        (list(model.check([Tree("a")])), "Pick one"),
        (subreg.analyze([Run("a", "forward", size=1)]), "`figures`"),
    ]:
        with pytest.raises(subreg.InputError, match=message):
            subreg.draw(subject)


def test_a_tangle_is_refused_and_a_missing_graphviz_is_explained(monkeypatch):
    arcs = [(source, "a", target) for source in range(13) for target in range(13)]
    with pytest.raises(subreg.LimitExceeded, match="169 arrows"):
        subreg.draw(subreg.Automaton.from_arcs(arcs, [0], [0]))
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    with pytest.raises(subreg.SubregError, match="Graphviz cannot be loaded"):
        subreg.draw(subreg.load("regex:a"))
