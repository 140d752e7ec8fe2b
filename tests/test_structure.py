"""Imports follow the way the data goes."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import factorize

PACKAGE = Path(factorize.__file__).parent
ORDER = [
    "formats",
    "text",
    "jobs",
    "labelling",
    "tenses",
    "preparation",
    "evaluation",
    "sheets",
    "training",
    "systems",
    "demo",
    "cli",
]


def module_name(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(
        ".__init__"
    )


MODULES = {module_name(path): path for path in PACKAGE.rglob("*.py")}
del MODULES["factorize"], MODULES["factorize.__main__"]


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                yield submodule if submodule in MODULES else node.module
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


GRAPH = {name: set(imports_of(path)) & MODULES.keys() for name, path in MODULES.items()}


def stage(module):
    part = module.split(".")[1]
    return ORDER.index(part) if part in ORDER else -1


def test_no_stage_imports_a_later_one():
    assert [(a, b) for a, imported in GRAPH.items() for b in imported if stage(b) > stage(a)] == []


def test_there_is_no_cycle():
    assert set(TopologicalSorter(GRAPH).static_order()) == MODULES.keys()
