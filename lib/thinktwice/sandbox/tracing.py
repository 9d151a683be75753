"""Make a program report its steps, by adding calls to `guest/steps.py` and `guest/loops.py`."""

import ast

from .guest_files import guest_source
from .trees import call, own_scope, replace_statements

FIRST_STEPS = 200  # all of these are shown
MAX_STEPS = 300_000  # up to here, each line's last value is shown too
LOOPS = (ast.For, ast.While)


def add_steps(tree: ast.Module, nodes: list[ast.AST], wanted: list[int]) -> list[str]:
    """Rewrite the nodes in place, and return the lines that must go above them."""
    match tree.body:
        case [*_, ast.Expr() as last]:
            last.value = call("_tt_last", ast.Constant(last.lineno), last.value)
    # A class body may hold only assignments and methods.
    replace_statements([node for node in nodes if not isinstance(node, ast.ClassDef)], _traced)
    reporters = f"_tt_reporters({FIRST_STEPS}, {MAX_STEPS}, set({wanted}), print, repr, type)"
    return [*guest_source("steps.py").splitlines(), f"_tt_step, _tt_last, _tt_finish = {reporters}"]


def _traced(statement: ast.stmt) -> list[ast.stmt]:
    line = statement.lineno
    match statement:
        case ast.Assign(targets):
            return [statement, *_reports(line, *targets)]
        case ast.AugAssign(target) | ast.AnnAssign(target, value=ast.expr()):
            return [statement, *_reports(line, target)]
        case ast.For(target):
            statement.body[:0] = _reports(line, target)
        case ast.Return(value):
            statement.value = _step(line, "return", value or ast.Constant(None))
    return [statement]


def _reports(line: int, *targets: ast.expr) -> list[ast.stmt]:
    """One statement for each variable that was set. No part of a target is evaluated again."""
    names = dict.fromkeys(_variables(*targets))
    return [ast.Expr(_step(line, name, ast.Name(name, ast.Load())), lineno=line) for name in names]


def _variables(*targets: ast.expr) -> list[str]:
    """`a, b[i]` gives "a" and "b"."""
    names = []
    for target in targets:
        match target:
            case ast.Name(name):
                names.append(name)
            case ast.Tuple(parts) | ast.List(parts):
                names += _variables(*parts)
            case ast.Subscript(owner) | ast.Starred(owner):
                names += _variables(owner)
    return names


def _step(line: int, name: str, value: ast.expr) -> ast.Call:
    return call("_tt_step", ast.Constant(line), ast.Constant(name), value)


def watch_loops(nodes: list[ast.AST]) -> list[str]:
    """Make each loop say when it starts and ends, and return the imports that this needs."""
    if not any(isinstance(node, LOOPS) for node in nodes):
        return []
    replace_statements(nodes, _watched)
    return ["from _tt_loops import enter as _tt_enter, leave as _tt_leave"]


def _watched(statement: ast.stmt) -> list[ast.stmt]:
    if not isinstance(statement, LOOPS):
        return [statement]
    line = statement.lineno
    enter, leave = call("_tt_enter", ast.Constant(line)), call("_tt_leave", ast.Constant(line))
    for inner in own_scope(statement):  # not try/finally, which would lose the line of an error
        if isinstance(inner, ast.Return):  # `return x` becomes `return leave(line) or x`
            inner.value = ast.BoolOp(ast.Or(), [leave, inner.value or ast.Constant(None)])
    return [ast.Expr(enter, lineno=line), statement, ast.Expr(leave, lineno=line)]
