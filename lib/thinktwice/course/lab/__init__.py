"""JupyterLab as the course sets it up: each edition's settings, and what happens when a lesson is saved."""

from typing import Any


def drop_panel_widgets(model: dict[str, Any], **_: object) -> None:
    """A widget dies with its kernel, and would reopen as an error. Without it, the panel's static note shows."""
    cells = model.get("content", {}).get("cells", ()) if model.get("type") == "notebook" else ()
    for cell in cells:
        for output in cell.get("outputs", ()):
            if "".join(output.get("data", {}).get("text/plain", "")).startswith("<panel: "):
                output["data"].pop("application/vnd.jupyter.widget-view+json", None)
