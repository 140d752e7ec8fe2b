"""The commands that the README shows work, and the links of the docs lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from experiments.command_reference import PAGE, reference
from experiments.data import ROOT
from experiments.measures.translation.judging import RIGHT, read_judgements
from factorize.demo import SAMPLE

README = (ROOT / "README.md").read_text("utf-8")
ENVIRONMENT = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", README, re.DOTALL)


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("block", blocks("console"), ids=lambda block: block.split()[1])
def test_console_blocks(block, tmp_path):
    shutil.copytree(SAMPLE, tmp_path / "factorize-demo")
    lines = block.splitlines()
    script = "\n".join(line.removeprefix("$ ") for line in lines if line.startswith("$ "))
    shown = {line for line in lines if not line.startswith("$ ")}
    assert shown <= set(run("sh", "-ec", script, cwd=tmp_path).splitlines())


def test_the_headline_is_the_share_of_wrong_verbs_in_the_stored_judgements():
    judged = read_judgements("europarl")
    tense, baseline = (
        100 * sum(row[system] != RIGHT for row in judged) / len(judged)
        for system in ("tense", "baseline")
    )
    assert f"gets {tense:.1f}% of the Simple Past verbs wrong" in README
    assert f"on Europarl, and {baseline:.1f}% without it" in README


def test_the_python_block(tmp_path):
    (block,) = blocks("python")
    assert "was|UNBOUNDED" in run(sys.executable, "-c", block, cwd=tmp_path)


@pytest.mark.skipif(not shutil.which("just"), reason="needs just")
@pytest.mark.parametrize("source", [[], ["my source.en"]], ids=["plain", "with a source"])
def test_mt_eval_passes_paths_and_options_on(tmp_path, source):
    shutil.copytree(SAMPLE, tmp_path, dirs_exist_ok=True)
    (tmp_path / "source.en").rename(tmp_path / "my source.en")
    files = ["reference.fr", "baseline.fr", "aspect.fr", *source]
    recipe = ["just", "--justfile", ROOT / "justfile", "mt-eval"]
    output = run(*recipe, *files, "--json", "--no-tense", cwd=tmp_path)
    assert ('"simple_past"' in output, '"all"' in output) == (bool(source), True)


def leads_somewhere(page, file, anchor):
    target = page.parent / file if file else page
    if not anchor or not target.exists():
        return target.exists()
    headings = re.findall(r"^#+ (.+)", target.read_text("utf-8"), re.MULTILINE)
    return anchor in {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}


def test_links_between_pages():
    pages = [ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("experiments/**/*.md")]
    broken = [
        (page.name, *link)
        for page in pages
        for link in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
        if not leads_somewhere(page, *link)
    ]
    assert broken == []


def test_the_command_reference_names_every_option():
    def options(text):
        return set(re.findall(r"^(?:## .+|  (?:-\w, )?--[\w-]+)", text, re.MULTILINE))

    assert options(PAGE.read_text("utf-8")) == options(reference()), "run `just docs`"
