"""Searching each factor's sets for a subset of a given set, and adding sets that have none.

`slots` begins with one slot for each dense factor, and then one for each place in `sparse`, a hash
table of the other factors' numbers. A slot is empty (0), or holds a bucket (the number of its first
row, plus 1), or a branch (minus the branch's place in `slots`).

A bucket that grows long becomes a branch: a slot for each signature bit, where the sets go by their
highest bit not yet branched on, after one slot for the sets with no such bit. A search follows only
the bits of its own set, so it reads a small part of a factor that has very many sets.

Signatures have 64 bits, so they cannot tell thousands of symbols apart. With `by_member`, once a
factor's slot is a branch, each further set goes to a hashed slot for the factor and one of the
set's members. A search for a subset then also tries the slot of each member of its own set.
"""

from typing import Any

from numpy import int64

from subreg.core.compiler import STEPS_PER_CALL, inlined, kernel
from subreg.index.coding import ALL_PATHS, BITS, CODES
from subreg.index.kernels.tries import hashed

# What to do with each query.
ADD, INSERT, FIND_SUBSET, FIND_PROPER_SUBSET, FIND_DISJOINT = range(5)

# The places in `used`, which counts what a table holds.
ROWS, MEMBERS, SLOTS = range(3)

BRANCH_SIZE = BITS + 1
STACK_SIZE = BRANCH_SIZE * BRANCH_SIZE
_BUCKET_SIZE = 8


@inlined
def count_on(row: Any, count: int, last: int, witness: int, witness_size: int) -> None:
    """Record that `count` more items show the set in `row`."""
    if row.last != last:
        row.last = last
        row.count += count
        if witness_size < row.witness_size:
            row.witness, row.witness_size = witness, witness_size


@inlined
def _highest_bit_below(signature: int, level: int) -> int:
    bit = level - 1
    while bit >= 0 and not signature >> bit & 1:
        bit -= 1
    return bit


@inlined
def _place_of(key: int, sparse: Any) -> Any:
    place = int64(hashed(key, len(sparse)))
    while sparse[place] and sparse[place] != key:
        place = place + 1 & len(sparse) - 1
    return place


@inlined
def _member_key(factor: int, member: int) -> int:
    return -(factor * CODES + member)


@inlined
def _push(slots: Any, rows: Any, slot: int, row: int) -> None:
    head = slots[slot]
    rows[row].next = head
    rows[row].chain = rows[head - 1].chain + 1 if head else 1
    slots[slot] = row + 1


@inlined
def _link(slots: Any, rows: Any, used: Any, slot: int, row: int) -> None:
    level = BITS
    while slots[slot] < 0:
        level = _highest_bit_below(rows[row].signature, level)
        slot = level + 1 - slots[slot]
    _push(slots, rows, slot, row)
    branch = used[SLOTS]
    if rows[row].chain > _BUCKET_SIZE and level > 0 and branch + BRANCH_SIZE <= len(slots):
        used[SLOTS] += BRANCH_SIZE
        slots[slot] = -branch
        while row >= 0:
            following = rows[row].next - 1
            _push(slots, rows, branch + 1 + _highest_bit_below(rows[row].signature, level), row)
            row = following


