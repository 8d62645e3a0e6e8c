"""Rules, which change words: those of stress, and those of alternations."""

from collections.abc import Iterable
from functools import cached_property
from itertools import chain, islice
from typing import Any

import subreg
from subreg.workbench import results
from subreg.workbench.results import Download, Overview, Result

# The report derives so many of the words that each rule changes.
_DERIVED = 4


class RuleResult(Result):
    def _summary(self, learned: Any) -> str:
        """The tables are written now, since the file of rules keeps no evidence."""
        for format, (_, ending) in results.TABLES.items():
            results.write_text(self.job.output(ending), subreg.describe(learned, format))
        return subreg.describe(learned)

    def downloads(self) -> dict[str, Download]:
        learning = self.job.learning_command
        found = {self.ending: Download("The rules, to edit", learning(output=self.name))}
        for format, (label, ending) in results.TABLES.items():
            found[ending] = Download(label, self._into(learning(format=format), ending))
        return found | self._page()


class StressResult(RuleResult):
    ending = "rules.toml"

    @cached_property
    def _system(self) -> subreg.StressSystem:
        return subreg.stress_system(self.name)

    def learn(self) -> Overview:
        learned = subreg.learn_stress(subreg.read(*self.job.data, **self.job.options), self.name)
        subreg.write_report(self.name, self.job.report, title=self.job.title)
        missed = (f"{e.word}, not {e.predicted} ({e.item.where})" for e in learned.exceptions)
        counts = _count("Exceptions to the main stress", len(learned.exceptions), missed)
        typing = "Words without their stress, one on each line"
        return Overview(self._summary(learned), counts, typing, "pataka")

    def judge(self, text: str) -> tuple[list[dict[str, Any]], str]:
        words, shown = results.lines_of(text), []
        for word in words:
            forms = " ~ ".join(map(str, self._system.apply(word)))
            shown.append(
                {"text": f"{word} → {forms or 'not a possible word'}", "accepted": bool(forms)}
            )
        return shown, subreg.shell_command("stress apply", self.name, *words)

    def downloads(self) -> dict[str, Download]:
        return super().downloads() | self._diagrams()


class AlternationResult(RuleResult):
    ending = "learned.rules"

    @cached_property
    def _rules(self) -> subreg.RuleSet:
        return subreg.load_rules(self.name)

    def learn(self) -> Overview:
        is_pairs = self.job.question.task == "pairs"
        learner: Any = subreg.learn_rules if is_pairs else subreg.learn_paradigms
        # It refuses several files.
        self.job.preview(whole=False)
        learned = learner(self.job.data[0], self.name, **self.job.options)
        evidence, counts = learned.evidence, []
        for number, examples in enumerate(evidence.examples):
            label = f"Words that rule {number + 1} changes"
            counts += _count(label, evidence.applies[number], map(_pair_text, examples))
        missed = (f"{_pair_text(e.pair)}, not *[{' '.join(e.output)}]" for e in evidence.exceptions)
        counts += _count("Exceptions", len(evidence.exceptions), missed)
        pairs = chain.from_iterable(examples[:_DERIVED] for examples in evidence.examples)
        forms = list(dict.fromkeys(pair.underlying for pair in pairs))
        subreg.write_report(self.name, self.job.report, check=forms, title=self.job.title)
        example = " ".join(forms[0]) if forms else ""
        return Overview(
            self._summary(learned), counts, "Underlying forms, one on each line", example
        )

    def judge(self, text: str) -> tuple[list[dict[str, Any]], str]:
        words = results.lines_of(text)
        shown = [
            {"text": subreg.describe(each, rules=self._rules), "accepted": each.output is not None}
            for each in self._rules.derive(words)
        ]
        return shown, results.piped(
            words, subreg.shell_command("alternations apply", self.name, "-")
        )


def _pair_text(pair: Any) -> str:
    return f"line {pair.line}: /{' '.join(pair.underlying)}/ is [{' '.join(pair.surface)}]"


def _count(label: str, count: int, examples: Iterable[str]) -> list[dict[str, Any]]:
    """Nothing for a count of 0."""
    lines = list(islice(examples, results.MAX_EXAMPLES))
    if count > len(lines):
        lines.append(f"… and {count - len(lines):,} more")
    return [{"label": f"{label}: {count:,}", "examples": lines}] if count else []
