"""Let a program write `key=totals.get` or `map(str.lower, names)`, by adding calls to `guest/methods.py`."""

import ast
import inspect
import re
from collections import Counter, defaultdict, deque
from datetime import date, datetime, timedelta

from .trees import Names, call, parse

TYPES = (str, bytes, int, float, list, tuple, set, frozenset, dict, Counter, defaultdict, deque)
TYPES_BY_NAME = {kind.__name__: kind for kind in (*TYPES, date, datetime, timedelta, re.Pattern)}


def adapt(nodes: list[ast.AST], names: Names) -> list[str]:
    """Rewrite the nodes in place, and return the imports that they now need."""
    imports = set()

    def as_value(node: ast.expr) -> ast.expr:
        if not isinstance(node, ast.Attribute) or not (kinds := _kinds_with(node.attr)):
            return node
        imports.add("from _tt_methods import method as _tt_method")
        rest = parse(f"f({node.attr!r}, {kinds}, lambda it, *a, **k: it.{node.attr}(*a, **k))").body[0]
        return call("_tt_method", node.value, *rest.value.args)  # type: ignore[attr-defined]

    for node in nodes:
        match node:
            case ast.Call(function, arguments):
                node.args = [as_value(argument) for argument in arguments]
                if _is_taken_from_a_type(function):
                    node.func = as_value(function)
            case ast.keyword(_, value):
                node.value = as_value(value)
            case ast.Assign([ast.Name(name)], value) if name in names.read:
                node.value = as_value(value)
    return list(imports)


def _kinds_with(method: str) -> dict[str, bool]:
    found = {name: getattr(kind, method, None) for name, kind in TYPES_BY_NAME.items()}
    return {name: not inspect.isbuiltin(part) for name, part in found.items() if inspect.isroutine(part)}


def _is_taken_from_a_type(function: ast.expr) -> bool:
    """As in `str.lower(name)`."""
    match function:
        case ast.Attribute(ast.Name(kind), method):
            return kind in TYPES_BY_NAME and _kinds_with(method).get(kind, False)
    return False
