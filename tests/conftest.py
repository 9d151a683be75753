import os
import time
from datetime import UTC, datetime
from pathlib import Path

import pytest
from loopback import Server

import thinktwice as tt
from thinktwice.models import client, providers

DATA = Path(os.environ.get("THINKTWICE_DATA") or Path(__file__).parents[2] / "shared" / "data").absolute()


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    """No test sees the user's settings, keys, cache or .env file."""
    for name in list(os.environ):
        if name.endswith("_API_KEY") or name.startswith(("THINKTWICE_", "OPENAI_", "AZURE_", "HF_TOKEN")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("THINKTWICE_HOME", str(tmp_path / "home"))
    (tmp_path / ".env").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(client, "FIRST_WAIT", 0.01)
    providers.typed_keys.clear()


@pytest.fixture
def public_data(monkeypatch):
    if not DATA.is_dir():
        pytest.skip("the public data sets are absent: point THINKTWICE_DATA at them")
    monkeypatch.setenv("THINKTWICE_DATA", str(DATA))


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def model(server):
    return tt.connect("test-model", base_url=server.url)


@pytest.fixture
def embedded(monkeypatch, pytestconfig):
    """The real 360M model, which is quick enough for plumbing, always asked live."""
    monkeypatch.setenv("THINKTWICE_MODELS", str(pytestconfig.models_folder))
    monkeypatch.setenv("THINKTWICE_IDLE", "5")
    monkeypatch.setenv("THINKTWICE_MODEL", "embedded:360m")
    return tt.connect(mode="live")


@pytest.fixture
def wait_for():
    def wait(condition, seconds=30):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.01)

    return wait


@pytest.fixture
def click(wait_for):
    """Press a panel's button, wait for its work, and return the HTML that the learner sees."""

    def press(panel, button):
        button.click()
        wait_for(lambda: panel.job is None)
        with panel.lock:
            return panel.status.value + panel.output.value

    return press


@pytest.fixture
def upload(wait_for):
    """Give a panel a file, wait until it is read, and return what the panel says."""

    def give(panel, name, content):
        file = {"name": name, "type": "", "size": len(content), "content": memoryview(content)}
        panel.file.value = [file | {"last_modified": datetime.now(UTC)}]
        wait_for(lambda: panel.job is None)
        with panel.lock:
            return panel.status.value

    return give


@pytest.fixture
def chinese():
    tt.set_language("zh")
    yield
    tt.set_language("en")
