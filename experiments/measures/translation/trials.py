"""Choosing the tense system's settings on the tuning set, by blind judgements."""

from attrs import evolve
from sacrebleu import corpus_bleu

from experiments.measures.translation.judging import (
    REFERENCE,
    Translations,
    paired_test_cells,
    read_judgements,
    verbs_in,
    write_questions,
)
from experiments.results import publish
from factorize.formats.lines import read_lines
from factorize.formats.printing import Table
from factorize.sheets.layout import FAULTS, RIGHT
from factorize.systems.experiment.plan import Plan
from factorize.systems.experiment.run import own_folder
from factorize.systems.experiment.runner import Runner
from factorize.systems.experiment.settings import ExperimentSettings
from factorize.systems.experiment.systems import TENSE
from factorize.tenses import target_language

# Each is a --tense-balance, a --tense-weight and an --n-best.
Trial = tuple[float, float, int]
TRIALS: list[Trial] = [
    (1, 6, 100),
    (0.5, 6, 100),
    (0, 6, 100),
    (0.25, 3, 100),
    (0.25, 9, 100),
    (0.25, 6, 1),
    (0.25, 6, 100),
]


def name_of(trial: Trial) -> str:
    return "balance {:g}, weight {:g}, {} best".format(*trial)


def translate_tuning_set(settings: ExperimentSettings, trials: list[Trial]) -> Translations:
    """Translate it in each trial, with the first run's weights. The reference comes too."""
    first_run = evolve(
        settings, systems=(TENSE,), evaluate_on="tune", runs=1, weights=settings.weights[:1]
    )
    translations = {}
    for trial in trials:
        balance, weight, n_best = trial
        plan = Plan(evolve(first_run, tense_balance=balance, tense_weight=weight, n_best=n_best))
        steps = [step for step in plan.steps if step.folder not in plan.comparisons.values()]
        with own_folder(plan.folder):
            Runner(plan.folder, print).run(steps, settings.jobs)
        translations[name_of(trial)] = list(read_lines(plan.translations[TENSE][0]))
    return translations | {REFERENCE: list(read_lines(plan.reference))}


def ask_about_differences(
    settings: ExperimentSettings, translations: Translations, language: str, round_name: str
) -> None:
    """Write questions on the sentences in which the trials' verbs are not all the same."""
    reader = target_language(language)
    words_of_verbs = []
    for name in translations.keys() - {REFERENCE}:
        sentences = [line.replace("'", "' ").split() for line in translations[name]]
        words_of_verbs.append(
            [
                tuple(words[i] for verb in verbs if verb.finite for i in verb.indices)
                for words, verbs in zip(sentences, reader.verbs(sentences), strict=True)
            ]
        )
    differs = [len(set(of_line)) > 1 for of_line in zip(*words_of_verbs, strict=True)]
    verbs = verbs_in(list(read_lines(settings.prepared / "tune.raw.en")))
    write_questions(round_name, [verb for verb in verbs if differs[verb.line - 1]], translations)
    for name, lines in translations.items():
        print(f"{name}: BLEU {corpus_bleu(lines, [translations[REFERENCE]]).score:.2f}")


def publish_trials(name: str, chosen: Trial) -> None:
    """Publish the stored judgements of each trial, beside those of the chosen one."""
    rows = read_judgements(name)
    default, table = name_of(chosen), []
    for trial in list(rows[0])[2:]:
        answers = [row[trial] for row in rows]
        test = paired_test_cells(rows, trial, default)
        wrong = [len(answers) - answers.count(RIGHT), *map(answers.count, FAULTS)]
        is_compared = trial not in (default, REFERENCE)
        label = f"**{trial}**" if trial == default else trial
        table.append([label, *map(str, wrong), *(test if is_compared else ["", "", ""])])
    header = [f"{len(rows)} verbs", "Wrong", *FAULTS, "Better", "Worse", "p"]
    publish("translation", name, Table("", header, table))
