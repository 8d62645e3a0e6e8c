"""`subreg evaluate`."""

from typing import Any

import subreg
from subreg.cli import console, options
from subreg.cli.options import argument, option
from subreg.core.errors import InputError
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import counted, json_line

_TRAINS_ON_GOOD = "cross-validation trains on the good items."


def _files(help: str) -> Any:
    return option(None, f"{help} May be repeated.", "DATA")


def _validation(help: str, metavar: str = "N") -> Any:
    return option(None, help, metavar, rich_help_panel="Cross-validation")


@options.reads_data()
def evaluate(
    reading: dict[str, Any],
    arguments: list[str] | None = argument(
        None,
        "The model, which is left out with --learner. DATA has good and bad items together: a "
        "sheet with --label-column or --rating-column, or a file in the Abbadingo format.",
        "[MODEL] [DATA]",
    ),
    good: list[str] | None = _files("Items that should be accepted."),
    bad: list[str] | None = _files("Items that should be rejected."),
    label_column: str | None = option(
        None, "The column of DATA that labels each item as good or bad.", "N|NAME"
    ),
    good_label: str | None = options.GOOD_LABEL,
    rating_column: str | None = option(None, "The column of DATA that has ratings.", "N|NAME"),
    group_column: str | None = option(
        None,
        "The column of DATA that puts the items in groups, such as experiments. The figures are "
        "given for each group, and pooled within the groups.",
        "N|NAME",
    ),
    train: list[str] | None = _files("The model's training data, to count the test items in it."),
    learner: list[str] | None = _validation(
        "Cross-validate this learner. May be repeated.", "NAME"
    ),
    folds: int | None = _validation("The number of folds; by default 5."),
    sizes: str | None = _validation(
        "Train on these numbers of items, such as 100,1000, for a learning curve.", "LIST"
    ),
    seed: int | None = _validation("Another seed gives other folds; by default 0."),
    json: bool = options.JSON,
    weighted_acceptor: bool = options.WEIGHTED_ACCEPTOR,
    **learning: Any,
) -> None:
    """Measure how well a model tells good items from bad, or compare learners.

    It can also compare a model's scores with speakers' ratings. With --learner, it cross-validates:
    it cuts the good items into parts, called folds, and tests on each fold what was learned from
    the others.

    Example: subreg evaluate model.json --good good.txt --bad bad.txt

    Example: subreg evaluate model.json test.csv --label-column 2 --good-label legal

    Example: subreg evaluate model.json ratings.csv --rating-column 2

    Example: subreg evaluate --learner mtsl --learner robust --good words.txt
    """
    from subreg.report import evaluations

    learning |= {"folds": folds, "sizes": options.number_list(sizes, "sizes"), "seed": seed}
    validation = {name: value for name, value in learning.items() if value is not None}
    paths = list(arguments or [])
    if not learner and not paths:
        raise InputError(
            Sentence("name a MODEL, or a %s.", Option("learner")), "See `subreg evaluate --help`."
        )
    if learner and train:
        raise InputError(_TRAINS_ON_GOOD, Sentence("Leave %s out.", Option("train")))
    for name in () if learner else validation:
        message = "%s is for cross-validation: give %s, and no MODEL."
        raise InputError(Sentence(message, Option(name), Option("learner")))
    if learner and group_column is not None:
        raise options.not_both(Option("learner"), Option("group_column"))
    if rating_column is not None:
        if len(paths) != 2 or learner or good or bad or label_column or good_label or train:
            message = "with %s, name a MODEL and one file of rated items."
            raise InputError(Sentence(message, Option("rating_column")))
        judge = subreg.load(paths[0], weighted_acceptor=weighted_acceptor)
        found = subreg.evaluate(
            judge, paths[1], rating_column=rating_column, group_column=group_column, **reading
        )
        console.write_result(
            found, json, evaluations.correlations_json, evaluations.correlation_lines
        )
        if found.unknown:
            console.say(f"Left out, for their unknown symbols: {counted(found.unknown, 'item')}.")
        return
    labels = {"label_column": label_column, "good_label": good_label}
    tests = _tests(paths if learner else paths[1:], good, bad, labels, reading)
    if learner:
        if tests["good"] is None:
            raise InputError(_TRAINS_ON_GOOD, Sentence("Name them with %s.", Option("good")))
        results = subreg.cross_validate(learner, **tests, **validation)
        if json:
            console.write_lines(json_line(evaluations.validation_json(r)) for r in results)
        else:
            console.write_lines(evaluations.validation_lines(results, seed or 0))
        return
    model = subreg.load(paths[0], weighted_acceptor=weighted_acceptor)
    training = subreg.read(*train, encoding=reading["encoding"]) if train else None
    scores = subreg.evaluate(model, **tests, group_column=group_column, train=training)
    console.write_result(scores, json, evaluations.scores_json, evaluations.scores_lines)
    if scores.unknown:
        console.say(
            f"Warning: unknown symbols are in {counted(round(scores.unknown), 'test item')}, "
            "which is enough to reject them. `subreg check` names the symbols; if they are edge "
            "marks, add --edge."
        )


def _tests(
    paths: list[str],
    good: list[str] | None,
    bad: list[str] | None,
    labels: dict[str, Any],
    reading: Any,
) -> dict[str, Any]:
    """The arguments that say where the test items are."""
    from subreg.formats.samples.labels import NO_LABELS

    if labels["label_column"] != NO_LABELS and set(labels.values()) != {None}:
        if len(paths) != 1 or good or bad:
            message = "with %s, name one file of items, and no %s or %s."
            raise InputError(Sentence(message, *map(Option, ("label_column", "good", "bad"))))
        return {"good": paths[0], **labels, **reading}
    if len(paths) == 1 and not (good or bad):
        sheet = subreg.read(*paths, **reading)
        if sheet.formats == ["abbadingo"] and paths != ["-"]:
            return {"good": sheet}
    if paths:
        raise InputError(
            f"{paths[0]}: say what this is.",
            Sentence(
                "Put %s or %s before it, or add %s.", *map(Option, ("good", "bad", "label_column"))
            ),
            Sentence("With %s, give no MODEL.", Option("learner")),
        )
    return labels | {
        "good": subreg.read(*good, **reading) if good else None,
        "bad": subreg.read(*bad, **reading) if bad else () if good else None,
    }
