"""What a report on filled sheets holds, whichever questions they asked."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from factorize.evaluation.marking import MarkedSentence, Piece, readable
from factorize.evaluation.report.charts import Plot
from factorize.evaluation.report.frame import Listing, ShownSentence
from factorize.formats.printing import Table
from factorize.sheets.judgements import Evaluation

# A page stays small enough to be sent by mail, whatever the size of the sheet.
_EXAMPLES_PER_LIST = 100
ROWS_PER_TABLE = 1000


@dataclass(frozen=True)
class Page:
    title: str
    verdict: Sequence[str]  # the first line stands out
    is_decided: bool
    plot: Plot | None  # None if nothing was judged
    main_tables: Sequence[Table]
    other_tables: Sequence[Table]
    listings: Sequence[Listing]
    method: str
    meanings: Mapping[str, str] = field(default_factory=dict)  # of the answers
    doubtful_evaluator_warnings: Sequence[str] = ()  # warnings that are never folded away
    long_tables: Sequence[Table] = ()  # shown folded


def pieces_of(sentence: MarkedSentence, kind: str) -> list[Piece]:
    return [Piece(part, kind if n % 2 else "") for n, part in enumerate(sentence.parts)]


def answers_text(answers: Iterable[str]) -> str:
    """Write what the evaluators answered: `form`, or `2 right, 1 form`."""
    counts = Counter(answers).most_common()
    return counts[0][0] if len(counts) == 1 else ", ".join(f"{n} {answer}" for answer, n in counts)


def example_of(
    evaluation: Evaluation, number: int, translations: Mapping[str, list[Piece]], remark: str = ""
) -> ShownSentence:
    """Show an item's English, its translations, and the comments on it."""
    item = evaluation.key.items[number - 1]
    rows = {"Source": pieces_of(item.marked, "english"), **translations}
    for sheet, comment in evaluation.comments_on(number).items():
        rows[f"Comment in {sheet}"] = [Piece(f"“{readable(comment)}”")]
    return ShownSentence(item.line, ", ".join(filter(None, [remark, f"item {number}"])), rows)


def listings_of(
    evaluation: Evaluation,
    examples: Mapping[int, ShownSentence],
    groups: Sequence[tuple[str, str, Sequence[int]]],
) -> list[Listing]:
    """Make a list of each group's title, colour and items, and one of the other comments.

    Within a list, the items with comments come first.
    """
    listed = {number for _, _, numbers in groups for number in numbers}
    others = [n for n in examples if n not in listed and evaluation.comments_on(n)]
    listings = []
    for title, colour, numbers in [*groups, ("Other verbs with comments", "unclear", others)]:
        shown = sorted(numbers, key=lambda n: not evaluation.comments_on(n))[:_EXAMPLES_PER_LIST]
        if shown:
            listings.append(Listing(title, colour, [examples[n] for n in shown], len(numbers)))
    return listings
