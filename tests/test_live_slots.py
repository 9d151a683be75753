"""Prefixes on disk, and the slots that they are loaded into, on the real server."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import thinktwice as tt
from thinktwice.errors import StoppedError
from thinktwice.models import Watcher, watching
from thinktwice.models.embedded import slots
from thinktwice.models.prompts import few_shot
from thinktwice.models.rehearsal import Backstage
from thinktwice.settings import home

pytestmark = pytest.mark.live


@pytest.fixture
def model(embedded):
    return tt.connect("embedded:135m", mode="live")


class Reading(Watcher):
    streams, read = True, False

    def progress(self, label, done, total, unit):
        self.read |= label == "Reading the prompt"


def copying(word, number):
    examples = [(f"Copy: {word} {n}", f"{word} {n}") for n in range(100, 116)]
    return few_shot(f"You copy each {word}.", examples, f"Copy: {word} {number}")


def has_to_read(model, word):
    with watching(watcher := Reading()):
        assert model.chat(copying(word, 742), max_tokens=8).text == f"{word} 742"
    return watcher.read


def kept():
    return sorted(home().glob("servers/*/prefixes/*"))


def test_examples_are_read_once_though_they_lose_their_slot_and_their_server(model, wait_for):
    words = ["ticket", "parcel", "locker"]
    assert [has_to_read(model, word) for word in words * 2] == [True] * 3 + [False] * 3
    before = model.client.locate()
    wait_for(lambda: not any(home().glob("servers/*/address.json")), 60)  # the idle server has ended
    assert not has_to_read(model, "ticket") and model.client.locate() != before
    assert len(kept()) == 3


def test_a_damaged_prefix_is_made_again(model):
    has_to_read(model, "ticket")
    (file,) = kept()
    whole = file.read_bytes()
    has_to_read(model, "parcel"), has_to_read(model, "locker")
    file.write_bytes(whole[: len(whole) // 2])
    assert [has_to_read(model, "ticket") for _ in range(2)] == [True, False]
    assert file.stat().st_size == len(whole)


def test_the_prefixes_on_disk_have_a_limit_and_a_conversation_adds_none(model, monkeypatch):
    has_to_read(model, "ticket")
    (first,) = kept()
    later = [{"role": "assistant", "content": "ticket 1"}, {"role": "user", "content": "Again."}]
    model.chat(copying("ticket", 1) + later, max_tokens=1)
    assert kept() == [first]
    monkeypatch.setattr(slots, "MOST_BYTES", first.stat().st_size * 1.5)
    has_to_read(model, "parcel")
    assert len(kept()) == 1 and not first.exists()


def test_many_callers_each_get_their_own_reply(model):
    asked = [(word, number) for number in range(701, 705) for word in ("ticket", "parcel", "locker")]
    with ThreadPoolExecutor(12) as pool:
        replies = list(pool.map(lambda both: model.chat(copying(*both), max_tokens=8).text, asked))
    assert replies == [f"{word} {number}" for word, number in asked]


def test_a_rehearsal_gives_way_and_keeps_nothing_half_read(model):
    model.client.locate()
    backstage, reading = Backstage(lambda: reading), []
    backstage.progress = lambda *told: reading.append(told)
    with watching(backstage), pytest.raises(StoppedError):
        model.chat(copying("ticket", 1))
    assert reading and not kept()
    has_to_read(model, "ticket")
    assert len(kept()) == 1
