"""The folder that `factorize export` writes and `factorize translate` reads."""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Annotated

import msgspec

from factorize.errors import FactorizeError
from factorize.formats.files import check_format_version, write_text
from factorize.formats.stored import read_json
from factorize.systems.engine import MAX_N_BEST, EngineName, Model, TenseScore, WholeVerbs

FORMAT_VERSION = 2
DESCRIPTION = "system.json"
SOURCE = "source"  # the manifest, the truecaser and the labeller
WEIGHTS = "weights"
_REMEDY = "Export the system again."


@dataclass(frozen=True)
class ExportedSystem:
    """The content of system.json."""

    name: str
    engine: EngineName
    language: str
    pop_limit: Annotated[int, msgspec.Meta(gt=0)]
    factors: Annotated[int, msgspec.Meta(gt=0)]  # of each token, counting the word
    backoff: bool
    tense_weight: Annotated[float, msgspec.Meta(ge=0, le=100)] | None
    lm: str  # the name of its file or folder
    # Format 1 lacks the next two.
    n_best: Annotated[int, msgspec.Meta(ge=1, le=MAX_N_BEST)] | None = None
    word_classes: bool = False
    files: dict[str, int] = field(default_factory=dict)  # sizes, which show a copy cut short

    def model(self, folder: Path) -> Model:
        backoff = folder / "backoff" if self.backoff else None
        model = Model(folder / "model", folder / self.lm, self.factors, backoff)
        if self.word_classes:
            model = replace(model, word_classes=folder / "word-classes")
        if self.tense_weight is None:
            return model
        whole_verbs = None
        if self.n_best:
            whole_verbs = WholeVerbs(self.language, folder / "word-lists.json", self.n_best)
        tense = TenseScore(folder / "tense-scores", self.tense_weight, whole_verbs)
        return replace(model, tense=tense)

    def save(self, folder: Path) -> None:
        """Describe the folder, once all else is in it. Users may edit the weights."""
        files = {
            path.relative_to(folder).as_posix(): path.stat().st_size
            for path in sorted(folder.rglob("*"))
            if path.is_file() and path != folder / WEIGHTS
        }
        description = {"format_version": FORMAT_VERSION, **asdict(replace(self, files=files))}
        write_text(folder / DESCRIPTION, json.dumps(description, indent=2) + "\n")

    @classmethod
    def load(cls, folder: Path) -> "ExportedSystem":
        path = folder / DESCRIPTION
        if not path.is_file():
            raise FactorizeError(
                f"{folder}: no {DESCRIPTION} here. Name a folder that `factorize export` wrote."
            )
        stored = read_json(path, _REMEDY)
        try:
            check_format_version(stored["format_version"], FORMAT_VERSION, path)
            system = msgspec.convert(stored, cls)
        except (KeyError, TypeError, msgspec.ValidationError) as error:
            raise FactorizeError(
                f"{path}: damaged, or not written by factorize ({error}). {_REMEDY}"
            ) from error
        for name, size in system.files.items():
            if not (folder / name).is_file() or (folder / name).stat().st_size != size:
                raise FactorizeError(
                    f"{folder / name}: missing, or not of the {size:,} bytes that were exported. "
                    "Copy the folder again, or export the system again."
                )
        return system
