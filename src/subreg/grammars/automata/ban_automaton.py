"""A grammar's automaton, built from the start of the word and for all tiers at once.

Any grammar of words can be put as bans on paths, without a listing of its tiers. A state is what
can still matter: the symbols that may yet come, and the bans that the word has begun and not
blocked, cut down to those symbols. In the grammar of a sparse sample each symbol rules out most
others for good, so there are few more states than in the minimal machine.

A set of symbols is the bits of their codes, and the edge's bit stands for the end of the word.
"""

from array import array
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from subreg.automata.acceptor import Acceptor, all_words
from subreg.automata.state_sets import bits
from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import members
from subreg.core.log import progress
from subreg.index.coding import EDGE, Alphabet, mask_of
from subreg.index.hitting_sets import Budget, BudgetSpent
from subreg.index.path_index import PathIndex

_Sets = list[list[int]]
# A ban's positions that are still to come before its last, and its fields from `blockers` on.
_Remainder = tuple[tuple[int, ...], int, frozenset[int], bool]
# With the last position, so that bans with the same remainder can be united.
_Begun = tuple[_Remainder, int]
_State = tuple[int, frozenset[_Begun]]

END = 1 << EDGE
# This turns away the index of a large lexicon before it is read.
_STEPS_PER_SET = 40
_FOR_GOOD: _Remainder = ((), 0, frozenset(), False)
# A step takes about a microsecond, and longer with so many symbols in a set.
_SYMBOLS_PER_STEP = 2_000


class PathBan(NamedTuple):
    """No word may have these positions in order, unless a blocker stands between them."""

    # Whether the symbols before the first position count as between.
    from_start: bool
    positions: tuple[int, ...]
    # Any one of these symbols blocks it, and so does all of any one of these larger sets.
    blockers: int
    joint_blockers: frozenset[int] = frozenset()
    # Whether a symbol that was passed can no longer fill the last position.
    first_only: bool = False


def listed_bans(constraints: Iterable[Constraint], alphabet: Alphabet) -> Iterator[PathBan]:
    code = alphabet.codes.__getitem__
    tiers: dict[frozenset[str], int] = {}
    for constraint in constraints:
        factor, tier = constraint.factor, constraint.tier
        if tier not in tiers:
            tiers[tier] = mask_of(map(code, tier))
        from_start = factor.left is None
        positions = [mask_of(map(code, members(at))) or END for at in factor.positions[from_start:]]
        yield PathBan(from_start, tuple(positions), tiers[tier] * (factor.relation != "precedence"))


def index_bans(
    index: PathIndex, narrowed: Callable[[_Sets], _Sets], budget: int
) -> Iterator[PathBan]:
    """A path is blocked by any indexed set of its factor. These are few where tiers are many."""
    count = len(index.alphabet.symbols)
    Budget(budget).spend(_STEPS_PER_SET * len(index))
    every = (2 << count) - 1
    # For each beginning of a factor, the symbols with which it goes on in some path.
    following: dict[tuple[int, ...], int] = (
        {(code,): 0 for code in range(count + 1)} if index.k == 2 else {(): END}
    )
    for number in np.unique(index.coded.rows["factor"]).tolist():
        positions = index.factor(number).positions
        codes = tuple([index.alphabet.codes[p] if isinstance(p, str) else EDGE for p in positions])
        following[codes[:-1]] = following.get(codes[:-1], 0) | 1 << codes[-1]
        if len(codes) < index.k and EDGE not in codes[1:]:
            following.setdefault(codes, 0)
        sets = index.coded_sets(number)
        yield _path_ban(codes[:-1], 1 << codes[-1], sets if sets == [[]] else narrowed(sets))
    for codes, seen in following.items():
        if seen != every:
            yield _path_ban(codes, every & ~seen, [])


def _path_ban(codes: tuple[int, ...], last: int, sets: list[list[int]]) -> PathBan:
    from_start = codes[:1] == (EDGE,)
    positions = (*(1 << code for code in codes[from_start:]), last)
    blockers = mask_of([*codes, *(found[0] for found in sets if len(found) == 1)])
    joint = frozenset(mask_of(found) for found in sets if len(found) != 1)
    return PathBan(from_start, positions, blockers, joint, first_only=True)


