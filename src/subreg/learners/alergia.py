"""State merging by the frequencies of what follows."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from subreg.core.errors import InputError
from subreg.core.messages import Option, Sentence
from subreg.learners.learner import Learner, option

if TYPE_CHECKING:
    from subreg.automata.probabilistic.automaton import ProbabilisticAutomaton
    from subreg.core.samples import Sample

# Jeffreys's prior count for each symbol. `benchmarks/merging.py priors` varies it, and alpha.
PRIOR = 0.5


@dataclass(frozen=True)
class Alergia(Learner):
    """Learns an automaton with probabilities, by merging states whose frequencies are alike.

    This is Carrasco and Oncina's ALERGIA (1994), with their test by Hoeffding's bound on all the
    states that a merge joins. It departs from them in taking the most travelled blue state first,
    and in its objective: the marginal likelihood of the words, under a Dirichlet prior for each
    state. Of the merges that pass, it makes the one that raises this most, or none if all lower
    it. Nor may any one pair of states lower it by a factor of more than 2 / alpha: the bound alone
    cannot tell a rare symbol from an impossible one. Each try folds at most the whole tree.

    The chance that a state next meets a symbol that it never has is Good and Turing's estimate,
    with one more step each way: (steps taken once + 1) / (all steps + 2).

    >>> import subreg
    >>> machine = subreg.learn(["a"] * 80 + ["ab"] * 20, "alergia")
    >>> round(math.exp(machine.score("a")), 1)
    0.8
    """

    streams = True
    gives_grammars = False

    alpha: float = option(
        0.001, "the significance level at which two states differ; a lower one merges more", "SHARE"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (isinstance(self.alpha, int | float) and 0 < self.alpha <= 1):
            raise InputError(
                Sentence("%s takes a number above 0 and up to 1, such as 0.001.", Option("alpha"))
            )

    def learn(self, sample: Sample) -> ProbabilisticAutomaton:
        import numpy as np

        from subreg.automata.probabilistic.automaton import ProbabilisticAutomaton, Smoothing
        from subreg.automata.probabilistic.distributions import distribution_of
        from subreg.core.model import Training
        from subreg.learners.red_blue.coding import ALERGIA
        from subreg.learners.red_blue.merging import Merger

        words, frequencies = sample.coded_words(self.name)
        counts = words.weights if len(words.weights) else np.ones(len(words), np.int64)
        test = math.sqrt(math.log(2 / self.alpha) / 2), PRIOR, PRIOR * (len(words.alphabet) + 1)
        merged = Merger(words, counts, ALERGIA, test).merged().breadth_first(words.alphabet)
        endings, (sources, symbols, targets, taken) = merged.endings, merged.arcs.T
        states, size = len(endings), len(words.alphabet)
        start = np.arange(states) == 0
        machine = distribution_of(words.alphabet, start, endings, merged.arcs[:, :3], taken)

        def by_state(of_arcs: Any, of_endings: Any) -> Any:
            return np.bincount(sources, of_arcs, states) + of_endings

        spare = (by_state(taken == 1, endings == 1) + 1) / (by_state(taken, endings) + 2)
        spare[by_state(None, endings > 0) > size] = 0
        usual = np.append(frequencies, words.total)
        # Each symbol lands where its most travelled arc does.
        order = np.lexsort((targets, -taken, symbols))
        landings = targets[order][symbols[order].searchsorted(np.arange(size))]
        training = Training(self.name, self.settings, words.total, frequencies)
        smoothing = Smoothing(spare, usual / usual.sum(), landings)
        return ProbabilisticAutomaton(machine, smoothing, training)
