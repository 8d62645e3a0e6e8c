"""Accuracy and speed of `robust`: `SUBREG_DATA=... python benchmarks/robust.py [PART...]`."""

import random
import string
import time
from unittest.mock import patch

from measure import row, run_command, run_parts

import subreg

ROOTS, WORDS = "words/quechua-roots", "words/quechua-words"
WIKIPRON = {
    "Finnish": "words/wikipron/fin_latn_broad.tsv",
    "Hungarian": "words/wikipron/hun_latn_narrow_filtered.tsv",
    "Turkish": "words/wikipron/tur_latn_broad.tsv",
}
TREEBANKS = {
    "English EWT": "ud/english-ewt/en_ewt",
    "Finnish TDT": "ud/finnish-tdt/fi_tdt",
    "Turkish BOUN": "ud/turkish-boun/tr_boun",
}
# The back and the front vowels that harmonise, in spelling.
VOWELS = {"Finnish": ("aou", "äöy"), "Hungarian": ("aáoóuú", "öőüű"), "Turkish": ("aıou", "eiöü")}
# The splits on which the defaults were chosen had seeds below 10.
SEEDS = range(100, 105)


def scores_row(name, model, scores):
    shares = (scores.good_accepted, scores.bad_rejected)
    cells = ["" if share is None else f"{share:.2%}" for share in shares]
    size = len(model.support) if getattr(model, "is_ranked", False) else ""
    row(name, *cells, "" if scores.f1 is None else f"{scores.f1:.3f}", size)


def different_words(*paths):
    return sorted({tuple(item.symbols) for path in paths for item in subreg.read(path, edge="#")})


def learners(data, features):
    yield "mtsl", subreg.learn(data)
    for k in (2, 3):
        yield f"robust, k={k}", subreg.learn(data, "robust", k=k, features=features)


def quechua(data, scratch):
    """Quechua: good accepted, bad rejected, F1, constraints"""
    roots, words = data / ROOTS, data / WORDS
    for name, model in learners(roots / "LearningData.txt", roots / "Features.txt"):
        scores = subreg.evaluate(
            model, roots / "TestingData.txt", label_column=2, good_label="legal"
        )
        scores_row(f"roots, {name}", model, scores)
    for fold in (0, 1):
        tests = words / f"att_test{fold}.txt", words / f"cur_test{fold}.txt"
        for name, model in learners(words / f"train{fold}.txt", words / "features.csv"):
            scores_row(
                f"words, fold {fold}, {name}", model, subreg.evaluate(model, *tests, edge="#")
            )
    attested = different_words(*(words / f"{n}0.txt" for n in ("train", "att_dev", "att_test")))
    illicit = different_words(words / "cur_test0.txt")
    for seed in SEEDS:
        drawn = random.Random(seed).sample(attested, len(attested))
        model = subreg.learn(drawn[:3_499], "robust", features=words / "features.csv")
        scores_row(f"words, seed {seed}", model, subreg.evaluate(model, drawn[-441:], illicit))


def spellings(data, language):
    if language == "Finnish":
        text = (data / "words/finnish/finnish.txt").read_text(encoding="utf-8")
        words = text.translate(str.maketrans("{|}", "äöå")).split("\n")[1:]
    else:
        lines = (data / WIKIPRON[language]).read_text(encoding="utf-8").splitlines()
        words = filter(str.islower, (line.split("\t")[0] for line in lines))
    return sorted(set(filter(str.isalpha, words)))


def harmony_split(words, language, seed):
    """Training words, of which 1% are disharmonic; the other harmonic ones, and the rest."""
    (back, front), exceptions = map(set, VOWELS[language]), 30 if language == "Turkish" else 200
    good, bad, regular = [], [], 99 * exceptions
    for word in random.Random(seed).sample(words, len(words)):
        (bad if back & set(word) and front & set(word) else good).append(word)
    return good[:regular] + bad[:exceptions], good[regular:], bad[exceptions:]


def harmony(data, scratch):
    """Spellings, 1% disharmonic: good accepted, bad rejected, F1, constraints; harmony's ranks"""
    for language, vowels in VOWELS.items():
        words = spellings(data, language)
        for seed in SEEDS:
            training, good, bad = harmony_split(words, language, seed)
            model = subreg.learn(training, "robust")
            scores_row(f"{language}, seed {seed}", model, subreg.evaluate(model, good, bad))
            for rank, constraint in enumerate(model.constraints(), 1):
                if set("".join(vowels)) <= constraint.tier <= constraint.factor.symbols:
                    row(f"  {rank}  {constraint.written('words')}")


