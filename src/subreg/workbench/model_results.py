"""A model, which judges words or trees."""

import json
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

    @cached_property
    def _listed(self) -> list[dict[str, Any]]:
        """Its constraints; or, if it tells them from other terms, its findings."""
        if not isinstance(self._model, subreg.Grammar):
            return []
        constraints = json.loads(subreg.show(self._model, "json"))["constraints"]
        return [each for each in constraints if each.get("finding", True)]

    def learn(self) -> Overview:
        job = self.job
        model = subreg.learn(list(map(Path, job.data)), job.question.learner, **job.options)
        subreg.save(model, self.name)
        subreg.write_report(self.name, job.report, title=job.title, evidence=True)
        summary = "\n".join(model.summary()).strip("\n")
        counts = [_count(each) for each in self._listed if each["observed"]][:_COUNTS]
        tested = None
        if isinstance(model, subreg.Grammar):
            tested = next((each["name"] for each in self._listed), "")
        if model.kind == "trees":
            return Overview(summary, counts, "A tree, written as in your file", "", tested)
        rows = job.preview(whole=False).rows
        return Overview(summary, counts, "Words, one on each line", rows[0][1], tested)

    def judge(self, text: str) -> tuple[list[dict[str, Any]], str]:
        shown, has_trees = [], self._model.kind == "trees"
        for number, verdict in enumerate(self._verdicts(text)):
            lines = [subreg.describe(verdict), *self._tendencies(verdict)]
            about: dict[str, Any] = {"text": "\n".join(lines), "accepted": verdict.accepted}
            if has_trees or verdict.violations:
                about |= {"picture": _picture(verdict), "number": str(number)}
            shown.append(about)
        if has_trees:
            return shown, subreg.shell_command("check", self.name, self._pasted(text))
        checking = subreg.shell_command("check", self.name, "-")
        return shown, results.piped(results.lines_of(text), checking)

    def _tendencies(self, verdict: subreg.Verdict[Any]) -> list[str]:
        """The findings that a word goes against, although only a ban would reject it."""
        findings = {
            each["name"] for each in self._listed if each.get("finding") and not each["ban"]
        }
        if not findings or verdict.unknown:
            return []
        matrix = subreg.violation_matrix(self._model, [verdict.item])
        counts = zip(matrix.constraints, matrix.counts[0], strict=True)
        return [f"  It goes against {name}" for name, count in counts if count and name in findings]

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


def _count(constraint: dict[str, Any]) -> dict[str, str]:
    counts = f"observed {constraint['observed']:,.0f}, expected {constraint['expected']:,.0f}"
    return {"label": f"{constraint['name']}: {counts}", "constraint": str(constraint["rank"])}


def _picture(verdict: subreg.Verdict[Any]) -> dict[str, str] | None:
    """None for an item that is too large to draw."""
    try:
        picture = subreg.draw(verdict)
    except subreg.LimitExceeded:
        return None
    return {"svg": picture.svg, "description": picture.description}
