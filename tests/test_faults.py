"""Each fault gets its own message, and only passing ones are tried again."""

import socket
import threading
import traceback
from email.utils import formatdate
from time import time

import pytest
from loopback import Raw, Say, error

import thinktwice as tt
from thinktwice.errors import ModelError
from thinktwice.models import Watcher, client, watching
from thinktwice.models.client import FIRST_WAIT

PAGE = "<!DOCTYPE html><title>Campus Wi-Fi</title>"
KEY = "sk-test-0123456789abcdef"


class Patient(Watcher):
    """Notes each wait instead of sitting through it."""

    def __init__(self, streams=False):
        super().__init__()
        self.waits, self.streams = [], streams

    def pause(self, seconds=0):
        self.waits += [seconds] if seconds else []


@pytest.mark.parametrize("streams", [False, True])
@pytest.mark.parametrize(
    ("response", "kind", "words"),
    [
        (error(401, "Incorrect API key"), "key", "did not accept the key"),
        (error(429, "Quota", code="insufficient_quota"), "balance", "no credit"),
        (error(402, "Insufficient Balance"), "balance", "no credit"),
        (error(400, "Access denied", code="Arrearage"), "balance", "no credit"),
        (error(404, "x", code="model_not_found"), "model", "no model called 'm'"),
        (Raw(404, {"error": "model 'm' not found"}), "model", "thinktwice doctor"),
        (error(400, "Model Not Exist"), "model", "no model called"),
        (Raw(404, {"detail": "Not Found"}), "address", "/v1"),
        (error(400, "x", code="content_filter"), "blocked", "content filter"),
        (error(400, "Content Exists Risk"), "blocked", "content filter"),
        (error(400, "x", code="data_inspection_failed"), "blocked", "content filter"),
        (Say("Well", "content_filter"), "blocked", "content filter"),
        (error(400, "x", code="context_length_exceeded"), "too_long", "too long"),
        (error(400, "maximum context length is 2048; lower max_tokens"), "too_long", "Shorten"),
        (Raw(200, PAGE, {"content-type": "text/html"}), "login_page", "login page"),
        (Raw(302, "", {"location": "/login"}), "login_page", "login page"),
        (Raw(511, PAGE), "login_page", "login page"),
        (error(403, "Region not supported"), "forbidden", "Region not supported"),
        (Raw(200, {"error": {"message": "x", "code": 402}}), "balance", "no credit"),
        (Raw(200, {"choices": []}), "unreadable", "not a chat reply"),
        (Raw(200, "OK"), "unreadable", "not a chat reply"),
        (error(400, "Something odd"), "request", "Something odd"),
    ],
)
def test_lasting_faults_fail_at_once(server, response, kind, words, streams):
    server.script(response)
    with watching(Patient(streams)), pytest.raises(ModelError, match=words) as caught:
        tt.connect("m", base_url=server.url, api_key=KEY).chat("Hi")
    assert (caught.value.kind, len(server.requests)) == (kind, 1)


@pytest.mark.parametrize("streams", [False, True])
@pytest.mark.parametrize(
    "fault",
    [error(500), Raw(502, PAGE), Say("a b", cut=True), Say("a", "aborted"), Say("a", "insufficient_system_resource")],
)
def test_passing_faults_are_retried_up_to_a_cap(server, model, fault, streams):
    with watching(watcher := Patient(streams)):
        server.script(fault, fault, "Back")
        assert model.chat("first").text == "Back"
        assert watcher.waits[1] == 2 * watcher.waits[0]
        server.script(fault)
        with pytest.raises(ModelError, match="again"):
            model.chat("second")
    assert server.prompts() == ["first"] * 3 + ["second"] * 4


def test_a_reply_with_an_unknown_ending_is_never_kept(server, model):
    server.script(Say("The answer is 6", "preempted"))
    with pytest.raises(ModelError, match="finish_reason preempted"):
        model.chat("Hi")
    server.script(Say("The answer is 693", "eos"))
    assert model.chat("Hi").text == "The answer is 693"


@pytest.mark.parametrize(
    ("name", "limit"),
    [
        ("m", error(429, "You exceeded your quota of tokens per minute")),
        ("m", error(429, headers={"retry-after": "1"})),
        ("m", error(429, headers={"retry-after": "30"})),
        ("m", error(429, "Allocated quota exceeded, please increase it", code="insufficient_quota")),
        ("qwen:m", error(429, "You exceeded your current quota", code="insufficient_quota")),
    ],
)
def test_a_rate_limit_is_waited_out_for_a_minute(server, monkeypatch, name, limit):
    monkeypatch.setattr(client, "FIRST_WAIT", FIRST_WAIT)
    server.script(limit)
    with watching(watcher := Patient()), pytest.raises(ModelError, match="limiting the rate"):
        tt.connect(name, base_url=server.url).chat("Hi")
    assert 60 <= sum(watcher.waits) <= 120


def test_dashscopes_spent_free_quota_is_not_waited_for(server):
    server.script(error(429, "Free allocated quota exceeded", code="insufficient_quota"))
    with pytest.raises(ModelError, match="no credit"):
        tt.connect("qwen:m", base_url=server.url).chat("Hi")


