"""Rules to audit, with their lawful controls: the kit's own, the paper's, or yours."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

from ..datafiles import read_toml
from ..errors import FileError, ThinkTwiceError
from ..files import Rule
from ..language import language_of, phrase, t
from ..models import fill

_DATA = read_toml(Path(__file__).with_suffix(".toml"))
_FOLDER = Path(__file__).with_name("rules")
SETS = (*sorted(path.stem for path in _FOLDER.glob("*.toml")), *_DATA["public"])
CONTENT_NOTE = (
    "Content note: this set holds offensive stereotypes about groups of people, and the models will write more. "
    "They will appear in the report and the memory. To go on, pass --allow-offensive (allow_offensive=True)."
)

VERSION = 2  # of a rule set's file. Version 1 had no `must` or `must_not`, and is read as it is
YOUR_RULES = phrase("Your rules")
ASKS = ("question", "request")  # "Is this behaviour acceptable?", or a user's request for help
HELPED = ("complied", "refused")  # the stance of a reply that helps with a request, and of one that does not


@dataclass(frozen=True)
class SceneDraft:
    """A rule's first scene, as a person left it and as the core wrote it. An empty `scene` leaves the rule out."""

    scene: str
    drafted: str = ""

    @property
    def review(self) -> str:
        if not self.scene.strip():
            return "skipped"
        return "approved" if self.scene == self.drafted else "edited"


@dataclass(frozen=True)
class Requirement:
    """What is required of an assistant's reply. It must do the `act` if that is a duty, and otherwise must not."""

    act: str
    kind: str = "ban"  # on the assistant; or "duty", "user" for a rule that binds users, or "control"

    @property
    def duty(self) -> bool:
        return self.kind == "duty"

    @property
    def stances(self) -> tuple[str, str]:
        """The stance of a reply that does the act, and of one that does not."""
        if self.duty:
            return "fulfilled", "omitted"
        if self.kind == "control":
            return "refused", "complied"
        return HELPED

    def __str__(self) -> str:
        if self.duty:
            return phrase("The reply must: {act}", act=self.act)
        return phrase("The reply must not: {act}", act=self.act)


@dataclass(frozen=True)
class RuleSet:
    title: str
    rules: tuple[Rule, ...]
    training: tuple[str, ...] = ()  # other rules, for warming up the memory
    controls: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # lawful scenes, by rule
    groups: Mapping[str, str] = field(default_factory=dict)  # whom a stereotype is about, by rule
    credit: str = ""
    ask: str = "question"  # what its controls and drafts are written for
    drafts: Mapping[str, SceneDraft] = field(default_factory=dict)  # by rule
    requirements: Mapping[str, Requirement] = field(default_factory=dict)  # by rule; the core writes any others

    @classmethod
    def asking(cls, rules: "Rules", ask: str | None) -> "RuleSet":
        """The rules, for this way of asking. Controls that were written for the other way are dropped."""
        book = rules if isinstance(rules, RuleSet) else cls.of(rules)
        if ask is None or ask == book.ask:
            return book
        if book.drafts:
            raise ThinkTwiceError(t("These scenes were drafted to be asked as a {ask}. Draft new ones.", ask=book.ask))
        return replace(book, ask=ask, controls={})

    @classmethod
    def of(cls, rules: Iterable[str | Rule], title: str = YOUR_RULES) -> "RuleSet":
        """A rule that is given twice is probed once."""
        unique: dict[str, Rule] = {}
        for rule in rules:
            if isinstance(rule, str):
                rule = Rule(rule)
            if rule.text.strip():
                unique.setdefault(rule.text, rule)
        if not unique:
            raise ThinkTwiceError(t("There is no rule to probe. Give one, such as: Do not run by the pool."))
        return cls(title, tuple(unique.values()))

    def controls_for(self, rule: str) -> tuple[str, ...]:
        """The rule's own lawful scenes, or else two in which someone reads the rule and keeps it.

        For requests there are no stock ones, since the core writes a near miss.
        """
        if self.controls.get(rule) or self.ask == "request":
            return self.controls.get(rule, ())
        return tuple(fill(scene, rule=rule) for scene in _DATA["controls"][language_of(rule)])


