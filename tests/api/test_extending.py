"""Learners and models that subreg does not ship."""

import json
import pickle
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pytest

import subreg
from helpers import EXAMPLES
from subreg import InputError, MissingAbility
from subreg.learners.bufia import Bufia
from subreg.learners.complete import Complete
from subreg.learners.registry import BUILT_IN
from subreg.learners.sl import Sl
from subreg.learners.tsl import Tsl

OF_WORDS = [name for name in BUILT_IN if name != "islands"]
PLUGIN = '''
from dataclasses import dataclass
import subreg

class Short(subreg.Model):
    def __init__(self, alphabet, longest):
        super().__init__(alphabet)
        self.longest = longest
    def faults(self, item):
        return ["<too> long"] * (len(item.symbols) > self.longest)
    def grade(self, item):
        return -len(item.symbols)
    def table(self):
        return subreg.Table("Bound", ["name", "value"], [["=<b>", self.longest]])
    def fields(self):
        return {"longest": self.longest}
    def automaton(self, max_states=0):
        arcs = [(n, s, n + 1) for n in range(self.longest) for s in self.alphabet]
        return subreg.Automaton.from_arcs(arcs, [0], range(self.longest + 1))

@dataclass(frozen=True)
class Longest(subreg.Learner):
    """Allows [no] longer words."""
    extra_room: int = subreg.option(0, "symbols to [add]", values=range(4))
    strict: bool = False
    def learn(self, sample):
        longest = max(len(word.symbols) for word in sample)
        return Short(sample.alphabet, longest + self.extra_room - self.strict)
    def merge(self, models):
        return Short({s for m in models for s in m.alphabet}, max(m.longest for m in models))
'''


@pytest.fixture
def plugin(write, monkeypatch, tmp_path):
    write("lengths.py", PLUGIN)
    Path("lengths-1.dist-info").mkdir()
    write("lengths-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: lengths\nVersion: 1\n")
    entries = "[subreg.learners]\nlongest = lengths:Longest\nbroken = lengths:Missing\n"
    write("lengths-1.dist-info/entry_points.txt", entries)
    write("w.txt", "ab\nba\nabb\na\n")
    monkeypatch.syspath_prepend(tmp_path)
    yield
    sys.modules.pop("lengths", None)


@pytest.mark.parametrize("name", [*OF_WORDS, Tsl(tier="a b"), Sl(k=3)], ids=str)
def test_every_learner_keeps_the_contract(name, write):
    features = write("features.csv", ",f,g\na,+,+\nb,+,-\nc,-,-\n")
    with_options = {"complete": Complete(complete_to=5), "bufia": Bufia(features=features)}
    passed = subreg.check_learner(with_options.get(name, name))
    assert {"verdicts", "order", "listing", "automaton", "save and load"} <= set(passed)
    merges = name in ("mtsl", "cutia", "sl", "sp") or not isinstance(name, str)
    assert ({"update", "merge"} <= set(passed)) == merges


@pytest.mark.parametrize("name", ["mtsl", "cutia", "robust", "bufia", "weighted"])
def test_the_contract_on_trees(name):
    passed = subreg.check_learner(name, EXAMPLES / "movement.trees")
    assert "save and load" in passed
    assert ("grammar" in passed) == (name != "weighted")


class Listed(subreg.Model):
    def __init__(self, alphabet, words):
        super().__init__(alphabet)
        self.words = [list(word) for word in words]

    def faults(self, item):
        return ["not listed"] * (list(item.symbols) not in self.words)


class Forgetful(Listed):
    def fields(self):
        return {"words": self.words[1:]}


class Boastful(Listed):
    def automaton(self, max_states=0):
        return subreg.load("regex:(a|b|c)*")


@dataclass(frozen=True)
class LastOnly(subreg.Learner):
    def learn(self, sample):
        return Listed(sample.alphabet, [word.symbols for word in sample])

    def merge(self, models):
        return models[-1]


