"""A formula as a model, and the small automaton that stands in where no formula is short."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from subreg.automata.automaton import Automaton
from subreg.constraints.classes import Description, SymbolClass
from subreg.constraints.features import FeatureTable
from subreg.constraints.scope import Scope
from subreg.core.batches import Batch
from subreg.core.coded import Coded
from subreg.core.displays import Bounds, Display, Table
from subreg.core.limits import DEFAULT_MAX_STATES
from subreg.core.model import Fields, Model, Saved, Training
from subreg.core.reading import Reading
from subreg.core.saved_fields import require
from subreg.core.symbols import braced, json_line, printable, word_text
from subreg.formulas.automata import compiled
from subreg.formulas.faults import FailedCondition
from subreg.formulas.fit import Fit, Rival
from subreg.formulas.logic import AND, TRUE, Expression, atoms, operands, value
from subreg.formulas.parser import parse_conditions
from subreg.formulas.printer import clause, formula_text, sentence
from subreg.grammars.display import class_lines, setting_lines

HEADING = "# A formula"
ARROW, FINAL = "→", "final"


class Formula(Model[FailedCondition]):
    """A Boolean formula over the substrings, subsequences and counts of a word, on any tiers.

    >>> model = Formula.parse("not <a a> and 0 mod 2 <b>", "ab")
    >>> model.accepts("abab"), str(model.violations("ab")[0])
    (True, '0 mod 2 ⟨b⟩')
    """

    saved_as = "formula"
    usual_settings = {"exact": False}  # noqa: RUF012

    def __init__(
        self,
        alphabet: Iterable[str],
        expression: Expression,
        features: FeatureTable,
        reading: Reading | None = None,
        training: Training | None = None,
        rivals: Sequence[Rival] = (),
        fit: Fit | None = None,
    ) -> None:
        super().__init__(alphabet, "words", reading, training)
        self.expression, self.rivals, self.fit = expression, tuple(rivals), fit
        self.conditions = operands(expression, AND)
        # The symbols of each feature value that it names.
        self.classes = {name: features.values[name] & set(self.alphabet) for name in self._named()}

    @classmethod
    def parse(cls, text: str, alphabet: Iterable[str]) -> "Formula":
        """Each line of the text is a condition."""
        scope = Scope(alphabet)
        return cls(scope.alphabet, parse_conditions(text.splitlines(), scope), scope.table)

    def __str__(self) -> str:
        return formula_text(self.expression, len(self.alphabet))

    def __repr__(self) -> str:
        return f"<formula: {printable(str(self))}>"

    @property
    def sentence(self) -> str:
        return sentence(self.expression, len(self.alphabet))

    @property
    def condition_texts(self) -> list[str]:
        return [formula_text(each, len(self.alphabet)) for each in self.conditions or [TRUE]]

    def automaton(self, max_states: int = DEFAULT_MAX_STATES) -> Automaton:
        machine = compiled(self.expression, self.alphabet, max_states)
        return Automaton([machine.acceptor(self.alphabet).trimmed()], self.reading)

    def _faults(
        self, batch: Batch, coded: Coded, max_violations: int | None
    ) -> tuple[dict[int, list[FailedCondition]], set[int]]:
        # A word with an unknown symbol is rejected for that alone.
        words = Coded((*self.alphabet, ""), coded.codes - 1, coded.bounds)
        known = np.ones(len(words), np.bool_)
        known[
            words.ends.searchsorted(np.flatnonzero(words.codes == len(self.alphabet)), "right")
        ] = 0
        truths = {atom: atom.holds(words) for atom in atoms(self.expression)}
        faults: dict[int, list[FailedCondition]] = defaultdict(list)
        with_more = set()
        for condition in self.conditions:
            holds = value(condition, truths.__getitem__, np.ones_like(known))
            for number in np.flatnonzero(known & ~holds).tolist():
                if len(faults[number]) == max_violations:
                    with_more.add(number)
                else:
                    fault = FailedCondition(batch.items[number], condition, len(self.alphabet))
                    faults[number].append(fault)
        return faults, with_more

    def display(self, bounds: Bounds) -> Display:
        return _FormulaDisplay(self, bounds)

    def formula_lines(self) -> Iterator[str]:
        yield f"{HEADING}. {printable(self.sentence)}"
        yield from (*setting_lines(self), *class_lines(self.classes, self.alphabet), "")
        yield from (*self.condition_texts, "")
        if self.rivals:
            yield from (*(f"# {line}" for line in self._rival_lines()), "")
        yield "end"

    def summary(self) -> Iterator[str]:
        yield ""
        if atoms(self.expression):
            yield "A good word meets " + ("each of these:" if self.conditions[1:] else "this:")
            yield from (f"  {printable(text)}" for text in self.condition_texts)
            yield from (f"  {line}" for line in class_lines(self.classes, self.alphabet))
            yield printable(self.sentence)
            yield from self.fit.lines() if self.fit else ()
        else:
            verdict = "accepts" if self.expression == TRUE else "rejects"
            yield "No formula: none tells the good words from the bad better than chance would."
            yield f"The model {verdict} every word."
        if self.rivals:
            yield from ("", *self._rival_lines())

    def next_steps(self) -> Iterator[str]:
        if self.rivals and not atoms(self.expression):
            yield "The words are too few to rule out chance. If every label is right, add --exact."
        elif self.rivals:
            yield "To decide between the formulas, label the words above and learn again."

    def summary_fields(self) -> Fields:
        found = bool(atoms(self.expression))
        about = {"formula": str(self) if found else None, "sentence": self.sentence}
        rivals = [rival._asdict() for rival in self.rivals]
        return about | (self.fit.fields() if self.fit else {}) | {"rivals": rivals}

    def saved(self) -> tuple[Fields, None]:
        return {
            "classes": {name: sorted(symbols) for name, symbols in self.classes.items()},
            "conditions": self.condition_texts,
            "rivals": [rival._asdict() for rival in self.rivals],
        }, None

    @classmethod
    def restored(cls, saved: Saved) -> "Formula":
        conditions = saved.fields["conditions"]
        require(type(conditions) is list and conditions, "conditions")
        scope = Scope(saved.alphabet, table=FeatureTable(saved.fields["classes"]))
        rivals = list(map(Rival.from_fields, saved.fields["rivals"]))
        return cls(saved.alphabet, parse_conditions(conditions, scope), scope.table, rivals=rivals)

    def _rival_lines(self) -> Iterator[str]:
        yield "Other formulas fit as well. The word after each would tell it from this model."
        yield from (f"  {line}" for rival in self.rivals for line in rival.lines())

    def _named(self) -> list[str]:
        sets = [s for atom in atoms(self.expression) for s in (atom.tier, *atom.factor.positions)]
        terms = [term for each in sets if isinstance(each, SymbolClass) for term in each.terms]
        return sorted({n for t in terms if isinstance(t, Description) for n in t.has + t.lacks})


class _FormulaDisplay(Display):
    """A formula is shown whole, since a part of it would accept too much."""

    subtitle = "A formula"

    def __init__(self, model: Formula, bounds: Bounds) -> None:
        clauses = (clause(each, len(model.alphabet)) for each in model.conditions or [TRUE])
        rows = list(zip(model.condition_texts, clauses, strict=True))
        notes = [f"[{name}] is {braced(symbols)}" for name, symbols in model.classes.items()]
        table = Table("A good word meets each condition", ["Condition", "In words"], rows, notes)
        super().__init__(table, bounds._replace(limit=None))
        self._model = model

    def tables(self) -> list[Table]:
        rows = [
            [printable(formula), extra_bits, word_text(word), "accepts" if accepts else "rejects"]
            for formula, extra_bits, word, accepts in self._model.rivals
        ]
        header = ["Formula", "Extra bits", "Deciding word", "Its verdict"]
        rivals = [Table("Other formulas that fit as well", header, rows)] if rows else []
        return super().tables() + rivals

    def lines(self, format_name: str) -> Iterable[str] | None:
        model = self._model
        if format_name != "json":
            return model.formula_lines() if format_name == "text" else None
        about: dict[str, Any] = {"items": "words", "alphabet": model.alphabet, "complete": True}
        about |= {"formula": str(model), "sentence": model.sentence}
        return [json_line(about | model.saved()[0])]

    def facts(self) -> dict[str, int]:
        return {"test": len(atoms(self._model.expression))}


class SmallAutomaton(Automaton):
    """One that is shorter than any formula that was found. In JSON it is a plain automaton."""

    saved_as = Automaton.saved_as
    usual_settings = Formula.usual_settings
    fit: Fit | None = None

    def formula_lines(self) -> Iterator[str]:
        yield f"{HEADING} would be longer than this automaton, which starts in state 0."
        yield from (*setting_lines(self), "", *self._arc_lines(), "", "end")

    def summary(self) -> Iterator[str]:
        yield ""
        yield "This automaton is shorter than any formula that was found. It starts in state 0."
        yield from (f"  {line}" for line in self._arc_lines())
        yield from self.fit.lines() if self.fit else ()

    def summary_fields(self) -> Fields:
        fit = self.fit.fields() if self.fit else {}
        return {"formula": None, **super().summary_fields(), **fit, "rivals": []}

    def _arc_lines(self) -> Iterator[str]:
        (machine,), symbols = self.parts, defaultdict(list)
        for source, symbol, target in machine.arcs():
            symbols[source, target].append(symbol)
        for (source, target), group in sorted(symbols.items()):
            yield f"{source} {ARROW} {target} on {braced(group)}"
        yield " ".join(map(str, [FINAL, *machine.finals()]))
