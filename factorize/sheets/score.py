"""`sheet score`: the result of filled sheets, its report, and a sheet for the adjudicator."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from factorize.errors import FactorizeError
from factorize.formats.files import refuse_overwriting
from factorize.formats.printing import Table
from factorize.options import Warn
from factorize.sheets import summary as paper_summary
from factorize.sheets.adjudication import (
    adjudicators_files,
    disputed_rows,
    disputes_remark,
    rows_to_judge_again,
)
from factorize.sheets.errors import summary as error_summary
from factorize.sheets.errors.evaluators import items_to_judge_again
from factorize.sheets.errors.scoring import ErrorScores, SystemErrors, score_errors
from factorize.sheets.filled import read_evaluations
from factorize.sheets.judgements import Evaluation
from factorize.sheets.key import ErrorKey
from factorize.sheets.scoring import PaperScores, score_paper
from factorize.sheets.settings import ScoreSettings
from factorize.sheets.storing import write_files


@dataclass(frozen=True)
class SheetScores:
    """What `factorize.score_sheets` gives."""

    verdict: str
    errors: dict[str, SystemErrors]  # by system; empty for the paper's questions
    rows_in_dispute: int  # that no adjudicator has settled
    rows_to_judge_again: int  # the other rows that only a doubtful evaluator has judged
    figures: PaperScores | ErrorScores = field(repr=False)
    tables: list[Table] = field(repr=False)
    remarks: list[str] = field(repr=False)  # between the tables and the verdict

    def to_json(self) -> dict[str, Any]:
        """Give what `factorize sheet score --json` prints."""
        return {**asdict(self.figures, dict_factory=_with_lists), "verdict": self.verdict}


def _with_lists(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: list(value) if isinstance(value, tuple) else value for name, value in fields}


def score_sheets(settings: ScoreSettings, warn: Warn) -> SheetScores:
    """Score the filled sheets of one export, and write the files that are asked for."""
    warnings: list[str] = []

    def keep_and_warn(warning: str) -> None:
        warnings.append(warning)
        warn(warning)

    refuse_overwriting([settings.report, settings.disputed], [*settings.sheets, settings.key])
    evaluation = _only_evaluation(settings, keep_and_warn)
    scores, for_adjudicator = _scores(evaluation, keep_and_warn)
    if isinstance(scores.figures, ErrorScores):
        # These are not kept, since the report has its own place for them.
        for warning in error_summary.doubtful_evaluator_warnings(scores.figures):
            warn(warning)

    files: dict[Path, bytes] = {}
    if settings.disputed and for_adjudicator:
        files |= adjudicators_files(evaluation.key, for_adjudicator, settings.disputed)
    if settings.report:
        from factorize.sheets.report import render_report  # matplotlib is slow to import

        page = render_report(scores.figures, evaluation, warnings)
        files[settings.report] = page.encode(errors="replace")
    write_files(files)
    return scores


def _only_evaluation(settings: ScoreSettings, warn: Warn) -> Evaluation:
    first, *others = read_evaluations(settings, warn)
    if others:
        raise FactorizeError(
            f"{min(first.judgements)} and {min(others[0].judgements)} come from different exports. "
            "Score them one after the other."
        )
    return first


def _scores(evaluation: Evaluation, warn: Warn) -> tuple[SheetScores, dict[int, str]]:
    """Give the scores, and the rows for an adjudicator."""
    key, disputed = evaluation.key, disputed_rows(evaluation)
    remarks = [remark] if (remark := disputes_remark(evaluation)) else []
    if isinstance(key, ErrorKey):
        errors = score_errors(key, evaluation)
        for warning in error_summary.warnings_about(errors):
            warn(warning)
        doubtful = rows_to_judge_again(items_to_judge_again(errors.evaluators))
        scores = SheetScores(
            verdict="\n".join(error_summary.verdict_lines(errors)),
            errors=errors.errors,
            rows_in_dispute=len(disputed),
            rows_to_judge_again=len(doubtful.keys() - disputed.keys()),
            figures=errors,
            tables=error_summary.score_tables(errors),
            remarks=[*remarks, *error_summary.lists_remark(errors)],
        )
        return scores, disputed | doubtful
    paper = score_paper(key, evaluation)
    for warning in paper_summary.uncounted_answers(paper):
        warn(warning)
    scores = SheetScores(
        verdict=paper_summary.verdict(paper),
        errors={},
        rows_in_dispute=len(disputed),
        rows_to_judge_again=0,
        figures=paper,
        tables=paper_summary.score_tables(paper),
        remarks=remarks,
    )
    return scores, disputed
