"""The text that the commands print for verdicts, derivations and learned rules."""

from typing import Any

from subreg.alternations.learning.pairs import LearnedRules
from subreg.alternations.paradigms.tables import LearnedParadigms
from subreg.alternations.rule_set import Derivation, RuleSet
from subreg.api.models import Shown
from subreg.core.errors import InputError, checks_keywords
from subreg.core.keywords import no_such
from subreg.core.symbols import json_line, shortened
from subreg.core.verdicts import Verdict
from subreg.report import alternations, derivations, stress
from subreg.report.listings import LISTING_FORMATS
from subreg.report.verdicts import verdict_text
from subreg.stress.learning.results import LearnedStress


@checks_keywords
def describe(result: Any, format: str = "text", *, rules: RuleSet | None = None) -> Shown:
    """A verdict, or what `learn_stress`, `learn_rules` or `learn_paradigms` gives, as text.

    The formats are those of the commands: `text` and `json`; and for what was learned, `tsv` and
    `latex`. A derivation needs its `rules`.

    >>> import subreg
    >>> describe(next(subreg.learn(["ab"]).check(["ab"])))
    accepted  item 1  a b
    """
    is_learned = isinstance(result, LearnedStress | LearnedRules | LearnedParadigms)
    if format not in (formats := LISTING_FORMATS if is_learned else ("text", "json")):
        raise InputError(no_such("format", format, formats))
    if isinstance(result, LearnedStress):
        return Shown("\n".join(stress.learned_listing(result, format)))
    if is_learned:
        paradigms = isinstance(result, LearnedParadigms)
        return Shown("\n".join(alternations.learned_listing(result, format, paradigms)))
    if isinstance(result, Verdict):
        return Shown(verdict_text(result, format == "json"))
    if isinstance(result, Derivation) and rules is not None:
        if format == "json":
            return Shown(json_line(derivations.derivation_json(result, rules)))
        return Shown(derivations.derivation_text(result, rules))
    raise InputError(
        "describe takes a verdict, learned rules, or a derivation with its rules; not "
        f"{shortened(repr(result))}. For a model, use show."
    )
