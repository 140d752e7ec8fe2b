"""The commands that train, tune and run a system with Moses.

Training calls the programs that train-model.perl would call, with its defaults. That script
reuses stale files, ignores a factor that it is not told of, and scores every phrase.
"""

from dataclasses import dataclass
from pathlib import Path

from factorize.systems import phrases, tense_score, word_classes
from factorize.systems.engine import (
    THREADS,
    Call,
    Command,
    CorpusSide,
    Model,
    SearchSettings,
    SharedData,
    Step,
    call,
    command,
    sort,
)
from factorize.systems.moses.ini import CLASS_LM_WEIGHT, read_weights, save_best_weights, write_ini
from factorize.systems.moses.installation import Installation, path_for_moses
from factorize.systems.moses.whole_verbs import add_completions, choose, n_best_options
from factorize.systems.texts import concatenate, first_lines

_KENLM_MAGIC = b"mmap lm "
_REORDERING_MODEL = "wbe-msd-bidirectional-fe"
_TABLES = ["phrases", "reordering"]
# The peak disk of each step that lists every phrase pair, as a multiple of the training text.
# They are the measurements of docs/results/experiment.md.
_DISK_FOR_REORDERING = 22
_DISK_FOR_PHRASES = 42
_DISK_FOR_UNFILTERED = 68

Actions = list[Command | Call]


