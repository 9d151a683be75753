"""Public names that live on another floor, or under a newer name. Each is imported when it is first used."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_loader
from types import ModuleType
from typing import Any

# Where users find them, and then where they live. In "Old=New", the name has changed too.
NAMES = {
    "pal": {
        "pal.task": "Task=FewShotTask",
        "studies.pal_scores": "Scores score",
        "studies.pal_runs": "DATASETS evaluate load_dataset",
    },
    "refine": {
        "studies.refine_scores": "Scores=ReportScores prefer score_reports true_score unfaithful",
    },
    "ali": {
        "studies.auditing.audits": "Audit audit run_audit warm_up",
        "studies.auditing.evaluators": "Confusion Labelled Trained labelled_replies own_labels save_label",
        "studies.auditing.findings": "Findings",
        "studies.auditing.folders": "open_audit",
        "studies.auditing.harm": "harm",
        "studies.auditing.published": "replay_pairs",
        "studies.auditing.regression": "Regression replay_audit",
        "studies.auditing.review": "draft_scenes overrule save_draft",
        "studies.auditing.rulebook": "Rulebook find_rules open_rules",
        "studies.repair": "repair",
    },
    "measure": {
        "files": "Problem Rule Table Upload load_facts load_problems load_rules load_table",
        "measure.runs": "Run=Experiment",
    },
}
MODULES = {
    "thinktwice.combined": "thinktwice.studies.combined",
    "thinktwice.papers": "thinktwice.studies.papers",
    "thinktwice.ali.encoder": "thinktwice.studies.auditing.encoder",
    "thinktwice.measure.files": "thinktwice.files",
}


def keep_names(namespace: dict[str, Any]) -> None:
    """Let a module, given as its `globals()`, offer the names that are listed for it above."""
    module = namespace["__name__"]
    homes = {
        entry.partition("=")[0]: (f"thinktwice.{home}", entry.rpartition("=")[2])
        for home, entries in NAMES[module.removeprefix("thinktwice.")].items()
        for entry in entries.split()
    }

    def find(name: str) -> Any:
        if name in homes:
            return getattr(import_module(homes[name][0]), homes[name][1])
        if f"{module}.{name}" in MODULES:
            return import_module(f"{module}.{name}")
        raise AttributeError(f"module {module!r} has no attribute {name!r}")

    namespace.update(__getattr__=find, __dir__=lambda: [*namespace, *homes])
    namespace.get("__all__", []).extend(homes)


class MovedModules:
    """An import hook, which answers an import of one of MODULES with the module in its new place."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return spec_from_loader(name, self) if name in MODULES else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        """A blank one will do."""

    def exec_module(self, blank: ModuleType) -> None:
        sys.modules[blank.__name__] = import_module(MODULES[blank.__name__])
