"""Lesson 00's panel: choose a model, test it, and keep it for every lesson."""

from functools import partial

from ipywidgets import HTML, Combobox, Dropdown, Password, Text

from ..errors import ModelError, ThinkTwiceError
from ..language import t, translated
from ..models import Model, Reply, connect, save_choice
from ..models.choice import default_name, saved_choice
from ..models.embedded.weights import CATALOGUE, SMALL, find_weights, needs
from ..models.providers import PROVIDERS, find_endpoint, split_name, typed_keys
from ..settings import setting
from ..views.parts import card, small
from .controls import reveal, row, set_html, text_box
from .panel import Panel


def try_model(model: Model, question: str) -> Reply:
    """Always a live call: a recording would prove nothing."""
    model.mode = "live"
    return model.chat(question)


class ModelPanel(Panel):
    def __init__(self) -> None:
        super().__init__(t("Choose a model"), t("Test it with a live question. Keep it, and every lesson will use it."))
        providers = [(t("On this computer"), "embedded"), *((translated(p.title), p.name) for p in PROVIDERS.values())]
        wide = {"width": "99%", "max_width": "620px"}
        self.provider = Dropdown(options=providers, description=t("Provider"), layout=wide)
        self.model = Combobox(description=t("Model"), layout=wide)
        self.url = Text(description=t("URL"), layout=wide)
        self.key = Password(description=t("Key"), continuous_update=False, layout=wide)
        self.question = text_box(t("Question"), t("Say hello in one sentence."), rows=1)
        self._typed: dict[str, tuple[str, str]] = {}  # for each provider, the model and the URL
        self._shown = ""  # the provider whose model and URL are in the fields
        self.on_change(self._change_provider, self.provider)
        self.needs = HTML()
        self.on_change(self._say_needs, self.model)
        self.on_change(self._take_key, self.key)
        self.test = self.button(t("Test"), self._test, primary=True)
        self.offered = self.button(t("List models"), self._list)
        self.keep = self.button(t("Keep for all lessons"), self._keep)
        self._begin_with_saved_choice()
        self.result_of(self.provider, self.model, self.url, self.question)
        self.keep_input(question=self.question)  # and nothing else, since a key can be pasted in the wrong field
        self.lay_out(
            self.provider,
            self.model,
            self.needs,
            self.url,
            self.key,
            self.question,
            row(self.test, self.offered, self.keep, self.stop),
        )

    def _begin_with_saved_choice(self) -> None:
        name, url, _ = saved_choice()
        preset, served_name = split_name(name)
        self._change_provider()
        if url or preset.name != "url":
            self.provider.value = preset.name
            self.model.value = served_name
            self.url.value = url or ""
        elif name:
            self.model.value = name

    def _change_provider(self) -> None:
        self._key = ""  # a key typed for one provider is not sent to the next
        self._typed[self._shown] = self.model.value, self.url.value
        self._shown = self.provider.value
        preset = PROVIDERS.get(self._shown)
        self.model.value, self.url.value = self._typed.get(self._shown, ("" if preset else default_name(), ""))
        reveal(self.url, preset)
        reveal(self.key, preset)
        if preset:
            self.model.options = []
            self.model.placeholder = t("Press List models to see the names")
            self.url.placeholder = preset.url or "https://…"
            self.key.placeholder = t("Or set {variable} in .env", variable=preset.key_variable or "THINKTWICE_API_KEY")
        else:
            self.model.options = list(CATALOGUE)
            self.model.placeholder = t("A name, or a .gguf file")

    def _say_needs(self) -> None:
        """Before anything is fetched: what this model takes, and what the smaller one would."""
        names = [self.model.value, SMALL] if self.model.value in CATALOGUE else []
        lines = (
            small(t("{model} needs {needs}.", model=name, needs=translated(needs(CATALOGUE[name]))))
            for name in dict.fromkeys(names)
        )
        set_html(self.needs, *lines)

    def _take_key(self) -> None:
        """A widget's value can be saved with the notebook, so the key leaves the field at once."""
        if self.key.value:
            self._key = self.key.value
            self.key.value = ""
            self.key.placeholder = t("✓ Key received. It is kept in memory only.")

    def _choice(self, named: bool = True) -> tuple[str, str | None]:
        """The model's name and URL. To list a server's models, none need be `named`."""
        name = self.model.value.strip()
        url = self.url.value.strip()
        preset = PROVIDERS.get(self.provider.value)
        if not preset:
            if name and not find_weights(name):
                raise ThinkTwiceError(
                    t("{name} is not on this computer. If a server has it, pick its provider.", name=name)
                )
            return name or default_name(), None
        if named and not name:
            raise ThinkTwiceError(t("No model is named. Press List models, and pick one."))
        if not (url or preset.url or setting(preset.url_variable or "THINKTWICE_BASE_URL")):
            raise ThinkTwiceError(t("Type the server's address under URL."))
        endpoint = find_endpoint(preset, url or None, self._key)
        if self._key:
            typed_keys[endpoint.url] = endpoint.key
        return f"{preset.name}:{name}", endpoint.url

    def fail(self, error: Exception) -> None:
        """Elsewhere, the advice is to come to this panel, or to run a command that does what its buttons do."""
        if isinstance(error, ModelError) and error.kind == "key":
            error = ThinkTwiceError(t("The server needs a valid key for its region and plan. Type one under Key."))
        elif isinstance(error, ModelError) and error.kind == "model" and self.provider.value in PROVIDERS:
            error = ThinkTwiceError(t("The server has no model of that name. Press List models, and pick one."))
        super().fail(error)

    def _test(self) -> None:
        name, url = self._choice()
        work = partial(try_model, connect(name, base_url=url), self.question.value)
        self.show()
        self.start(work)

    def _list(self) -> None:
        if self.provider.value == "embedded":
            return self._offer(list(CATALOGUE))
        name, url = self._choice(named=False)
        self.start(connect(name, base_url=url).offered, self._offer)

    def _offer(self, names: list[str]) -> None:
        self.model.options = names
        self.show(card(t("Click the Model field to pick one of these:"), small(", ".join(names) or t("(none)"))))

    def _keep(self) -> None:
        name, url = self._choice()
        model = connect(name, base_url=url)
        save_choice(name, url, typed_key=url in typed_keys)
        notes = [t("A lesson that is already open changes when you run its first code cell again.")]
        if url in typed_keys:
            notes.append(t("The key is not saved, so each lesson will ask for it. To avoid that, put it in .env."))
        if setting("THINKTWICE_MODEL"):
            notes.append(t("⚠ THINKTWICE_MODEL is set, and it comes first. Remove it for this choice to apply."))
        saved = t("✓ Saved {model} as the model for every lesson.", model=model.name)
        self.say(card(saved, *map(small, notes), hue="good"))
