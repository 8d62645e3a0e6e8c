"""The learner of formulas from good and bad words."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from subreg.learners.learner import FEATURES_HELP, Learner, option

if TYPE_CHECKING:
    from subreg.core.model import Model
    from subreg.core.samples import Sample


@dataclass(frozen=True)
class ShortestFormula(Learner):
    """The simplest formula that tells good words from bad, some labels being wrong. It needs --bad.

    It minimises the description of a formula and of its errors (Rissanen's minimum description
    length), and gives a small automaton if that is shorter. `docs/methods/formulas.md` has the
    method. The search is greedy, so a shorter formula may exist. The order of the words changes
    nothing, and time is linear in their number.

    >>> import subreg
    >>> print(subreg.learn(["ab", "ba", "abab"], "formula", bad=["aa", "baa", "aab"], exact=True))
    not ⟨a a⟩
    """

    features: Any = option(None, FEATURES_HELP, "FILE|NAME")
    exact: bool = option(False, "take every label to be right, however few the words are")

    streams = True
    gives_grammars = False
    gives_formulas = True
    needs_bad = True

    @classmethod
    def class_name(cls) -> str:
        return "formula"

    def learn(self, sample: Sample) -> Model[Any]:
        from subreg.constraints.features import FeatureTable
        from subreg.core.model import Training
        from subreg.learners.formula.search import shortest_model
        from subreg.learners.formula.words import different_words

        words, good, frequencies = sample.labelled_words()
        features = self.features.table(words.alphabet) if self.features else FeatureTable({})
        model = shortest_model(*different_words(words, good), features, self.exact)
        training = Training(self.name, self.settings, words.total, frequencies)
        return model.with_origin(sample.reading, training)
