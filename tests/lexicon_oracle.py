"""A Minimalist grammar by its definition (Stabler and Keenan 2003), without the strings.

A feature is written as Stabler does. An expression is a list of chains, the head's first, and a
chain is the features that it has left. A tree is an item's features and a list of daughters, with
the last selected first.
"""


def merge(selector, selected):
    (head, *movers), (argument, *more) = selector, selected
    if not argument or head[0] != "=" + argument[0]:
        return None
    return [head[1:], *movers, *([argument[1:]] if argument[1:] else []), *more]


def move(expression):
    head, *movers = expression
    attracted = [chain for chain in movers if chain[0] == "-" + head[0][1:]]
    # The Shortest Move Constraint.
    if len(attracted) != 1:
        return None
    movers.remove(attracted[0])
    return [head[1:], *movers, *([attracted[0][1:]] if attracted[0][1:] else [])]


def derived(tree):
    features, daughters = tree
    expression, arguments = [features], list(daughters)
    while expression and expression[0][0][0] in "=+":
        if expression[0][0][0] == "+":
            expression = move(expression)
        else:
            argument = derived(arguments.pop()) if arguments else None
            expression = argument and merge(expression, argument)
    return None if arguments else expression


def is_complete(tree, start):
    return derived(tree) == [(start,)]


def well_selected(items, category, size):
    """Every tree of this size in which each head has arguments of the categories it selects."""
    for item in items:
        if category in item:
            wanted = [feature[1:] for feature in reversed(item) if feature[0] == "="]
            yield from ((item, daughters) for daughters in _rows(items, wanted, size - 1))


def _rows(items, categories, size):
    if not categories:
        if not size:
            yield ()
        return
    for first in range(1, size + 1):
        rests = list(_rows(items, categories[1:], size - first))
        for tree in well_selected(items, categories[0], first) if rests else ():
            yield from ((tree, *rest) for rest in rests)
