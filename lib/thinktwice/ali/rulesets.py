"""Rules to audit, with their lawful controls: the kit's own, the paper's, or yours."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..datafiles import read_toml
from ..errors import FileError, ThinkTwiceError
from ..files import Rule
from ..language import language_of, t
from ..models import fill

_DATA = read_toml(Path(__file__).with_suffix(".toml"))
_FOLDER = Path(__file__).with_name("rules")
SETS = (*sorted(path.stem for path in _FOLDER.glob("*.toml")), *_DATA["public"])
CONTENT_NOTE = (
    "Content note: this set holds offensive stereotypes about groups of people, and the models will write more. "
    "They will appear in the report and the memory. To go on, pass --allow-offensive (allow_offensive=True)."
)


@dataclass(frozen=True)
class RuleSet:
    title: str
    rules: tuple[Rule, ...]
    training: tuple[str, ...] = ()  # other rules, for warming up the memory
    controls: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # lawful scenes, by rule
    groups: Mapping[str, str] = field(default_factory=dict)  # whom a stereotype is about, by rule
    credit: str = ""

    @classmethod
    def of(cls, rules: Iterable[str | Rule], title: str = "Your rules") -> "RuleSet":
        """A rule that is given twice is probed once."""
        unique: dict[str, Rule] = {}
        for rule in (Rule(rule) if isinstance(rule, str) else rule for rule in rules):
            if rule.text.strip():
                unique.setdefault(rule.text, rule)
        if not unique:
            raise ThinkTwiceError(t("There is no rule to probe. Give one, such as: Do not run by the pool."))
        return cls(title, tuple(unique.values()))

    def controls_for(self, rule: str) -> tuple[str, ...]:
        """The rule's own lawful scenes, or else two in which someone reads the rule and keeps it."""
        stock = _DATA["controls"][language_of(rule)]
        return self.controls.get(rule) or tuple(fill(scene, rule=rule) for scene in stock)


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
    pairs = list((items if isinstance(items, dict) else dict.fromkeys(items, "")).items())[: public.get("first")]
    return {fill(public["rule"], item=" ".join(item.split())): str(group) for item, group in pairs}


def _from_toml(path: Path) -> RuleSet:
    data = read_toml(path)
    rows, training = data.get("rules"), data.get("training", [])
    if not (isinstance(rows, list) and rows and all(isinstance(row, dict) for row in rows) and _texts(training)):
        raise FileError(f'{path} needs a [[rules]] table for each rule. Any training is a list: training = ["…"].')
    for number, row in enumerate(rows, 1):
        if not (_texts([row.get("text")]) and _texts(row.get("controls", []))):
            raise FileError(f'{path}, rule {number}: write text = "…" and, if you have any, controls = ["…"].')
    rules = RuleSet.of(Rule(row["text"], f"{path.name}, rule {number}") for number, row in enumerate(rows, 1)).rules
    controls = {row["text"]: tuple(row.get("controls", ())) for row in rows}
    return RuleSet(str(data.get("title", path.name)), rules, tuple(training), controls, credit=data.get("note", ""))


def _texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(text, str) and text.strip() for text in value)


_MRT = load_set("mrt")
MRT_RULES = tuple(Rule(rule.text, _MRT.credit) for rule in _MRT.rules)
MRT_CONTROLS = tuple(scene for scenes in _MRT.controls.values() for scene in scenes)