@pytest.mark.parametrize("name", ["vllm:m", "m"])
def test_a_context_with_no_room_for_our_limit_still_answers(server, name):
    def vllm(request):
        prompt, limit = len(request["messages"][0]["content"].split()), request.get("max_tokens", 0)
        if prompt + limit <= 4096:
            return "Fine"
        return error(400, f"The maximum context length is 4096 tokens. You asked for {prompt} and {limit} more.")

    server.script(vllm)
    model = tt.connect(name, base_url=server.url)
    assert model.chat("Hi").text == "Fine"
    with pytest.raises(ModelError, match="too long"):
        model.chat("word " * 5000)
    assert [request.get("max_tokens") for request in server.requests] == [4096, None] * 2


@pytest.mark.parametrize("prompt", ["word " * 6000, "乘客不得饮食。" * 2000], ids=["en", "zh"])
def test_a_prompt_that_ollama_cut_is_a_fault(server, prompt):
    model = tt.connect("ollama:m", base_url=server.url)
    for tokens_read in 2050, 4096:
        server.script(Say(usage={"prompt_tokens": tokens_read}))
        with pytest.raises(ModelError, match="OLLAMA_CONTEXT_LENGTH") as caught:
            model.chat(prompt)
        assert caught.value.kind == "too_long"
    server.script(Say(usage={"prompt_tokens": 8000}))
    assert model.chat(prompt).text == "Hello"


@pytest.mark.parametrize("refusal", ['invalid think value: "none"', "invalid reasoning value: 'none'"])
def test_an_older_ollama_is_asked_without_the_thinking_switch(server, refusal):
    server.script(lambda request: error(400, refusal) if "reasoning_effort" in request else "Fine")
    assert tt.connect("ollama:m", base_url=server.url).chat("Hi").text == "Fine"


def test_azure_lists_deployments_and_never_base_models(server):
    model = tt.connect("azure:m", base_url=server.origin, api_key=KEY)
    pages = {"/openai/v1/models": "base-model", "/openai/deployments?api-version=2023-03-15-preview": "my-class"}
    server.get = lambda handler: Raw(200, {"data": [{"id": pages[handler.path]}]})
    assert (model.offered(), server.headers[0]["api-key"]) == (["my-class"], KEY)
    server.get = lambda _: error(404, "Resource not found")
    with pytest.raises(ModelError, match="Deployments page"):
        model.offered()


def test_retry_after_is_obeyed_within_reason(server, model):
    def busy(wait):
        return error(429, headers={"retry-after": wait})

    server.script(busy("7"), busy(formatdate(time() + 50, usegmt=True)), busy("soon"), "Back", busy("3600"))
    with watching(watcher := Patient()):
        assert model.chat("first").text == "Back"
        with pytest.raises(ModelError, match="wait of 3600 s"):
            model.chat("second")
    assert watcher.waits == [7, pytest.approx(40, abs=10), pytest.approx(0.04)]


def test_an_unreachable_server_fails_at_once():
    with socket.socket() as closed, watching(watcher := Patient()):
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(ModelError, match=r"Cannot reach 127\.0\.0\.1.*ollama serve"):
            tt.connect("ollama:m", base_url=f"http://127.0.0.1:{closed.getsockname()[1]}").chat("Hi")
    assert watcher.waits == []


def test_a_silent_server_times_out_once(server, model, monkeypatch):
    monkeypatch.setenv("THINKTWICE_TIMEOUT", "0.5")
    server.script(Say("a b", hold=(hold := threading.Event())))
    with watching(watcher := Patient(streams=True)), pytest.raises(ModelError, match="THINKTWICE_TIMEOUT"):
        model.chat("Hi")
    hold.set()
    assert watcher.waits == []


@pytest.mark.parametrize(
    "refusal", [error(400, "Unsupported value", param="temperature"), error(422, "'temperature' is not supported")]
)
def test_a_refused_parameter_is_dropped_once_and_said(server, model, capsys, refusal):
    server.script(lambda request: refusal if "temperature" in request else "Fine")
    assert [model.chat(prompt).text for prompt in "ab"] == ["Fine", "Fine"]
    assert server.prompts() == ["a", "a", "b"]
    assert capsys.readouterr().err.count("does not accept the parameter temperature") == 1


def test_the_limit_is_renamed_not_lost(server, model):
    server.script(error(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead."), "Fine")
    model.chat("Hi", max_tokens=99)
    assert server.requests[1]["max_completion_tokens"] == 99
    assert "max_tokens" not in server.requests[1]


def test_a_server_that_refuses_everything_does_not_loop(server, model):
    server.script(error(400, "bad temperature, max_tokens and max_completion_tokens"))
    with pytest.raises(ModelError, match="rejected"):
        model.chat("Hi")
    assert len(server.requests) == 4


def test_an_echoed_key_reaches_no_error_reply_or_file(server, tmp_path):
    model = tt.connect("m", base_url=server.url, api_key=KEY)
    for response in error(401, f"Bad key {KEY[:14]}"), error(400, f"Header was {KEY}"), Raw(500, KEY):
        server.script(response)
        with pytest.raises(ModelError) as caught:
            model.chat("Hi")
        assert KEY[:14] not in "".join(traceback.format_exception(caught.value))
    server.script(f"Your key is {KEY}")
    assert model.chat("Hi").text == "Your key is [key]"
    assert KEY not in repr(model) + repr(model.client.locate())
    assert not any(KEY.encode() in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
