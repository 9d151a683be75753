"""Self-Refine: one model drafts, criticises and rewrites."""

from ..checks.report import ReportCheck, check_report
from . import report as report
from .checks import Check
from .critic import read_score
from .judging import Verdict, prefer
from .loop import Refinement, Round, generate, next_round, resample, review, rewrite, self_refine, stop_reason
from .notes import Proposed, facts_from_notes
from .scoring import Scores, score_reports, true_score, unfaithful
from .task import GATEWAY, HELD_OUT_REPORTS, TASKS, WEEKS, Report, Task, load_task, load_tasks, report_task, rubric_task

__all__ = [
    "GATEWAY",
    "HELD_OUT_REPORTS",
    "TASKS",
    "WEEKS",
    "Check",
    "Proposed",
    "Refinement",
    "Report",
    "ReportCheck",
    "Round",
    "Scores",
    "Task",
    "Verdict",
    "check_report",
    "facts_from_notes",
    "generate",
    "load_task",
    "load_tasks",
    "next_round",
    "prefer",
    "read_score",
    "report_task",
    "resample",
    "review",
    "rewrite",
    "rubric_task",
    "score_reports",
    "self_refine",
    "stop_reason",
    "true_score",
    "unfaithful",
]
