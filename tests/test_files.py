import csv
import io
import json
import random
import subprocess
import sys
import zipfile
from contextlib import suppress
from datetime import datetime

import openpyxl
import pytest

from thinktwice.errors import FileError
from thinktwice.files import Problem, Rule, Upload, load_facts, load_problems, load_rules, load_table
from thinktwice.views.combined import log

LOADERS = [load_problems, load_rules, load_facts, load_table]
CLEAN = [("How many bottles?", 1234), ("What is the price?", 2.5)]


def file(text, name="p.csv", encoding="utf-8"):
    return Upload(name, text.encode(encoding))


def workbook(formats=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        page = book.create_sheet(name)
        for row in rows:
            page.append(row)
        for cell, style in formats:
            page[cell].number_format = style
    book.save(buffer := io.BytesIO())
    return Upload("p.xlsx", buffer.getvalue())


def rewritten(upload, old, new):
    with zipfile.ZipFile(io.BytesIO(upload.content)) as source:
        parts = {name: source.read(name) for name in source.namelist()}
    assert any(old in part for part in parts.values())
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as target:
        for name, part in parts.items():
            target.writestr(name, part.replace(old, new))
    return Upload(upload.name, buffer.getvalue())


def pairs(upload, **options):
    return [(p.question, p.answer) for p in load_problems(upload, **options)]


def test_paths_uploads_and_row_numbers(tmp_path):
    path = tmp_path / "rules.csv"
    path.write_text("rule\n\nNo eating.\n")
    assert load_rules(path) == load_rules(str(path)) == [Rule("No eating.", "rules.csv, row 3")]
    assert load_problems(file('question,answer\n"Two\nlines?",1\nNext?,\n')) == [
        Problem("Two\nlines?", 1, 2),
        Problem("Next?", None, 3),
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.csv", "question,answer\n{0},1234\n{1},2.5"),
        ("p.CSV", " QUESTION , Answer ($) \r\n {0} , 1234 \r\n\r\n,\r\n{1}, 2.5,,\r\n"),
        ("p.csv", "input;target\r{0};1.234\r{1};2,5"),
        ("p.csv", 'sep=|\nProblems|Answers\n{0}|"$1,234.00"\n{1}|2,50 €'),
        ("p.csv", "题目，答案\n{0}，１２３４\n{1}，２．５"),
        ("p.csv", "Problems\nSaved,Monday\n\nID,answer,notes,question\n1,1234,,{0}\n2,2.5,x,{1}"),
        ("p.csv", "Problem,Question,Solution,Answer\n1,{0},Add,1234\n2,{1},Halve,2.5"),
        ("p.csv", "question,answer\n{0},1234\nquestion,answer\n{1},5/2"),
        ("p.csv", "```csv\nquestion,answer\n{0}\0,1234\n{1},2.5\n```\n"),
        ("p.csv", "Story,answer\n{0},1234\n{1},2.5"),
        ("p.csv", "{0},1234\n{1},2.5"),
        ("p.csv", "{0}, 1234\n{1}, 2.5"),
        ("p.csv", "Week 3\n1;{0};1 234\n2;{1};2,5"),
        ("p.tsv", "{0}\t1,234\n{1}\t2.5"),
        ("p.txt", "question\tanswer\n{0}\t1234\n{1}\t2.5"),
        ("p.txt", "Q: {0}\nA: 1,234\n\nQ: {1}\nA: 2.5"),
        ("p.md", "# Set\n\n| Question | Answer |\n|---|--:|\n| {0} | 1234 |\n| {1} | 2.5 |"),
        ("p.json", '[{{"question": "{0}", "answer": 1234.0}}, {{"Answer": "2.5", "Question": "{1}"}}]'),
        ("p.json", '{{"name": "x", "examples": [["{0}", 1234], ["{1}", 2.5]]}}'),
        ("p.json", '{{"question": ["{0}", "{1}"], "answer": [1234, 2.5]}}'),
        (
            "p.jsonl",
            '{{"input": "{0}", "target": "So\\n#### 1,234"}}\n\n{{"input": "{1}", "target": [2.5]}}\n',
        ),
    ],
)
def test_the_same_problems_however_they_are_saved(name, text):
    found = pairs(file(text.format(*(question for question, _ in CLEAN)), name))
    assert found == CLEAN
    assert type(found[0][1]) is int


