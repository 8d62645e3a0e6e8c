"""What a saved model says, in a form that can be kept and compared from release to release."""

import json
from itertools import product

import subreg
from subreg.report.verdicts import verdict_json


def answers(model):
    """Verdicts on small items over its first symbols, and explanations of some constraints."""
    rows = list(product(model.alphabet[:3], repeat=3))
    if model.kind == "trees":
        items = [subreg.Tree(root, children[:n]) for root, *children in rows for n in (0, 2)]
    else:
        items = [list(row[:n]) for row in rows for n in (2, 3)]
    verdicts = map(
        verdict_json, model.check(dict(zip(map(str, items), items, strict=True)).values())
    )
    found = {"verdicts": [[v["accepted"], v.get("score"), len(v["violations"])] for v in verdicts]}
    if hasattr(model, "explain"):
        found["expected_acceptance"] = model.expected_acceptance
        found["explanations"] = [
            subreg.explain(model, constraint).as_json()
            for constraint in model.listing().constraints[-3:]
        ]
    return json.loads(json.dumps(found))
