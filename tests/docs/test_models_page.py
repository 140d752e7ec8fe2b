"""The page on models shows what its commands really print."""

import re
import shlex

from experiments.data import ROOT

_EXAMPLE = re.compile(r"```console\n\$ (?:echo|printf) '(.*?)' \| factorize (.*?)\n(.*?)```", re.S)


def test_the_examples_print_what_the_page_shows(cli):
    page = (ROOT / "docs" / "models.md").read_text("utf-8")
    examples = _EXAMPLE.findall(page)
    assert len(examples) == page.count("```console") > 0
    for text, arguments, shown in examples:
        done = cli(*shlex.split(arguments), stdin=text.replace("\\n", "\n"))
        explanations = [line for line in done.stderr.splitlines() if line.startswith("line ")]
        assert [*explanations, *done.stdout.splitlines()] == shown.splitlines()
