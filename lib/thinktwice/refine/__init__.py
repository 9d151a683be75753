"""Self-Refine: one model drafts, criticises and rewrites. Start reading at loop.py."""

from .drafts import DRAFTS, GATEWAY, HELD_OUT_REPORTS, WEEKS, Report
from .feedback import SOURCES
from .loop import generate, next_round, resample, review, rewrite, self_refine, stop_reason
from .notes import Proposed, facts_from_notes
from .report import ReportCheck, check_report
from .rounds import Check, Refinement, Round
from .scores import score_reports
from .task import TASKS, Task, load_task, load_tasks, report_task, rubric_task

__all__ = [
    "DRAFTS",
    "GATEWAY",
    "HELD_OUT_REPORTS",
    "SOURCES",
    "TASKS",
    "WEEKS",
    "Check",
    "Proposed",
    "Refinement",
    "Report",
    "ReportCheck",
    "Round",
    "Task",
    "check_report",
    "facts_from_notes",
    "generate",
    "load_task",
    "load_tasks",
    "next_round",
    "report_task",
    "resample",
    "review",
    "rewrite",
    "rubric_task",
    "score_reports",
    "self_refine",
    "stop_reason",
]