@pytest.mark.parametrize(
    ("rule", "encoding"),
    [(r, e) for r in ("禁止饮食", "No café") for e in ("utf-8-sig", "utf-16", "utf-16-le", "utf-8")]
    + [
        ("禁止饮食", "gbk"),
        ("不得在圖書館內飲食", "big5"),
        ("図書館では静かに", "cp932"),
        ("Правила проезда", "cp1251"),
    ]
    + [(r, "cp1252") for r in ("Don’t eat", "Cafés cost €5", "Größe", "Élève", "“No” costs £5", "What is 23×37?")]
    + [(r, "utf-8") for r in ("£5", "Cafés cost €5", "ação", "🙂" * 9)],
)
@pytest.mark.filterwarnings("ignore:.*was read as")
def test_encodings(rule, encoding):
    assert load_facts(file(f"fact\r\n{rule}\r\n", encoding=encoding)) == [rule]


@pytest.mark.parametrize(
    ("cell", "answer"),
    [
        ("−5", -5),
        ("-$1,200.50", -1200.5),
        ("(20)", -20),
        ("25%", 25),
        ("1.234", 1.234),
        ("1,234", 1234),
        ("0,125", 0.125),
        ("1.5E+03", 1500),
        ("12345678901234567890123", 12345678901234567890123),
        ("-1 1/2", -1.5),
        ("(5/8)", 0.625),
        ("2(1/4)", 2.25),
        ("1又3/4", 1.75),
        (r"$\dfrac{3}{5}$", 0.6),
        ("3.5k", 3500),
        ("1.2万", 12000),
        ("15 hats", "15 hats"),
        ("N/A", None),
        ("0", 0),
        ("Paris", "Paris"),
        ("1, 2, 3", "1, 2, 3"),
        ("01/02/2024", "01/02/2024"),
    ],
)
def test_answers(cell, answer):
    assert pairs(file(f'question,answer\nWhat?,"{cell}"')) == [("What?", answer)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("r.txt", "{}\n\n{}\n"),
        ("r.txt", "Rules\n1. {}\n2) {}"),
        ("r.txt", "Our train rules:\n•\t{}\n•\t{}"),
        ("r.md", "# Train\n\n- {}\n\n---\n* [ ] {}"),
        ("r.txt", "一、{}\n（2）{}"),
        ("r.csv", "{}\n{}"),
        ("r.csv", "# Exported: 2024-05-27\n# Source: office\nrule\n{}\n{}"),
        ("r.csv", 'topic, rule\nfood, "{}"\nspace, "{}"'),
        ("r.csv", "Rule\n{}\n{}"),
        ("r.csv", 'Rules\n\nrule\n"{}"\n"{}"'),
        ("r.csv", '序号,规则\n1,"{}"\n2,"{}"'),
        ("r.csv", 'Rule,Text\n1,"{}"\n2,"{}"'),
        ("r.csv", '1,"{}"\n2,"{}"'),
        ("r.json", '["{}", "{}"]'),
        ("r.json", '{{"tags": ["x"], "rules": ["{}", "{}"]}}'),
    ],
)
@pytest.mark.filterwarnings("ignore:.*was not read", "ignore:.*left out as")
def test_rules(name, text):
    rules = ["No eating, drinking or gum; ever.", "1.5 m apart, or pay $1,000 now."]
    assert [rule.text for rule in load_rules(file(text.format(*rules), name))] == rules


@pytest.mark.parametrize(
    ("name", "text", "count"),
    [
        ("p.csv", "Add them\nHalve it\nTask\nDouble it", 4),
        ("p.csv", "Add them\nHalve it\nProblem 3\nDouble it", 4),
        ("p.csv", "Question 1,What is 2+2?,4\nQuestion 2,What is 3+3?,6", 2),
        ("p.csv", "First letter,a\nLargest planet,Jupiter\nOpposite of output,input text", 3),
        ("p.txt", "12 + 30\n\n5 * 5\n6 * 6", 3),
        ("p.txt", "1. What is 2+2?\nWhat is 3+3?", 2),
        ("p.txt", "Note, sales rose\nCosts fell", 2),
    ],
)
def test_items_that_resemble_headers_are_kept(name, text, count):
    assert len(load_problems(file(text, name))) == count


