"""Words and machines recoded as overlapping pairs of symbols, and back.

`ab` becomes `a/⋊_ b/a_ b/_⋉`: each symbol with the one before it, and then the end of the word.
These names are the symbols of an ordinary grammar, so the path index serves unchanged (as in
De Santo and Aksënova, *Learning Interactions of Local and Non-Local Phonotactic Constraints from
Positive Input*, 2021).
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from subreg.automata.acceptor import Acceptor
from subreg.automata.determinisation import too_many_states
from subreg.automata.minimisation import minimised
from subreg.constraints.pairs import Pair, named_pair, pair_name, require_few_symbols
from subreg.core.batches import Batch
from subreg.core.coded import CODE
from subreg.core.errors import InputError, LimitExceeded
from subreg.core.items import Item
from subreg.core.limits import MAX_TABLE_CELLS
from subreg.core.messages import Option, Sentence


def all_pairs(alphabet: Sequence[str]) -> Iterator[Pair]:
    return ((left, right) for right in (*alphabet, None) for left in (None, *alphabet))


def paired(word: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(pair_name, pairwise([None, *word, None])))


def unpaired(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(right for _, right in map(named_pair, names) if right is not None)


def paired_item(item: Item) -> Item:
    return item._replace(symbols=paired(item.symbols))


def unpaired_item(item: Item) -> Item:
    return item._replace(symbols=unpaired(item.symbols))


def paired_batches(batches: Iterable[Batch]) -> Iterator[Batch]:
    seen: set[str] = set()
    for batch in batches:
        if batch.kind == "trees":
            raise InputError(
                f"{batch.items[0].where}: this is a tree, and contexts are for words.",
                Sentence("Leave out %s.", Option("context")),
            )
        seen.update(batch.symbols)
        require_few_symbols(len(seen))
        yield Batch(list(map(paired_item, batch.items)), "words")


def pair_table(alphabet: Sequence[str], names: Collection[str]) -> NDArray[np.int32]:
    """By left and right symbol, the pair's place in `names`, or their number if it has none.

    The edge comes first, and then the alphabet.
    """
    places = {symbol: place for place, symbol in enumerate([None, *alphabet])}
    table = np.full((len(places), len(places)), len(names), CODE)
    for number, (left, right) in enumerate(map(named_pair, names)):
        table[places[left], places[right]] = number
    return table


def paired_acceptor(minimal: Acceptor) -> Acceptor:
    """The minimal acceptor of the recoded words, over the pairs that occur in them."""
    if not minimal.state_count:
        return Acceptor.of((), [], minimal.final, [], [], [])
    require_few_symbols(len(minimal.alphabet))
    sides = [None, *minimal.alphabet]
    # A state is one of the machine's with the last symbol read. One more follows the end.
    keys = np.union1d([0], minimal.targets.astype(np.int64) * len(sides) + minimal.symbols + 1)
    states, last = np.divmod(keys, len(sides))
    _require_small(len(keys), len(sides))
    moves = np.column_stack([np.where(minimal.final, 0, -1), minimal.table()])[states]
    sources, right = np.nonzero(moves >= 0)
    following = keys.searchsorted(moves[sources, right].astype(np.int64) * len(sides) + right)
    used, which = np.unique(last[sources] * len(sides) + right, return_inverse=True)
    names = [pair_name((sides[n // len(sides)], sides[n % len(sides)])) for n in used.tolist()]
    alphabet = tuple(sorted(names))
    places = {name: place for place, name in enumerate(alphabet)}
    symbols = np.array([places[name] for name in names])[which]
    final = np.arange(len(keys) + 1) == len(keys)
    targets = np.where(right == 0, len(keys), following)
    return Acceptor.of(alphabet, [0], final, sources, symbols, targets).trimmed()


def unpaired_acceptor(
    machine: Acceptor, alphabet: tuple[str, ...], max_states: int, others_pass: bool = False
) -> Acceptor:
    """The minimal acceptor of the words whose recoding a minimal `machine` accepts.

    With `others_pass`, it skips the pairs that are not in its alphabet.
    """
    if not machine.state_count:
        return Acceptor.of(alphabet, [], machine.final, [], [], [])
    pairs, sides, count = (
        pair_table(alphabet, machine.alphabet),
        len(alphabet) + 1,
        len(machine.final),
    )
    others = np.arange(count) if others_pass else np.full(count, -1)
    table = np.column_stack([machine.table(), others])
    if others_pass:
        keys = np.arange(count * sides)
    else:
        rights = np.zeros(len(machine.alphabet) + 1, np.int64)
        rights[pairs] = np.arange(sides)
        keys = np.union1d([0], machine.targets.astype(np.int64) * sides + rights[machine.symbols])
    _require_small(len(keys), sides)
    states, last = np.divmod(keys, sides)
    moves = table[states[:, None], pairs[last]]
    final = (moves[:, 0] >= 0) & machine.final[moves[:, 0]]
    sources, symbols = np.nonzero(moves[:, 1:] >= 0)
    targets = keys.searchsorted(moves[sources, symbols + 1] * sides + symbols + 1)
    found = minimised([Acceptor.of(alphabet, [0], final, sources, symbols, targets)], max_states)
    if found.state_count > max_states:
        raise too_many_states(max_states)
    return found


def any_word_of(names: tuple[str, ...]) -> Acceptor:
    """Accepts each string of these pairs that is the recoding of a word."""
    pairs = list(map(named_pair, names))
    symbols = sorted({side for pair in pairs for side in pair if side is not None})
    states = {symbol: state for state, symbol in enumerate(symbols, 2)}
    sources = [0 if left is None else states[left] for left, _ in pairs]
    targets = [1 if right is None else states[right] for _, right in pairs]
    final = np.arange(len(symbols) + 2) == 1
    return Acceptor.of(names, [0], final, sources, np.arange(len(pairs)), targets).trimmed()


def _require_small(states: int, symbols: int) -> None:
    if states * symbols > MAX_TABLE_CELLS:
        raise LimitExceeded(
            f"with contexts, this takes a table of {states:,} states by {symbols:,} symbols, over "
            f"the limit of {MAX_TABLE_CELLS:,} cells. Use a model with fewer different symbols."
        )
