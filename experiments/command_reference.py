"""Write docs/commands.md from the commands' own help."""

from collections.abc import Iterator
from typing import Any

import typer

from experiments.data import ROOT
from factorize.cli import app
from factorize.formats.files import write_text

PAGE = ROOT / "docs" / "commands.md"
INTRODUCTION = """# Commands

This is each command's `--help`; `just docs` rewrites the page. Data goes to stdout, and progress,
summaries and errors to stderr. A fault that you can repair exits with 1, a usage error with 2.
`factorize --install-completion` sets up completion in your shell.
[Python](python.md) has its own page.
"""


def sections(command: Any, name: str, parent: Any = None) -> Iterator[str]:
    context = command.context_class(command, info_name=name, parent=parent, terminal_width=110)
    if hasattr(command, "commands"):
        for child in command.list_commands(context):
            yield from sections(command.get_command(context, child), child, context)
    else:
        yield f"\n## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"


def reference() -> str:
    return INTRODUCTION + "".join(sections(typer.main.get_command(app), "factorize"))


if __name__ == "__main__":
    write_text(PAGE, reference())
