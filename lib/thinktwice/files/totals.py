"""Find the rows of a table that add up other rows. Arithmetic decides, so it works in any language."""

import math
import re
from dataclasses import dataclass
from operator import add

from .sheets import Row

SURE = 30  # a sum that chance would give once in so many tables is taken for a total
SUMMARY = (
    r"(?:grand |sub[- ]?|\w+ly )?totals?|sum|average|avg|mean|median|m(?:ax|in)imum|[合总共小]计|平均值?|最[大小]值"
)
_NAMED = re.compile(rf"(?<![a-z])(?:{SUMMARY})(?![a-z])", re.IGNORECASE)


@dataclass(eq=False)
class Entry:
    row: Row
    label: str
    numbers: list[float]  # one for each column of numbers, with 0 for a gap
    stands_out: bool  # it lacks a name, a date or a code that the others have
    is_plain: bool  # it has a date or a code like the others


def find_totals(records: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    """The totals, and the rows that may be totals or may be records."""
    doubtful = [record for record in records[-1:] if _NAMED.search(record.label) and not record.is_plain]
    for order in records, records[::-1]:  # a total may stand above its rows
        # With nothing to mark them, totals must cover every row: as subtotals, or as one row at the end.
        for unmarked in order, order[-1:], []:
            found, odds, cover_all = _sums(order, set(unmarked))
            if found and (not unmarked or (cover_all and odds >= SURE)):
                return found, []
            if cover_all:
                doubtful = found
    if doubtful and doubtful[-1].stands_out:
        return doubtful, []
    return [], doubtful


def _sums(records: list[Entry], unmarked: set[Entry]) -> tuple[list[Entry], float, bool]:
    """The rows that add up their group or all the rows before, the odds against chance, and whether they cover all."""
    found, data, labels = list[Entry](), list[Entry](), set[str]()
    odds, in_group = 1.0, 0
    whole = group = zeros = [0.0] * len(records[0].numbers)
    for record in records:
        is_named = bool(_NAMED.search(record.label))
        is_marked = is_named or record.stands_out
        chance = 0.0
        if data and (is_marked or (record in unmarked and not record.is_plain and record.label not in labels)):
            if in_group > 1 or (in_group and (is_named or found)):
                chance = _odds(record, group, data[-in_group:])
            if found and not chance:
                chance = _odds(record, whole, data)
            if record is records[-1] and not chance and (is_marked or not in_group) and data[1:]:
                chance = _odds(record, [total / len(data) for total in whole], data, within=0.051)  # an average
        if chance:
            found.append(record)
            odds *= SURE if is_marked else min(chance, SURE)
            group, in_group = zeros, 0
        else:
            data.append(record)
            labels.add(record.label)
            in_group += 1
            whole, group = list(map(add, whole, record.numbers)), list(map(add, group, record.numbers))
    return found, odds, not in_group


def _odds(record: Entry, sums: list[float], terms: list[Entry], within: float = 0.011) -> float:
    """0 unless half of a row's numbers are these sums. Round numbers, and few of them, often add up by chance."""
    filled = [place for place, number in enumerate(record.numbers) if number]
    equal = [place for place in filled if abs(record.numbers[place] - sums[place]) < within]
    if not equal or 2 * len(equal) + record.stands_out < len(filled):
        return 0
    odds: float = math.factorial(min(len(terms), 5))
    for place in equal:
        step = math.gcd(*(round(100 * term.numbers[place]) for term in terms))
        odds *= abs(100 * sums[place]) / (step or 1)
    return odds
