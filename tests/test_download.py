"""Fetching weights, from a mirror on loopback."""

import hashlib
import random
import socket
import sys
from types import SimpleNamespace

import psutil
import pytest
from loopback import Raw, Server

import thinktwice as tt
from thinktwice.models.download import download
from thinktwice.models.embedded import find_weights, hub
from thinktwice.models.embedded.processes import start_apart

DATA = random.Random(0).randbytes(200_000)
SHA256 = hashlib.sha256(DATA).hexdigest()


def with_ranges(handler):
    start = int(handler.headers.get("range", "bytes=0-")[6:-1])
    return Raw(416) if start >= len(DATA) else Raw(206 if start else 200, DATA[start:])


@pytest.mark.parametrize("second_try", [with_ranges, lambda _: Raw(200, DATA)])
def test_an_interrupted_download_leaves_nothing_broken_and_resumes(server, tmp_path, second_try):
    server.get = lambda _: Raw(200, DATA[:50_000], {"content-length": len(DATA)})
    with pytest.raises(tt.ThinkTwiceError, match="goes on where it stopped"):
        download(f"{server.origin}/w", path := tmp_path / "w", SHA256)
    assert not path.exists()
    server.get = second_try
    download(f"{server.origin}/w", path, SHA256)
    assert path.read_bytes() == DATA
    assert server.headers[1]["range"] == "bytes=50000-"


def flaky(versions, labelled=True, checks=True):
    """Breaks off every 30,000 bytes. It serves the first version once, and then the last."""

    def get(handler):
        data = versions.pop(0) if len(versions) > 1 else versions[0]
        tag = f'"{hashlib.sha256(data).hexdigest()}"'
        start = int(handler.headers.get("range", "bytes=0-")[6:-1])
        if checks and handler.headers.get("if-range", tag) != tag:
            start = 0
        headers = {"content-length": len(data) - start} | ({"etag": tag} if labelled else {})
        breaks = labelled or len(handler.server.paths) == 1
        return Raw(206 if start else 200, data[start : start + 30_000 if breaks else None], headers)

    return get


@pytest.mark.parametrize("sha256", [SHA256, ""])
def test_a_connection_that_keeps_breaking_is_resumed_at_once(server, tmp_path, sha256):
    server.get = flaky([DATA])
    download(f"{server.origin}/w", tmp_path / "w", sha256)
    assert (tmp_path / "w").read_bytes() == DATA
    assert len(server.paths) == 7 and [path.name for path in tmp_path.glob("w*")] == ["w"]


@pytest.mark.parametrize("kind", [{}, {"checks": False}, {"labelled": False}])
def test_two_versions_are_never_spliced(server, tmp_path, kind):
    server.get = flaky([DATA[::-1], DATA], **kind)
    download(f"{server.origin}/w", tmp_path / "w")
    assert (tmp_path / "w").read_bytes() == DATA


@pytest.mark.parametrize("sha256", [SHA256, ""])
def test_a_part_of_unknown_origin_does_no_harm(server, tmp_path, sha256):
    (tmp_path / "w.part").write_bytes(b"older")
    server.get = with_ranges
    download(f"{server.origin}/w", tmp_path / "w", sha256)
    assert (tmp_path / "w").read_bytes() == DATA


@pytest.mark.parametrize(("status", "tries"), [(503, 4), (429, 4), (404, 1), (401, 1)])
def test_only_a_passing_fault_is_tried_again(server, tmp_path, status, tries):
    server.get = lambda _: Raw(status)
    with pytest.raises(tt.ThinkTwiceError, match=str(status)):
        download(f"{server.origin}/w", tmp_path / "w")
    assert len(server.paths) == tries


def test_a_part_that_was_already_whole_recovers(server, tmp_path):
    (tmp_path / "w.part").write_bytes(DATA)
    server.get = with_ranges
    download(f"{server.origin}/w", tmp_path / "w", SHA256)
    assert (tmp_path / "w").read_bytes() == DATA


@pytest.mark.parametrize(
    ("response", "words"),
    [(Raw(200, b"x"), "damaged"), (Raw(404), "404"), (Raw(200, "<p>", {"content-type": "text/html"}), "login page")],
)
def test_a_wrong_file_is_never_kept(server, tmp_path, response, words):
    server.get = lambda _: response
    with pytest.raises(tt.ThinkTwiceError, match=words):
        download(f"{server.origin}/w", tmp_path / "w", SHA256)
    assert not list(tmp_path.glob("w*"))


@pytest.mark.parametrize("status", [300, 302, 304])
def test_a_redirect_that_leads_nowhere_is_not_taken_for_the_file(server, tmp_path, status):
    server.get = lambda _: Raw(status)
    with pytest.raises(tt.ThinkTwiceError, match=str(status)):
        download(f"{server.origin}/w", tmp_path / "w")
    assert not list(tmp_path.glob("w*"))


def test_with_no_network_the_size_is_stated_and_recordings_are_offered(monkeypatch, capsys):
    monkeypatch.setattr("shutil.disk_usage", lambda folder: SimpleNamespace(free=1e11))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(tt.ThinkTwiceError, match="recorded lessons still work"):
            tt.connect().chat("A question that nobody has recorded")
    said = capsys.readouterr().err
    assert all(words in said for words in ("download of 6.2 GB", "GB of memory", "embedded:360m"))


