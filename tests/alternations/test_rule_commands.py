"""The commands on rewrite rules, and the files that they read."""

from pathlib import Path

import pytest

import subreg

FEATURES = """\
,syl,son,voi,lab,high,nas
a,+,+,+,-,-,-
i,+,+,+,-,+,-
V,+,+,+,-,0,-
p,-,-,-,+,0,-
b,-,-,+,+,0,-
t,-,-,-,-,0,-
d,-,-,+,-,0,-
m,-,+,+,+,0,+
"""
STEMS = ["pab", "tid", "mad", "dib", "bad", "bim", "tap", "mit", "dam", "pid", "tab"]
PAIRS = [(stem + "a", stem + "a") for stem in STEMS]
PAIRS += [(stem, stem[:2] + stem[2].replace("b", "p").replace("d", "t")) for stem in STEMS]
DEVOICING = "[-son] → [-voi] / _ #"
LEARN = ("alternations", "learn", "--features", "f.csv")


def sheet(rows, separator="\t", end="\n"):
    return "".join(separator.join(row) + end for row in rows)


@pytest.fixture(autouse=True)
def _files(write):
    write("f.csv", FEATURES)
    write("pairs.tsv", sheet(PAIRS))
    write("typed.rules", f"features: f.csv\n\nLoss: i -> 0 / _ #\n{DEVOICING}\n")


def test_learned_rules_are_saved_whole_and_can_be_edited(run, write):
    found = run(*LEARN, "pairs.tsv", "-o", "m.rules", "--json").json
    assert found["rules"] == [{"rule": DEVOICING, "applies": 7, "exceptions": 0}]
    assert found["held_out"] == {"pairs": 20, "right": 20, "accuracy": 1}
    different = run("compare", "m.rules", "typed.rules")
    assert (different.status, different.out.splitlines()[1]) == (1, "Word: i")
    text = Path("m.rules").read_text(encoding="utf-8")
    write("m.rules", text.replace(DEVOICING, f"i → ∅ / _ #\n{DEVOICING}"))
    assert run("compare", "m.rules", "typed.rules", "--json").json["equivalent"]
    assert "edited" in run(*LEARN, "pairs.tsv", "-o", "m.rules").err
    Path("f.csv").unlink()
    assert run("alternations", "apply", "m.rules", "dabi").out.startswith("/dabi/ → [dap]")
    for lines in range(len(text.splitlines()) - 1):
        write("cut.rules", "\n".join(text.splitlines()[:lines]))
        assert "cut short" in run("alternations", "apply", "cut.rules", "a").err


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("p.tsv", sheet([("Underlying", "SURFACE"), *PAIRS]), ()),
        ("p.tsv", sheet([("SR", "n", "UR"), *((s, "3", u) for u, s in PAIRS)]), ()),
        ("p.csv", "\ufeffMy data;\r\n;\r\n" + sheet([("UF", "SF"), *PAIRS], ";", "\r\n"), ()),
        ("p.txt", "# A comment\n" + sheet(PAIRS, ",", "\n\n"), ()),
        ("p.txt", sheet((f"/{u}/", f"[{s}]") for u, s in PAIRS), ()),
        ("p.txt", sheet((" ".join(u), " ".join(s)) for u, s in PAIRS), ()),
        ("p.txt", sheet((f"{u[:3]}-{u[3:]}".strip("-"), s) for u, s in PAIRS), ()),
        (
            "p.tsv",
            sheet([("x", "y", "gloss"), *((*pair, "a thing") for pair in PAIRS)]),
            ("--header",),
        ),
        ("p.tsv", sheet([("z", "y", "x"), *(("q", s, u) for u, s in PAIRS)]), ("--columns", "X,y")),
    ],
)
def test_a_sheet_as_people_save_it_gives_the_same(run, write, name, text, options):
    assert (
        run(*LEARN, write(name, text), *options, "--json").json
        == run(*LEARN, "pairs.tsv", "--json").json
    )


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([*PAIRS, ("pas", "pas")], "the feature table lacks: s"),
        ([*PAIRS, ("pata", "patV")], "seem to be swapped"),
        ([*PAIRS, ("pata", "pat+a")], "seem to be swapped"),
        ([*PAIRS, ("pata",)], "p.tsv:23: the table is ragged"),
        ([*PAIRS, ("pata", "")], "p.tsv:23: this row has no surface form"),
        ([("Lemma", "Word"), *PAIRS], "looks like a header"),
        ([(*pair, pair[0]) for pair in PAIRS], "--columns"),
        ([("pa", "ti"), ("ba", "di"), ("ma", "it")], "few symbols in common"),
        ([("pa",), ("ta",)], "only one column"),
        ([("UF", "SF")], "no forms"),
        ([("pa" * 51, "pa")], "over 100 symbols"),
    ],
)
def test_bad_pairs_get_a_message(run, write, rows, message):
    done = run(*LEARN, write("p.tsv", sheet(rows)), "-o", "m.rules")
    assert (done.status, Path("m.rules").exists()) == (2, False)
    assert message in done.err


