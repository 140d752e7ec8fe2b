"""Refusing a disk that is clearly too small, before hours of training fill it."""

import shutil
from collections.abc import Iterable

from factorize.errors import FactorizeError
from factorize.formats.printing import file_size
from factorize.options import option_name
from factorize.systems.engine import Step
from factorize.systems.experiment.plan import Plan
from factorize.systems.experiment.runner import Runner

# Short sentences give fewer phrases for their size, so the estimate can be well too high.
_CLEARLY_TOO_SMALL = 0.5


def refuse_small_disk(plan: Plan, steps: Iterable[Step], runner: Runner) -> None:
    """Refuse if the unfinished step that needs the most disk clearly cannot have it."""
    texts = [plan.layout.plain("train", language) for language in plan.layout.languages]
    text_bytes = sum(text.stat().st_size for text in texts)
    large_steps = [step for step in steps if step.peak_disk]
    for step in large_steps:
        runner.remove_leftovers(step)
    free = shutil.disk_usage(plan.folder).free
    for step in sorted(large_steps, key=lambda step: step.peak_disk, reverse=True):
        needed = step.peak_disk * text_bytes
        if free < _CLEARLY_TOO_SMALL * needed and not runner.is_finished(step):
            raise FactorizeError(
                f"{plan.folder}: the step {runner.name(step)} needs about {file_size(needed)} "
                f"while it runs, and this disk has {file_size(free)} free. Make room, or use a "
                f"folder on another disk. {option_name('--force')} tries regardless."
            )
