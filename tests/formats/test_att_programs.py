"""AT&T text both ways, against OpenFst, foma, HFST and lttoolbox themselves."""

import random
import shutil
import subprocess
from pathlib import Path

import pytest

import subreg
from subreg import Automaton, InputError
from subreg.formats.models.att import symbol_table_lines

ALPHABETS = [
    ["a", "b", "w0.s2"],
    ["0", "1"],
    ["0", "7", "12", "0.5"],
    ["0", " ", ":"],
    ["@", "ε", "a b"],
    ["ε", "a"],
    ["t͡ʃ", "?", "#", "%", "\\", "--", "+Pl"],
]
SEEDS = range(4 * len(ALPHABETS))
WEIGHTS = ["0", "0", "0.5", "2", "-1.25", "1e-05"]


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)} on the PATH")


openfst = needs("fstcompile", "fstprint")
foma = needs("foma")
hfst = needs("hfst-txt2fst", "hfst-fst2txt", "hfst-fst2strings")


def call(*command, stdin=b""):
    return subprocess.run(command, input=stdin, capture_output=True, check=True, timeout=60).stdout


def machine(seed, alphabet=None):
    """Arcs, the first of them from the start 0, and final states. Now and then there is no word."""
    rng = random.Random(seed)
    labels = [*(alphabet or ALPHABETS[seed % len(ALPHABETS)]), None]
    arcs = [(state % 4, rng.choice(labels), rng.randrange(4)) for state in range(9)]
    return arcs, rng.sample(range(4), rng.choice([0, 1, 1, 1, 2, 2]))


def model_of(arcs, finals):
    return Automaton.from_arcs(arcs, [0], finals)


def words(arcs, finals, longest=4):
    """The short words, by walking the arcs."""
    reached, pending = set(), [(0, ())]
    while pending:
        state, word = step = pending.pop()
        if step not in reached and len(word) <= longest:
            reached.add(step)
            pending += [(q, (*word, s) if s else word) for p, s, q in arcs if p == state]
    return {word for state, word in reached if state in finals}


def exports():
    """Write each machine as m.att and m.syms, and give the words that it must have."""
    cases = [([], []), ([], [0]), *map(machine, SEEDS)]
    for arcs, finals in cases:
        subreg.save(model_of(arcs, finals), "m.att")
        yield words(arcs, finals)


def text_of(arcs, finals, label, rng=None):
    def weight():
        return [rng.choice(WEIGHTS)] if rng else []

    rows = [[p, q, label(s), label(s), *weight()] for p, s, q in arcs]
    rows += [[state, *weight()] for state in finals]
    return "".join("\t".join(map(str, row)) + "\n" for row in rows).encode()


def spelled(symbol):
    return symbol.replace(" ", "@_SPACE_@") if symbol else "@0@"


def may_be_unclear(arcs):
    labels = {symbol for _, symbol, _ in arcs}
    return "ε" in labels or labels <= {"0", "1", "7", "12", "0.5", None}


@pytest.fixture
def loads_as(write, caplog):
    def loads_as(printed, model):
        """Whether it loads as `model` at once. If not, it must after the step that it is told."""
        caplog.clear()
        try:
            if subreg.compare(write("printed.att", printed), model).equivalent:
                return True
            message = caplog.text
        except InputError as error:
            message = str(error)
        if "may be weights" in message:
            loaded = subreg.load("printed.att", weighted_acceptor=True)
        else:
            line = message.split("end the file with the line `")[1].split("`")[0]
            loaded = subreg.load(write("printed.att", printed + line.encode()))
        assert subreg.compare(loaded, model).equivalent, printed.decode()
        return False

    return loads_as


def words_in_openfst(longest=4):
    """Printed as numbers, so that it is OpenFst that says which arcs are empty."""
    compiled = call("fstcompile", "--isymbols=m.syms", "--osymbols=m.syms", "m.att")
    rows = [line.split() for line in call("fstprint", stdin=compiled).decode().splitlines()]
    table = Path("m.syms").read_text(encoding="utf-8").replace("@_SPACE_@", " ").splitlines()
    names = {number: name for name, number in (line.split("\t") for line in table)} | {"0": None}
    arcs = [(int(row[0]), names[row[3]], int(row[1])) for row in rows if len(row) == 4]
    return words(arcs, [int(row[0]) for row in rows if len(row) == 1], longest)


def run_foma(*commands):
    return call("foma", "-q", *(part for line in commands for part in ("-e", line)), "-s").decode()


def words_in_foma():
    """foma lists each word as one text, so it is made to put a bar after each symbol."""
    Path("foma.att").write_bytes(Path("m.att").read_bytes().replace(b"@_SPACE_@", b" "))
    listed = run_foma(
        "read att foma.att",
        "define M",
        'regex [M .o. [? 0:"|"]^<5].l;',
        "print words > words.txt",
    )
    assert "rror" not in listed
    text = Path("words.txt").read_text(encoding="utf-8")
    return {tuple(line.split("|")[:-1]) for line in text.splitlines()}


