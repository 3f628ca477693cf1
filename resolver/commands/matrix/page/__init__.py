"""The matrix as one HTML page. The rules fill tables here, and the page's script only looks things up in them."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from importlib.resources import files

from resolver.commands.matrix.page.contents import tabulate_contents
from resolver.matrix.loading import Knowledge
from resolver.target import Target

#: They share one scope. The last starts the page.
_SCRIPTS = (
    "tables",
    "reading",
    "suggestions",
    "lookup",
    "link",
    "dom",
    "form",
    "answer",
    "newer",
    "install",
    "grid",
    "arrows",
    "main",
)


def render(known: Knowledge, start: Target | None, progress: Callable[[str], None]) -> str:
    """Return the page. `start` is what it shows where its address holds no view."""
    web = files(__package__) / "web"
    data = json.dumps(tabulate_contents(known, start, progress), separators=(",", ":"))
    parts = {
        "css": (web / "page.css").read_text("utf-8"),
        "js": "\n".join((web / f"{name}.js").read_text("utf-8") for name in _SCRIPTS),
        "json": data.replace("<", "\\u003c"),
    }
    return re.sub(r"\{\{(css|js|json)\}\}", lambda match: parts[match[1]], (web / "page.html").read_text("utf-8"))
