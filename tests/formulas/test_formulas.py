"""Formulas as models and as files."""

import json
import random

import pytest

import subreg
from formula_oracle import ALPHABET, WORDS, is_true, random_text
from subreg import Formula, InputError, LimitExceeded


def verdicts(model, words=WORDS):
    return [verdict.accepted for verdict in model.check(words)]


def typed(tmp_path, text):
    (path := tmp_path / "typed.formula").write_bytes(text.encode())
    return subreg.load(path)


@pytest.mark.parametrize("seed", range(40))
def test_every_route_to_a_verdict_follows_the_definition(seed, tmp_path):
    model = Formula.parse(random_text(random.Random(seed)), ALPHABET)
    expected = [is_true(model.expression, word) for word in WORDS]
    assert verdicts(model) == verdicts(model.automaton()) == expected
    assert [verdict.accepted for verdict in model.check(WORDS, max_violations=0)] == expected
    for name in ("m.formula", "m.json"):
        subreg.save(model, tmp_path / name)
        assert subreg.load(tmp_path / name).expression == model.expression


@pytest.mark.parametrize(
    ("text", "regex"),
    [
        ("not <a b>", "b*a*"),
        ("<^ a> and <b $>", "a(a|b)*b"),
        ("<a> implies <a ... b>", "b*|(a|b)*a(a|b)*b(a|b)*"),
        ("0 mod 2 <a>", "b*(ab*ab*)*"),
        ("2 to 3 <a>", "b*ab*ab*(ab*)?"),
        ("at most 0 <b>", "a*"),
        ("<^ $ on {a}>", "b*"),
        ("*a a on {a}", "b*(ab*)?"),
        ("NOT (<a> OR <b>) or false", "()"),
    ],
)
def test_the_notation_means_what_it_says(text, regex):
    assert subreg.compare(Formula.parse(text, "ab"), f"regex:{regex}").equivalent


def test_a_rejection_names_the_condition_that_failed_and_its_place():
    model = Formula.parse("not <a a on {a b}>\n<b>\n<c>", ALPHABET)
    first, second = model.violations("caca")
    assert (first.places, first.tier) == ((1, 3), {"a", "b"})
    assert list(first.lines()) == [
        "fails: not ⟨a a on {a b}⟩",
        "  ⟨a a on {a b}⟩ occurs once: c [a] c [a]",
    ]
    assert list(second.lines()) == ["fails: ⟨b⟩", "  ⟨b⟩ does not occur"]
    (verdict,) = model.check(["caca"], max_violations=1)
    assert (len(verdict.violations), verdict.more_violations) == (1, True)
    assert list(map(str, model.violations("aaz"))) == ["unknown symbol z"]


def test_a_formula_is_said_in_a_sentence():
    model = Formula.parse("not <^ a on {a b}> and 1 mod 2 <c>", ALPHABET)
    assert model.sentence == (
        "A word is good if its tier {a b} does not have “a” at the start, "
        "and it has “c” an odd number of times."
    )


def test_stretches_are_judged_one_by_one(tmp_path):
    model = typed(tmp_path, "within: +\nalphabet: a b\nnot <a a>\nend")
    assert model.accepts("a+a")
    assert model.violations("ba+baa")[0].places == (4, 5)


def test_classes_and_variables_survive_saving(tmp_path):
    model = typed(
        tmp_path,
        "\ufeff# mine\r\nAlphabet: a i t\r\n\r\nclass [+back] {a}\r\nclass [-back] {i}\r\n"
        "class [+syl] {a i}\r\n*[αback][-αback] on [+syl]\r\n<[+syl] $>  # open\r\nEND\r\n",
    )
    for name in ("m.formula", "m.json"):
        subreg.save(model, tmp_path / name)
        opened = subreg.load(tmp_path / name)
        assert verdicts(opened, ["tata", "tati", "tat"]) == [True, False, False]
        assert subreg.show(opened) == subreg.show(model)


@pytest.mark.parametrize(
    "symbol", ["on", "not", ">", "⟩", "<", "#", "…", "...", "^", '"', "[", "}"]
)
def test_any_symbol_reads_back(symbol, tmp_path):
    good, bad = [["x", symbol], [symbol, "x"], ["x", "x"]], [[symbol] * 2, ["x", symbol, symbol]]
    model = subreg.learn(good * 2, "formula", bad=bad, exact=True)
    assert symbol in model.expression.atom.factor.symbols
    subreg.save(model, tmp_path / "m.formula")
    assert subreg.load(tmp_path / "m.formula").expression == model.expression


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("<a> and <b> or <a a>", "can be read in two ways"),
        ("<a> and", "ends too soon"),
        ("(<a>", "ends too soon"),
        ("a b", "cannot read `a b`"),
        ("<z>", "has no z"),
        ("<a ...>", "needs a symbol on either side"),
        ("<a b on {a}>", "tier"),
        ("3 mod 2 <a>", "above the remainder"),
        ("tier {a}", "names its own tier"),
        ("0 -> 1 on {a}", "final"),
    ],
)
def test_a_wrong_line_is_named(line, message, tmp_path):
    with pytest.raises(InputError, match=f"typed.formula.*{message}"):
        typed(tmp_path, f"alphabet: a b\n{line}\nend")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("alphabet: a\n<a>", "cut short"),
        ("<a>\nend", "alphabet: a b c"),
        ("alphabet: a\nend", "no condition"),
        ("items: trees\nalphabet: a\n<a>\nend", "for words"),
    ],
)
def test_a_file_that_lacks_a_part_is_refused(text, message, tmp_path):
    with pytest.raises(InputError, match=message):
        typed(tmp_path, text)


def test_limits():
    with pytest.raises(LimitExceeded, match="nested"):
        Formula.parse("(" * 1_000 + "<a>" + ")" * 1_000, "a")
    with pytest.raises(LimitExceeded, match="states"):
        Formula.parse("<a" + " []" * 30 + " $>", "ab").automaton(1_000)


def test_an_automaton_can_be_typed(tmp_path):
    model = typed(tmp_path, "alphabet: a b c\n0 -> 1 on {a}\n1 → 0 on {b}\nfinal 0\nend")
    assert subreg.compare(model, "regex:(ab)*").equivalent
    assert model.alphabet == ALPHABET


def test_a_page_and_a_listing_show_the_formula(tmp_path):
    model = Formula.parse('not <"<b>" a>', ["<b>", "a"])
    subreg.write_report(model, tmp_path / "page.html", check=[["<b>", "a"]])
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "fails: not ⟨&lt;b&gt; a⟩" in page
    assert "<b> a" not in page
    assert json.loads(subreg.show(model, "json"))["formula"] == "not ⟨<b> a⟩"
