"""The search tool: from a handbook, a folder, a page or a question to rules that cite their source."""

from ...files import Passage, read_passages
from .rulebook import Rulebook, find_rules, forbids, open_rules

__all__ = ["Passage", "Rulebook", "find_rules", "forbids", "open_rules", "read_passages"]
