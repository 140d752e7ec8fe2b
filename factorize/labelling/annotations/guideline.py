"""How to choose a label, and what each one means. tenses/meanings.py explains the tenses."""

import tomllib
from pathlib import Path

GUIDELINE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
