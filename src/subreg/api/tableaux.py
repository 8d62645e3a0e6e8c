"""The experimenter's questions to a grammar: violations, nonce words, and shared constraints."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, overload

from subreg.api.data import Data, as_sample
from subreg.api.models import ModelLike, as_model
from subreg.core.abilities import DrawsNonceWords
from subreg.core.coded import Coded
from subreg.core.errors import InputError, LimitExceeded, MissingAbility, checks_keywords
from subreg.core.keywords import one_or_several
from subreg.core.limits import DEFAULT_SAMPLE_SIZE, MAX_NONCE_WORDS
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.reading import Reading
from subreg.core.stretches import stretches
from subreg.core.symbols import counted
from subreg.experiments.tableaux import Match, Tableau, matches, tableau

if TYPE_CHECKING:
    from subreg.grammars.nonce import NoncePair


@checks_keywords
def violation_matrix(model: ModelLike, data: Data, **options: Any) -> Tableau:
    """How often each item violates each of the grammar's constraints.

    >>> import subreg
    >>> found = violation_matrix(subreg.learn(["", "a", "b", "ab", "ba", "bb"], "sl"), ["aaa"])
    >>> found.constraints, found.counts
    (['*a a on {a b}'], [[2]])
    """
    return tableau(as_model(model), as_sample(data, Reading.of(options)))


@checks_keywords
def compare_constraints(first: ModelLike, second: ModelLike) -> list[Match]:
    """The first grammar's constraints and then the second's others, with their rank in each."""
    return matches(as_model(first), as_model(second))


@overload
def nonce_words(
    model: ModelLike, n: int = ..., *, pairs: Literal[True], **options: Any
) -> "list[NoncePair]": ...
@overload
def nonce_words(model: ModelLike, n: int = ..., **options: Any) -> Coded: ...
@checks_keywords
def nonce_words(
    model: ModelLike,
    n: int = DEFAULT_SAMPLE_SIZE,
    *,
    template: str | None = None,
    violates: str | int | None = None,
    allow: int | Iterable[int] = (),
    exclude: Data | None = None,
    pairs: bool = False,
    seed: int = 0,
    **options: Any,
) -> Any:
    """`n` different words that a `weighted` model draws, none of them a training word.

    A `template` such as `CVCV` or `[-syl] {a o} t` gives each position's symbols. With `violates`,
    a constraint or its rank, each word violates that one once, and no other finding or ban where
    that can be avoided; with `"none"`, it violates no finding or ban. Otherwise it may violate any
    but the bans. It may always violate those whose ranks are in `allow`. Words of `exclude` are
    left out too.

    With `pairs`, the result is a list with a row for each word and its control. That differs in one
    symbol, does not violate the constraint, and has about the same local score.
    """
    # It loads SciPy.
    from subreg.grammars.nonce import NonceRequest

    if n < 0 or seed < 0:
        raise InputError(Sentence("%s and %s cannot be negative.", Option("n"), Option("seed")))
    if n > MAX_NONCE_WORDS:
        limit = counted(MAX_NONCE_WORDS, "nonce word")
        raise LimitExceeded(Sentence("%s is over the limit of %s.", Option("n"), limit))
    source = as_model(model)
    if not isinstance(source, DrawsNonceWords):
        cause = "nonce words are drawn from a model of `%s` on words."
        raise MissingAbility(
            Sentence(cause, Option("learner", "weighted")),
            "For other models, there is `subreg sample`.",
        )
    real = None
    if exclude is not None:
        sample = as_sample(exclude, Reading.of(options)).knowing(source.known)
        mark = sample.reading.within
        words = (word for batch in sample.batches("words") for word in batch.items)
        real = {tuple(part.symbols) for word in words for part in stretches(word, mark)}
    request = NonceRequest(template, violates, one_or_several(allow), real, seed)
    drawer = source.nonce_source()
    found = drawer.pairs(n, request) if pairs else drawer.words(n, request)
    if len(found) < n:
        notes.warning(
            "Found only %s of the %d. The template or the other constraints may leave no more.",
            counted(len(found), "pair" if pairs else "word"),
            n,
        )
    return found
