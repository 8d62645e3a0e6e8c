"""The samples of two competitions. Each has a header of two counts, and then a string a line.

In Abbadingo's, a line is a label, a length and the symbols. In PAutomaC's, it has no label.
FlexFringe extends Abbadingo's with attributes and data after a symbol: `a:1.5,2/x`.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from subreg.core.errors import InputError, located
from subreg.core.items import Item
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import counted, shortened
from subreg.core.text.segmentation import split_word

POSITIVE, NEGATIVE = "positive", "negative"
_LABELS = {"1": POSITIVE, "0": NEGATIVE, "-1": "unlabelled"}
_ATTRIBUTES = re.compile(r"(?<=.)[:/].+")
_NUMERIC_ATTRIBUTES = re.compile(r".[:/][-+.]?[0-9]")


def read_abbadingo(
    lines: Iterable[str], source: str, negative: bool, bad_items: list[Item] | None
) -> list[Item]:
    """The positive strings, or the negative ones. The latter may instead go into `bad_items`."""
    wanted, by_label = NEGATIVE if negative else POSITIVE, defaultdict(list)
    for label, item in _labelled_strings(lines, source):
        by_label[label].append(item)
    if bad_items is not None:
        bad_items += by_label.pop(NEGATIVE, [])
    for label in sorted(by_label.keys() - {wanted, POSITIVE}):
        notes.warning("%s: left out %s.", source, counted(len(by_label[label]), f"{label} string"))
    if by_label and wanted not in by_label:
        raise InputError(f"{source}: no string is {wanted}, so nothing is left to read.")
    return by_label[wanted]


def read_pautomac_sample(lines: Iterable[str], source: str) -> Iterator[Item]:
    return (item for _, item in _strings(lines, source, labelled=False))


def _labelled_strings(lines: Iterable[str], source: str) -> list[tuple[str, Item]]:
    """Without the symbols' attributes. The header may show that `a:1` is a symbol."""
    lines = list(lines)
    strings = list(_strings(lines, source, labelled=True))
    bare = {s: _ATTRIBUTES.sub("", s) for s in {s for _, item in strings for s in item.symbols}}
    if not (marked := sorted(symbol for symbol in bare if bare[symbol] != symbol)):
        return strings
    size = float(next(filter(str.strip, lines)).split()[1])
    bare_count, example = len(set(bare.values())), shortened(marked[0])
    if bare_count < len(bare) == size:
        return strings
    if len(bare) <= size and not any(map(_NUMERIC_ATTRIBUTES.search, marked)):
        return strings
    if bare_count > size or bare_count < len(bare) < size:
        raise InputError(
            f"{source}: `{example}` may be a symbol, or a symbol with attributes. That makes "
            f"{len(bare):,} symbols or {bare_count:,}, and the header says {size:,.0f}. Correct "
            "the header's second number."
        )
    notes.warning(
        "%s: the symbols' attributes are not used, so `%s` is `%s`.",
        source, example, shortened(bare[marked[0]]),
    )  # fmt: skip
    return [
        (label, item._replace(symbols=tuple(bare[symbol] for symbol in item.symbols)))
        for label, item in strings
    ]


def _strings(lines: Iterable[str], source: str, labelled: bool) -> Iterator[tuple[str, Item]]:
    promised, count = None, 0
    for number, line in enumerate(lines, 1):
        if not (fields := line.split(None, 1 + (labelled or promised is None))):
            continue
        where = located(source, number)
        if promised is None:
            if len(fields) != 2 or not all(f.isascii() and f.isdigit() for f in fields):
                raise InputError(
                    f"{where}: {'an Abbadingo' if labelled else 'a PAutomaC'} file starts with the "
                    "number of strings and the size of the alphabet.",
                    Sentence("For another format, add %s.", Option("input_format")),
                )
            promised = fields[0]
            continue
        label, *rest = fields if labelled else ["1", *fields]
        word = split_word("".join(rest[1:]), "spaces", where=where)
        if label not in _LABELS or rest[:1] != [str(len(word))]:
            raise InputError(
                f"{where}: a row is {'a label (1, 0 or -1), ' if labelled else ''}a length and "
                f"that many symbols; this one has {counted(len(word), 'symbol')}. Correct "
                f"{'its label or ' if labelled else ''}its length."
            )
        count += 1
        yield _LABELS[label], Item(word, None, source, number)
    if promised is not None and promised.lstrip("0") != str(count).lstrip("0"):
        raise InputError(
            f"{source}: the header promises {promised[:20]} strings, but there are "
            f"{count:,}. The file may be cut short; if not, correct the header."
        )
