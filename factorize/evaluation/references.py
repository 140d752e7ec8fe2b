"""References that are none: missing values, untranslated lines, and a system's own text."""

from collections.abc import Iterator
from dataclasses import replace

from factorize.evaluation.checks import is_many, looks_english
from factorize.evaluation.settings import CompareSettings
from factorize.evaluation.texts import Text, Translations
from factorize.evaluation.typography import comparison_form
from factorize.formats.language_identification import foreign_lines, other_language
from factorize.formats.languages import base_language
from factorize.options import Warn, option_name
from factorize.text.dirt import is_copy
from factorize.text.missing_values import is_missing_translation

# No true system is so near to a reference, unless the test set is a handful of sentences.
_MAX_EQUAL_SHARE, _MIN_SENTENCES = 0.95, 20


def without_missing_values(text: Text) -> Text:
    """Empty the lines of a reference that hold only a missing value, such as `nan`."""
    return text.emptied_at({n for n, line in enumerate(text.lines) if is_missing_translation(line)})


def without_copies_of_source(texts: Translations, warn: Warn) -> Translations:
    """Empty the lines of a reference that were never translated, if it has many.

    A few may be titles or quotations that rightly stay English. They are kept, so the scores of a
    published test set are sacrebleu's.
    """
    if not texts.source:
        return texts
    references = []
    for text in texts.references:
        copies = {n for n, line in enumerate(text.lines) if is_copy(texts.english[n], line)}
        # A reference that is English throughout comes this far only with --force.
        if is_many(len(copies), text) and not looks_english(text):
            warn(
                f"{text.name}:{min(copies) + 1}: {len(copies):,} of {len(text.lines):,} lines of "
                "this reference are copies of the source, and count as empty. Lines without any "
                "reference are left out of every score."
            )
            text = text.emptied_at(copies)
        references.append(text)
    return replace(texts, references=references)


def english_references(texts: Translations, settings: CompareSettings) -> Iterator[str]:
    """Find the source given as a reference, when there is no source to show it."""
    if texts.source or settings.language == "en":
        return
    english = list(filter(looks_english, texts.references))
    others = [*texts.references, *texts.outputs]
    if english and (settings.language or any(other_language(t.lines, "en") for t in others)):
        yield (
            f"{english[0].name} looks English, but the translations are into another language. "
            f"If it is the source, give it to {option_name('--source')}. If English is the "
            f"target, set {option_name('--language')} to en."
        )


def partly_english_references(texts: Translations) -> Iterator[str]:
    """Find many English lines. They are not left out, since the short ones would be missed."""
    if base_language(texts.language) == "en":
        return
    remedy = "Translate or empty them."
    if not texts.source:
        remedy += f" With {option_name('--source')}, the copies of the source are left out."
    for text in texts.references:
        languages = foreign_lines(text.lines, texts.language)
        english = [index for index, language in languages.items() if language == "en"]
        if is_many(len(english), text) and not looks_english(text):
            yield (
                f"{text.name}:{english[0] + 1}: at least {len(english):,} of {len(text.lines):,} "
                f"lines of this reference are English. {remedy}"
            )


def references_among_outputs(texts: Translations) -> Iterator[str]:
    """Find a reference that was given as an output, as when the wrong field of a file is read."""
    for output in texts.outputs:
        for reference in texts.references:
            if _is_nearly_equal(output, reference):
                yield (
                    f"{output.name} has the text of the reference {reference.name} on nearly every "
                    "line. Give the file, field or column that holds the system's own translations."
                )


def _is_nearly_equal(output: Text, reference: Text) -> bool:
    pairs = {pair for pair in zip(output.lines, reference.lines, strict=True) if pair[1].strip()}
    most_differing = (1 - _MAX_EQUAL_SHARE) * len(pairs)
    differing = 0
    for line, reference_line in pairs:
        if comparison_form(line) != comparison_form(reference_line):
            differing += 1
        if differing > most_differing:
            return False
    return len(pairs) >= _MIN_SENTENCES
