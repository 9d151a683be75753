"""PAL (program-aided language models): the model reads the problem, and an interpreter does the sums."""

from ..text import find_program, read_number
from .answers import same_answer
from .datasets import DATASETS, load_dataset
from .evaluation import evaluate
from .methods import (
    METHODS,
    Solution,
    chain_of_thought,
    direct,
    meaningless_names,
    no_interpreter,
    repair,
    run_reply,
    solve,
    vote,
)
from .scoring import LARGE_PROBLEMS, VARIED_PROBLEMS, Scores, bottle_problem, bottle_problems, score
from .slips import check_steps
from .task import Example, Task, load_task

__all__ = [
    "DATASETS",
    "LARGE_PROBLEMS",
    "METHODS",
    "VARIED_PROBLEMS",
    "Example",
    "Scores",
    "Solution",
    "Task",
    "bottle_problem",
    "bottle_problems",
    "chain_of_thought",
    "check_steps",
    "direct",
    "evaluate",
    "find_program",
    "load_dataset",
    "load_task",
    "meaningless_names",
    "no_interpreter",
    "read_number",
    "repair",
    "run_reply",
    "same_answer",
    "score",
    "solve",
    "vote",
]
