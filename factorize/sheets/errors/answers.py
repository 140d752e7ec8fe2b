"""What one row of a sheet of errors says about each system."""

from factorize.sheets.key import ErrorItem, ErrorKey
from factorize.sheets.layout import VERB_IN
from factorize.sheets.reading import Judgement


def answer_for(author: str, item: ErrorItem, judgement: Judgement) -> str | None:
    return judgement.get(VERB_IN[item.letters[author]]) if author in item.letters else None


def is_finished(key: ErrorKey, item: ErrorItem, judgement: Judgement) -> bool:
    """Whether it judges every system. Other rows are left out, so that all have the same verbs."""
    return all(answer_for(system, item, judgement) for system in key.systems)