def test_a_sentence_above_the_header_is_named():
    with pytest.warns(UserWarning, match="row 1 was not read"):
        assert load_facts(file("Sales rose.\nfact\nCosts fell.")) == ["Costs fell."]


def test_terminal_colours_are_dropped():
    assert load_facts(file("fact\n\x1b[31mCosts fell.\x1b[0m")) == ["Costs fell."]


def test_wrapped_bullets_are_joined_and_signs_are_kept():
    assert load_facts(file("- Sales rose\n  by 5%\n-3 degrees\n#1 in town", "f.md")) == [
        "Sales rose by 5%",
        "-3 degrees",
        "#1 in town",
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (
            "p.csv",
            "question;answer\nA?;5\nB?;1.234",
            r'p.csv, row 3: "1.234" could mean 1234 or 1.234.*Write',
        ),
        ("p.csv", 'question,answer\nA?,1.5\nB?,"2,5"\nC?,1.234', "row 4.*could mean"),
        ("p.csv", "question,answer,target\nA?,1,2", 'row 1: "answer" and "target".*Rename'),
        ("p.csv", "question,Answer 1,Answer 2\nA?,1,2", "could each be the answer"),
        ("p.csv", "question,answer\nA?,1\nB?,1,200", "row 3: there are 3 cells.*double quotes"),
        ("p.csv", "question\nA?,1", "row 2: there are 2 cells"),
        ("p.csv", "question,answer\nA?,1\n,2", "row 3: there is an answer but no question"),
        ("p.csv", "id,question\n1,A?\n2,", "row 3: the question is empty"),
        ("p.csv", "question,answer\nIf I have 3, how many?", "row 2.*end of the question"),
        ("p.csv", 'question,answer\n"A?,1\nB?,2', "row 2: a cell opens with a double quote"),
        ("p.csv", "question,answer\nA?,#DIV/0!", "row 2: a cell shows the error"),
        ("p.csv", "question,total\nA?,1", '"total" may hold answers'),
        ("p.csv", "Frage;Antwort\nWie viele?;1", 'none of the columns.*"Frage"'),
        ("p.csv", "A?,1,2\nB?,3,4", "3 columns and no header"),
        ("p.csv", "A?,1\nquestion,answer\nB?,2", "row 1: this problem is above the header"),
        ("p.csv", "question,answer\n", "nothing below it"),
        ("p.jsonl", '{"question": "A?"}\n{"question": }', "line 2: this is not valid JSON"),
        ("p.json", '[{"question": "A?", "answer": 1, "answer": 2}]', "item 1: the same key"),
        ("p.json", '[{"question": "A?", "answer": [1, 2]}]', "item 1: a list"),
        ("p.json", '[{"question": "A?"}, "B?"]', "item 2: this is not an object"),
        ("p.json", '{"question": ["A?", "B?"], "answer": [1]}', "differ in length"),
    ],
)
def test_what_is_ambiguous_is_refused(name, text, message):
    with pytest.raises(FileError, match=message):
        load_problems(file(text, name))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("p.csv", b"", "is empty"),
        ("p.xlsx", b"", "is empty"),
        ("p.csv", b"\xef\xbb\xbf\r\n,,\r\n", "is empty"),
        ("p.json", b"[]", "is empty"),
        ("p.csv", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        ("p.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old Word or Excel file"),
        ("p.pdf", b"%PDF-1.7", "PDF"),
        ("p.xlsx", b"PK\x03\x04cut short", "damaged"),
        ("p.txt", "禁止饮食\n禁止吸烟".encode()[:-1], "text is damaged"),
    ],
)
@pytest.mark.parametrize("load", LOADERS)
def test_unreadable_files(load, name, content, message):
    with pytest.raises(FileError, match=f"{name}.*{message}"):
        load(Upload(name, content))


