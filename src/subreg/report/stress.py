"""The catalogue, stressed words, identifications and learned rules, as text and as JSON."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from textwrap import wrap
from typing import TYPE_CHECKING, Any

from subreg.core.displays import Table
from subreg.core.symbols import counted, json_line, printable
from subreg.core.text.item_text import origin_json
from subreg.report.listings import lines_in
from subreg.stress.affixes import ANY_VOWEL, affix_text
from subreg.stress.identification import Identification
from subreg.stress.rules import Description
from subreg.stress.syllables import StressedWord
from subreg.stress.system import StressSystem
from subreg.stress.weighing import TranscribedWord

if TYPE_CHECKING:
    from subreg.stress.learning.results import AsWritten, LearnedStress

_WIDTH = 96
_NO_WORD = "not a possible word"
_TELLING = ("on which they differ", "whose stress must rule some of them out")
_CLOSEST_SHOWN, _MISSES_SHOWN = 10, 3
_EXCEPTIONS_SHOWN = 5


def description_lines(description: Description) -> Iterator[str]:
    yield description.name
    yield from _indented(description.description)
    yield from _indented(f"Languages: {'; '.join(description.languages)}")
    if description.note:
        yield from _indented(f"Note: {description.note}")


def description_json(description: Description) -> dict[str, Any]:
    return {
        "name": description.name,
        "languages": description.languages,
        "description": description.description,
        "weights": description.weights.names,
        "note": description.note or None,
    }


def forms_text(forms: Sequence[StressedWord]) -> str:
    return " ~ ".join(map(str, forms)) or _NO_WORD


def forms_json(system: StressSystem, word: str, forms: Sequence[StressedWord]) -> dict[str, Any]:
    return {
        "word": word,
        "forms": [
            {
                "text": str(form),
                "stresses": form.stresses,
                "symbols": system.symbols(form),
                "attested": system.attests(form),
            }
            for form in forms
        ],
    }


def machine_forms_json(word: str, forms: Mapping[StressedWord, Sequence[str]]) -> dict[str, Any]:
    listed = [
        {"text": str(f), "stresses": f.stresses, "symbols": symbols} for f, symbols in forms.items()
    ]
    return {"word": word, "forms": listed}


def learned_lines(learned: "LearnedStress") -> Iterator[str]:
    from subreg.stress.learning.writing import affix_lines

    yield from wrap(printable(learned.description), _WIDTH)
    if affixes := learned.system.description.affixes:
        star = f" ({ANY_VOWEL} is any vowel)" if ANY_VOWEL in "".join(affixes.endings) else ""
        yield from ("", f"These endings and beginnings overrule that{star}:")
        for line in affix_lines(affixes):
            yield from _indented(printable(line), "    ")
    if learned.as_written:
        yield ""
        yield from _effect_lines(learned.effects, learned.as_written)
    yield ""
    yield f"Learned from {counted(learned.words, 'word')}."
    if learned.accuracy is None:
        yield "They are too few to hold any out for a test."
    else:
        yield f"Learning without {learned.held_out:,} of them, and testing on those:"
        yield f"  {learned.accuracy:6.1%} have the right main stress"
        if learned.rule_accuracy != learned.accuracy:
            yield f"  {learned.rule_accuracy:6.1%} would have it without the endings and beginnings"
        fixed = f"the best fixed position ({learned.fixed_position})"
        yield f"  {learned.fixed_accuracy:6.1%} would have it with {fixed}"
    if learned.pattern_accuracy is not None:
        yield f"  {learned.pattern_accuracy:6.1%} have every stress right"
    count = len(learned.exceptions)
    yield ""
    end = ":" if count else "."
    yield f"{counted(count, 'exception')} to the main stress ({count / learned.words:.1%}){end}"
    for item, word, predicted in learned.exceptions[:_EXCEPTIONS_SHOWN]:
        yield printable(f"  {word}, not {predicted} ({item.where})")
    if count > _EXCEPTIONS_SHOWN:
        yield f"  … and {count - _EXCEPTIONS_SHOWN:,} more, which `subreg check --rejected` lists."
    if count > _EXCEPTIONS_SHOWN and isinstance(learned.exceptions[0].word, TranscribedWord):
        endings = Counter(_ending(missed.word) for missed in learned.exceptions).most_common(3)
        yield printable(
            f"  Their commonest endings: {', '.join(f'{e} ({n:,})' for e, n in endings)}"
        )
    if learned.secondary_exceptions:
        others = counted(learned.secondary_exceptions, "other word")
        yield f"The secondary stress differs in {others}."
    yield ""
    yield "Nearest in the catalogue, by the words that they stress alike:"
    nearest = ", ".join(f"{name} {share:.1%}" for name, share in learned.nearest.items())
    yield from _indented(nearest)
    if learned.undecided:
        yield from ("", "The words leave undecided:")
    for doubt in learned.undecided:
        yield from _indented(printable(doubt), "    ")


def _effect_lines(effects: Sequence[str], as_written: "AsWritten") -> Iterator[str]:
    yield "The rules do without these, which seem to be effects of stress:"
    for effect in effects:
        yield from _indented(printable(effect), "    ")
    right = (
        "" if as_written.accuracy is None else f", right in {as_written.accuracy:.1%} of new words"
    )
    yield f"With --as-written, they would be these{right}:"
    yield from _indented(printable(as_written.description))


def _ending(word: Any) -> str:
    """The last syllable without its onset, since an affix often explains many exceptions."""
    last = word.syllables[-1]
    return "-" + (" " if last.nucleus[0].isupper() else "").join(last.nucleus + last.coda)


def learned_listing(learned: "LearnedStress", format: str) -> Iterable[str]:
    if format == "text":
        return learned_lines(learned)
    if format == "json":
        return [json_line(learned_json(learned))]
    return lines_in((_exceptions_table if format == "tsv" else _accuracy_table)(learned), format)


def _exceptions_table(learned: "LearnedStress") -> Table:
    rows = [[str(word), str(predicted), item.where] for item, word, predicted in learned.exceptions]
    return Table("Exceptions to the main stress", ["Word", "By the rules", "Where"], rows)


def _accuracy_table(learned: "LearnedStress") -> Table:
    shares = {
        "Main stress, by the rules": learned.accuracy,
        f"Main stress, if always {learned.fixed_position}": learned.fixed_accuracy,
        "Every stress, by the rules": learned.pattern_accuracy,
    }
    rows = [[name, f"{share:.1%}"] for name, share in shares.items() if share is not None]
    counts = f"Of {counted(learned.words, 'word')}, {learned.held_out:,} were held out."
    return Table("Stress", ["Held-out words", "Right"], rows, [learned.description, counts])


def learned_json(learned: "LearnedStress") -> dict[str, Any]:
    exceptions = [
        {"word": str(word), "predicted": str(predicted), **origin_json(item)}
        for item, word, predicted in learned.exceptions
    ]
    figures = {name: value for name, value in vars(learned).items() if name != "system"}
    weighing, affixes = learned.system.description.weighing, learned.system.description.affixes
    heavy, superheavy, *_ = (*(() if weighing.assumed else weighing.conditions or ()), (), ())
    return figures | {
        "exceptions": exceptions,
        "description": learned.description,
        "heavy": heavy,
        "superheavy": superheavy,
        "endings": {affix_text(name): effect for name, effect in affixes.endings.items()},
        "beginnings": {affix_text(name): effect for name, effect in affixes.beginnings.items()},
        "as_written": learned.as_written and learned.as_written._asdict(),
        "rules": learned.rules,
    }


def identification_lines(found: Identification) -> Iterator[str]:
    words = f"all {found.word_count:,} different words" if found.word_count > 1 else "the word"
    if not found.fitting:
        yield f"No system fits {words}."
        for name, missed in list(found.closest.items())[:_CLOSEST_SHOWN]:
            shown = "; ".join(map(str, missed[:_MISSES_SHOWN]))
            more = "; …" if len(missed) > _MISSES_SHOWN else ""
            yield f"  {name} misses {len(missed):,}: {shown}{more}"
        if len(found.closest) > _CLOSEST_SHOWN:
            yield f"  … and {len(found.closest) - _CLOSEST_SHOWN} more miss as few."
        return
    several = len(found.fitting) > 1
    yield f"{counted(len(found.fitting), 'system')} {'fit' if several else 'fits'} {words}:"
    yield from _indented(", ".join(found.fitting))
    for how, word in zip(_TELLING, found.telling_words, strict=False):
        yield f"A shortest word {how} is {' '.join(word.weights)}:"
        for forms, systems in word.predictions:
            yield from _indented(f"{forms_text(forms)}: {', '.join(systems)}", "    ")
    if several and not found.telling_words:
        yield "No word tells them apart."


def identification_json(found: Identification) -> dict[str, Any]:
    return {
        "words": found.word_count,
        "fitting": found.fitting,
        "telling_words": [
            {
                "weights": weights,
                "predictions": [
                    {"forms": list(map(str, forms)), "systems": systems}
                    for forms, systems in predictions
                ],
            }
            for weights, predictions in found.telling_words
        ],
        "closest": {name: list(map(str, missed)) for name, missed in found.closest.items()},
    }


def _indented(text: str, later: str = "  ") -> list[str]:
    return wrap(text, _WIDTH, initial_indent="  ", subsequent_indent=later, break_on_hyphens=False)
