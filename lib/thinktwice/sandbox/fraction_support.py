"""Let a program order, test and format Fractions, by adding calls to `guest/adapters.py`.

The interpreter calls a class's `__add__`, but not its `__lt__`, `__bool__` or `__format__`.
"""

import ast

from .imports import Names
from .trees import call

ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
FLOAT_FUNCTIONS = {
    *("sqrt", "cbrt", "exp", "log", "log2", "log10", "fabs", "fmod", "hypot", "isclose", "copysign"),
    *("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "degrees", "radians"),
}


def adapt(nodes: list[ast.AST], names: Names) -> str:
    """Rewrite the nodes in place, and return the import that they now need."""
    own = names.defined | names.assigned
    for node in nodes:
        match node:
            case ast.Compare(left, operators, rest) if any(isinstance(op, ORDERINGS) for op in operators):
                node.left = call("_tt.ordered", left)
                node.comparators = [call("_tt.ordered", part) for part in rest]
            case ast.If() | ast.While() | ast.IfExp() | ast.Assert():
                node.test = call("_tt.truth", node.test)
            case ast.UnaryOp(ast.Not(), operand):
                node.operand = call("_tt.truth", operand)
            case ast.comprehension():
                node.ifs = [call("_tt.truth", test) for test in node.ifs]
            case ast.FormattedValue(value, -1, ast.JoinedStr()):
                node.value = call("_tt.formattable", value)
            case ast.Call(ast.Name(name)) if name not in own:
                _adapt_call(node, name)
            case ast.Call(ast.Attribute(_, "sort")) if "sort" not in own:
                _adapt_call(node, "sorted")
            case ast.Call(ast.Attribute(ast.Name("math"), name)):
                _adapt_call(node, "sqrt" if name == "pow" else name)
    for node in reversed(nodes):  # inner ones first
        if isinstance(node, ast.BoolOp):
            _adapt_and_or(node)
    return "import _tt_adapters as _tt"


def _adapt_call(node: ast.Call, name: str) -> None:
    if name in ("min", "max", "sorted"):
        keys = [keyword.value for keyword in node.keywords if keyword.arg == "key"]
        others = [keyword for keyword in node.keywords if keyword.arg != "key"]
        node.keywords = [*others, ast.keyword("key", call("_tt.ordering", *keys))]
    elif name in FLOAT_FUNCTIONS:
        node.args = [ast.Starred(call("_tt.floats", *node.args), ast.Load())]
    elif name in ("bool", "any", "all", "format", "filter") and node.args and not isinstance(node.args[0], ast.Starred):
        adapter = {"bool": "truth", "format": "formattable", "filter": "tester"}.get(name, "truths")
        if name != "format" or len(node.args) > 1:
            node.args[0] = call(f"_tt.{adapter}", node.args[0])


def _adapt_and_or(node: ast.BoolOp) -> None:
    """`a or b` becomes `reveal(hide(a) or b)`, which still skips `b` when it can."""
    *tested, final = node.values
    inner = ast.BoolOp(node.op, [*(call("_tt.hide", value) for value in tested), final])
    node.op, node.values = ast.Or(), [ast.Constant(False), call("_tt.reveal", inner)]
