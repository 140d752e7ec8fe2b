"""Moses' punctuation rules, run over many lines at once."""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial

from sacremoses import MosesPunctNormalizer

Rule = Callable[[str], str]

# Rules restated to start with a literal, which `re` skips to, and to stop at the end of a line.
_RESTATED: dict[str, Rule] = {
    r" +": partial(re.compile("  +").sub, " "),
    r"(\d) %": partial(re.compile(r" %(?<=\d %)").sub, "%"),
    r'(\.+)"(\s*[^<])': partial(
        re.compile(r'(\.\.*)(?:"([^\S\n]*[^<\n]))?').sub,
        lambda match: f'"{match[1]}{match[2]}' if match[2] else match[1],
    ),
}
# A later rule turns every curly apostrophe into a straight one anyway.
_REDUNDANT = {"([a-zA-Z])‘([a-zA-Z])", "([a-zA-Z])’([a-zA-Z])"}
_ELIDED = ("[cdjlmnst]", "qu", "jusqu", "(?:quel|lors|puis|quoi|pres)qu", "aujourd")
_SPACED_ELISION = re.compile(
    "' (?i:{})(?=(?i:[aeiouyhàâæéèêëîïôœùû]))".format(
        "|".join(rf"(?<=\b{word}' )" for word in _ELIDED)
    )
)


def _rule(pattern: str, replacement: str) -> Rule:
    if pattern in _RESTATED:
        return _RESTATED[pattern]
    if set(pattern).isdisjoint("\\[](){}.*+?^$|"):
        return lambda text: text.replace(pattern, replacement)
    substitute = partial(re.compile(pattern).sub, replacement)
    if "\u00a0" in pattern:
        return lambda text: substitute(text) if "\u00a0" in text else text
    return substitute


@cache
def _rules(language: str) -> list[Rule]:
    rules = [
        _rule(pattern, replacement)
        for pattern, replacement in MosesPunctNormalizer(language).substitutions
        if pattern not in _REDUNDANT
    ]
    if language == "fr":
        # Left apart, `l' Union` would be tokenised `l ' Union`, unlike `l'Union`.
        rules.append(partial(_SPACED_ELISION.sub, "'"))
    return rules


def normalize(lines: Sequence[str], language: str) -> list[str]:
    """Equal to sacremoses on each line, except that spaced French elisions are closed."""
    if not lines:
        return []
    text = "\n".join(lines)
    for rule in _rules(language):
        text = rule(text)
    return [new.strip() for new, _ in zip(text.split("\n"), lines, strict=True)]
