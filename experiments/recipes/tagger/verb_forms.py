"""List the past forms of the verbs in the training text, with the lemmas lemminflect gives them."""

import re
from collections.abc import Iterator

from lemminflect import getAllInflections, getAllLemmas

from experiments.data import EUROPARL, TRAINING_TREEBANK, UN_TRAINING, lines_of, training_lines
from experiments.recipes.tagger.generated import GRAMMAR
from experiments.recipes.tagger.texts import essays_and_articles
from factorize.formats.files import write_lines
from factorize.labelling.tagging.verb_forms import TABLE

# lemminflect gives these only the rare past tense in -ed.
UNCHANGED_IN_THE_PAST = ("broadcast", "forecast")


def describe(form: str) -> str | None:
    for lemma in getAllLemmas(form, upos="VERB").get("VERB", ()):
        inflections = getAllInflections(lemma, upos="VERB")
        past = inflections.get("VBD", ()) + ((lemma,) if lemma in UNCHANGED_IN_THE_PAST else ())
        forms = {"VBD": past, "VBN": inflections.get("VBN", past)}
        if tags := [tag for tag, spellings in forms.items() if form in spellings]:
            return f"{form}\t{lemma}\t{' '.join(tags)}"
    return None


def irregular_forms(word: str) -> Iterator[str]:
    for lemma in getAllLemmas(word, upos="VERB").get("VERB", ()):
        inflections = getAllInflections(lemma, upos="VERB")
        for form in (*inflections.get("VBD", ()), *inflections.get("VBN", ())):
            if form.isalpha() and not form.endswith("ed"):
                yield form


def main() -> None:
    texts = [*lines_of(TRAINING_TREEBANK), *essays_and_articles(), GRAMMAR.read_text("utf-8")]
    for name in (EUROPARL, UN_TRAINING, "parallel/novels/novels.en", "parallel/ntrex/ntrex.en"):
        texts += [line.text for line in training_lines(name)]
    words = {word for text in texts for word in re.findall("[a-z]+", text.lower())}
    # A text that has only `forgive` and `forgiven` still vouches for `forgave`.
    words |= {form for word in words for form in irregular_forms(word)}
    write_lines(TABLE, filter(None, map(describe, sorted(words))))
