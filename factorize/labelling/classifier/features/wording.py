"""Features in plain words, for `--explain`."""

import tomllib
from pathlib import Path

_WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_NOUN_PHRASES = ("definite", "indefinite", "bare", "counted", "name", "pronoun", "measure")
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
        verb = _WORDS["classes"].get(name, f"a verb of {name}") + (
            "" if name == value else " in the passive"
        )
        return verb if kind == "class" else f"joined to {verb}"
    if kind == "frame":
        is_object = value.startswith(_NOUN_PHRASES)
        return _WORDS["frames"].get(value, f"{value} object" if is_object else f"before '{value}'")
    if kind in ("time", "earlier"):
        phrase = f"phrase of {_WORDS['times'].get(value, value)}"
        return f"an earlier {phrase}" if kind == "earlier" else f"a {phrase}"
    if kind == "sentence":
        return _WORDS["sentences"].get(value, "")
    if kind == "opener" and (not value or value.isupper()):
        return "clause after another verb" if value else "first clause"
    if kind == "verb" and value.endswith("-ed"):
        return f"'{value.removeprefix('be ').removesuffix('-ed')}' in the passive"
    return _WORDS["kinds"].get(kind, "").format(value)
