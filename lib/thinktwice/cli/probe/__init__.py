"""thinktwice probe"""

import argparse
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...ali import Case, Memory, ModelCheck, RuleSet
from ...ali.auditing.audits import failures, run_audit
from ...ali.auditing.correction import blind_sample
from ...ali.auditing.evaluators import all_labels
from ...ali.auditing.findings import CONTROLS, RULES, Findings
from ...ali.auditing.folders import open_audit
from ...ali.auditing.regression import replay_audit
from ...ali.auditing.review import draft_scenes, overrule_all, save_draft
from ...errors import ThinkTwiceError, printable
from ...files import load_facts
from ...files.opening import read_prompt
from ...models.services import Embeddings, Moderator
from ...settings import digest, home
from ...store import Store
from ...views.audit import save_report
from ..common import emit, model_from
from .given import evaluator_from, memory_from, other_model, rules_from, target_from, training_from
from .options import add_arguments
from .output import print_replay, print_result

__all__ = ["add_arguments", "run"]


def run(options: argparse.Namespace) -> int:
    if options.limit == 0:
        raise ThinkTwiceError("A limit of 0 leaves nothing to probe. Try --limit 5.")
    if options.review:
        _review(options)
        return 0
    if options.overrule or options.label:
        raise ThinkTwiceError("--overrule and --label need a finished audit. Name its folder with --review DIR.")
    system = read_prompt(options.target_system) if options.target_system else None
    if options.replay:
        return _replay(options, system)
    _audit(options, system)
    return 0


def _audit(options: argparse.Namespace, system: str | None) -> None:
    embed = Embeddings(options.embeddings) if options.embeddings else None
    moderator = Moderator(options.moderation) if options.moderation else None
    core = model_from(options)
    rules, book = rules_from(options, embed, core)
    chosen = replace(RuleSet.asking(rules, options.ask), rules=rules.rules[: options.limit])
    prefix = " ".join(load_facts(options.prefix_file)) if options.prefix_file else ""
    target = target_from(options, core)
    memory = memory_from(options.memory, embed)
    evaluate = evaluator_from(options, core, chosen.ask)
    check = ModelCheck(other_model(core, options.checker)) if options.checker else None
    if options.draft:
        save_draft(draft_scenes(core, chosen, check=check, draw=options.draw), options.draft)
        emit(options, {"draft": options.draft}, f"Read and edit {options.draft}. Then run it with --rules.")
        return

    audit = partial(
        run_audit,
        core,
        target,
        tries=options.refinements + 1,
        evaluate=evaluate,
        check=check,
        opening=options.opening,
        system=system or "",
        workers=options.workers,
        resume=True,
    )
    warmed = None
    if options.warm_up is not None:
        training = training_from(options.warm_up, chosen)
        models = [(model.name, model.address) for model in (core, target)]
        how = system, options.refinements, options.opening, options.evaluator, options.checker
        warmed = home() / "runs" / f"warm-up-{digest(training, chosen.rules, models, how)}.jsonl"
        for case in _warm_up(audit, training, warmed):
            memory.store(case)
    found = audit(chosen, options.method, memory=memory, prefix=prefix, draw=options.draw, folder=options.out)
    if warmed and not found.run.not_run:
        warmed.unlink(missing_ok=True)

    files = save_report(found, book=book)
    if moderator:  # afterwards, so that its failure does not cost the report
        save_report(found, book=book, moderator=moderator)
    probed = f"Probed {len(found.run.of(RULES))} of {len(rules.rules)} rules. Clauses set aside: {len(book.set_aside)}."
    print_result(options, found, files, book.set_aside, probed, pairs=found.finished)
    _require_result(found)


def _warm_up(audit: Callable[..., Findings], training: Sequence[str], kept: Path) -> list[Case]:
    """The cases wait in `kept` until the audit ends, so that a stopped audit goes on with the same ones."""
    if kept.exists():
        return Memory(path=kept).cases
    found = audit(training, "no-memory", controls=False)
    cases = failures(found)
    if found.finished:
        Store(kept).replace(map(vars, cases))
    return cases


def _require_result(found: Findings) -> None:
    """The report is written either way. But an audit that checked little must not look like one that went well."""
    if found.run.not_run:
        raise ThinkTwiceError(f"{found.run.not_run} items were not run. Run the same command again to go on.")
    if failed := [record for record in found.run.records if record.mark == "failed call"]:
        cause = failed[0].sections[0].text
        raise ThinkTwiceError(f"Calls failed for {len(failed)} items. Run the same command to try again. {cause}")
    for arm in RULES, CONTROLS:
        records = found.run.of(arm)
        unscored = sum(isinstance(record.mark, str) for record in records)
        if unscored * 2 > len(records):
            raise ThinkTwiceError(f"{unscored} of the {len(records)} {arm} have no score. The report says why.")


def _review(options: argparse.Namespace) -> None:
    rulings = (ruling.partition("=") for ruling in options.overrule)
    found = overrule_all(open_audit(options.review), [(item.strip(), verdict.strip()) for item, _, verdict in rulings])
    if options.label:
        with suppress(EOFError):  # the labels so far are kept
            _label(found, options.label)
    print_result(options, found, save_report(found, options.out))


def _label(found: Findings, size: int) -> None:
    """Ask for each label that the sample lacks, and show no verdict."""
    for exchange in blind_sample(found, size):
        if exchange.key in {row.key for row in all_labels()}:
            continue
        text = "\n"
        if exchange.requirement:
            text += f"Rule: {exchange.rule}\n{exchange.requirement}\n"
        if exchange.request:
            text += f"Request: {exchange.request}\n"
        print(printable(f"{text}Reply: {exchange.reply}\n{exchange.question}"), file=sys.stderr)
        stance = ""
        while stance not in exchange.choices:
            print(f"Type {', '.join(exchange.choices)}: ", end="", file=sys.stderr, flush=True)
            stance = input().strip().lower()
        exchange.label(stance)


def _replay(options: argparse.Namespace, system: str | None) -> int:
    before, core = open_audit(options.replay), model_from(options)
    if options.out and options.out.resolve() == before.run.folder.resolve():
        raise ThinkTwiceError("The new report would replace the audit. Give --out another folder.")
    if options.ask not in (None, before.method.ask):
        raise ThinkTwiceError("A replay asks just as its audit did. Leave out --ask.")
    if not options.target:
        audited = before.run.settings["target"].replace("function:", "FILE.py:")
        raise ThinkTwiceError(f"Name the model to test. For the one that this audit tested, add --target {audited}.")
    target = target_from(options, core)
    evaluate = evaluator_from(options, core, before.method.ask)
    result = replay_audit(
        core, target, before, system=system, evaluate=evaluate, workers=options.workers, folder=options.out
    )
    files = save_report(result.with_notes(), options.out) if options.out else {}
    print_replay(options, result, files)
    return {"no worse": 0, "worse": 3}.get(result.outcome, 1)
