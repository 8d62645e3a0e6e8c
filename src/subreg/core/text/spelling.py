"""Settling how written words are cut into symbols. See `docs/reference/input.md`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice

from subreg.core.errors import InputError
from subreg.core.items import Item, WordItems
from subreg.core.limits import MAX_ITEM_SIZE
from subreg.core.messages import Option, Sentence
from subreg.core.reading import SEGMENTS, ReaderHints, Reading
from subreg.core.symbols import normalised, shortened
from subreg.core.text.look_alikes import LookAlikes
from subreg.core.text.prosody import Prosody, without_strays
from subreg.core.text.segmentation import may_join, split_into, split_word, with_mark_apart
from subreg.core.text.transcriptions import Marks, exact_words

NUMBER = re.compile(r"[-+(]?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?[%):]?")
# As long as phonologists' symbols get: `dzv`, `AH0`. More letters than that look like a word.
LONGEST_SYMBOL = 3

_SYLLABLE = re.compile(r"w[0-9]\.s[0-9]")
_OPENS_TREE = re.compile(r"\(\s*\(?[^\s()]+\s+\(?[^\s()]")
_ASIDE = re.compile(r"\w[,;] +\w|\w\w +[~/#(] *\w\w")
_CHUNK, _CHUNK_LENGTH, _JUDGED_LENGTH = 5_000, 1 << 18, 10_000
_BY_SPACES, _BY_CHARACTERS = Option("segment", "spaces"), Option("segment", "characters")
SPACE_SEPARATED = Option("separator", "space")
_CHOOSE = Sentence("Add %s or %s, or put spaces between all symbols.", _BY_SPACES, _BY_CHARACTERS)


def chunked(texts: Iterable[str]) -> Iterator[list[str]]:
    """The first chunk goes on until it is varied, since a sorted list may begin with one word."""
    stream, chunk, varied = iter(texts), list[str](), False
    length, step = 0, 1
    while block := list(islice(stream, step)):
        chunk += block
        length += (added := len("".join(block)) + len(block))
        # Long texts are taken singly, to hold few.
        step = min(2 * step, _CHUNK // 5) if added < _CHUNK_LENGTH // 8 else 1
        varied = varied or len(set(block)) > _CHUNK // 10
        if length > _CHUNK_LENGTH or (varied and len(chunk) >= _CHUNK):
            yield chunk
            chunk, length, varied = [], 0, True
    if chunk:
        yield chunk


class Spelling:
    """Cuts the words of one list. Its first chunk settles how, and the rest must fit that."""

    def __init__(self, given: Reading, known: ReaderHints, source: str = "") -> None:
        self._given, self._known, self._source = given.segment, known, source
        self._marks = Marks(given.edge or known.reading.edge, known, source)
        self.segment = given.segment or known.reading.segment
        self._within = given.within or known.reading.within
        if self._within and known.symbols:
            known = known._replace(symbols=known.symbols | {self._within})
        self.symbols, self._prosody = known.symbols, Prosody.of(given.over(known.reading))
        self._sizes, self._longest = _lengths(known.symbols)
        self._look_alikes = LookAlikes(known, source)
        self._spaced: bool | None = None
        self._first_is_word = given.header is False
        # In a list that is not spaced: by how many the entries of several words outnumber the rest.
        self._phrases = 0

    def words(self, texts: Sequence[str], lines: Sequence[int]) -> WordItems:
        """`texts` have no blanks at their ends. One that has variants gives a word for each."""
        words = self._as_written(texts, lines)
        if not self._prosody:
            return words
        read = list(self._prosody.items(words if self._known.judging else without_strays(words)))
        return WordItems([word.symbols for word in read], self._source, [w.line for w in read])

    def _as_written(self, texts: Sequence[str], lines: Sequence[int]) -> WordItems:
        whole = "".join(texts)
        if normalised(whole) != whole:
            texts = list(map(normalised, texts))
        exact = exact_words(texts, self._known.symbols) if "[" in whole else {}
        self._texts, self._lines = texts, lines = self._marks.removed(texts, lines, exact)
        blanks = len(whole.split(None, 1)) > 1
        self._phrases -= len(texts)
        if not self._given and (blanks or self._spaced is None):
            self._settle([text for text in dict.fromkeys(texts) if text not in exact])
        by_letter = self._given == "characters" or not (
            self._given or self._spaced or blanks or self._longest > 1 or self._mark
        )
        has_long_mark = len(self._within or "") > 1
        if by_letter and not (
            exact or has_long_mark or len(whole) > MAX_ITEM_SIZE or may_join(whole)
        ):
            self._look_alikes.note(texts)
            return WordItems(texts, self._source, lines)
        words = [exact[text] if text in exact else self._symbols_of(text) for text in texts]
        if self._phrases > 0:
            raise self._error(texts[-1], "is among spaced words, unlike the first ones.", _CHOOSE)
        self._look_alikes.note(words)
        return WordItems(words, self._source, lines)

    @property
    def _mark(self) -> str | None:
        return None if self.segment in SEGMENTS else self.segment

    def _settle(self, texts: list[str]) -> None:
        rows = {text: row for text in texts if len(row := text[:_JUDGED_LENGTH].split()) > 1}
        lone = [text for text in texts if text not in rows]
        tokens = Counter(chain.from_iterable(rows.values()))
        new = tokens.keys() - self.symbols
        if self._spaced is None:
            if not self._known.kind and _look_like_trees(texts):
                raise self._error(
                    texts[0],
                    "and the rest look like bracketed trees.",
                    Sentence(
                        "If they are, add %s; if not, add %s.",
                        Option("input_format", "brackets"),
                        Option("segment"),
                    ),
                )
            if len(rows) > len(lone) and new:
                self._refuse_numbers(rows, new)
            self._spaced = self._is_spaced(rows, lone, tokens)
            if self._spaced and self._first_is_word and texts:
                self.symbols = self.symbols.union(texts[0].split())
                new -= self.symbols
            self.segment = self.segment or ("spaces" if self._spaced else "characters")
        if self._known.judging:
            return
        for text in rows:
            if _ASIDE.search(text) and not self._mark:
                raise self._error(
                    text,
                    "seems to hold variants or a remark.",
                    Sentence(
                        "Give each word a row of its own or, to take it as it stands, add "
                        "%s or %s.",
                        _BY_CHARACTERS,
                        _BY_SPACES,
                    ),
                )
        if self._spaced and new:
            self._refuse_words(rows, new, tokens)
            if self.segment == "characters" and (long := min(filter(is_long, new), default="")):
                raise self._error(
                    next(text for text, row in rows.items() if long in row),
                    f"has the symbol `{shortened(long)}`, but earlier words had no spaces, and "
                    "were cut into characters.",
                    _CHOOSE,
                )
            self.symbols |= new
            sizes, longest = _lengths(frozenset(new))
            self._sizes = sorted({*sizes, *self._sizes}, reverse=True)
            self._longest = max(longest, self._longest)

    def _is_spaced(self, rows: dict[str, list[str]], lone: list[str], tokens: Counter[str]) -> bool:
        """Whether a space stands between symbols, rather than between the words of an entry."""
        if self.segment != "spaces" and " " in self.symbols:
            return False
        if self._known.judging:
            return self.segment != "characters" or self._longest > 1
        if len(rows) > len(lone) or any(map(_SYLLABLE.fullmatch, lone[:1])):
            return True
        # Onsets, such as `K`, `SH` and `SH R`, are mostly single symbols.
        familiar = sum(t in tokens or t in self.symbols or not is_long(t) for t in lone if rows)
        short = len("".join(tokens.elements())) < 2 * tokens.total()
        if 10 * len(rows) < len(lone) or any(len(text) > LONGEST_SYMBOL for text in lone):
            return False
        if short and 2 * familiar < len(lone) and not self._longest:
            raise self._error(next(iter(rows)), "has spaces, but other words have none.", _CHOOSE)
        return 2 * familiar >= len(lone) and (short or tokens.keys() <= self.symbols)

    def _refuse_numbers(self, rows: dict[str, list[str]], new: set[str]) -> None:
        """Counts or row numbers: every row but a header has one at one end, and no other."""
        for end, rest in ((0, slice(1, None)), (-1, slice(-1))):
            numbered = {text: row for text, row in rows.items() if NUMBER.fullmatch(row[end])}
            others = {token for row in numbered.values() for token in row[rest]}
            if (
                len(numbered) >= len(rows) - (len(rows) > 2)
                and (len(rows) > 1 or any(map(is_long, others)))
                and any(row[end] in new for row in numbered.values())
                and not any(map(NUMBER.fullmatch, others))
            ):
                raise self._error(
                    next(iter(numbered)),
                    "and the rest have a number beside the word.",
                    Sentence(
                        "If it is a column, add %s, and %s if it holds counts.",
                        SPACE_SEPARATED,
                        Option("count_column"),
                    ),
                    Sentence("If it is a symbol, add %s.", _BY_SPACES),
                )

    def _refuse_words(
        self, rows: dict[str, list[str]], new: set[str], tokens: Counter[str]
    ) -> None:
        """Symbols are short and recur. Words are long, and most are met once."""
        once = {t for t in new if tokens[t] == 1 and t.strip(".,:!?").isalpha()}
        once = {token for token in once if _size(token) >= LONGEST_SYMBOL}
        words = {token for token in once if _size(token) > LONGEST_SYMBOL}
        others = [len(token) for token in tokens.elements() if token not in words] if words else []
        leading = {row[0] for row in rows.values()} & once
        if 3 * len(leading) > 2 * len(rows) and (len(rows) > 2 or "  " in "".join(rows)):
            words = leading
        elif not (len(rows) > 1 and sum(others) <= 2 * len(others)):
            words = words if len(words) >= max(12, len(tokens) / 3) else set()
        for text, row in rows.items():
            for word in filter(words.__contains__, row):
                raise self._error(
                    text,
                    f"has `{shortened(word)}`, which looks like a whole word.",
                    Sentence(
                        "If spaces separate columns, add %s and %s.",
                        SPACE_SEPARATED,
                        Option("column"),
                    ),
                    "If it is a title, put # before it.",
                    Sentence("If these are symbols, add %s.", _BY_SPACES),
                )

    def _symbols_of(self, text: str) -> Sequence[str]:
        word, mark = self._cut(text), self._within
        if mark and text.count(mark) > tuple(word).count(mark):
            return with_mark_apart(word, mark, self._known.symbols)
        return word

    def _cut(self, text: str) -> Sequence[str]:
        if self._given or len(text) > MAX_ITEM_SIZE or (self._mark and self._mark in text):
            where = self._where(text) if len(text) > MAX_ITEM_SIZE else ""
            return split_word(text, self.segment or "", where)
        if len(tokens := text.split()) > 1:
            # In a lexicon with a few entries like `ice cream`, `k a t a` is still spaced.
            plain = " " not in self.symbols or (len(tokens) > 2 and len(self.symbols) > 8)
            if self._spaced or (plain and not any(map(is_long, tokens))):
                return tuple(tokens)
            if not self._known.judging and " " not in self.symbols:
                self._phrases += 2
        elif text in self.symbols or _SYLLABLE.fullmatch(text):
            return (text,)
        letters = split_word(text, "characters")
        if len(letters) > 1 and (self._longest > 1 or self._has_doubts(letters)):
            return self._by_known_symbols(text, len(letters))
        return letters

    def _has_doubts(self, letters: Sequence[str]) -> bool:
        if self._known.judging:
            return bool(self.symbols) and not self.symbols.issuperset(letters)
        return bool(self._spaced)

    def _by_known_symbols(self, text: str, size: int) -> Sequence[str]:
        """A text without spaces may be a new symbol, or known ones run together."""
        pieces, only_way = split_into(text, self.symbols, self._sizes)
        spelled, learning = self.symbols.issuperset(pieces), not self._known.judging
        may_be_new = learning and 1 < self._longest >= min(size, LONGEST_SYMBOL + 1)
        if learning and self._spaced:
            if may_be_new or (self._longest > 1 and size <= LONGEST_SYMBOL and not spelled):
                return (text,)
            raise self._error(text, "has no spaces, unlike the other words.", _CHOOSE)
        # A model that was cut by characters has the longer reading, as it had when it was learned.
        only_way = only_way or (self._known.judging and self.segment == "characters")
        if not only_way or (may_be_new and not spelled):
            raise self._error(text, "can be cut into symbols in more than one way.", _CHOOSE)
        if self._known.reading.segment is None and any(map(is_long, pieces)):
            self.segment = "spaces"
        return tuple(pieces)

    def _where(self, text: str) -> str:
        return Item((), None, self._source, self._lines[self._texts.index(text)]).where

    def _error(self, text: str, fault: str, *advice: str | Sentence) -> InputError:
        return InputError(f"{self._where(text)}: `{shortened(text)}` {fault}", *advice)


def is_long(symbol: str) -> bool:
    """Whether it has several characters, so that it can only be typed between spaces."""
    return len(symbol) > 1 and _size(symbol) > 1


@lru_cache(maxsize=10_000)
def _size(token: str) -> int:
    return len(split_word(token, "characters"))


@lru_cache(maxsize=8)
def _lengths(symbols: frozenset[str]) -> tuple[list[int], int]:
    """The symbols' lengths in code points, the longest first; and the most characters in one."""
    return sorted(set(map(len, symbols)), reverse=True), max(map(_size, symbols), default=0)


def _look_like_trees(texts: Sequence[str]) -> bool:
    opening = [text for text in texts if text[:1] == "("]
    if 2 * sum(_OPENS_TREE.match(text) is not None for text in opening) > len(texts):
        return True
    # A tree that spans lines starts by opening more brackets than it closes.
    return len(opening) > 1 and texts[0][:1] == "(" and texts[0].count("(") > texts[0].count(")")
