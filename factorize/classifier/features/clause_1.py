"""The feature set `clause-1`: what words and tags say of a verb's clause, with no parse."""
# ruff: noqa: SIM905

from factorize.classifier.features.clause_parts import (
    ADVERBS,
    PREPOSITIONS,
    WORD_CLASSES,
    Clause,
    Phrase,
    singular,
)
from factorize.simple_past import FoundVerb

_ACTIVE, _PASSIVE = WORD_CLASSES["active"], WORD_CLASSES["passive"]
_ADVERB_CLASSES, _NOUN_CLASSES = WORD_CLASSES["adverb"], WORD_CLASSES["noun"]
_TIME_MARKERS = frozenset(
    "for in within on at during throughout since until by every each all last this".split()
)
_NEGATIONS = frozenset({"not", "n't", "never", "no"})
_REPORTING_VERBS = frozenset(
    "added agreed argued believed claimed considered emphasised emphasized "
    "explained felt indicated knew noted observed out recalled reiterated "
    "replied reported said stated stressed suggested thought told "
    "underlined underscored view".split()
)
# With these about, the sentence is likely to be backshifted from the present.
_SHIFTED_MODALS = frozenset({"would", "could", "should", "might", "must"})


def clause_features(verb: FoundVerb) -> list[str]:
    clause, lemma, pattern = Clause(verb), verb.group.lemma, verb.group.pattern
    is_passive = pattern == "passive"
    form = f"be {lemma}-ed" if is_passive else lemma
    following = clause.words[clause.complement]
    subject, target = clause.subject(), clause.phrase_at(clause.complement)
    partners = clause.particle, following, target.head if target else None
    kind = _verb_class(lemma, is_passive, partners)
    frame = target.kind if target else _frame(clause)
    features = [
        f"verb={lemma}",
        f"{'passive' if is_passive else 'active'}={lemma}",
        f"class={kind}",
        f"pattern={pattern}",
        f"frame={frame}",
        f"class+frame={kind}, {frame}",
        f"verb+frame={form}, {frame}",
        f"verb+next={form} {clause.words[clause.head + 1]}",
    ]
    if clause.particle:
        features += f"particle={clause.particle}", f"verb+particle={form} {clause.particle}"
    if subject:
        features += (
            f"subject={subject.head}",
            f"subject-kind={subject.kind}",
            f"class+subject={kind}, {subject.kind}",
            f"subject+verb={subject.head} {form}",
        )
    features += _complement_features(clause, form, target)
    for cue in _cues(clause):
        features += cue, f"class+{cue}, {kind}"
    return features


def _verb_class(lemma: str, is_passive: bool, partners: tuple[str | None, ...]) -> str:
    classes, voice = (_PASSIVE, "passive ") if is_passive else (_ACTIVE, "")
    for partner in partners:
        if partner and (name := classes.get(f"{lemma}+{partner}")):
            return voice + name
    return voice + classes.get(lemma, "event")


def _frame(clause: Clause) -> str:
    """What follows a verb that has no object."""
    at = clause.complement
    word, tag = clause.words[at], clause.tags[at]
    if tag == "TO" and clause.tags[at + 1] in ("VB", "RB"):
        return "infinitive"
    if tag in PREPOSITIONS:
        return word
    return tag[:2] if tag[:1].isalpha() and tag != "CC" else "nothing"


def _complement_features(clause: Clause, form: str, target: Phrase | None) -> list[str]:
    features: list[str] = []
    at = clause.complement
    if target:
        features += f"object={target.head}", f"verb+object={form} {target.head}"
        at = target.end
    word, tag = clause.words[at], clause.tags[at]
    if tag in PREPOSITIONS:
        features += f"preposition={word}", f"verb+preposition={form} {word}"
        if governed := clause.phrase_at(at + 1):
            features += f"oblique={governed.head}", f"oblique-kind={word} {governed.kind}"
        elif clause.tags[at + 1] == "VB":
            features.append(f"infinitive={clause.words[at + 1]}")
    elif tag.startswith(("JJ", "VB")) and not target:
        features.append(f"complement={word}")
    return features


def _cues(clause: Clause) -> list[str]:
    """What the rest of the clause and sentence say of time."""
    words, tags = clause.words, clause.tags
    cues = []
    for index in clause.span():
        word = words[index]
        if word in _TIME_MARKERS:
            if time := _time_phrase(clause, index):
                cues.append(f"time={time}")
        elif word in _ADVERB_CLASSES and (tags[index] in ADVERBS or word == "yesterday"):
            cues.append(f"adverb={_ADVERB_CLASSES[word]}")
    if not _NEGATIONS.isdisjoint(words[max(0, clause.first - 1) : clause.complement + 1]):
        cues.append("negated=yes")
    opener = clause.start - 1
    cues.append(f"opener={tags[opener] if tags[opener][:1] in ('V', 'M') else words[opener]}")
    before = words[: clause.first]
    if not _REPORTING_VERBS.isdisjoint(before):
        cues.append("sentence=reported")
    if not _SHIFTED_MODALS.isdisjoint(words):
        cues.append("sentence=modal")
    if "VBZ" in tags or "VBP" in tags:
        cues.append("sentence=present")
    if "had" in before or "had" in words[clause.head + 1 :]:
        cues.append("sentence=had")
    if "was" in before or "were" in before:
        cues.append("sentence=after was")
    return list(dict.fromkeys(cues))


def _time_phrase(clause: Clause, marker: int) -> str | None:
    """`for two hours` is `for duration`, and `on 3 May` is `at date`."""
    words, tags, word = clause.words, clause.tags, clause.words[marker]
    for index in range(marker + 1, marker + 6):
        noun, tag = words[index], tags[index]
        kind = _NOUN_CLASSES.get(singular(noun, tag))
        if kind == "date" or (tag == "CD" and len(noun) == 4 and noun[:2] in ("18", "19", "20")):
            return f"{'at' if word in ('in', 'on', 'last', 'this') else word} date"
        if kind == "period" and tag in ("NN", "NNS"):
            is_measured = words[marker + 1] not in ("the", "this", "that", "those", "recent")
            if word in ("for", "in", "within") and is_measured:
                return "for duration" if word == "for" else "in duration"
            return f"{'every' if word == 'each' else word} period"
        if tag not in ("DT", "CD", "JJ", "JJR", "RB") and noun not in ("than", "about", "over"):
            break
    return None
