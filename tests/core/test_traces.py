"""Fillers and gaps in the styles of several treebanks. The sentences are invented."""

import random

import pytest

import subreg
from subreg.core.errors import InputError, LimitExceeded
from subreg.core.movement.penn_labels import parsed_label

STYLES = {
    "Penn question": (
        "( (SBARQ (WHNP-1 (WP What)) (SQ (VBD did) (NP-SBJ-2 (PRP you)) (VP (VB try) (S (NP-SBJ"
        " (-NONE- *-2)) (VP (TO to) (VP (VB eat) (NP (-NONE- *T*-1))))))) (. ?)) )",
        ["SBARQ SQ VP S VP VP NP"],
        {"argument-gap": 1},
    ),
    "Penn relative with a silent operator, and colons as tags": (
        "(NP (NP (NN day)) (: ;) (SBAR (WHADVP-1 (-NONE- 0)) (S (NP-SBJ (PRP we)) (: --) (VP"
        " (VBD met) (ADVP-TMP (-NONE- *T*-1))))))",
        ["SBAR=relative S VP ADVP-TMP"],
        {},
    ),
    "Penn topic": (
        "(S (S-TPC-1 (NP-SBJ (PRP it)) (VP (VBD rained))) (NP-SBJ (PRP he)) (VP (VBD said)"
        " (SBAR (-NONE- 0) (S (-NONE- *T*-1)))))",
        ["S VP SBAR=0 S"],
        {},
    ),
    "Penn parenthetical that cites the whole sentence": (
        "( (S-1 (NP-SBJ (NP (NN rain)) (SBAR (WHNP-2 (WDT which)) (S (NP-SBJ (-NONE- *T*-2)) (VP"
        " (VBD fell))))) (PRN (S (NP-SBJ (PRP he)) (VP (VBD said) (S (-NONE- *T*-1))))) (VP ran)))",
        ["SBAR=relative S NP-SBJ"],
        {"displaced-gap": 1},
    ),
    "across the board": (
        "(SBAR (WHNP-1 who) (S (NP-SBJ we) (VP (VP (V saw) (NP *T*-1)) (CC and) (VP (V paid)"
        " (NP *T*-1)))))",
        ["SBAR=WH S VP VP NP"] * 2,
        {},
    ),
    "out of one conjunct": (
        "(SBAR (WHNP-1 who) (S (NP-SBJ we) (VP (VP (V ate)) (CC and) (VP (V paid) (NP *T*-1)))))",
        ["SBAR=WH S VP VP=conjunct NP"],
        {},
    ),
    "historical": (
        "( (IP-MAT (NP-SBJ (N man) (CP-REL *ICH*-2)) (VBD came) (CP-REL-2 (WNP-1 0) (C that)"
        " (IP-SUB (NP-OB1 *T*-1) (NP-SBJ *pro*) (VBD saw)))) (ID TEXT,1.1))",
        ["CP-REL IP-SUB NP-OB1"],
        {"displaced-gap": 1},
    ),
    "historical, across the board": (
        "(CP-REL (WNP-1 0) (C that) (IP-SUB (IP-SUB (NP-SBJ *T*-1) (VBD came)) (CONJP (CONJ and)"
        " (IP-SUB=2 (NP-SBJ *T*-1) (VBD left)))))",
        ["CP-REL IP-SUB IP-SUB NP-SBJ", "CP-REL IP-SUB CONJP-ATB IP-SUB NP-SBJ"],
        {},
    ),
    "historical, with one trace for all conjuncts": (
        "(CP-REL (WNP-1 0) (C that) (IP-SUB (IP-SUB (NP-SBJ *T*-1) (VBD came)) (CONJP (CONJ and)"
        " (IP-SUB (NP-SBJ *con*) (VBD left)))))",
        ["CP-REL IP-SUB IP-SUB NP-SBJ"],
        {},
    ),
    "CHILDES": (
        "(ROOT (SBARQ (WHNP-1-<INANIM>-<THEME-V1> (WP what)) (SQ (NP-2-<ANIM> (PRP he)) (VP"
        " (VBZ-<V1> seems) (SBAR (COMP that) (S (NP (-NONE-A-RAISE- *T*-2)) (VP (VB like) (NP"
        " (-NONE-ABAR-WH- *T*-1)))))))))",
        ["SBARQ SQ VP SBAR=that S VP NP"],
        {"argument-gap": 1},
    ),
    "Chinese": (
        "<DOC>\n<DATE>1997 </DATE>\n<S ID=1>\n( (NP (CP (WHNP-1 (-NONE- *OP*)) (CP (IP (NP-SBJ"
        " (-NONE- *pro*)) (VP (VV 买) (NP-OBJ (-NONE- *T*-1)))) (DEC 的))) (NP (NN 书))) )\n</S>",
        ["CP=relative CP=0 IP VP NP-OBJ"],
        {},
    ),
    "Arabic": (
        "(SBAR (WHNP-1 (REL man)) (S (VP (PV jaa) (NP-SBJ-1 (-NONE- *T*)))))",
        ["SBAR=WH S VP NP-SBJ"],
        {},
    ),
    "an index that is used twice": (
        "(SBARQ (WHNP-1 who) (SQ (NP-SBJ *T*-1) (VP (V asked) (SBAR (WHNP-1 what) (S (NP-SBJ he)"
        " (VP (V ate) (NP *T*-1)))))))",
        ["SBARQ SQ NP-SBJ", "SBAR=WH S VP NP"],
        {},
    ),
    "a wrong index": (
        "(SBARQ (WHNP-1 who) (SQ (NP-SBJ *T*-1) (VP (V asked) (SBAR (WHNP-2 what) (S (NP-SBJ he)"
        " (VP (V ate) (NP *T*-3)))))))",
        ["SBARQ SQ NP-SBJ"],
        {"unpaired-gap": 1, "unpaired-filler": 1},
    ),
}