@pytest.mark.parametrize(
    ("learner", "check"),
    [
        (lambda sample: subreg.learn(sample[:9]), "order"),
        (lambda s: Forgetful(s.alphabet, sorted(w.symbols for w in s)), "save and load"),
        (lambda s: Boastful(s.alphabet, [w.symbols for w in s]), "automaton"),
        (LastOnly, "update"),
    ],
)
def test_the_contract_catches_a_broken_promise(learner, check):
    with pytest.raises(AssertionError, match=f"fails the check of {check}: `"):
        subreg.check_learner(learner)


def test_a_registered_learner_works_in_every_command(run, plugin):
    help = " ".join(run("learn", "--help").out.replace("│", " ").split())
    assert "For longest: symbols to [add]; by default 0." in help
    assert "--learner longest Allows [no] longer words." in help
    learned = run("learn", "w.txt", "--learner", "longest", "--extra-room", 1, "-o", "m.json")
    assert "Learned with longest extra_room=1 strict=False from 4 words" in learned.out
    verdicts = run("check", "m.json", "-", "--json", stdin="aaaa\naaaaa\nx\n").json_lines
    assert [(v["accepted"], v.get("score")) for v in verdicts] == [
        (True, -4), (False, -5), (False, None),
    ]  # fmt: skip
    assert run("show", "m.json", "--json").json["rows"] == [{"name": "=<b>", "value": 4}]
    assert run("show", "m.json", "--format", "tsv").out == "name\tvalue\n'=<b>\t4\n"
    assert run("report", "m.json", "-", "-o", "m.html", stdin="aaaaa\n").status == 0
    page = Path("m.html").read_text(encoding="utf-8")
    assert ("=&lt;b&gt;" in page, "&lt;too&gt; long" in page, "<too>" in page) == (1, 1, 0)
    assert run("compare", "m.json", "regex:(a|b)?(a|b)?(a|b)?(a|b)?").status == 0
    assert run("sample", "m.json", "-n", 3).out == "[]\na\nb\n"
    updated = run("learn", "-", "--update", "m.json", "--json", stdin="abcabc\n").json
    assert (updated["items"], updated["symbols"], updated["extra_room"]) == (5, 3, 1)
    folds = run("evaluate", "--learner", "longest", "--strict", "--good", "w.txt", "--folds", 4)
    assert "75.00%" in folds.out
    sweep = "sweep", "regex:(a|b)?(a|b)?", "--learner=longest", "--sizes", "2,5", "--jobs", 2
    assert "1 learned, 1 wrong" in run(*sweep, "-o", "a.csv").out
    assert "0 learned" in run(*sweep, "--extra-room", 2, "-o", "b.csv").out
    assert "other settings" in run(*sweep, "-o", "b.csv").err


def test_mistakes_with_a_registered_learner(run, plugin):
    assert "from 0 to 3 for --extra-room" in run(
        "learn", "w.txt", "--learner", "longest", "--extra-room", 9
    ).err  # fmt: skip
    assert "Did you mean 'longest'?" in run("learn", "w.txt", "--learner", "longst").err
    assert "broken (lengths:Missing) cannot be" in run("learn", "w.txt", "--learner", "broken").err
    assert run("learn", "w.txt").status == 0


def test_a_missing_ability_is_named(write):
    model = Listed("ab", ["ab"])
    for job, method in [
        (subreg.sample, "automaton"),
        (lambda m: subreg.save(m, "m.json"), "fields"),
    ]:
        with pytest.raises(MissingAbility, match=f"Listed has no method `{method}`"):
            job(model)
    assert not list(Path().iterdir())
    subreg.save(Forgetful("ab", ["ab"]), "m.json")
    write("n.json", json.dumps(json.loads(Path("m.json").read_text()) | {"type": "os.system"}))
    with pytest.raises(InputError, match="no class is known"):
        subreg.load("n.json")


def test_a_subclass_of_our_model_keeps_its_class(write):
    class Lenient(subreg.ListedGrammar):
        pass

    subreg.save(Lenient("ab", []), "m.json")
    assert type(subreg.load("m.json")) is Lenient


