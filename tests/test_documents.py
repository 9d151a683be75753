"""From a document to passages that keep their heading and their lead-in."""

import io
import random
from contextlib import suppress

import docx
import pypdf
import pytest
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls
from test_ali_search import write_pdf

from thinktwice.ali import find_rules
from thinktwice.errors import FileError
from thinktwice.files import Passage, Upload, load_facts, load_table, read_passages

NESTED = [
    ("Guests must not:", "bring:"),
    ("Guests must not: bring:", "glass"),
    ("Guests must not: bring:", "dogs"),
    ("Guests must not:", "light fires"),
]


def read(text, name="a.md"):
    return read_passages(Upload(name, text.encode()))


def items(passages):
    return [(passage.lead, passage.text) for passage in passages if passage.item]


def saved(document):
    document.save(buffer := io.BytesIO())
    return Upload("a.docx", buffer.getvalue())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "It is a farm. Guests must not:\n\n- bring:\n  - glass\n  - dogs\n- light fires\n\nThank you."),
        ("a.md", "## Guests must not:\n1. bring:\n    * glass\n    * dogs\n2. light fires"),
        ("a.txt", "Guests must not:\n(a) bring:\n(i) glass\n(ii) dogs\n(b) light fires"),
        ("a.html", "<h3>Guests must not:</h3><ul><li>bring:<ul><li>glass<li><p>dogs</ul><li>light <b>fires</b></ul>"),
    ],
)
def test_an_item_keeps_every_lead_in_above_it(name, text):
    assert items(read(text, name)) == NESTED


def test_a_word_document_keeps_its_lists_tables_hyphens_and_insertions():
    document = docx.Document()
    document.add_heading("Farm")
    document.add_paragraph("Guests must not:")
    for text, depth in ("bring:", ""), ("glass", " 2"), ("dogs", " 2"), ("light fires", ""):
        document.add_paragraph(text, f"List Bullet{depth}")
    paragraph = document.add_table(1, 1).cell(0, 0).paragraphs[0]
    paragraph.add_run("Groups are 5")._r.append(OxmlElement("w:noBreakHyphen"))
    paragraph._p.append(inserted := OxmlElement("w:ins"))
    inserted.append(paragraph.add_run("10.")._r)
    passages = read_passages(saved(document))
    assert items(passages) == NESTED
    assert passages[-1] == Passage("Groups are 5-10.", "a.docx, Farm", "Farm", above=("Farm",))


@pytest.mark.parametrize(
    ("text", "lead"),
    [
        ("Never\n- Climb the hay", "Never"),
        ("The following are banned.\n\n- Climb the hay", "The following are banned."),
        ("Do not run.\n\n- Climb the hay", ""),
        ("Guests must not:\n- run\n\n# Fun\n- Climb the hay", ""),
        ("Guests must not:\n\nClimb the hay", "Guests must not:"),
    ],
)
def test_what_leads_a_list(text, lead):
    assert items(read(text))[-1] == (lead, "Climb the hay")


@pytest.mark.parametrize(
    "lines",
    [
        ["严禁携带易燃易爆物品以及各类宠物进入实验楼和图书馆", "不得在走廊停放自行车"],
        ["严禁携带易燃易爆物品以及各类宠物进入实验楼和图书馆", "不得在走廊停放自行车。"],
        ["Do not leave bags in the corridor, on the stairs or by any fire door", "No smoking"],
        ["no running", "no diving"],
        ["1.5 m is the least gap between desks."],
    ],
)
def test_rules_on_their_own_lines_stay_apart(lines):
    assert [passage.text for passage in read("\n".join(lines), "a.txt")] == lines


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("Report a spill to the\nSafety Officer.", "Report a spill to the Safety Officer."),
        ("Do not leave bags\nin the hall.", "Do not leave bags in the hall."),
        ("* Sharing a photo of\n  Members without asking", "Sharing a photo of Members without asking"),
        ("进入实验室之前，\n必须戴好护目镜。", "进入实验室之前，必须戴好护目镜。"),
    ],
)
def test_a_wrapped_line_is_joined(text, whole):
    assert [passage.text for passage in read(text)] == [whole]


def test_accents_and_terminal_colours_are_tidied():
    assert read("\x1b[31mNo cafe\u0301.\x1b[0m")[0].text == "No caf\u00e9."


def test_a_title_is_a_heading():
    passages = read("Rules that all guests must follow\n\nShut the gate.\n\nDo not run.", "a.txt")
    assert [(p.heading, p.text) for p in passages] == [
        ("Rules that all guests must follow", "Shut the gate."),
        ("Rules that all guests must follow", "Do not run."),
    ]


def test_a_large_page_is_refused_before_it_is_parsed():
    with pytest.raises(FileError, match="larger than 5 MB"):
        read("<p>Do not run.</p>" * 900_000, "a.html")


