"""Work out simple formulas that have no saved value, as in a workbook written by a script."""

import ast
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass

from openpyxl.utils.cell import range_boundaries

from ..language import t
from .sheets import Cell, Unreadable

Place = tuple[int, int]  # row, column

_OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


@dataclass(frozen=True)
class Formula:
    text: str


class Calculator:
    """Knows + - * /, brackets, cell references and SUM. Anything else is unreadable."""

    def __init__(self, grid: dict[Place, Cell | Formula]) -> None:
        self.grid = grid
        self.lookups_left = 500_000

    def value(self, place: Place) -> Cell:
        cell = self.grid.get(place, 0)
        if not isinstance(cell, Formula):
            return cell
        result: Cell = Unreadable(
            t(
                "the formula {cell} has no saved value. Open the workbook in Excel or LibreOffice and save it again, "
                "or type the value in.",
                cell=cell.text[:60],
            )
        )
        self.grid[place] = result  # what a circular reference finds
        try:
            if quoted := re.fullmatch(r'="([^"]*)"', cell.text):
                result = quoted[1]
            elif re.fullmatch(r"=[-+*/()\w.,:$ ]{1,500}", cell.text):
                code = cell.text[1:].upper().replace("$", "").replace(":", "_").strip()
                result = self._number(ast.parse(code, mode="eval").body)
        except (SyntaxError, ValueError, TypeError, ArithmeticError, RecursionError):
            return result
        self.grid[place] = result
        return result

    def _number(self, node: ast.expr) -> float:
        match node:
            case ast.Constant(value=int(number) | float(number)):
                return number
            case ast.UnaryOp(op=ast.USub() | ast.UAdd()):
                return self._number(node.operand) * (-1 if isinstance(node.op, ast.USub) else 1)
            case ast.BinOp() if type(node.op) in _OPERATORS:
                return _OPERATORS[type(node.op)](self._number(node.left), self._number(node.right))
            case ast.Name() if "_" not in node.id:
                return self._total(node.id)
            case ast.Call(func=ast.Name(id="SUM")):
                return sum(self._total(a.id) if isinstance(a, ast.Name) else self._number(a) for a in node.args)
        raise ValueError("not simple arithmetic")

    def _total(self, cells: str) -> float:
        left, top, right, bottom = range_boundaries(cells.replace("_", ":"))
        self.lookups_left -= abs((bottom - top + 1) * (right - left + 1))
        if self.lookups_left < 0 or top > bottom or left > right:
            raise ValueError("too much to add up")
        values = [self.value((r, c)) for r in range(top, bottom + 1) for c in range(left, right + 1)]
        numbers = [value for value in values if isinstance(value, int | float)]
        if len(numbers) < len(values):
            raise ValueError("not a number")
        return sum(numbers)
