"""How soon the workbench answers: `SUBREG_DATA=... python benchmarks/workbench.py`."""

import time

from measure import row, run_parts
from running_workbench import Tab, running

TREE = "(VERB|root|Number=Sing (NOUN|nsubj|Number=Plur|Side=Left))"
# The file, the form, and what is typed.
TRIES = {
    "A word": (
        "words/wikipron/fin_latn_broad.tsv",
        {"question": "patterns", "features": "ipa"},
        "tɑlæ",
    ),
    "A word's stress": ("stressed/pt_BR.txt", {"question": "stress"}, "kaza"),
    "A tree": ("ud/finnish-tdt/fi_tdt-ud-dev.conllu", {"question": "agreement"}, TREE),
}


def seconds(job, *arguments, **keywords):
    start = time.perf_counter()
    job(*arguments, **keywords)
    return time.perf_counter() - start


def waits(data, scratch):
    """Seconds: to the first page; then to learn with the report, and to the first verdict"""
    start = time.perf_counter()
    with running(scratch) as server:
        assert server.ask("GET", "/")[0] == 200
        row("The first page", f"{time.perf_counter() - start:.2f}")
        tab = Tab(server)
        for name, (path, form, typed) in TRIES.items():
            tab.upload((data / path).name, (data / path).read_text(encoding="utf-8"))
            # The first run compiles.
            learning = [seconds(tab.answer, "learn", **form) for _ in range(2)][-1]
            judging = seconds(tab.answer, "judge", text=typed)
            row(name, f"{learning:.1f}", f"{judging:.3f}")


if __name__ == "__main__":
    run_parts(waits)
