"""The option that jobs with workers share."""

from typing import Annotated

from factorize.options import Option

MAX_JOBS = 512

Jobs = Annotated[
    int, Option("Worker processes. The output is the same.", "N", short="-j", min=1, max=MAX_JOBS)
]
# Public functions take None for 1, as workers import the calling script, which must allow for that.
JobsOrEveryCore = Annotated[
    int | None,
    Option(
        "Worker processes (default: every core that memory allows; in Python, 1). "
        "The output is the same.",
        "N",
        short="-j",
        min=1,
        max=MAX_JOBS,
    ),
]
