"""A compiled stress system, and its acceptor, which reads `L ˈH` as well as `w0.s0 w1.s2`."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from typing import Any

from subreg.automata.acceptor import Acceptor
from subreg.automata.att_text import att_lines
from subreg.automata.automaton import Automaton, Exit
from subreg.automata.building import build_acceptor
from subreg.automata.display import one_part
from subreg.automata.transduction import (
    STRESS_SUFFIX,
    SYLLABLE_SYMBOL,
    Transducer,
    input_of,
    syllable_symbol,
)
from subreg.core.batches import Batch
from subreg.core.errors import InputError, LimitExceeded, errors_in
from subreg.core.items import Item
from subreg.core.limits import DEFAULT_MAX_STATES, MAX_VARIANTS
from subreg.core.log import notes
from subreg.core.reading import ReaderHints
from subreg.core.symbols import printable, shortened
from subreg.core.text.ipa import AFFRICATES, TIE_BAR
from subreg.core.text.ipa_words import AmbiguousTranscription
from subreg.core.text.segmentation import characters
from subreg.core.verdicts import Verdict, Verdicts
from subreg.stress.compiler import compile_rules
from subreg.stress.rules import Description
from subreg.stress.syllables import (
    MAIN,
    RANKS,
    STRESS_MARKS,
    StressedWord,
    Syllable,
    main_place,
    parse_word,
)
from subreg.stress.transcriptions import has_capital, possible_digraphs, transcription
from subreg.stress.weighing import USUAL_NOTE, TranscribedWord, Weighing

START = frozenset([0])
_SYMBOL = re.compile(SYLLABLE_SYMBOL)
_BETWEEN_VARIANTS = "~"
# What tells a column of stressed words. A spelling may have accents too, so those come last.
COLUMN_MARKS = (rf"[ˈˌ]|[A-Z][012]\b|{STRESS_SUFFIX}\b", r"\w?['’]\w", "[áéíóúý\u0301]")

# A word in the acceptor's symbols, and as it was written if that is in weights or transcribed.
_Read = tuple[Sequence[str], StressedWord | None]


def read_word(text: str, weighing: Weighing, stressed: bool = True) -> StressedWord:
    """A row of weights, or else a transcription."""
    try:
        return parse_word(text, weighing.names, stressed)
    except LimitExceeded:
        raise
    except InputError as error:
        if word := _if_readable(transcription, text, stressed):
            return weighing.weighed(word)
        if has_capital(text):
            raise InputError(
                f"`{shortened(text)}` has a capital. Write it in small letters."
            ) from None
        error.args += ("Or transcribe it, in IPA or ARPAbet.",)
        raise


def is_in_weights(text: str) -> bool:
    return _if_readable(parse_word, text) is not None


def looks_like_word(text: str) -> bool:
    """As opposed to the name of a file. It may still have a mistake in it."""
    if is_in_weights(text):
        return True
    # An extension looks like a last syllable, but a file's name has no stress mark of the IPA.
    if (word := _if_readable(transcription, text)) and word.marked:
        return "ˈ" in text or not re.search(r"\.(txt|[ct]sv|dict|xls[xm]?|ods|gz)$", text)
    return not re.search(r"[/\\]|\.[^\W\d]{3,}$", text) and any(m in text for m in STRESS_MARKS)


def machine_stressings(machine: Automaton, text: str) -> dict[StressedWord, tuple[str, ...]]:
    """How a machine over symbols like `w0.s2` or `ˈH` stresses a word; each form with its symbols.

    A weight above the machine's counts as its heaviest.
    """
    syllables = {symbol: _if_readable(parse_word, symbol) for symbol in machine.alphabet}
    if not (syllables and all(word and len(word.weights) == 1 for word in syllables.values())):
        raise InputError(
            "this machine's symbols are not stressed syllables, such as w0.s2. For other pairs of "
            "an input and an output, use its method `apply` in Python."
        )
    inputs = {RANKS[word.weights[0]]: input_of(symbol) for symbol, word in syllables.items()}
    given = read_word(text, Weighing.usual(), stressed=False)
    if isinstance(given, TranscribedWord):
        raise InputError(
            f"`{shortened(text)}` is a transcription, and a machine cannot weigh its syllables. "
            "Give its weights, or use a rule file."
        )
    ranks = [min(RANKS[name], max(inputs)) for name in given.weights]
    forms = machine.apply([inputs[rank] for rank in ranks]) if {*ranks} <= {*inputs} else []
    return {
        StressedWord(given.weights, tuple(syllables[s].stresses[0] for s in form)): form
        for form in reversed(forms)
    }


def transducer_text(machine: Automaton) -> str:
    lines = att_lines(one_part(machine.parts, DEFAULT_MAX_STATES), input_of)
    return "".join(line + "\n" for line in lines)


class StressSystem:
    """Stress rules, compiled.

    A word's weights are named as in the rules, or `L H S`, or `w0 w1 …`. A weight above those of
    the system counts as its heaviest. With `main_only`, secondary stresses are left out.
    """

    def __init__(self, description: Description, main_only: bool = False) -> None:
        self._description, self._main_only = description, main_only
        self._predicted, self._attested, self._named = compile_rules(description, main_only)
        self._has_to_note = description.weighing.assumed
        self._noted_affricates: set[str] = set()
        self._known_forms: dict[tuple[tuple[str, ...], bool], list[StressedWord]] = {}

    @property
    def description(self) -> Description:
        return self._description

    @property
    def name(self) -> str:
        return self._description.name

    def __repr__(self) -> str:
        return f"<stress system: {self.name}>"

    def apply(self, word: str) -> list[StressedWord]:
        """Every way to stress a word; none if the system has no such word.

        It is a row of weights or a transcription, whose written stress is then passed over.
        """
        given = self.read(word, stressed=False)
        return [given.restressed(form.stresses) for form in self.forms(given)]

    def forms(self, word: StressedWord) -> list[StressedWord]:
        """As `stressings`; but the ending or beginning of a transcribed word counts too."""
        return self._by_affixes(word) or self._remembered(word.weights)

    def _by_affixes(self, word: StressedWord) -> list[StressedWord] | None:
        """None unless an ending or a beginning overrules the rules."""
        affixes, weighing = self._description.affixes, self._description.weighing
        if not (affixes and isinstance(word, TranscribedWord)):
            return None
        places = affixes.main_places(word, weighing, self._main_places)
        if not places or places == self._main_places(word.weights):
            return None
        forms = self._remembered(word.weights, lexical=True)
        return [form for form in forms if main_place(form.stresses) in places]

    def _main_places(self, weights: tuple[str, ...]) -> set[int]:
        return {f.stresses.index(MAIN) for f in self._remembered(weights) if MAIN in f.stresses}

    def _remembered(self, weights: tuple[str, ...], lexical: bool = False) -> list[StressedWord]:
        if (weights, lexical) not in self._known_forms:
            transducer = self._lexical_transducer if lexical else self._transducer
            self._known_forms[weights, lexical] = self._stressings(weights, transducer)
        return self._known_forms[weights, lexical]

    def read(self, text: str, stressed: bool = True) -> StressedWord:
        weighing = self._description.weighing
        word = read_word(text, weighing, stressed)
        if isinstance(word, TranscribedWord) and self._has_to_note:
            self._has_to_note = False
            notes.warning("%s A [weighing] table in a rule file can say otherwise.", USUAL_NOTE)
        if isinstance(word, TranscribedWord) and len(weighing.names) > 1:
            self._note_affricates(text)
        return word

    def _note_affricates(self, text: str) -> None:
        pairs = AFFRICATES.intersection(possible_digraphs(transcription(text, stressed=False)))
        settled = self._noted_affricates | self._description.weighing.division.digraphs
        for pair in sorted(pairs - settled):
            self._noted_affricates.add(pair)
            notes.warning(
                "In `%s`, %s is read as two consonants. If it is one, tie it (%s), put spaces "
                'between all sounds, or add digraphs = "%s" to the [weighing] of a rule file.',
                shortened(text), pair, TIE_BAR.join(pair), pair,
            )  # fmt: skip

    def stressings(self, names: Sequence[str]) -> list[StressedWord]:
        """As `apply`, for the names of the weights. Earlier stresses come first."""
        return self._stressings(names, self._transducer)

    def _stressings(self, names: Sequence[str], transducer: Transducer) -> list[StressedWord]:
        weights = list(map(self._description.weights.number, names))
        try:
            outputs = transducer.apply(weights)
        except LimitExceeded:
            raise LimitExceeded(
                f"`{shortened(' '.join(names))}` can be stressed in over {MAX_VARIANTS:,} "
                "ways, which is the limit. Try a shorter word."
            ) from None
        return [StressedWord(tuple(names), stresses) for stresses in reversed(outputs)]

    @cached_property
    def _transducer(self) -> Transducer:
        return self._predicted.transducer()

    @cached_property
    def _lexical_transducer(self) -> Transducer:
        return compile_rules(self._description, self._main_only, True).predicted.transducer()

    def step(self, states: frozenset[int], name: str, stress: int) -> frozenset[int]:
        """From `START` on, the states after one more syllable."""
        return self._predicted.after(
            states, Syllable(self._description.weights.number(name), stress)
        )

    def predicts(self, word: StressedWord) -> bool:
        """Whether the rules give this word, attested or not."""
        if forms := self._by_affixes(word):
            return word in forms
        return self._predicted.accepts(self._syllables(word))

    def attests(self, word: StressedWord) -> bool:
        """Whether the rules give this word, and its shape is not listed as unattested."""
        if forms := self._by_affixes(word):
            return word in forms
        return self._attested.accepts(self._syllables(word))

    def symbols(self, word: StressedWord) -> tuple[str, ...]:
        """The word as the acceptor spells it, in symbols like `w0.s2`."""
        weights = map(self._description.weights.named_number, word.weights)
        return tuple(map(syllable_symbol, weights, word.stresses))

    def automaton(self) -> Automaton:
        """The minimal acceptor of the stressed words, which `load` gives too."""
        arcs = (
            (source, syllable.symbol, target)
            for source, row in enumerate(self._named.arcs)
            for syllable, target in row
        )
        return StressAutomaton(build_acceptor(arcs, [0], self._named.finals), self)

    def transducer(self) -> str:
        """AT&T text: the acceptor's arcs, each with its weight as the input."""
        if self._description.affixes:
            notes.warning("A machine reads only weights, so it lacks the endings and beginnings.")
        return transducer_text(self.automaton())

    def _syllables(self, word: StressedWord) -> Iterator[Syllable]:
        return map(Syllable, map(self._description.weights.number, word.weights), word.stresses)


