"""The path index for words in plain Python: the same algorithm, as a yardstick for the kernels."""


def plain_index(words):
    """For each (left, right): its minimal sets, as {bits: [count, last item, witness]}."""
    bit_of = {None: 0}
    index = {}
    for number, word in enumerate(words):
        recent = [None]
        for right in (*word, None):
            if right not in bit_of:
                bit_of[right] = 1 << len(bit_of)
            between = 0
            for left in recent:
                sets = index.get((left, right))
                if sets is None:
                    index[left, right] = {between: [1, number, word]}
                elif not between or 0 not in sets:
                    _add(sets, between, number, word)
                if left == right:
                    recent.remove(left)
                    break
                between |= bit_of[left]
            recent.insert(0, right)
    return index


def _add(sets, between, number, word):
    entry = sets.get(between)
    if entry is not None:
        if entry[1] != number:
            entry[0] += 1
            entry[1] = number
            if len(word) < len(entry[2]):
                entry[2] = word
    elif not any(known & between == known for known in sets):
        for known in [known for known in sets if known & between == between]:
            del sets[known]
        sets[between] = [1, number, word]
