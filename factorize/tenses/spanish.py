"""Spanish verb groups and their tenses. The conjugations and word lists are in spanish.toml."""

from functools import partial
from pathlib import Path

from factorize.labels import BOUNDED, UNBOUNDED
from factorize.tenses.conjugated import ConjugatedLanguage
from factorize.tenses.language import OTHER, TargetVerb, Tense
from factorize.tenses.lexicon import GERUND, PARTICIPLE, SUBJUNCTIVE
from factorize.tenses.pipeline import pipeline_lemmas
from factorize.tenses.reader import VerbReader, likeliest_forms

PRETERITO = "pretérito"  # habló
PERFECTO = "perfecto"  # ha hablado
IMPERFECTO = "imperfecto"  # hablaba
PRESENTE = "presente"
PLUSCUAMPERFECTO = "pluscuamperfecto"  # había hablado

PERFECT_OF = {PRESENTE: PERFECTO, IMPERFECTO: PLUSCUAMPERFECTO}

_PIPELINE = "es_core_news_md"
_AS_SOON_AS = ("cuando", "apenas", "cuanto", "bien")


class _SpanishReader(VerbReader):
    def is_finite_here(self, index: int) -> bool | None:
        word, before = self[index], self[index - 1]
        if word.is_a("pronoun", "before_verb"):
            return False
        if word.text == "hace" and not before.is_a("before_verb") and self.is_time_ago(index):
            return False
        if "haber" in word.lemmas() and self[index + 1].lemmas(PARTICIPLE):
            return True
        clitic = self[index - 2] if before.text in ("lo", "la", "los", "las") else before
        return True if clitic.is_a("before_verb") else None

    def tense(self, index: int) -> str:
        """`firmamos` is a presente too, but what is read here translates an English past."""
        forms = likeliest_forms(self.finite_readings(index))
        if {PRESENTE, SUBJUNCTIVE} <= forms and "Mood=Sub" in self.tags.get(index, ""):
            return OTHER
        if PRESENTE in forms and self[index].text.endswith("iste"):  # `reviste`, from `revestir`
            return PRESENTE
        return next((tense for tense in (IMPERFECTO, PRETERITO, PRESENTE) if tense in forms), OTHER)

    def group(self, first: int, tense: str) -> TargetVerb:
        indices = [first]
        if "haber" in self[first].lemmas() and (participle := self._perfect_participle(first)):
            indices.append(participle)
            tense = PERFECT_OF.get(tense, OTHER)
        # A passive or a progressive, or both: `ha estado siendo juzgado`.
        while self[indices[-1]].lemmas() & {"ser", "estar"}:
            if not (following := self.past_asides(indices[-1] + 1, self._follows_ser_or_estar)):
                break
            indices.append(following)
        return TargetVerb(tuple(indices), tense)

    def _follows_ser_or_estar(self, index: int) -> bool:
        return self[index].is_participle or bool(self[index].lemmas(GERUND))

    def _perfect_participle(self, haber: int) -> int | None:
        """It never agrees, which tells `había detenido` from `había detenidos`, `there were`."""
        found = self.past_asides(haber + 1, lambda index: bool(self[index].lemmas(PARTICIPLE)))
        return found if found and not self._is_existential(haber, found) else None

    def _is_existential(self, haber: int, participle: int) -> bool:
        """`había pescado` is `there was fish` where it has neither subject nor object."""
        if self[haber].text == "hubo":  # the pretérito anterior has a word for `as soon as`
            return self[participle].is_a("noun") and self[haber - 1].text not in _AS_SOON_AS
        if self[haber].text != "había":
            return self[haber].text == "hay"
        start = haber
        while self[start - 1].text[:1].isalnum():
            if self[start - 1].is_a("conjunction", "subordinator"):
                break
            start -= 1
        start = self.past_adverbs(start)
        has_subject = start < haber and not self[start].is_a("preposition")
        has_object = self[participle + 1].is_a("determiner", "subordinator")
        has_clitic = self[haber - 1].is_a("before_verb", "pronoun") or self[haber - 1].text == "lo"
        # After a noun, `que` is the subject: `el equipo que había ganado`.
        has_subject |= self[start - 1].text == "que" and not self[start - 2].lemmas(PRETERITO)
        return self[participle].is_a("mass_noun") and not (has_subject or has_object or has_clitic)

    def shares_auxiliary(self, participle: int, earlier: TargetVerb) -> bool:
        before = self.before_adverbs(participle)
        is_in_list = self[before].text == "," and before == earlier.indices[-1] + 1
        return is_in_list or self[before].is_a("conjunction")


SPANISH = ConjugatedLanguage(
    code="es",
    name="Spanish",
    main_tenses=[
        Tense(PRETERITO, "PRET", BOUNDED, "ella firmó"),
        Tense(PERFECTO, "PERF", BOUNDED, "ella ha firmado"),
        Tense(IMPERFECTO, "IMP", UNBOUNDED, "ella firmaba"),
        Tense(PRESENTE, "PRES", UNBOUNDED, "ella firma"),
        Tense(PLUSCUAMPERFECTO, "PLUS", BOUNDED, "ella había firmado"),
    ],
    present=PRESENTE,
    pluperfect=PLUSCUAMPERFECTO,
    dictionary_path=Path(__file__).with_name("english-spanish.tsv.gz"),
    rules_path=Path(__file__).with_suffix(".toml"),
    reader=_SpanishReader,
    lemmas=partial(pipeline_lemmas, _PIPELINE),
    pipeline=_PIPELINE,
    libraries=("spacy",),
)
