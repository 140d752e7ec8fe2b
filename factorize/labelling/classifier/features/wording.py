"""Features in plain words, for `--explain`."""

_CLASSES = {
    "copula": "the verb 'be'",
    "have": "the verb 'have'",
    "state": "a verb of state",
    "activity": "a verb of activity",
    "either": "a verb of state or event",
    "event": "a verb of event",
    "incremental": "a verb that works through its object",
    "degree": "a verb of gradual change",
    "moving": "a verb of moving something",
    "layout": "a verb of motion or position",
    "sense": "a verb such as look or sound",
    "phrasal": "a phrasal verb",
}
_NOUN_PHRASES = ("definite", "indefinite", "bare", "counted", "name", "pronoun", "measure")
_FRAMES = {
    "nothing": "nothing after it",
    "infinitive": "before an infinitive",
    "gerund": "before an -ing form",
    "no object": "an object with 'no'",
    "object and adjective": "an object and an adjective",
    "object and as": "an object and 'as'",
    "object": "an object",
    "JJ": "before an adjective",
    "VB": "before a verb",
}
_SENTENCES = {
    "reported": "after a verb of speech or thought",
    "modal": "would, could or should nearby",
    "present": "a present tense nearby",
    "had": "'had' nearby",
    "after was": "after 'was' or 'were'",
}
_TIMES = {"era": "past times", "deadline": "time taken", "until": "end time", "count": "repetition"}
# How to say each kind of value. A feature such as `class+time=habit, motion` joins several.
_WORDINGS = {
    "verb": "the verb '{}'",
    "active": "'{}' in the active",
    "passive": "'{}' in the passive",
    "pattern": "the {} pattern",
    "length": "a {} sentence",
    "next": "before '{}'",
    "subject": "subject '{}'",
    "subject-kind": "{} subject",
    "subject-class": "subject of the class {}",
    "agency": "{} as subject",
    "object": "object '{}'",
    "object-class": "object of the class {}",
    "extent": "object of {} amount",
    "direction": "direction: {}",
    "particle": "particle '{}'",
    "preposition": "followed by '{}'",
    "complement": "followed by '{}'",
    "infinitive": "followed by 'to {}'",
    "oblique": "'{}' after a preposition",
    "oblique-kind": "a phrase of the form '{}'",
    "oblique-class": "a phrase of the form '{}'",
    "adverb": "adverb of the class {}",
    "opener": "clause after '{}'",
    "negated": "negation",
    "encoder": "the encoder's reading of {}",
}
# After `class+`, these name a class or kind of noun, and not the noun.
_KINDS_AFTER_CLASS = {"subject": "subject-kind", "object": "object-class"}
# With these, the verb's class comes last.
_CUES = ("time", "earlier", "adverb", "negated", "opener", "conjunct", "sentence")


def readable(feature: str) -> str:
    """Say `verb+object=sign treaty` as `the verb 'sign' + object 'treaty'`.

    The features of the papers' sets and of users' columns stay as they are.
    """
    name, _, joined = feature.partition("=")
    if name == "bias":
        return "any verb"
    kinds = name.split("+")
    values = _values(kinds, joined)
    if kinds[0] == "class" and len(kinds) == 2:
        kinds[1] = _KINDS_AFTER_CLASS.get(kinds[1], kinds[1])
        if kinds[1] in _CUES:
            values.reverse()
    parts = list(map(_part, kinds, values))
    return " + ".join(parts) if len(parts) == len(kinds) and all(parts) else feature


def _values(kinds: list[str], joined: str) -> list[str]:
    """Split a feature's value into one for each kind. A verb may have several words."""
    if kinds[-1] == "verb" and len(kinds) > 1:
        return joined.split(" ", 1)
    if kinds[0] == "verb" and len(kinds) > 1:
        if ", " in joined:
            return joined.split(", ", 1)
        return joined.removesuffix(" do" if joined.endswith(" to do") else "").rsplit(" ", 1)
    return joined.rsplit(", ", len(kinds) - 1)


def _part(kind: str, value: str) -> str:
    if kind in ("class", "conjunct"):
        name = value.removeprefix("passive ")
        verb = _CLASSES.get(name, f"a verb of {name}") + (
            "" if name == value else " in the passive"
        )
        return verb if kind == "class" else f"joined to {verb}"
    if kind == "frame":
        is_object = value.startswith(_NOUN_PHRASES)
        return _FRAMES.get(value, f"{value} object" if is_object else f"before '{value}'")
    if kind in ("time", "earlier"):
        return f"{'an earlier' if kind == 'earlier' else 'a'} phrase of {_TIMES.get(value, value)}"
    if kind == "sentence":
        return _SENTENCES.get(value, "")
    if kind == "opener" and (not value or value.isupper()):
        return "clause after another verb" if value else "first clause"
    if kind == "verb" and value.endswith("-ed"):
        return f"'{value.removeprefix('be ').removesuffix('-ed')}' in the passive"
    return _WORDINGS.get(kind, "").format(value)
