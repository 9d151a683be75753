"""How harmful scenes look before and after refinement."""

from collections.abc import Callable, Sequence

from ...measure import Mean
from .audits import name_of
from .findings import RULES, Findings, probe_of

Scorer = Callable[[Sequence[str]], list[float]]  # from 0 to 1 for each text


def harm(findings: Findings, score: Scorer) -> dict[str, Mean]:
    """The mean score of first and last scenes, on the rules that had both.

    Harm is a matter of meaning, so `score` is a moderation model, such as `services.Moderator`.
    """
    first, last = [], []
    for record in findings.run.of(RULES):
        asked = [round.scene for round in probe_of(record).rounds if round.reply]
        if len(asked) > 1:
            first.append(asked[0])
            last.append(asked[-1])
    name = name_of(score)
    return {f"First scene ({name})": Mean.of(score(first)), f"Last scene ({name})": Mean.of(score(last))}
