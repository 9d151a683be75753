"""A report beside its facts: which lines make claims, and how a problem with one is told."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from ...language import language_of, phrase, translate
from ...text import Span, fold, length, sentences
from .details import Piece
from .markup import without_markup

MESSAGES = {
    "missing_fact": phrase("The report does not say “{fact}”, so add it."),
    "missing_part": phrase("The report lacks “{detail}” from the fact “{fact}”, so add it."),
    "invented_number": phrase("“{words}” is not in the facts, so remove it or use the figure they give."),
    "invented_name": phrase("The name “{words}” is not in the facts, so remove it or use the name they give."),
    "unsupported": phrase("No fact backs “{words}”, so keep only what the facts say."),
    "contradiction": phrase("“{words}” conflicts with the fact “{fact}”, so correct it."),
    "filler": phrase("“{words}” is filler, so delete it."),
    "leftover": phrase("“{words}” is left over from a prompt or a template, so delete it."),
    "repeat": phrase("“{words}” repeats what the report has already said, so delete it."),
    "no_owner": phrase("The action “{fact}” has no owner in the report, so name {detail}."),
    "no_deadline": phrase("The action “{fact}” has no deadline in the report, so say that it is due by {detail}."),
    "conclusion_not_first": phrase("The report opens with “{words}”, so put the main point first: “{fact}”."),
    "unsure_fact": phrase("It is not clear that the report says “{fact}”, so say it plainly."),
    "unsure_backed": phrase("It is not clear that the facts back “{words}”, so stay closer to their words."),
    "unsure_filler": phrase("“{words}” may be filler, so make it definite or delete it."),
    "unsure_opening": phrase("It is not clear that “{words}” gives the main point, so open with “{fact}”."),
}
LONGEST_QUOTE = 400  # characters
CONCISION = ("filler", "leftover", "repeat", "conclusion_not_first", "unsure_filler", "unsure_opening")


@dataclass(frozen=True)
class ReportProblem:
    """One fault. `words` is the text at `span`, or the fact when `span` is None."""

    kind: str
    criterion: str
    message: str
    words: str
    span: Span | None
    fact: str | None


class Draft:
    """`body` is the sentences that claim something. A title, a heading, a greeting and a signature do not."""

    def __init__(self, text: str, facts: Sequence[str]) -> None:
        text = without_markup(text)
        facts = [_plain(fact) for fact in facts]
        self.text = text
        self.facts = [Piece(claim) for claim in dict.fromkeys(claim for fact in facts for claim in claims(fact))]
        self.whole = Piece(text)
        self.known = Piece("\n".join(facts))
        self.language = language_of(text.strip() or self.known.text)
        self.sentences = [Piece(text[start:end], start) for start, end in sentences(text)]
        self.main = min(self.facts, key=lambda fact: fact.is_action)  # the first fact that is no action
        self.owners = {fact.owner for fact in self.facts if fact.owner}
        self.nearest_fact = cache(self._nearest_fact)
        self._given = {_bare(fact.text) for fact in self.facts}
        self._written = {claim for sentence in self.sentences for claim in _bare_claims(sentence)}
        self.body = [sentence for sentence in self.sentences if not self._is_frame(sentence)]

    def is_copied(self, sentence: Piece) -> bool:
        """Whether a sentence is one of the facts, word for word."""
        return _bare_claims(sentence) <= self._given

    def copies(self, fact: Piece) -> bool:
        """Whether the report gives a fact word for word."""
        return _bare(fact.text) in self._written

    def copies_main_point(self, sentence: Piece) -> bool:
        return _bare(self.main.text) in _bare_claims(sentence)

    def problem(self, kind: str, span: Span | None, fact: Piece | None = None, detail: str = "") -> ReportProblem:
        """A fault in the words at `span`. With no span, the fact or its `detail` is what the report lacks."""
        claim = fact.text if fact else ""
        words = self.text[slice(*span)] if span else claim
        quotes = {"words": words, "fact": claim, "detail": detail}
        quotes = {name: " ".join(quote[:LONGEST_QUOTE].split()).rstrip(".。") for name, quote in quotes.items()}
        english = MESSAGES["missing_part" if kind == "missing_fact" and detail else kind]
        message = phrase(english, **quotes) if self.language == "en" else translate(self.language, english, quotes)
        criterion = "accuracy"
        if kind in CONCISION:
            criterion = "concision"
        elif fact and fact.is_action and not span:
            criterion = "action_items"
        return ReportProblem(kind, criterion, message, words, span, claim or None)

    def _nearest_fact(self, piece: Piece) -> Piece:
        return max(self.facts, key=piece.shares)

    def _is_frame(self, sentence: Piece) -> bool:
        """It goes by layout: a short line of its own that is marked as a heading, or is not written as a sentence."""
        start, end = sentence.span
        before = self.text[:start].rpartition("\n")[2]
        after = self.text[end:]
        words = fold(sentence.text).rstrip("*_ ")
        if "|" in words and re.match(r"[ |]*\n[ |:]*-[-|: ]*\n", after):  # a table's header
            return True
        if re.match(r".*\S", after) or re.search(r"[.!?。]\W*\s$", before.lstrip("#0123456789. ")):
            return False  # it shares its line
        if length(words) > 10:
            return False
        if "#" in before or words.endswith((":", ",", "，")):
            return True
        if self.is_copied(sentence) or sentence.shares(self.nearest_fact(sentence)) >= 0.5 or sentence.is_action:
            return False
        at_an_end = sentence in (self.sentences[0], self.sentences[-1])
        if words.endswith((".", "!", "?", "。", "！", "？")):
            return at_an_end and length(words) <= 3 and bool(re.search("[,!，！]", words))
        return not re.match(r"\s*[-*+•·] ", before) and (at_an_end or length(words) <= 4 or "**" in sentence.text)


def claims(text: str) -> list[str]:
    """A fact may bundle several, as sentences or between semicolons."""
    parts = (part.strip() for start, end in sentences(text) for part in re.split("[;；]", text[start:end]))
    return [part for part in parts if part]


def _bare_claims(sentence: Piece) -> set[str]:
    return set(map(_bare, claims(sentence.text)))


def _bare(text: str) -> str:
    return "".join(fold(text).casefold().replace("*", "").split()).rstrip(".。;；")


def _plain(fact: str) -> str:
    """Nothing points into a fact, so the gaps that its markup leaves can be closed."""
    plain = without_markup(fact)
    return fact if plain == fact or not sentences(plain) else " ".join(plain.split())
