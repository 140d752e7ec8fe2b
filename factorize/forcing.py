"""Refusing input that would make a result wrong, unless the user gives `--force`."""

from collections.abc import Iterable
from typing import Annotated

from factorize.errors import FactorizeError
from factorize.options import Option, Warn, option_name

Force = Annotated[
    bool,
    Option("Go on, with a warning, if the input is refused because it may give a wrong result."),
]


def refuse_unless_forced(faults: Iterable[str | None], force: bool, warn: Warn) -> list[str]:
    """Raise for the faults, of which None is no fault. With `force`, warn of them and give them."""
    messages = list(filter(None, faults))
    if messages and not force:
        raise FactorizeError(
            "\n".join([*messages, f"{option_name('--force')} goes on regardless."])
        )
    for fault in messages:
        warn(f"going on with {option_name('--force')}, so the result may be wrong: {fault}")
    return messages
