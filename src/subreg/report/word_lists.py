"""Words as a list that reads back as the same words."""

from collections.abc import Iterable, Iterator
from itertools import chain, repeat, zip_longest

from subreg.core.coded import Coded
from subreg.core.errors import InputError
from subreg.core.log import notes
from subreg.core.reading import ReaderHints, Reading
from subreg.core.symbols import json_line, printable
from subreg.formats.samples.word_lists import WordList


def word_lines(words: Coded, reading: Reading) -> Iterator[str]:
    """Spaced or not, as the training sample was; as JSON arrays where that would be misread."""
    for glue in (" ", "") if reading.segment not in (None, "characters") else ("", " "):
        if _reads_back(_lines(words, glue), words):
            return _lines(words, glue)
    return map(json_line, words)


def labelled_lines(good: Coded, bad: Coded, reading: Reading, as_json: bool) -> Iterator[str]:
    """A good word and a bad one in turn, as a sheet whose second column has the labels."""
    sides = (zip(side, repeat(label)) for side, label in ((good, True), (bad, False)))
    rows = list(filter(None, chain.from_iterable(zip_longest(*sides))))
    if as_json:
        return (json_line({"item": word, "good": label}) for word, label in rows)
    texts = word_lines(Coded.spelled(good.alphabet, (word for word, _ in rows)), reading)
    return (f"{text}\t{str(label).upper()}" for text, (_, label) in zip(texts, rows, strict=True))


def _lines(words: Coded, glue: str) -> Iterator[str]:
    return (printable(glue.join(word)) or "[]" for word in words)


def _reads_back(lines: Iterable[str], words: Coded) -> bool:
    def silence(_: object) -> bool:
        return False

    notes.addFilter(silence)
    try:
        chunks = WordList(lines, "", Reading(), ReaderHints(), "")
        read = map(tuple, chain.from_iterable(chunk.words for chunk in chunks))
        return all(one == other for one, other in zip_longest(read, words))
    except InputError:
        return False
    finally:
        notes.removeFilter(silence)
