import pytest
from running_workbench import Tab, running


@pytest.fixture(autouse=True, scope="module")
def extra():
    for package in ("flask", "waitress", "panphon"):
        pytest.importorskip(package, reason="needs the extra app")


@pytest.fixture(scope="module")
def server(extra, tmp_path_factory):
    with running(tmp_path_factory.mktemp("workbench")) as started:
        yield started


@pytest.fixture(scope="module")
def tab(server):
    return Tab(server)
