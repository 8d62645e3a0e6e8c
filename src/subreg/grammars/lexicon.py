"""The grammar of a Minimalist lexicon's dependency trees."""

import math
from collections.abc import Iterable, Mapping

from subreg.constraints.classes import ANY_LABEL, having
from subreg.constraints.conditions import LexicalItem, Movement
from subreg.constraints.constraint import Constraint, on_trees
from subreg.core.model import Fields, Saved
from subreg.core.reading import Reading
from subreg.core.saved_fields import require
from subreg.grammars.listed import ListedGrammar, saved_constraints, saved_entry


class LexiconGrammar(ListedGrammar):
    """It also says how its random trees are drawn. Its last constraint may be a `Movement`."""

    saved_as = "lexicon"

    def __init__(
        self,
        weights: Mapping[str, float],
        constraints: Iterable[Constraint],
        reading: Reading,
        sizes: str | None,
    ) -> None:
        super().__init__(weights, constraints, "trees", reading)
        self.label_weights, self.usual_sizes = dict(weights), sizes
        self.has_grammar_file = not any(isinstance(c.condition, Movement) for c in self._listed)

    def saved(self) -> tuple[Fields, Fields | None]:
        fields: Fields = {
            "constraints": [],
            "weights": self.label_weights,
            "sizes": self.usual_sizes,
        }
        for constraint in self._listed:
            if isinstance(constraint.condition, Movement):
                fields["minimalist_items"] = [item._asdict() for item in constraint.condition.items]
            else:
                fields["constraints"].append(saved_entry(constraint))
        return fields, None

    @classmethod
    def restored(cls, saved: Saved) -> "LexiconGrammar":
        given, sizes = dict(saved.fields["weights"]), saved.fields["sizes"]
        weights = {label: given.get(label, 1) for label in saved.alphabet}
        require(all(0 < weight < math.inf for weight in weights.values()), "weights")
        require(isinstance(sizes, str | None), "sizes")
        constraints = saved_constraints(saved)
        if "minimalist_items" in saved.fields:
            items = [
                LexicalItem(tuple(entry["positive"]), entry["category"], tuple(entry["licensees"]))
                for entry in saved.fields["minimalist_items"]
            ]
            names = [n for item in items for n in (*item.positive, item.category, *item.licensees)]
            require(names and all(isinstance(name, str) for name in names), "minimalist_items")
            constraints.append(movement_constraint(Movement(tuple(items))))
        return cls(weights, constraints, Reading.of(saved.fields["reading"]), sizes)


def movement_constraint(movement: Movement) -> Constraint:
    signed = (having(name + sign) for name in movement.licensees for sign in "+-")
    return on_trees(ANY_LABEL, [ANY_LABEL, *signed], condition=movement)
