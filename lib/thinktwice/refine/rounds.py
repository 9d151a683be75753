"""What the loop gives back: each draft with its feedback, and the run as a whole."""

from dataclasses import dataclass

from ..models import Cost, Reply, total_cost
from ..shown import Shown
from .report import Asked, ReportCheck
from .task import Task

UNCHECKED = "meaning not checked"
ADVICE = "Mend what is left by hand, make the facts shorter and plainer, or choose a larger model."


@dataclass(frozen=True)
class Check:
    """What some feedback made of a draft."""

    score: float | None = None
    notes: tuple[str, ...] = ()  # what to change
    report: ReportCheck | None = None
    asked: tuple[Asked, ...] = ()  # the judge's checklist
    critique: Reply | None = None  # of a critic that writes prose
    unfaithful: tuple[str, ...] | None = None  # what departs from the input; None where that has no meaning
    right: bool | None = None  # by the gold answer. It guides the loop only when the feedback is "oracle"
    unscored: str | None = None  # why the draft could not be judged
    outside: bool = False  # it is the task's own check, so its score is the true one

    @property
    def passed(self) -> bool:
        """What was not checked has not passed."""
        return not self.notes and not self.unscored


@dataclass(frozen=True, repr=False)
class Round(Shown):
    """One draft, and what was said of it."""

    draft: str
    feedback: str = ""  # the notes, as the rewriter is shown them
    score: float | None = None
    satisfied: bool = False
    check: Check = Check()  # where those three came from; empty for a draft with a fault
    written: Reply | None = None  # None for a draft that was given
    echo: bool = False  # the model gave back its prompt or its feedback
    replies: tuple[Reply, ...] = ()  # every call that this round took

    @property
    def fault(self) -> str | None:
        if self.echo:
            return "a copy of its prompt"
        return self.written.fault if self.written else None


@dataclass(frozen=True, repr=False)
class Refinement(Shown):
    task: Task
    rounds: tuple[Round, ...]
    stop_reason: str | None  # None while there is more to do

    @property
    def best(self) -> Round:
        """The highest-scoring draft, since a rewrite can be worse. Of equals, or with no scores, the latest."""
        return max(reversed(self.rounds), key=_rank)

    @property
    def cut_short(self) -> str | None:
        """The fault of a reply that was truncated or blocked. Such a run is counted apart."""
        written = self.rounds[-1].written
        return written.fault if written else None

    @property
    def advice(self) -> str | None:
        """What the learner can do, if the loop has stopped with something still wrong."""
        return ADVICE if self.stop_reason and not self.best.satisfied else None

    @property
    def cost(self) -> Cost:
        return total_cost(reply for round in self.rounds for reply in round.replies)

    def __str__(self) -> str:
        return "" if self.best.echo else self.best.draft


def _rank(round: Round) -> tuple[bool, bool, float]:
    return not round.fault, round.satisfied, -1 if round.score is None else round.score
