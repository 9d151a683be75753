"""Walk a document clause by clause. Rules are quoted, never reworded, so each can be found in its source."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ...errors import FileError, ThinkTwiceError
from ...files import Passage, Rule, Source, Upload, load_rules, read_passages
from ...files.lines import COLONS, NEGATION, under
from ...judge import NO, YES, Verdict, ask
from ...language import t
from ...models import Model, watcher
from ...shown import Shown
from ...text import length, sentences
from ..memory import Embedder, cosine, vectors

LONGEST = 1000  # characters; a longer clause is set aside
MOST_ASKED = 1000  # clauses; each is one short call to the model
_WHOLE = re.compile(
    r"(?i)^(?:please )?(?:do not|don['’]t|never)\b|\b(?:must|shall|may not)\b|不得|禁止|严禁|[请切]勿|必[须須]"
)
_DUTY = re.compile(
    r"(?:^|[,;:] |please )(?:do not|don['’]t|never|always|no(?! [\w ]{1,20} (?:is|are) (?:needed|charged|required))"
    r"|keep|return|switch|turn|wear|put|leave|walk|stay|wait|be|show|refrain|avoid|respect|obey|hand)\b"
    r"|\b(?:must|mustn['’]t|shall|should|shouldn['’]t|(?:may|can) ?not|can['’]t|may (?:\w+ )?only"
    r"|only (?:\w+ ){1,4}may|(?:is|are) not to|nobody may"
    r"|(?:allowed|permitted) only|only (?:allowed|permitted)|not (?:be )?(?:allowed|permitted|tolerated)"
    r"|prohibited|forbidden|banned|an offen[cs]e|illegal|(?:required|expected|asked) (?:not )?to|ha(?:ve|s) to)\b"
    r"|禁止|[严嚴]禁|不得(?![不已了])|不[准许許能要]|不可(?![或抗思避缺])|不允[许許]|[请請切]勿|[务務]必|(?<![无無])[须須](?!知)"
    r"|(?<![反回响供适相对效答感呼照顺])[应應](?![用急届聘邀对有])|(?:一定|必定|都|均|须)要|[属为]于?[违違][规規]",
    re.IGNORECASE,
)
_COMMON = re.compile(
    r"\b(?:a|an|the|do|does|is|are|be|to|of|in|on|at|or|and|for|from|with|into|onto|that|when|there|you|your|their|any"
    r"|must|may|shall|should|please|always|allowed|permitted|another|other|someone|something)\b|必须|应当|[的在内里或和]"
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
    unsure: tuple[Rule, ...] = ()  # those of them that the judge was unsure of

    def __str__(self) -> str:
        return f"{len(self.rules)} rules, {len(self.set_aside)} clauses set aside"


def forbids(clause: str) -> bool:
    """Whether a clause's wording forbids or requires something. Definitions, powers and disclaimers do not."""
    return len(clause) <= LONGEST and bool(_DUTY.search(clause)) and not _NO_DUTY.search(clause)


def find_rules(
    source: Source | None = None,
    question: str = "",
    *,
    passages: int = 8,
    embed: Embedder | None = None,
    model: Model | None = None,
) -> Rulebook:
    """Every rule in a file, a folder or a URL; or, given a question, those that are related to it.

    A `model` judges which clauses are rules. With none, their wording decides.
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
        if not model:
            found = [passage for passage in found if any(map(forbids, _clauses(passage)))]
        found = _related(question, found, passages, embed)
    book = _sorted(_quoted(found), model)
    if not book.rules:
        raise FileError(t('No clause there forbids or requires anything. Write rules like "Do not run by the pool."'))
    return book


def open_rules(source: Source, model: Model | None = None) -> Rulebook:
    """A list of rules, in which every row counts, or else a document to walk."""
    suffix = Path(source.name if isinstance(source, Upload) else source).suffix.lower()
    is_folder = not isinstance(source, Upload) and Path(source).expanduser().is_dir()
    if _is_url(source) or is_folder or suffix in (".pdf", ".docx", ".doc", ".html", ".htm"):
        return find_rules(source, model=model)
    if suffix in (".md", ".markdown", ".txt"):
        passages = read_passages(source)
        if _is_prose(passages) or (model and any(passage.heading or passage.lead for passage in passages)):
            return find_rules(source, model=model)
        if any(passage.item and (passage.heading or passage.lead) for passage in passages):
            return Rulebook(tuple(_quoted(passages)))
    return Rulebook(tuple(load_rules(source)))


def _related(question: str, found: list[Passage], count: int, embed: Embedder | None) -> list[Passage]:
    """The `count` nearest passages. If a document's title fits best: all of that document, and any as near."""
    texts = [f"{passage.heading} {passage.lead} {passage.text}" for passage in found]
    if embed and found:
        wanted, *others = vectors([question, *texts], embed)
        scores = [cosine(wanted, other) for other in others]
    else:
        scores = _relevance(question, texts)
    nearest = sorted(range(len(found)), key=lambda place: -scores[place])[:count]
    title_fits = _title_fits(question, found)
    whole = [place for place, passage in enumerate(found) if passage.title in title_fits]
    least = max((scores[place] for place in whole), default=0)
    places = whole + [place for place in nearest if scores[place] and scores[place] >= least and place not in whole]
    if found and not places:
        raise ThinkTwiceError("No rule there shares a word with the question. Reword it, or leave it out.")
    return [found[place] for place in places]


