"""How a file is read, before anything is learned from it."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

from subreg.api.data import read, with_labels
from subreg.api.learning import knowing_features, open_features
from subreg.api.models import FileName
from subreg.constraints.bundles import features_of
from subreg.core.displays import Table
from subreg.core.errors import InputError, checks_keywords
from subreg.core.items import Item
from subreg.core.keywords import no_such, one_or_several
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.reading import Reading
from subreg.core.symbols import counted, printable, quoted, shortened, spaced
from subreg.core.text.item_text import item_text
from subreg.formats.samples.file_sample import FileSample
from subreg.report.suited_command import suited_features

_SYMBOLS_LISTED, _LONGEST_CELL = 100, 200


class _Row(NamedTuple):
    line: int
    cells: Sequence[str]
    symbols: Iterable[str] = ()


class _Rows(NamedTuple):
    noun: str
    header: Sequence[str]
    rows: Iterable[_Row]
    # What the rows' symbols are.
    units: str = "Symbols"


@checks_keywords
def preview(
    files: FileName | Iterable[FileName],
    task: str = "items",
    *,
    limit: int = 8,
    whole: bool = True,
    **options: Any,
) -> Table:
    """The first rows of some files as a learner would get them. Its title counts them all.

    `task` is `items` for `learn`, `labelled` for its good and bad words, `gaps`, `stress`, `pairs`
    or `paradigms`. `options` are those of that function which bear on reading. Unless it is to
    read the `whole`, it counts nothing.

    >>> preview("examples/abc.txt").title
    '5 words'
    """
    if task not in _TASKS:
        raise InputError(no_such("task", task, _TASKS))
    paths = list(map(os.fspath, one_or_several(files)))
    noun, header, rows, units = _TASKS[task](paths, **options)
    first = list(islice(rest := iter(rows), limit))
    cells = [[row.line, *(shortened(c, _LONGEST_CELL) for c in row.cells)] for row in first]
    if not whole:
        return Table(f"The first {noun}s", ["Line", *header], cells, cut="the rest was not read")
    total, symbols = 0, Counter[str]()
    for row in chain(first, rest):
        total += 1
        symbols.update(row.symbols)
    if symbols and not options.get("features") and (advice := suited_features(list(symbols))):
        notes.info("These look like transcriptions. To name classes by features, add %s.", advice)
    listed = [f"{units} ({len(symbols):,}), commonest first: {_listed(symbols)}"] if symbols else []
    cut = f"only the first {len(first):,}" if total > len(first) else None
    return Table(counted(total, noun), ["Line", *header], cells, listed, cut)


def _listed(symbols: Counter[str]) -> str:
    names = [shortened(quoted(symbol)) for symbol, _ in symbols.most_common(_SYMBOLS_LISTED)]
    return " ".join(names) + (" …" if len(symbols) > len(names) else "")


def _sample(paths: list[str], features: str | None, reading: dict[str, Any], *labels: Any) -> Any:
    sample = with_labels(read(*paths, **reading), *labels or (None, None))
    table = None if features is None else open_features(features, sample.reading.encoding)
    return knowing_features(sample, table)


def _items(paths: list[str], features: str | None = None, **reading: Any) -> _Rows:
    sample = _sample(paths, features, reading)
    if not (head := list(islice(items := iter(sample), 1))):
        raise InputError(f"{paths[0]}: there is nothing in it to learn from.")
    if head[0].kind == "words":
        rows = (_Row(item.line, [item_text(item)], item.symbols) for item in chain(head, items))
        return _Rows("word", ["Its symbols"], rows)

    def row(item: Item) -> _Row:
        labels = (features_of(label, sample.reading.bundle_mark) for label in item.symbols)
        cells = [printable(item.sentence()), item_text(item)]
        return _Row(item.line, cells, chain.from_iterable(labels))

    return _Rows("tree", ["Sentence", "Tree"], map(row, chain(head, items)), "Labels or features")


def _labelled(
    paths: list[str],
    features: str | None = None,
    bad: str | None = None,
    label_column: int | str | None = None,
    good_label: str | None = None,
    **reading: Any,
) -> _Rows:
    sample: FileSample = _sample(paths, features, reading, label_column, good_label)
    if bad is not None:
        sides = list(sample), list(_sample([bad], features, reading).negatives())
    elif sample.has_labels:
        sides = sample.good_and_bad()
    else:
        # A sheet whose labels are plain to see has a better message of its own.
        list(sample)
        advice = Sentence("Add %s, or %s.", Option("label_column"), Option("bad"))
        raise InputError(f"{paths[0]}: nothing says which words are bad.", advice)

    def rows() -> Iterator[_Row]:
        for pair in zip_longest(*sides):
            for label, item in zip(("good", "bad"), pair, strict=True):
                if item:
                    yield _Row(item.line, [item_text(item), label], item.symbols)

    return _Rows("labelled word", ["Its symbols", "Label"], rows())


def _gaps(paths: list[str], **reading: Any) -> _Rows:
    from subreg.api.movement import each_gap_path

    rows = (
        _Row(gap.item.line, [printable(gap.filler), spaced(gap.labels), printable(gap.sentence)])
        for gap in each_gap_path(read(*paths, **reading), Reading())
    )
    return _Rows("filler–gap path", ["Filler", "Path", "Sentence"], rows)


def _stress(paths: list[str], **reading: Any) -> _Rows:
    from subreg.formats.samples.stressed_words import stress_items

    items = stress_items(read(*paths, **reading), Reading())
    return _Rows("word", ["Transcription"], (_Row(i.line, [printable(t)]) for i, t in items))


def _only(paths: list[str]) -> str:
    if len(paths) != 1:
        raise InputError("rewrite rules are learned from one sheet. Put all the forms in one.")
    return paths[0]


def _pairs(
    paths: list[str], features: str | None = None, columns: str = "", **reading: Any
) -> _Rows:
    from subreg.api.alternations import form_sheet, listed_columns

    pairs = form_sheet(_only(paths), features, Reading.of(reading))[0].pairs(
        listed_columns(columns)
    )
    rows = (_Row(p.line, list(map(spaced, p[:2])), chain(*p[:2])) for p in pairs)
    return _Rows("pair", ["Underlying", "Surface"], rows)


def _paradigms(
    paths: list[str], features: str | None = None, columns: str = "", **reading: Any
) -> _Rows:
    from subreg.api.alternations import form_sheet, listed_columns

    table = form_sheet(_only(paths), features, Reading.of(reading))[0].paradigms(
        listed_columns(columns)
    )
    rows = (
        _Row(line, [spaced(form or ()) for form in forms], chain(*filter(None, forms)))
        for line, forms in zip(table.lines, table.forms, strict=True)
    )
    return _Rows("paradigm", list(map(printable, table.names)), rows)


_TASKS: dict[str, Callable[..., _Rows]] = {
    "items": _items,
    "labelled": _labelled,
    "gaps": _gaps,
    "stress": _stress,
    "pairs": _pairs,
    "paradigms": _paradigms,
}
