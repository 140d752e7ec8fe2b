"""From English verb to French tense, on a test set of 500 sentences, against model labels.

wmt14-tenses.tsv gives the line, the main verb's position among its Moses tokens, and the tense
that translates it in the reference, or `none` if no verb does.
"""

from collections import Counter
from pathlib import Path

from experiments.measures.evaluation.wmt14 import REFERENCE, SOURCE
from experiments.results import publish
from factorize.bitext.translations import EnglishVerb, SentencePair, french_translations
from factorize.corpus.lines import read_lines
from factorize.corpus.tokenizer import tokenizer_for
from factorize.tables.printing import Table
from factorize.workflows.labelling.source_verbs import label_source

LABELS = Path(__file__).with_name("wmt14-tenses.tsv")
FIRST_LINE, LAST_LINE = 501, 1000


def found_tenses() -> dict[tuple[int, int], str | None]:
    english, french = (
        list(read_lines(path))[FIRST_LINE - 1 : LAST_LINE] for path in (SOURCE, REFERENCE)
    )
    pairs = {
        line: SentencePair(
            sentence.tokens,
            tokenizer_for("fr").tokenize(translation),
            [EnglishVerb(verb.indices, verb.head) for verb in sentence.verbs],
        )
        for line, (sentence, translation) in enumerate(
            zip(label_source(english, SOURCE.name), french, strict=True), FIRST_LINE
        )
        if sentence.verbs
    }
    return {
        (line, verb.head): match.tense if match else None
        for line, matches in zip(pairs, french_translations(list(pairs.values())), strict=True)
        for verb, match in zip(pairs[line].verbs, matches, strict=True)
    }


def main() -> None:
    found = found_tenses()
    rows = [line.split("\t") for line in read_lines(LABELS)][1:]
    labelled = [
        (tense, found[int(line), int(head)])
        for line, head, tense in rows
        if (int(line), int(head)) in found
    ]
    matched = [(wanted, given) for wanted, given in labelled if given]
    ((commonest, times),) = Counter(wanted for wanted, _ in matched).most_common(1)
    figures = [
        ("Verbs that were matched", sum(map(bool, found.values())), len(found)),
        ("Labelled verbs that were matched", len(matched), len(labelled)),
        ("Of those, in the right tense", sum(a == b for a, b in matched), len(matched)),
        (f"Trivial: always {commonest}", times, len(matched)),
    ]
    cells = [[name, f"{count}/{total}", f"{count / total:.1%}"] for name, count, total in figures]
    publish("evaluation", "verb-matching", Table("", ["", "Verbs", "Share"], cells))


if __name__ == "__main__":
    main()