def test_missing_files_and_folders(tmp_path):
    with pytest.raises(FileError, match=r"gone\.csv was not found"):
        load_rules(tmp_path / "gone.csv")
    with pytest.raises(FileError, match="is a folder"):
        load_rules(tmp_path)


def test_every_sheet_with_the_header_is_read_and_the_others_are_named():
    book = workbook(
        Notes=[["Made in May"]],
        A=[["Rule"], ["No eating"]],
        B=[["Title"], [], [None, "规则"], [None, "No gum"]],
    )
    with pytest.warns(UserWarning, match='sheet "Notes" was not read'):
        assert load_rules(book) == [
            Rule("No eating", 'p.xlsx, sheet "A", row 2'),
            Rule("No gum", 'p.xlsx, sheet "B", row 4'),
        ]
    assert load_facts(book, sheet="notes") == ["Made in May"]
    with pytest.raises(FileError, match='sheet="Notes" or sheet="A"'):
        load_facts(book)


def test_rows_of_units_and_totals_are_left_out_with_a_warning():
    with pytest.warns(UserWarning) as caught:
        table = load_table(file("line,delay\n,(min)\nTotal,1\nWest,2\nTotal,3"))
    assert [row["delay"] for row in table.rows] == [1, 2]
    assert sorted(str(warning.message) for warning in caught) == [
        "p.csv, row 2 was not read: it holds units.",
        "p.csv, row 5 was not read: it holds totals.",
    ]


def test_formulas_and_percentages():
    cells = ["=23*37", "=B2-$B$4", 158, "=SUM(B2:B4)/2", 0.07, "=B6*100", '="Paris"']
    book = workbook([("B6", "0%")], A=[["question", "answer", "x"], *(["Q?", c, "=NOW()"] for c in cells)])
    assert [answer for _, answer in pairs(book)] == [851, 693, 158, 851, 7, 7, "Paris"]


def test_a_saved_value_is_used():
    book = workbook(A=[["question", "answer"], ["Q?", "=SQRT(4)"]])
    assert pairs(rewritten(book, b"SQRT(4)</f>", b"SQRT(4)</f><v>2</v>")) == [("Q?", 2)]


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("=SQRT(4)", "no saved value"),
        ("=B2+1", "no saved value"),
        ("=1/0", "no saved value"),
        ("=SUM(C1:XFD999999)", "no saved value"),
        ("#DIV/0!", "shows the error"),
        (datetime(2024, 3, 4), "stored as the date"),
    ],
)
def test_cells_with_no_usable_value(cell, message):
    with pytest.raises(FileError, match=f"p.xlsx, row 2: .*{message}"):
        load_problems(workbook(A=[["question", "answer"], ["Q?", cell]]))


@pytest.mark.filterwarnings("ignore:.*were set aside")
def test_tables():
    rows = (
        {"Day": "2024-03-04", "Code": "007", "Minutes": 1250, "Note": "5"},
        {"Day": "2024-03-05", "Code": "12", "Minutes": None, "Note": None},
        {"Day": "2024-03-06", "Code": "13", "Minutes": 2.5, "Note": "late"},
    )
    text = "Log;;;\n\nDay;Code;Minutes;Note\n2024-03-04;007;1.250;5\n2024-03-05;12;n/a\n2024-03-06;13;2,5;late"
    grid = [list(rows[0]), *([datetime.fromisoformat(row["Day"]), *list(row.values())[1:]] for row in rows)]
    for upload in (
        file(text),
        file(json.dumps(rows), "t.json"),
        workbook(A=grid[:2], B=[grid[0], *grid[2:]]),
    ):
        table = load_table(upload)
        assert (table.columns, table.rows) == (("Day", "Code", "Minutes", "Note"), rows)
    assert load_table(file("Log\nOwner,Sam\n\nday,delay\nMon,5")).rows == ({"day": "Mon", "delay": 5},)
    assert load_table(file("north,1\nsouth,2")).rows[0] == {"column 1": "north", "column 2": 1}


def test_a_row_that_is_wider_than_the_header_is_refused():
    with pytest.raises(FileError, match="row 2: there are 3 cells"):
        load_table(file("a,b\nx,1,200\ny,2,300"))


