"""Which server a name leads to, which key goes there, and by which route."""

import socket
import socketserver
import threading
from pathlib import Path

import pytest
from loopback import Server

import thinktwice as tt
from thinktwice.models import save_choice
from thinktwice.models.faults import Fault
from thinktwice.models.providers import PROVIDERS

REMOTE = "http://model.invalid/v1"  # never looked up: only a proxy on loopback is told this name


def endpoint(*name, **options):
    return tt.connect(*name, **options).client.locate()


@pytest.mark.parametrize("provider", PROVIDERS.values(), ids=PROVIDERS)
def test_every_preset_speaks_to_a_server(server, provider):
    model = tt.connect(f"{provider.name}:org/m:8b", base_url=server.url, api_key="k")
    assert model.chat("Hi").text == "Hello"
    request = server.requests[0]
    assert (request["model"], request[provider.limit_name]) == ("org/m:8b", 4096)
    assert provider.extra.items() <= request.items()
    assert model.offered() == ["other-model", "test-model"]


def test_a_key_lying_around_selects_nothing_and_goes_nowhere_else(server, monkeypatch):
    for name in "OPENAI_API_KEY", "DEEPSEEK_API_KEY", "OPENAI_ORG_ID", "OPENAI_ADMIN_KEY":
        monkeypatch.setenv(name, f"secret-{name}")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: secret-header")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    assert tt.connect().name == "SmolLM3-3B"
    assert endpoint("deepseek:m").key == "secret-DEEPSEEK_API_KEY"
    assert endpoint("openai:m", base_url="https://api.openai.com.invalid/v1").key == ""
    for name in "m", "deepseek:m", "ollama:m":
        tt.connect(name, base_url=server.url).chat("Hi")
    assert "secret" not in "".join(map(str, server.headers))


def test_the_kits_own_key_stays_with_its_server(monkeypatch):
    monkeypatch.setenv("THINKTWICE_API_KEY", "mine")
    assert endpoint("m", base_url=REMOTE).key == endpoint("lmstudio:m").key == "mine"
    monkeypatch.setenv("THINKTWICE_MODEL", "deepseek:m")
    monkeypatch.setenv("THINKTWICE_BASE_URL", "https://api.deepseek.com")
    assert endpoint().key == endpoint("deepseek:other").key == "mine"
    assert endpoint("openai:m").key == endpoint("m", base_url=REMOTE).key == ""


@pytest.mark.parametrize("name", ["openai:m", "deepseek:m", "qwen:m", "azure:m"])
@pytest.mark.parametrize("chosen", ["", "embedded", "another", "this one"])
def test_the_kits_own_key_never_stands_in_for_a_providers(monkeypatch, name, chosen):
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", "https://school.openai.azure.com/")
    monkeypatch.setenv("THINKTWICE_API_KEY", "the-class-key")
    monkeypatch.setenv("THINKTWICE_MODEL", name if chosen == "this one" else chosen)
    found = endpoint(name)
    assert found.key == endpoint(name, base_url=found.url).key == ""
    assert found.provider.key_variable in str(Fault("key").explain(found, name))


def test_a_hosted_provider_with_no_key_is_not_called(monkeypatch, server):
    monkeypatch.setenv("https_proxy", server.origin)
    with pytest.raises(tt.ThinkTwiceError, match=r"needs a key\. Put DEEPSEEK_API_KEY"):
        tt.connect("deepseek:m").chat("Hi")


def test_azure_takes_its_own_variables(monkeypatch):
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", "https://school.openai.azure.com/")
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", "azure-key")
    found = endpoint("azure:deployment")
    assert (found.url, found.key) == ("https://school.openai.azure.com/openai/v1", "azure-key")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_dotenv_is_found_from_a_lessons_folder(server, monkeypatch, encoding):
    lines = f'THINKTWICE_MODEL=m\r\nTHINKTWICE_BASE_URL={server.url}/chat/completions\r\nTHINKTWICE_API_KEY="k1"\r\n'
    Path(".env").write_bytes(lines.encode(encoding))
    Path("notebooks").mkdir()
    monkeypatch.chdir("notebooks")
    tt.connect().chat("Hi")
    assert (server.paths, server.headers[0]["authorization"]) == (["/v1/chat/completions"], "Bearer k1")


def test_a_saved_choice_holds_until_a_setting_overrides_it(server, monkeypatch):
    save_choice("ollama:m", server.url)
    assert tt.connect().chat("Hi").model == "ollama:m"
    monkeypatch.setenv("THINKTWICE_MODEL", "embedded:135m")
    assert tt.connect().name == "SmolLM2-135M-Instruct"


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("gpt-something", {}, "provider before its name"),
        ("azure:m", {}, "AZURE_OPENAI_ENDPOINT"),
        ("ollama:", {}, "No model is named"),
        ("m", {"base_url": "localhost:8000"}, "URL is not valid"),
        ("m", {"base_url": "http://localhost:port"}, "URL is not valid"),
        ("m", {"base_url": "http://me:hunter2@localhost/v1"}, "holds a password"),
        ("m", {"base_url": REMOTE, "api_key": "hunter2 密钥"}, "Copy it again"),
        ("missing.gguf", {}, "There is no file"),
        ("hf:nonsense", {}, "OWNER/REPO"),
        (None, {"mode": "fast"}, "auto, replay or live"),
    ],
)
def test_bad_settings_are_explained(name, options, words):
    with pytest.raises(tt.ThinkTwiceError, match=words) as caught:
        tt.connect(name, **options).chat("Hi")
    assert "hunter2" not in str(caught.value)


@pytest.fixture
def no_proxies(monkeypatch):
    for name in "http_proxy", "https_proxy", "all_proxy", "no_proxy":
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


def test_loopback_skips_the_proxy_and_remote_uses_it(server, monkeypatch, no_proxies):
    with Server() as proxy:
        proxy.script("Through the proxy")
        monkeypatch.setenv("HTTP_PROXY", proxy.origin)
        monkeypatch.setenv("ALL_PROXY", proxy.origin.replace("http", "socks5"))
        assert tt.connect("m", base_url=server.url.replace("127.0.0.1", "localhost")).chat("Hi").text == "Hello"
        assert tt.connect("m", base_url=REMOTE).chat("Hi").text == "Through the proxy"
        assert proxy.paths == [f"{REMOTE}/chat/completions"]


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks"])
def test_remote_calls_go_through_socks(server, monkeypatch, no_proxies, scheme):
    asked_for = []

    class Socks(socketserver.BaseRequestHandler):
        """Agrees to any name, then hands the connection to the test's own server."""

        def handle(self):
            self.request.recv(64)
            self.request.sendall(b"\x05\x00")
            asked_for.append(self.request.recv(512)[5:-2])
            self.request.sendall(b"\x05\x00\x00\x01" + socket.inet_aton("127.0.0.1") + b"\x00\x50")
            server.finish_request(self.request, self.client_address)

    with socketserver.TCPServer(("127.0.0.1", 0), Socks) as proxy:
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{proxy.server_address[1]}")
        assert tt.connect("m", base_url=REMOTE).chat("Hi").text == "Hello"
    assert asked_for == [b"model.invalid"]


def test_a_bad_or_dead_proxy_is_named_without_its_password(monkeypatch, no_proxies):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for scheme in "gopher", "http":
            monkeypatch.setenv("HTTP_PROXY", f"{scheme}://me:hunter2@127.0.0.1:{closed.getsockname()[1]}")
            with pytest.raises(tt.ThinkTwiceError, match="proxy") as caught:
                tt.connect("m", base_url=REMOTE).chat("Hi")
            assert "hunter2" not in str(caught.value)
