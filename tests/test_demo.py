import subprocess
import sys

from experiments.command_reference import PAGE, reference
from factorize.demo import SAMPLE


def test_the_demo_writes_files_that_the_other_commands_accept(cli, tmp_path):
    shown = cli("demo", "-o", tmp_path).stdout
    assert "adopted|BOUNDED" in shown
    assert "written as an illustration" in shown
    cli("check", tmp_path / "source.factored.en", "--target", SAMPLE / "reference.fr")
    assert "<html" in (tmp_path / "report.html").read_text("utf-8")
    assert (tmp_path / "sheet.xlsx").exists()


def test_the_demo_overwrites_no_corpus(cli, tmp_path):
    (tmp_path / "reference.fr").write_text("le mien\n")
    assert "would overwrite" in cli("demo", "-o", tmp_path, status=1).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["le mien\n"]


def test_help_imports_no_heavy_library():
    code = "import sys, factorize.cli as c; c.app(['-h'], standalone_mode=False)"
    code += "; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "factorize.cli.compare" in imported
    assert not {"numpy", "sacremoses", "sklearn", "rich", "xopen"} & set(imported)


def test_the_command_reference_is_current():
    assert PAGE.read_text("utf-8").split() == reference().split(), "run: just docs"
