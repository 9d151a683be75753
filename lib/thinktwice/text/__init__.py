"""Numbers, dates and sentences in English or Chinese text."""

from .amounts import Number, numbers
from .days import dates
from .spans import MARKER, Span, clauses, fold, is_chinese, length, sentences
from .words import HAN, any_of

__all__ = [
    "HAN",
    "MARKER",
    "Number",
    "Span",
    "any_of",
    "clauses",
    "dates",
    "fold",
    "is_chinese",
    "length",
    "numbers",
    "sentences",
]
