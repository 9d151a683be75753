"""Read a document as a list of problems, rules or facts, or as its tables."""

import re
from dataclasses import replace

from ..language import language_of, phrase, t
from .documents import Document
from .headers import is_known, names_a_list, rank
from .lines import ANSWER, NEGATION, WORKING, could_be_title, kind_of, says_something, under
from .markup import Element
from .outline import TYPED, Block, outline
from .sheets import Sheet
from .tree import grid_of, holds_data, left_out, line_of, text_of

_BOX = re.compile(r"\[([ xX])\] ?")
_STATUS = {"en": ("Done", "Not done"), "zh": ("已完成", "未完成")}
_KEY = re.compile(rf"(?:^|(?<=[.?!。？）)=_]) ?)(?:{ANSWER})", re.MULTILINE)
_WORKING = re.compile(rf"(?:^|(?<=[\d.?。？]) )(?:{WORKING})", re.MULTILINE)


def document_sheets(document: Document, kind: str) -> list[Sheet]:
    """The tables that have a column of this kind. If there is none, the text as one list."""
    name, tables = document.name, list(filter(holds_data, document.tree.iter("table")))
    sheets = [_table_sheet(name, table, str(place) if tables[1:] else "") for place, table in enumerate(tables, 1)]
    named = kind == "table" or any(rank(cell, kind) for sheet in sheets for row in sheet.rows[:1] for cell in row.cells)
    if named or (sheets and kind == "question"):
        for table in tables:
            table.drop_tree()
        rest = outline(name, document.tree)
        if kind != "table" and (listed := [block for block in rest if block.bullet]):
            message = t("there is a list as well as a table. Keep one of them in this file.")
            raise Sheet(name, unit="line").error(message, listed[0].line)
        left_out(name, phrase("text outside the table"), [block.text for block in rest])
        return sheets
    blocks = outline(name, document.tree)
    sheet = Sheet(name, unit="line" if any(block.line for block in blocks) else "item", listed=True)
    labels = _labels(name, blocks)
    if kind == "question":
        rows = _problems(sheet, [block for block in blocks if block.bullet or block not in labels])
    else:
        rows = {block: [_statement(block, labels, kind)] for block in blocks if block not in labels}
    return [sheet.fill((block.line or number, rows[block]) for number, block in enumerate(rows, 1))]


def _table_sheet(file: str, table: Element, name: str) -> Sheet:
    sheet = Sheet(file, name, unit="line" if line_of(table) else "row")
    rows = []
    for number, row in enumerate(grid_of(table), 1):  # a cell that spans columns counts in the first
        cells = ["" if cell in row[:place] else text_of(cell) for place, cell in enumerate(row)]
        rows.append((line_of(row[0]) or number, cells))
    return sheet.fill(rows)


def _labels(name: str, blocks: list[Block]) -> dict[Block, str]:
    """The blocks that only name what is under them, each with the words that it lends. A title lends none."""
    parents = {outer for block in blocks for outer in block.above}
    labels = {}
    for block in parents.union(blocks):
        is_name = could_be_title(block.text) and not (block.bullet and says_something(block.text))
        if block in parents and (block.level or block.has_colon or is_name):
            labels[block] = block.text
        elif block.level and not says_something(block.text) and not block.has_stop:
            labels[block] = ""
    for first in blocks[:1]:
        is_section = (1 < first.level < TYPED or first.has_colon) and not re.search(r"\d", first.text)
        is_title = first in labels and all(first in block.above for block in blocks[1:])
        if is_known(first.text) or (is_title and (names_a_list(first.text.rstrip(":：")) or not is_section)):
            labels[first] = first.text if NEGATION.search(first.text) else ""
    left_out(name, phrase("titles"), [block.text for block in blocks if labels.get(block) == ""])
    return labels


def _statement(block: Block, labels: dict[Block, str], kind: str) -> str:
    """Under "Billing", "Down for an hour" is about billing. Under "Members must not:", "Dive" is a ban."""
    above = [labels[outer] for outer in block.above if labels.get(outer) and labels[outer] not in block.text]
    text = block.text
    if box := _BOX.match(text):
        text = text[box.end() :]
        if kind == "fact":
            above.append(_STATUS[language_of(text)][box[1] == " "])
    if kind == "rule" and NEGATION.match(text):
        return text
    return under(above, text)


def _problems(sheet: Sheet, blocks: list[Block]) -> dict[Block, list[str]]:
    """By its first block, each question with its options, and the answer that follows it or is listed at the end."""
    groups: list[list[Block]] = []
    keys = []
    for block in blocks:
        is_key = groups and _is_key(block, groups[-1][0])
        if is_key and block.bullet.strip():
            keys.append(block)
        elif is_key:  # under its own "Answer" or "Solution"
            groups[-1].append(replace(block, text=f"Solution: {block.text}"))
        elif groups and _belongs(block, groups[-1]):
            groups[-1].append(block)
        else:
            groups.append([block])
    problems = {group[0]: _split(group) for group in groups}
    if keys and len(keys) != len(groups):
        message = t("there are {keys} answers for {count} questions. Give one for each, in order.")
        raise sheet.error(message.format(keys=len(keys), count=len(groups)), keys[0].line)
    for cells, key in zip(problems.values(), keys, strict=False):
        cells[1] = key.text
    return problems


def _is_key(block: Block, problem: Block) -> bool:
    return not block.asks and any(rank(outer.text, "answer") for outer in block.above if outer not in problem.above)


def _belongs(block: Block, group: list[Block]) -> bool:
    """Whether a block goes on with the problem above it."""
    first, last = group[0], group[-1]
    is_option = _is_lettered(block) and not _is_lettered(first)
    if is_option or 0 < first.depth < block.depth or block.answers:
        return True
    if block.bullet or any(outer.level and outer not in first.above for outer in block.above):
        return False
    if any(outer.level and re.search(r"\d", outer.text) and is_known(outer.text) for outer in first.above):
        return True  # all under "Problem 2"
    is_answered = any(earlier.answers for earlier in group)
    ends_a_story = block.asks and last.text.endswith((".", "。")) and not is_answered
    if not first.bullet:
        return ends_a_story and block.tight
    if block.asks and (is_answered or last.asks):
        return False
    return is_answered or ends_a_story or block.tight or block.depth > 0


def _is_lettered(block: Block) -> bool:
    return "a" in kind_of(block.bullet)


def _split(group: list[Block]) -> list[str]:
    """The question and the answer. A worked solution serves as the answer if there is no other."""
    leads = [outer.text for outer in group[0].above if outer.introduces and not is_known(outer.text)]
    lines = [f"{block.bullet} {block.text}" if _is_lettered(block) else block.text for block in group[1:]]
    question, *answers = _KEY.split("\n".join([group[0].text, *lines]), maxsplit=1)
    question, *working = _WORKING.split(question, maxsplit=1)
    answer = _WORKING.sub("", "".join(working))
    if answers:
        answer = _WORKING.split(answers[0].strip())[0].partition("\n")[0]
    return [" ".join([*leads, *question.split()]), answer]
