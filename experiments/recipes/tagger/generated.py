"""Short sentences and questions whose tags are known, because a grammar builds them."""

import random
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from lemminflect import getAllLemmas, getInflection

from factorize.labelling.tagging import TaggedSentence

GRAMMAR = Path(__file__).with_name("grammar.toml")
MOST_WORDS = 18
_WEIGHT = re.compile(r"(\d+)\* ")
_SLOT = re.compile(r"<(\w+)(?::([\w*]+))?>(\??)")
# Patterns of tags, in which each tag is followed by a space.
_PHRASE = r"(?:DT |PRP\$ )(?:JJ )?(?:NNS? |NNP ){1,2}"
_WHOLE_PHRASE = re.compile(rf"(?<![A-Z$]){_PHRASE}(?=VB[DZP] |MD |\. )")
_ACTIVE_PREDICATE = re.compile(
    rf"VB[DZ] (?:RP )?(?:{_PHRASE}|PRP |NNS )?(?:IN (?:{_PHRASE}|NNS? |NNP |CD ))?(?=[.,] )"
)

TaggedWord = tuple[str, str]


@cache
def _spellings(lemma: str, form: str) -> Sequence[str]:
    """List the spellings of a form. Of `quit` and `quitted`, only the first needs teaching."""
    spellings = () if form in ("VB", "VBP", "NN") else getInflection(lemma, form)
    is_same = form in ("VBD", "VBN") and lemma in spellings
    return spellings if spellings and not is_same else [lemma]


def _spans(pattern: re.Pattern[str], sentence: TaggedSentence) -> Iterator[list[TaggedWord]]:
    """Yield the runs of words whose tags match the pattern."""
    tags = "".join(f"{tag} " for tag in sentence.tags)
    for match in pattern.finditer(tags):
        span = slice(tags.count(" ", 0, match.start()), tags.count(" ", 0, match.end()))
        yield list(zip(sentence.words[span], sentence.tags[span], strict=True))


class Grammar:
    """The rules of `grammar.toml`, with nouns, phrases and predicates from real sentences."""

    def __init__(self, real: Sequence[TaggedSentence], seed: int) -> None:
        self._random = random.Random(seed)
        grammar = tomllib.loads(GRAMMAR.read_text(encoding="utf-8"))
        self._words = {name: text.split() for name, text in grammar["words"].items()}
        self._lemmas = {name: text.split() for name, text in grammar["lemmas"].items()}
        self._rules: dict[str, list[list[str]]] = defaultdict(list)
        for name, choices in grammar["rules"].items():
            for choice in choices:
                weight = _WEIGHT.match(choice)
                repeats = int(weight[1]) if weight else 1
                self._rules[name] += [_WEIGHT.sub("", choice).split()] * repeats
        self._phrases = [phrase for each in real for phrase in _spans(_WHOLE_PHRASE, each)]
        nouns = {word for phrase in self._phrases for word, tag in phrase if tag == "NN"}
        self._lemmas["real_noun"] = sorted(filter(re.compile("[a-z]{3,}").fullmatch, nouns))
        self._predicates = _predicates_by_lemma(real)
        self._verbs = sorted(self._predicates)

    def sentences(self, count: int) -> list[TaggedSentence]:
        sentences: list[TaggedSentence] = []
        while len(sentences) < count:
            (first, *words), tags = zip(*self._expand("sentence", ""), strict=True)
            if len(tags) <= MOST_WORDS:
                sentences.append(TaggedSentence([first[0].upper() + first[1:], *words], tags))
        return sentences

    def _expand(self, name: str, form: str) -> list[TaggedWord]:
        choose = self._random.choice
        if name == "real_phrase":
            (determiner, tag), *rest = choose(self._phrases)
            return [(determiner.lower(), tag), *rest]
        if name == "real_predicate":
            # The verb is drawn first, so that rare verbs come up as often as common ones.
            lemma = choose(self._verbs)
            return [(choose(_spellings(lemma, form)), form), *choose(self._predicates[lemma])]
        if name in self._words:
            tag, *words = self._words[name]
            return [(choose(words), tag)]
        if name in self._lemmas:
            lemma, *particles = choose(self._lemmas[name]).split("+")
            word = choose(_spellings(lemma, form))
            return [(word, form), *((particle, "RP") for particle in particles)]
        return [word for item in choose(self._rules[name]) for word in self._fill(item, form)]

    def _fill(self, item: str, form: str) -> list[TaggedWord]:
        if not (slot := _SLOT.fullmatch(item)):
            word, tag = item.split("/")
            return [(word, tag)]
        name, own_form, is_optional = slot.groups()
        if is_optional and self._random.random() < 0.5:
            return []
        return self._expand(name, form if own_form == "*" else own_form)


def _predicates_by_lemma(real: Sequence[TaggedSentence]) -> dict[str, list[list[TaggedWord]]]:
    """Collect what follows each finite verb, where that is short and ends the clause."""
    predicates = defaultdict(list)
    for sentence in real:
        for (verb, _), *rest in _spans(_ACTIVE_PREDICATE, sentence):
            lemmas = getAllLemmas(verb, upos="VERB").get("VERB", ())
            # A verb with nothing after it has often left its object earlier in the sentence.
            if rest and verb.islower() and lemmas and lemmas[0] not in ("be", "do"):
                predicates[lemmas[0]].append(rest)
    return predicates
