"""Typography decides no verdict, and markup and shifted lines get none."""

import html
import json
import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from experiments.measures.evaluation.wmt14 import REFERENCE, SOURCE, SYSTEMS
from factorize.errors import FactorizeError
from factorize.evaluation.checks import check_outputs
from factorize.evaluation.texts import Text
from factorize.evaluation.typography import comparison_form, plain_typography
from factorize.formats.lines import read_lines
from factorize.text.tokenizer import tokenizer_for

AGAINST_CLEAN = "--reference ref.fr --system clean.fr --baseline"
FRENCH = [f"Le meunier a dit que la roue n° {n} était cassée." for n in range(100)]


def faults(output, reference=FRENCH, source=None):
    texts = [Text("ref", reference)], [Text("hyp", output)]
    english = source and Text("src", source)
    return check_outputs(*texts, source=english, force=True, warn=lambda _: None)


@pytest.mark.parametrize(("name", "as_written"), [("curly.fr", 26.93), ("entities.fr", 52.18)])
def test_the_same_words_are_no_difference(command, name, as_written):
    figures = json.loads(command(f"{AGAINST_CLEAN} {name} --json", case="same-words").stdout)
    bleu = figures["subsets"]["all"]["bleu"]
    assert (round(bleu["delta"], 2), bleu["delta_of_words"]) == (as_written, 0)
    assert (bleu["significant"], bleu["outcome"], bleu["p_value"]) == (False, "unclear", 1)
    assert figures["verdict"].startswith(
        "The system is not significantly different from the baseline in BLEU ("
    )
    assert figures["verdict"].endswith(f"in BLEU from +{as_written} to 0.00.")
    assert len(figures["ranking"]["groups"]) == 1
    gated = f"--reference ref.fr --baseline clean.fr --system {name} --fail-if-worse bleu,chrf"
    assert "*" not in command(gated, case="same-words").stdout


def test_typography_hides_no_loss_and_makes_no_gain(run, lines):
    reference, worse = lines["reference"] * 3, lines["baseline"] * 3
    escaped = [
        html.escape(line).replace("é", "&eacute;").replace("e", "&#101;", 1) for line in reference
    ]
    found = run(
        reference=reference, baseline=escaped, system=worse, source=None, fail_if_worse="bleu"
    )
    bleu = found.difference()
    assert bleu.delta > 0 > bleu.delta_of_words
    assert (bleu.outcome, bleu.significant, len(found.failures)) == ("lower", False, 1)
    assert "significantly worse" in found.verdict
    assert found.choice.startswith("Choose the baseline")


@pytest.mark.parametrize(
    "change",
    [
        str.lower,
        lambda line: unicodedata.normalize("NFD", line),
        tokenizer_for("fr").tokenize_to_text,
    ],
)
def test_case_accents_and_tokens_are_no_difference(run, lines, change):
    found = run(baseline=list(map(change, lines["system"])))
    assert found.difference().delta > 5
    assert (found.difference().delta_of_words, found.difference("chrf").delta_of_words) == (0, 0)


def test_normalize_changes_the_scores_and_says_so(command):
    options = f"{AGAINST_CLEAN} curly.fr --json"
    assert "--normalize" in command(options, case="same-words").stderr
    figures = json.loads(command(f"{options} --normalize", case="same-words").stdout)
    assert (figures["subsets"]["all"]["bleu"]["delta"], figures["warnings"]) == (0, [])
    assert all(text.endswith("|norm:typography") for text in figures["signatures"].values())


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Il dit\u202f: «\u00a0l’eau\u00a0» ?", 'Il dit: "l\'eau"?'),
        ("le ‘mot’ – juste…", "le “mot”—juste..."),
        ("aujourd&apos; hui , 5 % ( porte @-@ parole )", "aujourd’hui, 5% (porte‑parole)"),
        ("3\u202f000 sub\u00adven\u200btions &amp;amp; cœur", "3000 subventions & coeur"),
    ],
)
def test_same_words(one, other):
    assert comparison_form(one) == comparison_form(other)


@pytest.mark.parametrize(("one", "other"), [("l'eau", "leau"), ("1,5", "15"), ("a b", "ab")])
def test_other_words(one, other):
    assert comparison_form(one) != comparison_form(other)


