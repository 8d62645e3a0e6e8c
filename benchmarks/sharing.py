"""What a shared model gives back: `SUBREG_DATA=... python benchmarks/sharing.py`."""

import json
import logging
import random
import shutil
import time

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


def given_back(path, words):
    try:
        return len(set(subreg.sample(subreg.load(path), len(words))) & set(words))
    except subreg.LimitExceeded:
        return "refused"


def table(data, scratch, size):
    logging.disable(logging.WARNING)
    rows = (data / "words/wikipron/fin_latn_broad.tsv").read_text(encoding="utf-8").splitlines()
    lexicon = sorted({tuple(line.split("\t")[1].split()) for line in rows})
    words = random.Random(0).sample(lexicon, size)
    bad = sorted({word[::-1] for word in words} - set(lexicon))
    model_file, alone = scratch / "model.json", scratch / "alone.json"
    row("", "withheld", "given back", "CPU s")
    for name, options in LEARNERS:
        label = name + "".join(f" {option}={value}" for option, value in options.items())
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


if __name__ == "__main__":
    run_parts(small, large)
