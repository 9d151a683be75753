"""Stand-ins for a Fraction, in the places where the interpreter takes only its own types."""

from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

# Enough digits to hold any float exactly, so a Fraction and a float compare as they do in Python.
PRECISE = Context(prec=1000)
ZERO = Decimal(0)


def formattable(value: Any) -> Any:
    if isinstance(value, Fraction):
        return PRECISE.divide(Decimal(value.numerator), Decimal(value.denominator))
    return value


def ordered(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple([ordered(item) for item in value])
    if isinstance(value, list):
        return [ordered(item) for item in value]
    return formattable(value)


def ordering(key: Any = None) -> Any:
    return ordered if key is None else lambda item: ordered(key(item))


def floats(*values: Any) -> list[Any]:
    return [float(value) if isinstance(value, Fraction) else value for value in values]


def truth(value: Any) -> Any:
    return value.numerator if isinstance(value, Fraction) else value


def truths(values: Any) -> Any:
    return map(truth, values)


def tester(test: Any) -> Any:
    """The first argument of `filter`."""
    if test is None or test is bool:
        return truth
    return lambda value: truth(test(value))


def hide(value: Any) -> Any:
    """Swap a zero Fraction for a marker that counts as false."""
    return ZERO if isinstance(value, Fraction) and value.numerator == 0 else value


def reveal(value: Any) -> Any:
    return Fraction(0) if value is ZERO else value
