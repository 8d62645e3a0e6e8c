"""A model, which judges words or trees."""

import json
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Any

import subreg
from subreg.workbench import results
from subreg.workbench.results import Download, Overview, Result

# The violations that are shown of one item, and the constraints whose counts are offered.
_VIOLATIONS, _COUNTS = 3, 12


class ModelResult(Result):
    ending = "model.json"

    @cached_property
    def _model(self) -> Any:
        return subreg.load(self.name)

    def learn(self) -> Overview:
        job = self.job
        model = subreg.learn(job.data, job.question.learner, **job.options)
        subreg.save(model, self.name)
        subreg.write_report(self.name, job.report, title=job.data, evidence=True)
        summary, counts, tested = "\n".join(model.summary()).strip("\n"), [], None
        if isinstance(model, subreg.Grammar):
            counts = list(self._counts())
            tested = next((count["name"] for count in counts), "")
        if model.kind == "trees":
            return Overview(summary, counts, "A tree, written as in your file", "", tested)
        rows = subreg.preview(job.data, job.question.task, whole=False, **job.options).rows
        return Overview(summary, counts, "Words, one on each line", rows[0][1], tested)

    def _counts(self) -> Iterator[dict[str, Any]]:
        for each in json.loads(subreg.show(self._model, "json", limit=_COUNTS))["constraints"]:
            if each.get("finding", True):
                counts = f"observed {each['observed']:,.0f}, expected {each['expected']:,.0f}"
                label = f"{each['rank']}. {each['name']}: {counts}"
                yield {"label": label, "name": each["name"], "constraint": str(each["rank"])}

    def judge(self, text: str) -> tuple[list[dict[str, Any]], str]:
        shown, has_trees = [], self._model.kind == "trees"
        for number, verdict in enumerate(self._verdicts(text)):
            about = {"text": subreg.describe(verdict), "accepted": verdict.accepted}
            if has_trees or verdict.violations:
                about |= {"picture": _picture(verdict), "number": str(number)}
            shown.append(about)
        if has_trees:
            return shown, subreg.shell_command("check", self.name, self._pasted(text))
        checking = subreg.shell_command("check", self.name, "-")
        return shown, results.piped(results.lines_of(text), checking)

    def verdict_picture(self, text: str, number: int, name: str) -> str:
        if number >= len(verdicts := self._verdicts(text)):
            raise subreg.InputError("there is no such verdict.")
        subreg.draw(verdicts[number], name)
        item: dict[str, Any] = {"data": self._pasted(text), "number": number + 1}
        if self._model.kind == "words":
            item = {"item": results.lines_of(text)[number]}
        return subreg.shell_command("draw", self.name, **item, output=name)

    def _verdicts(self, text: str) -> list[Any]:
        if self._model.kind == "words" or not text.strip():
            return list(self._model.check(results.lines_of(text), _VIOLATIONS))
        Path(name := self._pasted(text)).write_text(text, encoding="utf-8")
        trees = subreg.read(name, input_format="conllu" if name.endswith("u") else "brackets")
        verdicts = list(islice(self._model.check(trees, _VIOLATIONS), results.MAX_TRIED + 1))
        results.require_few(len(verdicts))
        return verdicts

    def _pasted(self, text: str) -> str:
        return self.job.output("pasted.trees" if text.lstrip()[0] in "([" else "pasted.conllu")

    def test(self, text: str) -> tuple[str, str]:
        explained = subreg.explain(self._model, text, limit=results.MAX_EXAMPLES)
        command = subreg.shell_command("explain", self.name, text, limit=results.MAX_EXAMPLES)
        return "\n".join(explained.lines()), command

    def downloads(self) -> dict[str, Download]:
        learning = self.job.learning_command(output=self.name)
        found = {self.ending: Download("The model", learning)}
        if Path(f"{self.name}.examples").exists():
            label = "The model's examples, which hold your data"
            found[f"{self.ending}.examples"] = Download(label, learning)
        for format, (label, ending) in results.TABLES.items():
            # A spreadsheet has every row, and a paper just the first.
            everything = {"all": True} if format == "tsv" else {}
            showing = subreg.shell_command("show", self.name, format=format, **everything)
            found[ending] = Download(
                label, self._into(showing, ending), partial(self._list, format)
            )
        is_grammar = isinstance(self._model, subreg.Grammar)
        return found | self._page() | ({} if is_grammar else self._diagrams())

    def _list(self, format: str, name: str) -> None:
        everything: dict[str, Any] = {"limit": None} if format == "tsv" else {}
        results.write_text(name, subreg.show(self._model, format, **everything))


def _picture(verdict: subreg.Verdict[Any]) -> dict[str, str] | None:
    """None for an item that is too large to draw."""
    try:
        picture = subreg.draw(verdict)
    except subreg.LimitExceeded:
        return None
    return {"svg": picture.svg, "description": picture.description}
