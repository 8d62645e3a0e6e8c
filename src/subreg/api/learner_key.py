"""What a page says of the learners that it names."""

from collections.abc import Collection, Iterable

from subreg.learners.registry import BUILT_IN, as_learner


def learner_key(names: Iterable[str], settings: Collection[str]) -> dict[str, str]:
    """The meaning of each name and setting. A name in a file loads no other package's code."""
    learners = {name: as_learner(name) for name in names if name in BUILT_IN}
    key = {name: learner.about for name, learner in learners.items()}
    for setting in settings:
        takers: dict[str, list[str]] = {}
        for name, learner in learners.items():
            if (option := learner.options().get(setting)) and option.help:
                takers.setdefault(option.help.rstrip("."), []).append(name)
        if takers:
            key[setting] = " ".join(
                f"For {', '.join(who)}: {text}." for text, who in takers.items()
            )
    return key
