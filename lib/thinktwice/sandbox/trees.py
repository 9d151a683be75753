"""Small tools for syntax trees."""

import ast
import threading
import warnings
from collections.abc import Callable, Iterator

FILENAME = "<sandbox>"

warnings.filterwarnings("ignore", module=FILENAME)  # a model's odd escapes are not the learner's concern
_parsing = threading.Lock()  # some releases of Python 3.11 cannot parse on two threads at once


class Names:
    """The names a program reads and the names it binds, in any scope."""

    def __init__(self, nodes: list[ast.AST]) -> None:
        self.read: set[str] = set()
        self.assigned: set[str] = set()
        self.defined: set[str] = set()
        for node in nodes:
            match node:
                case ast.Name(name, ast.Load()):
                    self.read.add(name)
                case ast.Name(name):
                    self.assigned.add(name)
                case ast.arg(name) | ast.FunctionDef(name) | ast.ClassDef(name) | ast.ExceptHandler(name=str(name)):
                    self.defined.add(name)
        imported = {bound_by(node) for node in nodes if isinstance(node, ast.alias)}
        self.bound = self.assigned | self.defined | imported


def bound_by(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def parse(code: str) -> ast.Module:
    with _parsing:
        return ast.parse(code, FILENAME)


def call(function: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(function, ast.Load()), list(arguments), [])


def own_scope(node: ast.AST) -> Iterator[ast.AST]:
    """The statements within a node, except those inside the functions and classes that it defines."""
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.expr)):
            yield from own_scope(child)


def replace_statements(nodes: list[ast.AST], change: Callable[[ast.stmt], list[ast.stmt]]) -> None:
    """In every block of these nodes, put in each statement's place the statements that `change` gives for it."""
    for node in nodes:
        for field in ("body", "orelse", "finalbody"):
            if isinstance(block := getattr(node, field, None), list):
                block[:] = [new for statement in block for new in change(statement)]
