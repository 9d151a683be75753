"""An audit's folder: opening its report, and making room for a new one without losing the old."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from ...errors import FileError
from ...files.opening import decode, open_file
from ...language import t
from ...measure.runs import Experiment, Record, Section
from ...models import Cost, watcher
from ...settings import home
from .findings import Findings, aged, rounds_of
from .overrulings import Overrulings, add_overrulings, lock_in, read_overrulings, shown_in

REPORTS = ("report.csv", "report.html", "report.json")  # first the one that a spreadsheet may hold open
NOT_RUN = "Not run: "  # starts each note of a report that names an item which the audit stopped before


def open_audit(path: str | Path) -> Findings:
    """An audit, from its report.json or the folder that holds it, with every overruling made since."""
    file = Path(path)
    if file.is_dir():
        file = file / "report.json"
    found = _read_report(file)
    return Overrulings([*shown_in(found), *read_overrulings(file.parent), *read_overrulings(home())]).apply(found)


def overrulings_in(*folders: Path, also: Findings | None = None) -> Overrulings:
    """Your own overrulings, those kept in these audits' folders, and `also` those that some findings show."""
    known = []
    for folder in dict.fromkeys(folders):
        if report := _report_in(folder):
            known += shown_in(report)
        known += read_overrulings(folder)
    if also:
        known += shown_in(also)
    return Overrulings([*known, *read_overrulings(home())])


@contextmanager
def room_for(found: Findings, folder: Path) -> Iterator[Findings]:
    """Hold the folder while a report is written, and give the findings with the overrulings as they now stand."""
    with lock_in(folder, "writing.lock"):
        overrulings = overrulings_in(found.run.folder, folder, also=found)
        if old := _report_in(folder):
            add_overrulings(folder, overrulings.about(old))
        add_overrulings(folder, overrulings.about(found))
        if not (old and _holds_all_of(found, old)):
            _set_aside(folder)
        yield overrulings.apply(found)


def _holds_all_of(new: Findings, old: Findings) -> bool:
    """Whether this is the same audit, reviewed or carried further, so that the old report tells nothing more."""
    return new.run.settings == old.run.settings and _exchanges(old) <= _exchanges(new)


def _exchanges(found: Findings) -> set[tuple[object, ...]]:
    return {
        (record.id, record.title, round["scene"], round["reply"], round.get("overruled") or round["verdict"])
        for record in found.run.records
        for round in rounds_of(record)
    }


def _set_aside(folder: Path) -> None:
    files = [folder / name for name in REPORTS if (folder / name).exists()]
    if not files:
        return
    places = (folder / "earlier" / str(number) for number in count(1))
    place = next(place for place in places if not place.exists())
    try:
        place.mkdir(parents=True)
        for file in files:
            file.rename(place / file.name)
    except OSError as error:
        message = t("Cannot move the earlier report to {place} ({cause}). Close it, or choose another folder.")
        raise FileError(message.format(place=place, cause=error.strerror)) from None
    watcher().notice(t("The earlier report in this folder is now in {place}.", place=place))


def _report_in(folder: Path) -> Findings | None:
    """There may be no report yet, or a damaged one."""
    with suppress(FileError):
        return _read_report(folder / "report.json")
    return None


def _read_report(file: Path) -> Findings:
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        data = json.loads(decode(open_file(file, 500 * 10**6)))
        records = tuple(map(_record, data["items"]))
        run = Experiment(data["name"], data["settings"], file.parent, records, data["not_run"], tuple(data["models"]))
        found = Findings(run, not_run=_not_run(run, data["notes"]))
        if found.method and found.by_round():  # these and the cautions read every part, so any damage shows now
            cautions = found.cautions()
            notes = tuple(note for note in data["notes"] if note not in cautions and not note.startswith(NOT_RUN))
            return replace(found, notes=notes)
    raise FileError(t("{path} is not an audit's report from this version. Run the audit again.", path=file))


def _not_run(run: Experiment, notes: list[str]) -> tuple[str, ...]:
    """An older report lists them among the rules that were not probed."""
    for start in NOT_RUN, "Not probed: ":
        titles = tuple(note.removeprefix(start) for note in notes if note.startswith(start))
        if titles and run.not_run:
            return titles
    return ()


def _record(item: dict[str, Any]) -> Record:
    sections, cost = tuple(Section(**one) for one in item["sections"]), Cost(**item["cost"] | {"live_calls": 0})
    return aged(replace(Record(**item), sections=sections, cost=cost))
