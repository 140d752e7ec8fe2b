import hashlib
import re

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from factorize.errors import FactorizeError
from factorize.formats.lines import read_lines
from factorize.labelling.labeller import Labeller
from factorize.preparation.input_settings import InputSettings
from factorize.preparation.manifest import SPLITS, DroppedPair, read_dropped, read_manifest
from factorize.preparation.new_text import prepare_new_text


def lines(path):
    return list(read_lines(path))


def without_factors(path):
    return re.sub(rb"\|[^ \n]*", b"", path.read_bytes())


def test_files_and_manifest(run, corpus, out, contents):
    manifest = run().manifest
    assert read_manifest(out) == manifest
    files = contents(out)
    del files["manifest.json"]
    assert {name: len(content) for name, content in files.items()} == manifest.files
    assert (
        manifest.inputs["source"]["sha256"]
        == hashlib.sha256(corpus.source[0].read_bytes()).hexdigest()
    )
    for split, size in zip(SPLITS, (53, 4, 3), strict=True):
        counts = manifest.splits[split]
        assert (counts.pairs, counts.source_tokens, sum(counts.verbs.values())) == (
            size,
            7 * size,
            size,
        )
        assert without_factors(out / f"{split}.factored.en") == files[f"{split}.en"]
        assert files[f"{split}.factored.fr"] == files[f"{split}.fr"]
    n = lines(out / "test.raw.en")[0].split()[-1][:-1]
    assert lines(out / "test.raw.fr")[0] == f"Le Conseil a adopté le texte {n} d' hier."
    assert lines(out / "test.fr")[0] == f"le Conseil a adopté le texte {n} d&apos; hier ."
    assert re.match(
        r"the\|NULL Council\|NULL adopted\|(UN)?BOUNDED", lines(out / "test.factored.en")[0]
    )
    assert not (out / ".prepare").exists()


HOSTILE = st.lists(
    st.sampled_from([*"\r\t\x0b\x0c\x1c\x85\u2028\ufeff\u00a0\0|&[<.\"' ", "was", "İ"])
).map("".join)
TEXT = HOSTILE | st.text(st.characters(codec="utf-8", exclude_characters="\n"))


@settings(max_examples=12)
@given(
    noise=st.lists(st.tuples(TEXT, TEXT, st.booleans()), max_size=25),
    normalize=st.booleans(),
    tokenize=st.booleans(),
)
def test_pairs_stay_paired_under_any_text(run, out, noise, normalize, tokenize):
    pairs = [(f"a zq{n}qz", f"b zq{n}qz") for n in range(100, 104)]
    for n, (source, target, marked) in enumerate(noise):
        mark = f" zq{n}qz " if marked else ""
        pairs.append((source + mark + target, target + mark + source))
    options = {"normalize": normalize, "tokenize": tokenize, "tune_size": 1, "test_size": 1}
    options["force"] = True  # most of these pairs may be dirt
    manifest = run(pairs, **options, list_dropped=True).manifest
    dropped = {int(row.split("\t")[0]) for row in lines(out / "dropped.tsv")[1:]}
    kept = []
    for split in SPLITS:
        assert without_factors(out / f"{split}.factored.en") == (out / f"{split}.en").read_bytes()
        marks = [
            [re.findall(r"zq\d+qz", line) for line in lines(path)]
            for path in out.glob(f"{split}.*[nr]")
        ]
        assert all(other == marks[0] for other in marks)
        kept += marks[0]
    expected = [
        re.findall(r"zq\d+qz", pair[0]) for n, pair in enumerate(pairs, 1) if n not in dropped
    ]
    assert sorted(kept) == sorted(expected)
    assert manifest.pairs_kept + sum(manifest.dropped.values()) == manifest.pairs_read == len(pairs)


