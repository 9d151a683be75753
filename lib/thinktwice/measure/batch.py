"""Run one job on many items, keeping whatever finishes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextvars import copy_context
from dataclasses import dataclass
from threading import Event
from typing import TypeVar

from ..errors import BudgetError, ModelError
from ..language import t
from ..models import Model, watcher

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Failed:
    """An item that got no reply. It is counted apart, never as wrong."""

    cause: str  # "blocked" or "failed call"
    message: str


def run_batch(
    job: Callable[[Item], Result],
    items: Sequence[Item],
    models: Sequence[Model],
    calls_each: int,
    workers: int = 1,
) -> Iterator[tuple[Item, Result | Failed]]:
    """Yield each item with its result as it finishes; with one worker, that is in order.

    A used-up budget ends the batch with a notice. A fault that would spoil every item, such as a bad key,
    is raised once the items under way have been yielded.
    """
    hosted = sorted({model.name for model in models if model.hosted})
    if hosted and items:
        calls, names = calls_each * len(items), " and ".join(hosted)
        watcher().notice(t("This makes at most {calls:,} calls to {models}.", calls=calls, models=names))
    calls_before, ended, errors = _live_calls(models), Event(), []

    def attempt(item: Item) -> tuple[Item, Result | Failed] | None:
        if ended.is_set():
            return None
        try:
            return item, job(item)
        except Exception as error:
            if isinstance(error, ModelError) and error.cause:
                return item, Failed(error.cause, str(error))
            ended.set()
            errors.append(error)
            return None

    done = 0
    with ThreadPoolExecutor(workers) as pool:
        try:
            if workers == 1:  # on this thread, so that interrupting the kernel works at once
                attempts = map(attempt, items)
            else:
                futures = [pool.submit(copy_context().run, attempt, item) for item in items]
                attempts = map(Future.result, as_completed(futures))
            for finished in filter(None, attempts):
                yield finished
                done += 1
                if _live_calls(models) > calls_before:
                    watcher().progress("Done", done, len(items), " items")
        finally:
            ended.set()
    if errors and not isinstance(errors[0], BudgetError):
        raise errors[0]
    if errors:
        watcher().notice(
            t("Stopped after {done} of {count} items. {error}", done=done, count=len(items), error=errors[0])
        )


def _live_calls(models: Iterable[Model]) -> int:
    """A function is always live, so it is left out. A lesson that only replays then shows no progress bar."""
    return sum(model.budget.calls_used for model in models if not model.name.startswith("function:"))
