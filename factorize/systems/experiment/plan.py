"""The steps of an experiment. Each reads only what it needs, so new labels keep the baseline."""

from dataclasses import replace
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.labelling.classifier.model import DEFAULT_ALIAS
from factorize.labelling.labeller import LabelSettings
from factorize.labelling.pinning import tagger_sha256
from factorize.preparation.manifest import (
    MANIFEST,
    SOURCE_LANGUAGE,
    SPLITS,
    Layout,
    Manifest,
    read_manifest,
)
from factorize.systems import tense_score, texts, verb_roles, whole_verbs
from factorize.systems.delivery import (
    Delivery,
    write_decoder_input,
    write_second_input,
    write_translations,
)
from factorize.systems.engine import (
    THREADS,
    Call,
    CorpusSide,
    Model,
    SharedData,
    Step,
    TenseScore,
    WholeVerbs,
    call,
)
from factorize.systems.engine_choice import choose_engine
from factorize.systems.experiment import results, systems
from factorize.systems.experiment.settings import ExperimentSettings
from factorize.systems.experiment.systems import (
    ASPECT,
    BASELINE,
    CONTROLS,
    ORACLE,
    ORACLE_TENSE,
    SHUFFLED,
    TENSE,
    System,
    VerbTools,
    choose_systems,
)
from factorize.tenses import has_tenses, target_language

PREDICTOR_SUMMARY = "summary.txt"
_EVALUATED_SPLITS = ("tune", "test")


