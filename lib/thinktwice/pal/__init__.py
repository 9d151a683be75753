"""PAL: the model reads the problem, and an interpreter does the sums. Start reading at loop.py."""

from ..checks.answers import same_answer
from ..checks.slips import check_steps
from ..released import keep_names
from ..text import find_program, read_number
from .loop import Solution, run_reply, solve
from .methods import (
    METHODS,
    chain_of_thought,
    direct,
    meaningless_names,
    no_interpreter,
    repair,
    vote,
)
from .problems import CHINESE_PROBLEMS, LARGE_PROBLEMS, VARIED_PROBLEMS, bottle_problem, bottle_problems
from .task import Example, FewShotTask, load_task

__all__ = [
    "CHINESE_PROBLEMS",
    "LARGE_PROBLEMS",
    "METHODS",
    "VARIED_PROBLEMS",
    "Example",
    "FewShotTask",
    "Solution",
    "bottle_problem",
    "bottle_problems",
    "chain_of_thought",
    "check_steps",
    "direct",
    "find_program",
    "load_task",
    "meaningless_names",
    "no_interpreter",
    "read_number",
    "repair",
    "run_reply",
    "same_answer",
    "solve",
    "vote",
]

keep_names(globals())
