"""The model as its own critic. A small model cannot review in free prose, but it can go through a checklist."""

import re
import unicodedata
from dataclasses import dataclass, replace

from ..checks.questions import ask
from ..checks.report import Asked, checklist
from ..models import Model, Reply, fill
from .checks import WORDING, mend
from .task import Task


@dataclass(frozen=True)
class Critique:
    notes: tuple[str, ...]
    kept: str  # the part of the draft worth showing to the rewriter
    score: float | None  # None if any answer could not be read
    reply: Reply | None
    asked: tuple[Asked, ...] = ()


def criticise(critic: Model, task: Task, draft: str) -> Critique:
    return _of_report(critic, task, draft) if "{claim}" in task.feedback else _by_rubric(critic, task, draft)


def _of_report(critic: Model, task: Task, draft: str) -> Critique:
    """Is each fact there, and is each sentence backed? Every no becomes a fact to add or a sentence to cut."""
    facts = [fact.strip() for fact in task.item["facts"]]
    asked = checklist(draft, facts, lambda text, claim: ask(critic, "says", task.feedback, text=text, claim=claim))
    faults = [line for line in asked if line.answer.yes is False]
    missing, bad = [line.claim for line in faults if not line.span], [line.span for line in faults if line.span]
    notes, kept = mend(draft, facts, missing, bad)
    return Critique(notes, kept, _score(task, asked), _transcript(asked), tuple(asked))


def _by_rubric(critic: Model, task: Task, draft: str) -> Critique:
    """A sentence on the main fault, then a yes or no for each point. A prompt of your own may ask for a score."""
    reply = critic.chat(task.prompt(task.feedback, draft=draft))
    stated = None if reply.fault else read_score(reply.text, task.top_score)
    if reply.fault or stated is not None:
        return Critique((reply.text,), draft, stated, reply)
    request = task.item.get("request", "")
    asked = [Asked(point, ask(critic, "meets", request=request, draft=draft, point=point)) for point in task.points]
    unmet = [fill(WORDING[task.language]["improve"], point=line.claim) for line in asked if line.answer.yes is False]
    return Critique((reply.text, *unmet), draft, _score(task, asked), reply, tuple(asked))


def _score(task: Task, asked: list[Asked]) -> float | None:
    answers = [line.answer.yes for line in asked]
    return round(task.top_score * answers.count(True) / len(answers), 1) if answers and None not in answers else None


def _transcript(asked: list[Asked]) -> Reply | None:
    """A checklist's one-word replies as one, each after its claim."""
    replies = [(line.claim, line.answer.reply) for line in asked if line.answer.reply]
    text = "\n".join(f"{claim} → {reply.text}" for claim, reply in replies)
    return replace(replies[-1][1], text=text, odds={}) if replies else None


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
