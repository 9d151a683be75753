"""Check a weekly report against its facts. Start reading at rubric.py."""

from .draft import ReportProblem
from .meaning import Asked
from .rubric import ReportCheck, check_report

__all__ = ["Asked", "ReportCheck", "ReportProblem", "check_report"]
