"""Feature tables as people save them, IPA features, and the names of classes."""

import logging
import pickle
import random
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import subreg
from helpers import EXAMPLES
from subreg import Constraint, InputError
from subreg.constraints.classes import SymbolClass
from subreg.constraints.features import FeatureTable
from subreg.constraints.printer import class_text
from subreg.constraints.scope import Scope
from subreg.formats.sheets import ipa_features
from subreg.formats.sheets.feature_tables import FeatureSheet
from subreg.grammars.naming import Namer

TABLE = "symbol,voice,back\nɡ,+,0\nt,-,0\na,+,+\ne,+,-\n"
VALUES = {"+voice": set("ɡae"), "-voice": {"t"}, "+back": {"a"}, "-back": {"e"}}


def turned(text):
    rows = [line.split(",") for line in text.splitlines()]
    return "".join(",".join(column) + "\n" for column in zip(*rows, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        turned(TABLE),
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        TABLE.replace(",", "\t").replace("\n", "\t\t\r\n"),
        TABLE.replace(",", "\t").removeprefix("symbol"),
        TABLE.replace(",", "   ").removeprefix("symbol"),
        TABLE.removeprefix("symbol,"),
        "sep=;\nMy features;;\n;;\n" + TABLE.replace(",", ";").replace("t;", "\nt;"),
        "Features, 2024\n" + turned(TABLE),
        "".join(f",{line}\n" for line in TABLE.splitlines()),
        TABLE.replace("-", "−").replace("+", "'+").replace(",0", ","),
        TABLE.replace(",", '","').replace("\n", '"\n"').join(['"', '"']),
        TABLE + "t,-,0\nunused,-,+\n",
        "voice,back,symbol,remark\n+,0,ɡ,rare\n-,0,t,\n+,+,a,\n+,-,e,\n",
        "No.,name,IPA,voice,back,x,y\n1,gee,ɡ,+,0,0,0\n2,tee,t,-,0,0,0\n3,ah,a,+,+,0,0\n4,eh,e,+,-,0,0",
    ],
)
@pytest.mark.parametrize("name", ["f.csv", "f.txt"])
def test_a_table_is_the_same_however_it_was_saved(write, text, name):
    assert FeatureSheet(write(name, text)).table("ɡtae").values == VALUES


def test_a_table_on_its_side_gives_the_same_grammar(write):
    text = (EXAMPLES / "lexicon-features.csv").read_text(encoding="utf-8")
    names = (
        write("a.csv", text),
        write("b.tsv", turned(text).replace(",", "\t").replace("\n", "\t\r\n")),
    )
    one, other = (subreg.learn(EXAMPLES / "lexicon.txt", "robust", features=n) for n in names)
    assert one.support
    assert subreg.show(one) == subreg.show(other)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not a feature table"),
        ("gato\ntega\n", "not a feature table"),
        (TABLE.replace("t,-,0", "t,-,maybe"), "f.csv:3: `maybe` under `back` is not"),
        (TABLE.replace("t,-,0", "t,-"), "f.csv:3: `t` has 1 value"),
        (TABLE.replace("t,-,0", "t,-,0,+"), "f.csv:3: `t` has 3 values"),
        (TABLE + "t,+,0\n", "f.csv:6: the symbol `t` comes twice"),
        (TABLE.replace("back", "voice"), "f.csv:1: the feature `voice` comes twice"),
        (TABLE + ",+,+\n", "f.csv:6: a symbol has values but no name"),
        (TABLE.replace("e,+,-\n", ""), r"lacks: e \(U\+0065\)"),
    ],
)
def test_a_faulty_table_gets_a_message(write, text, message):
    with pytest.raises(InputError, match=message):
        FeatureSheet(write("f.csv", text)).table("ɡtae")


def test_a_look_alike_is_named_with_both_code_points(run, write):
    table = write("f.csv", TABLE + "o,+,+\n")
    result = run("learn", write("w.txt", "gato\n"), "--learner", "robust", "--features", table)
    assert result.status == 2
    assert "g (U+0067) though it has ɡ (U+0261)" in result.err


def test_ipa_features_are_panphons_and_no_symbol_is_dropped(caplog):
    theirs = pytest.importorskip("panphon").FeatureTable()
    known = ["t͡ʃʰ", "aː", "ẽ", "ɡ", "i̯", "e"]
    with caplog.at_level(logging.WARNING):
        ours = ipa_features.IpaFeatures().table([*known, "g", "eˣ", "‿"]).values

    def values_of(symbol):
        return {value for value, having in ours.items() if symbol in having}

    for symbol in known:
        signed = {"-+"[sign > 0] + name for name, sign in theirs.fts(symbol).items() if sign}
        assert values_of(symbol) == signed | {"-ˣ"}
    assert values_of("eˣ") ^ values_of("e") == {"+ˣ", "-ˣ"}
    assert (values_of("g"), values_of("‿")) == (values_of("ɡ"), set())
    assert all(text in caplog.text for text in ("g (U+0067) for ɡ (U+0261)", ": eˣ", ": ‿"))
    with pytest.raises(InputError, match="most symbols are not IPA"):
        ipa_features.IpaFeatures().table(["NOUN", "VERB"])


def test_without_panphon_the_message_says_how_to_install_it(run, monkeypatch):
    monkeypatch.setattr(ipa_features, "find_spec", lambda name: None)
    result = run("learn", EXAMPLES / "abc.txt", "--learner", "robust", "--features", "ipa")
    assert (result.status, 'pip install ".[ipa]"' in result.err) == (2, True)


