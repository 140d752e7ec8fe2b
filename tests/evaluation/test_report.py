import html
import json
import re
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factorize.evaluation.marking import Mark, mark_verbs
from factorize.text.tokenizer import tokenizer_for

HOSTILE = "<script>document.title='run'</script><img src=x> {{ 7 * 7 }} " + "w" * 300
# Runs in a copy of the report that has lost its security policy, so escaping alone is tested.
PROBE = """<script>onload = () => { document.body.textContent = JSON.stringify({
  title: document.title, text: document.body.textContent, scripts: document.scripts.length,
  images: [...document.images].map(image => image.naturalWidth),
  marks: [...document.querySelectorAll('mark.english')].map(mark => mark.textContent),
  overflow: document.documentElement.scrollWidth - innerWidth }) }</script>"""


def test_in_chromium(run, lines, tmp_path):
    chromium = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
    if not chromium:
        pytest.skip("needs Chromium")
    page = tmp_path / "report.html"
    comparison = run(report=page, preset="paper", system=[HOSTILE, *lines["system"][1:]])
    unguarded, removed = re.subn("<meta http-equiv.*", "", page.read_text(encoding="utf-8"))
    assert removed == 1
    page.write_text(unguarded.replace("</body>", f"{PROBE}</body>"), encoding="utf-8")
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    flags += ["--window-size=500,800", f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom"]
    done = subprocess.run([chromium, *flags, page.as_uri()], capture_output=True, timeout=180)
    seen = json.loads(html.unescape(re.search("<body>(.*)</body>", done.stdout.decode())[1]))
    assert (seen["scripts"], seen["title"]) == (1, "Baseline against system · factorize")
    assert HOSTILE in seen["text"]
    assert comparison.verdict in seen["text"]
    assert len(seen["images"]) == 3
    assert all(seen["images"])
    assert "was closedUNBOUNDED" in seen["marks"]
    assert seen["overflow"] <= 0


def test_the_page_needs_nothing_else_and_repeats(run, lines, tmp_path):
    pages = [tmp_path / "a.html", tmp_path / "b.html"]
    for page in pages:
        run(report=page, source=None, system=[HOSTILE, *lines["system"][1:]])
    text = pages[0].read_text(encoding="utf-8")
    assert "<script" not in text
    assert set(re.findall(r'(?:src|href)="(.{5})', text)) == {"data:", "#fail"}
    assert text == pages[1].read_text(encoding="utf-8")
    gained, lost = text.split("Sentences in which the system gained")[1].split(
        "Sentences in which the system lost"
    )
    assert "Line 1 " in lost
    assert "Line 1 " not in gained
    assert "Line 2 " in gained


def test_the_labels_of_the_source_are_explained(run, lines, tmp_path):
    source = [s.replace("|UNBOUNDED", "|IMP").replace("|BOUNDED", "|MINE") for s in lines["source"]]
    run(report=tmp_path / "report.html", source=source, baseline=None)
    text = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert re.search(r"IMP</th><td>4</td>\s*<td.*imparfait", text)
    assert re.search(r"MINE</th><td>2</td>\s*<td.*your own", text)
    assert "BOUNDED" not in text


@pytest.mark.parametrize("system", ["baseline", "system"])
def test_one_sentence_can_be_plotted(run, lines, tmp_path, system):
    one = {name: text[:1] for name, text in lines.items()} | {"system": lines[system][:1]}
    assert not run(**one, plots=tmp_path / "plots").difference().significant
    plots = {path.name: path.read_bytes()[:4] for path in (tmp_path / "plots").iterdir()}
    names = [
        "summary.pdf",
        "bleu.pdf",
        "subsets.pdf",
        "bootstrap-all.pdf",
        "bootstrap-simple-past.pdf",
    ]
    assert plots == dict.fromkeys(names, b"%PDF")


def test_latex(run, lines, tmp_path):
    source = [line.replace("|BOUNDED", "|A_$B") for line in lines["source"]]
    found = run(source=source, latex=tmp_path / "tables.tex")
    bleu, text = found.difference(), (tmp_path / "tables.tex").read_text(encoding="utf-8")
    assert f"All sentences & 7 & {bleu.baseline.score:.2f} & {bleu.system.score:.2f} & $+" in text
    assert r"A\_\$B verb & 2 &" in text
    assert r"95\% interval" in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_with_any_name(run, lines, tmp_path):
    almost = [*lines["system"][:4], *lines["baseline"][4:]]
    candidate = {"[a_b] 5% #1 & é": lines["system"], "*\\x{^~": almost}
    run(system=None, candidate=candidate, latex=tmp_path / "tables.tex")
    document = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "paper.tex").write_text(document + r"\input{tables}\end{document}")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, capture_output=True
    )
    assert done.returncode == 0, done.stdout.decode(errors="replace")


@given(st.text("ab '’.,<&é"), st.lists(st.sets(st.integers(0, 6), min_size=1), max_size=3))
def test_marking_loses_no_text(line, verbs):
    marks = [Mark(sorted(indices), "french", "tense") for indices in verbs]
    pieces = mark_verbs(line, tokenizer_for("fr").tokenize(line), marks)
    assert "".join(piece.text for piece in pieces).split() == line.split()
