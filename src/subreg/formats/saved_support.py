"""A grammar of `robust` inside a saved model."""

import math
from typing import Any

from subreg.formats.saved_fields import (
    item_fields,
    items_from_fields,
    numbers,
    require,
    training_from_fields,
)
from subreg.tiers.constraints import Constraint
from subreg.tiers.features import FeatureTable
from subreg.tiers.listed import ListedGrammar
from subreg.tiers.robust.grammar import FINGERPRINT_BYTES, RobustGrammar, Support


def robust_fields(grammar: RobustGrammar) -> dict[str, Any]:
    return {
        "training": grammar.training._asdict(),
        "features": {value: sorted(having) for value, having in grammar.features.values.items()},
        "constraints": [
            {
                **constraint.as_json(),
                "expected": support.expected,
                "log10_p": support.log10_p,
                "exceptions": list(map(item_fields, support.exceptions)),
            }
            for constraint, support in grammar.support.items()
        ],
        "fingerprints": sorted(grammar.fingerprints),
    }


def robust_from_fields(saved: dict[str, Any], header: ListedGrammar) -> RobustGrammar:
    support = {}
    for entry in saved["constraints"]:
        expected, log10_p = float(entry["expected"]), float(entry["log10_p"])
        require(0 <= expected < math.inf, "expected")
        require(-math.inf < log10_p <= 0, "log10_p")
        exceptions = items_from_fields(entry, "exceptions", header.kind, header.alphabet)
        support[Constraint.from_json(entry)] = Support(exceptions, expected, log10_p)
    features = FeatureTable(saved["features"])
    require(all(having <= set(header.alphabet) for having in features.values.values()), "features")
    training = training_from_fields(saved["training"], len(header.alphabet))
    fingerprints = numbers(saved, "fingerprints", 0, 256**FINGERPRINT_BYTES).tolist()
    require(fingerprints, "fingerprints")
    return RobustGrammar(
        header.alphabet, support, header.kind, header.reading, features, training, fingerprints
    )
