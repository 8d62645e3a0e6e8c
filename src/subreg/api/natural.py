"""The options for random words, which `sample` and `sweep` share."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from subreg.api.data import Data
from subreg.api.models import AnyModel
from subreg.automata.acceptor import Acceptor
from subreg.core.errors import InputError, errors_in
from subreg.core.keywords import one_or_several
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.reading import Reading
from subreg.core.symbols import shortened
from subreg.formats.samples.stressed_words import weighed_words
from subreg.languages.conversion import automaton_of, distribution_of
from subreg.languages.sampling.natural import Natural, Shape
from subreg.stress.syllables import RANKS

Shares = str | float | Iterable[float] | None


class RandomWordOptions(NamedTuple):
    word_lengths: str | None
    weight_shares: Shares
    zipf: int | None
    errors: float | None
    lexicon: Data | None

    @property
    def keeps_probabilities(self) -> bool:
        """Whether nothing overrules the probabilities of a model that has some."""
        return self.word_lengths is self.weight_shares is self.lexicon is None

    def require_random(self, random: bool, switch: str) -> None:
        """`switch` is the option that asks for random words."""
        for name, value in () if random else self._asdict().items():
            if value is not None:
                message = "%s is for random words. Add %s."
                raise InputError(Sentence(message, Option(name), Option(switch, "random")))

    def natural(self, reading: Reading) -> Natural:
        """`reading` is for the lexicon."""
        shapes: dict[Shape, float] = defaultdict(int)
        if self.lexicon is not None:
            if self.word_lengths or self.weight_shares is not None:
                raise InputError(
                    Sentence("%s sets the words' lengths and weights.", Option("lexicon")),
                    Sentence(
                        "Leave out %s and %s.", Option("word_lengths"), Option("weight_shares")
                    ),
                )
            for item, word in weighed_words(self.lexicon, reading):
                shapes[tuple(RANKS[name] for name in word.weights)] += item.weight
            if not shapes:
                raise InputError("there are no words in the lexicon.")
        given = () if self.weight_shares is None else self.weight_shares
        parts = given.split(",") if isinstance(given, str) else one_or_several(given)
        try:
            shares, errors = tuple(map(float, parts)), float(self.errors or 0)
        except (TypeError, ValueError):
            options = Option("weight_shares"), Option("errors")
            message, wrong = "%s and %s take numbers like 0.7; not %s.", repr(given or self.errors)
            raise InputError(Sentence(message, *options, shortened(wrong))) from None
        return Natural(shares, self.zipf, errors, tuple(sorted(shapes.items())))


def accepted_distribution(model: AnyModel) -> Acceptor | None:
    """That of the words which a probabilistic automaton accepts."""
    return automaton_of(model).parts[0] if distribution_of(model) else None


def note_unusable(natural: Natural, targets: Mapping[str, Acceptor]) -> None:
    lost = {}
    for name, target in targets.items() if natural.shapes else ():
        with errors_in(name.lower() if len(targets) == 1 else name):
            if share := natural.unusable(target):
                lost[name] = share
    if lost:
        worst = max(lost, key=lost.__getitem__)
        others = f" Less is left out for {len(lost) - 1} more." if len(lost) > 1 else ""
        message = "%s has no word for %.1f%% of the lexicon, which is left out.%s"
        notes.warning(message, worst, 100 * lost[worst], others)
