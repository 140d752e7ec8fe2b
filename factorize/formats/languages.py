"""Languages as users and their files write them: fr, fra, fre, fr-CA, fra_Latn or French."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from factorize.errors import FactorizeError
from factorize.options import option_name

# Such as fr, fr-CA or es_419. Reading one needs no tables, which take a while to load.
_SHORT_CODE = re.compile(r"([A-Za-z]{2})([-_](?:[A-Za-z]{2}|\d{3}))?")
# Codes that were withdrawn, but that Java and Google still write, and `fil`, which langcodes
# gives for Tagalog. The tokeniser and the language identifier know the codes on the right.
_USUAL_CODE = {"iw": "he", "in": "id", "ji": "yi", "jw": "jv", "mo": "ro", "fil": "tl"}


def language_code(written: str) -> str:
    """Give the shortest code of a language: `fra`, `fre`, `fra_Latn` and `French` are `fr`.

    A region stays, as in `fr-CA`, and so does a script that is not the usual one.
    """
    if code := find_language(written):
        return code
    raise FactorizeError(
        f"{option_name('--language')}: {written!r} is no language that is known. "
        "Give a code or a name, such as fr, fra, fr-CA or French."
    )


def base_language(written: str) -> str:
    """Give the code without its region or script: `fr-CA` and `fra_Latn` are `fr`."""
    return _subtags(written)[0]


@lru_cache(maxsize=1000)
def find_language(written: str) -> str | None:
    """Give what `language_code` does, or None if this is no language."""
    written = written.strip()
    if short := _SHORT_CODE.fullmatch(written):
        return short[1].lower() + (short[2] or "")

    import langcodes

    if langcodes.tag_is_valid(written):
        # With `macro`, NLLB's arb_Arab is ar and cmn is zh, which the tokenisers know.
        code = langcodes.standardize_tag(written, macro=True)
    elif written.isascii() and len(written) <= 3:
        return None  # a mistyped code, which could pass for a name in some language
    else:
        try:
            code = langcodes.standardize_tag(langcodes.find(written), macro=True)
        except LookupError:
            return None
    return None if code.startswith(("und", "x-")) else code


def matching(codes: Iterable[str], language: str) -> list[str]:
    """Choose those of a file's codes that mean `language`, in their order.

    `EN-GB` means `en`, and `zh-CN` means `zho_Hans`. `pt-PT` does not mean `pt-BR`, but `pt` does
    if no `pt-BR` is there.
    """
    wanted = _parsed(language)
    found = [(code, _parsed(code)) for code in codes]
    found = [(code, tag) for code, tag in found if tag.language == wanted.language]
    if not (wanted.script or wanted.region or wanted.variants):
        return [code for code, _ in found]
    same_script = [(code, tag) for code, tag in found if _script(tag) == _script(wanted)]
    exact = [
        code
        for code, tag in same_script
        if wanted.region in ("", tag.region)
        and wanted.variants in ((), tag.variants)
        and not tag.is_bare
    ]
    by_script = [code for code, tag in same_script if tag.script and not tag.region]
    return exact or by_script or [code for code, tag in found if tag.is_bare]


def is_language(code: str, language: str) -> bool:
    return bool(matching([code], language))


def is_registered(written: str) -> bool:
    """Whether this names a language that exists. `find_language` takes any two letters."""
    import langcodes

    return find_language(written) is not None and langcodes.tag_is_valid(base_language(written))


def is_script(word: str) -> bool:
    """Whether this is the code of a script, such as `Latn` or `Hebr`."""
    if len(word) != 4 or not word.isalpha():
        return False
    import langcodes

    return langcodes.tag_is_valid(f"und-{word}")


class _Tag(NamedTuple):
    language: str
    script: str
    region: str
    variants: tuple[str, ...]

    @property
    def is_bare(self) -> bool:
        return not (self.script or self.region or self.variants)


@lru_cache(maxsize=1000)
def _parsed(written: str) -> _Tag:
    language, *rest = _subtags(written)
    script = rest.pop(0) if rest and len(rest[0]) == 4 and rest[0].isalpha() else ""
    region = rest.pop(0) if rest and len(rest[0]) in (2, 3) else ""
    # Norwegian is written in Bokmål unless its code says otherwise.
    return _Tag("nb" if language == "no" else language, script, region, tuple(rest))


@lru_cache(maxsize=1000)
def _script(tag: _Tag) -> str:
    """Give the script that a code names, or else the usual one of its language and region."""
    if tag.script:
        return tag.script
    import langcodes

    usual = langcodes.Language.make(tag.language, territory=tag.region.upper() or None).maximize()
    return (usual.script or "").lower()


@lru_cache(maxsize=1000)
def _subtags(written: str) -> tuple[str, ...]:
    language, *rest = re.split("[-_]", (find_language(written) or written.strip()).lower())
    return _USUAL_CODE.get(language, language), *rest
