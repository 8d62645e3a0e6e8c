"""Whether every item that violates one ban also violates another."""

from typing import NamedTuple

import numpy as np

from subreg.matching.steps import EDGE
from subreg.matching.stepwise import Term

_OFF_TIER = -1


class WordBan(NamedTuple):
    """A ban as an automaton. Bit n of a state says that its first n + 1 positions are matched."""

    # By code, the bits of the positions at which it may stand.
    masks: list[int]
    # The bit of the last position.
    final: int

    @classmethod
    def of(cls, term: Term) -> "WordBan":
        (positions,) = term.instances
        bits = 1 << np.arange(len(positions))
        return cls(np.where(term.tier, bits @ positions, _OFF_TIER).tolist(), int(bits[-1]))

    def after(self, state: int, mask: int) -> int:
        """A violation is never undone."""
        if state & self.final:
            return self.final
        return state if mask == _OFF_TIER else (state << 1 | 1) & mask

    def implies(self, other: "WordBan") -> bool:
        """It looks for a word that violates the other alone, by running both at once."""
        edge, other_edge = self.masks[EDGE], other.masks[EDGE]
        symbols = set(zip(self.masks[1:], other.masks[1:], strict=True))
        waiting = [(self.after(0, edge), other.after(0, other_edge))]
        seen = set(waiting)
        while waiting:
            state, other_state = waiting.pop()
            is_obeyed = not self.after(state, edge) & self.final
            if is_obeyed and other.after(other_state, other_edge) & other.final:
                return False
            for mask, other_mask in symbols:
                pair = self.after(state, mask), other.after(other_state, other_mask)
                if pair not in seen and not pair[0] & self.final:
                    seen.add(pair)
                    waiting.append(pair)
        return True


class TreeBan(NamedTuple):
    term: Term
    sibling: bool

    def implies(self, other: "TreeBan") -> bool:
        """It knows only the plain case: classes that are as wide, and no more blockers."""
        return bool(
            self.sibling == other.sibling
            and (self.term.instances >= other.term.instances).all()
            and (self.term.tier <= other.term.tier).all()
        )
