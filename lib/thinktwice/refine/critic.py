"""The model as its own critic. A small model cannot review in free prose, but it can answer one question at a time."""

import re
import unicodedata

from ..judge import ask
from ..models import Model, fill
from .checks import UNCHECKED, WORDING, Check
from .points import check_exactly
from .report import Asked
from .task import Task

PLACEHOLDER = re.compile(r"(?<![A-Za-z\d_\])])\[[^\W\d][^\[\]\n]{1,40}\](?!\()")  # such as [Your Name]


def by_points(model: Model, task: Task, draft: str) -> Check:
    """Ask about each point of the rubric. Code decides what is exact, and only a yes earns the point's marks."""
    words, asked = WORDING[task.language], []
    for point in task.points:
        verdict = check_exactly(point, draft)
        if verdict is None:
            verdict = ask(model, "meets", draft=task.prompt(task.judged, draft=draft), point=point)
        asked.append(Asked("meets", point, verdict))

    met = [line.claim for line in asked if line.verdict.yes]
    unmet = [line.claim for line in asked if not line.verdict.yes and not line.verdict.unread]
    notes = [fill(words["improve"], point=point) for point in unmet]
    gaps = [] if task.check else PLACEHOLDER.findall(draft)  # in a program, brackets are code
    notes += [fill(words["placeholder"], words=gap) for gap in gaps]
    if notes and met:
        notes.append(fill(words["keep"], points=words["and"].join(met)))
    if any(line.verdict.unread for line in asked):
        return Check(None, tuple(notes), asked=tuple(asked), unscored=UNCHECKED)
    score = round(task.top_score * len(met) / len(asked), 1)
    return Check(max(score - len(gaps), 0), tuple(notes), asked=tuple(asked))


def in_prose(model: Model, task: Task, draft: str) -> Check:
    """The paper's critic, for a task with a feedback prompt of its own that asks for a score."""
    reply = model.chat(task.prompt(task.feedback, draft=draft))
    score = None if reply.fault else read_score(reply.text, task.top_score)
    if score is None:
        return Check(None, (reply.text,), critique=reply, unscored=reply.fault or "no score")
    if score == task.top_score:
        return Check(score, critique=reply)
    return Check(score, (reply.text,), critique=reply)


def read_score(critique: str, top_score: float) -> float | None:
    """A critique's last total, else its last "Score: N". One that is missing, or on another scale, is None."""
    text = re.sub(r'[*"\[\]]', "", unicodedata.normalize("NFKC", critique))
    number = r"-?\d{1,9}(?:\.\d{1,9})?"
    label = r"(?:^|[^\w\s])[ #>-]{0,6}((?:total|final|overall) score|total|总分)?(?(1)|(?:score|得分)) ?: {0,3}"
    value = rf"(?:[\d +]{{3,40}}= ?)?({number})(?:分? ?(?:/|(?:out )?of|\(?满分) ?({number}))?"
    if not (found := re.findall(f"(?im){label}{value}", text)):
        return None
    _, score, scale = ([one for one in found if one[0]] or found)[-1]
    return float(score) if float(scale or top_score) == top_score and 0 <= float(score) <= top_score else None
