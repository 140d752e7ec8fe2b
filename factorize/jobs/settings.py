"""The option that jobs with workers share."""

from typing import Annotated

from factorize.options import Option

MAX_JOBS = 512

Jobs = Annotated[
    int, Option("Worker processes. The output is the same.", "N", short="-j", min=1, max=MAX_JOBS)
]