def test_plain_typography():
    assert plain_typography("l' Union,  “jusqu ’ ici”") == "l'Union, \"jusqu'ici\""
    assert plain_typography("Er sagt »ja« und geht") == 'Er sagt "ja" und geht'


@pytest.mark.parametrize("change", [plain_typography, comparison_form])
@given(line=st.text("lqu3é ,:«»’'\"\u00a0-(%"))
def test_letters_and_digits_are_kept(change, line):
    assert list(filter(str.isalnum, change(line))) == list(filter(str.isalnum, line))


@pytest.mark.parametrize(
    ("name", "quoted"),
    [
        ("end-tokens.fr", "</s><pad>"),
        ("chat-tokens.fr", "<|im_end|>"),
        ("tags.fr", '<g id="1">'),
        ("mojibake.fr", "Ã©cole"),
    ],
)
def test_markup_is_refused_unless_forced(command, cli, name, quoted):
    with pytest.raises(FactorizeError, match=f"{name}:1: .*{re.escape(quoted)}"):
        command(f"{AGAINST_CLEAN} {name}", case="same-words")
    forced = json.loads(command(f"{AGAINST_CLEAN} {name} --force --json", case="same-words").stdout)
    assert re.search(f"--force.*{re.escape(quoted)}", forced["warnings"][0])


def test_json_lines_need_a_field(command):
    with pytest.raises(FactorizeError, match=r"src.*mt"):
        command(f"{AGAINST_CLEAN} output.jsonl", case="same-words")
    printed = command(f"{AGAINST_CLEAN} output.jsonl --field mt", case="same-words").stdout
    assert printed.endswith("has the same BLEU as the baseline.\n")


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ("{} |0-2|", "phrase spans"),
        ("7 ||| {} ||| LM0= -20.5 ||| -3.2", "n-best"),
        ("D-7\t-0.43\t{}", "fairseq"),
        ("{} vi@@ te", "subword"),
        ("▁{}", "subword"),
        ("<pad> {}</s>", "special tokens"),
        ("fra_Latn {}", "language tokens"),
        ("[{{'translation_text': '{}'}}]", "JSON"),
        ("{0}\t{0}", "tab-separated"),
        ("{} mill|UNK|UNK", "factors"),
    ],
)
def test_markup_is_refused_even_in_the_reference_but_not_in_a_few_lines(form, cause):
    marked = [form.format(line) for line in FRENCH]
    assert [cause in fault for fault in faults(marked)] == [True]
    assert [cause in fault for fault in faults(marked, marked)] == [True, True]
    assert faults([*marked[:4], *FRENCH[4:]]) == []


@pytest.mark.parametrize("form", ["Voici la traduction : {}", "**{}**", "{}\\n"])
def test_a_language_models_wrapping_is_refused(form):
    assert "wrapping" in faults([form.format(line) for line in FRENCH])[0]


@pytest.mark.parametrize("form", ["<b>{}</b>", "{} <unk>", "Accueil | {} et/ou|ou"])
def test_what_the_reference_has_too_is_text(form):
    marked = [form.format(line) for line in FRENCH]
    assert faults(marked, marked) == []


def test_swapped_and_empty_files_are_refused():
    assert "must be English" in faults(FRENCH, source=FRENCH)[0]
    english = ["The miller said that the wheel was broken."] * 100
    assert "looks English" in faults(FRENCH, english, english)[0]
    assert "most lines are empty" in faults(FRENCH, [""] * 100)[0]


def test_real_outputs_pass_but_not_with_a_lost_line_or_out_of_order(data):
    reference, source = list(read_lines(REFERENCE)), list(read_lines(SOURCE))
    outputs = [list(read_lines(path)) for path in SYSTEMS.values()]
    assert [faults(output, reference, source) for output in outputs] == [[]] * 4
    intact = outputs[0][:500]
    (shift,) = faults([*intact[:399], *intact[400:], intact[-1]], reference[:500])
    assert re.match(r"hyp:(39\d|40\d): .* shifted by 1", shift)
    assert faults(intact[::-1], reference[:500])
