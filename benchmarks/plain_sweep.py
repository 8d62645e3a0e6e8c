"""One sample's runs of `kl` in plain Python, as a yardstick for the sweep.

It shares the prefix tree across settings and the contexts across k and l, and it stops each
comparison at the first difference.
"""

from collections import deque


def plain_runs(words, target, settings):
    """For each (k, l), whether it learns the target (start, {state: {symbol: state}}, finals)."""
    states, parent, symbol, depth, final = _prefix_tree(words)
    suffixes, ancestors = [[0] * len(states)], [list(range(len(states)))]
    for length in range(1, max(k + l for k, l in settings) + 1):
        numbers, shorter = {}, suffixes[-1]
        suffixes.append(
            [
                numbers.setdefault((shorter[parent[q]], symbol[q]), len(numbers))
                if depth[q] >= length
                else None
                for q in range(len(states))
            ]
        )
        ancestors.append([parent[q] for q in ancestors[-1]])
    for k, l in settings:
        blocks = _blocks(suffixes[k + l], ancestors[l])
        arcs = {}
        for state in range(1, len(states)):
            outgoing = arcs.setdefault(blocks[parent[state]], {})
            outgoing.setdefault(symbol[state], set()).add(blocks[state])
        yield _equivalent(arcs, {blocks[state] for state in final}, target)


def _prefix_tree(words):
    children, final = [{}], set()
    for word in words:
        node = 0
        for letter in word:
            if letter not in children[node]:
                children[node][letter] = len(children)
                children.append({})
            node = children[node][letter]
        final.add(node)
    order, parent, symbol, depth = [0], [0], [None], [0]
    for state, node in enumerate(order):
        for letter, child in sorted(children[node].items()):
            order.append(child)
            parent.append(state)
            symbol.append(letter)
            depth.append(depth[state] + 1)
    return order, parent, symbol, depth, [q for q, node in enumerate(order) if node in final]


def _blocks(suffixes, ancestors):
    contexts = [[] for _ in suffixes]
    for context, state in zip(suffixes, ancestors, strict=True):
        if context is not None:
            contexts[state].append(context)
    owners, blocks = {}, []
    for state, of_state in enumerate(contexts):
        block = min([owners[context] for context in of_state if context in owners], default=state)
        blocks.append(block)
        if block == state:
            owners.update(dict.fromkeys(of_state, state))
    return blocks


def _equivalent(arcs, finals, target):
    start, target_arcs, target_finals = target
    queue = deque([(frozenset([0]), start)])
    seen = set(queue)
    while queue:
        subset, state = queue.popleft()
        if finals.isdisjoint(subset) == (state in target_finals):
            return False
        moves = {letter: set() for letter in target_arcs.get(state, ())}
        for member in subset:
            for letter, reached in arcs.get(member, {}).items():
                moves.setdefault(letter, set()).update(reached)
        for letter, reached in moves.items():
            pair = frozenset(reached), target_arcs.get(state, {}).get(letter)
            if pair not in seen:
                seen.add(pair)
                queue.append(pair)
    return True
