"""Blockers as tier constraints, with a score for the paths of any tree."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from subreg.constraints.constraint import Constraint
from subreg.constraints.features import FeatureTable
from subreg.core.batches import Batch
from subreg.core.coded import Coded
from subreg.core.errors import InputError
from subreg.core.log import notes
from subreg.core.model import Fields, Saved, Training
from subreg.core.movement.dependencies import CENSUS, census_text, movement_in
from subreg.core.movement.traces import UNPAIRED_GAP
from subreg.core.reading import Reading
from subreg.core.saved_fields import require, training_from_fields
from subreg.core.symbols import counted, printable
from subreg.grammars.evidence import TrainingEvidence
from subreg.grammars.exceptions import Exceptions
from subreg.grammars.islands.crossings import Crossings
from subreg.grammars.islands.display import IslandDisplay, crossings_lines
from subreg.grammars.islands.trigrams import PathTrigrams
from subreg.grammars.listed import IN_SUMMARY, saved_constraints
from subreg.grammars.listing import Listing
from subreg.grammars.robust import RobustGrammar

_OTHERS_IN_SUMMARY = 6


class IslandGrammar(RobustGrammar):
    """It rejects a tree in which a dependency crosses a blocker.

    A tree's score is the sum of the natural logs of its paths' probabilities, and so 0 for a tree
    without movement.
    """

    saved_as = "islands"

    def __init__(
        self,
        alphabet: Iterable[str],
        constraints: Sequence[Constraint],
        evidence: TrainingEvidence,
        other_labels: Iterable[Crossings],
        trigrams: PathTrigrams,
        census: Mapping[str, int],
        training: Training,
        reading: Reading,
    ) -> None:
        no_features = FeatureTable({})
        super().__init__(alphabet, constraints, evidence, "trees", no_features, training, reading)
        self.other_labels, self.trigrams = tuple(other_labels), trigrams
        # How many dependencies the training trees have, and how many links of other kinds.
        self.census = {name: census.get(name, 0) for name in CENSUS}

    def __repr__(self) -> str:
        return f"<grammar of islands: {counted(len(self._listed), 'blocker')}>"

    def knows(self, symbol: str) -> bool:
        return True

    def display_of(self, listing: Listing) -> IslandDisplay:
        display = IslandDisplay(self, listing, self.domain, self._ranks, self.support)
        return display.with_evidence(self.other_labels, self.census)

    def summary(self) -> Iterator[str]:
        yield from (census_text(self.census), "")
        if len(self._listed) > IN_SUMMARY:
            yield f"The strongest {IN_SUMMARY} of {counted(len(self._listed), 'blocker')}:"
        else:
            yield "Blockers, strongest first:" if self._listed else "No blocker is significant."
        for rank, constraint in enumerate(self._listed[:IN_SUMMARY], 1):
            support = self.support[constraint]
            yield f"{rank:>3}  {constraint}"
            yield from (
                f"       {line}" for line in [support.text(), *self._examples(support, rank)]
            )
        yield from crossings_lines(self.other_labels, _OTHERS_IN_SUMMARY)

    def next_steps(self) -> Iterator[str]:
        return iter(())

    def summary_fields(self) -> Fields:
        return super().summary_fields() | {"census": self.census}

    def explain(self, constraint: Constraint | str | int, limit: int | None) -> Exceptions:
        """A blocker may be given by its rank or its label. With `all`, the exceptions to any."""
        text = str(constraint).strip()
        for blocker in self._listed:
            if blocker.positions[0].description.has == (text,):
                return super().explain(blocker, limit)
        for other in self.other_labels:
            if other.label == text:
                raise InputError(f"{printable(text)} is not among the blockers: {other.text()}.")
        is_rank_or_ban = text.isdecimal() or text.startswith(("*", "under"))
        if text.lower() != "all" and not (
            is_rank_or_ban and self.constraint(constraint) in self.support
        ):
            raise InputError(
                "this is not one of the blockers. Give the label or the number that `subreg show` "
                "prints for one. To list the trees that violate yours, type it in a .grammar file "
                "and use `subreg check`."
            )
        return super().explain(constraint, limit)

    def saved(self) -> tuple[Fields, Fields | None]:
        fields, examples = super().saved()
        del fields["features"]
        fields["other_labels"] = [each._asdict() for each in self.other_labels]
        return fields | {"census": self.census, "trigrams": self.trigrams.saved()}, examples

    @classmethod
    def restored(cls, saved: Saved) -> "IslandGrammar":
        fields, reading = saved.fields, Reading.of(saved.fields["reading"])
        require(reading.bundle_mark, "reading")
        require(all(type(count) is int for count in fields["census"].values()), "census")
        return cls(
            saved.alphabet,
            saved_constraints(saved),
            TrainingEvidence.restored(saved),
            map(Crossings.restored, fields["other_labels"]),
            PathTrigrams.restored(fields["trigrams"]),
            fields["census"],
            training_from_fields(fields["training"], len(saved.alphabet)),
            reading,
        )

    @property
    def _takes_new_symbols(self) -> bool:
        """No note is needed, since a new label plays its part in a score like any other."""
        return False

    def _grades(self, batch: Batch, coded: Coded) -> dict[int, float]:
        scores, unpaired = {}, Counter[str]()
        for number, tree in enumerate(movement_in(batch.items, self.reading)):
            paths = map(tree.path, tree.dependencies)
            scores[number] = math.fsum(map(self.trigrams.log_probability, paths))
            if gaps := tree.other_links[UNPAIRED_GAP]:
                unpaired[tree.item.where] += gaps
        if unpaired:
            notes.warning(
                "%s: a gap without a filler is neither judged nor scored%s.",
                printable(next(iter(unpaired))),
                f" ({unpaired.total() - 1:,} more follow)" if unpaired.total() > 1 else "",
            )
        return scores
