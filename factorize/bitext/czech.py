"""The aspect of Czech verbs, from a lexicon that the user supplies, such as VALLEX."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from factorize.corpus.lines import read_lines
from factorize.errors import FactorizeError, import_extra

PERFECTIVE = "pf"
IMPERFECTIVE = "impf"
_ASPECTS = {"pf": PERFECTIVE, "impf": IMPERFECTIVE, "iter": IMPERFECTIVE, "biasp": None}
# These make the past tense and the conditional of other verbs, whose aspect is what counts.
_AUXILIARIES = frozenset(["jsem", "jsi", "jsme", "jste", "bych", "bys", "by", "bychom", "byste"])


@dataclass(frozen=True, slots=True)
class CzechVerb:
    indices: tuple[int, ...]  # among the sentence's tokens
    lemma: str
    aspect: str | None  # None for a verb that has both


def read_aspect_lexicon(path: Path) -> dict[str, str | None]:
    """Lines such as `pf napsat` or `impf dít2 se`. Entries that disagree give no aspect."""
    aspects: dict[str, set[str | None]] = defaultdict(set)
    for number, line in enumerate(read_lines(path), 1):
        fields = line.lower().split()
        if not fields:
            continue
        if len(fields) < 2 or fields[0] not in _ASPECTS:
            raise FactorizeError(
                f"{path}:{number}: expected an aspect ({', '.join(_ASPECTS)}), a space and a "
                f"Czech lemma, as in 'pf napsat', but found {line[:40]!r}."
            )
        aspects[fields[1].rstrip("0123456789")].add(_ASPECTS[fields[0]])
    if not aspects:
        raise FactorizeError(f"{path}: the lexicon is empty. Give lines such as 'pf napsat'.")
    return {lemma: found.pop() if len(found) == 1 else None for lemma, found in aspects.items()}


def czech_verbs(
    sentences: Sequence[Sequence[str]], lexicon: dict[str, str | None]
) -> list[list[CzechVerb]]:
    """The tokens of each sentence that are forms of the lexicon's verbs."""
    simplemma = import_extra("simplemma", extra="czech", needed_for="reading Czech aspect")

    def lemma_of(word: str) -> str | None:
        if word in _AUXILIARIES:
            return None
        # Negation is a prefix: `nenapsal`.
        lemmas = (simplemma.lemmatize(w, lang="cs") for w in (word, word.removeprefix("ne")) if w)
        return next((lemma for lemma in lemmas if lemma in lexicon), None)

    return [
        [
            CzechVerb((index,), lemma, lexicon[lemma])
            for index, token in enumerate(tokens)
            if (lemma := lemma_of(token.lower()))
        ]
        for tokens in sentences
    ]
