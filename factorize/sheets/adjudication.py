"""The rows in dispute: a sheet of them for an adjudicator, and how many are settled."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.evaluation.marking import readable
from factorize.sheets.forms import TEXTS, evaluation_form
from factorize.sheets.judgements import Disagreement, Evaluation
from factorize.sheets.key import ADJUDICATOR, ErrorKey, Key, PaperKey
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
    for item, sentences_of_item in lines.items():
        sentences_of_item += (
            f"“{readable(text)}”" for text in evaluation.comments_on(item).values()
        )
    return {item: as_cell(" ".join(sentences_of_item)) for item, sentences_of_item in lines.items()}


def rows_to_judge_again(items: Iterable[int]) -> dict[int, str]:
    """Give what the adjudicator is told of rows whose doubtful answers would only sway them."""
    return dict.fromkeys(items, TEXTS["adjudicator"]["judge_again"])


def disputes_remark(evaluation: Evaluation) -> str:
    """Count the disputes and the adjudicator's work. It is empty if no verb was judged twice."""
    disagreements = list(evaluation.disagreements())
    disputed = {each.item for each in disagreements}
    unsettled = {each.item for each in evaluation.open_disagreements()}
    ruled = {item for item, ruling in enumerate(evaluation.rulings, 1) if ruling}
    sentences = []
    if disputed:
        is_of_errors = isinstance(evaluation.key, ErrorKey)
        where = f" (in {len(disagreements):,} of their translations)" if is_of_errors else ""
        sentences += [
            f"Verbs on which evaluators differ: {len(disputed):,}{where}.",
            f"Settled by an adjudicator: {len(disputed - unsettled):,}.",
            f"Still in dispute: {len(unsettled):,}.",
        ]
    elif any(judgements[1:] for judgements in evaluation.settled):
        sentences.append("The evaluators differ on no verb.")
    if others := ruled - disputed:
        sentences.append(f"Undisputed verbs that an adjudicator judged again: {len(others):,}.")
    return " ".join(sentences)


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
    files = files_of(evaluation_form(key, sorted(rows), ADJUDICATOR, rows), path)
    refuse_replacing(path, [fingerprint(files[path])])
    return files
