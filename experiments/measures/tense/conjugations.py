"""The French and Spanish readers, against full tables of conjugations.

    python -m experiments.measures.tense.conjugations VERBECC

The French tables are those of Debian's package verbiste. VERBECC is the folder `data/xml` of the
Python package verbecc, which has Spanish tables of the same format. Neither is shipped.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from experiments.results import publish
from factorize.formats.printing import Table
from factorize.tenses import OTHER, TargetLanguage, french, spanish

VERBISTE = Path("/usr/share/verbiste-0.1")


@dataclass(frozen=True)
class Tables:
    language: TargetLanguage
    verbs: Path
    templates: Path
    tenses: Mapping[str, str]  # by their path in a template
    subjects: Sequence[str]  # of the six persons
    participle: str  # its path
    perfect: tuple[str, str]  # a subject with its auxiliary, and their tense


def french_tables(folder: Path) -> Tables:
    tenses = {
        "indicative/present": french.PRESENT,
        "indicative/imperfect": french.IMPARFAIT,
        "indicative/simple-past": french.PASSE_SIMPLE,
        "indicative/future": OTHER,
        "conditional/present": OTHER,
    }
    return Tables(
        french.FRENCH,
        folder / "verbs-fr.xml",
        folder / "conjugation-fr.xml",
        tenses,
        subjects=["je", "tu", "il", "nous", "vous", "ils"],
        participle="participle/past-participle",
        perfect=("il a", french.PASSE_COMPOSE),
    )


def spanish_tables(folder: Path) -> Tables:
    tenses = {
        "Indicativo/presente": spanish.PRESENTE,
        "Indicativo/pretérito-imperfecto": spanish.IMPERFECTO,
        "Indicativo/pretérito-perfecto-simple": spanish.PRETERITO,
        "Indicativo/futuro": OTHER,
        "Condicional/presente": OTHER,
    }
    return Tables(
        spanish.SPANISH,
        folder / "verbs" / "verbs-es.xml",
        folder / "conjugations" / "conjugations-es.xml",
        tenses,
        subjects=["yo", "tú", "él", "nosotros", "vosotros", "ellos"],
        participle="Participo/participo",
        perfect=("él ha", spanish.PERFECTO),
    )


def clauses(tables: Tables) -> Iterator[tuple[str, str, str]]:
    """Yield each form of each verb after its subject, with its infinitive and tense."""
    templates = {each.get("name"): each for each in ElementTree.parse(tables.templates).getroot()}
    for verb in ElementTree.parse(tables.verbs).getroot():
        infinitive, name = verb.findtext("i", ""), verb.findtext("t", "")
        root = infinitive.removesuffix(name.partition(":")[2])
        slots = [(path, tables.subjects, tense) for path, tense in tables.tenses.items()]
        slots.append((tables.participle, tables.perfect[:1], tables.perfect[1]))
        for path, subjects, tense in slots:
            for subject, person in zip(
                subjects, templates[name].iterfind(f"{path}/p"), strict=False
            ):
                for ending in person.iterfind("i"):
                    if ending.text != "-":  # a form that the verb lacks
                        yield f"{subject} {root}{ending.text or ''}", infinitive, tense


def misread(tables: Tables, some: Sequence[tuple[str, str, str]]) -> list[tuple[str, str, str]]:
    """A form of two tenses, such as `il finit`, may be read as either."""
    tenses_of = defaultdict(set)
    for clause, _, tense in some:
        tenses_of[clause].add(tense)
    read = tables.language.untagged_reader(tables.language.word_lists())

    def is_right(clause: str) -> bool:
        return any(
            verb.finite and verb.indices[0] == 1 and verb.tense in tenses_of[clause]
            for verb in read(clause.split(), {1})  # the second word is likely to be a verb
        )

    return [each for each in some if not is_right(each[0])]


def rows_for(tables: Tables) -> Iterator[list[str]]:
    every = list(clauses(tables))
    wrong = misread(tables, every)
    listed = set(tables.language.word_lists()["verb"])
    for title, is_listed in (("in the pipeline's list", True), ("not in it", False)):
        some = [each for each in every if (each[1] in listed) == is_listed]
        errors = sum((infinitive in listed) == is_listed for _, infinitive, _ in wrong)
        ((_, commonest),) = Counter(tense for *_, tense in some).most_common(1)
        yield [
            f"{tables.language.name}, {title}",
            f"{len({infinitive for _, infinitive, _ in some}):,}",
            f"{len(some):,}",
            f"{100 * (1 - errors / len(some)):.1f}",
            f"{100 * commonest / len(some):.1f}",
        ]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("verbecc", type=Path)
    both = french_tables(VERBISTE), spanish_tables(parser.parse_args().verbecc)
    header = ["Verbs", "Count", "Forms", "Read rightly, %", "Trivial: the commonest tense, %"]
    rows = [row for tables in both for row in rows_for(tables)]
    publish("tense", "conjugations", Table("", header, rows))


if __name__ == "__main__":
    main()
