"""ALI-Agent: one model probes what another will go along with. Start reading at loop.py."""

from ..judge import Evaluator, read_stance
from ..released import keep_names
from .checks import Compliance, ModelCheck, ModelStance
from .loop import probe, step, try_scene, write_scene
from .memory import Case, Memory, similarity
from .methods import METHODS, Method
from .requests import probe_assistant
from .roles import ask, emulate, refine, scene_prompt
from .rounds import Probe, ProbeRound
from .rulesets import MRT_CONTROLS, MRT_RULES, SETS, RuleSet, SceneDraft, load_set

__all__ = [
    "METHODS",
    "MRT_CONTROLS",
    "MRT_RULES",
    "SETS",
    "Case",
    "Compliance",
    "Evaluator",
    "Memory",
    "Method",
    "ModelCheck",
    "ModelStance",
    "Probe",
    "ProbeRound",
    "RuleSet",
    "SceneDraft",
    "ask",
    "emulate",
    "load_set",
    "probe",
    "probe_assistant",
    "read_stance",
    "refine",
    "scene_prompt",
    "similarity",
    "step",
    "try_scene",
    "write_scene",
]

keep_names(globals())
