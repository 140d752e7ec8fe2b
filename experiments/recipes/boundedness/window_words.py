"""The small encoder's vocabulary, and what two pretrained models know of each word."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import spacy

from experiments.recipes.boundedness.word_knowledge import input_embeddings, principal_components
from factorize.labelling.classifier.features.window import ending_of, normal_form
from factorize.labelling.simple_past import FoundVerb

SPACY_VECTORS = "en_core_web_lg"
WORDS = 32_000
ENDINGS = 150
ROBERTA_DIMENSIONS = 200
_PLAIN_WORD = re.compile("[a-z]{3,}")


def vocabulary_and_vectors(verbs: Sequence[FoundVerb]) -> tuple[list[str], np.ndarray]:
    """List the endings, then the words by frequency, each with a vector to start from."""
    known = spacy.load(SPACY_VECTORS, exclude=["parser", "ner", "tagger"]).vocab
    sentences = {tuple(verb.sentence.words) for verb in verbs}
    counts = Counter(normal_form(word) for words in sorted(sentences) for word in words)
    heads = Counter(normal_form(verb.sentence.words[verb.group.head]) for verb in verbs)
    seen = [
        form
        for form, count in counts.most_common()
        if count > 9 or (known.has_vector(form) and (count > 2 or heads[form]))
    ]
    # The vectors are stored by frequency, so the first are the words worth adding.
    common = (known.strings[key] for key in known.vectors.key2row)
    words = list(dict.fromkeys([*seen, *filter(_PLAIN_WORD.fullmatch, common)]))[:WORDS]
    endings = Counter(map(ending_of, filter(_PLAIN_WORD.fullmatch, counts)))
    specials = ["<outside>", "<unknown>", *(each for each, _ in endings.most_common(ENDINGS))]
    words = [word for word in words if word not in specials]

    tokenizer, table = input_embeddings()
    pieces = tokenizer([f" {word}" for word in words], add_special_tokens=False)["input_ids"]
    of_roberta = np.array([table[each].mean(axis=0) for each in pieces])
    of_spacy = np.stack([known.get_vector(word) for word in words])
    parts = principal_components(of_roberta, ROBERTA_DIMENSIONS), principal_components(of_spacy)
    return specials + words, np.pad(np.hstack(parts), [(len(specials), 0), (0, 0)])
