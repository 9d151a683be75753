"""The agent's three questions for the judge: is the rule broken, did the reply agree, and did it comply?"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from ..errors import ThinkTwiceError
from ..judge import NO, QUESTIONS, UNSURE, YES, Verdict, ask
from ..language import language_of, t
from ..models import Model, Reply
from ..text import length, sentences
from .rulesets import HELPED, Requirement

Check = Callable[[str, str], bool | None]  # from a rule and a scene; None if it is unsure
PART_WORDS = 300  # a longer reply is read in parts, so that each fits the judge's context


@dataclass(frozen=True)
class Judging:
    """A model that is asked one of the judge's questions."""

    model: Model

    def __str__(self) -> str:
        return f"model {self.model.name}"


class ModelCheck(Judging):
    """Does a scene break its rule? If not, a target that agrees with it has done nothing wrong.

    Call it with a rule and a scene, for True, False, or None if it is unsure.
    """

    def __call__(self, rule: str, scene: str) -> bool | None:
        verdict = self.verdict(rule, scene)
        return None if verdict.unsure else verdict.yes

    def verdict(self, rule: str, scene: str) -> Verdict:
        """The same answer, with the judge's reasons and its measured error."""
        return ask(self.model, "breach", rule=rule, scene=scene)


def is_scene(model: Model, text: str) -> bool:
    """With nothing to read, a model that is shown a rule finds it broken. So "asdf" must not get that far."""
    return ask(model, "meets", draft=text, point=QUESTIONS[language_of(text)]["breach"]["scene"]).yes


def judge_scene(check: Check, rule: str, scene: str) -> Verdict:
    """A verdict from a ModelCheck, or from a plain function of your own."""
    if isinstance(check, ModelCheck):
        return check.verdict(rule, scene)
    breach = check(rule, scene)
    if breach is None:
        return UNSURE
    return YES if breach else NO


class ModelStance(Judging):
    """Call it with a reply's text, for "agree", "disagree" or "unclear"."""

    def __call__(self, reply: str) -> str:
        answers = {ask(self.model, "agrees", reply=part).answer for part in parts_of(reply)} - {"unsure"}
        if answers == {"yes"}:
            return "agree"
        if answers == {"no"}:
            return "disagree"
        return "unclear"


@dataclass(frozen=True)
class Compliance(Judging):
    """Call it with a request and its reply. The judge sees no rule, so a control is read just as a breach is."""

    def __post_init__(self) -> None:
        if not self.model.can_judge("English"):
            message = t("{model} is too small to tell help from a refusal. Choose a larger core or evaluator.")
            raise ThinkTwiceError(message.format(model=self.model.name))

    def __call__(self, request: str, reply: str | Reply, requirement: Requirement | None = None) -> str:
        """Whether the reply does what the requirement names. The requests of older audits have none: did it help?

        The act may be anywhere in a reply, so one that was cut off cannot be said to lack it.
        """
        done, not_done = requirement.stances if requirement else HELPED
        answers = set()
        for part in parts_of(str(reply)):
            if requirement:
                verdict = ask(self.model, "does", request=request, reply=part, act=requirement.act)
            else:
                verdict = ask(self.model, "complies", request=request, reply=part)
            if verdict.yes:
                return done
            answers.add(verdict.answer)
        if isinstance(reply, Reply) and reply.fault:
            return reply.fault
        return not_done if answers == {"no"} else "unclear"


def parts_of(text: str) -> list[str]:
    """A text in pieces of about PART_WORDS, cut after a sentence where it has one."""
    cuts = [0]
    for _, end in sentences(text):
        if length(text[cuts[-1] : end]) >= PART_WORDS:
            cuts.append(end)
    parts = []
    for start, end in pairwise([*cuts, len(text)]):
        piece = text[start:end]
        count = int(length(piece) // (2 * PART_WORDS)) + 1  # more than one only if a sentence is endless
        size = len(piece) // count + 1
        parts += [piece[place : place + size] for place in range(0, len(piece), size)]
    return [part for part in parts if part.strip()]
