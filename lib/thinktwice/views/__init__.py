"""Results as static HTML, which reads the same in a saved notebook, a panel or a report."""

from . import ali, audit, combined, judge, refine, report  # importing a module registers its views
from .charts import chart
from .pal import solution, steps, trace
from .parts import View, side_by_side, view
from .refine import diff
from .replies import prompt, worked_example
from .source import source

__all__ = [
    "View",
    "ali",
    "audit",
    "chart",
    "combined",
    "diff",
    "judge",
    "prompt",
    "refine",
    "report",
    "side_by_side",
    "solution",
    "source",
    "steps",
    "trace",
    "view",
    "worked_example",
]
