"""The one way from raw lines to tokens, so that new text is treated as its corpus was."""

from collections.abc import Sequence

from factorize.formats.languages import base_language
from factorize.preparation.settings import TextSettings
from factorize.text.escaping import escape_reserved, split_tokens
from factorize.text.normalizer import normalize


def tokenized(lines: Sequence[str], language: str, settings: TextSettings) -> list[str]:
    """Turn raw lines into escaped tokens with one space between them."""
    from factorize.text.tokenizer import tokenizer_for  # slow, and the main process needs none

    if settings.normalize:
        lines = normalize(lines, language, settings.normalizer_version)
    if settings.tokenize:
        return list(map(tokenizer_for(base_language(language)).tokenize_to_text, lines))
    return [" ".join(split_tokens(escape_reserved(line))) for line in lines]
