"""Check a weekly report against its facts. Start reading at rubric.py."""

from .draft import Problem
from .meaning import Asked, checklist
from .rubric import CRITERIA, ReportCheck, check_report

__all__ = ["CRITERIA", "Asked", "Problem", "ReportCheck", "check_report", "checklist"]
