"""From text to what it states. `scope` then finds which symbols that is about.

`docs/reference/notation.md` describes the notation.
"""

import json
import re
from collections.abc import Container
from typing import NamedTuple

from subreg.automata.regexes import parse_regex
from subreg.constraints.classes import Description, InContext, Term, Variable, variables_in
from subreg.constraints.conditions import GUARD_WORDS, ORDINALS, PROVISOS, Count, Guard, Pattern
from subreg.constraints.printer import EXCEPT
from subreg.constraints.relations import ADJACENT, OF_TREES, OF_WORDS, Relation
from subreg.core.errors import InputError
from subreg.core.items import Kind
from subreg.core.symbols import END_MARKS, GAP_MARKS, START_MARKS, as_symbol, normalised, shortened
from subreg.core.text.segmentation import characters

HASH_ADVICE = (
    'Write the start edge as ^, the end as $, and a symbol # as "#". '
    "If it is a comment, put it on a line of its own."
)
FORMS = {
    "words": "A constraint on words is symbols with spaces between, such as `*a b`, `*⋊ a b` or, "
    "at any distance, `*a … b`.",
    "trees": "A constraint on trees is `*a ◁ b`, `*a Y b` or `*a ↔ b` (or `*a over b`, "
    "`*a before b`, `*a beside b`), `under a exactly 1 b` or `under a match b c*`, and then "
    "`on` and its tier.",
    "contexts": "Write `b/a_` for b after a, `b/⋊_` for a first b, `b/_⋉` for a last one, and `b` "
    'for any. A symbol that holds / or _ goes in quotes: "N_1".',
}
_GUARD_ADVICE = (
    "A condition says that the first or the second node has a daughter of some class, as in "
    "`*[a] ◁ [b] unless second ◁ [conj] on []` or `*[a] ◁ [b] if first over [mark] on []`."
)
_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_RUN = re.compile(rf"\s*+({_QUOTED}|#.*|[{{}}]|[^\s{{}}]+)")
_OPERATORS = "()|?*+"
# What a run of characters falls into, if it is no symbol.
_PIECES = {
    "words": re.compile(r"[\[\],]|[^\[\],]+"),
    "trees": re.compile(r"[\[\],()|?*]|[^\[\],()|?*]+"),
    "contexts": re.compile(r"[\[\],/_]|[^\[\],/_]+"),
}
_IN_BRACKETS = re.compile(rf'\s*+(?:(-?[α@]|[¬!])?({_QUOTED})|([^\s\[\]{{}}"]+))')
_VARIABLE = re.compile(r"([-−]?)([αβ@])(.*)", re.DOTALL)
_BOUNDS = re.compile(r"\s*(exactly|at\s+least|at\s+most|([0-9]{1,3})\s+to)\s+([0-9]{1,3})(?![0-9])")
_PROVISO = re.compile(r"\s+(" + "|".join(PROVISOS).replace(" ", r"\s+") + r")(?!\S)")
_GUARD = re.compile(rf"\s*({'|'.join(GUARD_WORDS)})\s+({'|'.join(ORDINALS)})\s+(◁|over)(?!\w)")
_ON = re.compile(r"\s*on\s*(?=[\[{])")


class Written(NamedTuple):
    """A class as it was typed."""

    terms: tuple[Term, ...]
    excepted: tuple[str, ...] = ()
    in_braces: bool = False


class Statement(NamedTuple):
    """A constraint as it was typed. A position that is None is an edge."""

    positions: tuple[Written | None, ...]
    relations: tuple[Relation, ...]
    tier: Written | None = None
    daughters: Count | Pattern | None = None
    proviso: str = ""
    # The daughter of each is as it was typed.
    guards: tuple[Guard, ...] = ()


