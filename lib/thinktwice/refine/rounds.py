"""What the loop gives back: each draft with its feedback, and the run as a whole."""

from dataclasses import dataclass

from ..models import Cost, Reply, total_cost
from ..shown import Shown
from .checks import Check
from .report import Asked
from .task import Task

ECHO = "a copy of its prompt"
ADVICE = "Mend what is left by hand, make the facts shorter and plainer, or choose a larger model."


@dataclass(frozen=True, repr=False)
class Round(Shown):
    """One draft, and what was said of it."""

    draft: str
    feedback: str = ""  # the notes, as the rewriter is shown them
    score: float | None = None
    satisfied: bool = False
    check: Check | None = None  # where those three came from; None for a draft with a fault
    written: Reply | None = None  # None for a draft that was given
    echo: bool = False  # the model gave back its prompt or its feedback
    replies: tuple[Reply, ...] = ()  # every call that this round took

    @property
    def asked(self) -> tuple[Asked, ...]:
        """The judge's checklist."""
        return self.check.asked if self.check else ()

    @property
    def fault(self) -> str | None:
        if self.echo:
            return ECHO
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
