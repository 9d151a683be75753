"""The public names: each can be had, none was lost, and no two classes share one."""

import ast
import subprocess
import sys
from collections import Counter
from importlib import import_module
from pathlib import Path

import pytest

import thinktwice as tt
from thinktwice import released

LIBRARY = Path(tt.__file__).parent
RELEASED = {
    "": "Budget ThinkTwiceError ali combined connect load_facts load_problems load_rules load_table measure models "
    "pal panels refine sandbox set_language views",
    ".ali": "Audit Case Confusion Evaluator Findings Labelled METHODS MRT_CONTROLS MRT_RULES Memory ModelCheck "
    "Probe RuleSet Rulebook SETS Trained ask audit emulate find_rules harm labelled_replies "
    "load_set open_rules own_labels probe read_stance refine replay_pairs run_audit save_label similarity step "
    "try_scene warm_up",
    ".combined": "Attempt Figure Polished Question SANDBOX_TOOL ToolChat Traced TracedNumber Trials ask_with_sandbox "
    "call_tool compute polish program_prompt reflexion run_on suggest_questions trace_numbers",
    ".course.exercises": "check progress quiz report_facts require",
    ".measure": "Failed Job Mean Paired Problem Rate Record Rule Run Scored Section Table Upload credit fetch "
    "load_facts load_problems load_rules load_table run_batch run_jobs wilson",
    ".models": "Budget Cost Message Model Reply Watcher connect few_shot fill save_choice total_cost watcher watching",
    ".pal": "DATASETS Example METHODS Scores Solution Task VARIED_PROBLEMS bottle_problem bottle_problems "
    "chain_of_thought check_steps direct evaluate find_program load_dataset load_task meaningless_names "
    "no_interpreter read_number repair run_reply same_answer score solve vote",
    ".panels": "AuditPanel LabelPanel ModelPanel PolishPanel ProbePanel ProgramPanel ReportPanel SolvePanel "
    "audit_and_report compare one_more_round own_scene report_from_log retrain run_program try_model",
    ".papers": "Guess Program REPORTED codex_programs tatqa_guesses yelp_labels",
    ".refine": "Check GATEWAY HELD_OUT_REPORTS Refinement Report ReportCheck Round Scores TASKS Task "
    "check_report generate load_task load_tasks prefer read_score report_task resample review rewrite rubric_task "
    "score_reports self_refine stop_reason true_score unfaithful",
    ".sandbox": "Limits Run Status Step run",
    ".views": "View ali chart combined diff prompt refine side_by_side solution source steps trace view worked_example",
}


@pytest.mark.parametrize("package", RELEASED)
def test_a_package_offers_all_that_it_lists_and_all_that_it_released(package):
    module = import_module(f"thinktwice{package}")
    assert set(RELEASED[package].split()) <= set(module.__all__) <= set(dir(module))
    assert [name for name in module.__all__ if not hasattr(module, name)] == []
    assert not hasattr(module, "misspelt")


@pytest.mark.parametrize(("old", "new"), released.MODULES.items())
def test_a_moved_module_is_the_same_module(old, new):
    package, _, name = old.rpartition(".")
    assert import_module(old) is import_module(new) is getattr(import_module(package), name)


def test_a_method_is_imported_without_the_floors_above_it():
    code = "import sys; from thinktwice import ali, pal, refine; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"thinktwice.studies", "thinktwice.views"} & set(loaded)


def test_no_two_classes_below_the_panels_share_a_name():
    paths = (path for path in LIBRARY.rglob("*.py") if path.parent.name != "panels")
    trees = (ast.parse(path.read_text(encoding="utf-8")) for path in paths)
    names = Counter(node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
