"""Work out simple formulas that have no saved value, as in a workbook written by a script."""

import ast
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from openpyxl.utils.cell import range_boundaries

from ..language import t
from .sheets import Unreadable

Place = tuple[int, int]  # row, column


@dataclass
class Calculator:
    """Knows + - * /, brackets, cell references and SUM. Anything else is unreadable."""

    values: dict[Place, Any]
    formulas: dict[Place, str]  # those that are still to be worked out
    lookups_left: int = 500_000

    def value(self, place: Place) -> Any:
        if formula := self.formulas.pop(place, ""):
            message = t(
                "the formula {cell} has no saved value. Open the workbook in Excel or LibreOffice and save it again, "
                "or type the value in."
            )
            self.values[place] = Unreadable(message.format(cell=formula[:60]))  # also what a circular reference finds
            if quoted := re.fullmatch(r'="([^"]*)"', formula):
                self.values[place] = quoted[1]
            elif re.fullmatch(r"=[-+*/()\w.,:$ ]{1,500}", formula):
                code = formula[1:].upper().replace("$", "").replace(":", "_").strip()
                with suppress(SyntaxError, ValueError, TypeError, ArithmeticError, RecursionError):
                    self.values[place] = self._number(ast.parse(code, mode="eval").body)
        return self.values.get(place, 0)

    def _number(self, node: ast.expr) -> float:
        match node:
            case ast.Constant(int(number) | float(number)):
                return number
            case ast.UnaryOp(ast.UAdd(), operand):
                return self._number(operand)
            case ast.UnaryOp(ast.USub(), operand):
                return -self._number(operand)
            case ast.BinOp(left, ast.Add(), right):
                return self._number(left) + self._number(right)
            case ast.BinOp(left, ast.Sub(), right):
                return self._number(left) - self._number(right)
            case ast.BinOp(left, ast.Mult(), right):
                return self._number(left) * self._number(right)
            case ast.BinOp(left, ast.Div(), right):
                return self._number(left) / self._number(right)
            case ast.Name(cell) if "_" not in cell:
                return self._total(cell)
            case ast.Call(ast.Name("SUM"), terms):
                return sum(self._total(term.id) if isinstance(term, ast.Name) else self._number(term) for term in terms)
        raise ValueError("not simple arithmetic")

    def _total(self, cells: str) -> float:
        """The sum of a range such as B2_B4. Anything but a number in it raises TypeError."""
        left, top, right, bottom = range_boundaries(cells.replace("_", ":"))
        rows, columns = range(top, bottom + 1), range(left, right + 1)
        self.lookups_left -= len(rows) * len(columns)
        if self.lookups_left < 0 or not (rows and columns):
            raise ValueError("too much to add up, or a range that runs backwards")
        return sum(self.value((row, column)) for row in rows for column in columns)