class Parser:
    """Reads one line. A `known` symbol or feature is taken whole, whatever marks it holds."""

    def __init__(
        self, text: str, known: Container[str], kind: Kind, contexts: bool = False
    ) -> None:
        self._text, self._place, self._known, self._kind = text, 0, known, kind
        self._form = "contexts" if contexts else kind
        self._in_pattern = False

    def statement(self) -> Statement:
        if self._kind == "words" and self._text.split(maxsplit=1)[:1] == ["under"]:
            raise InputError("`under` counts the daughters of a node, so it is for trees.")
        self._place = len(self._text) - len(self._text.lstrip().removeprefix("*"))
        if self._kind == "words":
            statement = self._of_words()
        elif self._takes("under") if not self._text.lstrip().startswith("*") else False:
            statement = self._of_daughters()
        else:
            statement = self._of_nodes()
        guards, proviso, tier = self._guards(), self._proviso(), None
        if self._takes("on"):
            tier = self._tier()
        elif self._kind == "words" and self._hash_may_be_meant(statement):
            raise InputError(f"this # may be an edge, a symbol or a comment. {HASH_ADVICE}")
        statement = statement._replace(tier=tier, proviso=proviso or self._proviso())
        statement = statement._replace(guards=guards + self._guards())
        self._finish()
        is_ban_of_two = len(statement.positions) == 2 and not statement.daughters
        if statement.guards and not (is_ban_of_two and all(statement.positions)):
            raise InputError(f"only a ban of two nodes can have a condition. {_GUARD_ADVICE}")
        return statement

    def tier(self) -> Written:
        tier = self._tier()
        self._finish()
        return tier

    def classes(self) -> list[Written]:
        found = []
        while self._peek():
            found.append(self._class())
        return found

    def symbols(self) -> list[str]:
        """Each run between spaces is one."""
        runs = (run for run in _RUN.findall(self._text) if run[0] != "#")
        return list(map(self._as_symbol, runs))

    def lists_hash(self) -> bool:
        """Whether a list of symbols seems to go on past its `#`."""
        if (comment := self._comment()) is None:
            return False
        words, set_apart = comment
        single = sum(len(characters(word)) == 1 for word in words)
        return not words or (not set_apart and 2 * single > len(words))

    def _of_words(self) -> Statement:
        positions: list[Written | None] = []
        gaps = 0
        while not self._at_end(len(positions)):
            if positions and self._takes(*OF_WORDS):
                gaps += 1
            edges = END_MARKS if positions else START_MARKS
            positions.append(None if self._takes_edge(edges) else self._class())
        if gaps not in (0, len(positions) - 1):
            raise InputError(f"put … between each two positions, or between none. {FORMS['words']}")
        relation: Relation = "precedence" if gaps else "dominance"
        return Statement(tuple(positions), (relation,) * max(len(positions) - 1, 1))

    def _at_end(self, width: int) -> bool:
        """Of a factor of words, where `on` and `if` may be symbols too."""
        if not (following := self._peek()):
            return True
        if following == "on" and width and (found := _ON.match(self._text, self._place)):
            if "on" not in self._known:
                return True
            rest = Parser(self._text[found.end() :], self._known, self._kind)
            rest._form = self._form
            rest._class()
            return not rest._peek() or bool(rest._proviso())
        return bool(self._proviso(take=False))

    def _of_nodes(self) -> Statement:
        positions, relations = [None if self._takes(*START_MARKS) else self._class()], []
        while (sign := self._peek()) in OF_TREES and self._takes(sign):
            relations.append(OF_TREES[sign])
            positions.append(None if self._takes(*END_MARKS) else self._class())
        if len(positions) not in (2, 3) or None in positions[1:-1]:
            raise InputError(f"a factor of a tree has two or three nodes. {FORMS['trees']}")
        if relations[1:] and (relations == ["sibling", "dominance"] or {*relations} - ADJACENT):
            raise InputError("a factor of three nodes is `a ◁ b ◁ c`, `a ◁ b Y c` or `a Y b Y c`.")
        if any(r != "dominance" and None in positions[n : n + 2] for n, r in enumerate(relations)):
            raise InputError("an edge is nobody's sibling, so this would ban nothing.")
        return Statement(tuple(positions), tuple(relations))

    def _of_daughters(self) -> Statement:
        positions = [None if self._takes(*START_MARKS) else self._class()]
        if not self._takes("match"):
            count = self._bounds()
            return Statement((*positions, self._class()), ("dominance",), daughters=count)
        parts: list[str | int] = []
        self._in_pattern = True
        while (following := self._peek()) and following != "on" and not self._at_guard():
            if following in _OPERATORS and self._takes(following):
                parts.append(following)
            else:
                parts.append(len(positions))
                positions.append(self._class())
        self._in_pattern = False
        pattern = Pattern(() if parts == ["(", ")"] else tuple(parts))
        # This refuses a pattern that is no regular expression.
        parse_regex(pattern.expression)
        return Statement(tuple(positions), ("dominance",), daughters=pattern)

    def _bounds(self) -> Count:
        if not (bounds := _BOUNDS.match(self._text, self._place)):
            raise InputError(
                "after `under` and a class, write `exactly 1`, `at least 1`, `at most 1`, "
                "`1 to 2` or `match`, and then the daughters."
            )
        self._place, number = bounds.end(), int(bounds[3])
        least = 0 if bounds[1].endswith("most") else int(bounds[2] or number)
        if least > number:
            raise InputError(f"no number is from {least} to {number}. Put the smaller one first.")
        return Count(least, None if bounds[1].endswith("least") else number)

    def _proviso(self, take: bool = True) -> str:
        found = _PROVISO.match(self._text, self._place)
        if not found or all(word in self._known for word in found[1].split()):
            return ""
        if take:
            self._place = found.end()
        return " ".join(found[1].split())

    def _at_guard(self) -> re.Match[str] | None:
        return _GUARD.match(self._text, self._place) if self._kind == "trees" else None

    def _guards(self) -> tuple[Guard, ...]:
        guards = []
        while found := self._at_guard():
            self._place = found.end()
            daughter = self._class()
            if any(variables_in(daughter.terms)):
                raise InputError(f"a condition cannot have a variable. {_GUARD_ADVICE}")
            guards.append(Guard(ORDINALS.index(found[2]), daughter, found[1] == GUARD_WORDS[True]))
        word = self._peek()
        if self._kind == "trees" and word in GUARD_WORDS and not self._proviso(take=False):
            raise InputError(f"cannot read what follows `{word}`. {_GUARD_ADVICE}")
        return tuple(guards)

    def _tier(self) -> Written:
        """Braces may be left out."""
        parts = [self._class()]
        while self._peek() and not (self._proviso(take=False) or self._ends_tier(parts[-1])):
            if not self._takes_comma():
                parts.append(self._class())
        tier = parts[0] if len(parts) == 1 else _joined(parts)
        if any(variables_in(tier.terms)):
            raise InputError("a tier cannot have a variable.")
        return tier

    def _ends_tier(self, last: Written) -> bool:
        """In a list without braces, `if` may be a label."""
        is_closed = last.in_braces or isinstance(last.terms[0], Description)
        return bool(self._at_guard()) or (
            self._kind == "trees" and is_closed and self._peek() in GUARD_WORDS
        )

    def _class(self, depth: int = 0) -> Written:
        written = self._without_context(depth)
        if self._form != "contexts" or not self._takes("/"):
            return written
        after = None
        if not self._takes("_"):
            after = self._side(self._without_context(depth))
            if not self._takes("_"):
                raise self._unreadable("a context lacks its _ in")
        elif not self._takes(*END_MARKS):
            raise InputError(
                "only the end of the word, ⋉ or $, can be a context on the right. For a before "
                "b, write `b/a_`, which picks out the same two neighbours."
            )
        return Written((InContext(self._side(written), after),))

    def _side(self, written: Written) -> tuple[Term, ...]:
        if written.excepted or any(isinstance(term, InContext) for term in written.terms):
            raise InputError(
                f"a context is one symbol, and has no context of its own. {FORMS['contexts']}"
            )
        return written.terms

    def _without_context(self, depth: int) -> Written:
        if self._takes("["):
            return Written((self._description(),))
        if self._form == "contexts" and self._takes(*START_MARKS):
            return Written((None,))
        if depth > 2:
            raise self._unreadable()
        if not self._takes("{"):
            return Written((self._symbol(),))
        parts: list[Written] = []
        excepted: list[str] | None = None
        while not self._takes("}"):
            if not self._peek():
                advice = HASH_ADVICE if self._comment() else "Write a class of symbols as {a b c}."
                raise InputError(f"a `{{` is never closed. {advice}")
            after_comma = bool(parts) and self._takes_comma()
            follows_class = len(parts) == 1 and isinstance(parts[0].terms[0], Description)
            if self._peek() == "}":
                continue
            if excepted is not None:
                excepted.append(self._symbol())
            elif follows_class and not after_comma and self._takes(EXCEPT):
                excepted = []
            else:
                parts.append(self._class(depth + 1))
        if excepted == []:
            raise InputError(f"after `{EXCEPT}`, list some of the symbols of the class before it.")
        return _joined(parts)._replace(excepted=tuple(excepted or ()))

    def _description(self) -> Description:
        has: list[str] = []
        lacks: list[str] = []
        variables: list[Variable] = []
        while found := _IN_BRACKETS.match(self._text, self._place):
            self._place = found.end()
            mark, name = (
                (found[1] or "", self._as_symbol(found[2])) if found[2] else self._marked(found[3])
            )
            if variable := _VARIABLE.fullmatch(mark):
                letter = variable[2].replace("@", "α")
                variables.append(Variable(letter, bool(variable[1]), name, len(has) + len(lacks)))
            elif name not in (features := lacks if mark else has):
                features.append(name)
        if not self._takes("]"):
            raise InputError(
                "a feature or a closing bracket is missing. A feature that has brackets in it goes "
                "in double quotes."
            )
        count = len(has) + len(lacks)
        placed = (v._replace(followed_by=count - v.followed_by) for v in variables)
        return Description(tuple(has), tuple(lacks), tuple(placed))

    def _marked(self, word: str) -> tuple[str, str]:
        """What marks it as negated or as a variable, and its feature."""
        word = as_symbol(word)
        if word in self._known and self._kind == "trees":
            return "", word
        if (variable := _VARIABLE.fullmatch(word)) and variable[3]:
            return variable[1] + variable[2], variable[3]
        mark = word[0] if word[0] in "¬!" and word[1:] else ""
        return mark, re.sub("^−", "-", word[len(mark) :])

    def _symbol(self) -> str:
        text = self._peek()
        if not text or (text in "[]" and text not in self._known) or self._is_mark(text):
            raise self._unreadable()
        self._takes(text)
        return self._as_symbol(text)

    def _is_mark(self, text: str) -> bool:
        marks = {"words": "", "trees": "()|?*", "contexts": "/_"}[self._form]
        return text in marks and (text not in self._known or self._form == "contexts")

    @staticmethod
    def _as_symbol(text: str) -> str:
        if text in ("{", "}", *START_MARKS, *END_MARKS):
            raise InputError(f'{text} cannot stand here. If it is a symbol, write "{text}".')
        try:
            return as_symbol(json.loads(text) if text[0] == '"' else text)
        except json.JSONDecodeError:
            raise InputError(
                f"`{shortened(text)}` is not a quoted symbol. Close the quote, and write a "
                'quote or a backslash inside it as \\" or \\\\.'
            ) from None

    def _peek(self) -> str:
        """The next token as it is typed; nothing at the end of the line, or at a comment."""
        found = _RUN.match(self._text, self._place)
        if not found or (run := found[1])[0] == "#":
            return ""
        whole = self._form != "contexts" and not self._in_pattern and normalised(run) in self._known
        if whole or run[0] == '"':
            return run
        return _PIECES[self._form].findall(run)[0]  # type: ignore[no-any-return]

    def _takes(self, *wanted: str) -> bool:
        if (token := self._peek()) not in wanted:
            return False
        self._place = self._text.index(token, self._place) + len(token)
        return True

    def _takes_comma(self) -> bool:
        """One that is also a symbol parts two others only if it follows the first at once."""
        if self._text.startswith(",", self._place):
            self._place += 1
            return True
        return "," not in self._known and self._takes(",")

    def _takes_edge(self, marks: tuple[str, ...]) -> bool:
        """With a context, as in `⋊/_⋉`, it is a side of a pair."""
        place = self._place
        if self._takes(*marks) and not (self._form == "contexts" and self._peek() == "/"):
            return True
        self._place = place
        return False

    def _finish(self) -> None:
        if self._peek():
            raise self._unreadable()

    def _unreadable(self, fault: str = "cannot read") -> InputError:
        advice = HASH_ADVICE if self._comment() and not self._peek() else FORMS[self._form]
        return InputError(f"{fault} `{shortened(self._text.strip())}`. {advice}")

    def _comment(self) -> tuple[list[str], bool] | None:
        """The words after a bare `#`, and whether it has more space before it than after."""
        last = "".join(_RUN.findall(self._text, self._place)[-1:])
        if not last.startswith("#"):
            return None
        before, after = self._text.removesuffix(last), last.lstrip("#")
        words = [normalised(word) for word in _RUN.findall(after) if word[0] != "#"]
        return words, before.endswith(("  ", "\t")) and not after.startswith(("  ", "\t"))

    def _hash_may_be_meant(self, statement: Statement) -> bool:
        """Whether a constraint that has no tier yet may go on past its `#`."""
        if (comment := self._comment()) is None or statement.positions[1:][-1:] == (None,):
            return False
        words, set_apart = comment
        if not (words and statement.positions and self._text[self._place].isspace()) or _ON.match(
            " ".join(words)
        ):
            return True
        marks = ("{", "}", "on", EXCEPT, *END_MARKS, *GAP_MARKS)

        def fits(word: str) -> bool:
            return (
                word in marks or word.strip('"') in self._known or word[0] == "[" or word[-1] == "]"
            )

        return not set_apart and (self._form == "contexts" or all(map(fits, words)))


def _joined(parts: list[Written]) -> Written:
    if any(part.excepted for part in parts):
        raise InputError(f"a class with `{EXCEPT}` cannot be a part of another. List its symbols.")
    return Written(tuple(term for part in parts for term in part.terms), in_braces=True)