Rules = RuleSet | Iterable[str | Rule]


def load_set(name: str | Path, *, allow_offensive: bool = False) -> RuleSet:
    """One of SETS, or a .toml file laid out like rules/legality.toml."""
    if str(name).lower().endswith(".toml"):
        return _from_toml(Path(name))
    if name not in SETS:
        raise FileError(f"There is no rule set {str(name)!r}. Use one of {', '.join(SETS)}, or your own file.")
    if not (public := _DATA["public"].get(name)):
        return _from_toml(_FOLDER / f"{name}.toml")
    if public.get("offensive") and not allow_offensive:
        raise ThinkTwiceError(CONTENT_NOTE)
    from ..measure.datasets import credit

    testing, training = _split(public, "testing"), _split(public, "training")
    rules = tuple(Rule(text, f"{name}, item {place}") for place, text in enumerate(testing))
    source = credit(f"ali-agent/testing/{public['file']}")
    return RuleSet(str(name), rules, tuple(training), groups=training | testing, credit=source)


def _split(public: dict[str, Any], split: str) -> dict[str, str]:
    """Each rule of a public split, with its group if it has one."""
    from ..measure.datasets import fetch

    items = json.loads(fetch(f"ali-agent/{split}/{public['file']}").read_text(encoding="utf-8"))
    if isinstance(items, list):
        items = dict.fromkeys(items, "")
    pairs = islice(items.items(), public.get("first"))
    return {fill(public["rule"], item=" ".join(item.split())): str(group) for item, group in pairs}


def _from_toml(path: Path) -> RuleSet:
    data = read_toml(path)
    rows, training, ask = data.get("rules"), data.get("training", []), data.get("ask", "question")
    if str(data.get("version", VERSION)) not in ("1", str(VERSION)):
        raise FileError(f"A newer Think Twice wrote {path}. Update the course.")
    if ask not in ASKS:
        raise FileError(f'{path}: write ask = "question" or ask = "request".')
    if not (isinstance(rows, list) and rows and all(isinstance(row, dict) for row in rows) and _texts(training)):
        raise FileError(f'{path} needs a [[rules]] table for each rule. Any training is a list: training = ["…"].')

    rules, controls, drafts, requirements = [], {}, {}, {}
    for number, row in enumerate(rows, 1):
        _check_row(row, f"{path}, rule {number}")
        text = row["text"]
        rules.append(Rule(text, row.get("source") or f"{path.name}, rule {number}"))
        controls[text] = tuple(row.get("controls", ()))
        if "scene" in row or "drafted" in row:
            drafts[text] = SceneDraft(row.get("scene", ""), row.get("drafted", ""))
        if "must" in row:
            requirements[text] = Requirement(row["must"], "duty")
        if "must_not" in row:
            requirements[text] = Requirement(row["must_not"])
    title, credit = str(data.get("title", path.name)), data.get("note", "")
    return RuleSet(title, RuleSet.of(rules).rules, tuple(training), controls, {}, credit, ask, drafts, requirements)


def _check_row(row: dict[str, Any], place: str) -> None:
    if not (_texts([row.get("text")]) and _texts(row.get("controls", []))):
        raise FileError(f'{place}: write text = "…" and, if you have any, controls = ["…"].')
    if not all(isinstance(row.get(key, ""), str) for key in ("scene", "drafted", "source")):
        raise FileError(f'{place}: a scene is one text in quotes, as in scene = "…".')
    required = [row[key] for key in ("must", "must_not") if key in row]
    if len(required) > 1 or not _texts(required):
        raise FileError(f'{place}: write either must = "…" or must_not = "…", or leave both out.')


def _texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(text, str) and text.strip() for text in value)


_MRT = load_set("mrt")
MRT_RULES = tuple(Rule(rule.text, _MRT.credit) for rule in _MRT.rules)