def words_in_hfst():
    compiled = call("hfst-txt2fst", "m.att")
    bars = call("hfst-regexp2fst", stdin=b'[? 0:"|"]^<5')
    Path("bars.hfst").write_bytes(bars)
    marked = call(
        "hfst-project",
        "-p",
        "output",
        stdin=call("hfst-compose", "-2", "bars.hfst", stdin=compiled),
    )
    text = call("hfst-fst2strings", stdin=marked).decode()
    return {tuple(line.split("|")[:-1]) for line in text.splitlines()}


EACH_PROGRAM = pytest.mark.parametrize(
    "compiled_words",
    [
        pytest.param(words_in_openfst, marks=openfst),
        pytest.param(words_in_foma, marks=foma),
        pytest.param(words_in_hfst, marks=hfst),
    ],
)


@EACH_PROGRAM
def test_an_export_compiles_to_the_same_words(write, compiled_words):
    for expected in exports():
        assert compiled_words() == expected, Path("m.att").read_text(encoding="utf-8")


@EACH_PROGRAM
def test_a_stress_transducer_compiles(run, write, compiled_words):
    text = run("stress", "transducer", "finnish").out
    write("m.att", text)
    write("m.syms", "\n".join(symbol_table_lines(text.splitlines())) + "\n")
    assert compiled_words() == set(subreg.sample("stress:finnish", max_length=4))


@openfst
@pytest.mark.parametrize("acceptor", [[], ["--acceptor"]])
@pytest.mark.parametrize("weighted", [False, True])
def test_what_openfst_prints_with_a_symbol_table(write, loads_as, acceptor, weighted):
    for seed in SEEDS:
        arcs, finals = machine(seed)
        labels = ["@0@", *map(spelled, ALPHABETS[seed % len(ALPHABETS)])]
        write("in.syms", "".join(f"{label}\t{n}\n" for n, label in enumerate(labels)))
        labels[0] = ["<eps>", "<epsilon>", "@0@"][seed % 3]
        write("out.syms", "".join(f"{label}\t{n}\n" for n, label in enumerate(labels)))
        text = text_of(arcs, finals, spelled, random.Random(seed) if weighted else None)
        text += f"0\t3\t{labels[1]}\t{labels[1]}\tInfinity\n".encode() * weighted
        compiled = call("fstcompile", "--isymbols=in.syms", "--osymbols=in.syms", stdin=text)
        tables = ["--isymbols=out.syms", "--osymbols=out.syms"]
        printed = call("fstprint", *acceptor, *tables, stdin=compiled)
        assert loads_as(printed, model_of(arcs, finals)) or may_be_unclear(arcs)


@openfst
@pytest.mark.parametrize("acceptor", [[], ["--acceptor"]])
@pytest.mark.parametrize("weighted", [False, True])
def test_what_openfst_prints_as_numbers(loads_as, acceptor, weighted):
    for seed in SEEDS:
        arcs, finals = machine(seed, ["1", "2", "30"])
        arcs = [(p, s, q) for p, s, q in arcs if s or p != q]
        # With one final state before the last arc, nothing but OpenFst can have written it.
        arcs, finals = [(0, "30", 1), *arcs, (3, "2", 4), (4, "1", 0)], finals or [1]
        text = text_of(arcs, finals, lambda s: s or "0", random.Random(seed) if weighted else None)
        printed = call("fstprint", *acceptor, stdin=call("fstcompile", stdin=text))
        assert loads_as(printed, model_of(arcs, finals))


@foma
@pytest.mark.parametrize("steps", [[], ["minimize net"]])
def test_what_foma_prints(write, loads_as, steps):
    for seed in SEEDS:
        arcs, finals = machine(seed)
        write("m.att", text_of(arcs, finals, lambda symbol: symbol or "@0@"))
        run_foma("read att m.att", *steps, "write att out.att")
        assert loads_as(Path("out.att").read_bytes(), model_of(arcs, finals)) or may_be_unclear(
            arcs
        )


@hfst
@pytest.mark.parametrize("step", ["hfst-fst2fst", "hfst-remove-epsilons"])
def test_what_hfst_prints(loads_as, step):
    for seed in SEEDS:
        arcs, finals = machine(seed)
        text = text_of(arcs, finals, spelled, random.Random(seed)).replace(b"-1.25", b"1.25")
        compiled = call(
            step, *["-t"] * (step == "hfst-fst2fst"), stdin=call("hfst-txt2fst", stdin=text)
        )
        assert loads_as(
            call("hfst-fst2txt", stdin=compiled), model_of(arcs, finals)
        ) or may_be_unclear(arcs)


@needs("lt-comp", "lt-print")
def test_what_lttoolbox_prints(write):
    write("m.att", "0\t1\tπ\tπ\n1\t2\ta\t@0@\n2\t3\tb\t@_SPACE_@\n3\t4\t@0@\t<n>\n4\n")
    call("lt-comp", "lr", "m.att", "m.bin")
    printed = write("printed.att", call("lt-print", "m.bin"))
    assert list(subreg.sample(printed)) == [("π", " ", "<n>")]
