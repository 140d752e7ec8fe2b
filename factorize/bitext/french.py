"""French verb groups and their tenses, from spaCy's morphology and rules for auxiliaries."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from factorize.errors import import_extra
from factorize.tagging.penn import plain_word
from factorize.tagging.spacy_tagger import load_pipeline

PIPELINE = "fr_core_news_md"

PASSE_COMPOSE = "passé composé"
PASSE_SIMPLE = "passé simple"
IMPARFAIT = "imparfait"
PRESENT = "présent"
PLUS_QUE_PARFAIT = "plus-que-parfait"
OTHER = "other"  # future, conditional, subjunctive, imperative, passé antérieur, not finite
TENSES = (PASSE_COMPOSE, PASSE_SIMPLE, IMPARFAIT, PRESENT, PLUS_QUE_PARFAIT, OTHER)

PERFECT_OF = {PRESENT: PASSE_COMPOSE, IMPARFAIT: PLUS_QUE_PARFAIT}
INDICATIVE_TENSES = {"Pres": PRESENT, "Imp": IMPARFAIT, "Past": PASSE_SIMPLE}


def _paradigm(forms: dict[str, str]) -> dict[str, str]:
    return {form: tense for tense, listed in forms.items() for form in listed.split()}


_AVOIR = _paradigm(
    {
        PRESENT: "ai as a avons avez ont",
        IMPARFAIT: "avais avait avions aviez avaient",
        PASSE_SIMPLE: "eus eut eûmes eûtes eurent",
        OTHER: "aurai auras aura aurons aurez auront aurais aurait aurions auriez auraient "
        "aie aies ait ayons ayez aient eusse eût eussent avoir ayant",
    }
)
_ETRE = _paradigm(
    {
        PRESENT: "suis es est sommes êtes sont",
        IMPARFAIT: "étais était étions étiez étaient",
        PASSE_SIMPLE: "fus fut fûmes fûtes furent",
        OTHER: "serai seras sera serons serez seront serais serait serions seriez seraient "
        "sois soit soyons soyez soient fusse fût fussent être étant",
    }
)
# Forms of the auxiliaries that are other words too. For these alone the tagger is asked.
_HOMOGRAPHS = frozenset(
    ["a", "as", "avions", "aura", "est", "sommes", "soit", "être", "avoir", "es"]
)
# With these participles, `être` makes a perfect and not a passive.
_TAKES_ETRE = re.compile(
    r"(?:allé|arrivé|décédé|demeuré|(?:re)?descendu|(?:r|ré)?entré|(?:re)?monté|mort|(?:re)?né"
    r"|(?:re)?parti|(?:re)?passé|resté|retourné|(?:res)?sorti|(?:re)?tombé|(?:ré|ap|réap)?paru"
    r"|(?:ad|de|inter|par|pro|re|rede|sur)?venu|accouru|éclos)e?s?"
)
_PARTICIPLE_ENDING = re.compile(r".*(?:[éiuû]|is|[aiu]it|[^a]it|int|ert|ort|clos|sous)e?s?")
_IMPARFAIT_ENDING = re.compile(r".{2,}(?:ais|ait|aient)")
_REFLEXIVES = {"se": None, "s'": None, "me": "je", "m'": "je", "te": "tu", "t'": "tu"}
_CLITICS = frozenset(["y", "en", "le", "la", "les", "l'", "lui", "leur"])
_FILLERS = frozenset(["pas", "tout", "tous", "toutes", "rien", "même", "bien", "plus", "été"]) - {
    "été"
}
_ASIDE_REACH = 12
_ENCLITIC = re.compile(r"(?i)(?=(?:-t)?-(?:je|tu|ils?|elles?|on|nous|vous|ce)$)(?<!-t)")
_ELISION = re.compile(r"(?i)(?:[cdjlmnst]|\w*qu)'")


@dataclass(frozen=True, slots=True)
class FrenchVerb:
    indices: tuple[int, ...]  # its auxiliaries and main verb, among the sentence's tokens
    tense: str
    finite: bool = True


@dataclass(frozen=True, slots=True)
class Word:
    text: str  # in lower case
    pos: str = ""  # Universal Dependencies' tag and features
    features: str = ""


def french_words(tokens: Sequence[str]) -> tuple[list[str], list[int]]:
    """Words as the treebanks split them (`l'`, `a`, `-t-il`), and the token that each is from."""
    words: list[str] = []
    positions: list[int] = []
    for position, word in enumerate(map(plain_word, tokens)):
        if word == "'" and words and _ELISION.fullmatch(words[-1] + word):
            words[-1] += word
            continue
        elided = _ELISION.match(word)
        cut = elided.end() if elided else 0
        for part in filter(None, [word[:cut], *_ENCLITIC.split(word[cut:], maxsplit=1)]):
            words.append(part)
            positions.append(position)
    return words, positions


class _Reader:
    """Reads the verbs of one sentence. Positions past either end hold an empty word."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.length = len(words)
        self.words = [*words, Word(""), Word(""), Word("")]

    def verbs(self) -> Iterator[FrenchVerb]:
        taken: set[int] = set()
        for index, word in enumerate(self.words):
            if index in taken:
                continue
            if self._is_auxiliary(index):
                verb = self._compound(index)
            elif word.pos in ("VERB", "AUX"):
                verb = FrenchVerb((index,), _simple_tense(word), "VerbForm=Fin" in word.features)
            else:
                continue
            taken.update(verb.indices)
            yield verb

    def _is_auxiliary(self, index: int) -> bool:
        word = self.words[index]
        if word.text in _HOMOGRAPHS:
            return word.pos in ("VERB", "AUX")
        return word.text in _AVOIR or word.text in _ETRE

    def _compound(self, first: int) -> FrenchVerb:
        text = self.words[first].text
        tense = _AVOIR.get(text) or _ETRE[text]
        finite = text not in ("avoir", "ayant", "être", "étant")
        participle = self._participle_after(first, after_avoir=text in _AVOIR)
        if participle is None:
            return FrenchVerb((first,), tense, finite)
        indices = [first, participle]
        main = self.words[participle].text
        if text in _AVOIR or self._is_reflexive(first) or _TAKES_ETRE.fullmatch(main):
            tense = PERFECT_OF.get(tense, OTHER)
        if main == "été" and (passive := self._participle_after(participle, after_avoir=False)):
            indices.append(passive)
        return FrenchVerb(tuple(indices), tense, finite)

    def _participle_after(self, auxiliary: int, *, after_avoir: bool) -> int | None:
        index = auxiliary + 1
        while index < self.length:
            word = self.words[index]
            if word.text == "été" or (
                "VerbForm=Part" in word.features and "Pres" not in word.features
            ):
                return index
            if (
                after_avoir
                and word.pos in ("VERB", "AUX", "ADJ")
                and _PARTICIPLE_ENDING.fullmatch(word.text)
            ):
                return index
            if (
                word.pos == "ADV"
                or word.text in _FILLERS
                or word.text.startswith("-")
                or word.text == '"'
            ):
                index += 1
            elif word.text == "," and (end := self._end_of_aside(index)):
                index = end + 1
            else:
                return None
        return None

    def _end_of_aside(self, comma: int) -> int | None:
        for index in range(comma + 1, min(comma + _ASIDE_REACH, self.length)):
            if self.words[index].text == ",":
                return index
        return None

    def _is_reflexive(self, auxiliary: int) -> bool:
        index = auxiliary - 1
        while self.words[index].text in _CLITICS:
            index -= 1
        pronoun, form = self.words[index].text, self.words[auxiliary].text
        if pronoun in ("nous", "vous"):
            subject = self.words[index - 1 - (self.words[index - 1].text == "ne")].text
            return subject == pronoun
        if pronoun in ("me", "m'", "te", "t'"):
            return form.endswith("s")  # `je me suis`, against `il m'est`
        return pronoun in ("se", "s'")


