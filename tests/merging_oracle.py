"""The stress paper's two algorithms, Heinz's learners and Trakhtenbrot and Barzdin's, literally.

Slow on purpose, and it imports nothing from subreg. A word is a tuple, a state of a prefix tree is
its prefix, and a machine is (starts, arcs, finals) with arcs as (source, symbol, target).
"""

from collections import deque
from itertools import product


def accepts(machine, word):
    starts, arcs, finals = machine

    def closed(states):
        while more := {t for s, symbol, t in arcs if s in states and symbol is None} - states:
            states |= more
        return states

    states = closed(set(starts))
    for symbol in word:
        states = closed({t for s, label, t in arcs if s in states and label == symbol})
    return bool(states & set(finals))


def words_up_to(alphabet, longest):
    return [w for size in range(longest + 1) for w in product(sorted(alphabet), repeat=size)]


def covering_sample(machine):
    """Algorithm 1, on a trimmed deterministic machine."""
    starts, arcs, finals = machine
    uncovered_arcs, uncovered_finals = set(arcs), set(finals)
    traces = deque(((), start, frozenset()) for start in starts)
    sample = []
    while uncovered_arcs or uncovered_finals:
        word, state, used = traces.popleft()
        if state in finals and (state in uncovered_finals or used & uncovered_arcs):
            sample.append(word)
            uncovered_finals.discard(state)
            uncovered_arcs -= used
        for arc in sorted(arcs):
            if arc[0] == state:
                traces.append(((*word, arc[1]), arc[2], used | {arc}))
    return sample


def prefixes(sample):
    found = {()} | {word[:size] for word in sample for size in range(len(word) + 1)}
    return sorted(found, key=lambda prefix: (len(prefix), prefix))


def prefix_tree(sample):
    return {()}, {(p[:-1], p[-1], p) for p in prefixes(sample) if p}, set(sample)


def suffix_tree(sample):
    suffixes = {word[start:] for word in sample for start in range(len(word) + 1)}
    return set(sample), {(s, s[0], s[1:]) for s in suffixes if s}, {()}


def quotient(machine, block):
    starts, arcs, finals = machine
    merged = {(block(source), symbol, block(target)) for source, symbol, target in arcs}
    return set(map(block, starts)), merged, set(map(block, finals))


def kl(sample, k, l, last_arcs=False):
    """Algorithm 2."""
    states = prefixes(sample)

    def contexts(q):
        rights = [p[len(q) :] for p in states if len(p) == len(q) + l and p[: len(q)] == q]
        return {(q[len(q) - k :], right) for right in rights if len(q) >= k}

    blocks = {}
    for q in states:
        if q not in blocks:
            blocks[q] = q
            blocks |= {p: q for p in states if p not in blocks and contexts(p) & contexts(q)}
    starts, arcs, finals = quotient(prefix_tree(sample), blocks.get)
    if last_arcs:
        written = {(blocks[q[:-1]], q[-1]): blocks[q] for q in states[1:]}
        arcs = {(*key, target) for key, target in written.items()}
    return starts, arcs, finals


def merge_neighbourhoods(machine):
    starts, arcs, finals = machine

    def neighbourhood(q):
        incoming = frozenset(symbol for _, symbol, target in arcs if target == q)
        outgoing = frozenset(symbol for source, symbol, _ in arcs if source == q)
        return incoming, outgoing, q in finals, q in starts

    return quotient(machine, neighbourhood)


def complete(sample, longest):
    sample = {word for word in sample if len(word) <= longest}

    def future(q, reach):
        return {w[len(q) :] for w in sample if w[: len(q)] == q and len(w) - len(q) <= reach}

    kept, arcs = [()], set()
    for q in prefixes(sample)[1:]:
        if q[:-1] in kept:
            reach = longest - len(q)
            same = next((p for p in kept if future(p, reach) == future(q, reach)), q)
            kept += [q] * (same == q)
            arcs.add((q[:-1], q[-1], same))
    return {()}, arcs, sample & set(kept)