@dataclass(frozen=True)
class Moses:
    programs: Installation
    search: SearchSettings

    def require_installed(self) -> None:
        self.programs.require_complete()

    def require_decoder(self) -> None:
        self.programs.require_decoder()

    def training_folder(self, folder: Path) -> Path:
        path_for_moses(self.programs.home)  # the scripts paste their own path into commands too
        return path_for_moses(folder)

    def check_weights(self, weights: Path) -> None:
        read_weights(weights)

    def language_model(self, shared: SharedData) -> Path:
        return shared.folder / "lm" / "lm.bin"

    def shared_steps(self, shared: SharedData) -> list[Step]:
        lm, reordering = self.language_model(shared), _shared_reordering(shared)
        texts = [shared.source["tune"], shared.source["test"]]
        reordering_actions = [
            self._extract_orientations(shared),
            call(phrases.keep_usable, "extract.o", texts, "usable"),
            *self._score_orientations("usable"),
            _unpack_reordering(reordering.name),
        ]
        return [
            Step(lm.parent, self._lm_actions(shared, lm.name), [lm.name]),
            Step(
                reordering.parent,
                reordering_actions,
                [reordering.name],
                peak_disk=_DISK_FOR_REORDERING,
            ),
        ]

    def class_model(self, folder: Path, shared: SharedData) -> Step:
        classes, lm = word_classes.CLASSES, word_classes.CLASS_LM
        # Without the 4-grams and longer ones that occur once, the model is several times smaller.
        pruning = "--prune", "0", "0", "0", "1"
        actions: Actions = [
            call(word_classes.cluster_words, shared.target["train"], classes),
            call(word_classes.write_as_classes, shared.lm_texts, classes, "text"),
            self._estimate(word_classes.ORDER, *pruning),
            command(self.programs["build_binary"], "lm.arpa", lm),
        ]
        return Step(folder, actions, [classes, lm])

    def weighs_word_classes(self, weights: Path) -> bool:
        return CLASS_LM_WEIGHT in read_weights(weights)

    def _estimate(self, order: int, *options: str) -> Command:
        return command(
            self.programs["lmplz"],
            *("--order", str(order), "--memory", "1G", "--temp_prefix", "."),
            "--discount_fallback",  # applies only to a text too small to estimate discounts
            *options,
            stdin="text",
            stdout="lm.arpa",
        )

    def _lm_actions(self, shared: SharedData, output: str) -> Actions:
        users_lm, binarise = shared.users_lm, self.programs["build_binary"]
        if users_lm is None:
            joining = call(concatenate, shared.lm_texts, "text")
            return [joining, self._estimate(order=3), command(binarise, "lm.arpa", output)]
        with users_lm.open("rb") as file:
            if file.read(len(_KENLM_MAGIC)) == _KENLM_MAGIC:
                return [call(_link, users_lm, output)]
        return [command(binarise, users_lm, output)]

    def _extract(self, shared: SharedData, source: CorpusSide, *options: str) -> Command:
        corpus = shared.target["train"], source["train"], shared.links
        length = str(phrases.MAX_PHRASE_LENGTH)
        return command(self.programs["extract"], *corpus, "extract", length, *options)

    def _extract_orientations(self, shared: SharedData) -> Command:
        options = "orientation", "--model", "wbe-msd", "--NoTTable"
        return self._extract(shared, shared.source, *options)

    def _score_orientations(self, extracted: str) -> Actions:
        scorer, smoothing = self.programs["lexical-reordering-score"], "0.5"
        return [
            sort(extracted),
            command(scorer, extracted, smoothing, "./", "--model", f"wbe msd {_REORDERING_MODEL}"),
        ]

    def _lexicons(self, shared: SharedData, source: CorpusSide) -> Command:
        corpus = source["train"], shared.target["train"], shared.links
        return command(self.programs["get-lexical.perl"], *corpus, "lex")

    def train(self, folder: Path, shared: SharedData, source: CorpusSide) -> Step:
        score = self.programs["score"]
        keep_usable = phrases.keep_usable if source.factors == 1 else phrases.keep_usable_labelled
        actions: Actions = [
            self._lexicons(shared, source),
            self._extract(shared, source),
            call(keep_usable, "extract", [source["tune"], source["test"]], "direct"),
            sort("direct"),
            command(score, "direct", "lex.f2e", "direct.scored"),
            call(phrases.keep_frequent, "direct.scored", "direct.half"),
            call(phrases.keep_inverse, "extract.inv", "direct.half", "inverse"),
            sort("inverse"),
            command(score, "inverse", "lex.e2f", "inverse.scored", "--Inverse"),
            call(phrases.match_halves, "inverse.scored", "direct.half", "inverse.half"),
            command(self.programs["consolidate"], "direct.half", "inverse.half", "phrases"),
            call(phrases.keep_reordering, _shared_reordering(shared), "phrases", "reordering"),
        ]
        return Step(folder, actions, _TABLES, peak_disk=_DISK_FOR_PHRASES)

    def train_unfiltered(self, folder: Path, shared: SharedData, source: CorpusSide) -> Step:
        score = self.programs["score"]
        # Nothing is held in memory here, and each large file is removed once it has been read.
        actions: Actions = [
            self._lexicons(shared, source),
            self._extract(shared, source),
            sort("extract"),
            command(score, "extract", "lex.f2e", "direct.half"),
            command("rm", "extract"),
            sort("extract.inv"),
            command(score, "extract.inv", "lex.e2f", "inverse.half", "--Inverse"),
            command("rm", "extract.inv"),
            sort("inverse.half"),
            command(self.programs["consolidate"], "direct.half", "inverse.half", "all"),
            command("rm", "direct.half", "inverse.half"),
            call(phrases.keep_frequent, "all", "phrases"),
            command("rm", "all"),
            self._extract_orientations(shared),
            *self._score_orientations("extract.o"),
            command("rm", "extract.o"),
            _unpack_reordering("reordering"),
        ]
        return Step(folder, actions, _TABLES, peak_disk=_DISK_FOR_UNFILTERED)

    def _configure(self, model: Model, text: str | Path, weights: Path | None) -> Actions:
        """Leave start.ini in the step's folder, with the tables that it names."""
        folders, factors = [model.tables], [model.factors]
        if model.backoff:
            folders, factors = [*folders, model.backoff], [*factors, 1]
        tables = [(folder / "phrases", folder / "reordering") for folder in folders]
        has_only_labelled_words = model.factors > 1 and not (model.backoff or model.tense)
        select = phrases.select_for_labelled if has_only_labelled_words else phrases.select_for
        actions: Actions = [call(select, text, tables)]
        tense_weight = class_lm = None
        if tense := model.tense:
            tense_weight = tense.weight
            actions.append(call(tense_score.add_to_moses_table, text, tense.table, "phrases0"))
            if tense.whole_verbs:
                actions.append(call(add_completions, tense.whole_verbs, "phrases0", "reordering"))
        if model.word_classes:
            class_lm = model.word_classes / word_classes.CLASS_LM
            selected = [f"phrases{number}" for number in range(len(tables))]
            classes = model.word_classes / word_classes.CLASSES
            actions.append(call(word_classes.add_classes, classes, selected))
        settings = factors, model.lm, self.search.pop_limit, weights, tense_weight, class_lm
        return [*actions, call(write_ini, *settings)]

    def tune(self, folder: Path, model: Model, source: Path, reference: Path, seed: int) -> Step:
        def actions(mert_seed: object) -> Actions:
            mert = command(
                self.programs["mert-moses.pl"],
                *("source", "reference", self.programs["moses"], "start.ini"),
                *("--working-dir", ".", "--no-filter-phrase-table"),
                *("--maximum-iterations", str(self.search.iterations)),
                *("--mertargs", f"-r {mert_seed}"),
                *("--random-restarts", str(self.search.restarts), "--threads", THREADS),
                *("--decoder-flags", f"-threads {THREADS}"),
            )
            return [
                call(first_lines, source, self.search.tune_size, "source"),
                call(first_lines, reference, self.search.tune_size, "reference"),
                *self._configure(model, "source", None),
                mert,
                call(save_best_weights, "reference", "weights"),
            ]

        # Each iteration needs other random restarts. The script's own --predictable-seeds gives
        # that, but the same to every run. So its shell adds the iteration to this run's seed.
        iteration = "$(ls run*.moses.ini | wc -l)"
        return Step(
            folder,
            actions(f"$((1000 * {iteration} + {seed}))"),
            ["weights"],
            actions_in_format_1=actions(seed),
        )

    def translate(self, folder: Path, model: Model, weights: Path, text: Path) -> Step:
        moses = self.programs["moses"], "-config", "start.ini", "-threads", THREADS
        actions = self._configure(model, text, weights)
        if model.tense and (whole_verbs := model.tense.whole_verbs):
            listing = n_best_options("n-best", whole_verbs.n_best)
            actions.append(command(*moses, *listing, stdin=text, stdout="first"))
            actions.append(call(choose, whole_verbs, text, "first", "n-best", "tokens"))
        else:
            actions.append(command(*moses, stdin=text, stdout="tokens"))
        return Step(folder, actions, ["tokens"])


def _unpack_reordering(output: str) -> Command:
    return command("gzip", "-cd", f"{_REORDERING_MODEL}.gz", stdout=output)


def _shared_reordering(shared: SharedData) -> Path:
    return shared.folder / "reordering" / "table"


def _link(file: Path, name: str) -> None:
    """Link to the file, under a path that Moses can take."""
    Path(name).symlink_to(file)
