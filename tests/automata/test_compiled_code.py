"""The cache of compiled code, tried on a small package of kernels."""

import os
import shutil
import subprocess
import sys

import pytest

KERNEL = """
from part import NUMBER
from subreg.core.compiler import kernel

@kernel
def number():
    return NUMBER

print(number(), sum(number.stats.cache_hits.values()))
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "main.py").write_text(KERNEL)
    (tmp_path / "part.py").write_text("NUMBER = 1")

    def run(**variables):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")} | variables
        command = [sys.executable, "-B", tmp_path / "main.py"]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    return run


def test_a_kernel_is_kept_until_its_neighbour_changes(run, tmp_path):
    assert [run().stdout for _ in range(2)] == ["1 0\n", "1 1\n"]
    (tmp_path / "part.py").write_text("NUMBER = 2")
    assert run().stdout == "2 0\n"


def test_a_kernel_runs_where_no_folder_can_be_written(run, tmp_path):
    blocked = tmp_path / "__pycache__"
    blocked.write_text("")
    done = run(NUMBA_CACHE_DIR=str(blocked), HOME=str(blocked), XDG_CACHE_HOME=str(blocked))
    assert done.stdout == "1 0\n"


def test_a_file_that_was_cut_short_names_the_folder_to_delete(run, tmp_path):
    run()
    for pattern, kept in [("*.nbi", 0), ("*.nbc", 3)]:
        path = min(tmp_path.rglob(pattern))
        whole = path.read_bytes()
        path.write_bytes(whole[:kept])
        assert f"{path.parent}: the compiled code in this folder is damaged" in run().stderr
        path.write_bytes(whole)
    shutil.rmtree(path.parent)
    assert run().stdout == "1 0\n"
