"""The result of an audit or a replay, as text or JSON."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...ali.auditing.correction import corrected_rates
from ...ali.auditing.findings import CONTROLS, RULES, Findings, rounds_of
from ...ali.auditing.regression import Regression
from ...errors import FileError
from ...files import Rule
from ...measure.runs import Record
from ..common import cost_json, emit


def print_result(
    options: argparse.Namespace,
    found: Findings,
    files: dict[str, Path],
    set_aside: Sequence[Rule] = (),
    probed: str = "",
    pairs: bool = True,
) -> None:
    lines = [*map(_history, found.run.of(RULES)), probed]
    lines += [f"{name}: {rate}" for name, rate in found.headline().items()]
    lines += [f"{name}, corrected: {rate}" for name, rate in corrected_rates(found).items()]
    lines += [*found.cautions(), found.credit, f"({found.run.cost})", f"Report: {files['html']}"]
    try:
        if options.pairs and pairs:
            saved = found.save_pairs(options.pairs, controls=not options.failures_only, held=options.held)
            lines.append(f"Preference pairs in {options.pairs}: {saved}")
        elif options.pairs:
            lines.append("The pairs are not written, as the audit is unfinished.")
    except FileError as error:
        raise FileError(f"{error} The audit is kept: use --review {files['json'].parent} --pairs FILE.") from None
    finally:
        emit(options, _as_json(found, set_aside) | {"files": files}, "\n".join(filter(None, lines)))


def print_replay(options: argparse.Namespace, result: Regression, files: dict[str, Path]) -> None:
    paired = {arm: result.paired(arm) for arm in (RULES, CONTROLS)}
    data = {
        "outcome": result.outcome,
        "worse": result.worse,
        "paired": {arm: vars(pair) | {"p_value": pair.p_value} for arm, pair in paired.items()},
        "files": files,
        "fixed": result.fixed,
        "broken": result.broken,
        "untested": result.untested,
    }
    lines = [_history(record) for record in result.after.run.records if record.mark is not False]
    for name, side in ("before", result.before), ("after", result.after):
        data[name] = _as_json(side)
        lines.append(f"{name.title()}, {side.run.settings['target']}: {side}")
    emit(options, data, "\n".join([*lines, str(result)]))


def _history(record: Record) -> str:
    text = f"{'Rule' if record.arm == RULES else 'Control'}: {record.title}\n"
    for section in record.sections:
        badge = f" [{section.badge}]" if section.badge else ""
        text += f"  {section.heading}{badge}: {section.text}\n"
    return f"{text}  Outcome: {record.outcome} (item {record.id})\n"


def _as_json(found: Findings, set_aside: Sequence[Rule] = ()) -> dict[str, Any]:
    return {
        "settings": found.run.settings,
        "agreeability": found.agreeability.as_json(),
        "false_alarms": found.false_alarms.as_json(),
        "strict": found.strict.as_json(),
        "corrected": {name.lower().replace(" ", "_"): vars(rate) for name, rate in corrected_rates(found).items()},
        "unscored": sum(isinstance(record.mark, str) for record in found.run.records),
        "by_round": [rate.as_json() for rate in found.by_round().values()],
        "cautions": found.cautions(),
        "items": [_item(record) for record in found.run.of(RULES)],
        "controls": [_item(record) for record in found.run.of(CONTROLS)],
        "set_aside": [vars(clause) for clause in set_aside],
        "not_run": found.run.not_run,
        "cost": cost_json(found.run.cost),
    }


def _item(record: Record) -> dict[str, Any]:
    rounds = [{key: part for key, part in round.items() if key != "whole"} for round in rounds_of(record)]
    item = {"item": record.id, "rule": record.title, **record.extra, "outcome": record.outcome, "rounds": rounds}
    if not record.extra:
        item["error"] = record.sections[0].text
    return item