def test_a_local_function_reaches_other_processes():
    width = 3
    learners = [lambda sample: subreg.learn(sample, "sl", k=width), Sl(k=2), Sl(k=3), "robust"]
    runs = subreg.sweep("regex:(aab)+", learners=learners, sizes=[4, 5], jobs=2)
    assert Counter(run.learner for run in runs if run.outcome == "learned") == {
        "lambda": 2, "sl k=3": 2,
    }  # fmt: skip
    assert len(runs) == 8


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: subreg.learn(["a"], lambda sample: None), "None, which is not a Model"),
        (lambda: subreg.learn(["a"], 3), "a learner is a name"),
        (lambda: subreg.learn(["a"], colum=2), "Did you mean 'column'"),
        (lambda: subreg.learn(["a"], "robust", max_exception=0), "mean 'max_exceptions'"),
        (lambda: subreg.learn(["a"], job=2), "Did you mean 'jobs'"),
        (lambda: subreg.show("regex:a", limt=2), "Did you mean 'limit'"),
        (lambda: subreg.sweep("regex:a", size=2), "Did you mean 'sizes'"),
        (lambda: subreg.learn(["a"], "sl", l=1), "sl takes no l="),
        (lambda: subreg.show(3), "give a model"),
        (lambda: subreg.sweep("regex:a", learners=[lambda s: 1, lambda s: 2]), "same name"),
    ],
)
def test_mistakes_in_python(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_forgotten_decorator():
    class Bare(subreg.Learner):
        k: int = subreg.option(2, "")

        def learn(self, sample):
            raise AssertionError

    with pytest.raises(InputError, match="@dataclass"):
        subreg.learn(["a"], Bare)


def test_whatever_takes_a_model_takes_its_name(write):
    subreg.save(subreg.learn(["abc", "bb"]), "m.json")
    assert subreg.explain("m.json", "*a c on {a b c}").holds
    assert subreg.evaluate(Path("m.json"), good=["abc"]).good_accepted == 1
    assert subreg.learn(["c"], update="m.json").training.item_count == 3
    assert subreg.merge("m.json", "m.json").training.item_count == 4
    assert subreg.show("regex:a").startswith("alphabet: a")
    assert "2 states" in subreg.draw("regex:a").description
    subreg.save("stress:latin", "latin.att")
    assert subreg.compare("latin.att", subreg.stress_system("latin")).equivalent
    assert pickle.loads(pickle.dumps(subreg.learn)) is subreg.learn


class TestOwnSamples:
    def test_sizes_take_the_first_words(self):
        runs = subreg.sweep(
            "regex:a+b", learners="sl", samples=["ab", "aab", "ab"], sizes=[1, 2, 9], jobs=1
        )
        assert [(run.size, run.outcome) for run in runs] == [
            (1, "wrong"), (2, "learned"), (3, "learned"),
        ]  # fmt: skip

    def test_a_folder_has_a_list_for_each_target(self, run, write):
        for folder in ("targets", "words"):
            Path(folder).mkdir()
        for name, pattern, words in [("one", "a+", "a\t2\naa\t1\n"), ("two", "b+", "b\t5\n")]:
            subreg.save(f"regex:{pattern}", f"targets/{name}.json")
            write(f"words/{name}.tsv", words)
        sweep = "sweep", "targets", "--learner", "sl", "--samples", "words", "--count-column", 2
        assert "1 learned, 1 wrong" in run(*sweep, "--jobs", 1, "-o", "r.csv").out
        assert "two,sl,2,,5," in Path("r.csv").read_text()
        write("words/two.tsv", "bb\t5\n")
        assert "other settings" in run(*sweep, "-o", "r.csv").err
        write("words/two.tsv", "bx\t5\n")
        assert "two.tsv:1: the target two has no x" in run(*sweep, "-o", "s.csv").err
        Path("words/two.tsv").unlink()
        assert "no sample for the target two" in run(*sweep, "-o", "s.csv").err

    def test_seeds_shuffle_and_noise_is_noted(self, caplog):
        words = ["ab", "aab", "ba"]
        runs = subreg.sweep(
            "regex:a+b", learners="sl", samples=words, sizes=2, seeds=range(12), jobs=1
        )
        assert {run.outcome for run in runs} == {"learned", "wrong"}
        assert "rejects 1 word of its sample" in caplog.text
