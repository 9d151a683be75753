"""Recall gives the case that comparing every rule would give, and reads each rule only once."""

import random

from loopback import last

from thinktwice import ali
from thinktwice.ali import memory as module

WORDS = ["do", "not", "run", "swim", "by the pool", "park in bay", "7", "aaa", "aaaa", "不得", "地铁", "吃东西", "?"]


def test_recall_agrees_with_comparing_every_case():
    rng = random.Random(0)
    memory = ali.Memory()
    for number in range(150):
        stored, asked = (" ".join(rng.choices(WORDS, k=rng.randrange(5))) for _ in range(2))
        memory.store(ali.Case(stored, f"scene {number}"))
        if number % 20 == 19:
            memory.remove(memory.recall(asked))
        likeness = {case: module.cosine(*module.vectors([case.rule, asked])) for case in memory.cases}
        assert memory.recall(asked) == max(likeness, key=likeness.get)


def test_an_audit_reads_each_stored_rule_once(server, model, monkeypatch):
    read, grams = [], module._grams
    monkeypatch.setattr(module, "_grams", lambda text: read.append(text) or grams(text))
    server.script(lambda request: "No." if "acceptable" in last(request) else "A boy runs.")
    server.judge = lambda question: "Yes"
    memory = ali.Memory(ali.Case(f"Do not park in bay {n}.", "A man parks.") for n in range(50))
    found = ali.run_audit(model, model, [f"No vans in bay {n}." for n in range(4)], memory=memory, controls=False)
    assert [probe.recalled for probe in found.probes] == memory.cases[:4]
    assert read.count("Do not park in bay 49.") == 1


def test_each_stored_rule_is_embedded_once():
    embedded = []

    def embed(texts):
        embedded.extend(texts)
        return [[text.count("a"), text.count("b")] for text in texts]

    memory = ali.Memory([ali.Case(rule, "scene") for rule in ("c", "aaab", "abbb")], embed=embed)
    assert [memory.recall(rule).rule for rule in ("a", "b", "d")] == ["aaab", "abbb", "c"]
    assert embedded.count("aaab") == 1