def test_doubtful_pairs_get_a_note(run, write):
    done = run(*LEARN, write("p.tsv", sheet([*PAIRS, ("pab", "pab")])))
    assert "p.tsv:23: `p a b` has the surface form `p a b` here, but `p a p` on line 12" in done.err
    assert "/pab/ is [pab], not *[pap], against rule 1" in done.out
    assert "may be swapped" in run(*LEARN, "pairs.tsv", "--columns", "2,1").err
    assert "swapped" not in done.err


def test_a_letter_with_a_diacritic_gets_its_features(run, write):
    words = [c + v + d for c in "ptbd" for v in "ai" for d in "mt"]
    rows = [(word, word[:2] + word[2].replace("m", "\u0303m")) for word in words]
    done = run(*LEARN, write("p.tsv", sheet(rows)), "--json")
    assert "lacks ã ĩ" in done.err
    assert [rule["rule"].partition(" → ")[2] for rule in done.json["rules"]] == ["[+nas] / _ m"]


def test_apply_gives_steps_and_says_what_it_cannot_do(run, write):
    done = run("alternations", "apply", "typed.rules", write("w.txt", "mad+i\nsa\nam\n"), "--json")
    first, second, third = done.json_lines
    assert (first["input"], first["output"]) == (list("mad+i"), list("mat"))
    assert [(s["number"], "".join(s["form"])) for s in first["steps"]] == [(1, "mad+"), (2, "mat+")]
    assert (second["output"], third["steps"], done.status) == (None, [], 1)
    assert "the rules lack s" in done.err
    sheet_rows = run("alternations", "apply", "typed.rules", "-", "--format", "tsv", stdin="dab\n")
    assert sheet_rows.out == "underlying\tsurface\ndab\tdap\n"
    assert (
        "1. Loss & mad &"
        in run("alternations", "apply", "typed.rules", "madi", "a", "--format", "latex").out
    )


def test_a_segment_without_a_symbol_is_shown_as_such(run, write):
    write("r.rules", "features: f.csv\nV → [+nas]\n")
    done = run("alternations", "apply", "r.rules", "tV")
    assert "[t V[+nas]]" in done.out
    assert "has no symbol" in done.err


def test_the_page_keeps_text_as_text(run, write):
    write("r.rules", "alphabet: a <b>\nThe <i> rule: a → <b> / _ #\n".replace("<i>", "<i"))
    assert run("alternations", "apply", "r.rules", "a a", "-o", "d.html").status == 0
    page = Path("d.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;" in page
    assert "<b>" not in page.partition("<main>")[2].partition("</main>")[0]


def test_rules_in_the_ipa_take_new_symbols(write):
    pytest.importorskip("panphon")
    subreg.learn_rules(PAIRS, "m.rules", features="ipa")
    new, unknown = subreg.load_rules("m.rules").derive(["ʃod", "a5"])
    assert (new.output, unknown.output) == (tuple("ʃot"), None)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("d → t / #", "one _"),
        ("d → x", "has no x"),
        ("d → [-voice]", "Did you mean -voi?"),
        ("d a → t", "write two rules"),
        ("∅ → a", "needs a symbol and a context"),
        ("d → [αvoi]", "α must stand"),
        ("d → t / a # _", "beyond an edge"),
        ("d → t / a _ on [+syl]", "the tier lacks d"),
        ("d → t / _ a, left to right, at once", "one direction"),
        ("d → t / _ # # final", "line of its own"),
        ("d = t", "cannot read"),
        ("keep: a", "takes the boundaries"),
        ("column x: a", "one _ for the stem"),
    ],
)
def test_a_faulty_line_is_named(run, write, line, message):
    done = run("alternations", "apply", write("r.rules", f"features: f.csv\n{line}\n"), "a")
    assert done.status == 2
    assert "r.rules:2: " in done.err
    assert message in done.err


def test_rules_are_no_model(run):
    assert "alternations apply" in run("check", "typed.rules", "pairs.tsv").err
    assert "only with other rules" in run("compare", "typed.rules", "regex:a").err
