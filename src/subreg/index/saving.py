"""The path index inside a saved model, and its witnesses in the examples file."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from subreg.core.batches import LARGEST_COUNT
from subreg.core.coded import CODE
from subreg.core.items import Item, Kind
from subreg.core.limits import MAX_FACTORS, MAX_MTSL_WIDTH
from subreg.core.saved_fields import item_fields, items_from_fields, numbers, require
from subreg.index.coding import CODES, EDGE, SET, Alphabet, Sets, factor_code, factor_parts
from subreg.index.path_index import PathIndex
from subreg.index.trie import ROOT, FactorTrie
from subreg.index.withheld import WITHHELD, Withheld

_NO_WITNESS = -1
_MOST_MEMBERS_APART = 4_000_000


def index_fields(index: PathIndex) -> tuple[dict[str, Any], dict[str, Any] | None]:
    """The fields of the model, and those of its examples if it has any."""
    rows, members = _without_traces_of_order(index.coded, len(index.alphabet.symbols))
    factors = dict(zip(("left", "right", "sibling"), factor_parts(rows["factor"]), strict=True))
    if index.trie is not None:
        factors = {"factor": rows["factor"]}
    # Expected acceptance, also after an update, needs to know which sets hang on the same item.
    alone = np.zeros(len(rows), np.int64)
    alone[rows["count"] == 1] = 1 + _numbered_as_met(rows["witness"][rows["count"] == 1])
    fields = {
        **({} if index.trie is None else {"factors": trie_fields(index.trie)}),
        "item_count": index.item_count,
        "frequencies": index.frequencies,
        "members": members,
        "sets": {
            **factors,
            **{name: rows[name] for name in ("start", "size", "count")},
            "alone": alone,
        },
    }
    held = np.array([not isinstance(item, Withheld) for item in index.witnesses])
    examples = {
        "witness": np.where(held, held.cumsum() - 1, _NO_WITNESS)[rows["witness"]],
        "witnesses": [item_fields(index.witnesses[place]) for place in np.flatnonzero(held)],
    }
    return fields, examples if held.any() else None


def _without_traces_of_order(sets: Sets, symbol_count: int) -> Sets:
    """An index has its rows and members in the order in which a walk through the items met them.

    Here rows are in an order of their own, and each set's members are sorted. Only where that
    would take too much room, the largest sets still share members with those nested in them, and
    are sorted as far as the nesting allows.
    """
    rows, members = sets
    # A sum of random numbers orders sets without regard to the order within them.
    weights = np.random.RandomState(0).randint(2**63, size=symbol_count + 1, dtype=np.uint64)
    sums = np.append(np.uint64(0), weights[members]).cumsum()
    totals = sums[rows["start"] + rows["size"]] - sums[rows["start"]]
    rows = rows[np.lexsort((totals, rows["size"], rows["factor"]))]

    sizes = rows["size"].astype(np.int64)
    apart = np.bincount(sizes, sizes).cumsum()[sizes] <= _MOST_MEMBERS_APART
    run = _numbered_as_met(np.where(apart, -1 - np.arange(len(rows)), rows["start"]))
    lengths, old_starts = np.zeros((2, run.max() + 1), np.int64)
    np.maximum.at(lengths, run, sizes)
    old_starts[run] = rows["start"]
    starts = lengths.cumsum() - lengths
    members = members[np.arange(lengths.sum()) + np.repeat(old_starts - starts, lengths)]
    rows["start"] = starts[run]
    stretches = np.bincount(rows["start"] + sizes, minlength=len(members) + 1)[:-1].cumsum()
    keys = np.sort(stretches * (symbol_count + 1) + members)
    return Sets(rows, (keys % (symbol_count + 1)).astype(CODE))


def _numbered_as_met(values: NDArray[Any]) -> NDArray[np.intp]:
    _, first_places, which = np.unique(values, return_index=True, return_inverse=True)
    return first_places.argsort().argsort()[which]


def index_from_fields(
    saved: dict[str, Any], examples: Any, kind: Kind, symbols: tuple[str, ...], k: int
) -> PathIndex:
    alphabet, size = Alphabet(symbols), len(symbols)
    item_count = saved["item_count"]
    require(type(item_count) is int and 0 < item_count < LARGEST_COUNT, "item_count")
    frequencies = numbers(saved, "frequencies", 1, LARGEST_COUNT, size)
    members = numbers(saved, "members", 1, size).astype(CODE)

    sets = saved["sets"]
    rows = np.zeros(len(sets["start"]), SET)
    require(type(k) is int and 1 <= k <= MAX_MTSL_WIDTH and (k == 2 or kind == "words"), "k")
    trie = None if k == 2 else trie_from_fields(saved["factors"], size, k)
    if trie is None:
        left, right = (numbers(sets, side, EDGE, size, len(rows)) for side in ("left", "right"))
        sibling = numbers(sets, "sibling", 0, kind == "trees", len(rows))
        rows["factor"] = factor_code(left, right, sibling)
    else:
        rows["factor"] = numbers(sets, "factor", 1, len(trie) - 1, len(rows))
    rows["start"] = numbers(sets, "start", 0, len(members), len(rows))
    rows["size"] = numbers(sets, "size", 0, size, len(rows))
    rows["count"] = numbers(sets, "count", 1, item_count, len(rows))
    require(len(rows) > 0 and (rows["start"] + rows["size"]).max() <= len(members), "sets")
    # Every word has an edge.
    require(trie is None or trie.find((EDGE,)) in rows["factor"][rows["size"] == 0], "sets")
    # Formats 1 and 2 hold their examples themselves.
    if "witnesses" in saved:
        examples = {"witness": sets["witness"], "witnesses": saved["witnesses"]}
    items: tuple[Item, ...] = ()
    rows["witness"] = _NO_WITNESS
    if examples is not None:
        items = items_from_fields(examples, "witnesses", kind, symbols)
        rows["witness"] = numbers(examples, "witness", _NO_WITNESS, len(items) - 1, len(rows))
    # In an update, any real item is then the smaller, and takes a stand-in's place.
    item_sizes = [*(len(item.symbols) for item in items), np.iinfo(np.int32).max]
    rows["witness_size"] = np.array(item_sizes)[rows["witness"]]
    witnesses = items + _stand_ins(sets, rows, len(items))
    require(len(witnesses) <= item_count, "witnesses")
    coded, counts = Sets(rows, members), tuple(frequencies.tolist())
    return PathIndex(kind, alphabet, counts, item_count, coded, witnesses, k, trie)


def _stand_ins(sets: dict[str, Any], rows: NDArray[Any], first: int) -> tuple[Item, ...]:
    """Give the rows that lack a witness one from `first` on; the same where one item shows them."""
    lacking = rows["witness"] == _NO_WITNESS
    if not lacking.any():
        return ()
    alone = numbers(sets, "alone", 0, len(rows), len(rows))
    require(((alone > 0) == (rows["count"] == 1)).all(), "alone")
    # A set that several items show may have any stand-in, and there must be no more than items.
    groups = np.where(alone[lacking] > 0, alone[lacking], alone[lacking].max())
    different, places = np.unique(groups, return_inverse=True)
    rows["witness"][lacking] = first + places
    return (WITHHELD,) * len(different)


def trie_fields(trie: FactorTrie) -> dict[str, Any]:
    return {"parent": trie.parents[1:], "symbol": trie.symbols[1:]}


def trie_from_fields(saved: dict[str, Any], symbol_count: int, k: int) -> FactorTrie:
    symbols = numbers(saved, "symbol", EDGE, symbol_count)
    parents = numbers(saved, "parent", ROOT, len(symbols), len(symbols))
    keys = np.concatenate([[-1], parents * CODES + symbols])
    in_order = (np.diff(keys) > 0).all() and (parents <= np.arange(len(parents))).all()
    require(in_order and len(parents) <= MAX_FACTORS, "factors")
    trie = FactorTrie(keys)
    require(trie.depths[-1] <= k and trie.links.min() >= 0, "factors")
    require(not trie.closed[parents].any(), "factors")
    return trie
