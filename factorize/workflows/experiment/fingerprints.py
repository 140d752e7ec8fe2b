"""A hash of the code that a function runs, so that a step is redone when that code changes.

It covers the definitions that the function can reach by name in its package, the package's data
files that they name, and the versions of the libraries that decide results. Comments, docstrings,
error messages and all other code are left out, since redoing a step can take hours.
"""

import ast
import hashlib
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from pathlib import Path

# Every step uses these to move lines and report faults, and no result depends on how they do it.
_PLUMBING = {"errors", "files", "memo", "corpus.lines", "workflows.shards"}
# From the name by which code imports or loads a library to its distribution.
_LIBRARIES = {
    "thot": "sil-thot",
    "sacremoses": "sacremoses",
    "sacrebleu": "sacrebleu",
    "spacy": "spacy",
    "fr_core_news_md": "fr_core_news_md",
    "es_core_news_md": "es_core_news_md",
}

Name = tuple[str, str]  # a module, and a name in it


@dataclass
class _Module:
    definitions: dict[str, list[ast.stmt]] = field(default_factory=dict)
    imports: dict[str, Name] = field(default_factory=dict)  # by the name that this module uses


class _WithoutProse(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        is_docstring = isinstance(node.value, ast.Constant)
        return None if is_docstring else node

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        return ast.Raise()


def _parse(file: Path) -> _Module:
    tree = _WithoutProse().visit(ast.parse(file.read_bytes()))
    module = _Module()
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            names = [statement.name]
        else:
            variables = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
            names = [node.id for node in variables if isinstance(node.ctx, ast.Store)]
        for name in names:
            module.definitions.setdefault(name, []).append(statement)
    for node in ast.walk(tree):  # a function may have imports of its own
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                module.imports[alias.asname or alias.name] = node.module or "", alias.name
        elif isinstance(node, ast.Import):
            for alias in node.names:
                module.imports[alias.asname or alias.name] = alias.name, ""
    return module


class _Package:
    """The source and data files of a package. They are read, and never imported."""

    def __init__(self, name: str, folder: Path) -> None:
        self._name, self._folder = name, folder
        self._module = cache(self._read_module)
        self._data_named = cache(self._hash_data)

    def _read_module(self, name: str) -> _Module | None:
        top, _, inner = name.partition(".")
        if top != self._name or inner in _PLUMBING:
            return None
        path = self._folder.joinpath(*inner.split("."))
        files = [file for file in (path / "__init__.py", path.with_suffix(".py")) if file.is_file()]
        return _parse(files[0]) if files else None

    def _hash_data(self, name_or_suffix: str) -> list[str]:
        """Hash the data files whose path has this part, or whose name ends so."""
        return [
            hashlib.sha256(file.read_bytes()).hexdigest()
            for file in self._folder.rglob("*")
            if name_or_suffix in (*file.relative_to(self._folder).parts, "".join(file.suffixes))
            and file.is_file()
            and file.suffix not in (".py", ".pyc")
        ]

    def _names_used(self, statement: ast.stmt, home: str, module: _Module) -> Iterator[Name]:
        for node in ast.walk(statement):
            if isinstance(node, ast.Name):
                yield home, node.id
            elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
                # In `phrases.bare`, the name before the dot may be an imported module.
                owner = module.imports.get(node.value.id, ())
                yield ".".join(filter(None, owner)), node.attr
        for text in _strings(statement):
            # `package.module:name` is loaded when it is needed, and so is a library by its name.
            loaded, _, name = text.partition(":")
            yield loaded, name

    def dependencies(self, start: Name) -> Iterator[str]:
        """Yield the text, hash or version of all that this definition can reach."""
        waiting, seen = [start], set()
        while waiting:
            home, name = current = waiting.pop()
            if current in seen:
                continue
            seen.add(current)
            if library := _LIBRARIES.get(home.partition(".")[0]):
                with suppress(metadata.PackageNotFoundError):
                    yield f"{library} {metadata.version(library)}"
            if not (module := self._module(home)):
                continue
            if name in module.imports:
                waiting.append(module.imports[name])
            for statement in module.definitions.get(name, ()):
                yield (code := ast.unparse(statement))
                waiting += self._names_used(statement, home, module)
                if "__file__" in code:
                    for text in filter(None, _strings(statement)):
                        yield from self._data_named(text)


def _strings(statement: ast.stmt) -> list[str]:
    constants = (node.value for node in ast.walk(statement) if isinstance(node, ast.Constant))
    return [value for value in constants if isinstance(value, str)]


@cache
def _package(name: str) -> _Package:
    return _Package(name, Path(sys.modules[name].__path__[0]))


@cache
def code_fingerprint(function: Callable[..., None]) -> str:
    """Hash what a module-level function of a package depends on. Moving code changes nothing."""
    package = _package(function.__module__.partition(".")[0])
    parts = set(package.dependencies((function.__module__, function.__name__)))
    return hashlib.sha256(repr(sorted(parts)).encode()).hexdigest()
