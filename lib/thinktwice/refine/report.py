"""The report checks under their released names. They live in checks/report."""

from ..checks.report import CRITERIA, Problem, ReportCheck, check_report
from ..text import Number, numbers, sentences

__all__ = ["CRITERIA", "Number", "Problem", "ReportCheck", "check_report", "numbers", "sentences"]
