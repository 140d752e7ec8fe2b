"""The files of moses_configs/, with a user's paths in place of the example ones."""

import re
from pathlib import Path

EMS_SYSTEMS = ("baseline", "aspect", "backoff")
NAMES = ("run.sh", *(f"{system}.ems" for system in EMS_SYSTEMS))
# A wheel has the folder inside the package; a checkout has it at the top.
_FOLDERS = Path(__file__).with_name("moses_configs"), Path(__file__).parents[2] / "moses_configs"


def filled(name: str, values: dict[str, str]) -> str:
    """The template with these variables set. EMS writes `lm-text` for the shell's `lm_text`."""
    text = (next(filter(Path.is_dir, _FOLDERS)) / name).read_text(encoding="utf-8")
    return re.sub(
        r"^([\w-]+)( ?= ?)(.*)$",
        lambda line: line[1] + line[2] + values.get(line[1].replace("-", "_"), line[3]),
        text,
        flags=re.MULTILINE,
    )
