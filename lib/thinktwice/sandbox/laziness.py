"""Make iterators lazy, as they are in Python, by adding calls to `guest/iterators.py`.

The interpreter turns a generator expression, `zip`, `enumerate` and a few others into lists. Those can be read
twice, and they are filled too early.
"""

import ast
import re
from ast import walk
from collections.abc import Collection

from ..language import phrase
from .results import Stopped
from .trees import Names, call, parse

STAND_INS = {"zip": "zip", "enumerate": "enumerate", "reversed": "reverse"}
GIVE_ITERATORS = {"finditer", "elements"}
READ_EVERYTHING = {"sum", "list", "tuple", "set", "frozenset", "dict", "sorted", "min", "max"}
READ_AT_ONCE = {*READ_EVERYTHING, "any", "all", "next"}


def adapt(tree: ast.Module, nodes: list[ast.AST], names: Names, inputs: Collection[str]) -> list[str]:
    """Rewrite `tree` in place, and return the imports that it now needs."""
    used = set(names.read)
    if used & {"eval", "exec"}:
        _reject_iterators_in_text(nodes)
        used |= STAND_INS.keys()
    needed = [f"{ours} as {name}" for name, ours in STAND_INS.items() if name in used and name not in inputs]
    if any(isinstance(node, ast.GeneratorExp) or _name(node) in GIVE_ITERATORS for node in nodes):
        _Lazy(names).visit(tree)
        needed.append("generator as _tt_generator, once as _tt_once, search as _tt_search")
    return [f"from _tt_iterators import {name}" for name in needed]


class _Lazy(ast.NodeTransformer):
    def __init__(self, names: Names) -> None:
        self.own = names.defined | names.assigned
        self.bound = names.bound

    def visit_Call(self, node: ast.Call) -> ast.expr:
        match node.args:
            case [ast.GeneratorExp(element, clauses)] if self._reads(node, READ_EVERYTHING):
                node.args = [ast.ListComp(element, clauses)]  # the same result, and faster
            case [ast.GeneratorExp() as generator] if _name(node.func) in {"any", "all"} - self.bound:
                node.args = [call("_tt_search", generator, ast.Constant(_name(node.func) == "any"))]
        self.generic_visit(node)
        if _name(node.func) in GIVE_ITERATORS - self.own:
            return call("_tt_once", node)
        return node

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.expr:
        """`(x * 2 for x in xs if x)` becomes `generator(lambda item: [[x * 2] for x in [item] if x], xs)`."""
        self._reject_shared_variables(node)
        self.generic_visit(node)
        values: ast.expr = ast.List([node.elt], ast.Load())
        for clause in reversed(node.generators):
            step = parse("lambda _tt_item: [_tt_item]").body[0].value  # type: ignore[attr-defined]
            step.body = ast.ListComp(values, [ast.comprehension(clause.target, step.body, clause.ifs, clause.is_async)])
            values = call("_tt_generator", step, clause.iter)
        return values

    def _reads(self, node: ast.AST, functions: set[str]) -> bool:
        """Whether the node calls one of these built-in functions, or `join`."""
        match node:
            case ast.Call(ast.Name(name)):
                return name in functions and name not in self.bound
            case ast.Call(ast.Attribute(_, "join")):
                return "join" not in self.own
        return False

    def _reject_shared_variables(self, generator: ast.GeneratorExp) -> None:
        """Here each turn has its own variables. Python's turns share them, which shows only in these cases."""
        variables = {_name(node) for clause in generator.generators for node in walk(clause.target)} - {""}
        inside = list(walk(generator))[1:]
        spent = {part for node in inside if self._reads(node, READ_AT_ONCE) for part in walk(node)}
        spent |= {part for clause in generator.generators for part in walk(clause.iter)}
        kept = [node for node in inside if isinstance(node, ast.Lambda | ast.GeneratorExp) and node not in spent]
        captured = {part.id for node in kept for part in walk(node) if isinstance(part, ast.Name)}
        if variables & captured or any(isinstance(node, ast.NamedExpr) for node in inside):
            raise _unsupported(generator.lineno)


def _reject_iterators_in_text(nodes: list[ast.AST]) -> None:
    """What `eval` and `exec` are given cannot be rewritten."""
    for node in nodes:
        if isinstance(node, ast.Constant) and re.search(r"\(.*\bfor\b.+\bin\b|finditer\(|elements\(", str(node.value)):
            raise _unsupported(node.lineno)


def _unsupported(line: int) -> Stopped:
    return Stopped("unsupported", phrase("The sandbox does not support this use of a generator. Use a list."), line)


def _name(node: ast.AST) -> str:
    match node:
        case ast.Name(name) | ast.Attribute(_, name):
            return name
    return ""
