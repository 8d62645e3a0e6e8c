"""Every kind of file that subreg reads or writes."""

import inspect
from pkgutil import resolve_name
from typing import Any, Literal, NamedTuple


class Format(NamedTuple):
    name: str
    # A machine is a model that is read as one `Acceptor`, and written from one, line by line.
    holds: Literal["sample", "model", "machine", "other"]
    suffixes: tuple[str, ...]
    # As `module:function` below `subreg`, so that each is imported only once it is needed.
    reader: str = ""
    writer: str = ""
    # The reading options that have an effect on it.
    options: tuple[str, ...] = ()
    # If it is written: what to call such a file.
    noun: str = ""
    # Its last line, with `%s` for a checksum of the rest, if the format has room for one.
    checksum_line: bytes = b""
    # If nobody types such files: what one of subreg's matches from its first byte.
    signature: bytes = b""
    # Whether a file that exists is read and continued, by code that itself says what is wrong.
    is_resumed: bool = False
    # The extension of a file that is written along with it.
    beside: str = ""

    def read(self, **context: Any) -> Any:
        """The reader gets what its parameters name."""
        reader = resolve_name(f"subreg.{self.reader}")
        wanted = inspect.signature(reader).parameters
        return reader(**{name: value for name, value in context.items() if name in wanted})

    def write(self, *arguments: Any) -> Any:
        return resolve_name(f"subreg.{self.writer}")(*arguments)


WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
_OF_TREES = ("drop_words", "strip_tags", "split_labels", "traces")
_PICTURE = "a picture that subreg drew"
_HASH_COMMENT = b"# subreg checksum: %s"
_HTML_COMMENT = b"<!-- subreg checksum: %s -->"
# It closes the object, which the writer leaves open.
_LAST_JSON_FIELD = b'"subreg-checksum": "%s"}'

SAVED_MODEL = Format(
    "json", "model", (".json",),
    "formats.models.saved_models:read_model", "formats.models.saved_models:model_files",
    noun="a saved model", checksum_line=_LAST_JSON_FIELD, beside=".examples",
    signature=rb'\s*\{.*?"format"\s*:\s*"subreg-model"',
)  # fmt: skip
SWEEP_TABLE = Format("sweep", "other", (), noun="a sweep's table", is_resumed=True)
REWRITE_RULES = Format(
    "rewrite rules", "other", (".rules",), noun="a file of rules that subreg wrote",
    checksum_line=_HASH_COMMENT,
)  # fmt: skip

FORMATS = (
    Format("words", "sample", (".txt", ".tsv", ".csv", *WORKBOOK_SUFFIXES),
           options=("segment", "separator", "column", "count_column", "sheet", "header", "edge")),
    Format("jsonl", "sample", (".jsonl",), "formats.samples.json_items:read_json_lines",
           options=("segment",)),
    Format("brackets", "sample", (".trees", ".ptb", ".mrg", ".psd", ".parsed", ".parse", ".fid"),
           "core.text.brackets:parse_trees", options=_OF_TREES),
    Format("json", "sample", (".json",), "formats.samples.json_items:read_json_trees",
           options=_OF_TREES),
    Format("conllu", "sample", (".conllu", ".conllup"), "core.text.conllu:read_conllu",
           options=("label", "split_labels")),
    Format("abbadingo", "sample", (".abbadingo", ".dat"),
           "formats.samples.abbadingo:read_abbadingo", options=("segment",)),
    Format("pautomac", "sample", (".pautomac",), "formats.samples.abbadingo:read_pautomac_sample",
           options=("segment",)),
    Format("cmudict", "sample", (".dict",), "formats.samples.cmudict:read_cmudict",
           options=("segment",)),
    SAVED_MODEL,
    Format("grammar", "model", (".grammar",), "formats.models.grammar_files:read_grammar",
           "formats.models.grammar_files:grammar_files",
           noun="a grammar that subreg wrote", checksum_line=_HASH_COMMENT),
    Format("formula", "model", (".formula",), "formats.models.formula_files:read_formula",
           "formats.models.formula_files:formula_files",
           noun="a formula that subreg wrote", checksum_line=_HASH_COMMENT),
    Format("lexicon", "model", (".lexicon",), "formats.models.lexicons:read_lexicon"),
    Format("att", "machine", (".att",), "formats.models.att:read_att",
           "formats.models.att:att_lines", noun="an AT&T machine that subreg wrote",
           beside=".syms"),
    Format("jeff", "machine", (".jeff",), "formats.models.jeff:read_jeff",
           "formats.models.jeff:jeff_lines", noun="a Jeff machine that subreg wrote"),
    Format("pautomac", "machine", (".pautomac_model",), "formats.models.pautomac:read_pautomac",
           "formats.models.pautomac:pautomac_lines", noun="a PAutomaC model that subreg wrote"),
    Format("dot", "machine", (".dot",), writer="formats.models.dot:dot_lines",
           noun="a diagram that subreg wrote", checksum_line=b"// subreg checksum: %s"),
    Format("syms", "other", (".syms",), writer="formats.models.att:syms_lines",
           noun="a symbol table that subreg wrote"),
    Format("examples", "other", (".examples",), noun="a model's examples",
           checksum_line=_LAST_JSON_FIELD, signature=rb'\s*\{\s*"format"\s*:\s*"subreg-examples"'),
    Format("rules", "other", (".toml",), noun="a file of rules that subreg learned",
           checksum_line=_HASH_COMMENT),
    REWRITE_RULES,
    Format("foma", "other", (".foma",), noun="a foma script that subreg wrote",
           checksum_line=_HASH_COMMENT),
    SWEEP_TABLE,
    Format("html", "other", (".html", ".htm"), noun="a page that subreg made",
           checksum_line=_HTML_COMMENT, signature=rb"<!DOCTYPE html>.*<footer>Made by subreg\."),
    Format("svg", "other", (".svg",), noun=_PICTURE,
           signature=rb"""<svg [^>\n]* role="img" font-family="'DejaVu Sans', 'Segoe UI', 'Lucida"""
           rb"|<\?xml.*<dc:title>subreg</dc:title>"),
    Format("png", "other", (".png",), noun=_PICTURE,
           signature=rb"\x89PNG.*tEXtSoftware\x00subreg"),
    Format("pdf", "other", (".pdf",), noun=_PICTURE, signature=rb"%PDF.*/Creator \(subreg\)"),
)  # fmt: skip

SAMPLE_FORMATS = {kind.name: kind for kind in FORMATS if kind.holds == "sample"}
SAMPLE_SUFFIXES = {suffix: kind for kind in SAMPLE_FORMATS.values() for suffix in kind.suffixes}
# What `show` can write of any model's automaton.
MACHINE_FORMATS = {kind.name: kind for kind in FORMATS if kind.writer and kind.holds != "model"}
MODEL_SUFFIXES = {kind.suffixes[0]: kind for kind in FORMATS if kind.holds in ("model", "machine")}


def output_format(suffix: str) -> Format:
    """What subreg writes under a name with this extension."""
    return next((f for f in FORMATS if f.noun and suffix.lower() in f.suffixes), SAVED_MODEL)
