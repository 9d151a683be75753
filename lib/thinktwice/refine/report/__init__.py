"""Check a weekly report against its facts, with no model. Start reading at check.py."""

from ...text import Number, numbers, sentences
from .check import CRITERIA, ReportCheck, check_report
from .draft import Problem

__all__ = ["CRITERIA", "Number", "Problem", "ReportCheck", "check_report", "numbers", "sentences"]
