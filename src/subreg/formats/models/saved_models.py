"""Saved models: versioned JSON. `docs/reference/model-files.md` describes the fields.

A file beside the model holds its training items, and all else that would give them away.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from subreg.core.errors import InputError, LimitExceeded
from subreg.core.log import notes
from subreg.core.model import Fields, Model, Saved
from subreg.core.reading import Reading
from subreg.core.saved_fields import require, training_from_fields
from subreg.core.symbols import as_alphabet, shortened
from subreg.formats.models.item_links import relinked, unlinked
from subreg.formats.table import SAVED_MODEL
from subreg.formats.text import parse_json, read_lines

FORMAT, EXAMPLES_FORMAT = "subreg-model", "subreg-examples"
# One reader serves for all formats. They differ in little but where the examples are.
VERSION = 4

# Where our own types of model are defined.
_MODULES = {
    "automaton": "automata.automaton",
    "probabilistic-automaton": "automata.probabilistic.automaton",
    "constraints": "grammars.listed",
    "path-index": "grammars.one_tier",
    "factors": "grammars.baselines",
    "weighted": "grammars.weighted_words",
    "weighted-trees": "grammars.weighted",
    "robust": "grammars.robust",
    "islands": "grammars.islands.grammar",
    "context": "grammars.contexts.grammar",
    "lexicon": "grammars.lexicon",
}
# In format 3, grammars of trees in features had types of their own.
_FORMAT_3_TYPES = {"bundles": "constraints", "robust-bundles": "robust"}
_PIECE = 50_000
# Enough to tell a withheld model's own examples from another's, and too few to confirm a guess.
_MARK_DIGITS = 4


def examples_path(model: Path) -> Path:
    """Its extension is not .json, so that nothing takes it for a model or a treebank."""
    real = model.resolve() if model.is_symlink() else model
    return real.with_name(real.name + SAVED_MODEL.beside)


def model_files(model: Model[Any], path: Path) -> dict[Path, Iterable[str] | None]:
    """The text of the model and then of its examples, or None where older examples must go."""
    fields, examples = model.saved()
    reason, beside = model_disclosure(model, fields), examples_path(path)
    if model.training and "learner" not in fields:
        fields = {"training": model.training._asdict()} | fields
    fields = {"reading": model.reading.options(), "alphabet": model.alphabet} | fields
    header: Fields = {
        "format": FORMAT,
        "version": VERSION,
        "type": _type_name(type(model)),
        "items": model.kind,
    }
    private: Fields = {"examples": examples} if examples else {}
    if reason:
        private["model"] = fields
        fields = {"withheld": reason, "mark": _hash(_pieces(fields))[:_MARK_DIGITS]}
        notes.warning(
            "What was learned is withheld from %s, since %s. It is in %s: keep the two files "
            "together, and treat that one as you would the data.", path, reason, beside,
        )  # fmt: skip
    else:
        fields, links = unlinked(fields)
        if links:
            private["links"] = links
        if links or model.lacks_links:
            fields["unlinked"] = True
    # A hash of the model's text and then its examples' ties the two. Only the examples hold it.
    tie = hashlib.sha256()

    def hashed(members: Fields) -> Iterator[str]:
        for piece in _members(members):
            tie.update(piece.encode())
            yield piece

    # Both objects are closed by the line that holds the file's checksum.
    def model_text() -> Iterator[str]:
        yield "{"
        yield from hashed(header | fields)
        yield ",\n"

    def examples_text() -> Iterator[str]:
        pieces = list(hashed(private))
        note = "This file holds training data. Do not share it."
        start = json.dumps({"format": EXAMPLES_FORMAT, "note": note, "sha256": tie.hexdigest()})
        yield from (start[:-1] + ",", *pieces, ",\n")

    files: dict[Path, Iterable[str] | None] = {path: model_text()}
    if private or beside.exists():
        files[beside] = examples_text() if private else None
    return files


def model_disclosure(model: Model[Any], fields: Fields | None = None) -> str | None:
    """Why the model gives its sample away, if it does. `fields` are those that it saves."""
    if not model.training:
        return None
    # Opening a model needs none of this.
    from subreg.languages.disclosure import disclosure

    if fields is None:
        try:
            fields, _ = model.saved()
        except InputError:
            return "it cannot be measured"
    return disclosure(model.judging_within(None), fields)


def read_model(lines: Iterable[str], source: str, path: Path | None) -> Model[Any]:
    """With the examples that lie beside `path`, if any do."""
    text = "\n".join(lines)
    if not text.strip():
        raise InputError(f"{source}: the file is empty. Learn the model again.")
    is_model = FORMAT in text[:100] or '{"format":"subreg-model'.startswith(
        "".join(text[:99].split())
    )
    advice = "The model is cut short or damaged; restore it, or learn it again."
    if not is_model:
        advice = (
            "If these are words or trees, learn from them first. A model is a .json file from "
            "`subreg learn -o`; a .grammar, .lexicon, .att or .jeff file; stress rules (.toml); "
            "regex:PATTERN; stress:NAME; or heinz:NAME."
        )
    document = parse_json(text, source, advice)
    if isinstance(document, dict) and document.get("format") == EXAMPLES_FORMAT:
        raise InputError(
            f"{source}: these are a model's examples. Name the model, which finds them by itself."
        )
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{source}: this is not a saved model. {advice}")
    version = document.get("version")
    if type(version) is int and version > VERSION:
        raise InputError(
            f"{source}: this model has format version {version}, from a later subreg; this one "
            f"reads up to version {VERSION}. Upgrade subreg."
        )
    try:
        require(version in range(1, VERSION + 1), "version")
        private = _private_fields(document, path, text)
        document = relinked(document, private.get("links", {})) | private.get("model", {})
        if version == 3 and document["type"] in _FORMAT_3_TYPES:
            document["type"] = (
                "lexicon" if "weights" in document else _FORMAT_3_TYPES[document["type"]]
            )
        learner = document.get("learner") or document.get("training", {}).get("learner")
        if model_class := _model_class(document["type"], learner):
            model = _model(document, model_class, private.get("examples"))
            model.lacks_links = "unlinked" in document and "links" not in private
            return model
        require(document["type"] not in _MODULES, "learner")
    except (_Withheld, LimitExceeded) as error:
        raise error.at(source) from None
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise InputError(
            f"{source}: the model is damaged ({cause}). Restore it, or learn it again."
        ) from None
    raise InputError(
        f"{source}: no class is known for the model's type `{shortened(str(document['type']))}`. "
        "Import or install what defines it; if nothing does, the model is damaged."
    )


class _Withheld(InputError):
    """The model is in its examples file, which is not at hand."""


def _private_fields(document: Fields, model: Path | None, model_text: str) -> Fields:
    """What the examples file holds, if it was saved with just this text."""
    path = examples_path(model) if model and document["version"] > 2 else None
    exists = path is not None and os.path.exists(path)
    found = _read_examples(path, model_text, document["version"]) if path and exists else None
    if "withheld" in document and not (found and "model" in found):
        place = path or "a file beside it, which cannot be found from standard input"
        fault = "damaged, edited or another model's" if exists else "missing"
        raise _Withheld(
            f"this file does not hold what was learned. That was withheld, since "
            f"{shortened(str(document['withheld']), 100)}. It was saved in {place}"
            f"{f', which is {fault}' if path else ''}. Keep the two files together as they were "
            "saved. For a model that can be shared, learn from more data, with narrower factors, "
            "or with the learner `weighted`."
        )
    if exists and found is None:
        notes.warning(
            "%s is not used: it is unreadable or belongs to another model, or one of the two files "
            "was edited. Restore the two as they were saved, or delete it.", path,
        )  # fmt: skip
    return found or {}


def _read_examples(path: Path, model_text: str, version: int) -> Fields | None:
    try:
        lines = read_lines(str(path), updatable=True)
        header, _, rest = "\n".join(lines).strip().partition("\n")
    except InputError:
        return None
    if version == 3:
        tied = [model_text.strip(), rest.removesuffix("}")]
        members = f'"examples": {tied[1]}'
    else:
        members = rest.rpartition(",\n")[0]
        tied = [model_text.strip()[1:].rpartition(",\n")[0], "\n", members]
    found: Fields | None = json.loads("{" + members + "}") if _hash(tied) in header else None
    return found


def _hash(pieces: Iterable[str]) -> str:
    whole = hashlib.sha256()
    for piece in pieces:
        whole.update(piece.encode())
    return whole.hexdigest()


def _model(document: dict[str, Any], model_class: type[Model[Any]], examples: Any) -> Model[Any]:
    kind, alphabet = document["items"], as_alphabet(document["alphabet"])
    require(list(alphabet) == document["alphabet"], "alphabet")
    reading, training = Reading.of(document["reading"]), document.get("training")
    model = model_class.restored(Saved(alphabet, kind, document, examples))
    require(model.kind == kind, "items")
    return model.with_origin(reading, training and training_from_fields(training, len(alphabet)))


def _type_name(model_class: type[Model[Any]]) -> str:
    return vars(model_class).get("saved_as") or model_class.__name__


def _model_class(name: str, learner: str | None) -> type[Model[Any]] | None:
    """Of several that fit, ours is the first defined. Of a user's, the last counts."""

    def subclasses(parent: type[Model[Any]]) -> Iterator[type[Model[Any]]]:
        for child in parent.__subclasses__():
            yield from (child, *subclasses(child))

    def defined() -> list[type[Model[Any]]]:
        named = [model for model in subclasses(Model) if _type_name(model) == name]
        return [model for model in named if vars(model).get("learner", learner) == learner]

    if name in _MODULES:
        import_module(f"subreg.{_MODULES[name]}")
        return next(iter(defined()), None)
    if not defined():
        from importlib.metadata import entry_points

        for group, wanted in (("subreg.models", name), ("subreg.learners", learner)):
            for entry in entry_points(group=group, name=wanted or ""):
                entry.load()
    return next(reversed(defined()), None)


def _members(fields: Fields) -> Iterator[str]:
    separator = ""
    for name, value in fields.items():
        yield f"{separator}\n{json.dumps(name)}: "
        yield from _pieces(value)
        separator = ","


def _pieces(value: Any) -> Iterator[str]:
    """JSON, a field a line. One call on a large index would hold up Ctrl-C, and double memory."""
    if isinstance(value, dict):
        yield "{"
        yield from _members(value)
        yield "\n}"
    elif not hasattr(value, "__len__") or isinstance(value, str):
        yield json.dumps(value, ensure_ascii=False)
    else:
        yield "["
        for start in range(0, len(value), _PIECE):
            piece = value[start : start + _PIECE]
            piece = piece.tolist() if hasattr(piece, "tolist") else piece
            text = json.dumps(piece, ensure_ascii=False, separators=(",", ":"))
            yield ("," if start else "") + text[1:-1]
        yield "]"
