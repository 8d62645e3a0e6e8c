"""The promises that every learner keeps, as one check that anyone can run on a learner."""

import math
import random
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice, product
from pathlib import Path

from subreg.api.data import Data, as_sample
from subreg.api.learning import with_files
from subreg.api.models import AnyModel, load, save, show
from subreg.core.errors import LimitExceeded, MissingAbility, checks_keywords
from subreg.core.items import Item
from subreg.core.reading import Reading
from subreg.core.samples import ValueSample
from subreg.core.text.item_text import item_text
from subreg.grammars.tier_grammar import has_grammar_file
from subreg.languages.conversion import automaton_of
from subreg.learners.registry import LearnerLike, as_learner
from subreg.report.listings import LISTING_FORMATS

# Every word of up to five symbols in which no `a` comes after a `b`.
_SHORT_WORDS = [word for length in range(6) for word in product("abc", repeat=length)]
_WORDS = [word for word in _SHORT_WORDS if "ba" not in "".join(word).replace("c", "")]
_BAD_WORDS = sorted(set(_SHORT_WORDS) - set(_WORDS))
_MAX_PROBES = 2_000


@checks_keywords
def check_learner(
    learner: LearnerLike, data: Data | None = None, bad: Data | None = None
) -> list[str]:
    """Raise `AssertionError` if the learner breaks a promise. Gives the checks that it passed.

    A check that needs an ability which the learner or its model lacks is left out. `data` is a
    small sample that suits the learner; by default, some words over a, b and c. A learner that
    needs `bad` words gets these; by default, the other short words over a, b and c.

    >>> check_learner("sl")
    ['verdicts', 'order', 'listing', 'automaton', 'grammar', 'save and load', 'update', 'merge']
    """
    chosen = with_files(as_learner(learner), Reading())
    sample = as_sample(_WORDS if data is None else data, Reading()).held()
    items, passed = list(sample), []
    probes = _probes(items, sample.alphabet)
    bad = _BAD_WORDS if bad is None and data is None else bad
    negatives = as_sample(bad, Reading()).held() if chosen.needs_bad and bad is not None else None

    def learned(training: list[Item], *earlier: AnyModel) -> AnyModel:
        part = ValueSample(training, sample.reading, sample.kind)
        part.bad = negatives
        return chosen(part, earlier)

    model = learned(items)
    verdicts = list(model.check(probes))

    @contextmanager
    def checking(name: str) -> Iterator[None]:
        try:
            yield
            passed.append(name)
        except (MissingAbility, LimitExceeded):
            pass
        except AssertionError as error:
            raise AssertionError(f"{chosen.name} fails the check of {name}: {error}.") from None

    def require_same(other: AnyModel, scores: bool = True) -> None:
        for one, two in zip(verdicts, other.check(probes, max_violations=0), strict=True):
            if one.accepted != two.accepted or (scores and not _close(one.score, two.score)):
                raise AssertionError(f"`{item_text(one.item)}` is judged differently")

    with checking("verdicts"):
        require_same(model)
        for verdict in verdicts[:: len(verdicts) // 50 + 1]:
            if model.accepts(verdict.item) != verdict.accepted:
                raise AssertionError(f"`{item_text(verdict.item)}` is judged differently alone")
    with checking("order"):
        require_same(learned(items[::-1]))
        require_same(learned(random.Random(0).sample(items, len(items))))
    with checking("listing"):
        listing, *_ = (show(model, name) for name in LISTING_FORMATS)
    with checking("automaton"):
        require_same(automaton_of(model), scores=False)
    with tempfile.TemporaryDirectory() as folder:
        if has_grammar_file(model):
            with checking("grammar"):
                save(model, Path(folder, "model.grammar"))
                require_same(load(Path(folder, "model.grammar")), scores=False)
        with checking("save and load"):
            save(model, Path(folder, "model.json"))
            require_same(opened := load(Path(folder, "model.json")))
            if show(opened) != listing:
                raise AssertionError("the listing has changed")
    if len(items) > 1 and chosen.continues(model):
        first, second = items[: len(items) // 2], items[len(items) // 2 :]
        with checking("update"):
            require_same(learned(second, learned(first)))
        with checking("merge"):
            require_same(chosen.merged([learned(first), learned(second)]))
    return passed


def _probes(items: list[Item], alphabet: tuple[str, ...]) -> list[Item]:
    """The items, each also with one symbol changed; for words, also the shortest of all."""
    generator, changed = random.Random(0), []
    for item in items[:_MAX_PROBES]:
        symbols = list(item.symbols)
        if symbols:
            symbols[generator.randrange(len(symbols))] = generator.choice(alphabet)
        changed += [item, item._replace(symbols=tuple(symbols))]
    if items[0].kind != "words":
        return changed
    words = chain.from_iterable(product(alphabet, repeat=length) for length in range(8))
    return changed + list(map(Item, islice(words, _MAX_PROBES)))


def _close(one: float | None, other: float | None) -> bool:
    return one == other or (one is not None and other is not None and math.isclose(one, other))
