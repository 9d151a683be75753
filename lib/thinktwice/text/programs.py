"""Find the Python program in a chat reply."""

import ast
import builtins
import html
import re
import textwrap
from collections.abc import Iterator

from ..sandbox.trees import parse

_FENCE = re.compile(r"(?P<before>.*?)(?:```+|~~~+)(?P<after>.*)")
_HTML_CODE = re.compile(r"(?m)^(?:<pre>)?<code(?: [^<>]{0,80})?>((?:(?!</?code\b)[\s\S])+)</code>(?:</pre>)?")
_PYTHON_TAG = re.compile(r"\{?\.?(?:i?python|py)[\d.]*\b\}?", re.IGNORECASE)
_NOT_PROGRAMS = {"output", "result", "stdout", "json", "math", "latex"}
_SHELL = re.compile(r"\s*(?:[$%!] ?)?(?:pip3?|python3?|conda|cd) [^=]|\s*Traceback ")
_SAYS_OUTPUT = re.compile(r"(?:outputs?|prints?|输出|结果)(?: is| will be| would be|[是为]|如下)?\W{0,5}$", re.I)
_CODE = re.compile(
    r"""[^\W\d][\w.\[\]'"]*(?:,\ ?\w+)*\ *(?:[-+*/%]|//|\*\*)?=(?!=)
    | (?:def|class)\ \w+\ ?[(:] | import\ [\w.]+(?:$|,|\ as\ ) | from\ [\w.]+\ import\ | [a-z_][\w.]*\(
    | (?:for|while|if|elif|else|try|except|finally|with)\b[^#]*:\ *(?:\#.*)?$ | return\b""",
    re.VERBOSE,
)
_SHOWS_RESULT = re.compile(r"\bprint\(|^(?:answer|ans) ?=|^def solution", re.MULTILINE)
_LITERALS = (ast.Constant, ast.List, ast.Dict, ast.Tuple)
_PROSE = re.compile(r"[A-Za-z\d]+,? [A-Za-z]+[ .]|\d [A-Za-z]{3}|[。，]|\D\.$")


def find_program(text: str) -> str | None:
    """Return the program in a reply, or None if it is all prose.

    Broken code is returned as it is, so that running it reports the model's own mistake.
    """
    text = text.replace("\r\n", "\n").replace("\u00a0", " ").lstrip("\ufeff")
    text = _HTML_CODE.sub(lambda code: f"\n```\n{html.unescape(code[1])}\n```\n", text.rpartition("</think>")[2])
    parts = list(_split(text))
    blocks = [_without_prompts(body) for tag, body in parts if tag is not None and _is_program(tag, body)]
    blocks = blocks or [block for tag, body in parts if tag is None for block in _unfenced(body)]
    blocks = blocks or re.findall(r"`((?:print\(|answer ?=)[^`\n]{1,200})`", text)
    program = ""
    for block in blocks[-50:]:
        program = _combine(program, block) if program else block
    return _with_result(program) if program else None


def _with_result(program: str) -> str:
    """A program that works out its result but never shows it gets a last line that does."""
    tree = _parse(program)
    if not tree or not tree.body or re.search(r"(?m)^\s*(?:answer|ans)\b|^def solution|^print\(", program):
        return program
    match tree.body[-1]:
        case ast.FunctionDef(name=name, args=ast.arguments(args=[], posonlyargs=[], kwonlyargs=[])):
            return f"{program}\n\n{name}()"
        case ast.Assign([ast.Name(name)], value) if "print(" not in program and not isinstance(value, _LITERALS):
            return f"{program}\n{name}"
    return program


def _split(text: str) -> Iterator[tuple[str | None, str]]:
    """Yield (language, body) for each fenced block, and (None, body) for the text between."""
    tag: str | None = None
    lines: list[str] = []
    for line in text.split("\n"):
        fence = _FENCE.match(line)
        in_code = tag is not None and fence and fence["before"].strip() and fence["after"].strip()
        if not fence or in_code:
            lines.append(line)
            continue
        body, after = _tidy([*lines, fence["before"]]), fence["after"].strip()
        yield tag, body
        lines = []
        if python := _PYTHON_TAG.match(after):
            tag, after = "python", after[python.end() :].strip()
        elif tag is not None:
            tag, after = None, ""
        elif re.fullmatch(r"[\w+#-]*", after):
            tag, after = after.lower() or ("output" if _SAYS_OUTPUT.search(body[-60:]) else ""), ""
        else:
            tag = ""
        if "```" in after:  # the whole block is on one line
            yield tag, after.partition("```")[0].strip()
            tag = None
        elif _CODE.match(after) and not after.startswith(("title=", "filename=")):
            lines.append(after)
    yield tag, _tidy(lines)


