"""Check a weekly report against its facts. Start reading at rubric.py."""

from .draft import ReportProblem
from .meaning import Asked
from .rubric import CRITERIA, ReportCheck, check_report

__all__ = ["CRITERIA", "Asked", "ReportCheck", "ReportProblem", "check_report"]
