"""Spanish verb groups and their tenses, from spaCy's morphology, endings and auxiliaries."""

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

PRETERITO = "pretérito"  # habló
PERFECTO = "perfecto"  # ha hablado
IMPERFECTO = "imperfecto"  # hablaba
PRESENTE = "presente"
PLUSCUAMPERFECTO = "pluscuamperfecto"  # había hablado

PERFECT_OF = {PRESENTE: PERFECTO, IMPERFECTO: PLUSCUAMPERFECTO}
INDICATIVE_TENSES = {"Pres": PRESENTE, "Imp": IMPERFECTO, "Past": PRETERITO}

_HABER = paradigm(
    {
        PRESENTE: "he has ha hay hemos habéis han",
        IMPERFECTO: "había habías habíamos habíais habían",
        PRETERITO: "hube hubo hubieron",
        OTHER: "habré habrás habrá habremos habrán habría habrías habríamos habrían haya hayas "
        "hayamos hayan hubiera hubieras hubiéramos hubieran hubiese hubieses hubiésemos hubiesen "
        "haber haberse habiendo habiéndose",
    }
)
# With a participle these make a passive, and `estar` with a gerund makes a progressive.
_SER_AND_ESTAR = paradigm(
    {
        PRESENTE: "soy eres es somos sois son estoy estás está estamos estáis están",
        IMPERFECTO: "era eras éramos erais eran estaba estabas estábamos estabais estaban",
        PRETERITO: "fui fuiste fue fuimos fuisteis fueron "
        "estuve estuviste estuvo estuvimos estuvisteis estuvieron",
        OTHER: "será serán sería serían sea sean fuera fueran fuese fuesen ser siendo "
        "estará estarán estaría estarían esté estén estuviera estuvieran estar estando",
    }
)
# Forms of the auxiliaries that are other words too.
_HOMOGRAPHS = frozenset({"he", "has", "ha", "han", "haya", "era", "eras", "fuera", "ser", "sea"})
_NOT_FINITE = re.compile(r"haber.*|habi[eé]ndo.*|ser|siendo|estar|estando")
_PARTICIPLE = re.compile(r".*(?:[aií]d|hech|fech|dich|scrit|puest|vist|uelt|biert|muert|rot)[oa]s?")
_GERUND = re.compile(r".*(?:a|ie|ye)ndo")
_CONJUNCTIONS = ("y", "e", "o", "u", "ni", "pero")
_PRONOUN_FIRST = frozenset({"se", "le", "les", "me", "te", "nos"})  # only a finite verb follows
_FILLER = re.compile(r'tod[oa]s?|usted(?:es)?|yo|él|ellas?|ellos|["«»]')

_STRONG_STEMS = (
    r"(?:\w*(?:tuv|pus|duj)|\w+traj|(?:des|re|satis)?[hf]i[cz]|(?:pre|contra|ben)?dij"
    r"|(?:inter|con|pre|pro|sobre|de|a)vin|anduv|pud|quis|sup)"
)
# No word but a pretérito ends so, or next to none.
_SURE_PRETERITO = re.compile(
    rf".{{2,}}(?:ó|[ae]ron)|{_STRONG_STEMS}(?:e|o|iste|imos)|trajo|dio|vio"
)
# The first match decides, and with none the tagger does.
_ENDINGS = [
    (re.compile(pattern), tense)
    for pattern, tense in [
        # Presents that look like pasts.
        (r"sé|(?:pre|entre)vé", PRESENTE),
        (r"(?:ac|al|gr|(?:des)?tr|rec|menosc)aba[sn]?", PRESENTE),
        (r"(?:(?:re)?env|desv|(?:des)?conf|desaf|ampl|var|gu|cr|enfr|esp|vac|f)ía[sn]?", PRESENTE),
        # A conditional adds -ía to the infinitive. These stems only look like an infinitive.
        (r"(?:\w*(?:quer|fer)|(?:su|di|in)ger|(?:ad)?her|adquir|par)ía(?:s|n|mos|is)?", IMPERFECTO),
        (r".*(?:[aeid]r|sabr|cabr|querr)ía(?:s|n|mos|is)?", OTHER),
        (r".+(?:[aá]ba|ía)(?:s|n|mos|is)?|[ií]ba(?:s|n|mos|is)?", IMPERFECTO),
        (r".*(?:[aeid]r|br|rr)(?:á|ás|án)", OTHER),
        (r"dé|esté|querré", OTHER),
        (r".*(?:[^r]|[cfgptr]r|[mo]br)é|.+í|vino", PRETERITO),  # but `hablaré` is a future
    ]
]


