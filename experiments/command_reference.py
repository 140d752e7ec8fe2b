"""Write docs/commands.md from the commands' own help."""

from collections.abc import Iterator
from typing import Any

import typer

from experiments.data import ROOT
from factorize.cli import app
from factorize.formats.files import write_text

PAGE = ROOT / "docs" / "commands.md"
INTRODUCTION = """# Commands

This page shows what `--help` prints for each command. [The Python functions](python.md) take the
same options. `just docs` writes the page from the code.

Every command writes its data to stdout, and its progress, summaries and errors to stderr. It exits
with status 0 if it succeeds, 1 if it refuses its input or fails, and 2 if the command line has a
mistake. `compare --fail-if-worse` exits with 3 if a system is worse.

`factorize --install-completion` makes your shell complete the commands and options.

```text
$ factorize --help
{overview}
```
"""


def _context(command: Any, name: str, parent: Any = None) -> Any:
    return command.context_class(command, info_name=name, parent=parent, terminal_width=110)


def sections(command: Any, name: str, parent: Any = None) -> Iterator[str]:
    context = _context(command, name, parent)
    if hasattr(command, "commands"):
        for child in command.list_commands(context):
            yield from sections(command.get_command(context, child), child, context)
    else:
        yield f"\n## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"


def reference() -> str:
    command: Any = typer.main.get_command(app)
    overview = command.get_help(_context(command, "factorize"))
    return INTRODUCTION.format(overview=overview) + "".join(sections(command, "factorize"))


if __name__ == "__main__":
    write_text(PAGE, reference())
