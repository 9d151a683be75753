"""Queries that SQLite runs without complaint, and that give a wrong figure. Code can mend or refuse these."""

from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase

from sqlglot import exp

from ..language import phrase
from .columns import Column, Columns


class QueryFailed(Exception):
    """Its argument says why there is no figure. The model is shown it, and may try again."""


@dataclass(frozen=True)
class Filter:
    """A test on a column of text, as in: status = 'open'"""

    column: Column
    value: str
    without: str  # the query with TRUE in place of this test; empty if that would not simply lift the filter


def mend(query: exp.Select, columns: Columns) -> exp.Select:
    """The query as a person would mean it."""
    query = query.copy()
    for division in list(query.find_all(exp.Div)):  # in SQLite, 1 / 2 is 0
        division.set("this", exp.cast(division.this, "REAL"))
    for difference in list(query.find_all(exp.Sub)):  # a date is text, and "2025-03-14" counts as 2025
        for side in difference.left, difference.right:
            if _is_date(side, columns):
                side.replace(exp.Anonymous(this="julianday", expressions=[side.copy()]))
    for case in query.find_all(exp.Case):  # the rows of other groups are not zeros of this one
        averages_a_column = isinstance(case.parent, exp.Avg) and case.args["ifs"][0].args["true"].find(exp.Column)
        if averages_a_column and case.args.get("default") == exp.Literal.number(0):
            case.set("default", None)
    for order in query.find_all(exp.Ordered):  # a blank is not the smallest value
        order.set("nulls_first", False)
    for test, column, texts in _comparisons(query, columns):  # 9 am on a day is not after that day
        if column.kind == "date" and all(len(text) == len("2025-03-14") for text in texts):
            test.set("this", exp.Anonymous(this="date", expressions=[test.this]))
    if query.args.get("limit") and len(query.selects) == 2:  # a winner and its score
        _drop_score(query)
    return query


def _drop_score(query: exp.Select) -> None:
    winner, score = query.selects
    order = query.find(exp.Ordered)
    if order and (order.this == score.unalias() or (score.alias and order.this.name == score.alias)):
        order.set("this", score.unalias())
        query.set("expressions", [winner])


def refuse_slips(query: exp.Expr, columns: Columns) -> None:
    aliases = {alias.alias for alias in query.find_all(exp.Alias)}
    for mention in query.find_all(exp.Column):
        if column := _column(mention, columns):
            _refuse_misuse(column, mention.parent, columns)
        elif mention.this.args.get("quoted") and mention.name not in aliases:  # SQLite reads it as text
            raise QueryFailed(phrase("there is no column {column}", column=mention.name))
    for select in query.find_all(exp.Select):
        adds_up = any(isinstance(part.unalias(), exp.Sum | exp.Count | exp.Avg) for part in select.selects)
        if adds_up and select.args.get("order") and not select.args.get("group"):
            raise QueryFailed(phrase("it sorts one total of all the rows, so it lacks a GROUP BY"))
        if select.args.get("group") and (order := select.find(exp.Ordered)):
            sorted_by = _column(order.this, columns)
            if sorted_by and sorted_by not in [_column(key, columns) for key in select.args["group"].expressions]:
                raise QueryFailed(phrase("it sorts each group by the {column} of just one row", column=sorted_by.name))
    for mean in query.find_all(exp.Avg):
        if isinstance(mean.this, exp.Mul) and mean.this.find(exp.Predicate) and mean.this.left.find(exp.Column):
            raise QueryFailed(phrase("the average counts other rows as zeros, so it needs a CASE WHEN"))
    for either in query.find_all(exp.Or):  # a AND b OR c takes every row with c
        if isinstance(either.left, exp.And) != isinstance(either.right, exp.And):
            raise QueryFailed(phrase("it mixes AND with OR, so the OR needs brackets"))
    for difference in query.find_all(exp.Sub):
        if difference.left == difference.right:
            raise QueryFailed(phrase("both sides of the minus are the same, so each needs a CASE WHEN of its own"))
    for test, column, texts in _comparisons(query, columns):
        for text in texts:
            if not _could_match(test, column, text):
                raise QueryFailed(phrase("{column} has no value '{value}'", column=column.name, value=text))


def _refuse_misuse(column: Column, use: exp.Expr | None, columns: Columns) -> None:
    if column.doubt:
        raise QueryFailed(column.doubt)
    if not isinstance(use, exp.Sum | exp.Avg | exp.Add | exp.Sub | exp.Mul | exp.Div):
        return
    if column.kind == "text":
        raise QueryFailed(phrase("{column} holds text, and not numbers", column=column.name))
    # One date less another is fine, as `mend` turns it into days.
    is_gap = isinstance(use, exp.Sub) and _is_date(use.left, columns) and _is_date(use.right, columns)
    if column.kind == "date" and not is_gap:
        raise QueryFailed(phrase("{column} is a date, so a sum needs julianday({column})", column=column.name))


def category_filters(query: exp.Select, columns: Columns) -> Iterator[Filter]:
    for place, (test, column, texts) in enumerate(_comparisons(query, columns)):
        if column.kind != "text" or not isinstance(test, exp.EQ | exp.In | exp.Like):
            continue
        without = ""
        is_the_share = test.find_ancestor(exp.Div) and len(list(query.find_all(exp.Predicate))) == 1
        if len(texts) == 1 and not test.find_ancestor(exp.Or, exp.Not) and not is_the_share:
            shorter = query.copy()
            _comparisons(shorter, columns)[place][0].replace(exp.true())
            without = shorter.sql("sqlite")
        for text in texts:
            yield Filter(column, text.strip("%"), without)


def _could_match(test: exp.Expr, column: Column, text: str) -> bool:
    """A filter on a value that the log does not have would count 0 rows, and look like an answer."""
    values = [value.lower() for value in column.distinct]
    if isinstance(test, exp.Like):
        pattern = text.lower().replace("[", "[[]").replace("%", "*").replace("_", "?")
        return any(fnmatchcase(value, pattern) for value in values)
    if column.kind == "date":
        return fnmatchcase(text, "????-??-??*")
    if column.kind == "number":
        return text.replace(".", "").lstrip("-").isdigit()
    return not isinstance(test, exp.EQ | exp.NEQ | exp.In) or text.lower() in [*values, ""]


def _comparisons(query: exp.Expr, columns: Columns) -> list[tuple[exp.Expr, Column, list[str]]]:
    """Each place where a column is held against text, as in: status = 'open'"""
    found: list[tuple[exp.Expr, Column, list[str]]] = []
    for test in query.walk():
        if not isinstance(test, exp.Predicate):
            continue
        texts = [part.name for part in test.iter_expressions() if part.is_string]
        if texts and (column := _column(test.this, columns)):
            found.append((test, column, texts))
    return found


def _is_date(mention: exp.Expr, columns: Columns) -> bool:
    column = _column(mention, columns)
    return bool(column and column.kind == "date")


def _column(mention: exp.Expr, columns: Columns) -> Column | None:
    if isinstance(mention, exp.Column):
        return columns.get(mention.name.lower())
    return None
