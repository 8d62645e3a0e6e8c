"""A `.lexicon` file is read as it was meant, and has the trees of its Minimalist grammar."""

import random
from collections import Counter
from itertools import chain, islice

import pytest

import lexicon_oracle as oracle
import subreg
from helpers import EXAMPLES

QUESTIONS = ":: V+ wh+ C-\nsleep :: D+ V-\nwho :: D- wh-\n"


def label(item):
    """Of a silent item in Stabler's notation."""
    signs = {"=": "+", "+": "+", "-": "-"}
    return "::" + ":".join(f[1:] + signs[f[0]] if f[0] in signs else f + "-" for f in item)


def bracketed(tree):
    return "(" + " ".join([label(tree[0]), *map(bracketed, tree[1])]) + ")"


def random_items(generator):
    def licensees(*weights):
        return generator.choices(["-f", "-g"], k=generator.choices(range(3), weights)[0])

    items = [("d",), ("d", "-f"), ("d", "-g"), ("=d", "c"), ("=c", "+f", "c"), ("=c", "+g", "c")]
    items.append(("d", *licensees(0, 1, 3)))
    for _ in range(2):
        later = generator.choices(["=d", "+f", "+g"], k=generator.randint(1, 3))
        items.append((generator.choice(["=c", "=d"]), *later, "c", *licensees(4, 1, 1)))
    return sorted(set(items))


def test_random_lexicons_have_the_trees_of_their_minimalist_grammars(write):
    outcomes = Counter()
    for seed in range(25):
        items = random_items(random.Random(seed))
        text = "sizes: 2..9\n" + "".join(f":: {' '.join(item)}\n" for item in items)
        try:
            model = subreg.load(write("random.lexicon", text))
        except subreg.InputError as error:
            outcomes["Shortest Move" in str(error) or "another order" in str(error)] += 1
            continue
        outcomes["tiers" if model.has_grammar_file else "movement"] += 1
        sized = (islice(oracle.well_selected(items, "c", size), 300) for size in range(1, 7))
        trees = list(chain.from_iterable(sized))
        expected = [oracle.is_complete(tree, "c") for tree in trees]
        texts, machine = list(map(bracketed, trees)), subreg.tree_automaton(model)
        assert [verdict.accepted for verdict in model.check(texts)] == expected, text
        assert list(map(machine.accepts, texts)) == expected, text
        by_label = {label(item): item for item in items}

        def plain(tree, by_label=by_label):
            return by_label[tree.label], list(map(plain, tree.children))

        assert all(oracle.is_complete(plain(tree), "c") for tree in subreg.sample(model, 30)), text
    assert not outcomes[False]
    assert outcomes["movement"] >= 8
    assert outcomes["tiers"] >= 1


ORDERED = """
:: C+ nom+ C-
:: C+ wh+ C-
see :: D+ D+ C-
it :: D-
who :: D- nom- wh-
what :: D- wh-
"""
NOM, WH, SEE = "(::C+:nom+:C- {})", "(::C+:wh+:C- {})", "(see::D+:D+:C- (who::D-:nom-:wh-) {})"


def test_licensees_are_checked_in_their_order(write):
    model = subreg.load(write("l.lexicon", ORDERED))
    alone, with_what = SEE.format("(it::D-)"), SEE.format("(what::D-:wh-)")
    assert model.accepts(WH.format(NOM.format(alone)))
    assert not model.accepts(NOM.format(WH.format(alone)))
    # Until it has its case, `who` does not compete with `what`.
    assert model.accepts(WH.format(NOM.format(WH.format(with_what))))
    assert not model.accepts(WH.format(WH.format(NOM.format(with_what))))
    assert model.accepts(
        WH.format(NOM.format(alone)).replace("who::D-:nom-:wh-", "wh-:qui:nom-:D-")
    )


def test_such_a_lexicon_is_saved_shown_and_explains_itself(run, write):
    subreg.save(subreg.load(write("l.lexicon", ORDERED)), "l.json")
    assert run("compare", "l.json", "l.lexicon").out == "Equivalent.\n"
    assert "movement of nom, wh in the order" in run("show", "l.json").out
    assert (
        run("show", "l.json", "--format", "json").json["constraints"][-1]["name"][:8] == "movement"
    )
    tree = NOM.format(WH.format(SEE.format("(it::D-)")))
    (violation,) = subreg.load("l.json").violations(tree)
    assert violation.at == (1,)
    with pytest.raises(subreg.SubregError):
        subreg.save(subreg.load("l.json"), "l.grammar")


