"""The questions that the workbench offers, and the options that go with each."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

EXAMPLES = Path(__file__).with_name("examples")
# What an uploaded file may be. The last two are also the names of fields.
ROLES = ("data", "features", "bad")
# In such a field, for the file that was uploaded.
UPLOADED = "uploaded"
YES_OR_NO = {"": "Decide for me", "yes": "Yes", "no": "No"}


class Field(NamedTuple):
    """An option, by its keyword in `FIELDS`. Left empty, it has its default."""

    label: str
    hint: str = ""
    # By value, its text. With none, any text may be typed.
    choices: Mapping[str, str] = {}


def _choices(default: str, *values: str) -> dict[str, str]:
    return {"": default, **{value: value for value in values}}


FIELDS = {
    "features": Field(
        "The features of the sounds",
        choices={
            "": "None: classes are lists of symbols",
            "ipa": "Those of the IPA",
            "arpabet": "Those of ARPAbet, as in CMUdict",
            UPLOADED: "A feature table of my own",
        },
    ),
    "bad": Field(
        "The bad words", choices={"": "A column labels them", UPLOADED: "They are in another file"}
    ),
    "column": Field("The column of words", "its number or its header"),
    "columns": Field("The columns of forms", "such as 2,3; underlying first"),
    "label_column": Field("The column of labels", "its number or its header"),
    "good_label": Field("The label of good words", "such as grammatical"),
    "count_column": Field("The column of counts", "its number or its header"),
    "header": Field("The first row is a header", choices=YES_OR_NO),
    "segment": Field("Symbols are split by", "spaces, characters or a mark"),
    "separator": Field(
        "Columns are split by",
        choices=_choices("Decide for me", "tab", ",", ";", "|", "space", "none"),
    ),
    "edge": Field("A mark to remove from the edges", "such as #, or none"),
    "within": Field("A mark between morphemes", "such as +"),
    "syllables": Field("Tell codas from onsets", choices=YES_OR_NO),
    "apart": Field(
        "Make symbols of their own of", choices=_choices("Nothing", "tone", "stress", "tone,stress")
    ),
    "sheet": Field("The sheet of a workbook", "its number or its name"),
    "encoding": Field("The encoding", "such as cp1252"),
    "input_format": Field("The format", "such as words, brackets or conllu"),
    "label": Field("What labels a word of a CoNLL-U file", "all, upos, deprel, …"),
    "split_labels": Field("A mark between the features of a label", "such as :"),
    "drop_words": Field("Leave out the words at the leaves", choices=YES_OR_NO),
    "strip_tags": Field("Cut labels like NP-SBJ-1 to NP", choices=YES_OR_NO),
}

_OF_SHEETS = ("header", "separator", "sheet", "encoding")
_OF_WORDS = ("column", "segment", "edge", "input_format", *_OF_SHEETS)
_OF_FORMS = ("features", "columns", "segment", "edge", *_OF_SHEETS)
_OF_TREES = ("split_labels", "input_format", "encoding")
_CONLLU = (".conllu", ".conll")


class Example(NamedTuple):
    title: str
    # By role.
    files: Mapping[str, str]
    options: Mapping[str, str] = {}


class Question(NamedTuple):
    title: str
    needs: str
    # As `subreg.preview` calls it.
    task: str
    fields: tuple[str, ...]
    example: Example
    learner: str | None = None
    # A file with such an extension is probably meant for it.
    suffixes: tuple[str, ...] = ()

    def defaults(self, name: str) -> dict[str, Any]:
        """Agreement shows only if each word has all its features."""
        is_conllu = name.lower().removesuffix(".gz").endswith(_CONLLU)
        return {"label": "all"} if "label" in self.fields and is_conllu else {}


QUESTIONS = {
    "patterns": Question(
        "What patterns does this lexicon have?",
        "From a list of words: harmony, and sounds that avoid each other.",
        "items",
        ("features", *_OF_WORDS, "count_column", "within", "syllables", "apart"),
        Example(
            "Vowel harmony",
            {"data": "harmony.txt", "features": "harmony-features.csv"},
            {"features": UPLOADED},
        ),
        "weighted",
    ),
    "stress": Question(
        "What is the stress rule?",
        "From transcribed words with their stress marks, such as paˈtaːka.",
        "stress",
        ("column", "input_format", *_OF_SHEETS),
        Example("Stress", {"data": "stress.txt"}),
    ),
    "pairs": Question(
        "Which rules make these alternations?",
        "From two columns: underlying forms, and surface forms.",
        "pairs",
        _OF_FORMS,
        Example("Alternations", {"data": "pairs.tsv"}, {"features": "ipa"}),
    ),
    "paradigms": Question(
        "Which stems, affixes and rules make these paradigms?",
        "From a table of surface forms, with a row for each stem.",
        "paradigms",
        _OF_FORMS,
        Example("Paradigms", {"data": "paradigms.tsv"}, {"features": "ipa", "header": "yes"}),
    ),
    "agreement": Question(
        "What agrees with what, and in which order?",
        "From a treebank, such as a CoNLL-U file of Universal Dependencies.",
        "items",
        ("label", "drop_words", "strip_tags", *_OF_TREES),
        Example("Agreement", {"data": "agreement.conllu"}),
        "robust",
        _CONLLU,
    ),
    "islands": Question(
        "Which phrases are islands?",
        "From trees in brackets with traces, or from Minimalist trees.",
        "gaps",
        _OF_TREES,
        Example("Islands", {"data": "islands.trees"}),
        "islands",
        (".psd", ".mrg", ".ptb", ".trees", ".parsed"),
    ),
    "formula": Question(
        "What tells the good words from the bad?",
        "From words that are labelled as good or bad, or from two lists.",
        "labelled",
        ("features", "bad", "label_column", "good_label", *_OF_WORDS),
        Example("Good and bad words", {"data": "judgments.tsv"}, {"label_column": "2"}),
        "formula",
    ),
}
