import subprocess
import sys

import pytest

from factorize.errors import FactorizeError
from factorize.formats.headings import language_of
from factorize.formats.languages import base_language, language_code, matching


@pytest.mark.parametrize(
    "written", ["fr", "FR", " fr", "fra", "fre", "fra_Latn", "fr-Latn", "French", "français"]
)
def test_french_however_it_is_written(written):
    assert language_code(written) == "fr"


@pytest.mark.parametrize(
    ("written", "code", "base"),
    [
        ("fr-CA", "fr-CA", "fr"),
        ("pt_BR", "pt_BR", "pt"),
        ("fra-CA", "fr-CA", "fr"),
        ("Canadian French", "fr-CA", "fr"),
        ("zho_Hant", "zh-Hant", "zh"),
        ("arb_Arab", "ar", "ar"),
        ("cze", "cs", "cs"),
        ("hsb", "hsb", "hsb"),
    ],
)
def test_a_region_and_an_unusual_script_stay(written, code, base):
    assert (language_code(written), base_language(written)) == (code, base)


@pytest.mark.parametrize("written", ["", "f", "Frnch", "../fr", "und", "x-mine", "fr/CA"])
def test_what_is_no_language_is_refused(written):
    with pytest.raises(FactorizeError, match="no language that is known"):
        language_code(written)


def test_the_codes_of_a_file_are_matched():
    assert matching(["EN-GB", "fra", "eng", "enm"], "en") == ["EN-GB", "eng"]
    assert matching(["pt", "pt-PT", "pt-br"], "pt_BR") == ["pt-br"]
    assert matching(["pt", "pt-PT"], "pt_BR") == ["pt"]


def test_a_short_code_loads_no_tables():
    program = (
        "import sys; from factorize.formats.languages import language_code; "
        "language_code('fr-CA'); sys.exit('langcodes' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


@pytest.mark.parametrize(
    "codes",
    [
        ("tl", "tgl_Latn", "fil", "Tagalog"),
        ("iw", "he", "heb_Hebr"),
        ("in", "id", "ind_Latn"),
        ("no", "nb", "nob_Latn"),
        ("fa", "pes_Arab", "per"),
        ("zh-CN", "zho_Hans", "zh-Hans-CN", "cmn_Hans"),
        ("zh-TW", "zho_Hant"),
        ("sr-RS", "srp_Cyrl"),
    ],
    ids="=".join,
)
def test_codes_of_one_language_match(codes):
    for wanted in codes:
        for code in codes:
            assert matching(["en", code], wanted) == [code], wanted
    assert len(set(map(base_language, codes))) == 1 or "no" in codes


def test_scripts_keep_languages_apart():
    assert matching(["zho_Hant", "zho_Hans", "zh"], "zh-CN") == ["zho_Hans"]
    assert matching(["zh-CN", "zh-TW"], "zho_Hant") == ["zh-TW"]
    assert matching(["zh-TW", "nn"], "zho_Hans") == matching(["nn"], "nb") == []


@pytest.mark.parametrize(
    ("heading", "language"),
    [("sentence_heb_Hebr", "iw"), ("tgl_Latn", "tl"), ("zh-CN", "zho_Hans")],
)
def test_a_heading_may_use_any_code(heading, language):
    assert matching([language_of(heading)], language_code(language))
