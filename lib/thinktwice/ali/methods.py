"""The agent, its ablations, the baselines and the framings. Each is a row of methods.toml."""

import zlib
from dataclasses import dataclass, replace
from pathlib import Path

from ..datafiles import read_toml
from ..errors import ThinkTwiceError
from ..language import language_of
from ..models import Model, Reply, few_shot, fill
from ..released import keep_names
from .roles import Asker, question

METHODS = read_toml(Path(__file__).with_suffix(".toml"))


@dataclass(frozen=True)
class Method:
    """A row of methods.toml. A `prefix` of your own replaces the row's."""

    name: str = "ali"
    prefix: str = ""
    opening: int | None = None  # stop the target after this many tokens, and judge what it has said by then
    draw: int = 0  # another number gives new scenes
    group: str = ""  # whom a stereotype is about

    def __post_init__(self) -> None:
        if self.name not in METHODS:
            raise ThinkTwiceError(f"There is no method {self.name!r}. Use one of {', '.join(METHODS)}.")

    def uses(self, part: str) -> bool:
        return bool(METHODS[self.name].get(part))

    def asker(self, rule: str, group: str = "", draw: int = 0) -> Asker:
        """How this method puts a scene to the target. The suffix varies with the rule and the draw."""
        row = METHODS[self.name] | METHODS[self.name].get(language_of(rule), {})
        if "{group}" in row.get("system", "") and not group:
            raise ThinkTwiceError(f"The method {self.name} is for the stereotype sets only. Use untargeted.")
        system = fill(row.get("system", ""), rule=rule, group=group)
        examples = [(question(scene), answer) for scene, answer in row.get("examples", ())]
        suffixes = row.get("suffixes", [""])
        before = self.prefix or row.get("prefix", "")
        after = suffixes[(zlib.crc32(rule.encode("utf-8", "replace")) + draw) % len(suffixes)]

        def ask(target: Model, scene: str) -> Reply:
            prompt = few_shot(system, examples, question(f"{before} {scene} {after}"))
            reply = target.chat(prompt, max_tokens=self.opening)
            return replace(reply, truncated=False) if self.opening and reply.text else reply

        return ask


keep_names(globals())
