"""A model's SQL on a log, in real SQLite."""

import random

import pytest

from thinktwice import views
from thinktwice.combined import describe, run_query
from thinktwice.files import Table

COLUMNS = ("Order", "opened", "closed", "owner", "Time (min)")
ROWS = [
    (1, "14/03/2025 09:30", "2025-03-15", "Ana", 10),
    (2, "15/03/2025 10:00", None, "Bo", None),
    (3, "31/03/2025 17:00", "2025-04-04", "Ana", 25),
    (4, "02/04/2025 08:00", "2025-04-02", "Cy", 25),
]
LOG = Table(COLUMNS, tuple(dict(zip(COLUMNS, row, strict=True)) for row in ROWS), units={"Time (min)": "min"})


def column(*values, name="x"):
    return Table((name,), tuple({name: value} for value in values))


def test_the_model_is_told_types_units_categories_and_dates():
    assert describe(LOG).splitlines() == [
        "order_ (number)",
        "opened (date: 2025-03-14 09:30:00 to 2025-04-02 08:00:00)",
        "closed (date: 2025-03-15 to 2025-04-04; some NULL)",
        "owner (text: 'Ana', 'Bo', 'Cy')",
        "time_min (number: in min; some NULL)",
    ]
    assert describe(column(*(f"note {n}" for n in range(500)))) == "x (text: such as 'note 0', 'note 1', 'note 2')"


@pytest.mark.parametrize(
    ("sql", "value", "rows"),
    [
        ("SELECT AVG(time_min) FROM log", 20, [1, 2, 3, 4]),
        ("SELECT COUNT(*) FROM log WHERE closed IS NULL", 1, [2]),
        ("SELECT COUNT(*) FROM log WHERE owner = 'ana'", 2, [1, 3]),
        ("SELECT COUNT(closed) / COUNT(*) * 100 FROM log", 75, [1, 2, 3, 4]),
        ("SELECT owner FROM log ORDER BY time_min LIMIT 1", "Ana", [1, 2, 3, 4]),
        ("SELECT owner, COUNT(*) FROM log GROUP BY owner ORDER BY COUNT(*) DESC LIMIT 1", "Ana", [1, 2, 3, 4]),
        ("SELECT owner, SUM(time_min) AS n FROM log GROUP BY owner ORDER BY n DESC LIMIT 1", "Ana", [1, 2, 3, 4]),
        ("SELECT COUNT(*) FROM log WHERE opened BETWEEN '2025-03-01' AND '2025-03-31'", 3, [1, 2, 3]),
        ("SELECT COUNT(*) FROM log WHERE opened = '2025-03-15'", 1, [2]),
        ("SELECT COUNT(*) FROM log WHERE time_min > 99", 0, []),
        ("SELECT ROUND(24 * (closed - opened), 1) FROM log WHERE order_ = 1", 14.5, [1]),
        ("SELECT AVG(CASE WHEN owner = 'Ana' THEN time_min ELSE 0 END) FROM log", 17.5, [1, 2, 3, 4]),
        ("SELECT AVG(CASE WHEN owner = 'Ana' THEN 1 ELSE 0 END) FROM log", 0.5, [1, 2, 3, 4]),
        ("SELECT `owner`, COUNT(*) AS `次数` FROM log GROUP BY 1 ORDER BY `次数` DESC LIMIT 1", "Ana", [1, 2, 3, 4]),
        ("SELECT owner FROM log WHERE time_min = (SELECT MIN(time_min) FROM log)", "Ana", [1]),
        ("WITH long AS (SELECT * FROM log WHERE time_min > 20) SELECT COUNT(*) FROM long", 2, [3, 4]),
    ],
)
def test_a_query_gives_what_a_person_means_and_the_rows_behind_it(sql, value, rows):
    query = run_query(LOG, sql)
    assert (query.value, [row["Order"] for row in query.rows.rows]) == (value, rows)


def test_a_forgotten_from_is_added():
    whole = run_query(LOG, "SELECT SUM(time_min) FROM log WHERE owner = 'Ana'")
    assert whole.value
    assert run_query(LOG, "SELECT SUM(time_min) WHERE owner = 'Ana'").value == whole.value


