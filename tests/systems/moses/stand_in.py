"""Stands in for each program of Moses: `stand_in.py NAME ARGUMENTS`.

Each takes the real program's arguments and file formats, and refuses what that refuses, or would
pass in silence with a wrong result. The scores are only counts, and decoding is greedy.
"""

import argparse
import gzip
import re
import shlex
import subprocess
import sys
from collections import Counter
from pathlib import Path

BARS = " ||| "
MAGIC = b"mmap lm http://kheafield.com/code"
SECTIONS = {
    *("input-factors", "mapping", "decoding-graph-backoff", "distortion-limit", "stack", "verbose"),
    *("search-algorithm", "cube-pruning-pop-limit", "n-best-factor", "xml-input"),
    *("feature", "weight"),
}


def require(condition, message):
    if not condition:
        sys.exit(f"{sys.argv[1]}: {message}")


def parse(*declared):
    """Read the arguments. `--name=` takes a value, `--name#` a number, and `--name` nothing."""
    parser = argparse.ArgumentParser(sys.argv[1], allow_abbrev=False)
    for word in declared:
        if word.endswith(("=", "#")):
            parser.add_argument(word[:-1], type=int if word.endswith("#") else str)
        else:
            parser.add_argument(word, **({"action": "store_true"} if word[0] == "-" else {}))
    return parser.parse_args(sys.argv[2:])


def lines(path):
    text = Path(path).read_text("utf-8")
    require(not text or text.endswith("\n"), f"{path} lacks its last newline")
    return text.split("\n")[:-1]


def write(path, rows):
    Path(path).write_text("".join(f"{BARS.join(row)}\n" for row in rows), "utf-8")


def sorted_rows(path):
    found = lines(path)
    require(found == sorted(found, key=str.encode), f"{path} is not sorted by byte")
    return [line.split(BARS) for line in found]


def aligned(source, target, links):
    for *pair, line in zip(lines(source), lines(target), lines(links), strict=True):
        f, e = map(str.split, pair)
        points = [tuple(map(int, link.split("-"))) for link in line.split()]
        require(all(i < len(f) and j < len(e) for i, j in points), f"a link outside of {pair}")
        yield f, e, points


def lmplz():
    if "--prune" in sys.argv:
        start = sys.argv.index("--prune")
        require(all(map(str.isdigit, sys.argv[start + 1 :])), "--prune takes counts")
        del sys.argv[start:]
    given = parse("--order#", "--memory=", "--temp_prefix=", "--discount_fallback")
    words = set(sys.stdin.read().split())
    require(given.order and words and not words & {"<s>", "</s>", "<unk>"}, "unusable text")
    print("\\data\\", *sorted(words), sep="\n")


def build_binary():
    given = parse("arpa", "binary")
    require(lines(given.arpa)[0] == "\\data\\", "no ARPA file")
    Path(given.binary).write_bytes(MAGIC)


def get_lexical():
    given = parse("source", "target", "links", "stem")
    corpus = aligned(given.source, given.target, given.links)
    pairs = {(f[i], e[j]) for f, e, points in corpus for i, j in points}
    write(f"{given.stem}.f2e", ([f"{e} {f} 1"] for f, e in pairs))
    write(f"{given.stem}.e2f", ([f"{f} {e} 1"] for f, e in pairs))


def extract():
    is_oriented = "orientation" in sys.argv
    options = ["orientation", "--model=", "--NoTTable"] if is_oriented else []
    given = parse("target", "source", "links", "stem", "length#", *options)
    pairs = []
    for f, e, points in aligned(given.source, given.target, given.links):
        for start in range(len(f)):
            for end in range(start + 1, min(len(f), start + given.length) + 1):
                linked = [j for i, j in points if start <= i < end]
                span = range(min(linked), max(linked) + 1) if linked else ()
                if linked and all(start <= i < end for i, j in points if j in span):
                    pairs.append((" ".join(f[start:end]), " ".join(e[j] for j in span)))
    write(given.stem, ((f, e, "0-0") for f, e in pairs))
    write(f"{given.stem}.inv", ((e, f, "0-0") for f, e in pairs))
    if is_oriented:
        require(given.model == "wbe-msd", "an unknown model")
        write(f"{given.stem}.o", ((f, e, "mono mono") for f, e in pairs))


def score():
    given = parse("extract", "lexicon", "output", "--Inverse")
    counts = Counter((first, second) for first, second, _ in sorted_rows(given.extract))
    totals = Counter(first for first, _ in counts.elements())
    known = {line.split()[1] for line in lines(given.lexicon)}
    words = {word for phrase in totals for word in phrase.split()}
    require(len(words & known) > 0.9 * len(words), "the lexicon of the other direction")
    rows = []
    for (first, second), count in counts.items():
        pair = (second, first, "") if given.Inverse else (first, second, "0-0 ")
        rows.append((*pair, "1", f"{totals[first]} {count} |||"))
    write(given.output, rows)


def consolidate():
    given = parse("direct", "inverse", "output")
    rows = []
    for halves in zip(lines(given.direct), lines(given.inverse), strict=True):
        direct, inverse = (half.split(BARS) for half in halves)
        require(direct[:2] == inverse[:2], f"the phrases do not match: {halves}")
        (of_source, count, _), (of_target, _, _) = direct[4].split(), inverse[4].split()
        scores = f"{int(count) / int(of_target)} 1 {int(count) / int(of_source)} 1"
        rows.append((*direct[:2], scores, "0-0", f"{of_target} {of_source} {count} ||| |||"))
    write(given.output, rows)


