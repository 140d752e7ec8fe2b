"""Estimating the disk that a run needs, so that it stops early and not when the disk is full."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from factorize.formats.printing import file_size
from factorize.options import option_name
from factorize.preparation.settings import PrepareSettings

# In bytes for each character that was read. The batches hold the raw and the tokenised text.
_BATCHES = 0.7
_ONE_FACTOR = 0.8  # `|NULL` on each English word
# A disk is clearly too small if it has less than this share of the estimate.
_CLEARLY_TOO_SMALL = 0.9
# Before the corpus is cleaned, a run is refused only if even this share of it would not fit.
SHARE_KEPT_AT_LEAST = 0.7


@dataclass(frozen=True)
class TextSize:
    pairs: int = 0
    source_characters: int = 0
    target_characters: int = 0

    def __add__(self, other: "TextSize") -> "TextSize":
        return TextSize(
            self.pairs + other.pairs,
            self.source_characters + other.source_characters,
            self.target_characters + other.target_characters,
        )


@dataclass(frozen=True)
class Disk:
    """The room that a run has for its batches and its files."""

    settings: PrepareSettings
    free_bytes: int

    @classmethod
    def under(cls, work: Path, settings: PrepareSettings) -> "Disk":
        """Measure it before the run writes. What a stopped run left in `work` counts as free."""
        left = sum(path.stat().st_size for path in work.rglob("*") if path.is_file())
        return cls(settings, shutil.disk_usage(work).free + left)

    def is_too_small(self, text: TextSize, share_kept: float) -> bool:
        """Whether the run is to be refused, which it never is with --force."""
        least = _CLEARLY_TOO_SMALL * self._bytes_needed(text, share_kept)
        return self.free_bytes < least and not self.settings.force

    def describe_lack(self, text: TextSize, share_kept: float) -> str:
        return (
            f"{self.settings.output}: preparing {text.pairs:,} pairs needs about "
            f"{file_size(self._bytes_needed(text, share_kept))}, and this disk has "
            f"{file_size(self.free_bytes)} free. Make room, or choose a folder on another disk. "
            f"{option_name('--force')} tries regardless."
        )

    def _bytes_needed(self, text: TextSize, share_kept: float) -> float:
        """Batches are deleted as the files grow, so the larger of the two decides."""
        settings = self.settings
        both_sides = text.source_characters + text.target_characters
        files: float = both_sides * (2 if settings.raw else 1)
        if settings.label:
            factored = text.source_characters * (1 + _ONE_FACTOR * settings.factor_count)
            files += factored * (1 if settings.format == "moses" else 2)
        if settings.train_size and text.pairs:
            share_kept = min(share_kept, settings.train_size / text.pairs)
        return max(_BATCHES * both_sides, share_kept * files)