ALPHABET = frozenset("abcdefghijkl")
subsets = st.frozensets(st.sampled_from(sorted(ALPHABET)), min_size=1)
tables = st.lists(subsets.map(ALPHABET.difference) | subsets, max_size=6).map(
    lambda sets: FeatureTable({f"+f{n}": symbols for n, symbols in enumerate(sets)})
)


@given(tables, subsets, st.sets(st.integers(0, 5)), subsets)
def test_a_name_is_the_shortest_description(table, tier, chosen, other):
    natural = table.members([v for v in table.values if int(v[2:]) in chosen], tier)
    for symbols in filter(None, (frozenset(natural), other & tier)):
        fitting = [
            f"[{' '.join(values)}]"
            for size in range(len(table.values) + 1)
            for values in combinations(table.values, size)
            if tier.intersection(*map(table.values.get, values)) == symbols
        ]
        named = Namer(table).named(symbols, tier)
        assert named == symbols
        by_the_rest = [f"{{[] except {' '.join(sorted(tier - symbols))}}}"] * (len(symbols) > 8)
        assert (class_text(named) if isinstance(named, SymbolClass) else None) == next(
            iter(fitting + by_the_rest), None
        )


@given(tables, subsets)
def test_a_tiers_name_reads_back_as_the_tier(table, off):
    tier = ALPHABET - off | {"a"}
    text = f"*a a on {class_text(Namer(table).named_tier(tier, ALPHABET))}"
    header = subreg.ListedGrammar(ALPHABET, [])
    assert Scope(header.alphabet, table=table).constraint(text).tier == tier


HEAD = "items: words\nalphabet: a e i t [+x]\nclass [+syl] {a e i}\nclass [-back] {e i}\n"


@pytest.mark.parametrize(
    ("line", "positions", "tier"),
    [
        ("*[+syl][+syl -back] on []", ["aei", "ei"], {"a", "e", "i", "t", "[+x]"}),
        ("*[] [−back] on [+syl]", ["aei", "ei"], "aei"),
        ("tier {[-back] t}\n*[+syl]{t i}", ["ei", "ti"], "eit"),
        ("*{[] except t}{[+syl] except a} on {[] except e [+x]}", ["ai", "i"], "ait"),
    ],
)
def test_a_typed_class_is_read_within_its_tier(write, line, positions, tier):
    (constraint,) = subreg.load(write("g.grammar", f"{HEAD}{line}\nend")).constraints()
    assert constraint == Constraint(subreg.Factor.of(map(frozenset, positions)), tier)
    assert str(pickle.loads(pickle.dumps(constraint))) == str(constraint)


def test_a_symbol_that_looks_like_a_class_is_still_a_symbol(write):
    (constraint,) = subreg.load(write("g.grammar", HEAD + "*a [+x] on {a [+x]}\nend")).constraints()
    assert constraint.factor.positions == ("a", "[+x]")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("*[+high] a on []", r"5: no symbols are listed for \+high"),
        ("class [+syl] {a}", "defined twice"),
        ("class [+a +b] {a}", "one feature value"),
        ("class [+round] {o}", "has no o"),
        ("*[-back] a on {a t}", "an empty class"),
        ("*a a on {[+syl] except t}", r"list some of the symbols of \[\+syl\]: {a e i}"),
        ("*a a on {[] except}", "list some of the symbols"),
    ],
)
def test_a_faulty_class_gets_a_message(write, line, message):
    with pytest.raises(InputError, match=message):
        subreg.load(write("g.grammar", f"{HEAD}{line}\nend"))


def test_a_symbol_called_except_takes_nothing_out_of_a_union():
    alphabet = [*"ghijklmnopqrstuvwxyz", "except"]
    table = FeatureTable({"+f": "ghijklmn"})
    tier = Namer(table).named_tier(frozenset([*"ghijklmnz", "except"]), frozenset(alphabet))
    assert class_text(tier) == '{[+f] "except" z}'
    header = subreg.ListedGrammar(alphabet, [])
    assert (
        Scope(header.alphabet, table=table).constraint(f"*z z on {class_text(tier)}").tier == tier
    )


@pytest.mark.parametrize("last", ["t", "[]", "except"])
def test_a_learned_grammars_names_read_back(write, last):
    rng = random.Random(0)
    others = [*"bcdefghijklm", last]
    words = [[rng.choice(["a", *others]), *rng.choices(others, k=4), "a"] for _ in range(900)]
    model = subreg.learn(words, "robust")
    text = str(subreg.show(model))
    assert ("*{[] except a} ⋉ on []" in text) == (last != "[]")
    assert list(subreg.load(write("g.grammar", text)).constraints()) == list(model.constraints())


def test_a_name_is_dropped_on_a_tier_where_it_would_mean_more():
    front = Namer(FeatureTable({"-back": "äei"})).named(frozenset("ä"), frozenset("aä"))
    assert isinstance(Constraint(subreg.Factor("a", front), "aä").factor.right, SymbolClass)
    assert Constraint(subreg.Factor("a", front), "aäe").ban("words") == "*a {ä}"


@pytest.mark.parametrize(("separator", "contour"), [("\t", "+,-"), (",", '"-,+,0"'), (";", "-,+")])
def test_contours_have_both_values_and_n_has_none(write, separator, contour):
    rows = [["", "nasal", "low"], ["mb", contour, "n"], ["n", "+", "."], ["a", "-", "+"]]
    sheet = FeatureSheet(write("f.txt", "\n".join(map(separator.join, rows))))
    assert sheet.table(["mb", "n", "a"]).values == {
        "+nasal": {"mb", "n"},
        "-nasal": {"mb", "a"},
        "+low": {"a"},
    }