def test_a_guessed_encoding_is_named():
    with pytest.warns(UserWarning, match="p.csv was read as GB18030"):
        load_facts(file("fact\n销量上升", encoding="gbk"))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.json", '[{"Body": "A van holds 9 kegs.", "Question": "How many in two?", "Ans": "18"}]'),
        ("p.csv", "题干,问题,答案\nA van holds 9 kegs.,How many in two?,18"),
        ("p.jsonl", '{"original_text": "A van holds 9 kegs. How many in two?", "golden": "18"}'),
        ("p.txt", "Homework 3\n\n1) A van holds 9 kegs.\nHow many in two?\nAns: 18"),
        ("p.txt", "1. A van holds 9 kegs.\n\nHow many in two?\nAnswer: 18"),
        ("p.txt", "A van holds 9 kegs.\nHow many in two?\nAnswer: 18"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*looks like a title")
def test_a_question_keeps_its_story(name, text):
    assert pairs(file(text, name)) == [("A van holds 9 kegs. How many in two?", 18)]


def test_a_column_that_may_be_the_story_or_the_answers_is_named():
    with pytest.warns(UserWarning, match='"setup" was not read'):
        load_problems(file("setup,question,answer\nA van holds 9 kegs.,How many in two?,18"))
    with pytest.raises(FileError, match='"value" may hold answers'):
        load_problems(file("question,value\nHow many?,18\nWhat share?,(1/4)"))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("f.txt", "Depot report, week 12\n{}.\n{}."),
        ("f.txt", "Depot report 2025-03-07\n\n{}\n{}"),
        ("f.txt", "第12周周报\n{}。\n{}。"),
        ("f.csv", "Depot report\n{}.\n{}."),
        ("f.txt", "Depot report\n{}\n{}"),
        ("f.txt", "仓库周报\n{}\n{}"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*looks like a title")
def test_a_title_is_not_a_fact(name, text):
    facts = ["Two vans were sold", "Ola will call the garage"]
    assert [fact.strip(".。") for fact in load_facts(file(text.format(*facts), name))] == facts


@pytest.mark.parametrize("first", ["Sales rose 5%", "Sold 40 bikes", "No running", "禁止吸烟"])
def test_an_item_that_only_lacks_its_stop_is_kept(first):
    assert load_facts(file(f"{first}\nCosts fell.\nRent rose.", "f.txt"))[0] == first


def test_a_listed_ban_does_not_become_an_order():
    text = "Guests must not:\n- Feed goats that are not penned\n\n## Please\n- Shut the gate"
    assert [rule.text for rule in load_rules(file(text, "r.md"))] == [
        "Guests must not: Feed goats that are not penned",
        "Please: Shut the gate",
    ]


@pytest.mark.parametrize(
    ("header", "cells", "values", "unit"),
    [
        ("wait", "9|Unknown|135|", [9, None, 135, None], None),
        ("wait", "9|待定|待定|待定|135", [9, None, None, None, 135], None),
        ("wait", "9 min|135 mins|42 min|2 h|5min", [9, 135, 42, 120, 5], "min"),
        ("wait (minutes)", "9|135|1.5 h", [9, 135, 90], "minutes"),
        ("wait", "9分钟|1小时|135分钟", [9, 60, 135], "分钟"),
        ("wait", "1h 30m|45m|20m", [90, 45, 20], "m"),
        ("wait", "9|135|~40|10-15", [9, 135, None, None], None),
        ("wait this week", "9 min|135 min", [9, 135], "min"),
        ("wait (s)", "9|2 min", [9, 120], "s"),
        ("sent", "1 box|1,200 boxes|3 boxes|4 kg", [1, 1200, 3, None], "boxes"),
        ("cost", "$5|$1.5k|€7", [5, 1500, None], "$"),
        ("when", "3 March|4 March", None, None),
        ("when", "9 am|11 am", None, None),
        ("seat", "12B|14B", None, None),
        ("line", "3号线|4号线", None, None),
        ("note", "late|wet|4", None, None),
    ],
)
@pytest.mark.filterwarnings("ignore:.*were set aside")
def test_a_column_of_numbers_with_gaps_or_units(header, cells, values, unit):
    table = load_table(file(f"site\t{header}\n" + "".join(f"Dock\t{cell}\n" for cell in cells.split("|"))))
    assert [row[header] for row in table.rows] == (values or cells.split("|"))
    assert (table.units.get(header), len(table.set_aside)) == (unit, None in (values or ()))


def test_a_unit_that_was_assumed_is_named():
    with pytest.warns(UserWarning, match="no unit were read as min"):
        assert [row["wait"] for row in load_table(file("wait\n9\n135\n42 min")).rows] == [9, 135, 42]


def test_the_table_and_its_view_say_what_was_set_aside():
    with pytest.warns(UserWarning):
        table = load_table(file("who,wait\nIda,4\nJo,TBC\nSubtotal,4\nKai,\nMax,8\nTotal,12 min\nMean,6\nMax,8"))
    assert [row["wait"] for row in table.rows] == [4, None, None, 8]
    assert len(table.set_aside) == 5
    assert table.set_aside[-1].endswith('count in no figure: "TBC" (row 3), blank (row 5).')
    assert "TBC" in log(table)._repr_html_()


def test_each_limit_is_named():
    book = workbook(A=[["question"], ["Q?"]])
    for upload, message in [
        (file("x" * 10_000_001), "larger than 10 MB"),
        (file("Why?\n" * 50_001), "50,000 rows"),
        (file("a," * 201), "200 columns"),
        (file("question\n" + "x" * 200_000), "a cell is longer"),
        (file("[" * 100_000, "p.json"), "nested"),
        (rewritten(book, b"<sheetData>", b"<sheetData>" + b" " * 20_000_000), "unpacks to more than 20 MB"),
    ]:
        with pytest.raises(FileError, match=message):
            load_problems(upload)


@pytest.mark.parametrize("piece", [" ", '" ', "-", "|", "1", ",", "(", "<!--", "\n "])
@pytest.mark.parametrize("name", ["p.csv", "p.md"])
def test_a_long_line_is_read_to_its_end_or_refused(name, piece):
    with suppress(FileError):
        assert load_problems(file("a\n" + piece * 50_000 + "x", name))[-1].question.endswith("x")


@pytest.mark.filterwarnings("ignore:.*was read as")
def test_random_files_come_back_whole():
    rng = random.Random(1)
    words = ["How", "many,", '"boxes"', "left;", "3", "1,000", "还剩多少个瓶子", "a|b", "two\nlines", "tab\there"]
    for _ in range(200):
        rows = [(f"{' '.join(rng.choices(words, k=4))}?", rng.randint(-9999, 9999) / 4) for _ in range(3)]
        text = io.StringIO()
        csv.writer(text, delimiter=rng.choice(",;\t")).writerows([("Question", "Answer"), *rows])
        assert pairs(file(text.getvalue(), encoding=rng.choice(["utf-8", "utf-16", "gbk"]))) == rows


@pytest.mark.filterwarnings("ignore:.*was (not read|read as|set aside)", "ignore:.*were set aside")
def test_damaged_files_raise_only_file_errors():
    rng = random.Random(2)
    pieces = [
        *',,;\t\n\n"|[]{}:-#',
        "question",
        "answer",
        "rule",
        "1",
        "1.234",
        "Why?",
        "null",
        '"a"',
        "---",
        "é",
    ]
    book = workbook(A=[["question", "answer"], *CLEAN]).content
    uploads = [Upload("p.xlsx", book[:at] + b"?" + book[at + 1 :]) for at in rng.sample(range(len(book)), 10)]
    for _ in range(800):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 10)))
        uploads.append(file(text, rng.choice(["p.csv", "p.md", "p.json"]), rng.choice(["utf-8", "cp1252"])))
    for upload in uploads:
        for load in LOADERS:
            with suppress(FileError):
                assert load(upload), upload.content