def tense_by_ending(form: str) -> str | None:
    """The tense of a finite verb in lower case, where its ending leaves no doubt."""
    if _SURE_PRETERITO.fullmatch(form):
        return PRETERITO
    return next((tense for ending, tense in _ENDINGS if ending.fullmatch(form)), None)


def spanish_words(tokens: Sequence[str]) -> tuple[list[str], list[int]]:
    """Each token is one word, since the pipeline learnt `del` and `dárselo` whole."""
    return list(map(plain_word, tokens)), list(range(len(tokens)))


class _SpanishReader(VerbReader):
    def shares_auxiliary(self, index: int, earlier: TargetVerb) -> bool:
        """As `ratificado` does in `fue firmado y ratificado`."""
        is_joined = self.words[index - 1].text in _CONJUNCTIONS
        return is_joined and _is_participle(self.words[index]) and len(earlier.indices) > 1

    def simple(self, index: int) -> TargetVerb | None:
        word = self.words[index]
        if not self._is_finite(index):
            is_verb = word.pos in VERB_TAGS or word.feature("VerbForm") == "Part"
            return TargetVerb((index,), OTHER, finite=False) if is_verb else None
        is_indicative = word.feature("Mood") in ("Ind", "")
        tagged = INDICATIVE_TENSES.get(word.feature("Tense"), OTHER) if is_indicative else OTHER
        return TargetVerb((index,), tense_by_ending(word.text) or tagged)

    def _is_finite(self, index: int) -> bool:
        word = self.words[index]
        if word.feature("VerbForm") == "Fin":
            return True
        if word.pos == "PROPN" and index > 0:
            return False
        if _SURE_PRETERITO.fullmatch(word.text) or word.text.endswith(("aban", "ían", "ábamos")):
            return True
        return self.words[index - 1].text in _PRONOUN_FIRST and bool(tense_by_ending(word.text))

    def compound(self, first: int) -> TargetVerb | None:
        """The group of an auxiliary, which may also stand alone as a main verb."""
        word = self.words[first]
        if not (tense := _HABER.get(word.text) or _SER_AND_ESTAR.get(word.text)):
            return None
        if word.text in _HOMOGRAPHS and word.pos not in VERB_TAGS:
            return None
        indices = [first]
        if word.text in _HABER and (participle := self._perfect_participle(first)):
            indices.append(participle)
            tense = PERFECT_OF.get(tense, OTHER)
        last = self.words[indices[-1]].text
        while last in _SER_AND_ESTAR or last in ("sido", "estado"):  # `ha estado siendo juzgado`
            if not (following := self._verb_after(indices[-1])):
                break
            indices.append(following)
            last = self.words[following].text
        return TargetVerb(tuple(indices), tense, not _NOT_FINITE.fullmatch(word.text))

    def _perfect_participle(self, haber: int) -> int | None:
        """It never agrees, which tells `había detenido` from `había detenidos`, `there were`."""
        index = self._skip_adverbs(haber + 1)
        text = self.words[index].text
        is_participle = text.endswith("o") and _PARTICIPLE.fullmatch(text)
        return index if is_participle and self.words[haber].text != "hay" else None

    def _verb_after(self, auxiliary: int) -> int | None:
        """The participle of a passive, or the gerund of a progressive."""
        index = self._skip_adverbs(auxiliary + 1)
        word = self.words[index]
        is_gerund = word.pos in VERB_TAGS and _GERUND.fullmatch(word.text)
        return index if is_gerund or _is_participle(word) else None

    def _skip_adverbs(self, index: int) -> int:
        while True:
            word = self.words[index]
            if word.pos == "ADV" or _FILLER.fullmatch(word.text):
                index += 1
            elif word.text == "," and (end := self.end_of_aside(index)):
                index = end + 1
            else:
                return index


def _is_participle(word: Word) -> bool:
    if word.feature("VerbForm") == "Part":
        return True
    return word.pos in (*VERB_TAGS, "ADJ") and bool(_PARTICIPLE.fullmatch(word.text))


SPANISH = TargetLanguage(
    code="es",
    name="Spanish",
    pipeline="es_core_news_md",
    abbreviations={
        PRETERITO: "PRET",
        PERFECTO: "PERF",
        IMPERFECTO: "IMP",
        PRESENTE: "PRES",
        PLUSCUAMPERFECTO: "PLUS",
    },
    boundedness={
        PRETERITO: BOUNDED,
        PERFECTO: BOUNDED,
        IMPERFECTO: UNBOUNDED,
        PLUSCUAMPERFECTO: BOUNDED,
        PRESENTE: UNBOUNDED,
    },
    present=PRESENTE,
    pluperfect=PLUSCUAMPERFECTO,
    split_words=spanish_words,
    reader=_SpanishReader,
)
