"""What code can check: numbers, dates and names, repeats, and what is left over from a prompt."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import combinations, pairwise, permutations

from ...text import Number, clauses, fold, length
from .details import Piece
from .draft import Draft, ReportProblem

MOST_EARLIER = 200  # sentences with a number, against which the next is held for a repeat
MOST_SOURCES = 4  # numbers of a sentence, and of a fact, from which another may follow

# The labels of the kit's own prompts and feedback, and the gaps of a template.
_LEFTOVER = re.compile(
    r"(?m)(?:^|(?<=[.。] ))[ *-]*(?:Feedback|Add|Cut|Open with|Draft|Facts|New report|反馈|补充|草稿|新周报)\**[:：]"
    r"|\[[^\W\d][^\[\]\n]{1,40}\](?!\()|\{\w+\}"
)


def missing_details(draft: Draft) -> Iterator[ReportProblem]:
    """Each number, date and owner of a fact has to be somewhere in the report."""
    for fact in draft.facts:
        if draft.copies(fact):
            continue
        for number in fact.numbers:
            if not draft.whole.gives(number):
                yield draft.problem("missing_fact", None, fact, fact.quote(number))
        if fact.owner and not draft.whole.mentions(fact.owner):
            yield draft.problem("no_owner", None, fact, fact.owner)
        if fact.dates and not fact.dates & draft.whole.dates:
            *_, last = fact.date_spans.values()
            date = fact.text[slice(*last)]
            yield draft.problem("no_deadline" if fact.is_action else "missing_fact", None, fact, date)


def invented_details(draft: Draft) -> Iterator[ReportProblem]:
    """Each number, unit, date and name of the report has to be in the facts, or to follow from them."""
    ownerless = any(fact.owner and not draft.whole.mentions(fact.owner) for fact in draft.facts)
    for sentence in draft.body:
        worked_out = set(derived(draft, sentence))
        for number in sentence.numbers:
            has_source = draft.known.gives(number) or number in worked_out
            if not has_source or draft.known.lacks_unit(number):
                yield draft.problem("invented_number", sentence.at((number.start, number.end)))
        for date, span in sentence.date_spans.items():
            if date not in draft.known.dates and date not in ("today", "next_week"):
                yield draft.problem("invented_number", sentence.at(span))
        if sentence.owner and ownerless and not draft.known.mentions(sentence.owner):
            start = sentence.start + sentence.undated.index(sentence.owner)
            yield draft.problem("invented_name", (start, start + len(sentence.owner)))
        for name, span in sentence.names.items():
            greeted = sentence is draft.body[0] and re.fullmatch(rf"\w+ {name},", sentence.text[: span[1] + 1])
            if not (greeted or draft.known.mentions(name)):
                yield draft.problem("invented_name", sentence.at(span))


def derived(draft: Draft, sentence: Piece) -> list[Number]:
    """The sentence's new numbers that follow from its other ones, or from those of the fact that it is about.

    Any two numbers of the whole week would not do: with enough of them, every figure follows.
    """
    given = [number for number in sentence.numbers if draft.known.gives(number)]
    sources = given[:MOST_SOURCES] + draft.nearest_fact(sentence).numbers[:MOST_SOURCES]
    sources = list({(number.value, number.unit): number for number in sources}.values())
    return [number for number in sentence.numbers if not draft.known.gives(number) and _follows(number, sources)]


def _follows(number: Number, sources: list[Number]) -> bool:
    """Whether it is a sum or difference of two of the sources, or one as a percentage of another."""
    decimals = len(f"{number.value:f}".rstrip("0").partition(".")[2])
    for a, b in permutations(sources, 2):
        if a.unit and b.unit and a.unit != b.unit:
            continue
        results = [a.value + b.value, a.value - b.value] if number.unit in ("", a.unit, b.unit) else []
        if number.unit in ("%", "percent", "per cent") and b.value:
            results += [100 * a.value / b.value, abs(100 * a.value / b.value - 100)]
        if any(abs(result - number.value) <= 0.5 * 10**-decimals for result in results):
            return True
    return False


def misplaced_details(draft: Draft) -> Iterator[ReportProblem]:
    """A clause in a fact's own words, but with another fact's number, date or owner."""
    text, parts = fold(draft.text), []
    for sentence in draft.body:
        if not draft.is_copied(sentence) and not re.search("respectively|分别", sentence.text):
            parts += [Piece(draft.text[start:end], start) for start, end in clauses(text, sentence.span)]
    # "By Friday, Ana will call": a clause that is only a date belongs to the next.
    fronted = {after: date.dates for date, after in pairwise(parts) if _is_fronted_date(draft, date)}
    about = defaultdict(list)
    for part in parts:
        about[draft.nearest_fact(part)].append(part)
    for fact, its_parts in about.items():
        clause = max(its_parts, key=lambda part: part.shares(fact))
        if draft.copies(fact) or clause.shares(fact) < 0.5:
            continue
        dates = clause.dates or fronted.get(clause)
        other_number = fact.numbers and draft.known.gives_a_number_of(clause) and not fact.gives_a_number_of(clause)
        other_date = fact.dates and dates and not fact.dates & dates
        other_owner = fact.owner and any(map(clause.mentions, draft.owners)) and not clause.mentions(fact.owner)
        if other_number or other_date or other_owner:
            yield draft.problem("contradiction", clause.span, fact)


def _is_fronted_date(draft: Draft, clause: Piece) -> bool:
    if not clause.dates or length(clause.undated) > 2:
        return False
    return any(sentence.start == clause.start and sentence.text != clause.text for sentence in draft.body)


def swapped_numbers(draft: Draft) -> Iterator[ReportProblem]:
    """Two numbers of one fact have changed places, as in "from 4 to 6" for "from 6 to 4", or "12 of 8"."""
    for sentence in draft.body:
        fact = draft.nearest_fact(sentence)
        if not draft.is_copied(sentence) and _has_swap(_neighbours(sentence), _neighbours(fact)):
            yield draft.problem("contradiction", sentence.span, fact)


def _has_swap(ours: dict[float, set[str]], theirs: dict[float, set[str]]) -> bool:
    """Whether two numbers each stand nearer to the other's words than to their own."""
    for a, b in combinations(sorted(ours.keys() & theirs.keys())[:20], 2):
        stayed = len(ours[a] & theirs[a]) + len(ours[b] & theirs[b])
        a_moved, b_moved = len(ours[a] & theirs[b]), len(ours[b] & theirs[a])
        if a_moved and b_moved and a_moved + b_moved > stayed:
            return True
    return False


