"""Drop the imports a program does not use, and add those that PAL preloads."""

import ast
import builtins
from pathlib import Path

from ..datafiles import read_toml
from .trees import Names, bound_by

BUILT_IN = read_toml(Path(__file__).with_name("modules.toml"))["built_in"]
PRELOADED = {
    "math": "import math",
    "date": "from datetime import date",
    "datetime": "from datetime import datetime",
    "timedelta": "from datetime import timedelta",
    "relativedelta": "from dateutil.relativedelta import relativedelta",
}


def without_unused(statement: ast.stmt, names: Names) -> ast.stmt:
    """An import without the names that are never used, or `pass` if none is left."""
    if not isinstance(statement, ast.Import | ast.ImportFrom):
        return statement
    module = getattr(statement, "module", None)

    def needed(alias: ast.alias) -> bool:
        if alias.name == "*":
            unexplained = names.read.difference(names.bound, vars(builtins), PRELOADED)
            return module in BUILT_IN or bool(unexplained)
        in_a_string = (module or alias.name) in BUILT_IN and not names.read.isdisjoint({"eval", "exec"})
        return bound_by(alias) in names.read or in_a_string

    statement.names = list(filter(needed, statement.names))
    if statement.names:
        return statement
    return ast.Pass(lineno=statement.lineno)


def preloads(nodes: list[ast.AST], needed: set[str]) -> list[str]:
    """Import lines for the preloaded names that the program needs."""
    lines = dict(PRELOADED)
    for node in nodes:
        match node:
            case ast.Attribute(ast.Name("datetime"), "datetime" | "date" | "time" | "timedelta" | "timezone"):
                lines["datetime"] = "import datetime"  # it is used as the module
    return [line for name, line in lines.items() if name in needed]
