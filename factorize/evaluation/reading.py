"""Reading all that a comparison is given, and naming its systems."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, compress
from pathlib import Path
from typing import NamedTuple

from factorize.errors import FactorizeError
from factorize.evaluation.arguments import Input
from factorize.evaluation.segment_scores import read_segment_scores
from factorize.evaluation.settings import CompareSettings
from factorize.evaluation.texts import BASELINE, RESERVED_NAMES, SYSTEM, Text, Translations
from factorize.formats.language_identification import other_language
from factorize.formats.lines import name_of, read_lines, require_same_length
from factorize.formats.sentences import Version, read_texts
from factorize.formats.wmt import Role
from factorize.labelling.labeller import LabelSettings
from factorize.labelling.source_verbs import label_source
from factorize.options import Warn, option_name

MAX_SYSTEMS = 50
MAX_SUBSETS = 50
MAX_NAME_LENGTH = 60

# What one input holds: a text under no name, or each system or translator of a WMT file.
Versions = dict[str, Text]


class _Input(NamedTuple):
    text: Input
    role: Role
    system: str = ""  # its name, which picks a column of a table


def read_translations(settings: CompareSettings, warn: Warn, system_name: str) -> Translations:
    others = {system_name: settings.system} if settings.system else settings.candidate
    inputs = [_Input(each, "reference") for each in settings.reference]
    inputs += [
        # A field that is called `system` holds a prompt, so the default names pick no column.
        _Input(
            run,
            "translation",
            "" if name in (BASELINE, SYSTEM) and not settings.candidate else name,
        )
        for name, runs in (*settings.baseline.items(), *others.items())
        for run in runs
    ]
    inputs += [_Input(settings.source, "source")] if settings.source else []
    # Files are read together, since the documents of WMT's formats are matched by their ids.
    files = [(each.text, each.role) for each in inputs if isinstance(each.text, Path)]
    names = [each.system for each in inputs if isinstance(each.text, Path)]
    read = read_texts(
        files,
        language=settings.language,
        field=settings.field,
        systems=names,
        table_options=settings,
        warn=warn,
    )
    file_versions = map(_versions, (path for path, _ in files), read.of_file, read.columns)
    versions = [next(file_versions) if isinstance(i.text, Path) else {"": i.text} for i in inputs]
    require_same_length((text.name, len(text.lines)) for each in versions for text in each.values())

    in_order = iter(versions)
    references = [text for _ in settings.reference for text in next(in_order).values()]
    if not references[0].lines:
        raise FactorizeError(
            f"{references[0].name}: the files are empty. Give one sentence a line."
        )
    baseline = {name: [next(in_order) for _ in runs] for name, runs in settings.baseline.items()}
    candidates = {name: [next(in_order) for _ in runs] for name, runs in others.items()}
    source = next(chain.from_iterable(each.values() for each in in_order), None)
    if read.source and not source:
        source = Text(_name_in(files[0][0], "source"), read.source)

    texts = _with_systems(references, baseline, candidates, are_named=bool(settings.candidate))
    labelling = LabelSettings(settings.tagger, settings.tagger_model, settings.models)
    return replace(
        texts,
        source=source,
        language=settings.language or other_language(references[0].lines, "fr") or "fr",
        domains=_domains(settings.subsets, references[0], read.kept) or read.domains or (),
        segment_scores={
            name: read_segment_scores(name, score_files, texts.systems, read.kept)
            for name, score_files in settings.scores.items()
        },
        labelled=label_source(source.lines, source.name, labelling) if source else (),
    )


def _versions(path: Path, versions: Sequence[Version], column: str) -> Versions:
    whole_file = path if len(versions) == 1 and not column else None
    return {
        author: Text(_name_in(path, author or column), lines, whole_file)
        for author, lines in versions
    }


def _name_in(path: Path, part: str) -> str:
    return f"{name_of(path)} ({part})" if part else name_of(path)


def _with_systems(
    references: Sequence[Text],
    baseline: Mapping[str, Sequence[Versions]],
    others: Mapping[str, Sequence[Versions]],
    *,
    are_named: bool,
) -> Translations:
    """Put the baseline first. A WMT file that is given no name gives all of its systems."""
    if not others and BASELINE in baseline:
        baseline, others = {}, baseline
    runs_of_first = next(iter(others.values()), [])
    if not are_named and len(runs_of_first) == 1 and len(wmt_file := runs_of_first[0]) > 1:
        others = {name: [wmt_file] for name in wmt_file if name not in baseline}
        are_named = True
    systems = {
        name: [_chosen(versions, name) for versions in runs]
        for name, runs in (*baseline.items(), *others.items())
    }
    baseline_name = next(iter(baseline), None) if others else None
    if len(systems) < len(baseline) + len(others):
        raise FactorizeError(
            f"the baseline is called {baseline_name}. Give the other another name."
        )
    _check_systems(systems)
    return Translations(references, systems, baseline_name, are_candidates=are_named)


def _chosen(versions: Versions, name: str) -> Text:
    first = next(iter(versions.values()))
    if len(versions) > 1 and name not in versions:
        raise FactorizeError(
            f"{first.name}: the file holds the systems {', '.join(versions)}. Choose one with "
            f"NAME=FILE, or give the file to {option_name('--system')} for all of them."
        )
    return versions.get(name, first)


def _check_systems(systems: Mapping[str, Sequence[Text]]) -> None:
    if not systems or not all(systems.values()):
        raise FactorizeError(
            f"there is nothing to score. Give {option_name('--system')} or "
            f"{option_name('--candidate')}."
        )
    if len(systems) > MAX_SYSTEMS:
        raise FactorizeError(f"{len(systems):,} systems are above the limit of {MAX_SYSTEMS}.")
    for name in systems:
        if not _is_name(name) or name.lower() in RESERVED_NAMES:
            raise FactorizeError(
                f"{name!r} cannot name a system. A name has 1 to {MAX_NAME_LENGTH} printable "
                f"characters, and is not {' or '.join(RESERVED_NAMES)}."
            )


def _is_name(name: object) -> bool:
    return isinstance(name, str) and 0 < len(name.strip()) <= MAX_NAME_LENGTH and name.isprintable()


def _domains(file: Input | None, reference: Text, kept: Sequence[bool]) -> list[str]:
    """Read the name of each line's subset. A line without one belongs to none."""
    if file is None:
        return []
    text = Text(name_of(file), list(read_lines(file))) if isinstance(file, Path) else file
    # In WMT's .docs files, a tab and the document's name follow the domain.
    written = [line.partition("\t")[0].strip() for line in text.lines]
    spellings: dict[str, str] = {}
    names = [spellings.setdefault(name.casefold(), name) for name in written]
    for number, name in enumerate(names, 1):
        if name and not _is_name(name):
            raise FactorizeError(
                f"{text.name}:{number}: {name[:40]!r} cannot name a subset. A name has up to "
                f"{MAX_NAME_LENGTH} printable characters."
            )
    while names and not names[-1] and len(names) not in (len(kept), len(reference.lines)):
        names.pop()  # empty lines after the last
    names = list(compress(names, kept)) if len(names) == len(kept) else names
    require_same_length([(reference.name, len(reference.lines)), (text.name, len(names))])
    if len(set(names)) > MAX_SUBSETS:
        raise FactorizeError(
            f"{text.name}: {len(set(names)):,} subsets are above the limit of {MAX_SUBSETS}."
        )
    return names
