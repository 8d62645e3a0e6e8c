"""Whether two machines accept the same words and, if not, a shortest word on each side."""

from collections import deque
from contextlib import suppress
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from subreg.automata.acceptor import Acceptor, common_alphabet
from subreg.automata.determinisation import Parts, Word, explorations, too_many_states
from subreg.core.errors import LimitExceeded
from subreg.core.symbols import word_text

Example = TypeVar("Example", covariant=True)


class Comparison(NamedTuple, Generic[Example]):
    """Of the words that only one side accepts, a shortest one; or None. For trees, a tree."""

    only_first: Example | None
    only_second: Example | None

    @property
    def equivalent(self) -> bool:
        return self.only_first is None and self.only_second is None


def compare_parts(first: Parts, second: Parts, max_states: int) -> Comparison[Word]:
    """Both sides' answers. The alphabets may differ. Raises `LimitExceeded` if it gives up."""
    alphabet = common_alphabet([*first, *second])
    one, other = ([part.over(alphabet) for part in side] for side in (first, second))
    answers: dict[str, Word | None] = {}
    for name, side, rest in (("first", one, other), ("second", other, one)):
        with suppress(LimitExceeded):
            answers[name] = only_in(side, rest, max_states)
    if len(answers) == 2:
        return Comparison(answers["first"], answers["second"])
    known = [
        f", having found that only the {name} accepts {word_text(word)}"
        for name, word in answers.items()
        if word is not None
    ]
    raise too_many_states(max_states, "".join(known))


def first_difference(first: Parts, second: Parts, max_states: int) -> tuple[Comparison[Word], bool]:
    """Stops soon after one side's word is found. The flag says if the other side is settled too."""
    for found in explorations(first, second, max_states):
        comparison = Comparison(found.only_first, found.only_second)
        if found.finished or not comparison.equivalent:
            return comparison, found.finished
    raise too_many_states(max_states)


def only_in(one: Parts, other: Parts, max_states: int) -> Word | None:
    """A shortest word that `one` accepts and `other` does not."""
    other = [part for part in other if not any(_same_machine(part, shared) for shared in one)]
    if not other:
        return None
    # Showing that there is none takes the whole construction. Where that is too large, it may
    # be small for the reversed machines, or for one part that by itself accepts no such word.
    for parts in [one, *([part] for part in one if len(one) > 1)]:
        for backwards in (False, True):
            sides = [[p.reversed() if backwards else p for p in side] for side in (parts, other)]
            found = deque(explorations(sides[0], sides[1], max_states, False), maxlen=1)[0]
            if found.finished and found.only_first is None:
                return None
            if found.only_first is not None and parts is one:
                return found.only_first[:: -1 if backwards else 1]
    raise too_many_states(max_states)


def _same_machine(one: Acceptor, other: Acceptor) -> bool:
    return all(map(np.array_equal, vars(one).values(), vars(other).values()))