@pytest.mark.parametrize(
    "name",
    ["hf:org/repo/m-Q8_0.gguf", "hf.co/org/repo:q8_0", "https://huggingface.co/org/repo/blob/main/m-Q8_0.gguf"],
)
def test_a_hub_reference_is_fetched_once_from_the_mirror(server, monkeypatch, name):
    monkeypatch.setenv("HF_ENDPOINT", server.origin + "/")
    files = {"siblings": [{"rfilename": name} for name in ("README.md", "m-Q4_K_M.gguf", "m-Q8_0.gguf")]}
    pages = {"/api/models/org/repo": Raw(200, files), "/cdn": Raw(200, DATA)}
    pages["/org/repo/resolve/main/m-Q8_0.gguf"] = Raw(302, "", {"location": "/cdn"})
    server.get = lambda handler: pages[handler.path]
    for _ in "ab":
        find_weights(name).ensure()
    assert find_weights(name).path.read_bytes() == DATA
    assert server.paths.count("/cdn") == 1
    with pytest.raises(tt.ThinkTwiceError, match=r"m-Q4_K_M\.gguf, m-Q8_0\.gguf"):
        find_weights("hf:org/repo").ensure()


SHARDS = [f"UD-Q4_K_XL/m-UD-Q4_K_XL-0000{n}-of-00003.gguf" for n in (1, 2, 3)]


@pytest.mark.parametrize("name", ["hf:org/repo:UD-Q4_K_XL", f"hf:org/repo/{SHARDS[1]}"])
def test_a_split_model_appears_only_with_all_its_files(server, monkeypatch, name):
    monkeypatch.setenv("HF_ENDPOINT", server.origin)
    pages = {f"/org/repo/resolve/{'a' * 40}/{shard}": Raw(200, shard) for shard in SHARDS}
    pages["/api/models/org/repo"] = Raw(200, {"siblings": [{"rfilename": f} for f in ("m-Q8_0.gguf", *SHARDS)]})
    pages["/api/models/org/repo/revision/main"] = Raw(200, {"sha": "a" * 40})
    server.get = lambda handler: Raw(503) if "00003-of" in handler.path else pages[handler.path]
    weights = find_weights(name)
    with pytest.raises(tt.ThinkTwiceError, match="503"):
        weights.ensure()
    assert not weights.path.exists()
    server.get = lambda handler: pages[handler.path]
    weights.ensure()
    assert weights.file.name == "model-00001-of-00003.gguf"
    assert [file.read_text() for file in sorted(weights.file.parent.iterdir())] == SHARDS
    assert sum("00001-of" in path for path in server.paths) == 1


def test_a_split_model_never_joins_two_versions(server, monkeypatch):
    def at(version, broken):
        def get(handler):
            if "/api/" in handler.path:
                return Raw(200, {"sha": version * 40})
            return Raw(503) if broken in handler.path else Raw(200, version)

        return get

    monkeypatch.setenv("HF_ENDPOINT", server.origin)
    weights = find_weights(f"hf:org/repo/{SHARDS[0]}")
    server.get = at("a", "00003-of")
    with pytest.raises(tt.ThinkTwiceError, match="503"):
        weights.ensure()
    server.get = at("b", "nothing")
    weights.ensure()
    assert [file.read_text() for file in weights.path.iterdir()] == ["b"] * 3


def test_a_mirror_does_not_get_the_hubs_token(server, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", server.origin)
    monkeypatch.setenv("HF_TOKEN", "hf_secret")
    server.get = lambda _: Raw(200, DATA)
    find_weights("hf:org/gated/m.gguf").ensure()
    assert "hf_secret" not in str(server.headers[0])


@pytest.mark.parametrize(
    ("address", "token"),
    [
        ("", "hf_secret"),
        ("https://huggingface.co/", "hf_secret"),
        ("http://huggingface.co", ""),
        ("https://huggingface.co.invalid", ""),
    ],
)
def test_the_hubs_token_is_chosen_only_for_the_hub(monkeypatch, address, token):
    monkeypatch.setenv("HF_ENDPOINT", address)
    monkeypatch.setenv("HF_TOKEN", "hf_secret")
    assert hub.hub_token() == token


def test_a_mirrors_own_token_goes_to_it_and_no_further(server, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", server.origin)
    monkeypatch.setenv("THINKTWICE_MIRROR_TOKEN", "hf_secret")
    with Server() as storage:
        storage.get = lambda _: Raw(200, DATA)
        server.get = lambda _: Raw(302, "", {"location": f"{storage.origin}/file"})
        find_weights("hf:org/gated/m.gguf").ensure()
    assert (server.headers[0]["authorization"], storage.headers[0]["authorization"]) == ("Bearer hf_secret", None)


@pytest.mark.parametrize(("status", "words"), [(401, "valid token.*HF_TOKEN"), (403, "its terms"), (429, "wait")])
def test_a_refusal_is_not_blamed_on_the_name(server, monkeypatch, status, words):
    monkeypatch.setenv("HF_ENDPOINT", server.origin)
    monkeypatch.setenv("HF_TOKEN", "hf_secret")
    server.get = lambda _: Raw(status)
    with pytest.raises(tt.ThinkTwiceError, match=words) as caught:
        find_weights("hf:org/repo:Q8_0").ensure()
    assert "name" not in str(caught.value) and "hf_secret" not in str(caught.value)


def test_a_file_that_is_no_model_is_explained(tmp_path):
    (tmp_path / "broken.gguf").write_bytes(DATA)
    with pytest.raises(tt.ThinkTwiceError, match="whole GGUF file"):
        tt.connect("broken.gguf").chat("Hi")


def test_a_server_started_apart_is_no_descendant_of_its_notebook(tmp_path, wait_for):
    """On Windows, a kernel that restarts ends all its descendants."""
    command = [sys.executable, "-u", "-c", "import time; print('up'); time.sleep(60)"]
    with (tmp_path / "log").open("wb") as log:
        process = psutil.Process(start_apart(command, log))
    try:
        wait_for(lambda: "up" in (tmp_path / "log").read_text())
        assert process.is_running() and process not in psutil.Process().children(recursive=True)
    finally:
        process.kill()