def test_a_page_that_never_closes_its_tags_is_read_to_the_end_or_refused():
    with pytest.raises(FileError, match="nested too deeply"):
        read("<p>Walk." + "<font>" * 3000 + "<p>Do not run.", "a.html")
    assert read("<font>" * 600 + "<p>Walk.</html><p>Do not run.", "a.html")[-1].text == "Do not run."


def test_any_text_gives_passages_or_a_file_error():
    rng = random.Random(1)
    pieces = [
        *"\n\n\n #-*:。|\t\x0c",
        "===",
        "1.",
        "(a) ",
        "Run",
        "不得",
        "<li>",
        "<ul>",
        "</p>",
        "<head>",
        "<b hidden>",
    ]
    for _ in range(400):
        with suppress(FileError):
            assert read("".join(rng.choices(pieces, k=10)), rng.choice(["a.md", "a.html"]))


@pytest.fixture
def clauses(server, model):
    """What the judge is asked about. It takes every clause for a rule."""
    server.judge = lambda clause: "rule" if clause.isascii() else "是"
    return lambda upload: [rule.text for rule in find_rules(upload, model=model).rules]


@pytest.mark.parametrize(
    ("name", "text", "named"),
    [
        ("a.md", "Leave by ~~nine~~ ten.", "nine"),
        ("a.md", "Leave by <!-- not\nnine --> [ten](https://example.org/9).", "not nine"),
        ("a.md", "---\nby: nine\n---\nLeave by [ten][a].\n\n[a]: https://example.org\n\n![Nine](a.png)", "by: nine"),
        ("a.md", "> [!NOTE]\n> Leave by\n> ten.[^1]\n\n[^1]: It was nine.", "It was nine"),
        ("a.md", "Leave by ten.\n\n```sh\nsleep 9\n```", "sleep 9"),
        ("a.html", "<p>Leave by <strike>nine</strike><br>ten.", "nine"),
        ("a.html", "<p>Leave by <i style='text-decoration: line-through'>nine</i> ten.", "nine"),
        ("a.html", "<p>Leave by ten.<p style='display: none'>Or nine.", "Or nine"),
    ],
)
def test_what_is_not_text_is_left_out_and_named(name, text, named):
    with pytest.warns(UserWarning, match=f"{name}: left out as .*{named}"):
        assert [passage.text for passage in read(text, name)] == ["Leave by ten."]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.md", "# Gym\n## Banned\n### Sauna\n- Wear boots.", ["Banned: Sauna: Wear boots."]),
        ("a.md", "# Unwelcome\n## Sauna\n- Wear boots.", ["Unwelcome: Sauna: Wear boots."]),
        ("a.md", "Never:\n### Sauna\n- Eat\n### Pool\n- Run", ["Never: Sauna: Eat", "Never: Pool: Run"]),
        ("a.txt", "Never:\nAt night:\n- Sing", ["Never: At night: Sing"]),
        ("a.md", "## Don'ts\nSay that a guest must go.", ["Don'ts: Say that a guest must go."]),
        ("a.md", "**Never**\n- Park here. Block the gate.", ["Never: Park here. Block the gate."]),
        ("a.md", "Never:\n- run\n\nIt is wet.\n\n- dive", ["Never: run", "Never: It is wet.", "Never: dive"]),
        ("a.md", "| Do | Don't |\n|-|-|\n| Sit | Run |\n| | Dive |", ["Do: Sit", "Don't: Run", "Don't: Dive"]),
        ("a.md", "| 可以 | 禁止 |\n|-|-|\n| 喝水 | 吃东西 |", ["可以： 喝水", "禁止： 吃东西"]),
        ("a.md", "| # | Thing | Allowed |\n|-|-|-|\n| 1 | Dogs | No |", ["Thing: Dogs; Allowed: No"]),
        ("a.html", "<table><tr><th>Do<td>Sit<tr><th>Don't<td>Run</table>", ["Do: Sit", "Don't: Run"]),
        (
            "a.html",
            "<table><tr><th>Area<th>Do<th>Don't<tr><td rowspan=2>Pool<td><td>Run<tr><td>Swim<td></table>",
            ["Don't: Pool: Run", "Do: Pool: Swim"],
        ),
        ("a.html", "<dl><dt>Not allowed<dd>Bring glass.</dl>", ["Not allowed: Bring glass."]),
        ("a.html", "<details><summary>Never</summary>Leave the gas on.</details>", ["Never: Leave the gas on."]),
        (
            "a.txt",
            "Wear safety equip-\nment in the first-\naid room.",
            ["Wear safety equipment in the first-aid room."],
        ),
        ("a.md", "Guests must hand in their keys before they leave\nBlock B.", None),
    ],
)
def test_a_clause_keeps_its_headings_lead_in_and_column(clauses, name, text, expected):
    assert clauses(Upload(name, text.encode())) == (expected or [text.replace("\n", " ")])


