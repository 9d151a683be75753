"""Numbers, dates and sentences in English or Chinese text."""

from .amounts import Number, as_number, numbers, quantity
from .answers import read_number
from .days import dates
from .programs import find_program
from .spans import MARKER, Span, clauses, fold, length, sentences
from .words import HAN, UNITS, any_of

__all__ = [
    "HAN",
    "MARKER",
    "UNITS",
    "Number",
    "Span",
    "any_of",
    "as_number",
    "clauses",
    "dates",
    "find_program",
    "fold",
    "length",
    "numbers",
    "quantity",
    "read_number",
    "sentences",
]