def wikipron(data, scratch):
    """WikiPron with IPA features, a tenth held out: accepted, constraints; the first ten"""
    for name, path in WIKIPRON.items():
        words = different_words(data / path)
        random.Random(SEEDS[0]).shuffle(words)
        held_out, training = words[: len(words) // 10], words[len(words) // 10 :]
        for model in subreg.learn(training), subreg.learn(training, "robust", features="ipa"):
            scores_row(f"{name}, {model.training.learner}", model, subreg.evaluate(model, held_out))
        for constraint, support in list(model.support.items())[:10]:
            row(f"  {constraint.written('words')}", support.observed, round(support.expected))


def independent(data, scratch):
    """Words of independent symbols, five samples: constraints found at k=2, at k=3"""
    weights = [1 / rank for rank in range(1, 27)]
    for count in (1_000, 100_000):
        found = {2: 0, 3: 0}
        for rng in map(random.Random, SEEDS):
            lengths = rng.choices(range(2, 11), k=count)
            words = [rng.choices(string.ascii_lowercase, weights, k=n) for n in lengths]
            for k in found:
                found[k] += len(subreg.learn(words, "robust", k=k).support)
        row(f"{count:,} words", *found.values())


def with_a_label_changed(trees, alphabet, rng):
    changed = []
    for tree in trees:
        labels, node = list(tree.symbols), rng.randrange(len(tree.symbols))
        labels[node] = rng.choice([s for s in alphabet if s != labels[node]])
        changed.append(tree._replace(symbols=labels))
    return changed


def treebanks(data, scratch):
    """UPOS, from dev to test: trees accepted, rejected with one label swapped, F1, constraints"""
    for name, stem in TREEBANKS.items():
        training, rng = data / f"{stem}-ud-dev.conllu", random.Random(SEEDS[0])
        models = subreg.learn(training), subreg.learn(training, "robust")
        trees = list(subreg.read(data / f"{stem}-ud-test.conllu"))
        swapped = with_a_label_changed(trees, models[0].alphabet, rng)
        for model in models:
            scores = subreg.evaluate(model, trees, swapped)
            scores_row(f"{name}, {model.training.learner}", model, scores)


def constants(data, scratch):
    """Development data only. Good accepted / bad rejected / constraints; and seconds in all"""
    words, trees = data / WORDS, list(subreg.read(data / "ud/finnish-tdt/fi_tdt-ud-dev.conllu"))
    held, alphabet = trees[::4], sorted({label for tree in trees for label in tree.symbols})
    training, good, bad = harmony_split(spellings(data, "Hungarian"), "Hungarian", 1)
    quechua = [list(subreg.read(words / f"{n}_dev0.txt", edge="#")) for n in ("att", "cur")]
    changed = with_a_label_changed(held * 4, alphabet, random.Random(1))
    roots = list(subreg.read(data / ROOTS / "LearningData.txt"))
    some_roots = [root for n, root in enumerate(roots) if n % 5]
    tasks = [
        (some_roots, data / ROOTS / "Features.txt", roots[::5], None),
        (words / "train0.txt", words / "features.csv", *quechua),
        (training, None, good[:5_000], bad[:5_000]),
        ([tree for n, tree in enumerate(trees) if n % 4], None, held, changed),
    ]

    def measure(name):
        cells, start = [], time.process_time()
        for sample, features, *tests in tasks:
            model = subreg.learn(sample, "robust", features=features)
            scores = subreg.evaluate(model, *tests)
            both = scores.good_accepted, scores.bad_rejected
            shares = " / ".join(f"{share:.1%}" for share in both if share is not None)
            cells.append(f"{shares} / {len(model.support)}".rjust(24))
        row(name, *cells, f"{time.process_time() - start:.0f} s")

    names = "Quechua roots", "Quechua words", "Hungarian", "Finnish trees"
    row("", *(name.rjust(24) for name in names))
    measure("the defaults")
    for name, values in {
        "search.EXCEPTION_PRICE": (1, 16),
        "search.NAT_PRICE": (0.5, 6),
        "search.LEAST_SCORE": (0, 0.05),
        "search.TIER_PENALTY": (0,),
        "search.LOCAL_ROOM": (1,),
        "search.LENIENCE": (1, 25),
        "search.PATIENCE": (1, 16),
        "blocks.BREADTH": (2,),
        "training.SEARCHED_ITEMS": (500, 10**6),
    }.items():
        for value in values:
            with patch(f"subreg.learners.robust.{name}", value):
                measure(f"{name.split('.')[-1]} = {value}")


def speed(data, scratch):
    """Whole commands: seconds, peak memory, times as long as mtsl"""
    roots = [data / ROOTS / "LearningData.txt", "--features", data / ROOTS / "Features.txt"]
    finnish, tenth = data / WIKIPRON["Finnish"], scratch / "tenth.txt"
    lines = [" ".join(word) + "\n" for word in different_words(finnish)]
    tenth.write_text("".join(lines[::10]), encoding="utf-8")
    for name, (path, *options) in {
        "Quechua roots, k=2": roots,
        "Quechua roots, k=3": [*roots, "-k", 3],
        "A tenth of WikiPron Finnish, IPA features": [tenth, "--features", "ipa"],
        "WikiPron Finnish, IPA features": [finnish, "--features", "ipa"],
        "English EWT dev": [data / f"{TREEBANKS['English EWT']}-ud-dev.conllu"],
    }.items():
        exact, _ = run_command("learn", path, rounds=2)
        seconds, peak = run_command("learn", path, "--learner", "robust", *options, rounds=2)
        row(name, f"{seconds:.1f} s", f"{peak:.0f} MB", f"{seconds / exact:.1f}")


if __name__ == "__main__":
    run_parts(quechua, harmony, wikipron, independent, treebanks, constants, speed)
