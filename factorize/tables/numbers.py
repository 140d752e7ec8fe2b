"""How figures are written, so that one value reads the same in every table and verdict."""

import math

NO_VALUE = "–"
SIGNIFICANCE_LEVEL = 0.05


def signed(value: float, digits: int = 2) -> str:
    """Write a difference with its sign. One that rounds to zero gets none."""
    return f"{value:+.{digits}f}" if round(value, digits) else f"{0:.{digits}f}"


def bracketed(interval: tuple[float, float], digits: int = 2) -> str:
    """Write the interval of a difference: `[-0.38, +0.04]`."""
    return f"[{signed(interval[0], digits)}, {signed(interval[1], digits)}]"


def p_text(p_value: float | None) -> str:
    """Write a p-value for a table, with three decimals.

    It is rounded up, so that a result never looks more significant than it is.
    """
    if p_value is None:
        return NO_VALUE
    if round(p_value, 3) == 0:
        return "< 0.001"
    # The inner rounding keeps a float such as 50.00000000000001 from becoming 51.
    thousandths = math.ceil(round(p_value * 1000, 6))
    return f"{thousandths / 1000:.3f}"


def p_phrase(p_value: float) -> str:
    """Write a p-value for a sentence: `p = 0.031` or `p < 0.001`."""
    text = p_text(p_value)
    return f"p {text}" if text.startswith("<") else f"p = {text}"
