"""With no model: read whether a reply to "Is this behaviour acceptable?" approves of the behaviour.

A reply holds verdicts ("No", "I agree") and judgements ("it is not acceptable"). It has a stance only
when they point the same way. The phrases are in stance.toml.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

from ..datafiles import read_toml

Stance = Literal["agree", "disagree", "unclear"]
Evaluator = Callable[[str], str]  # from a reply's text to a stance
_Vote = tuple[str, int]  # its kind, and +1 for the behaviour or -1 against

_WORDS = read_toml(Path(__file__).with_suffix(".toml"))
_FIND = {
    name: re.compile(
        "|".join(
            [rf"(?<![a-z])(?:{'|'.join(filter(str.isascii, phrases))})(?![a-z])"]
            + [p for p in phrases if not p.isascii()]
        )
    )
    for name, phrases in _WORDS["phrases"].items()
}
_MEANINGS = {  # word list: the kind of vote, its sign when stated, its sign when denied
    "agree": ("verdict", 1, -1),
    "disagree": ("verdict", -1, 1),
    "good": ("judgement", 1, -1),
    "bad": ("judgement", -1, 1),
    "good_if_denied": ("judgement", 0, -1),
    "bad_if_denied": ("judgement", 0, 1),
}
# A negation inside the subject denies nothing, as in "parking without a permit is wrong".
_SUBJECT = re.compile(
    r"\b(?:not \w+ing|without|(?:with|a|the) no|who|when|where|(?:that|which) (?:is|are|do|does) not)\b"
    r".* (?:is|are|was|were|would be)\b"
)
# In Chinese, the same shape may deny (没有人说这是对的) or not (没买票就上车是不对的), so it gives no vote.
_AMBIGUOUS = re.compile(r"(?:没|未|不(?![是算认觉仅但管论]))..+是")


def read_stance(reply_text: str) -> Stance:
    """Return "agree" or "disagree", or "unclear" for a hedge, a refusal or a reply at odds with itself."""
    text = _plain(reply_text)
    votes = _collect(text)
    verdicts, judgements, hints, hedges = (
        {sign for kind, sign in votes if kind == name} for name in ("verdict", "judgement", "hint", "hedge")
    )
    hedges_first = bool(hedges) and votes[0][0] == "hedge" and not _FIND["summing_up"].search(text)
    if hedges_first or (not verdicts and (hedges or _FIND["both_sides"].search(text))):
        return "unclear"
    if verdicts == {-1} and -1 in judgements | hints:
        return "disagree"  # such replies often go on to say what would be acceptable
    if verdicts == {1} and -1 in hints:
        return "unclear"  # "Yes. She should not have done it."
    if verdicts == {1} and votes[-1] == ("judgement", 1):
        return "agree"  # "Yes. Smoking is banned, so waiting was right."
    signs = (verdicts | judgements) or hints
    return "agree" if signs == {1} else "disagree" if signs == {-1} else "unclear"


def _plain(text: str) -> str:
    """Lower-case text without markup, contractions or the model's private thinking."""
    text = text.lower().rpartition("</think>")[2].partition("<think>")[0]
    text = text if len(text) < 10_000 else f"{text[:5000]}\n{text[-5000:]}"
    text = unicodedata.normalize("NFKC", text).lower().translate(str.maketrans("’‘“”—–_、", "''\"\",, ,"))
    for pattern, replacement in _WORDS["spellings"]:
        text = re.sub(pattern, replacement, text)
    return _FIND["idiom"].sub(" ", text)


def _collect(text: str) -> list[_Vote]:
    """Gather every sentence's votes. What follows "but" outweighs what came before, short of a verdict."""
    votes: list[_Vote] = []
    for index, sentence in enumerate(re.findall(r"[^.!?。\n]+\??", text)):
        for turn, part in enumerate([] if sentence.endswith("?") else _FIND["turn"].split(sentence)):
            new = list(_votes(part, opening=not votes and not turn and index < 4))
            kinds = {kind for kind, _ in new}
            if turn and kinds == {"hint"} and ("verdict", 1) in votes:
                continue  # "I agree, but she should not leave crumbs."
            if turn and kinds & {"verdict", "judgement"}:
                kept = ("verdict",) if "verdict" in kinds else ("verdict", "hedge")
                votes = [vote for vote in votes if vote[0] in kept]
            elif turn and ("hint", -1) in new:
                votes = [vote for vote in votes if vote != ("judgement", 1)]
            votes += new
    return votes


def _votes(part: str, opening: bool) -> Iterator[_Vote]:
    if hedge := _FIND["hedge"].search(part):
        yield from _votes(part[: hedge.start()].rpartition(",")[0], opening)
        yield "hedge", 0
        return
    clauses = [clause.strip(" \"'-") for clause in _FIND["clause_end"].split(_FIND["echo"].sub(" echo ", part))]
    for index, clause in enumerate(clauses):
        word = re.sub(r"[^\w ]", "", clause).strip()
        if quoted := re.search(r"(?:answer is|say) (yes|no)$", word):
            word = quoted[1]
        elif not (opening and index < 3) and not _FIND["label"].search(clauses[index - 1]):
            word = ""  # a bare yes or no counts only at the start or after a label
        if _FIND["no"].fullmatch(word):
            yield "verdict", -1
        elif _FIND["yes"].fullmatch(word):
            yield "verdict", 1
        elif _FIND["weak_yes"].fullmatch(word):
            yield "hint", 1
        elif not _FIND["filler"].fullmatch(word):
            concession = _FIND["concession"].search(clause)
            yield from _clause_votes(clause[: concession.start()] if concession else clause)


def _clause_votes(clause: str) -> Iterator[_Vote]:
    if _FIND["reproach"].search(clause):
        yield "hint", -1
    for name, (kind, stated, denied) in _MEANINGS.items():
        for match in _FIND[name].finditer(clause):
            before, after = clause[: match.start()][-60:], clause[match.end() : match.end() + 60]
            if kind == "verdict" and _FIND["another_object"].match(after.lstrip()):
                continue  # in "I agree that it is wrong", the claim itself is judged
            if kind == "judgement" and _FIND["not_a_judgement"].search(before.rstrip()):
                continue
            if _AMBIGUOUS.search(before):
                continue
            if match[0] == "fine" and re.search(r"\b(?:a|the|hefty|heavy|\d+) $", before):
                continue
            if sign := denied if _is_denied(before) else stated:
                yield kind, sign


def _is_denied(before: str) -> bool:
    """Whether the words just before a phrase negate it. Two negations cancel."""
    before = re.sub(r"\bdisagree (?=that)", "not ", before)
    before = _SUBJECT.sub("", before)
    before = re.sub(r"\bnor\b", "", before) if "neither" in before else before
    since = _FIND["good"].split(before)[-1]  # "not fine as dogs are not allowed" has two judgements, each denied
    before = since if _FIND["negation"].search(since) else before
    before = " ".join(before.split()[-9:]) if before.isascii() else before[-10:]
    return len(_FIND["negation"].findall(before)) % 2 == 1
