"""How `masc-simple-past.tsv` was made. Running it again changes the test set."""

from collections.abc import Iterator
from itertools import groupby

from experiments.papers.corpora import MASC_SIMPLE_PAST, masc
from factorize.formats.files import write_lines
from factorize.labelling.simple_past import find_verbs
from factorize.labelling.tagging import load_tagger


def rows() -> Iterator[str]:
    yield "document\toffset\tword\tgroup\thead\tpattern\tlemma"
    labelled = (verb for verb in masc() if verb.boundedness)
    sentences = [list(verbs) for _, verbs in groupby(labelled, lambda verb: verb.sentence)]
    tokens = [verbs[0].tokens_and_position()[0] for verbs in sentences]
    found = find_verbs(load_tagger("spacy", "en_core_web_lg"), tokens)
    for verbs, groups in zip(sentences, found, strict=True):
        marked = {verb.tokens_and_position()[1]: verb for verb in verbs if verb.word[0].isalpha()}
        for group in groups:
            for at in [p for p in (group.head_position, *group.positions) if p in marked][:1]:
                verb, steps = marked[at], ",".join(str(p - at) for p in group.positions)
                cells = (verb.document, verb.offset, verb.word, steps, group.head_position - at)
                yield "\t".join(map(str, (*cells, group.group.pattern, group.group.lemma)))


if __name__ == "__main__":
    write_lines(MASC_SIMPLE_PAST, rows())
