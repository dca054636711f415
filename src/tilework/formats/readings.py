"""The rule for all input: it has one reading, or it is refused with each of them."""

from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple, TypeVar

from tilework.errors import CheckFailed, InputError

Value = TypeVar("Value")


class Reading(NamedTuple, Generic[Value]):
    meaning: str  # such as "3 cells"
    choice: str  # what the user does to choose it
    read: Callable[[], Value]  # which raises the reason, if the input is not of this form


class AmbiguousInputError(InputError):
    """`choices` maps each meaning to the way to choose it."""

    def __init__(self, where: str, choices: dict[str, str]) -> None:
        ways = "two" if len(choices) == 2 else "several"
        advice = "; ".join(f"for {meaning}, {choice}" for meaning, choice in choices.items())
        super().__init__(f"{where} can be read {ways} ways", advice)
        self.where, self.choices = where, choices


Ambiguous = AmbiguousInputError  # its full name is for tracebacks


def the_reading(where: str, readings: Iterable[Reading[Value]]) -> Value:
    """What every form that fits gives. If none fits, this raises the reason of the first."""
    values, choices, reasons = list[Value](), dict[str, str](), list[Exception]()
    for meaning, choice, read in readings:
        try:
            if (value := read()) not in values:
                values.append(value)
                choices[meaning] = choice
        except Ambiguous as doubt:
            choices, where = choices | doubt.choices, doubt.where
        except (InputError, CheckFailed) as reason:
            reasons.append(reason)
    if len(values) > 1 or len(choices) > len(values):
        raise Ambiguous(where, choices)
    if not values:
        raise reasons[0]
    return values[0]
