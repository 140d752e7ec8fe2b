"""Whether a translator has confirmed a segment, as TMX and each dialect of XLIFF record it."""

import re
from collections.abc import Iterable, Mapping

# The name of an attribute, an element or a property, and its value.
State = tuple[str, str]

# A state is told by its name, so that a dialect which we have never seen is held to the same rule.
_NAME_OF_STATE = re.compile(
    r"(?:state|status|stage|approval|confirmation(?:[-_ ]?level)?|(?<![a-z])conf)$", re.IGNORECASE
)
# WorldServer's and memoQ's, which say nothing about the translation.
_OTHER_STATES = {"lock_status", "autosplitjoinstate"}
_DETAILS = {"state-qualifier", "subState"}
_FLAGS = {"approved", "confirmed", "equiv-trans"}

# Any other state is a draft, a match from a memory, a rejection, or one that we do not know.
_CONFIRMED = (
    {"translated", "reviewed", "signed-off", "final"}  # XLIFF 1.2 and 2
    | {"approvedtranslation", "approvedsignoff"}  # Trados
    | {"manuallyconfirmed", "reviewer1confirmed", "proofread"}  # memoQ
    | {"finished"}  # WorldServer
    | {"accepted", "approved", "confirmed"}  # which leave no doubt in any tool
)
_REVIEWED = {
    ("state", "reviewed"),
    ("state", "signed-off"),
    ("state", "final"),
    ("approved", "yes"),
}
# The only qualifiers of XLIFF 1.2 which say that the translation was made for this very text.
_EXACT_MATCHES = {"exact-match", "id-match"}


def names_state(name: str) -> bool:
    """Whether this is a name such as `mq:status`, `segmentStatus` or `x-ConfirmationLevel`."""
    return _NAME_OF_STATE.search(name) is not None and _local(name) not in _OTHER_STATES


def states_in(attributes: Mapping[str, str]) -> list[State]:
    return [
        (_local(name), value)
        for name, value in attributes.items()
        if _local(name) in _DETAILS or _local(name) in _FLAGS or names_state(name)
    ]


def unconfirmed_state(states: Iterable[State]) -> str | None:
    """Quote the state which shows that a segment is not confirmed, if one does.

    Many tools write no state at all.
    """
    stated = list(states)
    is_reviewed = not _REVIEWED.isdisjoint(stated)
    has_state = any(name == "confirmed" or name not in _DETAILS | _FLAGS for name, _ in stated)
    for name, value in stated:
        if name == "confirmed":  # Phrase gives the step of the workflow that confirmed it, or 0
            is_sound = value in ("true", "yes") or (value.isdecimal() and value != "0")
        elif name == "approved":  # some tools write "no" until a reviewer has seen it
            is_sound = value in ("true", "yes") or has_state
        elif name == "equiv-trans":  # "no" says that the target is no translation of this source
            is_sound = value != "no"
        elif name in _DETAILS:  # after a review, it no longer matters where the text came from
            is_sound = "reject" not in value and (is_reviewed or value in _EXACT_MATCHES)
        else:
            is_sound = value.casefold() in _CONFIRMED
        if not is_sound:
            return f'{name}="{value}"'
    return None


def _local(name: str) -> str:
    return name.rpartition(":")[2]
