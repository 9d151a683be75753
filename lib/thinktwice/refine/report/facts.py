"""Break facts into claims, and find the owner and deadline of those that are actions."""

import re
from dataclasses import dataclass
from functools import lru_cache

from ...text import Number, dates, fold
from .lexicon import GLUE, HAN, LISTS, NEUTRAL, any_of, key
from .reading import Passage, read, weight

_WILL = (
    r"will|shall|must|should|(?:needs?|plans?|has|have|agreed|is|are|is going|are going) to|owns"
    r"|(?:is|are) responsible|is due(?! to)"
)
_FUTURE = re.compile(
    rf"\b(?:{_WILL})\b|'ll\b|(?i:\b(?:owner|action|todo|deadline|due):)|将(?!近)|负责|需要|须|计划(?:于|在)|待办"
)
_PAST = re.compile(r"\b(?:was|were|had)\b|^(?:\S+ ){1,3}\w+[^e]ed\b|已|了")
_NAME = r"[A-ZÀ-Þ][\w'&-]*(?:\.? [A-ZÀ-Þ][\w'-]*)*"
_NAMES = rf"{_NAME}(?: and {_NAME})?"
_OWNER_PATTERNS = [
    rf"(?:(?i:owner:|assigned to|owned by)|\bwill be \w+ by|@) ?({_NAMES})",
    rf"(?:负责人|责任人)[:是为]? ?({HAN}{{2,3}}|{_NAME})",
    rf"由 ?({HAN}{{2,8}}?|{_NAME}) ?(?:\(|负责|在|于|将|\0|牵头|完成|跟进)",
    rf"^(?:The |Our )?((?:[\w-]+ ){{0,2}}{any_of(LISTS['roles'])}) (?:{_WILL}|to)\b",
    rf"(?:^|, |: )({_NAMES})(?: \(.*?\)|,? (?:from|in|of) [\w ]+?,?)?"
    rf"(?::|'ll| (?:{_WILL}|to|[a-z]+s)\b(?! be \w+ed))",
    rf"^([a-z]+) (?:{_WILL})\b",
    rf"(?:^|[:，]) ?({HAN}{{2,9}}?|{_NAME}) ?(?:\(|:|将|负责|会|需|须|要|计划|应|[在于]? ?\0)",
    rf"(?:\bby |[(–—-] ?)({_NAMES})",
]


@dataclass(frozen=True, eq=False)
class Claim:
    """One thing that a fact says."""

    fact: str
    passage: Passage
    words: set[str]
    is_action: bool
    owners: set[str]
    deadlines: dict[str, str]  # each date's name, and its spelling in the fact

    @property
    def numbers(self) -> list[Number]:
        return self.passage.numbers


@dataclass(frozen=True)
class Facts:
    text: str
    claims: list[Claim]
    owners: dict[str, str]  # each owner, and a pattern for their name
    known: set[str]  # every word in the facts
    telling: dict[Claim, set[str]]  # the words that set each claim apart from the others


def _is_action(text: str) -> bool:
    if _FUTURE.search(text):
        return True
    return not _PAST.search(text) and any(
        re.search(r"(?i)\b(by|before|due) (next |this |the )?$", text[:start]) or re.match(" ?[之以]?前", text[end:])
        for _, (start, end) in dates(text)
    )


def _owners(text: str) -> list[str]:
    for _, (start, end) in dates(text):
        text = text[:start] + "\0" * (end - start) + text[end:]
    for pattern in _OWNER_PATTERNS:
        for found in re.finditer(pattern, text):
            names = [re.sub(r"'ll$|^(Dr|Mrs?|Ms)\.? ", "", name) for name in re.split(" and |和|与", found[1])]
            first = re.split("[ ']", names[0])[0].lower()
            if first not in GLUE and key(first) not in NEUTRAL:
                return [name for name in names if name]
    return []


def _name_pattern(owner: str, everyone: list[str]) -> str:
    """An owner may be called by any part of their name that nobody shares, without "team" and the like."""
    short = re.sub(rf" ?{any_of(LISTS['roles'])}$", "", owner) or owner
    others = {part for other in everyone if other != owner for part in other.split()}
    parts = [part for part in short.split() if part.istitle() and part not in others]
    if re.fullmatch(rf"{HAN}{{4,}}", short) and (person := re.search(rf"[{LISTS['surnames'][0]}].{{1,2}}$", short)):
        parts.append(person[0])
    return any_of({owner, short, *parts})


def _pieces(sentence: Passage) -> list[Passage]:
    """A sentence's clauses, with each fragment joined to its neighbour."""

    def whole(part: Passage) -> bool:
        return bool(part.numbers) or weight(part.words - NEUTRAL) >= (1 if _is_action(part.text) else 2)

    pieces: list[Passage] = []
    for clause in sentence.clauses:
        last = pieces[-1] if pieces else None
        if last and not (whole(last) and whole(clause) and _is_action(last.text) <= _is_action(clause.text)):
            start, end = last.span[0], clause.span[1]
            text = sentence.text[start - sentence.span[0] : end - sentence.span[0]]
            pieces[-1] = Passage(text, (start, end), last.tokens + clause.tokens)
        else:
            pieces.append(clause)
    return pieces


def _claims(fact: str, owners: dict[str, str]) -> list[Claim]:
    claims, text = [], fold(fact)
    for sentence in read(fact, owners):
        named: set[str] = set()
        for piece in _pieces(sentence):
            action = _is_action(piece.text)
            words, due = piece.words, {}
            if action:
                named = piece.keys("owner") & set(_owners(piece.text)) or named or piece.keys("owner")
                roles = [found.span() for found in re.finditer(r"\(.*?\)|(?<=\w) from \w+(?= will)", text)]
                words = {t.key for t in piece.of("word") if not any(a <= t.span[0] < b for a, b in roles)}
                due = {t.key: text[t.span[0] : t.span[1]] for t in piece.of("date")}
            words = words - NEUTRAL or words or piece.words
            claims.append(Claim(fact, piece, words, action, named if action else set(), due))
    return claims


@lru_cache(maxsize=32)
def read_facts(facts: tuple[str, ...]) -> Facts:
    pieces = [piece for fact in facts for sentence in read(fact, {}) for piece in _pieces(sentence)]
    names = [name for piece in pieces if _is_action(piece.text) for name in _owners(piece.text)]
    owners = {name: _name_pattern(name, names) for name in sorted(names, key=len, reverse=True)}
    claims = [claim for fact in facts for claim in _claims(fact, owners)]
    telling = {
        claim: claim.words.difference(*(other.words for other in claims if other is not claim)) or claim.words
        for claim in claims
    }
    known = {word for passage in (*pieces, *(c.passage for c in claims)) for word in passage.words}
    return Facts(fold("\n".join(facts)), claims, owners, known, telling)
