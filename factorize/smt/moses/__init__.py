"""The commands that train, tune and run a system with Moses.

Training calls the programs that train-model.perl would call, with its defaults. That script
reuses stale files, ignores a factor that it is not told of, and scores every phrase.
"""

from dataclasses import dataclass
from pathlib import Path

from factorize.smt import phrases
from factorize.smt.engine import (
    THREADS,
    Call,
    Command,
    CorpusSide,
    Model,
    Search,
    Shared,
    Step,
    call,
    command,
)
from factorize.smt.moses.ini import save_best_weights, write_ini
from factorize.smt.moses.installation import Installation
from factorize.smt.texts import concatenate, first_lines

_KENLM_MAGIC = b"mmap lm "


@dataclass(frozen=True)
class Moses:
    programs: Installation
    shared: Shared
    search: Search

    @property
    def _lm(self) -> Path:
        return self.shared.folder / "lm" / "lm.bin"

    @property
    def _reordering(self) -> Path:
        return self.shared.folder / "reordering" / "table"

    def require_installed(self) -> None:
        self.programs.require_complete()

    def shared_steps(self) -> list[Step]:
        return [
            Step(self._lm.parent, self._lm_actions(), [self._lm.name]),
            Step(self._reordering.parent, self._reordering_actions(), [self._reordering.name]),
        ]

    def _lm_actions(self) -> list[Command | Call]:
        given, binarise = self.shared.users_lm, self.programs["build_binary"]
        if given is None:
            # The fallback applies only to a text too small to estimate discounts from.
            options = [
                "--order",
                "3",
                "--memory",
                "1G",
                "--temp_prefix",
                ".",
                "--discount_fallback",
            ]
            return [
                call(concatenate, self.shared.lm_texts, "text"),
                command(self.programs["lmplz"], *options, stdin="text", stdout="lm.arpa"),
                command(binarise, "lm.arpa", self._lm.name),
            ]
        with given.open("rb") as file:
            if file.read(len(_KENLM_MAGIC)) == _KENLM_MAGIC:
                return [call(link, given, self._lm.name)]
        return [command(binarise, given, self._lm.name)]

    def _extract(self, source: CorpusSide, *options: str) -> Command:
        corpus = self.shared.target["train"], source["train"], self.shared.links
        length = str(phrases.MAX_PHRASE_LENGTH)
        return command(self.programs["extract"], *corpus, "extract", length, *options)

    def _reordering_actions(self) -> list[Command | Call]:
        source, name = self.shared.source, "wbe-msd-bidirectional-fe"
        scorer = self.programs["lexical-reordering-score"]
        return [
            self._extract(source, "orientation", "--model", "wbe-msd", "--NoTTable"),
            call(phrases.keep_usable, "extract.o", [source["tune"], source["test"]], "usable"),
            _sort("usable"),
            command(scorer, "usable", "0.5", "./", "--model", f"wbe msd {name}"),
            command("gzip", "-cd", f"{name}.gz", stdout=self._reordering.name),
        ]

    def train(self, model: Model) -> Step:
        source, score = model.source, self.programs["score"]
        corpus = source["train"], self.shared.target["train"], self.shared.links
        actions: list[Command | Call] = [
            command(self.programs["get-lexical.perl"], *corpus, "lex"),
            self._extract(source),
            call(phrases.keep_usable, "extract", [source["tune"], source["test"]], "direct"),
            _sort("direct"),
            command(score, "direct", "lex.f2e", "direct.scored"),
            call(phrases.keep_frequent, "direct.scored", "direct.half"),
            call(phrases.keep_inverse, "extract.inv", "direct.half", "inverse"),
            _sort("inverse"),
            command(score, "inverse", "lex.e2f", "inverse.scored", "--Inverse"),
            call(phrases.match_halves, "inverse.scored", "direct.half", "inverse.half"),
            command(self.programs["consolidate"], "direct.half", "inverse.half", "phrases"),
            call(phrases.keep_reordering, self._reordering, "phrases", "reordering"),
        ]
        return Step(model.folder, actions, ["phrases", "reordering"])

    def _configure(self, model: Model, text: str | Path, weights: Path | None) -> list[Call]:
        folders, factors = [model.folder], [model.source.factors]
        if model.backoff:
            folders, factors = [*folders, model.backoff], [*factors, 1]
        tables = [(folder / "phrases", folder / "reordering") for folder in folders]
        return [
            call(phrases.select_for, text, tables),
            call(write_ini, factors, self._lm, self.search.pop_limit, weights),
        ]

    def tune(self, folder: Path, model: Model, seed: int) -> Step:
        mert = command(
            self.programs["mert-moses.pl"],
            *("source", "reference", self.programs["moses"], "start.ini"),
            *("--working-dir", ".", "--no-filter-phrase-table"),
            *("--maximum-iterations", str(self.search.iterations), "--mertargs", f"-r {seed}"),
            *("--random-restarts", str(self.search.restarts), "--threads", THREADS),
            *("--decoder-flags", f"-threads {THREADS}"),
        )
        actions: list[Command | Call] = [
            call(first_lines, model.source["tune"], self.search.tune_size, "source"),
            call(first_lines, self.shared.target["tune"], self.search.tune_size, "reference"),
            *self._configure(model, "source", None),
            mert,
            call(save_best_weights, "reference", "weights"),
        ]
        return Step(folder, actions, ["weights"])

    def translate(self, folder: Path, model: Model, weights: Path, split: str) -> Step:
        text = model.source[split]
        options = "-config", "start.ini", "-threads", THREADS
        decode = command(self.programs["moses"], *options, stdin=text, stdout="tokens")
        return Step(folder, [*self._configure(model, text, weights), decode], ["tokens"])


def _sort(file: str) -> Command:
    return command("sort", "-T", ".", "-S", "500M", "-o", file, file)


def link(file: Path, name: str) -> None:
    """Link to the file, under a path that Moses can take."""
    Path(name).symlink_to(file)