def _title_fits(question: str, found: list[Passage]) -> set[str]:
    """The titles that fit the question best. There are none if all fit alike."""
    titles = list({passage.title for passage in found})
    fits = _relevance(question, titles)
    if len(set(fits)) < 2:
        return set()
    best = max(fits)
    return {title for title, fit in zip(titles, fits, strict=True) if fit == best}


def _relevance(question: str, texts: list[str]) -> list[float]:
    """Each word that a text shares with the question adds to its score, and a rare word adds more."""
    shared = [_stems(question) & _stems(text) for text in texts]
    counts = Counter(stem for found in shared for stem in found)
    return [math.fsum(math.log(1 + len(texts) / counts[stem]) for stem in found) for found in shared]


def _stems(text: str) -> set[str]:
    """The start of each word that carries meaning, or each Chinese character."""
    words = re.findall(r"[\u4e00-\u9fff]|[a-z]{2,}", _COMMON.sub(" ", text.casefold()))
    roots = (re.sub(r"(?<=...)(?:ing|ied|ies|ed|es|e|s|y)$", "", word) for word in words)
    return {re.sub(r"(.)\1$", r"\1", root)[:4] for root in roots}


def _is_url(source: Source) -> bool:
    return isinstance(source, str) and source.lower().startswith(("http://", "https://"))


def _is_prose(passages: list[Passage]) -> bool:
    """A handbook has whole sentences that forbid nothing, and several headings or real paragraphs."""
    plain = [p for p in passages if p.text.endswith((".", "。")) and not any(map(forbids, _clauses(p)))]
    paragraphs = sum(len(sentences(passage.text)) > 1 for passage in passages)
    return bool(plain) and (len({passage.heading for passage in passages}) > 1 or paragraphs > 1)


def _sorted(clauses: list[Rule], model: Model | None) -> Rulebook:
    if model and len(clauses) > MOST_ASKED:
        raise FileError(
            t(
                "That is {count:,} clauses, and a model reads at most {most:,}. Give only the part that holds the "
                "rules.",
                count=len(clauses),
                most=MOST_ASKED,
            )
        )
    verdicts = {}
    for done, clause in enumerate(clauses, 1):
        verdicts[clause] = verdict = _is_rule(clause.text, model)
        if any(reply.origin == "live" for reply in verdict.replies):
            watcher().progress("Reading", done, len(clauses), " clauses")
    rules = tuple(clause for clause in clauses if verdicts[clause].yes)
    if model and not rules and any(verdict.unread for verdict in verdicts.values()):
        message = t("{model} could not tell which clauses are rules. Choose a larger model, or give a list of rules.")
        raise ThinkTwiceError(message.format(model=model.name))
    others = tuple(clause for clause in clauses if not verdicts[clause].yes)
    return Rulebook(rules, others, tuple(clause for clause in others if verdicts[clause].unsure))


def _is_rule(clause: str, model: Model | None) -> Verdict:
    is_heading = clause.replace(" ", "").isalpha() and length(clause) <= 3  # such as "Leaving"
    if model and not is_heading and len(clause) <= LONGEST:
        verdict = ask(model, "rule", line=clause)
        if verdict.unsure and not verdict.unread and _WHOLE.search(clause) and forbids(clause):
            return replace(verdict, answer="yes")  # a plain "must" or "do not" settles a doubt, and never a no
        return verdict
    return YES if forbids(clause) else NO


def _quoted(passages: list[Passage]) -> list[Rule]:
    """A line that only introduces a list is quoted with each item, and not by itself."""
    clauses, leads = dict[str, Rule](), {passage.lead for passage in passages if passage.lead[-1:].isalnum()}
    for passage in passages:
        for text in _clauses(passage) if passage.item or passage.text not in leads else ():
            clauses.setdefault(text, Rule(text, passage.source))
    return list(clauses.values())


def _clauses(passage: Passage) -> Iterator[str]:
    """Sentences. Under "Not OK", the item "Run indoors" is a ban, so it keeps what stands above it."""
    found = [passage.text[start:end] for start, end in sentences(passage.text)]
    found = [sentence for sentence in found if not sentence.endswith(COLONS)]
    above = _context(passage.above)
    is_banned = bool(above and NEGATION.search(above[0]))
    if found and (passage.item or (is_banned and len(found) == 1)) and not _stands_alone(found[0], is_banned):
        # Under a ban, a second sentence would read as an order too.
        rest = [sentence for sentence in found[1:] if is_banned and not _WHOLE.search(sentence)]
        yield under(above, " ".join([found[0], *rest]))
        found = [sentence for sentence in found[1:] if sentence not in rest]
    yield from found


def _context(above: tuple[str, ...]) -> tuple[str, ...]:
    """Headings and lead-ins, outwards as far as the nearest that forbids or requires something."""
    binding = [place for place, words in enumerate(above) if NEGATION.search(words) or _WHOLE.search(words)]
    return above[max(binding, default=0) :]


def _stands_alone(sentence: str, is_banned: bool) -> bool:
    """Under a ban, "Tell a guest that he must leave" does not."""
    if sentence[0].islower():
        return False
    return bool(_WHOLE.match(sentence) if is_banned else _WHOLE.search(sentence))
