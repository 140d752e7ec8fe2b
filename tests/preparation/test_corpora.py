"""Several corpora in one run, their dirt, and the inputs that are refused."""

import json
import os
import shutil
from collections import Counter
from pathlib import Path

import pytest

from factorize.errors import FactorizeError
from factorize.formats.lines import read_lines
from factorize.preparation.manifest import SPLITS, read_dropped, read_manifest

PAIRS = [
    ("The mayor opened the school.", "Le maire a ouvert l'école."),
    ("She thought that the water was cold.", "Elle pensait que l'eau était froide."),
    ("They paid 1,000.5 euros for 20 sacks.", "Ils ont payé 1 000,5 euros pour vingt sacs."),
    ("Article 5", "Article 5"),
]
GERMAN = "Die Kommission hat den Vorschlag des Rates angenommen."
DIRT = {
    "empty": ("The staff left the building.", "#N/A"),
    "untranslated": ("The mill closed in the spring.", "The mill closed in the spring."),
    "language": ("The Commission accepted the proposal.", GERMAN),
    "numbers": ("It closed in 1995.", "Il a fermé en 1959."),
    "no_words": ("1. - (2)", "1. - (2)"),
    "html": ("It closed.", "<p>Il a fermé.</p>"),
    "mojibake": ("It opened.", "Il a Ã©tÃ© ouvert."),
}
NO_TEXT = {"source": None, "target": None}
PLAIN = {"label": False, "truecase": False}


def lines(path):
    return list(read_lines(path))


def write_tsv(path, rows):
    path.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
    return path


def test_each_kind_of_dirt_is_dropped_and_can_be_kept(run, out):
    pairs = [*PAIRS, *PAIRS, *DIRT.values()]
    run(pairs, deduplicate=False, **PLAIN)
    assert {pair.reason: (pair.source, pair.target) for pair in read_dropped(out)} == DIRT
    for off in ({"filter": False}, {"clean": False}):
        assert run(pairs, deduplicate=False, **off, **PLAIN).manifest.pairs_kept == len(pairs)


def test_corpora_are_counted_apart_and_cleaned_together(run, corpus, out, tmp_path):
    again = ("The Council adopted the text 7.", "Le Conseil a adopté le texte 7 d' hier.")
    table = write_tsv(tmp_path / "a.tsv", [("en", "fr"), again, *PAIRS, DIRT["numbers"]])
    options = {"corpus": table, "draw_from": "corpus.en", "raw": True, "list_dropped": True}
    manifest = run(**options, **PLAIN).manifest
    counts = [
        (Path(each.name).name, each.pairs_read, each.kept, +Counter(each.dropped))
        for each in manifest.corpora
    ]
    assert counts == [
        ("a.tsv", 6, {"train": 4, "tune": 0, "test": 0}, {"duplicate": 1, "numbers": 1}),
        ("corpus.en", 60, {"train": 53, "tune": 4, "test": 3}, {}),
    ]
    assert lines(out / "dropped.tsv")[1:] == [f"2\tduplicate\t{table}", f"7\tnumbers\t{table}"]
    for split in SPLITS:
        origins = [row.split("\t") for row in lines(out / f"{split}.origins.tsv")]
        traced = [lines(Path(name))[int(line) - 1].split("\t")[0] for name, line, _ in origins]
        assert traced == lines(out / f"{split}.raw.en") != []


def test_source_and_target_may_be_repeated(cli, corpus, write_corpus, tmp_path, out):
    source, target = write_corpus(tmp_path / "b", [*PAIRS, DIRT["html"]])
    files = ["--source", corpus.source[0], "--target", corpus.target[0]]
    files += ["--source", source, "--target", target]
    done = cli("prepare", *files, "--tune-size", 0, "--test-size", 0, "--no-label", "-o", out)
    assert "html 1" in done.stderr
    assert len(lines(out / "train.fr")) == 64
    assert read_manifest(out).inputs.keys() == {"source", "target", "source_2", "target_2"}
    assert f"{source}:\n      5  It closed." in cli("show", out, "--dropped", "html").stdout