class BanAutomaton:
    """A construction that can be paused. It gives up past `max_states` or `most_steps`."""

    def __init__(
        self, alphabet: tuple[str, ...], bans: Iterable[PathBan], max_states: int, most_steps: int
    ) -> None:
        self._alphabet, self._max_states, self._most_steps = alphabet, max_states, most_steps
        self._at_start: dict[_Remainder, int] = {}
        self._begun_by: dict[int, dict[_Remainder, int]] = {}
        self._steps, self._cost = 0, 1 + len(alphabet) // _SYMBOLS_PER_STEP
        self._building = self._build(bans)
        self._built: Acceptor | None = None

    def within(self, steps: int) -> Acceptor | None:
        """A deterministic acceptor, if it is finished after so many steps in all."""
        with suppress(StopIteration, BudgetSpent):
            while self._steps * self._cost < min(steps, self._most_steps):
                self._built = next(self._building)
        return self._built

    def _build(self, bans: Iterable[PathBan]) -> Iterator[Acceptor | None]:
        for ban in bans:
            self._add(ban)
            yield None
        start = self._state((2 << len(self._alphabet)) - 1, self._at_start.items())
        if start is None:
            yield all_words(self._alphabet).renumbered([])
            return
        states, numbers, arcs = [start], {start: 0}, array("i")
        allowed = [self._allowed(*start)]
        for source, state in enumerate(states):
            for code in bits(allowed[source] & ~END):
                if following := self._after(*state, code):
                    if (target := numbers.setdefault(following, len(states))) == len(states):
                        states.append(following)
                        allowed.append(self._allowed(*following))
                    arcs.extend((source, code - 1, target))
                if len(states) > self._max_states:
                    return
                yield None
            if source % 1_000 == 999:
                progress.info("%s states built", f"{len(states):,}")
        final = np.array([bool(symbols & END) for symbols in allowed])
        yield Acceptor.of(self._alphabet, [0], final, *np.array(arcs).reshape(-1, 3).T)

    def _add(self, ban: PathBan) -> None:
        from_start, (*before, last), blockers, joint, first_only = ban
        self._steps += 4 + 10 * first_only + 4 * len(joint)
        # The empty set blocks every path.
        if 0 in joint:
            return
        if from_start or not before:
            tables, blockers = [self._at_start], blockers * from_start
        else:
            first = before.pop(0)
            tables = [self._begun_by.setdefault(code, {}) for code in bits(first)]
            self._steps += len(tables) // 2
            if not before:
                # A symbol that begins the ban anew does not lift it.
                blockers &= ~first
        if not before:
            blockers, first_only = blockers & ~last, False
        remainder = tuple(before), blockers, joint, first_only
        for table in tables:
            table[remainder] = table.get(remainder, 0) | last

    def _allowed(self, possible: int, begun: frozenset[_Begun]) -> int:
        """What may come next in a new state.

        Its arcs are charged for now, so that a hopeless construction stops long before it has
        taken all of its steps.
        """
        steps = 3
        for (before, _, joint, _), last in begun:
            steps += 3 + len(joint) // 2
            if not before:
                possible &= ~last
        self._steps += steps * (possible.bit_count() + 2)
        return possible

    def _after(self, possible: int, begun: frozenset[_Begun], code: int) -> _State | None:
        bit, new = 1 << code, self._begun_by.get(code, {})
        possible &= ~new.get(_FOR_GOOD, 0)
        moved = [ban for ban in new.items() if ban[1] & possible]
        self._steps += len(new) // 8 + sum([1 + len(remainder[2]) // 4 for remainder, _ in moved])
        for (before, blockers, joint, first_only), last in begun:
            if not last & possible:
                continue
            if before and before[0] & bit:
                moved.append(((before[1:], blockers, joint, first_only and len(before) > 1), last))
            if blockers & bit:
                continue
            if joint:
                lost = ~(possible | bit)
                lacking = [symbols & ~bit for symbols in joint if not symbols & lost]
                blockers |= sum({symbols for symbols in lacking if symbols.bit_count() == 1})
                joint = frozenset([symbols for symbols in lacking if not symbols & blockers])
            moved.append(((before, blockers, joint, first_only), last & ~(bit * first_only)))
        return self._state(possible, moved)

    def _state(self, possible: int, begun: Collection[_Begun]) -> _State | None:
        """None if no word can end from here."""
        possible = self._reachable(possible, begun)
        if not possible & END:
            return None
        united: dict[_Remainder, int] = {}
        for (before, blockers, joint, first_only), last in begun:
            last &= possible
            if before:
                before = tuple([symbols & possible for symbols in before])
            else:
                blockers &= ~last
            if last and all(before):
                if joint:
                    joint = frozenset([symbols for symbols in joint if not symbols & ~possible])
                remainder = before, blockers & possible, joint, first_only
                united[remainder] = united.get(remainder, 0) | last
        return possible, frozenset(united.items())

    def _reachable(self, possible: int, begun: Collection[_Begun]) -> int:
        """The symbols that may come next, then those that these would unblock, and so on."""
        waiting, reached = [ban for ban in begun if not ban[0][0]], 0
        while True:
            self._steps += len(waiting) // 2
            free = possible
            for _, last in waiting:
                free &= ~last
            if free == reached:
                return reached
            reached = free
            waiting = [
                (remainder, last)
                for remainder, last in waiting
                if not remainder[1] & free and all(map((~free).__and__, remainder[2]))
            ]
