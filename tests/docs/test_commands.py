"""Every command that a page shows is one that factorize takes."""

import re
import shlex

import pytest
import typer

from experiments.data import ROOT
from factorize.cli import app

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def commands_of(page):
    for block in re.findall(r"```(?:sh|console)\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
        joined = block.replace("\\\n", " ")
        for line in re.findall(r"(?:^|\$ |\| )factorize ([^|>\n]+)", joined, re.MULTILINE):
            yield pytest.param(shlex.split(line, comments=True), id=f"{page.stem}: {line[:30]}")


def parse(words):
    command, context = typer.main.get_command(app), None
    while hasattr(command, "commands"):
        context = command.context_class(command, parent=context)
        _, command, words = command.resolve_command(context, words)
    return command.make_context(command.name, words, parent=context).params


@pytest.mark.parametrize("words", [words for page in PAGES for words in commands_of(page)])
def test_the_command_is_taken(words):
    assert parse(words)


def test_an_unknown_option_would_be_noticed():
    with pytest.raises(Exception, match="--uncertain"):
        parse(["sheet", "new", "a.en", "-o", "a.xlsx", "--uncertain"])
