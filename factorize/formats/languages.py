"""Languages as users and their files write them: fr, fra, fre, fr-CA, fra_Latn or French."""

import re
from collections.abc import Iterable
from functools import lru_cache

from factorize.errors import FactorizeError
from factorize.options import option_name

# Such as fr, fr-CA or es_419. Reading one needs no tables, which take a while to load.
_SHORT_CODE = re.compile(r"([A-Za-z]{2})([-_](?:[A-Za-z]{2}|\d{3}))?")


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

    `EN-GB` means `en`. `pt-PT` does not mean `pt-BR`, but `pt` does if no `pt-BR` is there.
    """
    wanted = _subtags(language)
    found = [(code, _subtags(code)) for code in codes]
    exact = [code for code, subtags in found if subtags[: len(wanted)] == wanted]
    return exact or [code for code, subtags in found if subtags == wanted[:1]]


def is_language(code: str, language: str) -> bool:
    return bool(matching([code], language))


@lru_cache(maxsize=1000)
def _subtags(written: str) -> tuple[str, ...]:
    return tuple(re.split("[-_]", (find_language(written) or written.strip()).lower()))
