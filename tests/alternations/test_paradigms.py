"""Learning from paradigms, and filling them."""

import random
from pathlib import Path

import planted_rules as planted
import pytest

import subreg
from subreg.alternations.paradigms.tables import filled_rows, learn_from_paradigms
from subreg.alternations.rules import Affixes

TABLE = """\
Gloss\tsingular\tplural\tdiminutive
wheel\trat\trada\trading
people\tlit\tlida\tliding
sweat\tpot\tpota\tpoting
house\tdom\tdoma\tdoming
mud\tmut\tmuda\t
cat\tkat\t-\tkating
"""
LEARN = ("alternations", "learn", "--paradigms")


def planted_table(texts, affixes, count, seed=0):
    chance, rules = random.Random(seed), planted.rule_set(texts)
    shapes = chance.choices(["CVC", "CVCVC", "CVCV"], [3, 2, 1], k=count)
    stems = [tuple(chance.choice("aiu" if c == "V" else "ptkbdgszmn") for c in s) for s in shapes]
    return stems, [tuple(rules.apply(each.around(stem)) for each in affixes) for stem in stems]


def learned(rows):
    return learn_from_paradigms(rows, "xyz"[: len(rows[0])], range(len(rows)), planted.rule_set([]))


def test_a_stem_may_show_whole_in_no_cell():
    affixes = (Affixes("x"), Affixes("y", suffix=("o", "l")), Affixes("z", ("l", "e"), ("o",)))
    texts = ["[-son] → [-voi] / _ #", "[+high] → a / _ [-syl] o"]
    stems, rows = planted_table(texts, affixes, 40)
    assert any(
        all("".join(stem) not in "".join(c) for c in row)
        for stem, row in zip(stems, rows, strict=True)
    )
    found = learned(rows[:30])
    assert (found.stems, found.rules.affixes, found.evidence.exceptions) == (
        stems[:30],
        affixes,
        [],
    )
    filled = filled_rows(found.rules, [(first, second, None) for first, second, _ in rows[30:]])
    assert [(row.stem, row.forms) for row in filled] == list(zip(stems, rows, strict=True))[30:]


def test_sounds_that_are_lost_stay_in_the_stem_and_row_order_is_idle():
    affixes = (Affixes("x"), Affixes("y", suffix=("o",)))
    stems, rows = planted_table(["[-son] → ∅ / _ #"], affixes, 20)
    assert learned(rows).stems == stems == learned(rows[::-1]).stems[::-1]


def test_a_table_without_alternations_has_no_rules():
    stems, rows = planted_table([], (Affixes("x", ("e",)), Affixes("y", suffix=("o", "r"))), 30)
    found = learned(rows)
    assert (found.stems, found.rules.rules) == (stems, ())


def test_learn_and_fill_by_the_commands(run, write):
    found = run(*LEARN, write("t.tsv", TABLE), "--header", "-o", "m.rules", "--json").json
    assert list(map("".join, found["stems"])) == ["rad", "lid", "pot", "dom", "mud", "kat"]
    assert (found["prefixes"], found["suffixes"]) == ([[]] * 3, [[], ["a"], list("ing")])
    assert ([rule["rule"] for rule in found["rules"]], found["exceptions"]) == (["d → t / _ #"], [])
    whole = TABLE.replace("muda\t", "muda\tmuding").replace("-", "kata")
    assert run("alternations", "fill", "m.rules", "t.tsv").out == whole
    quoted = write("q.tsv", TABLE.replace("muda\t", 'muda\t""'))
    assert run("alternations", "fill", "m.rules", quoted).out == whole
    new = run("alternations", "fill", "m.rules", write("n.csv", "Plural,note\nnoda,=1\nxa,\n"))
    assert new.out == "Plural,note,singular,diminutive\nnoda,'=1,not,noding\nxa,,,\n"
    assert (new.status, "left gaps in 1 row, the first on line 3" in new.err) == (1, True)
    assert run("alternations", "fill", "m.rules", "-", stdin="gam\n").out == "gam\tgama\tgaming\n"


def test_fill_undoes_rules_and_owns_up_to_a_bad_fit(run, write):
    rules = "alphabet: p t d a i s\nt → s / _ i\ni → ∅ / s _ #\nd → t / _ #\n"
    write("m.rules", rules + "column one: _ + i\ncolumn two: _ + a\ncolumn three: _\n")
    (row,) = subreg.fill_paradigms("m.rules", [("pas", None, "pat")])
    assert row == (tuple("pat"), (tuple("pas"), tuple("pata"), tuple("pat")), True)
    done = run("alternations", "fill", "m.rules", write("t.tsv", "padi\tdapa\t\n"))
    assert "do not fit the given forms of 1 row" in done.err
    assert "no affixes" in run("alternations", "fill", write("n.rules", rules), "t.tsv").err


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (TABLE + "dog\tpas\n", ["--header"], "t.tsv:8: the table is ragged"),
        (TABLE + "dog\ta\tb\tc\td\n", ["--header"], "t.tsv:8: the table is ragged"),
        (TABLE, [], "looks like a header"),
        (TABLE.replace("plural", "Singular"), ["--header"], "two columns are named"),
        (
            TABLE.replace("\n", "\tdual\n", 1).replace("g\n", "g\t\n").replace("a\t\n", "a\t\t\n"),
            ["--header"],
            "`dual` has no form",
        ),
        (TABLE, ["--columns", "singular,dual"], "does not name one column"),
    ],
)
def test_a_bad_table_gets_a_message(run, write, text, options, message):
    done = run(*LEARN, write("t.tsv", text), *options, "-o", "m.rules")
    assert (done.status, Path("m.rules").exists()) == (2, False)
    assert message in done.err


def test_a_textbook_problem(data):
    pytest.importorskip("panphon")
    path = data / "alternations/paradigms/Odden_1.3_Korean.tsv"
    found = subreg.learn_paradigms(path, features="ipa", header=True)
    wanted = path.with_suffix(".stems").read_text(encoding="utf-8").replace(" ", "").split()
    assert list(map("".join, found.stems)) == wanted


def test_rules_with_diacritics_and_three_variables_read_back(write):
    pytest.importorskip("panphon")
    rules = "[+◌́] → [-◌́] / _ [+◌́] on [+syl]\nm → [αcor βhi γback] / _ [-syl αcor βhi γback]\n"
    typed = subreg.load_rules(write("t.rules", f"features: ipa\nalphabet: a á m n ŋ t k\n{rules}"))
    subreg.save_rules(typed, "s.rules")
    assert subreg.load_rules("s.rules").rules == typed.rules
    assert "".join(subreg.load_rules("s.rules").apply("ámtámká")) == "antaŋká"


def test_one_column_still_has_its_affix(run, write):
    done = run(*LEARN, write("t.txt", "kutan\nkulem\nkupir\nkusod\nkubag\n"), "--json")
    assert (done.json["prefixes"], done.json["stems"][0]) == ([["k", "u"]], ["t", "a", "n"])
    assert "no row has two forms" in done.err