def _neighbours(piece: Piece) -> dict[float, set[str]]:
    """For each number, the word before it and the word after it."""
    found = defaultdict[float, set[str]](set)
    for number in piece.numbers:
        start, end = number.span
        words = found[number.value]
        if before := re.search(r"(?i)([a-z]+|\w\w)[ $€£¥]*$", piece.text[max(start - 30, 0) : start]):
            words.add(f"{before[1].lower()} _")
        if after := re.match(r"(?i)[ %]*([a-z]+|\w\w?)", piece.text[end : end + 30]):
            words.add(f"_ {after[1].lower()}")
    return found


def padding(draft: Draft) -> Iterator[ReportProblem]:
    for found in _LEFTOVER.finditer(draft.text):
        if found[0].strip(" *-:：").lower() not in draft.known.text.lower():
            yield draft.problem("leftover", found.span())
    written = set()
    earlier = deque[Piece](maxlen=MOST_EARLIER)
    for sentence in draft.body:
        if sentence.text in written or any(_repeats(draft, sentence, other) for other in earlier):
            yield draft.problem("repeat", sentence.span)
        written.add(sentence.text)
        if sentence.numbers:
            earlier.append(sentence)


def _repeats(draft: Draft, sentence: Piece, earlier: Piece) -> bool:
    """The same numbers in much the same words. Two facts may well look alike."""
    if not sentence.numbers or earlier.shares(sentence) < 0.7:
        return False
    same_details = all(map(earlier.gives, sentence.numbers)) and sentence.dates <= earlier.dates
    return same_details and not (draft.is_copied(sentence) and draft.is_copied(earlier))