DIRTY = [
    ("It met.", "Il a siégé."),
    ("", "Rien."),
    ("word " * 81, "mot " * 81),
    ("No", "non " * 10),
    ("It met .", "Il a siégé ."),
    ("It met.", "Il s'est réuni."),
]


def test_dropped_pairs_are_listed_by_line_and_reason(run, out):
    run(DIRTY, list_dropped=True)
    assert lines(out / "dropped.tsv")[1:] == [
        "2\tempty",
        "3\ttoo_long",
        "4\tratio",
        "5\tduplicate",
    ]


def test_dropped_pairs_keep_their_text_as_it_was_read(run, corpus, out):
    run(DIRTY)
    reasons = {2: "empty", 3: "too_long", 4: "ratio", 5: "duplicate"}
    assert read_dropped(out) == [
        DroppedPair(line, reason, *DIRTY[line - 1], corpus=str(corpus.source[0]))
        for line, reason in reasons.items()
    ]


def test_of_a_frequent_reason_a_spread_sample_is_kept(run, out, monkeypatch):
    monkeypatch.setattr("factorize.preparation.selection.DROPPED_SAMPLE", 3)
    run(60, train_size=1)
    dropped = read_dropped(out)
    assert [(pair.line - 1) // 19 for pair in dropped] == [0, 1, 2]
    assert all(pair.source.endswith(f" {pair.line - 1}.") for pair in dropped)


@pytest.mark.parametrize("by_document", [False, True])
def test_held_out_sets_can_be_drawn_from_the_simple_past(run, write_corpus, tmp_path, by_document):
    verbs = ["adopted" if n % 10 == 0 else "will adopt" for n in range(200)]
    pairs = [(f"They {verb} text {n}.", f"Le texte {n} du jour.") for n, verb in enumerate(verbs)]
    write_corpus(tmp_path / "corpus", pairs)
    (tmp_path / "ids").write_text("".join(f"{n // 10}\n" for n in range(200)))
    options = {"test_with": "simple-past", "documents": tmp_path / "ids" if by_document else None}
    splits = run(**options).manifest.splits
    assert [sum(split.verbs.values()) for split in splits.values()] == [13, 4, 3]
    assert [split.pairs for split in splits.values()] == [130 if by_document else 193, 4, 3]
    with pytest.raises(FactorizeError, match="20 usable pairs have a Simple Past verb"):
        run(**options, test_size=20)


def test_with_every_step_off_the_text_is_unchanged(run, corpus, out, contents):
    off = dict.fromkeys(["tokenize", "clean", "deduplicate", "truecase", "label"], False)
    run([(s.strip(), t.strip()) for s, t in DIRTY], **off)
    files = {name: text for name, text in contents(out).items() if text}
    del files["manifest.json"], files["train.origins.tsv"]
    assert files == {
        "train.en": corpus.source[0].read_bytes(),
        "train.fr": corpus.target[0].read_bytes(),
    }


def test_supplied_sets_are_whole_and_kept_out_of_all_training(run, out, write_corpus, tmp_path):
    pairs = [*DIRTY, ("THE COUNCIL adopted the text 7.", "Vive Zanzibar.")]
    source, target = write_corpus(tmp_path / "test", pairs)
    _, monolingual = write_corpus(
        tmp_path / "lm", [("", "vive Zanzibar ."), ("", ""), ("", "Le but.")]
    )
    files = {"test_source": source, "test_target": target, "monolingual": monolingual}
    manifest = run(**files, tune_size=0, test_size=None).manifest
    assert (out / "test.raw.en").read_bytes() == source.read_bytes()
    assert len(lines(out / "test.factored.en")) == len(pairs)
    assert manifest.dropped["held_out"] == 1
    assert "text 7 ." not in (out / "train.en").read_text()
    assert "Zanzibar" not in (out / "truecase-model.fr").read_text(encoding="utf-8")
    assert lines(out / "monolingual.fr") == ["le but ."]
    assert manifest.monolingual == {"lines": 1, "tokens": 3, "dropped": {"empty": 1, "held_out": 1}}


def test_the_tagger_sees_the_original_case(run, monkeypatch):
    first_words, label_tokens = set(), Labeller.label_tokens

    def watched(self, sentences):
        first_words.update(sentence[0] for sentence in sentences)
        return label_tokens(self, sentences)

    monkeypatch.setattr(Labeller, "label_tokens", watched)
    run()
    assert first_words == {"The"}


def test_documents_are_not_divided(run, out, tmp_path):
    documents = tmp_path / "documents"
    documents.write_text("".join(f"sitting {n // 5}\t{n}\n" for n in range(60)))
    run(documents=documents)
    for split in ("tune", "test"):
        numbers = [int(line.split()[-2]) for line in lines(out / f"{split}.en")]
        assert (len(numbers), len({n // 5 for n in numbers})) == (5, 1)


def test_a_corpus_without_documents_cannot_be_split_by_them(run):
    with pytest.raises(FactorizeError, match="give --documents"):
        run(by_document=True)


def test_train_size_samples_and_warns_when_short(run):
    manifest = run(train_size=2).manifest
    assert (manifest.splits["train"].pairs, manifest.dropped["not_sampled"]) == (2, 51)
    warnings = []
    run(train_size=54, warn=warnings.append)
    assert warnings == ["only 53 pairs are left for training, fewer than --train-size."]


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("sockeye", {"train.sockeye.en.factor1", "test.sockeye.en.factor1"}),
        ("marian", {"train.marian.en.fsv"}),
        ("opennmt", set()),
    ],
)
def test_neural_formats_equal_new_text_prepared_alike(run, out, tmp_path, name, files):
    manifest = run(format=name).manifest
    assert files <= manifest.files.keys()
    prepare_new_text(
        InputSettings(folder=out, source=out / "test.raw.en", output=tmp_path / "new"), print
    )
    assert (
        lines(tmp_path / "new") == lines(out / f"test.{name}.en") != lines(out / "test.factored.en")
    )
    assert len(lines(out / f"train.{name}.en")) == 53


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"source": None, "target": None}, "give a corpus"),
        ({"tune_source": "a"}, "--tune-target go together"),
        ({"language": "../fr"}, "--language"),
        ({"language": "English"}, "always English"),
        ({"min_tokens": 90}, "--min-tokens"),
        ({"max_ratio": float("nan")}, "--max-ratio"),
        ({"label": False, "format": "marian"}, "--format needs labels"),
        ({"label": False, "factor": "tense"}, "--factor needs labels"),
        ({"large": True}, "boundedness-large"),
        ({"factor": "aspect"}, "Give boundedness or tense"),
        ({"tune_size": -1}, "--tune-size is a whole number"),
        ({"tune_size": 0, "test_size": 0, "test_with": "simple-past"}, "none are"),
        ({"columns": (2, 3)}, "--columns chooses"),
        ({"columns": "src"}, "two names or numbers"),
        ({"draw_from": "b.en"}, "names one of the corpora"),
        ({"source": ["a", "b"]}, "as many of one"),
        ({"corpus": ["a", "a"]}, "given twice"),
        ({"test_source": "a", "test_target": "b"}, "Give one"),
        ({"jobs": 2, "scheduler": "x"}, "Give one"),
    ],
)
def test_contradictory_options_are_refused(corpus, options, message):
    with pytest.raises(FactorizeError, match=message):
        evolve(corpus, **options)


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        (9, "too small: 9 usable pairs"),
        (0, "holds no sentences"),
        ([("", "")], "none of the 1 pairs"),
        ([("It|NULL met|BOUNDED", "Il")], "already has factors"),
    ],
)
def test_an_unusable_corpus_leaves_no_output(run, out, contents, pairs, message):
    with pytest.raises(FactorizeError, match=message):
        run(pairs, tune_size=None, test_size=None)
    assert not contents(out)
