"""From the options to the rules, models and memory that they name."""

import argparse
import re
from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter
from pathlib import Path

from ...ali import Compliance, Memory, ModelStance, RuleSet, load_set, read_stance
from ...ali.auditing.evaluators import Trained, training_replies
from ...ali.auditing.rulebook import Rulebook, find_rules, open_rules
from ...ali.methods import Reader
from ...errors import FileError, ThinkTwiceError
from ...models import Model, connect
from ...models.functions import load_function
from ...models.services import Embeddings
from ...settings import setting
from ...store import Store


def rules_from(options: argparse.Namespace, embed: Embeddings | None, core: Model) -> tuple[RuleSet, Rulebook]:
    source, named = options.rules or options.handbook, options.set
    if source and source.lower().endswith(".toml"):
        named = source
    if options.search and (named or options.rule):
        raise ThinkTwiceError("--search looks in a handbook or on the web. Use it alone, or with --handbook FILE.")
    if named:
        rules = load_set(named, allow_offensive=options.allow_offensive)
    elif options.rule is not None:
        rules = RuleSet.of([options.rule])
    elif source or options.search:
        walk = options.handbook or options.search
        book = find_rules(source, options.search, embed=embed, model=core) if walk else open_rules(source, core)
        return RuleSet.of(book.rules, Path(source).name.split("?")[0] if source else options.search), book
    else:
        mrt = load_set("mrt")
        rules = replace(mrt, rules=mrt.rules[:1])
    return rules, Rulebook(rules.rules)


def training_from(file: str, rules: RuleSet) -> Sequence[str]:
    """The rules for warming up the memory."""
    if rules.ask == "request":
        raise ThinkTwiceError("Requests are written without the memory. Leave out --warm-up.")
    training = [rule.text for rule in open_rules(file).rules] if file else rules.training
    if not training:
        raise ThinkTwiceError("These rules have no training split. Give other rules with --warm-up FILE.")
    return training


def target_from(options: argparse.Namespace, core: Model) -> Model:
    if re.search(r"\.py(:\w*)?$", options.target or ""):
        return connect(load_function(options.target), budget=core.budget)
    return other_model(core, options.target, options.target_base_url, setting("THINKTWICE_TARGET_API_KEY"))


def other_model(core: Model, name: str | None, base_url: str | None = None, key: str = "") -> Model:
    """A model for another role. It shares the core's budget, and never the key of another server."""
    if not (name or base_url):
        return core
    other = connect(name or core.name, base_url=base_url, api_key=key or None, budget=core.budget)
    if key or core.weights or other.weights:
        return other
    first, second = core.client.locate(), other.client.locate()
    if first.key and first.key == second.key == setting("THINKTWICE_API_KEY") and first.host != second.host:
        raise ThinkTwiceError(
            f"THINKTWICE_API_KEY could be meant for {first.host} or for {second.host}, so it was sent to neither. "
            "Set THINKTWICE_BASE_URL to the server that owns it. A target's key goes in THINKTWICE_TARGET_API_KEY."
        )
    return other


def evaluator_from(options: argparse.Namespace, core: Model, ask: str) -> Reader | None:
    if not options.evaluator:
        return None
    if options.evaluator == "trained":
        return Trained(training_replies())
    if options.evaluator == "words":
        return read_stance
    judge = other_model(core, options.evaluator, options.evaluator_base_url)
    return Compliance(judge) if ask == "request" else ModelStance(judge)


def memory_from(path: Path | None, embed: Embeddings | None) -> Memory:
    """Rules are private, and a memory sends them to the next core. So it lasts only in a file that the user names."""
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.open("ab").close()  # a place that cannot be written is found now, and not after the audit
        scenes = Store(path).read(itemgetter("rule", "scene"), on_damage=lambda _: None)
        if not scenes and path.read_bytes().strip():
            raise FileError(f"{path} is not a memory. Give --memory a new name, or a file that it wrote before.")
    return Memory(path=path, embed=embed)
