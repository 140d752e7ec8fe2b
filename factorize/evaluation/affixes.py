"""Finding an opening or an ending that a program added to the lines of an output.

Each toolkit has its own, such as `[end of text]`, so no list of them would be complete. They show
as a first or last token that most lines have, where the reference has another.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from factorize.evaluation.typography import comparison_form

FIRST_TOKEN, LAST_TOKEN = 0, -1
_TOKEN = re.compile(r"\w+|\S")
_NUMBER = re.compile(r"\d+")
# Whether sentences end in these is a matter of style, and an added ending may stand before one.
_SENTENCE_MARKS = ".!?¿¡。।؟۔። "
_MIN_LINES = 5  # fewer may begin or end alike by chance


def lines_with_affix(output: Sequence[str], reference: Sequence[str], edge: int) -> list[int]:
    """Give the indices of the lines with an added opening or ending, if most lines have one.

    `edge` is FIRST_TOKEN or LAST_TOKEN.
    """
    # One answer that fills many lines counts once, since it is a failure and no added text.
    first_places: dict[str, int] = {}
    for index, line in enumerate(output):
        if line.strip() and reference[index].strip():
            first_places.setdefault(line, index)
    edge_tokens = {index: _first_and_last(line)[edge] for line, index in first_places.items()}
    affix = _in_most(list(edge_tokens.values()))
    if not affix:
        return []

    reference_tokens = {index: _first_and_last(reference[index])[edge] for index in edge_tokens}
    found = [
        index for index in edge_tokens if edge_tokens[index] == affix != reference_tokens[index]
    ]
    # Sentences made from a template do begin or end alike, and a system may choose another word
    # there. It has added something only if the reference's word is still in its line.
    if template_token := _in_most(list(reference_tokens.values())):
        found = [index for index in found if template_token in _tokens(output[index])]
    return found if len(found) >= _MIN_LINES and 2 * len(found) > len(edge_tokens) else []


@lru_cache(maxsize=20_000)  # each line is asked about twice, and splitting it is slow
def _first_and_last(line: str) -> tuple[str, str]:
    tokens = _tokens(line)
    return tokens[FIRST_TOKEN], tokens[LAST_TOKEN]


def _tokens(line: str) -> list[str]:
    """Make typography, case and numbers equal. A line without any token gives an empty one."""
    plain = _NUMBER.sub("0", comparison_form(line).casefold())
    return _TOKEN.findall(plain.strip(_SENTENCE_MARKS)) or [""]


def _in_most(tokens: Sequence[str]) -> str | None:
    """Give the token that over half of them are, if there is one."""
    counts = Counter(tokens)
    return next((token for token, count in counts.items() if 2 * count > len(tokens)), None)
