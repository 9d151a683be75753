"""Rewrite a program for the interpreter. It is parsed here, but never run here."""

import ast
import difflib
import re
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass

from ..language import phrase
from . import imports, laziness, method_values, tracing
from .results import Stopped
from .trees import Names, own_scope, parse, replace_statements

MAX_SOURCE = 100_000
KEEP_SOLUTION = ["_tt_kept = []", "def _tt_keep(value):", " _tt_kept[:] = [value]", " return value"]


@dataclass(frozen=True)
class Prepared:
    """The user's `code`, and the `source` that runs in its place: a header, `tree`, and a footer."""

    code: str
    source: str
    tree: ast.Module
    header_lines: int
    inputs: dict[str, object]
    warning: str | None
    ends_with_call: bool

    def original_line(self, line: int) -> int | None:
        """Where the statement on `line` of the source starts in the user's code."""
        rewritten = parse(ast.unparse(self.tree))
        for old, new in zip(_statements(self.tree), _statements(rewritten), strict=False):
            if any(part.lineno == line - self.header_lines for part in (new, *getattr(new, "decorator_list", ()))):
                return old.lineno
        return None


def prepare(code: str, inputs: Mapping[str, object], wanted: list[int] | None) -> Prepared:
    """The program to run, traced unless `wanted` is None. Raises `Stopped` if it is not readable Python."""
    if not isinstance(code, str):
        raise Stopped("error", f"The program must be text, not {type(code).__name__}.")
    if len(code) > MAX_SOURCE:
        raise Stopped("error", phrase("The program is longer than the limit of {most:,} characters.", most=MAX_SOURCE))
    if bad := re.search("[\0\ud800-\udfff]", code):
        line = code.count("\n", 0, bad.start()) + 1
        raise Stopped("error", f"SyntaxError: invalid character U+{ord(bad[0]):04X}", line)
    try:
        return _rewrite(code, parse(code.removeprefix("\ufeff")), inputs, wanted)
    except SyntaxError as error:
        raise Stopped("error", f"{type(error).__name__}: {error.msg}", error.lineno) from None
    except (RecursionError, MemoryError):
        raise Stopped("error", phrase("The program is nested too deeply to read.")) from None
    except ValueError:
        raise Stopped("unsupported", phrase("The sandbox does not support a literal in this program.")) from None


def _rewrite(code: str, tree: ast.Module, inputs: Mapping[str, object], wanted: list[int] | None) -> Prepared:
    nodes = list(ast.walk(tree))
    names = Names(nodes)
    names.bound.update(inputs)
    _reject_silent_differences(tree, names)
    replace_statements(nodes, lambda statement: [imports.without_unused(statement, names)])
    header = imports.preloads(nodes, names.read.difference(inputs))
    header += method_values.adapt(nodes, names)
    header += laziness.adapt(tree, nodes, names, inputs)
    last = next(reversed(tree.body), None)
    ends_with_call = isinstance(last, ast.Expr) and isinstance(last.value, ast.Call)
    if wanted is not None:
        header += tracing.add_steps(tree, nodes, wanted)
    header += [*tracing.watch_loops(nodes), "_tt_value = _tt_expression = None"]
    if isinstance(last, ast.Expr):
        tree.body[-1] = ast.Assign([ast.Name("_tt_expression", ast.Store())], last.value, lineno=last.lineno)

    footer = ["pass"]
    if solutions := [node for node in own_scope(tree) if isinstance(node, ast.FunctionDef) and node.name == "solution"]:
        _keep_solution_results(solutions, nodes)
        header += KEEP_SOLUTION
        footer = ["if not _tt_kept: _tt_keep(solution())", "_tt_value = _tt_kept[0]"]
    for name in ("ans", "answer"):
        if name in names.assigned:
            footer = [f"try: _tt_value = {name}", "except NameError:", *(f" {line}" for line in footer)]
    source = "\n".join([*header, ast.unparse(tree), *footer, "(_tt_value, _tt_expression)"])
    return Prepared(code, source, tree, len(header), dict(inputs), _misspelt_answer(names), ends_with_call)


def _reject_silent_differences(tree: ast.Module, names: Names) -> None:
    """Stop at the things that the interpreter would accept, but not treat as Python does."""
    for statement in own_scope(tree):
        if isinstance(statement, ast.Return):
            raise Stopped("error", "SyntaxError: 'return' outside function", statement.lineno)
    if "__bool__" in names.defined:
        raise Stopped("unsupported", phrase("The sandbox does not support __bool__ methods."))


def _keep_solution_results(solutions: list[ast.FunctionDef], nodes: list[ast.AST]) -> None:
    """Remember the program's own call to `solution`, so that it need not run twice."""
    inside = {node for solution in solutions for node in ast.walk(solution)}
    for node in nodes:
        match node:
            case ast.Call(ast.Name("solution")) if node not in inside:  # it becomes `_tt_keep(solution(...))`
                node.args, node.keywords = [copy(node)], []
                node.func = ast.Name("_tt_keep", ast.Load())


def _misspelt_answer(names: Names) -> str | None:
    for name in sorted(names.assigned - names.read - {"answer"}):
        if difflib.get_close_matches(name.lower(), ["answer"], cutoff=0.8):
            return phrase("The program sets {name} and never uses it. Did you mean answer?", name=name)
    return None


def _statements(tree: ast.Module) -> list[ast.stmt]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]
