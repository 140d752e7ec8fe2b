"""Putting a measured table into its page under docs/results/."""

import os
import platform
import re
from pathlib import Path

from experiments.data import ROOT
from factorize.formats.files import write_text
from factorize.formats.printing import Table, markdown


def publish(page: str, block: str, content: Table | str) -> None:
    """Print it, and replace what stands between `<!-- block -->` and `<!-- /block -->`."""
    text = markdown(content) if isinstance(content, Table) else content.rstrip() + "\n"
    print(text)
    path = ROOT / "docs" / "results" / f"{page}.md"
    markers = re.compile(f"(<!-- {block} -->\n).*?(<!-- /{block} -->)", re.DOTALL)
    updated, count = markers.subn(lambda m: m[1] + text + m[2], path.read_text(encoding="utf-8"))
    if count != 1:
        raise SystemExit(f"{path} needs one pair of markers for {block!r}")
    write_text(path, updated)


def machine() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", info.read_text()) if info.exists() else None
    processor = model[1] if model else platform.machine()
    return f"{processor}, {os.cpu_count()} cores, Python {platform.python_version()}"