def test_openpyxl_is_imported_only_when_needed():
    code = "import sys, thinktwice.files; sys.exit('openpyxl' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.csv", "question,A,B,key\nLegs?,6,8,B"),
        ("p.csv", "question,Option 1,Option 2,answer\nLegs?,6,8,2"),
        ("p.csv", "题目,选项,答案\nLegs?,A) 6 B) 8,B"),
        ("p.json", '{"question": "Legs?", "choices": ["6", "8"], "answer": 1}'),
        ("p.json", '{"question": "Legs?", "choices": [6, 8], "answer": 8}'),
        ("p.json", '{"question": "Legs?", "options": ["(a) 6", "(b) 8"], "correct": "b"}'),
        ("p.json", '{"question": "Legs?", "choices": {"text": ["6", "8"], "label": ["A", "B"]}, "answerKey": "B"}'),
        ("p.md", "1. Legs?\n   - A) 6\n   - B) 8\n\n   **Answer:** B"),
        ("p.txt", "1. Legs?\nA) 6\nB) 8\n【答案】B\n【解析】4加4。"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*read as the first option")
def test_a_multiple_choice_question_keeps_its_options(name, text):
    assert pairs(file(text, name)) == [("Legs? A) 6 B) 8", 8)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.json", r'{"problem": "Count legs. How many?", "solution": "Two fours are $\\boxed{8}$, on 1 spider."}'),
        ("p.json", '{"question": "Count legs. How many?", "answer": "It has 4 + 4 = 8 legs."}'),
        ("p.json", '{"question": "Count legs. How many?", "answer": "4 + 4 = 8. So it has 8 legs on 2 sides."}'),
        ("p.json", '{"question": "Count legs. How many?", "answer": "Two rows of four make 8 legs."}'),
        ("p.json", '{"instruction": "Count legs.", "input": "How many?", "output": "8"}'),
        ("p.json", '{"instruction": "Count legs. How many?", "input": "", "output": "8"}'),
        ("p.json", '{"problem": "Count legs. How many?", "question": "Count legs. How many?", "answer": 8}'),
        ("p.json", '{"question": {"0": "Count legs. How many?"}, "answer": {"0": 8}}'),
        ("p.json", '{"columns": ["question", "answer"], "index": [0], "data": [["Count legs. How many?", 8]]}'),
        ("p.md", "1. Count legs. How many?\n\n## Answer key\n\n1. 8"),
        ("p.md", "## Problem 1\nCount legs.\n\nHow many?\n\n### Solution\nIt has 4 + 4 = 8."),
        ("p.md", "1. Count legs. How many?\n<details><summary>Answer</summary>8</details>"),
        ("p.txt", "1. Count legs. How many? Answer: 8"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*left out as titles")
def test_a_key_is_found_wherever_it_stands(name, text):
    assert pairs(file(text, name)) == [("Count legs. How many?", 8)]


def test_a_list_of_answers_must_match_the_questions():
    with pytest.raises(FileError, match="1 answers for 2 questions"):
        load_problems(file("1. Legs?\n2. Eyes?\n\nAnswers:\n1. 8", "p.txt"))


def test_a_long_json_list_with_a_gap_is_refused_and_not_cut_short():
    with pytest.raises(FileError, match="50,000 rows"):
        load_facts(file(json.dumps([None, *["Up"] * 50_005]), "p.json"))


def test_json_that_holds_only_invisible_marks_is_empty():
    with pytest.raises(FileError, match="is empty"):
        load_facts(file(" \ufeff", "p.json"))


def test_the_blanks_of_a_column_are_listed_once():
    assert len(load_table(file("who,wait\nIda,4\nJo,\nKai,9")).set_aside) == 1


def test_a_note_on_blanks_names_the_file_once_in_chinese_too(chinese):
    [note] = load_table(file("who,wait\nIda,4\nJo,\nKai,9", "log.csv")).set_aside
    assert note.count("log.csv") == 1


def test_a_decimal_mark_holds_for_its_column_on_every_sheet():
    book = workbook(A=[["who", "fee"], ["Ida", "2,5"]], B=[["who", "fee"], ["Jo", "1.234"], ["Kai", 1.234]])
    assert [row["fee"] for row in load_table(book).rows] == [2.5, 1234, 1.234]
