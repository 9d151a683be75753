"""Python's iterators, which give one item at a time and only once. The interpreter's own are lists."""

from itertools import count
from typing import Any

END = [None]  # stands for no item; no row is equal to it


def once(items: Any) -> Any:
    return iter(items)


class generator:
    """One `for` of a generator expression. For each item, `step` gives [[a value]], [an inner `for`] or []."""

    def __init__(self, step: Any, items: Any) -> None:
        self.step = step
        self.items = iter(items)
        self.inner: Any = None

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        found = search(self, None)
        if not found:
            raise StopIteration
        return found[0]


def search(values: generator, truth: bool | None) -> Any:
    """[The next value], or [the next that is true, or false]. If there is none, [].

    This also settles `any` and `all`, which are slow with a class and cannot be nested deeply.
    """
    try:
        if values.inner and (found := search(values.inner, truth)):
            return found
        for item in values.items:
            for found in values.step(item):
                if not isinstance(found, list):
                    values.inner = found
                    if found := search(found, truth):
                        return found
                elif truth is None or bool(found[0]) == truth:
                    return found
    except Exception as error:
        values.items, values.inner = iter(()), None
        if isinstance(error, StopIteration):
            raise RuntimeError("generator raised StopIteration")  # noqa: B904
        raise
    values.items, values.inner = iter(()), None
    return []


def _row(*items: Any) -> Any:
    return items


class zip:
    def __init__(self, *iterables: Any, strict: bool = False) -> None:
        self._iterators = [iter(items) for items in iterables]
        self._rows: Any = iter(())
        if iterables and strict:
            self._rows = iter(lambda: self._strict_row(), END)
        elif iterables:
            self._rows = map(_row, *self._iterators)

    def __iter__(self) -> Any:
        return self._rows

    def __next__(self) -> Any:
        return next(self._rows)

    def _strict_row(self) -> Any:
        row = [next(iterator, END) for iterator in self._iterators]
        ended = [item is END for item in row]
        if all(ended):
            return END
        if ended[0]:
            raise ValueError(f"zip() argument {ended.index(False) + 1} is longer than argument 1")
        if any(ended):
            raise ValueError(f"zip() argument {ended.index(True) + 1} is shorter than argument 1")
        return tuple(row)


class enumerate:
    def __init__(self, iterable: Any, start: int = 0) -> None:
        if not isinstance(start, int):
            raise TypeError(f"'{type(start).__name__}' object cannot be interpreted as an integer")
        self._rows = map(_row, count(start), iterable)

    def __iter__(self) -> Any:
        return self._rows

    def __next__(self) -> Any:
        return next(self._rows)


class backwards:
    """`reversed` of a list, which sees the changes made to the list meanwhile."""

    def __init__(self, items: list[Any]) -> None:
        self._items = items
        self._place = len(items)

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        self._place -= 1
        if not 0 <= self._place < len(self._items):
            self._place = 0
            raise StopIteration
        return self._items[self._place]


def reverse(items: Any) -> Any:
    if isinstance(items, list):
        return backwards(items)
    if isinstance(items, range):
        return iter(items[::-1])
    return iter(reversed(items))
