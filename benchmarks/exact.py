"""Speed and memory of the tier learners: `SUBREG_DATA=... python benchmarks/exact.py [PART...]`."""

import contextlib
import io
import random
import string
from itertools import islice
from pathlib import Path

from measure import best_times, row, run_command, run_parts
from plain_index import plain_index

import subreg

SMALL_FILE = Path(__file__).parent.parent / "examples/abc.txt"
FINNISH = "words/finnish/finnish.txt"
EWT = "ud/english-ewt/en_ewt-ud-dev.conllu"


def finnish_words(data):
    return (data / FINNISH).read_text(encoding="utf-8").split("\n")[1:]


def commands(data, scratch):
    """Whole commands: seconds, peak memory"""
    finnish, wikipron = scratch / "finnish.json", scratch / "wikipron.json"
    times = {}
    for name, arguments in {
        "--help": ["--help"],
        "learn, five words": ["learn", SMALL_FILE],
        "learn, Finnish list": ["learn", data / FINNISH, "-o", finnish],
        "check, Finnish list": ["check", finnish, data / FINNISH],
        "learn, English EWT dev": ["learn", data / EWT],
        "learn, WikiPron Finnish": [
            "learn", data / "words/wikipron/fin_latn_broad.tsv", "-o", wikipron,
        ],
        "show --all, WikiPron Finnish": ["show", wikipron, "--all"],
    }.items():  # fmt: skip
        times[name], peak = run_command(*arguments)
        row(name, f"{times[name]:.2f} s", f"{peak:.0f} MB")
    start_up = times["learn, five words"]
    row("Finnish list, past start-up", f"{times['learn, Finnish list'] - start_up:.2f} s")


def sigmapie(data, scratch):
    """100 random Finnish words: SigmaPie's MTSL learner, subreg, ratio"""
    with contextlib.redirect_stdout(io.StringIO()):
        from sigmapie import MTSL

    def peer(words):
        learner = MTSL(polar="n")
        learner.data = list(words)
        learner.extract_alphabet()
        with contextlib.redirect_stderr(io.StringIO()):
            learner.learn()

    words = random.Random(0).sample(finnish_words(data), 100)
    (theirs,) = best_times(lambda: peer(words), rounds=3)
    for name, job in {
        "learn (the model judges words from here on)": lambda: subreg.learn(words),
        "learn with cutia, and list all constraints": lambda: subreg.learn(words, "cutia").size(),
        "learn with mtsl, and list all constraints": lambda: subreg.learn(words).size(),
    }.items():
        (ours,) = best_times(job, rounds=10)
        row(name, f"{theirs:.2f} s", f"{ours * 1e3:.2f} ms", f"{theirs / ours:,.0f}x")


def plain(data, scratch):
    """Indexing the Finnish list, already read: plain Python, subreg, ratio"""
    items = list(subreg.read(data / FINNISH))
    words = [item.symbols for item in items]
    index = subreg.learn(items).index
    ours = {f[:2]: sorted(entry.items for entry in index.sets(f)) for f in index.factors()}
    theirs = {f: sorted(e[0] for e in sets.values()) for f, sets in plain_index(words).items()}
    if ours != theirs:
        raise SystemExit("the two indexes differ")
    slow, fast = best_times(lambda: plain_index(words), lambda: subreg.learn(items), rounds=3)
    row(f"{len(words):,} words", f"{slow:.2f} s", f"{fast:.3f} s", f"{slow / fast:.0f}x")


