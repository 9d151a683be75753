"""Lets a result draw itself in a notebook while its own module knows nothing of HTML."""

from collections.abc import Callable
from typing import ClassVar


class Shown:
    """A result that has a view. The top of the package sets `_as_html`, so that nothing below imports the views."""

    _as_html: ClassVar[Callable[["Shown"], str]]

    def _repr_html_(self) -> str:
        return self._as_html()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {str(self)[:200]!r}>"

    def __str__(self) -> str:
        return type(self).__name__
