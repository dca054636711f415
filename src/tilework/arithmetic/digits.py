"""Exact answers of any length: their digits, and the limit on how many."""

from tilework.errors import LimitError
from tilework.numbers import PYTHON_DIGITS, brief
from tilework.runtime.child import killable
from tilework.runtime.limits import need_memory

MAX_ANSWER_DIGITS = 10**9


def decimal(number: int) -> str:
    """All the digits of `number`."""
    if number.bit_length() < 3 * PYTHON_DIGITS:
        return str(number)
    from flint import fmpz

    return killable(lambda: str(fmpz(number).str()), slow=number.bit_length() > 10**7)


def need_digits(digits: float | int, bytes_a_digit: float = 8) -> None:
    """Refuse an exact answer that is too long to hold."""
    if digits > MAX_ANSWER_DIGITS:
        size = f"{digits:.3g}" if digits < 1e300 else brief(int(digits)).removeprefix("about ")
        raise LimitError(
            f"the exact count has about {size} digits, and the limit is {MAX_ANSWER_DIGITS:,}",
            "use {mod} to get its remainder",
        )
    need_memory(digits * bytes_a_digit, f"a count of {digits:.3g} digits", "use {mod}")
