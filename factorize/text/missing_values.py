"""What spreadsheets, pandas, R and databases write in place of a missing sentence."""

import re

_NO_SOURCE = {"nan", "NaN", "<NA>", "NULL", "\\N"}
# These may be true lines of an English source. Google Sheets shows "Loading..." while a formula
# fetches its translation.
_NO_TRANSLATION = {"NA", "N/A", "None", "null", "undefined", "Loading..."}
# A spreadsheet's error in any of its languages: #NAME?, #NOM?, #¡VALOR!, #N/A, #Н/Д or Err:502.
_CELL_ERROR = re.compile(r"#[^\sa-z]{1,20}[!?]|#[^\sa-z]{1,4}/[^\sa-z]|#NV|Err ?:\d{3}")


def is_missing_source(line: str) -> bool:
    cell = line.strip()
    return cell in _NO_SOURCE or _CELL_ERROR.fullmatch(cell) is not None


def is_missing_translation(line: str) -> bool:
    return is_missing_source(line) or line.strip() in _NO_TRANSLATION
