"""Alphabets past the dense table of pairs, and past 16 bits."""

import random
from itertools import chain, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import merging_oracle
import subreg
from grammars.test_against_oracle import assert_same_index
from helpers import accepted, index_contents, random_tree, random_word
from learners.test_merging import assert_neighbourhood_learners, assert_same_machine
from subreg import LimitExceeded, Tree
from subreg.automata.acceptor import Acceptor
from subreg.automata.prefix_tree import PrefixTree
from subreg.core.coded import Coded
from subreg.index.coding import CODES, DENSE_CODES, Sets, factor_code, factor_parts
from subreg.index.hitting_sets import Family
from subreg.index.set_table import SetTable

SYMBOLS = [f"s{number:05}" for number in range(66_000)]
# Their codes lie on both sides of each boundary, and two are the same modulo 2**16.
BUSY = [SYMBOLS[code - 1] for code in (3, DENSE_CODES - 1, DENSE_CODES, 40_000, 2**16 + 3)]
FILLERS = sorted(set(SYMBOLS).difference(BUSY))
TRIALS = [list(word) for size in range(5) for word in product([*BUSY, "unknown"], repeat=size)]


def busy_words(seed, count=25):
    rng = random.Random(seed)
    return [random_word(rng, BUSY, rng.randint(1, 5)) for _ in range(count)]


def faults(model, items):
    """The fillers join the tiers of ⋊ ⋉, and may come first in a word."""
    return [
        (verdict.accepted, [(v.at, getattr(v, "may_end", None)) for v in verdict.violations])
        for verdict in model.check(items, max_violations=2)
    ]


@pytest.mark.parametrize(
    ("learner", "options"),
    [
        *(("mtsl", {"k": k}) for k in (1, 2, 3, 6)),
        *((learner, {}) for learner in ("cutia", "sl", "tsl", "sp")),
        ("tsl", {"tier": BUSY[1:]}),
        ("kl", {"k": 1}),
        *((learner, {}) for learner in ("forward", "backward", "forward-backward")),
        ("complete", {"complete_to": 12}),
    ],
)
def test_other_symbols_change_no_verdict(learner, options, tmp_path):
    words = busy_words(0)
    # Off a given tier, a filler alone would show ⋊ ⋉.
    fillers = [[symbol, *words[0] * ("tier" in options)] for symbol in FILLERS]
    subreg.save(subreg.learn(fillers + words, learner, **options), tmp_path / "m.json")
    large, small = subreg.load(tmp_path / "m.json"), subreg.learn(words, learner, **options)
    assert large.alphabet == tuple(SYMBOLS)
    trials = random.Random(0).sample(TRIALS, 150) + words
    assert faults(large, trials) == faults(small, trials)
    assert 0 < len(accepted(large, trials)) < len(trials)
    assert accepted(large, fillers[-3:]) == fillers[-3:]


def test_the_index_of_trees_is_the_oracles():
    rng = random.Random(0)
    alphabet = SYMBOLS[: DENSE_CODES + 50]
    trees = [random_tree(rng, alphabet[DENSE_CODES - 4 :][:6], 7) for _ in range(40)]
    sample = [*map(Tree, alphabet), *trees]
    model = subreg.learn(sample)
    assert_same_index(model, sample)
    trials = [random_tree(rng, alphabet[DENSE_CODES - 4 :][:7], 3) for _ in range(100)]
    small = subreg.learn([*map(Tree, alphabet[DENSE_CODES - 4 :]), *trees])
    assert faults(model, trials) == faults(small, trials)


def test_many_sets_of_one_factor_are_searched_as_by_definition():
    rng = random.Random(0)
    codes = rng.sample(range(1, 66_000), 60)
    held, asked = ([rng.sample(codes, size) for size in sizes * 150] for sizes in ([2, 3], [5, 57]))
    table = SetTable(1, Sets.of([0] * 300, np.arange(300), held))
    queries = Sets.of([0] * 300, np.arange(300), asked)
    least = [one for one in held if not any(set(other) < set(one) for other in held)]
    assert len(table.minimal().rows) == len(least) < len(held)
    lacking = [not any(map(set(one).issuperset, held)) for one in asked]
    assert table.lacks_subset(queries).tolist() == lacking
    disjoint = [any(map(set(one).isdisjoint, held)) for one in asked]
    assert table.has_disjoint(queries).tolist() == disjoint


@pytest.mark.parametrize("k", [2, 3])
def test_merging_models_that_outgrow_the_dense_table(k):
    rng = random.Random(0)
    parts = [
        [random_word(rng, SYMBOLS[start : start + 1_500], 3) for _ in range(1_500)]
        for start in (2_000, 0, 1_000)
    ]
    merged = subreg.merge(*(subreg.learn(part, k=k) for part in parts))
    assert len(merged.alphabet) > DENSE_CODES
    assert index_contents(merged) == index_contents(subreg.learn(list(chain(*parts)), k=k))


