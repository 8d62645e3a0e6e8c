"""Verdicts, as text and as JSON."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from subreg.core.batches import Batch
from subreg.core.items import WordItems
from subreg.core.symbols import json_line, printable, quoted, with_code_points
from subreg.core.text.item_text import LONGEST_WHOLE, headline, item_json
from subreg.core.verdicts import Fault, Verdict, Verdicts
from subreg.matching.violations import Violation

# Characters in a batch, if each symbol were as long as the longest.
_MAX_PADDED = 2_000_000


def verdict_lines(verdict: Verdict[Fault]) -> Iterator[str]:
    score = f"  (score {verdict.score:.2f})" if verdict.score else ""
    places = (at for fault in verdict.violations if isinstance(fault, Violation) for at in fault.at)
    first = headline(verdict.item, places)
    yield f"{'accepted' if verdict.accepted else 'rejected'}  {first}{score}"
    if verdict.unknown:
        names = ", ".join(map(_unknown_text, verdict.unknown[:20]))
        more = f" and {len(verdict.unknown) - 20:,} more" if len(verdict.unknown) > 20 else ""
        yield f"  unknown symbol{'s' if len(verdict.unknown) > 1 else ''}: {names}{more}"
    for violation in verdict.violations:
        yield from ("  " + line for line in violation.lines())
    if verdict.more_violations:
        yield "  … more violations; raise --max-violations to see them"


def verdict_json(verdict: Verdict[Fault]) -> dict[str, Any]:
    return {
        "accepted": verdict.accepted,
        "violations": [violation.as_json() for violation in verdict.violations],
        "unknown": verdict.unknown,
        "more_violations": verdict.more_violations,
        **({} if verdict.score is None else {"score": verdict.score}),
        **item_json(verdict.item),
    }


def verdict_text(verdict: Verdict[Fault], as_json: bool) -> str:
    return json_line(verdict_json(verdict)) if as_json else "\n".join(verdict_lines(verdict))


def batch_text(verdicts: Verdicts[Fault], as_json: bool) -> str:
    """Each `verdict_text` on its lines. A list's accepted words are written all at once."""
    batch, words, notable = verdicts.batch, verdicts.batch.items, verdicts.notable
    scores = None
    if as_json and len(notable) == len(words):
        scores = [verdict.score for verdict in verdicts]
        notable = {n: v for n, v in notable.items() if v.score is None or not v.accepted}
    if (
        not (isinstance(words, WordItems) and words.source and batch.sizes.all())
        or len(notable) == len(words)
        or batch.sizes.sum() * max(map(len, batch.symbols)) > _MAX_PADDED
    ):
        return "\n".join(verdict_text(verdict, as_json) for verdict in verdicts)
    text = _as_accepted(batch, words, as_json, scores)
    if not (others := {*notable, *np.flatnonzero(batch.sizes > LONGEST_WHOLE).tolist()}):
        return text
    texts = text.split("\n")
    for number in others:
        texts[number] = verdict_text(
            verdicts.notable.get(number) or Verdict(words[number]), as_json
        )
    return "\n".join(texts)


def _as_accepted(batch: Batch, words: WordItems, as_json: bool, scores: list[Any] | None) -> str:
    """A line for each word, made from one template that has `%d` for each line number."""
    source = (json_line if as_json else printable)(words.source).replace("%", "%%")
    before, between, after = f"accepted  {source}:%d  ", " ", ""
    if as_json:
        before = '{"accepted": true, "violations": [], "unknown": [], "more_violations": false, '
        before += '"score": %s, "item": [' if scores else '"item": ['
        between, after = ", ", f'], "source": {source}, "line": %d, "id": null}}'
    symbols = [(json_line if as_json else quoted)(s).replace("%", "%%") for s in batch.symbols]
    # NumPy pads these with NUL, which no written symbol holds. The second half end a word.
    pieces = np.array([(symbol + end).encode() for end in (between, "\n") for symbol in symbols])
    coded = batch.coded({symbol: code for code, symbol in enumerate(batch.symbols)})
    coded.codes[coded.ends - 1] += len(symbols)
    spelled = pieces.take(coded.codes).tobytes().translate(None, b"\0")[:-1].decode()
    numbers = chain.from_iterable(zip(scores, words.lines, strict=True)) if scores else words.lines
    return (before + spelled.replace("\n", f"{after}\n{before}") + after) % tuple(numbers)


def _unknown_text(symbol: str) -> str:
    """With code points where a look-alike may be the cause."""
    return quoted(symbol) if symbol.isascii() and len(symbol) <= 8 else with_code_points(symbol)
