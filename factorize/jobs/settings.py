"""The option that jobs with workers share."""

from typing import Annotated

from factorize.options import Option

MAX_JOBS = 512

Jobs = Annotated[
    int,
    Option(
        "How many worker processes to use. The output is the same for any number.",
        "N",
        short="-j",
        min=1,
        max=MAX_JOBS,
    ),
]
# Public functions take None for 1, as workers import the calling script, which must allow for that.
JobsOrEveryCore = Annotated[
    int | None,
    Option(
        "How many worker processes to use. The output is the same for any number. The default "
        "is one for each core, as far as memory allows. In Python it is 1.",
        "N",
        short="-j",
        min=1,
        max=MAX_JOBS,
    ),
]
