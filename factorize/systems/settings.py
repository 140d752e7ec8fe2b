"""The options of `moses-config`, `export` and `translate`, and those that `experiment` shares."""

import sys
from pathlib import Path
from typing import Annotated

from attrs import frozen

from factorize.errors import FactorizeError
from factorize.forcing import Force
from factorize.formats.table_options import TableOptions
from factorize.labelling.settings import TextField
from factorize.options import Option, Settings
from factorize.preparation.input_settings import PreparedFolder

MosesHome = Annotated[
    Path | None,
    Option(
        "Your built mosesdecoder folder, which holds bin/ and scripts/.", "DIR", envvar="MOSES_HOME"
    ),
]
Alignment = Annotated[
    Path | None,
    Option(
        "Use these word links, and do not align the corpus. The file has a line for each "
        "training pair, such as 0-0 1-2, with the English position first.",
        "FILE",
    ),
]
Cores = Annotated[int, Option("How many cores to use.", short="-j", min=1, max=512)]


def refuse_windows() -> None:
    if sys.platform == "win32":
        raise FactorizeError("the translation engines do not run on Windows. Use WSL or Linux.")


@frozen(kw_only=True, slots=False)
class MosesConfigSettings(Settings):
    prepared: PreparedFolder
    output: Annotated[
        Path,
        Option(
            "A new or empty folder for the configurations. The systems are trained there too.",
            "DIR",
            short="-o",
        ),
    ]
    moses_home: MosesHome = None
    alignment: Alignment = None


@frozen(kw_only=True, slots=False)
class ExportSettings(Settings):
    run_folder: Annotated[
        Path, Option("A folder from `factorize experiment`.", "RUN", positional=True)
    ]
    output: Annotated[Path, Option("A new or empty folder for the system.", "DIR", short="-o")]
    system: Annotated[
        str | None,
        Option(
            "The system to export. You can leave it out if the experiment has only one "
            "besides the baseline.",
            "NAME",
        ),
    ] = None
    run: Annotated[
        int, Option("The number of the tuning run whose weights the system gets.", min=1)
    ] = 1
    force: Annotated[bool, Option("Try a disk that seems too small.")] = False
    moses_home: MosesHome = None
    jobs: Cores = 1


@frozen(kw_only=True, slots=False)
class TranslateSettings(TableOptions):
    system: Annotated[Path, Option("A folder from `factorize export`.", "DIR", positional=True)]
    source: Annotated[
        Path,
        Option(
            "Plain English, with a paragraph or a sentence on each line.",
            "[INPUT]",
            positional=True,
        ),
    ] = Path("-")
    output: Annotated[
        Path, Option("The file for the translations. - is stdout.", "FILE", short="-o")
    ] = Path("-")
    field: TextField = None
    split: Annotated[
        bool,
        Option(
            "Split each line into sentences. Turn it off if each line is one sentence "
            "already, as in a test set."
        ),
    ] = True
    force: Force = False
    moses_home: MosesHome = None
    jobs: Cores = 1
