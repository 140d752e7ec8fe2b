"""Telling which scores of `--scores` belong to which output.

Scores belong to an output by the text that was scored, by its whole path, or by its system's name.
Only plain numbers, which say none of these, go by the order in which the user gave them.
"""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, compress
from pathlib import Path
from typing import NoReturn

import numpy as np

from factorize.errors import FactorizeError
from factorize.evaluation.arguments import Input
from factorize.evaluation.score_files import UNRATED, ScoredOutput, read_score_file
from factorize.evaluation.texts import SegmentScores, Text
from factorize.evaluation.typography import comparison_form
from factorize.options import option_name


def read_segment_scores(
    measure: str,
    files: Sequence[Input],
    systems: Mapping[str, Sequence[Text]],
    kept: Sequence[bool],
) -> SegmentScores:
    """Give one measure's scores for each output. `kept` marks the lines of a WMT set that count."""
    outputs = [(system, run) for system, runs in systems.items() for run in runs]
    by_file = [
        [_aligned_with_lines(scored, outputs[0][1], kept) for scored in read_score_file(file)]
        for file in files
    ]
    all_scores = list(chain(*by_file))
    has_file_each = len(files) == len(outputs)
    if not has_file_each and any(each.is_anonymous for each in all_scores):
        raise FactorizeError(
            f"{option_name('--scores')} has {len(files)} for {measure}, but needs one file for "
            f"each output, in this order: {', '.join(output.name for _, output in outputs)}."
        )
    chosen = [
        _scores_of(measure, system, output, all_scores, by_file[place] if has_file_each else [])
        for place, (system, output) in enumerate(outputs)
    ]
    _refuse_shared_scores(chosen, [output for _, output in outputs])

    scores = SegmentScores(
        np.array([each.scores for each in chosen]),
        origins=[each.origin for each in chosen],
        counts_errors=all(each.counts_errors for each in chosen),
        are_matched_by_order=any(each.is_anonymous for each in chosen),
    )
    if not scores.rated.any():
        raise FactorizeError(f"no line has a score of {measure} for every output.")
    return scores


def _scores_of(
    measure: str,
    system: str,
    output: Text,
    all_scores: Sequence[ScoredOutput],
    from_own_file: Sequence[ScoredOutput],
) -> ScoredOutput:
    """Find an output's scores. `from_own_file` are those of the file that the user gave for it."""
    if len(from_own_file) == 1 and from_own_file[0].is_anonymous:
        return from_own_file[0]
    possible = [each for each in all_scores if not _first_other_line(each, output)]
    named = [each for each in possible if each.system == system or _has_path_of(each, output)]
    fitting = named or [each for each in possible if each.translations]
    if not fitting:
        _refuse_unscored(measure, system, output, all_scores)
    fitting = [each for each in fitting if each in from_own_file] or fitting
    first, *others = fitting
    for other in others:
        if not np.array_equal(first.scores, other.scores, equal_nan=True):
            raise FactorizeError(
                f"both {first.origin} and {other.origin} may be the scores of {output.name}, and "
                "they differ. Give only one of them."
            )
    return first


def _has_path_of(scored: ScoredOutput, output: Text) -> bool:
    """A relative path starts in the current folder, or in that of the file of scores."""
    if not (scored.path and output.path) or "\0" in scored.path:
        return False
    meanings = {os.path.realpath(folder / scored.path) for folder in (Path(), scored.folder)}
    return os.path.realpath(output.path) in meanings


def _first_other_line(scored: ScoredOutput, output: Text) -> int | None:
    """Give the number of the first line at which another translation than this one was scored."""
    for number, (line, own) in enumerate(
        zip(scored.translations or (), output.lines, strict=False), 1
    ):
        if line not in (None, own) and comparison_form(line or "") != comparison_form(own):
            return number
    return None


def _refuse_unscored(
    measure: str, system: str, output: Text, all_scores: Sequence[ScoredOutput]
) -> NoReturn:
    if with_text := [each for each in all_scores if each.translations]:
        nearest = max(with_text, key=lambda each: _first_other_line(each, output) or 0)
        raise FactorizeError(
            f"{output.name}:{_first_other_line(nearest, output)}: this is not the translation "
            f"that was scored in {nearest.origin}. Score this output for {measure}."
        )
    if names := [each.system for each in all_scores if each.system]:
        raise FactorizeError(
            f"{measure} has no scores for a system named {system!r}, only for {', '.join(names)}. "
            f"Give {output.name} one of these names, with NAME=FILE in "
            f"{option_name('--baseline')} or {option_name('--candidate')}."
        )
    paths = ", ".join(each.path for each in all_scores if each.path) or "no file"
    raise FactorizeError(
        f"{measure} has no scores for {output.name}, only for {paths}. Give the outputs at those "
        "paths, or give what `comet-score --to_json` writes, or plain numbers for each output."
    )


def _refuse_shared_scores(chosen: Sequence[ScoredOutput], outputs: Sequence[Text]) -> None:
    owners: dict[int, Text] = {}
    for scored, output in zip(chosen, outputs, strict=True):
        owner = owners.setdefault(id(scored), output)
        if owner.lines != output.lines and not scored.translations:
            raise FactorizeError(
                f"{scored.origin} may be the scores of {owner.name} or of {output.name}. Give "
                "each output its own scores, as plain numbers if need be."
            )


def _aligned_with_lines(scored: ScoredOutput, output: Text, kept: Sequence[bool]) -> ScoredOutput:
    """Give one score for each line of the outputs."""
    scores, line_count = list(scored.scores), len(output.lines)
    while len(scores) > line_count and len(scores) != len(kept) and math.isnan(scores[-1]):
        scores.pop()  # empty lines after the last
    if scored.is_numbered and len(scores) > line_count:  # its numbers count the lines left out too
        scores += [UNRATED] * (len(kept) - len(scores))
    elif scored.is_numbered and all(kept[: len(scores)]):
        scores += [UNRATED] * (line_count - len(scores))

    if kept and len(scores) == len(kept):
        translations = scored.translations and list(compress(scored.translations, kept))
        return replace(scored, scores=list(compress(scores, kept)), translations=translations)
    if len(scores) != line_count:
        raise FactorizeError(
            f"{scored.origin} has {len(scores):,} scores, but {output.name} has {line_count:,} "
            "lines. Give one score for each line, or None for a line that was not rated."
        )
    return replace(scored, scores=scores)
