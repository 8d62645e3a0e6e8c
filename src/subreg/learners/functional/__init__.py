"""State merging for words whose symbols pair an input with an output, such as stress."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from subreg.core.errors import LimitExceeded
from subreg.core.limits import EASY_STATES
from subreg.core.log import notes
from subreg.core.symbols import counted, shortened, word_text
from subreg.learners.learner import Learner

if TYPE_CHECKING:
    from subreg.automata.acceptor import Acceptor
    from subreg.automata.automaton import Automaton
    from subreg.automata.prefix_tree import PrefixTree
    from subreg.core.coded import Coded
    from subreg.core.samples import Sample


@dataclass(frozen=True)
class Functional(Learner):
    """Learns an automaton for stress: a word heard with one stress is evidence against others.

    It serves for any symbols that pair an input with an output, as w0.s2 does.

    It looks for the machine with the least description length: that of the machine, of each word
    among the machine's words of its length, and of the words that it rejects as errors. The
    red-blue loop proposes machines, from each end of the words. Its test refuses a merge that gives
    an observed input a new form, or that lets in an input which should have been observed.

    The search is greedy with some revision, so nothing guarantees the least length. A test reads
    each different input once, and there is one for each red state in each turn.

    >>> import subreg
    >>> machine = subreg.learn(subreg.sample("stress:latin", 200, "random"), "functional")
    >>> machine.apply("w0 w1 w0 w0 w1 w0 w0 w0")
    [('w0.s0', 'w1.s0', 'w0.s0', 'w0.s0', 'w1.s0', 'w0.s2', 'w0.s0', 'w0.s0')]
    """

    streams = True
    gives_grammars = False

    def learn(self, sample: Sample) -> Automaton:
        from subreg.automata.automaton import Automaton
        from subreg.automata.membership import exits
        from subreg.automata.transduction import pair_label
        from subreg.core.model import Training

        words, frequencies = sample.coded_words(self.name)
        if all(read == written for read, written in map(pair_label, words.alphabet)):
            notes.warning(
                "No symbol pairs an input with an output, as `w0.s2` and `ˈH` do, so functional "
                "has only the gaps in the sample to go by."
            )
        machine = _machine(words)
        if len(errors := (exits(machine, words) >= 0).nonzero()[0]):
            count = int(words.weights[errors].sum()) if len(words.weights) else len(errors)
            notes.warning(
                "The machine rejects %s of the sample as errors, first `%s`. `subreg check` lists "
                "them.", counted(count, "word"), shortened(word_text(words[errors[0]])),
            )  # fmt: skip
        training = Training(self.name, self.settings, words.total, frequencies)
        return Automaton([machine], None, training)

    def machines(self, tree: PrefixTree, length: int | None) -> list[Acceptor] | None:
        """Without the notes, which a sweep would give for every run."""
        return [_machine(tree.words)] if tree.words else None


def _machine(words: Coded) -> Acceptor:
    from subreg.automata.minimisation import minimised
    from subreg.learners.functional.sample_statistics import SampleStatistics, tally
    from subreg.learners.functional.search import best_machine

    machine = best_machine(SampleStatistics(*tally(words))).acceptor().trimmed()
    # One that was learned from the right may have no small deterministic form.
    with suppress(LimitExceeded):
        return minimised([machine], EASY_STATES)
    return machine