@dataclass(frozen=True)
class WrongStress(Exit):
    """A written word that the rules stress otherwise."""

    # The forms that they give it, and the weights of its syllables.
    predicted: tuple[str, ...]
    weights: tuple[str, ...]

    def brief(self) -> str:
        forms = f"give {' ~ '.join(self.predicted)}," if self.predicted else "have no word"
        return f"the rules {forms} with the weights {' '.join(self.weights)}"

    def lines(self) -> Iterator[str]:
        yield printable(self.brief())

    def as_json(self) -> dict[str, Any]:
        return super().as_json() | {"predicted": self.predicted, "weights": self.weights}


class StressAutomaton(Automaton):
    """Variants with `~` between them are several words, and `check` gives a verdict on each.

    The system knows the words that the acceptor cannot spell: with a minimum of two moras, `ˈH` is
    a word and `ˈL` is not, even if both are `w0.s2`.
    """

    saved_as = "automaton"

    def __init__(self, acceptor: Acceptor, system: StressSystem) -> None:
        super().__init__([acceptor])
        self._system = system

    @cached_property
    def known(self) -> ReaderHints:
        return super().known._replace(marks=COLUMN_MARKS)

    def _judge(self, batch: Batch, max_violations: int | None) -> Verdicts[Exit]:
        if self._codes.keys() >= set(batch.symbols):
            return super()._judge(batch, max_violations)
        read = cache(self._read)
        variants = (pair for item in batch.items for pair in self._respelled(item, read))
        items, words = zip(*variants, strict=True)
        verdicts = super()._judge(Batch(items, "words"), max_violations)
        for number, word in enumerate(words if self._system.description.affixes else ()):
            if word and number not in verdicts.notable and not self._system.attests(word):
                verdicts.notable[number] = self._against_affix(items[number], word)
        notable = dict(sorted(verdicts.notable.items()))
        for number, verdict in notable.items():
            if not verdict.accepted and (word := words[number]):
                notable[number] = self._on_written(verdict, word)
        return Verdicts(verdicts.batch, notable)

    def _against_affix(self, item: Item, word: StressedWord) -> Verdict[Exit]:
        """The acceptor has the word's weights and stresses, but its affix wants another form."""
        right = self._system.symbols(self._system.forms(word)[0])
        at = next(place for place, symbol in enumerate(right) if symbol != item.symbols[place])
        return Verdict(item, (Exit(item, at, (right[at],), False),))

    def _on_written(self, verdict: Verdict[Exit], word: StressedWord) -> Verdict[Exit]:
        if self._system.attests(word):
            return Verdict(verdict.item)
        try:
            forms = [word.restressed(form.stresses) for form in self._system.forms(word)]
        except LimitExceeded:
            return verdict
        predicted = tuple(map(str, filter(self._system.attests, forms)))
        faults = (
            WrongStress(
                fault.item, fault.at, fault.expected, fault.may_end, predicted, word.weights
            )
            for fault in verdict.violations
        )
        return verdict._replace(violations=tuple(faults))

    def _respelled(
        self, item: Item, read: Callable[[tuple[str, ...]], _Read]
    ) -> Iterator[tuple[Item, StressedWord | None]]:
        """Each of its variants."""
        variants = " ".join(item.symbols).split(_BETWEEN_VARIANTS)
        if not all(map(str.strip, variants)):
            yield item, None
            return
        for variant in variants:
            with errors_in(item.where or "a word"):
                symbols, word = read(tuple(variant.split()))
            # A verdict shows the symbols, so a transcription becomes the item's name.
            name = str(word) if isinstance(word, TranscribedWord) else item.name
            yield item._replace(symbols=symbols, name=name), word

    def _read(self, pieces: tuple[str, ...], whole: bool = True) -> _Read:
        """The pieces are syllables, a word or its characters. What is none of these is kept."""
        joined, names = "".join(pieces), self._system.description.weights.names
        if _SYMBOL.search(joined) and not _SYMBOL.sub("", joined):
            return tuple(_SYMBOL.findall(joined)), None
        in_characters = all(len(characters(piece)) == 1 for piece in pieces)
        texts = [joined, " ".join(pieces)] if in_characters else [" ".join(pieces)]
        for text in reversed(texts):
            if word := _if_readable(parse_word, text, names):
                return self._system.symbols(word), word
        if whole and _if_readable(transcription, texts[0]):
            word = self._system.read(texts[0])
            return self._system.symbols(word), word
        if len(pieces) == 1:
            return pieces, None
        return tuple(chain.from_iterable(self._read((p,), False)[0] for p in pieces)), None


def _if_readable(read: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return read(*arguments)
    except (LimitExceeded, AmbiguousTranscription):
        raise
    except InputError:
        return None
