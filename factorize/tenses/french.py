"""French verb groups and their tenses. The conjugations and word lists are in french.toml."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from factorize.labels import BOUNDED, UNBOUNDED
from factorize.tenses.conjugated import ConjugatedLanguage
from factorize.tenses.language import OTHER, TargetVerb, Tense
from factorize.tenses.lexicon import INFINITIVE, PARTICIPLE, SUBJUNCTIVE
from factorize.tenses.pipeline import pipeline_lemmas
from factorize.tenses.reader import VerbReader, likeliest_forms

PASSE_COMPOSE = "passé composé"
PASSE_SIMPLE = "passé simple"
IMPARFAIT = "imparfait"
PRESENT = "présent"
PLUS_QUE_PARFAIT = "plus-que-parfait"

PERFECT_OF = {PRESENT: PASSE_COMPOSE, IMPARFAIT: PLUS_QUE_PARFAIT}

_PIPELINE = "fr_core_news_md"
_ADVERBIAL_REACH = 8  # words between auxiliary and participle: `a dans un premier temps refusé`
_SUBJECT_REACH = 6  # words between subject and verb: `nous ne le lui avions`
# The subjects that a form needs, by its ending.
_PERSONS = [
    (re.compile(r".*(?:ons|mes)"), {"nous", "moi", "tu"}),
    (re.compile(r".*(?:ez|[âîûêi]n?tes)"), {"vous", "toi", "tu"}),
    (re.compile(r".*(?:s|x|ai)"), {"je", "j'", "tu", "t'", "moi", "toi"}),
]
_CLITICS = frozenset({"y", "en", "le", "la", "les", "l'", "lui", "leur"})
_MASCULINE = frozenset({"il", "ils", "le", "un", "ce", "cet", "état", "états", "pays"})
_OBJECTS = frozenset({"que", "qu'", "la", "les", "l'", "nous", "vous", "m'", "t'"})
_ENCLITIC = re.compile(r"(?i)(?=(?:-t)?-(?:je|tu|ils?|elles?|on|nous|vous|ce)$)(?<!-t)")
# The endings of inclusive writing: `parti.e.s`, `parti·es`, `parti-e`, `parti(e)s`.
_INCLUSIVE_ENDING = re.compile(r"(?i)(?<=\w\w)(?:[.·•‧⋅/-]e(?:[.·•‧⋅/-]?s)?|\(e\)s?)\.?$")
_ELISION = re.compile(r"(?i)(?:[cdjlmnst]|\w*qu)'")


class _FrenchReader(VerbReader):
    @staticmethod
    def split_words(tokens: Sequence[str]) -> tuple[list[str], list[int]]:
        """`l'a-t-il` is `l'`, `a` and `-t-il`. `parti.e.s` is `parti`."""
        words: list[str] = []
        positions: list[int] = []
        for position, word in enumerate(tokens):
            if word == "'" and words and _ELISION.fullmatch(words[-1] + word):
                words[-1] += word
                continue
            word = _INCLUSIVE_ENDING.sub("", word)
            elided = _ELISION.match(word)
            cut = elided.end() if elided else 0
            for part in filter(None, [word[:cut], *_ENCLITIC.split(word[cut:], maxsplit=1)]):
                words.append(part)
                positions.append(position)
        return words, positions

    def is_finite_here(self, index: int) -> bool | None:
        word, before = self[index], self[index - 1]
        if _ENCLITIC.match(self[index + 1].text):
            return not self._only_asks(index)
        if word.is_a("pronoun", "before_verb"):
            return False
        subjects = next((who for ending, who in _PERSONS if ending.fullmatch(word.text)), None)
        if subjects:
            return self._has_subject(index, subjects)
        if word.text == "a":
            return self._is_avoir(index)
        if before.text == "," and self[index - 2].text in ("»", '"', "”") and word.is_participle:
            return self[index + 1].is_a("determiner", "capitalised") or None  # `», dit le maire`
        cue = self._before_clitics(index)
        if self[cue].is_a("before_verb") and not self[cue - 1].is_a("preposition"):
            return True
        return False if word.is_participle and before.lemmas() & {"avoir", "être"} else None

    def _only_asks(self, index: int) -> bool:
        """`est-ce que` and `n'est-ce pas ?` mark a question, and translate no verb."""
        words = [self[index + step].text for step in range(4)]
        if words[:2] != ["est", "-ce"]:
            return False
        if words[2] in ("que", "qu'", "qui"):  # but `qu'est-ce que la vérité ?` has no other verb
            return any(map(self.finite_readings, range(index + 3, len(self.words))))
        return words[2:] in (["pas", "?"], ["pas", ","])

    def _has_subject(self, index: int, subjects: set[str]) -> bool | None:
        """Without one, `avions` and `permis` are no verbs, unless joined to one that has it."""
        for earlier in range(index - 1, index - _SUBJECT_REACH, -1):
            word = self[earlier]
            if word.text in subjects and not self[earlier - 1].is_a("preposition"):
                return True
            if not (word.is_a("pronoun", "before_verb") or word.text == "qui"):
                break
        return None if any(word.text in subjects for word in self.words[:index]) else False

    def _is_avoir(self, index: int) -> bool | None:
        """Text in capitals, and careless text, write `à` without its accent."""
        if self[index - 1].text == "y" and self[index - 2].text == "il":
            return not self.is_time_ago(index) or self[index + 1].is_participle
        has_subject = self[self._before_clitics(index)].is_a("before_verb")
        return True if has_subject or self._participle_after(index) else None

    def _before_clitics(self, verb: int) -> int:
        index = verb - 1
        while self[index].text in _CLITICS:
            index -= 1
        return index

    def tense(self, index: int) -> str:
        readings = self.finite_readings(index)
        forms = likeliest_forms(readings)
        if SUBJUNCTIVE in forms and self._follows_a_wish(index):
            return SUBJUNCTIVE
        if PASSE_SIMPLE in forms and any(reading.form == PRESENT for reading in readings):
            return self._present_or_past(index, forms)
        return next(
            (tense for tense in (IMPARFAIT, PRESENT, PASSE_SIMPLE) if tense in forms), OTHER
        )

    def _follows_a_wish(self, verb: int) -> bool:
        for index in range(verb - 1, 0, -1):
            if self[index].is_a("subordinator") or index in self.finite:
                return self[index].text in ("que", "qu'") and self[index - 1].is_a("wish")
        return False

    def _present_or_past(self, verb: int, forms: set[str]) -> str:
        """`finit` and `dit` are both, and the nearest verb that is only one of them decides.

        Where the two tenses are of different verbs, what the word governs tells which is meant.
        """
        lemmas = self[verb].lemmas()
        if {"devoir", "durer"} <= lemmas:  # `durent partir`, against `durent un an`
            return PASSE_SIMPLE if self._governs_infinitive(verb) else PRESENT
        if {"voir", "vivre"} <= lemmas:
            if not self._sees_something(verb):
                return PRESENT
            forms = {PASSE_SIMPLE}
        for index in sorted(self.finite, key=lambda index: abs(index - verb)):
            others = likeliest_forms(self.finite_readings(index))
            if (PRESENT in others) != bool(others & {PASSE_SIMPLE, IMPARFAIT}):
                return PRESENT if PRESENT in others and PRESENT in forms else PASSE_SIMPLE
        return PRESENT if PRESENT in forms else PASSE_SIMPLE

    def _governs_infinitive(self, verb: int) -> bool:
        """Pronouns, adverbs and a short phrase may come between: `durent à nouveau se battre`."""
        for index in range(verb + 1, verb + _SUBJECT_REACH):
            if index in self.finite or self[index].is_a("time"):
                break
            if self[index].lemmas(INFINITIVE):
                return not self[index - 1].is_a("preposition")
        return False

    def _sees_something(self, verb: int) -> bool:
        """`vit un renard` is from `voir`. `vit à Paris` and `vit une crise` are from `vivre`."""
        if self[verb - 1].text in ("le", "la", "les", "l'", "me", "te", "se"):
            return True
        start = self.past_adverbs(verb + 1)
        first = self[start]
        if first.is_a("determiner"):
            phrase = self.words[start : start + 3]
            return first.text != "du" and not any(word.is_a("lived", "time") for word in phrase)
        is_object = first.text in ("que", "qu'", "personne") or first.is_a("capitalised")
        return is_object or self[verb + 1].text == "rien" or bool(first.lemmas(INFINITIVE))

    def group(self, first: int, tense: str) -> TargetVerb:
        lemmas = self[first].lemmas()
        if not (lemmas & {"avoir", "être"} and (participle := self._participle_after(first))):
            return TargetVerb((first,), tense)
        takes_etre = self[participle].lemmas() & self.lists["takes_etre"]
        if "avoir" in lemmas or takes_etre or self._is_reflexive(first):
            tense = PERFECT_OF.get(tense, OTHER)
        if self[participle].text == "été" and (passive := self._participle_after(participle)):
            return TargetVerb((first, participle, passive), tense)
        return TargetVerb((first, participle), tense)

    def _participle_after(self, auxiliary: int) -> int | None:
        def completes(index: int) -> bool:
            if self[index].text == "tu":
                return self._is_participle_of_taire(index, auxiliary)
            return self[index].is_participle and not self._is_bare_noun(index, auxiliary)

        if found := self.past_asides(auxiliary + 1, completes):
            return found
        found = self._past_adverbial(self.past_adverbs(auxiliary + 1))
        if found and completes(found):
            # In `avait en main des lettres signées`, the participle belongs to the noun.
            is_avoir = "avoir" in self[auxiliary].lemmas()
            if not is_avoir or self[found].lemmas(PARTICIPLE) or self._follows_object(auxiliary):
                return found
        return None

    def _is_participle_of_taire(self, tu: int, auxiliary: int) -> bool:
        """`s'est tu` and `a tu son nom`, but not a question that lacks its hyphen: `as tu vu`."""
        if "avoir" in self[auxiliary].lemmas():
            return not self[auxiliary].text.endswith("s")
        return self._is_reflexive(auxiliary) and not self[self.past_adverbs(tu + 1)].is_participle

    def _past_adverbial(self, start: int) -> int | None:
        """The participle after a phrase such as `en effet` or `une nouvelle fois`."""
        first, second = self[start], self[start + 1]
        # `a pour but avoué`, `n'a pas de plan établi`
        is_object = first.text in ("de", "d'", "du") or (
            first.text == "pour" and second.is_a("noun")
        )
        is_adverbial = first.is_a("preposition") and not is_object
        for index in range(start + 1, start + _ADVERBIAL_REACH):
            word, before = self[index], self[index - 1]
            is_adverbial = (
                is_adverbial or before.is_a("time") or (is_object and before.is_a("manner"))
            )
            opens_phrase = before.is_a("determiner", "preposition") and not before.is_a("filler")
            if word.is_participle and not opens_phrase:
                return index if is_adverbial else None
            is_new_phrase = word.is_a("determiner") and not before.is_a("preposition", "filler")
            if index in self.finite or word.is_a("subordinator") or not word.text[:1].isalnum():
                break
            if is_new_phrase and word.text not in ("du", "des"):
                break
        return None

    def is_verb_without_tense(self, index: int) -> bool:
        before = self.before_adverbs(index)
        follows_auxiliary = self[before].lemmas() & {"avoir", "être"}
        if follows_auxiliary and self[index].is_participle and self._is_bare_noun(index, before):
            return False
        return super().is_verb_without_tense(index)

    def _is_bare_noun(self, index: int, auxiliary: int) -> bool:
        """Whether a seeming participle is the noun of an idiom: `a prise sur`, `est partie à`."""
        word = self[index]
        if "avoir" in self[auxiliary].lemmas():
            agrees = not word.lemmas(PARTICIPLE) and not word.text.endswith(("ée", "és", "ées"))
            is_noun = agrees and word.is_a("noun") and not self._follows_object(auxiliary)
            # `a trait la vache` is a perfect, and `a trait à` is not.
            return is_noun or (word.text == "trait" and not self[index + 1].is_a("determiner"))
        if word.text not in ("partie", "parties"):
            return False
        subject = {self[auxiliary - step].text for step in range(1, 4)}
        around = range(auxiliary - _SUBJECT_REACH, index + 5)
        return bool(subject & _MASCULINE) or any(self[i].is_a("legal") for i in around)

    def _follows_object(self, auxiliary: int) -> bool:
        """Only with an object before it does the participle of `avoir` agree."""
        earlier = [word.text for word in self.words[:auxiliary]]
        return self[auxiliary - 1].text in _OBJECTS or "que" in earlier or "qu'" in earlier

    def _is_reflexive(self, auxiliary: int) -> bool:
        index = self._before_clitics(auxiliary)
        pronoun, form = self[index].text, self[auxiliary].text
        if pronoun in ("nous", "vous"):
            subject = self[index - 1 - (self[index - 1].text in ("ne", "qui"))].text
            is_joined = subject in ("et", "puis", "mais") and form.endswith(("s", "z"))
            is_inverted = self[auxiliary + 1].text == f"-{pronoun}"
            is_repeated = any(word.text == pronoun for word in self.words[:index])
            return subject == pronoun or is_inverted or (is_joined and is_repeated)
        if pronoun == "t'":  # it is the subject in the spoken `t'étais fatigué`
            subjects = {word.text for word in self.words[: auxiliary + 2]} & {"tu", "toi", "-tu"}
            return form.endswith("s") and bool(subjects)
        if pronoun in ("me", "m'", "te"):
            return form.endswith("s")  # `je me suis`, against `il m'est`
        return pronoun in ("se", "s'")

    def shares_auxiliary(self, participle: int, earlier: TargetVerb) -> bool:
        before = self.before_adverbs(participle)
        is_active = "avoir" in self[earlier.indices[0]].lemmas() and len(earlier.indices) == 2
        if is_active and not self[participle].lemmas(PARTICIPLE):
            return False
        if self[before].text == ",":  # `a lu le texte, pris des notes et levé la séance`
            goes_on = any(
                self[index].text == "et" and self[index + 1].lemmas(PARTICIPLE)
                for index in range(participle, len(self.words))
            )
            has_object = self[participle + 1].is_a("determiner", "subordinator")
            return before == earlier.indices[-1] + 1 or (is_active and has_object and goes_on)
        return self[before].is_a("conjunction")


FRENCH = ConjugatedLanguage(
    code="fr",
    name="French",
    main_tenses=[
        Tense(PASSE_COMPOSE, "PC", BOUNDED, "elle a signé"),
        Tense(PASSE_SIMPLE, "PS", BOUNDED, "elle signa"),
        Tense(IMPARFAIT, "IMP", UNBOUNDED, "elle signait"),
        # In reported speech, a présent stands for an English past that describes a state.
        Tense(PRESENT, "PRES", UNBOUNDED, "elle signe"),
        Tense(PLUS_QUE_PARFAIT, "PQP", BOUNDED, "elle avait signé"),
    ],
    present=PRESENT,
    pluperfect=PLUS_QUE_PARFAIT,
    dictionary_path=Path(__file__).with_name("english-french.tsv.gz"),
    rules_path=Path(__file__).with_suffix(".toml"),
    reader=_FrenchReader,
    lemmas=partial(pipeline_lemmas, _PIPELINE),
    pipeline=_PIPELINE,
    libraries=("spacy",),
)
