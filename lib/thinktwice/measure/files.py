"""Where the file readers were first released. They live in `thinktwice.files`."""

from ..files import Problem, Rule, Table, Upload, load_facts, load_problems, load_rules, load_table

__all__ = ["Problem", "Rule", "Table", "Upload", "load_facts", "load_problems", "load_rules", "load_table"]
