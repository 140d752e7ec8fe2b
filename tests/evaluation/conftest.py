import pytest

from factorize.files import write_lines
from factorize.workflows.compare import CompareSettings, compare_files

# Source, reference, baseline. The system is the reference, but for one wrong word.
SENTENCES = [
    (
        "The school was|U closed|U at night",
        "L'école était fermée la nuit",
        "L'école a été fermée la nuit",
    ),
    (
        "The minister had|U a good idea",
        "Le ministre avait une bonne idée",
        "Le ministre a eu une bonne idée",
    ),
    (
        "My father worked|U in the city",
        "Mon père travaillait dans la ville",
        "Mon père a travaillé dans la ville",
    ),
    (
        "The people wanted|U a new law",
        "Le peuple voulait une nouvelle loi",
        "Le peuple veut une nouvelle loi",
    ),
    (
        "The council adopted|B the report",
        "Le conseil a adopté le rapport",
        "Le conseil a adopté ce rapport",
    ),
    (
        "The president signed|B the text",
        "Le président a signé le texte",
        "Le président signait le texte",
    ),
    ("The situation is very serious", "La situation est très grave", "La situation est bien grave"),
]


def factored(sentence):
    labels = {"": "NULL", "B": "BOUNDED", "U": "UNBOUNDED"}
    tokens = (token.partition("|") for token in f"{sentence} .".split())
    return " ".join(f"{word}|{labels[label]}" for word, _, label in tokens)


@pytest.fixture
def lines():
    source, reference, baseline = zip(*SENTENCES, strict=True)
    reference = [f"{line}." for line in reference]
    return {
        "source": list(map(factored, source)),
        "reference": reference,
        "baseline": [f"{line}." for line in baseline],
        "system": [line.replace("ville", "cité") for line in reference],
    }


@pytest.fixture
def files(tmp_path, lines):
    """Call it to write the test set, with other lines, or None, for some of its files."""

    def write(**changed):
        texts = {name: text for name, text in (lines | changed).items() if text is not None}
        for name, text in texts.items():
            write_lines(tmp_path / name, text)
        return {name: tmp_path / name for name in texts}

    return write


@pytest.fixture
def run(files, lines):
    """Call it with changed files, outputs and settings, all by name."""

    def compare(**options):
        paths = files(**{name: options.pop(name) for name in lines if name in options})
        outputs = {name: options.pop(name, None) for name in ("report", "latex", "plots")}
        return compare_files(
            references=[paths["reference"]],
            baselines=[paths["baseline"]],
            systems=[paths["system"]],
            source=paths.get("source"),
            settings=CompareSettings(**{"tense": False, "samples": 200} | options),
            **outputs,
        )

    return compare


@pytest.fixture
def tense_extra(spacy_model):
    spacy_model("fr_core_news_md")
    pytest.importorskip("thot", reason="needs the tense extra")
