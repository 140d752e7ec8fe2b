"""The aspect that factorize reads in Russian past verbs, against that of a gold treebank."""

from collections import Counter
from collections.abc import Iterator

import conllu

from experiments.data import lines_of
from experiments.measures.tense.recognition import NO_VERB, Judgement
from experiments.results import publish
from factorize.formats.printing import Table
from factorize.tenses.russian import IMPERFECTIVE_PAST, PERFECTIVE_PAST, RUSSIAN
from factorize.text.escaping import unescape
from factorize.text.tokenizer import tokenizer_for

TREEBANK = "treebanks/ru_pud-ud-test.conllu.xz"
PAST_OF_ASPECT = {"Perf": PERFECTIVE_PAST, "Imp": IMPERFECTIVE_PAST}
CONDITIONAL = {"бы", "б", "чтобы", "чтоб"}


def gold_past(token: conllu.Token, sentence: conllu.TokenList) -> str | None:
    """The tense of a past indicative or a short past participle, and None for any other word.

    `был` counts unless it is a passive's auxiliary, since the participle then has the aspect.
    """
    features = token["feats"] or {}
    is_predicate = features.get("VerbForm") == "Fin" or features.get("Variant") == "Short"
    if features.get("Tense") != "Past" or not is_predicate or token["deprel"] == "aux:pass":
        return None
    head = token["head"] if token["deprel"] in ("cop", "aux") else token["id"]
    for child in sentence.filter(head=head):
        is_not_past = child["lemma"] == "быть" and (child["feats"] or {}).get("Tense") != "Past"
        if child["form"].lower() in CONDITIONAL or is_not_past:  # `принял бы`, `будет принят`
            return None
    return PAST_OF_ASPECT.get(features.get("Aspect", ""))


def judge(treebank: str) -> Iterator[Judgement]:
    """From the raw text. Each gold past verb is judged, and each other verb read as a past."""
    sentences = conllu.parse("\n".join(lines_of(treebank)) + "\n")
    tokenized = [tokenizer_for("ru").tokenize(each.metadata["text"]) for each in sentences]
    for sentence, tokens, verbs in zip(sentences, tokenized, RUSSIAN.verbs(tokenized), strict=True):
        words = list(map(unescape, tokens))
        token_at = [index for index, word in enumerate(words) for _ in word]  # by character
        gold, end = {}, 0
        for token in sentence.filter(id=lambda number: isinstance(number, int)):
            end += len("".join(token["form"].split()))
            if tense := gold_past(token, sentence):
                gold[token_at[end - 1]] = tense
        found = {index: verb.tense for verb in verbs for index in verb.indices}
        others = [
            verb.indices[0]
            for verb in verbs
            if verb.tense in PAST_OF_ASPECT.values() and gold.keys().isdisjoint(verb.indices)
        ]
        for index in sorted([*gold, *others]):
            context = " ".join([*words[max(0, index - 4) : index], "*", *words[index:][:6]])
            yield Judgement(gold.get(index, NO_VERB), found.get(index, NO_VERB), context)


def main() -> None:
    judgements = list(judge(TREEBANK))
    gold = Counter(each.gold for each in judgements if each.gold != NO_VERB)
    found = Counter(each.found for each in judgements if each.found in PAST_OF_ASPECT.values())
    right = Counter(each.gold for each in judgements if each.gold == each.found)
    ((commonest, times),) = gold.most_common(1)
    counts = {tense: (gold[tense], right[tense], found[tense]) for tense in PAST_OF_ASPECT.values()}
    counts["**all past verbs**"] = gold.total(), right.total(), found.total()
    counts[f"trivial: always {commonest}"] = gold.total(), times, gold.total()
    rows = [
        [name, f"{verbs:,}", f"{100 * hits / verbs:.1f}", f"{100 * hits / claimed:.1f}"]
        for name, (verbs, hits, claimed) in counts.items()
    ]
    header = ["Tense", "Verbs", "Read rightly, %", "Precision, %"]
    publish("tense", "russian", Table("", header, rows))


if __name__ == "__main__":
    main()
