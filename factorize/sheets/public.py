"""`sheet export` and `sheet score` as Python functions, whose keywords are their options."""

from factorize.options import with_keywords_of
from factorize.sheets import export, score
from factorize.sheets.settings import ExportSettings, ScoreSettings

export_sheet = with_keywords_of(ExportSettings)(export.export_sheet)
score_sheets = with_keywords_of(ScoreSettings)(score.score_sheets)
