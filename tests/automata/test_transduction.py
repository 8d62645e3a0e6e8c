"""Transducers, against an interpreter that tries every path."""

import pickle
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from subreg.automata.building import build_acceptor
from subreg.automata.transduction import Transducer
from subreg.core.errors import LimitExceeded
from subreg.core.limits import MAX_VARIANTS

WORDS = ["".join(word) for length in range(4) for word in product("ab", repeat=length)]
STATES = st.integers(0, 3)
ARCS = st.tuples(STATES, st.text("ab", max_size=2), st.text("xy", max_size=3), STATES)


def outputs(arcs, state, finals, word):
    if not word and state in finals:
        yield ""
    for source, read, written, target in arcs:
        if source == state and word.startswith(read):
            for rest in outputs(arcs, target, finals, word[len(read) :]):
                yield written + rest


def applied(arcs, finals, word):
    return ["".join(output) for output in Transducer.from_arcs(arcs, [0], finals).apply(word)]


@given(st.lists(ARCS, min_size=3, max_size=7), st.sets(STATES), st.sets(STATES, min_size=1))
def test_the_outputs_are_those_of_the_paths(arcs, starts, finals):
    # The interpreter would not end on a cycle that reads nothing.
    arcs = [(p, read, written, q) for p, read, written, q in arcs if read or p < q]
    transducer = Transducer.from_arcs(arcs, starts, finals)
    for word in WORDS:
        expected = {output for start in starts for output in outputs(arcs, start, finals, word)}
        assert transducer.apply(word) == sorted(map(tuple, expected))


def test_deletion_insertion_and_coalescence():
    arcs = [(0, "h", "", 0), (0, "ai", "e", 0), (0, "x", "ks", 0), (0, "", "#", 1)]
    assert applied(arcs, [1], "haix") == ["eks#"]
    assert applied(arcs, [0], "hh") == [""]
    assert applied(arcs, [0], "ha") == []


def test_a_cycle_that_reads_nothing_is_refused_only_if_it_writes_on_an_accepting_path():
    assert applied([(0, "", "", 0), (0, "a", "b", 0)], [0], "aa") == ["bb"]
    arcs = [(0, "a", "a", 1), (0, "", "", 2), (2, "", "x", 2), (2, "b", "b", 1)]
    assert applied(arcs, [1], "a") == ["a"]
    with pytest.raises(LimitExceeded, match="`b` has over 1,000 forms"):
        applied(arcs, [1], "b")


def test_the_limit_counts_outputs_and_not_paths():
    ambiguous = [(p, "a", "b", q) for p, q in product(range(3), repeat=2)]
    assert applied(ambiguous, [0, 1, 2], "a" * 200) == ["b" * 200]
    arcs = [(n % 2, ["a"], [n], 2) for n in range(MAX_VARIANTS + 1)]
    assert len(Transducer.from_arcs(arcs[1:], [0, 1], [2]).apply("a")) == MAX_VARIANTS
    with pytest.raises(LimitExceeded):
        Transducer.from_arcs(arcs, [0, 1], [2]).apply("a")


def test_an_acceptor_of_pairs_is_a_transducer():
    acceptor = build_acceptor([(0, "w0.s2", 1), (0, "ˈH", 1), (1, "w0.s0", 1)], [0], [1])
    assert Transducer(acceptor).apply(["w0", "w0"]) == [("w0.s2", "w0.s0")]
    assert Transducer(acceptor).apply(["H"]) == [("ˈH",)]


def test_a_transducer_can_be_pickled():
    transducer = Transducer.from_arcs([(0, "a", "bb", 0)], [0], [0])
    assert pickle.loads(pickle.dumps(transducer)).apply("a") == [("b", "b")]
