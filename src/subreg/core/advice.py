"""The next steps that the summaries of several kinds of model suggest."""

# Below this expected acceptance, a grammar has too many accidental gaps.
ENOUGH = 0.95

WIDER = "It sees two symbols at a time. For a pattern that takes three, add -k 3."
FEATURES = "For classes such as [+back], add --features FILE, ipa or arpabet."
TENDENCIES = "For patterns with many exceptions, as harmony may have, try --learner weighted."


def has_many_gaps(expected_acceptance: float | None) -> bool:
    return expected_acceptance is not None and expected_acceptance < ENOUGH
