"""The table of observed and expected pairs on a tier."""

import os
import re
from collections.abc import Iterable
from typing import Any

from subreg.api.data import Data, as_sample
from subreg.api.learning import knowing_features, open_features
from subreg.api.models import FileName
from subreg.constraints.features import FeatureTable
from subreg.constraints.printer import class_text
from subreg.constraints.scope import Scope
from subreg.core.errors import InputError, LimitExceeded, checks_keywords
from subreg.core.keywords import no_such, one_or_several
from subreg.core.limits import MAX_COOCCURRING
from subreg.core.messages import Option, Sentence
from subreg.core.reading import Reading
from subreg.experiments.cooccurrence import Cooccurrence, count_pairs
from subreg.formats.sheets.prosodic_features import with_prosody


@checks_keywords
def cooccurrence(
    data: Data,
    tier: str | Iterable[str] = "[]",
    *,
    features: FileName | None = None,
    by: str | Iterable[str] = (),
    **options: Any,
) -> Cooccurrence:
    """How often each symbol of the tier comes next after each, and how often it would by chance.

    With `features`, the tier may be a class such as `[+syl]`, and `by` names the features by whose
    values the symbols are grouped.

    >>> cooccurrence(["ata", "ete", "ate"], "a e").ratio("a", "a")
    1.5
    """
    sample = as_sample(data, Reading.of(options))
    opened = (
        None if features is None else open_features(os.fspath(features), sample.reading.encoding)
    )
    source = None if opened is None else with_prosody(opened, sample.reading)
    words = knowing_features(sample, source).stretches().held()
    if words.kind != "words":
        raise InputError("a table of co-occurrence is for words only.")
    table = source.table(words.alphabet) if source else FeatureTable({})
    if "[" in str(tier) and tier != "[]" and isinstance(tier, str) and not source:
        raise InputError(Sentence("a class in square brackets needs %s.", Option("features")))
    (symbols,) = Scope(words.alphabet, table=table).given_tiers([tier])
    names, known = list(one_or_several(by)), dict.fromkeys(value[1:] for value in table.values)
    if names and not source:
        raise InputError(Sentence("%s needs %s.", Option("by"), Option("features")))
    for name in (name for name in names if name not in known):
        raise InputError(no_such("feature", name, known))

    def label(symbol: str) -> str:
        values = (
            next((s for s in "+-" if symbol in table.values.get(s + name, ())), "0") + name
            for name in names
        )
        return f"[{' '.join(values)}]" if names else symbol

    # Symbols keep the order in which they were typed, so that a table can group them.
    typed = re.split(r"[\s,{}]+", tier) if isinstance(tier, str) and not names else []
    ordered = [symbol for symbol in typed if symbol in symbols]
    label_of = {symbol: label(symbol) for symbol in [*ordered, *sorted(symbols, key=label)]}
    if (count := len(set(label_of.values()))) > MAX_COOCCURRING:
        raise LimitExceeded(
            f"the table would have {count:,} rows, over the limit of {MAX_COOCCURRING}.",
            Sentence("Narrow the %s, or group its symbols with %s.", Option("tier"), Option("by")),
        )
    return count_pairs(words, class_text(symbols), label_of)
