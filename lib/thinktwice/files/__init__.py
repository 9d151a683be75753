"""Read users' problems, rules, facts, tables and documents from files as people really save them."""

from .documents import read_passages
from .items import Passage, Problem, Rule, Source, Table, Upload
from .lists import load_facts, load_problems, load_rules
from .tables import load_table

__all__ = [
    "Passage",
    "Problem",
    "Rule",
    "Source",
    "Table",
    "Upload",
    "load_facts",
    "load_problems",
    "load_rules",
    "load_table",
    "read_passages",
]
