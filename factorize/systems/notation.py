"""Reading Moses' notation for positions in a sentence. They count from 0."""


def parse_links(text: str) -> list[tuple[int, int]]:
    """Read word links such as `0-0 1-2`, each as a source and a target position."""
    pairs = (link.split("-") for link in text.split())
    return [(int(source), int(target)) for source, target in pairs]


def parse_span(text: str) -> range:
    """Read `3-5`, which includes 5, or a single `3`."""
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)
