"""What each command's first run spends on compiling: `python benchmarks/compiling.py [WORD...]`.

Each runs with an empty cache of compiled code, and then again. Naming words runs only the commands
that hold one of them.
"""

import contextlib
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import row, run_command

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
FEATURES = "--features examples/lexicon-features.csv"
FOR_WORDS = "mtsl cutia sl tsl sp kl forward backward forward-backward".split()

# Each of these saves a model that later commands read.
LEARNING = [
    f"learn examples/lexicon.txt --learner weighted {FEATURES} -o weighted.json",
    f"learn examples/lexicon.txt --learner robust {FEATURES} -o robust.json",
    "learn english.trees --split-labels : --learner robust -o syntax.json",
    "learn examples/movement.trees -o movement.json",
    "learn latin.txt --learner alergia -o alergia.json",
]
OTHERS = [
    *(f"learn examples/harmony.txt --learner {name}" for name in FOR_WORDS),
    "learn examples/harmony.txt -k 3",
    "learn examples/harmony.txt --context 2",
    "learn examples/harmony.txt --learner rpni --bad bad.txt",
    "learn examples/harmony.txt --learner edsm --bad bad.txt",
    "learn latin.txt --learner functional",
    "learn bad.txt --learner complete --complete-to 16",
    f"learn examples/lexicon.txt --learner bufia {FEATURES}",
    "learn examples/lexicon.txt --learner weighted -k 3",
    "learn examples/lexicon.txt --learner robust -k 3",
    "learn english.trees --split-labels : --learner weighted",
    "learn examples/movement.trees --learner bufia --daughters",
    "show movement.json --canonical",
    "check weighted.json examples/lexicon.txt",
    "check syntax.json examples/english-test.trees",
    "explain weighted.json 1",
    "explain syntax.json 1",
    "evaluate weighted.json examples/lexicon-ratings.csv --column word --rating-column rating",
    "evaluate --learner mtsl --learner robust --learner weighted --good examples/lexicon.txt",
    "compare syntax.json examples/english.lexicon",
    "compare alergia.json stress:latin",
    "sample examples/english.lexicon -n 100",
    "sample movement.json --method representative",
    "sample heinz:arabic-classical --method representative --context 2",
    "classify stress:latin",
    "classify movement.json",
    "diagnose stress:latin latin.txt",
    *(
        f"sweep --learner {names} stress:latin -o runs.csv --sizes 20 --jobs 1"
        for names in ("kl", "mtsl", "functional", "kl,mtsl,functional,alergia")
    ),
    f"cooccurrence examples/lexicon.txt {FEATURES}",
    "violations weighted.json examples/lexicon.txt",
    "nonce weighted.json -n 3 --template CVCV --violates 1",
    "draw syntax.json --data examples/english-test.trees --number 2 -o tree.svg",
    "report weighted.json -o page.html",
    "report robust.json -o page.html",
    "report syntax.json examples/english-test.trees -o page.html",
    "stress learn examples/transcribed.txt",
    "stress identify examples/stressed-words.txt",
]


def timed(command):
    # A sweep would resume its last table.
    Path("runs.csv").unlink(missing_ok=True)
    return run_command(*shlex.split(command), rounds=1)[0]


def measure(wanted):
    Path("examples").symlink_to(EXAMPLES)
    Path("bad.txt").write_text("aaaaaaaaaaaaaaaa\n")
    for name, model in {
        "english.trees": "examples/english.lexicon",
        "latin.txt": "stress:latin",
    }.items():
        with open(name, "w") as stream:
            subprocess.run(
                [sys.executable, "-m", "subreg", "sample", model, "-n", "300"],
                stdout=stream,
                check=True,
            )
    row("", "first run", "second", "compiling")
    for number, command in enumerate(LEARNING + OTHERS):
        if not wanted or any(word in command for word in wanted):
            os.environ["NUMBA_CACHE_DIR"] = str(Path(f"cache-{number}").resolve())
            first, second = timed(command), timed(command)
            row(command[:52], *(f"{own:.1f} s" for own in (first, second, first - second)))
        elif command in LEARNING:
            timed(command)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        measure(sys.argv[1:])