def test_a_licensor_attracts_only_from_what_was_selected_before_it(write):
    text = "start: t\n:: =v +k t\nsee :: =d +k =d v\nshe :: d -k\nit :: d\n"
    assert set(map(str, subreg.sample(write("l.lexicon", text), 10))) == {
        "(::v+:k+:t- (see::d+:k+:d+:v- (she::d-:k-) (she::d-:k-)))"
    }


@pytest.mark.parametrize(
    ("heads", "tree"),
    [
        (":: T+ nom+ C-\n:: D+ nom+ T-", "(::T+:nom+:C- (::D+:nom+:T- (he::D-:nom-:nom-)))"),
        (":: D+ nom+ nom+ C-", "(::D+:nom+:nom+:C- (he::D-:nom-:nom-))"),
    ],
)
def test_a_repeated_licensee_is_checked_twice(write, heads, tree):
    lexicon = write("l.lexicon", f"{heads}\n:: D+ nom+ C-\nhe :: D- nom- nom-\n")
    assert set(map(str, subreg.sample(lexicon, 20))) == {tree}


def test_the_english_fragment_is_stated_on_tiers():
    stated = set(map(str, subreg.load(EXAMPLES / "english.lexicon").constraints()))
    assert "under [wh+] exactly 1 [wh-] on {wh+, wh-}" in stated


@pytest.mark.parametrize(
    "text",
    [
        *(QUESTIONS.replace("wh-", "wh" + dash) for dash in "\u2013\u2014\u2212\u2011\u207b"),
        QUESTIONS.replace("+", "\u207a").replace("-", "\u2013") + "start: C\u2013",
        QUESTIONS.replace("+ ", "+, "),
        ":: =V +wh C\nsleep :: =D V\nwho :: D -wh",
        ":: =>V +wh C\nsleep :: D= V\nwho :: D \u2013wh",
    ],
)
def test_other_spellings_of_the_signs_are_read_as_meant(write, text):
    plain, model = subreg.load(write("a.lexicon", QUESTIONS)), subreg.load(write("b.lexicon", text))
    assert model.alphabet == plain.alphabet == ("::V+:wh+:C-", "sleep::D+:V-", "who::D-:wh-")
    assert list(model.constraints()) == list(plain.constraints())


@pytest.mark.parametrize(
    ("written", "weight"),
    [("2,5", 2.5), ("1e-3", 0.001), ("2.", 2), ("0,125", 0.125), ("1E2", 100)],
)
def test_a_weight_is_read_as_meant(write, written, weight):
    model = subreg.load(write("l.lexicon", f"a :: C- 3 sg {written}"))
    assert model.label_weights == {"a::C-:3:sg": weight}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("what :: D- -wh", "l.lexicon:4: `-wh` is in Stabler's notation, but `V+` on line 1"),
        ("see :: =D D+ V-", "`=D` is in Stabler's notation"),
        ("it :: D- 1,000", "may be 1000 or 1.000"),
        ("it :: D- 1 000", "may be one weight, or a feature and a weight"),
        ("it :: D- 1/2", "cannot read the weight `1/2`"),
        ("it :: D- -2", "above 0"),
        ("it :: D- 0.5 acc", "A weight comes last"),
        ("what :: D- wh -", "cannot read the feature '-'"),
        ("what :: D- wh-;", "cannot read the feature 'wh-;'"),
        ("what :: D- wh-2", "lacks a space after `wh-`"),
        ("see :: D+D+ V-", "cannot read the feature 'D+D+'"),
        (":: V+ wh+ wh+ C-", "Shortest Move Constraint"),
        (":: wh+ V+ V-", "`wh+` comes before any argument"),
        (":: V+ f+ V-\na :: D- f- wh-\nb :: D- wh- f-", "line 5 has the same features"),
        ("wh- :: D-", "the word `wh-` is also a feature"),
        ("start: C\nstart: V", "another `start:`"),
    ],
)
def test_what_cannot_be_read_in_one_way_gets_a_message(run, write, line, message):
    result = run("sample", write("l.lexicon", QUESTIONS + line))
    assert (result.status, message in result.err) == (2, True), result.err


def test_in_stablers_notation_an_item_has_one_category(run, write):
    result = run("sample", write("l.lexicon", ":: =d c\nher :: d acc"))
    assert (result.status, "`case=acc`" in result.err) == (2, True)


def test_an_entry_that_nothing_selects_is_named(run, write):
    result = run("sample", write("l.lexicon", QUESTIONS + "it :: d-"))
    assert "l.lexicon:4: no item selects the category `d`" in result.err
