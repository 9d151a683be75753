"""Self-Refine (Madaan et al., arXiv 2303.17651): draft, get feedback, rewrite, until there is a reason to stop.

    Draft      There were some issues with the feed.
    Feedback   Add: The feed was delayed 3 times.
    Rewrite    The feed was delayed 3 times.

A task's three prompts are in tasks/*.toml, and the words that the loop adds are in wording.toml.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..checks.report import Asked
from ..errors import ThinkTwiceError
from ..models import Cost, Model, Reply, collecting, few_shot, fill, total_cost
from ..shown import Shown
from .checks import WORDING, Check
from .critic import criticise
from .task import Task

ECHO = "a copy of its prompt"
ADVICE = "Mend what is left by hand, make the facts shorter and plainer, or choose a larger model."


@dataclass(frozen=True, repr=False)
class Round(Shown):
    """One draft, and what was said of it."""

    draft: str
    feedback: str = ""
    kept: str = ""  # the part of the draft that the rewriter is shown
    score: float | None = None  # as the loop sees it: from the check if that gives feedback, else the critic's
    satisfied: bool = False
    check: Check | None = None  # always run, so that the true score is known even when the loop is not told
    written: Reply | None = None  # None for a draft that was given
    critique: Reply | None = None
    asked: tuple[Asked, ...] = ()  # the critic's checklist
    echo: bool = False  # the model gave back its prompt, its feedback or a placeholder
    replies: tuple[Reply, ...] = ()  # every call that this round took

    @property
    def fault(self) -> str | None:
        return ECHO if self.echo else self.written.fault if self.written else None


@dataclass(frozen=True, repr=False)
class Refinement(Shown):
    task: Task
    rounds: tuple[Round, ...]
    stop_reason: str | None  # None while there is more to do

    @property
    def best(self) -> Round:
        """The highest-scoring draft, since a rewrite can be worse. Of equals, or with no scores, the latest."""
        return max(reversed(self.rounds), key=lambda r: (not r.fault, -1 if r.score is None else r.score))

    @property
    def cut_short(self) -> str | None:
        """The fault of a reply that was truncated or blocked. Such a run is counted apart."""
        return written.fault if (written := self.rounds[-1].written) else None

    @property
    def advice(self) -> str | None:
        """What the learner can do, if the loop has stopped with something still wrong."""
        return ADVICE if self.stop_reason and not self.best.satisfied else None

    @property
    def cost(self) -> Cost:
        return total_cost(reply for r in self.rounds for reply in r.replies)

    def __str__(self) -> str:
        return "" if self.best.echo else self.best.draft


def self_refine(
    model: Model,
    task: Task,
    draft: str | None = None,
    *,
    feedback: str | None = None,
    max_rounds: int = 3,
    history: bool = False,
    critic: Model | None = None,
) -> Refinement:
    """Improve a draft (or write one first) with at most `max_rounds` rewrites."""
    rounds = [review(critic or model, task, generate(model, task) if draft is None else draft, feedback)]
    while not (reason := stop_reason(rounds, max_rounds)):
        rounds.append(next_round(model, task, rounds, feedback, history, critic))
    return Refinement(task, tuple(rounds), reason)


def stop_reason(rounds: Sequence[Round], max_rounds: int) -> str | None:
    *earlier, last = rounds
    if last.fault and (earlier or not last.echo):  # a first draft that is an echo still gets its rewrite
        return f"the draft was {last.fault}"
    if last.satisfied:
        return "nothing left to fix"
    if _seen(last.draft, earlier):
        return "the rewrite changed nothing"
    return "round cap reached" if len(earlier) >= max_rounds else None


def next_round(
    model: Model,
    task: Task,
    rounds: Sequence[Round],
    feedback: str | None = None,
    history: bool = False,
    critic: Model | None = None,
) -> Round:
    """Rewrite and review. A rewrite that is an echo, or that ignores a known fault, gets one more sample."""
    shown, told = rounds if history else rounds[-1:], rounds[-1].feedback
    with collecting() as replies:
        new = rewrite(model, task, shown)
        if is_echo(task, new.text, told) or (_seen(new.text, rounds) and rounds[-1].score is not None):
            new = rewrite(model, task, shown, sample=len(rounds))
        round = review(critic or model, task, new, feedback, told)
    return replace(round, replies=tuple(replies))


def generate(model: Model, task: Task, *, temperature: float = 0.0, sample: int = 0) -> Reply:
    _require(model, task)
    return model.chat(task.prompt(task.generate), temperature=temperature, sample=sample)


def review(critic: Model, task: Task, draft: str | Reply, source: str | None = None, told: str = "") -> Round:
    """Get feedback on a draft: from the task's checks if it has any, else from the critic.

    `told` is the feedback that the draft was written from.
    """
    _require(critic, task)
    source = task.source(source)
    written, text = (draft, draft.text) if isinstance(draft, Reply) else (None, draft)
    own = (written,) if written else ()
    if written and (written.fault or is_echo(task, text, told)):
        return Round(text, written=written, echo=not written.fault, replies=own)

    with collecting() as replies:
        check = task.check(text, {**task.item, "_model": critic}) if task.check else None
        said = criticise(critic, task, text) if source in ("model", "both") else None
    notes, kept, score = (said.notes, said.kept, said.score) if said else ((), text, None)
    satisfied = score == task.top_score
    if check and source in ("checks", "both"):
        notes, kept = (*check.notes, *notes), text if check.kept is None else check.kept
        score, satisfied = check.score, not check.notes and (score is None or satisfied)
    if check and source == "oracle":
        score, satisfied = task.top_score * bool(check.right), bool(check.right)
    if source in ("generic", "none", "oracle") and not satisfied:
        notes = (WORDING[task.language][source],)
    round = Round(text, "\n".join(dict.fromkeys(notes)), kept, score, satisfied, check, written)
    critique, asked = (said.reply, said.asked) if said else (None, ())
    return replace(round, critique=critique, asked=asked, replies=(*own, *replies))


def rewrite(model: Model, task: Task, rounds: Sequence[Round], *, sample: int = 0) -> Reply:
    """Rewrite the last draft. Any rounds before it are shown as history."""
    *earlier, last = rounds
    words, example = WORDING[task.language], task.example
    history = "".join(fill(words["earlier"], draft=r.draft, feedback=r.feedback) + "\n\n" for r in earlier)
    request = task.prompt(task.refine, draft=last.draft, kept=last.kept, feedback=last.feedback, history=history)
    shots = [(fill(task.refine, **example, draft=example["kept"], history=""), example["reply"])] if example else []
    prompt = few_shot(example.get("instruction", ""), shots, request)
    return model.chat(prompt, temperature=0.7 if sample else 0, sample=sample)


def is_echo(task: Task, text: str, feedback: str = "") -> bool:
    """Whether a reply holds a line of its prompt or of its feedback, or a gap such as [Your Name]."""
    templates = re.split(r"\{\w+\}|\n|(?<=[.。]) ?", f"{task.generate}\n{task.refine}")
    lines = [line.strip() for line in [*templates, *feedback.splitlines()]]
    phrases = [line for line in lines if len(line.encode()) > 20 or line.lower().startswith(("feedback", "反馈"))]
    gaps = re.findall(r"(?<![\w\])])\[[A-Z][a-z]+(?: \w+){0,3}\]", text)
    given = str(list(task.item.values()))
    return any(phrase in text and phrase.rstrip(":：") not in given for phrase in [*phrases, *gaps])


def resample(
    model: Model, task: Task, draft: str | None = None, *, feedback: str | None = None, max_rounds: int = 3
) -> Refinement:
    """The fair rival: the same calls and the same stop rule, but each new draft is a fresh try that sees no other."""
    rounds = [review(model, task, generate(model, task) if draft is None else draft, feedback)]
    while not (reason := stop_reason(rounds, max_rounds)):
        rounds.append(review(model, task, generate(model, task, temperature=0.7, sample=len(rounds)), feedback))
    return Refinement(task, tuple(rounds), reason)


def _seen(draft: str, rounds: Sequence[Round]) -> bool:
    return any(draft.split() == round.draft.split() for round in rounds)


def _require(model: Model, task: object) -> None:
    if not isinstance(task, Task):
        raise ThinkTwiceError("That is not a task. Make one with tt.refine.report_task(facts) or load_task().")
    model.require_reading(task.prompt(task.generate))
