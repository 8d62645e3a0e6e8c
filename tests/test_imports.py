"""No module imports itself by way of others, even late or only for its types."""

import ast
from graphlib import TopologicalSorter

from helpers import ROOT


def test_there_is_no_import_cycle():
    paths = {
        ".".join(path.relative_to(ROOT / "src").with_suffix("").parts).removesuffix(
            ".__init__"
        ): path
        for path in (ROOT / "src/subreg").rglob("*.py")
    }
    graph = {name: set() for name in paths}
    for name, path in paths.items():
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                graph[name].update(alias.name for alias in node.names if alias.name in paths)
            elif isinstance(node, ast.ImportFrom) and node.module in paths:
                modules = (f"{node.module}.{alias.name}" for alias in node.names)
                graph[name].update(each if each in paths else node.module for each in modules)
    assert len(list(TopologicalSorter(graph).static_order())) == len(paths) > 100