def test_an_item_with_more_paths_at_a_node_than_a_buffer_holds(monkeypatch):
    monkeypatch.setattr("subreg.index.path_stream._BUFFER_ROWS", 16)
    sample = [Tree("root", map(Tree, SYMBOLS[:40]))]
    assert_same_index(subreg.learn(sample), sample)


def test_factor_codes_are_different_and_come_apart():
    codes = [0, 1, DENSE_CODES - 1, DENSE_CODES, 2**16, CODES - 1]
    parts = np.array(list(product(codes, codes, (0, 1))), np.int32).T
    assert np.array_equal(factor_parts(factor_code(*parts)), parts)


@given(
    st.lists(st.sets(st.integers(1, 12), min_size=2, max_size=4), max_size=30), st.integers(1, 12)
)
def test_the_greedy_hitting_set_is_its_definition(sets, avoided):
    chosen, usable = [], sorted(set(range(1, 13)) - {avoided})
    while unmet := [one for one in sets if one.isdisjoint(chosen)]:
        chosen.append(max(usable, key=lambda code: sum(code in one for one in unmet)))
    for code in list(chosen):
        if all(one.intersection(chosen) - {code} for one in sets):
            chosen.remove(code)
    assert Family(list(map(sorted, sets))).hitting_set_avoiding([avoided]) == chosen


def test_state_merging_over_hundreds_of_symbols():
    rng = random.Random(0)
    alphabet = SYMBOLS[:300]
    words = [(s,) for s in alphabet] + [tuple(rng.choices(alphabet[::37], k=3)) for _ in range(90)]
    assert_neighbourhood_learners(words)
    assert_same_machine(subreg.learn(words, "kl", k=1, l=1), merging_oracle.kl(words, 1, 1))


def test_a_prefix_tree_is_in_order_whatever_the_order_of_its_words():
    codes = random.Random(0).sample(range(len(SYMBOLS)), 5_000)
    tree = PrefixTree(Coded.of(tuple(SYMBOLS), [[code] for code in codes * 2]))
    assert tree.symbol[1:].tolist() == sorted(codes)


def test_each_rejected_word_has_all_that_was_expected():
    model = subreg.learn([[symbol] for symbol in SYMBOLS], "forward-backward")
    exits = [verdict.violations[0] for verdict in model.check([[], BUSY[:2]] * 4)]
    expected = [(tuple(SYMBOLS), False), ((), True)] * 4
    assert [(found.expected, found.may_end) for found in exits] == expected


def test_arcs_that_do_not_fit_in_one_number():
    states = 2**23
    arcs = [(states - 1, 65_999, 5), (0, 7, states - 1), (0, 7, 2), (0, 7, 2), (0, 6, 9)]
    machine = Acceptor.of(tuple(SYMBOLS), [0], np.ones(states, np.bool_), *np.array(arcs).T)
    assert list(machine.arcs()) == [(a, SYMBOLS[code], b) for a, code, b in sorted(set(arcs))]


def test_a_table_of_states_by_symbols_is_refused():
    model = subreg.learn([[symbol, symbol] for symbol in SYMBOLS[:9_000]], "kl", k=2)
    with pytest.raises(LimitExceeded, match="9,002 states by 9,000 symbols"):
        subreg.classify(model)


def test_robust_has_a_limit_of_its_own():
    with pytest.raises(LimitExceeded, match="66,000 different symbols, over robust's limit"):
        subreg.learn([[symbol] for symbol in SYMBOLS], "robust")


def test_chinese_characters_from_the_command_line(run, write):
    characters = [chr(0x4E00 + number) for number in range(3_500)]
    words = write("w.txt", "\n".join(map(str.__add__, characters, characters[::-1])))
    for learner in ("mtsl", "sl"):
        assert "over 3,500 symbols" in run("learn", words, "--learner", learner, "-o", "m.json").out
        assert run("check", "m.json", words).status == 0
        assert "cut short" in run("show", "m.json").err
    rejected = run("check", "m.json", "-", stdin=characters[0] * 2)
    assert rejected.status == 1
    assert "… and 3,480 more}" in rejected.out
    whole = run("check", "m.json", "-", "--json", stdin=characters[0] * 2).json
    assert whole["violations"][0]["tier"] == characters


def test_the_lemmas_of_a_treebank(data):
    treebank = data / "ud/english-ewt/en_ewt-ud-dev.conllu"
    model = subreg.learn(treebank, label="lemma")
    assert len(model.alphabet) == 4_226
    assert all(verdict.accepted for verdict in model.check(subreg.read(treebank)))


def test_explanations_and_typed_grammars_over_many_symbols():
    a, b, c = BUSY[-3:]
    model = subreg.learn([[symbol] for symbol in FILLERS] + [[a, b, c]])
    why = subreg.explain(model, f"*{a} {c} on {{{a} {b} {c}}}")
    assert why.reasons[b][0].shown.at == (0, 2)
    typed = subreg.ListedGrammar(SYMBOLS, [why.constraint])
    trials = [[a, b, c], [a, SYMBOLS[0], c], [c, a]]
    assert accepted(typed, trials) == [[a, b, c], [c, a]]
