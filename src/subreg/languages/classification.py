"""Where a regular language stands among the subregular classes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from subreg.automata.acceptor import Acceptor
from subreg.automata.equivalence import only_in
from subreg.core.errors import LimitExceeded
from subreg.core.limits import DEFAULT_MAX_STATES
from subreg.core.log import notes
from subreg.core.model import Model
from subreg.core.trees import Tree
from subreg.grammars.indexed import LearnedGrammar
from subreg.grammars.one_tier import OneTierGrammar
from subreg.grammars.tier_grammar import tier_grammar
from subreg.languages.comparison import compare_models
from subreg.languages.hierarchy import local
from subreg.languages.hierarchy.classes import HIERARCHY, ON_THE_TIER, SEARCHED, WITH_K, above
from subreg.languages.hierarchy.conditions import Conditions
from subreg.languages.hierarchy.counters import not_star_free
from subreg.languages.hierarchy.neighbourhoods import neighbourhood_witness
from subreg.languages.hierarchy.piecewise import not_piecewise_testable, not_strictly_piecewise
from subreg.languages.hierarchy.state_pairs import StatePairs
from subreg.languages.hierarchy.thresholds import not_threshold_testable
from subreg.languages.hierarchy.widths import Widths
from subreg.languages.hierarchy.witnesses import Family, Witness
from subreg.languages.language_index import exact_index
from subreg.languages.sampling.representative import language_index

CONDITIONS = ("unique_constraints", "independent_tier_elements")
CLASSES = tuple(name for name in HIERARCHY if name != "regular")
QUESTIONS = (*CLASSES, "cuti", *CONDITIONS, "neighborhood_distinct")

_TESTS: dict[str, Callable[[StatePairs], Family | None]] = {
    "definite": local.not_definite,
    "reverse_definite": local.not_reverse_definite,
    "generalized_definite": local.not_generalized_definite,
    "sl": local.not_strictly_local,
    "tsl": local.not_strictly_local,
    "sp": not_strictly_piecewise,
    "pt": not_piecewise_testable,
    "lt": local.not_locally_testable,
    "ltt": not_threshold_testable,
    "tlt": local.not_locally_testable,
    "tltt": not_threshold_testable,
}


@dataclass(frozen=True)
class Classification:
    """An answer is None if it is one of `gave_up`. A least k is also None for no."""

    # The least k. For `mtsl`, `itsl` and `mitsl`, none is sought past `searched_to`.
    sl: int | None = None
    tsl: int | None = None
    sp: int | None = None
    mtsl: int | None = None
    itsl: int | None = None
    mitsl: int | None = None
    searched_to: int = 0
    definite: bool | None = None
    reverse_definite: bool | None = None
    generalized_definite: bool | None = None
    pt: bool | None = None
    lt: bool | None = None
    ltt: bool | None = None
    tlt: bool | None = None
    tltt: bool | None = None
    star_free: bool | None = None
    # Whether CUTIA, given every 2-path of the language, returns an equivalent grammar.
    cuti: bool | None = None
    unique_constraints: bool | None = None
    independent_tier_elements: bool | None = None
    neighborhood_distinct: bool | None = None
    # The least tier that a TSL, TLT or TLTT grammar could have.
    tier: tuple[str, ...] = ()
    # The questions that were not settled. Where one has a k, that will do but may not be least.
    gave_up: tuple[str, ...] = QUESTIONS
    # By the names above: for each no, and for one below each least k.
    witnesses: dict[str, Witness] = field(default_factory=dict)
    # The model's, if several were classified.
    name: str | None = field(default=None, compare=False)
    # Only for a language of trees, which is asked `mtsl` and `cuti`: for each no, a smallest tree
    # outside it that the learner's grammar accepts.
    trees: dict[str, Tree] | None = None

    @property
    def questions(self) -> tuple[str, ...]:
        return QUESTIONS if self.trees is None else ("mtsl", "cuti")

    def holds(self, name: str) -> bool | None:
        """Whether the answer is yes; None if it was not found out."""
        if name == "regular" or getattr(self, name):
            return True
        return None if name in self.gave_up or name not in self.questions else False

    @property
    def smallest(self) -> tuple[str, ...]:
        """The classes that hold the language, and include no other that is known to."""
        holding = [name for name in HIERARCHY if self.holds(name)]
        larger = set().union(*map(above, holding))
        return tuple(name for name in holding if name not in larger)


def classify_language(
    minimal: Acceptor, max_k: int, max_states: int, width: int | None = None
) -> Classification:
    """If a grammar of tiers is known for the language, its `width` spares a search for one."""
    if not minimal.state_count:
        answers: dict[str, Any] = {name: 1 if name in WITH_K else True for name in QUESTIONS}
        return Classification(**answers, searched_to=max_k, gave_up=())
    return _Classifier(minimal, max_k, max_states).classification(width)


def classify_trees(model: Model[Any]) -> Classification:
    """Whether `mtsl` and `cutia` learn it exactly from all of its paths."""
    try:
        index, trees, gave_up = exact_index(model), dict[str, Any](), []
    except LimitExceeded as error:
        notes.warning("Gave up: %s", error)
        # A list of banned pairs is MTSL whatever its paths are.
        open_questions = ("cuti",) if tier_grammar(model) else ("mtsl", "cuti")
        mtsl = 2 if tier_grammar(model) else None
        return Classification(mtsl=mtsl, searched_to=2, gave_up=open_questions, trees={})
    grammars = {"mtsl": LearnedGrammar(index), "cuti": OneTierGrammar(index)} if index else {}
    if tier_grammar(model):
        # A list of banned pairs is such a grammar itself.
        grammars.pop("mtsl", None)
    for name, grammar in grammars.items():
        try:
            if tree := compare_models(grammar, model, DEFAULT_MAX_STATES).only_first:
                trees[name] = tree
        except LimitExceeded as error:
            notes.warning("Gave up on %s: %s", name, error)
            gave_up.append(name)
    mtsl = None if "mtsl" in (*trees, *gave_up) else 2
    cuti = None if "cuti" in gave_up else "cuti" not in trees
    return Classification(mtsl=mtsl, searched_to=2, cuti=cuti, gave_up=tuple(gave_up), trees=trees)


class _Classifier:
    def __init__(self, minimal: Acceptor, max_k: int, max_states: int) -> None:
        self._minimal, self._max_k, self._max_states = minimal, max_k, max_states
        self._widths = Widths(minimal, max_states)
        self._answers: dict[str, Any] = {}
        self._witnesses: dict[str, Witness] = {}
        self._settled: set[str] = set()
        self._refusals: list[LimitExceeded] = []

    def classification(self, width: int | None) -> Classification:
        self._for_every_k()
        answers, max_k = self._answers, self._max_k
        self._search("mtsl", answers.get("tsl"), width if width and width <= max_k else None)
        # A substring of k symbols is one of k - 1 pairs.
        local_k = answers.get("sl") and max(answers["sl"] - 1, 1)
        self._search("mitsl", answers.get("mtsl"), local_k)
        self._search("itsl", answers.get("tsl"), local_k)
        if answers.get("itsl") and "mitsl" not in self._settled:
            answers["mitsl"] = min(filter(None, (answers["itsl"], answers["mitsl"])))
        self._by_inclusion()
        self._of_the_paper()
        with self._within_limits():
            word = neighbourhood_witness(self._minimal, self._max_states)
            self._answer("neighborhood_distinct", None if word is None else Witness(word))
        gave_up = tuple(name for name in QUESTIONS if name not in self._settled)
        if gave_up:
            notes.warning("%s not settled: %s", ", ".join(gave_up), self._refusals[-1])
        unsettled = (n for n in WITH_K[:4] if n not in self._settled and not answers.get(n))
        return Classification(
            **answers,
            searched_to=min([max_k, *map(self._ruled_out, unsettled)]),
            tier=self._widths.tier,
            gave_up=gave_up,
            witnesses={
                name: self._witnesses[name] for name in QUESTIONS if name in self._witnesses
            },
        )

    def _for_every_k(self) -> None:
        whole = on_tier = StatePairs(self._widths.language, self._max_states)
        if self._widths.on_tier.alphabet != whole.alphabet:
            on_tier = StatePairs(self._widths.on_tier, self._max_states)
        with self._within_limits():
            family = None if self._quickly_star_free(on_tier) else not_star_free(on_tier)
            self._answer("star_free", family and Witness.of(family, self._max_k))
        self._by_inclusion()
        for name, test in _TESTS.items():
            machine = on_tier if name in ON_THE_TIER else whole
            if name in self._settled:
                continue
            enough = self._answers.get("sl") if name == "tsl" else None
            with self._within_limits():
                machine.renew()
                if (family := test(machine)) or name not in WITH_K:
                    self._answer(name, family and Witness.of(family, self._max_k))
                elif name == "sp":
                    # No least banned subsequence is longer than the machine has states.
                    enough = machine.live
                else:
                    k, witness = local.least_window(machine)
                    self._answer(name, witness)
                    self._answers[name] = k
            if name in WITH_K:
                # Where the machine has too many pairs of states, a small k may still be found.
                self._search(name, enough)
            self._by_inclusion(downwards=False)

    def _quickly_star_free(self, machine: StatePairs) -> bool:
        with suppress(LimitExceeded):
            return not local.alternation(machine)
        return False

    def _search(self, name: str, *enough: int | None) -> None:
        """Try each k up to the bound; or, if some k are known to be `enough`, up to those."""
        if name in self._settled:
            return
        known = min(filter(None, enough), default=None)
        self._answers[name], last = known, self._max_k if known is None else known - 1
        # What rules out several tiers rules out one.
        if name == "itsl" and "mitsl" in self._witnesses:
            self._witnesses[name] = self._witnesses["mitsl"]
        with self._within_limits():
            if self._ruled_out(name) < last:
                hints = [w.word for w in self._witnesses.values() if w.family]
                for witness in self._widths.failures(name, self._ruled_out(name) + 1, last, hints):
                    self._witnesses[name] = witness
                if self._ruled_out(name) < last:
                    self._answers[name] = self._ruled_out(name) + 1
            if name in SEARCHED or self._answers[name]:
                self._settled.add(name)

    def _ruled_out(self, name: str) -> int:
        return (self._witnesses[name].k or 0) if name in self._witnesses else 0

    def _by_inclusion(self, downwards: bool = True) -> None:
        """A yes holds for the larger classes, and a no for every k for the smaller ones."""
        for name in CLASSES:
            for larger in sorted(above(name) - {"regular"}):
                witness = self._witnesses.get(larger)
                if self._answers.get(name) and larger not in (*self._settled, *WITH_K):
                    self._answer(larger, None)
                elif downwards and witness and witness.family and name not in self._settled:
                    self._answer(name, witness)

    def _of_the_paper(self) -> None:
        names, minimal, max_states = ("cuti", *CONDITIONS), self._minimal, self._max_states
        with self._within_limits():
            known = self._answers.get("mtsl") in (1, 2)
            if not known and (witness := next(self._widths.failures("mtsl", 2, 2), None)):
                # CUTIA accepts all that `mtsl` does, and both conditions are on such grammars.
                for name in names:
                    self._answer(name, Witness(witness.word))
                return
            index = language_index(minimal, 2)
            machine = OneTierGrammar(index).acceptor(max_states)
            word = only_in([machine], [minimal], max_states)
            self._answer("cuti", None if word is None else Witness(word))
            conditions = Conditions(minimal, index, max_states)
            with self._within_limits():
                self._answer(CONDITIONS[1], conditions.dependent())
            self._answer(CONDITIONS[0], None if word is None else conditions.not_unique())

    def _answer(self, name: str, against: Witness | None) -> None:
        self._settled.add(name)
        self._answers[name] = None if name in WITH_K else against is None
        self._witnesses |= {name: against} if against else {}

    @contextmanager
    def _within_limits(self) -> Iterator[None]:
        """A question that is past a limit stays open, and the others are still asked."""
        try:
            yield
        except LimitExceeded as error:
            self._refusals.append(error)
