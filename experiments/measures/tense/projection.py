"""`factorize project` on PUD's raw text, against PUD's gold trees.

PUD has no word alignment. Its trees can judge the word that the projection chose, which forgives
a wrong link, and the two sentences' roots, which blames the projection for a free translation.
"""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import conllu

from experiments.data import DATA, lines_of
from experiments.measures.tense.recognition import gold_tense
from experiments.measures.tense.russian_aspect import gold_past
from experiments.results import publish
from factorize.formats.printing import Table
from factorize.tenses import LANGUAGES, TargetLanguage, target_language
from factorize.tenses.czech import read_aspect_lexicon, read_dictionary
from factorize.tenses.projection import (
    Projection,
    SourceSentence,
    project_czech,
    project_tensed,
)
from factorize.tenses.russian import RUSSIAN
from factorize.text.escaping import unescape
from factorize.training.project import source_sentences

DICTIONARY = Path(os.environ.get("FREEDICT_ENG_CES", "/usr/share/dictd/freedict-eng-ces.index"))
CZECH_NEWS = "parallel/news-en-cs/newstest2008-2018.{}.gz"
# Pairs that are aligned with PUD's thousand, which are too few to learn Czech from.
HELPING_PAIRS = 10_000

GoldLabel = Callable[[conllu.TokenList, conllu.Token], str | None]


def trees(language: str) -> list[conllu.TokenList]:
    (path,) = DATA.glob(f"treebanks/{language}_pud-ud-test.conllu.*")
    return conllu.parse("\n".join(lines_of(str(path))) + "\n")


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text.replace("œ", "oe")))


def word_at(tree: conllu.TokenList, tokens: Sequence[str], position: int) -> conllu.Token:
    """The tree's word in which a token begins, counting letters and digits alone."""
    before, covered = sum(_letters(unescape(token)) for token in tokens[:position]), 0
    for word in tree:
        first, last = word["id"][::2] if isinstance(word["id"], tuple) else (word["id"],) * 2
        is_empty_node = isinstance(word["id"], tuple) and word["id"][1] == "."
        if first > covered and not is_empty_node:
            before, covered = before - _letters(word["form"]), last
            if before < 0:
                break
    return tree.filter(id=first)[0]


def predicate_of(tree: conllu.TokenList, word: conllu.Token) -> conllu.Token:
    return tree.filter(id=word["head"])[0] if word["deprel"].startswith(("aux", "cop")) else word


def tense_label(language: TargetLanguage, tree: conllu.TokenList, word: conllu.Token) -> str | None:
    head = predicate_of(tree, word)
    helpers = [w for w in tree.filter(head=head["id"]) if w["deprel"].startswith(("aux", "cop"))]
    if language is RUSSIAN:
        pasts = filter(None, (gold_past(each, tree) for each in (head, *helpers)))
        return language.past_boundedness.get(next(pasts, ""))
    finite = next((w for w in (*helpers, head) if "Mood" in (w["feats"] or {})), None)
    return language.past_boundedness.get(gold_tense(finite, language.code)) if finite else None


def czech_label(tree: conllu.TokenList, word: conllu.Token) -> str | None:
    return {"Perf": "TELIC", "Imp": "ATELIC"}.get((word["feats"] or {}).get("Aspect", ""))


def can_judge(language: str, word: conllu.Token) -> bool:
    """The Czech trees leave the aspect of many verbs open."""
    return language != "cs" or word["upos"] != "VERB" or "Aspect" in (word["feats"] or {})


def _count(
    language: str,
    sentences: Sequence[SourceSentence],
    projections: Sequence[Sequence[Projection]],
    gold_label: GoldLabel,
) -> Counter[str]:
    counts: Counter[str] = Counter()
    rows = zip(trees("en"), trees(language), sentences, projections, strict=False)
    for english, target, sentence, found in rows:
        counts["verbs"] += len(found)
        for each in found:
            if not each.label:
                continue
            counts["labelled"] += 1
            word = word_at(target, sentence.target, each.translation[0])
            if can_judge(language, word):
                chosen = gold_label(target, word)
                counts.update({"words": 1, "word right": chosen == each.label, str(chosen): 1})
            verb = word_at(english, sentence.english, each.verb.head_position)
            of_root = gold_label(target, target.filter(head=0)[0])
            if predicate_of(english, verb)["head"] == 0 and of_root:
                counts.update({"roots": 1, "root right": of_root == each.label})
    return counts


def _pairs(language: str) -> list[tuple[str, str]]:
    both = zip(trees("en"), trees(language), strict=True)
    return [(english.metadata["text"], target.metadata["text"]) for english, target in both]


def _runs() -> Iterator[tuple[str, Counter[str]]]:
    for language in map(target_language, LANGUAGES):
        code, gold_label = language.code, partial(tense_label, language)
        sentences = source_sentences(_pairs(code), code)
        projections = project_tensed(sentences, language, language.past_boundedness)
        yield f"{language.name} tense", _count(code, sentences, projections, gold_label)
    news = list(zip(*(lines_of(CZECH_NEWS.format(side)) for side in ("en", "cs")), strict=True))
    sentences = source_sentences(_pairs("cs") + news[:HELPING_PAIRS], "cs")
    lexicon = read_aspect_lexicon(DATA / "lexicons/vallex-2.8.3-aspect.txt")
    for name, dictionary in (("", None), (", with FreeDict", read_dictionary(DICTIONARY))):
        projections = project_czech(sentences, lexicon, dictionary)
        yield f"Czech aspect{name}", _count("cs", sentences, projections, czech_label)


def main() -> None:
    rows = [
        (
            name,
            str(n["verbs"]),
            f"{100 * n['labelled'] / n['verbs']:.1f}",
            f"{100 * max(n['BOUNDED'], n['TELIC']) / n['words']:.1f}",
            f"{100 * n['word right'] / n['words']:.1f} of {n['words']}",
            f"{100 * n['root right'] / n['roots']:.1f} of {n['roots']}",
        )
        for name, n in _runs()
    ]
    header = (
        "Projection",
        "Verbs",
        "Coverage, %",
        "Majority, %",
        "Right by word, %",
        "Right by root, %",
    )
    publish("tense", "projection", Table("", header, rows))


if __name__ == "__main__":
    main()
