"""Finding answers on a sheet of errors that cannot mean what they say."""

from collections.abc import Iterator, Sequence

from factorize.sheets.errors.answers import is_finished
from factorize.sheets.key import ErrorKey
from factorize.sheets.layout import RIGHT, VERB_IN
from factorize.sheets.reading import FilledSheet, Judgement

# Fewer such rows are slips of the hand.
_MIN_ROWS_TO_REFUSE = 3


def without_stray_answers(key: ErrorKey, judgements: Sequence[Judgement]) -> list[Judgement]:
    """Drop answers that stand beside no translation, as when a column was filled downwards."""
    return [
        {each: judgement[each] for each in map(VERB_IN.get, item.translations) if each in judgement}
        for item, judgement in zip(key.items, judgements, strict=True)
    ]


def misleading_answers(
    sheet: FilledSheet, key: ErrorKey, judgements: Sequence[Judgement]
) -> Iterator[str]:
    """Object to many unfinished rows, where leaving them out would not repair the sheet."""
    kept = without_stray_answers(key, judgements)
    unfinished = [
        number
        for number, (item, judgement) in enumerate(zip(key.items, kept, strict=True), 1)
        if judgement and not is_finished(key, item, judgement)
    ]
    stray = [number for number, written in enumerate(judgements, 1) if written != kept[number - 1]]
    if len(unfinished) < _MIN_ROWS_TO_REFUSE:
        return
    if len(stray) >= _MIN_ROWS_TO_REFUSE:
        yield (
            f"{sheet.path}:{sheet.rows[stray[0]].number}: {len(stray):,} rows have an answer "
            f"beside no translation, and {len(unfinished):,} lack one beside a translation. "
            "The answers seem to have moved. Undo the sort or paste that moved them."
        )
    if not any(RIGHT in judgement.values() for judgement in kept):
        yield (
            f"{sheet.path}:{sheet.rows[unfinished[0]].number}: no verb is called {RIGHT}, and "
            f"{len(unfinished):,} rows are answered in part. An empty cell counts as unanswered, "
            f"so write {RIGHT} beside each translation that is."
        )
