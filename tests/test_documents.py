"""From a document to passages that keep their heading and their lead-in."""

import io
import random
from contextlib import suppress

import docx
import pytest
from docx.oxml import OxmlElement

from thinktwice.errors import FileError
from thinktwice.files import Passage, Upload, read_passages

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
    assert passages[-1] == Passage("Groups are 5-10.", "a.docx, Farm", "Farm")


@pytest.mark.parametrize(
    ("text", "lead"),
    [
        ("**Never**\n- Climb the hay", "Never"),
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
