"""The sentences of spaCy, Stanza and `conllu` as rows of CoNLL-U. None of those is imported."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from subreg.core.errors import InputError
from subreg.core.text.conllu import COLUMNS, NO_VALUE

# A word of Stanza has these in the order of the columns.
_OF_STANZA = ("id", "text", "lemma", "upos", "xpos", "feats", "head", "deprel")


class ParsedSentence(NamedTuple):
    name: str
    rows: list[list[str]]


def is_parsed(value: object) -> bool:
    """Whether it is a sentence or a document of one of those libraries."""
    return not isinstance(value, str) and _sentences(value) is not None


def parsed_sentences(value: object) -> Iterator[ParsedSentence]:
    for name, words in _sentences(value) or ():
        if rows := [list(map(_field, (*word, None, None))) for word in words]:
            yield ParsedSentence(str(name or ""), rows)


def _sentences(value: Any) -> Iterable[tuple[Any, Iterable[Iterable[Any]]]] | None:
    """Each with its id, and the first eight fields of each word. None for any other value."""
    if isinstance(value, list):
        if not hasattr(value, "to_tree"):
            return None
        words = ([token.get(column) for column in COLUMNS[:8]] for token in value)
        return [(getattr(value, "metadata", {}).get("sent_id"), words)]
    if hasattr(value, "token") and hasattr(value, "children") and hasattr(value, "to_list"):
        return _sentences(value.to_list())
    if _has_list(value, "sentences", "words"):
        return map(_of_stanza, value.sentences)
    if _has_list(value, "words", "deprel"):
        return [_of_stanza(value)]
    # A span of spaCy has sentences too, but they reach beyond it.
    if hasattr(value, "root") and hasattr(value.root, "dep_"):
        return [("", _of_spacy(value))]
    if isinstance(getattr(value, "sents", None), Iterable) and not hasattr(value, "columns"):
        return _of_document(value)
    return None


def _has_list(value: object, name: str, of_members: str) -> bool:
    members = getattr(value, name, None)
    return isinstance(members, list) and all(hasattr(each, of_members) for each in members[:1])


def _of_stanza(sentence: Any) -> tuple[Any, Iterable[Iterable[Any]]]:
    if any(word.head is None for word in sentence.words):
        raise _unparsed("the processor `depparse`")
    words = ([getattr(word, name, None) for name in _OF_STANZA] for word in sentence.words)
    return getattr(sentence, "sent_id", ""), words


def _of_document(document: Any) -> Iterator[tuple[str, Iterable[Iterable[Any]]]]:
    try:
        sentences = list(document.sents)
    except ValueError:
        raise _unparsed("a parser") from None
    for sentence in sentences:
        yield "", _of_spacy(sentence)


def _of_spacy(span: Iterable[Any]) -> Iterator[Iterable[Any]]:
    """The root is its own head there, and has the relation `ROOT`."""
    tokens = list(span)
    if tokens and not any(token.dep_ for token in tokens):
        raise _unparsed("a parser")
    numbers = {token.i: number for number, token in enumerate(tokens, 1)}
    for token in tokens:
        head = 0 if token.head.i == token.i else numbers.get(token.head.i, 0)
        relation = "root" if token.dep_ == "ROOT" else token.dep_
        tags = token.pos_, token.tag_, token.morph
        yield numbers[token.i], token.text, token.lemma_, *tags, head, relation


def _field(value: Any) -> str:
    """`conllu` has features as a mapping, and the ID `1-2` as a tuple."""
    if isinstance(value, Mapping):
        value = "|".join(f"{attribute}={each}" for attribute, each in value.items())
    elif isinstance(value, tuple):
        value = "".join(map(str, value))
    return NO_VALUE if value is None else str(value) or NO_VALUE


def _unparsed(needed: str) -> InputError:
    return InputError(f"this text has no dependency trees. Use a pipeline that has {needed}.")
