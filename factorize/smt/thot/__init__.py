"""The embedded engine's steps. To Thot, `word|LABEL` is one more word."""

from dataclasses import dataclass
from pathlib import Path

from factorize.errors import FactorizeError, import_extra
from factorize.smt.engine import Model, Search, Shared, Step, call
from factorize.smt.thot import decoding, training


@dataclass(frozen=True)
class Thot:
    shared: Shared
    search: Search

    @property
    def _lm(self) -> Path:
        return self.shared.folder / "lm" / training.LM_FOLDER

    def require_installed(self) -> None:
        import_extra("thot", extra="thot", needed_for="--engine thot")

    def shared_steps(self) -> list[Step]:
        if self.shared.users_lm:
            raise FactorizeError(
                "--lm needs Moses, since Thot cannot read KenLM's models. "
                "Give the text itself to `factorize prepare --monolingual`."
            )
        counting = call(training.count_ngrams, self.shared.lm_texts)
        return [Step(self._lm.parent, [counting], [self._lm.name])]

    def train(self, model: Model) -> Step:
        if model.backoff:
            raise FactorizeError("back-off needs true factors, so it needs --engine moses.")
        source = model.source
        corpus = source["train"], self.shared.target["train"], self.shared.links
        action = call(training.train, *corpus, [source["tune"], source["test"]])
        return Step(model.folder, [action], [training.MODEL_FOLDER])

    def _folders(self, model: Model) -> list[Path]:
        return [self._lm, model.folder / training.MODEL_FOLDER]

    def tune(self, folder: Path, model: Model, seed: int) -> Step:
        texts = model.source["tune"], self.shared.target["tune"]
        effort = self.search.tune_size, self.search.iterations
        tuning = call(decoding.tune, self._folders(model), *texts, *effort, seed)
        return Step(folder, [tuning], ["weights"])

    def translate(self, folder: Path, model: Model, weights: Path, split: str) -> Step:
        action = call(decoding.translate, self._folders(model), weights, model.source[split])
        return Step(folder, [action], ["tokens"])
