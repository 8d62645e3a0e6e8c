"""Words just outside a language: the errors of a natural sample, and bad words to learn from."""

import random
from collections.abc import Callable, Iterable

import numpy as np

from subreg.automata.acceptor import Acceptor
from subreg.automata.transduction import input_of
from subreg.core.coded import Coded

_Word = list[int]
_Edit = Callable[[_Word], _Word]

# An edit that has given no wrong word so often can hardly give one.
_TRIES = 30


def with_errors(words: Coded, target: Acceptor, share: float, seed: int) -> Coded:
    """Each word is, with this chance, replaced by one that the deterministic `target` rejects.

    Two of its symbols swap their outputs, as when a stress is misplaced. Where that cannot make it
    wrong, one symbol gets another output; and failing that, one is replaced by any other.
    """
    editor, codes = _Editor(target, seed), words.codes.copy()
    draws = np.random.default_rng([seed, 1]).random(len(words))
    for number in np.flatnonzero((draws < share) & (np.diff(words.bounds) > 0)).tolist():
        edits = [editor.swapped, editor.restressed, editor.replaced]
        tries = (edit for edit in edits for _ in range(_TRIES))
        if wrong := editor.first_wrong(words.item(number).tolist(), tries):
            codes[words.bounds[number] : words.bounds[number + 1]] = wrong
    return Coded(words.alphabet, codes, words.bounds)


def garbled_words(words: Coded, target: Acceptor, seed: int) -> Coded:
    """For each word, one that `target` rejects and the sample lacks, if random edits give one."""
    editor, attested = _Editor(target, seed), {tuple(words.item(n)) for n in range(len(words))}
    missed = []
    for number in range(len(words) if words.alphabet else 0):
        wrong = editor.first_wrong(words.item(number).tolist(), [editor.garbled] * _TRIES)
        if wrong is not None and tuple(wrong) not in attested:
            missed.append(wrong)
    return Coded.of(words.alphabet, missed)


class _Editor:
    def __init__(self, target: Acceptor, seed: int) -> None:
        # random() is the one stream that Python keeps the same from version to version.
        self._draw, self._alphabet = random.Random(seed).random, target.alphabet
        self._codes = {symbol: code for code, symbol in enumerate(target.alphabet)}
        self._arcs = {(p, self._codes[symbol]): q for p, symbol, q in target.arcs()}
        self._start, self._finals = next(iter(target.starts.tolist()), -1), set(target.finals())
        self._inputs = list(map(input_of, target.alphabet))
        self._same_input: dict[str, _Word] = {}
        for code, name in enumerate(self._inputs):
            self._same_input.setdefault(name, []).append(code)

    def below(self, count: int) -> int:
        return int(self._draw() * count)

    def first_wrong(self, word: _Word, edits: Iterable[_Edit]) -> _Word | None:
        for edit in edits:
            edited, state = edit(word), self._start
            for code in edited:
                state = self._arcs.get((state, code), -1)
            if state not in self._finals:
                return edited
        return None

    def garbled(self, word: _Word) -> _Word:
        """After each edit, another follows two times in three. With single edits, no bad word
        would show that a second fault does not mend the first."""
        edits = self.replaced, self.lengthened, self.shortened, self.cut
        word = edits[self.below(len(edits))](word)
        return self.garbled(word) if self.below(3) else word

    def swapped(self, word: _Word) -> _Word:
        one, other, edited = self.below(len(word)), self.below(len(word)), list(word)
        for place, giver in ((one, word[other]), (other, word[one])):
            symbol = self._alphabet[giver].replace(
                self._inputs[giver], self._inputs[word[place]], 1
            )
            if symbol not in self._codes:
                return word
            edited[place] = self._codes[symbol]
        return edited

    def restressed(self, word: _Word) -> _Word:
        place = self.below(len(word))
        same_input = self._same_input[self._inputs[word[place]]]
        return [*word[:place], same_input[self.below(len(same_input))], *word[place + 1 :]]

    def replaced(self, word: _Word) -> _Word:
        place = self.below(len(word))
        return [*word[:place], self.below(len(self._alphabet)), *word[place + 1 :]]

    def lengthened(self, word: _Word) -> _Word:
        place = self.below(len(word) + 1)
        return [*word[:place], self.below(len(self._alphabet)), *word[place:]]

    def shortened(self, word: _Word) -> _Word:
        place = self.below(len(word))
        return word[:place] + word[place + 1 :]

    def cut(self, word: _Word) -> _Word:
        return word[: self.below(len(word))]
