"""Where no program can score a draft, a model compares two of them."""

from dataclasses import dataclass

from ..errors import ThinkTwiceError
from ..models import Model, Reply
from .checks import WORDING
from .task import Task


@dataclass(frozen=True)
class Verdict:
    mark: float | str  # 1 if the new draft wins, 0 if it loses, 0.5 for neither; or why there is no mark
    reason: str
    replies: tuple[Reply, ...] = ()


def prefer(judge: Model, task: Task, old: str, new: str) -> Verdict:
    """The judge is not told which draft is the rewrite, and sees both orders. A win must hold in both."""
    if "rubric" not in task.item:
        raise ThinkTwiceError(f'{task.name} has neither a check nor a rubric. Add rubric = ["..."] for the judge.')
    if old.split() == new.split():
        return Verdict(0.5, "unchanged")
    template = WORDING[task.language]["prompts"]["judge"]
    orders = (old, new), (new, old)
    choices = [judge.choose(task.prompt(template, first=a, second=b), ("A", "B")) for a, b in orders]
    replies, letters = tuple(choice.reply for choice in choices), "".join(choice.pick or "" for choice in choices)
    if len(letters) < 2:
        return Verdict(next((reply.fault for reply in replies if reply.fault), "unreadable"), "no verdict", replies)
    mark, reason = {"BA": (1.0, "better"), "AB": (0.0, "worse")}.get(letters, (0.5, "the orders disagree"))
    return Verdict(mark, reason, replies)
