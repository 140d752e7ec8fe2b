"""Every way to read a word as a verb, from a language's conjugation rules and its list of lemmas.

The rules are in a TOML file. `"t|enir v|enir" = "ien+s en+ons+ais"` says that a verb in -tenir or
-venir drops `enir`, and then adds `ien` and the endings named `s`, or `en` and those named `ons` or
`ais`. A verb follows the longest pattern that fits it. `^` is the start of a word, and `-` is an
empty ending. The lemmas come in four lists: `verb`, `noun`, `adj` and `adv`.
"""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from factorize.memo import Memo

# Forms that have no tense of their own.
INFINITIVE = "infinitive"
GERUND = "gerund"
PARTICIPLE = "participle"
AGREEING_PARTICIPLE = "agreeing participle"  # feminine or plural
NOT_FINITE = frozenset({INFINITIVE, GERUND, PARTICIPLE, AGREEING_PARTICIPLE})
SUBJUNCTIVE = "subjunctive"

FUNCTION_WORDS = ("determiner", "preposition", "conjunction", "subordinator")

_SHORTEST_GUESS = 5  # letters of the infinitive
_LONGEST_END = 12  # letters, as in `estuviéramos`


@dataclass(frozen=True, slots=True)
class Reading:
    lemma: str
    form: str  # a tense, or one of the forms above
    is_regular: bool = True


@dataclass(frozen=True, slots=True)
class Word:
    text: str  # in lower case
    readings: tuple[Reading, ...] = ()
    classes: frozenset[str] = frozenset()  # `noun`, `adj`, `adv`, and the lists under [words]
    may_be_no_verb: bool = False  # as `porte`, which is also a noun

    def lemmas(self, *forms: str) -> set[str]:
        """The verbs of which it is one of these forms, or any form if none is given."""
        return {each.lemma for each in self.readings if each.form in forms or not forms}

    def is_a(self, *classes: str) -> bool:
        return not self.classes.isdisjoint(classes)

    @property
    def is_participle(self) -> bool:
        """Not `plus`, `du` and `tu`, though `plaire`, `devoir` and `taire` would give them."""
        forms = self.lemmas(PARTICIPLE, AGREEING_PARTICIPLE)
        return bool(forms) and not self.is_a("filler", "determiner", "before_verb")


