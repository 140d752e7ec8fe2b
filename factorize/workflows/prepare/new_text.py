"""Preparing text for decoding exactly as a prepared folder's source side was."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from factorize.corpus.lines import in_batches, name_of, read_lines
from factorize.corpus.manifest import MANIFEST, SOURCE_LANGUAGE, Layout, Manifest, read_manifest
from factorize.corpus.truecaser import Truecaser
from factorize.errors import FactorizeError
from factorize.factors.formats import writer_for
from factorize.files import encode_lines, refuse_overwriting
from factorize.workflows.labelling.labeller import LabelSettings
from factorize.workflows.prepare import worker
from factorize.workflows.prepare.fingerprints import PinnedLabelling, pin
from factorize.workflows.prepare.outputs import join
from factorize.workflows.prepare.reading import refuse_factored
from factorize.workflows.prepare.settings import TextSettings
from factorize.workflows.shards import Workers


def prepare_new_text(
    folder: Path,
    source: Path,
    output: Path,
    *,
    plain: bool = False,
    format_name: str | None = None,
    models: Sequence[Path] = (),
    workers: Workers | None = None,
    warn: Callable[[str], None] = lambda message: None,
) -> None:
    """One line out for each line in. `models` says where the folder's models have moved."""
    manifest, workers = read_manifest(folder), workers or Workers()
    stored = manifest.settings
    text = TextSettings(manifest.target_language, stored["normalize"], stored["tokenize"])
    truecaser = Truecaser(())
    if stored["truecase"]:
        truecaser = Truecaser.load(Layout(folder, text.language).truecaser(SOURCE_LANGUAGE))
    tokenize = partial(worker.tokenized, language=SOURCE_LANGUAGE, settings=text)
    batches = (
        (lines, truecaser.truecase("\n".join(lines)).split("\n"))
        for lines in workers.map(tokenize, _plain_batches(source))
    )
    protected = [source, *(folder / name for name in (MANIFEST, *manifest.files))]
    if plain or not stored["label"]:
        if format_name:
            raise FactorizeError("--format writes labels, and this text gets none. Leave it out.")
        refuse_overwriting([output], protected)
        join((encode_lines(recased) for _, recased in batches), output)
        return
    job = worker.Labelling(
        _stored_labelling(manifest, models, warn), format_name or stored["format"]
    )
    writer = writer_for(job.format, job.pinned.label_sets)
    refuse_overwriting(writer.paths(output), protected)
    writer.write(output, workers.map(partial(_label, job), batches))


def _plain_batches(source: Path) -> Iterator[list[str]]:
    for batch in in_batches(read_lines(source)):
        if batch.first_line == 1:
            refuse_factored(batch.lines, name_of(source))
        yield batch.lines


def _label(job: worker.Labelling, batch: tuple[list[str], list[str]]) -> list[bytes]:
    factored, _ = worker.labelled(*batch, job.pinned)
    return worker.converted(factored, job)


def _stored_labelling(
    manifest: Manifest, models: Sequence[Path], warn: Callable[[str], None]
) -> PinnedLabelling:
    stored = manifest.settings
    paths = tuple(models) or tuple(Path(model["name"]) for model in manifest.models)
    pinned = pin(
        LabelSettings(stored["tagger"], stored["tagger_model"], paths, stored["min_confidence"])
    )
    if pinned.label_sets != tuple(tuple(model["labels"]) for model in manifest.models):
        raise FactorizeError(
            "these models give other factors than the corpus has. Use those in its manifest."
        )
    hashes = manifest.tagger_sha256, tuple(model["sha256"] for model in manifest.models)
    if hashes != (pinned.tagger_sha256, pinned.model_sha256s):
        warn("the tagger or a model has changed since the corpus was labelled; labels may differ.")
    return pinned
