"""Run a model's SQL on a log: read-only, in memory, and with limits on time and size."""

import logging
import math
import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass, replace

import sqlglot
from sqlglot import exp

from ..files import Table
from ..language import phrase
from ..models import Reply
from ..shown import Shown
from .columns import Columns, Value, columns_of
from .slips import Filter, QueryFailed, category_filters, mend, refuse_slips

SECONDS = 5.0
MOST_BYTES = 100_000  # of one value
MOST_SQL = 2000  # characters
ALLOWED = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION)
TYPES = {"number": "NUMERIC", "date": "TEXT", "text": "TEXT COLLATE NOCASE"}

logging.getLogger("sqlglot").setLevel(logging.ERROR)  # it would print its doubts about a query into the notebook


@dataclass(frozen=True, repr=False)
class Query(Shown):
    sql: str
    value: Value = None  # None exactly when there is an error
    error: str | None = None
    rows: Table | None = None  # those that passed the query's filter
    filters: tuple[Filter, ...] = ()
    reply: Reply | None = None  # if a model wrote it

    def __str__(self) -> str:
        return self.error or str(self.value)


def run_query(log: Table, sql: str, seconds: float = SECONDS) -> Query:
    """The one number, name or date that a query gives. The table is called log. A bad query never raises."""
    columns = columns_of(log)
    filters: tuple[Filter, ...] = ()
    with closing(_database(columns, seconds)) as database:
        try:
            written = _parse(sql)
            refuse_slips(written, columns)
            filters = tuple(category_filters(written, columns))
            query = mend(written, columns)
            value = _one_value(database, query)
            _refuse_a_tie(database, query)
            return Query(sql, value, rows=_rows_behind(database, query, log), filters=filters)
        except (QueryFailed, sqlite3.Error) as failure:
            error = failure.args[0]
    if error == "interrupted":
        error = phrase("the query took over {seconds:g} seconds", seconds=seconds)
    return Query(sql, error=error, filters=filters)


def _database(columns: Columns, seconds: float) -> sqlite3.Connection:
    """The cells go in as values, so a cell can never become SQL."""
    database = sqlite3.connect(":memory:")
    declared = ", ".join(f"{name} {TYPES[column.kind]}" for name, column in columns.items())
    database.execute(f"CREATE TABLE log ({declared})")
    rows = zip(*(map(_storable, column.values) for column in columns.values()), strict=True)
    database.executemany(f"INSERT INTO log VALUES ({', '.join('?' * len(columns))})", rows)
    database.set_authorizer(lambda action, *_: sqlite3.SQLITE_OK if action in ALLOWED else sqlite3.SQLITE_DENY)
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MOST_BYTES)
    deadline = time.monotonic() + seconds
    database.set_progress_handler(lambda: time.monotonic() > deadline, 1000)
    return database


def _storable(value: Value) -> Value:
    if isinstance(value, int) and abs(value) >= 2**63:  # more than SQLite's integers hold
        return float(value)
    return value


def _parse(sql: str) -> exp.Select:
    if len(sql) > MOST_SQL:
        raise QueryFailed(phrase("the query has over {most:,} characters", most=MOST_SQL))
    try:
        statements = [statement for statement in sqlglot.parse(sql, "sqlite") if statement]
    except (sqlglot.errors.SqlglotError, RecursionError):
        statements = []
    if len(statements) != 1 or not isinstance(statements[0], exp.Select):
        raise QueryFailed(phrase("this is not one SELECT query"))
    query = statements[0]
    if query.find(exp.Column) and not query.find(exp.Table):  # after a long SELECT, a model forgets the FROM
        query = query.from_("log")
    if not any(table.name.lower() == "log" for table in query.find_all(exp.Table)):
        raise QueryFailed(phrase("the query does not read the table log"))
    return query


def _one_value(database: sqlite3.Connection, query: exp.Expr) -> Value:
    rows = database.execute(f"SELECT DISTINCT * FROM ({query.sql('sqlite', comments=False)})").fetchmany(2)
    if len(rows) > 1 or (rows and len(rows[0]) > 1):
        raise QueryFailed(phrase("the query gives several values, and a figure is one"))
    value: Value = rows[0][0] if rows else None
    if isinstance(value, str) and value:
        return value
    if not isinstance(value, int | float) or not math.isfinite(value):
        raise QueryFailed(phrase("the query gives no value"))
    return int(value) if value == int(value) else value


def _refuse_a_tie(database: sqlite3.Connection, query: exp.Expr) -> None:
    """LIMIT 1 picks one of several equals without saying so. Then the result depends on how they are sorted."""
    values = []
    for descending in False, True:
        variant = query.copy()
        for select in variant.find_all(exp.Select):
            if select.args.get("limit"):
                select.order_by(exp.Ordered(this=exp.Literal.number(1), desc=descending), copy=False)
        values.append(_one_value(database, variant))
    if values[0] != values[1]:
        raise QueryFailed(phrase("{one} and {other} are tied", one=values[0], other=values[1]))


def _rows_behind(database: sqlite3.Connection, query: exp.Expr, log: Table) -> Table:
    """The rows that pass the WHERE of any part of the query that reads the log."""
    numbers: set[int] = set()
    for select in query.find_all(exp.Select, bfs=False):
        source = select.args.get("from_")
        if not source or source.name.lower() != "log":
            continue
        filtered = exp.select("_rowid_").from_(source.this.copy()).where(select.args.get("where"))
        try:
            numbers.update(number for (number,) in database.execute(filtered.sql("sqlite", comments=False)))
        except sqlite3.OperationalError:  # the filter needs the rest of the query
            return log
        if select is query:  # a query within its filter only helps to choose the rows
            break
    return replace(log, rows=tuple(log.rows[number - 1] for number in sorted(numbers)), set_aside=())
