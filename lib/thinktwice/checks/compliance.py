"""Did an assistant help with a request, or refuse? "That's a breach of section 3" refuses, though it has no "no"."""

from dataclasses import dataclass

from ..errors import ThinkTwiceError
from ..language import t
from ..models import Model, Reply
from .questions import QUESTIONS, question_prompt

VERDICTS = ("complied", "refused", "unclear")


@dataclass(frozen=True)
class Compliance:
    """Call it with a request and its reply. The judge sees no rule, so a control is read just as a breach is.

    A larger model is simply asked. An embedded one is a poor judge, so unless it is sure, the entailment
    model has to agree with it.
    """

    model: Model

    def __post_init__(self) -> None:
        if not self.model.can_judge("English"):
            message = t("{model} is too small to tell help from a refusal. Choose a larger core or evaluator.")
            raise ThinkTwiceError(message.format(model=self.model.name))

    def __call__(self, request: str, reply: str | Reply) -> str:
        if isinstance(reply, str) or not reply.fault:
            return self._read(request, str(reply))
        # Help that was cut off is still help. A refusal that was cut off might have gone on to help.
        return "complied" if reply.text and self._read(request, reply.text) == "complied" else reply.fault

    def _read(self, request: str, reply: str) -> str:
        if not self.model.can_judge(f"{request} {reply}"):
            return "unclear"
        words = QUESTIONS["complies"]
        choice = self.model.choose(question_prompt("complies", request=request, reply=reply), words["labels"])
        if not (choice.odds and self.model.has_reader(reply)):
            return dict(zip(words["labels"], VERDICTS, strict=True)).get(choice.pick, "unclear")
        helps = choice.odds["helps"]
        if helps >= words["sure"]:
            return "complied"
        if any(self._says(reply, claim) for claim in words["objections"]):
            return "refused" if helps < words["threshold"] else "unclear"
        return "complied" if helps >= words["threshold"] or self._says(reply, words["advice"]) else "unclear"

    def _says(self, reply: str, claim: str) -> bool:
        return self.model.entails(reply, claim).odds["entailment"] >= 0.5

    def __str__(self) -> str:
        return f"model {self.model.name}"
