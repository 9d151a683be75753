"""From computed figures to a report in which every number is accounted for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..errors import ThinkTwiceError
from ..judge import ask
from ..language import language_of, phrase, t
from ..models import Cost, Model, collecting, few_shot, fill, total_cost
from ..refine import Refinement, report_task, self_refine
from ..refine.report.details import Piece
from ..shown import Shown
from ..text import numbers
from .figures import Figure
from .questions import WORDING, Question
from .tracing import Traced, cells_named, trace_numbers


@dataclass(frozen=True, repr=False)
class Polished(Shown):
    figures: tuple[Figure, ...]
    refinement: Refinement
    traced: Traced
    cost: Cost

    @property
    def problems(self) -> list[str]:
        """Why it has not passed: a missing figure, a doubtful row, a number with no source, or faulty words."""
        problems: list[str] = []
        for figure in self.figures:
            if not figure.verified:
                why = phrase("There is no figure for “{text}”: {why}.", text=figure.question.text, why=figure.failure)
                problems.append(why)
            problems += [doubt for doubt in figure.log.doubts if doubt not in problems]
        problems += [phrase("{number} has no source.", number=number) for number in self.traced.untraced]
        for number, value in self.traced.misplaced:
            problems.append(phrase("{number} is said of “{value}”, but its figure is not.", number=number, value=value))
        best = self.refinement.best
        problems += best.check.notes
        if not (problems or best.satisfied):
            problems.append(phrase("Its meaning was not checked."))
        return problems

    @property
    def passed(self) -> bool:
        return not self.problems

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(figure.log.source for figure in self.figures if figure.log.source))

    @property
    def set_aside(self) -> list[str]:
        """What was left out when the log was read."""
        return list(dict.fromkeys(note for figure in self.figures for note in figure.log.set_aside))

    def __str__(self) -> str:
        return self.traced.text


def polish(
    model: Model,
    figures: Sequence[Figure],
    notes: Sequence[str] = (),
    draft: str | None = "",  # a blank page; with None, the model writes a free first draft
    *,
    max_rounds: int = 2,
) -> Polished:
    """Write a report from the figures and your notes. A failed figure is left out, and then the report fails."""
    if isinstance(notes, str):
        raise ThinkTwiceError("The notes are one string. Pass a list of them, such as notes.splitlines().")
    with collecting() as replies:
        figures = [state(model, figure) for figure in figures]
    facts = [figure.fact for figure in figures if figure.fact]
    if not facts:
        advice = t("No figure was computed, so there is nothing to report. Reword the questions.")
        raise ThinkTwiceError("\n".join([advice, *(f"{figure.question.text} {figure}" for figure in figures)]))
    refinement = self_refine(model, report_task([*facts, *notes]), draft, max_rounds=max_rounds)
    traced = trace_numbers(str(refinement), figures, notes)
    queries = [reply for figure in figures for reply in figure.replies]
    return Polished(tuple(figures), refinement, traced, total_cost([*queries, *replies]) + refinement.cost)


def state(model: Model, figure: Figure) -> Figure:
    """Give a figure a sentence. If the model's sentence does not hold up, the question and its answer will do."""
    if figure.question.sentence or not figure.fact:
        return figure
    question, value = figure.question.text, figure.written
    words = WORDING[language_of(question)]["state"]
    answered = f"{question} {value}"
    reply = model.chat(few_shot(words["instruction"], words["examples"], answered))
    sentence, count = re.subn(re.escape(value), "{value}", reply.text, flags=re.IGNORECASE)
    if reply.fault or count != 1 or _amounts(reply.text) != _amounts(answered):
        return figure
    if _invents_a_unit(reply.text, figure) or _drops_a_condition(reply.text, figure):
        return figure
    facts = fill(words["answered"], question=question, value=value)
    if not ask(model, "backed", facts=facts, sentence=reply.text).yes:
        return figure
    return replace(figure, question=Question(question, sentence))


def _invents_a_unit(sentence: str, figure: Figure) -> bool:
    """The model sees only the question and the value. Asked how far someone rode, it guesses miles."""
    named = " ".join([figure.question.text, *figure.log.columns, *figure.log.units.values()])
    return any(map(Piece(named).lacks_unit, numbers(sentence)))


def _drops_a_condition(sentence: str, figure: Figure) -> bool:
    """ "There were 4 rides" is no answer to "How many rides were on a cargo bike?", though the judge may let it by."""
    question = figure.question.text
    keeps_names = cells_named(question, figure.log) <= cells_named(sentence, figure.log)
    return not (keeps_names and Piece(question).dates <= Piece(sentence).dates)


def _amounts(text: str) -> set[float]:
    return {number.value for number in numbers(text)}
