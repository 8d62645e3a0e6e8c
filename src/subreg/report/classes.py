"""Classifications and diagnoses, as text, as JSON and as the rows of tables."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from subreg.automata.determinisation import Word
from subreg.core.displays import Record, Table
from subreg.core.symbols import braced, counted, json_line, quoted, shortened, spaced
from subreg.core.text.item_text import item_cell, item_text, structure
from subreg.languages.classification import CLASSES, CONDITIONS, QUESTIONS, Classification
from subreg.languages.diagnosis import Diagnosis
from subreg.languages.hierarchy.classes import HIERARCHY, ON_THE_TIER, SEARCHED, WITH_K
from subreg.languages.hierarchy.witnesses import Pattern, Witness
from subreg.report.verdicts import verdict_json, verdict_lines

# The title of a line, the head of a column, and what accepts the witness.
_OTHERS = {
    "cuti": ("CUTIA learns it", "CUTIA", "its grammar accepts"),
    "unique_constraints": ("Constraint uniqueness", "Unique", "a tier for each factor lets in"),
    "independent_tier_elements": ("Tier-element independence", "Indep", "such tiers let in"),
    "neighborhood_distinct": ("Neighbourhood-distinct", "ND", "merging by neighbourhood accepts"),
}
_HEADS = {"definite": "Def", "reverse_definite": "Rev", "generalized_definite": "Gen"}
_HEADS |= {"star_free": "SF"} | {name: texts[1] for name, texts in _OTHERS.items()}
_RUN = re.compile(r"(.{1,100}?)\1{3,}", re.DOTALL)
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LONGEST, _MAX_ALTERNATIVES = 400, 3


def classification_lines(found: Classification) -> Iterator[str]:
    if found.trees is not None:
        yield from _tree_lines(found, found.trees)
        return
    known = " known" if set(found.gave_up).intersection(CLASSES) else ""
    yield f"The smallest{known} class{'es' if len(found.smallest) > 1 else ''} of this language:"
    for name in found.smallest:
        k = f", k={getattr(found, name)}" if name in WITH_K else ""
        yield f"  {HIERARCHY[name].title}{k}: {_meaning(found, name)}."
    lines = [f"{HIERARCHY[name].title}: {_answer(found, name)}" for name in CLASSES]
    lines += ["", *(f"{texts[0]}: {_other(found, name)}" for name, texts in _OTHERS.items())]
    yield from ("", *lines)
    if any(")ⁿ" in line for line in lines):
        yield ""
        yield "(…)ⁿ is n times over. The words after “with” are in the language; the last is not."
        yield "Whatever its k, a grammar of the class cannot keep them apart once n is large."


def _tree_lines(found: Classification, trees: dict[str, Any]) -> Iterator[str]:
    for name, title in ("mtsl", "MTSL with k=2"), ("cuti", _OTHERS["cuti"][0]):
        answer = "gave up" if name in found.gave_up else "yes"
        if name in trees:
            answer = (
                f"no; the learned grammar would accept: {shortened(str(trees[name]), _LONGEST)}"
            )
        yield f"{title}: {answer}"


def _meaning(found: Classification, name: str) -> str:
    if name == "regular" and found.holds("star_free") is None:
        return "it has a finite automaton"
    return HIERARCHY[name].meaning


def _answer(found: Classification, name: str) -> str:
    value, witness = getattr(found, name), found.witnesses.get(name)
    tier = f" on {braced(found.tier)}" if name in ON_THE_TIER else ""
    if name in found.gave_up:
        beyond = f"; not with k={witness.k}" if witness else ""
        return f"k={value} will do{tier}, but gave up on less" if value else "gave up" + beyond
    if value and name in WITH_K:
        less = f"; with k={value - 1} it would accept: {_words(witness)}" if witness else ""
        return f"k={value}{tier}{less}"
    if value or not witness:
        return "yes" + tier
    if name != "star_free" and found.star_free is False:
        return "no, since it is not star-free"
    if not (family := witness.family):
        return f"no, up to k={witness.k}; it would accept: {_words(witness)}"
    inside = " and ".join(map(_pattern_text, family.inside))
    start = f", for n from {family.from_n}" if family.from_n > 1 else ""
    return f"no; with {inside} it would accept: {_pattern_text(family.outside)}{start}"


def _other(found: Classification, name: str) -> str:
    if not (witness := found.witnesses.get(name)):
        return "gave up" if name in found.gave_up else "yes"
    if name in CONDITIONS and not witness.constraints:
        return "no, since it is not MTSL with k=2"
    if witness.together:
        return (
            f"no; it needs {witness.constraints[0]} against {_word_text(witness.word)}, but "
            f"{braced(witness.together)} stand between the two only together"
        )
    needed = " and ".join(map(str, witness.constraints))
    return f"no{'; it needs ' if needed else ''}{needed}; {_OTHERS[name][2]}: {_words(witness)}"


def _words(witness: Witness) -> str:
    texts = list(map(_word_text, (witness.word, *witness.alternatives[:_MAX_ALTERNATIVES])))
    if more := len(witness.alternatives) + 1 - len(texts):
        texts.append(f"one of {more:,} more, which --json lists")
    return ", or ".join(texts)


def _symbol_text(symbol: str) -> str:
    return json_line(symbol) if {"(", ")", ","} & set(symbol) else quoted(symbol)


def _pattern_text(pattern: Pattern) -> str:
    texts = (_symbol_text(p) if isinstance(p, str) else f"({_pattern_text(p)})ⁿ" for p in pattern)
    return shortened(" ".join(texts), _LONGEST) or "(the empty word)"


def _word_text(word: Word) -> str:
    """In a long word, a run is written once, with its count.

    >>> _word_text(tuple("c" + "ab" * 7))
    'c (a b)⁷'
    """
    symbols = sorted(set(word))
    codes = {symbol: chr(code) for code, symbol in enumerate(symbols)}
    coded, texts, done = "".join(map(codes.__getitem__, word)), list[str](), 0
    for run in _RUN.finditer(coded) if len(word) > 12 else ():
        count = str(len(run[0]) // len(run[1])).translate(_RAISED)
        texts += map(_symbol_text, word[done : run.start()])
        texts.append(f"({_pattern_text(word[run.start() : run.end(1)])}){count}")
        done = run.end()
    texts += map(_symbol_text, word[done:])
    return shortened(" ".join(texts), _LONGEST) or "(the empty word)"


def classification_json(found: Classification) -> dict[str, Any]:
    witnesses = {name: _witness_json(witness) for name, witness in found.witnesses.items()}
    witnesses |= {name: {"tree": str(tree)} for name, tree in (found.trees or {}).items()}
    return classification_row(found) | {"witnesses": witnesses}


def _witness_json(witness: Witness) -> dict[str, Any]:
    others = {
        "inside": witness.inside,
        "family": witness.family and witness.family._asdict(),
        "alternatives": witness.alternatives,
        "constraints": [constraint.as_json() for constraint in witness.constraints],
        "together": witness.together,
    }
    return {"word": witness.word, "k": witness.k} | {n: v for n, v in others.items() if v}


def classification_row(found: Classification) -> Record:
    names = (*QUESTIONS, "searched_to", "tier", "smallest", "gave_up")
    model = {} if found.name is None else {"model": found.name}
    return model | {name: getattr(found, name) for name in names}


def classifications_table(results: Sequence[Classification]) -> Table:
    def cell(found: Classification, name: str) -> str:
        value, gave_up = getattr(found, name), name in found.gave_up
        if name not in found.questions:
            return ""
        if value and name in WITH_K:
            return f"≤{value}" if gave_up else str(value)
        return "?" if gave_up else "yes" if value else "no"

    rows: list[list[Any]] = [
        [
            found.name,
            *(cell(found, name) for name in QUESTIONS),
            ", ".join(HIERARCHY[name].title for name in found.smallest),
        ]
        for found in results
    ]
    totals = (sum(bool(found.holds(name)) for found in results) for name in QUESTIONS)
    rows.append([f"Of {len(results):,}, so many hold", *totals, ""])
    heads = (_HEADS.get(name) or HIERARCHY[name].title for name in QUESTIONS)
    bound = max(found.searched_to for found in results)
    searched = ", ".join(HIERARCHY[name].title for name in SEARCHED)
    notes = [f"A number is the least k; ? is gave up. For {searched}, no is up to k={bound}."]
    return Table("Classes", ["Model", *heads, "Smallest"], rows, notes)


def diagnosis_lines(found: Diagnosis) -> Iterator[str]:
    kind, noun = found.learned.kind, found.learned.kind[:-1]
    sample = f"The sample of {counted(found.item_count, noun)}"
    if found.representative:
        yield f"{sample} shows every path of the target, for k={found.learned.k}."
    elif found.representative is None:
        yield f"{sample} shows every path of the target that was found."
    else:
        yield f"{sample} is not representative of the target, for k={found.learned.k}."
    if found.outside_count:
        yield f"\nThe target rejects {found.outside_count:,} of them:"
        yield from (f"  {line}" for verdict in found.outside for line in verdict_lines(verdict))
        yield from _more(found.outside_count - len(found.outside))
    if found.unseen_symbols:
        yield f"\nSymbols that it lacks: {spaced(found.unseen_symbols)}"
    if found.missing_count:
        yield f"\nIt lacks {counted(found.missing_count, 'path')}:"
        for (factor, interveners), example in found.missing:
            across = f" across {braced(interveners)}" if interveners else ""
            yield f"  {factor.written(kind)}{across}, as in: {item_text(example)}"
        yield from _more(found.missing_count - len(found.missing))
        if found.spurious or not found.all_spurious:
            yield f"\nSo {found.learner} learns constraints that are not the target's:"
        for constraint, example in found.spurious:
            yield f"  {constraint}, against: {item_text(example)}"
        if not found.all_spurious:
            yield "  … there may be more"
    if found.undecided:
        yield f"\nIncomplete: the search gave up on {counted(len(found.undecided), 'constraint')}"
        yield f"that the target may or may not obey, such as {found.undecided[0]}."


def diagnosis_json(found: Diagnosis) -> dict[str, Any]:
    return {
        "representative": found.representative,
        "k": found.learned.k,
        "items": found.item_count,
        "outside_count": found.outside_count,
        "outside": list(map(verdict_json, found.outside)),
        "unseen_symbols": found.unseen_symbols,
        "missing_count": found.missing_count,
        "missing": [
            {
                "relation": path.factor.relation,
                "factor": path.factor.positions,
                "interveners": sorted(path.interveners),
                "example": structure(example),
            }
            for path, example in found.missing
        ],
        "all_spurious": found.all_spurious,
        "spurious": [c.as_json() | {"example": structure(item)} for c, item in found.spurious],
        "undecided": [constraint.as_json() for constraint in found.undecided],
    }


def missing_rows(found: Diagnosis) -> Iterator[Record]:
    for (factor, interveners), example in found.missing:
        yield {
            "factor": factor.written(found.learned.kind),
            "interveners": tuple(sorted(interveners)),
            "example": item_cell(example),
        }


def _more(count: int) -> list[str]:
    return [f"  … and {count:,} more; --all lists them"] if count > 0 else []