def test_words_struck_out_tables_and_text_boxes_in_word(clauses):
    document = docx.Document()
    document.styles.add_style("Withdrawn", 2).font.strike = True
    document.sections[0].footer.paragraphs[0].text = "Draft two"
    paragraph = document.add_paragraph("Guests must ")
    paragraph.add_run("not ").font.strike = True
    paragraph.add_run("ever ").font.double_strike = True
    paragraph.add_run("at all ", "Withdrawn")
    paragraph.add_run("secretly ").font.hidden = True
    box = "<w:txbxContent><w:p><w:r><w:t>Shut the gate.</w:t></w:r></w:p></w:txbxContent>"
    both = f"<AlternateContent><Choice>{box}</Choice><Fallback>{box}</Fallback></AlternateContent>"
    paragraph._p.append(parse_xml(f"<w:r {nsdecls('w')}>{both}</w:r>"))
    paragraph.add_run("knock.").font.strike = False
    table = document.add_table(2, 2)
    for cell, text in zip(table._cells, ["Do", "Don't", "Sit", "Run"], strict=True):
        cell.text = text
    table.cell(1, 1).add_paragraph("Dive")
    with pytest.warns(UserWarning) as caught:
        found = clauses(saved(document))
    assert found == ["Guests must knock.", "Shut the gate.", "Do: Sit", "Don't: Run", "Don't: Dive"]
    told = " ".join(str(warning.message) for warning in caught)
    assert all(f'"{words}"' in told for words in ("not", "secretly", "Draft two", "Do | Don't"))


def test_a_word_table_with_merged_cells_is_a_table():
    document = docx.Document()
    table = document.add_table(3, 2)
    for cell, text in zip(table._cells, ["site", "minutes", "Dock", "4", "", "9"], strict=True):
        cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    assert load_table(saved(document)).rows == ({"site": "Dock", "minutes": 4}, {"site": "Dock", "minutes": 9})


def test_the_look_alikes_that_a_browser_prints_into_a_pdf_are_read_as_plain_characters(tmp_path, monkeypatch):
    write_pdf(tmp_path / "a.pdf")
    printed = "禁\u2f4c在\u2ed4\u2f1d停\u2ecb。\nDo not block the o\ufb03ce door."
    monkeypatch.setattr(pypdf.PageObject, "extract_text", lambda page: printed)
    found = [passage.text for passage in read_passages(tmp_path / "a.pdf")]
    assert found == ["禁止在门口停车。", "Do not block the office door."]


def test_a_sentence_crosses_the_pages_of_a_pdf(tmp_path):
    writer = pypdf.PdfWriter()
    for number, lines in enumerate([["Do not leave bi-", "cycles in the"], ["hall.", "Do not run."]], 1):
        write_pdf(tmp_path / "page.pdf", ["Hall handbook", *lines, f"Page {number}"])
        writer.append(tmp_path / "page.pdf")
    writer.write(tmp_path / "a.pdf")
    with pytest.warns(UserWarning, match="page headers.*Hall handbook"):
        found = [(passage.text, passage.source) for passage in read_passages(tmp_path / "a.pdf")]
    assert found == [("Do not leave bicycles in the hall.", "a.pdf, page 1"), ("Do not run.", "a.pdf, page 2")]


@pytest.mark.parametrize(
    ("name", "text", "facts"),
    [
        ("a.md", "# Week 9\n## Till\n- Down 2 h\n## Site\n- Up", ["Till: Down 2 h", "Site: Up"]),
        ("a.html", "<h1>Week 9</h1><h2>Till</h2><ul><li>Down 2 h</ul>", ["Till: Down 2 h"]),
        ("a.md", "- Till\n  - down 2 h\n- Till rolls ran out.", ["Till: down 2 h", "Till rolls ran out."]),
        ("a.md", "## Till\n- Till rolls ran out.", ["Till rolls ran out."]),
        ("a.txt", "Done:\nPaint\nPlanned:\nPave", ["Done: Paint", "Planned: Pave"]),
        ("a.md", "- [x] Paint\n- [ ] Pave\n- [ ] 铺路", ["Done: Paint", "Not done: Pave", "未完成： 铺路"]),
        ("a.html", "<ul><li><input type=checkbox checked> Paint<li>☐ Pave</ul>", ["Done: Paint", "Not done: Pave"]),
        ("a.md", "We sold 2*3*4 of <item>, as a<b and c>d.", ["We sold 2*3*4 of <item>, as a<b and c>d."]),
    ],
)
@pytest.mark.filterwarnings("ignore:.*left out as titles")
def test_a_fact_keeps_its_subject_and_its_tick(name, text, facts):
    assert load_facts(Upload(name, text.encode())) == facts


def test_a_markdown_row_never_loses_a_cell():
    with pytest.raises(FileError, match="line 3: this row has more cells"):
        read("| a | b |\n|---|---|\n| x | y | z |")
