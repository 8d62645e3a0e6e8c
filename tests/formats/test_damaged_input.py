"""Given damaged input, each reader returns something usable or raises `InputError`."""

import faulthandler
import os
import random
import re
import sys
from contextlib import suppress
from pathlib import Path

import pytest

import subreg
from formats.test_treebanks import conllu
from helpers import EXAMPLES
from subreg import InputError
from subreg.formats.sheets.feature_tables import FeatureSheet
from subreg.grammars.naming import Namer
from subreg.stress.syllables import parse_word

ROUNDS = int(os.environ.get("SUBREG_DAMAGE_ROUNDS", 120))
FIXTURES = Path(__file__).parents[1] / "fixtures"

JUNK = [
    *"\t\n\r ,;|\"'()[]{}#*!=-.:\\0179aσˈ⋊⋉…\x00\x1b\u0301\u0361\u2028\ufeff²٣",
    *["\r\n", "\n\n", "--", "-1", "1e999", "NaN", "null", "true", "9" * 30, "9" * 5_000, "\\ud800"],
    *["[" * 2_000, "(" * 2_000, "@0@", "sep=;\n", "end", " on ", "[[rules]]"],
]


def damaged(original, rng):
    text = original
    for _ in range(rng.choice([1, 1, 2, 4])):
        pieces = re.findall(rng.choice([r"(?s).", r"(?s)\w+|.", r".*\n?"]), text) or [""]
        at, other = rng.randrange(len(pieces)), rng.choice(pieces)
        choices = [
            [],
            [rng.choice(JUNK)],
            [other],
            [pieces[at], rng.choice(JUNK)],
            [pieces[at]] * 2,
        ]
        pieces[at : at + 1] = rng.choice(choices)
        text = "".join(pieces[: at + 1] if rng.random() < 0.1 else pieces)
    data = bytearray(text.encode())
    if data and rng.random() < 0.05:
        data[rng.randrange(len(data))] = rng.randrange(256)
    return bytes(data)


def learn_from(name):
    model = subreg.learn(name)
    assert all(verdict.accepted for verdict in model.check(model.index.witnesses))


def use_model(name):
    model = subreg.load(name)
    subreg.show(model, limit=20, budget=20_000)
    symbols = list(model.alphabet[:3])
    item = subreg.Tree(symbols[0], symbols) if model.kind == "trees" and symbols else symbols * 2
    with suppress(InputError):
        model.violations(item)
        subreg.minimise(model, max_states=100)


def use_regex(name):
    use_model("regex:" + Path(name).read_text(encoding="utf-8", errors="replace"))


def use_rules(name):
    subreg.stress_system(name).apply("L H L L")


def use_stressed_word(name):
    assert parse_word(Path(name).read_text(encoding="utf-8", errors="replace"))


def use_features(name):
    assert Namer(FeatureSheet(name).table(["t͡ʃ", "a", "e"])).named(frozenset("a"), frozenset("ae"))


def use_labels(name):
    model = subreg.learn(["ab", "ba"])
    assert subreg.evaluate(model, name, label_column=2, good_label="good").good


def use_labelled_trees(name):
    model = subreg.learn([subreg.Tree("a", ["b"])])
    assert subreg.evaluate(model, name, label_column="label", good_label="good").good


def example(name):
    return (EXAMPLES / name).read_text(encoding="utf-8")


READERS = {
    "words.txt": (learn_from, "t͡ʃa\npaˈta\n\nkaː\n"),
    "spaced.txt": (learn_from, "t͡ʃ a\np a t a\nk aː\n"),
    "sheet.csv": (learn_from, 'cat,k a t\n"dog, big",d o g\nbat,b a t\n'),
    "sheet.tsv": (learn_from, 'cat\tk a t\n"dog\nbig"\td o g\nbat\tb a t\n'),
    "words.jsonl": (learn_from, '["ts", "a"]\n[]\n["\\u00e4"]\n'),
    "words.abbadingo": (learn_from, "3 2\n1 2 0 1\n0 1 1\n1 0\n"),
    "trees.psd": (learn_from, "# x\n( (IP (NP-SBJ he)\n (V \\u0028)) (ID a.1))\n(a b (c))\n"),
    "trees.json": (learn_from, '["(a (b c))", "(a)"]'),
    "trees.conllu": (learn_from, conllu("1 2", "2 0", "3 2") + "\n" + conllu("1 0")),
    "words.grammar": (
        use_model,
        'items: words\nalphabet: a b "c d"\ntier {a b}\n*^ a b\n*{a b} $\n*a … b\n*b on {b}\nend',
    ),
    "classes.grammar": (
        use_model,
        "items: words\nalphabet: a b c\nclass [+f] {a b}\n*[+f][] on []\n*a on {[] except c}\nend",
    ),
    "machine.att": (use_model, "0\t1\ta\tb\t0.5\n1\t0\t@0@\t@0@\n1\t2\tts\n2\t1.0\n1\n"),
    "machine.jeff": (use_model, "0,1!\n0,1,a\n1,1,b!\n1\n"),
    "pattern.txt": (use_regex, r"(ab+c|e\*{2,3}d?)*()"),
    "rules.toml": (use_rules, example("stress-rules/cairene.toml")),
    "shapes.toml": (use_rules, example("stress-rules/hindi-kelkar.toml")),
    "stressed.txt": (use_stressed_word, "ˈL.H ,L Ĺ w1.s1"),
    "features.csv": (use_features, 'Mine\n,voice,back,note\nt͡ʃ,-,0,"a, b"\na,+,+,\ne,+,−,\n'),
    "features.txt": (use_features, "  t͡ʃ a e\nvoice - + +\nback 0 + -\n"),
    "labels.tsv": (use_labels, "a b\tgood\nb b\tbad\n\nb a\tGood\n"),
    "labels.csv": (use_labelled_trees, 'tree;Label\n(a b);good\n"(b (a))";bad\n'),
    "runs.csv": (
        subreg.analyze,
        "target,learner,k,l,size,outcome,target_accepted\na,sl,2,,9,learned,1\nb,sp,1,,5,wrong,.5\n",
    ),
    **{
        f"{path.parent.name}-{path.name}": (use_model, path.read_text(encoding="utf-8"))
        for path in sorted(FIXTURES.glob("format-*/*"))
        if path.suffix in (".json", ".grammar") and path.stem != "withheld"
    },
}


@pytest.fixture(autouse=True)
def _ending_a_hang():
    faulthandler.dump_traceback_later(120 + ROUNDS // 10, exit=True, file=sys.__stderr__)
    yield
    faulthandler.cancel_dump_traceback_later()


@pytest.mark.parametrize("name", READERS)
def test_damage(write, name):
    use, original = READERS[name]
    use(write(name, original))
    refused = 0
    for seed in range(ROUNDS):
        content = damaged(original, random.Random(f"{name} {seed}"))
        try:
            use(write(name, content))
        except InputError:
            refused += 1
        except Exception as error:
            error.add_note(f"on {content[:2_000]!r}")
            raise
    assert refused
