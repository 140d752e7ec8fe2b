"""The tenses that factorize reads, against those that gold treebanks imply."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import conllu

from experiments.data import lines_of
from experiments.results import publish
from factorize.formats.printing import Table
from factorize.tenses import OTHER, french, spanish, target_language
from factorize.text.escaping import unescape
from factorize.text.tokenizer import tokenizer_for

TREEBANKS = {
    "French": ("fr", "treebanks/fr_pud-ud-test.conllu.gz"),
    "Spanish": ("es", "treebanks/es_pud-ud-test.conllu.gz"),
}
NO_VERB = "none"
FRENCH_TENSES = {"Pres": french.PRESENT, "Imp": french.IMPARFAIT, "Past": french.PASSE_SIMPLE}
SPANISH_TENSES = {"Pres": spanish.PRESENTE, "Imp": spanish.IMPERFECTO, "Past": spanish.PRETERITO}


@dataclass(frozen=True)
class Judgement:
    """One finite verb, by the treebank or by the recogniser or by both."""

    gold: str
    found: str
    context: str


def gold_tense(finite: conllu.Token, language: str) -> str:
    features = finite["feats"]
    if features.get("Mood") != "Ind":
        return OTHER
    if language == "fr":
        tense = FRENCH_TENSES.get(features.get("Tense"), OTHER)
        return french.PERFECT_OF.get(tense, OTHER) if finite["deprel"] == "aux:tense" else tense
    if finite["lemma"] == "haber" and finite["deprel"].startswith("aux"):
        # PUD gives `ha` and `había` alike Tense=Past, so only the form tells the perfects apart.
        form = finite["form"].lower()
        if form in ("he", "has", "ha", "hemos", "habéis", "han"):
            return spanish.PERFECTO
        return spanish.PLUSCUAMPERFECTO if form.startswith("había") else OTHER
    return SPANISH_TENSES.get(features.get("Tense"), OTHER)


def gold_tenses(sentence: conllu.TokenList, language: str) -> dict[int, str]:
    """By where each finite verb ends, counted in characters other than spaces."""
    tenses, end, covered = {}, 0, 0
    for token in sentence:
        if isinstance(token["id"], tuple):  # `du`, which is followed by its `de` and `le`
            covered = token["id"][2]
        elif token["id"] <= covered:
            continue
        end += len("".join(token["form"].split()))
        features = token["feats"] or {}
        if features.get("VerbForm") == "Fin" or "Mood" in features:
            tenses[end] = gold_tense(token, language)
    return tenses


def judge(language: str, treebank: str) -> Iterator[Judgement]:
    """From the raw text, through the same tokeniser as users' text."""
    sentences = conllu.parse("\n".join(lines_of(treebank)) + "\n")
    tokenized = [tokenizer_for(language).tokenize(s.metadata["text"]) for s in sentences]
    read = target_language(language).verbs(tokenized)
    for sentence, tokens, verbs in zip(sentences, tokenized, read, strict=True):
        gold = gold_tenses(sentence, language)
        found = {verb.indices[0]: verb.tense for verb in verbs if verb.finite}
        words, start = list(map(unescape, tokens)), 0
        for index, word in enumerate(words):
            ends = range(start + 1, start + len(word) + 1)
            wanted = next((gold[end] for end in ends if end in gold), NO_VERB)
            start += len(word)
            if wanted != NO_VERB or index in found:
                context = " ".join([*words[max(0, index - 4) : index], "*", *words[index:][:6]])
                yield Judgement(wanted, found.get(index, NO_VERB), context)


def rows_for(name: str, language: str, judgements: list[Judgement]) -> Iterator[list[str]]:
    gold = Counter(j.gold for j in judgements if j.gold != NO_VERB)
    found = Counter(j.found for j in judgements if j.found != NO_VERB)
    right = Counter(j.gold for j in judgements if j.gold == j.found)

    def row(title: str, hits: int, claimed: int, verbs: int) -> list[str]:
        shares = (f"{hits / total:.3f}" if total else "–" for total in (claimed, verbs))
        return [name, title, f"{verbs:,}", *shares]

    for tense in target_language(language).tenses:
        yield row(tense, right[tense], found[tense], gold[tense])
    yield row("**all finite verbs**", right.total(), found.total(), gold.total())
    ((commonest, times),) = gold.most_common(1)
    yield row(f"trivial: always {commonest}", times, gold.total(), gold.total())


def main() -> None:
    rows = [
        row
        for name, (language, path) in TREEBANKS.items()
        for row in rows_for(name, language, list(judge(language, path)))
    ]
    header = ["Language", "Tense", "Verbs", "Precision", "Recall"]
    publish("tense", "recognition", Table("", header, rows))


if __name__ == "__main__":
    main()
