"""What a shared model gives back: `SUBREG_DATA=... python benchmarks/sharing.py`."""

import json
import logging
import random
import shutil
import time
from itertools import product

from measure import row, run_parts

import subreg

LEARNERS = [
    *((name, {}) for name in ("mtsl", "cutia", "robust", "weighted", "sl", "tsl", "sp")),
    *(("sl", {"k": k}) for k in (3, 4, 5)),
    *((name, {}) for name in ("kl", "forward", "backward", "forward-backward", "alergia", "rpni")),
    ("kl", {"k": 5}),
    ("bufia", {"features": "ipa", "max_features": 2}),
    ("mtsl", {"k": 3}),
    ("tsl", {"context": 2}),
    ("mtsl", {"context": 2}),
    ("edsm", {}),
]
REPEATED = [
    ("mtsl", {}),
    ("mtsl", {"k": 3}),
    ("mtsl", {"context": 2}),
    *(("sl", {"k": k}) for k in (3, 4, 5)),
    ("kl", {}),
    ("kl", {"k": 5}),
]
LEXICONS = {
    "Finnish": "wikipron/fin_latn_broad.tsv",
    "Turkish": "wikipron/tur_latn_broad.tsv",
    "Hungarian": "wikipron/hun_latn_narrow_filtered.tsv",
    "Shona": "shona-verbs/LearningData.txt",
}


def label_of(name, options):
    return name + "".join(f" {option}={value}" for option, value in options.items())


def given_back(path, words):
    try:
        return len(set(subreg.sample(subreg.load(path), len(words))) & set(words))
    except subreg.LimitExceeded:
        return "refused"


def lexicon_of(data, name):
    rows = (data / "words" / LEXICONS[name]).read_text(encoding="utf-8").splitlines()
    return sorted({tuple(line.split("\t")[-1].split()) for line in rows})


def table(data, scratch, size):
    logging.disable(logging.WARNING)
    lexicon = lexicon_of(data, "Finnish")
    words = random.Random(0).sample(lexicon, size)
    bad = sorted({word[::-1] for word in words} - set(lexicon))
    model_file, alone = scratch / "model.json", scratch / "alone.json"
    row("", "withheld", "given back", "CPU s")
    for name, options in LEARNERS:
        label = label_of(name, options)
        negatives = {"bad": bad} if name in ("rpni", "edsm") else {}
        model = subreg.learn(words, name, **options, **negatives)
        # The second time, no compiled code is left to load.
        subreg.save(model, model_file)
        start = time.process_time()
        subreg.save(model, model_file)
        seconds = f"{time.process_time() - start:.2f}"
        shutil.copy(model_file, alone)
        if "withheld" in json.loads(alone.read_text(encoding="utf-8")):
            row(label, "yes", 0, seconds)
        else:
            row(label, "no", given_back(alone, words), seconds)


def small(data, scratch):
    """500 Finnish words: whether the model is withheld, words given back, and time to save"""
    table(data, scratch, 500)


def large(data, scratch):
    """The same for 5,000 words"""
    table(data, scratch, 5_000)


def repeats_table(data, scratch, language, size):
    logging.disable(logging.WARNING)
    lexicon, generator = lexicon_of(data, language), random.Random(0)
    generator.shuffle(lexicon)
    words, new = lexicon[500 : 500 + size], lexicon[:500]
    # Short words tend to be the frequent ones.
    ranked = sorted(words, key=lambda word: len(word) + generator.gauss(0, 4))
    zipfian = [subreg.Item(word, weight=size // rank) for rank, word in enumerate(ranked, 1)]
    model_file, alone = scratch / "model.json", scratch / "alone.json"
    row(f"{language}, {len(words):,} words", "new accepted", "once", "twice", "Zipfian")
    for name, options in REPEATED:
        cells = []
        for sample in (words, words * 2, zipfian):
            subreg.save(model := subreg.learn(sample, name, **options), model_file)
            shutil.copy(model_file, alone)
            withheld = "withheld" in json.loads(alone.read_text(encoding="utf-8"))
            cells.append("withheld" if withheld else given_back(alone, words))
        accepted = sum(verdict.accepted for verdict in model.check(new, max_violations=0))
        row(label_of(name, options), f"{accepted / len(new):.1%}", *cells)


def repeats(data, scratch):
    """Words given back, if each is given once, twice, or as often as Zipf's law has it"""
    for language, size in product(("Finnish", "Turkish"), (500, 5_000)):
        repeats_table(data, scratch, language, size)


def held_out(data, scratch):
    """The same for two lexicons on which the measure was not tuned"""
    for language, size in product(("Hungarian", "Shona"), (500, 5_000)):
        repeats_table(data, scratch, language, size)


if __name__ == "__main__":
    run_parts(small, large, repeats, held_out)
