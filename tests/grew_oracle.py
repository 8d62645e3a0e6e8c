"""The part of Grew's requests that subreg writes, matched literally by Grew's documentation."""

import json
import re
from itertools import product

NODE = r"(\*|[A-Z]\w*\$?)"


def graph_of(sentence):
    """By word number, its features; and each one's head and relation. Node 0 is the anchor."""
    features, edges = {0: {}}, {}
    for row in (line.split("\t") for line in sentence.splitlines() if line[0] != "#"):
        pairs = (pair.split("=") for pair in row[5].split("|") if pair != "_")
        named = {name.replace("[", "__").rstrip("]"): value for name, value in pairs}
        features[int(row[0])] = named | {"upos": row[3]}
        edges[int(row[0])] = int(row[6]), dict(zip("12", row[7].split(":"), strict=False))
    return features, edges


def fits(tests, features):
    for test in tests.split(", "):
        name, _, values = test.lstrip("!").partition("=")
        if test.startswith("!") == (name in features):
            return False
        if values not in ("", "*") and features[name] not in map(json.loads, values.split("|")):
            return False
    return True


def holds(clause, nodes, graph):
    features, edges = graph
    if found := re.fullmatch(rf"{NODE} \[(.+)\]", clause):
        return fits(found[2], features[nodes[found[1]]])
    if found := re.fullmatch(rf"{NODE} -\[(.+)\]-> {NODE}", clause):
        head, label = edges.get(nodes[found[3]], (None, {}))
        return head is not None and nodes.get(found[1], head) == head and fits(found[2], label)
    if found := re.fullmatch(rf"{NODE} << {NODE}", clause):
        return nodes[found[1]] < nodes[found[2]]
    if found := re.fullmatch(rf"{NODE} ->> {NODE}", clause):
        node = nodes[found[2]]
        while node:
            if (node := edges[node][0]) == nodes[found[1]]:
                return True
        return False
    one, name, other, other_name = re.fullmatch(rf"{NODE}\.(\w+) <> {NODE}\.(\w+)", clause).groups()
    return features[nodes[one]][name] != features[nodes[other]][other_name]


def matchings(clauses, bound, graph):
    """Different names stand for different nodes, unless one ends in $."""
    named = re.findall(r"(?<![\w.\"])[A-Z]\w*\$?", re.sub(r"\[.*?\]", "", " ".join(clauses)))
    new = sorted(set(named) - set(bound))
    for chosen in product(graph[0], repeat=len(new)):
        nodes = bound | dict(zip(new, chosen, strict=True))
        distinct = [node for name, node in nodes.items() if not name.endswith("$")]
        if len(set(distinct)) == len(distinct) and all(holds(c, nodes, graph) for c in clauses):
            yield nodes


def is_found(request, sentence):
    graph = graph_of(sentence)
    items = re.findall(r"^(pattern|with|without) \{ (.+) \}$", request, re.MULTILINE)
    (_, pattern), *filters = ((keyword, body.split("; ")) for keyword, body in items)
    return any(
        all(any(matchings(body, nodes, graph)) == (word == "with") for word, body in filters)
        for nodes in matchings(pattern, {}, graph)
    )