def one_tree(shape, size):
    labels = random.Random(0).choices("abcdefghijklmnopq", k=size)
    if shape == "deep":
        return "".join(f"({label} " for label in labels) + ")" * size
    if shape == "wide":
        return "(a " + " ".join(f"({label})" for label in labels[1:]) + ")"
    teeth = zip(labels[::2], labels[1::2], strict=True)
    return "".join(f"({spine} ({tooth}) " for spine, tooth in teeth) + ")" * (size // 2)


def growing_files(data, scratch):
    """Pairs of files, the second ten times the first."""
    words = finnish_words(data)
    random.Random(0).shuffle(words)
    treebank = (data / EWT).read_text(encoding="utf-8")
    texts = {
        "28,000 different words.txt": lambda n: "\n".join(words[: 28_000 * n]),
        "the Finnish list, repeated.txt": lambda n: "\n".join(words * n),
        "English EWT dev, repeated.conllu": lambda n: treebank * n,
        **{
            f"one {shape} tree of 100,000 nodes.trees": lambda n, s=shape: one_tree(s, 100_000 * n)
            for shape in ("deep", "wide", "comb")
        },
    }
    for name, text in texts.items():
        paths = [scratch / f"{times} {name}" for times in (1, 10)]
        for path, times in zip(paths, (1, 10), strict=True):
            path.write_text(text(times), encoding="utf-8")
        yield name.rpartition(".")[0], paths


def scaling(data, scratch):
    """Reading and learning, then ten times the input: seconds, seconds, ratio, peaks"""
    for name, paths in growing_files(data, scratch):
        small, large = best_times(*(lambda path=path: subreg.learn(path) for path in paths))
        peaks = [f"{run_command('learn', path, rounds=1)[1]:.0f} MB" for path in paths]
        row(name, f"{small:.3f} s", f"{large:.3f} s", f"{large / small:.1f}x", *peaks)


def worst_case(data, scratch):
    """Each word adds a set to the index: seconds, seconds, ratio, sets"""
    rng = random.Random(0)
    words = ["".join(rng.sample(string.ascii_letters, 10)) for _ in range(200_000)]
    samples = [words[:20_000], words]
    small, large = best_times(*(lambda s=sample: subreg.learn(s) for sample in samples), rounds=3)
    sets = [f"{len(subreg.learn(sample).index):,}" for sample in samples]
    cells = [f"{small:.3f} s", f"{large:.3f} s", f"{large / small:.1f}x", *sets]
    row("20,000 random words, each 10 of 52 letters", *cells)


def zipfian_words(symbols, count, longest):
    """Each symbol occurs; apart from that, the nth is n times rarer than the first."""
    rng = random.Random(0)
    lengths = rng.choices(range(1, longest + 1), k=count)
    weights = [1 / rank for rank in range(1, len(symbols) + 1)]
    tokens = symbols + rng.choices(symbols, weights, k=sum(lengths) - len(symbols))
    rng.shuffle(tokens)
    stream = iter(tokens)
    return "".join(" ".join(islice(stream, length)) + "\n" for length in lengths)


def alphabets(data, scratch):
    """Large alphabets: seconds and peak memory to learn and save, and to check the same items"""
    model = scratch / "model.json"

    def measured(name, path, *options):
        runs = [run_command("learn", path, *options, "-o", model, rounds=2)]
        runs.append(run_command("check", model, path, rounds=2, statuses=[0]))
        row(name, *(cell for time, peak in runs for cell in (f"{time:.1f} s", f"{peak:.0f} MB")))

    for label in ("lemma", "form"):
        measured(f"English EWT dev, --label {label}", data / EWT, "--label", label)
    lists = {
        "3,500 characters": ([chr(0x4E00 + n) for n in range(3_500)], 50_000, 4),
        "60,000 symbols": ([f"s{n}" for n in range(60_000)], 50_000, 6),
    }
    learners = ["mtsl", "mtsl -k 3", "cutia", "sl", "tsl", "sp", "kl", "forward", "backward"]
    for name, shape in lists.items():
        path = scratch / "words.txt"
        path.write_text(zipfian_words(*shape), encoding="utf-8")
        for learner in (*learners, "forward-backward", "complete --complete-to 6"):
            options = ["--segment", "spaces", "--learner", *learner.split()]
            measured(f"{name}, {learner}", path, *options)


if __name__ == "__main__":
    run_parts(commands, sigmapie, plain, scaling, worst_case, alphabets)
