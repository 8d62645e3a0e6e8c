"""Samples in JSON: an array of symbols a line, or one array of bracketed trees."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from subreg.core.errors import InputError, located
from subreg.core.items import Item
from subreg.core.limits import MAX_ITEM_SIZE, MAX_SYMBOLS, item_too_large
from subreg.core.reading import Reading
from subreg.core.symbols import SURROGATE, as_symbol
from subreg.core.text.brackets import parse_tree, without_surplus_brackets
from subreg.core.text.treebank_marks import TreeNotes
from subreg.formats.text import parse_json

_OF_WORDS = 'Each line must be an array of symbols in quotes, such as ["p", "a"].'
_OF_TREES = 'A .json treebank is an array of bracketed trees, such as ["(a (b) c)"].'


def read_json_lines(lines: Iterable[str], source: str) -> Iterator[Item]:
    symbol = lru_cache(2 * MAX_SYMBOLS)(as_symbol)
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        word = parse_json(line, source, _OF_WORDS, number)
        if not isinstance(word, list):
            raise InputError(f"{located(source, number)}: this is not an array. {_OF_WORDS}")
        if len(word) > MAX_ITEM_SIZE:
            raise item_too_large(located(source, number))
        try:
            symbols = tuple(map(symbol, word))
        except (InputError, TypeError):
            raise InputError(
                f"{located(source, number)}: a symbol is empty or is not text. {_OF_WORDS}"
            ) from None
        yield Item(symbols, None, source, number)


def read_json_trees(lines: Iterable[str], reading: Reading, source: str) -> Iterator[Item]:
    text = "\n".join(lines)
    trees = parse_json(text, source, _OF_TREES) if text.strip() else []
    if isinstance(trees, dict) and "format" in trees:
        raise InputError(f"{source}: this is a saved model, but words or trees are wanted here.")
    if not isinstance(trees, list):
        raise InputError(f"{source}: this is not an array. {_OF_TREES}")
    remarks = TreeNotes()
    for number, tree in enumerate(trees, 1):
        # JSON can spell half of a surrogate pair, which no file can hold.
        if not isinstance(tree, str) or SURROGATE.search(tree):
            raise InputError(f"{source}: entry {number} is not text. {_OF_TREES}")
        tree = without_surplus_brackets(tree, remarks)
        item = parse_tree(tree, reading, f"{source}, tree {number}", remarks)
        yield item._replace(source=source, line=0, name=item.name or f"tree {number}")
    remarks.report(source)
