import gc
import io
import json
import os
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from subreg.cli.main import main
from subreg.stress import catalogue

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# The oracles make millions of small objects, and each collection would scan all imported libraries.
gc.set_threshold(100_000)

_BROWSER_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
_DATA = Path(os.environ["SUBREG_DATA"]).resolve() if os.environ.get("SUBREG_DATA") else None


@pytest.fixture
def few_systems(monkeypatch):
    """Compiling the whole catalogue would take most of the time of a test of `stress learn`."""
    systems = [catalogue.find(name) for name in ("bulgarian", "creek", "latin", "pintupi")]
    monkeypatch.setattr(catalogue, "descriptions", lambda: systems)


@pytest.fixture(autouse=True, scope="session")
def _checksums_apart(tmp_path_factory):
    """Keep the checksums of the tests' outputs out of the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("checksums")
        patch.setattr("subreg.formats.checksums._cache_folder", lambda: str(folder))
        yield


@pytest.fixture
def data():
    if _DATA is None:
        pytest.skip("needs outside data: set SUBREG_DATA to its folder")
    return _DATA


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a file in a new working folder, byte for byte, and return its name."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs the extra test-pages")
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if program is None:
        pytest.skip("needs Chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=_BROWSER_FLAGS)


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def json_lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def run(write, capsys, monkeypatch):
    """Run the command in this process."""

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return Run(stopped.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def no_tree_automaton(monkeypatch):
    """As with a grammar that is too large for one."""
    for limit in ("EASY_TREE_STATES", "MAX_TREE_STATES"):
        monkeypatch.setattr(f"subreg.languages.trees.{limit}", 0)
