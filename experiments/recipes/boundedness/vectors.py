"""The adapted encoder's vectors for verbs, kept on disk, as it is by far the slowest step.

A vector is stored under the words that the encoder read, so a new tagger or a new label costs
only the verbs that it adds.
"""

import json
import sqlite3
from collections.abc import Sequence
from contextlib import closing

import numpy as np
from rich.progress import track

from experiments.cache import fingerprint_of
from experiments.data import WORK
from factorize.labelling.classifier.features import Features, Row, encoder
from factorize.labelling.simple_past import FoundVerb

STORED_SET = "roberta-2"
VERBS_A_COMMIT = 600


def _key(verb: FoundVerb) -> str:
    return json.dumps(encoder.passage_around(verb.sentence.words, verb.group.head))


def stored_vectors(verbs: Sequence[FoundVerb]) -> np.ndarray:
    """Give a row for each verb. Only new verbs are encoded."""
    WORK.mkdir(parents=True, exist_ok=True)
    path = WORK / f"vectors-{fingerprint_of(encoder.PIN, encoder.ADAPTERS)[:16]}.sqlite"
    with closing(sqlite3.connect(path, timeout=60)) as store:
        store.execute("CREATE TABLE IF NOT EXISTS vectors (verb TEXT PRIMARY KEY, vector BLOB)")
        known = {key for (key,) in store.execute("SELECT verb FROM vectors")}
        new = [verb for verb in verbs if _key(verb) not in known]
        for start in track(range(0, len(new), VERBS_A_COMMIT), "Encoding", disable=not new):
            batch = new[start : start + VERBS_A_COMMIT]
            vectors = encoder.adapted_vectors(batch, lambda done: None)
            records = zip(map(_key, batch), map(np.ndarray.tobytes, vectors), strict=True)
            store.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", records)
            store.commit()
        query = "SELECT vector FROM vectors WHERE verb = ?"
        stored = (store.execute(query, [_key(verb)]).fetchone()[0] for verb in verbs)
        return np.array([np.frombuffer(vector, np.float32) for vector in stored])


def rows_of(features: Features, verbs: Sequence[FoundVerb]) -> Sequence[list[str]]:
    """Give what `features.rows` gives, with the adapted encoder's vectors taken from the store."""
    if STORED_SET not in features.names:
        return features.rows(verbs)
    named = Features([name for name in features.names if name != STORED_SET])
    return list(map(Row, named.rows(verbs), stored_vectors(verbs)))
