"""Classes of target words that have like neighbours, for a language model that sees further.

There are few classes, so a corpus that gives reliable 3-grams of words gives 6-grams of classes.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from pathlib import Path

from factorize.formats.files import write_lines
from factorize.formats.lines import read_lines
from factorize.text.escaping import split_tokens

ORDER = 6
CLASSES, CLASS_LM = "classes", "lm.bin"  # in the folder of a class model
UNKNOWN = "c0"  # also the class of the words that are too rare to cluster

_OWN_CLASSES = 60  # the most frequent words, such as articles, each get a class to themselves
_CLUSTERS = 100
_NEIGHBOURS = 200  # a word is described by how often the most frequent words stand beside it
_FEWEST_USES = 3
_MOST_WORDS = 100_000
_SAMPLE_LINES = 1_000_000


def _sentences(text: Path) -> Iterator[list[str]]:
    return map(split_tokens, islice(read_lines(text), _SAMPLE_LINES))


def cluster_words(text: Path, output: str) -> None:
    """Cluster the target words by their left and right neighbours."""
    import numpy as np  # these are too slow to import for planning
    from sklearn.cluster import KMeans
    from sklearn.preprocessing import normalize
    from threadpoolctl import threadpool_limits

    counts = Counter(chain.from_iterable(_sentences(text)))
    words = [word for word, count in counts.most_common(_MOST_WORDS) if count >= _FEWEST_USES]
    rank = {word: number for number, word in enumerate(words)}
    neighbours = np.zeros((len(words), 2, _NEIGHBOURS), np.float32)
    for (left, right), count in Counter(
        chain.from_iterable(map(pairwise, _sentences(text)))
    ).items():
        if left in rank and right in rank:
            if rank[left] < _NEIGHBOURS:
                neighbours[rank[right], 0, rank[left]] = count
            if rank[right] < _NEIGHBOURS:
                neighbours[rank[left], 1, rank[right]] = count
    classes = list(range(len(words)))
    if len(words) > _OWN_CLASSES + _CLUSTERS:  # else each word is a class
        rest = np.sqrt(neighbours[_OWN_CLASSES:])
        profiles = np.hstack([normalize(rest[:, 0]), normalize(rest[:, 1])])
        weights = np.sqrt([counts[word] for word in words[_OWN_CLASSES:]])
        with threadpool_limits(1):  # the order of a sum would otherwise vary
            clusters = KMeans(_CLUSTERS, random_state=1).fit_predict(profiles, None, weights)
        classes[_OWN_CLASSES:] = (_OWN_CLASSES + clusters).tolist()
    lines = (f"{word} c{number + 1}" for word, number in zip(words, classes, strict=True))
    write_lines(Path(output), chain([f"<unk> {UNKNOWN}"], lines))


def read_classes(classes: str | Path) -> dict[str, str]:
    return dict(line.split(" ") for line in read_lines(Path(classes)))


def write_as_classes(texts: list[Path], classes: str | Path, output: str) -> None:
    """Replace each word of the target text by its class."""
    class_of = read_classes(classes)
    sentences = map(split_tokens, chain.from_iterable(map(read_lines, texts)))
    lines = (" ".join(class_of.get(word, UNKNOWN) for word in words) for words in sentences)
    write_lines(Path(output), lines)


def add_classes(classes: Path, tables: list[str]) -> None:
    """Give each target word of the phrase tables its class, as a second factor."""
    class_of = read_classes(classes)

    def with_classes(entry: str) -> str:
        source, target, rest = entry.split(" ||| ", 2)
        words = (f"{word}|{class_of.get(word, UNKNOWN)}" for word in split_tokens(target))
        return f"{source} ||| {' '.join(words)} ||| {rest}"

    for table in map(Path, tables):
        write_lines(table, map(with_classes, read_lines(table)))