def read_prepared(folder: Path) -> tuple[Manifest, Layout]:
    """Read the manifest of a folder that has sentences in each split."""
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
    """All steps of an experiment. Asking for a part of it adds the steps that make that part."""

    def __init__(self, settings: ExperimentSettings) -> None:
        self.settings = settings
        self.manifest, self.layout = read_prepared(settings.prepared)
        self.language = self.layout.target_language
        self.systems = self._choose_systems()
        self.engine = choose_engine(settings.engine, settings.search, settings.moses_home)
        self.folder = self.engine.training_folder(settings.output)
        for weights in settings.weights:
            self.engine.check_weights(_existing(weights))

        self._steps: dict[Path, Step] = {}
        self.shared = self._plan_shared()
        for step in self.engine.shared_steps(self.shared):
            self._add(step)
        self.word_classes = self._plan_word_classes()
        self.translations = {system.name: self._plan_runs(system) for system in self.systems}
        self.reference = _existing(self.layout.raw(settings.evaluate_on, self.language))
        self.comparisons = {
            system.name: self._plan_comparison(system) for system in self.systems[1:]
        }

    def _choose_systems(self) -> list[System]:
        settings = self.settings
        names = settings.systems or [self._default_system()]
        chosen = choose_systems(names, settings.variants, tune_all=settings.tune_all)
        if settings.weights:
            chosen[0] = replace(chosen[0], tuned=False)
        return chosen

    def _default_system(self) -> str:
        """Choose the best design, unless it cannot run or the user has brought labels to test."""
        models = [model["name"] for model in self.manifest.models]
        has_own_labels = (
            models not in ([], [DEFAULT_ALIAS])
            or self.manifest.settings.get("min_confidence")
            or self.settings.variants
        )
        is_tense = self.manifest.factor == TENSE or (self._tenses_readable and not has_own_labels)
        return TENSE if is_tense else ASPECT

    @property
    def _tenses_readable(self) -> bool:
        return has_tenses(self.language) and target_language(self.language).is_installed()

    @property
    def steps(self) -> list[Step]:
        """The steps, with the user's texts first, so that a wrong one stops the run early."""

        def reads_only_users_files(step: Step) -> bool:
            plain_text = self.shared.source.folder
            made_here = [path for path in step.inputs() if path.is_relative_to(self.folder)]
            is_text = step.folder.parent == plain_text.parent
            return is_text and all(path.parent == plain_text for path in made_here)

        return sorted(self._steps.values(), key=reads_only_users_files, reverse=True)

    def _add(self, step: Step) -> Path:
        return self._steps.setdefault(step.folder, step).folder

    def _file(self, folder: str, action: Call, *, may_be_empty: bool = False) -> Path:
        """Plan a step whose action writes the one file `text`."""
        step = Step(self.folder / folder, [action], ["text"], may_be_empty=may_be_empty)
        return self._add(step) / "text"

    def _text(self, name: str, action: Call, factors: int = 1) -> CorpusSide:
        step = Step(self.folder / "text" / name, [action], list(SPLITS))
        return CorpusSide(self._add(step), factors)

    def _plan_shared(self) -> SharedData:
        settings = self.settings
        english, translated = (
            [_existing(self.layout.plain(split, language)) for split in SPLITS]
            for language in self.layout.languages
        )
        source = self._text(BASELINE, call(texts.copy_plain, english, translated))
        target = self._text("_target", call(texts.copy_plain, translated, english))
        pairs = source["train"], target["train"]
        if settings.alignment:
            aligning = call(texts.copy_links, _existing(settings.alignment), *pairs, "links")
        else:
            aligning = call(texts.align_corpus, *pairs, "links")
        further = [_existing(self.layout.monolingual)] if self.manifest.monolingual else []
        return SharedData(
            self.folder,
            source,
            target,
            self._add(Step(self.folder / "alignment", [aligning], ["links"])) / "links",
            [target["train"], *further],
            _existing(settings.lm) if settings.lm else None,
        )

    def _plan_word_classes(self) -> Path | None:
        is_wanted = self.settings.word_classes
        tuned_with = {self.engine.weighs_word_classes(path) for path in self.settings.weights}
        if len(tuned_with) > 1 or (tuned_with == {True} and not is_wanted):
            raise FactorizeError(
                "--weights: a file was tuned with word classes, and so has a weight LM1. Give only "
                "such files, and leave out --no-word-classes, or give only files without LM1."
            )
        if not is_wanted or tuned_with == {False}:
            return None
        step = self.engine.class_model(self.folder / "word-classes", self.shared)
        return self._add(step) if step else None

    def source(self, labels: str) -> CorpusSide:
        """Plan the English with these labels."""
        if labels == BASELINE:
            return self.shared.source
        if labels == ORACLE_TENSE:
            action = call(systems.keep_tenses, [self._projected(split) for split in SPLITS])
        elif labels == ORACLE:
            real, tenses = _splits(self.source(ASPECT)), _splits(self.source(ORACLE_TENSE))
            action = call(systems.label_from_tenses, real, tenses, self.language)
        elif labels == SHUFFLED:
            action = call(systems.shuffle_labels, _splits(self.source(ASPECT)))
        elif predictor := self.predictor(labels):
            return self._predicted_tenses(predictor)
        else:
            return self._prepared_labels(labels)
        return self._text(labels, action, factors=2)

    def prepared_with(self, labels: str) -> Path:
        """Name the prepared folder that these labels, or the text under them, come from."""
        return self.settings.variants.get(labels, self.settings.prepared)

    def _prepared_labels(self, name: str) -> CorpusSide:
        folder = self.prepared_with(name)
        if name == ASPECT and self.manifest.factor == TENSE:
            raise FactorizeError(
                f"{folder}: its labels are tenses, and aspect and its controls need boundedness. "
                "Prepare the corpus without --factor tense: --system tense works there too."
            )
        layout = Layout(folder.resolve(), self.language)
        files = [layout.factored(split, SOURCE_LANGUAGE) for split in SPLITS]
        if missing := [file.name for file in files if not file.is_file()]:
            raise FactorizeError(
                f"{folder}: it lacks {', '.join(missing)}. Run `factorize prepare` with labels, "
                "in the Moses format."
            )
        factors = texts.count_factors(files[0])
        plain = _splits(self.shared.source)
        return self._text(name, call(texts.copy_factored, files, plain, factors), factors)

    @property
    def _verb_tools(self) -> VerbTools:
        stored = self.manifest.settings
        tagger = stored.get("tagger", "builtin"), stored.get("tagger_model")
        language = target_language(self.language).code
        return VerbTools(language, *tagger, tagger_sha256(LabelSettings(*tagger)))

    def _projected(self, split: str) -> Path:
        """Plan a split's English with the tenses of its references."""
        pairs = self.shared.source[split], self.shared.target[split]
        options = self._verb_tools, THREADS, f"../{split}.shards"
        return self._file(f"tenses/{split}", call(systems.project_split, *pairs, *options, "text"))

    def predictor(self, labels: str) -> Path | None:
        """Plan the model that predicts these labels, unless a prepared folder has them already."""
        if labels != TENSE or TENSE in self.settings.variants or self.manifest.factor == TENSE:
            return None
        outputs = ["model", PREDICTOR_SUMMARY]
        projected, balance = self._projected("train"), self.settings.tense_balance
        action = call(systems.learn_predictor, projected, self._verb_tools, *outputs, balance)
        return self._add(Step(self.folder / "tenses" / "predictor", [action], outputs)) / "model"

    def _predicted_tenses(self, predictor: Path) -> CorpusSide:
        manifest = self.layout.folder / MANIFEST
        step = Step(self.folder / "text" / TENSE, [], list(_EVALUATED_SPLITS))
        for split in step.outputs:
            english = _existing(self.layout.raw(split, SOURCE_LANGUAGE)), self.shared.source[split]
            step.actions.append(call(systems.predict_tenses, manifest, predictor, *english, split))
        return CorpusSide(self._add(step), factors=2)

    def _tables(self, labels: str) -> Path:
        folder = self.folder / "models" / labels
        return self._add(self.engine.train(folder, self.shared, self.source(labels)))

    def _tense_score(self) -> TenseScore:
        corpus = self._projected("train"), self.shared.target["train"], self.shared.links
        folder = self._add(tense_score.learning_step(self.folder / "tenses" / "scores", *corpus))
        choosing = self._whole_verbs() if self.settings.whole_verbs else None
        return TenseScore(folder / tense_score.TABLE, self.settings.tense_weight, choosing)

    def _whole_verbs(self) -> WholeVerbs:
        language = target_language(self.language).code
        saving = call(whole_verbs.save_word_lists, language, "text")
        return WholeVerbs(language, self._file("tenses/word-lists", saving), self.settings.n_best)

    def model(self, system: System) -> Model:
        """Plan all that the system's decoder reads, besides its weights."""
        factors = self.source(system.labels).factors
        lm = self.engine.language_model(self.shared)
        if system.scores_tense:
            tables, tense = self._tables(BASELINE), self._tense_score()
            return Model(tables, lm, factors, tense=tense, word_classes=self.word_classes)
        backoff = self._tables(BASELINE) if system.backoff else None
        return Model(
            self._tables(system.labels), lm, factors, backoff, word_classes=self.word_classes
        )

    def weights(self, system: System) -> list[Path]:
        """Name the file of weights for each of the system's runs."""
        if self.settings.weights and not system.tuned:
            return [path.resolve() for path in self.settings.weights]
        owner = system.name if system.tuned else BASELINE
        runs = range(1, self.settings.run_count + 1)
        return [self.folder / "tuning" / f"{owner}-{run}" / "weights" for run in runs]

    def parts_of(self, system: System, run: int) -> list[Path]:
        """Name the files and folders that make up a system, with the weights of this run."""
        model = self.model(system)
        parts = [model.tables, model.backoff, model.lm, model.word_classes]
        if model.tense:
            parts.append(model.tense.table)
        if model.tense and model.tense.whole_verbs:
            parts.append(model.tense.whole_verbs.word_lists)
        test_set = self.source(system.labels)["test"]
        return [*filter(None, parts), test_set, self.weights(system)[run - 1]]

    def _decoder_input(self, system: System) -> CorpusSide:
        source = self.source(system.labels)
        if not system.scores_tense:
            return source
        splits = list(_EVALUATED_SPLITS)
        with_main_verbs = self.settings.whole_verbs
        relabel = verb_roles.write_roles if with_main_verbs else verb_roles.write_finite_labels
        actions = [call(relabel, source[split], split) for split in splits]
        name = f"{system.labels}.{'roles' if with_main_verbs else 'finite'}"
        step = Step(self.folder / "text" / name, [*actions], splits)
        return CorpusSide(self._add(step), source.factors)

    def _plan_runs(self, system: System) -> list[Path]:
        """Plan each run's translation, as `factorize translate --no-split` would deliver it."""
        split = self.settings.evaluate_on
        source, model = self._decoder_input(system), self.model(system)
        raw = _existing(self.layout.raw(split, SOURCE_LANGUAGE))
        english = raw, source[split], Delivery.of(self.manifest)
        masking = call(write_decoder_input, *english, "text")
        masked = self._file(f"inputs/{split}/{source.folder.name}", masking)
        translations = []
        for run, weights in enumerate(self.weights(system), 1):
            if system.tuned:
                tuning_set = source["tune"], self.shared.target["tune"]
                self._add(self.engine.tune(weights.parent, model, *tuning_set, seed=run))
            name = f"{split}/{system.name}-{run}"
            first = self._decoded(name, model, weights, masked)
            listing = call(write_second_input, first, *english, "text")
            again = self._file(f"inputs/{name}.again", listing, may_be_empty=True)
            second = self._decoded(f"{name}.again", model, weights, again)
            delivering = call(write_translations, [first, second], *english, "text")
            translations.append(self._file(f"translations/{name}", delivering))
        return translations

    def _decoded(self, name: str, model: Model, weights: Path, text: Path) -> Path:
        step = self.engine.translate(self.folder / "decodings" / name, model, weights, text)
        return self._add(replace(step, skip_if_empty=text)) / "tokens"

    def _plan_comparison(self, system: System) -> Path:
        split, baseline = self.settings.evaluate_on, self.systems[0]
        compared = results.ComparedSystem(
            system.name,
            self.language,
            is_oracle=system.is_oracle,
            shares_weights=not system.tuned,
            tenses_readable=self._tenses_readable,
            rivals=max(1, sum(each.labels not in CONTROLS for each in self.systems[1:])),
            force=self.settings.force,
        )
        comparing = call(
            results.compare_with_baseline,
            *(compared, self.source(system.labels)[split], self.reference),
            [self.translations[baseline.name], self.translations[system.name]],
            [self.weights(baseline), self.weights(system)],
            THREADS,
        )
        folder = self.folder / "results" / split / system.name
        return self._add(Step(folder, [comparing], [results.FIGURES, results.REPORT]))
