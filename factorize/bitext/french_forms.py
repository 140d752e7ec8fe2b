"""What the spelling of a French verb says about its tense."""

import re

PASSE_COMPOSE = "passé composé"
PASSE_SIMPLE = "passé simple"
IMPARFAIT = "imparfait"
PRESENT = "présent"
PLUS_QUE_PARFAIT = "plus-que-parfait"
OTHER = "other"  # future, conditional, subjunctive, imperative, passé antérieur, not finite
TENSES = (PASSE_COMPOSE, PASSE_SIMPLE, IMPARFAIT, PRESENT, PLUS_QUE_PARFAIT, OTHER)
ABBREVIATIONS = {
    PASSE_COMPOSE: "PC",
    PASSE_SIMPLE: "PS",
    IMPARFAIT: "IMP",
    PRESENT: "PRES",
    PLUS_QUE_PARFAIT: "PQP",
}

PERFECT_OF = {PRESENT: PASSE_COMPOSE, IMPARFAIT: PLUS_QUE_PARFAIT}
INDICATIVE_TENSES = {"Pres": PRESENT, "Imp": IMPARFAIT, "Past": PASSE_SIMPLE}


def _paradigm(forms: dict[str, str]) -> dict[str, str]:
    return {form: tense for tense, listed in forms.items() for form in listed.split()}


AVOIR = _paradigm(
    {
        PRESENT: "ai as a avons avez ont",
        IMPARFAIT: "avais avait avions aviez avaient",
        PASSE_SIMPLE: "eus eut eûmes eûtes eurent",
        OTHER: "aurai auras aura aurons aurez auront aurais aurait aurions auriez auraient "
        "aie aies ait ayons ayez aient eusse eût eussent avoir ayant",
    }
)
ETRE = _paradigm(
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


def tense_by_ending(form: str) -> str | None:
    """For a finite verb in lower case, where its ending leaves no doubt."""
    return next((tense for ending, tense in _ENDINGS if ending.fullmatch(form)), None)