def _simple_tense(word: Word) -> str:
    features = dict(feature.split("=") for feature in word.features.split("|") if feature)
    if features.get("VerbForm") != "Fin" or features.get("Mood") != "Ind":
        return OTHER
    return INDICATIVE_TENSES.get(features.get("Tense", ""), OTHER)


def read_verbs(words: Sequence[Word]) -> list[FrenchVerb]:
    return list(_Reader(words).verbs())


@cache
def french_pipeline() -> Any:
    """Raises MissingDependencyError, so it also tells early whether tenses can be read."""
    import_extra("spacy", extra="tense", needed_for="reading French tenses")
    unused = ["parser", "senter", "attribute_ruler", "lemmatizer", "ner"]
    return load_pipeline(PIPELINE, exclude=unused, needed_for="reading French tenses")


def tag_french(sentences: Sequence[Sequence[str]]) -> Iterator[list[Word]]:
    pipeline = french_pipeline()
    from spacy.tokens import Doc

    docs = (Doc(pipeline.vocab, words=list(words)) for words in sentences)
    for doc in pipeline.pipe(docs, batch_size=32):
        yield [Word(token.lower_, token.pos_, str(token.morph)) for token in doc]


def french_verbs(sentences: Sequence[Sequence[str]]) -> list[list[FrenchVerb]]:
    """The verbs of each tokenised sentence, which may be escaped for Moses."""
    split = list(map(french_words, sentences))
    return [
        [
            FrenchVerb(tuple(positions[i] for i in verb.indices), verb.tense, verb.finite)
            for verb in read_verbs(words)
        ]
        for (_, positions), words in zip(split, tag_french([s[0] for s in split]), strict=True)
    ]
