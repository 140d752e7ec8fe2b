"""Finding a disk too small before hours of training fill it."""

import shutil
from collections.abc import Iterable, Sequence

from factorize.errors import FactorizeError
from factorize.formats.printing import file_size
from factorize.options import Warn, option_name
from factorize.systems.engine import Step
from factorize.systems.experiment.plan import Plan
from factorize.systems.experiment.runner import Runner

# The largest step needs room beside the files that the steps before it keep.
_MARGIN = 1.25
# Short sentences give fewer phrases for their size, so the estimate can be well too high.
_CLEARLY_TOO_SMALL = 0.5


def _likely_need(plan: Plan, steps: Iterable[Step], jobs: int) -> float:
    """Estimate in bytes the most disk that these steps take at one time."""
    texts = [plan.layout.plain("train", language) for language in plan.layout.languages]
    peaks = [step.peak_disk for step in steps]
    largest = max(peaks, default=0)
    # Steps of the same size build the tables of different systems, so they can run together.
    side_by_side = min(jobs, peaks.count(largest))
    return _MARGIN * largest * side_by_side * sum(text.stat().st_size for text in texts)


def check_disk(plan: Plan, steps: Sequence[Step], runner: Runner, jobs: int, warn: Warn) -> None:
    """Refuse a disk that is clearly too small for the unfinished steps, and warn if it may be."""
    large_steps = [step for step in steps if step.peak_disk]
    for step in large_steps:
        runner.remove_leftovers(step)
    free = shutil.disk_usage(plan.folder).free
    if free >= _likely_need(plan, large_steps, jobs):
        return
    # This reads the whole corpus, so it is done only if the disk is too small for all steps.
    unfinished = [step for step in large_steps if not runner.is_finished(step)]
    needed, needed_in_turn = (_likely_need(plan, unfinished, count) for count in (jobs, 1))
    if free >= needed:
        return
    message = (
        f"{plan.folder}: building the tables needs about {file_size(needed)} in this folder, and "
        f"its disk has {file_size(free)} free. Make room, or move the folder to a larger disk: "
        "finished steps are kept."
    )
    if needed_in_turn < needed:
        message += f" With {option_name('--jobs')} 1, it needs about {file_size(needed_in_turn)}."
    if free < _CLEARLY_TOO_SMALL * needed:
        raise FactorizeError(f"{message} {option_name('--force')} tries regardless.")
    warn(message)
