"""What may stand around a written word: `/pa/`, `[pa], [ba]`, or the exact form `["p", "a"]`."""

import json
import re
from collections.abc import Container, Sequence
from contextlib import suppress

from subreg.core.errors import InputError
from subreg.core.items import Item
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.reading import ReaderHints
from subreg.core.symbols import as_symbol, shortened
from subreg.core.text.segmentation import without_edges

_MARKS = frozenset('/[]⟨⟩<>⫽"“”')

_MARKED = re.compile(r'/[^/]+/|\[[^\[\]]+\]|⟨[^⟨⟩]+⟩|<[^<>]+>|⫽[^⫽]+⫽|"[^"]+"|“[^“”]+”')
# With only a space between them, `[+voi] [-son]` are symbols.
_BETWEEN = re.compile(r"\s*[,;~]\s*|\s+or\s+|(?<=/)\s+")


class Marks:
    """Takes off a list's edge marks: those that were named, or brackets that most words have."""

    def __init__(self, edge: str | None, known: ReaderHints, source: str) -> None:
        self._edge, self._known, self._source = edge, known, source
        self._marked: bool | None = None

    def removed(
        self, texts: Sequence[str], lines: Sequence[int], exact: Container[str]
    ) -> tuple[Sequence[str], Sequence[int]]:
        """The bare words and their lines. The `exact` texts stay as they are."""
        if self._edge == "none":
            return texts, lines
        if self._marked is None:
            head = [text for text in texts[:1_000] if text not in exact]
            marked = [text for text in head if text[:1] in _MARKS and marked_words(text)]
            self._marked = 2 * len(marked) > len(head) and self._known.symbols.isdisjoint(
                {marked[0][0], marked[0].split()[0]}
            )
            if self._marked and not self._edge:
                notes.warning(
                    "%sthe marks around the words, as in `%s`, are not read as symbols.",
                    self._source and f"{self._source}: ", shortened(marked[0]),
                )  # fmt: skip
        if self._marked:
            variants = [
                (word, line)
                for text, line in zip(texts, lines, strict=True)
                for word in ([text] if text in exact else self._variants(text, line))
            ]
            texts, lines = [word for word, _ in variants], [line for _, line in variants]
        if self._edge:
            texts = [text if text in exact else without_edges(text, self._edge) for text in texts]
        return texts, lines

    def _variants(self, text: str, line: int) -> list[str]:
        if (words := marked_words(text)) or self._edge or _MARKS.isdisjoint(text):
            return words or [text]
        raise InputError(
            f"{Item((), None, self._source, line).where}: the other words stand between marks, but "
            f"those of `{shortened(text)}` do not pair up.",
            Sentence("Correct it or, if the marks are symbols, add %s.", Option("edge", "none")),
        )


def marked_words(text: str) -> list[str]:
    """The transcriptions that make up the text, without their marks; none if it is anything else.

    >>> marked_words("/pa/, [b a]"), marked_words("[[pa]]")
    (['pa', 'b a'], [])
    """
    words, place = [], 0
    while marked := _MARKED.match(text, place):
        words.append(marked[0][1:-1].strip())
        if marked.end() == len(text):
            return words
        between = _BETWEEN.match(text, marked.end())
        place = between.end() if between else len(text)
    return []


def exact_words(texts: Sequence[str], known: Container[str]) -> dict[str, tuple[str, ...]]:
    """The texts that are JSON arrays of symbols, each with those symbols."""
    exact = {}
    bracketed = {text for text in texts if "[" in text}
    for text in bracketed:
        if text.startswith('["') and not (text[0] in known and text[1] in known):
            with suppress(ValueError, RecursionError):
                exact[text] = tuple(map(as_symbol, json.loads(text)))
    # Where brackets are symbols, `[]` is a word of two of them.
    others = bracketed - exact.keys() - {"[]"}
    if "[]" in bracketed and "[" not in known and "[]" not in known:
        exact |= {"[]": ()} if all(map(marked_words, others)) else {}
    return exact