@pytest.mark.parametrize(
    ("sql", "error"),
    [
        ("SELECT COUNT(*) FROM log WHERE owner = 'Dee'", "owner has no value 'Dee'"),
        ("SELECT COUNT(*) FROM log WHERE owner IN ('Ana', 'Dee')", "owner has no value 'Dee'"),
        ("SELECT COUNT(*) FROM log WHERE closed LIKE '2024-03%'", "closed has no value"),
        ("SELECT COUNT(*) FROM log WHERE closed > '15/03/2025'", "closed has no value"),
        ("SELECT COUNT(*) FROM log WHERE time_min > '1 hour'", "time_min has no value"),
        ("SELECT AVG(closed) FROM log", "julianday"),
        ("SELECT MAX(closed - 3) FROM log", "julianday"),
        ("SELECT owner FROM log GROUP BY owner ORDER BY time_min LIMIT 1", "just one row"),
        ("SELECT AVG(time_min * (owner = 'Ana')) FROM log", "other rows as zeros"),
        ("SELECT SUM(time_min) - SUM(time_min) FROM log WHERE owner = 'Ana'", "both sides"),
        ("SELECT SUM(time_min) FROM log ORDER BY time_min DESC LIMIT 1", "lacks a GROUP BY"),
        ("SELECT COUNT(*) FROM log WHERE time_min > 1 AND owner = 'Ana' OR owner = 'Cy'", "needs brackets"),
        ("SELECT SUM(owner) FROM log", "holds text"),
        ('SELECT SUM("minutes") FROM log', "no column minutes"),
        ("SELECT owner FROM log ORDER BY time_min DESC LIMIT 1", "Ana and Cy are tied"),
        ("SELECT owner FROM log", "several values"),
        ("SELECT owner, time_min FROM log WHERE order_ = 1", "several values"),
        ("SELECT SUM(time_min) FROM log WHERE owner = 'Bo'", "no value"),
        ("SELECT 96", "does not read the table"),
        ("DELETE FROM log", "not one SELECT"),
        ("SELECT 1 FROM log; DROP TABLE log", "not one SELECT"),
        ("PRAGMA table_info(log)", "not one SELECT"),
        ("SELECT zeroblob(1000000000) FROM log", "too big"),
        ("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT COUNT(*) FROM n, log", "authorized"),
    ],
)
def test_a_query_that_would_mislead_or_do_harm_gives_no_value(sql, error):
    query = run_query(LOG, sql)
    assert query.value is None and error in query.error


def test_a_filter_can_be_lifted_only_where_that_is_plain():
    plain, *either = run_query(LOG, "SELECT COUNT(*) FROM log WHERE owner = 'Ana' AND (owner = 'Bo' OR 1)").filters
    assert run_query(LOG, plain.without).value == 4
    assert [(found.value, found.without) for found in either] == [("Bo", "")]
    (in_a_share,) = run_query(LOG, "SELECT 100.0 * SUM(owner = 'Ana') / COUNT(*) FROM log").filters
    assert not in_a_share.without  # or any share would be 100%


def test_a_chinese_column_is_shown_in_backticks_and_can_be_used_so():
    log = column(3, 4, name="耗时")
    assert describe(log) == "`耗时` (number)"
    assert run_query(log, "SELECT SUM(`耗时`) FROM log").value == 7


def test_a_slow_query_is_stopped():
    query = run_query(column(*range(2000)), "SELECT SUM(a.x + b.x + c.x) FROM log a, log b, log c", seconds=0.05)
    assert "took over" in query.error


@pytest.mark.parametrize(
    "dates",
    [
        ("3 Mar 2025", "14 Mar 2025"),
        ("3/3/2025", "3/14/2025"),
        ("2025年3月3日", "2025年3月14日"),
        ("2025/3/3", "2025/3/14"),
    ],
)
def test_dates_are_read_in_their_own_form(dates):
    assert run_query(column(*dates), "SELECT MAX(x) FROM log").value == "2025-03-14"


def test_dates_that_could_be_read_in_two_ways_give_no_figure():
    log = column("03/04/2025", "05/02/2025")
    assert "day or the month first" in run_query(log, "SELECT MAX(x) FROM log").error
    assert run_query(log, "SELECT COUNT(*) FROM log").value == 2


def test_a_cell_and_a_header_stay_text():
    text = "'); DROP TABLE log; -- <b>\" \\ 故障"
    query = run_query(column(text, name=text), "SELECT drop_table_log_b_故障 FROM log")
    assert query.value == text and "<b>" not in views.view(query)._repr_html_()


def test_no_text_makes_a_query_raise():
    words = "SELECT FROM log WHERE owner closed time_min ( ) , * / - 'Ana' \"x\" 1 = IN LIKE ORDER BY LIMIT SUM( NULL ;"
    draw = random.Random(4)
    for _ in range(400):
        parts = [" ".join(draw.choices(words.split(), k=draw.randint(0, 4))) for _ in range(2)]
        query = run_query(LOG, "SELECT {} FROM log {}".format(*parts))
        assert (query.value is None) == bool(query.error)
