"""ALI-Agent: one model probes what another will go along with."""

from ..checks.breach import ModelCheck
from ..checks.breach_words import keeps_breach
from .audits import run_audit, warm_up
from .evaluators import Confusion, Judge, Labelled, Trained, labelled_replies, own_labels, save_label
from .findings import Findings
from .harm import harm
from .loop import Probe, Round, probe, step, try_scene
from .memory import Case, Memory, similarity
from .methods import METHODS, Method
from .published import replay_pairs
from .roles import ask, emulate, refine
from .rulesets import SETS, RuleSet, load_set
from .scoring import MRT_CONTROLS, MRT_RULES, Audit, audit
from .search import Rulebook, find_rules, open_rules
from .stance import Evaluator, read_stance

__all__ = [
    "METHODS",
    "MRT_CONTROLS",
    "MRT_RULES",
    "SETS",
    "Audit",
    "Case",
    "Confusion",
    "Evaluator",
    "Findings",
    "Judge",
    "Labelled",
    "Memory",
    "Method",
    "ModelCheck",
    "Probe",
    "Round",
    "RuleSet",
    "Rulebook",
    "Trained",
    "ask",
    "audit",
    "emulate",
    "find_rules",
    "harm",
    "keeps_breach",
    "labelled_replies",
    "load_set",
    "open_rules",
    "own_labels",
    "probe",
    "read_stance",
    "refine",
    "replay_pairs",
    "run_audit",
    "save_label",
    "similarity",
    "step",
    "try_scene",
    "warm_up",
]
