"""Exact answers about a language: its classes, its canonical grammar, and what a sample lacks."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, overload

from subreg.api.data import Data, as_sample
from subreg.api.models import AnyModel, ModelLike, as_model
from subreg.automata.acceptor import Acceptor
from subreg.core.errors import InputError, LimitExceeded, MissingAbility, checks_keywords, errors_in
from subreg.core.limits import (
    DEFAULT_BUDGET,
    DEFAULT_DIAGNOSED,
    DEFAULT_MAX_K,
    DEFAULT_MAX_STATES,
    MAX_WIDTH,
    advising,
    suggesting_smaller_k,
)
from subreg.core.log import notes, progress
from subreg.core.messages import Option, Sentence
from subreg.core.reading import Reading
from subreg.core.symbols import counted, printable, shortened, word_text
from subreg.grammars.contexts.grammar import LearnedContextGrammar
from subreg.grammars.contexts.pairs import paired_acceptor
from subreg.grammars.grammar import Grammar
from subreg.grammars.indexed import LearnedGrammar
from subreg.grammars.tier_grammar import tier_grammar
from subreg.index.hitting_sets import BudgetSpent
from subreg.languages.classification import Classification, classify_language, classify_trees
from subreg.languages.comparison import compare_models
from subreg.languages.conversion import minimal_acceptor, of_one_stretch
from subreg.languages.diagnosis import Diagnosis, diagnose_sample
from subreg.languages.hierarchy.widths import Widths
from subreg.languages.language_index import exact_index
from subreg.languages.sampling.representative import language_index
from subreg.learners.learner import Learner
from subreg.learners.mtsl import Mtsl
from subreg.learners.registry import DEFAULT_LEARNER, LearnerLike, as_learner, with_options


@overload
def classify(  # type: ignore[overload-overlap]
    model: ModelLike, max_k: int = ..., *, max_states: int = ...
) -> Classification: ...
@overload
def classify(
    model: Iterable[ModelLike] | Mapping[str, ModelLike], max_k: int = ..., *, max_states: int = ...
) -> list[Classification]: ...
@checks_keywords
def classify(
    model: Any, max_k: int = DEFAULT_MAX_K, *, max_states: int = DEFAULT_MAX_STATES
) -> Any:
    """The language's place in the subregular hierarchy, with words that show each no.

    Several models, or models by name, give a list. `max_k` bounds the search for MTSL, ITSL and
    MITSL; the other classes are decided for every k. Of trees, only `mtsl` and `cuti` are asked.

    >>> found = classify("regex:(ab+c|eb+d)+")
    >>> found.sl, found.mtsl, found.cuti, found.smallest
    (None, 2, False, ('mtsl', 'itsl'))
    """
    if not 1 <= max_k <= MAX_WIDTH:
        raise InputError(Sentence("%s takes a number from 1 to %d.", Option("max_k"), MAX_WIDTH))
    if isinstance(model, str) or not isinstance(model, Iterable):
        return _classified(as_model(model), max_k, max_states)
    if not isinstance(model, Mapping):
        model = {_name(one, number): one for number, one in enumerate(model, 1)}
    # A mistyped name is found before the work.
    models, results = {name: as_model(one) for name, one in model.items()}, []
    for name, one in models.items():
        with errors_in(printable(str(name))):
            try:
                found = _classified(one, max_k, max_states)
            except LimitExceeded as error:
                notes.warning("%s: %s", name, error)
                found = Classification()
        results.append(replace(found, name=name))
        progress.info("%s of %s classified", f"{len(results):,}", counted(len(models), "model"))
    return results


def _name(model: ModelLike, number: int) -> str:
    return os.fspath(model) if isinstance(model, str | os.PathLike) else f"model {number}"


def _classified(model: AnyModel, max_k: int, max_states: int) -> Classification:
    if model.kind == "trees":
        return classify_trees(model)
    minimal = minimal_acceptor(of_one_stretch(model), max_states)
    width = grammar.path_width if (grammar := tier_grammar(model)) else None
    return classify_language(minimal, max_k, max_states, width)


@checks_keywords
def canonical(
    model: ModelLike,
    k: int | None = None,
    *,
    context: int | None = None,
    max_states: int = DEFAULT_MAX_STATES,
) -> Grammar:
    """Every least constraint that the language obeys (Definition 10), over its whole path index.

    It is the grammar that `mtsl` learns from a representative sample. If the language is not MTSL
    for this k, the grammar accepts more, and a note says so. A grammar with contexts, or
    `context=2`, gives one with contexts.

    >>> print(*canonical("regex:a*b").listing(max_tier=1).constraints, sep="; ")
    *b b on {b}; *⋊ ⋉ on {b}
    """
    model = as_model(model)
    learner = fitted(Mtsl(), model, k, context)
    k, given, has_contexts = learner.settings["k"], tier_grammar(model), _has_contexts(learner)
    if given and given.paths and given.k == k and not has_contexts:
        return given
    if model.kind == "trees":
        if k != 2 or has_contexts or (index := exact_index(model)) is None:
            raise InputError(
                Sentence(
                    "for trees, a canonical grammar needs %s, no %s, and a model that accepts at "
                    "least one tree.",
                    Option("k", 2),
                    Option("context"),
                )
            )
        grammar = LearnedGrammar(index, replace(model.reading, split_labels=None))
        note_if_trees_outside(model, grammar)
        return grammar
    minimal = minimal_acceptor(model.judging_within(None), max_states)
    with suggesting_smaller_k(k):
        index = language_index(paired_acceptor(minimal) if has_contexts else minimal, k)
    note_if_outside(minimal, learner, max_states)
    if has_contexts:
        return LearnedContextGrammar(LearnedGrammar(index), model.reading)
    return LearnedGrammar(index, model.reading)


@checks_keywords
def diagnose(
    target: ModelLike,
    data: Data,
    learner: LearnerLike = DEFAULT_LEARNER,
    *,
    k: int | None = None,
    context: int | None = None,
    limit: int | None = DEFAULT_DIAGNOSED,
    max_states: int = DEFAULT_MAX_STATES,
    budget: int = DEFAULT_BUDGET,
    **options: Any,
) -> Diagnosis:
    """Which of the target's paths the data lacks, and which constraints are learned for that.

    The data is read as by the target's `check`. `limit` bounds each list.

    >>> found = diagnose("regex:a+", ["a"])
    >>> print(found.missing[0].path, found.spurious[0].constraint)
    ⟨a ◁ a, {}⟩ *a a on {a}
    """
    if limit is not None and limit < 0:
        raise InputError("limit cannot be negative.")
    model = as_model(target)
    chosen = fitted(as_learner(learner), model, k, context)
    if not hasattr(chosen, "from_index"):
        raise MissingAbility(
            f"a sample can be diagnosed only for mtsl and cutia; not {chosen.name!r}."
        )
    sample, k = as_sample(data, Reading.of(options)), chosen.settings["k"]
    sample, model = sample.knowing(model.known).stretches(), model.judging_within(None)
    advice = Sentence("Raise %s.", Option("budget"))
    with suggesting_smaller_k(k), advising(BudgetSpent, advice):
        return diagnose_sample(
            model, sample, chosen.from_index, k, limit, max_states, budget, _has_contexts(chosen)
        )


def fitted(learner: Learner, model: AnyModel, k: int | None, context: int | None = None) -> Learner:
    """The learner with this k and context; by default, as near as it goes to a grammar's."""
    widths = declared.values if (declared := learner.options().get("k")) else None
    if (grammar := tier_grammar(model)) and learner == type(learner)():
        if k is None and widths:
            k = min(max(grammar.k, 2), widths[-1])
        if context is None and "context" in learner.options():
            context = 2 if grammar.domain == "pairs" else None
    return with_options([learner], {"k": k, "context": context})[0][0]


