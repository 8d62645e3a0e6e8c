"""What a sweep runs. The defaults are those of the stress paper."""

import hashlib
from collections.abc import Mapping, Set
from dataclasses import astuple, dataclass, replace
from typing import Any, NamedTuple

from subreg.automata.acceptor import Acceptor
from subreg.automata.probabilistic.distributions import probabilities_of
from subreg.constraints.constraint import Constraint
from subreg.core.abilities import label_weights
from subreg.core.coded import Coded
from subreg.core.errors import InputError, LimitExceeded
from subreg.core.limits import MAX_RUNS
from subreg.core.messages import Option, Sentence
from subreg.core.model import Model
from subreg.grammars.grammar import as_grammar
from subreg.languages.sampling.labelled import BadWords, require_labelling
from subreg.languages.sampling.natural import Natural
from subreg.languages.sampling.random_words import Lengths
from subreg.learners.learner import Learner

PAPER_SIZES = (*range(10, 100, 10), *range(100, 501, 50))
SAMPLINGS = ("shortest", "covering", "random", "representative")


class Setting(NamedTuple):
    learner: str
    k: int | None = None
    l: int | None = None

    def contexts(self) -> dict[str, Any]:
        return {name: n for name, n in zip("kl", self[1:], strict=True) if n is not None}


class Amount(NamedTuple):
    """A number of words, or all words up to a length; neither if the sample sets its size."""

    size: int | None = None
    length: int | None = None


class TreeTarget(NamedTuple):
    model: Model[Any]
    # Those of its random trees. None for its representative sample.
    sizes: Lengths | None

    def described(self) -> list[Any]:
        grammar = as_grammar(self.model)
        constraints, mark = map(Constraint.over_bundles, grammar.bans()), grammar.mark
        weights, sizes = label_weights(grammar), self.sizes and astuple(self.sizes)
        return [self.model.alphabet, mark, list(map(str, constraints)), weights, sizes]


class Target(NamedTuple):
    minimal: Acceptor
    # The distribution of its random words, if it has one; and the user's sample of it.
    source: Acceptor | None = None
    words: Coded | None = None
    # A target of trees has this, and accepts no word.
    trees: TreeTarget | None = None


@dataclass(frozen=True)
class Plan:
    settings: tuple[Setting, ...]
    amounts: tuple[Amount, ...]
    sampling: str
    seeds: tuple[int | None, ...]
    word_lengths: Lengths | None
    until_learned: bool
    max_states: int
    # By the names in the settings, and what else tells them from others of those names.
    learners: Mapping[str, Learner]
    options: tuple[str, ...]
    natural: Natural
    # How bad words are drawn, if not by garbling the good ones.
    bad_words: BadWords | None = None

    def __post_init__(self) -> None:
        if not (self.settings and self.amounts and self.seeds):
            raise InputError("a list of learners, contexts, sizes, lengths or seeds is empty.")
        for learner in self.learners.values():
            learner.require_sampling(self.sampling)
        if self.bad_words:
            require_labelling(self.bad_words, "words", self.sampling, self.natural)
        if self.amounts[0].length is not None and self.sampling != "shortest":
            message = "%s takes every word up to a length. Leave %s out."
            raise InputError(Sentence(message, Option("lengths"), Option("sampling")))

    def learner(self, setting: Setting) -> Learner:
        return replace(self.learners[setting.learner], **setting.contexts())

    def stamp(self, targets: Mapping[str, Target]) -> str:
        """Tells this sweep's rows from any other's, and says how many there will be."""
        count = len(targets) * len(self.settings) * len(self.amounts) * len(self.seeds)
        require_run_count(count)
        machines = [(n, list(t.minimal.arcs()), t.minimal.finals()) for n, t in targets.items()]
        plain = [[tuple(s) for s in self.settings], [tuple(a) for a in self.amounts]]
        lengths = self.word_lengths and astuple(self.word_lengths)
        drawing = self.sampling, self.seeds, lengths, self.until_learned, self.max_states
        given: list[Any] = [*self.options]
        given += [list(t.words) for t in targets.values() if t.words is not None]
        given += [
            (list(t.source.arcs()), [p.round(9).tolist() for p in probabilities_of(t.source)])
            for t in targets.values()
            if t.source
        ]
        given += [t.trees.described() for t in targets.values() if t.trees]
        if self.natural:
            given.append(astuple(self.natural))
        if self.bad_words:
            given.append(self.bad_words)
        digest = hashlib.sha256(ascii([plain, drawing, machines, *given]).encode()).hexdigest()
        return f"s{digest[:10]}" + ("" if self.until_learned else f"/{count}")


def other_options(learner: Learner) -> str:
    """Those that have no column in the table, and are not the default."""
    values = {name: getattr(learner, name) for name in learner.options() if name not in ("k", "l")}
    return "".join(
        f"{learner.name} {name}={sorted(value) if isinstance(value, Set) else value};"
        for name, value in values.items()
        if value != learner.options()[name].default
    )


def require_run_count(count: int) -> None:
    if count > MAX_RUNS:
        raise LimitExceeded(f"the sweep is over the limit of {MAX_RUNS:,} runs. Split it in parts.")
