import pytest

from running_workbench import Tab, running


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running(tmp_path_factory.mktemp("workbench")) as started:
        yield started


@pytest.fixture(scope="module")
def tab(server):
    return Tab(server)