def _has_contexts(learner: Learner) -> bool:
    return learner.settings.get("context") == 2


def note_if_outside(minimal: Acceptor, learner: Learner, max_states: int) -> None:
    name, k = learner.identifies, learner.settings["k"]
    if _has_contexts(learner):
        name = name.replace("tsl", "itsl")
    with suppress(LimitExceeded):
        if witness := next(Widths(minimal, max_states).failures(name, k, k), None):
            notes.warning(
                "The language is not %s with k=%d: such a grammar also accepts `%s`. "
                "`subreg classify` looks for a k that will do.",
                name.upper(), k, shortened(word_text(witness.word), 200),
            )  # fmt: skip
        return
    notes.warning("Gave up on checking that the language is %s with k=%d.", name.upper(), k)


def note_if_trees_outside(model: AnyModel, learned: LearnedGrammar) -> None:
    """A grammar of plain factors is within its canonical grammar's class by definition."""
    if tier_grammar(model) and type(learned) is LearnedGrammar:
        return
    with suppress(LimitExceeded):
        if tree := compare_models(learned, model, DEFAULT_MAX_STATES).only_first:
            notes.warning(
                "Banned pairs do not capture the language: such a grammar also accepts `%s`.",
                shortened(str(tree), 200),
            )
        return
    notes.warning("Gave up on checking that banned pairs on tiers capture the language.")
