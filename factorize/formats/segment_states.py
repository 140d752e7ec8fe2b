"""Whether a translator has confirmed a segment, as each dialect of XLIFF records it."""

from collections.abc import Mapping

# Any other state is a draft, a match from a memory, a rejection, or one that we do not know.
_CONFIRMED = {
    "state": {"translated", "reviewed", "signed-off", "final"},  # XLIFF 1.2 and 2
    "conf": {"Translated", "ApprovedTranslation", "ApprovedSignOff"},  # Trados
    "status": {"ManuallyConfirmed", "Reviewer1Confirmed", "Proofread"},  # memoQ
}
_REVIEWED = {"reviewed", "signed-off", "final"}
# XLIFF 1.2's qualifiers for a translation that a person made of this very text.
_EXACT_MATCHES = {
    "exact-match",
    "leveraged-glossary",
    "leveraged-inherited",
    "leveraged-repository",
    "leveraged-tm",
}


def unconfirmed_state(attributes: Mapping[str, str]) -> str | None:
    """Quote the attribute which shows that a segment is not confirmed, if one does.

    `attributes` are those of the unit, its target and its segment. Many tools write no state.
    """
    stated = {name.rpartition(":")[2]: value for name, value in attributes.items()}
    if "state" in attributes:  # a tool's own `prefix:state` does not replace the standard one
        stated["state"] = attributes["state"]
    name = _against(stated)
    return f'{name}="{stated[name]}"' if name else None


def _against(stated: Mapping[str, str]) -> str | None:
    for name, confirmed in _CONFIRMED.items():
        if name in stated and stated[name] not in confirmed:
            return name
    # Phrase gives the step of the workflow at which the segment was confirmed, or 0.
    step = stated.get("confirmed", "1")
    if step == "0" or not (step.isdecimal() or step == "true"):
        return "confirmed"
    if stated.get("approved") == "no" and stated.keys().isdisjoint([*_CONFIRMED, "confirmed"]):
        return "approved"
    # Once a segment has been reviewed, it no longer matters where its text came from.
    is_reviewed = stated.get("state") in _REVIEWED or stated.get("approved") == "yes"
    for name in ("state-qualifier", "subState"):
        detail = stated.get(name, "exact-match")
        if "reject" in detail or not (is_reviewed or detail in _EXACT_MATCHES):
            return name
    return None
