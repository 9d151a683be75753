"""The versioned JSON Lines file behind the memory, labels, journals and recordings."""

import pytest

from thinktwice.errors import FileError
from thinktwice.store import Store


def text(entry):
    return entry["text"]


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "new" / "lines.jsonl", version=2)


def test_any_text_comes_back_as_it_was(store):
    texts = ["规则", "two\nlines\u2028", "half a pair \ud83d"]
    assert store.read(text) == []
    store.replace([{"text": texts[0]}])
    for one in texts[1:]:
        store.add({"text": one})
    assert store.read(text) == texts and "规则" in store.path.read_text(encoding="utf-8")


def test_an_older_version_is_read_and_a_newer_one_refused(store):
    Store(store.path, 1).add({"text": "old"})
    assert store.read(text) == ["old"]
    Store(store.path, 3).add({"text": "new"})
    with pytest.raises(FileError, match="newer"):
        store.read(text, print)


@pytest.mark.parametrize("line", [b'{"version": 2, "te', b"[]", b'{"version": 2}', b"\xff"])
def test_a_damaged_line_is_named_and_costs_no_other(store, line):
    store.replace([])
    store.path.write_bytes(line)
    store.add({"text": "whole"})
    told = []
    assert store.read(text, told.append) == ["whole"] and told[0].startswith("Line 1 of")
    with pytest.raises(FileError, match=r"Line 1 of .*lines\.jsonl is damaged"):
        store.read(text)
