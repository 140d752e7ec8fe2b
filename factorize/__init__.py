"""Label English Simple Past verbs for aspect, as factors for machine translation.

The names in `__all__` are the public API. Everything in the submodules may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from factorize.errors import FactorizeError, FactorizeWarning
from factorize.labels import LabelledSentence, LabelledVerb

if TYPE_CHECKING:
    from factorize.evaluation.compare import compare
    from factorize.evaluation.comparison import Comparison
    from factorize.labelling.label_strings import label
    from factorize.preparation.manifest import Manifest
    from factorize.preparation.run import prepare
    from factorize.sheets.export import ExportedSheet
    from factorize.sheets.public import export_sheet, score_sheets
    from factorize.sheets.score import SheetScores
    from factorize.training.train import TrainingResult, train

__version__ = "0.4.0"
__all__ = [
    "Comparison",
    "ExportedSheet",
    "FactorizeError",
    "FactorizeWarning",
    "LabelledSentence",
    "LabelledVerb",
    "Manifest",
    "SheetScores",
    "TrainingResult",
    "__version__",
    "compare",
    "export_sheet",
    "label",
    "prepare",
    "score_sheets",
    "train",
]

# Imported on first use, so that `factorize --help` need not wait for numpy.
_MODULE_OF_NAME = {
    "Comparison": "factorize.evaluation.comparison",
    "ExportedSheet": "factorize.sheets.export",
    "Manifest": "factorize.preparation.manifest",
    "SheetScores": "factorize.sheets.score",
    "TrainingResult": "factorize.training.train",
    "compare": "factorize.evaluation.compare",
    "export_sheet": "factorize.sheets.public",
    "label": "factorize.labelling.label_strings",
    "prepare": "factorize.preparation.run",
    "score_sheets": "factorize.sheets.public",
    "train": "factorize.training.train",
}


def __getattr__(name: str) -> object:
    if name in _MODULE_OF_NAME:
        return getattr(import_module(_MODULE_OF_NAME[name]), name)
    raise AttributeError(f"module 'factorize' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
