"""Label English Simple Past verbs for aspect, as factors for machine translation.

The names in `__all__` are the public API. Everything in the submodules may change.
"""

from typing import TYPE_CHECKING

from factorize.errors import FactorizeError
from factorize.labels import LabelledSentence, LabelledVerb

if TYPE_CHECKING:
    from factorize.workflows.labelling.labeller import label

__version__ = "0.1.0"
__all__ = ["FactorizeError", "LabelledSentence", "LabelledVerb", "__version__", "label"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that `factorize --help` need not wait for numpy.
    if name == "label":
        from factorize.workflows.labelling.labeller import label

        return label
    raise AttributeError(f"module 'factorize' has no attribute {name!r}")