def _tidy(lines: list[str]) -> str:
    return textwrap.dedent("\n".join(lines)).strip("\n").rstrip()


def _is_program(tag: str, body: str) -> bool:
    if not body or tag in _NOT_PROGRAMS or _SHELL.match(body):
        return False
    if tag == "python":
        return True
    lines = _without_prompts(body).split("\n")
    is_sum = bool(re.fullmatch(r"[\d\s.()]+[-+*/][-+*/\d\s.()]+", body))
    return is_sum or any(_is_code(line) for line in lines)


def _without_prompts(block: str) -> str:
    """Turn a `>>>` transcript into the lines that were typed."""
    if not block.startswith(">>> "):
        return block
    return "\n".join(line[4:] for line in block.split("\n") if line.startswith((">>> ", "... ")))


def _is_code(line: str) -> bool:
    line = line.strip()[:500]
    if not _CODE.match(line):
        return False
    if _parse(f"{line} pass" if line.endswith(":") else line) or line.startswith(("elif ", "except ")):
        return True
    return not _PROSE.search(re.split("[#'\"]", line)[0])


def _unfenced(text: str) -> Iterator[str]:
    """Yield each run of code lines, with the comments, indented lines and open brackets it takes along."""
    run: list[str] = []
    has_code = in_string = False
    depth = indent = 0
    for line in [*_without_prompts(text).split("\n"), None]:
        if line is not None:
            bare, margin = line.strip(), len(line) - len(line.lstrip())
            is_code = _is_code(line)
            follows = has_code and (in_string or depth > 0 or margin > indent or _is_statement(bare))
            if is_code or follows or not bare or re.match(r"#(?!#)", bare):
                indent = indent if has_code else margin
                has_code |= is_code
                in_string ^= line.count('"""') % 2 == 1
                code = re.sub(r"\"[^\"]*\"|'[^']*'|#.*", "", line)
                depth = max(0, depth + sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))) if bare else 0
                run.append(line)
                continue
        if has_code:
            yield _tidy(run)
        run, has_code, depth = [], False, 0


def _is_statement(line: str) -> bool:
    """Whether a line such as `total` or `a + b` can end a program. A bare `693` is its output."""
    return bool(re.match(r"[a-z_(@]", line)) and ":" not in line and _parse(line[:500]) is not None


def _combine(program: str, block: str) -> str:
    """Join a block that continues the program; let one that starts afresh replace it."""
    earlier, later = _parse(program), _parse(block)
    if later is None and not any(map(_is_code, block.split("\n"))):
        return program  # output, in a block marked as Python
    if later is None:
        return block if earlier is None or _assigned(block) & _assigned(program) else f"{program}\n\n{block}"
    if all(isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) for node in later.body):
        return program
    names, repeats = _assigned(program), _assigned(block) & _assigned(program)
    starts_afresh = _SHOWS_RESULT.search(block) and (repeats or _SHOWS_RESULT.search(program))
    replaces = earlier is None or starts_afresh or repeats == names != set()
    if replaces and not _needs(later) and (_assigned(block) or not names):
        return block
    return f"{program}\n\n{block}"


def _assigned(code: str) -> set[str]:
    return {a or b for a, b in re.findall(r"^(?:def (\w+)|(\w+) ?=(?!=))", code, re.MULTILINE)}


def _needs(tree: ast.Module) -> set[str]:
    """The names that code reads without setting them first."""
    known, needs = set(dir(builtins)), set[str]()
    for statement in tree.body:
        nodes = list(ast.walk(statement))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        reads = {name.id for name in names if isinstance(name.ctx, ast.Load)}
        sets = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        sets |= {node.arg for node in nodes if isinstance(node, ast.arg)}
        sets |= {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
        sets |= {node.asname or node.name.split(".")[0] for node in nodes if isinstance(node, ast.alias)}
        if isinstance(statement, ast.AugAssign):
            needs |= (reads | sets) - known
        elif isinstance(statement, ast.Assign) and not any(isinstance(n, ast.comprehension) for n in nodes):
            needs |= reads - known
        else:
            needs |= reads - sets - known
        known |= sets
    return needs


def _parse(code: str) -> ast.Module | None:
    try:
        return parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
