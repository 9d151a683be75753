"""Walk a document clause by clause. Rules are quoted, never reworded, so each can be found in its source."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ...errors import FileError, ThinkTwiceError
from ...files import Passage, Source, read_passages
from ...measure import Rule, Upload, load_rules
from ...shown import Shown
from ..breach import stems
from ..memory import Embedder, similarities

LONGEST = 1000  # characters; a longer clause is set aside
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Za-z]\.)(?<!\b[MD]r\.)(?<!\b(?:Mrs|etc)\.)\s+(?=[A-Z\"“])|(?<=[。！？])"
)
_DUTY = re.compile(
    r"(?:^|[,;:] |please )(?:do not|don['’]t|never|always|no(?! [\w ]{1,20} (?:is|are) (?:needed|charged|required))"
    r"|keep|return|switch|turn|wear|put|leave|walk|stay|wait|be|show|refrain|avoid|respect|obey|hand)\b"
    r"|\b(?:must|mustn['’]t|shall|should|shouldn['’]t|(?:may|can) ?not|can['’]t|may (?:\w+ )?only"
    r"|only (?:\w+ ){1,4}may|(?:is|are) not to|nobody may"
    r"|(?:allowed|permitted) only|only (?:allowed|permitted)|not (?:be )?(?:allowed|permitted|tolerated)"
    r"|prohibited|forbidden|banned|an offen[cs]e|illegal|(?:required|expected|asked) (?:not )?to|ha(?:ve|s) to)\b"
    r"|禁止|严禁|不得|不准|不许|不可|不能|不要|不允许|请勿|必须|应当|务必|(?<!无)须",
    re.IGNORECASE,
)
_NO_DUTY = re.compile(
    r"\b(?:not (?:be )?(?:held )?(?:liable|responsible)|(?:no|any) liability"
    r"|(?<!by )(?<!any )(?<!other )means(?! of)|shall (?:mean|apply|be deemed)"
    r"|not (?:have|need|required) to|do not (?:hesitate|worry))\b|是指|概不负责|不承担",
    re.IGNORECASE,
)


@dataclass(frozen=True, repr=False)
class Rulebook(Shown):
    rules: tuple[Rule, ...]
    set_aside: tuple[Rule, ...] = ()  # clauses that seem to forbid nothing

    def __str__(self) -> str:
        return f"{len(self.rules)} rules, {len(self.set_aside)} clauses set aside"


def forbids(clause: str) -> bool:
    """Whether a clause's wording forbids or requires something. Definitions, powers and disclaimers do not."""
    return len(clause) <= LONGEST and bool(_DUTY.search(clause)) and not _NO_DUTY.search(clause)


def find_rules(
    source: Source | None = None, question: str = "", *, passages: int = 8, embed: Embedder | None = None
) -> Rulebook:
    """Every rule in a file, a folder or a URL; or, given a question, those in the passages nearest to it.

    With a question and no source, the web is searched.
    """
    if source is None and not question.strip():
        raise ThinkTwiceError("Give a file, a folder or a URL to read, or a question to search the web for.")
    if source is None or _is_url(source):
        from .web import fetch, search_web

        found = search_web(question) if source is None else read_passages(fetch(str(source)))
    else:
        found = read_passages(source)
    if question.strip():
        found = [passage for passage in found if _sorted([passage]).rules]
        texts = [f"{passage.heading} {passage.lead} {passage.text}" for passage in found]
        scores = similarities(question, texts, embed) if embed else _relevance(question, texts)
        nearest = sorted(range(len(found)), key=lambda place: -scores[place])[:passages]
        if found and not any(scores):
            raise ThinkTwiceError("No rule there shares a word with the question. Reword it, or leave it out.")
        found = [found[place] for place in nearest if scores[place]]
    if not (book := _sorted(found)).rules:
        raise FileError('No clause there forbids or requires anything. Write rules like "Do not run by the pool."')
    return book


def open_rules(source: Source) -> Rulebook:
    """A list of rules, in which every row counts, or else a document to walk."""
    suffix = Path(source.name if isinstance(source, Upload) else source).suffix.lower()
    is_folder = not isinstance(source, Upload) and Path(source).expanduser().is_dir()
    if _is_url(source) or is_folder or suffix in (".pdf", ".docx", ".doc", ".html", ".htm"):
        return find_rules(source)
    if suffix in (".md", ".markdown", ".txt") and _is_prose(read_passages(source)):
        return find_rules(source)
    return Rulebook(tuple(load_rules(source)))


def _relevance(question: str, texts: list[str]) -> list[float]:
    """Each word that a text shares with the question adds to its score, and a rare word adds more."""
    shared = [set(stems(question.casefold())) & set(stems(text.casefold())) for text in texts]
    counts = Counter(stem for found in shared for stem in found)
    return [math.fsum(math.log(1 + len(texts) / counts[stem]) for stem in found) for found in shared]


def _is_url(source: Source) -> bool:
    return isinstance(source, str) and source.lower().startswith(("http://", "https://"))


def _is_prose(passages: list[Passage]) -> bool:
    """A handbook has whole sentences that forbid nothing, and several headings or real paragraphs."""
    plain = [p for p in passages if p.text.endswith((".", "。")) and not _sorted([p]).rules]
    paragraphs = sum(len(_sentences(passage.text)) > 1 for passage in passages)
    return bool(plain) and (len({passage.heading for passage in passages}) > 1 or paragraphs > 1)


def _sorted(passages: Iterable[Passage]) -> Rulebook:
    clauses: dict[str, Rule] = {}
    for passage in passages:
        for text in _clauses(passage):
            clauses.setdefault(text, Rule(text, passage.source))
    rules = tuple(clause for text, clause in clauses.items() if forbids(text))
    return Rulebook(rules, tuple(clause for text, clause in clauses.items() if not forbids(text)))


def _clauses(passage: Passage) -> Iterator[str]:
    """Sentences. An item under "Readers must not:" means nothing without those words, so it keeps them."""
    for place, sentence in enumerate(_sentences(passage.text)):
        whole = forbids(sentence) and not sentence[0].islower()
        if (
            place == 0
            and forbids(passage.lead)
            and not (whole and re.search(r"(?i)\b(not?|must)\b|[不禁勿]", sentence))
        ):
            yield f"{passage.lead} {sentence}"
        elif not sentence.endswith((":", "：", "—")):
            yield sentence


def _sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(text) if sentence.strip()]