@pytest.mark.parametrize("style", STYLES)
def test_paths_and_other_links(write, style):
    text, paths, others = STYLES[style]
    path = write("t.mrg", text)
    assert [" ".join(each.labels) for each in subreg.gap_paths(path)] == paths
    census = subreg.learn(path, "islands").census
    assert {name: n for name, n in census.items() if n} == {"dependencies": len(paths), **others}


@pytest.mark.parametrize(
    "text",
    ["NP-1-<ANIM>-<AGENT-V1>", "NP-<ANIM>-1", "NP-1<V1>", "NP-1-<A>_<B-V1>", "NP-1-<AGENT-<V1>",
     "NP-1-<ANIM>-THEME-V1>", "NP-1>", "NP-1-<A>-V1>", "NP-1-<AGENT", "NP=2-1"],
)  # fmt: skip
def test_semantic_tags_as_they_are_typed(text):
    assert parsed_label(text)[:3] == ("NP", (), "1")


def test_a_tree_given_as_an_object_or_read_twice_is_the_same(write):
    text = STYLES["CHILDES"][0]
    (marked,) = subreg.read(write("t.parsed", text), traces=True)
    for given in subreg.Tree.parse(text), marked:
        (path,) = subreg.gap_paths([given])
        assert (path.item.symbols, path.item.forms) == (marked.symbols, marked.forms)
        assert (path.filler, path.sentence) == ("what", "what he seems that *T*-2 like *T*-1")


def random_tree(rng):
    """Its text, and the labels of the phrases that some dependency crosses."""
    crossed, indices = set(), iter(range(1, 1000))

    def phrase(depth, ways):
        """`ways` has, for each filler above, the labels between its clause and this phrase."""
        if depth == 0 or rng.random() < 0.2:
            if not ways or rng.random() < 0.6:
                return "(N word)"
            index = rng.choice(sorted(ways))
            crossed.update(ways[index])
            return f"(N *T*-{index})"
        label, filler = rng.choice("ABC"), ""
        ways = {index: [*way, label] for index, way in ways.items()}
        if rng.random() < 0.4:
            index = next(indices)
            ways[index], filler = [], f"(WHNP-{index} who) "
        daughters = (phrase(depth - 1, ways) for _ in range(rng.randint(1, 2)))
        return f"({label} {filler}{' '.join(daughters)})"

    return phrase(5, {}), crossed


@pytest.mark.parametrize("label", "ABC")
def test_a_tier_constraint_is_violated_just_where_a_dependency_crosses_the_label(write, label):
    rng = random.Random(label)
    trees, crossed = zip(*(random_tree(rng) for _ in range(400)), strict=True)
    text = f"items: trees\ntraces: yes\n*[{label}] over [wh-] on {{{label}, wh+, wh-}}\nend"
    grammar = subreg.load(write("t.grammar", text))
    rejected = [not verdict.accepted for verdict in grammar.check(trees)]
    assert rejected == [label in labels for labels in crossed]
    assert 40 < sum(rejected) < 360


def test_the_command_gives_words_for_other_learners(run, write):
    write("t.mrg", "\n".join(text for text, _, _ in STYLES.values()))
    printed = run("gaps", "t.mrg")
    assert printed.out.splitlines() == [path for _, paths, _ in STYLES.values() for path in paths]
    assert "Could not pair 1 gap and 1 filler" in printed.err
    model = subreg.learn(write("paths.txt", printed.out), "sl")
    assert model.accepts("SBARQ SQ VP NP")
    assert not model.accepts("SBARQ SQ VP SBAR=WH S VP NP")
    first = run("gaps", "t.mrg", "--json").json_lines[0]
    assert (first["filler"], first["line"], first["path"][-1]) == ("What", 1, "NP")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("(S (NP he) (VP left))", {}, "no filler is paired.*co-indexed traces"),
        ("(IP-REL (NP-SBJ *T*) (VB left))", {}, "Could not pair 1 gap"),
        ("(S (WHNP-1 who) (NP *T*-1))", {"strip_tags": True}, "Leave out strip_tags"),
        ("(S (WHNP-1 who) (NP *T*-1))", {"traces": False}, "Leave out traces"),
        ("(S (WHNP-1 who) (NP *T*-1))\n<S ID=2> word", {}, "outside any tree"),
    ],
)
def test_refusals(write, text, options, message):
    with pytest.raises(InputError, match=message):
        subreg.learn(write("t.mrg", text), "islands", **options)


def test_a_whole_text_in_one_tree_is_refused():
    with pytest.raises(LimitExceeded, match="each sentence is a tree"):
        subreg.gap_paths(["(TEXT " + "(S (WHNP-1 who) (NP *T*-1))" * 3_000 + ")"])
