"""What a workbook tells its evaluators."""

from collections.abc import Collection

from factorize.aspect.labels import BOUNDED, UNBOUNDED
from factorize.evaluation.sheets.columns import BETTER, DIFFERENCE, IDENTIFIED, LABEL_RIGHT

_TASK = (
    "Each row of the Verbs worksheet shows an English sentence with one verb marked, the label "
    "that the verb was given, a reference translation and two machine translations. Answer in the "
    "yellow columns. Which system is A and which is B changes from row to row."
)
_SIMPLE_PAST = (
    "Yes: she [wrote]; they [did] not [agree]; it [was] finally [adopted]; we [cut] it [off]. "
    "Negation, adverbs and subjects stay unmarked. In “came and went”, each verb stands alone.\n"
    "No: only part of the verb is marked (it [was] adopted); or it is another form (had left, was "
    "leaving, could, the measures adopted by the Council)."
)
_BOUNDEDNESS = (
    f"{BOUNDED}: the sentence presents the event as having reached its end (she signed the treaty; "
    "he read the report in an hour).\n"
    f"{UNBOUNDED}: it presents a state, a habit or an activity with no end point of its own (the "
    "hall was cold; he read reports all day)."
)
_SAVING = (
    "Leave a cell empty if you cannot decide: it is counted as unanswered. You may sort whole rows "
    "and add columns. Keep the headings, and the Item, Source and Sheet code columns, as they are. "
    "Save as xlsx or as CSV in UTF-8, in a file of your own."
)


def instructions(labels: Collection[str]) -> list[tuple[str, str]]:
    """Topics and their text."""
    meanings = f"\n{_BOUNDEDNESS}" if BOUNDED in labels else ""
    return [
        ("The task", _TASK),
        (IDENTIFIED.title, f"{IDENTIFIED.prompt}\n{_SIMPLE_PAST}"),
        (LABEL_RIGHT.title, LABEL_RIGHT.prompt + meanings),
        (BETTER.title, f"{BETTER.prompt} The reference is a guide, not the only right answer."),
        (DIFFERENCE.title, DIFFERENCE.prompt),
        ("Saving", _SAVING),
    ]