def lexical_reordering_score():
    given = parse("extract", "smoothing", "prefix", "--model=")
    *kind, name = given.model.split()
    require(kind == ["wbe", "msd"] and float(given.smoothing), "an unknown model")
    pairs = dict.fromkeys(BARS.join(row[:2]) for row in sorted_rows(given.extract))
    with gzip.open(f"{given.prefix}{name}.gz", "wt", encoding="utf-8") as table:
        table.writelines(f"{pair}{BARS}0.6 0.2 0.2 0.6 0.2 0.2\n" for pair in pairs)


def read_configuration(path):
    """Give the sections, and the factors and best translations of each phrase table."""
    _, *parts = re.split(r"^\[(.*)\]$", Path(path).read_text("utf-8"), flags=re.MULTILINE)
    bodies = (body.strip().split("\n") for body in parts[1::2])
    sections = dict(zip(parts[::2], bodies, strict=True))
    require(sections.keys() <= SECTIONS, f"unknown parameters {sections.keys() - SECTIONS}")
    weights = {line.split("=")[0]: line.split()[1:] for line in sections["weight"]}
    tables = []
    for kind, *settings in map(str.split, sections["feature"]):
        feature = dict(setting.split("=") for setting in settings)
        own = [float(weight) for weight in weights[feature.get("name", f"{kind}0")]]
        require(len(own) == int(feature.get("num-features", 1)), f"weights do not fit {kind}")
        if kind == "KENLM":
            require(Path(feature["path"]).read_bytes().startswith(MAGIC), "no language model")
        elif "path" in feature:
            rows = [line.split(BARS) for line in lines(feature["path"])]
            require(all(len(row[2].split()) == len(own) for row in rows), "scores do not fit")
        if kind == "PhraseDictionaryMemory":
            width = feature["output-factor"].count(",") + 1
            for row in rows:
                words = [word.split("|") for word in row[1].split()]
                require(all(len(word) == width for word in words), "target factors do not fit")
                row[1] = " ".join(word[0] for word in words)
            rows.sort(key=lambda row: sum(map(float, row[2].split()[2:])))
            tables.append((feature["input-factor"].count(",") + 1, dict(row[:2] for row in rows)))
    require(len(tables) == len(sections["mapping"]), "a table without its decoding step")
    return sections, tables


def decode(tokens, tables):
    while tokens:
        length, translation = 1, tokens[0][0]
        for end in range(1, len(tokens) + 1):
            for factors, table in reversed(tables):
                phrase = " ".join("|".join(token[:factors]) for token in tokens[:end])
                if phrase in table:
                    length, translation = end, table[phrase]
        yield translation
        tokens = tokens[length:]


def moses():
    listing = ["-include-segmentation-in-n-best", "-print-alignment-info-in-n-best"]
    n_best = None
    if "-n-best-list" in sys.argv:
        start = sys.argv.index("-n-best-list")
        _, n_best, size, distinct = (sys.argv.pop(start) for _ in range(4))
        require(int(size) and distinct == "distinct" and set(listing) < set(sys.argv), "n-best")
    given = parse("-config=", "-threads#", "-n-best-factor#", *listing)
    sections, tables = read_configuration(given.config)
    candidates = []
    for number, line in enumerate(sys.stdin):
        line = line.replace("<wall/>", "") if "xml-input" in sections else line
        require(not re.search(r"[<\[]", line), f"a character that is not escaped: {line}")
        tokens = [token.split("|") for token in line.split()]
        factors = len(sections["input-factors"])
        require(all(len(token) >= factors for token in tokens), f"too few factors: {line}")
        words = " ".join(decode(tokens, tables))
        print(words, "")
        one_phrase = f"0-{len(tokens) - 1}=0-{len(words.split()) - 1}" if tokens else ""
        candidates.append([str(number), f"{words} ", "LM0= 0", "0", one_phrase, ""])
    if n_best:
        write(n_best, candidates)


def mert_moses():
    given = parse(
        *("source", "reference", "decoder", "config", "--working-dir=", "--no-filter-phrase-table"),
        *("--maximum-iterations#", "--random-restarts#", "--threads#"),
        *("--mertargs=", "--decoder-flags="),
    )
    require(len(lines(given.source)) == len(lines(given.reference)), "the lengths differ")
    folder = Path(given.working_dir)
    (folder / "run1.moses.ini").write_bytes(Path(given.config).read_bytes())
    # The real script pastes these into shell commands.
    seed = subprocess.check_output(f"echo {given.mertargs}", shell=True, cwd=folder, text=True)
    require(re.fullmatch(r"-r \d+\n", seed), f"mert cannot take {seed}")
    decoder = [given.decoder, *shlex.split(given.decoder_flags), "-config", given.config]
    translated = subprocess.check_output(decoder, input=Path(given.source).read_bytes())
    (folder / "run1.out").write_bytes(translated)
    (folder / "run1.weights.txt").write_text("0.1\n")


if __name__ == "__main__":
    globals()[sys.argv[1].partition(".")[0].replace("-", "_")]()