class Lexicon:
    def __init__(self, rules_path: Path, lemmas: Mapping[str, Iterable[str]]) -> None:
        self.rules = rules = tomllib.loads(rules_path.read_text(encoding="utf-8"))
        self.word = Memo(self._word).__getitem__
        self.lists = {name: set(words.split()) for name, words in rules["words"].items()}
        self.patterns = {name: re.compile(each) for name, each in rules["patterns"].items()}
        self.lemmas = {part: set(words) for part, words in lemmas.items()}
        verbs = [*lemmas["verb"], *rules.get("more_verbs", "").split()]
        self.lemmas["verb"] = set(map(self._without_pronouns, verbs))  # `arrepentirse`
        self.rewrites = {
            name: [(re.compile(old), new) for old, new in pairs]
            for name, pairs in rules["rewrites"].items()
        }
        self.model_of: dict[str, str] = {}  # by the end of the infinitive
        # By the end of a word, and then by the end of its infinitive: models with their forms.
        self.analyses: dict[str, dict[str, list[tuple[str, str]]]] = {}
        for model, stems in (rules["regular"] | rules["irregular"]).items():
            self.model_of |= {pattern.replace("|", ""): model for pattern in model.split()}
            (dropped,) = {pattern.partition("|")[2] for pattern in model.split()}
            for end, form in self._conjugate(stems):
                self.analyses.setdefault(end, {}).setdefault(dropped, []).append((model, form))

    def _conjugate(self, stems: str) -> Iterator[tuple[str, str]]:
        for stem, *names in (each.split("+") for each in stems.split()):
            for name in names:
                for form, endings in self.rules["endings"][name].items():
                    yield from ((stem + ending.strip("-"), form) for ending in endings.split())

    def _word(self, written: str) -> Word:
        text = written.lower()
        classes = self._classes(text)
        readings = list(self._known_readings(text))
        if written.isupper() or (written.istitle() and not (readings or classes)):
            for accented in self._rewritten(text, "accents"):
                readings += self._known_readings(accented)
        may_be_no_verb = bool(classes)
        if not readings and classes <= {"adj"} and self.patterns["verbs_may_end"].search(written):
            readings = self._guessed_readings(text)
            may_be_no_verb |= not self.patterns["only_verbs_end"].search(written)
        if all(each.is_regular for each in readings) and self.patterns["nouns_may_end"].search(
            text
        ):
            may_be_no_verb = True
        if written.istitle():
            classes.add("capitalised")
        elif written.isupper():
            classes.add("shouted")
        return Word(text, tuple(readings), frozenset(classes), may_be_no_verb)

    def _classes(self, text: str) -> set[str]:
        classes = {name for name, words in self.lists.items() if text in words}
        if classes.isdisjoint(FUNCTION_WORDS):  # the lemmatiser lists `la` and `pour` as nouns
            lemmas = {text, *self._rewritten(text, "declensions")}
            classes |= {name for name in ("noun", "adj") if lemmas & self.lemmas[name]}
            if text in self.lemmas["adv"] or self.patterns["adverbs_end"].search(text):
                classes.add("adv")
        return classes

    def _without_pronouns(self, text: str) -> str:
        return self.patterns["attached_pronouns"].sub("", text)

    def _known_readings(self, text: str) -> Iterator[Reading]:
        """`hacerte` is `hacer` with a pronoun, but `comparte` only ends like one."""
        yield from self._listed_readings(text)
        if (bare := self._without_pronouns(text)) != text:
            yield from (each for each in self._listed_readings(bare) if each.form in NOT_FINITE)

    def _listed_readings(self, text: str) -> Iterator[Reading]:
        if text in self.lemmas["verb"]:
            yield Reading(text, INFINITIVE)
        for infinitive, forms in self._analyses(text):
            spellings = [infinitive]
            # Regular models come first, and the irregular ones spell out all of their stems.
            if infinitive not in self.lemmas["verb"] and forms[0][0] in self.rules["regular"]:
                spellings = self._rewritten(infinitive, "respellings")
            for lemma in spellings:
                if lemma in self.lemmas["verb"]:
                    own = self._model(lemma)
                    is_regular = own in self.rules["regular"]
                    yield from (Reading(lemma, f, is_regular) for model, f in forms if model == own)

    def _guessed_readings(self, text: str) -> list[Reading]:
        """As a verb that the list lacks, with the longest ending that fits.

        It is regular, unless its infinitive would follow an irregular model, as `trasponer` does.
        """
        by_root: dict[str, list[Reading]] = {}
        for infinitive, forms in self._analyses(text):
            for model, form in forms:
                if model in self.rules["regular"] or model == self._model(infinitive):
                    root = infinitive.removesuffix(model.rpartition("|")[2])
                    by_root.setdefault(root, []).append(Reading(infinitive, form))
        likeliest = by_root[min(by_root, key=len)] if by_root else []
        return [each for each in likeliest if len(each.lemma) >= _SHORTEST_GUESS]

    def _analyses(self, text: str) -> Iterator[tuple[str, list[tuple[str, str]]]]:
        for cut in range(max(0, len(text) - _LONGEST_END), len(text) + 1):
            for dropped, forms in self.analyses.get(text[cut:], {}).items():
                yield text[:cut] + dropped, forms

    def _rewritten(self, text: str, kind: str) -> list[str]:
        return [old.sub(new, text) for old, new in self.rewrites[kind] if old.search(text)]

    def _model(self, infinitive: str) -> str | None:
        marked = f"^{infinitive}"
        ends = (marked[cut:] for cut in range(len(marked)))
        return next((self.model_of[end] for end in ends if end in self.model_of), None)
