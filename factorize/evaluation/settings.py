"""What decides a comparison's figures, besides the texts."""

from dataclasses import dataclass, replace
from typing import Literal

from factorize.errors import FactorizeError
from factorize.evaluation.resampling import Resampling, Test

MAX_SAMPLES = 100_000
MAX_SAMPLE_SIZE = 1_000_000
_PAPER_SAMPLES, _PAPER_SAMPLE_SIZE, _PAPER_LEVEL = 100, 300, 0.9


@dataclass(frozen=True)
class CompareSettings:
    """The options of `factorize compare`. None leaves the choice to the preset or the default."""

    ter: bool = False
    lowercase: bool = False
    tokenize: str = "13a"
    detokenize: bool = False
    language: str = "fr"
    tense: bool | None = None  # None: if it can be done
    preset: Literal["paper"] | None = None
    test: Test | None = None
    samples: int | None = None
    sample_size: int | None = None
    level: float | None = None
    seed: int = 1

    def __post_init__(self) -> None:
        if self.level is not None and not 0.5 <= self.level < 1:
            raise FactorizeError("--level is a share, at least 0.5 and below 1: write 0.9 for 90%.")
        for option, value, most in [
            ("--samples", self.samples, MAX_SAMPLES),
            ("--sample-size", self.sample_size, MAX_SAMPLE_SIZE),
        ]:
            if value is not None and not 1 <= value <= most:
                raise FactorizeError(f"{option} must be from 1 to the limit of {most:,}.")

    def resampling(self, *, several_runs: bool) -> Resampling:
        """For the full-size resamples, which no preset changes."""
        return Resampling(
            self.samples or Resampling.samples,
            self.level or Resampling.level,
            self.seed,
            self.test or ("randomization" if several_runs else "bootstrap"),
        )

    def small_sampling(self) -> tuple[int, Resampling] | None:
        """The size and drawing of the small samples, if any are asked for."""
        usual = self.resampling(several_runs=False)
        if self.preset:
            samples, level = self.samples or _PAPER_SAMPLES, self.level or _PAPER_LEVEL
            size = self.sample_size or _PAPER_SAMPLE_SIZE
            return size, replace(usual, samples=samples, level=level)
        return (self.sample_size, usual) if self.sample_size else None
