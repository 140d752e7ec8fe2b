"""A sheet of the rows in dispute, for an adjudicator."""

from collections import defaultdict
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.evaluation.marking import readable
from factorize.sheets.forms import evaluation_form
from factorize.sheets.judgements import Disagreement, Evaluation
from factorize.sheets.key import ADJUDICATOR, Key, PaperKey
from factorize.sheets.layout import BETTER, as_cell
from factorize.sheets.reading import outcome_of
from factorize.sheets.storing import files_of, fingerprint, refuse_replacing


def disputed_rows(evaluation: Evaluation) -> dict[int, str]:
    """Give, by item, what the adjudicator is told of each row that is still in dispute."""
    lines = defaultdict(list)
    for each in evaluation.open_disagreements():
        # Sorted and without names, so that the adjudicator cannot side with a person.
        answers = " / ".join(sorted(_as_written(each, evaluation.key)))
        lines[each.item].append(f"{each.question.title.removesuffix('?')}: {answers}.")
    for item, of_item in lines.items():
        of_item += (f"“{readable(text)}”" for text in evaluation.comments_on(item).values())
    return {item: as_cell(" ".join(of_item)) for item, of_item in lines.items()}


def _as_written(disagreement: Disagreement, key: Key) -> list[str]:
    """Give the answers in the sheet's own words, since `improved` would name the systems."""
    answers = list(disagreement.answers.values())
    if isinstance(key, PaperKey) and disagreement.question is BETTER:
        author_of_a = key.items[disagreement.item - 1].a
        written = {outcome_of(each, author_of_a): each for each in BETTER.answers}
        return [written[answer] for answer in answers]
    return answers


def adjudicators_files(key: Key, rows: dict[int, str], path: Path) -> dict[Path, bytes]:
    """Give the files to write, unless they would replace one that may hold answers."""
    if not all(item.translations for item in key.items):
        raise FactorizeError(
            f"{path}: a key of version 1 does not hold the translations that this sheet would "
            "show. Put the blank sheet beside its key."
        )
    files = files_of(evaluation_form(key, rows, ADJUDICATOR, rows), path)
    refuse_replacing(path, [fingerprint(files[path])])
    return files
