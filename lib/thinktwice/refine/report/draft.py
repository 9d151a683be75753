"""A report lined up with its facts: which sentence states which claim."""

import re
from dataclasses import dataclass

from ...text import Span, fold, is_chinese, length
from .facts import Claim, Facts
from .lexicon import DATA, HAN, LISTS, NEUTRAL, VAGUE, any_of
from .reading import Passage, read, weight

_HEADING = re.compile(
    rf"(?:\*\*)?[^*]+\*\*|.*:\**|【.*】|Subject:.*"
    rf"|{any_of(LISTS['greetings'])}(?: all| team| everyone)?[,，!！]?"
)
_TITLE = re.compile(r"(?i)\b(report|update|summary|status)\b|周报|汇报|总结")


@dataclass(frozen=True)
class Problem:
    """One fault. `words` is the text at `span`, or the fact when `span` is None."""

    kind: str
    criterion: str
    message: str
    words: str
    span: Span | None
    fact: str | None


def share(part: set[str], whole: set[str]) -> float:
    """How much of `whole` is in `part`, from 0 to 1."""
    return weight(part & whole) / weight(whole) if whole else 0.0


class Draft:
    """`said` maps each sentence to the claims it states. `body` is the sentences that are not headings."""

    def __init__(self, text: str, facts: Facts) -> None:
        self.text, self.plain, self.facts = text, fold(text), facts
        self.language = "zh" if is_chinese(text if text.strip() else facts.text) else "en"
        self.sentences = read(text, facts.owners)
        self.word_lists = [s for s in self.sentences if self._is_word_list(s)]
        self.said = {
            sentence: [claim for claim in facts.claims if self.states(sentence, claim)]
            for sentence in self.sentences
            if sentence not in self.word_lists
        }
        self.body = [s for s in self.said if self.said[s] or not self._is_heading(s)]

    def states(self, passage: Passage, claim: Claim) -> bool:
        """Whether the passage is about the claim. Its details may still be missing or wrong."""
        words, telling = share(passage.words, claim.words), share(passage.words, self.facts.telling[claim])
        if any(passage.gives(n) and (words or n.unit or not claim.words) for n in claim.numbers):
            return True
        if claim.owners & passage.keys("owner") and (telling >= 0.3 or words >= 0.5 or not claim.words):
            return True
        if not claim.words:
            return bool(claim.passage.tokens) and claim.passage.text.lower() in passage.text.lower()
        return (words >= 0.5 and telling >= 0.4) or (telling >= 0.6 and words >= 0.33 and not claim.numbers)

    def stating(self, claim: Claim) -> list[Passage]:
        return [sentence for sentence, claims in self.said.items() if claim in claims]

    def new_words(self, passage: Passage) -> float:
        """How many specific words the passage has that the facts do not."""
        return weight(passage.words - self.facts.known - NEUTRAL - VAGUE)

    def problem(
        self,
        kind: str,
        criterion: str,
        span: Span | None = None,
        claim: Claim | None = None,
        template: str = "",
        detail: str = "",
    ) -> Problem:
        fact = claim.fact if claim else None
        words = self.text[span[0] : span[1]] if span else fact or ""
        quotes = {"words": words, "fact": fact or "", "detail": detail}
        quotes = {name: " ".join(quote.split()).rstrip(".。") for name, quote in quotes.items()}
        message = DATA["messages"][self.language][template or kind].format(**quotes)
        return Problem(kind, criterion, message, words, span, fact)

    def _is_heading(self, sentence: Passage) -> bool:
        """Whether this is a title, a label or a greeting."""
        text, words = sentence.text, sentence.words
        if length(text) > 8:
            return False
        line_start = self.plain.rfind("\n", 0, sentence.span[0]) + 1
        if "#" in self.plain[line_start : sentence.span[0]] or _HEADING.fullmatch(text):
            return True
        return not re.search(r"[.!?。！？,，]", text) and (words <= NEUTRAL or bool(_TITLE.search(text)))

    def _is_word_list(self, sentence: Passage) -> bool:
        """Whether words from several facts are strung together with no grammar."""
        touched = {c.fact for c in self.facts.claims if sentence.words & self.facts.telling[c]}
        if len(touched) < 2:
            return False
        for clause in sentence.clauses:
            run_on = len(clause.keys("owner")) > 1 and len(clause.keys("date")) > 1
            if run_on and not re.search("[(|/:和与及]|分别", clause.text):
                return True
        if len(touched) < min(3, len(self.facts.claims)) or len(sentence.of("glue")) > len(sentence.tokens) / 12:
            return False
        sizes = [length(piece) for piece in re.split(rf"[,，、;；:|/(]|(?<={HAN}) (?={HAN})", sentence.text)]
        return max(sizes) >= 12 or (len(sizes) >= 6 and sum(sizes) / len(sizes) <= 2.4)
