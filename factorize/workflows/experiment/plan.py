"""The steps of an experiment. Each reads only what it needs, so new labels keep the baseline."""

from dataclasses import dataclass, field
from pathlib import Path

from factorize.corpus.manifest import SOURCE_LANGUAGE, SPLITS, Layout, Manifest, read_manifest
from factorize.errors import FactorizeError
from factorize.smt import texts
from factorize.smt.engine import Call, CorpusSide, Engine, Model, Search, Shared, Step, call
from factorize.smt.links import align_corpus, copy_links
from factorize.smt.moses import Moses
from factorize.smt.moses.installation import find_moses, path_for_moses
from factorize.smt.systems import (
    ASPECT,
    BASELINE,
    DERIVED_LABELLINGS,
    ORACLE_TENSE,
    SHUFFLED,
    System,
    choose_systems,
)
from factorize.smt.thot import Thot
from factorize.workflows.experiment import controls, results


@dataclass(frozen=True)
class ExperimentSettings:
    prepared: Path
    output: Path
    engine: str = "moses"
    moses_home: Path | None = None
    systems: tuple[str, ...] = (ASPECT,)
    variants: dict[str, Path] = field(default_factory=dict)  # folders with other labels
    runs: int = 3
    tune_all: bool = False
    evaluate_on: str = "test"
    lm: Path | None = None
    alignment: Path | None = None
    search: Search = field(default_factory=Search)


def read_prepared(folder: Path) -> tuple[Manifest, Layout]:
    manifest = read_manifest(folder)
    for split, counts in manifest.splits.items():
        if not counts.pairs:
            raise FactorizeError(
                f"{folder}: its {split} set is empty. Training, tuning and testing each need "
                "sentences: run `factorize prepare` again with other sizes."
            )
    return manifest, Layout(folder.resolve(), manifest.target_language)


def _splits(text: CorpusSide) -> list[Path]:
    return [text[split] for split in SPLITS]


def _existing(file: Path) -> Path:
    if not file.is_file():
        raise FactorizeError(f"{file}: no such file.")
    return file.resolve()


class Plan:
    def __init__(self, settings: ExperimentSettings) -> None:
        self.settings = settings
        self.manifest, self.layout = read_prepared(settings.prepared)
        self.systems = choose_systems(
            settings.systems, settings.variants, tune_all=settings.tune_all
        )
        with_moses = settings.engine == "moses"
        self.folder = path_for_moses(settings.output) if with_moses else settings.output.resolve()
        self._steps: dict[Path, Step] = {}
        self._shared = self._plan_shared()
        self.engine: Engine = (
            Moses(find_moses(settings.moses_home), self._shared, settings.search)
            if with_moses
            else Thot(self._shared, settings.search)
        )
        for step in self.engine.shared_steps():
            self._add(step)
        self.translations = {system.name: self._plan_runs(system) for system in self.systems}
        self.reference = _existing(self.layout.raw(settings.evaluate_on, self.layout.languages[1]))
        self.comparisons = {s.name: self._plan_comparison(s) for s in self.systems[1:]}

    @property
    def steps(self) -> list[Step]:
        """The user's texts come first, so that a wrong one stops the run early."""

        def rank(step: Step) -> tuple[bool, bool]:
            is_text = step.folder.parent == self.folder / "text"
            return not is_text, is_text and step.folder.name in DERIVED_LABELLINGS

        return sorted(self._steps.values(), key=rank)

    def _add(self, step: Step) -> Path:
        return self._steps.setdefault(step.folder, step).folder

    def _text(self, name: str, action: Call, factors: int = 1) -> CorpusSide:
        return CorpusSide(
            self._add(Step(self.folder / "text" / name, [action], list(SPLITS))), factors
        )

    def _plan_shared(self) -> Shared:
        settings = self.settings
        english, translated = (
            [_existing(self.layout.plain(split, language)) for split in SPLITS]
            for language in self.layout.languages
        )
        source = self._text(BASELINE, call(texts.copy_plain, english, translated))
        target = self._text("_target", call(texts.copy_plain, translated, english))
        pairs = source["train"], target["train"]
        links = (
            call(copy_links, _existing(settings.alignment), *pairs, "links")
            if settings.alignment
            else call(align_corpus, *pairs, "links")
        )
        further = [_existing(self.layout.monolingual)] if self.manifest.monolingual else []
        return Shared(
            self.folder,
            source,
            target,
            self._add(Step(self.folder / "alignment", [links], ["links"])) / "links",
            [target["train"], *further],
            _existing(settings.lm) if settings.lm else None,
        )

    def source(self, labels: str) -> CorpusSide:
        if labels == BASELINE:
            return self._shared.source
        if labels not in DERIVED_LABELLINGS:
            return self._given_labels(labels)
        real = _splits(self.source(ASPECT))
        if labels == SHUFFLED:
            action = call(controls.shuffle_labels, real)
        elif labels == ORACLE_TENSE:
            action = call(controls.label_with_tenses, real, _splits(self._shared.target))
        else:
            action = call(controls.label_from_tenses, real, _splits(self.source(ORACLE_TENSE)))
        return self._text(labels, action, factors=2)

    def _given_labels(self, name: str) -> CorpusSide:
        folder = self.settings.variants.get(name, self.settings.prepared)
        layout = Layout(folder.resolve(), self.layout.target_language)
        files = [layout.factored(split, SOURCE_LANGUAGE) for split in SPLITS]
        if missing := [file.name for file in files if not file.is_file()]:
            raise FactorizeError(
                f"{folder}: it lacks {', '.join(missing)}. Run `factorize prepare` with labels, "
                "in the Moses format."
            )
        factors = texts.count_factors(files[0])
        plain = _splits(self._shared.source)
        return self._text(name, call(texts.copy_factored, files, plain, factors), factors)

    def _model(self, system: System) -> Model:
        models = self.folder / "models"
        backoff = models / BASELINE if system.backoff else None
        model = Model(self.source(system.labels), models / system.labels, backoff)
        self._add(self.engine.train(model))
        return model

    def weights(self, system: System, run: int) -> Path:
        owner = system.name if system.tuned else BASELINE
        return self.folder / "tuning" / f"{owner}-{run}" / "weights"

    def _plan_runs(self, system: System) -> list[Path]:
        model, split = self._model(system), self.settings.evaluate_on
        truecased = bool(self.manifest.settings.get("truecase"))
        translations = []
        for run in range(1, self.settings.runs + 1):
            weights = self.weights(system, run)
            if system.tuned:
                self._add(self.engine.tune(weights.parent, model, seed=run))
            folder = self.folder / "translations" / split / f"{system.name}-{run}"
            decoding = self.engine.translate(folder, model, weights, split)
            details = model.source[split], self.layout.target_language, truecased
            restoring = call(texts.restore, "tokens", *details, "text")
            step = Step(folder, [*decoding.actions, restoring], [*decoding.outputs, "text"])
            translations.append(self._add(step) / "text")
        return translations

    def _plan_comparison(self, system: System) -> Path:
        """Every system is judged on the same verbs: those that the real labels mark."""
        split, language = self.settings.evaluate_on, self.layout.target_language
        caveat = ", which reads the reference" if system.is_oracle else ""
        comparing = call(
            results.compare_with_baseline,
            *(self.source(ASPECT)[split], self.reference),
            *(self.translations[BASELINE], self.translations[system.name]),
            *(language, language == "fr" and results.can_read_tenses()),
            f"Baseline against {system.name}{caveat}",
        )
        folder = self.folder / "results" / split / system.name
        return self._add(Step(folder, [comparing], [results.FIGURES, results.REPORT]))
