"""French verb groups and their tenses, from spaCy's morphology, endings and auxiliaries."""

import re
from collections.abc import Sequence

from factorize.labelling.tagging.penn import plain_word
from factorize.labels import BOUNDED, UNBOUNDED
from factorize.tenses import (
    OTHER,
    VERB_TAGS,
    TargetLanguage,
    TargetVerb,
    VerbReader,
    Word,
    paradigm,
)

PASSE_COMPOSE = "passé composé"
PASSE_SIMPLE = "passé simple"
IMPARFAIT = "imparfait"
PRESENT = "présent"
PLUS_QUE_PARFAIT = "plus-que-parfait"

PERFECT_OF = {PRESENT: PASSE_COMPOSE, IMPARFAIT: PLUS_QUE_PARFAIT}
INDICATIVE_TENSES = {"Pres": PRESENT, "Imp": IMPARFAIT, "Past": PASSE_SIMPLE}


AVOIR = paradigm(
    {
        PRESENT: "ai as a avons avez ont",
        IMPARFAIT: "avais avait avions aviez avaient",
        PASSE_SIMPLE: "eus eut eûmes eûtes eurent",
        OTHER: "aurai auras aura aurons aurez auront aurais aurait aurions auriez auraient "
        "aie aies ait ayons ayez aient eusse eût eussent avoir ayant",
    }
)
ETRE = paradigm(
    {
        PRESENT: "suis es est sommes êtes sont",
        IMPARFAIT: "étais était étions étiez étaient",
        PASSE_SIMPLE: "fus fut fûmes fûtes furent",
        OTHER: "serai seras sera serons serez seront serais serait serions seriez seraient "
        "sois soit soyons soyez soient fusse fût fussent être étant",
    }
)
# Forms of the auxiliaries that are other words too.
HOMOGRAPHS = frozenset({"a", "as", "avions", "aura", "es", "est", "sommes", "soit"})
NOT_FINITE = frozenset({"avoir", "ayant", "être", "étant"})

# With these participles, `être` makes a perfect and not a passive.
TAKES_ETRE = re.compile(
    r"(?:allé|arrivé|décédé|demeuré|(?:re)?descendu|(?:r|ré)?entré|(?:re)?monté|mort|(?:re)?né"
    r"|(?:re)?parti|(?:re)?passé|resté|retourné|(?:res)?sorti|(?:re)?tombé|(?:ré)?apparu"
    r"|(?:ad|de|inter|par|pro|re|rede|sur)?venu|accouru)e?s?"
)
PARTICIPLE_ENDING = re.compile(r".*(?:[éiuû]|is|it|int|ert|ort|clos|sous)e?s?")
# No word but a finite verb ends so.
FINITE_ENDING = re.compile(r".{2,}(?:aient|èrent|inrent|erait|eront)")

# The tagger learnt from few verbs and often mistakes their tense. The first match decides, and
# None leaves the choice to the tagger.
_ENDINGS = [
    (re.compile(pattern), tense)
    for pattern, tense in [
        # Presents that look like pasts.
        (r"(?:.*f|s|t|h|extr|distr|soustr)ai[st]|(?:v|n|.*par|.*conn|pl|dépl)ais|va", None),
        (r"(?:p|ess|effr|bal|r|ég|dél|débl)aient|.*clut", PRESENT),
        (r"(?:p?réf|diff|conf|transf|g|sugg|consid|esp|(?:co)?op|adh|lib|tol)èrent", PRESENT),
        (r"(?:accél|acqui|requi|gén|ins|r[ée]cup|rep|exag|délib)èrent", PRESENT),
        # Futures and conditionals. But `tirait` is an imparfait, though `finirait` is not.
        (r".*(?:e|[nur]d|tt|[cd]ev|pour|ver|sau|[ao][iî]t)r(?:a|as|ai[st]?|aient|ont)", OTHER),
        (r".*(?:e|[nur]d|tt|[cd]ev|pour|ver|sau|[ao][iî]t)ri?(?:ons|ez)", OTHER),
        (r".*ir(?:a|ai[st]?|aient)", None),
        (r".+(?:ai[st]|aient)", IMPARFAIT),
        (r".+(?:a|ai|èrent|[âîû]mes|inrent)|.*(?:[tv]int|[^aeo]ut|prit|prirent)", PASSE_SIMPLE),
        # Stems whose present has no such -i-, unlike that of `finir`.
        (
            r"(?:.*(?:end|répond|perd|ouvr|offr|criv|duis|suiv)|part|sort|sent)i(?:s|t|rent)",
            PASSE_SIMPLE,
        ),
        (r"(?:re|dé|satis)?fi(?:t|rent)", PASSE_SIMPLE),
        (r"(?:ad|com|é|per|pro|re|sou|trans)?mi(?:t|rent)", PASSE_SIMPLE),
    ]
]


