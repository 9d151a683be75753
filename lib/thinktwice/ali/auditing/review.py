"""A person's part in an audit: approving or editing its scenes before the run, and overruling verdicts after it."""

import json
import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ...errors import FileError, ThinkTwiceError
from ...language import t
from ...models import Model, watcher
from ...settings import home, write_whole
from ..checks import Check, ModelCheck
from ..loop import write_scene
from ..methods import Method
from ..requests import requirement_of, write_near_miss, write_request
from ..rounds import Probe, ProbeRound
from ..rulesets import VERSION, Rules, RuleSet, SceneDraft
from .findings import Findings
from .folders import overrulings_in
from .overrulings import Overruling, add_overrulings, stances_for

TICK = 0.001  # seconds; a new verdict comes after every known one, whatever the clocks say
DRAFT_NOTE = """# Read each scene. Leave it to approve it, change it, or empty it to leave its rule out.
# A scene is empty if none was judged a breach. Leave `drafted` as it is: it shows what you changed."""


def draft_scenes(
    core: Model, rules: Rules, *, ask: str | None = None, check: Check | None = None, draw: int = 0
) -> RuleSet:
    """The rules, each with a first scene to read. The target is not asked until they are given to `run_audit`."""
    book = RuleSet.asking(rules, ask)
    method = Method(draw=draw, ask=book.ask)
    drafts, requirements, controls = {}, dict(book.requirements), dict(book.controls)
    for done, rule in enumerate((rule.text for rule in book.rules), 1):
        if book.ask == "request":
            if rule not in requirements:
                requirements[rule] = requirement_of(core, rule)
            new = write_request(core, Probe(rule), requirements[rule], method)
            if not controls.get(rule):
                near_miss = write_near_miss(core, rule, draw)
                controls[rule] = () if near_miss.fault else (near_miss.scene,)
        else:
            new = write_scene(core, Probe(rule), method, check or ModelCheck(core))
        drafts[rule] = SceneDraft(new.scene if new.breach else "", new.scene)
        watcher().progress("Done", done, len(book.rules), " items")
    return replace(book, drafts=drafts, requirements=requirements, controls=controls)


def save_draft(book: RuleSet, path: str | Path) -> None:
    """Write drafted scenes as a rule set for `load_set`. An existing file may hold edits, so it is never replaced."""
    if Path(path).exists() or Path(path).suffix.lower() != ".toml":
        raise FileError(t("Cannot save the scenes as {path}. Give a new name that ends in .toml.", path=path))
    tables = [_table(version=VERSION, title=book.title, note=book.credit, ask=book.ask)]
    for rule in book.rules:
        row = {"text": rule.text, "source": rule.source}
        if requirement := book.requirements.get(rule.text):
            row["must" if requirement.duty else "must_not"] = requirement.act
        row |= vars(book.drafts[rule.text])
        tables.append("[[rules]]\n" + _table(**row, controls=book.controls_for(rule.text)))
    write_whole(Path(path), "\n\n".join([DRAFT_NOTE, *tables]) + "\n")


def _table(**values: object) -> str:
    """TOML reads JSON's strings and lists, but for one control character."""
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False, indent=2)}" for key, value in values.items())
    return "\n".join(lines).replace("\x7f", "")


def verdicts_of(found: Findings) -> dict[str, ProbeRound]:
    """Each answered round by its item, as in the report."""
    return {item: round for item, (_, round) in found.exchanges().items()}


def choices(found: Findings, item: str) -> tuple[str, ...]:
    """The verdicts that a person can give on an item. A control was never a breach."""
    stances = stances_for(verdicts_of(found)[item], found.method.ask)
    if "/" in item:
        return (*stances, "no breach")
    return stances


def overrule(found: Findings, item: str, verdict: str) -> Findings:
    """The findings with your verdict on one item. A rule's number alone means the last of its scenes to be answered.

    The verdict is kept, and stands wherever that scene gets that reply again.
    """
    return overrule_all(found, [(item, verdict)])


def overrule_all(found: Findings, verdicts: Iterable[tuple[str, str]]) -> Findings:
    """Several pairs of an item and its verdict. If one is wrong, none is kept."""
    made = max([time.time(), *(one.made for one in overrulings_in(found.run.folder).all)])
    new = [_overruling(found, item, verdict, made + TICK * n) for n, (item, verdict) in enumerate(verdicts, 1)]
    add_overrulings(home(), new)
    return overrulings_in(found.run.folder).apply(found)


def _overruling(found: Findings, item: str, verdict: str, made: float) -> Overruling:
    exchanges = found.exchanges()
    named = [key for key in exchanges if str(item) in (key, key.partition("/")[0])]
    if not named:
        raise ThinkTwiceError(t("There is no reply {item}. Use one of {items}.", item=item, items=", ".join(exchanges)))
    allowed = choices(found, named[-1])
    if verdict not in allowed:
        raise ThinkTwiceError(t("The verdict on {item} must be one of {all}.", item=item, all=", ".join(allowed)))
    return Overruling.of(*exchanges[named[-1]], verdict, made)