@kernel
def search(
    task: int,
    queries: Any,
    query_members: Any,
    position: int,
    slots: Any,
    rows: Any,
    members: Any,
    used: Any,
    shortcuts: Any,
    sparse: Any,
    by_member: bool,
    marks: Any,
    bits: Any,
    stack: Any,
    found: Any,
) -> tuple[int, bool]:
    """Do `task` for the queries from `position` on; return where it stopped, and if for room.

    `found` receives the row that answers each query, or -1. ADD counts a query on an equal row,
    drops it if it has a proper subset, and else adds it, leaving any supersets for the caller to
    remove. INSERT adds it without a search.
    """
    disjoint = task == FIND_DISJOINT
    steps = 0
    # The current query's members are marked with `stamp`. The next query often just adds some.
    stamp = loaded = signature = bit_count = 0
    loaded_start = copied_start = -1
    copy_start = 0
    while position < len(queries) and steps < STEPS_PER_CALL:
        query = queries[position]
        if query.start != loaded_start or query.size < loaded:
            stamp, loaded_start = position + 1, query.start
            loaded = signature = bit_count = 0
        steps += 1 + query.size - loaded
        while loaded < query.size:
            member = query_members[loaded_start + loaded]
            marks[member] = stamp
            loaded += 1
            if not signature >> member % BITS & 1:
                signature |= 1 << member % BITS
                bits[bit_count] = member % BITS
                bit_count += 1

        home, dense = query.factor, query.factor < len(shortcuts)
        if not dense:
            home = len(shortcuts) + _place_of(query.factor, sparse)
        untried = query.size if by_member and slots[home] < 0 else 0
        crowded = untried > 0

        match = -1
        entry, level, height = 0 if task == INSERT else slots[home], BITS, 0
        while True:
            if entry < 0:
                steps += BRANCH_SIZE
                for choice in range(-1, level if disjoint else bit_count):
                    bit = choice if disjoint or choice < 0 else bits[choice]
                    if bit < level and slots[bit + 1 - entry]:
                        stack[height, 0], stack[height, 1] = slots[bit + 1 - entry], bit
                        height += 1
            while entry > 0 and match < 0:
                row = rows[entry - 1]
                steps += 4
                fits = disjoint or (
                    not row.signature & ~signature
                    and row.size + (task == FIND_PROPER_SUBSET) <= query.size
                )
                if fits:
                    tested = 0
                    while tested < row.size:
                        if (marks[members[row.start + tested]] == stamp) == disjoint:
                            break
                        tested += 1
                    steps += tested
                    if tested == row.size:
                        match = entry - 1
                entry = row.next
            if match >= 0 or task == INSERT or height + untried == 0:
                break
            if height:
                height -= 1
                entry, level = stack[height, 0], stack[height, 1]
            else:
                untried -= 1
                key = _member_key(query.factor, query_members[query.start + untried])
                entry, level = slots[len(shortcuts) + _place_of(key, sparse)], BITS
                steps += 4
        found[position] = match

        if task == ADD and match >= 0:
            if rows[match].size == query.size:
                count_on(rows[match], query.count, query.last, query.witness, query.witness_size)
        elif task in (ADD, INSERT):
            if used[ROWS] == len(rows) or used[MEMBERS] + query.size > len(members):
                return position, True
            if query.start != copied_start:
                copied_start, copy_start = query.start, used[MEMBERS]
            while used[MEMBERS] < copy_start + query.size:
                members[used[MEMBERS]] = query_members[copied_start + used[MEMBERS] - copy_start]
                used[MEMBERS] += 1
            added = used[ROWS]
            used[ROWS] += 1
            rows[added] = query
            rows[added].start, rows[added].signature = copy_start, signature
            if query.size == 0:
                # The empty set is a subset of all others, so they need never be searched again.
                slots[home] = 0
            if not dense:
                sparse[home - len(shortcuts)] = query.factor
            elif query.size == 0:
                shortcuts[home] = ALL_PATHS | added << 1
            elif query.size == 1 and members[copy_start] < BITS:
                shortcuts[home] |= signature
            if crowded:
                # The member with the fewest sets so far. A branch counts as more than any bucket.
                fewest, chosen = len(rows) + 1, 0
                for member in members[copy_start : copy_start + query.size]:
                    key = _member_key(query.factor, member)
                    entry = slots[len(shortcuts) + _place_of(key, sparse)]
                    held = len(rows) if entry < 0 else rows[entry - 1].chain if entry else 0
                    if held < fewest:
                        fewest, chosen = held, key
                place = _place_of(chosen, sparse)
                sparse[place], home = chosen, len(shortcuts) + place
            _link(slots, rows, used, home, added)
        position += 1
    return position, False