# How many words may stand between an auxiliary and its participle.
_ADVERBIAL_REACH = 4  # `a dans un premier temps refusé`

_CONJUNCTIONS = ("et", "ou", "puis", "ni", "mais")
_CLITICS = frozenset({"y", "en", "le", "la", "les", "l'", "lui", "leur"})
_FILLER = re.compile(r'pas|tou(?:t|s|tes)|rien|lui|elles?|eux|.*mêmes?|-.+|["«»]')
_SUBJECT_AFTER = re.compile(r"(?:-t)?-(?:je|tu|ils?|elles?|on)")
_ENCLITIC = re.compile(r"(?i)(?=(?:-t)?-(?:je|tu|ils?|elles?|on|nous|vous|ce)$)(?<!-t)")
_ELISION = re.compile(r"(?i)(?:[cdjlmnst]|\w*qu)'")


def tense_by_ending(form: str) -> str | None:
    """For a finite verb in lower case, where its ending leaves no doubt."""
    return next((tense for ending, tense in _ENDINGS if ending.fullmatch(form)), None)


def _is_past_participle(word: Word) -> bool:
    is_participle = word.feature("VerbForm") == "Part" and word.feature("Tense") != "Pres"
    return is_participle or word.text == "été"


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


class _FrenchReader(VerbReader):
    def shares_auxiliary(self, index: int, earlier: TargetVerb) -> bool:
        """As `ratifié` does in `a signé le texte et ratifié l'accord`."""
        before = self.words[index - 1]
        is_joined = before.text in _CONJUNCTIONS or (
            before.pos == "ADV" and self.words[index - 2].text in _CONJUNCTIONS
        )
        return is_joined and _is_past_participle(self.words[index]) and len(earlier.indices) > 1

    def simple(self, index: int) -> TargetVerb | None:
        word = self.words[index]
        if word.text.startswith("-"):
            return None
        if not (
            word.feature("VerbForm") == "Fin"
            or FINITE_ENDING.fullmatch(word.text)
            or (
                word.pos in VERB_TAGS
                and word.text.endswith(("a", "ait"))
                and not word.text.endswith("fait")
            )
            or _SUBJECT_AFTER.fullmatch(self.words[index + 1].text)
        ):
            return TargetVerb((index,), OTHER, finite=False) if word.pos in VERB_TAGS else None
        tagged = INDICATIVE_TENSES.get(word.feature("Tense"), OTHER)
        mood = word.feature("Mood") or "Ind"
        tense = tense_by_ending(word.text) or (tagged if mood == "Ind" else OTHER)
        return TargetVerb((index,), tense)

    def compound(self, first: int) -> TargetVerb | None:
        """The group of an auxiliary, which may also stand alone as a main verb."""
        word = self.words[first]
        if not (tense := AVOIR.get(word.text) or ETRE.get(word.text)):
            return None
        is_avoir = word.text in AVOIR
        participle = self._participle_after(first, after_avoir=is_avoir)
        is_perfect = is_avoir and participle == first + 1
        has_subject = _SUBJECT_AFTER.fullmatch(self.words[first + 1].text)
        if word.text in HOMOGRAPHS and not (word.pos in VERB_TAGS or is_perfect or has_subject):
            return None
        indices = [first]
        if participle is not None:
            indices.append(participle)
            main = self.words[participle].text
            if is_avoir or self._is_reflexive(first) or TAKES_ETRE.fullmatch(main):
                tense = PERFECT_OF.get(tense, OTHER)
            if main == "été" and (passive := self._participle_after(participle, after_avoir=False)):
                indices.append(passive)
        return TargetVerb(tuple(indices), tense, word.text not in NOT_FINITE)

    def _participle_after(self, auxiliary: int, *, after_avoir: bool) -> int | None:
        # `avoir` and `s'être` hardly take an adjective, so a participle is expected.
        expected = after_avoir or self._is_reflexive(auxiliary)
        index = auxiliary + 1
        while index < self.length:
            word = self.words[index]
            if _is_past_participle(word) or (
                word.pos != "NOUN" and TAKES_ETRE.fullmatch(word.text)
            ):
                return index
            if word.pos == "ADV" or _FILLER.fullmatch(word.text):
                index += 1
            elif expected and _may_be_participle(word):
                return index
            elif word.text == "," and (end := self.end_of_aside(index)):
                index = end + 1
            else:
                return self._after_adverbial(index, expected)
        return None

    def _after_adverbial(self, start: int, expected: bool) -> int | None:
        """The participle after a short phrase such as `en effet` or `une nouvelle fois`."""
        for index in range(start + 1, min(start + _ADVERBIAL_REACH + 1, self.length)):
            word, before = self.words[index], self.words[index - 1]
            if _is_past_participle(word) and before.pos not in ("DET", "ADP"):
                is_adverbial = self.words[start].pos == "ADP" or before.text in ("fois", "temps")
                return index if is_adverbial and (expected or index - start <= 2) else None
            if word.pos in (*VERB_TAGS, "PUNCT", "CCONJ", "SCONJ", "PRON"):
                break
        return None

    def _is_reflexive(self, auxiliary: int) -> bool:
        index = auxiliary - 1
        while self.words[index].text in _CLITICS:
            index -= 1
        pronoun = self.words[index].text
        if pronoun in ("nous", "vous"):
            subject = self.words[index - 1 - (self.words[index - 1].text == "ne")]
            return subject.text == pronoun
        if pronoun in ("me", "m'", "te", "t'"):
            return self.words[auxiliary].text.endswith("s")  # `je me suis`, against `il m'est`
        return pronoun in ("se", "s'")


def _may_be_participle(word: Word) -> bool:
    if word.text.endswith("é") and not word.text.endswith("tié"):  # but `il a pitié`
        return True
    return word.pos in (*VERB_TAGS, "ADJ") and bool(PARTICIPLE_ENDING.fullmatch(word.text))


FRENCH = TargetLanguage(
    code="fr",
    name="French",
    pipeline="fr_core_news_md",
    abbreviations={
        PASSE_COMPOSE: "PC",
        PASSE_SIMPLE: "PS",
        IMPARFAIT: "IMP",
        PRESENT: "PRES",
        PLUS_QUE_PARFAIT: "PQP",
    },
    boundedness={
        PASSE_COMPOSE: BOUNDED,
        PASSE_SIMPLE: BOUNDED,
        IMPARFAIT: UNBOUNDED,
        PLUS_QUE_PARFAIT: BOUNDED,
        # In reported speech, a présent stands for an English past that describes a state.
        PRESENT: UNBOUNDED,
    },
    present=PRESENT,
    pluperfect=PLUS_QUE_PARFAIT,
    split_words=french_words,
    reader=_FrenchReader,
)
