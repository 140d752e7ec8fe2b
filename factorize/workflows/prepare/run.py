"""One run of `prepare`, from checking its arguments to publishing its folder."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from factorize import __version__
from factorize.corpus.manifest import Layout, Manifest
from factorize.workflows.prepare import outputs, reading, worker
from factorize.workflows.prepare.fingerprints import PinnedLabelling, pin
from factorize.workflows.prepare.folder import claim_folder
from factorize.workflows.prepare.passes import Passes
from factorize.workflows.prepare.selection import Part, count_dropped
from factorize.workflows.prepare.settings import Inputs, Settings
from factorize.workflows.prepare.store import Progress, ShardStore
from factorize.workflows.prepare.worker import SIDES, Labelling
from factorize.workflows.shards import Workers


@dataclass(frozen=True)
class Prepared:
    manifest: Manifest
    reused_shards: int  # from a run that did not finish


def prepare(
    inputs: Inputs,
    output: Path,
    settings: Settings | None = None,
    *,
    workers: Workers | None = None,
    progress: Progress = lambda description, total: nullcontext(lambda lines: None),
    warn: Callable[[str], None] = lambda message: None,
) -> Prepared:
    """Write a prepared folder. The bytes do not depend on `workers`, nor on resuming."""
    settings, workers = settings or Settings(), workers or Workers()
    pinned = pin(settings.labelling) if settings.labelling else None
    settings = replace(settings, labelling=pinned.settings if pinned else None)
    labelling = Labelling(pinned, settings.format) if pinned else None
    origin = _origin(inputs, settings, pinned)
    if pinned and pinned.settings.tagger != "builtin":
        list(workers.map(worker.try_tagger, [pinned]))
    with claim_folder(output) as folder:
        layout = Layout(folder.staging, settings.text.language)
        staged = outputs.output_paths(layout, inputs, settings, labelling)
        folder.refuse_clashes((output / path.name for path in staged), inputs.given.values())
        store = ShardStore(folder.shards, workers, progress)
        passes = Passes(inputs, settings, store, layout, warn)
        parts = passes.tokenize_and_select()
        if inputs.xces:  # the alignment's hash does not cover its documents
            origin["inputs"]["xces"]["text_sha256"] = _text_sha256(parts)
        passes.learn_truecasers(parts)
        manifest = Manifest(
            **origin,
            pairs_read=sum(part.shard.lines for part in parts),
            dropped=count_dropped(parts),
            monolingual=passes.write_monolingual(parts),
            splits=passes.write_pairs(parts, labelling),
            files={path.name: path.stat().st_size for path in staged},
        )
        folder.publish(manifest)
    return Prepared(manifest, store.reused)


def _origin(inputs: Inputs, settings: Settings, pinned: PinnedLabelling | None) -> dict[str, Any]:
    """The manifest's fields that are known before the run."""
    return {
        "factorize_version": __version__,
        "target_language": settings.text.language,
        "normalizer_version": settings.text.normalizer_version,
        "settings": settings.as_json(inputs),
        "inputs": reading.describe_inputs(inputs),
        "models": pinned.describe_models() if pinned else [],
        "tagger_sha256": pinned.tagger_sha256 if pinned else None,
    }


def _text_sha256(parts: Sequence[Part]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        for side in SIDES:
            digest.update(part.shard[f"{side}.raw"])
    return digest.hexdigest()
