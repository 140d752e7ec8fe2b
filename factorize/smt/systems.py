"""The systems that an experiment can compare with the baseline."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from factorize.errors import FactorizeError

BASELINE = "baseline"
ASPECT = "aspect"
SHUFFLED = "shuffled"
ORACLE = "oracle"
ORACLE_TENSE = "oracle-tense"
DERIVED_LABELLINGS = (SHUFFLED, ORACLE, ORACLE_TENSE)  # made by the experiment itself
LABELLINGS = (ASPECT, *DERIVED_LABELLINGS)
_BACKOFF = "+backoff"


@dataclass(frozen=True)
class System:
    name: str
    labels: str  # whose source text it reads
    backoff: bool = False
    tuned: bool = False  # else each run borrows the weights of the baseline's run

    @property
    def is_oracle(self) -> bool:
        return self.labels in (ORACLE, ORACLE_TENSE)


_NAMED = {
    system.name: system
    for system in (
        System(BASELINE, BASELINE, tuned=True),
        System(ASPECT, ASPECT, tuned=True),
        System("backoff", ASPECT, backoff=True),
        System("shared-weights", ASPECT),
    )
}


def check_variant_name(name: str) -> None:
    if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,39}", name) or name in {*_NAMED, *LABELLINGS}:
        raise FactorizeError(
            f"--variant {name}: name it with up to 40 small letters, digits and hyphens, "
            "and unlike a built-in system."
        )


def choose_systems(
    names: Iterable[str], variants: Collection[str] = (), *, tune_all: bool = False
) -> list[System]:
    """The baseline, then the named systems, then any variant that is not among them."""
    for variant in variants:
        check_variant_name(variant)
    systems = [_system(name, variants, tune_all) for name in dict.fromkeys([BASELINE, *names])]
    unused = [name for name in variants if all(system.labels != name for system in systems)]
    return systems + [_system(name, variants, tune_all) for name in unused]


def _system(name: str, variants: Collection[str], tune_all: bool) -> System:
    if name in _NAMED and not (name == "backoff" and tune_all):
        return _NAMED[name]
    labels = ASPECT if name == "backoff" else name.removesuffix(_BACKOFF)
    if labels not in {*LABELLINGS, *variants}:
        known = ", ".join(dict.fromkeys([*_NAMED, *LABELLINGS, *variants]))
        raise FactorizeError(f"--system {name}: no such system. Choose from {known}.")
    return System(name, labels, backoff=name != labels, tuned=tune_all)