def test_columns_serve_the_corpora_that_have_them(run, out, tmp_path):
    rows = [("src", "mt", "ref"), *((source, "Autre chose.", ref) for source, ref in PAIRS[:2])]
    hub = tmp_path / "hub.jsonl"
    hub.write_text(json.dumps({"translation": dict(zip(["en", "fr"], PAIRS[2], strict=True))}))
    options = {"corpus": [write_tsv(tmp_path / "a.tsv", rows), hub], **NO_TEXT, **PLAIN}
    with pytest.raises(FactorizeError, match="src, mt, ref"):
        run([], **options)
    with pytest.raises(FactorizeError, match="no column rfe"):
        run([], **options, columns="src,rfe")
    run([], **options, columns="src,ref", raw=True)
    assert lines(out / "train.raw.fr") == [target for _, target in PAIRS[:3]]


@pytest.mark.parametrize(
    ("pairs", "cause"),
    [
        ([pair[::-1] for pair in PAIRS], "the sides are swapped"),
        ([(source, source) for source, _ in PAIRS], "both sides are English"),
        ([(source, GERMAN) for source, _ in PAIRS], "looks like 'de', not 'fr'"),
        ([PAIRS[0], DIRT["html"], DIRT["html"], DIRT["mojibake"]], "3 of its 4 pairs are bad"),
        ([PAIRS[0], *[("It met. " * 30, "Il a siégé. " * 30)] * 2], "may be paragraphs"),
    ],
)
def test_a_wrong_corpus_is_refused_unless_forced(run, out, contents, pairs, cause):
    with pytest.raises(FactorizeError, match=cause):
        run(pairs, **PLAIN)
    assert not contents(out)
    warnings = []
    manifest = run(pairs, force=True, warn=warnings.append, **PLAIN).manifest
    assert cause in warnings[0] and cause in manifest.forced[0]


def test_the_tune_set_may_not_be_the_test_set(run, write_corpus, tmp_path):
    tune = write_corpus(tmp_path / "tune", PAIRS)
    test = write_corpus(tmp_path / "test", [(f"1. {source}", ref) for source, ref in PAIRS])
    names = ("tune_source", "tune_target", "test_source", "test_target")
    with pytest.raises(FactorizeError, match="4 of its 4 different sentences are in the tune set"):
        run(60, **dict(zip(names, [*tune, *test], strict=True)), **PLAIN)


def test_a_corpus_too_small_for_the_sets_is_refused_though_others_are_large(run, tmp_path):
    with pytest.raises(FactorizeError, match="too small: 4 usable pairs"):
        run(corpus=write_tsv(tmp_path / "a.tsv", PAIRS), draw_from=tmp_path / "a.tsv", **PLAIN)


def test_the_targets_typography_is_learnt(run):
    pairs = [(f'He said "yes" {n} times!', f"Il a dit “oui” {n} fois!") for n in range(9)]
    assert run(pairs, **PLAIN).manifest.typography.quotes == ("“", "”")


def test_a_corrected_file_is_replaced_only_by_force(run, out):
    run(**PLAIN)
    reference = out / "test.raw.fr"
    corrected = reference.read_bytes().replace(b"hier", b"ici.")
    reference.write_bytes(corrected)
    with pytest.raises(FactorizeError, match=r"test.raw.fr: changed since.*--force"):
        run(**PLAIN)
    assert reference.read_bytes() == corrected
    warnings = []
    run(force=True, warn=warnings.append, **PLAIN)
    assert b"hier" in reference.read_bytes()
    assert warnings == [f"--force replaces your changes to {reference}."]


def test_a_folder_without_hashes_shows_a_correction_by_its_time(run, out):
    shutil.copytree(Path(__file__).parent / "prepared-v1", out, copy_function=shutil.copyfile)
    later = (out / "manifest.json").stat().st_mtime + 3600
    os.utime(out / "truecase-model.en", (later, later))
    with pytest.raises(FactorizeError, match=r"truecase-model.en: changed since"):
        run(**PLAIN)
    (out / "truecase-model.en").touch()
    assert run(**PLAIN).manifest == read_manifest(out)


def test_a_memory_beside_a_table_does_not_hide_a_mistyped_column(run, tmp_path):
    rows = [("en", "fr", "second"), *((source, "Autre chose.", ref) for source, ref in PAIRS)]
    memory = Path(__file__).parents[1] / "formats/cases/three-letters.tmx"
    corpora = [write_tsv(tmp_path / "a.tsv", rows), memory]
    with pytest.raises(FactorizeError, match="no column secnd"):
        run([], corpus=corpora, columns="en,secnd", **NO_TEXT, **PLAIN)
