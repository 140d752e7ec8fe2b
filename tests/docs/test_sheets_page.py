"""The worked example of docs/sheets.md prints what the page shows."""

import re
import shlex
import shutil

import pytest
from openpyxl import load_workbook

from experiments.data import ROOT
from factorize.demo import SAMPLE
from factorize.tenses import target_language

PAGE = (ROOT / "docs" / "sheets.md").read_text("utf-8").replace("\\\n", "")
# The sample's verbs that have the wrong aspect.
WRONG = re.compile("adoptait|pas eu|marchaient|étaient signés|pas connu|a eu besoin|souvent inondé")


def fill(path):
    workbook = load_workbook(path)
    for _, _, verb, *cells, _, _ in workbook["Verbs"].iter_rows(min_row=2):
        for translation, answer in zip(cells[::2], cells[1::2], strict=True):
            if translation.value:
                is_wrong = WRONG.search(translation.value) and verb.value != "said"
                answer.value = "aspect" if is_wrong else "right"
    workbook.save(path)


@pytest.mark.skipif(not target_language("fr").is_installed(), reason="needs the French pipeline")
def test_the_worked_example(tmp_path, cli):
    folder = shutil.copytree(SAMPLE, tmp_path / "demo")
    export, score = re.findall(r"```console\n\$ factorize (.*?)\n(.*?)```", PAGE, re.DOTALL)
    for command, shown in export, score:
        done = cli(*shlex.split(command), cwd=folder)
        assert (done.stdout + done.stderr).split() == shown.split()
        fill(folder / "errors.xlsx")
