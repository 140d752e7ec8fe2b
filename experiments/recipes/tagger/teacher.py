"""Tagging with the teacher, en_core_web_trf."""

from collections.abc import Sequence
from functools import cache, partial
from importlib.metadata import version

import torch

from experiments.cache import cached
from factorize.labelling.tagging import TaggedSentence, Tagger
from factorize.labelling.tagging.spacy_tagger import SpacyTagger

TEACHER = "en_core_web_trf"
PART_SENTENCES = 250


def in_bfloat16() -> torch.autocast:
    """Compute in bfloat16 where the processor has it, which is three times as fast."""
    # oneDNN also "supports" it on older processors, by an emulation that is slower than float32.
    is_native = torch.cpu._is_avx512_bf16_supported()
    return torch.autocast("cpu", dtype=torch.bfloat16, enabled=is_native)


@cache
def _teacher() -> Tagger:
    return SpacyTagger(TEACHER)


def _tags_of(sentences: Sequence[Sequence[str]]) -> list[Sequence[str]]:
    with in_bfloat16():
        return [sentence.tags for sentence in _teacher().tag(sentences)]


def teacher_tagged(sentences: Sequence[Sequence[str]]) -> list[TaggedSentence]:
    """Tag the sentences with the teacher, in parts that are kept, so that a rerun resumes."""
    # Sorted, so that little of a batch is padding.
    ordered = sorted(sentences, key=len)
    from_teacher: list[TaggedSentence] = []
    for start in range(0, len(ordered), PART_SENTENCES):
        part = ordered[start : start + PART_SENTENCES]
        tags = cached("teacher-tags", partial(_tags_of, part), part, version(TEACHER))
        from_teacher += map(TaggedSentence, part, tags)
        print(f"teacher: {len(from_teacher):,} of {len(ordered):,} sentences", flush=True)
    return from_teacher
