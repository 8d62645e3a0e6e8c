"""Turning the words and trees that Python callers pass into items."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import Any, TypeVar

from subreg.core.errors import InputError
from subreg.core.items import Item, Kind
from subreg.core.limits import MAX_ITEM_SIZE, item_too_large
from subreg.core.reading import ReaderHints, Reading
from subreg.core.symbols import as_symbol, shortened
from subreg.core.text.brackets import escaped, parse_tree
from subreg.core.text.conllu import DEFAULT_LABEL, read_rows
from subreg.core.text.parsed import is_parsed, parsed_sentences
from subreg.core.text.prosody import Prosody
from subreg.core.text.spelling import Spelling
from subreg.core.text.treebank_marks import TreeNotes
from subreg.core.trees import Tree

ItemLike = str | Sequence[Any] | Tree | Item

_DEFAULTS = Reading()
_END = object()
_OfSentence = TypeVar("_OfSentence")


def is_nltk_tree(value: object) -> bool:
    """Such a tree is the list of its children, and would otherwise pass for a word or a sample."""
    return isinstance(value, list) and hasattr(value, "label")


def is_one_item(value: object) -> bool:
    """Whether what was passed for many items is plainly one."""
    return isinstance(value, Tree | Item) or is_nltk_tree(value)


def as_many(values: Any) -> Any:
    """A parsed document stands for its sentences, though going through it gives its words."""
    return [values] if is_parsed(values) else values


def require_not_a_frame(values: object) -> None:
    """Going through a data frame gives the names of its columns, which would pass for words."""
    if hasattr(values, "columns"):
        raise InputError('this is a whole data frame. Pass one column, as in frame["word"].')


def as_item(
    value: ItemLike,
    reading: Reading = _DEFAULTS,
    kind: Kind = "words",
    number: int = 0,
    remarks: TreeNotes | None = None,
) -> Item:
    """A string is cut into symbols by `reading`, and a flat list is a word.

    If the `kind` wanted is trees, the string is in brackets, and the list is a label and leaves.
    """
    if isinstance(value, str):
        if kind == "trees":
            return parse_tree(value, reading, remarks=remarks)._replace(source="", line=number)
        return Spelling(reading, ReaderHints(judging=True)).words([value.strip()], [number])[0]
    if isinstance(value, Item):
        return value
    if isinstance(value, Tree):
        return value.item()._replace(line=number)
    if is_parsed(value):
        return only_sentence(list(dependency_trees(value, reading, number, set())))
    if isinstance(value, list | tuple) and (
        kind == "trees" or is_nltk_tree(value) or not {list, tuple}.isdisjoint(map(type, value))
    ):
        # Read as its brackets would be, so that `drop_words` and `strip_tags` mean the same.
        where = Item((), None, "", number).where
        tree = parse_tree(" ".join(_tokens(value, where)), reading, where, remarks)
        return tree._replace(source="", line=number)
    if not isinstance(value, Iterable) or isinstance(value, Set | Mapping):
        raise InputError(
            f"an item is a string, a list of symbols or a Tree, not {shortened(repr(value))}."
        )
    word, prosody = Item(tuple(map(as_symbol, value)), None, "", number), Prosody.of(reading)
    return next(prosody.items([word])) if prosody else word


def dependency_trees(
    parsed: object, reading: Reading, first_number: int, features_seen: set[str]
) -> Iterator[Item]:
    """Those of a document or a sentence of spaCy, Stanza or `conllu`, as if from CoNLL-U."""
    for number, (name, rows) in enumerate(parsed_sentences(parsed), first_number):
        where = Item((), None, "", number).where
        tree = read_rows(rows, reading.label or DEFAULT_LABEL, where, features_seen)
        yield tree._replace(source="", line=number, name=name)


def only_sentence(of_each: Sequence[_OfSentence]) -> _OfSentence:
    if len(of_each) != 1:
        raise InputError(f"this document has {len(of_each):,} sentences. Pass one at a time.")
    return of_each[0]


def _tokens(tree: Any, where: str) -> Iterator[str]:
    """The brackets of a tree of NLTK, or of nested lists like `["S", ["NP", "she"]]`."""
    # For each open node: its id, whether it is NLTK's, and its children to come.
    path: list[tuple[int, bool, Iterator[Any]]] = [(0, False, iter([tree]))]
    on_path, size = {0}, 0
    while path:
        parent, of_nltk, children = path[-1]
        node = next(children, _END)
        if node is _END:
            path.pop()
            on_path.remove(parent)
            yield ")" if path else ""
            continue
        if (size := size + 1) > MAX_ITEM_SIZE:
            raise item_too_large(where)
        if not isinstance(node, list | tuple):
            yield escaped(as_symbol(node))
        elif of_nltk and isinstance(node, tuple) and len(node) == 2:
            # A chunker's leaves are pairs of a word and its tag.
            yield f"({escaped(as_symbol(node[1]))} {escaped(as_symbol(node[0]))})"
        elif id(node) in on_path:
            raise InputError(f"{where}: this tree contains itself.")
        else:
            label, children = _parts(node, where)
            yield "(" + (label and escaped(as_symbol(label)))
            path.append((id(node), is_nltk_tree(node), children))
            on_path.add(id(node))


def _parts(node: Any, where: str) -> tuple[str, Iterator[Any]]:
    children = iter(node)
    # Brackets cannot tell a first leaf from a label, so only the outer one may have none.
    label = str(node.label()) if is_nltk_tree(node) else next(children, None)
    if not isinstance(label, str) or (not label and isinstance(next(iter(node), ""), str)):
        raise InputError(
            f"{where}: a node has no text for its label. A word is a flat list of symbols, and a "
            'tree is a list like ["S", ["NP", "she"], "left"].'
        )
    return label, children
